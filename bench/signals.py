"""Signals, simulated: false notices and pages, and how soon a doubled latency is caught.

    python bench/signals.py [--years N] [--trials N]

Latency moves by whole runs, and tokens only by attempts.
Each quiet watch gets a new baseline every three months, since the first runs after one know least.
The exit status is 1 where a figure misses its target.
"""

import argparse
import sys
from dataclasses import replace
from itertools import islice

from simulated_signals import Source, simulate

from driftwatch.engine.config.signals import SignalSettings, signal_rules
from driftwatch.engine.context import FALSE_NOTICES_PER_YEAR
from driftwatch.monitors.signals.statistics import Result
from driftwatch.records.cases import Tier
from driftwatch.records.signals import BUILT_IN, COMPLETION_TOKENS, LATENCY
from driftwatch.stats.policy import Policy

HOURLY, NIGHTLY = Source(20, 3, 1), Source(40, 3, 24)
SOURCES = {
    f"{name}, runs ×{factor}": replace(source, run_factor=factor)
    for name, source in (("hourly", HOURLY), ("nightly", NIGHTLY))
    for factor in (1, 3, 6)
}
QUIET_RUNS_FIRST = 30


def runs_of(source, name, tolerance, factor, seed):
    """With no tolerance, the signal is not named and only sends notices."""
    named = {name: SignalSettings(tolerance=tolerance)} if tolerance else {}
    rule, runs = signal_rules(named, {})[name], {Tier.FULL: 8760 / source.hours_apart}
    if named:
        policy = Policy.for_signal(rule.tolerance, 1, runs, Tier.FULL, 1)
    else:
        budget = FALSE_NOTICES_PER_YEAR / len(BUILT_IN)
        policy = Policy.for_daemon(rule.tolerance, budget, runs, Tier.FULL)
    return simulate(source, rule, policy, bool(named), factor, seed)


def false_reports(source, name, tolerance, years):
    quarter = int(8760 / source.hours_apart / 4)
    return sum(
        result is Result.MOVED
        for seed in range(4 * years)
        for result in islice(runs_of(source, name, tolerance, lambda run: 1, seed), quarter)
    )


def caught(source, tolerance, quiet, trials):
    """The shares of doublings that are reported within two runs, and within eight."""
    delays = []
    for seed in range(trials):
        runs = runs_of(source, LATENCY, tolerance, lambda run: 1 + (run >= quiet), seed)
        results = enumerate(islice(runs, quiet, quiet + 8), 1)
        delays.append(next((n for n, result in results if result is Result.MOVED), 9))
    return [sum(delay <= most for delay in delays) / trials for most in (2, 8)]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--years", type=int, default=2, help="hourly; nightly gets ten times more")
    parser.add_argument("--trials", type=int, default=100)
    options, missed = parser.parse_args(), False
    print("source | years | false notices: latency, tokens | false pages | doubling in 2 / 8 runs")
    for label, source in SOURCES.items():
        years = options.years * (1 if source.hours_apart == 1 else 10)
        cycling = replace(source, daily_cycle=0.2)
        latency = false_reports(cycling, LATENCY, None, years)
        tokens = false_reports(
            replace(source, attempt_noise=0.5, run_factor=1), COMPLETION_TOKENS, None, years
        )
        pages = false_reports(cycling, LATENCY, "20%", years)
        shares = {
            "page": caught(source, "50%", QUIET_RUNS_FIRST, options.trials),
            "notice": caught(source, None, QUIET_RUNS_FIRST, options.trials),
            "page amid a cycle": caught(cycling, "50%", QUIET_RUNS_FIRST, options.trials),
            "page just after a baseline": caught(source, "50%", 0, options.trials),
        }
        found = ", ".join(f"{name} {a:.0%} / {b:.0%}" for name, (a, b) in shares.items())
        # Two signals are times, and three are amounts like tokens.
        miss = 2 * latency + 3 * tokens > years or pages or shares["page"][0] < 0.95
        missed |= bool(miss)
        verdict = "MISSED" if miss else "met"
        print(
            f"{label} | {years} | {latency}, {tokens} | {pages} | {found} | {verdict}", flush=True
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
