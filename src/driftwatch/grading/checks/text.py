"""Checks on a reply's text."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ValidationInfo, WithJsonSchema

from driftwatch.documents import patterns
from driftwatch.grading.checks.base import (
    AnswerCheck,
    Count,
    Finding,
    Flag,
    Text,
    Texts,
    View,
    listed,
    some,
)
from driftwatch.grading.reasoning import marks_in
from driftwatch.grading.typography import is_about_typography, plain, plain_pattern
from driftwatch.grading.values import as_text, canonical, plain_data, same, shown
from driftwatch.records.text import plural


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _comparable(value: Any, info: ValidationInfo) -> Any:
    """A field has a type, so `3.10` is a number there. A whole reply is text, so it is text."""
    if (info.context or {}).get("aimed") or isinstance(value, Mapping | list | tuple):
        return canonical(value)
    if value is None:
        raise ValueError('needs a value; write "" for an empty reply')
    return tidy(as_text(value))


def _pattern(pattern: str) -> str:
    patterns.compiled(pattern)
    return pattern


Comparable = Annotated[Any, BeforeValidator(_comparable)]


class _Matching(AnswerCheck):
    searches = True
    value: Any
    ignore_case: bool = False

    @cached_property
    def names_reasoning(self) -> bool:
        return any(marks_in(each) for each in listed(self.value) if isinstance(each, str))

    def _folded(self, view: View, text: str, literal: bool = False) -> str:
        text = text if self.exact or literal else plain(text)
        return view.folded(text) if self.ignore_case else text

    def _equal(self, wanted: Any, view: View) -> bool:
        if not isinstance(wanted, str):
            if self.exact:
                return same(wanted, view.data)
            return same(plain_data(wanted), plain_data(view.data))
        if not isinstance(found := view.value, str):
            return False
        return tidy(self._folded(view, found)) == tidy(self._folded(view, wanted))

    def _held(self, texts: tuple[str, ...], view: View) -> list[str]:
        literal = {text: is_about_typography(text) for text in texts}
        whole = {each: self._folded(view, view.text, each) for each in set(literal.values())}
        return [
            text
            for text, as_is in literal.items()
            if self._folded(view, text, as_is) in whole[as_is]
        ]


class Equals(_Matching):
    """The reply is this text, or this JSON."""

    takes_mapping = True
    value: Comparable

    @classmethod
    def is_long_form(cls, argument: Any) -> bool:
        if not isinstance(argument, Mapping) or "value" not in argument:
            return False
        options = argument.keys() - {"value"}
        return bool(options) and options <= {"ignore_case", "exact"}

    def examine(self, view: View) -> Finding:
        if self._equal(self.value, view):
            return Finding(True, f"is {shown(self.value)}")
        return Finding(False, f"is {shown(view.value)}, not {shown(self.value)}")


class OneOf(_Matching):
    """The reply equals one of these."""

    value: Annotated[
        tuple[Comparable, ...],
        BeforeValidator(listed),
        AfterValidator(some),
        WithJsonSchema({"type": "array", "minItems": 1}),
    ]

    def examine(self, view: View) -> Finding:
        if any(self._equal(option, view) for option in self.value):
            return Finding(True, f"is {shown(view.value)}")
        return Finding(False, f"is {shown(view.value)}, not one of {shown(self.value)}")


class Contains(_Matching):
    """The reply holds this text."""

    value: Text

    def examine(self, view: View) -> Finding:
        if self._held((self.value,), view):
            return Finding(True, f"contains {shown(self.value)}")
        return Finding(False, f"{shown(self.value)} is not in {shown(view.value)}")


class IContains(Contains):
    """The reply holds this text, in any letter case."""

    ignore_case: bool = True


class ContainsAny(_Matching):
    """The reply holds at least one of these."""

    value: Texts

    def examine(self, view: View) -> Finding:
        if held := self._held(self.value, view):
            return Finding(True, f"contains {shown(held[0])}")
        return Finding(False, f"none of {shown(self.value)} is in {shown(view.value)}")


class ContainsAll(_Matching):
    """The reply holds every one of these."""

    value: Texts

    def examine(self, view: View) -> Finding:
        held = self._held(self.value, view)
        if missing := [text for text in self.value if text not in held]:
            return Finding(False, f"{shown(missing)} not in {shown(view.value)}")
        return Finding(True, f"contains all of {shown(self.value)}")


class StartsWith(_Matching):
    """The reply starts with this text."""

    value: Text

    def examine(self, view: View) -> Finding:
        text, literal = view.text.lstrip(), is_about_typography(self.value)
        start = self._folded(view, self.value, literal).lstrip()
        if self._folded(view, text, literal).lstrip().startswith(start):
            return Finding(True, f"starts with {shown(self.value)}")
        return Finding(False, f"starts with {shown(text[:60])}, not {shown(self.value)}")


class Regex(_Matching):
    """This regular expression matches somewhere in the reply."""

    value: Annotated[Text, AfterValidator(_pattern)]

    def examine(self, view: View) -> Finding:
        pattern = f"(?i){self.value}" if self.ignore_case else self.value
        found = patterns.search(pattern, view.text)
        if not (found or self.exact) and (second := plain_pattern(pattern)):
            text = plain(view.text)
            if (second, text) != (pattern, view.text):
                found = patterns.search(second, text)
        if found:
            return Finding(True, f"{shown(self.value)} matches {shown(found[0])}")
        return Finding(False, f"{shown(self.value)} matches nothing in {shown(view.value)}")


class MaxLength(AnswerCheck):
    """The reply has at most this many characters, or a list this many items."""

    value: Count

    def examine(self, view: View) -> Finding:
        items = isinstance(view.value, list)
        length = len(view.value if items else view.text)
        size = plural(length, "item" if items else "character")
        return Finding(length <= self.value, f"has {size}; the limit is {self.value:,}")


class Empty(AnswerCheck):
    """The reply is blank, or a field is missing, null or without items."""

    reads_missing = True
    value: Flag = True

    def examine(self, view: View) -> Finding:
        value = view.value
        if isinstance(value, str):
            value = (value if self.exact else plain(value)).strip()
        empty = value in (None, "", [], {})
        return Finding(empty == self.value, "is empty" if empty else f"is {shown(value)}")
