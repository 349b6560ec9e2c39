"""Reading a judge's reply. Whatever is in doubt is no verdict, never a guess."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from driftwatch.grading.jsontext import (
    MAX_PROSE_LENGTH,
    MOST_PIECES,
    parse_json,
    pieces,
)
from driftwatch.grading.reasoning import answer_of, marks_in
from driftwatch.grading.rubric import VERDICT_WORDS, Criterion
from driftwatch.grading.subject import Subject
from driftwatch.grading.values import shown

MOST_TAGS = 10

_VERDICT_KEYS = ("verdict", "pass", "passed")
_REASON_KEYS = ("reason", "reasoning", "explanation", "why")
_WRAPPER_KEYS = ("criteria", "results", "verdicts")

_ONE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
# The word must stand alone: "No claim is unsupported" and "Pass/fail is unclear" are no verdicts.
_LEADING = re.compile(
    r"""[\s*_\#]*+ (?:verdict[*_]*+:[\s*_]*+)?
    (?: (yes|no|pass|fail) [*_]*+
        (?= [ \t]*+ (?: [.,:;!(–—\r\n{] | \Z ) | \s++ (?:-|the|it|because)\s )
      | (?-i:(PASS|FAIL)) [*_]*+ \s (?!or\b) )""",
    re.IGNORECASE | re.VERBOSE,
)
_REFUSAL = re.compile(
    r"\W*+(?:sorry|I(?:['’]m| am) (?:sorry|unable|not able)"
    r"|I (?:can['’]t|cannot|won['’]t|will not))",
    re.IGNORECASE,
)
_STATED = re.compile(
    r"""(?: \bverdict\ is
      | \b(?:verdict|final\ \w{1,12}|conclusion|overall|decision|result|grade) [*_]*+ : )
    [\s*_"]*+ (pass|fail|(?:yes|no)(?=[*_."]*+[ \t]*+(?:\n|\Z))) (?:e[sd]|s)? \b""",
    re.IGNORECASE | re.VERBOSE,
)
# A verdict that stands out: alone on its line, or in capitals as the last word.
_CLOSING = re.compile(
    r"""^[^\w\n"'>]{0,10}+ (?i:(pass|fail)(?:ed)?) [^\w\n]{0,10}+ $
      | (?<![/"']) (?<!not\ ) (?<!not\ a\ ) \b(PASS|FAIL)(?:ED|S)? [\s*_.!]{0,10}+ \Z""",
    re.MULTILINE | re.VERBOSE,
)
_ABOUT_VERDICTS = re.compile(r'"(?:verdict|pass|passed|score)"', re.IGNORECASE)
_LAYOUT = re.compile(r"[\s\\\"'{}\[\]]+")


class UnreadableError(Exception):
    """Why the reply gives no verdict."""


class Verdict(NamedTuple):
    passed: bool
    reason: str
    score: float | None = None  # of a criterion with a scale


class _Object(tuple[tuple[str, Any], ...]):
    """A JSON object as its pairs: a dict would hide a second verdict under the same key."""

    __slots__ = ()

    def under(self, *keys: str) -> list[Any]:
        return [value for key, value in self if key.strip().casefold() in keys]


class _Graded:
    """The material that was graded, to tell a judge's quotations from its own words."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def _text(self) -> str:
        s = self._subject
        parts = (s.input, s.output, s.reference, s.actions, s.trace, *s.context)
        return _squeezed("\n".join(filter(None, parts)))

    def holds(self, text: str) -> bool:
        return _squeezed(text) in self._text

    def holds_json(self, piece: str) -> bool:
        """True also of a quotation that leaves fields out, or puts them in another order."""
        return all(map(self.holds, piece.split(",")))

    def without_echo(self, text: str) -> str:
        """A word or two in common, such as "Yes.", are no echo."""
        output = self._subject.output.strip()
        return text.removeprefix(output) if len(output.split(maxsplit=3)) > 3 else text


def _squeezed(text: str) -> str:
    return _LAYOUT.sub("", text).casefold()


def read_verdicts(
    text: str, criteria: Mapping[str, Criterion], subject: Subject
) -> dict[str, Verdict]:
    """A verdict for every criterion, or UnreadableError."""
    if len(text) > MAX_PROSE_LENGTH:
        raise UnreadableError(f"its reply is over {MAX_PROSE_LENGTH:,} characters long")
    graded = _Graded(subject)
    documents, prose = _own_words(text, graded)
    objects = [each for document in documents for each in _objects(document)]
    verdicts = {}
    for name, criterion in criteria.items():
        answers = [answer for each in objects for answer in each.under(name.casefold())]
        if len(criteria) == 1:
            answers += objects
        found = [verdict for answer in answers for verdict in _verdicts(answer, criterion)]
        stated: set[bool] = set()
        if len(criteria) == 1 and not criterion.scale:
            found += _leading(prose)
            stated = _stated(prose, graded)
        if not found:
            raise UnreadableError(f"nothing decides `{name}` in {shown(text)}")
        if len({verdict.passed for verdict in found} | stated) > 1:
            raise UnreadableError(f"its verdicts on `{name}` disagree")
        verdicts[name] = max(found, key=lambda verdict: bool(verdict.reason))
        if len({verdict.score for verdict in found}) > 1:  # they agree on the verdict alone
            verdicts[name] = verdicts[name]._replace(score=None)
    return verdicts


def _stated(prose: str, graded: _Graded) -> set[bool]:
    """The verdicts in the judge's prose. None decides alone, but each can contradict another."""
    said = islice(_STATED.finditer(prose), MOST_PIECES)
    words = [each[1] for each in said if not graded.holds(each[0])]
    for each in islice(_CLOSING.finditer(prose), MOST_PIECES):
        # So short a word may be in the graded text by chance, so only a pass is taken for a quote.
        word = (each[1] or each[2]).lower()
        words += [word] if word == "fail" or not graded.holds(word) else []
    return {VERDICT_WORDS[word.lower()] for word in words}


def _own_words(text: str, graded: _Graded) -> tuple[list[Any], str]:
    """The JSON that the judge wrote itself, and the text that it stands in."""
    with suppress(ValueError):
        return [_whole(text)], ""
    text = _final_part(text, graded)
    with suppress(ValueError):
        return [_whole(text)], ""
    text = graded.without_echo(text.strip())
    documents, prose = [], text
    for count, (piece, closed) in enumerate(pieces(text)):
        if count == MOST_PIECES:
            raise UnreadableError(f"its reply holds over {MOST_PIECES:,} pieces of JSON")
        prose = prose.replace(piece, "{}", 1)
        if graded.holds_json(piece):
            continue
        try:
            documents.append(parse_json(piece, object_pairs_hook=_Object))
        except ValueError:
            if not closed or _ABOUT_VERDICTS.search(piece):
                raise UnreadableError(f"its JSON is broken or cut off: {shown(piece)}") from None
    return documents, prose


def _final_part(text: str, graded: _Graded) -> str:
    """What follows the judge's drafts."""
    marks = marks_in(text)
    ends = [mark for mark in marks if not mark["opening"]]
    if not any(graded.holds(tag) for tag in {mark[0] for mark in marks}):
        return answer_of(text)
    if not marks[0]["opening"] or text[: marks[0].start()].strip():
        return text
    if not any(graded.holds(tag) for tag in {end[0] for end in ends}):
        return answer_of(text)
    # Any of the tags may be quoted, so only pure JSON that is not a quotation can be trusted.
    for end in ends[-MOST_TAGS:]:
        with suppress(ValueError):
            _whole(text[end.end() :])
            if not graded.holds(text[end.start() :]):
                return text[end.end() :]
    raise UnreadableError("its drafts cannot be told from its verdict")


def _whole(text: str) -> Any:
    """A reply that is nothing but JSON quotes nothing, whatever the graded text holds."""
    fence = _ONE_FENCE.fullmatch(text.strip())
    return parse_json(fence[1] if fence else text, object_pairs_hook=_Object)


def _objects(document: Any) -> Iterator[_Object]:
    for each in document if isinstance(document, list) else [document]:
        if isinstance(each, _Object):
            yield each
            yield from (inner for inner in each.under(*_WRAPPER_KEYS) if isinstance(inner, _Object))


def _verdicts(answer: Any, criterion: Criterion) -> Iterator[Verdict]:
    if not isinstance(answer, _Object):
        answer = _Object([("score" if criterion.scale else "verdict", answer)])
    reason = next((each for each in answer.under(*_REASON_KEYS) if isinstance(each, str)), "")
    if criterion.scale and criterion.pass_mark is not None:
        for written in answer.under("score"):
            score = _score(written, criterion.scale)
            mark = f"scored {score}; the pass mark is {criterion.pass_mark}"
            explained = f"{mark}. {reason}" if reason else mark
            yield Verdict(score >= criterion.pass_mark, explained, float(score))
        return
    for word in answer.under(*_VERDICT_KEYS):
        plain = str(word).strip(" .").lower() if isinstance(word, str | bool) else None
        if plain is None or plain not in VERDICT_WORDS:
            raise UnreadableError(f"{_quoted(word)} is neither pass nor fail")
        yield Verdict(VERDICT_WORDS[plain], reason)


def _score(written: Any, scale: Mapping[int, str]) -> int:
    if isinstance(written, str | int | float):
        for score in scale:
            if str(written).strip() in (str(score), f"{score}.0"):
                return score
    raise UnreadableError(f"{_quoted(written)} is not a score from {min(scale)} to {max(scale)}")


def _quoted(value: Any) -> str:
    return "a nested value" if isinstance(value, list | tuple) else shown(value)


def _leading(prose: str) -> Iterator[Verdict]:
    word = _LEADING.match(prose)
    if word and not _REFUSAL.match(prose, word.end()):
        reason = prose[word.end() :].replace("{}", "").lstrip(" \t\r\n.,:;!-–—*")
        yield Verdict(VERDICT_WORDS[(word[1] or word[2]).casefold()], reason)
