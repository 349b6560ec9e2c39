"""The shape of a decision that may need fresh attempts before it can finish."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from driftwatch.records.counts import Counts

T = TypeVar("T")
Fresh = TypeVar("Fresh")  # what the attempts showed: most decisions take their counts

Plan = Mapping[str, int]  # how many attempts to make, by case id

# It yields a plan, is sent the counts of those attempts, and in the end returns its result.
Inquiry = Generator[Plan, Counts, T]


@dataclass(frozen=True, slots=True)
class Finished(Generic[T]):
    result: T


def advance(inquiry: Generator[Plan, Fresh, T], fresh: Fresh | None) -> Plan | Finished[T]:
    """One step. `fresh` holds the counts of the last plan, and is None at the start."""
    try:
        return next(inquiry) if fresh is None else inquiry.send(fresh)
    except StopIteration as stop:
        return Finished(stop.value)


def result_without_attempts(inquiry: Inquiry[T]) -> T | None:
    """None where the decision asks for fresh attempts."""
    step = advance(inquiry, None)
    return step.result if isinstance(step, Finished) else None


def answer(inquiry: Generator[Plan, Fresh, T], attempt: Callable[[Plan], Fresh]) -> T:
    """Run a decision to its end, with `attempt` giving the counts that it asks for."""
    step = advance(inquiry, None)
    while not isinstance(step, Finished):
        step = advance(inquiry, attempt(step))
    return step.result
