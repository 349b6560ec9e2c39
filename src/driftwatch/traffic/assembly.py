"""Adding what a line or a span says to its conversation, with personal data replaced.

The result does not depend on the order in which parts come, nor on how often.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from driftwatch.records.traffic import ASSISTANT, Conversation, Exchange, Level, Said
from driftwatch.traffic.messages import Entry
from driftwatch.traffic.personal import Scrubber, names_someone, person_hash

T = TypeVar("T")

LONGEST_MESSAGE = 4000  # characters
MOST_MESSAGES = 100
_OVERLAP = 400  # so that a value across the cut is still recognised


def add_entries(kept: Conversation, entries: Sequence[tuple[int, Entry]], secret: bytes) -> None:
    """Each entry comes with the key of its request."""
    known = {value for _, entry in entries for value in entry.personal if names_someone(value)}
    scrubber = Scrubber(secret, sorted(known), kept.hashes)
    hashes = {person_hash(secret, value) for value in known}

    def clean(text: str) -> str:
        return scrubber.text(text[: LONGEST_MESSAGE + _OVERLAP])[:LONGEST_MESSAGE]

    def without_known(text: str) -> str:
        return scrubber.text(text, only_known=True)

    if hashes - kept.hashes:  # a span that names the user can come after the one that quotes them
        kept.exchanges = [
            each._replace(
                asked=tuple((role, without_known(text)) for role, text in each.asked),
                reply=without_known(each.reply),
            )
            for each in kept.exchanges
        ]
    new = []
    for request, entry in entries:
        kept.used_tools |= entry.used_tools
        kept.customer = kept.customer or (entry.user and person_hash(secret, entry.user))
        if entry.asked or entry.reply:
            asked = tuple((role, clean(text)) for role, text in _ends(entry.asked))
            exchange = Exchange(
                request, entry.time or 0, asked, clean(entry.reply), span=entry.span
            )
            new.append(exchange._replace(asked_level=entry.level, reply_level=entry.level))
    kept.hashes |= hashes | scrubber.hashes
    add_exchanges(kept, new)


def add_exchanges(kept: Conversation, new: Iterable[Exchange]) -> None:
    by_request = {each.request: each for each in kept.exchanges}
    for each in new:
        earlier = by_request.get(each.request)
        by_request[each.request] = _merged(earlier, each) if earlier else each
    ordered = sorted(by_request.values(), key=lambda each: each.time)
    # A request that the next one repeats whole need not be kept.
    needed = [one for one, later in pairwise(ordered) if not _repeats(later.asked, one)]
    kept.exchanges = _ends([*needed, *ordered[-1:]])


def _ends(items: Sequence[T]) -> list[T]:
    """Of a long conversation, the start and the end."""
    half = MOST_MESSAGES // 2
    return [*items[:half], *items[half:][-half:]]


def _repeats(asked: tuple[Said, ...], earlier: Exchange) -> bool:
    said = (*earlier.asked, *([(ASSISTANT, earlier.reply)] if earlier.reply else ()))
    return bool(earlier.asked) and asked[: len(said)] == said


def _merged(one: Exchange, other: Exchange) -> Exchange:
    """Two spans of a trace. Of model calls, a rewrite and a guard say less than the answer."""
    first, second = sorted((one, other), key=lambda e: (not e.asked, e.asked_level, e.time))
    if second.asked and first.asked_level == second.asked_level == Level.MODEL:
        if first.span == second.span:  # one call's log records, which came in two batches
            more = tuple(said for said in second.asked if said not in first.asked)
            first = first._replace(asked=first.asked + more)
        elif second.asked[-1][1] in first.asked[-1][1] and second.asked != first.asked:
            first = second  # the same words, with less of a template around them
    answer = min((one, other), key=lambda e: (not e.reply, e.reply_level, -len(e.reply)))
    return first._replace(reply=answer.reply, reply_level=answer.reply_level)
