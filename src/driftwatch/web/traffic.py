"""What customers ask against the suite, and the review of proposed cases."""

import asyncio
from collections.abc import Mapping
from typing import Any

from aiohttp import web

from driftwatch.engine.context import Context
from driftwatch.records.faults import UserError
from driftwatch.records.traffic import Review
from driftwatch.web.responses import (
    RefusedError,
    form_of,
    plain_page,
    required,
    see,
    watcher_of,
)

_DECISIONS = {
    "accept": Review.ACCEPTED,
    "reject": Review.REJECTED,
    "covered": Review.COVERED,
    "undo": Review.SHOWN,
}

routes = web.RouteTableDef()


@routes.get("/watches/{watch}/traffic")
async def coverage(request: web.Request) -> web.Response:
    from driftwatch.web.views import traffic

    shown = await asyncio.to_thread(traffic.coverage, watcher_of(request).context)
    return await asyncio.to_thread(plain_page, request, "traffic", 200, **shown)


@routes.get("/watches/{watch}/review")
async def review(request: web.Request) -> web.Response:
    query = request.query
    return await _review_page(request, query.get("id", ""), query.get("last", ""))


@routes.post("/watches/{watch}/review")
async def decide(request: web.Request) -> web.Response:
    context, form = watcher_of(request).context, await form_of(request)
    decision, chosen = required(form, "decision", _DECISIONS), str(form.get("id", ""))
    try:
        following = await asyncio.to_thread(_decide, context, chosen, decision, form)
    except UserError as error:
        return await _review_page(request, chosen, "", str(error), form)
    query = f"id={chosen}" if decision is Review.SHOWN else f"id={following}&last={chosen}"
    return see(request, f"watches/{context.watch.name}/review?{query}")


@routes.get("/watches/{watch}/accepted")
async def download(request: web.Request) -> web.Response:
    from driftwatch.app.traffic.reviewing import accepted_outside_the_suite

    context = watcher_of(request).context
    cases = await context.store.reading(lambda s: accepted_outside_the_suite(s, context.watch))
    if not cases:
        raise RefusedError(404, "every accepted case is in the suite already")
    name = f"traffic-{context.clock():%Y-%m-%d-%H%M}.yaml"
    return web.Response(
        text="\n".join(cases),
        content_type="application/yaml",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


async def _review_page(
    request: web.Request, wanted: str, last: str, problem: str = "", typed: Mapping[str, Any] = {}
) -> web.Response:
    from driftwatch.web.views import traffic

    shown = await asyncio.to_thread(traffic.review, watcher_of(request).context, wanted, last)
    status = 409 if problem else 200
    return plain_page(request, "review", status, **shown, problem=problem, typed=typed)


def _decide(context: Context, chosen: str, decision: Review, form: Mapping[str, Any]) -> str:
    """Gives the id of the proposal that follows, if there is one."""
    from driftwatch.app.traffic import reviewing

    watch = context.watch
    with context.store.read() as session:
        conversation = reviewing.conversation_of(session, watch.suite_name, chosen)
        following = reviewing.following(session, watch.suite_name, conversation.key)
        if conversation.review is Review.ACCEPTED:  # by a second click, or a second person
            return following
        if decision is Review.ACCEPTED:
            given = _expectations(form, conversation.reply)
            case = reviewing.case_of(watch, conversation, _text(form, "input"), given)
    if decision is not Review.ACCEPTED:
        reviewing.decide(context, conversation.key, decision)
        return following
    try:
        path = reviewing.file_of(watch, case, None)[0]
    except UserError:  # the project is read-only, so the page offers a download
        path = None
    reviewing.accept(context, conversation.key, case, path)
    return following


def _expectations(form: Mapping[str, Any], reply: str | None) -> dict[str, Any]:
    lists = {
        name: [line.strip() for line in _text(form, name).split("\n") if line.strip()]
        for name in ("must_mention", "unacceptable", "checks")
    }
    reference = reply if "use_reply" in form else _text(form, "reference")
    return {**lists, "expected": _text(form, "expected") or None, "reference": reference or None}


def _text(form: Mapping[str, Any], name: str) -> str:
    return str(form.get(name, "")).replace("\r\n", "\n").strip()
