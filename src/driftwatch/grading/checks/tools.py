"""Checks on the tools that a reply called."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from driftwatch.grading.checks.base import Check, Count, Finding, Text, View, listed, some
from driftwatch.grading.values import differences, shown, wanted_fields
from driftwatch.records.calls import ToolCall
from driftwatch.records.text import plural


def _names(view: View) -> list[str]:
    return [call.name for call in view.reply.tool_calls]


def _called(view: View) -> str:
    return f"called {shown(_names(view), 120)}" if view.reply.tool_calls else "called no tools"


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

    async def examine(self, view: View) -> Finding:
        calls = [call for call in view.reply.tool_calls if call.name == self.name]
        wrong = [_difference(self.arguments, call) for call in calls]
        count = wrong.count(None)
        fact = f"called {shown(self.name)} {plural(count, 'time')}"
        if not calls:
            fact = f"never called {shown(self.name)}; {_called(view)}"
        elif not count:
            fact = f"called {shown(self.name)}, but {wrong[0]}"
        elif self.times not in (None, count):
            fact += f", not {self.times}"
        return Finding(count > 0 if self.times is None else count == self.times, fact)


class ToolSequence(Check):
    """These tools were called in this order, with any `arguments` given; `exact`: no others."""

    aims = False
    value: Steps
    exact: bool = False

    async def examine(self, view: View) -> Finding:
        steps = [step if isinstance(step, dict) else {"name": step} for step in self.value]
        out_of_order = f"{_called(view)}, not {shown([step['name'] for step in steps], 120)}"
        if self.exact and len(view.reply.tool_calls) != len(steps):
            return Finding(False, out_of_order)
        remaining = iter(view.reply.tool_calls)
        for number, step in enumerate(steps, 1):
            fact = out_of_order
            for call in (call for call in remaining if call.name == step["name"]):
                if not (wrong := _difference(step.get("arguments"), call)):
                    break
                fact = f"step {number} called {shown(call.name)}, but {wrong}"
            else:
                return Finding(False, fact)
        return Finding(True, _called(view))


class MaxToolCalls(Check):
    """There were at most this many tool calls, or calls of the tool of this `name`."""

    aims = False
    value: Count
    name: Text | None = None

    async def examine(self, view: View) -> Finding:
        count = sum(self.name in (None, name) for name in _names(view))
        calls = plural(count, "tool call") + (f" to {shown(self.name)}" if self.name else "")
        return Finding(count <= self.value, f"made {calls}; the limit is {self.value:,}")
