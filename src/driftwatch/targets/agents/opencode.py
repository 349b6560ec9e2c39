"""The `opencode` preset."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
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

_LOGGED_ERROR = re.compile(r' level=ERROR .*? error="((?:[^"\\]|\\.)*+)"')
# It prints nothing of its subagents' steps, and has them only in its database.
_SUBAGENT_STEPS = """
    WITH RECURSIVE child(id) AS (
        SELECT id FROM session WHERE parent_id = ?
        UNION SELECT session.id FROM session JOIN child ON session.parent_id = child.id
    )
    SELECT data FROM part WHERE session_id IN child
    AND time_created >= ? AND data LIKE '%step-finish%'
"""
# It installs its plugin library into a project's `.opencode` folder.
_HOUSEKEEPING = (".gitignore", "package.json", "package-lock.json", "bun.lock", "node_modules/*")


def launch_opencode(model: str | None, tools: Sequence[str], verdict_file: str | None) -> Launch:
    # The last rule that matches wins, so the order matters.
    rules: dict[str, dict[str, str]] = {"*": {"*": "deny"}, "external_directory": {"*": "deny"}}
    named = ["read", "glob", "grep", "list", "task", *tools]
    if verdict_file:
        # Outside a git repository, paths are matched from the root of the disk.
        named += [f"edit({verdict_file})", f"edit(*/{verdict_file})"]
    for tool in named:
        name, _, pattern = tool.removesuffix(")").partition("(")
        name = "edit" if name.lower() in ("write", "patch") else name.lower()
        rules.setdefault(name, {})[pattern or "*"] = "allow"
    return Launch(
        [
            *("run", "--format", "json", *(("--model", model) if model else ())),
            *("--print-logs", "--log-level", "ERROR"),  # only the log says why it cannot start
            *("--title", "attempt"),  # or it pays a model to write one, and reports no cost
        ],
        {
            "OPENCODE_PERMISSION": json.dumps(rules),
            "OPENCODE_CONFIG_CONTENT": json.dumps({"permission": rules, "share": "disabled"}),
            "OPENCODE_DISABLE_AUTOUPDATE": "true",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "true",
        },
    )


def converse_opencode(arguments: Sequence[str], session: str | None) -> list[str]:
    return [*arguments, *([f"--session={session}"] if session else [])]


def read_opencode(output: Output, requested: str | None) -> Reply:
    events = events_in(output.stdout)
    parts: dict[str | int, tuple[str, dict[str, Any]]] = {}
    for position, event in enumerate(events):
        part = table(event.get("part"))  # printed again whenever its state changes
        parts[word(part.get("id")) or position] = (word(event.get("type")), part)
    texts = [part for kind, part in parts.values() if kind == "text"]
    steps = [part for kind, part in parts.values() if kind == "step_finish"]
    calls = [part for kind, part in parts.values() if kind == "tool_use"]
    delegated = any(call.get("tool") == "task" for call in calls)
    first = events[0] if events else {}
    usage = _opencode_usage(
        steps + (_subagent_steps(first, output.environment) if delegated else [])
    )
    last = table(next((e for e in reversed(events) if e.get("type") in ("text", "error")), None))
    if last.get("type") == "error":  # it may exit with 0 all the same
        error = table(last.get("error"))
        data = table(error.get("data"))
        said = f"{word(error.get('name'))}: {as_text(data.get('message') or last.get('error'))}"
        if error.get("name") == "UnknownError" and (logged := _LOGGED_ERROR.search(output.stderr)):
            said = logged[1]
        if "ModelNotFound" in said:  # a provider that has no key has no models either
            remedy = "check `model`, and name the key's variable in `env`"
            message = f"opencode failed: the model is unknown, or its provider has no key; {remedy}"
            raise SendError(message, said, fatal=True, usage=usage)
        raise agent_error("opencode", said, data.get("statusCode"), usage)
    if not (texts or steps or calls):  # the last `step_finish` is not always printed
        raise SendError("opencode printed no reply", output.stdout, retry=True)
    return Reply(
        _last_message(texts),
        identify(requested, []),
        usage,
        tool_calls=tuple(
            ToolCall(word(call.get("tool")), table(call.get("state")).get("input"))
            for call in calls
        ),
        trace="\n".join(line for step in parts.values() for line in _opencode_steps(*step)) or None,
        cut_off=bool(steps) and steps[-1].get("reason") == "length",
        blocked=bool(steps) and steps[-1].get("reason") == "content-filter",
        session=word(first.get("sessionID")) or None,
    )


def _last_message(texts: list[dict[str, Any]]) -> str:
    message = texts[-1].get("messageID") if texts else None
    blocks = [part for part in texts if part.get("messageID") == message] if message else texts[-1:]
    return "".join(word(part.get("text")) for part in blocks)


def _subagent_steps(
    first_event: dict[str, Any], environment: Mapping[str, str]
) -> list[dict[str, Any]]:
    """Those since the turn's first event.

    Empty where the database cannot be read: the reply is still worth grading.
    """
    started = first_event.get("timestamp")
    if not (session := word(first_event.get("sessionID"))):
        return []
    data = environment.get("XDG_DATA_HOME") or Path(environment["HOME"], ".local/share")
    address = f"{Path(data, 'opencode/opencode.db').absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            rows = database.execute(
                _SUBAGENT_STEPS, [session, started if isinstance(started, int) else 0]
            ).fetchall()
    except sqlite3.Error:
        return []
    parts = tables([json_or_text(word(text)) for (text,) in rows])
    return [part for part in parts if part.get("type") == "step-finish"]


def _opencode_usage(steps: list[dict[str, Any]]) -> Usage:
    tokens = [table(step.get("tokens")) for step in steps]
    cached = [
        count(*(table(each.get("cache")).get(key) for each in tokens)) for key in ("read", "write")
    ]
    usage = Usage(
        input_tokens=count(*(used.get("input") for used in tokens), *cached),
        output_tokens=count(*(used.get(key) for used in tokens for key in ("output", "reasoning"))),
        # It prints 0 for a model whose price it does not know.
        cost_usd=sum(amount(step.get("cost")) or 0 for step in steps) or None,
    )
    return with_cache(usage, *cached)


def _opencode_steps(kind: str, part: dict[str, Any]) -> Iterator[str]:
    if kind == "tool_use":
        state = table(part.get("state"))
        yield f"calls {word(part.get('tool'))}: {as_text(state.get('input'))}"
        yield f"gets: {shortened(state.get('output', state.get('error')))}"
    elif kind in ("text", "reasoning"):
        yield f"{'says' if kind == 'text' else 'thinks'}: {word(part.get('text'))}"


OPENCODE = Preset(
    launch_opencode,
    read_opencode,
    converse_opencode,
    housekeeping=tuple(f".opencode/{name}" for name in _HOUSEKEEPING),
)
