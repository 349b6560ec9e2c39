"""A change of replies in words that a person can check, with examples."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from operator import eq
from statistics import median

import numpy as np

from driftwatch.monitors.replies.differences import Comparison, Measure, Pools, far_share, p_habits
from driftwatch.monitors.replies.pools import Pool
from driftwatch.monitors.replies.reference import Reference, Samples
from driftwatch.monitors.replies.sketches import FEATURES, FIGURE, Sketch, hashes, tokens
from driftwatch.records.messages import Fact, Sample
from driftwatch.records.text import plural

_PAIRS_SHOWN, _PHRASES_SHOWN = 3, 4
_SHARED_START_SHOWN = 60  # characters
_LARGEST_SHARE = 0.75  # with more than this, the replies have simply changed
_SAME_LEVEL = 0.2  # for whether the replies that are not far have changed too
_LEAST_STEP = 0.12  # in the share of the replies that hold a phrase
_CLEAR_STEP = 3  # standard errors


@dataclass(frozen=True, slots=True)
class Description:
    share: float | None  # of the replies that are unlike the usual ones, where the rest are not
    facts: tuple[Fact, ...]
    pairs: tuple[Sample, ...]  # of the cases that moved most


def described(reference: Reference, new: Samples, measure: Measure) -> Description:
    """`new` holds the replies since the change, with their text."""
    comparison = Comparison(reference, new, 1)
    pools = comparison.pools(measure)
    share = None if measure is Measure.PROBABILITIES else _share(pools)
    if share:
        far = sum(int(pool.far[pool.usual :].sum()) for pool in pools.values())
        tried = sum(pool.new for pool in pools.values())
        moved = {i: pool for i, pool in pools.items() if pool.far_share > 0}
        what = f"{far} of {tried} replies are unlike the usual ones, in"
    else:
        moved = {i: pool for i, pool in pools.items() if pool.distance > 0}
        moved = {i: pool for i, pool in moved.items() if not pool.barely_moved} or moved
        name = "token probabilities" if measure is Measure.PROBABILITIES else "wording"
        what = f"the {name} changed in"
    cases = f"{len(moved)} of {plural(len(pools), 'case')}"
    before = {i: pool.replies[: pool.usual] for i, pool in moved.items()}
    after = {i: _far(pool) if share else pool.replies[pool.usual :] for i, pool in moved.items()}
    facts = [Fact("Confirmed", f"{what} {cases}, on fresh attempts too")]
    facts += _in_words(before, after) if moved else ()
    order = sorted(moved, key=lambda i: -(moved[i].far_share if share else moved[i].distance))
    pairs = (_pair(i, reference[i].replies[0].text, moved[i]) for i in order[:_PAIRS_SHOWN])
    return Description(share, tuple(facts), tuple(pairs))


def _share(pools: Pools) -> float | None:
    if not pools or not 0 < (share := far_share(pools)) < _LARGEST_SHARE:
        return None
    near = (pool.only(np.flatnonzero(~pool.far).tolist()) for pool in pools.values())
    near_pools = [pool for pool in near if pool.new and pool.usual > 1]
    moved = [pool for pool in near_pools if not pool.barely_moved]
    is_same = 2 * len(moved) <= len(near_pools) or p_habits(near_pools) >= _SAME_LEVEL
    return share if is_same else None


def _far(pool: Pool) -> list[Sketch]:
    return [
        pool.replies[place] for place in np.flatnonzero(pool.far).tolist() if place >= pool.usual
    ]


def _in_words(before: Samples, after: Samples) -> Iterator[Fact]:
    was, now = _shares(before), _shares(after)
    # Among thousands of phrases, some move a little by chance.
    spread = sum(1 / sum(map(len, each.values())) for each in (before, after))
    mean = np.minimum((was + now) / 2, 1)
    is_clear = np.abs(now - was) > _CLEAR_STEP * np.sqrt(mean * (1 - mean) * spread)
    for label, samples, more, less in (("Came", after, now, was), ("Went", before, was, now)):
        named = [
            f"{_quoted(phrase)} {was[feature]:.0%} → {now[feature]:.0%}"
            for phrase, feature in _phrases(samples, more, (more - less) * is_clear)
        ]
        if named:
            yield Fact(label, f"{'; '.join(named)} of replies", quotes=True)
    old, new = (median(r.length for own in each.values() for r in own) for each in (before, after))
    yield Fact("Length", f"{old:,.0f} → {new:,.0f} characters, at the median")


def _shares(samples: Samples) -> np.ndarray:
    """For each feature, the share of the replies that hold it. Each case weighs the same."""
    shares = np.zeros(FEATURES)
    for own in samples.values():
        for reply in own:
            shares[reply.features] += 1 / len(own) / len(samples)
    return shares


def _phrases(samples: Samples, shares: np.ndarray, gain: np.ndarray) -> list[tuple[str, int]]:
    """Those of the kept texts that gained most, with their features. No two share a token."""
    seen: Counter[tuple[tuple[str, ...], int]] = Counter()
    texts = [reply.text for own in samples.values() for reply in own if reply.text]
    for found in map(tokens, texts):
        alone, pairs = hashes(found)
        seen.update(set(zip(pairwise(found), pairs[1:-1].tolist(), strict=True)))
        seen.update(set(zip(zip(found), alone.tolist(), strict=True)))
    word_ends = set(re.findall(r"\w['’](\w+)", "\n".join(texts)))  # such as the t of "can't"
    gained = [
        (phrase, feature)
        for (phrase, feature), count in seen.items()
        if gain[feature] >= _LEAST_STEP and FIGURE not in phrase and phrase[0] not in word_ends
        # A rare phrase can have the hash of a common one.
        if count >= max(2, shares[feature] * len(texts) / 2)
    ]
    gained.sort(key=lambda each: (-gain[each[1]] * len(each[0]) ** 0.2, each))  # pairs say more
    chosen: list[tuple[str, int]] = []
    used: set[str | int] = set()
    for phrase, feature in gained:
        if len(chosen) < _PHRASES_SHOWN and used.isdisjoint((*phrase, feature)):
            used.update((*phrase, feature))
            spellings = (gap.join(phrase) for gap in ("", " "))
            chosen.append((max(spellings, key="\0".join(texts).count), feature))
    return chosen


def _quoted(phrase: str) -> str:
    """Line breaks are made visible, and so are spaces other than one between two tokens."""
    shown = re.sub(r"(?<!\S) | (?!\S)", "␣", phrase).replace("\n", "↵")
    return f"“{shown}”"


def _pair(case_id: str, before: str, pool: Pool) -> Sample:
    """An old reply and the least alike new one, from a little before they part."""
    after = pool.replies[pool.usual + int(pool.closeness[pool.usual :].argmin())].text
    same = sum(1 for _ in takewhile(bool, map(eq, before, after)))
    cut = 0 if before == after else before.rfind(" ", 0, max(same - _SHARED_START_SHOWN, 0)) + 1
    dots = "…" if cut else ""
    return Sample(case_id, dots + before[cut:], dots + after[cut:])
