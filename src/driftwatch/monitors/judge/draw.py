"""Drawing replies for people to label: a mix, since a judge errs most on the rare ones."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import NamedTuple, TypeVar

from driftwatch.records.digests import digest_of
from driftwatch.suites.labels import Item

T = TypeVar("T")

_KEPT_OF_A_CASE = 50  # different replies, of each verdict


@dataclass(frozen=True, slots=True)
class Graded:
    item: Item
    failed: frozenset[str]  # the criteria on which the judge failed it


class _Kind(NamedTuple):
    """The replies to one case that the judge graded alike."""

    case_id: str | None
    category: str
    failed: frozenset[str]


def draw(replies: Iterable[Graded], size: int, known: Collection[str]) -> list[Item]:
    """Up to `size` different replies whose ids are not `known`, in an order that tells nothing.

    Fails, passes and the replies of unsteady cases take turns; within each, so do the categories
    and failed criteria; within those, the cases. Each item's weight undoes that mix.
    """
    items: dict[str, tuple[Item, _Kind]] = {}
    seen: Counter[_Kind] = Counter()
    kept: Counter[_Kind] = Counter()
    for each in replies:
        kind = _Kind(each.item.case_id, each.item.category, each.failed)
        seen[kind] += 1
        if each.item.id not in items and kept[kind] < _KEPT_OF_A_CASE:
            items[each.item.id] = each.item, kind
            kept[kind] += 1
    verdicts = Counter(case_id for case_id, _ in {(k.case_id, bool(k.failed)) for k in seen})

    def group(kind: _Kind) -> Hashable:
        return bool(kind.failed), verdicts[kind.case_id]

    def subgroup(kind: _Kind) -> Hashable:
        return group(kind), kind.category, kind.failed

    # Each case has the same chance, however many replies it has, and each sample has a new order.
    order = {case_id: digest_of([case_id, len(known)]) for case_id in verdicts}
    fresh = [items[i] for i in sorted(items) if i not in known]
    fresh.sort(key=lambda each: order[each[1].case_id])
    by_case = _in_turn((each, each[1]) for each in fresh)
    by_category = _in_turn((each, subgroup(each[1])) for each in by_case)
    chosen = list(islice(_in_turn((each, group(each[1])) for each in by_category), size))
    levels = (lambda kind: kind, subgroup, group)
    weights = _weights([kind for _, kind in chosen], seen, levels)
    weighted = (replace(item, weight=w) for (item, _), w in zip(chosen, weights, strict=True))
    return sorted(weighted, key=lambda item: item.id)


def _in_turn(grouped: Iterable[tuple[T, Hashable]]) -> Iterator[T]:
    groups: dict[Hashable, list[T]] = {}
    for each, group in grouped:
        groups.setdefault(group, []).append(each)
    return (each for turn in zip_longest(*groups.values()) for each in turn if each is not None)


def _weights(
    chosen: Sequence[_Kind],
    seen: Mapping[_Kind, int],
    levels: Iterable[Callable[[_Kind], Hashable]],
) -> list[float]:
    """The share of all replies that each chosen one stands for, times the size of the sample.

    Each case counts once, as in a run. At each level, from the narrowest, the chosen replies also
    stand for those of their group that were not chosen.
    """
    of_case = _sums((kind.case_id, count) for kind, count in seen.items())
    shares = {kind: n / of_case[kind.case_id] / len(of_case) for kind, n in seen.items()}
    weights = [1.0] * len(chosen)
    for level in levels:
        wanted = _sums((level(kind), share) for kind, share in shares.items())
        pairs = list(zip(map(level, chosen), weights, strict=True))
        given = _sums(pairs)
        weights = [weight * wanted[group] / given[group] for group, weight in pairs]
    return [float(f"{weight * len(chosen):.3g}") for weight in weights]


def _sums(amounts: Iterable[tuple[Hashable, float]]) -> dict[Hashable, float]:
    sums: dict[Hashable, float] = {}
    for key, amount in amounts:
        sums[key] = sums.get(key, 0) + amount
    return sums
