"""The `claude` preset: Claude Code."""

from collections.abc import Iterator, Sequence
from typing import Any

from driftwatch.records.calls import Reply, ToolCall, Usage
from driftwatch.targets.agents.base import Launch, Output, Preset, agent_error, events_in, shortened
from driftwatch.targets.failures import SendError
from driftwatch.targets.values import (
    amount,
    as_text,
    count,
    identify,
    json_or_text,
    table,
    tables,
    with_cache,
    word,
)

_OWN_MESSAGE = "<synthetic>"  # the model that it names in messages that it wrote itself
_GO_ON = "Output token limit hit"  # how it asks the model to continue an answer
_FORGET = "--no-session-persistence"


def launch_claude(model: str | None, tools: Sequence[str], verdict_file: str | None) -> Launch:
    # A bare `Read` or `Edit` rule would reach the whole disk. `Edit` rules govern `Write` too.
    in_folder = dict.fromkeys(("Read", "Glob", "Grep"), "Read(./**)")
    in_folder |= dict.fromkeys(("Edit", "Write", "NotebookEdit"), "Edit(./**)")
    named = ["Read", "Glob", "Grep", "Agent", "Task", *tools]  # `Task` is the older `Agent`
    present = [tool.partition("(")[0] for tool in named if not tool.startswith("mcp__")]
    allowed = [in_folder.get(tool, tool) for tool in named]
    if verdict_file:
        present.append("Write")
        allowed.append(f"Edit(./{verdict_file})")
    return Launch(
        [
            *("-p", "--output-format", "stream-json", "--verbose"),
            *(("--model", model) if model else ()),
            *("--tools", ",".join(dict.fromkeys(present))),
            *("--allowedTools", ",".join(dict.fromkeys(allowed))),
            *("--permission-mode", "dontAsk", "--setting-sources", "project"),
            *("--strict-mcp-config", _FORGET),
        ],
        {
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # Otherwise `@path` in a case sends that file to the model, whatever the rules above.
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        },
    )


def converse_claude(arguments: Sequence[str], session: str | None) -> list[str]:
    return [
        *(each for each in arguments if each != _FORGET),
        *([f"--resume={session}"] if session else []),
    ]


def read_claude(output: Output, requested: str | None) -> Reply:
    events = events_in(output.stdout)
    result = next((e for e in reversed(events) if e.get("type") == "result" or "result" in e), None)
    if result is None:
        if refused := next(filter(_refuses_key, events), None):
            said = f"HTTP {refused.get('error_status')}: authentication_failed"
            raise agent_error("claude", said, 401, Usage())
        raise SendError("claude printed no result", output.stdout, retry=True)
    usage = _claude_usage(result, output.spent_before)
    subtype = word(result.get("subtype"))
    # Out of turns, money or output tokens, or refused: it calls these errors, and they are replies.
    cut_off = subtype.startswith("error_max_") or result.get("api_error") == "max_output_tokens"
    blocked = result.get("stop_reason") == "refusal"
    if not (cut_off or blocked) and (result.get("is_error") or subtype.startswith("error")):
        said = as_text(result.get("result") or result.get("errors") or subtype)
        raise agent_error("claude", said, result.get("api_error_status"), usage)
    if any("local_command_source" in e for e in events) and not result.get("modelUsage"):
        said = as_text(result.get("result"))
        raise SendError("claude ran the prompt as one of its commands, and asked no model", said)
    messages = [
        (e, message)
        for e in events
        if e.get("type") in ("assistant", "user")
        and (message := table(e.get("message"))).get("model") != _OWN_MESSAGE
    ]
    blocks = [(e, block) for e, message in messages for block in tables(message.get("content"))]
    # Messages name the model that served. The totals name only those that were asked for.
    served = [m["model"] for _, m in messages if m.get("model")] or table(result.get("modelUsage"))
    return Reply(
        _claude_text(result, messages, cut_off or blocked),
        identify(requested, [name for name in served if name != _OWN_MESSAGE], echo_possible=False),
        usage,
        tool_calls=tuple(
            ToolCall(word(block.get("name")), block.get("input"))
            for _, block in blocks
            if block.get("type") == "tool_use"
        ),
        trace="\n".join(_claude_steps(blocks)) or None,
        cut_off=cut_off or result.get("stop_reason") == "max_tokens",
        blocked=blocked,
        session=word(result.get("session_id")) or None,
    )


def _claude_text(
    result: dict[str, Any], messages: list[tuple[dict[str, Any], dict[str, Any]]], stopped: bool
) -> str:
    """`result` has only the last part of a continued answer, or after a stop claude's own text."""
    if result.get("structured_output") is not None:
        return as_text(result["structured_output"])
    texts: list[str] = []
    for event, message in messages:
        if event.get("parent_tool_use_id"):
            continue
        blocks = tables(message.get("content"))
        if event["type"] == "assistant":
            texts += [word(block.get("text")) for block in blocks if block.get("type") == "text"]
        elif not any(word(block.get("text")).startswith(_GO_ON) for block in blocks):
            texts = []
    last = "" if result.get("result") is None else as_text(result["result"])
    if stopped or (len(texts) > 1 and "".join(texts).strip().endswith(last.strip())):
        return "".join(texts)
    return last


def _claude_usage(result: dict[str, Any], before: Usage) -> Usage:
    """`usage` leaves subagents out, so it only stands in for `modelUsage`."""
    models = tables(list(table(result.get("modelUsage")).values()))
    read = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
    tokens_in = count(*(model.get(key) for model in models for key in read))
    tokens_out = count(*(model.get("outputTokens") for model in models))
    own, cost = table(result.get("usage")), amount(result.get("total_cost_usd"))
    own_in = count(*(n for key, n in own.items() if key.endswith("input_tokens")))
    if tokens_in is None and tokens_out is None:
        return Usage(0, own_in, count(own.get("output_tokens")), cost)
    cached = [count(*(model.get(key) for model in models)) for key in read[1:]]
    # The totals of a resumed session take in its earlier turns, and `usage` does not.
    if before.input_tokens and tokens_in and tokens_in >= before.input_tokens + (own_in or 0):
        tokens_in -= before.input_tokens
        tokens_out = tokens_out and max(tokens_out - (before.output_tokens or 0), 0)
        cost = cost and max(cost - (before.cost_usd or 0), 0)
        cached = [count(own.get(f"cache_{kind}_input_tokens")) for kind in ("read", "creation")]
    return with_cache(Usage(0, tokens_in, tokens_out, cost), *cached)


def _claude_steps(blocks: list[tuple[dict[str, Any], dict[str, Any]]]) -> Iterator[str]:
    for event, block in blocks:
        who = "subagent " if event.get("parent_tool_use_id") else ""
        kind = block.get("type")
        if kind == "tool_use":
            yield f"{who}calls {word(block.get('name'))}: {as_text(block.get('input'))}"
        elif kind == "tool_result":
            yield f"{who}gets: {shortened(block.get('content'))}"
        elif kind in ("text", "thinking") and event["type"] == "assistant":
            yield f"{who}{'says' if kind == 'text' else 'thinks'}: {word(block.get(kind))}"


def _refuses_key(event: dict[str, Any]) -> bool:
    """It would go on retrying for minutes. One retry is let through, since it may renew a token."""
    is_retry = event.get("subtype") == "api_retry" and (count(event.get("attempt")) or 0) > 1
    return is_retry and event.get("error") == "authentication_failed"


def _is_hopeless(line: str) -> bool:
    return "api_retry" in line and _refuses_key(table(json_or_text(line)))


CLAUDE = Preset(
    launch_claude,
    read_claude,
    converse_claude,
    system_flag="--append-system-prompt",
    command_prefix="/",
    stop_at=_is_hopeless,
)
