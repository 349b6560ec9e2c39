"""Signals that moved: a `signal` incident for one that the config names, else a notice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from driftwatch.engine.alerting.notices import RECORD
from driftwatch.engine.causes import explain_without_cases
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import signal_policy
from driftwatch.engine.history import is_falling
from driftwatch.engine.model_changes import CHANGED_REPLIES, TARGET
from driftwatch.engine.monitor import (
    Conclusion,
    Confirming,
    Monitor,
    Observations,
    Reload,
    RunResult,
    WatchView,
)
from driftwatch.engine.observations import (
    Ended,
    FreshAttempts,
    Notice,
    Problem,
    Recovery,
    RunNow,
    Settled,
    Update,
)
from driftwatch.monitors.signals import statistics as signals
from driftwatch.monitors.signals.gate import NO_FIGURE, gate_signals, shift_in_words
from driftwatch.monitors.signals.statistics import Level, Outcome, Result, Shift, Track, Watched
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, comparable
from driftwatch.records.incidents import Ending, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Reason, Run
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

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        watch, run = result.watch, result.run
        if run.tier is Tier.HOLDOUT or not _answered(result.counts):
            return
        tracks, uncomparable = _record(view, result)
        for name in uncomparable:
            if incident := view.incident(SIGNAL, name):
                yield _without_tiers(incident, [run.tier])
        if run.measured:
            approved = comparable(watch.baselined, result.counts)
            unseen = dict.fromkeys(
                name
                for name in watch.settings.signals
                if name not in run.signals
                and (run.tier is Tier.FULL or signals.figures_of(approved, name))
            )
            title = f"the replies give no figure for {some(unseen)}, so it would not page"
            why = Fact("Why", NO_FIGURE)
            yield Notice("signal_unseen", title, [why], command="validate", subjects=unseen)
        watched = [
            e for e in _watched(view.session, watch, run, tracks) if e.rule.name not in uncomparable
        ]
        for each in watched:
            if each.told and (incident := view.incident(SIGNAL, each.rule.name)):
                yield Recovery(incident.id, run, signals.looks_recovered(each))
        if result_without_attempts(_inquiry(watch, run, result.counts, watched)) is None:
            paging = [each for each in watched if _pages(watch, each.rule.name)]
            in_doubt = result_without_attempts(_inquiry(watch, run, result.counts, paging)) is None
            yield FreshAttempts(self.name, run, in_doubt, None if in_doubt else run.tier)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run = confirming.context.watch, confirming.run
        watched = await confirming.context.store.reading(
            lambda s: _watched(s, watch, run, _tracks(s, run))
        )
        outcomes = await confirming.sampler.answer(_inquiry(watch, run, confirming.counts, watched))
        results = {each.result for each in outcomes.values()}
        if results == {Result.UNANSWERED} and any(_pages(watch, name) for name in outcomes):
            return None

        def conclude(view: WatchView) -> Observations:
            yield from _apply(view, watch, run, outcomes)
            if Result.MOVED in results:
                yield Settled("confirmed")
            else:
                yield Settled("recovered" if Result.RECOVERED in results else "not_reproduced")

        return conclude

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch = reload.watch
        still_open = set()
        for name in _open_subjects(view.session, watch.name):
            if incident := view.incident(SIGNAL, name):
                change = _after_reload(reload, incident)
                yield change
                if isinstance(change, Update):
                    still_open.add(name)
                    # A new baseline's figures can also be the same after a repair.
                    yield from map(RunNow, incident.evidence.shifts if reload.new_baseline else ())
        for tier in Tier if reload.new_baseline else ():
            tracks = view.get(_TRACKS.of(tier)) or {}
            kept = {name: track for name, track in tracks.items() if name in still_open}
            view.put(_TRACKS.of(tier), kept or None)
        lacking = dict.fromkeys(watch.unbaselined_signals)
        title = f"the baseline has no figures for {some(lacking)}"
        so = Fact("So", "the gate does not check it, and the daemon compares with its own runs")
        yield Notice("signal_not_baselined", title, [so], command=RECORD, subjects=lacking)

    def gate(self, watch: Watch, counts: Counts, repeats: int) -> Inquiry[list[Reason]]:
        rules = [watch.signals[name] for name in watch.settings.signals]
        return gate_signals(rules, counts, comparable(watch.baselined, counts), repeats)

    def tiers_to_recheck(self, view: WatchView, incident: Incident[object]) -> Iterable[Tier]:
        found = view.incident(SIGNAL, incident.subject)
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


def _record(view: WatchView, result: RunResult) -> tuple[dict[str, Track], list[str]]:
    """Add the run to each signal's track. Also gives those whose incident lost its reference.

    In a run with too many errors for a verdict, the cases that did answer can still page.
    """
    watch, run = result.watch, result.run
    tracks, at, uncomparable = _tracks(view.session, run), run.started_at.timestamp(), []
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
        track, told = tracks.get(name) or Track(at), _told(view.session, watch, name, run.tier)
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
            uncomparable += [name] if told else []
    view.put(_TRACKS.of(run.tier), tracks)
    return tracks, uncomparable


def _watched(
    session: Session, watch: Watch, run: Run, tracks: Mapping[str, Track]
) -> list[Watched]:
    # A fall says more than a notice, so notices wait while one is open or may be about to.
    quiet = run.measured and not is_falling(session, watch.name, run.tier)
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


def _apply(
    view: WatchView, watch: Watch, run: Run, outcomes: Mapping[str, Outcome]
) -> Observations:
    tracks = _tracks(view.session, run)
    moved = {name for name, each in outcomes.items() if each.result is Result.MOVED}
    replies_changed = view.get(CHANGED_REPLIES.of(TARGET))
    for name in sorted(outcomes.keys() & tracks.keys()):
        outcome, incident = outcomes[name], view.incident(SIGNAL, name)
        shift, tracks[name] = outcome.shift, signals.settled(tracks[name], outcome)
        if shift and not _pages(watch, name):
            tracks[name] = signals.restarted(tracks[name], shift)
            reported = replies_changed and abs(replies_changed.onset_at - _onset(shift)) < _TOGETHER
            if not (moved.intersection(_FOLLOWS.get(name, ())) or (reported and name not in TIMES)):
                yield _notice(run, name, shift)
        elif shift and name in moved:
            yield _report(view, watch, run, name, shift, incident)
        elif shift and incident:
            news = f"{name} has improved to {amount(name, shift.now)}, but has not recovered"
            yield _with_shifts(incident, {**incident.evidence.shifts, run.tier: shift}, news)
        elif incident and outcome.result is Result.RECOVERED:
            yield from _recovery(run, incident)
    view.put(_TRACKS.of(run.tier), tracks)


def _notice(run: Run, name: str, shift: Shift) -> Notice:
    title = f"{shift_in_words(name, shift)} on the {run.tier} tier"
    since, side = Fact("Since", moment(_onset(shift))), "up" if shift.side == UP else "down"
    return Notice("signal_moved", title, [since], command="runs", subjects={f"{name} {side}": None})


def _report(
    view: WatchView,
    watch: Watch,
    run: Run,
    name: str,
    shift: Shift,
    incident: Incident[Shifts] | None,
) -> Problem | Update:
    finding = _finding(view.session, watch, run, name, shift)
    if incident is None:
        evidence = Shifts({run.tier: shift}, dict(islice(_approved(watch, name), _FIGURES_KEPT)))
        return Problem(SIGNAL, finding, evidence, subject=name)
    known, tolerance = incident.evidence.shifts, watch.signals[name].tolerance
    change = _with_shifts(incident, {**known, run.tier: shift})
    if run.tier not in known and any(_accounts_for(e, shift, tolerance) for e in known.values()):
        return change
    return Problem(
        SIGNAL, finding, change.evidence, f"{name} has got worse; {finding.headline}", name
    )


def _accounts_for(told: Shift, new: Shift, tolerance: float) -> bool:
    """Whether another tier's shift is as large, to within the tolerance."""
    told_share, new_share = (abs(e.now - e.usual) / (abs(e.usual) or 1) for e in (told, new))
    margin = tolerance * (1 + told_share) if told.side == UP else tolerance
    return told.side == new.side and new_share <= told_share + margin


def _recovery(run: Run, incident: Incident[Shifts]) -> Observations:
    name = incident.subject
    others = {tier: each for tier, each in incident.evidence.shifts.items() if tier is not run.tier}
    now = f"{amount(name, run.signals[name])} on the {run.tier} tier"
    for tier in others:
        yield RunNow(tier)
        news = f"{name} has recovered to {now}; the {tier} tier is being run to check the rest"
        yield _with_shifts(incident, others, news)
    if not others:
        yield Ended(SIGNAL, Ending.REPAIRED, f"{name} has recovered, to {now}", name)


def _after_reload(reload: Reload, incident: Incident[Shifts]) -> Ended | Update:
    """The incident ends if the reload accepts it, or hides its recovery."""
    watch, name = reload.watch, incident.subject
    if not (watch.baseline and _pages(watch, name)):
        why = f"{name} is no longer named under `signals`" if watch.baseline else "no baseline"
        return Ended(SIGNAL, Ending.UNREPAIRED, why, name)
    if reload.new_baseline:
        then, now = incident.evidence.approved, dict(_approved(watch, name))
        same = [then[key] == now[key] for key in then.keys() & now.keys()]
        if not (same and all(same)) and (then or name not in watch.unbaselined_signals):
            why = f"a new baseline was approved by {watch.baseline.approved_by}"
            return Ended(SIGNAL, Ending.ACCEPTED, why, name)
    return _without_tiers(incident, reload.stopped_tiers)


def _without_tiers(incident: Incident[Shifts], tiers: Iterable[Tier]) -> Ended | Update:
    """Forget tiers whose recovery could never be seen."""
    shifts = incident.evidence.shifts
    if kept := {tier: shifts[tier] for tier in shifts.keys() - set(tiers)}:
        return _with_shifts(incident, kept)
    why = "the compared cases were edited, or are no longer run"
    return Ended(SIGNAL, Ending.UNREPAIRED, why, incident.subject)


def _approved(watch: Watch, name: str) -> Iterable[tuple[str, float]]:
    return ((key, each.mean) for key, each in signals.figures_of(watch.baselined, name).items())


def _with_shifts(
    incident: Incident[Shifts], shifts: Mapping[Tier, Shift], news: str | None = None
) -> Update:
    return Update(SIGNAL, replace(incident.evidence, shifts=shifts), news, incident.subject)


def _onset(shift: Shift) -> datetime:
    return datetime.fromtimestamp(shift.onset_at, UTC)


def _finding(session: Session, watch: Watch, run: Run, name: str, shift: Shift) -> Finding:
    judged = name in watch.measures  # a check's number may also have moved with its judge
    why = explain_without_cases(session, watch, run, _onset(shift), judged)
    change = f"{amount(name, shift.usual)} → {amount(name, shift.now)} on the {run.tier} tier"
    facts = (
        Fact("Usual → now", f"{change}; the tolerance is {percent(watch.signals[name].tolerance)}"),
        Fact("Since", moment(_onset(shift))),
        *why.facts,
        Fact("Confirmed", f"fresh attempts gave {amount(name, shift.fresh)}"),
    )
    return Finding(
        shift_in_words(name, shift), _onset(shift), facts, cause=why.cause, run_id=run.id
    )


MONITORS = [SignalMonitor()]
