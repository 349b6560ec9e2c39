"""Which conversation each request belongs to, and the counts, within one transaction."""

from collections import Counter
from collections.abc import Iterable

from driftwatch.records.traffic import UNHAPPY, KeyState, Seen
from driftwatch.store.traffic import Traffic


class Ledger:
    def __init__(self, traffic: Traffic, keys: Iterable[int]) -> None:
        """`keys` are all that will be asked about."""
        self._traffic = traffic
        self._seen = traffic.seen(set(keys))
        while parents := {s.parent for s in self._seen.values() if s.parent} - self._seen.keys():
            found = traffic.seen(parents)
            self._seen |= found
            for each in self._seen.values():
                if each.parent in parents and each.parent not in found:  # it has expired
                    each.parent = None
        self.earlier = set(self._seen)
        self.counts: Counter[tuple[int, int]] = Counter()
        self._changed: set[int] = set()

    def get(self, key: int | None) -> Seen | None:
        return self._seen.get(key or 0)

    def note(self, key: int, hour: int, digest: int | None = None) -> Seen:
        if key not in self._seen:
            self._seen[key] = Seen(key, hour)
            self._changed.add(key)
        if digest is not None and self._seen[key].digest is None:
            self._seen[key].digest = digest
            self._changed.add(key)
        return self._seen[key]

    def root(self, seen: Seen) -> Seen:
        while seen.parent:
            seen = self._seen[seen.parent]
        return seen

    def point(self, seen: Seen, parent: int | None) -> None:
        seen.parent = parent
        self._changed.add(seen.key)

    def join(self, part: Seen, whole: Seen) -> None:
        """What was a conversation of its own turns out to be a part of another."""
        self.update(whole, part.state, part.feedback, part.hour)
        self._count(part, -1)
        part.state = KeyState.SEEN
        self.point(part, whole.key)

    def update(self, seen: Seen, state: int, feedback: int = 0, hour: int | None = None) -> None:
        """States only rise, a conversation dates from its start, and one complaint is enough."""
        before = (seen.state, seen.feedback, seen.hour)
        self._count(seen, -1)
        if hour is not None and state == KeyState.COUNTED:
            seen.hour = min(seen.hour, hour) if seen.state == state else hour
        seen.state = max(seen.state, state)
        seen.feedback = UNHAPPY if seen.feedback == UNHAPPY else feedback or seen.feedback
        self._count(seen, 1)
        if before != (seen.state, seen.feedback, seen.hour):
            self._changed.add(seen.key)

    def save(self) -> None:
        self._traffic.note_seen(self._seen[key] for key in self._changed)
        self._traffic.count(self.counts)

    def _count(self, seen: Seen, change: int) -> None:
        if seen.state == KeyState.COUNTED:
            self.counts[seen.hour, seen.feedback] += change


def remove(traffic: Traffic, keys: Iterable[int]) -> None:
    """Take conversations out of the sample and the counts, for good."""
    keys = set(keys)
    ledger = Ledger(traffic, keys)
    for seen in filter(None, map(ledger.get, keys)):
        ledger.update(seen, KeyState.REMOVED)
    ledger.save()
    traffic.delete(keys)
