"""Comparing like with like, where a release has corrected verdicts since a baseline was graded.

An attempt always gets today's verdict, and a run's rates count that. But a failure that the
baseline's own grading would have passed is no evidence that the target fell, so the counts that
decisions read take it as a pass. That ends when a new baseline is recorded.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime

from driftwatch.engine import references
from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.records.attempts import GRADING_REVISION, Attempt, Grade, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.runs import Run
from driftwatch.records.text import plural, some
from driftwatch.store.session import Session


def earlier_revisions(
    session: Session, watch: Watch, holdout: OpenHoldout | None
) -> dict[str, int]:
    """By case, where what it is compared with was graded by an earlier revision than today's."""
    revisions = {}
    if watch.baseline and watch.baseline.grading_revision < GRADING_REVISION:
        revisions = dict.fromkeys(watch.baselined, watch.baseline.grading_revision)
    if holdout:
        known = references.known_references(session, watch)
        for each in references.usable(known, watch.digests, holdout.digests):
            if each.grading_revision < GRADING_REVISION:
                revisions |= dict.fromkeys(each.holdout, each.grading_revision)
    return revisions


async def marked(grade: Grade, key: AnswerKey, reply: Reply, revision: int) -> Grade:
    """The grade, marked `corrected` if it is a failure that `revision` would have passed."""
    if grade.outcome is not Outcome.FAIL or grade.judge:  # a judge is not given a second chance
        return grade
    if reply.read_since > revision:
        return replace(grade, corrected=True)
    earlier = await key.grade(reply, revision)
    usage = grade.judge_usage + earlier.judge_usage
    return replace(grade, corrected=earlier.outcome is Outcome.PASS, judge_usage=usage)


def as_approved(attempt: Attempt) -> Attempt:
    """The attempt as its baseline's grading saw it."""
    grade = attempt.grade
    if not grade.corrected:
        return attempt
    checks = tuple(replace(check, outcome=Outcome.PASS) for check in grade.checks)
    return replace(attempt, grade=replace(grade, outcome=Outcome.PASS, checks=checks))


async def newly_broken(
    context: Context, keys: Mapping[str, AnswerKey], failing: Collection[str], now: datetime
) -> set[str]:
    """Of cases that now always fail, those whose approved reply is right by today's rules too."""
    watch = context.watch
    approved = await context.store.reading(
        lambda s: s.pins.replies(
            watch.name, watch.baseline_digest or "", failing, Outcome.PASS, now
        )
    )
    return {
        case_id
        for case_id, reply in approved.items()
        if not any(call.is_broken for call in reply.tool_calls)
        and await keys[case_id].keeps_rules(reply)
    }


def remark(run: Run) -> str:
    return (
        f"{plural(len(run.corrected), 'case')} failed only by grading that was corrected after the "
        f"baseline, which is no fall: {some(run.corrected)}; repair them, then `baseline record`"
    )
