"""Signals that moved: a `signal` incident for one that the config names, else a notice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from driftwatch.engine.alerting import incidents, repairs
from driftwatch.engine.alerting.notices import RECORD, send_notice, unannounced
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import signal_policy
from driftwatch.monitors.base import Conclusion, Confirming, Monitor, Reload, RunResult
from driftwatch.monitors.drift.monitor import open_falls
from driftwatch.monitors.replies import state as replies
from driftwatch.monitors.signals import statistics as signals
from driftwatch.monitors.signals.gate import NO_FIGURE, shift_in_words
from driftwatch.monitors.signals.statistics import Level, Outcome, Result, Shift, Track, Watched
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts
from driftwatch.records.incidents import Cause, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.signals import (
    COMPLETION_TOKENS,
    COST,
    FIRST_TOKEN,
    LATENCY,
    PROMPT_TOKENS,
    TIMES,
    UP,
    amount,
)
from driftwatch.records.text import moment, percent, some
from driftwatch.stats.cause import config_changes, served_change, with_changed_replies
from driftwatch.stats.inquiry import Inquiry, result_without_attempts
from driftwatch.store.memory import Key
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Shifts:
    shifts: Mapping[Tier, Shift]
    approved: Mapping[str, float]  # some of the baseline's figures, to tell when it has new ones


SIGNAL = IncidentKind("signal", Shifts)

_TRACKS: Key[dict[str, Track]] = Key("signals", dict[str, Track])  # of a tier, by signal
_FIGURES_KEPT = 200
_TOGETHER = timedelta(days=1)  # an amount that moved this near a change of replies is part of it
# A signal that moves together with one of these gets no notice of its own.
_FOLLOWS = {COST: (COMPLETION_TOKENS, PROMPT_TOKENS), FIRST_TOKEN: (LATENCY,)}


class SignalMonitor(Monitor):
    name = "signal"
    incident_kind = SIGNAL
    latest_run_only = True

    def after_run(self, tx: WatchTransaction, result: RunResult) -> None:
        watch, run = result.watch, result.run
        if run.tier is Tier.HOLDOUT or not _answered(result.counts):
            return
        tracks = _record(tx, result)
        unseen = [name for name in watch.settings.signals if name not in run.signals]
        whole = run.tier is Tier.FULL and run.measured
        if whole and (new := unannounced(tx, "signal_unseen", unseen)):
            title = f"the replies give no figure for {some(new)}, so it would not page"
            send_notice(tx, "signal_unseen", title, [Fact("Why", NO_FIGURE)], command="validate")
        watched = _watched(tx.session, watch, run, tracks)
        for each in watched:
            if each.told and (incident := incidents.find(tx, SIGNAL, each.rule.name)):
                repairs.note(tx, incident, run, signals.looks_recovered(each))
        if result_without_attempts(_inquiry(watch, run, result.counts, watched)) is None:
            paging = [each for each in watched if _pages(watch, each.rule.name)]
            in_doubt = result_without_attempts(_inquiry(watch, run, result.counts, paging)) is None
            tx.plan_confirmation(self.name, run, suspicion=in_doubt)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run = confirming.context.watch, confirming.run
        watched = await confirming.context.store.reading(
            lambda s: _watched(s, watch, run, _tracks(s, run))
        )
        outcomes = await confirming.sampler.answer(_inquiry(watch, run, confirming.counts, watched))
        results = {each.result for each in outcomes.values()}
        if results == {Result.UNANSWERED} and any(_pages(watch, name) for name in outcomes):
            return None

        def conclude(tx: WatchTransaction) -> str:
            _apply(tx, watch, run, outcomes)
            if Result.MOVED in results:
                return "confirmed"
            return "recovered" if Result.RECOVERED in results else "not_reproduced"

        return conclude

    def on_reload(self, tx: WatchTransaction, reload: Reload) -> None:
        watch = reload.watch
        still_open = set()
        for name in _open_subjects(tx.session, watch.name):
            incident = incidents.find(tx, SIGNAL, name)
            if incident and _outlasts(tx, reload, incident):
                still_open.add(name)
        for tier in Tier if reload.new_baseline else ():
            tracks = tx.session.memory.get(watch.name, _TRACKS.of(tier)) or {}
            kept = {name: track for name, track in tracks.items() if name in still_open}
            tx.session.memory.put(watch.name, _TRACKS.of(tier), kept or None)
        if new := unannounced(tx, "signal_not_baselined", watch.unbaselined_signals):
            title = f"the baseline has no figures for {some(new)}"
            so = Fact("So", "the gate does not check it, and the daemon compares with its own runs")
            send_notice(tx, "signal_not_baselined", title, [so], command=RECORD)

    def tiers_to_recheck(self, tx: WatchTransaction, incident: Incident[object]) -> Iterable[Tier]:
        found = incidents.find(tx, SIGNAL, incident.subject)
        return found.evidence.shifts if found else ()


def _pages(watch: Watch, name: str) -> bool:
    return name in watch.settings.signals and watch.baseline is not None


def _answered(counts: Counts) -> Counts:
    return {case_id: case for case_id, case in counts.items() if case.tally.total}


def _tracks(session: Session, run: Run) -> dict[str, Track]:
    return session.memory.get(run.watch, _TRACKS.of(run.tier)) or {}


def _open_subjects(session: Session, watch: str) -> list[str]:
    return [each.subject for each in session.incidents.open(watch) if each.kind == SIGNAL.name]


def _told(session: Session, watch: Watch, name: str, tier: Tier) -> Shift | None:
    found = _pages(watch, name) and session.incidents.open_of_kind(watch.name, SIGNAL, name)
    return found.evidence.shifts.get(tier) if found else None


def _record(tx: WatchTransaction, result: RunResult) -> dict[str, Track]:
    """Add the run to the track of each signal that it gave.

    In a run with too many errors for a verdict, the cases that did answer can still page.
    """
    watch, run = result.watch, result.run
    tracks, at = _tracks(tx.session, run), run.started_at.timestamp()
    counts = result.counts if run.measured else _answered(result.counts)
    # Cases that were added since the baseline never displace the reference of the others.
    older = {i: case for i, case in counts.items() if watch.baseline and i in watch.baseline.cases}
    for name in run.signals.keys() & watch.signals.keys():
        if not (run.measured or _pages(watch, name)):
            continue
        figures, approved = (
            signals.figures_of(counts, name),
            signals.figures_of(watch.baselined, name),
        )
        to_cover = signals.figures_of(older, name) or figures
        track, told = tracks.get(name) or Track(at), _told(tx.session, watch, name, run.tier)
        baselined_again = track.stand_in and run.measured and signals.covers(approved, to_cover)
        # A notice makes its level the usual one, but only until the signal is named.
        named_since_a_notice = track.start != Level() and _pages(watch, name)
        if not told and (baselined_again or named_since_a_notice):
            track = Track(at, stand_in=None if baselined_again else track.stand_in)
        reference = track.stand_in or approved
        # An open incident keeps its reference for as long as any case can be compared with it.
        if reference.keys() & figures.keys() if told else signals.covers(reference, to_cover):
            if point := signals.point_of(name, at, figures, reference):
                tracks[name] = track.with_point(point, in_incident=told is not None)
        elif run.measured:
            tracks[name] = Track(at, stand_in=figures)
            if told and (incident := incidents.find(tx, SIGNAL, name)):
                _drop_tiers(tx, incident, [run.tier])
    tx.session.memory.put(watch.name, _TRACKS.of(run.tier), tracks)
    return tracks


def _watched(
    session: Session, watch: Watch, run: Run, tracks: Mapping[str, Track]
) -> list[Watched]:
    # A fall says more than a notice, so notices wait while one is open or may be about to.
    pending = session.confirmations.pending(watch.name)
    checking = any(c.tier is run.tier and c.kind in ("drift", "critical") for c in pending)
    quiet = run.measured and not (checking or open_falls(session, watch.name))
    found = []
    for name, rule in watch.signals.items():
        if name in run.signals and name in tracks and (quiet or _pages(watch, name)):
            track = tracks[name]
            chance = signal_policy(watch, run.tier, name).after(len(track.points)).chance
            reference = track.stand_in or signals.figures_of(watch.baselined, name)
            told = _told(session, watch, name, run.tier)
            found.append(Watched(rule, chance, reference, track, told, may_recover=run.measured))
    return found


def _inquiry(
    watch: Watch, run: Run, counts: Counts, watched: list[Watched]
) -> Inquiry[dict[str, Outcome]]:
    answered = _answered(counts)
    case_ids = [i for i in watch.keys_of(run.tier) if run.measured or i in answered]
    return signals.decide(watched, case_ids, watch.settings.repeats)


def _apply(tx: WatchTransaction, watch: Watch, run: Run, outcomes: Mapping[str, Outcome]) -> None:
    tracks = _tracks(tx.session, run)
    moved = {name for name, each in outcomes.items() if each.result is Result.MOVED}
    replies_changed = replies.changes(tx.session, watch.name).get(replies.TARGET)
    for name in sorted(outcomes.keys() & tracks.keys()):
        outcome, incident = outcomes[name], incidents.find(tx, SIGNAL, name)
        shift, tracks[name] = outcome.shift, signals.settled(tracks[name], outcome)
        if shift and not _pages(watch, name):
            tracks[name] = signals.restarted(tracks[name], shift)
            reported = replies_changed and abs(replies_changed.onset_at - _onset(shift)) < _TOGETHER
            if not (moved.intersection(_FOLLOWS.get(name, ())) or (reported and name not in TIMES)):
                _send_notice(tx, run, name, shift)
        elif shift and name in moved:
            _report(tx, watch, run, name, shift, incident)
        elif shift and incident:
            news = f"{name} has improved to {amount(name, shift.now)}, but has not recovered"
            shifts = {**incident.evidence.shifts, run.tier: shift}
            incidents.update(tx, _with_shifts(incident, shifts), news)
        elif incident and outcome.result is Result.RECOVERED:
            _recover(tx, run, incident)
    tx.session.memory.put(watch.name, _TRACKS.of(run.tier), tracks)


def _send_notice(tx: WatchTransaction, run: Run, name: str, shift: Shift) -> None:
    side = "up" if shift.side == UP else "down"
    code, subject = "signal_moved", f"{name} {side}"
    label, change = name, f"{amount(name, shift.usual)} → {amount(name, shift.now)}"
    if name == LATENCY:
        code, subject, change = "latency", side, f"{shift.usual:.2f} → {shift.now:.2f} s"
    elif name == COMPLETION_TOKENS:
        code, subject, label = "token_use", side, "token use"
        change = f"{shift.usual:.0f} → {shift.now:.0f} output tokens"
    if unannounced(tx, code, [subject]):
        title = f"{label} moved on the {run.tier} tier: {change} a reply"
        send_notice(tx, code, title, [Fact("Since", moment(_onset(shift)))], command="runs")


def _report(
    tx: WatchTransaction,
    watch: Watch,
    run: Run,
    name: str,
    shift: Shift,
    incident: Incident[Shifts] | None,
) -> None:
    finding = _finding(tx.session, watch, run, name, shift)
    if incident is None:
        evidence = Shifts({run.tier: shift}, dict(islice(_approved(watch, name), _FIGURES_KEPT)))
        incidents.page(tx, SIGNAL, finding, evidence, subject=name)
        return
    known = incident.evidence.shifts
    incident = _with_shifts(incident, {**known, run.tier: shift})
    tolerance = watch.signals[name].tolerance
    if run.tier not in known and any(_accounts_for(e, shift, tolerance) for e in known.values()):
        incidents.update(tx, incident)
        return
    finding = replace(finding, onset_at=incident.finding.onset_at)
    news = f"{name} has got worse; {finding.headline}"
    incidents.page(tx, SIGNAL, finding, incident.evidence, news, name)


def _accounts_for(told: Shift, new: Shift, tolerance: float) -> bool:
    """Whether another tier's shift is as large, to within the tolerance."""
    told_share, new_share = (abs(e.now - e.usual) / (abs(e.usual) or 1) for e in (told, new))
    margin = tolerance * (1 + told_share) if told.side == UP else tolerance
    return told.side == new.side and new_share <= told_share + margin


def _recover(tx: WatchTransaction, run: Run, incident: Incident[Shifts]) -> None:
    name = incident.subject
    others = {tier: each for tier, each in incident.evidence.shifts.items() if tier is not run.tier}
    now = f"{amount(name, run.signals[name])} on the {run.tier} tier"
    for tier in others:
        tx.request_run(tier)  # its next slot may be a day away
        news = f"{name} has recovered to {now}; the {tier} tier is being run to check the rest"
        incidents.update(tx, _with_shifts(incident, others), news)
    if not others:
        incidents.resolve(tx, incident, f"{name} has recovered, to {now}")


def _outlasts(tx: WatchTransaction, reload: Reload, incident: Incident[Shifts]) -> bool:
    """Resolve the incident if the reload accepts it, or hides its recovery. True if it stays."""
    watch, name = reload.watch, incident.subject
    if not (watch.baseline and _pages(watch, name)):
        why = f"{name} is no longer named under `signals`" if watch.baseline else "no baseline"
        incidents.resolve(tx, incident, f"{incidents.UNREPAIRED}: {why}")
        return False
    if reload.new_baseline:
        then, now = incident.evidence.approved, dict(_approved(watch, name))
        same = [then[key] == now[key] for key in then.keys() & now.keys()]
        if not (same and all(same)) and (then or name not in watch.unbaselined_signals):
            by = watch.baseline.approved_by
            incidents.resolve(tx, incident, f"a new baseline was approved by {by}")
            return False
        for tier in incident.evidence.shifts:
            tx.request_run(tier)  # the figures can also be the same after a repair
    return _drop_tiers(tx, incident, reload.stopped_tiers)


def _drop_tiers(tx: WatchTransaction, incident: Incident[Shifts], tiers: Iterable[Tier]) -> bool:
    """Forget tiers whose recovery could never be seen. True if the incident stays open."""
    shifts = incident.evidence.shifts
    if kept := {tier: shifts[tier] for tier in shifts.keys() - set(tiers)}:
        incidents.update(tx, _with_shifts(incident, kept))
    else:
        why = "the compared cases were edited, or are no longer run"
        incidents.resolve(tx, incident, f"{incidents.UNREPAIRED}: {why}")
    return bool(kept)


def _approved(watch: Watch, name: str) -> Iterable[tuple[str, float]]:
    return ((key, each.mean) for key, each in signals.figures_of(watch.baselined, name).items())


def _with_shifts(incident: Incident[Shifts], shifts: Mapping[Tier, Shift]) -> Incident[Shifts]:
    return replace(incident, evidence=replace(incident.evidence, shifts=shifts))


def _onset(shift: Shift) -> datetime:
    return datetime.fromtimestamp(shift.onset_at, UTC)


def _finding(session: Session, watch: Watch, run: Run, name: str, shift: Shift) -> Finding:
    assert watch.baseline
    cause, evidence = Cause.UNKNOWN, served_change(watch.baseline.target, run.target)
    if changes := config_changes(watch.baseline, run):
        cause, evidence = Cause.CONFIG, f"Not as at the baseline: {'; '.join(changes)}. {evidence}"
    elif name not in watch.measures:  # a check's number may also have moved with its judge
        cause = Cause.TARGET
    onsets = {
        role: each.onset_at
        for role, each in replies.changes(session, watch.name).items()
        if role == replies.TARGET or name in watch.measures
    }
    cause, evidence = with_changed_replies(cause, evidence, onsets)
    change = f"{amount(name, shift.usual)} → {amount(name, shift.now)} on the {run.tier} tier"
    facts = (
        Fact("Usual → now", f"{change}; the tolerance is {percent(watch.signals[name].tolerance)}"),
        Fact("Since", moment(_onset(shift))),
        Fact("What moved", f"{cause}. {evidence}"),
        Fact("Confirmed", f"fresh attempts gave {amount(name, shift.fresh)}"),
    )
    return Finding(shift_in_words(name, shift), _onset(shift), facts, cause=cause, run_id=run.id)
