"""Texts as vectors: their runs of letters, which work in any script, and their meanings.

By default the meanings are WordLlama's static vectors for English, read from its package's files.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driftwatch.records.traffic import UNSPACED
from driftwatch.traffic.blocking import plain

Vectors = NDArray[np.float32]

LONGEST_TEXT = 600  # characters that count
_RUNS = (3, 4, 5)  # letters
_BUCKETS, _WIDTH = 2**18, 1024
_MEANING = 1.5  # its weight, against 1 for the letters
_GIVEN_MEANING = 1.15  # a sentence model's cosines run higher; chosen on all-MiniLM-L6-v2
_AT_ONCE = 1000
_NO_LETTER = re.compile(r"[\s!-@\[-`{-~\u2000-\u206f\u3000-\u303f]+")
_UNSPACED = re.compile(f"([{UNSPACED}])")


def unit(vectors: NDArray[Any]) -> Vectors:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, dtype=np.float32)


class TextVectors:
    """What is common in `typical` texts counts for less."""

    def __init__(self, typical: Sequence[str], meanings: Mapping[str, Vectors] | None = None):
        """`meanings` takes the place of the default ones, and must hold every text asked for."""
        self._given = meanings
        _, buckets = _letter_runs(typical)
        uses = np.bincount(buckets, minlength=_BUCKETS)
        self._rarity = np.log((1 + len(typical)) / (1 + uses)) + 1
        self._centre = self._meanings(typical).mean(axis=0)

    def __call__(self, texts: Sequence[str]) -> Vectors:
        parts = (texts[start : start + _AT_ONCE] for start in range(0, len(texts) or 1, _AT_ONCE))
        return np.concatenate([self._of(part) for part in parts])

    def _of(self, texts: Sequence[str]) -> Vectors:
        rows, buckets = _letter_runs(texts)
        signed = self._rarity[buckets] * np.where(buckets & _WIDTH, 1, -1)
        letters = np.bincount(rows * _WIDTH + buckets % _WIDTH, signed, len(texts) * _WIDTH)
        meanings = unit(self._meanings(texts) - self._centre)
        meanings *= _GIVEN_MEANING if self._given else _MEANING
        if not self._given:  # the default ones know only Latin letters well
            latin = [len(text.encode("latin-1", "ignore")) / (len(text) or 1) for text in texts]
            meanings *= np.array(latin, np.float32)[:, None]
        return unit(np.hstack([unit(letters.reshape(-1, _WIDTH)), meanings]))

    def _meanings(self, texts: Sequence[str]) -> Vectors:
        given = self._given
        return unit(np.array([given[text] for text in texts])) if given else _word_meanings(texts)


def _letter_runs(texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each distinct run of letters in each text: the text's number, and the run's bucket."""
    spaced = (_UNSPACED.sub(r" \1 ", plain(text[:LONGEST_TEXT])) for text in texts)
    padded = [f" {_NO_LETTER.sub(' ', text).strip()} " for text in spaced]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32)
    rows = np.repeat(np.arange(len(padded)), [len(text) for text in padded])
    hashes, found = np.zeros(len(codes), np.uint64), [np.zeros(0, np.int64)]
    for length in range(1, max(_RUNS) + 1):
        count = max(len(codes) - length + 1, 0)
        hashes = (hashes[:count] + codes[length - 1 :]) * np.uint64(0x9E3779B97F4A7C15)
        if length in _RUNS:
            within = rows[:count] == rows[length - 1 :]
            buckets = (hashes >> np.uint64(40)).astype(np.int64) % _BUCKETS
            found.append((rows[:count] * _BUCKETS + buckets)[within])
    distinct = np.unique(np.concatenate(found))
    return distinct // _BUCKETS, distinct % _BUCKETS


def _word_meanings(texts: Sequence[str]) -> Vectors:
    if not (model := _word_vectors()):
        return np.zeros((len(texts), 1), np.float32)
    tokenizer, table = model
    lower = [plain(text[:LONGEST_TEXT]).encode(errors="replace").decode() for text in texts]
    encoded = tokenizer.encode_batch_fast(lower, add_special_tokens=False)
    sums = [table[each.ids].sum(axis=0, dtype=np.float32) for each in encoded]
    return unit(np.reshape(sums, (len(texts), table.shape[1])))


@cache
def _word_vectors() -> tuple[Any, Vectors] | None:
    """None on a platform for which the package is not built."""
    if not (package := find_spec("wordllama")) or not package.origin:
        return None
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    folder = Path(package.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers/l2_supercat_tokenizer_config.json"))
    tokenizer.no_padding()
    weights = load_file(folder / "weights/l2_supercat_256.safetensors")["embedding.weight"]
    return tokenizer, weights
