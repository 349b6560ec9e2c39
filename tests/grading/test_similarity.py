"""Through a loaded watch, so that the config, the endpoint and the check are tested together."""

import json

import pytest
from aiohttp import web

from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.records.calls import Reply
from driftwatch.records.faults import UserError
from tests.grading.support import grade, judge, key
from tests.support.chat_server import ChatServer

VECTORS = {"Paris": [2, 0], "It is Paris": [4, 3], "Bananas": [0, 0.5]}
KEY = "made-up-key-0123456789"


@pytest.fixture
def server():
    with ChatServer() as running:

        def embed(request):
            data = [{"embedding": VECTORS[text]} for text in running.requests[-1]["input"]]
            return web.json_response({"data": data, "usage": {"prompt_tokens": 500}})

        running.raw = embed
        yield running


@pytest.fixture
async def load(tmp_path, server):
    loaded = []

    def load(check=0.8, reference="Paris", embeddings=()):
        settings = {"target": {"kind": "command", "command": "cat"}, "cases": "cases.jsonl"}
        if embeddings is not None:
            endpoint = {"model": "e", "base_url": server.url, "api_key": KEY}
            settings["embeddings"] = endpoint | dict(embeddings)
        case = {"case_id": "a", "input": "Q?", "checks": [{"similarity": check}]}
        case |= {"reference": reference} if reference else {}
        (tmp_path / "cases.jsonl").write_text(json.dumps(case))
        (tmp_path / "driftwatch.yaml").write_text(json.dumps({"watches": {"w": settings}}))
        loaded.append(load_watch(load_project(tmp_path / "driftwatch.yaml"), "w"))
        return loaded[-1]

    yield load
    for watch in loaded:
        await watch.aclose()


@pytest.mark.parametrize(
    ("check", "reply", "outcome", "value"),
    [
        (0.8, "It is Paris", "pass", 0.8),
        (0.81, "It is Paris", "fail", 0.8),
        (0.8, "<think>Paris</think>Bananas", "fail", 0),
        ({"min": 1, "to": "Bananas"}, "Bananas", "pass", 1),
        (0.1, "", "fail", 0),
    ],
)
async def test_the_cosine_decides_and_is_kept(load, check, reply, outcome, value):
    watch = load(check)
    result = await watch.keys["a"].grade(Reply(reply))
    assert (result.outcome, result.checks[0].value) == (outcome, value)
    assert watch.measures == {"similarity": "higher"}


async def test_every_call_is_counted_with_its_cost(load, server):
    embed = server.raw
    busy = web.Response(status=429, headers={"Retry-After": "0"})
    server.raw = lambda request: busy if len(server.requests) == 1 else embed(request)
    watch = load(embeddings={"price": {"input_per_million": 2}})
    usage = (await watch.keys["a"].grade(Reply("Paris"))).judge_usage
    assert (usage.calls, usage.input_tokens, usage.cost_usd) == (2, 500, 0.001)
    sent = server.received[-1]
    assert (sent.path, sent.headers["Authorization"]) == ("/v1/embeddings", f"Bearer {KEY}")


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (401, f"no such key: {KEY}"),
        (500, KEY),
        (200, "<html>"),
        (200, '{"data": [{"embedding": [1]}]}'),
        (200, '{"data": [{"embedding": [1]}, {"embedding": [1, 2]}]}'),
        (200, '{"data": [{"embedding": [1]}, {"embedding": [0]}]}'),
        (200, '{"data": [{"embedding": [1]}, {"embedding": [NaN]}]}'),
    ],
)
async def test_no_vectors_is_an_error_that_hides_the_key(load, server, status, body):
    server.raw = lambda request: web.Response(status=status, text=body)
    result = await load(embeddings={"retries": 0}).keys["a"].grade(Reply("Paris"))
    assert (result.outcome, result.checks[0].value, result.fatal) == ("error", None, status == 401)
    assert (result.judge_erred, result.judge_usage.calls) == (True, 1)
    assert "embeddings endpoint" in result.reasons[0]
    assert KEY not in repr(result)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ({"embeddings": None}, "needs `embeddings`"),
        ({"reference": None}, "needs a `reference`"),
        ({"check": 80}, "such as 0.8"),
    ],
)
async def test_a_check_that_could_not_work_is_refused_before_any_call(load, written, said):
    with pytest.raises(UserError, match=said):
        load(**written)


async def test_the_digest_holds_the_reference_and_the_model_but_not_the_key(load):
    changes = [{}, {"reference": "Lyon"}, {"embeddings": {"model": "f"}}]
    digests = [load(**change).keys["a"].digest for change in changes]
    assert len(set(digests)) == 3
    assert load(embeddings={"api_key": "another"}).keys["a"].digest == digests[0]


async def test_a_judges_score_is_kept_where_the_criterion_has_a_scale():
    criteria = "tone: {question: Q, scale: {1: a, 2: b, 3: c}, pass_mark: 2}, kind: {question: Q}"
    asked = judge(
        '{"tone": {"score": 3}, "kind": {"verdict": "fail", "score": 1}}', criteria=criteria
    )
    checks = (await grade("Hello", judge=asked)).checks
    assert [(each.outcome, each.value) for each in checks] == [("pass", 3), ("fail", None)]
    assert key(judge=asked).measures == {"tone": "higher"}
