"""Blind labelling, and the judge against the labels."""

from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.calibration import labelling
from driftwatch.calibration.questions import judge_of
from driftwatch.store.session import Session
from driftwatch.watching.watcher import Watcher
from driftwatch.web.actions import name_in, remembering
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import (
    RefusedError,
    form_of,
    number_of,
    page,
    person_of,
    required,
    see,
    watcher_of,
)
from driftwatch.web.views import judge

GRADING = web.AppKey("grading", set[str])  # the watches whose judge is being measured

_SIZES = {
    str(size): size
    for size in (labelling.SMALLEST_SAMPLE, labelling.SAMPLE, labelling.LARGEST_SAMPLE)
}

routes = web.RouteTableDef()


@routes.get("/watches/{watch}/judge")
async def report(request: web.Request) -> web.Response:
    watch, person = _judged(request).watch, person_of(request)

    def view(session: Session) -> dict[str, Any]:
        return {**judge.report(session, watch, person), "sizes": _SIZES}

    return await page(request, "judge", view)


@routes.post("/watches/{watch}/judge")
async def measure(request: web.Request) -> web.Response:
    watcher, grading = _judged(request), request.app[GRADING]
    name = watcher.watch.name
    if name in grading:  # each click would pay for every call again
        raise RefusedError(409, "the judge is already grading the labelled replies")
    grading.add(name)
    try:
        found = await labelling.measure(watcher.context)
    finally:
        grading.discard(name)
    if found.problem and not found.complete:
        raise RefusedError(503, f"the judge could not be measured: {found.problem.message}")
    request.app[DAEMON].wake()
    return see(request, f"watches/{name}/judge")


@routes.post("/watches/{watch}/labelling")
async def begin(request: web.Request) -> web.Response:
    """Take the labeller's name, and draw a new sample if a `size` is asked for."""
    watcher, form = _judged(request), await form_of(request)
    watch, name = watcher.watch, labelling.named(name_in(form))
    if "size" in form:
        size = required(form, "size", _SIZES)

        def draw(tx: WatchTransaction) -> None:
            sample = labelling.draw_sample(tx.session, watch, size, tx.now)
            labelling.hold(tx.session, watch, sample)

        await watcher.transact(draw)
    return remembering(name, see(request, f"watches/{watch.name}/labelling"))


@routes.get("/watches/{watch}/labelling")
async def prompt(request: web.Request) -> web.Response:
    watch, person = _judged(request).watch, person_of(request)
    if not person:
        return see(request, f"watches/{watch.name}/judge")
    place, query = number_of(request, "place", 1), request.query
    last = (query["item"], query.get("criterion", "")) if "item" in query else None
    again = "again" in query
    return await page(
        request, "labelling", lambda s: judge.prompt(s, watch, person, place, last, again)
    )


@routes.post("/watches/{watch}/labels")
async def label(request: web.Request) -> web.Response:
    watcher, form = _judged(request), await form_of(request)
    passed = required(form, "label", {"pass": True, "fail": False})
    item, criterion, note = (str(form.get(key, "")) for key in ("item", "criterion", "note"))
    name, place = name_in(form), number_of(request, "place", 1)
    await watcher.transact(
        lambda tx: labelling.record(
            tx.session, watcher.watch, item, criterion, passed, name, tx.now, note
        )
    )
    query = urlencode({"place": place, "item": item, "criterion": criterion})
    return remembering(name, see(request, f"watches/{watcher.watch.name}/labelling?{query}"))


@routes.get("/watches/{watch}/labels")
async def download(request: web.Request) -> web.Response:
    watch = _judged(request).watch
    content = await request.app[DAEMON].store.reading(lambda s: labelling.download(s, watch))
    return web.Response(
        body=content,
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="{watch.name}.jsonl"'},
    )


def _judged(request: web.Request) -> Watcher:
    watcher = watcher_of(request)
    judge_of(watcher.watch)
    return watcher
