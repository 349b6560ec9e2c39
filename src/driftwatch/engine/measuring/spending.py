"""Counting what calls cost, and keeping to the daily budget."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from driftwatch.engine.config.watch_settings import WatchSettings
from driftwatch.records.calls import Usage
from driftwatch.store.session import Session

# The names of the totals. The first two are labelled by day, and count every purpose's calls.
CALLS_A_DAY, USD_A_DAY = "day_calls", "day_usd"
ATTEMPTS, TOKENS, COST, SECONDS, DURATIONS = "attempts", "tokens", "cost", "seconds", "durations"
METRIC_TOTALS = (ATTEMPTS, TOKENS, COST, SECONDS, DURATIONS)

DURATION_BUCKETS = (0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, float("inf"))


def budget_day(settings: WatchSettings, now: datetime) -> str:
    return now.astimezone(ZoneInfo(settings.schedule.timezone)).date().isoformat()


def day_amounts(day: str, usages: Iterable[Usage]) -> dict[tuple[str, str], float]:
    spent = sum(usages, Usage())
    return {(CALLS_A_DAY, day): spent.calls, (USD_A_DAY, day): spent.cost_usd or 0.0}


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


def spent_on(session: Session, watch: str, day: str) -> Usage:
    calls = session.totals.value(watch, CALLS_A_DAY, day)
    return Usage(int(calls), cost_usd=session.totals.value(watch, USD_A_DAY, day))


def cap_reached(settings: WatchSettings, spent: Usage) -> str | None:
    budget = settings.budget
    if budget.calls_per_day and spent.calls >= budget.calls_per_day:
        return f"the budget of {budget.calls_per_day:,} calls a day is used up"
    if budget.usd_per_day and (spent.cost_usd or 0) >= budget.usd_per_day:
        return f"the budget of ${budget.usd_per_day:g} a day is used up"
    return None
