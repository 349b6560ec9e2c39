"""Signals: the numbers that an attempt gives besides pass or fail."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from driftwatch.records.attempts import Attempt, Outcome

LATENCY, FIRST_TOKEN, COST = "latency", "time_to_first_token", "cost"
PROMPT_TOKENS, COMPLETION_TOKENS = "prompt_tokens", "completion_tokens"
BUILT_IN = (LATENCY, FIRST_TOKEN, COST, PROMPT_TOKENS, COMPLETION_TOKENS)
# Times are averaged as logarithms, so that one very slow call does not decide a run's figure.
TIMES = (LATENCY, FIRST_TOKEN)

UP, DOWN = 1, -1


@dataclass(frozen=True, slots=True)
class SignalRule:
    """Which changes of a signal count."""

    name: str
    tolerance: float  # as a share of the usual value
    sides: tuple[int, ...] = (UP,)
    least_change: float = 0.0  # in the signal's own unit
    least_runs: int = 1  # in a row that must show it


class Figure(NamedTuple):
    """One signal over one case's attempts."""

    mean: float  # of a time: the geometric mean
    deviation: float  # the standard deviation; of a time, that of its logarithms
    attempts: int


NO_FIGURES: Mapping[str, Figure] = {}  # shared, and never changed


def scaled(name: str, value: float) -> float:
    """The value on the scale on which its signal is averaged."""
    return math.log(value) if name in TIMES else value


def unscaled(name: str, value: float) -> float:
    return math.exp(value) if name in TIMES else value


def numbers_of(attempt: Attempt) -> dict[str, float]:
    """An error gives none: a refused call is quick and cheap, and says nothing of a reply."""
    if attempt.outcome is Outcome.ERROR:
        return {}
    by_check: dict[str, list[float]] = {}
    for check in attempt.grade.checks:
        if check.value is not None and check.name not in BUILT_IN:
            by_check.setdefault(check.name, []).append(check.value)
    usage, reply = attempt.usage, attempt.reply
    numbers = {
        LATENCY: usage.seconds or None,
        FIRST_TOKEN: (reply.first_token_seconds or None) if reply else None,
        COST: usage.cost_usd,
        PROMPT_TOKENS: usage.input_tokens,
        COMPLETION_TOKENS: usage.output_tokens,
        **{name: sum(values) / len(values) for name, values in by_check.items()},
    }
    # The limit leaves out what could not be squared, with infinity and NaN.
    return {name: n for name, n in numbers.items() if n is not None and abs(n) < 1e100}


def with_numbers(figures: Mapping[str, Figure], numbers: Mapping[str, float]) -> dict[str, Figure]:
    """The figures after one more attempt, by Welford's update."""
    updated = dict(figures)
    for name, number in numbers.items():
        if name not in figures:
            updated[name] = Figure(number, 0.0, 1)
            continue
        mean, deviation, count = figures[name]
        step = scaled(name, number) - scaled(name, mean)
        squares = deviation**2 * (count - 1) + step**2 * count / (count + 1)
        mean = unscaled(name, scaled(name, mean) + step / (count + 1))
        updated[name] = Figure(mean, math.sqrt(squares / count), count + 1)
    return updated


def figures_by_case(attempts: Iterable[Attempt]) -> dict[str, dict[str, Figure]]:
    found: dict[str, dict[str, Figure]] = {}
    for each in attempts:
        found[each.case_id] = with_numbers(found.get(each.case_id, {}), numbers_of(each))
    return found


def levels(cases: Iterable[Mapping[str, Figure]]) -> dict[str, float]:
    """Each signal's mean over the cases that give it. Every case weighs the same."""
    means: dict[str, list[float]] = {}
    for figures in cases:
        for name, figure in figures.items():
            means.setdefault(name, []).append(scaled(name, figure.mean))
    return {name: rounded(unscaled(name, fmean(means[name]))) for name in sorted(means)}


def rounded(value: float) -> float:
    return float(f"{value:.5g}")


def amount(name: str, value: float) -> str:
    """A signal's value with its unit, for people."""
    decimals = max(2 - math.floor(math.log10(abs(value))), 0) if value else 0
    number = f"{value:,.{min(decimals, 9)}f}"
    number = number.rstrip("0").rstrip(".") if "." in number else number
    return f"{number} s" if name in TIMES else f"${number}" if name == COST else number
