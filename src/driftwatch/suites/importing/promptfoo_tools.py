"""promptfoo's tools as the target's, and its assertions on tool calls as checks."""

from collections.abc import Mapping, Sequence
from typing import Any

from driftwatch.documents.tree import as_json
from driftwatch.suites.importing.conversion import NotCarriedError, listed, mapping, text
from driftwatch.suites.importing.promptfoo_files import References, is_file

Specs = list[tuple[str, Any]]  # each a kind of check and its argument


def tool_definitions(settings: Mapping[str, Any], references: References) -> list[dict[str, Any]]:
    """The tools in a provider's settings. Functions get one form, whichever API they were for."""
    written = [
        tool
        for entry in listed(settings.get("tools") or settings.get("functions"))
        for tool in (listed(references.value(entry)) if is_file(entry) else [entry])
    ]
    tools = []
    for each in written:
        tool = as_json(mapping(each, "each tool"))
        declared = tool.get("functionDeclarations") or tool.get("function_declarations")
        tools += [_definition(mapping(one, "each tool")) for one in listed(declared) or [tool]]
    return tools


def _definition(tool: Mapping[str, Any]) -> dict[str, Any]:
    if tool.get("type", "function") != "function":
        return dict(tool)  # one that the provider runs itself
    function = mapping(tool.get("function"), "a tool's `function`") or tool
    text(function.get("name"), "each tool's `name`")
    return {
        "parameters" if key == "input_schema" else key: value
        for key, value in function.items()
        if key != "type"
    }


def tool_used(value: Any) -> Specs:
    if not isinstance(value, dict):
        return [("tool_called", _name(each)) for each in listed(value) or [None]]
    name, most = _name(value), value.get("max")
    least = as_json(value.get("min", 1 if most is None else 0))
    if least == as_json(most):
        return [("tool_called", {"name": name, "times": least})]
    if least not in range(100):
        raise NotCarriedError("its `min` must be a count under 100")
    specs: Specs = [("tool_called", name)] if least == 1 else []
    specs += [("tool_sequence", [name] * int(least))] if least > 1 else []
    specs += [] if most is None else [("max_tool_calls", {"name": name, "value": most})]
    if not specs:
        raise NotCarriedError("with `min: 0` and no `max` it never fails")
    return specs


def tool_sequence(value: Any) -> Specs:
    fields = value if isinstance(value, dict) else {"steps": value}
    names = [_name(step) for step in listed(fields.get("steps")) or [None]]
    exact = fields.get("mode") == "exact"
    return [("tool_sequence", {"value": names, "exact": True} if exact else names)]


def tool_arguments(value: Any) -> Specs:
    fields = mapping(value, "its `value`")
    if fields.get("mode", "partial") != "partial" or fields.keys() & {"defaults", "ignore"}:
        raise NotCarriedError(
            "`tool_called` allows further arguments, so only `partial` is carried"
        )
    arguments = mapping(fields.get("args", fields.get("arguments")), "its `args`")
    return [("tool_called", {"name": _name(fields), "arguments": arguments})]


def step_count(value: Any) -> Specs:
    fields = mapping(value, "its `value`")
    if fields.get("type") != "tool" or "max" not in fields or as_json(fields.get("min")):
        raise NotCarriedError("only a `max` of steps of `type: tool` is carried over")
    named = {"name": _name(fields)} if fields.keys() & {"name", "pattern"} else {}
    return [("max_tool_calls", {"value": fields["max"], **named})]


def only_these_tools(names: Sequence[str], defined: Sequence[str]) -> Specs:
    """What an F1 score of 1 means: each of these was called, and no other."""
    if not defined:
        raise NotCarriedError("it needs the provider's `tools`, to know which may not be called")
    others = [name for name in defined if name not in names]
    return [*(("tool_called", n) for n in names), *(("not_tool_called", n) for n in others)]


def _name(step: Any) -> str:
    written = step.get("name", step.get("pattern")) if isinstance(step, dict) else step
    if "*" in (name := text(written, "each tool's name")):
        raise NotCarriedError("only tools' plain names are carried over, not patterns")
    return name
