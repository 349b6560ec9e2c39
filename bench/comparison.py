"""How often `compare` and the corrected pass rate are right, on recordings and by simulation.

    python bench/comparison.py DATA_FOLDER

The folder holds happy.gpt-4-0314.jsonl, happy.gpt-4-0613.jsonl, mathematics.gpt-4o.jsonl and
nq301.gpt-4.jsonl; docs/compare.md names their sources. Exits 1 if a target is missed.
"""

import argparse
import json
import random
import re
import sys
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from rig import Targets

from driftwatch.app.compare.pairing import CaseOrder
from driftwatch.app.compare.statistics import Pair, Verdict, difference_of, verdict_of
from driftwatch.monitors.judge.correction import corrected_rate
from driftwatch.monitors.judge.draw import Graded, draw
from driftwatch.records.counts import Tally
from driftwatch.records.judge_errors import errors_of
from driftwatch.stats.intervals import interval
from driftwatch.suites.labels import Item

REPEATS, CASES_A_LOOK = 3, 3  # as at the default `repeats` and `concurrency`
TALLIES = [Tally(passed, REPEATS - passed) for passed in range(REPEATS + 1)]


def rows(folder, name):
    return [json.loads(line) for line in (folder / name).read_text("utf-8").splitlines()]


def compared(target, candidate, tolerance, rng):
    """One comparison, with the product's looks. Each side is its cases' chances of passing."""
    order = rng.permutation(len(target))
    passed = zip(*(rng.binomial(REPEATS, side[order]) for side in (target, candidate)), strict=True)
    pairs, tried = [Pair(TALLIES[one], TALLIES[other]) for one, other in passed], 0
    for batch in CaseOrder(tuple(range(len(pairs))), frozenset()).batches(CASES_A_LOOK):
        tried += len(batch)
        if verdict_of(pairs[:tried], tolerance, last_look=False) is not Verdict.INCONCLUSIVE:
            break
    return verdict_of(pairs[:tried], tolerance, last_look=True), pairs[:tried]


def on_recordings(folder, targets, rng):
    march, june = (
        np.array([float(r["reference"] in r["responses"][0]) for r in rows(folder, name)])
        for name in ("happy.gpt-4-0314.jsonl", "happy.gpt-4-0613.jsonl")
    )
    print(f"March passes {march.sum():.0f} of {len(march)}, June {june.sum():.0f}")
    results = [compared(march, june, 0.02, rng) for _ in range(500)]
    shares = [100 * len(pairs) / len(march) for _, pairs in results]
    worse = np.mean([verdict is Verdict.WORSE for verdict, _ in results])
    targets.at_least("June is worse, of 500 orders", 100 * worse, 100, "%")
    print(f"calls, of a full run of both: median {np.median(shares):.1f}%")
    targets.at_most("calls, of a full run of both: most", max(shares), 20, "%")

    def passes(row, reply):
        return json.loads(reply)["Answer"].strip("()[]") == row["reference"].strip("()[]")

    recorded = rows(folder, "mathematics.gpt-4o.jsonl")
    outcomes = np.array([[passes(row, reply) for reply in row["responses"]] for row in recorded])
    print(f"gpt-4o's five runs pass {outcomes.sum(axis=0).tolist()}")
    same = outcomes.mean(axis=1)
    worse = np.mean([compared(same, same, 0.02, rng)[0] is Verdict.WORSE for _ in range(500)])
    targets.at_most("gpt-4o is worse than itself, of 500 draws", 100 * worse, 1, "%")


def suite(shape, cases, fall, rng):
    """New cases from a population in which the candidate's rate is `fall` below the target's."""
    if shape == "flaky":  # every case varies, and all fall a little
        target = rng.beta(6, 2, cases)
        return target, target * (1 - fall / 0.75)
    luck = rng.random(cases)
    traded = 0.1 if shape == "trading" else 0  # as many cases are gained as lost, beside the fall
    return 1.0 * (luck >= traded), 1.0 * ((luck < traded) | (luck >= 2 * traded + fall))


def by_simulation(targets, draws, rng):
    tolerance, coverages, wrongly_accepted = 0.05, [], []
    print("shape    cases  fall  covered  worse  not_worse  median cases used")
    for shape in ("steady", "trading", "flaky"):
        for cases in (40, 300):
            for fall in (0, 0.051, 0.2):
                results = [
                    compared(*suite(shape, cases, fall, rng), tolerance, rng) for _ in range(draws)
                ]
                found = [difference_of(pairs) for _, pairs in results]
                covered = np.mean([each.low <= -fall <= each.high for each in found])
                worse, accepted = (
                    np.mean([verdict is wanted for verdict, _ in results])
                    for wanted in (Verdict.WORSE, Verdict.NOT_WORSE)
                )
                used = np.median([len(pairs) for _, pairs in results])
                figures = f"{covered:8.1%} {worse:6.1%} {accepted:10.1%} {used:5.0f}"
                print(f"{shape:8} {cases:5} {fall:5.1%} {figures}", flush=True)
                coverages.append(covered)
                wrongly_accepted += [accepted] if fall > tolerance else []
    targets.at_least("the interval's lowest coverage", 100 * min(coverages), 94, "%")
    targets.at_most("not_worse beyond the tolerance, at most", 100 * max(wrongly_accepted), 5, "%")


def on_nq301(folder, targets, draws):
    answers = []
    for row in rows(folder, "nq301.gpt-4.jsonl"):
        if said := re.match(r"(yes|no)\b", row["judge_reply"].strip().lower()):
            answers.append((row["human"], said[1] == "yes"))
    rng, now, known = random.Random(0), datetime.now(UTC), set()
    graded = [
        Graded(
            Item(str(n), "", "", (), now, case_id=str(n)), frozenset(() if judge else ["correct"])
        )
        for n, (_, judge) in enumerate(answers)
    ]

    def at_random():
        return [(people, judge, 1.0) for people, judge in rng.sample(answers, 100)]

    def as_the_product_draws():
        known.add(f"another item {len(known)}")  # which gives the next sample a new order
        items = draw(graded, 50, known)
        return [(*answers[int(item.id)], item.weight) for item in items]

    def measure(what, run, labelled, draws):
        truth = np.mean([people for people, _ in run])
        raw = Tally(passed := sum(judge for _, judge in run), len(run) - passed)
        samples = [labelled() for _ in range(draws)]
        found = [corrected_rate(raw, raw, [errors_of(sample)]) for sample in samples]
        covered = np.mean([each.low <= truth <= each.high for each in found])
        print(
            f"{what}: people {truth:.1%}, judge {raw.rate:.1%}, corrected "
            f"{np.mean([each.estimate for each in found]):.1%}; covered {covered:.1%} of {draws}, "
            f"width {100 * np.mean([each.high - each.low for each in found]):.1f} points",
            flush=True,
        )
        return covered, samples

    covered, samples = measure("100 labels at random", answers, at_random, draws)
    targets.at_least("the corrected interval's coverage", 100 * covered, 93, "%")
    passes = [sum(people for people, _, _ in sample) for sample in samples]
    alone = [interval([Tally(passed, 100 - passed)]) for passed in passes]
    print(f"the labels alone: width {100 * np.mean([hi - lo for lo, hi in alone]):.1f} points")
    measure("50 labels as the product draws them", answers, as_the_product_draws, draws // 10)
    good, bad = ([each for each in answers if each[0] is wanted] for wanted in (True, False))
    for kept in (0.7, 0.2):
        fallen = bad + rng.sample(good, round(kept * len(good)))
        measure("after a fall, with the earlier labels", fallen, at_random, draws // 4)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=200, help="for each row of the simulation")
    options, targets, rng = parser.parse_args(), Targets(), np.random.default_rng(0)
    on_recordings(options.data, targets, rng)
    on_nq301(options.data, targets, 2000)
    by_simulation(targets, options.draws, rng)
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
