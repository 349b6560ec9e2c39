"""The pages that only read."""

from typing import Any

from aiohttp import web

from driftwatch.records.cases import Tier
from driftwatch.store.session import Session
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import (
    chosen,
    filter_of,
    incident_of,
    missing,
    number_of,
    page,
    run_of,
    watch_if_any,
    watcher_of,
)
from driftwatch.web.views import incidents, runs, watches

TIERS = {tier.value: tier for tier in Tier}
INCIDENT = r"incidents/{incident:[0-9]{1,10}}"

routes = web.RouteTableDef()


@routes.get("/")
async def overview(request: web.Request) -> web.Response:
    daemon = request.app[DAEMON]
    names = list(daemon.watchers)
    return await page(request, "overview", lambda s: watches.overview(s, names, daemon.clock()))


@routes.get("/watches/{watch}")
async def watch(request: web.Request) -> web.Response:
    own, now = watcher_of(request).watch, request.app[DAEMON].clock()
    tier, days = chosen(request.query, "tier", TIERS), number_of(request, "days", 30, 366)
    number, wanted = number_of(request, "page", 1), filter_of(request)
    return await page(
        request, "watch", lambda s: watches.watch(s, own, tier, days, number, now, wanted)
    )


@routes.get("/incidents")
async def incident_list(request: web.Request) -> web.Response:
    now = request.app[DAEMON].clock()
    return await page(request, "incidents", lambda s: {"incidents": incidents.recent(s, None, now)})


@routes.get(f"/{INCIDENT}")
async def incident(request: web.Request) -> web.Response:
    daemon = request.app[DAEMON]

    def view(session: Session) -> dict[str, Any]:
        found = incident_of(request, session)
        return {
            **incidents.incident(
                session, found, watch_if_any(request, found.watch), daemon.clock()
            ),
            "can_act": found.watch in daemon.watchers,
        }

    return await page(request, "incident", view)


@routes.get("/runs/{run}")
async def run(request: web.Request) -> web.Response:
    number, wanted = number_of(request, "page", 1), filter_of(request)
    now = request.app[DAEMON].clock()

    def view(session: Session) -> dict[str, Any]:
        found = run_of(request, session)
        return runs.run(session, found, watch_if_any(request, found.watch), now, number, wanted)

    return await page(request, "run", view)


@routes.get("/runs/{run}/changes")
async def changes(request: web.Request) -> web.Response:
    return await page(request, "changes", lambda s: runs.changes(s, run_of(request, s)))


@routes.get("/runs/{run}/case")
async def case(request: web.Request) -> web.Response:
    case_id = request.query.get("id", "")

    def view(session: Session) -> dict[str, Any]:
        found = run_of(request, session)
        shown = runs.case(session, found, watch_if_any(request, found.watch), case_id)
        return shown or missing("case to show in this run named", case_id)

    return await page(request, "case", view)
