"""How well a judge agrees with people, and whether that is enough to trust it.

Items are taken as independent. A sample is mixed on purpose, so its figures describe the judge on
passes and fails alike, and not the share of production replies that it gets right.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import median
from typing import NamedTuple

from driftwatch.records.counts import Tally
from driftwatch.records.text import percent, plural
from driftwatch.stats.intervals import interval

BIAS_LEVEL = 0.05  # two-sided

_DRAWS = 4000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure, its 95% interval, and how many labels it rests on."""

    value: float
    lower: float
    upper: float
    count: int


class Cells(NamedTuple):
    """Named for what the judge said: a false pass is a reply that people failed."""

    true_pass: int = 0
    true_fail: int = 0
    false_pass: int = 0
    false_fail: int = 0

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def agreed(self) -> int:
        return self.true_pass + self.true_fail

    @property
    def fails(self) -> int:
        """As people see it."""
        return self.true_fail + self.false_pass

    @property
    def agreement(self) -> Estimate | None:
        return _share(self.agreed, self.total)

    @property
    def fail_recall(self) -> Estimate | None:
        return _share(self.true_fail, self.fails)


def cells_of(verdicts: Iterable[tuple[bool, bool]]) -> Cells:
    """From whether people passed each item, and whether the judge did."""
    seen = Counter(verdicts)
    return Cells(seen[True, True], seen[False, False], seen[False, True], seen[True, False])


def _share(part: int, whole: int) -> Estimate | None:
    bounds = interval([Tally(part, whole - part)])
    return Estimate(part / whole, *bounds, whole) if bounds else None


def kappa(cells: Cells) -> Estimate | None:
    """Cohen's kappa. None where both sides gave one and the same verdict throughout.

    The interval is Jeffreys': the middle 95% of kappa over a Dirichlet posterior of the cells.
    The usual large-sample interval has no width at all when 20 labels of 20 agree.
    """
    if cells.total in (cells.true_pass, cells.true_fail):
        return None
    draw = random.Random(0).gammavariate
    draws = sorted(_kappa(*(draw(count + 0.5, 1) for count in cells)) for _ in range(_DRAWS))
    value, tail = _kappa(*cells), _DRAWS // 40
    return Estimate(value, min(draws[tail], value), max(draws[-tail - 1], value), cells.total)


def _kappa(both_pass: float, both_fail: float, false_pass: float, false_fail: float) -> float:
    by_chance = (both_pass + false_pass) * (false_pass + both_fail)
    by_chance += (both_pass + false_fail) * (false_fail + both_fail)
    return 2 * (both_pass * both_fail - false_pass * false_fail) / by_chance


@dataclass(frozen=True, slots=True)
class TrustBars:
    min_labels: int
    min_fails: int
    agreement: Fraction
    fail_recall: Fraction
    max_severe_false_passes: int


@dataclass(frozen=True, slots=True)
class Doubts:
    """Why a criterion is not trusted, in words. It is trusted where there are none."""

    lacking: tuple[str, ...] = ()  # too few labels to tell
    missed: tuple[str, ...] = ()  # bars that it misses on labels enough


def doubts(cells: Cells, severe_false_passes: int, bars: TrustBars) -> Doubts:
    lacking, missed = [], []
    if cells.total < bars.min_labels:
        lacking.append(f"{plural(cells.total, 'label')} of the {bars.min_labels} needed")
    elif Fraction(cells.agreed, cells.total) < bars.agreement:
        missed.append(_under("agreement", cells.agreed, cells.total, bars.agreement))
    if cells.fails < bars.min_fails:
        lacking.append(f"{plural(cells.fails, 'labelled fail')} of the {bars.min_fails} needed")
    elif cells.fails and Fraction(cells.true_fail, cells.fails) < bars.fail_recall:
        missed.append(_under("recall of fails", cells.true_fail, cells.fails, bars.fail_recall))
    if severe_false_passes > bars.max_severe_false_passes:
        missed.append(f"it passed {plural(severe_false_passes, 'high-severity item')} that failed")
    return Doubts(tuple(lacking), tuple(missed))


def _under(name: str, part: int, whole: int, bar: Fraction) -> str:
    return f"{name} is {percent(part / whole)} ({part}/{whole}), under {percent(float(bar))}"


@dataclass(frozen=True, slots=True)
class Bias:
    towards: str | None  # None where chance would explain it
    p: float  # two-sided


def lean(cells: Cells) -> Bias:
    """Whether the judge passes more than people do, or less: McNemar's exact test."""
    wrong, fewer = cells.false_pass + cells.false_fail, min(cells.false_pass, cells.false_fail)
    p = min(2 * sum(math.comb(wrong, k) for k in range(fewer + 1)) / 2**wrong, 1.0)
    towards = "lenient" if cells.false_pass > cells.false_fail else "harsh"
    return Bias(towards if p < BIAS_LEVEL else None, p)


def length_bias(verdicts: Sequence[tuple[bool, bool, int]]) -> Bias:
    """From people's verdict, the judge's, and the length of each reply.

    Long replies may really be better, so they are compared only with shorter ones that people
    labelled alike: the exact Cochran-Mantel-Haenszel test, with each label split at its median.
    """
    import numpy as np  # here, so that a run with no judge does not load it

    from driftwatch.stats.exact import p_worse

    short, long = np.zeros((2, 2)), np.zeros((2, 2))
    for label in (False, True):
        alike = [(judged, length) for truth, judged, length in verdicts if truth == label]
        lengths = [length for _, length in alike] or [0]
        middle, longest = median(lengths), max(lengths)
        for judged, length in alike:
            # Where most replies are of the greatest length, those are the long ones.
            half = long if length > middle or length == middle == longest else short
            half[:, int(label)] += (1, not judged)
    favours_long, favours_short = p_worse(long, short), p_worse(short, long)
    p = min(2 * favours_long, 2 * favours_short, 1.0)
    towards = "long" if favours_long < favours_short else "short"
    return Bias(towards if p < BIAS_LEVEL else None, p)
