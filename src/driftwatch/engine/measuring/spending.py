"""Counting what calls cost, and keeping to the daily budget."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime
from enum import Enum, auto
from statistics import fmean
from zoneinfo import ZoneInfo

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.config.watch_settings import WatchSettings
from driftwatch.engine.profile import PROFILE
from driftwatch.records.calls import Usage
from driftwatch.stats.policy import FRESH_ATTEMPTS
from driftwatch.store.session import Session

# The names of the totals. These are labelled by day: all calls, and those of commands alone.
CALLS_A_DAY, USD_A_DAY = "day_calls", "day_usd"
COMMAND_CALLS_A_DAY, COMMAND_USD_A_DAY = "day_command_calls", "day_command_usd"
ATTEMPTS, TOKENS, COST, SECONDS, DURATIONS = "attempts", "tokens", "cost", "seconds", "durations"
METRIC_TOTALS = (ATTEMPTS, TOKENS, COST, SECONDS, DURATIONS)

DURATION_BUCKETS = (0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, float("inf"))


class Spender(Enum):
    DAEMON = auto()  # only its calls are in the metrics
    COMMAND = auto()
    COMPARISON = auto()


def budget_day(settings: WatchSettings, now: datetime) -> str:
    return now.astimezone(ZoneInfo(settings.schedule.timezone)).date().isoformat()


def day_amounts(
    day: str, usages: Iterable[Usage], spender: Spender
) -> dict[tuple[str, str], float]:
    spent = sum(usages, Usage())
    calls, usd = spent.calls, spent.cost_usd or 0.0
    amounts = {(CALLS_A_DAY, day): calls, (USD_A_DAY, day): usd}
    return (
        amounts
        if spender is Spender.DAEMON
        else amounts | {(COMMAND_CALLS_A_DAY, day): calls, (COMMAND_USD_A_DAY, day): usd}
    )


def call_amounts(role: str, usages: Iterable[Usage]) -> dict[tuple[str, str], float]:
    """What answered calls add to the metrics. What is unknown adds nothing, not 0."""
    amounts: dict[tuple[str, str], float] = {}
    for usage in usages:
        bucket = DURATION_BUCKETS[bisect_left(DURATION_BUCKETS, usage.seconds)]
        for key, amount in (
            ((TOKENS, f"{role} input"), usage.input_tokens),
            ((TOKENS, f"{role} output"), usage.output_tokens),
            ((COST, role), usage.cost_usd),
            ((SECONDS, role), usage.seconds),
            ((DURATIONS, f"{role} {bucket}"), 1),
        ):
            if amount is not None:
                amounts[key] = amounts.get(key, 0) + amount
    return amounts


def charged(session: Session, watch: Watch, day: str, spender: Spender) -> tuple[Usage, bool]:
    """How much of the day's budget is gone for this spender, and whether some is only set aside.

    The daemon has the first claim, so commands share what its usual day leaves. A store that no
    daemon has used is taken to be CI's, where the gate and the baseline are the work itself.
    """
    budget, totals = watch.settings.budget, session.totals
    if not (budget.calls_per_day or budget.usd_per_day):
        return Usage(), False
    calls, usd = (totals.value(watch.name, name, day) for name in (CALLS_A_DAY, USD_A_DAY))
    may_be_watched = spender is Spender.COMPARISON and watch.baseline
    has_daemon = session.memory.get(watch.name, PROFILE) or may_be_watched
    if spender is Spender.DAEMON or not has_daemon:
        return Usage(int(calls), cost_usd=usd), False
    claim = _daily_claim(watch)
    claimed_calls = totals.value(watch.name, COMMAND_CALLS_A_DAY, day) + claim.calls
    claimed_usd = totals.value(watch.name, COMMAND_USD_A_DAY, day) + (claim.cost_usd or 0)
    return Usage(
        int(max(calls, claimed_calls)), cost_usd=max(usd, claimed_usd)
    ), claimed_calls > calls


def cap_reached(settings: WatchSettings, spent: Usage, set_aside: bool) -> str | None:
    budget = settings.budget
    gone = "is used up" + (
        ", or set aside for scheduled runs and confirmations" if set_aside else ""
    )
    if budget.calls_per_day and spent.calls >= budget.calls_per_day:
        return f"the budget of {budget.calls_per_day:,} calls a day {gone}"
    if budget.usd_per_day and (spent.cost_usd or 0) >= budget.usd_per_day:
        return f"the budget of ${budget.usd_per_day:g} a day {gone}"
    return None


def _daily_claim(watch: Watch) -> Usage:
    """A day's scheduled runs, and one confirmation of every case, at the baseline's prices."""
    baseline, repeats = watch.baseline, watch.settings.repeats
    sealed = {i for each in baseline.holdout for i in each.holdout} if baseline else ()
    attempts = FRESH_ATTEMPTS * len(watch.keys) if watch.schedules else 0
    for tier, when in watch.schedules.items():
        runs = max(round(when.runs_per_year / 365), 1)
        attempts += runs * repeats * len(watch.keys_of(tier) or sealed)
    calls = fmean(key.case.expected_calls + key.judge_calls for key in watch.keys.values())
    cost = (baseline.usage + baseline.judge_usage).cost_usd if baseline else None
    price = cost / baseline.attempts if cost and baseline and baseline.attempts else 0
    return Usage(math.ceil(attempts * calls), cost_usd=attempts * price)
