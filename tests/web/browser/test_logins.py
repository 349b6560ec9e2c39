"""Logging in and out, also behind a proxy."""

import ssl
from contextlib import asynccontextmanager

import pytest
import trustme
from aiohttp import web as server
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.support.browser import tab
from tests.support.programs import free_port
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline
from tests.web.site import log_in, site

pytestmark = pytest.mark.asyncio(loop_scope="session")

_OF_ONE_HOP = {"content-encoding", "content-length", "transfer-encoding", "connection"}


@asynccontextmanager
async def tls_proxy(web, port, prefix):
    """It strips the prefix. Gives the list of requests that were sent outside it."""
    outside = []

    async def pass_on(request):
        if not request.raw_path.startswith(prefix):
            outside.append(request.raw_path)
            raise server.HTTPNotFound
        path = "/" + request.raw_path.removeprefix(prefix).lstrip("/")
        headers = {**request.headers, "X-Forwarded-For": "127.0.0.1", "Accept-Encoding": "gzip"}
        answer = await web.ask(request.method, path, headers=headers, data=await request.read())
        kept = [(k, v) for k, v in answer.headers.items() if k.lower() not in _OF_ONE_HOP]
        return server.Response(
            status=answer.status, headers=kept, body=answer.content_text.encode()
        )

    app, context = server.Application(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    app.router.add_route("*", "/{path:.*}", pass_on)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    proxy = TestServer(app, host="127.0.0.1", port=port)
    await proxy.start_server(ssl=context)
    try:
        yield outside
    finally:
        await proxy.close()


@pytest.mark.parametrize("in_public_url", [True, False])
async def test_a_sub_path_with_no_last_slash_logs_in_and_out_behind_a_tls_proxy(
    browser, tmp_path, in_public_url
):
    port = free_port()
    address = f"https://127.0.0.1:{port}/evals"
    async with timeline(tmp_path, numbered_cases(2)) as line:
        line.folder.config["web"] = {"token": "open sesame, please"}
        line.folder.config |= {"public_url": address} if in_public_url else {}
        await line.approve()
        async with (
            site(line) as web,
            tls_proxy(web, port, "/evals") as outside,
            # Where the config does not name the sub-path, only the script can find it.
            tab(browser, ignore_https_errors=True, java_script_enabled=not in_public_url) as page,
        ):
            await page.goto(address, wait_until="commit")
            await expect(page).to_have_url(address if in_public_url else f"{address}/")
            await log_in(page, "open sesame, please")
            await expect(page.locator("h1")).to_have_text("All is at baseline")
            (cookie,) = await page.context.cookies()
            assert (cookie["secure"], cookie["path"]) == (True, "/evals")

            copied = {"Cookie": f"{cookie['name']}={cookie['value']}"}
            await web.text("/api/status", headers=copied)
            await page.get_by_role("button", name="Log out").click()
            await expect(page.locator("h1")).to_have_text("Log in")
            await web.text("/api/status", 401, headers=copied)
            assert outside == []


async def test_an_empty_token_leaves_no_page_open(page, tmp_path):
    async with timeline(tmp_path, numbered_cases(2)) as line:
        await line.load()
        for empty in ({"token": ""}, {"token": " "}, {"token": None}, {"token_file": None}):
            line.folder.config["web"] = empty
            async with site(line) as web:
                assert (await page.goto(web.url)).status == 503
                await expect(page.locator("#problem")).to_contain_text("is empty")
                await web.text("/api/status", 503, headers={"Authorization": "Bearer "})
                await web.text("/healthz")
