"""Recognising what must not be stored: driftwatch's own calls, and what was erased.

A service may drop our headers and wrap our words in a template, so the words are looked for.
The store holds only keyed hashes of them.
"""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import IntEnum
from operator import add
from typing import Any
from zlib import crc32

from driftwatch.records.cases import Case
from driftwatch.records.traffic import USER, WORD, Block
from driftwatch.traffic.messages import text_of, unwrapped
from driftwatch.traffic.personal import keyed

_ANCHOR_BITS = 0xFFFF  # too few to tell the words from
_DISTINCT = 4  # words. A shorter text, such as "yes, please", is everyone's.
_UNMISTAKABLE = 8  # words. A shorter tuned case could be part of a customer's own sentence.
_LONGEST_CUT = 200  # words
_SET_APART_BEFORE = re.compile(r"(?:\A|[\n:>\"“`])\W*\Z")
_SET_APART_AFTER = re.compile(r"[^\w,]*(?:\Z|[\n<\"”`])")
_ESCAPE = re.compile(r"\\{1,4}(?:u([\da-fA-F]{4})|[nrt])")


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words_of(text: str) -> list[str]:
    return WORD.findall(plain(text))


def text_blocks(secret: bytes, texts: Iterable[str], *, anywhere_from: float) -> set[Block]:
    """A text of at least `anywhere_from` words is also found within a longer sentence."""
    found = (words_of(form) for text in texts for form in {text, unwrapped(text)})
    return {
        Block(keyed(secret, *words), len(words) >= anywhere_from, len(words), _anchor(*words[:2]))
        for words in found
        if words
    }


def beginning_blocks(secret: bytes, texts: Iterable[str]) -> set[Block]:
    """For a log that cuts texts short. They match only a whole message."""
    return {
        Block(keyed(secret, "cut", *words[:end]), anywhere=True)
        for words in map(words_of, texts)
        for end in range(_UNMISTAKABLE, min(len(words), _LONGEST_CUT))
    }


def user_block(hashed: str) -> Block:
    return Block(int(hashed, 16), anywhere=True)


def texts_sent(cases: Collection[Case]) -> Iterator[str]:
    """The texts by which the calls of these cases can be told from customers'."""
    variables = Counter(text for case in cases for text in set(_variables(case.inputs)))
    for case in cases:
        # A variable that cases share, such as a language, is likely in customers' requests too.
        own = sorted(_variables(case.inputs), key=lambda text: (variables[text] > 1, -len(text)))
        said = list(_said(case.inputs))
        texts = [*said, *own[:1], *(t for t in own[1:] if variables[t] == 1)]
        if case.fixture:
            texts.append(case.fixture.content.decode(errors="replace"))
        # A case that opens briefly is known only by all that it says.
        opening = len(said) if said and len(words_of(said[0])) < _DISTINCT else 1
        yield from texts[:opening]
        yield from (text for text in texts[opening:] if len(words_of(text)) >= _DISTINCT)


class Match(IntEnum):
    NONE = 0
    BRIEF = 1  # a case such as "Hi", which customers' conversations hold too
    SURE = 2


class Blocklist:
    def __init__(self, secret: bytes, blocks: Collection[Block]) -> None:
        self._secret = secret
        # Users, and the beginnings of sealed texts. These are not searched for within a text.
        self._exact = {f"{each.digest:016x}" for each in blocks if not each.words}
        self._anywhere = {each.digest for each in blocks if each.words and each.anywhere}
        self._digests = {each.digest for each in blocks}
        self._lengths: dict[int, set[int]] = {}
        for each in (each for each in blocks if each.words):
            self._lengths.setdefault(each.anchor, set()).add(each.words)
        self._has_single_words = any(each.words == 1 for each in blocks)

    def has_user(self, hashes: Iterable[str]) -> bool:
        return bool(self._exact) and not self._exact.isdisjoint(hashes)

    def match(self, text: str, *, only_secret: bool = False) -> Match:
        """`only_secret` looks for sealed and erased texts, and not for tuned cases."""
        found = Match.NONE
        if not (self._anywhere if only_secret else self._lengths):
            return found
        forms = (text, _unescaped(text)) if "\\" in text or "&" in text else (text,)
        for form in map(plain, forms):
            words = WORD.findall(form)
            # Its last word may be cut in two, or say that the text was cut.
            if self._exact and _UNMISTAKABLE < len(words) <= _LONGEST_CUT:
                cuts = (keyed(self._secret, "cut", *words[:end]) for end in (-1, -2))
                if not self._digests.isdisjoint(cuts):
                    return Match.SURE
            for start, end in self._candidates(words):
                digest = keyed(self._secret, *words[start:end])
                if digest in self._anywhere:
                    return Match.SURE
                if digest in self._digests and not only_secret and _is_set_apart(form, start, end):
                    if end - start >= _DISTINCT:
                        return Match.SURE
                    found = Match.BRIEF
        return found

    def has_secret(self, data: Any) -> bool:
        texts = _leaves(data) if self._anywhere else ()
        return any(self.match(text, only_secret=True) for text in texts)

    def _candidates(self, words: list[str]) -> Iterator[tuple[int, int]]:
        lengths = self._lengths
        for start, pair in enumerate(map(crc32, map(str.encode, map(add, words, words[1:])))):
            if (anchor := pair & _ANCHOR_BITS) in lengths:
                yield from ((start, start + n) for n in lengths[anchor] if start + n <= len(words))
        for start, word in enumerate(words) if self._has_single_words else ():
            if _anchor(word) in lengths:
                yield start, start + 1


def _unescaped(text: str) -> str:
    """A service may put our words into its prompt as JSON or HTML."""
    with suppress(ValueError):  # a number of thousands of digits
        text = html.unescape(text)
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "\n", text)


def _is_set_apart(text: str, start: int, end: int) -> bool:
    """Whether these words of it are no mere part of a sentence."""
    if end - start >= _UNMISTAKABLE:
        return True
    spans = [found.span() for found in WORD.finditer(text)]
    first, last = spans[start][0], spans[end - 1][1]
    return bool(
        _SET_APART_BEFORE.search(text, max(first - 20, 0), first)
        and _SET_APART_AFTER.match(text, last)
    )


def _anchor(first: str, second: str = "") -> int:
    return crc32((first + second).encode()) & _ANCHOR_BITS


def _said(inputs: Iterable[Any]) -> Iterator[str]:
    for given in inputs:
        if isinstance(given, str):
            yield given
        elif isinstance(given, list | tuple):
            yield from (text_of(each) for each in reversed(given) if each.get("role") == USER)


def _variables(inputs: Iterable[Any]) -> list[str]:
    return [text for given in inputs if isinstance(given, Mapping) for text in _leaves(given)]


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
