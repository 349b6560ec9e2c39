"""A scripted model, a scripted judge and a Slack webhook, on one loopback port."""

import asyncio
import json
import random
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web

from driftwatch.cli.demo.shop import CRITERION, JUDGE, SWAPPED, USUAL, VAGUE, Topic, topics
from driftwatch.notify.slack_blocks import as_text

_PART = re.compile(r"^<<<BEGIN (\w+) (\w+)>>>\n(.*?)\n<<<END \1 \2>>>$", re.S | re.M)


class StandIns:
    def __init__(self) -> None:
        self.serving = USUAL
        self.reworded = False  # whether another model answers under the same name
        self.slack: list[str] = []  # each message received, as Slack would show it
        self._topics = {q: topic for topic in topics() for q in (topic.tuned, topic.sealed) if q}
        self._luck = {q: _luck(q, topic.right_in_ten) for q, topic in self._topics.items()}

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[str]:
        app = web.Application()
        app.router.add_post("/model/chat/completions", self._answer)
        app.router.add_post("/judge/chat/completions", self._judge)
        app.router.add_post("/slack", self._receive)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()

    async def _answer(self, request: web.Request) -> web.Response:
        messages = (await request.json())["messages"]
        prompt, question = messages[0]["content"], messages[-1]["content"]
        model, reply = self.serving, VAGUE
        if (topic := self._topics.get(question)) and topic.policy in prompt:
            reply = self._reply(topic, question)
        await asyncio.sleep(len(reply) / 2000)
        return _completion(model, prompt + question, reply)

    def _reply(self, topic: Topic, question: str) -> str:
        if self.serving == SWAPPED and topic.swapped:
            return topic.swapped
        right = topic.reworded if self.reworded else topic.right
        return right if next(self._luck[question]) else VAGUE

    async def _judge(self, request: web.Request) -> web.Response:
        asked = (await request.json())["messages"][-1]["content"]
        parts = {name: text for name, _, text in _PART.findall(asked)}
        output, policy = parts.get("output"), parts.get("reference")
        if any(t.policy == policy and output in (t.right, t.reworded) for t in topics()):
            answer = {"reason": "It keeps to the policy.", "verdict": "pass"}
        else:
            fault = "does not give" if output == VAGUE else "contradicts"
            answer = {"reason": f"It {fault} the policy: {policy}", "verdict": "fail"}
        return _completion(f"{JUDGE}-v1", asked, json.dumps({CRITERION: answer}))

    async def _receive(self, request: web.Request) -> web.Response:
        self.slack.append(as_text(await request.json()))
        return web.Response(text="ok")


def _luck(question: str, right_in_ten: int) -> Iterator[bool]:
    """Dealt from shuffled decks of ten, so runs vary but no freak streak can spoil the story."""
    shuffler = random.Random(question)
    while True:
        yield from (card < right_in_ten for card in shuffler.sample(range(10), 10))


def _completion(model: str, asked: str, reply: str) -> web.Response:
    return web.json_response(
        {
            "model": model,
            "choices": [
                {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
            ],
            "usage": {"prompt_tokens": len(asked) // 4, "completion_tokens": len(reply) // 4},
        }
    )
