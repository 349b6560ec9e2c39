"""Sealing a random draw of recent conversations, unread, as a batch of the holdout."""

import random
from pathlib import Path

from driftwatch.app.commands import holdout
from driftwatch.app.traffic import taking
from driftwatch.app.traffic.analysing import NO_TRAFFIC
from driftwatch.app.traffic.reviewing import case_fields, grades_any_input
from driftwatch.engine.context import Context
from driftwatch.records.cases import Case
from driftwatch.records.faults import UserError
from driftwatch.records.text import plural
from driftwatch.records.traffic import Conversation
from driftwatch.store import erasure
from driftwatch.traffic import results, sampling
from driftwatch.traffic.blocking import words_of
from driftwatch.traffic.questions import hazards, question_of

_FEWEST_WORDS = 3


def seal_from_traffic(
    context: Context, count: int, output: Path | None
) -> tuple[Path, int, list[str]]:
    """Gives what `holdout.seal` does. No error quotes a conversation."""
    watch, store = context.watch, context.store
    holdout.settings_of(watch.project, watch.name)
    tuned = [key.case for key in watch.all_keys.values()]
    if not grades_any_input(watch):
        raise UserError(
            "nothing would grade these cases, since no one reads them to say what is right; give "
            "the watch `checks`, or a `judge` with a rubric, that need no `reference`"
        )
    cases = [
        Case(f"traffic-{each.id}", **case_fields(watch, each, each.question))
        for each in _draw(context, count, tuned)
    ]
    sealed = holdout.seal_cases(watch, cases, context.clock().date(), output)
    taking.block_sealed(watch, store, cases, [sealed[0]])
    erasure.clear_free_space(store)
    return sealed


def _draw(context: Context, count: int, tuned: list[Case]) -> list[Conversation]:
    """Each as likely as the conversations that it stands for, and no text twice."""
    name, draw = context.watch.suite_name, random.SystemRandom()
    seen = {_wording(question_of(case)) for case in tuned}
    ranked: dict[str, tuple[float, int]] = {}
    with context.store.read() as session:
        traffic, coverage = session.traffic(name), results.stored(session, name)
        if not (until := traffic.newest()):
            raise UserError(NO_TRAFFIC)
        proposed = {each.key for each in coverage.proposals} if coverage else set()
        for each, weight in sampling.weighted(traffic):
            wording = _wording(each.question)
            if each.review or each.key in proposed:
                seen.add(wording)
            elif (until - each.time).days < results.DAYS and _can_be_a_case(each):
                rank = (draw.expovariate(weight), each.key)
                ranked[wording] = min(rank, ranked.get(wording, rank))
        chosen = sorted(rank for wording, rank in ranked.items() if wording not in seen)
        if len(chosen) < count:
            raise UserError(
                f"only {plural(len(chosen), 'conversation')} of the last {results.DAYS} days can "
                "be sealed; the others were shown or proposed, repeat another, called tools or "
                "hold an identifier"
            )
        return list(traffic.get([key for _, key in chosen[:count]]).values())


def _can_be_a_case(conversation: Conversation) -> bool:
    return len(words_of(conversation.question)) >= _FEWEST_WORDS and not hazards(conversation)


def _wording(text: str) -> str:
    return " ".join(words_of(text))
