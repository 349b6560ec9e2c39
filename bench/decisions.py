"""Measures the decisions on simulated suites, against the figures that they must reach.

    python bench/decisions.py [--effort 0.1] [--seed N] [SECTION...]

Every figure has a seed of its own, so a section alone gives what it gives in a whole run. Tune
with another `--seed` than the one that you report. The exit status is 1 where an estimate misses
its target.
"""

import argparse
import sys
import time
import zlib
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np
from simulated_suites import (
    TYPICAL_JUDGE,
    GapTrials,
    Trials,
    judged_suite,
    suite_with,
    typical_suite,
)

from driftwatch.app.simulation.critical import critical_pages
from driftwatch.app.simulation.suites import (
    BASELINE_REPEATS,
    as_counts,
    lowered,
    shifted,
    with_one_broken,
)
from driftwatch.app.simulation.tier import Event, SimulatedTier
from driftwatch.app.simulation.trials import (
    QUIET_RUNS,
    Delays,
    Estimate,
    broad_fall,
    mean_of,
    no_change,
)
from driftwatch.monitors.critical.statistics import CriticalPolicy
from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.sensitivity import sensitivity
from driftwatch.monitors.drift.tier import TierState, decide
from driftwatch.records.cases import Tier
from driftwatch.records.counts import RunCounts, Tally
from driftwatch.stats.history import HISTORY_RUNS, REFERENCE_RUNS, History
from driftwatch.stats.inquiry import answer
from driftwatch.stats.policy import Policy

TOLERANCE = 0.02
REPEATS = 3
RUNS_A_YEAR = {Tier.SMOKE: 8760, Tier.FULL: 365, Tier.HOLDOUT: 52}
NOISES = (0, 0.25, 0.5)


@dataclass(frozen=True)
class Setting:
    name: str
    tier: Tier
    cases: int
    categories: int
    # A fall, within how many runs it must page, and how often.
    falls: tuple[tuple[float, int, float], ...]
    # A fall, and how often at most it may resolve within a week unrepaired.
    unrepaired: tuple[float, float]

    def __str__(self):
        return f"{self.name}, {self.categories} categor{'y' if self.categories == 1 else 'ies'}"

    @property
    def year(self):
        return RUNS_A_YEAR[self.tier]

    @property
    def week(self):
        return round(self.year * 7 / 365)


NIGHTLY = Setting(
    "nightly", Tier.FULL, 40, 1, ((0.1, 1, 0.99), (0.05, 1, 0.85), (0.05, 3, 0.9)), (0.05, 0.03)
)
HOURLY = Setting("hourly", Tier.SMOKE, 6, 1, ((0.2, 3, 0.9), (0.1, 24, 0.9)), (0.1, 0.1))
PLAIN = (NIGHTLY, HOURLY)
SPLIT = tuple(replace(each, categories=6) for each in PLAIN)


def policy_of(tier):
    return Policy.for_daemon(TOLERANCE, 1, RUNS_A_YEAR, tier)


def typical(cases, categories=1, noise=0):
    return partial(typical_suite, cases=cases, categories=categories, noise=noise)


def alike(*groups, categories=1):
    """Suites of so many cases at each chance."""
    chances = np.concatenate([np.full(cases, chance) for cases, chance in groups])
    names = [str(index % categories) for index in range(len(chances))]
    return lambda rng: suite_with(rng, chances, names)


def breaking(cases):
    return lambda _, chances: np.concatenate([np.zeros(cases), chances[cases:]])


class Bench:
    def __init__(self, effort, seed):
        self.effort, self.seed = effort, seed
        self.missed = []

    def seeded(self, *names):
        return np.random.default_rng([self.seed, zlib.crc32(repr([*map(str, names)]).encode())])

    def trials(self, setting, *names, noise=0, quiet=QUIET_RUNS, draw=None):
        """With `noise`, the baseline has its own luck too."""
        draw = draw or typical(setting.cases, setting.categories, noise)
        rng = self.seeded(setting, noise, quiet, *names)
        return Trials(rng, draw, REPEATS, policy_of(setting.tier), noise, quiet)

    def gap_trials(self, name, tuned, holdout, noise=0):
        rng = self.seeded(name, noise)
        return GapTrials(rng, tuned, holdout, REPEATS, policy_of(Tier.HOLDOUT), noise)

    def some(self, count):
        return max(round(count * self.effort), 2)

    def show(self, label, estimate, form=".1%", least=None, most=None):
        value, lower, upper = (format(each, form) for each in estimate)
        target = ""
        if least is not None or most is not None:
            met = estimate.value >= least if most is None else estimate.value <= most
            bound = f">= {least:{form}}" if most is None else f"<= {most:{form}}"
            target = f"  {bound} {'met' if met else 'MISSED'}"
            self.missed += [] if met else [label]
        print(f"{label:<78}{value:>8} ({lower} to {upper}){target}", flush=True)

    def show_delays(self, label, delays, unit="runs", runs_each=1):
        half, most = (
            "never" if runs is None else f"{runs / runs_each:.3g}"
            for runs in (delays.quantile(0.5), delays.quantile(0.9))
        )
        print(
            f"{label:<78}{half:>8} {unit}, 9 in 10 by {most}; {len(delays.runs)} trials", flush=True
        )

    def show_caught(self, label, trials, change, count, runs=1, least=None):
        delays = trials.catching(change, self.some(count), runs)
        self.show(f"{label}, paged within {runs}", delays.share_within(runs), least=least)

    def quiet(self, trials, setting, years):
        """Hourly suites live a quarter each, so that many baselines are tried."""
        lives = 4 if setting.tier is Tier.SMOKE else 1
        return trials.unchanged(self.some(years * lives), setting.year // lives)

    def unchanged(self):
        for noise in NOISES:
            draws = typical(40, noise=noise), typical(20, noise=noise)
            gap = self.gap_trials("unchanged", *draws, noise).unchanged(self.some(150), 52)
            parts = [gap.pages_a_year(52)]
            self.show(f"noise {noise}, weekly holdout: false pages a year", parts[0], ".2f")
            self.show(f"noise {noise}, weekly holdout: extra calls", gap.extra_share)
            for setting, years in zip(PLAIN, (100, 20), strict=True):
                quiet = self.quiet(self.trials(setting, "unchanged", noise=noise), setting, years)
                parts.append(quiet.pages_a_year(setting.year))
                label, most = f"noise {noise}, {setting}", None if noise else 0.08
                self.show(f"{label}: false pages a year", parts[-1], ".2f")
                self.show(f"{label}: extra calls", quiet.extra_share, most=most)
            label = f"noise {noise}, all three tiers: false pages a year"
            self.show(label, summed(parts), ".2f", most=1)

    def young(self):
        """Straight after a baseline, before the noise has been learned."""
        for noise in NOISES:
            trials = self.trials(NIGHTLY, "young", noise=noise, quiet=0)
            pages = trials.unchanged(self.some(150), QUIET_RUNS).pages_a_year(QUIET_RUNS)
            self.show(f"noise {noise}, {NIGHTLY}: false pages in the first 30 runs", pages, ".2f")
        for fall in (0.05, 0.1):
            trials = self.trials(NIGHTLY, fall, quiet=0)
            self.show_caught(f"{NIGHTLY}: {fall:.0%} at once", trials, broad_fall(fall), 300)

    def threshold(self):
        """For comparison: page whenever a run is 2 points under the baseline."""
        for setting in PLAIN:
            rng, pages = self.seeded(setting, "threshold"), []
            for _ in range(self.some(500)):
                suite = typical_suite(rng, setting.cases)
                runs = suite.attempted(rng, np.tile(suite.chances, (365, 1)), REPEATS).sum(axis=2)
                attempts, failures = suite.baseline.sum(axis=1)
                under = runs[:, 1] / runs[:, 0] - failures / attempts > TOLERANCE
                pages.append(under.mean() * setting.year)
            label = f"{setting.name}: pages a year from a fixed threshold"
            self.show(label, mean_of(pages), ".0f")

    def falls(self):
        for setting in (*PLAIN, *SPLIT):
            count = 1000 if setting in PLAIN else 300
            for quiet in (QUIET_RUNS, 0):
                trials, least = self.trials(setting, "break", quiet=quiet), 0.99 if quiet else None
                label = f"{setting}: a case breaks after {quiet} runs"
                self.show_caught(label, trials, with_one_broken, count / 2, least=least)
            for fall, runs, least in setting.falls:
                trials, label = self.trials(setting, fall, runs), f"{setting}: a fall of {fall:.0%}"
                some = count if runs == 1 else 300
                self.show_caught(label, trials, broad_fall(fall), some, runs, least)
        for change in (unsteady_only, unsteady_first):
            trials, label = self.trials(NIGHTLY, change.__name__), f"10%, {change.__name__}"
            self.show_caught(f"{NIGHTLY}: {label}", trials, partial(change, 0.1), 1000, least=0.93)
        trials = self.trials(NIGHTLY, "able", draw=able_to_lose_ten_points)
        label = f"{NIGHTLY}: 10%, unsteady_only, where they have that much"
        self.show_caught(label, trials, partial(unsteady_only, 0.1), 1000, least=0.93)
        for noise, least in ((0.25, 0.93), (0.5, None)):
            trials = self.trials(NIGHTLY, "noisy", noise=noise)
            label = f"noise {noise}, {NIGHTLY}: a fall of 10%"
            self.show_caught(label, trials, broad_fall(0.1), 500, least=least)
        for setting, most in zip(PLAIN, (1, None), strict=True):
            cost = self.trials(setting, "cost").confirming(broad_fall(0.3), self.some(200))
            self.show(f"{setting}: runs' worth of calls to confirm 30%", cost, ".2f", most=most)

    def again(self):
        """One fall pages once, and a second pages behind it as on a quiet watch."""
        for setting, noise, fall, count in (
            (NIGHTLY, 0, 0.05, 150),
            (NIGHTLY, 0, 0.3, 100),
            (NIGHTLY, 0.25, 0.1, 800),
            (HOURLY, 0, 0.2, 40),
        ):
            month, trials = setting.year // 12, self.trials(setting, "again", fall, noise=noise)
            delays = trials.paging_again(broad_fall(fall), no_change, self.some(count), month)
            label = f"noise {noise}, {setting}: an unrepaired {fall:.0%} pages again in a month"
            self.show(label, delays.share_within(month), most=0.02 if setting is NIGHTLY else 0.1)
        changes = {"a broken case": with_one_broken, "10%": broad_fall(0.1)}
        for first_name, first in changes.items():
            for name, then in changes.items():
                trials = self.trials(NIGHTLY, "second", first_name, name)
                delays = trials.paging_again(first, then, self.some(150), 3)
                for runs in (1, 3):
                    label = f"{NIGHTLY}: {name} straight after {first_name}, paged within {runs}"
                    self.show(label, delays.share_within(runs))
        for fall, after, noise in ((0.1, 7, 0), (0.1, 7, 0.25), (0.2, 0, 0), (0.2, 7, 0)):
            trials = self.trials(NIGHTLY, "second", fall, after, noise=noise)
            delays = trials.paging_again(
                broad_fall(0.1), broad_fall(fall), self.some(150), 7, after
            )
            for runs in (1, 2, 7):
                label = f"noise {noise}, nightly: {fall:.0%} {after} runs after 10%, within {runs}"
                least = 0.8 if (fall, noise, runs) == (0.1, 0, 2) else None
                self.show(label, delays.share_within(runs), least=least)

        def fallen(rng):
            return suite_with(rng, lowered(typical_suite(rng, 40).chances, 0.1), [""] * 40)

        trials = self.trials(NIGHTLY, "fallen", quiet=0, draw=fallen)
        for runs in (1, 3):
            label = f"{NIGHTLY}: 10% straight after a baseline that is 10% down"
            self.show_caught(label, trials, broad_fall(0.1), 150, runs)

    def recovery(self):
        for setting in PLAIN:
            fall, most = setting.unrepaired
            trials, count = self.trials(setting, "recovery"), 200 if setting is NIGHTLY else 100
            delays = trials.resolving(broad_fall(fall), self.some(count), setting.week, False)
            label = f"{setting}: an unrepaired {fall:.0%} resolved within a week"
            self.show(label, delays.share_within(setting.week), most=most)
            changes = {f"{each:.0%}": broad_fall(each) for each in (0.2, fall)}
            for name, change in {"case": with_one_broken, **changes}.items():
                delays = trials.resolving(change, self.some(100), 168, True)
                self.show_delays(f"{setting}: a repaired {name} resolves in", delays)

    def judged(self):
        """A judge that errs as GPT-4 did decides every case. Falls are of the true pass rate."""
        for name, by_case in (("errs by case", True), ("errs by attempt", False)):
            draw = partial(judged_suite, cases=40, errors=TYPICAL_JUDGE, by_case=by_case)
            trials, label = self.trials(NIGHTLY, name, draw=draw), f"the judge {name}, nightly"
            pages = self.quiet(trials, NIGHTLY, 20).pages_a_year(NIGHTLY.year)
            self.show(f"{label}: false pages a year", pages, ".2f")
            for fall in (0.1, 0.2):
                delays = trials.catching(broad_fall(fall), self.some(150), 7)
                for runs in (1, 7):
                    self.show(f"{label}: {fall:.0%} paged within {runs}", delays.share_within(runs))

    def critical(self):
        for setting, cases, chance, most in (
            (HOURLY, 4, 0.99, 1),
            (HOURLY, 40, 0.99, 1),
            (NIGHTLY, 4, 0.99, 1),
            (HOURLY, 4, 0.95, None),
        ):
            rng, pages = self.seeded("critical", setting, cases, chance), []
            policy = CriticalPolicy(1, cases, cases * setting.year, REPEATS)
            for _ in range(self.some(800 / cases)):
                passes = rng.binomial(BASELINE_REPEATS, chance, cases).tolist()
                baselines = [Tally(each, BASELINE_REPEATS - each) for each in passes]
                pages.append(
                    sum(critical_pages(rng, policy, chance, b, setting.year) for b in baselines)
                )
            label = f"{setting.name}: {cases} critical cases at {chance:.0%}, pages in a year"
            self.show(label, mean_of(pages), ".2f", most=most)

    def estimate(self):
        """`status` names the fall that one run catches 4 times in 5. This plants that fall."""
        for setting, noise, quiet in (
            (NIGHTLY, 0, QUIET_RUNS),
            (NIGHTLY, 0.5, QUIET_RUNS),
            (NIGHTLY, 0, 1),
            (HOURLY, 0, QUIET_RUNS),
        ):
            rng, policy = self.seeded("estimate", setting, noise, quiet), policy_of(setting.tier)
            delays = []
            for _ in range(self.some(200)):
                suite = typical_suite(rng, setting.cases, noise=noise)
                tier = SimulatedTier(rng, suite, REPEATS, policy, noise)
                tier.skip(suite.chances, quiet)
                if fall := sensitivity(Comparison(tier.history, policy), REPEATS).smallest_fall:
                    delays.append(tier.runs_until(Event.PAGED, lowered(suite.chances, fall), 1))
            label = f"noise {noise}, {setting}, {quiet} runs: the estimated fall is caught"
            self.show(label, Delays(tuple(delays), 1).share_within(1))

    def gate(self):
        def failing(name, draw, change, count, noise=0):
            rng, policy = self.seeded("gate", name), Policy.for_gate(TOLERANCE)
            trials = Trials(rng, draw, REPEATS, policy, noise, quiet=0)
            return trials.catching(change, self.some(count), 1).share_within(1)

        for name, draw, count, most in (
            ("6 cases", typical(6), 3000, 0.005),
            ("40 cases", typical(40), 4000, 0.005),
            ("300 cases, 6 categories", typical(300, 6), 1000, 0.01),
            ("40 coin flips, 6 categories", alike((40, 0.5), categories=6), 2000, 0.01),
        ):
            failed = failing(name, draw, no_change, count)
            self.show(f"gate, {name}: fails an unchanged system", failed, ".2%", most=most)
        for cases, categories, count in ((6, 1, 2000), (40, 1, 4000), (300, 6, 1000)):
            failed = failing(
                f"noise {cases}", typical(cases, categories, 0.25), no_change, count, 0.25
            )
            label = f"gate, {cases} cases, noise 0.25: fails an unchanged system"
            self.show(label, failed, ".2%", most=0.01)
        for name, change, least in (
            ("a broken case", with_one_broken, None),
            ("10%", broad_fall(0.1), 0.95),
            ("5%", broad_fall(0.05), None),
        ):
            failed = failing(name, typical(40), change, 500)
            self.show(f"gate, 40 cases: fails on {name}", failed, least=least)
        for fall in (0.03, 0.05):
            failed = failing(f"300 {fall}", typical(300, 6), broad_fall(fall), 200)
            self.show(f"gate, 300 cases: fails on {fall:.0%}", failed)

    def gap(self):
        clean, mixed, noisy = alike((12, 1.0)), alike((18, 1.0), (2, 0.0)), alike((20, 0.9))
        changes = {
            "holdout 90% to 70%, 4 cases break": (clean, mixed, no_change, breaking(4)),
            "holdout 90% to 70%, all noisier": (clean, noisy, no_change, broad_fall(0.2)),
            "tuned 70% to 100%, holdout of 40 at 70%": (
                alike((12, 0.7)),
                alike((40, 0.7)),
                broad_fall(-0.3),
                no_change,
            ),
            "both fall 20%": (typical(40), typical(20), broad_fall(0.2), broad_fall(0.2)),
        }
        for name, (tuned, holdout, *both) in changes.items():
            delays = self.gap_trials(name, tuned, holdout).catching(*both, self.some(300), 4)
            for runs in (1, 4):
                self.show(f"gap, {name}: paged within {runs}", delays.share_within(runs))
        trials = self.gap_trials("recovery", typical(40), typical(20))
        delays = trials.resolving(broad_fall(0.2), self.some(150), 13, False)
        self.show("gap: an unrepaired 20% resolved within 13 runs", delays.share_within(13))
        delays = trials.resolving(broad_fall(0.2), self.some(150), 52, True)
        self.show_delays("gap: a repaired 20% resolves in", delays)

    def strain(self):
        """Many scopes, and the noisiest suite that there can be."""
        for setting, years in zip(SPLIT, (30, 4), strict=True):
            coins = alike((setting.cases, 0.5), categories=6)
            for name, noise, draw in (
                ("typical", 0, None),
                ("noise 0.5", 0.5, None),
                ("every case a coin flip", 0, coins),
            ):
                trials = self.trials(setting, name, noise=noise, draw=draw)
                quiet, label = self.quiet(trials, setting, years), f"{setting}, {name}"
                self.show(f"{label}: false pages a year", quiet.pages_a_year(setting.year), ".2f")
                self.show(f"{label}: extra calls", quiet.extra_share)

    def blip(self):
        for setting in PLAIN:
            trials = self.trials(setting, "blip")
            delays = trials.after_a_blip(broad_fall(0.2), self.some(150), 64)
            self.show(f"{setting}: one run 20% down pages in the next 64", delays.share_within(64))

    def creep(self):
        for setting, count, target in ((NIGHTLY, 100, None), (HOURLY, 40, 10)):
            most = 40 * setting.week
            change = partial(creeping, 0.01 / setting.week, most)
            delays = self.trials(setting, "creep").catching(change, self.some(count), most)
            label = f"{setting}: a creep of a point a week"
            self.show_delays(f"{label} pages in", delays, "weeks", setting.week)
            weeks = mean_of([(runs or most) / setting.week for runs in delays.runs])
            self.show(f"{label}, mean weeks to page", weeks, ".1f", most=target)

    def speed(self):
        """However long the history is, the daemon reads no more runs than these."""
        rng, start = self.seeded("speed"), datetime.now(UTC)
        suite = typical_suite(rng, 1000, 6)

        def counts(chances, repeats):
            return as_counts(suite.columns, suite.attempted(rng, chances, repeats))

        def run(number, chances):
            return RunCounts(str(number), start + timedelta(hours=number), counts(chances, REPEATS))

        held = HISTORY_RUNS + 2 * REFERENCE_RUNS
        earlier = [run(number, suite.chances) for number in range(held - 1)]
        for fall in (0, 0.03, 0.3):
            chances = lowered(suite.chances, fall)
            runs, baseline = [*earlier, run(held, chances)], suite.approved
            started = time.process_time()
            inquiry = decide(TierState(), History.of(baseline, runs), policy_of(Tier.FULL))
            answer(inquiry, lambda plan, now=chances: counts(now, max(plan.values())))
            seconds = time.process_time() - started
            print(f"deciding on 1,000 cases over {held} runs, {fall:.0%} down: {seconds:.2f} s")


def summed(parts):
    """Of independent estimates: their distances to each bound add in squares."""
    values, lower, upper = np.transpose(parts)
    below, above = np.linalg.norm([values - lower, upper - values], axis=1)
    return Estimate(values.sum(), values.sum() - below, values.sum() + above)


def able_to_lose_ten_points(rng):
    """A typical suite whose unsteady cases hold a tenth of its attempts as passes."""
    while True:
        suite = typical_suite(rng, 40)
        if suite.chances[suite.chances < 0.99].sum() >= 4:
            return suite


def unsteady_only(fall, _, chances):
    """The unsteady cases lose the whole of `fall`, or all their passes where those are fewer."""
    unsteady = chances < 0.99
    kept = max(1 - fall * len(chances) / chances[unsteady].sum(), 0)
    return np.where(unsteady, chances * kept, chances)


def unsteady_first(fall, _, chances):
    """The same shift in every case's log odds, of the size that loses `fall`."""
    options = shifted(chances, -np.linspace(0, 8, 400)[:, None])
    return options[np.abs(chances.mean() - options.mean(axis=1) - fall).argmin()]


def creeping(step, runs, _, chances):
    falls = step * np.arange(1, runs + 1)[:, None]
    return chances * np.maximum(1 - falls / chances.mean(), 0)


SECTIONS = (
    "unchanged",
    "falls",
    "gate",
    "creep",
    "again",
    "young",
    "critical",
    "judged",
    "estimate",
    "recovery",
    "threshold",
    "gap",
    "strain",
    "blip",
    "speed",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--effort", type=float, default=1, help="scales the number of trials")
    parser.add_argument("--seed", type=int, default=0, help="draws other suites and runs")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    bench = Bench(arguments.effort, arguments.seed)
    for section in arguments.sections or SECTIONS:
        started = time.process_time()
        print(f"\n{section}")
        getattr(bench, section)()
        print(f"({time.process_time() - started:.0f} s of CPU)")
    if bench.missed:
        sys.exit(f"missed: {'; '.join(bench.missed)}")


if __name__ == "__main__":
    main()
