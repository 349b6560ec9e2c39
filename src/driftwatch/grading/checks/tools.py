"""Checks on the tools that a reply called."""

from collections.abc import Container
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from driftwatch.grading.checks.base import (
    Check,
    Count,
    Finding,
    Text,
    UnfitError,
    View,
    listed,
    some,
)
from driftwatch.grading.values import differences, shown, wanted_fields
from driftwatch.records.calls import ToolCall
from driftwatch.records.text import plural


def _names(view: View) -> list[str]:
    return [call.name for call in view.reply.tool_calls]


def _called(view: View) -> str:
    return f"called {shown(_names(view), 120)}" if view.reply.tool_calls else "called no tools"


def _broken(view: View, call: ToolCall) -> str | None:
    if call.is_broken and view.revision >= 2:
        return f"its arguments are not a JSON object: {shown(call.arguments)}"
    return None


def _refuse_broken(view: View, names: Container[str]) -> None:
    """For a check that forbids a call: it cannot be told what a broken one asked for."""
    for call in view.reply.tool_calls:
        if call.name in names and (problem := _broken(view, call)):
            raise UnfitError(f"called {shown(call.name)}, but {problem}")


def _difference(wanted: Any, call: ToolCall) -> str | None:
    if wanted in (None, {}):
        return None
    return next(differences(wanted, call.arguments, "arguments"), None)


def _step(written: Any) -> str | dict[str, Any]:
    """A tool's name, or its `name` and `arguments`."""
    fields = written if isinstance(written, dict) else {"name": written}
    name = fields.get("name")
    if not (isinstance(name, str) and name) or fields.keys() - {"name", "arguments"}:
        raise ValueError("must be a tool's name, or a mapping of `name` and `arguments`")
    if fields.get("arguments") in (None, {}):
        return str(name)
    return {"name": str(name), "arguments": wanted_fields(fields["arguments"])}


_STEP = {"type": ["string", "number", "object"]}
Steps = Annotated[
    tuple[Annotated[Any, PlainValidator(_step)], ...],
    BeforeValidator(listed),
    AfterValidator(some),
    WithJsonSchema(
        {"anyOf": [{"type": "string"}, {"type": "array", "items": _STEP, "minItems": 1}]}
    ),
]


class ToolCalled(Check):
    """This tool was called, optionally with these `arguments` and exactly so many `times`."""

    aims = False
    short = "name"
    name: Text
    arguments: Annotated[Any, AfterValidator(wanted_fields)] = None
    times: Count | None = None

    def apply(self, view: View, negated: bool) -> Finding:
        if negated or self.times is not None:
            _refuse_broken(view, [self.name])
        wrong = {
            index: _broken(view, call) or _difference(self.arguments, call)
            for index, call in enumerate(view.reply.tool_calls)
            if call.name == self.name
        }
        right = [index for index, problem in wrong.items() if not problem]
        holds = bool(right) if self.times is None else len(right) == self.times
        if not wrong:
            return Finding(holds, f"never called {shown(self.name)}; {_called(view)}")
        if not right:
            first = min(wrong)
            return Finding(holds, f"called {shown(self.name)}, but {wrong[first]}", call=first)
        fact = f"called {shown(self.name)} {plural(len(right), 'time')}"
        if holds:
            return Finding(True, fact, call=right[0])
        one_too_many = next(iter(right[self.times :]), None)
        return Finding(False, f"{fact}, not {self.times}", call=one_too_many)


class ToolSequence(Check):
    """These tools were called in this order, with any `arguments` given; `exact`: no others."""

    aims = False
    value: Steps
    exact: bool = False

    def apply(self, view: View, negated: bool) -> Finding:
        steps = [step if isinstance(step, dict) else {"name": step} for step in self.value]
        if negated:
            _refuse_broken(view, [step["name"] for step in steps if "arguments" in step])
        out_of_order = f"{_called(view)}, not {shown([step['name'] for step in steps], 120)}"
        if self.exact and len(view.reply.tool_calls) != len(steps):
            return Finding(False, out_of_order)
        remaining = enumerate(view.reply.tool_calls)
        for number, step in enumerate(steps, 1):
            missed = Finding(False, out_of_order)
            for index, call in (each for each in remaining if each[1].name == step["name"]):
                broken = None if negated else _broken(view, call)
                if not (wrong := broken or _difference(step.get("arguments"), call)):
                    break
                if missed.call is None:
                    fact = f"step {number} called {shown(call.name)}, but {wrong}"
                    missed = Finding(False, fact, call=index)
            else:
                return missed
        return Finding(True, _called(view))


class MaxToolCalls(Check):
    """There were at most this many tool calls, or calls of the tool of this `name`."""

    aims = False
    value: Count
    name: Text | None = None

    def examine(self, view: View) -> Finding:
        made = [index for index, name in enumerate(_names(view)) if self.name in (None, name)]
        calls = plural(len(made), "tool call") + (f" to {shown(self.name)}" if self.name else "")
        fact, over = f"made {calls}; the limit is {self.value:,}", made[self.value :]
        return Finding(not over, fact, call=over[0] if over else None)
