"""A judged pass rate, corrected for the errors that people's labels show the judge to make.

Where the labelled replies are like those of the run, the estimate is stratified by the judge's
verdict: the share of its passes that people pass, and the share of its fails, each in the
proportion of the run (prediction-powered inference, for a yes or no).

Those two shares move when the system gets better or worse. So where the labels are of another
model, or the judge passes clearly more or less of the run than of them, the estimate is Rogan and
Gladen's, which needs only that the judge is as strict as it was. The interval allows for both.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from driftwatch.records.counts import Tally
from driftwatch.records.judge_errors import Corrected, Group, JudgeErrors
from driftwatch.stats.exact import Array

FEWEST_LABELS = 10

_DRAWS = 4000
_WEAKEST_JUDGE = 0.1  # Youden's index, by which Rogan and Gladen's estimate divides


def corrected_rate(
    attempts: Tally, judged: Tally, known: Sequence[JudgeErrors], models: Sequence[str] = ()
) -> Corrected | None:
    """`judged` is the part of `attempts` that the judge decided, and `models` are who replied.

    None where the judge had no part, or there are too few labels.
    """
    own = _pooled(each for each in known if not each.models or set(each.models) & set(models))
    errors = own if own.labels >= FEWEST_LABELS else _pooled(known)
    if not judged.total or errors.labels < FEWEST_LABELS:
        return None
    return _corrected(attempts, judged, errors, other_model=errors is not own)


def _pooled(known: Iterable[JudgeErrors]) -> JudgeErrors:
    passed = failed = Group()
    for each in known:
        passed, failed = passed.plus(each.judge_passed), failed.plus(each.judge_failed)
    return JudgeErrors((), passed, failed)


@lru_cache(maxsize=256)  # each scrape of the metrics asks again
def _corrected(attempts: Tally, judged: Tally, errors: JudgeErrors, other_model: bool) -> Corrected:
    """Each share is an array: its estimate, then draws from its Jeffreys posterior."""
    random = np.random.default_rng(0)

    def share(seen: float, size: float) -> Array:
        draws = random.beta(seen * size + 0.5, (1 - seen) * size + 0.5, _DRAWS)
        return np.concatenate([[seen], draws])

    def passed_by_people(group: Group, unlabelled: float) -> Array:
        if not group.labels:
            return share(unlabelled, 0)
        effective_size = group.weight**2 / group.squared_weight  # Kish's
        return share(group.passed_weight / group.weight, effective_size)

    passes, fails = errors.judge_passed, errors.judge_failed
    of_passes, of_fails = passed_by_people(passes, 1.0), passed_by_people(fails, 0.0)
    now = share(judged.passed / judged.total, judged.total)
    then = share(passes.weight / (passes.weight + fails.weight), errors.labels)

    stratified = now * of_passes + (1 - now) * of_fails
    rogan_gladen = _rogan_gladen(now, then, of_passes, of_fails, stratified[0])
    shift_low, shift_high = np.quantile(now - then, [0.025, 0.975])
    extrapolated = bool(other_model or shift_low > 0 or shift_high < 0)
    # The interval spans both of these, and the estimate is that of the last.
    if extrapolated:
        estimates = [stratified, rogan_gladen]
    else:  # a shift that chance could explain may still be real
        estimates = [np.clip(stratified + rogan_gladen[0] - stratified[0], 0, 1), stratified]

    # The attempts that the checks alone decided need no correction, but they too vary by chance.
    rest = Tally(attempts.passed - judged.passed, attempts.failed - judged.failed)
    if rest.total:
        part = share(judged.total / attempts.total, attempts.total)
        rest_passed = share(rest.passed / rest.total, rest.total)
        estimates = [part * each + (1 - part) * rest_passed for each in estimates]
    estimate = float(estimates[-1][0])
    low, high = np.quantile(estimates, [0.025, 0.975], axis=1)
    ends = float(min(*low, estimate)), float(max(*high, estimate))
    return Corrected(estimate, *ends, errors.labels, extrapolated)


def _rogan_gladen(
    now: Array, then: Array, of_passes: Array, of_fails: Array, fallback: float
) -> Array:
    """`fallback` is the estimate where the labels cannot show that the judge beats chance."""
    good = then * of_passes + (1 - then) * of_fails
    passes_good = then * of_passes / np.maximum(good, 1e-9)
    passes_bad = then * (1 - of_passes) / np.maximum(1 - good, 1e-9)
    youden = passes_good - passes_bad
    estimates: Array = np.clip((now - passes_bad) / np.maximum(youden, 1e-9), 0, 1)
    if youden[0] < _WEAKEST_JUDGE or not 0 < good[0] < 1:
        estimates[0] = fallback
    return estimates
