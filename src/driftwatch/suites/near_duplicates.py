"""Finding cases that ask nearly the same thing, in time that grows with the text and no faster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from driftwatch.records.cases import Case

SIMILARITY = 0.8  # Jaccard, over words and pairs of words
_BOILERPLATE = 50  # wording that more cases share than this is a template's

# Chinese and Japanese have no spaces, and `2+2` is not `2-2`.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|[-+*/<>=%^&|]")


def near_duplicates(cases: Sequence[Case]) -> list[list[Case]]:
    """Groups with the same route and the same words, or nearly so and the same `expected`."""
    same: dict[tuple[str | None, str], list[Case]] = defaultdict(list)
    for case in cases:
        same[case.route, " ".join(_words(case))].append(case)
    groups = list(same.values())
    leader = list(range(len(groups)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    for first, second in _similar_pairs([words for _, words in same]):
        one, other = groups[first][0], groups[second][0]
        # A small change that changes the answer is a deliberate pair.
        if (one.route, _answers(one)) == (other.route, _answers(other)):
            leader[find(second)] = find(first)
    joined: dict[int, list[Case]] = defaultdict(list)
    for index, group in enumerate(groups):
        joined[find(index)] += group
    return [group for group in joined.values() if len(group) > 1]


def _answers(case: Case) -> list[Any]:
    return [case.expected, *(turn.expected for turn in case.turns)]


def _words(case: Case) -> list[str]:
    # Escapes keep the bytes of two images apart.
    fixture = case.fixture.content.decode(errors="backslashreplace") if case.fixture else ""
    text = " ".join([*_texts(case.inputs), *_texts(case.tool_results), fixture])
    return _WORD.findall(text.casefold()) or [text.strip()]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key in sorted(value.keys() - {"role"}):
            yield from _texts(value[key])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)


def _features(text: str) -> set[str]:
    words = text.split()
    return {*words, *map(" ".join, pairwise(words))}


def _similar_pairs(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs that are alike as wholes, and also once boilerplate is set aside.

    Prefix filtering: two sets this alike must share one of the rarest few features of each.
    """
    features = [_features(text) for text in texts]
    frequency = Counter(feature for each in features for feature in each)
    own = [{f for f in each if frequency[f] <= _BOILERPLATE} for each in features]
    holders: dict[str, list[int]] = defaultdict(list)
    for index, each in enumerate(own):
        rarest = sorted(each, key=lambda feature: (frequency[feature], feature))
        candidates: set[int] = set()
        for feature in rarest[: len(each) - int(len(each) * SIMILARITY) + 1]:
            if frequency[feature] > 1:
                candidates.update(holders[feature])
                holders[feature].append(index)
        for other in sorted(candidates):
            if _alike(each, own[other]) and _alike(features[index], features[other]):
                yield other, index


def _alike(first: set[str], second: set[str]) -> bool:
    shared = len(first & second)
    return shared >= SIMILARITY * (len(first) + len(second) - shared)
