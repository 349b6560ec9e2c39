import asyncio
import base64
import json
import ssl

import pytest
import trustme
from aiohttp import web

from driftwatch.records.calls import CallError, Request, ToolCall, Usage
from tests.support.chat_server import ChatServer

HELLO = Request("hello")
ANSWER = {"text": "$.answer"}


@pytest.fixture
def http(build, server):
    server.raw = lambda _: web.json_response({"answer": "ok"})
    return lambda path="/ask", **more: build(
        kind="http", url=server.origin + path, **{"retries": 0} | more
    )


def sending(text, content_type="application/json"):
    return lambda _: web.Response(text=text, content_type=content_type)


@pytest.mark.parametrize("typed", [dict, json.dumps])
async def test_the_body_is_filled_value_by_value(http, server, typed):
    text = 'say "hi"\n{{ k }} \\ \ud83d'
    body = {"q": "Q: {{ q }}", "ids": "{{ ids }}", "n": "{{ ids | length }}", "top": [5, True]}
    await http(body=typed(body)).call(Request({"q": text, "ids": [1, 2]}))
    assert server.requests == [{"q": f"Q: {text}", "ids": [1, 2], "n": 2, "top": [5, True]}]


async def test_a_key_that_the_service_echoes_is_hidden_and_other_headers_are_not(http, server):
    names = ("X-Api-Key", "X-Tenant", "X-Session-Token")
    server.raw = lambda asked: web.Response(text=" ".join(asked.headers[name] for name in names))
    sent = ("a-key-of-twenty-letters", "a-tenant-with-a-long-name", "{{ session }}")
    reply = await http(headers=dict(zip(names, sent, strict=True))).call(HELLO)
    key, tenant, session = reply.text.split()
    assert (key, tenant, len(session)) == ("[secret]", sent[1], 36)


async def test_messages_are_there_for_a_service_that_takes_a_conversation(http, server):
    await http(body={"messages": "{{ messages }}"}).call(HELLO)
    assert server.requests == [{"messages": [{"role": "user", "content": "hello"}]}]


async def test_a_body_can_be_a_form_or_text(http, server):
    form = {"content-type": "application/x-www-form-urlencoded"}
    await http(body={"q": "{{ input }}"}, headers=form).call(Request("a&b"))
    await http(body="{{ input }}").call(Request("a&b"))
    assert [await request.text() for request in server.received] == ["q=a%26b", "a&b"]


@pytest.mark.parametrize("placeholder", ["{{ input }}", "{{ input | urlencode }}"])
async def test_input_in_the_address_is_encoded_once(http, server, placeholder):
    await http(f"/ask?q={placeholder}", method="get").call(Request("a&b=c #é 5%"))
    assert dict(server.received[0].query) == {"q": "a&b=c #é 5%"}
    assert server.received[0].method == "GET"


@pytest.mark.parametrize("route", ["agent/ask?fast=1", "/agent/ask?fast=1"])
async def test_a_route_picks_the_endpoint(http, server, route):
    await http("/{{ route }}").call(Request("hi", route=route))
    assert server.received[0].path_qs == "/agent/ask?fast=1"


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("{{ route }}", "@127.0.0.1:1/"),
        ("{{ route }}", "0"),
        ("/{{ route }}", "//127.0.0.1:1/"),
        ("/{{ route }}", "http://127.0.0.1:1/"),
        ("/api/{{ route }}", "../admin"),
        ("/api/{{ route }}", "%2e%2e/admin"),
        ("/api/{{ route }}", None),
        ("/ask", "agent"),
    ],
)
async def test_a_route_that_leaves_the_address_or_goes_unused_is_refused(http, path, route):
    assert http(path).preflight(Request("hi", route=route))


async def test_every_part_of_the_reply_is_picked_out(http, server):
    body = {
        "answer": "30 days",
        "chunks": [{"text": "a"}, {"text": "b"}],
        "cited": ["faq.md"],
        "steps": [{"name": "search", "args": {"q": 1}}, "rank"],
        "model": "m-2",
        "usage": {"input_tokens": 7, "output_tokens": 2},
        "cost": 0.5,
        "index": 12,
    }
    server.raw = sending(json.dumps(body))
    paths = {
        "context": "$.chunks[*].text",
        "sources": "$.cited",
        "tool_calls": "$.steps",
        "model": "$.model",
        "usage": "$.usage",
        "cost_usd": "$.cost",
        "versions": {"index": "$.index", "absent": "$.nope"},
    }
    reply = await http(reply=ANSWER | paths).call(HELLO)
    assert (reply.text, reply.body, reply.versions) == ("30 days", body, {"index": "12"})
    assert (reply.context, reply.sources) == (("a", "b"), ("faq.md",))
    assert reply.tool_calls == (ToolCall("search", {"q": 1}), ToolCall("rank"))
    assert (reply.identity.served, reply.identity.provenance) == (("m-2",), "reported")
    assert reply.usage == Usage(1, 7, 2, 0.5, reply.usage.seconds)


@pytest.mark.parametrize(("value", "text"), [(False, "false"), (0, "0"), ("", ""), ({}, "{}")])
async def test_false_zero_and_empty_are_replies(http, server, value, text):
    server.raw = sending(json.dumps({"answer": value}))
    reply = await http(reply=ANSWER).call(HELLO)
    assert (reply.text, reply.malformed) == (text, None)


@pytest.mark.parametrize("text", ["Paris", "false", "", '{"answer": "a", "error": "partial"}'])
async def test_with_no_path_the_text_is_the_whole_body(http, server, text):
    server.raw = sending(text, "text/html")
    reply = await http().call(HELLO)
    assert (reply.text, reply.body, reply.malformed) == (text, None, None)


@pytest.mark.parametrize("text", ["It is Paris.", '{"reply": "Paris"}', '{"answer": null}'])
async def test_a_reply_without_the_text_is_malformed(http, server, text):
    server.raw = sending(text)
    reply = await http(reply=ANSWER).call(HELLO)
    assert reply.malformed
    assert reply.text == text


@pytest.mark.parametrize("paths", [{}, ANSWER])
@pytest.mark.parametrize(
    "text",
    [
        "\n<!DOCTYPE html><title>Sign in</title>",
        '{"error": "index is down", "request_id": "r1", "answer": ""}',
        '{"status": "error", "message": "index is down"}',
        '{"errors": [{"message": "index is down"}], "data": null}',
    ],
)
async def test_a_200_with_a_page_or_an_error_body_is_an_error(http, server, text, paths):
    server.raw = sending(text)
    assert isinstance(await http(reply=paths).call(HELLO), CallError)


async def test_one_missing_route_does_not_stop_the_run_or_show_a_token(http, server):
    server.raw = lambda request: web.Response(status=404, text=f"No {request.path_qs}")
    error = await http("/hooks/0123456789abcdef0?key=hunter2").call(HELLO)
    assert (error.message, error.fatal) == ("HTTP 404 (No /hooks/[secret]?key=[secret])", False)


async def test_cookies_do_not_tie_attempts_together(build, server):
    server.raw = lambda _: web.Response(headers={"Set-Cookie": "session=1"})
    target = build(kind="http", url=f"http://localhost:{server.port}/")
    await target.call(HELLO)
    await target.call(HELLO)
    assert "Cookie" not in server.received[1].headers


PIECES = 'data: {"t": "Pa"}\n\n: ping\n\ndata: {"t": "ris"}\n\n'


@pytest.mark.parametrize(
    ("stream", "paths"),
    [
        ("data: Pa\r\n\r\ndata:ris\r\n\r\ndata: [DONE]", {}),
        ("data: Paris\n\nevent: done\n\n", {}),
        ("data: Paris\n\n", {"done": "close"}),
        ("data: Paris\n\ndata: FIN\n\n", {"done": "FIN"}),
        ('data: {"choices": [{"delta": {"content": "Paris"}, "finish_reason": "stop"}]}\n\n', {}),
        (PIECES + 'data: {"done": true}\n\n', {"text": "$.t"}),
        (PIECES + 'data: {"last": true}\n\n', {"text": "$.t", "done": "$.last"}),
    ],
)
async def test_an_event_stream_is_joined(http, server, stream, paths):
    server.raw = sending(stream, "text/event-stream")
    assert (await http(reply=paths).call(HELLO)).text == "Paris"


@pytest.mark.parametrize("end", ["", 'data: {"t": "!', "event: error\ndata: x\n\ndata: [DONE]\n\n"])
async def test_a_stream_that_breaks_off_is_an_error(http, server, end):
    server.raw = sending(PIECES + end, "text/event-stream")
    assert isinstance(await http(reply={"text": "$.t"}).call(HELLO), CallError)


async def test_a_dropped_connection_is_an_error_even_where_closing_ends_the_stream(http, server):
    async def drop(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(PIECES.encode())
        request.transport.close()
        return response

    server.raw = drop
    assert "before a whole reply" in (await http(reply={"done": "close"}).call(HELLO)).message


async def test_a_private_authority_is_trusted_only_when_named(build, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with ChatServer(ssl_context=context) as secure:
        secure.raw = sending("ok")
        assert "ca_file" in (await build(kind="http", url=secure.url).call(HELLO)).message
        assert (await build(kind="http", url=secure.url, ca_file="ca.pem").call(HELLO)).text == "ok"


async def test_a_refused_bearer_token_stops_the_run(http, server):
    server.raw = lambda request: web.Response(status=401, text=request.headers["Authorization"])
    error = await http(auth={"bearer_token": "hunter2"}).call(HELLO)
    assert (error.fatal, len(server.requests)) == (True, 1)
    assert error.message.endswith("(Bearer [secret])")


class Guarded:
    """A service behind OAuth that takes only the newest token."""

    def __init__(self, in_body=False, lifetime=3600):
        self.issued, self.valid, self.in_body, self.lifetime = 0, True, in_body, lifetime

    async def __call__(self, request):
        shown = request.headers.get("Authorization")
        if request.path != "/token":
            good = self.valid and shown == f"Bearer token-{self.issued}"
            return web.Response(text="ok") if good else web.Response(status=401)
        form = await request.post()
        in_header = shown == "Basic " + base64.b64encode(b"watch:hunter2").decode()
        known = form.get("client_secret") == "hunter2" if self.in_body else in_header
        if not known or (form["grant_type"], form["scope"]) != ("client_credentials", "a b"):
            return web.json_response({"error": f"invalid_client {dict(form)}"}, status=401)
        self.issued += 1
        return web.json_response(
            {"access_token": f"token-{self.issued}", "expires_in": self.lifetime}
        )


@pytest.fixture
def guarded(http, server):
    oauth = {"token_url": f"{server.origin}/token", "client_id": "watch", "scope": ["a", "b"]}
    return lambda secret="hunter2": http(auth={"oauth2": oauth | {"client_secret": secret}})


@pytest.mark.parametrize("in_body", [False, True])
async def test_calls_share_a_token_and_one_refresh(guarded, server, in_body):
    server.raw = service = Guarded(in_body)
    target = guarded()
    for issued in (1, 3):
        replies = await asyncio.gather(*(target.call(HELLO) for _ in range(8)))
        assert ({reply.text for reply in replies}, service.issued) == ({"ok"}, issued)
        service.issued += 1  # revokes the token


async def test_an_expired_token_is_replaced_before_use(guarded, server):
    server.raw = service = Guarded(lifetime="0")
    target = guarded()
    assert [(await target.call(HELLO)).usage.calls for _ in range(2)] == [1, 1]
    assert service.issued == 2


async def test_a_401_after_the_refresh_stops_the_run(guarded, server):
    server.raw = service = Guarded()
    service.valid = False
    assert (await guarded().call(HELLO)).fatal
    assert service.issued == 2


async def test_a_wrong_client_secret_stops_the_run_unseen(guarded, server):
    server.raw = Guarded()
    error = await guarded("wrong-one").call(HELLO)
    assert error.fatal
    assert "auth.oauth2" in error.message
    assert "wrong-one" not in error.message
