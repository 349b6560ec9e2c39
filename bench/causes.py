"""How often a page names the right cause, among harmless deploys and churn in the index.

    python -m bench.causes [--trials N]

A real watch of 20 judged cases, 6 of them smoke, calls a retrieval service on loopback. Each trial
is one day, with an incident at a random hour that breaks 4 to 10 cases. The day has a harmless
deploy at another random hour, and a rebuild that replaces up to 30% of the documents that do not
matter. Half of the provider's swaps change the model's name. Half of the retrieval faults come
with a deploy. Of the hourly smoke runs, only those next to an event are made.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from pathlib import Path

from driftwatch.app.daemon.logs import configure_logs
from driftwatch.records.cases import Tier
from tests.support.chat_server import ChatServer
from tests.support.judges import judge_settings, judging
from tests.support.rag import rag

CAUSES = {"deploy": "config", "provider": "target", "retrieval": "retrieval", "judge": "judge"}
CASES = [{"case_id": f"q{n}", "input": f"q{n}", "smoke": n < 6} for n in range(20)]


async def trial(root, kind, seed):
    """The cause that the first page names."""
    draw, misjudged = random.Random(f"{kind} {seed}"), set()
    fallen = {case["input"] for case in draw.sample(CASES, draw.randint(4, 10))}
    passes = judging(lambda reply: "right" in reply and reply.split()[-1] not in misjudged)
    with ChatServer(passes) as judge:
        async with rag(root, CASES, seed, judge=judge_settings(root, judge)) as system:
            system.jitter = draw.uniform(0, 0.2)
            await system.line.approve(repeats=4)
            await system.run()
            hours = dict(
                zip(("incident", "deploy", "churn"), draw.choices(range(24), k=3), strict=True)
            )
            for hour in sorted(set(hours.values())):
                due = [name for name in hours if hours[name] == hour]
                for event in draw.sample(due, len(due)):
                    if event == "churn":
                        system.churn(draw.uniform(0, 0.3))
                    elif event == "deploy":
                        await system.deploy("harmless")
                    else:
                        await _break(system, kind, fallen, misjudged, draw.random() < 0.5)
                await system.run(Tier.SMOKE)
            await system.run()
            pages = system.line.messages("page")
    return str(pages[0].incident.cause) if pages else "no page"


async def _break(system, kind, fallen, misjudged, is_other_half):
    if kind == "judge":
        misjudged |= fallen
    elif kind == "retrieval":
        system.lost = fallen
    else:
        system.line.broken = fallen
    if kind == "provider" and is_other_half:
        system.model = "model-2"
    if kind == "deploy" or (kind == "retrieval" and is_other_half):
        await system.deploy("harmful")


async def main(trials):
    configure_logs("error")
    print("| incident | right | unknown | wrong | no page |\n| --- | --- | --- | --- | --- |")
    for kind, right in CAUSES.items():
        named = Counter()
        for seed in range(trials):
            with tempfile.TemporaryDirectory() as folder:
                named[await trial(Path(folder), kind, seed)] += 1
        counts = [named.pop(name, 0) for name in (right, "unknown", "no page")]
        print(
            f"| {kind} | {counts[0]} | {counts[1]} | {dict(named) or 0} | {counts[2]} |", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=50, help="of each kind")
    asyncio.run(main(parser.parse_args().trials))
