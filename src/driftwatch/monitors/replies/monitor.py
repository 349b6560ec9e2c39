"""Changed replies: the model behind a name is another, whether or not any case fails."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import chain

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import JUDGE, TARGET, changed_replies
from driftwatch.engine.monitor import (
    Conclusion,
    Confirming,
    Monitor,
    Observations,
    Reload,
    RunResult,
    WatchView,
    outcome,
)
from driftwatch.engine.observations import FreshAttempts, Recovery, Settled
from driftwatch.monitors.replies import changes as reply_changes
from driftwatch.monitors.replies import memory as reply_memory
from driftwatch.monitors.replies import sources as reply_sources
from driftwatch.monitors.replies import statistics as replies
from driftwatch.monitors.replies.damage import monitor as damage
from driftwatch.monitors.replies.memory import RECENT, TRACKED, Tracked
from driftwatch.monitors.replies.reference import MOST_REPLIES, Samples, Sight
from driftwatch.monitors.replies.sources import answered, chance_of, sketches, watched_cases
from driftwatch.monitors.replies.state import DAMAGE, statuses
from driftwatch.monitors.replies.statistics import Decision, Recent, Rules
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Ending, Incident, IncidentKind
from driftwatch.records.runs import Run
from driftwatch.stats.inquiry import Finished, Plan, advance
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_MOST_REPLIES_A_RUN = 6  # of one case

Draw = Callable[[Plan], Awaitable[Samples]]


class RepliesMonitor(Monitor):
    """The target's replies to the cases."""

    name = "replies"
    incident_kind: IncidentKind[str] | None = reply_changes.REPLIES
    latest_run_only = True
    role = TARGET

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        seen = list(self._screen(view, result, target_in_doubt=False))
        in_doubt = any(isinstance(each, FreshAttempts) for each in seen)
        return [*seen, *JudgeRepliesMonitor()._screen(view, result, in_doubt)]

    def _screen(self, view: WatchView, result: RunResult, target_in_doubt: bool) -> Observations:
        watch, run, memory = result.watch, result.run, view.session.memory
        if run.tier is Tier.HOLDOUT or not (
            before := memory.get(view.watch, TRACKED.of(self.role))
        ):
            return
        recent = memory.get(view.watch, self._recent(run)) or Recent()
        attempts = self._attempts(view.session, watch, run, before, recent, target_in_doubt)
        if not (samples := sketches(self.role, chain(*attempts.values()))):
            return
        rules = self._rules(watch, run)
        known, recent, suspected = replies.observe(
            before.known, recent, samples, run.started_at, rules
        )
        memory.put(view.watch, self._recent(run), recent)
        if incident := view.incident(reply_changes.REPLIES, self.role):
            yield Recovery(
                incident.id, run, suspected and replies.seems_back(known, samples, rules)
            )
        if suspected:
            # Only a suspicion that could page puts the watch's state in doubt.
            yield FreshAttempts(self.name, run, suspicion=watch.settings.replies.page)
            return
        self._set_unchecked(view, run, False)
        if known != before.known:
            tracked = before.keeping(attempts) if self.role == JUDGE else before
            reply_memory.save(view.session, view.watch, self.role, replace(tracked, known=known))

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run, store = confirming.context.watch, confirming.run, confirming.context.store
        tracked, recent = await store.reading(lambda session: self._read(session, run))
        if tracked is None:
            return outcome("turned_off")
        attempts = await store.reading(lambda s: self._attempts(s, watch, run, tracked, recent))
        samples = await asyncio.to_thread(sketches, self.role, chain(*attempts.values()))
        return await self._inquire(
            confirming, tracked, recent, samples, self._draw(confirming, tracked)
        )

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch, role, session = reload.watch, self.role, view.session
        wanted = watch.settings.replies.enabled and (role == TARGET or watch.judge)
        if not (wanted and watch.baseline) or view.drill:
            why = f"the {role}'s replies are no longer watched"
            yield from reply_changes.close(view, role, Ending.UNREPAIRED, why)
            reply_memory.forget(session, view.watch, role)
            return
        before = session.memory.get(view.watch, TRACKED.of(role))
        tracked = reply_memory.reloaded(session, watch, role, before)
        reported = tracked.known.reported
        if reported and reported.reference.keys().isdisjoint(tracked.known.approved):
            tracked = replace(tracked, known=replace(tracked.known, reported=None))
        if tracked != before:
            reply_memory.start_again(session, view.watch, role, tracked)
        if tracked.known.reported:
            yield from reply_changes.follow_page_setting(view, role)
        elif reload.new_baseline:
            why = f"a new baseline was approved by {watch.baseline.approved_by}"
            yield from reply_changes.close(view, role, Ending.ACCEPTED, why)
        else:
            why = "the cases were edited, or are no longer run"
            yield from reply_changes.close(view, role, Ending.UNREPAIRED, why)

    def accept(
        self, view: WatchView, incident: Incident[object], by: str, reason: str
    ) -> Observations:
        return accept(view, incident.subject, by, reason)

    async def _inquire(
        self, confirming: Confirming, tracked: Tracked, recent: Recent, samples: Samples, draw: Draw
    ) -> Conclusion | None:
        watch, run = confirming.context.watch, confirming.run
        rules = self._rules(watch, run)
        inquiry = replies.confirm(tracked.known, recent, samples, run.started_at, rules)
        step: Plan | Finished[Decision] = await asyncio.to_thread(advance, inquiry, None)
        while not isinstance(step, Finished):
            step = await asyncio.to_thread(advance, inquiry, await draw(step))
        decision = step.result
        if decision.outcome == "no_data" and confirming.confirmation.suspicion:
            return None

        def conclude(view: WatchView) -> Observations:
            if not self._still_holds(view, tracked):
                yield Settled("reference_changed")
                return
            self._set_unchecked(view, run, decision.outcome == "no_data")
            if decision.outcome == "not_reproduced":
                view.put(self._recent(run), decision.recent)
            elif decision.outcome not in ("no_data", "not_suspected"):
                yield from reply_changes.apply(view, watch, run, self.role, tracked, decision)
            yield Settled(decision.outcome)

        return conclude

    def _attempts(
        self,
        session: Session,
        watch: Watch,
        run: Run,
        tracked: Tracked,
        recent: Recent,
        target_in_doubt: bool = False,
    ) -> dict[str, list[Attempt]]:
        """Those of the run that are worth reading."""
        known, counts = tracked.known, session.runs.counts(run.id)
        ids = [
            case_id
            for case_id in watched_cases(watch, self.role, run.tier)
            if case_id in counts and counts[case_id].digest == tracked.digests.get(case_id)
        ]
        if not known.reported and all(known.sight(i) is Sight.TOO_SHORT for i in ids):
            return {}
        return answered(session, run, ids, _MOST_REPLIES_A_RUN)

    def _draw(self, confirming: Confirming, tracked: Tracked) -> Draw:
        return reply_sources.FreshReplies(confirming)

    def _rules(self, watch: Watch, run: Run) -> Rules:
        return Rules(chance_of(watch, run.tier))

    def _recent(self, run: Run) -> Key[Recent]:
        return RECENT.of(self.role).of(run.tier)

    def _read(self, session: Session, run: Run) -> tuple[Tracked | None, Recent]:
        recent = session.memory.get(run.watch, self._recent(run))
        return session.memory.get(run.watch, TRACKED.of(self.role)), recent or Recent()

    def _set_unchecked(self, view: WatchView, run: Run, unchecked: bool) -> None:
        source = self._recent(run).name
        reply_memory.set_unchecked(view.session, view.watch, self.role, source, unchecked)

    def _still_holds(self, view: WatchView, tracked: Tracked) -> bool:
        now = view.get(TRACKED.of(self.role))
        return now is not None and now.revision == tracked.revision


class JudgeRepliesMonitor(RepliesMonitor):
    """The judge's reasons and verdicts. Only replies that it has graded before are evidence."""

    name = "judge_replies"
    incident_kind = None  # its incidents are of the kind that `RepliesMonitor` looks after
    role = JUDGE

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        """`RepliesMonitor` screens for it, since a suspicion of the target comes first."""
        return ()

    def _attempts(
        self,
        session: Session,
        watch: Watch,
        run: Run,
        tracked: Tracked,
        recent: Recent,
        target_in_doubt: bool = False,
    ) -> dict[str, list[Attempt]]:
        """A target may never repeat itself, so other passing replies may raise a suspicion too."""
        pending = session.confirmations.pending(run.watch)
        doubted = target_in_doubt or any(each.kind == RepliesMonitor.name for each in pending)
        steady = not (doubted or recent.wary_runs or TARGET in changed_replies(session, run.watch))

        def counts(attempt: Attempt) -> bool:
            graded = [reply.text for reply in tracked.judged.get(attempt.case_id, ())]
            if attempt.reply and attempt.reply.text in graded:
                return True
            learning = tracked.known.sight(attempt.case_id) is Sight.LEARNING
            return steady and (learning or attempt.outcome is Outcome.PASS)

        found = super()._attempts(session, watch, run, tracked, recent)
        return {case_id: list(filter(counts, own)) for case_id, own in found.items()}

    def _draw(self, confirming: Confirming, tracked: Tracked) -> Draw:
        return reply_sources.FreshVerdicts(confirming, tracked.judged)

    def _rules(self, watch: Watch, run: Run) -> Rules:
        return replace(super()._rules(watch, run), fresh_only=True)


class ProbesMonitor(RepliesMonitor):
    """The target's replies to the built-in probes, which are asked after each run."""

    name = "probes"
    incident_kind = None

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        run, asked = result.run, result.watch.settings.replies.probes
        answers = run.score.tally.total and not result.stopped
        if asked and answers and run.tier != Tier.HOLDOUT and statuses(view.session, view.watch):
            yield FreshAttempts(self.name, run, suspicion=False)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run = confirming.context.watch, confirming.run
        tracked, recent = await confirming.context.store.reading(lambda s: self._read(s, run))
        if tracked is None:
            return outcome("turned_off")
        wanted = {Sight.LEARNING: MOST_REPLIES // 2, Sight.COMPARED: 1}
        # The approved replies can be compared even where those since a change cannot.
        least = 1 if tracked.known.reported else 0
        plan = {i: wanted.get(tracked.known.sight(i), least) for i in reply_sources.probes(watch)}
        draw = reply_sources.FreshProbes(confirming)
        samples = await draw(plan)
        known, recent, suspected = replies.observe(
            tracked.known, recent, samples, run.started_at, self._rules(watch, run)
        )
        found = suspected and await self._inquire(confirming, tracked, recent, samples, draw)

        def conclude(view: WatchView) -> Observations:
            if not self._still_holds(view, tracked):
                yield Settled("reference_changed")
                return
            view.put(self._recent(run), recent)
            if known != tracked.known:
                reply_memory.save(
                    view.session, view.watch, self.role, replace(tracked, known=known)
                )
            self._set_unchecked(view, run, False)
            yield from found(view) if found else [Settled("not_suspected")]

        return conclude

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        """The probes are part of the target's reference, which `RepliesMonitor` keeps."""
        return ()

    def _rules(self, watch: Watch, run: Run) -> Rules:
        return replace(super()._rules(watch, run), fewest_cases=1)

    def _recent(self, run: Run) -> Key[Recent]:
        return RECENT.of(self.role).of(self.name)


def accept(view: WatchView, subject: str, by: str, reason: str) -> Observations:
    """The subject is a role, or `DAMAGE`."""
    if subject == DAMAGE:
        return damage.accept(view, by, reason)
    return reply_changes.accept(view, subject, by, reason)


MONITORS = [RepliesMonitor(), JudgeRepliesMonitor(), ProbesMonitor(), damage.DamageMonitor()]
