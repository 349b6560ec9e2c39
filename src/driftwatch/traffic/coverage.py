"""Comparing recent questions with the suite: topics, gaps, proposals and rises. It does no I/O."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from driftwatch.records.traffic import UNHAPPY, Review
from driftwatch.traffic import trends
from driftwatch.traffic.labels import FEWEST_CUSTOMERS, topic_words
from driftwatch.traffic.results import DAYS, Coverage, Proposal, Rise, Topic
from driftwatch.traffic.surges import Surges
from driftwatch.traffic.topics import COVERS, Numbers, TopicMap
from driftwatch.traffic.vectors import TextVectors, Vectors

MOST_PROPOSALS = 100

_SAMPLE = 3000  # questions, of which the topics are made
_AT_ONCE = 1000
_MEMBERS = 12
_UNHAPPY_WEIGHT = 3
_NEAR_A_CASE = 6  # questions
_NEW = 0.75  # the newness from which a surge is a new subject, and no longer more of an old one
_STALE_FIT = 0.8
_STILL_ASKED = 0.5  # a cosine. With no question so near, an earlier one's topic is gone.

Embed = Callable[[Sequence[str]], Mapping[str, Vectors]]


@dataclass(frozen=True, slots=True)
class Asked:
    key: int
    question: str
    day: int  # how many times 24 hours it is older than the newest
    weight: float = 1
    feedback: int = 0
    customer: str = ""
    review: Review | None = None


class Comparison:
    def __init__(
        self, asked: Sequence[Asked], cases: Mapping[str, str], embed: Embed | None = None
    ) -> None:
        """`cases` has each case's question. `embed` is called once, for a sample and the cases.

        Topics are made of the last DAYS. Older questions join the nearest, to show a rise.
        """
        self._asked = asked
        self._weights = np.array([each.weight * (each.day < DAYS) for each in asked])
        self._unhappy = np.array([each.feedback == UNHAPPY for each in asked])
        self._sample = _sample(asked)
        typical = [asked[number].question for number in self._sample]
        self._accepted = [each.question for each in asked if each.review is Review.ACCEPTED]
        self._vectors = local = TextVectors(typical)
        if embed:
            self._vectors = TextVectors(
                typical, embed([*typical, *cases.values(), *self._accepted])
            )
        self._map = TopicMap(self._vectors(typical))
        nearest, self._cosines = _nearest([each.question for each in asked], typical, local)
        self._question_of = self._map.question_of[nearest]
        self._mass = np.bincount(self._question_of, self._weights, len(self._map.firsts))
        self._case_ids = list(cases)
        self._cover, self._covered_by, resemblance = self._cover_by(list(cases.values()))
        first_cases = list(cases.values())[:_AT_ONCE]
        self._cut = self._map.cut_for(self._vectors(first_cases)) if cases else COVERS
        self._unused = tuple(i for i, c in zip(cases, resemblance, strict=True) if not c)
        self._split_off_surges(list(cases.values()))
        self._topic_of = self._map.topic_of[self._question_of]
        self._sizes = np.bincount(self._topic_of, self._weights, self._map.count)

    def coverage(
        self, earlier: Coverage | None, conversations: int, until: datetime, now: datetime
    ) -> Coverage:
        rows = list(zip(self._topic_of.tolist(), self._asked, strict=True))
        words = topic_words(
            (topic, each.customer or str(each.key), each.question)
            for topic, each in rows
            if each.day < DAYS and each.weight
        )
        ids, rejected, last_id = self._identities(earlier)
        current = [row for row, c in zip(rows, self._cosines, strict=True) if c > _STILL_ASKED]
        rejected |= {topic: each.key for topic, each in current if each.review is Review.REJECTED}
        said_covered = {topic for topic, each in current if each.review is Review.COVERED}
        cover = np.bincount(self._map.topic_of, self._mass * self._cover, self._map.count)
        unhappy = np.bincount(self._topic_of, self._weights * self._unhappy, self._map.count)
        topics = {}
        for n in np.argsort(-self._sizes, kind="stable")[: np.count_nonzero(self._sizes)].tolist():
            size = float(self._sizes[n])
            covered = bool(cover[n] >= self._cut * size) or n in said_covered
            topics[n] = Topic(
                ids.get(n) or (last_id := last_id + 1),
                words.get(n, ()),
                size / float(self._sizes.sum()),
                covered,
                float(unhappy[n]) / size,
                self._members(n),
                self._cases_of(n) if covered else (),
                rejected.get(n),
            )
        return Coverage(
            *(now, until, conversations, tuple(topics.values())),
            proposals=tuple(self._proposals(topics, rejected.keys() | said_covered)),
            unused_cases=self._unused,
            grown=tuple(self._grown(topics)),
            unhappier=tuple(self._unhappier(topics)),
            last_topic_id=last_id,
        )

    def _cover_by(self, texts: Sequence[str]) -> tuple[Vectors, Numbers, list[bool]]:
        """How near each question's nearest text is, and which; and whether each text has one."""
        cover, by = np.zeros(len(self._mass), np.float32), np.zeros(len(self._mass), np.intp)
        resembles: list[bool] = []
        for part in _parts(texts):
            nearness, related = self._map.nearness_of(self._vectors(part))
            nearer = nearness.max(axis=0) > cover
            by[nearer] = nearness.argmax(axis=0)[nearer] + len(resembles)
            cover[nearer] = nearness.max(axis=0)[nearer]
            resembles += related.tolist()
        return cover, by, resembles

    def _split_off_surges(self, cases: Sequence[str]) -> None:
        surges = Surges(self._by_day([True] * len(self._asked), self._question_of))
        if not (regions := list(surges.regions(self._map.nearness, self._map.topic_of))):
            return
        near = [self._map.nearest(self._vectors(part), _NEAR_A_CASE) for part in _parts(cases)]
        for region in regions:
            self._map.split_off(region)
            if any(surges.has_case(region, each) for each in near):
                self._cover[region] = np.maximum(self._cover[region], COVERS + 0.01)
            elif surges.newness(region) >= _NEW:
                self._cover[region] /= 2

    def _identities(self, earlier: Coverage | None) -> tuple[dict[int, int], dict[int, int], int]:
        """An earlier topic's id goes to the topic that now has most of its members."""
        placed = zip(self._asked, self._topic_of.tolist(), self._cosines, strict=True)
        now_in = {each.key: topic for each, topic, cosine in placed if cosine > _STILL_ASKED}
        ids: dict[int, int] = {}
        rejected = {}
        for topic in earlier.topics if earlier else ():
            votes = Counter(now_in[key] for key in topic.members if key in now_in)
            for number, count in votes.most_common(1):
                ids.setdefault(number, topic.id)
                if topic.rejected_with and 2 * count > votes.total():
                    rejected[number] = topic.rejected_with
        return ids, rejected, earlier.last_topic_id if earlier else 0

    def _members(self, topic: int) -> tuple[int, ...]:
        """The most typical first, and twins last."""
        own = np.flatnonzero(self._map.topic_of == topic)
        typical = own[np.argsort(-self._map.nearness[np.ix_(own, own)] @ self._mass[own])]
        firsts = [self._sample[self._map.firsts[question]] for question in typical[:_MEMBERS]]
        others = np.flatnonzero((self._topic_of == topic) & (self._weights > 0))[:_MEMBERS]
        return tuple(dict.fromkeys(self._asked[n].key for n in (*firsts, *others)))[:_MEMBERS]

    def _cases_of(self, topic: int) -> tuple[str, ...]:
        near = (self._map.topic_of == topic) & (self._cover >= self._cut)
        return tuple(self._case_ids[n] for n, _ in Counter(self._covered_by[near]).most_common(10))

    def _proposals(self, topics: Mapping[int, Topic], closed: set[int]) -> Iterator[Proposal]:
        """Greedily: the next is the question that brings the most traffic nearer to a case."""
        asked, nearness, topic_of = self._asked, self._map.nearness, self._map.topic_of
        cover = np.maximum(self._cover, self._cover_by(self._accepted)[0])
        candidates: dict[int, Asked] = {}
        for number, question in zip(self._sample, self._map.question_of.tolist(), strict=True):
            each, known = asked[number], candidates.get(question)
            if each.review in (None, Review.SHOWN) and (
                not known or each.feedback < known.feedback
            ):
                candidates[question] = each
        open_topics = [number for number in topics if number not in closed]
        worth = np.zeros(len(cover))
        for question, each in candidates.items():
            worth[question] = 2 if each.feedback == UNHAPPY else 1
        worth *= np.isin(topic_of, open_topics)
        weights = self._weights * np.where(self._unhappy, _UNHAPPY_WEIGHT, 1)
        mass = np.bincount(self._question_of, weights, len(cover)).astype(np.float32)
        for _ in range(MOST_PROPOSALS):
            left = np.flatnonzero((worth > 0) & (cover < COVERS))
            if not len(left):
                return
            rows = nearness[left]
            gains = (np.maximum(rows, cover, out=rows) @ mass - cover @ mass) * worth[left]
            best = int(left[gains.argmax()])
            yield Proposal(candidates[best].key, topics[int(topic_of[best])].id)
            cover = np.maximum(cover, nearness[best])
            worth[best] = 0
            mass[topic_of == topic_of[best]] /= 4  # so that other topics get their turn

    def _by_day(self, counted: Sequence[bool], groups: Numbers) -> np.ndarray:
        """For each group and day, so many conversations.

        In units of the day's largest weight, so that a sample is not taken for more evidence.
        """
        days = np.array([min(each.day, trends.DAYS) for each in self._asked])
        weights = np.array([each.weight for each in self._asked])
        largest, counts = np.ones(trends.DAYS + 1), np.zeros((groups.max() + 1, trends.DAYS + 1))
        np.maximum.at(largest, days, weights)
        np.add.at(counts, (groups, days), weights * counted)
        return (counts / largest)[:, : trends.DAYS]

    def _has_customers(self, topic: int | None, unhappy: bool = False) -> bool:
        """Enough of them on the last day that it is not one person's doing."""
        customers = {
            each.customer or each.key
            for number, each in zip(self._topic_of, self._asked, strict=True)
            if each.day == 0
            and topic in (None, number)
            and (each.feedback == UNHAPPY or not unhappy)
        }
        return len(customers) >= FEWEST_CUSTOMERS

    def _grown(self, topics: Mapping[int, Topic]) -> Iterator[Rise]:
        counts = self._by_day([True] * len(self._asked), self._topic_of)
        for number, topic in topics.items():
            days = list(zip(counts[number], counts.sum(axis=0), strict=True))
            found = not (topic.covered or topic.rejected_with) and trends.growth(days, len(topics))
            if found and self._has_customers(number):
                yield Rise(topic.id, *map(float, found))

    def _unhappier(self, topics: Mapping[int, Topic]) -> Iterator[Rise]:
        """Among those who gave feedback; or among all, where only complaints are logged."""
        has_praise = any(each.feedback > 0 for each in self._asked)
        unhappy = self._by_day(self._unhappy.tolist(), self._topic_of)
        rated = self._by_day(
            [bool(each.feedback) or not has_praise for each in self._asked], self._topic_of
        )
        if not has_praise:  # a day with none at all is from before it was logged
            rated *= unhappy.sum(axis=0) > 0
        for number in (None, *topics):
            rows = slice(None) if number is None else [number]
            days = list(zip(unhappy[rows].sum(axis=0), rated[rows].sum(axis=0), strict=True))
            found = trends.rise(days, 1.5, 2 if number is None else 2 * len(topics))
            if found and self._has_customers(number, unhappy=True):
                yield Rise(None if number is None else topics[number].id, *map(float, found))


def holdout_is_stale(asked: Sequence[Asked], sealed: Sequence[str]) -> bool:
    """Whether customers' questions are much further from it than from a fresh draw of its size."""
    recent = sorted((each for each in asked if each.day < DAYS), key=lambda each: each.key)
    questions, sealed = [each.question for each in recent[:_SAMPLE]], sealed[:200]
    if not sealed or len(questions) < max(4 * len(sealed), 100):
        return False
    vectors = TextVectors(questions)
    tested, drawn = np.array_split(vectors(questions), 2)
    draws = np.array_split(drawn, len(drawn) // len(sealed))[:5]
    fresh = np.mean([(tested @ draw[: len(sealed)].T).max(axis=1).mean() for draw in draws])
    return bool((tested @ vectors(sealed).T).max(axis=1).mean() < _STALE_FIT * fresh)


def _sample(asked: Sequence[Asked]) -> list[int]:
    """Up to half of it is from the last day, so that a new topic has enough to show."""
    recent = (n for n, each in enumerate(asked) if each.day < DAYS and each.weight)
    by_key = sorted(recent, key=lambda n: asked[n].key)
    last_day = [n for n in by_key if asked[n].day == 0][: _SAMPLE // 2]
    return sorted(list(dict.fromkeys([*last_day, *by_key]))[:_SAMPLE], key=lambda n: asked[n].key)


def _nearest(
    texts: Sequence[str], sample: Sequence[str], vectors: TextVectors
) -> tuple[Numbers, list[float]]:
    """For each text, the nearest of the sample, and their cosine."""
    known, found = vectors(sample), {text: (n, 1.0) for n, text in enumerate(sample)}
    for part in _parts([text for text in dict.fromkeys(texts) if text not in found]):
        cosines = vectors(part) @ known.T
        pairs = zip(cosines.argmax(axis=1).tolist(), cosines.max(axis=1).tolist(), strict=True)
        found.update(zip(part, pairs, strict=True))
    return np.array([found[text][0] for text in texts]), [found[text][1] for text in texts]


def _parts(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE))
