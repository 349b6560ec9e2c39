"""The demo's last act: a log shows a topic that no case covers, and one proposal closes the gap."""

import asyncio

from driftwatch.app.traffic import reviewing
from driftwatch.app.traffic.analysing import Analysis
from driftwatch.app.traffic.taking import add_files
from driftwatch.cli.demo.shop import WATCH, Shop, topics
from driftwatch.cli.demo.stage import DemoError, Stage
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.context import Context
from driftwatch.records.clock import utc_now
from driftwatch.records.text import opening
from driftwatch.store.database import Store
from driftwatch.traffic.results import Coverage

_UNCOVERED = "gift-card-expiry"


async def close_a_gap(stage: Stage, shop: Shop, store: Store) -> None:
    def context() -> Context:
        return Context(load_watch(load_project(shop.config), WATCH), store)

    def analyse() -> Coverage:
        return Analysis(context()).current()

    stage.heading("7. Customers ask what no case covers")
    stage.tell("`traffic add` takes in the shop's log, and `traffic coverage` groups it in topics.")
    await asyncio.to_thread(add_files, context(), [shop.write_log(utc_now())])
    before = await asyncio.to_thread(analyse)
    stage.tell(f"{opening(before.line)}.")
    policy = next(each.policy for each in topics() if each.name == _UNCOVERED)
    question = await asyncio.to_thread(_accept_first, context(), before, policy)
    stage.tell(f"`traffic propose` offers “{question}” It is accepted, with the answer “{policy}”")
    after = await asyncio.to_thread(analyse)
    if "gift" not in question or after.covered <= before.covered:
        raise DemoError("the proposal did not close the gap")
    stage.tell(f"Now the suite covers {after.covered_in_words}.")


def _accept_first(context: Context, coverage: Coverage, reference: str) -> str:
    with context.store.read() as session:
        talk = reviewing.open_proposals(session, WATCH, coverage)[0].conversation
        case = reviewing.case_of(context.watch, talk, None, {"reference": reference})
    reviewing.accept(context, talk.key, case, reviewing.file_of(context.watch, case, None)[0])
    return talk.question
