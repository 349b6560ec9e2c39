"""Who may see pages and use the API. Every route is guarded unless it is a probe."""

import re
from urllib.parse import urlsplit

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from driftwatch.network import is_loopback
from driftwatch.records.faults import UserError
from driftwatch.web import logins, probes
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import (
    SESSION_COOKIE,
    RefusedError,
    form_of,
    form_page,
    own_path,
    plain_page,
    refusal,
    see,
)

log = structlog.get_logger()

# Of the address that was bound: a reload may change `listen`, but moves no socket.
ON_LOOPBACK = web.AppKey("on_loopback", bool)

_OPEN = {route.handler for route in probes.routes if isinstance(route, web.RouteDef)}
_OWN_PAGE = re.compile(r"[a-z]+(/\w[\w.-]*)*(\?[!-~]*)?", re.ASCII)

routes = web.RouteTableDef()


def checks_its_own_token(handler: Handler) -> Handler:
    """For a route that takes a bearer token alone, and gives nothing to read."""
    _OPEN.add(handler)
    return handler


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.method not in ("GET", "HEAD") and _is_cross_site(request):
        raise RefusedError(403, "a change that another site asked for was refused")
    if request.match_info.handler in _OPEN:
        return await handler(request)
    token = await token_of(request)
    _check_host(request)
    logging_in = request.match_info.handler in (log_in, log_in_by_link)
    if logging_in or await _is_known(request, token):
        return await handler(request)
    if own_path(request).startswith("api/"):
        how = "send `Authorization: Bearer TOKEN`; `driftwatch login --token` prints the token"
        return _challenge(await refusal(request, 401, how))
    if request.method == "POST":
        return _login_form(request, await form_page(request))
    query = request.rel_url.raw_query_string
    asked = own_path(request) + (f"?{query}" if query else "")
    return _login_form(request, asked)


@routes.post("/login")
async def log_in(request: web.Request) -> web.Response:
    form, token = await form_of(request), await token_of(request)
    asked = str(form.get("next", ""))
    asked = asked if _OWN_PAGE.fullmatch(asked) else ""
    if logins.is_same(str(form.get("token", "")).strip(), token):
        return _logged_in(request, token, asked)
    log.warning("login_refused", remote=request.remote)
    return _login_form(request, asked, "That is not the token.")


@routes.get("/login")
async def log_in_by_link(request: web.Request) -> web.Response:
    code, token = request.query.get("code", ""), await token_of(request)
    if logins.is_valid_link(code, token, request.app[DAEMON].clock()):
        return _logged_in(request, token, "")
    if await _is_known(request, token):
        return see(request, "")
    return _login_form(request, "", code and "That link has expired, or is for another daemon.")


@routes.post("/logout")
async def log_out(request: web.Request) -> web.Response:
    daemon, cookie = request.app[DAEMON], request.cookies.get(SESSION_COOKIE, "")
    await logins.end(daemon.store, cookie, await token_of(request), daemon.clock())
    response = see(request, "")
    response.del_cookie(SESSION_COOKIE, path="")
    return response


async def token_of(request: web.Request) -> str:
    daemon = request.app[DAEMON]
    try:
        return await logins.token_of(daemon.project, daemon.store)
    except UserError as error:
        log.error("token_unreadable", problem=str(error))
        key = "web.token_file" if daemon.project.settings.web.token_file else "web.token"
        problem = f"`{key}` is empty, too short or cannot be read; the log says why"
        raise RefusedError(503, problem) from None


def has_bearer(request: web.Request, token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and logins.is_same(given.strip(), token)


def _logged_in(request: web.Request, token: str, asked: str) -> web.Response:
    # A form says where it came from. A link does not, so `public_url` says it.
    came_by = request.headers.get("Origin") or (_public_url(request) if _is_public(request) else "")
    response = see(request, asked)
    response.set_cookie(
        SESSION_COOKIE,
        logins.new_cookie(token, request.app[DAEMON].clock()),
        max_age=int(logins.LIFETIME.total_seconds()),
        path="",  # the browser then keeps it to the folder of /login, prefix and all
        httponly=True,
        samesite="Lax",  # a link from Slack must bring it along
        secure=came_by.startswith("https:"),
    )
    return response


def _check_host(request: web.Request) -> None:
    """Keeps out a web site whose name is made to resolve to loopback."""
    if request.app[ON_LOOPBACK] and not is_loopback(_host(request)) and not _is_public(request):
        raise RefusedError(403, "this host name is neither localhost nor that of `public_url`")


def _is_public(request: web.Request) -> bool:
    return _host(request) == urlsplit(_public_url(request)).hostname


def _is_cross_site(request: web.Request) -> bool:
    """Browsers send Sec-Fetch-Site over HTTPS and to loopback, and Origin with every POST."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    if (origin := request.headers.get("Origin")) is None:
        return False
    own = (request.headers.get("Host"), urlsplit(_public_url(request)).netloc.lower() or None)
    return origin.partition("://")[2] not in own


async def _is_known(request: web.Request, token: str) -> bool:
    if has_bearer(request, token):
        return True
    daemon, cookie = request.app[DAEMON], request.cookies.get(SESSION_COOKIE, "")
    return await logins.is_valid(daemon.store, cookie, token, daemon.clock())


def _public_url(request: web.Request) -> str:
    return request.app[DAEMON].project.settings.public_url or ""


def _host(request: web.Request) -> str:
    try:
        return urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
    except ValueError:
        return ""


def _login_form(request: web.Request, asked: str, wrong: str = "") -> web.Response:
    interrupted = "?unsaved=" in asked  # the login had ended when a form was sent
    return _challenge(
        plain_page(request, "login", 401, asked=asked, wrong=wrong, interrupted=interrupted)
    )


def _challenge(response: web.Response) -> web.Response:
    response.headers["WWW-Authenticate"] = 'Bearer realm="driftwatch"'
    return response
