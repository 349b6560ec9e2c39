"""What the settling of one pending confirmation has to work with."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.measuring.sampler import Sampler
from driftwatch.records.codec import from_json
from driftwatch.records.counts import Counts
from driftwatch.records.incidents import Confirmation
from driftwatch.records.runs import Run
from driftwatch.state.context import Context

T = TypeVar("T")

MOST_TRIES = 4

# Applies the answer under the watch's lock, and names the outcome for the record.
Settle = Callable[[WatchTransaction], str]


@dataclass(frozen=True, slots=True)
class Inquest:
    context: Context
    confirmation: Confirmation
    run: Run  # the one that raised it
    counts: Counts  # that run's
    sampler: Sampler

    def question(self, kind: type[T]) -> T:
        return from_json(kind, self.confirmation.question)

    @property
    def last_try(self) -> bool:
        return self.confirmation.tries + 1 >= MOST_TRIES

    def unchanged(self, case_ids: Iterable[str]) -> list[str]:
        """Those of the run's cases that have been neither edited nor removed since."""
        return [i for i in case_ids if self.sampler.can_try(i, self.counts[i].digest)]

    def plan(self, case_ids: Iterable[str], attempts: int) -> Mapping[str, int]:
        return dict.fromkeys(self.unchanged(case_ids), attempts)


# None means that errors hid the answer, so it is to be asked again later.
Confirmer = Callable[[Inquest], Awaitable[Settle | None]]


def outcome(name: str) -> Settle:
    """An answer that changes nothing."""
    return lambda tx: name
