"""Whether the cases that fell lost the documents that they usually retrieve."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from statistics import fmean

Replies = Sequence[Sequence[str]]  # the documents of each reply, best first
Retrieved = Mapping[str, Replies]  # by case
# The fallen cases must have lost this much more of their usual documents than the others did.
_CLEARLY_MORE = 0.2


@dataclass(frozen=True, slots=True)
class Retrieval:
    is_cause: bool
    in_words: str
    went: tuple[str, ...] = ()  # the commonest first
    came: tuple[str, ...] = ()
    is_unclear: bool = False  # documents went, but not clearly more than for the other cases


def usual(replies: Replies) -> dict[str, float]:
    """The documents that most of the replies have, each with its share of the reciprocal rank."""
    counts = Counter(document for reply in replies for document in reply)
    weights: defaultdict[str, float] = defaultdict(float)
    for reply in replies:
        for rank, document in enumerate(reply, 1):
            if 2 * counts[document] > len(replies):
                weights[document] += 1 / rank
    whole = sum(weights.values())
    return {document: weight / whole for document, weight in weights.items()}


def compare(before: Retrieved, fallen: Retrieved, others: Retrieved) -> Retrieval | None:
    """None where the fallen cases have no usual documents.

    An index loses and gains documents all the time, so the cases that still pass show how much
    loss is harmless.
    """
    known = {case_id: documents for case_id, own in before.items() if (documents := usual(own))}
    gone, gone_for_others = (
        {i: _gone(known[i], replies) for i, replies in group.items() if i in known and replies}
        for group in (fallen, others)
    )
    if not gone:
        return None
    if not any(gone.values()):
        return Retrieval(False, "the fallen cases got the same documents as usual")
    lost, lost_by_others = (
        [round(sum(each.values()), 6) for each in group.values()]
        for group in (gone, gone_for_others)
    )
    words = f"the fallen cases lost {fmean(lost):.0%} of their usual documents, weighted by rank"
    if lost_by_others:
        words += f", and the other cases {fmean(lost_by_others):.0%}"
    excess = fmean(lost) - fmean(lost_by_others or [0])
    nearly_all_lost = fmean(share > 0 for share in lost) >= 0.8
    # A loss says little where the other cases often lose as much.
    by_chance = prod(fmean([other >= own for other in lost_by_others] or [0]) for own in lost)
    is_cause = nearly_all_lost and excess >= _CLEARLY_MORE and by_chance < 0.05
    is_unclear = not is_cause and ((nearly_all_lost and excess > 0) or fmean(lost) >= 0.5)
    went = Counter(document for each in gone.values() for document in each)
    came = Counter(new for i in gone for new in usual(fallen[i]) if new not in known[i])
    names = (tuple(name for name, _ in each.most_common()) for each in (went, came))
    return Retrieval(is_cause, words, next(names), next(names), is_unclear)


def _gone(known: Mapping[str, float], replies: Replies) -> dict[str, float]:
    """The usual documents that under a quarter of these replies have."""
    counts = Counter(document for reply in replies for document in reply)
    return {each: weight for each, weight in known.items() if 4 * counts[each] < len(replies)}
