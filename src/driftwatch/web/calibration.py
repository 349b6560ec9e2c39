"""Blind labelling, and the judge against the labels."""

import asyncio
from collections.abc import Mapping
from typing import Any

from aiohttp import web

from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.monitors.judge import labelling
from driftwatch.monitors.judge.questions import judge_of
from driftwatch.store.session import Session
from driftwatch.web.actions import name_in, remembering
from driftwatch.web.grading import GRADINGS, Grading
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import (
    RefusedError,
    form_of,
    missing,
    number_of,
    page,
    person_of,
    required,
    see,
    watcher_of,
)
from driftwatch.web.views import judge

_SIZES = {
    str(size): size
    for size in (labelling.SMALLEST_SAMPLE, labelling.SAMPLE, labelling.LARGEST_SAMPLE)
}

routes = web.RouteTableDef()


@routes.get("/watches/{watch}/judge")
async def report(request: web.Request) -> web.Response:
    watch, person = _judged(request).watch, person_of(request)
    grading, reveal = request.app[GRADINGS].get(watch.name), "reveal" in request.query
    # Read before the store is, so that a grading is never shown as ended without its report.
    under_way = bool(grading and grading.under_way)

    def view(session: Session) -> dict[str, Any]:
        shown = judge.report(session, watch, person, reveal, request.app[DAEMON].clock())
        return {**shown, "sizes": _SIZES, "grading": grading, "under_way": under_way}

    return await page(request, "judge", view)


@routes.post("/watches/{watch}/judge")
async def measure(request: web.Request) -> web.Response:
    """Answers when the grading has ended, or with `background` at once."""
    watcher, form, gradings = _judged(request), await form_of(request), request.app[GRADINGS]
    name = watcher.watch.name
    if not (name in gradings and gradings[name].under_way):  # or each click pays for every call
        gradings[name] = Grading(watcher, request.app[DAEMON].wake)
    if "background" not in form:
        grading = gradings[name]
        await asyncio.shield(grading.task)
        if grading.problem:
            raise RefusedError(503, f"the judge could not be measured: {grading.problem}")
    return see(request, f"watches/{name}/judge")


@routes.post("/watches/{watch}/labelling")
async def begin(request: web.Request) -> web.Response:
    """Take the labeller's name, and draw a new sample if a `size` is asked for.

    `items` is how many the form's page knew of. Where there are more by now, a second click or a
    second person has already drawn the sample.
    """
    watcher, form = _judged(request), await form_of(request)
    watch, name = watcher.watch, labelling.named(name_in(form))
    if "size" in form:
        size = required(form, "size", _SIZES)

        def draw(tx: WatchTransaction) -> None:
            known = str(len(labelling.load(tx.session, watch).items))
            if form.get("items", known) != known:
                return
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
    asked = (query["show"], query.get("on", "")) if "show" in query else None
    return await page(request, "labelling", lambda s: judge.prompt(s, watch, person, place, asked))


@routes.get("/watches/{watch}/labelled")
async def own_labels(request: web.Request) -> web.Response:
    watch, person = _judged(request).watch, person_of(request)
    if not person:
        return see(request, f"watches/{watch.name}/judge")
    return await page(request, "labelled", lambda s: judge.own_labels(s, watch, person))


@routes.post("/watches/{watch}/labels")
async def label(request: web.Request) -> web.Response:
    watcher, form = _judged(request), await form_of(request)
    place = number_of(request, "place", 1)
    name = await _record(request, form, settles=False)
    return remembering(name, see(request, f"watches/{watcher.watch.name}/labelling?place={place}"))


@routes.get("/watches/{watch}/dispute")
async def dispute(request: web.Request) -> web.Response:
    watch, query = _judged(request).watch, request.query
    item, criterion = query.get("item", ""), query.get("criterion", "")
    return await page(
        request,
        "dispute",
        lambda s: judge.dispute(s, watch, item, criterion) or missing("labelled reply", item),
    )


@routes.post("/watches/{watch}/dispute")
async def settle(request: web.Request) -> web.Response:
    name = await _record(request, await form_of(request), settles=True)
    await _judged(request).tick()  # the reply now counts, so have the judge grade it
    request.app[DAEMON].wake()
    return remembering(name, see(request, f"watches/{_judged(request).watch.name}/judge"))


@routes.get("/watches/{watch}/labels")
async def download(request: web.Request) -> web.Response:
    watch = _judged(request).watch
    content = await request.app[DAEMON].store.reading(lambda s: labelling.download(s, watch))
    return web.Response(
        body=content,
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="{watch.suite_name}.jsonl"'},
    )


async def _record(request: web.Request, form: Mapping[str, Any], *, settles: bool) -> str:
    """Keep the form's label. Gives its labeller."""
    watcher, passed = _judged(request), required(form, "label", {"pass": True, "fail": False})
    name, item, criterion = name_in(form), str(form.get("item", "")), str(form.get("criterion", ""))
    note = str(form["note"]) if "note" in form else None
    await watcher.transact(
        lambda tx: labelling.record(
            tx.session, watcher.watch, item, criterion, passed, name, tx.now, note, settles
        )
    )
    return name


def _judged(request: web.Request) -> Watcher:
    watcher = watcher_of(request)
    judge_of(watcher.watch)
    return watcher
