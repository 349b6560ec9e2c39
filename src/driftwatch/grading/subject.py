"""What a judge, or a person who labels, is shown of one attempt."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from driftwatch.documents.tree import as_json
from driftwatch.grading.reasoning import answer_of
from driftwatch.records.calls import Input, Reply
from driftwatch.records.cases import Case

_WHOLE_CONVERSATION = "This is a conversation. The output holds the reply to each of its turns."


@dataclass(frozen=True, slots=True)
class Subject:
    input: str
    output: str
    reference: str | None = None
    context: tuple[str, ...] = ()
    actions: str | None = None  # None: not shown at this depth
    trace: str | None = None

    @property
    def answer(self) -> str:
        """The output without the model's reasoning, which each turn's reply can start with."""
        if not self.input.startswith(_WHOLE_CONVERSATION):
            return answer_of(self.output)
        pieces = re.split(r"((?:\A|\n\n)Turn \d+:\n)", self.output)
        pieces[::2] = map(answer_of, pieces[::2])
        return "".join(pieces)


def subject_of(case: Case, reply: Reply) -> Subject:
    """As much of the attempt as the case's `judge_reads` allows."""
    given = [input_text(case.input)]
    if case.fixture:
        given.append(f"File {case.fixture.name}:\n{case.fixture.content.decode(errors='replace')}")
    output, trace = reply.text, reply.trace
    if case.turns:
        replies = reply.turns or (reply,)
        asked = _by_turn(input_text(turn.input) for turn in case.turns)
        given = [_WHOLE_CONVERSATION, *given, asked]
        output = _by_turn(each.text for each in replies)
        trace = _by_turn(each.trace for each in replies) or None
    return Subject(
        "\n\n".join(filter(None, given)),
        output,
        case.reference,
        tuple(passage for each in reply.turns or (reply,) for passage in context_of(each)),
        None if case.judge_reads == "answer" else _actions(reply),
        trace if case.judge_reads == "trace" else None,
    )


def context_of(reply: Reply) -> tuple[str, ...]:
    """What the system retrieved, and what its tools told it."""
    answered = (call for call in reply.tool_calls if call.result is not None)
    return (*reply.context, *(f"Result of {call.name}: {call.result}" for call in answered))


def _by_turn(texts: Iterable[str | None]) -> str:
    numbered = enumerate(texts, 1)
    return "\n\n".join(f"Turn {number}:\n{text}" for number, text in numbered if text is not None)


def input_text(given: Input) -> str:
    """Text as it is, and chat messages or template variables one to a paragraph."""
    if given is None or isinstance(given, str):
        return str(given or "")
    if isinstance(given, Mapping):
        return "\n\n".join(f"{name}: {_text(given[name])}" for name in sorted(given))
    return "\n\n".join(
        f"{turn['role']}: {_text(turn['content'])}"
        if turn.keys() == {"role", "content"}
        else _text(turn)
        for turn in given
    )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(as_json(value), ensure_ascii=False)


def _actions(reply: Reply) -> str:
    lines = [
        f"Tool call {number}: {call.name}({_text(call.arguments)})"
        for number, call in enumerate(reply.tool_calls, 1)
    ]
    if reply.diff:
        lines.append(f"Changes to files:\n{reply.diff}")
    return "\n".join(lines) or "No tool calls or changes to files were recorded."
