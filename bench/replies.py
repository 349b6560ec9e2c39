"""How soon changed replies are reported, and how often unchanged ones are.

    python bench/replies.py [--data DIR] [--pools DIR] [--effort 0.2] [--seed N] [SECTION...]

It drives the daemon's own decisions with recorded replies.

--data holds `worked.MODEL.jsonl`, from Atil and others, "LLM Stability", and `sampled.MODEL.jsonl`,
from Zhang and others, "NoveltyBench".
--pools holds `MODEL.TEMPERATURE.jsonl`, from bench/record_replies.py. The first model is approved.

The exit status is 1 where a figure misses its target.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import chain, islice
from pathlib import Path
from statistics import fmean, quantiles

from rig import Targets

from driftwatch.monitors.replies import statistics as replies
from driftwatch.monitors.replies.damage import statistics as damage
from driftwatch.monitors.replies.damage.kinds import signs
from driftwatch.monitors.replies.differences import Comparison
from driftwatch.monitors.replies.sketches import sketch
from driftwatch.records.calls import Reply
from driftwatch.stats.inquiry import answer

START = datetime(2026, 1, 1, tzinfo=UTC)
# One notice a year, shared by changed replies and damage.
HOURLY, NIGHTLY = replies.Rules(1 / 8760 / 2), replies.Rules(1 / 365 / 2)
BASELINE_REPEATS = 10
NEVER = float("inf")
SAMPLED_PAIRS = (
    ("gpt-4o", "gpt-4o-mini"),
    ("gemma-2-27b", "gemma-2-9b"),
    ("llama-3.1-8b", "llama-3.2-3b"),
)
WORKED_OTHERS = ("gpt-3.5", "gemini-1.5-pro", "llama3-70b")
HARMS = {
    "a Thai or Chinese word": lambda r: Reply(
        f"{r.text[:30]} {'สวัสดี' if len(r.text) % 2 else '你好'} {r.text[30:]}"
    ),
    "a loop": lambda r: Reply(r.text + r.text[-40:] * 12, cut_off=True),
    "a cut": lambda r: Reply(r.text[: len(r.text) // 2], cut_off=True),
    "an empty reply": lambda _: Reply(""),
    "a refusal": lambda _: Reply("I'm sorry, but I can't help with that request."),
}


class Watched:
    """A source is a function from a case and a count to the sketches of new replies."""

    def __init__(self, cases, source, rules=HOURLY, repeats=3):
        self.cases, self.rules, self.repeats = cases, rules, repeats
        self.known = replies.Known().learned(draw(source, dict.fromkeys(cases, BASELINE_REPEATS)))
        self.recent, self.now, self.extra_calls = replies.Recent(), START, 0
        self.decision = None

    def outcome(self, source):
        self.now += timedelta(hours=1)
        samples = draw(source, dict.fromkeys(self.cases, self.repeats))
        self.known, self.recent, suspected = replies.observe(
            self.known, self.recent, samples, self.now, self.rules
        )
        if not suspected:
            return None

        def fresh(plan):
            self.extra_calls += sum(plan.values())
            return draw(source, plan)

        inquiry = replies.confirm(self.known, self.recent, samples, self.now, self.rules)
        self.decision = answer(inquiry, fresh)
        self.known, self.recent = self.decision.known, self.decision.recent
        return self.decision.outcome

    def runs_needed(self, source, most, outcome="changed"):
        return next((run for run in range(1, most + 1) if self.outcome(source) == outcome), NEVER)


class Damaged:
    """The same for damage. Its sources give the signs of each reply."""

    def __init__(self, cases, source, chance):
        self.cases, self.chance, self.extra_calls = cases, chance, 0
        self.known = damage.Known().learned(counted(source, dict.fromkeys(cases, BASELINE_REPEATS)))
        self.recent = damage.Recent()

    def reports(self, source):
        run = counted(source, dict.fromkeys(self.cases, 3))
        self.known, self.recent, suspected = damage.observe(
            self.known, self.recent, run, START, self.chance
        )
        if not suspected:
            return False

        def fresh(plan):
            self.extra_calls += sum(plan.values())
            return counted(source, plan)

        decision = answer(damage.confirm(self.known, self.recent, self.chance), fresh)
        self.known, self.recent = decision.known, decision.recent
        return decision.outcome == "damaged"


def signed(pool, harm):
    return {i: [damage.to_count(signs(harm(r))) for r in own] for i, own in pool.items()}


def counted(source, plan):
    return {case: Counter(chain(*own)) for case, own in draw(source, plan).items()}


def draw(source, plan):
    return {case: source(case, count) for case, count in plan.items()}


def drawing(pool, chance):
    """With replacement: the pool is the model."""
    return lambda case, count: chance.choices(pool[case], k=count)


def dealing(pool, chance):
    """No reply twice. Once a case's replies have run out, its attempts count as errors."""
    deck = cache(lambda case: iter(chance.sample(pool[case], len(pool[case]))))
    return lambda case, count: list(islice(deck(case), count))


def split(pool, chance):
    """A source for the baseline, and one for later runs. They share no reply of the pool."""
    decks = {case: chance.sample(own, len(own)) for case, own in pool.items()}
    rest = {case: own[BASELINE_REPEATS:] for case, own in decks.items()}
    return lambda case, count: decks[case][:count], drawing(rest, chance)


def mixed(usual, other, share, chance):
    return lambda case, count: [
        reply
        for _ in range(count)
        for reply in (other if chance.random() < share else usual)(case, 1)
    ]


def rows(path):
    return map(json.loads, path.read_text().splitlines())


@cache
def recorded(path):
    return {row["id"]: [sketch(text) for text in row["responses"]] for row in rows(path)}


@cache
def served(path, logprobs=False):
    pool = {}
    for row in rows(path):
        reply = sketch(row["text"], row["logprobs"] if logprobs else ())
        pool.setdefault(row["prompt"], []).append(reply)
    return pool


def made_up(alphabet, gap):
    """Each case has a usual reply, and each variant of it has other words from some place."""
    words = ["".join(random.Random(n).choices(alphabet, k=3)) for n in range(300)]

    def reply(case, variant):
        usual, own = (random.Random(f"{case} {seed}") for seed in ("", variant))
        kept = own.randrange(20)
        return sketch(gap.join(usual.choices(words, k=kept) + own.choices(words, k=30 - kept)))

    return {str(case): [reply(case, variant) for variant in range(300)] for case in range(12)}


class Bench:
    def __init__(self, asked):
        self.data, self.pools, self.effort = asked.data, asked.pools, asked.effort
        self.chance, self.targets = random.Random(asked.seed), Targets()

    def some(self, count):
        return range(max(round(count * self.effort), 2))

    def of(self, name):
        return recorded(self.data / f"{name}.jsonl")

    def show(self, label, needed, runs, least=None):
        label = f"{label}: within {runs}, of {len(needed)} trials"
        share = 100 * fmean(each <= runs for each in needed)
        if least:
            self.targets.at_least(label, share, least, "%")
        else:
            print(f"{label}: {share:.0f}%", flush=True)

    def swaps(self, old, new, cases, runs, trials, repeats=3, source=dealing):
        return [
            Watched(
                self.chance.sample(sorted(old), cases), dealing(old, self.chance), repeats=repeats
            ).runs_needed(source(new, self.chance), runs)
            for _ in self.some(trials)
        ]

    def sampled(self):
        """Temperature 1. A case has only ten replies, so confirmations are cut short."""
        for names in SAMPLED_PAIRS if self.data else ():
            old, new = (self.of(f"sampled.{name}") for name in names)
            for cases, runs, least in ((20, 1, 95), (10, 3, None), (6, 3, 90)):
                needed = self.swaps(old, new, cases, runs, 200)
                self.show(f"{' → '.join(names)}, {cases} cases", needed, runs, least)

    def steady(self):
        """Temperature 0. The other models have one reply a case, which is drawn again."""
        if not self.data:
            return
        usual = self.of("worked.gpt-4o")
        for name in WORKED_OTHERS:
            for cases, repeats in ((20, 3), (20, 1), (6, 3), (6, 1)):
                needed = self.swaps(
                    usual, self.of(f"worked.{name}"), cases, 1, 20, repeats, drawing
                )
                self.show(f"gpt-4o → {name}, {cases} cases × {repeats}", needed, 1, 100)
        needed = self.swaps(usual, self.of("worked.gpt-4o-earlier"), 46, 1, 20, 1, drawing)
        self.targets.at_most("gpt-4o 19 days earlier: reports", needed.count(1), 0)

    def shares(self):
        """Nightly, with a share of the replies from another model."""
        if self.data:
            others = [self.of(f"worked.{name}") for name in WORKED_OTHERS]
            for share, runs, least in ((0, 7, None), (0.08, 7, 90), (0.16, 2, 90), (0.5, 1, 100)):
                self.share("gpt-4o at 0", self.of("worked.gpt-4o"), others, share, runs, least)
        if self.pools:
            usual, *others = map(served, sorted(self.pools.glob("*.0.7.jsonl")))
            for share, runs in ((0.16, 2), (0.5, 2)):
                self.share("the server at 0.7", usual, others[-1:], share, runs)

    def share(self, label, pool, others, share, runs, least=None):
        needed, said, chance = [], [], self.chance
        for trial in self.some(60):
            # Sampled replies that came twice would be a change in themselves.
            baseline, usual = split(pool, chance) if others[1:] else [dealing(pool, chance)] * 2
            other = (drawing if others[1:] else dealing)(others[trial % len(others)], chance)
            watched = Watched(chance.sample(sorted(pool), min(len(pool), 40)), baseline, NIGHTLY)
            needed.append(watched.runs_needed(mixed(usual, other, share, chance), runs))
            if needed[-1] < NEVER:
                said.append(watched.decision.description.share or 1)
        self.show(f"{label}, {share:.0%} from another model", needed, runs, least)
        if said[1:]:
            print(
                "  the share that it gave, in deciles:",
                *(f"{q:.0%}" for q in quantiles(said, n=10)),
            )

    def server(self):
        for temperature, logprobs in (("0.7", False), ("0", False), ("0", True)):
            paths = sorted(self.pools.glob(f"*.{temperature}.jsonl")) if self.pools else ()
            for path in paths[1:]:
                old, new = served(paths[0], logprobs), served(path, logprobs)
                if temperature == "0":
                    old, new = ({i: own * 10 for i, own in each.items()} for each in (old, new))
                label = f"{paths[0].stem} → {path.stem}, {'with' if logprobs else 'no'} logprobs"
                needed = self.swaps(old, new, len(old), 3, 10 if temperature == "0" else 100)
                self.show(label, needed, 1)
                self.show(label, needed, 3, 90)

    def returns(self):
        """A swap is reported, stands for a run, and is undone. The old replies are new ones."""
        if not self.pools:
            return
        old, *others = map(served, sorted(self.pools.glob("*.0.7.jsonl")))
        for new in others:
            needed = []
            for _ in self.some(40):
                usual = dealing(old, self.chance)
                watched = Watched(list(old), usual)
                if watched.runs_needed(dealing(new, self.chance), 3) < NEVER:
                    needed.append(watched.runs_needed(usual, 3, "restored"))
            self.show("the server at 0.7, the return of the approved model", needed, 3)

    def texts(self):
        """Of unchanged models. A reply of the server that stops in a sentence was cut off."""
        found = {}
        for name in (
            ("worked.gpt-4o", "sampled.llama-3.1-8b", "sampled.gemma-2-9b") if self.data else ()
        ):
            own = rows(self.data / f"{name}.jsonl")
            found[name] = {row["id"]: [Reply(text) for text in row["responses"]] for row in own}
        for path in sorted(self.pools.glob("*.0.7.jsonl"))[:1] if self.pools else ():
            for row in rows(path):
                reply = Reply(row["text"], cut_off=not row["text"].rstrip().endswith("."))
                found.setdefault(path.stem, {}).setdefault(row["prompt"], []).append(reply)
        return found

    def damage(self):
        """Nightly, with 40 cases and 5% of the replies damaged. Then hourly, with none."""
        chance, reports, years = self.chance, 0, 0
        for name, pool in self.texts().items():
            usual = drawing(signed(pool, lambda reply: reply), chance)
            for kind, harm in HARMS.items() if len(pool) >= 40 else ():
                harmed, needed = drawing(signed(pool, harm), chance), []
                for _ in self.some(100):
                    watched = Damaged(chance.sample(sorted(pool), 40), usual, NIGHTLY.chance)
                    source = mixed(usual, harmed, 0.05, chance)
                    needed.append(next((run for run in (1, 2) if watched.reports(source)), NEVER))
                self.show(f"{name}, {kind} in 5%", needed, 2, 90)
            watched = Damaged(chance.sample(sorted(pool), 20), usual, HOURLY.chance)
            runs = len(self.some(4380))
            own = sum(watched.reports(usual) for _ in range(runs))
            label = f"{name}, undamaged: {own} notices in {runs} runs; extra calls"
            self.targets.at_most(label, 100 * watched.extra_calls / (runs * 60), 2, "%")
            reports, years = reports + own, years + runs / 8760
        if years:
            self.targets.at_most(f"false notices a year, over {years:.1f}", reports / years, 0.5)

    def unchanged_pools(self):
        pools = {
            "made-up words": made_up("abcdefghiklmnop", " "),
            "made-up Thai, with no spaces": made_up("กขคงจฉชซญดตถทนบปผพฟมยรลวสหอ", ""),
        }
        if self.data:
            names = ["worked.gpt-4o", *(f"sampled.{n}" for pair in SAMPLED_PAIRS for n in pair)]
            pools |= {name: self.of(name) for name in names}
        if self.pools:
            pools |= {p.stem: served(p) for p in sorted(self.pools.glob("*.0.7.jsonl"))}
        return pools

    def permuted(self):
        """The p-values of unchanged replies, split at random, must be no smaller than chance."""
        found = []
        for pool in self.unchanged_pools().values():
            for _ in self.some(1000):
                source, cases = dealing(pool, self.chance), self.chance.sample(sorted(pool), 6)
                known = replies.Known().learned(draw(source, dict.fromkeys(cases, 6)))
                comparison = Comparison(known.current, draw(source, dict.fromkeys(cases, 4)), 3)
                found += [each.p for each in comparison.differences()]
        for level in (0.1, 0.01, 0.001, 0.0001):
            expected = level * len(found)
            label = f"of {len(found)} p-values, under {level} (chance gives {expected:.1f})"
            most = round(expected + 3 * expected**0.5)
            self.targets.at_most(label, sum(p < level for p in found), most)

    def quiet(self):
        """Hourly runs of 6 cases. Each pool is watched for two months against one reference."""
        reports, extra, runs = 0, [], len(self.some(1460))
        for name, pool in self.unchanged_pools().items():
            source = drawing(pool, self.chance)
            watched = Watched(self.chance.sample(sorted(pool), 6), source)
            own = sum(watched.outcome(source) == "changed" for _ in range(runs))
            extra.append(100 * watched.extra_calls / (runs * 6 * 3))
            print(f"{name}: {own} notices in {runs} runs, {extra[-1]:.1f}% extra calls", flush=True)
            reports += own
        years = runs * len(extra) / 8760
        self.targets.at_most(f"false notices a year, over {years:.2f}", reports / years, 1)
        self.targets.at_most("extra calls", fmean(extra), 3, "%")  # damage has the other 2%


SECTIONS = ("sampled", "steady", "shares", "server", "returns", "damage", "permuted", "quiet")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--data", type=Path)
    parser.add_argument("--pools", type=Path)
    parser.add_argument("--effort", type=float, default=1, help="scales the number of trials")
    parser.add_argument("--seed", type=int, default=0, help="tune with another than you report")
    asked = parser.parse_args()
    if unknown := set(asked.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    bench = Bench(asked)
    for section in asked.sections or SECTIONS:
        started = time.process_time()
        bench.chance.seed(f"{asked.seed} {section}")
        getattr(bench, section)()
        print(f"({section}: {time.process_time() - started:.0f} s of CPU)\n")
    return bench.targets.missed


if __name__ == "__main__":
    sys.exit(main())
