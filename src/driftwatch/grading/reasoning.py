"""Telling a model's answer from the reasoning that its server left in the text."""

import re
from collections.abc import Container

_TAG = r"(?:\w{1,10}:)?(?:think|thinking|thoughts?|reasoning|scratchpad|inner_monologue)"
_OPENINGS = (
    rf"<{_TAG}>",
    r"\[THINK\]",  # Mistral
    r"◁think▷",  # Kimi
    r"<\|(?:begin_of_thought|START_THINKING)\|>",  # OpenThinker, Cohere
    r"<\|channel>thought",  # Gemma
    r"(?:<\|start\|>assistant)?<\|channel\|>analysis",  # gpt-oss
    r"\AHere is my thought process:",  # Granite
)
_CLOSINGS = (
    rf"</{_TAG}>",
    r"\[/THINK\]",
    r"◁/think▷",
    r"<\|(?:end_of_thought|END_THINKING)\|>",
    r"<channel\|>",
    r"<\|channel\|>final(?: ?<\|constrain\|>\w{1,20})?<\|message\|>",
    r"assistantfinal",  # gpt-oss, from a server that drops special tokens
    r"Here is my response:",
)
_MARK = re.compile(
    r"(?=[<\[◁]|assistant|Here)"  # only for speed
    f"(?:(?P<opening>{'|'.join(_OPENINGS)})|{'|'.join(_CLOSINGS)})",
    re.IGNORECASE,
)
_ANSWER_TOKENS = re.compile(
    r"<\|(?:return|end|(?:begin|end)_of_solution|(?:START|END)_RESPONSE)\|>"
)
# Few texts hold any of these, and looking for them is much quicker than the patterns are.
_HINTS = (
    "think",
    "thought",
    "reasoning>",
    "scratchpad>",
    "monologue>",
    "channel",
    "assistantfinal",
)


def marks_in(text: str) -> list[re.Match[str]]:
    """Each mark that opens or closes reasoning, apart from those that the text only quotes."""
    lowered = text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return []
    return [mark for mark in _MARK.finditer(text) if not _is_quoted(text, mark)]


def answer_of(text: str, data: Container[int] = ()) -> str:
    """The text without its reasoning. A mark at one of the positions in `data` is content."""
    marks = [mark for mark in marks_in(text) if mark.start() not in data]
    kept: list[str] = []
    position = 0
    opened: re.Match[str] | None = None
    for mark in marks:
        if mark["opening"]:
            opened = opened or mark
        elif opened is None:
            if not _is_words(mark):
                # Some servers put the opening mark in the prompt, so all before this is reasoning.
                kept, position = [], mark.end()
        elif _closes(mark, opened):
            kept.append(text[position : opened.start()])
            position, opened = mark.end(), None
    end = len(text)
    if opened and not _is_words(opened) and not _is_in_a_sentence(text[position : opened.start()]):
        end = opened.start()  # reasoning that never ended
    if (position, end) == (0, len(text)):
        return text
    return _ANSWER_TOKENS.sub("", "".join([*kept, text[position:end]])).strip()


def _is_quoted(text: str, mark: re.Match[str]) -> bool:
    return text[mark.start() - 1 : mark.start()] == text[mark.end() : mark.end() + 1] == "`"


def _is_words(mark: re.Match[str]) -> bool:
    """Any model may write Granite's marks as ordinary words, so they count only as a pair."""
    return mark[0].lower().startswith("here is")


def _closes(mark: re.Match[str], opened: re.Match[str]) -> bool:
    """A tag ends only at its own closing tag, so that one kind can stand inside another."""
    opening = opened[0].lower()
    if re.fullmatch(f"<{_TAG}>", opening):
        return mark[0].lower().startswith(f"</{opening[1:-1].removesuffix('ing')}")
    return _is_words(mark) == _is_words(opened)


def _is_in_a_sentence(before: str) -> bool:
    """As in "wrap it in a <thinking> tag", where the mark opens nothing."""
    last = before.rstrip(" \t")[-1:]
    return last.isalnum() or last in (",", "(", '"', "'")
