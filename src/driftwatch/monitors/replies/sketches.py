"""A reply reduced to what shows which model wrote it: its words and marks, alone and in pairs."""

import math
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

FEATURES = 1 << 16  # the number of different hashes
FIGURE = "0"  # stands for any run of numbers, dates, times and ids

_MOST_TOKENS = 250
_MOST_CHARACTERS = 2500
_OPENING = 32  # tokens. They count twice, since models differ most in how they begin.
_SHOWN = 1000  # characters
_LIKELIEST_TOKENS = 5

# In scripts that put no space between words, each character counts as a word.
_UNSPACED = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[^\W_{_UNSPACED}]+|\s\s+|\n|\S")
_CALENDAR_WORD = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?"
    r"|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?|[ap]m|morning|afternoon|evening",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_INSIDE_A_FIGURE = frozenset(",.:/-")

Hashes = NDArray[np.uint16]


@dataclass(frozen=True, slots=True)
class Sketch:
    packed: str  # `features`, in base64
    words: int  # among its first tokens
    length: int  # in characters
    # The chance of each likely next token, by a hash of the text before it.
    next_tokens: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    text: str = ""  # its start, to show to people
    signs: tuple[str, ...] = ()  # of damage, such as a loop or a script other than Latin

    @property
    def features(self) -> Hashes:
        """Each hash once, in order."""
        return np.frombuffer(b64decode(self.packed), "<u2")


def sketch(
    text: str, logprobs: Sequence[Mapping[str, float]] = (), signs: tuple[str, ...] = ()
) -> Sketch:
    found = tokens(text)
    packed, next_tokens = _packed([_features(found, 0)]), _next_tokens(text, logprobs)
    return Sketch(packed, _words(found), len(text), next_tokens, text[:_SHOWN], signs)


def sketch_of_verdicts(reasons: Sequence[tuple[str, str]]) -> Sketch:
    """From each verdict and its reason. The same reason with another verdict shares nothing."""
    found = [(tokens(text), _hash(verdict)) for verdict, text in reasons]
    shown = "\n".join(f"{verdict}: {text}" for verdict, text in reasons)
    packed, words = _packed([_features(*each) for each in found]), sum(_words(t) for t, _ in found)
    return Sketch(packed, words, len(shown), text=shown[:_SHOWN])


def tokens(text: str) -> list[str]:
    """Its first words, marks, line breaks and runs of spaces, with their case kept."""
    found: list[str] = []
    for token in map(_masked, _TOKEN.findall(text[:_MOST_CHARACTERS])[:_MOST_TOKENS]):
        if token == FIGURE and found[-2:-1] == [FIGURE] and found[-1] in _INSIDE_A_FIGURE:
            found.pop()
        elif token != FIGURE or found[-1:] != [FIGURE]:
            found.append(token)
    return found


def hashes(found: Sequence[str], salt: int = 0) -> tuple[Hashes, Hashes]:
    """Of each token, and of each token with the one before it. The last pair is with the end."""
    alone = np.array([0, *map(_hash, found), 1], np.uint64) + np.uint64(salt)
    return _mixed(alone[1:-1]), _mixed((alone[:-1] + np.uint64(1) << np.uint64(25)) + alone[1:])


def _features(found: Sequence[str], salt: int) -> Hashes:
    alone, pairs = hashes(found, salt)
    return np.concatenate([alone, pairs, ~alone[:_OPENING], ~pairs[:_OPENING]])


def _mixed(values: NDArray[np.uint64]) -> Hashes:
    """Fibonacci hashing."""
    return (values * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).astype(np.uint16)


def _packed(parts: Sequence[Hashes]) -> str:
    return b64encode(np.unique(np.concatenate(parts)).astype("<u2").tobytes()).decode()


def _words(found: Sequence[str]) -> int:
    return sum(map(str.isalnum, found))


@lru_cache(maxsize=8192)
def _masked(word: str) -> str:
    return FIGURE if _DIGIT.search(word) or _CALENDAR_WORD.fullmatch(word) else word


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
