"""Vectors from the watch's `embeddings`, where the config lets traffic be sent there."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from driftwatch.engine.context import Context
from driftwatch.engine.measuring import spending
from driftwatch.engine.measuring.spending import Spender
from driftwatch.records.calls import CallError, Request
from driftwatch.records.faults import UserError
from driftwatch.traffic.vectors import Vectors

_TEXTS_IN_A_CALL = 100


def embed(context: Context, texts: Sequence[str]) -> dict[str, Vectors]:
    """The calls count toward the day's budget, as a command's do."""
    return asyncio.run(_embed(context, list(dict.fromkeys(texts))))


async def _embed(context: Context, texts: list[str]) -> dict[str, Vectors]:
    watch, store = context.watch, context.store
    watch.project.require(("watches", watch.name, "embeddings"))
    watch = replace(watch, name=watch.project.main_environment(watch.name))  # whose budget pays
    assert watch.grader.embedder
    target, vectors = watch.grader.embedder.target, list[Vectors]()
    day = spending.budget_day(watch.settings, context.clock())
    try:
        for start in range(0, len(texts), _TEXTS_IN_A_CALL):
            with store.read() as session:
                spent = spending.charged(session, watch, day, Spender.COMMAND)
            if reached := spending.cap_reached(watch.settings, *spent):
                raise UserError(f"traffic was not sent to `embeddings`: {reached}")
            some = [text.strip() or "-" for text in texts[start : start + _TEXTS_IN_A_CALL]]
            reply = await target.call(Request({"texts": some}))
            with store.write() as session:
                amounts = spending.day_amounts(day, [reply.usage], Spender.COMMAND)
                session.totals.add(watch.name, amounts)
            if isinstance(reply, CallError):  # its message may quote a customer
                raise UserError(
                    "`embeddings` gave no vectors; check its address, model and key, "
                    "or turn `traffic.send_to_embeddings` off"
                )
            vectors += list(np.array(reply.body, np.float32))
    finally:
        await target.aclose()
    if len(set(map(len, vectors))) > 1:
        raise UserError("`embeddings` gave vectors of different lengths")
    return dict(zip(texts, vectors, strict=True))
