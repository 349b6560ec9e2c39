"""Grouping a sample of questions into topics, and how near any other text is to each question.

Two texts are near where their vectors are, and where short walks among each question's nearest
neighbours lead from both to the same questions. The walks take their scale from the traffic
itself. The constants were chosen with bench/traffic_coverage.py.
"""

import numpy as np
from numpy.typing import NDArray

from driftwatch.traffic.vectors import Vectors, unit

Numbers = NDArray[np.intp]

COVERS = 0.51  # a topic is covered when its questions are on average this near to a case
# The nearest of several cases on a subject is nearer than a single case would be. So a suite with
# one case on each subject has a lower cut. Its cases are told by how far they are from each other.
_SINGLE_CASE_COVERS = 0.39
_SINGLE, _SEVERAL = 0.35, 0.55  # a case's mean nearness to its nearest other case
_SAME_TOPIC = 0.2  # the least average nearness of two groups that are joined
_TWINS = 0.85  # a cosine. Twins count as one question, or they would be all its neighbours.
_ALIKE = 0.7  # a cosine at which one text covers another
_UNRELATED = 0.3  # a cosine, under which no text is a neighbour
_WALK = 0.6  # its weight, against the cosine's
# A question's neighbours are about half as many as typically have this cosine with one. So walks
# reach further where there are few large topics.
_RELATED, _NEIGHBOURS_OF_RELATED = 0.4, 0.55
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 2, 100


class TopicMap:
    """Its `questions` are the sample's, with each set of twins as one."""

    def __init__(self, sample: Vectors) -> None:
        self.firsts, self.question_of = _twins(sample)
        sums = np.zeros((len(self.firsts), sample.shape[1]), np.float32)
        np.add.at(sums, self.question_of, sample)
        self.questions, count = unit(sums), len(sums)
        cosines = self.questions @ self.questions.T
        related = np.median((cosines > _RELATED).sum(axis=1))
        wanted = np.clip(related * _NEIGHBOURS_OF_RELATED, _FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS)
        self._neighbours = min(round(wanted) + 1, count)  # the first is the question itself
        self._step = self._links(cosines)
        self._step += self._step.T
        self._step /= np.maximum(self._step.sum(axis=1, keepdims=True), 1e-9)
        self._walks = unit(np.sqrt(self._step @ self._step))
        self.nearness = _nearness(self._walks @ self._walks.T, cosines)
        del cosines  # each of these squares takes 36 MiB
        self.topic_of = _average_linkage(self.nearness.copy())
        self.count = int(self.topic_of.max()) + 1

    def nearness_of(self, texts: Vectors) -> tuple[Vectors, NDArray[np.bool_]]:
        """Of each text to each question; and whether each text is related to any."""
        cosines = texts @ self.questions.T
        walks = self._walks_from(cosines)
        return _nearness(walks @ self._walks.T, cosines), cosines.max(axis=1) > _RELATED

    def cut_for(self, cases: Vectors) -> float:
        """How near to these cases a topic's questions must be on average, for it to be covered."""
        walks = self._walks_from(cases @ self.questions.T)
        nearness = _nearness(walks @ walks.T, cases @ cases.T)
        np.fill_diagonal(nearness, 0)
        to_the_next = nearness.max(axis=1).mean()
        return float(np.interp(to_the_next, (_SINGLE, _SEVERAL), (_SINGLE_CASE_COVERS, COVERS)))

    def nearest(self, texts: Vectors, count: int) -> Numbers:
        """For each text, so many questions."""
        return np.argsort(-texts @ self.questions.T, axis=1)[:, :count].copy()

    def split_off(self, questions: NDArray[np.bool_]) -> None:
        """Make them a topic of their own."""
        self.topic_of[questions] = self.count
        self.count += 1

    def _walks_from(self, cosines: Vectors) -> Vectors:
        return unit(np.sqrt(self._links(cosines) @ self._step))

    def _links(self, cosines: Vectors) -> Vectors:
        links = np.zeros_like(cosines)
        for own, row in zip(links, cosines, strict=True):
            nearest = np.argpartition(-row, self._neighbours - 1)[: self._neighbours]
            own[nearest] = np.maximum(row[nearest] - _UNRELATED, 0) ** 0.25
        return links


def _nearness(walks: Vectors, cosines: Vectors) -> Vectors:
    """It overwrites `walks`. In a large topic they seldom meet, so a high cosine is enough."""
    for own, row in zip(walks, cosines, strict=True):
        own[:] = np.maximum(_WALK * own + (1 - _WALK) * row, row - _ALIKE + COVERS)
    return walks


def _twins(sample: Vectors) -> tuple[list[int], Numbers]:
    """The first of each set of twins, and the number of each text's set."""
    firsts: list[int] = []
    sets = np.full(len(sample), -1)
    for number, alike in enumerate(sample @ sample.T > _TWINS):
        if sets[number] < 0:
            sets[alike & (sets < 0)] = sets[number] = len(firsts)
            firsts.append(number)
    return firsts, sets


def _average_linkage(nearness: Vectors) -> Numbers:
    """Each question's group, by the nearest-neighbour chain. It overwrites `nearness`."""
    count = len(nearness)
    groups, sizes, open_groups = np.arange(count), np.ones(count), set(range(count))
    np.fill_diagonal(nearness, -np.inf)
    chain: list[int] = []
    while open_groups:
        chain = chain or [min(open_groups)]
        last, nearest = chain[-1], int(nearness[chain[-1]].argmax())
        if nearness[last, nearest] < _SAME_TOPIC:  # and joining others can bring none nearer
            open_groups.remove(chain.pop())
            nearness[:, last] = -np.inf
        elif chain[1:] and nearness[last, chain[-2]] >= nearness[last, nearest]:
            other, chain = chain[-2], chain[:-2]
            joined = sizes[last] * nearness[last] + sizes[other] * nearness[other]
            sizes[other] += sizes[last]
            nearness[other] = nearness[:, other] = joined / sizes[other]
            nearness[:, last] = -np.inf
            groups[groups == last] = other
            open_groups.remove(last)
        else:
            chain.append(nearest)
    return np.asarray(np.unique(groups, return_inverse=True)[1])
