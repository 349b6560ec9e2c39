"""What a labeller is asked, and how the judge fares against the labels."""

from pathlib import Path
from typing import Any

from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge import labelling
from driftwatch.monitors.judge.state import CALIBRATION
from driftwatch.store.session import Session
from driftwatch.suites.labels import Labels, person_of


def prompt(
    session: Session,
    watch: Watch,
    person: str,
    place: int,
    last: tuple[str, str] | None,
    asked: tuple[str, str] | None,
) -> dict[str, Any]:
    """Reads no verdict but the labeller's own. `place` counts past those skipped.

    `last` is the item and criterion just labelled. `asked` names one to show in place of the next.
    """
    labels = labelling.load(session, watch)
    left = labelling.unlabelled(watch, labels, person)
    shown = labelling.prompt_for(watch, labels, *asked) if asked else None
    shown = shown or next(iter(left[place - 1 :]), None)
    return {
        "name": watch.name,
        "prompt": shown,
        "own": shown and labels.label_by(person, shown.item, shown.criterion),
        "place": place,
        "left": len(left),
        "given": _count_given(labels, person),
        "last": last,
    }


def report(session: Session, watch: Watch, person: str, reveal: bool) -> dict[str, Any]:
    """Verdicts on a reply are left out until this person has labelled it, or asks to see them."""
    labels, found = labelling.load(session, watch), labelling.last_report(session, watch)
    left = labelling.unlabelled(watch, labels, person)
    blind = set() if reveal else {each.item for each in left}
    graded = found and any(each.cells.total + each.unreadable for each in found.criteria.values())
    disagreements = found.disagreements if found and graded else ()
    disputed = [pair for pair in labels.disputed if labelling.prompt_for(watch, labels, *pair)]
    concerned = [*(each.item for each in disagreements), *(item for item, _ in disputed)]
    path = watch.project.labels_path(watch.name)
    return {
        "name": watch.name,
        "report": found if graded else None,
        "items": labels.items,
        "disagreements": [each for each in disagreements if each.item not in blind],
        "disputes": [labels.opinions[pair] for pair in disputed if pair[0] not in blind],
        "withheld": len(blind.intersection(concerned)),
        "left": len(left),
        "calibration": session.memory.get(watch.name, CALIBRATION),
        "labels": len(labels.labels),
        "uncommitted": len(labelling.held(session, watch.name).labels),
        "labels_file": watch.project.output_path(path, Path()),
    }


def dispute(session: Session, watch: Watch, item: str, criterion: str) -> dict[str, Any] | None:
    """What the labellers were shown, and what each said. The judge has no say in it."""
    labels = labelling.load(session, watch)
    shown = labelling.prompt_for(watch, labels, item, criterion)
    if not (shown and (item, criterion) in labels.opinions):
        return None
    return {
        "name": watch.name,
        "prompt": shown,
        "opinions": labels.opinions[item, criterion],
        "truth": labels.truths.get((item, criterion)),
    }


def _count_given(labels: Labels, labeller: str) -> int:
    person = person_of(labeller)
    return sum(each.person == person and not each.settles for each in labels.labels)
