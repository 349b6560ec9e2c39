"""`blind` incidents: one for a watch, holding each reason why it cannot see."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.config.watch import Watch
from driftwatch.decide import blind
from driftwatch.measuring.runs import score_of
from driftwatch.monitors.base import Inquest, Settle, outcome
from driftwatch.records.cases import Tier
from driftwatch.records.codec import from_json
from driftwatch.records.incidents import Confirmation, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Reason, Run
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.state.profile import PROFILE
from driftwatch.state.references import known_references
from driftwatch.store.memory import Key

ERRORS = "errors"
HOLDOUT_CLOSED = "holdout_closed"  # the code of a run's reason

_ERROR_HISTORY = 25  # runs
_FRESH_ATTEMPTS_IN_ALL = 60
_FROM_THE_CLOCK = ("baseline", "missing")  # found anew at each look; the rest wait for a run

_UNCOMPARABLE_SINCE: Key[datetime] = Key("uncomparable_since", datetime)
_HAD_BASELINE: Key[bool] = Key("had_baseline", bool)


@dataclass(frozen=True, slots=True)
class Spot:
    """One reason, under the name `<tier>/<code>`."""

    headline: str
    detail: str
    command: str
    usual_errors: float = 0.0


def review(tx: WatchTransaction, run: Run) -> None:
    """Look at a finished run of any tier."""
    tier, before = run.tier, _spots(tx.incident(IncidentKind.BLIND))
    latest = tx.session.runs.results(tx.watch, tier, _ERROR_HISTORY)
    spots = {name: spot for name, spot in before.items() if name != f"{tier}/overdue"}
    if not run.measured:
        if blind.without_verdicts(latest) or run.reasons[0].code == HOLDOUT_CLOSED:
            why = run.reasons[0].message
            spots[f"{tier}/verdict"] = Spot(
                f"the {tier} tier gives no verdict", why, "validate --live"
            )
    else:
        spots.pop(f"{tier}/verdict", None)
        _follow_errors(tx, run, latest, spots)
    _settle(tx, spots, run.id)
    if run.measured and f"{tier}/verdict" in before:
        # The other tiers' next slots may be a day of reminders away.
        for other in {Tier.SMOKE, Tier.FULL} - {tier}:
            if f"{other}/verdict" in spots:
                tx.request_run(other)


async def confirm_errors(inquest: Inquest) -> Settle | None:
    run, usual = inquest.run, inquest.question(float)
    steady = inquest.unchanged(i for i, case in inquest.counts.items() if case.tally.total)
    # Errors strike any case, so an even spread of them is tried, and not only those that erred.
    spread = steady[:: max(len(steady) // _FRESH_ATTEMPTS_IN_ALL, 1)]
    if not spread:
        return outcome("cases_changed")
    repeats = -(-_FRESH_ATTEMPTS_IN_ALL // len(spread))
    found = await inquest.sampler.measure(dict.fromkeys(spread, repeats), extra=True)
    fresh = score_of(found.counts.values())
    if not blind.errors_rose(fresh, usual) or not found.errors:
        return outcome("not_reproduced")

    def settle(tx: WatchTransaction) -> str:
        headline = f"errors rose {percent(usual)} → {percent(run.score.error_ratio)}"
        detail = (
            f"{fresh.errors} of {fresh.attempts} fresh attempts erred too; "
            f"most often: {found.errors.most_common(1)[0][0]}"
        )
        spot = Spot(f"{headline} on the {run.tier} tier", detail, f"show {run.id}", usual)
        _add(tx, f"{run.tier}/errors", spot, run.id)
        return "confirmed"

    return settle


def check_the_time(tx: WatchTransaction, watch: Watch, since: datetime) -> None:
    """What only the passing of time shows. `since` is when the daemon took the watch up."""
    spots = {
        name: spot
        for name, spot in _spots(tx.incident(IncidentKind.BLIND)).items()
        if name.partition("/")[2] not in _FROM_THE_CLOCK
    }
    profile = tx.session.memory.get(watch.name, PROFILE)
    began = {tier: own.since for tier, own in profile.tiers.items()} if profile else {}
    for tier, schedule in watch.schedules.items():
        last = tx.session.runs.latest(watch.name, tier)
        if tx.now > blind.overdue_at(schedule, max(since, began.get(tier, since)), last):
            detail = (
                f"its last result is of {moment(last.started_at)}" if last else "it has no result"
            )
            spots[f"{tier}/overdue"] = Spot(f"a {tier} run is overdue", detail, "runs")
        lost_at = tx.session.memory.get(watch.name, _UNCOMPARABLE_SINCE.of(tier))
        if lost_at and tx.now - lost_at >= blind.UNCOMPARABLE_FOR:
            spots[f"{tier}/baseline"] = Spot(
                f"most of the {tier} tier has no baseline",
                f"its cases, checks, judge or baseline file changed on {moment(lost_at)}",
                "baseline record --only-new --approved-by NAME --reason TEXT",
            )
    wanted = watch.settings.holdout and watch.settings.schedule.holdout
    if wanted and Tier.HOLDOUT not in watch.schedules and known_references(tx.session, watch):
        detail = "its folder has no sealed file; restore it, or take `holdout` out of the config"
        spots["holdout/missing"] = Spot("the holdout is gone", detail, "validate")
    _settle(tx, spots)


def note_given_up(tx: WatchTransaction, tier: Tier, tries: int) -> None:
    """Each restart moves the time at which a run is overdue, so a crash loop needs its own word."""
    detail = f"{tries} tries were cut off, as when the daemon keeps crashing"
    _add(tx, f"{tier}/overdue", Spot(f"a {tier} run could not finish", detail, "runs"))


def note_unanswered(
    tx: WatchTransaction, confirmation: Confirmation, stopped: Reason | None
) -> None:
    tier, run_id = confirmation.tier, confirmation.run_id
    headline = f"a suspected fall on the {tier} tier could not be checked"
    why = stopped.message if stopped else "the fresh attempts gave no verdict"
    _add(tx, f"{tier}/unconfirmed", Spot(headline, why, f"show {run_id}"), run_id)


def note_answered(tx: WatchTransaction, tier: Tier) -> None:
    spots = _spots(tx.incident(IncidentKind.BLIND))
    spots.pop(f"{tier}/unconfirmed", None)
    _settle(tx, spots)


def drop_tiers(tx: WatchTransaction, stopped: Collection[Tier]) -> None:
    spots = _spots(tx.incident(IncidentKind.BLIND))
    kept = {name: spot for name, spot in spots.items() if name.partition("/")[0] not in stopped}
    _settle(tx, kept, resolution="closed unrepaired: the tier no longer runs")


def note_comparability(tx: WatchTransaction, watch: Watch) -> None:
    """Start or stop the day that a tier may go without its baseline."""
    memory = tx.session.memory
    if watch.baselined:
        memory.put(watch.name, _HAD_BASELINE, True)
    had_baseline = memory.get(watch.name, _HAD_BASELINE) or (
        watch.baseline and watch.baseline.cases
    )
    for tier in (Tier.SMOKE, Tier.FULL):
        cases, key = watch.keys_of(tier), _UNCOMPARABLE_SINCE.of(tier)
        lost = had_baseline and 2 * len(cases.keys() & watch.baselined.keys()) < len(cases)
        memory.put(watch.name, key, (memory.get(watch.name, key) or tx.now) if lost else None)


def _follow_errors(
    tx: WatchTransaction, run: Run, latest: list[Run], spots: dict[str, Spot]
) -> None:
    tier, score = run.tier, run.score
    erring = []
    if score.errors:
        recent = tx.session.runs.history(tx.watch, tier, blind.RUNS_OF_ERRORS)
        erring = blind.always_erring(recent)
    spots.pop(f"{tier}/cases", None)
    if erring:
        headline = f"{plural(len(erring), 'case')} gave only errors in three {tier} runs"
        spots[f"{tier}/cases"] = Spot(headline, some(erring), f"show {run.id}")
    if spot := spots.get(f"{tier}/errors"):
        if blind.errors_fell(latest, spot.usual_errors):
            del spots[f"{tier}/errors"]
    elif not erring and not tx.is_asking(tier, ERRORS):
        usual = blind.usual_error_ratio(latest[1:])
        if blind.errors_rose(score, usual):
            tx.ask(run, ERRORS, usual)


def _spots(incident: Incident | None) -> dict[str, Spot]:
    return from_json(dict[str, Spot], incident.evidence) if incident else {}


def _add(tx: WatchTransaction, name: str, spot: Spot, run_id: str | None = None) -> None:
    spots = _spots(tx.incident(IncidentKind.BLIND))
    spots.setdefault(name, spot)
    _settle(tx, spots, run_id)


def _kinds(spots: Iterable[str]) -> set[str]:
    """One outage shows in both tuned tiers, hours apart."""
    return {name.replace(Tier.FULL, Tier.SMOKE) for name in spots}


def _settle(
    tx: WatchTransaction,
    spots: Mapping[str, Spot],
    run_id: str | None = None,
    resolution: str = "verdicts have returned",
) -> None:
    incident = tx.incident(IncidentKind.BLIND)
    before = _spots(incident)
    if spots == before:
        return
    if incident and not spots:
        tx.resolve(incident, resolution)
        return
    first = next(iter(spots.values()))
    facts = [
        Fact(name.partition("/")[0].title(), f"{s.headline}: {s.detail}")
        for name, s in spots.items()
    ]
    facts.append(Fact("So", "quality is not being measured, and a fall would go unseen"))
    finding = Finding(first.headline, tx.now, tuple(facts), run_id=run_id, command=first.command)
    if incident is None:
        tx.open(IncidentKind.BLIND, finding, spots)
        return
    earlier = incident.finding
    finding = replace(finding, onset_at=earlier.onset_at, run_id=run_id or earlier.run_id)
    if _kinds(spots) - _kinds(before):
        incident = replace(incident, acknowledged_by=None)
    incident = tx.revise(incident, spots, finding)
    if new := [spot.headline for name, spot in spots.items() if name not in before]:
        tx.update(incident, f"also, {some(new)}")
