"""The gap between the tuned set and the holdout, and whether it has widened.

The test is of a difference in differences: the tuned cases' mean change since the reference, less
the holdout's. No exact test exists for that, so it is a standard score, with each case's variance
taken from its attempts then and now together. A page allows for the noise that a run shares too.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

from driftwatch.records.baselines import GapReference
from driftwatch.records.counts import CaseCounts, Counts, RunCounts, Tally
from driftwatch.stats.errors import too_many_errors
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.policy import FIRST_ATTEMPTS, FRESH_ATTEMPTS, FRESH_LEVEL, Policy

GAP_RUNS = 4  # how many of each tier's latest runs are read
FEWEST_HOLDOUT_CASES = 20  # a smaller holdout earns a warning

_SCREENING_LEVELS = {1: 0.03, 2: 0.005, GAP_RUNS: 0.005}  # by the number of runs pooled
_HOPE_LEVEL = 0.3  # what the first fresh attempts must reach, for the rest to be made
_NARROWING_LEVEL = 0.005
_CLEAR_MOVE = 2.5  # standard errors


class Seen(NamedTuple):
    digest: str
    tally: Tally


Tallies = Mapping[str, Seen]  # by case id


@dataclass(frozen=True, slots=True)
class Gap:
    """Over the cases present both then and now. Each case weighs the same in the two gaps."""

    batches: tuple[str, ...]
    tuned_then: Tally
    tuned_now: Tally
    holdout_then: Tally
    holdout_now: Tally
    gap: float
    reference_gap: float
    tuned: Tallies  # the attempts behind `tuned_now`, which a recovery must beat
    holdout: Tallies

    @property
    def widening(self) -> float:
        return self.gap - self.reference_gap


@dataclass(frozen=True, slots=True)
class GapDecision:
    narrowed: bool = False  # the open gap is over
    widened: Gap | None = None  # beyond what on-call has been told
    hidden_by_errors: bool = False


class _Batch(NamedTuple):
    name: str
    tuned: Tallies
    holdout: Tallies


class _Fresh(NamedTuple):
    tuned: Tallies  # without the last full run, which may be from before a fall that both share
    holdout: Tallies
    joined: Tallies  # the holdout's fresh attempts, and those of its run


def measure(references: Sequence[GapReference], tuned: Counts, holdout: Counts) -> Gap | None:
    """None where no batch has both tuned and holdout cases left to compare."""
    comparison = _Comparison(_batches(references), _pooled([tuned]), _pooled([holdout]))
    return comparison.gap() if comparison.pairs else None


def decide_gap(
    known: Gap | None,
    references: Sequence[GapReference],
    tuned_runs: Sequence[RunCounts],
    holdout_runs: Sequence[RunCounts],
    policy: Policy,
    during_fall: Sequence[GapReference] = (),
) -> Inquiry[GapDecision]:
    """The holdout's state machine. Call it after a holdout run, with the oldest runs first.

    A holdout that falls after the tuned set did closes the gap and does not widen it. So while a
    fall is open, `during_fall` gives a second reference, measured after that fall began.
    """
    latest, narrowed = (_latest(tuned_runs, 1), _latest(holdout_runs, 1)), False
    if known and looks_narrower(known, references, tuned_runs, holdout_runs, policy):
        if not (fresh := (yield from _fresh_attempts(references, *latest))):
            return GapDecision(hidden_by_errors=True)
        # Promoting the failing cases is no recovery: it must narrow on the same cases.
        narrowed = all(
            _has_narrowed(references, known, fresh.tuned, holdout, policy, level)
            for holdout, level in ((fresh.holdout, FRESH_LEVEL), (fresh.joined, _NARROWING_LEVEL))
        )
    known = None if narrowed else known
    candidates = [moved_to(references, known)] if known else [references, during_fall]
    for batches in map(_batches, candidates):
        if not _looks_wider(batches, tuned_runs, holdout_runs, policy):
            continue
        is_worth_more = partial(_may_have_widened, batches)
        if not (fresh := (yield from _fresh_attempts(references, *latest, is_worth_more))):
            return GapDecision(narrowed, hidden_by_errors=True)
        if found := _confirmed(batches, *fresh, policy):
            if known:  # people are shown the whole widening, since the first reference
                names = {*known.batches, *found.batches}
                both = [batch for batch in _batches(references) if batch.name in names]
                found = _Comparison(both, fresh.tuned, fresh.joined).gap()
            return GapDecision(narrowed, found)
    return GapDecision(narrowed)


def looks_narrower(
    known: Gap,
    references: Sequence[GapReference],
    tuned_runs: Sequence[RunCounts],
    holdout_runs: Sequence[RunCounts],
    policy: Policy,
) -> bool:
    """Whether the latest runs suggest that a known gap is over, before any fresh attempts."""
    latest = _latest(tuned_runs, 1), _latest(holdout_runs, 1)
    return _has_narrowed(references, known, *latest, policy, FRESH_LEVEL)


def moved_to(references: Sequence[GapReference], gap: Gap) -> list[GapReference]:
    """The references, with the gap's own counts for the batches that it is of."""
    return [
        replace(each, holdout=_as(gap.holdout, each.holdout), tuned=_as(gap.tuned, each.tuned))
        if each.batch in gap.batches
        else each
        for each in references
    ]


def _as(tallies: Tallies, cases: Counts) -> Counts:
    return {
        case_id: CaseCounts(seen.digest, cases[case_id].category, *seen.tally)
        for case_id, seen in tallies.items()
        if case_id in cases
    }


def _looks_wider(
    batches: Sequence[_Batch],
    tuned_runs: Sequence[RunCounts],
    holdout_runs: Sequence[RunCounts],
    policy: Policy,
) -> bool:
    """Older runs may be of a fall that is over, so they raise suspicion but prove nothing."""

    def over(group: Sequence[_Batch], runs: int) -> _Comparison:
        return _Comparison(group, _latest(tuned_runs, runs), _latest(holdout_runs, runs))

    return any(
        over(group, runs).has_widened(policy.tolerance, level * share)
        for group, share in _groups(batches)
        if over(group, 1).widening > policy.tolerance
        for runs, level in _SCREENING_LEVELS.items()
    )


def _fresh_attempts(
    references: Sequence[GapReference],
    tuned: Tallies,
    holdout: Tallies,
    is_worth_more: Callable[[_Fresh], bool] = lambda _: True,
) -> Inquiry[_Fresh | None]:
    """None where too many of them erred. Only a plain "no" ends them after the first round.

    Otherwise all are made, since they become the reference for the gap's next move.
    """
    compared = _Comparison(_batches(references), tuned, holdout).gap()
    rounds: list[Counts] = []
    for attempts in (FIRST_ATTEMPTS, FRESH_ATTEMPTS - FIRST_ATTEMPTS):
        counts = yield dict.fromkeys((*compared.holdout, *compared.tuned), attempts)
        rounds.append(counts)
        both = []
        for case_ids in (compared.tuned, compared.holdout):
            own = [{i: each[i] for i in case_ids if i in each} for each in rounds]
            if too_many_errors(own[-1]):
                return None
            both.append(_pooled(own))
        fresh = _Fresh(both[0], both[1], _joined(holdout, both[1]))
        if not is_worth_more(fresh):
            break
    return fresh


def _may_have_widened(batches: Sequence[_Batch], fresh: _Fresh) -> bool:
    return any(
        _Comparison(group, fresh.tuned, fresh.holdout).has_widened(0, _HOPE_LEVEL)
        for group, _ in _groups(batches)
    )


def _confirmed(
    batches: Sequence[_Batch], tuned: Tallies, fresh: Tallies, holdout: Tallies, policy: Policy
) -> Gap | None:
    for group, share in _groups(batches):
        if _Comparison(group, tuned, fresh).has_widened(policy.tolerance, FRESH_LEVEL):
            everything = _Comparison(group, tuned, holdout)
            if everything.has_widened(
                policy.tolerance, policy.chance * share, policy.assumed_noise
            ):
                return everything.gap()
    return None


class _Change:
    """How one set's cases have moved between two measurements."""

    def __init__(self, then: Tallies, now: Tallies) -> None:
        self.now = {
            case_id: seen
            for case_id, seen in now.items()
            if case_id in then and then[case_id].digest == seen.digest
        }
        self.then = {case_id: then[case_id] for case_id in self.now}
        self.moves: list[float] = []
        self.noise = 0.0  # the variance of the moves' sum, had no case changed
        self.slope = 0.0  # how far that sum follows a shift in the log odds of every case
        for case_id, (_, later) in self.now.items():
            earlier = then[case_id].tally
            first, second = earlier.total, later.total
            passed, attempts = earlier.passed + later.passed, first + second
            self.moves.append(later.passed / second - earlier.passed / first)
            self.noise += passed * (attempts - passed) / ((attempts - 1) * first * second)
            spreads = (t.passed * t.failed / t.total for t in (earlier, later))
            self.slope += sum(spreads) / max(attempts - 2, 1)


class _Comparison:
    """Batches against their own references, each weighing as many cases as it still has."""

    def __init__(self, batches: Iterable[_Batch], tuned: Tallies, holdout: Tallies) -> None:
        changes = {
            batch.name: (_Change(batch.tuned, tuned), _Change(batch.holdout, holdout))
            for batch in batches
        }
        self.pairs = {name: pair for name, pair in changes.items() if pair[0].now and pair[1].now}
        cases = sum(len(sealed.now) for _, sealed in self.pairs.values())
        self.tuned_move = self.holdout_move = self.tuned_error = holdout_noise = 0.0
        tuned_slope = holdout_slope = 0.0
        for opened, sealed in self.pairs.values():
            weight = len(sealed.now) / cases / len(opened.now)
            self.tuned_move += weight * sum(opened.moves)
            # Errors add, not variances: the batches share today's tuned attempts.
            self.tuned_error += weight * math.sqrt(opened.noise)
            self.holdout_move += sum(sealed.moves) / cases
            holdout_noise += sealed.noise / cases**2
            tuned_slope += weight * opened.slope
            holdout_slope += sealed.slope / cases
        # Each set's reference had its own luck. Their fresh attempts are made together.
        self.exposure = math.hypot(tuned_slope, holdout_slope, tuned_slope - holdout_slope)
        self.holdout_error = math.sqrt(holdout_noise)
        self.widening = round(self.tuned_move - self.holdout_move, 12)
        self.error = math.hypot(self.tuned_error, self.holdout_error)

    def has_widened(self, tolerance: float, level: float, shared_noise: float = 0) -> bool:
        if self.widening <= tolerance:
            return False
        both_fell = self.tuned_move < -max(_CLEAR_MOVE * self.tuned_error, tolerance)
        both_rose = self.holdout_move > max(_CLEAR_MOVE * self.holdout_error, tolerance)
        error = max(self.error, self._sampling_error()) if both_fell or both_rose else self.error
        return self.widening > _score(level) * math.hypot(error, shared_noise * self.exposure)

    def _sampling_error(self) -> float:
        """Where a change reaches both sets, which of their cases it hits is chance too (Welch)."""
        tuned = max((opened.moves for opened, _ in self.pairs.values()), key=len)
        holdout = [move for _, sealed in self.pairs.values() for move in sealed.moves]
        spread = variance(tuned + holdout)
        return math.sqrt(spread / len(tuned) + spread / len(holdout))

    def gap(self) -> Gap:
        opened, sealed = zip(*self.pairs.values(), strict=True)
        # A tuned case that several references hold is counted once, as the oldest saw it.
        tuned_then = _merged(change.then for change in reversed(opened))
        tuned_now = _merged(change.now for change in opened)
        holdout_now = _merged(change.now for change in sealed)
        gap = _mean_rate(tuned_now) - _mean_rate(holdout_now)
        return Gap(
            tuple(self.pairs),
            _total(tuned_then),
            _total(tuned_now),
            _total(_merged(change.then for change in sealed)),
            _total(holdout_now),
            round(gap, 12),
            round(gap - self.widening, 12),
            tuned_now,
            holdout_now,
        )


def _has_narrowed(
    references: Sequence[GapReference],
    gap: Gap,
    tuned: Tallies,
    holdout: Tallies,
    policy: Policy,
    level: float,
) -> bool:
    since_opened = _Comparison([_Batch("", gap.tuned, gap.holdout)], tuned, holdout)
    if -since_opened.widening <= _score(level) * since_opened.error:
        return False
    batches = [batch for batch in _batches(references) if batch.name in gap.batches]
    left = _Comparison(batches, tuned, holdout)
    # The reference is one noisy measurement, and a lucky one must not hold the incident open.
    return bool(left.pairs) and left.widening <= policy.tolerance + min(
        left.error, gap.widening / 3
    )


def _groups(batches: Sequence[_Batch]) -> list[tuple[Sequence[_Batch], float]]:
    """All batches, then each alone so that newer ones cannot dilute it, with shares of a level."""
    if len(batches) < 2:
        return [(batches, 1.0)]
    return [(batches, 0.5), *(([batch], 0.5 / len(batches)) for batch in batches)]


def _batches(references: Sequence[GapReference]) -> list[_Batch]:
    return [
        _Batch(each.batch, _pooled([each.tuned]), _pooled([each.holdout]))
        for each in sorted(references, key=lambda each: each.recorded)
    ]


def _latest(runs: Sequence[RunCounts], count: int) -> Tallies:
    return _pooled([run.cases for run in runs[-count:]])


def _pooled(runs: Sequence[Counts]) -> Tallies:
    """The last run's cases that have a verdict, with their attempts in all of the runs."""
    pooled = {}
    for case_id, case in runs[-1].items() if runs else ():
        passed = failed = 0
        for run in runs:
            if (earlier := run.get(case_id)) and earlier.digest == case.digest:
                passed += earlier.passed
                failed += earlier.failed
        if passed or failed:
            pooled[case_id] = Seen(case.digest, Tally(passed, failed))
    return pooled


def _joined(planned: Tallies, fresh: Tallies) -> Tallies:
    return {
        case_id: Seen(digest, tally.plus(planned[case_id].tally))
        for case_id, (digest, tally) in fresh.items()
        if case_id in planned and planned[case_id].digest == digest
    }


def _merged(parts: Iterable[Tallies]) -> Tallies:
    return {case_id: seen for part in parts for case_id, seen in part.items()}


def _total(tallies: Tallies) -> Tally:
    return Tally(*map(sum, zip(*(seen.tally for seen in tallies.values()), strict=True)))


def _mean_rate(tallies: Tallies) -> float:
    return fmean(tally.passed / tally.total for _, tally in tallies.values())


def _score(level: float) -> float:
    return -NormalDist().inv_cdf(level)
