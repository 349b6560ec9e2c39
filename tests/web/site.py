"""The real web application over a timeline's store, watcher and clock."""

import json
import re
from contextlib import asynccontextmanager

import aiohttp
from aiohttp.test_utils import TestServer

from driftwatch.app.daemon.daemon import Daemon
from driftwatch.app.daemon.sources import Sources
from driftwatch.web.access import token_of
from driftwatch.web.server import application


@aiohttp.web.middleware
async def _as_a_proxy_that_logs_in(request, handler):
    headers = {**request.headers, "Authorization": f"Bearer {await token_of(request)}"}
    return await handler(request.clone(headers=headers))


@asynccontextmanager
async def site(line, port=None, logged_in=True):
    """It listens on loopback whatever `listen` says, and only the timeline makes runs."""
    line.folder.save()
    sources = Sources(line.folder.path)
    daemon = Daemon(sources, sources.load(), line.store, line.clock)
    daemon.watchers["bot"] = line.watcher
    app = application(daemon)
    if logged_in and "web" not in line.folder.config:
        app.middlewares.insert(0, _as_a_proxy_that_logs_in)
    async with (
        TestServer(app, host="127.0.0.1", port=port) as server,
        aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as client,
    ):
        yield Site(f"http://127.0.0.1:{server.port}", app, client)


class Site:
    def __init__(self, url, app, client):
        self.url, self.app, self.client = url, app, client

    async def ask(self, method, path, **options):
        options.setdefault("allow_redirects", False)
        async with self.client.request(method, self.url + path, **options) as response:
            response.content_text = await response.text()
        return response

    async def text(self, path, status=200, **options):
        response = await self.ask("GET", path, **options)
        assert response.status == status, f"{path}: {response.content_text[-600:]}"
        return response.content_text

    async def json(self, path, method="GET", status=200, **options):
        response = await self.ask(method, path, **options)
        assert response.status == status, response.content_text
        return await response.json()


async def fall(line, broken=("q0", "q1", "q2")):
    """A baseline, a quiet day, and a fall that pages. Gives the incident."""
    await line.approve()
    await line.advance(hours=3)
    line.broken, line.server.model = set(broken), "stand-in-2"
    await line.advance(days=1)
    return line.incidents()[0]


JUDGE_SAYS = "the-judge-reasoned-so"


async def judged(line):
    """24 judged replies. Those to odd cases are poor, and the judge misses two of them."""

    def answer(prompt):
        number = int(re.search(r"question (\d+)", prompt)[1])
        if prompt.startswith("question"):
            return f"a {'poor' if number % 2 else 'sound'} answer to {number}"
        verdict = "fail" if number % 2 and number > 3 else "pass"
        return json.dumps({"helpful": {"reason": JUDGE_SAYS, "verdict": verdict}})

    rubric = {"version": "1", "criteria": {"helpful": {"question": "Does the reply help?"}}}
    (line.folder.root / "rubric.yaml").write_text(json.dumps(rubric))
    line.folder.write_cases([{"id": f"q{n}", "input": f"question {n}"} for n in range(24)])
    line.folder.watch["judge"] = {"target": line.folder.watch["target"], "rubric": "rubric.yaml"}
    line.server.answer = answer
    await line.load()


async def log_in(page, token):
    await page.get_by_label("Token").fill(token)
    await page.get_by_role("button", name="Log in").click()
