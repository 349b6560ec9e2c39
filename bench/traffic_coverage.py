"""Coverage, proposals and notices, against labels that the method never sees.

    python bench/traffic_coverage.py gaps DRAWS FILE...
    python bench/traffic_coverage.py new TRIALS FILE...
    python bench/traffic_coverage.py steady DAYS FILE...
    python bench/traffic_coverage.py scale FILE

A FILE has lines of {text, intent}, as Banking77 does, or of {id, responses}: a prompt's replies
then stand for one intent's questions. Intents are drawn as 1 / (rank + 8), and a suite has three
cases for each intent that it covers. The variables CASES and QUESTIONS change the sizes.
"""

import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

import numpy as np
import rig

from driftwatch.traffic import trends
from driftwatch.traffic.coverage import Asked, Comparison
from driftwatch.traffic.surges import Surges

NOW = datetime.now(UTC)
SIZE = int(os.environ.get("QUESTIONS", "2500"))
CASES = int(os.environ.get("CASES", "3"))  # of each covered intent; three at most
FIRST_SEED = int(os.environ.get("FIRST_SEED", "100"))  # the constants were chosen on lower ones


class World:
    def __init__(self, files, seed):
        texts, self.draw = defaultdict(list), random.Random(seed)
        for row in (json.loads(line) for file in files for line in Path(file).open()):  # noqa: SIM115
            texts[row.get("intent") or row["id"]] += row.get("responses") or [row["text"]]
        self.intents = self.draw.sample(sorted(texts), len(texts))
        self.pools = {i: [t[:150] if "id" in row else t for t in texts[i]] for i in self.intents}
        for pool in self.pools.values():
            self.draw.shuffle(pool)
        self.cases = {i: [pool.pop() for _ in range(3)] for i, pool in self.pools.items()}
        self.by_chance = self.draw.sample(self.intents, len(texts))
        self.truth = {}

    def suite(self, share):
        covered = self.by_chance[: round(share * len(self.intents))]
        return set(covered), {f"{i}-{n}": self.cases[i][n] for i in covered for n in range(CASES)}

    def ask(self, count, day=0, among=None, once=False, weekend=False):
        """At a weekend, every fifth intent is asked three times as often."""
        among = among or self.intents
        weights = [(3 if weekend and n % 5 == 0 else 1) / (n + 9) for n in range(len(among))]
        asked = []
        for intent in self.draw.choices(among, weights, k=count):
            if pool := self.pools[intent]:
                key, text = (
                    self.draw.getrandbits(63),
                    pool.pop() if once else self.draw.choice(pool),
                )
                self.truth[key] = intent
                feedback = self.draw.choices((0, 1, -1), (85, 12, 3))[0] * (not once)
                asked.append(Asked(key, text, day, feedback=feedback))
        return asked


def analyse(asked, cases):
    """The coverage, and the keys in each topic."""
    comparison = Comparison(asked, cases)
    coverage, keys = comparison.coverage(None, len(asked), NOW, NOW), defaultdict(list)
    for each, number in zip(asked, comparison._topic_of, strict=True):
        keys[number].append(each.key)
    groups = {key: group for group in keys.values() for key in group}
    return coverage, {topic.id: groups[topic.members[0]] for topic in coverage.topics}


def gaps(targets, draws, *files):
    errors, gains, by_chance, real = defaultdict(list), [], [], []
    for seed in range(FIRST_SEED, FIRST_SEED + int(draws)):
        world = World(files, seed)
        asked = world.ask(SIZE, once=True)
        sizes = Counter(world.truth.values())
        for share in (0.2, 0.9, 0.5):
            covered, cases = world.suite(share)
            coverage, keys = analyse(asked, cases)
            errors[share].append(
                100 * (coverage.covered - sum(sizes[i] for i in covered) / len(asked))
            )
        missing = Counter({i: size for i, size in sizes.items() if i not in covered})
        best = sum(size for _, size in missing.most_common(20))
        for found, picks in ((gains, coverage.proposals[:20]), (by_chance, asked[:20])):
            found.append(100 * sum(missing[i] for i in {world.truth[p.key] for p in picks}) / best)
        largest = [keys[topic.id] for topic in coverage.gaps[:10]]
        real.append(sum(mean(world.truth[key] in missing for key in own) > 0.5 for own in largest))
    print(coverage.line)
    print("gain:", *map(round, gains), "; at random:", round(mean(by_chance)), "; real:", *real)
    targets.at_least("twenty proposals, of the best twenty's gain", mean(gains), 70, "%")
    targets.at_least("real gaps among the ten largest", mean(real), 8)
    for share, limit in ((0.2, 15), (0.5, 10), (0.9, 15)):
        print(f"errors at {share:.0%}:", *(f"{each:+.0f}" for each in errors[share]))
        targets.at_most("  their mean size", mean(map(abs, errors[share])), limit, " points")


def new(targets, trials, *files):
    """It is named if a notice's topic is mostly of the new intent, after one day or after two.

    Every third trial is repeated with three cases for it, when no notice is due.
    """
    named, needless = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + int(trials)):
        world = World(files, seed)
        newcomer, cases = world.by_chance[-1], world.suite(0.5)[1]
        usual = [intent for intent in world.intents if intent != newcomer]
        for days in (1, 2):
            asked = [a for day in range(days, 8) for a in world.ask(2000, day, usual)]
            for day in range(days):
                asked += world.ask(1900, day, usual) + world.ask(100, day, [newcomer])
            coverage, keys = analyse(asked, cases)
            today = {each.key for each in asked if each.day == 0}
            shares = (
                mean(world.truth[key] == newcomer for key in today.intersection(keys[rise.topic]))
                for rise in coverage.grown
            )
            if found := max(shares, default=0) > 0.5:
                break
        named.append(found)
        if seed % 3 == 0:
            own = {f"new-{n}": text for n, text in enumerate(world.cases[newcomer])}
            needless.append(bool(analyse(asked, cases | own)[0].grown))
        print("." if found else "x", end="", flush=True)
    print(f"\nwith cases for it, a notice came {sum(needless)} times in {len(needless)}")
    targets.at_least(f"named within two days, of {trials}", 100 * mean(named), 90, "%")


def steady(targets, days, *files):
    """The whole analysis once a day; then the test alone, hourly, on as many topics."""
    world, notices = World(files, FIRST_SEED), 0
    history = [world.ask(2000, weekend=day % 7 > 4) for day in range(trends.DAYS + int(days))]
    for today in range(trends.DAYS, len(history)):
        asked = [
            Asked(each.key, each.question, back, feedback=each.feedback)
            for back in range(trends.DAYS)
            for each in history[today - back]
        ]
        coverage, _ = analyse(asked, world.suite(0.5)[1])
        notices += len(coverage.grown) + len(coverage.unhappier)
    targets.at_most(f"false notices in {days} days", notices, max(int(days) // 365, 0))
    hours, topics = np.arange(24 * (365 + trends.DAYS)), np.arange(100)
    weekend = (hours[:, None] // 24 % 7 > 4) & (topics % 5 == 0)
    at_night = (hours[:, None] % 24 < 6) & (topics % 7 == 0)
    rates = (1 + 2 * weekend) * (1 + 3 * at_night) / (topics + 9)
    rates *= ((1.1 + np.sin(hours / 24 * 2 * np.pi)) * 2000 / 24 / rates.sum(axis=1))[:, None]
    sums, risen = np.random.default_rng(1).poisson(rates).cumsum(axis=0), set()
    moods = np.stack([rates * 0.03 * (1 + weekend), rates * 0.12], axis=1)
    rated = np.random.default_rng(2).poisson(moods).cumsum(axis=0)
    for hour in hours[24 * trends.DAYS :]:
        counts = -np.diff(sums[hour - 24 * np.arange(trends.DAYS + 1)], axis=0)
        totals = counts.sum(axis=1).tolist()
        for topic in np.flatnonzero(counts[0] >= trends.SMALLEST_GROWTH * totals[0]):
            if trends.growth(list(zip(counts[:, topic].tolist(), totals, strict=True)), 100):
                risen.add((topic, hour // 24 // 7))
        feedback = -np.diff(rated[hour - 24 * np.arange(trends.DAYS + 1)], axis=0)
        for topic in (*range(30), slice(None)):
            unhappy, happy = feedback[:, :, topic].reshape(trends.DAYS, 2, -1).sum(axis=2).T
            tests = 2 if topic == slice(None) else 200
            if trends.rise(
                list(zip(unhappy.tolist(), (unhappy + happy).tolist(), strict=True)), 1.5, tests
            ):
                risen.add((f"unhappy {topic}", hour // 24 // 7))
    targets.at_most("false notices in a year of hourly counts", len(risen), 1)
    targets.at_most("false surges in a year of daily scans", false_surges(world), 1)


def false_surges(world):
    """On one map of questions, which a year of days is then counted against."""
    asked = [
        a for day in range(365 + trends.DAYS) for a in world.ask(2000, day, weekend=day % 7 > 4)
    ]
    texts = list(dict.fromkeys(each.question for each in asked))
    comparison = Comparison([Asked(world.draw.getrandbits(63), text, 0) for text in texts], {})
    question_of, chart = dict(zip(texts, comparison._question_of, strict=True)), comparison._map
    counts = np.zeros((len(chart.nearness), 365 + trends.DAYS))
    np.add.at(counts, ([question_of[a.question] for a in asked], [a.day for a in asked]), 1)
    scans = (Surges(counts[:, day : day + trends.DAYS]) for day in range(365))
    return sum(any(True for _ in each.regions(chart.nearness, chart.topic_of)) for each in scans)


def scale(targets, file):
    world = World([file], FIRST_SEED)
    with tempfile.TemporaryDirectory() as scratch:
        folder, texts = Path(scratch), [text for pool in world.pools.values() for text in pool]
        off = dict.fromkeys(("smoke", "full"))
        url = rig.write_project(folder, "http://127.0.0.1:1", 1, schedule=off)
        world.draw.shuffle(texts)
        cases = ({"id": n, "input": t, "expected": "x"} for n, t in enumerate(texts[:1000]))
        (folder / "cases.jsonl").write_text("".join(json.dumps(each) + "\n" for each in cases))
        with (folder / "log.jsonl").open("w") as log:
            for n in range(50_000):  # a second sentence's first words make each one distinct
                first, second = world.draw.sample(texts[1000:], 2)
                record = {"time": time.time() - n * 12, "input": f"{first} {second[:20]}"}
                log.write(json.dumps(record | {"output": second * 3}) + "\n")
        rig.whole_process([rig.DRIFTWATCH, "traffic", "add", "log.jsonl"], folder)
        seconds, memory, cpu = rig.whole_process([rig.DRIFTWATCH, "traffic", "coverage"], folder)
        print((folder / "output.txt").read_text()[:1500], f"\n{seconds:.0f} s by the clock")
        targets.at_most("CPU time", cpu, 60, " s")
        targets.at_most("memory", memory, 500, " MiB")
        in_the_daemon(targets, folder, url)


def in_the_daemon(targets, folder, url):
    """The daemon analyses again after a case is taken out, and is asked for its state meanwhile."""
    cases, waits = folder / "cases.jsonl", []

    def last_analysis():
        with closing(sqlite3.connect(folder / ".driftwatch/driftwatch.db")) as store:
            return store.execute(
                "SELECT value FROM memory WHERE key = 'traffic_coverage'"
            ).fetchone()

    quiet = {"cwd": folder, "stderr": subprocess.DEVNULL}
    with rig.running([rig.DRIFTWATCH, "serve"], f"{url}/readyz", **quiet) as daemon:
        proc, earlier = Path(f"/proc/{daemon.pid}"), last_analysis()
        cases.write_text(cases.read_text().partition("\n")[2])
        time.sleep(8)
        rig.get(f"{url}/metrics")
        before = rig.resident_mib(proc)
        while last_analysis() == earlier:
            waits.append(rig.milliseconds(lambda: rig.get(f"{url}/metrics")))
            time.sleep(1)
        targets.at_most("the daemon's growth", rig.resident_mib(proc) - before, 3, " MiB")
    targets.at_most(f"its slowest of {len(waits)} answers", max(waits), 1000, " ms")


if __name__ == "__main__":
    targets = rig.Targets()
    {"gaps": gaps, "new": new, "steady": steady, "scale": scale}[sys.argv[1]](
        targets, *sys.argv[2:]
    )
    sys.exit(targets.missed)
