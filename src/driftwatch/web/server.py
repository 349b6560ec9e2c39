"""The daemon's HTTP server."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from driftwatch.app.daemon.daemon import Daemon
from driftwatch.engine.config.settings import parse_listen
from driftwatch.network import http_address, is_loopback
from driftwatch.records.faults import StoreError, UserError
from driftwatch.web import access, actions, api, calibration, grading, otlp, pages, probes, traffic
from driftwatch.web.render import content_policy
from driftwatch.web.responses import PREFIX, RefusedError, prefix_of, refusal

log = structlog.get_logger()

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would have no Origin
    "X-Content-Type-Options": "nosniff",
}


def application(daemon: Daemon) -> web.Application:
    app = web.Application(middlewares=[_answering, access.guard])
    app[probes.DAEMON] = daemon
    app[access.ON_LOOPBACK] = is_loopback(parse_listen(daemon.project.settings.listen)[0])
    app[PREFIX] = prefix_of(daemon)
    app[otlp.IN_FLIGHT] = Counter()
    app[grading.GRADINGS] = {}
    app.on_shutdown.append(grading.stop_gradings)
    app.add_routes(probes.routes)
    for prefix in dict.fromkeys(("", app[PREFIX])):
        for module in (access, pages, actions, calibration, traffic, api, otlp):
            app.add_routes(
                web.route(route.method, prefix + route.path, route.handler)
                for route in module.routes
                if isinstance(route, web.RouteDef)
            )
    return app


@web.middleware
async def _answering(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path == request.app[PREFIX]:  # relative links need the closing slash
        return web.Response(status=307, headers={"Location": f"{request.app[PREFIX]}/"})
    try:
        response = await handler(request)
    except RefusedError as error:
        response = await refusal(request, error.status, str(error))
    except UserError as error:
        response = await refusal(request, 409, str(error))
    except StoreError as error:
        log.error("request_failed", problem=str(error))
        response = await refusal(request, 503, "the store is failing; the log says why")
    except web.HTTPClientError as error:
        response = await refusal(request, error.status, error.reason.lower())
        response.headers.update({"Allow": error.headers["Allow"]} if error.status == 405 else {})
    response.headers.update(_HEADERS)
    response.headers["Content-Security-Policy"] = f"{content_policy()}; frame-ancestors 'none'"
    return response


@asynccontextmanager
async def listening(daemon: Daemon) -> AsyncIterator[str]:
    """Gives the server's own address, which tells the port where `listen` asks for any."""
    listen = daemon.project.settings.listen
    host, port = parse_listen(listen)
    runner = web.AppRunner(application(daemon), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(
                f"cannot listen on {listen}: {error.strerror}; "
                "set `listen` or DRIFTWATCH_LISTEN to a free address"
            ) from None
        url = http_address(host, runner.addresses[0][1])
        log.info("listening", url=url)
        yield url
    finally:
        await runner.cleanup()
