"""The test of whether new replies differ from the usual ones.

Were nothing changed, which of a case's replies are the new ones would be a matter of chance. Each
score below is worked out without knowing that, so it can go into the exact test.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from statistics import fmean

import numpy as np

from driftwatch.monitors.replies.pools import Matrix, Pool, by_probabilities, by_wording
from driftwatch.monitors.replies.reference import Reference, Samples, compared
from driftwatch.monitors.replies.sketches import FEATURES
from driftwatch.stats.exact import p_higher

# Up to this share of the cases may hold live data, or have simply broken.
_SET_ASIDE = 0.3
_LEAST_FAR_SHARE = 0.02
_OTHER_CASES = 0.6  # the weight of their habits, before it is divided by the root of their number
_TOP_SCORE = 32
# A share of the usual likeness. A reply scores 1 for each that it lacks after the first.
_STRAY_STEP = 0.08
_TOP_STRAY_SCORE = 5

Pools = Mapping[str, Pool]  # by case id


class Measure(StrEnum):
    HABITS = "habits"  # of wording, in all replies
    STRAYS = "strays"  # replies that are worded unlike the others
    PROBABILITIES = "probabilities"


@dataclass(frozen=True)
class Difference:
    """How new replies differ from a reference, by one measure."""

    measure: Measure
    pools: Pools
    rest: Collection[str]  # the cases, less those that are short, set aside or barely moved

    @cached_property
    def p(self) -> float:
        """The chance of a difference this large, were nothing changed."""
        return self._test(list(self.pools.values()))

    def reaches(self, level: float) -> bool:
        """Whether it is significant, and neither slight nor a matter of a few cases."""
        if not self.rest or self.p >= level:
            return False
        rest = [self.pools[case_id] for case_id in self.rest]
        return len(rest) == len(self.pools) or self._test(rest) < math.sqrt(level)

    @property
    def _test(self) -> Callable[[Sequence[Pool]], float]:
        return p_strays if self.measure is Measure.STRAYS else p_habits


class Comparison:
    """New replies beside a reference."""

    def __init__(self, reference: Reference, new: Samples, fewest_cases: int) -> None:
        new, self._fewest_cases = compared(reference, new), fewest_cases
        self.wording, self._probabilities = (
            {i: pool for i, own in new.items() if (pool := make(reference[i].replies, own))}
            for make in (by_wording, by_probabilities)
        )

    def pools(self, measure: Measure) -> Pools:
        return self._probabilities if measure is Measure.PROBABILITIES else self.wording

    def differences(
        self, latest: Samples | None = None, taught: bool = False
    ) -> Iterator[Difference]:
        """By each measure that enough cases have.

        With `latest`, only those last new replies are evidence. With `taught`, the earlier ones
        show which habits to look for in them.
        """
        for measure in Measure:
            whole = pools = self.pools(measure)
            if latest is not None:
                counts = {i: len(own) for i, own in latest.items() if own and i in whole}
                pools = {i: whole[i].latest(count) for i, count in counts.items()}
            long = {i: pool for i, pool in pools.items() if not pool.is_short}
            if len(long) < self._fewest_cases:
                continue
            aside = {case_id for case_id in long if whole[case_id].is_rewritten}
            rest = _that_matter(measure, long, aside)
            if latest is not None and taught and measure is not Measure.STRAYS:
                pools = {i: whole[i].latest(count, taught) for i, count in counts.items()}
            yield Difference(measure, pools, rest)


def _that_matter(measure: Measure, pools: Pools, rewritten: Collection[str]) -> Collection[str]:
    few = _SET_ASIDE * len(pools)
    if len(rewritten) <= few:
        pools = {case_id: pool for case_id, pool in pools.items() if case_id not in rewritten}
    if measure is Measure.STRAYS:
        return pools.keys() if far_share(pools) >= _LEAST_FAR_SHARE else ()
    moved = [case_id for case_id, pool in pools.items() if not pool.barely_moved]
    return moved if len(moved) > few else ()


def far_share(pools: Pools) -> float:
    return fmean(pool.far_share for pool in pools.values())


def p_habits(pools: Sequence[Pool]) -> float:
    """A test of sequential ranks, which learns what changed as it goes.

    The new replies are uncovered one at a time, going round the cases. Before each, all that are
    still covered in its case are ranked by how much they have of what set the uncovered ones apart,
    in that case and in the others. Were nothing changed, each rank would be uniform, whatever came
    before. So the test needs no replies held back to learn from.
    """
    habits, weight = np.zeros(FEATURES, np.float32), _OTHER_CASES / math.sqrt(len(pools))
    varied = [_Uncovering(pool) for pool in pools if pool.alike.min() < 0.9999]
    for case in varied:
        for _ in range(case.pool.teachers):
            case.uncover(habits, weight)
    rounds = range(max(pool.new for pool in pools))
    turns = [case for n in rounds for case in varied if n < case.covered - case.pool.usual]
    taught, draws = sum(case.pool.teachers for case in varied), []
    for number, case in enumerate(turns, taught + 1):
        # A rank counts for more where more has been learned, and more usual replies are beside it.
        worth = math.sqrt(number / (taught + len(turns))) * case.pool.usual / case.covered
        scores = _rank_scores(case.covered, max(round(_TOP_SCORE * worth), 1))
        rank = case.uncover(habits, weight)
        draws.append((scores[:rank] + scores[rank + 1 :], scores[rank : rank + 1]))
    return p_higher(draws)


class _Uncovering:
    """One case within `p_habits`."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.covered = pool, len(pool.replies)
        self._alike, self._rows = pool.alike.astype(float), pool.rows
        if pool.features is not None and pool.rows is not None:
            self._features, self._sum = pool.features.astype(np.intp), pool.rows.sum(axis=0)

    def uncover(self, habits: Matrix, weight: float) -> int:
        """The rank of the last reply that is covered. What sets it apart is added to `habits`."""
        covered, alike = self.covered, self._alike[: self.covered]
        uncovered = len(self._alike) - covered
        scores = alike[:, covered:].sum(axis=1) - alike[:, :covered].mean(axis=1) * uncovered
        if self._rows is not None:
            known, row = habits[self._features], self._rows[covered - 1]
            scores += weight * (self._rows[:covered] @ known)
            self._sum -= row
            habits[self._features] = known + row - self._sum / (covered - 1)
        self.covered -= 1
        # Replies that tie share the middle rank, which errs on the side of no change.
        gaps = scores - scores[-1]
        return int(np.count_nonzero(gaps < -1e-5) + np.count_nonzero(gaps < 1e-5) - 1) // 2


@lru_cache(maxsize=2048)
def _rank_scores(count: int, top: int) -> tuple[int, ...]:
    """The top ranks count most."""
    return tuple(round(top * ((rank + 1) / count) ** 2) for rank in range(count))


def p_strays(pools: Sequence[Pool]) -> float:
    """Only replies that are far from the others of their case score, so a few can tell."""
    cases = []
    for pool in pools:
        closeness = pool.alike.sum(axis=1) - 1
        lacking = 1 - closeness / max(float(np.quantile(closeness, 0.6)), 1e-6)
        scores = np.clip(lacking // _STRAY_STEP - 1, 0, _TOP_STRAY_SCORE).astype(int).tolist()
        cases.append((scores[: pool.usual], scores[pool.usual :]))
    return p_higher(cases)
