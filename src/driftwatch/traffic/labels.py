"""Naming a topic by the words that set it apart. A name may reach Slack, so it has no rare word."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

from driftwatch.records.traffic import UNSPACED
from driftwatch.traffic.blocking import plain

FEWEST_CUSTOMERS = 5
_WORDS = 3
_IDENTIFIER = re.compile(r"(?<![!-~])(?=[!-~]*[\d@])[!-~]+")
_WORD = regex.compile(rf"(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}]){{3,}}")
_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "about and any are been but can could did didn does doesn don for from get going had has "
        "hasn have haven hello help how isn just know like need not please should tell than "
        "thanks that the there this want was what when where which why will with would you your",
    )
)


def topic_words(said: Iterable[tuple[int, str, str]]) -> dict[int, tuple[str, ...]]:
    """From each conversation's topic, customer and question."""
    customers: dict[str, set[str]] = defaultdict(set)
    uses: dict[int, Counter[str]] = defaultdict(Counter)
    everywhere: Counter[str] = Counter()
    sizes: Counter[int] = Counter()
    for topic, customer, question in said:
        text = _IDENTIFIER.sub(" ", plain(question))
        words = {*_WORD.findall(text), *_PAIR.findall(text)} - _FILLERS
        uses[topic].update(words)
        everywhere.update(words)
        sizes[topic] += 1
        for word in words:
            if len(customers[word]) < FEWEST_CUSTOMERS:
                customers[word].add(customer)

    def best(topic: int) -> tuple[str, ...]:
        chosen: list[str] = []
        scores = {
            word: count * math.log(1 + count / sizes[topic] * sizes.total() / everywhere[word])
            for word, count in uses[topic].items()
            if len(customers[word]) >= FEWEST_CUSTOMERS and count * 10 > sizes[topic]
        }
        for word in sorted(scores, key=lambda word: (-scores[word], word)):
            if not any(word[:4] == other[:4] for other in chosen):  # `charge` and `charged`
                chosen.append(word)
        return tuple(chosen[:_WORDS])

    return {topic: best(topic) for topic in uses}
