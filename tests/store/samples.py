from dataclasses import replace
from datetime import UTC, datetime, timedelta

from driftwatch.records.attempts import Attempt, CheckResult, Grade, Outcome
from driftwatch.records.calls import Identity, Reply, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts
from driftwatch.records.incidents import Finding, Incident
from driftwatch.records.messages import Message, MessageKind, Sample
from driftwatch.records.runs import Purpose, Run, RunState, Score, Verdict

NOON = datetime(2026, 3, 3, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)


def queued(at=NOON, watch="bot", tier=Tier.FULL, *, scheduled=True):
    return Run.queued(watch, tier, Purpose.WATCH, at, at if scheduled else None)


def running(at=NOON, **more):
    return replace(queued(at, **more), state=RunState.RUNNING)


def result_of(run):
    ended = {"finished_at": run.started_at, "verdict": Verdict.PASS, "score": Score(0, 1)}
    return replace(run, state=RunState.FINISHED, **ended)


def attempt(text="a reply", case_id="q0", at=NOON):
    usage, identity = Usage(1, 10, 5, 0.25, 0.5), Identity("model", (text[:12],))
    checks = (CheckResult("contains", Outcome.FAIL, text),)
    reply = Reply(text, identity=identity, usage=usage, context=(text,))
    grade = Grade(Outcome.FAIL, (text,), checks)
    return Attempt(case_id, "default", 1, at, grade, usage, reply, identity)


def add_result(session, at=NOON, text="a reply", case_id="q0"):
    run = running(at)
    session.runs.add(run)
    session.attempts.add(run.id, [attempt(text, case_id, at)])
    session.runs.finish(result_of(run), {case_id: CaseCounts("digest", "default", 0, 1)})
    return result_of(run)


def incident(text="it fell", watch="bot"):
    finding = Finding(text, NOON, samples=(Sample("q0", text, text),))
    return Incident(0, watch, "drift", NOON, finding, {"text": text})


def message(title="it fell", kind=MessageKind.PAGE):
    return Message(kind, "bot", title, NOON)
