import os
import pty
import re
import subprocess
import urllib.request
from datetime import timedelta

import pytest

from driftwatch.engine.config.project import load_project
from driftwatch.web import logins
from tests.support.chat_server import ChatServer
from tests.support.commands import COMMAND
from tests.support.projects import Folder, numbered_cases
from tests.support.timeline import timeline
from tests.web.site import fall, site

TOKEN = "the-right-token-is-long"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PROBES = {"/metrics", "/healthz", "/readyz"}


@pytest.fixture
async def line(tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        yield line


def guarded(web, line):
    """Every route that the application has, so that a new one cannot be forgotten."""
    values = {"watch": "bot", "incident": 1, "run": line.incidents()[0].finding.run_id}
    routes = {(r.method, r.resource.canonical.format(**values)) for r in web.app.router.routes()}
    assert len(routes) > 30
    return sorted(route for route in routes if route[1] not in PROBES)


async def log_in(web, token=TOKEN, to="", **options):
    return await web.ask("POST", "/login", data={"token": token, "next": to}, **options)


def session_of(response):
    return {"Cookie": f"driftwatch_session={response.cookies['driftwatch_session'].value}"}


@pytest.mark.parametrize("listen", ["127.0.0.1:9464", "0.0.0.0:9464"])
async def test_each_guarded_route_refuses_a_missing_or_wrong_token(line, listen):
    line.folder.config |= {"listen": listen, "web": {"token": TOKEN}}
    wrong = [
        {},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer "},
        {"Authorization": "Bearer é"},
        {"Authorization": TOKEN},
        {"Cookie": "driftwatch_session=9999999999.00"},
        {"Cookie": f"driftwatch_session={TOKEN}"},
    ]
    async with site(line) as web:
        for method, path in guarded(web, line):
            for headers in wrong:
                response = await web.ask(method, path, headers=headers)
                assert response.status == 401, (method, path, headers)
                assert "fell" not in response.content_text
            if method == "GET":
                assert (await web.ask(method, path, headers=BEARER)).status not in (401, 403, 500)
        for path in PROBES:
            await web.text(path)
    assert line.incidents()[0].acknowledged_by is None
    assert line.read(lambda session: session.runs.active()) == []


@pytest.mark.parametrize("listen", ["127.0.0.1:9464", ":9464", "[::]:9464"])
async def test_with_no_token_set_only_the_probes_answer_a_stranger(line, listen):
    line.folder.config["listen"] = listen
    async with site(line, logged_in=False) as web:
        for method, path in guarded(web, line):
            assert (await web.ask(method, path)).status == 401, path
        assert "driftwatch login" in await web.text("/", 401)
        for path in PROBES:
            await web.text(path)


async def test_a_link_logs_in_on_every_replica_until_it_expires(line):
    token = await logins.token_of(load_project(line.folder.path), line.store)
    link = logins.new_link("", token, line.now)
    assert token not in link
    async with site(line, logged_in=False) as web, site(line, logged_in=False) as replica:
        session = session_of(await web.ask("GET", link))
        await replica.text("/", headers=session)
        await replica.text("/api/status", headers={"Authorization": f"Bearer {token}"})
        as_cookie = {"Cookie": f"driftwatch_session={link.partition('=')[2]}"}
        await web.text("/", 401, headers=as_cookie)
        await web.text(link[:-1], 401)
        line.now += timedelta(minutes=16)
        assert "expired" in await web.text(link, 401)
        await web.text("/", headers=session)


async def test_the_public_host_is_served_once_there_is_a_token(line):
    line.folder.config |= {"public_url": "https://watch.example.com", "web": {"token": TOKEN}}
    async with site(line) as web:
        await web.text("/", headers={"Host": "watch.example.com", **BEARER})
        await web.text("/", 401, headers={"Host": "watch.example.com"})
        await web.text("/", 403, headers={"Host": "other.example.com", **BEARER})


async def test_another_site_can_change_nothing(line):
    foreign = [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "https://other.example.com"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ]
    async with site(line) as web:
        for path in (path for method, path in guarded(web, line) if method == "POST"):
            for headers in foreign:
                assert (await web.ask("POST", path, headers=headers)).status == 403, path
        await web.text("/incidents/1/ack", 405)
        assert line.incidents()[0].acknowledged_by is None
        await web.ask("POST", "/incidents/1/ack", headers={"Origin": web.url})
    assert line.incidents()[0].acknowledged_by == "on-call"


async def test_a_session_ends_after_thirty_days_or_with_its_token(line):
    file = line.folder.root / "token"
    file.write_text(f"{TOKEN}\n")
    line.folder.config["web"] = {"token_file": "token"}
    async with site(line) as web:
        assert "not the token" in (await log_in(web, "wrong")).content_text
        response = await log_in(web, f" {TOKEN} ")
        cookie = response.headers["Set-Cookie"]
        assert "HttpOnly" in cookie
        assert TOKEN not in cookie
        await web.text("/", headers=session_of(response))
        line.now += timedelta(days=31)
        await web.text("/", 401, headers=session_of(response))

        session = session_of(await log_in(web))
        await web.text("/", headers=session)
        file.write_text("a-new-token-as-long")
        await web.text("/", 401, headers=session)
        await web.text("/", 401, headers=BEARER)
        await web.text("/", headers={"Authorization": "Bearer a-new-token-as-long"})
        file.write_text("")
        await web.text("/", 503)


async def test_a_logout_ends_that_login_alone_on_every_replica(line):
    line.folder.config["web"] = {"token": TOKEN}
    async with site(line) as web:
        ended, other = session_of(await log_in(web)), session_of(await log_in(web))
        await web.ask("POST", "/logout", headers=ended)
    async with site(line) as replica:
        await replica.text("/api/status", 401, headers=ended)
        await replica.text("/", headers=other)


async def test_a_login_returns_to_the_page_asked_for_and_to_no_other_site(line):
    line.folder.config["web"] = {"token": TOKEN}
    async with site(line) as web:
        form = await web.text("/watches/bot?tier=full", 401)
        asked = re.search(r'name="next" value="(.*?)"', form)[1]
        assert (await log_in(web, to=asked)).headers["Location"] == "./watches/bot?tier=full"
        for elsewhere in ("//example.com", "https://example.com", "runs/../../x", "runs\r\nX: y"):
            assert (await log_in(web, to=elsewhere)).headers["Location"] == "./"


async def test_every_answer_carries_a_strict_content_policy(line):
    async with site(line) as web:
        for path in ("/", "/incidents/1", "/api/status", "/nothing"):
            headers = (await web.ask("GET", path)).headers
            policy = headers["Content-Security-Policy"]
            assert policy.startswith("default-src 'none'")
            assert "frame-ancestors 'none'" in policy
            assert "unsafe" not in policy
            assert headers["X-Content-Type-Options"] == "nosniff"


def test_serve_on_a_terminal_and_login_each_print_a_link_that_the_log_never_holds(tmp_path):
    def overview(link):
        browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
        with browser.open(link, timeout=30) as page:
            return page.read().decode()

    with ChatServer() as server:
        project = Folder(tmp_path, server, numbered_cases(2))
        screen, terminal = pty.openpty()
        daemon = subprocess.Popen(
            [*COMMAND, "serve"], cwd=tmp_path, stdout=terminal, stderr=subprocess.PIPE, text=True
        )
        os.close(terminal)
        try:
            with os.fdopen(screen) as shown:
                assert "Log out" in overview(shown.readline().split()[-1])
            assert "Log out" in overview(project.run("login").stdout.strip())
            token = project.run("login", "--token").stdout.strip()
        finally:
            daemon.terminate()
            log = daemon.communicate(timeout=30)[1]
    assert "listening" in log
    assert "code=" not in log
    assert token not in log


@pytest.mark.parametrize("command", ["validate", "serve", "login"])
def test_a_token_short_enough_to_guess_is_refused(tmp_path, command):
    with ChatServer() as server:
        project = Folder(tmp_path, server, numbered_cases(2))
        project.config["web"] = {"token": "hunter2"}
        project.save()
        said = project.run(command, status=2).stderr
    assert "short enough to guess" in said
    assert "hunter2" not in said
