"""What a labeller is asked, and how the judge fares against the labels."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from driftwatch.calibration import labelling
from driftwatch.calibration.state import CALIBRATION
from driftwatch.config.watch import Watch
from driftwatch.store.session import Session
from driftwatch.suites.labels import Label, Labels


def prompt(
    session: Session,
    watch: Watch,
    person: str,
    place: int,
    last: tuple[str, str] | None,
    again: bool,
) -> dict[str, Any]:
    """Reads no verdict. `place` counts past those skipped.

    `last` is the item and criterion just labelled, which `again` asks for once more.
    """
    labels = labelling.load(session, watch)
    left, given = labelling.unlabelled(watch, labels, person), _given(labels, person)
    asked = next(iter(left[place - 1 :]), None)
    return {
        "name": watch.name,
        "prompt": labelling.prompt_for(watch, labels, *last) if last and again else asked,
        "again": again,
        "place": place,
        "left": len(left),
        "given": len(given),
        "last": last,
    }


def report(session: Session, watch: Watch, person: str) -> dict[str, Any]:
    labels, found = labelling.load(session, watch), labelling.last_report(session, watch)
    left = labelling.unlabelled(watch, labels, person)
    if found and _given(labels, person):
        # A second labeller, part of the way through, stays blind on what is left.
        coming = {each.item for each in left}
        found = replace(
            found,
            disagreements=tuple(each for each in found.disagreements if each.item not in coming),
            disputes=tuple(each for each in found.disputes if each.item not in coming),
        )
    graded = found and any(each.cells.total + each.unreadable for each in found.criteria.values())
    path = watch.project.labels_path(watch.name)
    return {
        "name": watch.name,
        "report": found if graded else None,
        "left": len(left),
        "standing": session.memory.get(watch.name, CALIBRATION),
        "labels": len(labels.labels),
        "uncommitted": len(labelling.held(session, watch.name).labels),
        "labels_file": watch.project.output_path(path, Path()),
    }


def _given(labels: Labels, person: str) -> list[Label]:
    return [each for each in labels.labels if each.person == person.casefold() and not each.settles]
