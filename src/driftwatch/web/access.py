"""Who may see pages and use the API. Every route is guarded unless it is a probe."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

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
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host")
_OWN_PAGE = re.compile(r"[a-z]+(/\w[\w.-]*)*(\?[!-~]*)?", re.ASCII)
_SET_A_TOKEN = "set `web.token` or `web.token_file` in the config"

routes = web.RouteTableDef()


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.match_info.handler in _OPEN:
        return await handler(request)
    token = _token(request)
    _check_host(request, token)
    if request.method not in ("GET", "HEAD") and _is_cross_site(request):
        raise RefusedError(403, "a change that another site asked for was refused")
    if not token or request.match_info.handler is log_in or await _is_known(request, token):
        return await handler(request)
    if own_path(request).startswith("api/"):
        how = "send the token as `Authorization: Bearer TOKEN`"
        return _challenge(await refusal(request, 401, how))
    if request.method == "POST":
        return _login_form(request, await form_page(request), wrong=False)
    query = request.rel_url.raw_query_string
    asked = own_path(request) + (f"?{query}" if query else "")
    return _login_form(request, asked, wrong=False)


@routes.post("/login")
async def log_in(request: web.Request) -> web.Response:
    form, token = await form_of(request), _token(request)
    asked = str(form.get("next", ""))
    asked = asked if _OWN_PAGE.fullmatch(asked) else ""
    if token and not logins.is_same(str(form.get("token", "")).strip(), token):
        log.warning("login_refused", remote=request.remote)
        return _login_form(request, asked, wrong=True)
    response = see(request, asked)
    if token:
        response.set_cookie(
            SESSION_COOKIE,
            logins.new_cookie(token, request.app[DAEMON].clock()),
            max_age=int(logins.LIFETIME.total_seconds()),
            path="",  # the browser then keeps it to the folder of /login, prefix and all
            httponly=True,
            samesite="Lax",  # a link from Slack must bring it along
            secure=request.headers.get("Origin", "").startswith("https:"),
        )
    return response


@routes.get("/login")
async def logged_in(request: web.Request) -> web.Response:
    """The guard shows the form to whoever needs it."""
    return see(request, "")


@routes.post("/logout")
async def log_out(request: web.Request) -> web.Response:
    if token := _token(request):
        daemon, cookie = request.app[DAEMON], request.cookies.get(SESSION_COOKIE, "")
        await logins.end(daemon.store, cookie, token, daemon.clock())
    response = see(request, "")
    response.del_cookie(SESSION_COOKIE, path="")
    return response


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _token(request: web.Request) -> str | None:
    project = request.app[DAEMON].project
    try:
        return project.web_token()
    except UserError as error:
        log.error("token_unreadable", problem=str(error))
        key = "web.token_file" if project.settings.web.token_file else "web.token"
        raise RefusedError(503, f"`{key}` is empty or cannot be read; the log says why") from None


def _check_host(request: web.Request, token: str | None) -> None:
    """A site whose name is made to resolve to loopback would otherwise read open pages."""
    if not request.app[ON_LOOPBACK]:
        if not token:
            raise RefusedError(403, f"pages and the API are off on this address; {_SET_A_TOKEN}")
        return
    host = _host_in(f"//{request.headers.get('Host', '')}")
    if token:
        if not is_loopback(host) and not (host and host == _host_in(_public_url(request))):
            raise RefusedError(403, "this host name is neither localhost nor that of `public_url`")
    elif not is_loopback(host) or any(name in request.headers for name in _PROXY_HEADERS):
        raise RefusedError(403, f"only localhost is served; for a proxy, {_SET_A_TOKEN}")


def _is_cross_site(request: web.Request) -> bool:
    """Browsers send Sec-Fetch-Site over HTTPS and to loopback, and Origin with every POST."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    if (origin := request.headers.get("Origin")) is None:
        return False
    own = (request.headers.get("Host"), urlsplit(_public_url(request)).netloc.lower() or None)
    return origin.partition("://")[2] not in own


async def _is_known(request: web.Request, token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and logins.is_same(given.strip(), token):
        return True
    daemon, cookie = request.app[DAEMON], request.cookies.get(SESSION_COOKIE, "")
    return await logins.is_valid(daemon.store, cookie, token, daemon.clock())


def _public_url(request: web.Request) -> str:
    return request.app[DAEMON].project.settings.public_url or ""


def _host_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _login_form(request: web.Request, asked: str, *, wrong: bool) -> web.Response:
    interrupted = "?unsaved=" in asked  # the login had ended when a form was sent
    return _challenge(
        plain_page(request, "login", 401, asked=asked, wrong=wrong, interrupted=interrupted)
    )


def _challenge(response: web.Response) -> web.Response:
    response.headers["WWW-Authenticate"] = 'Bearer realm="driftwatch"'
    return response
