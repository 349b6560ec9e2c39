"""What every page and API route shares: where it stands, how it answers and how it refuses."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar
from urllib.parse import unquote, urlsplit

from aiohttp import web

from driftwatch.app.daemon.daemon import Daemon
from driftwatch.app.reports.search import CaseFilter, Result
from driftwatch.app.watcher import Watcher
from driftwatch.engine.config.watch import Watch
from driftwatch.records.codec import SCHEMA_VERSION
from driftwatch.records.incidents import Incident
from driftwatch.records.names import environment_of, suite_of
from driftwatch.records.runs import Run
from driftwatch.records.text import excerpt, printable
from driftwatch.store.session import Session
from driftwatch.web import way_back
from driftwatch.web.probes import DAEMON
from driftwatch.web.render import render

T = TypeVar("T")

PREFIX = web.AppKey("prefix", str)  # the path of `public_url`, for a proxy that passes it on
SESSION_COOKIE, NAME_COOKIE = "driftwatch_session", "driftwatch_name"
LONGEST_NAME = 80

_LONGEST_SEARCH = 200


class RefusedError(Exception):
    """Becomes a page, or JSON under /api."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def missing(what: str, name: object) -> NoReturn:
    raise RefusedError(404, f"there is no {what} {excerpt(str(name), 80)}")


def prefix_of(daemon: Daemon) -> str:
    return urlsplit(daemon.project.settings.public_url or "").path.rstrip("/")


def own_path(request: web.Request) -> str:
    """From the overview, as in `incidents/3`."""
    path, prefix = request.rel_url.raw_path, request.app[PREFIX]
    return path.removeprefix(f"{prefix}/" if path.startswith(f"{prefix}/") else "/")


def root_of(request: web.Request) -> str:
    """Links are relative, so they hold under any host name and behind any proxy."""
    prefix = prefix_of(request.app[DAEMON])
    if prefix and request.rel_url.raw_path == "/":
        # A proxy that strips the prefix hides whether the browser's address ends in a slash.
        return f"{prefix}/"
    return "../" * own_path(request).count("/") or "./"


async def page(
    request: web.Request, template: str, view: Callable[[Session], Mapping[str, Any]]
) -> web.Response:
    """Read and render off the event loop, which has runs to make."""
    common = _common(request)
    store = request.app[DAEMON].store
    return _html(await store.reading(lambda session: render(template, **common, **view(session))))


def plain_page(request: web.Request, template: str, status: int, **values: Any) -> web.Response:
    """One that needs no store."""
    return _html(render(template, **_common(request), **values), status)


def see(request: web.Request, path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": root_of(request) + path})


def answer(fields: Mapping[str, Any], status: int = 200) -> web.Response:
    return web.json_response({"schema_version": SCHEMA_VERSION, **fields}, status=status)


async def refusal(request: web.Request, status: int, message: str) -> web.Response:
    if own_path(request).startswith("api/"):
        return answer({"error": message}, status)
    root = root_of(request)
    if request.method == "POST":
        back = root + await form_page(request)
    else:
        back = way_back.referring_page(request) or root + way_back.page_above(own_path(request))
    return plain_page(request, "problem", status, message=message, code=status, back=back)


async def form_page(request: web.Request) -> str:
    """The page to go back to, when a form that was sent from it is not saved."""
    try:
        form = await form_of(request)
    except (RefusedError, web.HTTPRequestEntityTooLarge):
        form = {}
    return way_back.page_of_form(own_path(request), request.query, form)


def person_of(request: web.Request) -> str:
    """The name last typed in this browser. It is a convenience, and proves nothing."""
    return excerpt(unquote(request.cookies.get(NAME_COOKIE, "")), LONGEST_NAME)


def watcher_of(request: web.Request, name: str | None = None) -> Watcher:
    name, watchers = name or request.match_info["watch"], request.app[DAEMON].watchers
    if not watchers:
        raise RefusedError(503, "the daemon is starting; try again in a moment")
    if name in (project := request.app[DAEMON].project).settings.watches:
        name = project.main_environment(name)
    return watchers.get(name) or missing("watch in this daemon named", name)


def watch_names_of(request: web.Request, watch: str, environment: str) -> list[str]:
    """This daemon's watches of that name and environment. An empty name stands for any."""
    found = list(request.app[DAEMON].watchers)
    if watch:
        watcher_of(request, watch)
        found = [name for name in found if watch in (name, suite_of(name))]
    found = [name for name in found if environment in ("", environment_of(name))]
    return found or missing("environment in this daemon named", environment)


def watch_if_any(request: web.Request, name: str) -> Watch | None:
    """History outlives a watch's removal from the config."""
    watcher = request.app[DAEMON].watchers.get(name)
    return watcher.watch if watcher else None


def run_of(request: web.Request, session: Session) -> Run:
    run_id = request.match_info["run"]
    return session.runs.get(printable(run_id)) or missing("run", run_id)


def incident_of(request: web.Request, session: Session) -> Incident[object]:
    number = int(request.match_info["incident"])
    return session.incidents.get(number) or missing("incident", number)


async def form_of(request: web.Request) -> Mapping[str, Any]:
    try:
        return await request.post()
    except (ValueError, LookupError, web.HTTPUnsupportedMediaType):
        raise RefusedError(400, "the form cannot be read") from None


def chosen(values: Mapping[str, Any], name: str, choices: Mapping[str, T]) -> T | None:
    return required(values, name, choices) if name in values else None


def required(values: Mapping[str, Any], name: str, choices: Mapping[str, T]) -> T:
    if not isinstance(value := values.get(name), str) or value not in choices:
        raise RefusedError(400, f"`{name}` must be one of {', '.join(choices)}")
    return choices[value]


def number_of(request: web.Request, name: str, default: int, most: int = 10**6) -> int:
    text = request.query.get(name, str(default))
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise RefusedError(400, f"`{name}` must be a number from 1 to {most:,}")
    return int(text)


def filter_of(request: web.Request) -> CaseFilter:
    query = request.query
    if len(text := query.get("q", "").strip()) > _LONGEST_SEARCH:
        raise RefusedError(400, f"a search may be up to {_LONGEST_SEARCH} characters long")
    results = {each.value: each for each in Result}
    result = required(query, "result", results) if query.get("result") else None
    return CaseFilter(text, query.get("category", ""), result)


def _common(request: web.Request) -> dict[str, Any]:
    return {
        "root": root_of(request),
        "at_overview": not own_path(request),
        "unsaved": request.query.get("unsaved") if request.method == "GET" else None,
        "now": request.app[DAEMON].clock(),
        "logged_in": SESSION_COOKIE in request.cookies,
        "person": person_of(request),
    }


def _html(text: str, status: int = 200) -> web.Response:
    response = web.Response(text=text, status=status, content_type="text/html")
    response.enable_compression()
    return response
