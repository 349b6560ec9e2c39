"""What a labeller is asked, and how the judge fares against the labels."""

from datetime import datetime
from pathlib import Path
from typing import Any

from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge import labelling
from driftwatch.monitors.judge.monitor import is_rechecking
from driftwatch.store.session import Session
from driftwatch.suites.labels import Label, Labels, person_of


def prompt(
    session: Session, watch: Watch, person: str, place: int, asked: tuple[str, str] | None
) -> dict[str, Any]:
    """Reads no verdict but the labeller's own. `place` counts past those skipped.

    `asked` is an item and a criterion to show in place of the next.
    """
    labels = labelling.load(session, watch)
    left, given = labelling.unlabelled(watch, labels, person), _given(watch, labels, person)
    shown = labelling.prompt_for(watch, labels, *asked) if asked else None
    shown = shown or next(iter(left[place - 1 :]), None)
    own = shown and labels.label_by(person, shown.item, shown.criterion)
    earlier = given[: given.index(own)] if own in given else given
    return {
        "name": watch.name,
        "prompt": shown,
        "own": own,
        "place": place,
        "left": len(left),
        "given": len(given),
        "back": earlier[-1] if earlier else None,
    }


def own_labels(session: Session, watch: Watch, person: str) -> dict[str, Any]:
    labels = labelling.load(session, watch)
    given = _given(watch, labels, person)
    return {"name": watch.name, "labels": given[::-1], "items": labels.items}


def report(
    session: Session, watch: Watch, person: str, reveal: bool, now: datetime
) -> dict[str, Any]:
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
        "calibration": labelling.state_now(session, watch, labels, now),
        "regrading": is_rechecking(session, watch.name),
        "given": len(_given(watch, labels, person)),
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


def _given(watch: Watch, labels: Labels, labeller: str) -> list[Label]:
    """The labeller's own, that can still be corrected. Oldest first."""
    person = person_of(labeller)
    own = (each for each in labels.labels if each.person == person and not each.settles)
    own = (each for each in own if labelling.prompt_for(watch, labels, each.item, each.criterion))
    return sorted(own, key=lambda each: each.at)
