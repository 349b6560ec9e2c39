"""How soon changed replies are reported, and how often unchanged ones are.

    python bench/replies.py [--data DIR] [--pools DIR] [--simulated] [--trials N] [--quiet RUNS]

It drives the daemon's own decision with replies drawn at random from recordings.

--data holds `worked.MODEL.jsonl`, from Atil and others, "LLM Stability".
--pools holds `MODEL.TEMPERATURE.jsonl`, from bench/record_replies.py. The first model is approved.

The exit status is 1 where a figure misses its target.
"""

import argparse
import json
import random
import sys
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from rig import Targets

from driftwatch.monitors.replies import statistics as replies
from driftwatch.monitors.replies.sketches import sketch
from driftwatch.stats.inquiry import answer

START = datetime(2026, 1, 1, tzinfo=UTC)
HOURLY = replies.Rules(1 / 8760 / 3)  # one notice a year, shared with the probes and the judge
BASELINE_REPEATS = 10
NEVER = float("inf")


class Watched:
    """A source is a function from a case to the sketch of a new reply."""

    def __init__(self, cases, source, repeats=3):
        self.cases, self.repeats = cases, repeats
        self.known = replies.Known().learned(draw(source, dict.fromkeys(cases, BASELINE_REPEATS)))
        self.recent, self.now, self.extra_calls = replies.Recent(), START, 0

    def reports(self, source):
        self.now += timedelta(hours=1)
        samples = draw(source, dict.fromkeys(self.cases, self.repeats))
        self.known, self.recent, suspected = replies.observe(
            self.known, self.recent, samples, self.now, HOURLY
        )
        if not suspected:
            return False

        def fresh(plan):
            self.extra_calls += sum(plan.values())
            return draw(source, plan)

        inquiry = replies.confirm(self.known, self.recent, samples, self.now, HOURLY)
        decision = answer(inquiry, fresh)
        self.known, self.recent = decision.known, decision.recent
        return decision.outcome == "changed"

    def runs_needed(self, source, most=10):
        return next((run for run in range(1, most + 1) if self.reports(source)), NEVER)


def draw(source, plan):
    return {case: [source(case) for _ in range(count)] for case, count in plan.items()}


def drawing(pool, chance):
    return lambda case: chance.choice(pool[case])


def split(pool, chance):
    """A source for the baseline, and one for later runs. They share no reply of the pool."""
    decks = {case: chance.sample(own, len(own)) for case, own in pool.items()}
    first = {case: iter(own[:BASELINE_REPEATS]) for case, own in decks.items()}
    rest = {case: own[BASELINE_REPEATS:] for case, own in decks.items()}
    return lambda case: next(first[case]), drawing(rest, chance)


def mixed(one, other, chance):
    return lambda case: chance.choice((one, other))(case)


def rows(path):
    return map(json.loads, path.read_text().splitlines())


def quiet(watched, source, runs):
    """Reports, and extra calls as a share of the planned ones."""
    reports = sum(watched.reports(source) for _ in range(runs))
    return reports, watched.extra_calls / (runs * len(watched.cases) * watched.repeats)


def recordings(folder, trials, runs, targets):
    chance = random.Random(1)
    pools = {
        path.stem.removeprefix("worked."): {
            row["id"]: [sketch(text) for text in row["responses"]] for row in rows(path)
        }
        for path in sorted(folder.glob("worked.*.jsonl"))
    }
    ids = sorted(pools["gpt-4o"])
    usual, earlier = (drawing(pools.pop(name), chance) for name in ("gpt-4o", "gpt-4o-earlier"))

    def slowest(cases, repeats, source):
        return max(
            Watched(chance.sample(ids, cases), usual, repeats).runs_needed(source, 4)
            for _ in range(trials)
        )

    for name, pool in pools.items():
        other = drawing(pool, chance)
        for repeats in (1, 3):
            for cases, source, what, most in (
                (20, other, name, 1),
                (6, other, name, 3),
                (40, mixed(usual, other, chance), f"half {name}", 3),
            ):
                label = f"{what}, {cases} cases × {repeats}: most runs needed"
                targets.at_most(label, slowest(cases, repeats, source), most)
    reports, extra = quiet(Watched(ids[:40], usual), usual, runs)
    targets.at_most(f"unchanged: reports in {runs} runs ({extra:.1%} extra calls)", reports, 0)
    reports = sum(Watched(ids, usual, 1).reports(earlier) for _ in range(trials))
    targets.at_most(f"19 days earlier: reports in {trials} trials", reports, 0)


def real_server(folder, trials, runs, targets):
    chance = random.Random(2)
    for temperature in ("0", "0.7"):
        paths = sorted(folder.glob(f"*.{temperature}.jsonl"))
        for logprobs in (False, True):
            pools = {}
            for path in paths:
                for row in rows(path):
                    own = pools.setdefault(path.name.partition(".")[0], {})
                    reply = sketch(row["text"], row["logprobs"] if logprobs else ())
                    own.setdefault(row["prompt"], []).append(reply)
            approved, *others = pools
            cases = list(pools[approved])
            what = f"temperature {temperature}, {'with' if logprobs else 'no'} log probabilities"
            for name in others:
                needed = []
                for _ in range(trials):
                    watched = Watched(cases, split(pools[approved], chance)[0])
                    needed.append(watched.runs_needed(drawing(pools[name], chance)))
                change = f"{approved} → {name}, {len(cases)} cases"
                print(f"{what}, {change}: runs needed", *sorted(needed))
            baseline, usual = split(pools[approved], chance)
            reports, extra = quiet(Watched(cases, baseline), usual, runs)
            targets.at_most(f"{what}: reports in {runs} runs ({extra:.1%} extra)", reports, 0)


def simulated(targets):
    """A year of hourly runs of 6 cases, with a new baseline each month."""
    chance, words = random.Random(3), [a + b + "o" for a in "bcdfghk" for b in "aeiulrs"]

    @cache
    def reply(case, variant):
        """Each case has a usual reply, and each variant of it has other words from some place."""
        usual, own = (random.Random(f"{case} {seed}") for seed in ("", variant))
        kept = own.randrange(30)
        return sketch(" ".join(usual.choices(words, k=kept) + own.choices(words, k=30 - kept)))

    def source(case):
        return reply(case, chance.randrange(500))

    months = [
        quiet(Watched([f"{m}-{n}" for n in range(6)], source), source, 730) for m in range(12)
    ]
    extra = sum(share for _, share in months) / 12
    label = f"false notices in a year of hourly runs ({extra:.1%} extra calls)"
    targets.at_most(label, sum(reports for reports, _ in months), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--pools", type=Path)
    parser.add_argument("--simulated", action="store_true")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--quiet", type=int, default=200)
    asked, targets = parser.parse_args(), Targets()
    if asked.data:
        recordings(asked.data, asked.trials, asked.quiet, targets)
    if asked.pools:
        real_server(asked.pools, asked.trials, asked.quiet, targets)
    if asked.simulated:
        simulated(targets)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())
