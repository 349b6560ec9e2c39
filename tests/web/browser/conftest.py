"""One Chromium serves all these tests, so they run in one event loop."""

import pytest_asyncio
from playwright.async_api import expect

from tests.support.browser import chromium, tab

expect.set_options(timeout=30_000)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with chromium() as started:
        yield started


@pytest_asyncio.fixture(loop_scope="session")
async def page(browser):
    async with tab(browser) as opened:
        yield opened
