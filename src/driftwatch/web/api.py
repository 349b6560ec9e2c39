"""The JSON API. Its objects are those of the commands' --json."""

import json
from typing import Any

from aiohttp import web

from driftwatch.app.commands import deploys
from driftwatch.app.reports.incident_json import incident_detail_json, incident_json
from driftwatch.app.reports.json import cases_json, run_json
from driftwatch.app.reports.status import status_json, statuses_of
from driftwatch.records.text import excerpt
from driftwatch.store.session import Session
from driftwatch.web.actions import request_run
from driftwatch.web.pages import INCIDENT, TIERS
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import (
    RefusedError,
    answer,
    chosen,
    filter_of,
    form_of,
    incident_of,
    number_of,
    root_of,
    run_of,
    watch_if_any,
    watch_names_of,
    watcher_of,
)
from driftwatch.web.views import incidents
from driftwatch.web.views.paging import paged
from driftwatch.web.views.ranking import filtered, ranking_of

_MOST_RUNS = 200
_CASES_ON_A_PAGE = 50

routes = web.RouteTableDef()


@routes.get("/api/status")
async def status(request: web.Request) -> web.Response:
    daemon = request.app[DAEMON]
    names = _watch(request) or list(daemon.watchers)
    found = await daemon.store.reading(
        lambda session: list(map(status_json, statuses_of(session, names, daemon.clock())))
    )
    return answer({"watches": found})


@routes.get("/api/runs")
async def runs(request: web.Request) -> web.Response:
    watch, tier = _watch(request), chosen(request.query, "tier", TIERS)
    limit = number_of(request, "limit", 20, _MOST_RUNS)
    found = await request.app[DAEMON].store.reading(
        lambda session: list(map(run_json, session.runs.recent(watch, tier=tier, limit=limit)))
    )
    return answer({"runs": found})


@routes.get("/api/runs/{run}")
async def run(request: web.Request) -> web.Response:
    return answer(run_json(await request.app[DAEMON].store.reading(lambda s: run_of(request, s))))


@routes.get("/api/runs/{run}/cases")
async def cases(request: web.Request) -> web.Response:
    number, wanted = number_of(request, "page", 1), filter_of(request)

    def read(session: Session) -> dict[str, Any]:
        found = run_of(request, session)
        watch = watch_if_any(request, found.watch)
        ranked = ranking_of(session, found, watch).case_ids
        shown = paged(filtered(session, found, watch, ranked, wanted), number, _CASES_ON_A_PAGE)
        listed = cases_json(session.attempts.of_run(found.id, shown.items))
        listed.sort(key=lambda case: shown.items.index(case["case_id"]))
        return {"cases": listed, "page": number, "pages": shown.pages}

    return answer(await request.app[DAEMON].store.reading(read))


@routes.get("/api/incidents")
async def incident_list(request: web.Request) -> web.Response:
    daemon, watch = request.app[DAEMON], _watch(request)
    found = await daemon.store.reading(
        lambda session: list(map(incident_json, incidents.recent(session, watch, daemon.clock())))
    )
    return answer({"incidents": found})


@routes.get(f"/api/{INCIDENT}")
async def incident(request: web.Request) -> web.Response:
    store, now = request.app[DAEMON].store, request.app[DAEMON].clock()
    found = await store.reading(lambda s: incident_detail_json(s, incident_of(request, s), now))
    return answer(found)


@routes.post("/api/watches/{watch}/runs")
async def start_run(request: web.Request) -> web.Response:
    queued = await request_run(request, await fields_of(request, "tier", "environment"))
    response = answer(run_json(queued), 202)
    response.headers["Location"] = f"{root_of(request)}api/runs/{queued.id}"
    return response


@routes.post("/api/watches/{watch}/deploys")
async def deploy(request: web.Request) -> web.Response:
    fields = await fields_of(request, "version", "environment", "note", "url")
    for name, value in fields.items():
        if isinstance(value, bool) or not isinstance(value, str | int | None):
            raise RefusedError(400, f"`{name}` must be text")
    version, environment, note, url = (
        "" if (value := fields.get(name)) is None else str(value)
        for name in ("version", "environment", "note", "url")
    )
    recorded = []
    for name in watch_names_of(request, request.match_info["watch"], environment):
        watcher = watcher_of(request, name)
        found, run = await watcher.transact(lambda tx: deploys.record(tx, version, note, url))
        recorded.append(deploys.deploy_json(name, found, run))
    request.app[DAEMON].wake()
    return answer({"deploys": recorded}, 202)


def _watch(request: web.Request) -> list[str] | None:
    name, environment = request.query.get("watch", ""), request.query.get("environment", "")
    return watch_names_of(request, name, environment) if name or environment else None


async def fields_of(request: web.Request, *known: str) -> dict[str, Any]:
    """From the body and the query. A misspelt field is refused, or it would change nothing."""
    fields = {**await _body(request), **request.query}
    for name in sorted(fields.keys() - set(known)):
        takes = ", ".join(f"`{each}`" for each in known)
        raise RefusedError(400, f"`{excerpt(name, 80)}` is not a field here; it takes {takes}")
    return fields


async def _body(request: web.Request) -> dict[str, Any]:
    content = (await request.read()).strip()
    # `curl -d` calls whatever it sends a form.
    if request.content_type != "application/json" and not content.startswith(b"{"):
        return dict(await form_of(request))
    try:
        fields = json.loads(content or b"{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise RefusedError(400, 'the body must be a JSON object, such as {"tier": "smoke"}')
    return fields
