"""The routes that machines poll. They need no token and hold no case text."""

from aiohttp import web

from driftwatch.app.daemon.daemon import Daemon
from driftwatch.records.faults import StoreError
from driftwatch.web.metrics import CONTENT_TYPE, exposition

DAEMON = web.AppKey("daemon", Daemon)

routes = web.RouteTableDef()


@routes.get("/healthz")
async def healthz(request: web.Request) -> web.Response:
    """The process answers. No provider or database has a say: a restart would fix neither."""
    return web.Response(text="ok\n")


@routes.get("/readyz")
async def readyz(request: web.Request) -> web.Response:
    daemon = request.app[DAEMON]
    if not daemon.watchers or daemon.store_problem:
        why = "the store is failing" if daemon.store_problem else "starting"
        return web.Response(status=503, text=f"not ready: {why}\n")
    return web.Response(text="ready\n")


@routes.get("/metrics")
async def metrics(request: web.Request) -> web.Response:
    daemon = request.app[DAEMON]
    failing = web.Response(status=503, text="the store is failing\n")
    if daemon.store_problem:  # it may still be read, but a daemon that cannot write cannot page
        return failing
    destinations = {
        name: watcher.messaging.routing.names_for(name) for name, watcher in daemon.watchers.items()
    }
    try:
        body = await daemon.store.reading(lambda s: exposition(s, destinations, daemon.clock()))
    except StoreError:
        return failing
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE})
