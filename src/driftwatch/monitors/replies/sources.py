"""Where the replies to compare come from: the cases, the judge's verdicts, and the probes."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, cycle, islice, zip_longest
from zlib import crc32

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import replies_chance
from driftwatch.engine.measuring.paid_calls import PaidCalls
from driftwatch.engine.measuring.spending import Spender
from driftwatch.engine.model_changes import JUDGE, TARGET
from driftwatch.engine.monitor import Confirming
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.monitors.replies.damage.kinds import Kind, signs
from driftwatch.monitors.replies.reference import Samples
from driftwatch.monitors.replies.sketches import Sketch, sketch, sketch_of_verdicts
from driftwatch.monitors.replies.state import DAMAGE
from driftwatch.records.attempts import Attempt, Grade, Outcome
from driftwatch.records.calls import CallError, Reply, Request, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.runs import Run
from driftwatch.stats.inquiry import Plan
from driftwatch.store.session import Session

LIVE_TAG = "live"  # on a case whose replies are meant to change

_MOST_CASES = {TARGET: 50, JUDGE: 20, DAMAGE: 100}  # of a tier. More would add little power.

# Each has many right answers, among which a model has its own favourite.
_PROBES = (
    "In two sentences, explain why the sea is salty.",
    "In two sentences, tell a child what a map is for.",
    "Write a two-sentence apology for a late reply.",
    "In two sentences, describe the smell of rain.",
    "In two sentences, say how to keep bread fresh.",
    "Write the first two sentences of a story about a lighthouse.",
    "In two sentences, compare a list with a set in programming.",
    "In two sentences, advise someone who is learning to swim.",
    "In two sentences, explain why ice floats.",
    "Write a two-sentence welcome for a new colleague.",
    "In two sentences, say what makes a good question.",
    "In two sentences, explain how a bicycle stays upright.",
)


def probes(watch: Watch) -> dict[str, Request]:
    """Those that the watch asks for, and that its target can be sent."""
    asked = {f"(probe {n})": text for n, text in enumerate(_PROBES, 1)}
    requests = {i: Request(text, case_id=i) for i, text in asked.items()}
    wanted = islice(requests.items(), watch.settings.replies.probes)
    return {i: request for i, request in wanted if not watch.target.preflight(request)}


def watched_cases(watch: Watch, role: str, tier: Tier = Tier.FULL) -> list[str]:
    """A fixed choice, spread over the categories. The holdout's cases are never among them."""
    by_category: dict[str, list[str]] = {}
    for case_id, key in watch.keys_of(tier).items():
        is_live = LIVE_TAG in key.case.tags and role != DAMAGE
        if not is_live and (role != JUDGE or key.judged):
            by_category.setdefault(key.case.category, []).append(case_id)
    shuffled = (
        sorted(ids, key=lambda i: crc32(i.encode(errors="replace")))
        for _, ids in sorted(by_category.items())
    )
    chosen = islice(filter(None, chain(*zip_longest(*shuffled))), _MOST_CASES[role])
    smoke = watched_cases(watch, role, Tier.SMOKE) if tier is Tier.FULL else []
    return list(dict.fromkeys([*smoke, *chosen]))


def chance_of(watch: Watch, tier: Tier) -> float:
    """Of a false report in one run, for each of the cases, damage, the probes and the judge."""
    return replies_chance(watch, tier) / (
        2 + bool(watch.settings.replies.probes) + bool(watch.judge)
    )


def answered(
    session: Session, run: Run, case_ids: Sequence[str], most_a_case: int
) -> dict[str, list[Attempt]]:
    """The run's planned attempts that still have their reply."""
    found: dict[str, list[Attempt]] = {}
    for attempt in session.attempts.of_run(run.id, case_ids) if case_ids else ():
        if (
            attempt.reply
            and not attempt.extra
            and len(found.get(attempt.case_id, ())) < most_a_case
        ):
            found.setdefault(attempt.case_id, []).append(attempt)
    return found


def sketches(role: str, attempts: Iterable[Attempt]) -> dict[str, list[Sketch]]:
    found: dict[str, list[Sketch]] = {}
    for attempt in attempts:
        if role == TARGET and attempt.reply:
            found.setdefault(attempt.case_id, []).append(_of_reply(attempt.reply))
        elif role == JUDGE and (reasons := verdicts_in(attempt.grade)):
            found.setdefault(attempt.case_id, []).append(sketch_of_verdicts(reasons))
    return found


def verdicts_in(grade: Grade) -> list[tuple[str, str]]:
    """Each verdict of the judge, with its reason."""
    judged = [] if grade.judge_erred else [check for check in grade.checks if check.judged]
    return [(f"{check.name} {check.outcome}", check.reason) for check in judged]


def _of_reply(reply: Reply) -> Sketch:
    turns = reply.turns or (reply,)
    calls = (f"[calls {call.name}: {call.arguments}]" for call in reply.tool_calls)
    text = "\n".join(filter(None, (*(turn.text for turn in turns), *calls, reply.diff)))
    # A reply that was cut off still shows its model's habits.
    return sketch(text, turns[0].logprobs, tuple(sorted(signs(reply).keys() - {Kind.CUT, "Latin"})))


class FreshReplies:
    """Tries the cases again. These attempts are stored, so a restart goes on from them."""

    def __init__(self, confirming: Confirming) -> None:
        self._confirming = confirming
        self._given: set[tuple[str, int]] = set()

    async def __call__(self, plan: Plan) -> Samples:
        return await asyncio.to_thread(sketches, TARGET, await self.attempts(plan))

    async def attempts(self, plan: Plan) -> list[Attempt]:
        confirming, left, new = self._confirming, dict(plan), []
        await confirming.sampler.measure(plan, extra=True)
        stored = await confirming.context.store.reading(
            lambda s: list(s.attempts.with_verdicts(confirming.run.id, confirming.confirmation.id))
        )
        for attempt in stored:
            if left.get(attempt.case_id) and (attempt.case_id, attempt.number) not in self._given:
                left[attempt.case_id] -= 1
                self._given.add((attempt.case_id, attempt.number))
                new.append(attempt)
        return new


class FreshVerdicts:
    """Has the judge grade again the replies that it graded for the reference."""

    def __init__(self, confirming: Confirming, replies: Mapping[str, Sequence[Reply]]) -> None:
        self._context, self._calls = confirming.context, _paid_calls(confirming)
        self._next = {case_id: cycle(own) for case_id, own in replies.items()}

    async def __call__(self, plan: Plan) -> Samples:
        keys, made = self._context.watch.keys, []

        async def judge(job: tuple[AnswerKey, Reply]) -> Attempt:
            (key, reply), at = job, self._context.clock()
            grade = await key.grade(reply)
            made.append(Attempt(key.case.case_id, key.case.category, 1, at, grade, Usage()))
            return made[-1]

        jobs = [
            (keys[case_id], reply)
            for case_id, count in plan.items()
            for reply in islice(self._next.get(case_id, ()), count)
        ]
        await self._calls.make(jobs, judge)
        return sketches(JUDGE, made)


class FreshProbes:
    def __init__(self, confirming: Confirming) -> None:
        self._context, self._calls = confirming.context, _paid_calls(confirming)

    async def __call__(self, plan: Plan) -> Samples:
        watch, made = self._context.watch, []

        async def ask(request: Request) -> Attempt:
            answer, at = await watch.target.call(request), self._context.clock()
            if isinstance(answer, CallError):
                grade, reply = Grade(Outcome.ERROR, (answer.message,), fatal=answer.fatal), None
            else:
                grade, reply = Grade(Outcome.PASS), answer
            made.append(Attempt(request.case_id, "", 1, at, grade, answer.usage, reply))
            return made[-1]

        jobs = [request for i, request in probes(watch).items() for _ in range(plan.get(i, 0))]
        await self._calls.make(jobs, ask)
        return sketches(TARGET, made)


def _paid_calls(confirming: Confirming) -> PaidCalls:
    keep_alive = confirming.sampler.keep_alive
    return PaidCalls(confirming.context, lambda session, *_: keep_alive(session), Spender.DAEMON)
