"""`blind` incidents: quality is not being measured. One incident holds every reason why."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from driftwatch.engine.alerting.notices import RECORD
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.measuring.runs import (
    HOLDOUT_CLOSED,
    MOST_INTERRUPTIONS,
    STORE_FAILED,
    has_given_up,
    score_of,
)
from driftwatch.engine.monitor import (
    NO_VERDICT,
    SUPERSEDED,
    Conclusion,
    Confirming,
    Monitor,
    Observations,
    Reload,
    RunResult,
    WatchView,
    outcome,
)
from driftwatch.engine.observations import Ended, FreshAttempts, Problem, RunNow, Settled
from driftwatch.engine.profile import ERRING_CASES, PROFILE
from driftwatch.engine.references import known_references
from driftwatch.records.attempts import Outcome
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation, Ending, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Purpose, Reason, Run, Score
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.stats import errors as blind
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_ERROR_HISTORY = 25  # runs
_FRESH_ATTEMPTS_IN_ALL = 60
_FOUND_ON_EACH_TICK = ("baseline", "missing")  # the other reasons last until a run clears them

_UNCOMPARABLE_SINCE: Key[datetime] = Key("uncomparable_since", datetime)
_HAD_BASELINE: Key[bool] = Key("had_baseline", bool)


@dataclass(frozen=True, slots=True)
class BlindReason:
    """It is kept under the name `<tier>/<code>`."""

    headline: str
    detail: str
    command: str
    usual_errors: float = 0.0
    error_ratio: float = 0.0  # as on-call was told, where that is the problem
    case_ids: frozenset[str] = frozenset()  # where some cases are the problem


BLIND = IncidentKind("blind", dict[str, BlindReason])
_SEEING_AGAIN = Ended(BLIND, Ending.REPAIRED, "verdicts have returned")
_TIER_STOPPED = Ended(BLIND, Ending.UNREPAIRED, "the tier no longer runs")


class BlindMonitor(Monitor):
    name = "blind"
    incident_kind = BLIND
    latest_run_only = True

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        run, tier, before = result.run, result.run.tier, _reasons(view.session, view.watch)
        _note_erring_cases(view, result)
        over = [f"{tier}/overdue", *([f"{tier}/verdict"] if run.measured else [])]
        reasons = {name: each for name, each in before.items() if name not in over}
        if not run.measured:
            reasons |= _without_verdict(view, run, before.get(f"{tier}/verdict"))
        elif run.score.errors or reasons:
            yield from self._follow_errors(view, run, reasons)
        yield from _differences(view, reasons, run.id)
        if run.measured and f"{tier}/verdict" in before:
            for other in {Tier.SMOKE, Tier.FULL} - {tier}:
                if f"{other}/verdict" in reasons:
                    yield RunNow(other)

    def _follow_errors(
        self, view: WatchView, run: Run, reasons: dict[str, BlindReason]
    ) -> Observations:
        erring, scores, level = _errors(view.session, run)
        reasons.pop(f"{run.tier}/cases", None)
        if erring:
            headline = f"{plural(len(erring), 'case')} gave only errors in three {run.tier} runs"
            reasons[f"{run.tier}/cases"] = BlindReason(
                headline, some(erring), f"show {run.id}", case_ids=frozenset(erring)
            )
        known = reasons.get(f"{run.tier}/errors")
        if known and blind.errors_fell(scores, known.usual_errors):
            del reasons[f"{run.tier}/errors"]
        elif blind.errors_rose(scores[-1], level):
            yield FreshAttempts(self.name, run)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        run, name = confirming.run, f"{confirming.run.tier}/errors"
        _, scores, level = await confirming.context.store.reading(lambda s: _errors(s, run))
        answered = confirming.unchanged(i for i, c in confirming.counts.items() if c.tally.total)
        # Errors strike any case, so an even spread of cases is tried, not only those that erred.
        spread = answered[:: max(len(answered) // _FRESH_ATTEMPTS_IN_ALL, 1)]
        if not (spread and blind.errors_rose(scores[-1], level)):
            return outcome("not_reproduced")
        repeats = -(-_FRESH_ATTEMPTS_IN_ALL // len(spread))
        found = await confirming.sampler.measure(dict.fromkeys(spread, repeats), extra=True)
        fresh, ratio = score_of(found.counts.values()), scores[-1].error_ratio or 0
        if not (blind.errors_rose(fresh, level) and found.errors):
            return outcome("not_reproduced")

        def conclude(view: WatchView) -> Observations:
            reasons = _reasons(view.session, view.watch)
            usual = reasons[name].usual_errors if name in reasons else level
            reason = BlindReason(
                f"errors rose {percent(usual)} → {percent(ratio)} on the {run.tier} tier",
                f"{fresh.errors} of {fresh.attempts} fresh attempts erred too; "
                f"most often: {found.errors.most_common(1)[0][0]}",
                f"show {run.id}",
                usual,
                max(ratio, fresh.error_ratio or 0),
            )
            yield from _differences(view, reasons | {name: reason}, run.id)
            yield Settled("confirmed")

        return conclude

    def after_confirmation(
        self, view: WatchView, confirmation: Confirmation, stopped: Reason | None
    ) -> Observations:
        tier, run_id = confirmation.tier, confirmation.run_id
        if not (confirmation.suspicion and confirmation.outcome):
            return
        name, reasons = (
            f"{tier}/unconfirmed/{confirmation.kind}",
            _reasons(view.session, view.watch),
        )
        if confirmation.outcome == NO_VERDICT:
            headline = f"a suspected fall on the {tier} tier could not be checked"
            why = stopped.message if stopped else "the fresh attempts gave no verdict"
            reason = BlindReason(headline, why, f"show {run_id}")
            yield from _differences(view, {name: reason} | reasons, run_id)
        elif confirmation.outcome != SUPERSEDED:
            yield from _differences(
                view, {other: each for other, each in reasons.items() if other != name}
            )

    def on_tick(self, view: WatchView, watch: Watch, since: datetime) -> Observations:
        reasons = {
            name: each
            for name, each in _reasons(view.session, view.watch).items()
            if name.split("/")[1] not in _FOUND_ON_EACH_TICK and not _is_doubt_over(view, name)
        }
        profile = view.get(PROFILE)
        began = {tier: own.since for tier, own in profile.tiers.items()} if profile else {}
        for tier, schedule in watch.schedules.items():
            last = view.session.runs.latest(watch.name, tier)
            if view.now > blind.overdue_at(schedule, max(since, began.get(tier, since)), last):
                seen = (
                    f"its last result is of {moment(last.started_at)}"
                    if last
                    else "it has no result"
                )
                reasons[f"{tier}/overdue"] = BlindReason(f"a {tier} run is overdue", seen, "runs")
            lost_at = view.get(_UNCOMPARABLE_SINCE.of(tier))
            if lost_at and view.now - lost_at >= blind.UNCOMPARABLE_FOR:
                reasons[f"{tier}/baseline"] = BlindReason(
                    f"most of the {tier} tier has no baseline",
                    f"its cases, checks, judge or baseline file changed on {moment(lost_at)}",
                    f"{RECORD} --only-new",
                )
        # Each restart moves the time at which a run is overdue, so a crash loop is a reason too.
        for tier in profile.tiers if profile else ():
            if has_given_up(view.session, watch, tier, view.now):
                reasons[f"{tier}/overdue"] = BlindReason(
                    f"a {tier} run could not finish", _why_cut_off(view, tier), "runs"
                )
        wanted = watch.settings.holdout and watch.settings.schedule.holdout
        if wanted and Tier.HOLDOUT not in watch.schedules and known_references(view.session, watch):
            detail = (
                "its folder has no sealed file; restore it, or take `holdout` out of the config"
            )
            reasons["holdout/missing"] = BlindReason("the holdout is gone", detail, "validate")
        yield from _differences(view, reasons)

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch, memory = reload.watch, view.session.memory
        reasons = _reasons(view.session, view.watch).items()
        kept = {
            name: each for name, each in reasons if name.split("/")[0] not in reload.stopped_tiers
        }
        yield from _differences(view, kept, ended=_TIER_STOPPED)
        if erring := view.get(ERRING_CASES):
            present = {*watch.keys, *_sealed_ids(view.session, watch)}
            view.put(ERRING_CASES, erring & present or None)
        # Start or stop counting the day that a tier may go without its baseline.
        if watch.baseline and watch.baseline.cases:
            memory.put(watch.name, _HAD_BASELINE, True)
        for tier in (Tier.SMOKE, Tier.FULL):
            cases, key = watch.keys_of(tier), _UNCOMPARABLE_SINCE.of(tier)
            mostly_new = 2 * len(cases.keys() & watch.baselined.keys()) < len(cases)
            lost = mostly_new and memory.get(watch.name, _HAD_BASELINE)
            memory.put(watch.name, key, (memory.get(watch.name, key) or view.now) if lost else None)

    def tiers_to_recheck(self, view: WatchView, incident: Incident[object]) -> Iterable[Tier]:
        return dict.fromkeys(
            Tier(name.split("/")[0]) for name in _reasons(view.session, view.watch)
        )


def _reasons(session: Session, watch: str) -> dict[str, BlindReason]:
    incident = session.incidents.open_of_kind(watch, BLIND)
    return incident.evidence if incident else {}


def _note_erring_cases(view: WatchView, result: RunResult) -> None:
    """A run with no verdict adds none, since that says more."""
    silent = {case_id for case_id, case in result.counts.items() if not case.tally.total}
    if silent:  # one error of the judge takes a whole case out of the counts
        outcomes = view.session.attempts.outcomes(result.run.id)
        silent = {i for i in silent if all(o is Outcome.ERROR for o, _ in outcomes.get(i, ()))}
    before = view.get(ERRING_CASES) or frozenset()
    over = result.counts.keys() - silent
    if result.run.tier is Tier.HOLDOUT and result.run.measured:  # some may have been promoted
        over |= before - result.watch.keys.keys()
    after = (before - over) | (silent if result.run.measured else set())
    if after != before:
        view.put(ERRING_CASES, after or None)


def _sealed_ids(session: Session, watch: Watch) -> Iterable[str]:
    """Those of the last holdout run, since the sealed files are not open."""
    last = watch.has_cases(Tier.HOLDOUT) and session.runs.latest(watch.name, Tier.HOLDOUT)
    return session.runs.counts(last.id) if last else ()


def _is_doubt_over(view: WatchView, name: str) -> bool:
    """Whether a fall that could not be checked has been followed by a run that suggests none."""
    tier, code, *monitor = name.split("/")
    if code != "unconfirmed" or view.is_in_doubt(Tier(tier)):
        return False
    last = view.session.runs.latest(view.watch, Tier(tier))
    unchecked = view.session.confirmations.last_settled(view.watch, Tier(tier), "".join(monitor))
    return bool(last and last.measured and last.id != (unchecked and unchecked.run_id))


def _why_cut_off(view: WatchView, tier: Tier) -> str:
    tries = view.session.runs.recent(
        view.watch, tier=tier, purpose=Purpose.WATCH, limit=MOST_INTERRUPTIONS
    )
    failures = [each.message for run in tries for each in run.reasons if each.code == STORE_FAILED]
    cause = f"because {failures[0]}" if failures else "as when the daemon keeps crashing"
    return f"{MOST_INTERRUPTIONS} tries were cut off, {cause}"


def _without_verdict(
    view: WatchView, run: Run, known: BlindReason | None
) -> dict[str, BlindReason]:
    latest = view.session.runs.results(view.watch, run.tier, blind.RUNS_WITHOUT_VERDICT)
    if not (blind.without_verdicts(latest) or run.reasons[0].code == HOLDOUT_CLOSED):
        return {}
    ratio = min(each.score.error_ratio or 0 for each in latest)
    if known and known.error_ratio and not blind.is_much_higher(ratio, known.error_ratio):
        ratio = known.error_ratio
    headline, why = f"the {run.tier} tier gives no verdict", run.reasons[0].message
    return {f"{run.tier}/verdict": BlindReason(headline, why, "validate --live", error_ratio=ratio)}


def _errors(session: Session, run: Run) -> tuple[list[str], list[Score], float]:
    """The cases that always err, the other cases' recent scores, and the level to rise from."""
    runs = session.runs.history(run.watch, run.tier, _ERROR_HISTORY, until_run=run.id)
    erring = blind.always_erring(runs)
    left_out = set(erring)
    scores = [score_of(c for i, c in each.cases.items() if i not in left_out) for each in runs]
    known = _reasons(session, run.watch).get(f"{run.tier}/errors")
    # An incident stored without its level counts as told of the errors of today.
    told = known and (known.error_ratio or blind.usual_error_ratio(scores[-2:]))
    return erring, scores, told or blind.usual_error_ratio(scores[:-1])


def _is_new_harm(name: str, reason: BlindReason, told: Mapping[str, BlindReason]) -> bool:
    """One problem shows in both tuned tiers, hours apart, and pages once."""

    def kind(name: str) -> list[str]:
        return name.replace(Tier.FULL, Tier.SMOKE).split("/")[:2]

    alike = [each for other, each in told.items() if kind(other) == kind(name)]
    if not alike:
        return True
    cases = frozenset().union(*(each.case_ids for each in alike))
    ratio = max(each.error_ratio for each in alike)
    return bool(
        (cases and reason.case_ids - cases)
        or (ratio and blind.is_much_higher(reason.error_ratio, ratio))
    )


def _differences(
    view: WatchView,
    reasons: dict[str, BlindReason],
    run_id: str | None = None,
    ended: Ended = _SEEING_AGAIN,
) -> Observations:
    """How these reasons differ from those of the open incident."""
    incident = view.incident(BLIND)
    before = incident.evidence if incident else {}
    if reasons == before:
        return []
    if not reasons:
        return [ended]
    new = [each for name, each in reasons.items() if _is_new_harm(name, each, before)]
    first = next(iter(new or reasons.values()))
    facts = [
        Fact(name.split("/")[0].title(), f"{each.headline}: {each.detail}")
        for name, each in reasons.items()
    ]
    facts.append(Fact("So", "quality is not being measured, and a fall would go unseen"))
    run_id = run_id or (incident.finding.run_id if incident else None)
    finding = Finding(first.headline, view.now, tuple(facts), run_id=run_id, command=first.command)
    also = [each.headline for name, each in reasons.items() if name not in before]
    news = f"also, {some(also)}" if also and not new else None
    return [Problem(BLIND, finding, reasons, news, pages=bool(new))]


MONITORS = [BlindMonitor()]
