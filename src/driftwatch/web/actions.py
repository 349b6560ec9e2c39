"""The forms that change something. Each ends by sending the browser on to a page."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from aiohttp import web

from driftwatch.app.commands import incidents
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.monitors.replies.state import statuses
from driftwatch.records.cases import Tier
from driftwatch.records.names import environment_of
from driftwatch.records.runs import Run
from driftwatch.records.text import excerpt, some
from driftwatch.web.pages import INCIDENT, TIERS
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import (
    LONGEST_NAME,
    NAME_COOKIE,
    RefusedError,
    chosen,
    form_of,
    incident_of,
    person_of,
    see,
    watch_names_of,
    watcher_of,
)

_MOST_HOURS = 720
_LONGEST_REASON = 500
_NAME_KEPT = timedelta(days=365)

routes = web.RouteTableDef()


@routes.post(f"/{INCIDENT}/ack")
async def acknowledge(request: web.Request) -> web.Response:
    name = name_in(await form_of(request))
    await _at_incident(request, incidents.acknowledge, name or "on-call")
    return _back(request, name)


@routes.post(f"/{INCIDENT}/silence")
async def silence(request: web.Request) -> web.Response:
    form = await form_of(request)
    name, length = name_in(form), _length_in(form)
    await _at_incident(request, incidents.silence, length, name or "on-call")
    return _back(request, name)


@routes.post(f"/{INCIDENT}/recheck")
async def recheck(request: web.Request) -> web.Response:
    await _at_incident(request, incidents.recheck, person_of(request) or "on-call")
    return _back(request, "")


@routes.post(f"/{INCIDENT}/accept")
async def accept(request: web.Request) -> web.Response:
    name, reason = _approval_in(await form_of(request))
    await _at_incident(request, incidents.accept, name, reason)
    return _back(request, name)


@routes.post("/watches/{watch}/silence")
async def silence_watch(request: web.Request) -> web.Response:
    watcher, form = watcher_of(request), await form_of(request)
    name, length = name_in(form), _length_in(form)
    await watcher.transact(lambda tx: incidents.silence(tx, None, length, name or "on-call"))
    request.app[DAEMON].wake()
    return remembering(name, see(request, f"watches/{watcher.watch.name}"))


@routes.post("/watches/{watch}/replies/accept")
async def accept_replies(request: web.Request) -> web.Response:
    form, watcher = await form_of(request), watcher_of(request)
    (name, reason), role = _approval_in(form), str(form.get("role", "")) or None

    def act(tx: WatchTransaction) -> None:
        change = next((s.change for s in statuses(tx.session, tx.watch) if s.role == role), None)
        incidents.require_as_seen(change, str(form.get("seen", "")))
        incidents.accept_replies(tx, role, name, reason)

    await watcher.transact(act)
    request.app[DAEMON].wake()
    return remembering(name, see(request, f"watches/{watcher.watch.name}"))


@routes.post("/watches/{watch}/runs")
async def run_now(request: web.Request) -> web.Response:
    run = await request_run(request, await form_of(request))
    return see(request, f"runs/{run.id}")


async def request_run(request: web.Request, fields: Mapping[str, Any]) -> Run:
    """Of the `tier` among the fields, or else of the full one."""
    names = watch_names_of(
        request, request.match_info["watch"], str(fields.get("environment") or "")
    )
    if len(names) > 1:
        known = some(filter(None, map(environment_of, names)), 20)
        raise RefusedError(400, f"choose an `environment`: {known}")
    watcher, tier = watcher_of(request, names[0]), chosen(fields, "tier", TIERS) or Tier.FULL
    run = await watcher.transact(lambda tx: incidents.request_run(tx, tier))
    request.app[DAEMON].wake()
    return run


def name_in(form: Mapping[str, Any]) -> str:
    return excerpt(str(form.get("name", "")), LONGEST_NAME)


def _approval_in(form: Mapping[str, Any]) -> tuple[str, str]:
    name, reason = name_in(form), excerpt(str(form.get("reason", "")), _LONGEST_REASON)
    if not name or not reason:
        raise RefusedError(400, "accepting needs a name and a reason")
    return name, reason


def remembering(name: str, response: web.Response) -> web.Response:
    """So that no one types their name twice."""
    if name:
        seconds = int(_NAME_KEPT.total_seconds())
        response.set_cookie(
            NAME_COOKIE, quote(name), max_age=seconds, httponly=True, samesite="Lax"
        )
    return response


def _length_in(form: Mapping[str, Any]) -> timedelta:
    """The button that ends a silence is in the same form as the choice of a length."""
    hours = "0" if "end" in form else str(form.get("hours", ""))
    if not (hours.isdecimal() and len(hours) < 4 and int(hours) <= _MOST_HOURS):
        raise RefusedError(400, f"`hours` must be a whole number from 0 to {_MOST_HOURS}")
    return timedelta(hours=int(hours))


async def _at_incident(request: web.Request, command: Callable[..., object], *args: object) -> None:
    daemon, seen = request.app[DAEMON], str((await form_of(request)).get("seen", ""))
    found = await daemon.store.reading(lambda session: incident_of(request, session))

    def act(tx: WatchTransaction) -> None:
        incidents.require_as_seen(incidents.find(tx.session, found.id), seen)
        command(tx, found.id, *args)

    await watcher_of(request, found.watch).transact(act)
    daemon.wake()


def _back(request: web.Request, name: str) -> web.Response:
    return remembering(name, see(request, f"incidents/{request.match_info['incident']}"))
