"""A retrieval-augmented service on loopback, watched on a timeline."""

import random
from contextlib import asynccontextmanager
from datetime import timedelta

from aiohttp import web

from driftwatch.app.commands import deploys
from driftwatch.records.cases import Tier
from tests.support.timeline import timeline

ON_REQUEST = dict.fromkeys(("smoke", "full", "holdout", "digest", "recheck"))


@asynccontextmanager
async def rag(root, cases, seed=0, **watch):
    """Not yet started. `line.broken` holds the questions that it gets wrong with good documents."""
    settings = {"schedule": ON_REQUEST, "repeats": 2, "replies": False, **watch}
    async with timeline(root, cases, **settings) as line:
        paths = {"text": "$.answer", "sources": "$.sources", "context": "$.passages"}
        line.folder.watch["target"] = {
            "kind": "http",
            "url": line.server.url,
            "body": {"question": "{{ input }}"},
            "reply": paths | {"model": "$.model", "versions": {"release": "$.release"}},
            "retries": 0,
        }
        yield Rag(line, [case["input"] for case in cases], random.Random(seed))


class Rag:
    """Each question has one document that answers it, mostly ranked first, and two others."""

    def __init__(self, line, questions, draw):
        self.line, self.draw = line, draw
        self.lost = set()  # questions whose document the index no longer finds
        self.uncited = set()  # questions for which the model names no source
        self.model, self.release = "model-1", "r100"
        self.jitter = 0.0  # the chance that a request gets another document beside its own
        self._others = {each: [self._any(), self._any()] for each in questions}
        self._ranks = {each: draw.choices(range(3), (7, 2, 1))[0] for each in questions}
        line.server.raw = self._answer

    def churn(self, share):
        """The index is rebuilt, and this share of the documents that do not matter is replaced."""
        for own in self._others.values():
            own[:] = [self._any() if self.draw.random() < share else each for each in own]

    async def run(self, tier=Tier.FULL, **after):
        self.line.now += timedelta(**after or {"hours": 1})
        await self.line.watcher.transact(lambda tx: tx.request_run(tier))
        await self._settle()

    async def deploy(self, version):
        self.line.now += timedelta(minutes=1)
        await self.line.watcher.transact(lambda tx: deploys.record(tx, version))
        self.line.now += timedelta(seconds=1)
        await self._settle()

    async def _settle(self):
        await self.line.work()
        while pending := self.line.read(lambda session: session.confirmations.pending()):
            self.line.now = max(self.line.now, min(each.due_at for each in pending))
            await self.line.work()

    def _any(self):
        return f"page-{self.draw.randrange(10_000)}"

    async def _answer(self, request):
        question = (await request.json())["question"]
        usual = self._others[question]
        others = [
            self._any() if self.jitter and self.draw.random() < self.jitter else each
            for each in usual
        ]
        rank = self._ranks[question]
        own = f"{'stale' if question in self.lost else 'guide'}-{question}"
        found = [*others[:rank], own, *others[rank:]]
        is_wrong = question in self.lost | self.line.broken
        return web.json_response(
            {
                "answer": f"{'wrong' if is_wrong else 'right'} for {question}",
                "sources": [] if question in self.uncited else found,
                "passages": [f"The text of {each}." for each in found],
                "model": self.model,
                "release": self.release,
            }
        )
