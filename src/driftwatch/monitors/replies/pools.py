"""One case's usual replies and its new ones together, and how alike each two of them are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from driftwatch.monitors.replies.reference import has_words
from driftwatch.monitors.replies.sketches import Hashes, Sketch

Matrix = NDArray[np.float32]

# Where two replies share less probability than this, they state different facts at that place.
_LEAST_SHARED_PROBABILITY = 0.1
_PROBABILITY_MARGIN = 0.04
# Replies that are more alike than this must move further to count, the more alike they are.
_STEADY, _STEADY_SLOPE = 0.6, 1.25
_FAR = 0.7  # of the usual likeness
_FEWEST_REWRITTEN = 3  # replies


@dataclass(frozen=True)
class Pool:
    replies: Sequence[Sketch]  # the usual ones, and then the new ones, oldest first
    usual: int  # how many of them are the usual ones
    alike: Matrix  # from 0 to 1, for each two replies
    # For wording: the hashes that the replies hold, and a row of length 1 over them for each reply.
    features: Hashes | None = None
    rows: Matrix | None = None
    teachers: int = 0  # this many of the last replies show what to look for, but are no evidence

    @property
    def new(self) -> int:
        return len(self.replies) - self.usual

    def only(self, places: Sequence[int], teachers: int = 0) -> "Pool":
        return replace(
            self,
            replies=[self.replies[place] for place in places],
            usual=sum(place < self.usual for place in places),
            alike=self.alike[places][:, places],
            rows=None if self.rows is None else self.rows[places],
            teachers=teachers,
        )

    def latest(self, count: int, taught: bool = False) -> "Pool":
        """With only this many of the new replies. With `taught`, the others become teachers."""
        new = range(self.usual, len(self.replies))
        earlier = new[:-count] if taught else ()
        return self.only([*range(self.usual), *new[-count:], *earlier], len(earlier))

    @property
    def is_short(self) -> bool:
        return self.rows is not None and not has_words(self.replies[: self.usual])

    @cached_property
    def closeness(self) -> Matrix:
        """How alike each reply is to the usual ones, other than itself."""
        total, count = self.alike[:, : self.usual].sum(axis=1), self.usual
        found: Matrix = np.concatenate([(total[:count] - 1) / (count - 1), total[count:] / count])
        return found

    @cached_property
    def far(self) -> NDArray[np.bool_]:
        """Which replies are plainly unlike the usual ones. A few other words are not enough."""
        level = float(np.median(self.closeness[: self.usual]))
        return self.closeness < (level - _PROBABILITY_MARGIN if self.rows is None else level * _FAR)

    @property
    def far_share(self) -> float:
        """The share of the new replies that are far, less the usual share."""
        return float(self.far[self.usual :].mean() - self.far[: self.usual].mean())

    @property
    def is_rewritten(self) -> bool:
        """Whether all of its latest replies are far."""
        return self.new >= _FEWEST_REWRITTEN and bool(self.far[-_FEWEST_REWRITTEN:].all())

    @cached_property
    def distance(self) -> float:
        """Between the usual replies and the new ones: the squared maximum mean discrepancy."""
        new, across = self.alike[self.usual :, self.usual :], self.closeness[self.usual :].mean()
        among = (new.sum() - self.new) / self.new / (self.new - 1) if self.new > 1 else self._level
        return float(self._level + among - 2 * across)

    @property
    def barely_moved(self) -> bool:
        """Whether replies that are steady differ by no more than a few words would make them."""
        if self.rows is None:
            return self.distance < 2 * _PROBABILITY_MARGIN
        return self._level > _STEADY and self.distance < _STEADY_SLOPE * (self._level - _STEADY)

    @property
    def _level(self) -> float:
        return float(self.closeness[: self.usual].mean())


def by_wording(usual: Sequence[Sketch], new: Sequence[Sketch]) -> Pool | None:
    """Alike is the cosine of two replies' features. Damage is reported apart, so it is left out."""
    seen = Counter(sign for each in usual for sign in each.signs)
    normal = {sign for sign, count in seen.items() if 2 * count >= len(usual)}
    usual, new = ([each for each in own if normal.issuperset(each.signs)] for own in (usual, new))
    if len(usual) < 2 or not new:
        return None
    own = [each.features for each in (*usual, *new)]
    sizes = np.array([len(each) for each in own])
    features, columns = np.unique(np.concatenate(own), return_inverse=True)
    rows = np.zeros((len(own), len(features)), np.float32)
    rows[np.repeat(np.arange(len(own)), sizes), columns] = np.repeat(sizes**-0.5, sizes)
    return Pool((*usual, *new), len(usual), rows @ rows.T, features, rows)


def by_probabilities(usual: Sequence[Sketch], new: Sequence[Sketch]) -> Pool | None:
    """Alike is one minus the total variation distance, over the places that both reached."""
    usual, new = ([each for each in own if each.next_tokens] for own in (usual, new))
    if len(usual) < 2 or not new:
        return None
    replies = (*usual, *new)
    total, places = np.zeros((2, len(replies), len(replies)), np.float32)
    for before in dict.fromkeys(place for each in replies for place in each.next_tokens):
        reached = [i for i, each in enumerate(replies) if before in each.next_tokens]
        given = [replies[i].next_tokens[before] for i in reached]
        names = dict.fromkeys(name for each in given for name in each)
        chances = np.array([[each.get(name, 0) for name in names] for each in given])
        shared = 1 - np.abs(chances[:, None] - chances).sum(axis=2) / 2
        counts = shared >= _LEAST_SHARED_PROBABILITY
        total[np.ix_(reached, reached)] += shared * counts
        places[np.ix_(reached, reached)] += counts
    if 2 * np.count_nonzero(places[len(usual) :, : len(usual)]) < len(usual) * len(new):
        return None
    return Pool(
        replies, len(usual), np.divide(total, places, np.ones_like(total), where=places > 0)
    )
