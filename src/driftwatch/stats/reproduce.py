"""Whether a failure comes back when its case is tried again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum

from driftwatch.records.counts import CaseCounts
from driftwatch.stats.inquiry import Inquiry

FIRST_ROUND = 4
SECOND_ROUND = 8

# Failures among the extra attempts at which a failure reproduces.
CRITICAL = 1
ORDINARY = 3
CRITICAL_AGAIN = 4  # for a critical case that has paged already since the last baseline


class Retest(StrEnum):
    REPRODUCED = "reproduced"
    FLAKY = "flaky"
    UNSETTLED = "unsettled"  # errors hid the answer, and an error never clears a failure


@dataclass(frozen=True, slots=True)
class Retested:
    rounds: tuple[CaseCounts, ...]
    needed: int

    @property
    def failed(self) -> int:
        return sum(counts.failed for counts in self.rounds)

    @property
    def errors(self) -> int:
        return sum(counts.errors for counts in self.rounds)

    @property
    def result(self) -> Retest:
        if self.failed >= self.needed:
            return Retest.REPRODUCED
        return Retest.UNSETTLED if self.failed + self.errors >= self.needed else Retest.FLAKY

    def shows(self, check: str) -> bool:
        """Whether the named check or criterion failed again."""
        return any(
            tallies[check].failed
            for counts in self.rounds
            for tallies in (counts.checks, counts.criteria)
            if check in tallies
        )


def retest(needed: Mapping[str, int]) -> Inquiry[dict[str, Retested]]:
    """Four extra attempts of each case, and eight more where those leave it open."""
    found = {case_id: Retested((), failures) for case_id, failures in needed.items()}

    def extend(case_ids: Collection[str], attempts: int) -> Inquiry[None]:
        if case_ids:
            fresh = yield dict.fromkeys(case_ids, attempts)
            for case_id in case_ids:
                found[case_id] = Retested((*found[case_id].rounds, fresh[case_id]), needed[case_id])

    yield from extend(list(needed), FIRST_ROUND)
    yield from extend(
        [
            case_id
            for case_id, so_far in found.items()
            if so_far.needed > CRITICAL and (so_far.failed or so_far.errors)
        ],
        SECOND_ROUND,
    )
    return found
