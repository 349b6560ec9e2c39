"""The rules that every destination keeps."""

import asyncio
import os
import ssl
import subprocess
import sys
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import trustme
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from driftwatch.network import proxy_for
from driftwatch.notify.delivery import Deferred, Delivered, Refused
from driftwatch.notify.heartbeat import ping
from tests.notify.samples import PAGE, Receiver, routing, send
from tests.support.programs import free_port
from tests.support.slack_server import SlackServer

WAYS = {
    "slack webhook": lambda url: {"slack": {"webhook_url": url}},
    "slack bot": lambda url: {"slack": {"bot_token": "hunter2", "channel": "#a", "api_url": url}},
    "alertmanager": lambda url: {"alertmanager": {"url": url}},
    "webhook": lambda url: {"webhook": {"url": url}},
}


@pytest.fixture(params=WAYS)
def at(request):
    return lambda url: WAYS[request.param](f"{url}/hunter2")


@pytest.mark.parametrize("status", [302, 307])
async def test_no_redirect_is_followed(at, status):
    with Receiver() as elsewhere, Receiver(status, {"Location": elsewhere.url}) as first:
        outcome = await send(PAGE, **at(first.url))
    assert isinstance(outcome, Refused)
    assert "redirect" in outcome.reason
    assert (len(first.requests), elsewhere.requests) == (1, [])


async def test_a_server_that_is_down_defers(at):
    outcome = await send(PAGE, **at(f"http://127.0.0.1:{free_port()}"))
    assert isinstance(outcome, Deferred)
    assert "connection refused" in outcome.reason
    assert "hunter2" not in outcome.reason


async def test_a_server_that_hangs_up_defers_after_one_try(at):
    with Receiver() as server:
        server.reply = None
        assert isinstance(await send(PAGE, **at(server.url)), Deferred)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("status", "kind"), [(401, Refused), (404, Refused), (503, Deferred)])
async def test_a_reason_repeats_nothing_that_the_server_said(at, status, kind):
    with Receiver(status, text="Cannot POST /hunter2") as server:
        outcome = await send(PAGE, **at(server.url))
    assert isinstance(outcome, kind)
    assert f"HTTP {status}" in outcome.reason
    assert "hunter2" not in outcome.reason


async def test_an_address_that_cannot_be_used_is_refused(at):
    outcome = await send(PAGE, **at("http://127.0.0.1:99999"))
    assert isinstance(outcome, Refused)
    assert "hunter2" not in outcome.reason


async def test_a_private_certificate_is_trusted_only_through_ssl_cert_file(tmp_path):
    async def accept(_):
        return web.Response()

    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = RawTestServer(accept, host="127.0.0.1")
    await server.start_server(ssl=context)
    async with server:
        url = f"https://127.0.0.1:{server.port}"
        outcome = await send(PAGE, webhook={"url": url})
        script = f"import asyncio, {ping.__module__} as h; print(asyncio.run(h.ping({url!r})))"
        problem = await asyncio.to_thread(
            subprocess.check_output,
            [sys.executable, "-c", script],
            env=os.environ | {"SSL_CERT_FILE": str(tmp_path / "ca.pem")},
        )
    assert isinstance(outcome, Deferred)
    assert "SSL_CERT_FILE" in outcome.reason
    assert problem == b"None\n"


async def test_a_reload_in_the_middle_of_a_send_defers_it():
    with SlackServer() as slack:
        slack.failure = "silence"
        routes = routing({"webhook_url": slack.webhook_url})
        sending = asyncio.create_task(routes.notifier("slack").send(PAGE, None))
        while not (slack.requests or sending.done()):
            await asyncio.wait([sending], timeout=0.01)
        await routes.aclose()
        assert isinstance(await sending, Deferred)


@pytest.mark.parametrize(
    ("header", "wait"), [("30", 30), ("1.5", 1.5), ("99999999", 3600), ("-1", None), ("nan", None)]
)
async def test_retry_after_is_passed_on_within_reason(header, wait):
    with Receiver(429, {"Retry-After": header}) as server:
        assert (await send(PAGE, webhook={"url": server.url})).retry_after == wait


async def test_retry_after_can_be_a_date():
    then = format_datetime(datetime.now(UTC) + timedelta(minutes=10), usegmt=True)
    with Receiver(503, {"Retry-After": then}) as server:
        assert 500 < (await send(PAGE, webhook={"url": server.url})).retry_after <= 600


@pytest.mark.parametrize(
    ("section", "key"),
    [("slack", "webhook_url_file"), ("alertmanager", "url_file"), ("webhook", "url_file")],
)
async def test_a_secret_file_is_waited_for_and_read_afresh(tmp_path, section, key):
    file = tmp_path / "secret"
    with Receiver(text="ok") as server:
        async with aclosing(routing(**{section: {key: file}})) as routes:
            notifier = routes.notifier(section)
            assert key in (await notifier.send(PAGE, None)).reason
            for content in ("", "hunter2", f"{server.url}/hunter2\n{server.url}"):
                file.write_text(content)
                outcome = await notifier.send(PAGE, None)
                assert isinstance(outcome, Deferred)
                assert "hunter2" not in outcome.reason
            for name in ("old", "new"):
                file.write_bytes(f"\ufeff{server.url}/{name}\r\n".encode())
                assert await notifier.send(PAGE, None) == Delivered()
    assert [path[:4] for _, path, *_ in server.requests] == ["/old", "/new"]


async def test_this_machine_is_reached_without_the_proxy(at, monkeypatch):
    with Receiver() as proxy, Receiver() as server:
        for name in ("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "")
        await send(PAGE, **at(server.url))
    assert (len(proxy.requests), len(server.requests)) == (0, 1)


def test_other_hosts_get_the_proxy_unless_excepted(monkeypatch):
    monkeypatch.setenv("https_proxy", "127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", ".inside.example")
    assert proxy_for("https://outside.example/a") == "http://127.0.0.1:3128"
    assert proxy_for("https://alerts.inside.example/a") is None
