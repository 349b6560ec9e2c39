"""Reading JSON that another program wrote, which may hold anything anywhere."""

import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from itertools import chain, islice
from typing import Any

from driftwatch.documents.tree import MAX_DEPTH
from driftwatch.records.calls import Identity, Provenance, ToolCall, Usage
from driftwatch.targets.failures import SendError

_LOGPROB_POSITIONS = 5
_LOGPROB_TOKENS = 20


def parse_json(text: str, what: str) -> Any:
    try:
        return _loaded(text)
    except (ValueError, RecursionError):
        raise SendError(f"{what} is not JSON", text) from None


def json_or_text(text: str) -> Any:
    try:
        return _loaded(text)
    except (ValueError, RecursionError):
        return text


def _loaded(text: str) -> Any:
    """Data nested past the limit would overflow the stack of whatever reads or stores it."""
    data = json.loads(text)
    if text.count("[") + text.count("{") < MAX_DEPTH:
        return data
    level = [data]
    for _ in range(MAX_DEPTH):
        holders = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        if not (level := list(chain.from_iterable(holders))):
            return data
    raise RecursionError


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON: `false` and `0` are replies too."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def word(value: Any) -> str:
    return value if isinstance(value, str) else ""


def amount(value: Any) -> float | None:
    """A number that a count or a cost could be."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return value if is_number and 0 <= value < 1e9 else None


def count(*values: Any) -> int | None:
    """The sum of those that are numbers; None if none is."""
    known = [int(value) for value in values if amount(value) is not None]
    return sum(known) if known else None


@dataclass(frozen=True, slots=True)
class CachedUsage(Usage):
    """With the parts of the input that a provider's prompt cache prices differently."""

    cache_read: int = 0
    cache_written: int = 0


def with_cache(usage: Usage, read: int | None, written: int | None = None) -> Usage:
    if not (read or written):
        return usage
    return replace(CachedUsage(*astuple(usage)), cache_read=read or 0, cache_written=written or 0)


def cached_tokens(usage: Usage) -> tuple[int, int]:
    """Those read from the prompt cache, and those written to it."""
    return (usage.cache_read, usage.cache_written) if isinstance(usage, CachedUsage) else (0, 0)


def read_usage(usage: Any) -> Usage:
    """Token counts under the names that OpenAI, Anthropic, DeepSeek or OpenRouter gives them."""
    usage = table(usage)
    cached = usage.get("cache_read_input_tokens"), usage.get("cache_creation_input_tokens")
    if "prompt_tokens" in usage:
        read = count(usage["prompt_tokens"])
    else:  # Anthropic leaves cached tokens out of `input_tokens`
        read = count(usage.get("input_tokens"), *cached)
    written = count(usage.get("completion_tokens", usage.get("output_tokens")))
    total = count(usage.get("total_tokens"))
    if read is not None and total is not None and total - read > (written or 0):
        written = total - read  # Gemini and xAI count thinking only in the total
    cost = amount(usage.get("cost_usd", usage.get("cost")))
    if usage.get(
        "is_byok"
    ):  # `cost` is then only OpenRouter's fee, and the provider bills the rest
        upstream = amount(table(usage.get("cost_details")).get("upstream_inference_cost"))
        cost = None if upstream is None else upstream + (cost or 0)
    details = table(usage.get("prompt_tokens_details") or usage.get("input_tokens_details"))
    return with_cache(
        Usage(0, read, written, cost),
        count(cached[0] or details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens")),
        count(cached[1] or details.get("cache_write_tokens")),
    )


def read_tool_call(call: Any) -> ToolCall:
    """A call in the shape of any chat kind or of LangChain, or a bare name."""
    if not isinstance(call, dict):
        return ToolCall(as_text(call))
    call_id = word(call.get("call_id") or call.get("id")) or None
    fields = table(call.get("function") or call.get("custom")) or call
    name = word(fields.get("name") or fields.get("tool"))
    given = next((fields[key] for key in ("arguments", "args", "input") if key in fields), None)
    if not isinstance(given, str):
        return ToolCall(name, given, call_id)
    if call.get("custom") or call.get("type") == "custom_tool_call":
        return ToolCall(name, given, call_id, takes_text=True)
    arguments = json_or_text(given.strip() or "{}")
    if isinstance(arguments, dict) or arguments is None:
        return ToolCall(name, arguments, call_id)
    # A model's API promises an object. A service's own tools may take anything.
    if "function" in call or call.get("type") in ("function_call", "tool_use"):
        return ToolCall(name, given, call_id)
    return ToolCall(name, arguments, call_id, takes_text=given.lstrip()[:1] not in '{["')


def stamp_of(body: Any) -> tuple[str, Any] | None:
    """The id that a model's API gives each response, with its time where it has one."""
    fields = table(body)
    name = word(fields.get("id") or fields.get("responseId"))
    return (name, amount(fields.get("created", fields.get("created_at")))) if name else None


def read_logprobs(positions: Iterable[dict[str, Any]]) -> tuple[dict[str, float], ...]:
    """The first few tokens' log probabilities, from entries in OpenAI's shape."""
    found = []
    for position in islice(positions, _LOGPROB_POSITIONS):
        tokens: dict[str, float] = {}
        for each in (position, *tables(position.get("top_logprobs"))):
            match each:
                case {"token": str(token), "logprob": int(logprob) | float(logprob)}:
                    if -1e9 < logprob < 1 and len(tokens) < _LOGPROB_TOKENS:
                        tokens.setdefault(token, float(logprob))
        found.append(tokens)
    return tuple(found) if any(found) else ()


def identify(
    requested: str | None,
    served: Iterable[Any],
    fingerprint: Any = None,
    *,
    echo_possible: bool = True,
) -> Identity:
    """A name that only repeats the request shows nothing about what served."""
    names = tuple(sorted({name for name in served if word(name)}))
    provenance = Provenance.REPORTED if names else Provenance.UNKNOWN
    if echo_possible and names == (requested,):
        provenance = Provenance.ECHOED
    return Identity(requested, names, (fingerprint,) if word(fingerprint) else (), provenance)
