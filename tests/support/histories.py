"""Counts and runs for tests of the decisions, written as each case's chance of passing."""

from datetime import UTC, datetime, timedelta

from driftwatch.monitors.drift.tier import TierState, decide
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts, RunCounts
from driftwatch.stats.history import HISTORY_RUNS, REFERENCE_RUNS, History
from driftwatch.stats.inquiry import answer
from driftwatch.stats.policy import Policy

START = datetime(2025, 3, 1, tzinfo=UTC)
RUNS_A_YEAR = {Tier.SMOKE: 8760, Tier.FULL: 365, Tier.HOLDOUT: 52}
HOURLY, NIGHTLY, WEEKLY = (Policy.for_daemon(0.02, 1, RUNS_A_YEAR, tier) for tier in RUNS_A_YEAR)


def cases(count, chance=1.0, category="a"):
    """Ids are the category's letter and a number: a0, a1 and so on."""
    return {f"{category}{number}": chance for number in range(count)}


def measured(chances, repeats=3, rng=None):
    """With no `rng`, each case passes exactly as often as its chance says, rounded."""
    passes = {
        case_id: int(rng.binomial(repeats, chance)) if rng else round(chance * repeats)
        for case_id, chance in chances.items()
    }
    return {
        case_id: CaseCounts("digest", case_id[0], passed, repeats - passed)
        for case_id, passed in passes.items()
    }


def runs_of(*counts):
    return [
        RunCounts(f"run{number}", START + timedelta(hours=number), each)
        for number, each in enumerate(counts)
    ]


class SimulatedWatch:
    """One tier's runs, taken through the daemon's state machine."""

    def __init__(self, chances, policy=NIGHTLY, baseline_repeats=10, repeats=3, rng=None):
        self.baseline = measured(chances, baseline_repeats, rng)
        self.policy, self.repeats, self.rng = policy, repeats, rng
        self.runs, self.plans, self.state = [], [], TierState()

    def history(self):
        reported = self.state.fall and int(self.state.fall.run_id.removeprefix("run"))
        starts = (0, reported or 0)
        held = [
            run
            for number, run in enumerate(self.runs)
            if number >= len(self.runs) - HISTORY_RUNS
            or any(0 <= number - start < REFERENCE_RUNS for start in starts)
        ]
        return History.of(self.baseline, held)

    def fresh_attempts(self, case_id):
        return sum(plan.get(case_id, 0) for plan in self.plans)

    def add(self, counts):
        self.runs = runs_of(*(run.cases for run in self.runs), counts)
        return self

    def skip(self, chances, runs):
        for _ in range(runs):
            self.add(measured(chances, self.repeats, self.rng))
        return self

    def run(self, chances, fresh=None):
        """A Fall, a Dismissal, or None where nothing was suspicious."""
        return self.skip(chances, 1).decide(fresh or chances).found

    def decide(self, fresh):
        """`fresh` gives each case's chance, or a function from a number of attempts to counts."""

        def counts(case_id, attempts):
            if callable(fresh[case_id]):
                return fresh[case_id](attempts)
            return measured({case_id: fresh[case_id]}, attempts, self.rng)[case_id]

        def attempt(plan):
            self.plans.append(plan)
            return {case_id: counts(case_id, attempts) for case_id, attempts in plan.items()}

        decision = answer(decide(self.state, self.history(), self.policy), attempt)
        self.state = self.state.after(decision)
        return decision


def erring(attempts):
    return CaseCounts("digest", "a", errors=attempts)
