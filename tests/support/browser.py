"""Real Chromium, kept from contacting anything but the pages that a test opens."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.support.programs import find_program

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

# Until `set_clock`, it runs so fast that a test's quick presses are never taken for a double click.
_CLOCK = "{ const real = Date.now; Date.now = () => Number(localStorage.now ?? real() * 1000) }"

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


@asynccontextmanager
async def chromium():
    program = find_program("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=_QUIET)
        try:
            yield browser
        finally:
            await browser.close()


@asynccontextmanager
async def tab(browser, **context):
    """A page in a fresh profile. A script's error, or what the policy blocks, fails the test."""
    page = await browser.new_page(**context)
    complaints = []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda said: "Policy" in said.text and complaints.append(said.text))
    await page.add_init_script(_CLOCK)
    try:
        yield page
    finally:
        await page.close()
    assert complaints == []


async def set_clock(page, milliseconds):
    """Stop the clock by which pages tell a double click from two clicks."""
    await page.evaluate("at => { localStorage.now = at }", milliseconds)


async def look_again(page):
    """Come back to the tab, so that a live page updates now and not at its next turn."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


async def press(page, key):
    """A key that leads to another page. Gives that page's HTML."""
    await page.evaluate("document.getElementById('main').dataset.left = ''")
    await page.keyboard.press(key)
    await page.wait_for_selector("#main:not([data-left])")
    await page.wait_for_load_state()
    return await page.content()
