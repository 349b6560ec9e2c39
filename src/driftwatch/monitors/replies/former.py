"""The replies of earlier times, by which a rollback is told from one more new model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from driftwatch.monitors.replies.reference import CaseReference, Reference, without_text
from driftwatch.monitors.replies.statistics import Rules, is_like
from driftwatch.store.memory import Key

_KEPT, _REPLIES_KEPT = 4, 10
_LIKE_LEVEL = 0.01


@dataclass(frozen=True, slots=True)
class Former:
    since: datetime | None  # None for the first
    until: datetime
    digests: dict[str, str]
    reference: dict[str, CaseReference]


FORMER: Key[tuple[Former, ...]] = Key("former_replies", tuple[Former, ...])  # by role, oldest first


def with_one_more(
    formers: Sequence[Former],
    reference: Reference,
    digests: dict[str, str],
    since: datetime | None,
    until: datetime,
) -> tuple[Former, ...]:
    kept = {
        case_id: replace(case, replies=tuple(without_text(case.replies[:_REPLIES_KEPT])))
        for case_id, case in reference.items()
    }
    return (*formers, Former(since, until, digests, kept))[-_KEPT:]


def like(formers: Sequence[Former], now: Reference, digests: Mapping[str, str]) -> list[Former]:
    """Those from which today's replies cannot be told."""
    found = []
    for former in formers:
        same = {
            i: case.replies for i, case in now.items() if former.digests.get(i) == digests.get(i)
        }
        if is_like(former.reference, same, Rules(_LIKE_LEVEL), _LIKE_LEVEL):
            found.append(former)
    return found
