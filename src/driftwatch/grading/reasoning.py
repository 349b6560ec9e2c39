"""Telling a model's answer from the reasoning that its server left in the text."""

import re
from collections.abc import Container

_TAG = r"(?:\w{1,10}:)?(?:think|thinking|thoughts?|reasoning|scratchpad|inner_monologue)"
# gpt-oss, from a server that drops special tokens: the channel's name runs into the first word.
_BARE_ANALYSIS = r"\A(?-i:analysis(?=[A-Z][a-z'’]*[,:]? \S|[^\x00-\x7f]))"
_OPENINGS = (
    _BARE_ANALYSIS,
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
    r"(?=[<\[◁]|assistant|analysis|Here)"  # only for speed
    f"(?:(?P<opening>{'|'.join(_OPENINGS)})|{'|'.join(_CLOSINGS)})",
    re.IGNORECASE,
)
_ANSWER_TOKENS = re.compile(
    r"<\|(?:return|end|(?:begin|end)_of_solution|(?:START|END)_RESPONSE)\|>"
)
_STRETCH, _LONGEST_MARK = 50_000, 100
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
    if not any(hint in lowered for hint in _HINTS) and not text.startswith("analysis"):
        return []
    # `re` keeps other threads waiting while it searches, so it is given a stretch at a time.
    marks: list[re.Match[str]] = []
    for start in range(0, len(text), _STRETCH):
        after = max(start, marks[-1].end() if marks else 0)
        found = _MARK.finditer(text, after, start + _STRETCH + _LONGEST_MARK)
        marks += (mark for mark in found if mark.start() < start + _STRETCH)
    return [mark for mark in marks if not _is_quoted(text, mark)]


def is_bare_analysis(text: str) -> bool:
    return bool(re.match(_BARE_ANALYSIS, text)) and "assistantfinal" not in text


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
