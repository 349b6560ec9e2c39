"""Rectangles whose areas are the topics' shares, laid out to be as near square as they can."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftwatch.traffic.results import Topic

_WIDTH, _HEIGHT = 1000, 380  # about as it is drawn
_LABELLED_FROM = (58, 36)


class Tile(NamedTuple):
    """In percent of the picture."""

    topic: Topic
    x: float
    y: float
    width: float
    height: float

    @property
    def lines(self) -> list[str]:
        """Its topic's words, as far as they have room under its share."""
        width, height = self.width * _WIDTH / 100, self.height * _HEIGHT / 100
        if width < _LABELLED_FROM[0] or height < _LABELLED_FROM[1]:
            return []
        return list(self.topic.words or [self.topic.label])[: int((height - 20) // 15)]


def tiles(topics: Sequence[Topic]) -> list[Tile]:
    """Gaps are on the left and covered topics on the right, each largest first."""
    found, left = list[Tile](), 0.0
    for covered in (False, True):
        own = [each for each in topics if each.covered == covered]
        width = _WIDTH * sum(each.share for each in own)
        found += _squarified(own, left, width)
        left += width
    return found


def _squarified(topics: list[Topic], x: float, width: float) -> Iterator[Tile]:
    """Each strip lies along the shorter side, and grows while that makes its tiles squarer."""
    y, height = 0.0, float(_HEIGHT)
    areas = [each.share * _WIDTH * _HEIGHT for each in topics]
    while topics:
        side, count = max(min(width, height), 1e-9), 1
        while areas[count:] and _worst(areas[: count + 1], side) <= _worst(areas[:count], side):
            count += 1
        depth, along, upright = sum(areas[:count]) / side, 0.0, width >= height
        for topic, area in zip(topics[:count], areas, strict=False):
            length = area / depth
            box = (x, y + along, depth, length) if upright else (x + along, y, length, depth)
            sizes = (_WIDTH, _HEIGHT) * 2
            yield Tile(topic, *(round(100 * a / b, 2) for a, b in zip(box, sizes, strict=True)))
            along += length
        if upright:
            x, width = x + depth, width - depth
        else:
            y, height = y + depth, height - depth
        topics, areas = topics[count:], areas[count:]


def _worst(areas: list[float], side: float) -> float:
    """The most elongated tile of a strip."""
    square = (sum(areas) / side) ** 2
    return max(max(areas) / square, square / min(areas))
