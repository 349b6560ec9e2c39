"""The judge: a target that answers a rubric's questions about a reply."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from driftwatch.documents.validation import did_you_mean
from driftwatch.documents.worker import TooSlowError, Worker, is_small
from driftwatch.grading.prompt import request_for
from driftwatch.grading.rubric import Criterion, Rubric
from driftwatch.grading.subject import Subject, subject_of
from driftwatch.grading.verdicts import UnreadableError, read_verdicts
from driftwatch.records.attempts import CheckResult, Outcome
from driftwatch.records.calls import CallError, Identity, Reply, Target, Usage
from driftwatch.records.faults import UserError
from driftwatch.records.text import excerpt

__all__ = ["Judge", "Judgement", "Subject", "same_family", "subject_of"]

MAX_REASON_LENGTH = 400


@dataclass(frozen=True, slots=True)
class Judgement:
    """A result for each criterion. Either all have a verdict, or all are errors."""

    checks: tuple[CheckResult, ...]
    identity: Identity | None  # None where the judge never answered
    usage: Usage
    error: str | None = None  # why there is no verdict
    fatal: bool = False  # every further call would fail too


@dataclass(frozen=True, slots=True)
class Judge:
    target: Target
    rubric: Rubric | None = None
    worker: Worker = field(default_factory=Worker, compare=False)

    def criteria(self, names: Iterable[str] | None = None) -> dict[str, Criterion]:
        """The rubric's criteria of these names, or all of them. An unknown name is a UserError."""
        known = self.rubric.criteria if self.rubric else {}
        wanted = list(known if names is None else names)
        if unknown := [name for name in wanted if name not in known]:
            has = f"the rubric has {', '.join(known)}" if known else "the judge has no `rubric`"
            listing = ", ".join(f"`{excerpt(name, 64)}`" for name in unknown)
            hint = did_you_mean(unknown[0], known) or f"; {has}"
            raise UserError(f"unknown criterion {listing}{hint}")
        return {name: criterion for name, criterion in known.items() if name in wanted}

    async def grade(self, subject: Subject, names: Iterable[str] | None = None) -> Judgement:
        """Grade on the rubric's criteria of these names, or on all of them."""
        return await self.ask(subject, self.criteria(names))

    async def ask(self, subject: Subject, criteria: Mapping[str, Criterion]) -> Judgement:
        """One call for all criteria, and a second if that gives no verdict."""
        if not criteria:
            return Judgement((), None, Usage())
        identity: Identity | None = None
        usage, problem, fatal = Usage(), "", False
        quick = is_small((subject.output, subject.context, subject.actions, subject.trace))
        for _ in range(2):
            write = partial(request_for, subject, criteria, identity is not None)
            reply = await self.target.call(await self.worker.run(write, quick=quick))
            usage += reply.usage
            if isinstance(reply, CallError):
                problem, fatal = reply.message, reply.fatal
                if fatal:
                    break
                continue
            identity = identity.merged(reply.identity) if identity else reply.identity
            try:
                read = partial(_results, reply, criteria, subject)
                results = await self.worker.run(read, quick=quick and is_small(reply))
                return Judgement(results, identity, usage)
            except (UnreadableError, TooSlowError) as error:
                problem = str(error)
        problem = f"the judge gave no verdict: {excerpt(problem, MAX_REASON_LENGTH)}"
        errors = tuple(CheckResult(name, Outcome.ERROR, problem, judged=True) for name in criteria)
        return Judgement(errors, identity, usage, problem, fatal)


def _results(
    reply: Reply, criteria: Mapping[str, Criterion], subject: Subject
) -> tuple[CheckResult, ...]:
    if reply.cut_off:
        # A weak model that repeats itself would reach any limit, so show what it wrote.
        raise UnreadableError(
            "its reply stopped at the token limit; raise the judge's limit, or choose a stronger "
            f"judge if this one repeats itself: {excerpt(reply.text, 160) or 'it wrote nothing'}"
        )
    if reply.blocked:
        raise UnreadableError("the provider's safety filter withheld its reply")
    if reply.malformed:
        raise UnreadableError(reply.malformed)
    return tuple(
        CheckResult(
            name,
            Outcome.PASS if verdict.passed else Outcome.FAIL,
            excerpt(verdict.reason, MAX_REASON_LENGTH),
            judged=True,
            value=verdict.score,
        )
        for name, verdict in read_verdicts(reply.text, criteria, subject).items()
    )


# By the model's own name: the route before it, such as `openai/`, often names only a protocol.
_FAMILIES = {
    "claude": "claude|sonnet|opus|haiku",
    "deepseek": "deepseek",
    "gemini": "gemini|gemma",
    "gpt": r"gpt|chatgpt|codex|o(?=\d\b)",
    "llama": "llama|codellama",
    "mistral": "mistral|mixtral|ministral|magistral|codestral|devstral|pixtral",
    "qwen": "qwen|qwq",
}


def same_family(model_a: str, model_b: str) -> bool:
    """Whether the names suggest one maker's models, which tend to favour each other's replies."""
    family = _family(model_a)
    return bool(family) and family == _family(model_b)


def _family(model: str) -> str:
    name = model.lower().rpartition("/")[2]
    for family, words in _FAMILIES.items():
        if re.search(rf"(?<![a-z0-9])(?:{words})(?![a-z])", name):
            return family
    first_word = re.search(r"[a-z]+", re.sub(r"^(?:[a-z]+\.)+", "", name))
    return first_word[0] if first_word else name
