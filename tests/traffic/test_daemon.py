"""The daemon follows files and receives OTLP."""

import asyncio
import gzip
import json
import random
import zlib

import httpx
import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as pb

from driftwatch.app.traffic.feed import Feed
from driftwatch.web import otlp
from tests.support.projects import numbered_cases, wait_for
from tests.support.timeline import timeline
from tests.support.traffic import batch, lines, model_call, span, talks
from tests.web.site import site

TOKEN = "a-token-only-for-sending"
SENDER = {"Authorization": f"Bearer {TOKEN}"}
TRAFFIC = {"otlp": {"service": "bot", "token": TOKEN}, "files": ["app.jsonl", "app.csv"]}


@pytest.fixture
async def line(tmp_path):
    async with timeline(tmp_path, numbered_cases(1), traffic=TRAFFIC) as started:
        await started.load(work=False)
        yield started


def questions(line):
    return sorted(line.read(lambda s: [each.question for each in s.traffic("bot").all()]))


def counted(line):
    return sum(line.read(lambda s: s.traffic("bot").counts()).values())


def protobuf(request):
    """Hex ids read as base64 are other bytes, which does no harm here."""
    return json_format.ParseDict(request, pb.ExportTraceServiceRequest()).SerializeToString()


async def test_a_file_is_followed_through_growth_rotation_and_restarts(line):
    log, expected = line.folder.root / "app.jsonl", []

    def write(*names, path=log):
        expected.extend(names)
        with path.open("a") as file:
            file.write(lines({"input": name} for name in names))

    async def check():
        await Feed(line.watcher.context, asyncio.Lock()).follow()  # new, as after a restart
        assert (questions(line), counted(line)) == (sorted(expected), len(expected))

    write("a", "b")
    with log.open("a") as file:
        file.write('{"input": "ha')
    await check()
    with log.open("a") as file:
        file.write('lf"}')
    expected.append("half")
    await check()
    with log.open("a") as file:
        file.write("\n")
    write("before the rename")
    first = log.rename(log.with_name("app.jsonl.1"))
    write("c")
    await check()
    log.with_name("app.jsonl.2.gz").write_bytes(gzip.compress(first.read_bytes()))
    write("before the truncation")
    first.write_bytes(log.read_bytes())
    log.write_text("")
    write("d", "a line that makes it longer than it was")
    await check()
    sheet = log.with_name("app.csv")
    sheet.write_text('input\n"two\n')
    await check()
    sheet.write_text('input\n"two\nlines"\nhalf a ro')
    expected.append("two\nlines")
    await check()


@pytest.mark.parametrize(
    ("kind", "encoding", "pack"),
    [
        ("json", "identity", lambda request: json.dumps(request).encode()),
        ("json", "deflate", lambda request: zlib.compress(json.dumps(request).encode())),
        ("x-protobuf", "gzip", lambda request: gzip.compress(protobuf(request))),
    ],
)
async def test_a_batch_is_stored_when_it_is_answered_and_once(line, kind, encoding, pack):
    headers = SENDER | {"Content-Type": f"application/{kind}", "Content-Encoding": encoding}

    async def in_chunks():
        yield pack(batch([model_call(1, 1, ["Hello"], "Hi")]))

    async with site(line, logged_in=False) as web:
        for _ in range(2):
            answer = await web.ask("POST", "/v1/traces", data=in_chunks(), headers=headers)
            assert (answer.status, answer.content_type) == (200, f"application/{kind}")
            assert answer.content_text in ("", "{}")
            assert (questions(line), counted(line)) == (["Hello"], 1)


async def test_the_token_for_sending_reads_nothing_and_no_token_sends_nothing(line):
    async with site(line, logged_in=False) as web:
        for path in ("/", "/api/status", "/watches/bot/traffic"):
            await web.text(path, status=401, headers=SENDER)
        await web.json("/v1/logs", "POST", 401, json={})
    async with site(line) as web:
        assert await web.json("/v1/logs", "POST", json={}) == {}


async def test_senders_are_told_what_is_wrong(line, monkeypatch):
    async with site(line, logged_in=False) as web:

        async def send(status, kind="application/json", encoding="identity", **body):
            headers = SENDER | {"Content-Type": kind, "Content-Encoding": encoding}
            answer = await web.ask("POST", "/v1/traces", headers=headers, **body)
            assert answer.status == status
            return answer.content_text

        silent = [span(1, 1, {"gen_ai.operation.name": "chat"})]
        assert "CAPTURE_MESSAGE_CONTENT" in await send(200, json=batch(silent))
        other = json.loads(await send(200, json=batch([model_call(2, 1, ["a"], "b")], "other")))
        assert other["partialSuccess"]["rejectedSpans"] == 1
        for bad in (b"{", b"[]", b'{"resourceSpans": [7]}', b"[" * 10**5):
            await send(400, data=bad)
        assert "protobuf" in await send(400, "application/x-protobuf", data=b"\x0a\x7f")
        await send(400, encoding="gzip", data=b"not gzip")
        await send(415, "text/plain", data=b"")
        monkeypatch.setattr(otlp, "LARGEST_BODY", 10**5)
        await send(413, encoding="gzip", data=gzip.compress(b" " * 10**6))
        monkeypatch.setattr(otlp, "MOST_IN_FLIGHT", 0)
        await send(429, json={})
    assert questions(line) == []


def damaged(tree, draw):
    """With a few of its parts swapped for others, within JSON that is held as text too."""
    if draw.random() < 0.02:
        return draw.choice([None, True, -1, 1e308, 10**30, "", "\0\ud800", "9" * 30, [], [[1]], {}])
    if isinstance(tree, str) and tree.startswith("["):
        return json.dumps(damaged(json.loads(tree), draw))
    if isinstance(tree, dict):
        return {name: damaged(part, draw) for name, part in tree.items()}
    return [damaged(part, draw) for part in tree] if isinstance(tree, list) else tree


@pytest.mark.slow
async def test_a_damaged_batch_is_stored_or_refused_and_never_gives_a_500(line):
    draw, statuses = random.Random(1), set()
    root = {
        "openinference.span.kind": "CHAIN",
        "input.value": "Hi",
        "session.id": "s",
        "user.id": 7,
    }
    async with site(line, logged_in=False) as web:
        for trace in range(1, 60):
            whole = batch([model_call(trace, 1, ["a", "b", "c"], "d"), span(trace, 2, root, True)])
            wire = bytearray(protobuf(whole))
            wire[draw.randrange(len(wire))] = draw.randrange(256)
            for kind, body in (("json", json.dumps(damaged(whole, draw))), ("x-protobuf", wire)):
                headers = SENDER | {"Content-Type": f"application/{kind}"}
                async with web.client.post(
                    f"{web.url}/v1/traces", data=body, headers=headers
                ) as got:
                    assert got.status in (200, 400), body
                    statuses.add(got.status)
    assert statuses == {200, 400}


def test_the_real_daemon_takes_both_sources_and_keeps_them_through_a_kill(on_both_stores):
    folder = on_both_stores
    folder.watch["traffic"] = TRAFFIC
    folder.save()
    (folder.root / "app.jsonl").write_text(lines([{"input": "From a file"}]))
    with folder.serving() as daemon:
        wait_for(lambda: talks(folder))
        request = batch([model_call(1, 1, ["Over OTLP"], "Hi")])
        with httpx.Client(trust_env=False) as client:
            client.post(f"{daemon.url}/v1/traces", json=request, headers=SENDER).raise_for_status()
        daemon.process.kill()
    assert talks(folder) == [["From a file"], ["Over OTLP", "Hi"]]
