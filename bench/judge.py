"""The judge's prompt on a real model, against people's verdicts on NQ301's answers.

    python bench/judge.py DATA_FOLDER http://127.0.0.1:8001/v1 MODEL

DATA_FOLDER holds nq301.gpt-4.jsonl. The server is any that speaks OpenAI's chat protocol.
"""

import argparse
import asyncio
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.grading.judge import Judge, Subject

AT_ONCE = 4


class Recorded:
    """A target that keeps the replies of the one that it wraps."""

    def __init__(self, target):
        self.target, self.replies = target, []

    async def call(self, request):
        self.replies.append(await self.target.call(request))
        return self.replies[-1]


def watch_with_judge(folder, options):
    target = {"kind": "openai", "base_url": options.base_url, "model": options.model}
    target |= {"temperature": 0, "max_tokens": options.max_tokens, "timeout": "10m"}
    judge = {"target": target, "rubric": "rubric.yaml"}
    watch = {"target": target, "cases": ["cases.jsonl"], "judge": judge}
    (folder / "rubric.yaml").write_text("{version: '1', criteria: {correctness: }}")
    (folder / "cases.jsonl").write_text('{"case_id": "a", "input": "a", "reference": "a"}\n')
    (folder / "driftwatch.yaml").write_text(json.dumps({"watches": {"nq": watch}}))
    return load_watch(load_project(folder / "driftwatch.yaml"), None)


async def judged(watch, row):
    recorded = Recorded(watch.judge.target)
    subject = Subject(row["question"], row["answer"], reference=" OR ".join(row["gold_answers"]))
    judgement = await Judge(recorded, watch.rubric).grade(subject)
    result = {
        "id": row["id"],
        "people": "pass" if row["human"] else "fail",
        "judge": judgement.checks[0].outcome.value,
        "problem": judgement.error,
        "replies": [getattr(reply, "text", None) for reply in recorded.replies],
        "input_tokens": judgement.usage.input_tokens,
    }
    print(json.dumps(result), flush=True)
    return result


def report(results):
    pairs = Counter((each["people"], each["judge"]) for each in results)
    readable = [each for each in results if each["judge"] != "error"]
    print(f"answers: {len(results)}; with no verdict: {len(results) - len(readable)}")
    print(f"asked a second time: {sum(len(each['replies']) > 1 for each in results)}")
    for (people, judge), count in sorted(pairs.items()):
        print(f"people {people}, judge {judge}: {count}")
    if readable:
        agreed = (pairs["pass", "pass"] + pairs["fail", "fail"]) / len(readable)
        people, judge = (
            sum(each[who] == "pass" for each in readable) / len(readable)
            for who in ("people", "judge")
        )
        chance = people * judge + (1 - people) * (1 - judge)
        kappa = f"{(agreed - chance) / (1 - chance):.2f}" if chance < 1 else "undefined"
        print(f"agreement: {agreed:.1%}; kappa: {kappa}")


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("base_url")
    parser.add_argument("model")
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--max-tokens", type=int, default=100)
    options = parser.parse_args()
    lines = (options.data / "nq301.gpt-4.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    random.Random(0).shuffle(rows)
    results = []
    with tempfile.TemporaryDirectory() as folder:
        watch = watch_with_judge(Path(folder), options)
        waiting = iter(rows[: options.answers])

        async def work():
            for row in waiting:
                results.append(await judged(watch, row))

        await asyncio.gather(*(work() for _ in range(AT_ONCE)))
        await watch.aclose()
    report(results)


if __name__ == "__main__":
    asyncio.run(main())
