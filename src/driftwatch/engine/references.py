"""Each sealed batch's reference: its first measurement, which no later baseline resets."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.config.watch import Watch
from driftwatch.records.attempts import GRADING_REVISION
from driftwatch.records.baselines import GapReference
from driftwatch.records.counts import Counts
from driftwatch.records.signals import NO_FIGURES
from driftwatch.store.session import Session

REFERENCE_REPEATS = 10


def stored_references(session: Session, watch: str) -> list[GapReference]:
    return session.gap_references.of(watch, GapReference)


def known_references(session: Session, watch: Watch) -> list[GapReference]:
    """All that the store and the baseline file hold."""
    stored = stored_references(session, watch.name)
    return _distinct([*stored, *(watch.baseline.holdout if watch.baseline else ())])


def keep_references(session: Session, watch: str, references: Iterable[GapReference]) -> None:
    stored = stored_references(session, watch)
    session.gap_references.add(watch, [each for each in references if each not in stored])


def usable(
    references: Iterable[GapReference], tuned: Mapping[str, str], sealed: Mapping[str, str]
) -> list[GapReference]:
    """One for each batch: the last that a person accepted, or else the first still comparable.

    `tuned` and `sealed` give today's digest of each case.
    """
    return _in_force(
        r for r in references if _shares(r.holdout, sealed) and _shares(r.tuned, tuned)
    )


def _in_force(references: Iterable[GapReference]) -> list[GapReference]:
    chosen: dict[str, GapReference] = {}
    for each in _distinct(references):
        if each.accepted_by or each.batch not in chosen:
            chosen[each.batch] = each
    return list(chosen.values())


def unreferenced(session: Session, watch: Watch, holdout: OpenHoldout) -> list[str]:
    """The sealed cases of the batches that have nothing to be compared with."""
    references = known_references(session, watch)
    done = {each.batch for each in usable(references, watch.digests, holdout.digests)}
    return [i for batch, ids in holdout.batches.items() if batch not in done for i in ids]


def add_references(
    session: Session,
    watch: Watch,
    holdout: OpenHoldout,
    sealed: Counts,
    tuned: Counts,
    now: datetime,
) -> None:
    """Keep a reference for each batch measured in `sealed`.

    Where only the tuned set was rewritten, the holdout's earlier figures stay: otherwise a
    rewrite would erase the evidence.
    """
    earlier = [r for r in known_references(session, watch) if _shares(r.holdout, holdout.digests)]
    kept = {each.batch: each for each in _in_force(earlier)}
    judged = {i: case._replace(figures=NO_FIGURES) for i, case in tuned.items() if case.tally.total}
    references = []
    for batch, ids in holdout.batches.items():
        answered = (i for i in ids if i in sealed and sealed[i].tally.total)
        if measured := {i: sealed[i]._replace(figures=NO_FIGURES) for i in answered}:
            at = now.replace(microsecond=0)
            first = kept.get(batch)
            figures = first.holdout if first else measured
            revision = first.grading_revision if first else GRADING_REVISION
            references.append(GapReference(batch, at, figures, judged, grading_revision=revision))
    keep_references(session, watch.name, references)


def _shares(counts: Counts, digests: Mapping[str, str]) -> bool:
    return any(digests.get(case_id) == case.digest for case_id, case in counts.items())


def _distinct(references: Iterable[GapReference]) -> list[GapReference]:
    """Oldest first."""
    by_name = {(r.recorded, r.batch, r.accepted_by or ""): r for r in references}
    return [by_name[name] for name in sorted(by_name)]
