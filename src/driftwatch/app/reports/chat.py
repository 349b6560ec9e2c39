"""What chat shows of the present: the state on a posted page, and a watch's status in brief."""

from collections.abc import Iterator
from datetime import datetime

from driftwatch.app.reports.incidents import state_in_words, waiting_for
from driftwatch.app.reports.status import WatchStatus
from driftwatch.engine.alerting.incidents import SILENCE
from driftwatch.records.buttons import Action, PageState
from driftwatch.records.incidents import Incident
from driftwatch.records.messages import Fact, Summary
from driftwatch.records.text import moment
from driftwatch.store.session import Session


def page_state(
    session: Session, incident: Incident[object], pages: int, now: datetime
) -> PageState:
    """For the message that was sent when the incident had paged `pages` times."""
    if incident.resolved_at:
        ending = incident.ending
        how = f"{moment(incident.resolved_at)}; {incident.resolution}"
        return PageState((Fact(str(ending).capitalize(), how),), (), ending)
    if pages != incident.pages:
        return PageState((Fact("State", "it got worse and paged again; see the newer page"),), ())
    facts = [Fact("State", state_in_words(incident, now))]
    if (until := session.memory.get(incident.watch, SILENCE)) and until > now:
        facts.append(Fact("The whole watch", f"silenced until {moment(until)}"))
    if incident.new_harm:
        facts.append(Fact("Will page again for", incident.new_harm))
    if waiting := waiting_for(session, incident, now):
        # A run's progress is left out: it changes faster than Slack lets a message be edited.
        facts.append(Fact("Now", waiting.headline if waiting.busy else str(waiting)))
    return PageState(tuple(facts), tuple(_actions(incident, now)))


def _actions(incident: Incident[object], now: datetime) -> Iterator[Action]:
    if not incident.new_harm:
        if not incident.acknowledged_by:
            yield Action.ACKNOWLEDGE
        is_silenced = incident.silenced_until and incident.silenced_until > now
        yield Action.END_SILENCE if is_silenced else Action.SILENCE
    yield Action.RECHECK


def watch_summary(session: Session, status: WatchStatus, now: datetime) -> Summary:
    lines = status.remarks
    for incident in status.incidents:
        state = state_in_words(incident, now)
        lines.append(f"Incident {incident.id} ({state}): {incident.finding.headline}")
        lines.append(f"Incident {incident.id}: {waiting_for(session, incident, now)}")
    for tier in status.tiers:
        last = f"; last {moment(tier.last.started_at)}" if tier.last else ""
        running = f"; running, {tier.running}" if tier.running else ""
        lines.append(f"{tier.tier}: {tier.in_words}{last}{running}")
    lines += [f"The {each.title}: {each.in_words}" for each in status.replies if each.change]
    if status.calibration and (words := status.calibration.in_words):
        lines.append(f"Calibration: {words}")
    if status.silenced_until:
        by = status.silenced_by or "unnamed"
        lines.append(f"Silenced until {moment(status.silenced_until)}, by {by}")
    lines += [
        f"Messages to {each.destination} are not delivered: {each.problem}"
        for each in status.backlog
        if each.problem
    ]
    if status.reload_problem:
        lines.append("The last reload failed; `driftwatch status` says why")
    return Summary(f"{status.name}: {status.state.words}", tuple(lines))
