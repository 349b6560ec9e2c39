"""Finding the questions that the last day has many more of, wherever the topics' borders run.

A new subject is often grouped with an older one like it, which hides its rise, and whose cases
seem to cover it. So every question's neighbourhood is tested: a spatial scan statistic.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from driftwatch.traffic import trends
from driftwatch.traffic.topics import Numbers
from driftwatch.traffic.vectors import Vectors

Region = NDArray[np.bool_]  # which of the map's questions are in it

_RADII = (0.25, 0.35, 0.45)  # the least nearness to a neighbourhood's centre
_MOST = 5
_AS_NEW = 0.93  # of a region's newness


class Surges:
    def __init__(self, by_day: NDArray[np.float64]) -> None:
        """`by_day` has, for each question, its conversations on each day, the last first."""
        self._by_day, self._totals = by_day, by_day.sum(axis=0)
        self._now = by_day[:, 0]
        self._before = by_day[:, trends.earlier_days(self._totals.tolist())].sum(axis=1)

    def regions(self, nearness: Vectors, topic_of: Numbers) -> Iterator[Region]:
        """The strongest first. They do not overlap."""
        free = np.ones(len(nearness), bool)
        for _ in range(_MOST if self._now.any() and self._before.any() else 0):
            _, radius, centre = max(self._strongest(nearness, free, each) for each in _RADII)
            region = free & (nearness[centre] > radius)
            days = list(zip(self._by_day[region].sum(axis=0), self._totals, strict=True))
            if not trends.growth(days, len(nearness) * len(_RADII)):
                return
            least = _AS_NEW * self.newness(region)
            for topic in np.unique(topic_of[region]):  # the rest of a topic may be as new
                if self.newness(rest := free & ~region & (topic_of == topic)) >= least:
                    region |= rest
            free &= ~region
            yield region

    def newness(self, questions: Region | Numbers) -> float:
        """How much of their share of the last day is above their share before."""
        now = self._now[questions].sum() / self._now.sum()
        return float(1 - self._before[questions].sum() / self._before.sum() / now) if now else 0

    def has_case(self, region: Region, neighbours: Numbers) -> bool:
        """By each case's nearest questions. Those of a case for an older subject are less new."""
        within = neighbours[region[neighbours].mean(axis=1) >= 0.5]
        return any(self.newness(each) >= _AS_NEW * self.newness(region) for each in within)

    def _strongest(
        self, nearness: Vectors, free: Region, radius: float
    ) -> tuple[float, float, int]:
        """The neighbourhood with the highest likelihood ratio: that, its radius and its centre."""
        counts = np.stack([self._now, self._before], axis=1)
        inside = (nearness > radius).astype(np.float32) @ (counts * free[:, None]).astype(
            np.float32
        )
        shares = inside / counts.sum(axis=0)
        expected = inside.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
        ratios = (inside * np.log((inside + 1e-9) / (expected + 1e-9))).sum(axis=1)
        ratios *= shares[:, 0] > np.maximum(trends.GROWTH * shares[:, 1], trends.SMALLEST_GROWTH)
        return float(ratios.max()), radius, int(ratios.argmax())
