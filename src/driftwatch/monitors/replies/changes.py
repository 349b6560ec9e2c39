"""The life of a change of replies: reported, and then accepted or undone."""

from collections.abc import Sequence
from dataclasses import replace

from driftwatch.engine.causes import changes_at_onset
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import CHANGED_REPLIES, JUDGE, NEW_NAME_AT, TARGET
from driftwatch.engine.monitor import Observations, WatchView
from driftwatch.engine.observations import Ended, Notice, Problem, RepliesChanged
from driftwatch.monitors.replies import former
from driftwatch.monitors.replies import memory as reply_memory
from driftwatch.monitors.replies.memory import TRACKED, Tracked
from driftwatch.monitors.replies.sources import LIVE_TAG
from driftwatch.monitors.replies.state import ACCEPTED, CHANGED, RESTORED
from driftwatch.monitors.replies.statistics import Decision, Known
from driftwatch.records.incidents import Cause, Ending, Finding, IncidentEvent, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment

REPLIES = IncidentKind("replies", str)  # its subject, and its evidence, is the role

_ACCEPT = "replies accept --approved-by NAME --reason TEXT"
_EVENTS = {Ending.REPAIRED: RESTORED, Ending.ACCEPTED: ACCEPTED, Ending.UNREPAIRED: ACCEPTED}


def apply(
    view: WatchView, watch: Watch, run: Run, role: str, tracked: Tracked, decision: Decision
) -> Observations:
    """Store and tell what a confirmation found."""
    setup = watch.judge_digest if role == JUDGE else None
    since, formers = decision.onset_at or run.started_at, view.get(former.FORMER.of(role)) or ()
    after = replace(tracked, known=decision.known, judge_setup=setup, since=since)
    view.put(
        former.FORMER.of(role),
        former.with_one_more(formers, tracked.known.current, tracked.digests, tracked.since, since),
    )
    reply_memory.start_again(view.session, view.watch, role, after)
    if decision.outcome == "changed":
        like = former.like(formers, decision.known.current, tracked.digests)
        yield from _report(view, watch, run, role, decision, setup != tracked.judge_setup, like)
    else:
        yield RepliesChanged(role, None)
        why = f"the {role}'s replies are again as they were approved"
        yield from close(view, role, Ending.REPAIRED, why)


def accept(view: WatchView, role: str, by: str, reason: str) -> Observations:
    """Make the replies since the change the reference."""
    if tracked := view.get(TRACKED.of(role)):
        accepted = replace(tracked, known=tracked.known.accepted())
        reply_memory.start_again(view.session, view.watch, role, accepted)
    judge = view.get(TRACKED.of(JUDGE))
    if role == TARGET and judge and not judge.known.reported:
        # The judge's usual reasons were about replies that no longer come.
        forgotten = replace(judge, known=Known(), judged={})
        reply_memory.start_again(view.session, view.watch, JUDGE, forgotten)
    why = f"the {role}'s new replies were accepted by {by}: {reason}"
    return close(view, role, Ending.ACCEPTED, why)


def close(view: WatchView, role: str, ending: Ending, why: str) -> Observations:
    if view.get(CHANGED_REPLIES.of(role)):
        view.put(CHANGED_REPLIES.of(role), None)
        view.session.incidents.log_for_watch(
            view.watch, IncidentEvent(view.now, _EVENTS[ending], why)
        )
    return [Ended(REPLIES, ending, why, role)]


def follow_page_setting(view: WatchView, role: str) -> Observations:
    """A change that stands has an incident exactly while the watch asks for pages."""
    change = view.get(CHANGED_REPLIES.of(role))
    if not view.settings.replies.page:
        yield Ended(REPLIES, Ending.UNREPAIRED, "`replies.page` was turned off", role)
    elif change and not view.incident(REPLIES, role):
        yield Problem(REPLIES, change, role, subject=role)


def config_fact(edits: Sequence[str]) -> Fact:
    return Fact("Config", f"changed: {'; '.join(edits)}" if edits else "unchanged")


def _report(
    view: WatchView,
    watch: Watch,
    run: Run,
    role: str,
    found: Decision,
    judge_edited: bool,
    like: list[former.Former],
) -> Observations:
    assert found.description
    onset_at, pairs = found.onset_at or run.started_at, found.description.pairs
    around = changes_at_onset(view.session, watch, run, onset_at)
    edits, served, apart = around.ours, around.target, around.swapped_apart
    if role == JUDGE:
        edits = ["the judge's settings or rubric were edited"] if judge_edited else []
        served, apart = around.judge, False
    facts = [
        Fact("Since", moment(onset_at)),
        *found.description.facts,
        *(Fact("Like", f"the replies before {moment(each.until)}") for each in like[-1:]),
        config_fact(edits),
        Fact("Model", served),
    ]
    earlier = view.get(CHANGED_REPLIES.of(role))
    if earlier and not edits:
        facts.append(Fact("If they hold live data", f"give these cases the tag `{LIVE_TAG}`"))
    # A deploy excuses neither a swap at another time, nor an earlier change that is not accepted.
    is_ours = edits and not apart and not (earlier and earlier.cause is not Cause.CONFIG)
    cause = Cause.CONFIG if is_ours else Cause(role)
    headline = f"the {role}'s replies changed{' again' if earlier else ''}"
    if share := found.description.share:
        whose = "the judge's replies" if role == JUDGE else "replies"
        headline = f"about {max(share, 0.01):.0%} of {whose} are unlike the usual ones"
    change = Finding(headline, onset_at, tuple(facts), (), pairs, cause, run.id, _ACCEPT)
    view.put(CHANGED_REPLIES.of(role), change)
    view.session.incidents.log_for_watch(view.watch, IncidentEvent(onset_at, CHANGED, headline))
    periods = tuple((each.since, each.until) for each in like)
    yield RepliesChanged(role, change, run.target.served, periods)
    announced = _came_with_a_new_name(view, run, role, change) or judge_edited
    if watch.settings.replies.page:
        yield Problem(REPLIES, change, role, subject=role)
    elif not announced:
        yield Notice("replies_changed", headline, facts, command=_ACCEPT, samples=pairs)


def _came_with_a_new_name(view: WatchView, run: Run, role: str, change: Finding) -> bool:
    """Whether a `model_changed` notice was sent since the tier's replies were last as usual."""
    named_at = view.get(NEW_NAME_AT.of(role))
    view.put(NEW_NAME_AT.of(role), None)
    usual = view.session.runs.results(view.watch, run.tier, 1, before=change.onset_at)
    return named_at is not None and all(named_at > (r.finished_at or named_at) for r in usual)
