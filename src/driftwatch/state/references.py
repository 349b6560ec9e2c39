"""Each sealed batch's reference: its first measurement, which no later baseline resets."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from driftwatch.config.holdout import OpenHoldout
from driftwatch.config.watch import Watch
from driftwatch.records.baselines import GapReference
from driftwatch.records.counts import Counts
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

REFERENCE_REPEATS = 10

_REFERENCES: Key[tuple[GapReference, ...]] = Key("gap_references", tuple[GapReference, ...])


def stored_references(session: Session, watch: str) -> tuple[GapReference, ...]:
    return session.memory.get(watch, _REFERENCES) or ()


def known_references(session: Session, watch: Watch) -> list[GapReference]:
    """All that the store and the baseline file hold."""
    stored = stored_references(session, watch.name)
    return _distinct([*stored, *(watch.baseline.holdout if watch.baseline else ())])


def keep_references(session: Session, watch: str, references: Iterable[GapReference]) -> None:
    stored = stored_references(session, watch)
    session.memory.put(watch, _REFERENCES, tuple(_distinct([*stored, *references])))


def usable(
    references: Iterable[GapReference], watch: Watch, sealed: Mapping[str, str]
) -> list[GapReference]:
    """One for each batch: the last that a person accepted, or else the first still comparable.

    `sealed` gives today's digest of each holdout case.
    """
    tuned = {case_id: key.digest for case_id, key in watch.keys.items()}
    return _standing(
        r for r in references if _shares(r.holdout, sealed) and _shares(r.tuned, tuned)
    )


def _standing(references: Iterable[GapReference]) -> list[GapReference]:
    chosen: dict[str, GapReference] = {}
    for each in _distinct(references):
        if each.accepted_by or each.batch not in chosen:
            chosen[each.batch] = each
    return list(chosen.values())


def unreferenced(
    references: Iterable[GapReference], watch: Watch, holdout: OpenHoldout
) -> list[str]:
    """The sealed cases of the batches that have nothing to be compared with."""
    done = {each.batch for each in usable(references, watch, holdout.digests)}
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
    kept = {each.batch: each.holdout for each in _standing(earlier)}
    judged = {i: case for i, case in tuned.items() if case.tally.total}
    references = []
    for batch, ids in holdout.batches.items():
        if measured := {i: sealed[i] for i in ids if i in sealed and sealed[i].tally.total}:
            at = now.replace(microsecond=0)
            references.append(GapReference(batch, at, kept.get(batch, measured), judged))
    keep_references(session, watch.name, references)


def _shares(counts: Counts, digests: Mapping[str, str]) -> bool:
    return any(digests.get(case_id) == case.digest for case_id, case in counts.items())


def _distinct(references: Iterable[GapReference]) -> list[GapReference]:
    """Oldest first."""
    by_name = {(r.recorded, r.batch, r.accepted_by or ""): r for r in references}
    return [by_name[name] for name in sorted(by_name)]
