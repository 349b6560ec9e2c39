"""The demo: the real daemon watches a stand-in model while things go wrong with it."""

import asyncio
import shlex
from dataclasses import dataclass
from pathlib import Path

from driftwatch.app.commands import baselines
from driftwatch.app.daemon.daemon import Daemon
from driftwatch.app.daemon.logs import configure_logs
from driftwatch.app.daemon.sources import Sources
from driftwatch.cli.demo.gap import close_a_gap
from driftwatch.cli.demo.shop import MODEL, RUN_SECONDS, SWAPPED, USUAL, WATCH, Shop, topics
from driftwatch.cli.demo.stage import DemoError, Say, Stage
from driftwatch.cli.demo.stand_ins import StandIns
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.context import Context
from driftwatch.records.cases import Tier
from driftwatch.records.clock import utc_now
from driftwatch.records.messages import MessageKind
from driftwatch.records.text import percent
from driftwatch.store.database import Store
from driftwatch.web import logins
from driftwatch.web.server import listening

_QUIET_RUNS = 7
_READING_RUNS = 3  # go by after a long message, so that there is time to read it
_IDLE_SECONDS = 60  # between runs, once the story is over


class Demo:
    def __init__(self, root: Path, say: Say) -> None:
        self.finished = False
        self._root = root
        self._say = say

    async def play(self, keep_running: bool) -> None:
        """Raises DemoError. With `keep_running` it ends only when it is cancelled."""
        configure_logs("error")
        stand_ins = StandIns()
        async with stand_ins.listening() as address:
            shop = Shop(self._root, address)
            shop.create(utc_now())
            with load_project(shop.config).open_store() as store:
                stage = Stage(store, stand_ins, self._say)
                _introduce(stage)
                await _record_baseline(stage, shop, store)
                sources = Sources(shop.config)
                daemon = Daemon(sources, sources.load(), store)
                async with listening(daemon) as url, daemon.running():
                    shop.write_config(url)  # only now is the port known, for links in messages
                    token = await logins.token_of(daemon.project, store)
                    link = logins.new_link(url, token, utc_now())
                    await _Story(stage, shop, stand_ins, daemon, link).play()
                    _conclude(stage, shop, link if keep_running else None)
                    self.finished = True
                    if keep_running:
                        shop.write_config(url, _IDLE_SECONDS)
                        await asyncio.Event().wait()


def _introduce(stage: Stage) -> None:
    stage.say("driftwatch demo", bold=True)
    stage.tell(
        "The real daemon is about to watch a shop's support bot, for about a minute. The model, "
        "the judge and Slack are scripted stand-ins on this machine: no key, no network.",
        indent="",
    )


async def _record_baseline(stage: Stage, shop: Shop, store: Store) -> None:
    stage.heading("1. Record a baseline")
    watch = load_watch(load_project(shop.config), WATCH)
    context = Context(watch, store)
    plan = baselines.plan_baseline(context, baselines.BASELINE_REPEATS, only_new=False)
    stage.tell(
        f"Asking {len(plan.tuned)} questions {plan.repeats} times each, and {len(plan.sealed)} "
        "more from a sealed holdout that no one can read or tune on."
    )
    try:
        run = await baselines.measure(context, plan)
    finally:
        await watch.aclose()
    if not run.measured:
        raise DemoError(f"the baseline gave no verdict: {run.reasons[0].message}")
    with store.write(WATCH) as session:
        baseline = baselines.draft(session, watch, run, "the demo", "first baseline", utc_now())
        baselines.approve(session, watch, baseline, run, watch.project.baseline_path(WATCH))
    stage.tell(f"Baseline: {percent(run.rate)} ({baseline.overall}), served by {run.target.name}.")
    stage.tell(
        "A judge grades the replies, and is itself checked against labels. People would write "
        "those; here they come from the stand-in's script."
    )


@dataclass(frozen=True, slots=True)
class _Story:
    stage: Stage
    shop: Shop
    stand_ins: StandIns
    daemon: Daemon
    url: str

    async def play(self) -> None:
        await self._noise()
        await self._silent_swap()
        await self._swap()
        await self._rollback()
        await self._overfit()
        await close_a_gap(self.stage, self.shop, self.daemon.store)

    async def _noise(self) -> None:
        stage = self.stage
        stage.heading("2. Noise pages no one")
        stage.tell(f"The daemon is up. This link logs in to its web pages: {self.url}")
        stage.tell(f"It asks each question 3 times every {RUN_SECONDS} s, in place of every night.")
        await stage.more_runs(_QUIET_RUNS)
        await stage.until("the first holdout run", lambda: stage.of_tier(Tier.HOLDOUT))
        self._expect_pages()
        rates = sorted(run.rate or 0 for run in stage.of_tier(Tier.FULL))
        stage.tell(
            f"The same model scored from {percent(rates[0])} to {percent(rates[-1])}. "
            "That is chance, so no one was paged."
        )

    async def _silent_swap(self) -> None:
        stage = self.stage
        stage.heading("3. A swap that no check notices")
        stage.tell(
            "Another model now answers under the same served name, and is right as often. "
            "driftwatch sees it in the wording of the replies, and confirms it on fresh ones."
        )
        self.stand_ins.reworded = True
        await stage.until(
            "the notice of changed replies",
            lambda: any(m.code == "replies_changed" for m in stage.messages),
        )
        await stage.more_runs(_READING_RUNS)
        stage.tell("A notice wakes no one. The old model returns, which clears it.")
        self.stand_ins.reworded = False
        await stage.until("the return of the old replies", lambda: not stage.replies_changed)
        self._expect_pages()

    async def _swap(self) -> None:
        stage = self.stage
        stage.heading("4. The provider swaps in a worse model")
        stage.tell(
            f"It is still called {MODEL}, and every request still succeeds. driftwatch will "
            "see a fall, confirm it on fresh attempts, and only then page."
        )
        await stage.serve(SWAPPED)
        await stage.until("the page for the fall", lambda: stage.pages)
        await stage.until(
            "the notice of the new model",
            lambda: any(m.code == "model_changed" for m in stage.messages),
        )
        await stage.more_runs(_READING_RUNS)
        self._expect_pages("drift")
        stage.tell(
            "One problem, one page: the later bad runs belong to the same incident. The "
            "notice wakes no one. Recalibration is due because the judge was never checked on "
            "this model's replies."
        )

    async def _rollback(self) -> None:
        stage = self.stage
        stage.heading("5. The old model is put back")
        stage.tell("One good run could be luck, so the recovery is confirmed as well.")
        await stage.serve(USUAL)
        await stage.until(
            "the recovery", lambda: any(m.kind is MessageKind.RESOLVED for m in stage.messages)
        )
        await stage.more_runs(1)
        self._expect_pages("drift")

    async def _overfit(self) -> None:
        stage, daemon = self.stage, self.daemon
        stage.heading("6. The prompt is tuned to the tests")
        kept = [topic for topic in topics() if topic.tuned]
        stage.tell(
            f"To save tokens, someone cuts the {len(topics()) - len(kept)} policies that no "
            "visible case asks about. The suite stays green. Then the weekly holdout runs."
        )
        before = stage.runs[-1].setup
        self.shop.write_prompt(kept)
        await stage.until("a run on the new prompt", lambda: stage.runs[-1].setup != before)
        await stage.more_runs(1)
        await daemon.watchers[WATCH].transact(lambda tx: tx.request_run(Tier.HOLDOUT))
        daemon.wake()
        await stage.until("the page for the gap", lambda: len(stage.pages) > 1)
        self._expect_pages("drift", "gap")

    def _expect_pages(self, *kinds: str) -> None:
        if self.stage.pages != list(kinds):
            seen, due = (", ".join(each) or "none" for each in (self.stage.pages, kinds))
            raise DemoError(f"the pages so far should be: {due}; they were: {seen}")


def _conclude(stage: Stage, shop: Shop, url: str | None) -> None:
    stage.heading("What next")
    stage.tell(f"{len(stage.runs)} runs, 1 silent swap, 2 real problems, {len(stage.pages)} pages.")
    stage.say()
    stage.say("   driftwatch init my-watch                 watch your own model")
    stage.say("   driftwatch init my-rag --template rag    or start from a worked example")
    if url is None:
        stage.say("   driftwatch demo --keep-running           stay up to browse the web pages")
        return
    stage.say()
    stage.say(f"   Browse {url}", bold=True)
    stage.say("   Commands work on it too, from another terminal:")
    stage.say(f"     driftwatch status -c {shlex.quote(str(shop.config))}")
    stage.say(f"     driftwatch login -c {shlex.quote(str(shop.config))}")
    stage.say("   Ctrl-C stops the demo and removes its files.")
