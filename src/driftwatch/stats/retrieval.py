"""Whether the cases that fell lost the documents that they usually retrieve."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

# By case, the documents of each reply.
Retrieved = Mapping[str, Sequence[frozenset[str]]]
# The fallen cases must have lost this much more of their usual documents than the others did.
_CLEARLY_MORE = 0.25


@dataclass(frozen=True, slots=True)
class Retrieval:
    is_cause: bool
    in_words: str
    went: tuple[str, ...] = ()  # the commonest first
    came: tuple[str, ...] = ()
    is_unclear: bool = False  # documents went, but not clearly more than for the other cases


def usual(replies: Sequence[frozenset[str]]) -> frozenset[str]:
    """The documents that most of the replies have."""
    counts = Counter(document for reply in replies for document in reply)
    return frozenset(document for document, count in counts.items() if 2 * count > len(replies))


def compare(before: Retrieved, fallen: Retrieved, others: Retrieved) -> Retrieval | None:
    """None where the fallen cases have no usual documents.

    An index loses and gains documents all the time, so the cases that still pass show how much
    loss is harmless.
    """
    known = {case_id: documents for case_id, own in before.items() if (documents := usual(own))}
    lost, lost_by_others = (
        [
            fmean(len(known[i] - reply) / len(known[i]) for reply in replies)
            for i, replies in group.items()
            if i in known and replies
        ]
        for group in (fallen, others)
    )
    if not lost:
        return None
    now = {i: usual(replies) for i, replies in fallen.items() if i in known and replies}
    went = Counter(document for i in now for document in sorted(known[i] - now[i]))
    came = Counter(document for i in now for document in sorted(now[i] - known[i]))
    if not went:
        return Retrieval(False, "the fallen cases got the same documents as usual")
    words = f"the fallen cases lost {fmean(lost):.0%} of their usual documents"
    if lost_by_others:
        words += f", and the other cases {fmean(lost_by_others):.0%}"
    excess = fmean(lost) - fmean(lost_by_others or [0])
    nearly_all_lost = sum(share > 0 for share in lost) >= 0.8 * len(lost)
    # That every fallen case lost something says little where the others often do too.
    by_chance = fmean([share > 0 for share in lost_by_others] or [0]) ** len(lost)
    is_cause = nearly_all_lost and excess >= _CLEARLY_MORE and by_chance < 0.05
    gone, new = (tuple(name for name, _ in each.most_common()) for each in (went, came))
    return Retrieval(is_cause, words, gone, new, not is_cause and fmean(lost) >= 0.5)
