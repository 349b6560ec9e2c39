"""What a preset is, and what the presets share in reading a program's output."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from driftwatch.records.calls import Reply, Usage
from driftwatch.targets.failures import KEY_REMEDY, SendError, refusal
from driftwatch.targets.values import as_text, json_or_text, tables

_SIGNED_OUT = re.compile(r"not logged in|run /login|ProviderAuthError|authentication_", re.I)
_NO_MODEL = re.compile(r"ModelNotFound|issue with the selected model", re.I)
_LONGEST_RESULT = 4000


@dataclass(frozen=True, slots=True)
class Launch:
    arguments: Sequence[str]
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Output:
    stdout: str
    stderr: str
    environment: Mapping[str, str] = field(repr=False)  # that it ran in
    spent_before: Usage = field(default_factory=Usage)  # in the earlier turns of its session


@dataclass(frozen=True, slots=True)
class Preset:
    launch: Callable[[str | None, Sequence[str], str | None], Launch]  # model, tools, verdict file
    read: Callable[[Output, str | None], Reply]  # the second is the model asked for
    # Its arguments for a turn of a conversation, from its usual ones and the session to go on with.
    converse: Callable[[Sequence[str], str | None], Sequence[str]]
    system_flag: str | None = None
    command_prefix: str | None = None  # a prompt that starts so is run as a command, not sent
    stop_at: Callable[[str], bool] | None = (
        None  # whether a printed line shows that it cannot go on
    )
    housekeeping: tuple[str, ...] = ()  # patterns of the files that it makes for itself


def events_in(stdout: str) -> list[dict[str, Any]]:
    """One JSON value, or one on each line among lines of other output."""
    whole = json_or_text(stdout)
    if isinstance(whole, str):
        return tables([json_or_text(line) for line in stdout.split("\n") if line.startswith("{")])
    return tables(whole if isinstance(whole, list) else [whole])


def shortened(result: Any) -> str:
    text = as_text(result)
    over = len(text) - _LONGEST_RESULT
    return text if over <= 0 else f"{text[:_LONGEST_RESULT]} [and {over:,} more characters]"


def agent_error(program: str, said: str, status: Any, usage: Usage) -> SendError:
    if quoted := re.search(r"API Error:? \(?([45]\d\d)\b", said):
        status = int(quoted[1])
    status = 401 if _SIGNED_OUT.search(said) else 404 if _NO_MODEL.search(said) else status
    error = refusal(status if isinstance(status, int) and status >= 400 else 400, said, {})
    cause = error.message.partition(": ")[2].replace(" and `base_url`", "")
    if cause == KEY_REMEDY:
        cause = "the credentials were refused; name the key's variable in `env`"
    message = f"{program} failed: {cause}" if error.fatal else f"{program} failed"
    return SendError(message, said, retry=not error.fatal, fatal=error.fatal, usage=usage)
