"""The life of damage: screened, confirmed, reported, and then repaired or accepted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain

from driftwatch.engine.causes import changes_at_onset
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import TARGET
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
from driftwatch.engine.observations import Ended, FreshAttempts, Notice, Problem, Recovery, Settled
from driftwatch.monitors.replies import memory as reply_memory
from driftwatch.monitors.replies.changes import REPLIES, config_fact
from driftwatch.monitors.replies.damage import kinds, report, statistics
from driftwatch.monitors.replies.damage.statistics import Decision, Known, Recent, Signs
from driftwatch.monitors.replies.sources import FreshReplies, answered, chance_of, watched_cases
from driftwatch.monitors.replies.state import DAMAGE, DAMAGED_REPLIES
from driftwatch.records.attempts import Attempt
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Ending, Finding, IncidentEvent
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment
from driftwatch.stats.cause import Clues, what_moved
from driftwatch.stats.inquiry import Finished, advance
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_MOST_REPLIES_A_RUN = 20  # of one case


@dataclass(frozen=True, slots=True)
class Tracked:
    baseline_digest: str
    digests: dict[str, str] = field(default_factory=dict)  # of the watched cases
    known: Known = field(default_factory=Known)
    revision: int = 0  # goes up when the recent runs lose their meaning


TRACKED: Key[Tracked] = Key("damage_reference", Tracked)
RECENT: Key[Recent] = Key("damage_runs", Recent)  # by tier


class DamageMonitor(Monitor):
    """Its incidents are of the kind that `RepliesMonitor` looks after."""

    name = DAMAGE
    latest_run_only = True

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        watch, run = result.watch, result.run
        if run.tier is Tier.HOLDOUT or not (before := view.get(TRACKED)):
            return
        cases = watched_cases(watch, DAMAGE, run.tier)
        if not (signs := _counted(_attempts(view.session, run, before, cases))):
            return
        recent, chance = view.get(RECENT.of(run.tier)) or Recent(), chance_of(watch, run.tier)
        known, recent, suspected = statistics.observe(
            before.known, recent, signs, run.started_at, chance
        )
        view.put(RECENT.of(run.tier), recent)
        if known.reported and not suspected:
            known = statistics.repaired(known, recent)
        if known != before.known:
            view.put(TRACKED, replace(before, known=known))
        if suspected:
            yield FreshAttempts(self.name, run, suspicion=watch.settings.replies.page)
        else:
            _set_unchecked(view, run, False)
        if known.reported != before.known.reported:
            _start_again(view, replace(before, known=known))
        if before.known.reported and not known.reported:
            yield from _close(view, Ending.REPAIRED, "replies are no longer damaged")
        elif incident := view.incident(REPLIES, DAMAGE):
            yield Recovery(incident.id, run, looks_repaired=False)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run, store = confirming.context.watch, confirming.run, confirming.context.store
        tracked, recent = await store.reading(
            lambda s: (
                s.memory.get(run.watch, TRACKED),
                s.memory.get(run.watch, RECENT.of(run.tier)),
            )
        )
        if not (tracked and recent):
            return outcome("reference_changed")
        fresh, made = FreshReplies(confirming), []
        inquiry = statistics.confirm(tracked.known, recent, chance_of(watch, run.tier))
        step = advance(inquiry, None)
        while not isinstance(step, Finished):
            made += (attempts := await fresh.attempts(step))
            step = advance(inquiry, _counted(attempts))
        decision = step.result
        if decision.outcome == "no_data" and confirming.confirmation.suspicion:
            return None

        def conclude(view: WatchView) -> Observations:
            if not (now := view.get(TRACKED)) or now.revision != tracked.revision:
                yield Settled("reference_changed")
                return
            _set_unchecked(view, run, decision.outcome == "no_data")
            if decision.outcome == "not_reproduced":
                view.put(RECENT.of(run.tier), decision.recent)
            elif decision.outcome == "damaged":
                _start_again(view, replace(tracked, known=decision.known))
                yield from _report(view, watch, run, decision, made)
            yield Settled(decision.outcome)

        return conclude

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch, before = reload.watch, view.get(TRACKED)
        if not (watch.settings.replies.enabled and watch.baseline) or view.drill:
            view.put(TRACKED, None)
            view.session.memory.forget_all(view.watch, RECENT.name)
            yield from _close(view, Ending.UNREPAIRED, "replies are no longer watched")
            return
        if (tracked := _reloaded(view.session, watch, before)) != before:
            _start_again(view, tracked)
        if not tracked.known.reported and reload.new_baseline:
            why = f"a new baseline was approved by {watch.baseline.approved_by}"
            yield from _close(view, Ending.ACCEPTED, why)
        elif not tracked.known.reported:
            yield from _close(
                view, Ending.UNREPAIRED, "the cases were edited, or are no longer run"
            )
        elif not watch.settings.replies.page:
            yield Ended(REPLIES, Ending.UNREPAIRED, "`replies.page` was turned off", DAMAGE)
        elif (damage := view.get(DAMAGED_REPLIES)) and not view.incident(REPLIES, DAMAGE):
            yield Problem(REPLIES, damage, DAMAGE, subject=DAMAGE)


def accept(view: WatchView, by: str, reason: str) -> Observations:
    """Make the replies that showed the damage the past."""
    if (tracked := view.get(TRACKED)) and tracked.known.reported:
        _start_again(view, replace(tracked, known=tracked.known.accepted()))
    return _close(view, Ending.ACCEPTED, f"the damaged replies were accepted by {by}: {reason}")


def _report(
    view: WatchView, watch: Watch, run: Run, found: Decision, attempts: list[Attempt]
) -> Observations:
    onset_at, earlier = found.onset_at or run.started_at, view.get(DAMAGED_REPLIES)
    around = changes_at_onset(view.session, watch, run, onset_at)
    facts = (
        Fact("Since", moment(onset_at)),
        *report.facts(found.known),
        config_fact(around.ours),
        Fact("Model", around.target),
    )
    wording = view.get(reply_memory.TRACKED.of(TARGET))
    approved = wording.known.approved if wording else {}
    usual = {i: case.replies[0].text for i, case in approved.items() if case.replies}
    samples = tuple(report.examples(found.known, attempts, usual))
    headline = ("more " if earlier else "") + report.headline(found.known)
    cause, _ = what_moved(around, Clues(judged=False))
    damage = Finding(headline, onset_at, facts, (), samples, cause, run.id, "replies show")
    view.put(DAMAGED_REPLIES, damage)
    _log(view, onset_at, "replies damaged", headline)
    if watch.settings.replies.page:
        yield Problem(REPLIES, damage, DAMAGE, subject=DAMAGE)
    else:
        yield Notice("replies_damaged", headline, facts, command=damage.command, samples=samples)


def _close(view: WatchView, ending: Ending, why: str) -> Observations:
    if view.get(DAMAGED_REPLIES):
        view.put(DAMAGED_REPLIES, None)
        _log(view, view.now, "damage ended", why)
    return [Ended(REPLIES, ending, why, DAMAGE)]


def _log(view: WatchView, at: datetime, kind: str, text: str) -> None:
    view.session.incidents.log_for_watch(view.watch, IncidentEvent(at, kind, text))


def _reloaded(session: Session, watch: Watch, before: Tracked | None) -> Tracked:
    """For the watch's cases and baseline as they now are."""
    digest, tracked = watch.baseline_digest or "", before or Tracked("")
    digests = {case_id: watch.keys[case_id].digest for case_id in watched_cases(watch, DAMAGE)}
    stale = {i for i, known in tracked.digests.items() if digests.get(i) != known}
    known = tracked.known
    run = reply_memory.baseline_run(session, watch) if tracked.baseline_digest != digest else None
    if before and before.baseline_digest != digest:
        kept = before.digests.keys() - stale
        measured, is_whole = reply_memory.measured(
            session, watch, run, before.baseline_digest, kept
        )
        known, stale = Known() if is_whole else known, stale | measured
    tracked = Tracked(digest, digests, known.without(stale), tracked.revision)
    # A store that has runs but no reference yet, as after an upgrade, starts from its last runs.
    earlier = [] if before else reply_memory.last_runs(session, watch)
    for runs in ([run] if run else [], earlier):
        attempts = chain(*(_attempts(session, each, tracked, digests) for each in runs))
        tracked = replace(tracked, known=tracked.known.learned(_counted(attempts)))
    return tracked


def _start_again(view: WatchView, tracked: Tracked) -> None:
    view.put(TRACKED, replace(tracked, revision=tracked.revision + 1))
    view.session.memory.forget_all(view.watch, RECENT.name)


def _set_unchecked(view: WatchView, run: Run, unchecked: bool) -> None:
    source = RECENT.of(run.tier).name
    reply_memory.set_unchecked(view.session, view.watch, TARGET, source, unchecked)


def _attempts(session: Session, run: Run, tracked: Tracked, cases: Iterable[str]) -> list[Attempt]:
    counts = session.runs.counts(run.id)
    ids = [i for i in cases if i in counts and counts[i].digest == tracked.digests.get(i)]
    return list(chain(*answered(session, run, ids, _MOST_REPLIES_A_RUN).values()))


def _counted(attempts: Iterable[Attempt]) -> Signs:
    found: dict[str, Counter[str]] = {}
    for attempt in attempts:
        if attempt.reply:
            own = found.setdefault(attempt.case_id, Counter())
            own.update(statistics.to_count(kinds.signs(attempt.reply)))
    return {case_id: dict(own) for case_id, own in found.items()}
