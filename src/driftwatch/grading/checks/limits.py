"""Checks on what a call took."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from driftwatch.documents.fields import Duration
from driftwatch.grading.checks.base import Check, Count, Finding, UndecidedError, View
from driftwatch.grading.values import as_text


class _Limit(Check):
    aims = False

    def admit(self, view: View) -> View:
        return view  # a call that gave no answer still took time and tokens


class MaxLatency(_Limit):
    """The call took at most this long: seconds, or a span such as 500ms."""

    value: Duration

    def examine(self, view: View) -> Finding:
        seconds = view.reply.usage.seconds
        return Finding(
            seconds <= self.value, f"took {seconds:.3f} s; the limit is {self.value:g} s"
        )


class MaxTokens(_Limit):
    """The call wrote at most this many tokens."""

    short = "output"
    output: Count | None = None
    input: Count | None = None
    total: Count | None = None

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not self.essence():
            raise ValueError("needs a number, or a mapping of `output`, `input` or `total`")
        return self

    def examine(self, view: View) -> Finding:
        read, written = view.reply.usage.input_tokens, view.reply.usage.output_tokens
        total = None if read is None or written is None else read + written
        used = {"output": written, "input": read, "total": total}
        facts, unknown = [], []
        for kind, limit in self.essence().items():
            if (count := used[kind]) is None:
                unknown.append(kind)
                continue
            facts.append(f"used {count:,} {kind} tokens; the limit is {limit:,}")
            if count > limit:
                return Finding(False, facts[-1])
        if unknown:
            raise UndecidedError(f"the target reported no count of {unknown[0]} tokens")
        return Finding(True, facts[0])


class MaxCost(_Limit):
    """The call cost at most this many US dollars."""

    value: Annotated[
        float, Field(ge=0), BeforeValidator(lambda written: as_text(written).removeprefix("$"))
    ]

    def examine(self, view: View) -> Finding:
        cost = view.reply.usage.cost_usd
        if cost is None:
            raise UndecidedError("the call's cost is unknown: the target has no price for it")
        return Finding(cost <= self.value, f"cost ${cost:.6g}; the limit is ${self.value:g}")
