"""What the pages of coverage and of review show. Each marks the conversations that it shows."""

from contextlib import suppress
from typing import Any

from driftwatch.app.traffic import reviewing
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.records.faults import UserError
from driftwatch.records.traffic import Conversation, Review
from driftwatch.store.session import Session
from driftwatch.traffic import results
from driftwatch.traffic.intake import lock_of
from driftwatch.web.views.treemap import tiles

_TOPICS_LISTED = 25  # gaps, and as many covered ones


def coverage(context: Context) -> dict[str, Any]:
    watch, name = context.watch, context.watch.suite_name
    with context.store.read() as session:
        found = results.stored(session, name)
        shown = {
            **_accepted(session, watch),
            "coverage": found,
            "has_traffic": bool(session.traffic(name).counts()),
            "problem": session.memory.get(name, results.ANALYSIS_PROBLEM),
        }
        if not found:
            return shown
        shown["pass_rate"] = reviewing.weighted_pass_rate(session, watch, found)
        shown["proposals"] = len(reviewing.open_proposals(session, name, found))
    gaps = found.gaps[:_TOPICS_LISTED]
    covered = [each for each in found.topics if each.covered][:_TOPICS_LISTED]
    with context.store.write(lock_of(name)) as session:
        examples = reviewing.examples(session, name, [*gaps, *covered], 2)
    return shown | {
        "gaps": gaps,
        "covered": covered,
        "examples": examples,
        "tiles": tiles(found.topics),
        "share": results.whole_percent,
        "days": results.DAYS,
    }


def review(context: Context, wanted: str, last: str) -> dict[str, Any]:
    """The wanted proposal, or else the first. `last` is the one that was just decided."""
    watch, name = context.watch, context.watch.suite_name
    with context.store.read() as session:
        found = results.stored(session, name)
        proposals = reviewing.open_proposals(session, name, found) if found else []
        asked, decided = (_conversation(session, name, each) for each in (wanted, last))
        ids = [each.conversation.id for each in proposals]
        place = ids.index(wanted) if wanted in ids else 0
        proposal = next(iter(proposals[place:]), None)
        # A new analysis must not take away the one that someone is working on.
        if wanted not in ids and asked and asked.review is Review.SHOWN and not last:
            proposal, place = reviewing.Proposed(asked, None), -1
        shown = _accepted(session, watch)
    if proposal and not proposal.conversation.review:
        with context.store.write(lock_of(name)) as session:
            session.traffic(name).mark_shown([proposal.conversation.key])
    return shown | {
        "proposal": proposal,
        "left": len(proposals),
        "next_id": ids[(place + 1) % len(ids)] if ids else "",
        "decided": decided if decided and decided.review not in (None, Review.SHOWN) else None,
        "has_judge": bool(watch.judge),
        "share": results.whole_percent,
    }


def _conversation(session: Session, watch: str, conversation_id: str) -> Conversation | None:
    with suppress(UserError):
        return reviewing.conversation_of(session, watch, conversation_id)
    return None


def _accepted(session: Session, watch: Watch) -> dict[str, Any]:
    return {
        "name": watch.name,
        "accepted": len(session.traffic(watch.suite_name).accepted_cases()),
        "outside": len(reviewing.accepted_outside_the_suite(session, watch)),
        "baseline_command": reviewing.baseline_command(watch),
    }
