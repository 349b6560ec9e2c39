"""Between a customer's question and a case's input."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from driftwatch.records.calls import Input
from driftwatch.records.cases import Case
from driftwatch.records.text import some
from driftwatch.records.traffic import UNSPACED, Conversation
from driftwatch.traffic.blocking import texts_sent
from driftwatch.traffic.messages import INPUT_NAMES, plain_name
from driftwatch.traffic.personal import SAYS_REFERENCE

_TOKEN = re.compile(rf"(?:[^\W{UNSPACED}]|[@./-](?=\w))+")
_QUANTITY = re.compile(r"\d{1,2}(?:st|nd|rd|th|am|pm)?")


def question_of(case: Case) -> str:
    if (name := _question_variable(case.input)) and isinstance(case.input, Mapping):
        return str(case.input[name])
    return next(texts_sent([case]), "")


def input_like(cases: Collection[Case], question: str) -> Input:
    """Text; or where the suite's inputs are template variables, those that they all share too."""
    inputs = [case.input for case in cases if isinstance(case.input, Mapping)]
    names = Counter(filter(None, map(_question_variable, inputs)))
    if not names or len(inputs) < len(cases):
        return question
    shared = {k: v for k, v in inputs[0].items() if all(each.get(k) == v for each in inputs)}
    return shared | {names.most_common(1)[0][0]: question}


def hazards(conversation: Conversation, text: str | None = None) -> list[str]:
    """Why it may act on something real, each time that it is sent as a case, with this text."""
    found = ["it called tools"] if conversation.used_tools else []
    if held := identifiers(text or conversation.question):
        found.append(f"it holds {some(held)}")
    return found


def identifiers(text: str) -> list[str]:
    """Addresses, and whatever has a digit but is no small quantity, such as `30 days`."""
    return [
        found[0]
        for found in _TOKEN.finditer(text)
        if re.search(r"[\d@]", found[0])
        and (
            not _QUANTITY.fullmatch(found[0])
            or SAYS_REFERENCE.search(text, max(found.start() - 40, 0), found.start())
        )
    ]


def _question_variable(given: Input) -> str | None:
    """The one with a usual name, or else the longest."""
    if not isinstance(given, Mapping):
        return None
    texts = {name: value for name, value in given.items() if isinstance(value, str)}
    return max(texts, key=lambda n: (plain_name(n) in INPUT_NAMES, len(texts[n])), default=None)
