"""Whether a share of the last 24 hours' conversations is above what earlier days had.

Whole days are compared, so busy hours cancel. The last must stand above every earlier one, the
same weekday among them, so a weekly rhythm is no rise.
"""

import math
from collections.abc import Sequence

DAYS = 15  # of 24 hours each, counted back from the newest conversation
GROWTH = 2  # times a topic's earlier share
SMALLEST_GROWTH = 0.02  # of the last day's conversations

Share = tuple[float, float]  # so many, of so many

_FEWEST_EARLIER_DAYS = 3
_DAYS_OF_ONSET = 2  # left out of the earlier ones, since the rise may have begun in them
_CHANCE_A_DAY = 1 / 365 / 20  # it is looked for every hour, and two notices share the budget
_CHANCE_AGAINST_THE_HIGHEST = 0.001


def earlier_days(totals: Sequence[float]) -> list[int]:
    """Those that the last day, which comes first, is compared with. None if they are too few."""
    days = [number for number, total in enumerate(totals) if number and total]
    spare = len(days) - _FEWEST_EARLIER_DAYS
    return days[min(_DAYS_OF_ONSET, spare) :] if spare >= 0 else []


def growth(days: Sequence[Share], tests: int) -> tuple[float, float] | None:
    """A rise in how often something is asked, if it is large enough to tell of."""
    found = rise(days, GROWTH, tests)
    return found if found and found[1] >= SMALLEST_GROWTH else None


def rise(days: Sequence[Share], factor: float, tests: int) -> tuple[float, float] | None:
    """The earlier share and the last, where that is at least `factor` times as large.

    `days` has the last day first. `tests` is how many such shares are tested together.
    """
    last, earlier = days[0], [days[n] for n in earlier_days([total for _, total in days])]
    if not (last[1] and earlier):
        return None
    pooled = sum(day[0] for day in earlier), sum(day[1] for day in earlier)
    before, now = pooled[0] / pooled[1], last[0] / last[1]
    # A day of few conversations shows little, so each is drawn toward the pooled share.
    highest = max((count + 30 * before) / (total + 30) for count, total in earlier)
    if (
        now > max(factor * before, (1 + factor) / 2 * highest)
        and _chance(last, pooled) < _CHANCE_A_DAY / tests
        and _chance(last, (highest * last[1], last[1])) < _CHANCE_AGAINST_THE_HIGHEST
    ):
        return before, now
    return None


def _chance(last: Share, earlier: Share) -> float:
    """Of so high a share, were both the same: the one-sided likelihood-ratio test."""
    if last[0] * earlier[1] <= earlier[0] * last[1]:
        return 1
    common = (last[0] + earlier[0]) / (last[1] + earlier[1])
    deviance = sum(
        count * math.log(count / (total * share))
        for some, total in (last, earlier)
        for count, share in ((some, common), (total - some, 1 - common))
        if count > 1e-9
    )
    return math.erfc(math.sqrt(max(deviance, 0))) / 2
