"""A reply reduced to what shows which model wrote it, and how alike two replies are."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from statistics import fmean
from zlib import crc32

_MOST_WORDS = 250
_MOST_CHARACTERS = 5000
_SHOWN = 1000  # characters
_LIKELIEST_TOKENS = 5
# Where two replies share less probability than this, they state different facts at that place.
_LEAST_SHARED_PROBABILITY = 0.1

# In scripts that put no space between words, each character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_CALENDAR_WORD = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?"
    r"|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?|[ap]m|morning|afternoon|evening"
)
_DIGIT = re.compile(r"\d")
_FIGURE = "#"  # stands for any run of numbers, dates, times and ids


@dataclass(frozen=True, slots=True)
class Sketch:
    pairs: frozenset[int]  # a hash of each pair of neighbouring words
    # The chance of each likely next token, by a hash of the text before it.
    next_tokens: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    text: str = ""  # its start, to show to people


def sketch(text: str, logprobs: Sequence[Mapping[str, float]] = ()) -> Sketch:
    return Sketch(frozenset(_pairs(text, "")), _next_tokens(text, logprobs), text[:_SHOWN])


def sketch_of_verdicts(reasons: Sequence[tuple[str, str]]) -> Sketch:
    """From each verdict and its reason. The same reason with another verdict shares nothing."""
    pairs = frozenset(pair for verdict, text in reasons for pair in _pairs(text, verdict))
    shown = "\n".join(f"{verdict}: {text}" for verdict, text in reasons)
    return Sketch(pairs, text=shown[:_SHOWN])


def shared_words(one: Sketch, other: Sketch) -> float:
    """The Jaccard index of their word pairs."""
    shared = len(one.pairs & other.pairs)
    return shared / (len(one.pairs) + len(other.pairs) - shared or 1)


def shared_probability(one: Sketch, other: Sketch) -> float | None:
    """One minus the total variation distance, as a mean over the places that both reached."""
    places = [
        1 - sum(abs(own.get(token, 0) - theirs.get(token, 0)) for token in {*own, *theirs}) / 2
        for before, own in one.next_tokens.items()
        if (theirs := other.next_tokens.get(before))
    ]
    places = [each for each in places if each >= _LEAST_SHARED_PROBABILITY]
    return fmean(places) if places else None


def _pairs(text: str, salt: str) -> Iterable[int]:
    words = [""]
    for found in islice(_WORD.finditer(text[:_MOST_CHARACTERS].lower()), _MOST_WORDS):
        word = _masked(found[0])
        if word != _FIGURE or words[-1] != _FIGURE:
            words.append(word)
    return (_hash(f"{salt} {first} {second}") for first, second in pairwise(words))


def _masked(word: str) -> str:
    return _FIGURE if _DIGIT.search(word) or _CALENDAR_WORD.fullmatch(word) else word


def _next_tokens(text: str, logprobs: Sequence[Mapping[str, float]]) -> dict[str, dict[str, float]]:
    found, read = {}, 0
    for place in logprobs:
        likeliest = sorted(place, key=lambda token: -place[token])
        chances: dict[str, float] = {}
        for token in likeliest[:_LIKELIEST_TOKENS]:
            name = f"{_hash(_masked(token.strip().lower())):x}"
            chances[name] = round(chances.get(name, 0) + math.exp(min(place[token], 0)), 4)
        found[f"{_hash(text[:read]):x}"] = chances
        chosen = next((each for each in likeliest if each and text.startswith(each, read)), None)
        if chosen is None:
            break
        read += len(chosen)
    return found


def _hash(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass")) & 0xFFFFFF
