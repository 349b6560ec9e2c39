"""The life of a change of replies: reported, and then accepted or undone."""

from dataclasses import replace

from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.notices import send_notice
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge.monitor import lower_for_replies, raise_for_replies
from driftwatch.monitors.judge.verdicts import setup_of
from driftwatch.monitors.replies import memory as reply_memory
from driftwatch.monitors.replies.memory import TRACKED, Tracked
from driftwatch.monitors.replies.reference import Measure
from driftwatch.monitors.replies.sources import LIVE_TAG
from driftwatch.monitors.replies.state import (
    ACCEPTED,
    CHANGED,
    JUDGE,
    NEW_NAME_AT,
    RESTORED,
    STATUS,
    TARGET,
    changes,
)
from driftwatch.monitors.replies.statistics import Decision, Known
from driftwatch.records.calls import Identity
from driftwatch.records.incidents import Cause, Finding, IncidentEvent, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, plural
from driftwatch.stats.cause import config_changes, replies_change, served_change

REPLIES = IncidentKind("replies", str)  # its subject, and its evidence, is the role

_ACCEPT = "replies accept --approved-by NAME --reason TEXT"


def apply(
    tx: WatchTransaction, watch: Watch, run: Run, role: str, tracked: Tracked, decision: Decision
) -> None:
    """Store and tell what a confirmation found."""
    setup = setup_of(watch) if role == JUDGE else None
    after = replace(tracked, known=decision.known, judge_setup=setup)
    reply_memory.start_again(tx.session, tx.watch, role, after)
    if decision.outcome == "changed":
        _report(tx, watch, run, role, decision, judge_edited=setup != tracked.judge_setup)
        return
    lower_for_replies(tx, watch, role)
    if decision.outcome == "restored":
        close(tx, role, RESTORED, f"the {role}'s replies are again as they were approved")
        return
    title = f"the {role}'s replies keep changing, so they are taken to hold live data"
    close(tx, role, CHANGED, f"{incidents.UNREPAIRED}: {title}")
    facts = [
        Fact("So", "these cases are not compared until the next baseline"),
        Fact("To leave them out for good", f"give them the tag `{LIVE_TAG}`"),
    ]
    send_notice(tx, "replies_live", title, facts, sorted(decision.known.live), "status")


def accept(tx: WatchTransaction, role: str, by: str, reason: str) -> None:
    """Make the replies since the change the reference."""
    memory = tx.session.memory
    if tracked := memory.get(tx.watch, TRACKED.of(role)):
        accepted = replace(tracked, known=tracked.known.accepted())
        reply_memory.start_again(tx.session, tx.watch, role, accepted)
    close(tx, role, ACCEPTED, f"the {role}'s new replies were accepted by {by}: {reason}")
    judge = memory.get(tx.watch, TRACKED.of(JUDGE))
    if role == TARGET and judge and not judge.known.reported:
        # The judge's usual reasons were about replies that no longer come.
        reply_memory.start_again(
            tx.session, tx.watch, JUDGE, replace(judge, known=Known(), judged={})
        )


def close(tx: WatchTransaction, role: str, event: str, how: str) -> None:
    if role in changes(tx.session, tx.watch):
        _set_change(tx, role, None)
        tx.session.incidents.log_for_watch(tx.watch, IncidentEvent(tx.now, event, how))
    if incident := incidents.find(tx, REPLIES, role):
        incidents.resolve(tx, incident, how)


def follow_page_setting(tx: WatchTransaction, role: str) -> None:
    """A change that stands has an incident exactly while the watch asks for pages."""
    change, incident = changes(tx.session, tx.watch).get(role), incidents.find(tx, REPLIES, role)
    if change and not incident and tx.settings.replies.page:
        incidents.page(tx, REPLIES, change, role, subject=role)
    elif incident and not tx.settings.replies.page:
        incidents.resolve(tx, incident, f"{incidents.UNREPAIRED}: `replies.page` was turned off")


def _report(
    tx: WatchTransaction, watch: Watch, run: Run, role: str, found: Decision, judge_edited: bool
) -> None:
    assert found.difference
    assert watch.baseline
    onset_at, moved = found.onset_at or run.started_at, found.difference.moved
    if role == TARGET:
        edits = config_changes(watch.baseline, run)
        served = served_change(watch.baseline.target, run.target)
    else:
        edits = ["the judge's settings or rubric were edited"] if judge_edited else []
        served = served_change(watch.baseline.judge or Identity(), run.judge or Identity())
    what = "wording" if found.difference.measure is Measure.WORDS else "token probabilities"
    cases = f"{sum(share > 0 for share in moved.values())} of {plural(len(moved), 'case')}"
    facts = (
        Fact("Since", moment(onset_at)),
        Fact("Confirmed", f"the {what} changed in {cases}, on fresh attempts too"),
        Fact("Config", f"changed: {'; '.join(edits)}" if edits else "unchanged"),
        Fact("Model", served),
        *filter(None, [raise_for_replies(tx, watch, role, onset_at, run.target.served)]),
    )
    again = " again" if role in changes(tx.session, tx.watch) else ""
    cause = Cause.CONFIG if edits else Cause(role)
    headline = f"the {role}'s replies changed{again}"
    change = Finding(headline, onset_at, facts, (), found.pairs, cause, run.id, _ACCEPT)
    _set_change(tx, role, change)
    tx.session.incidents.log_for_watch(tx.watch, IncidentEvent(onset_at, CHANGED, headline))
    _add_to_open_falls(tx, role, change)
    announced = _came_with_a_new_name(tx, run, role, change) or judge_edited
    if watch.settings.replies.page:
        incidents.page(tx, REPLIES, change, role, subject=role)
    elif not announced:
        send_notice(tx, "replies_changed", headline, facts, command=_ACCEPT, samples=found.pairs)


def _came_with_a_new_name(tx: WatchTransaction, run: Run, role: str, change: Finding) -> bool:
    """Whether a `model_changed` notice was sent since the tier's replies were last as usual."""
    named_at = tx.session.memory.get(tx.watch, NEW_NAME_AT.of(role))
    tx.session.memory.put(tx.watch, NEW_NAME_AT.of(role), None)
    usual = tx.session.runs.results(tx.watch, run.tier, 1, before=change.onset_at)
    return named_at is not None and all(named_at > (r.finished_at or named_at) for r in usual)


def _add_to_open_falls(tx: WatchTransaction, role: str, change: Finding) -> None:
    """A fall that is confirmed later names the change by itself."""
    fact = Fact("Also", replies_change(role, change.onset_at))
    for incident in tx.session.incidents.open(tx.watch):
        if incident.finding.cases:
            facts = (*(each for each in incident.finding.facts if each != fact), fact)
            incidents.update(tx, replace(incident, finding=replace(incident.finding, facts=facts)))


def _set_change(tx: WatchTransaction, role: str, change: Finding | None) -> None:
    if status := tx.session.memory.get(tx.watch, STATUS.of(role)):
        tx.session.memory.put(tx.watch, STATUS.of(role), replace(status, change=change))
