"""Every kind of check, by the name that users write."""

from driftwatch.grading.checks import limits, number, python, similarity, structure, text, tools
from driftwatch.grading.checks.base import Check

KINDS: dict[str, type[Check]] = {
    "equals": text.Equals,
    "one_of": text.OneOf,
    "contains": text.Contains,
    "icontains": text.IContains,
    "contains_any": text.ContainsAny,
    "contains_all": text.ContainsAll,
    "starts_with": text.StartsWith,
    "regex": text.Regex,
    "max_length": text.MaxLength,
    "empty": text.Empty,
    "is_json": structure.IsJson,
    "json_schema": structure.JsonSchema,
    "json_path": structure.JsonPath,
    "subset_of": structure.SubsetOf,
    "number": number.Number,
    "similarity": similarity.Similarity,
    "max_latency": limits.MaxLatency,
    "max_tokens": limits.MaxTokens,
    "max_cost": limits.MaxCost,
    "tool_called": tools.ToolCalled,
    "tool_sequence": tools.ToolSequence,
    "max_tool_calls": tools.MaxToolCalls,
    "python": python.Python,
}
