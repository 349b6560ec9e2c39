"""How much of a year a healthy watch is green.

    python -m bench.green [--days N]

A real watch of 20 cases runs nightly against a model on loopback that never changes. A third of
the cases pass only 70% to 95% of the time, and 1% of calls fail. Its state is read every noon.
"""

import argparse
import asyncio
import logging
import random
import tempfile
from collections import Counter
from pathlib import Path

import structlog
from aiohttp import web

from tests.support.timeline import timeline

WORDS = [
    "the",
    "a",
    "your",
    "order",
    "refund",
    "we",
    "can",
    "will",
    "is",
    "days",
    "within",
    "please",
    "team",
    "help",
    "ship",
    "return",
    "it",
]
CASES = [{"case_id": f"q{n}", "input": f"q{n}", "checks": [{"contains": "yes"}]} for n in range(20)]


def model(draw, length):
    rates = {case["input"]: draw.choice([1, 1, draw.uniform(0.7, 0.95)]) for case in CASES}
    usual = {prompt: draw.choices(WORDS, k=length) for prompt in rates}

    def answer(prompt):
        words = [draw.choice(WORDS) if draw.random() < 0.2 else each for each in usual[prompt]]
        return " ".join(["yes" if draw.random() < rates[prompt] else "no", *words])

    return answer


async def year(root, days, length, deploys):
    draw, states = random.Random(1), Counter()
    async with timeline(root, CASES, drift={"remind_every": "8d"}) as line:
        line.server.answer = model(draw, length)
        await line.approve()
        line.server.raw = lambda _: web.Response(status=500) if draw.random() < 0.01 else None
        for day in range(days):
            if deploys:
                line.folder.watch["versions"] = {"release": f"r{day}"}
                await line.load()
            await line.advance(days=1)
            states[str(line.status().state)] += 1
            line.server.requests.clear()
            line.server.received.clear()
        return dict(states), len(line.messages("page"))


async def main(days):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    for name, length, deploys in (
        ("sampled replies", 30, False),
        ("daily deploys", 30, True),
        ("one-word replies", 0, False),
    ):
        with tempfile.TemporaryDirectory() as folder:
            states, pages = await year(Path(folder), days, length, deploys)
        print(f"{name}: days in each state {states}; {pages} pages", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    asyncio.run(main(parser.parse_args().days))
