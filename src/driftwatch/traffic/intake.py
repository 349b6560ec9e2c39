"""Storing a batch of entries. It is one transaction, so a crash counts nothing twice."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from driftwatch.records.traffic import (
    ASSISTANT,
    UNHAPPY,
    USER,
    Block,
    Conversation,
    KeyState,
    Said,
    Seen,
    hour_of,
)
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.store.traffic import Traffic
from driftwatch.traffic.assembly import add_entries, add_exchanges
from driftwatch.traffic.blocking import Blocklist, Match
from driftwatch.traffic.ledger import Ledger
from driftwatch.traffic.messages import Entry
from driftwatch.traffic.personal import keyed, person_hash
from driftwatch.traffic.sampling import Room

_SECRET: Key[str] = Key("traffic_secret", str)
_BLOCKS_VERSION: Key[str] = Key("traffic_blocks_version", str)
_CLOCK_SKEW = 86400  # seconds. A later time is a wrong one, which would outlive `keep`.


def lock_of(watch: str) -> str:
    """Not the watch's own lock, which its runs and pages need."""
    return f"{watch}/traffic"


def secret_of(session: Session, watch: str) -> bytes:
    """The key of the watch's hashes. The first call must be in a write, under `lock_of`."""
    if not (secret := session.memory.get(watch, _SECRET)):
        session.memory.put(watch, _SECRET, secret := secrets.token_hex(16))
    return bytes.fromhex(secret)


def block(session: Session, watch: str, blocks: set[Block]) -> None:
    """Every process's intake leaves these out, from its next batch on."""
    if blocks:
        session.traffic(watch).block(blocks)
        session.memory.put(watch, _BLOCKS_VERSION, secrets.token_hex(8))


@dataclass(slots=True)
class Tally:
    """Of requests: a log's lines, or traces."""

    added: int = 0
    repeated: int = 0
    left_out: int = 0  # our own calls, and what was erased
    too_old: int = 0
    conversations: int = 0  # new ones


class _Keys(NamedTuple):
    request: int
    namesake: int | None  # the request's key where its id was used before, for another question
    session: int | None
    ends_as: int | None  # of the messages that a later request would repeat
    continues: int | None  # of the messages that it repeats
    continues_unanswered: int | None  # of those but the last reply, which may have come apart


@dataclass(slots=True)
class _Change:
    entries: list[tuple[int, Entry]] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)  # conversations that have joined it
    was_left_out: bool = False  # of the sample, if it is not found there


class Intake:
    def __init__(self, watch: str, keep: float) -> None:
        self.watch, self._keep = watch, keep
        self._secret, self._version = b"", ""
        self._blocklist = Blocklist(b"", ())

    def take(self, session: Session, entries: Sequence[Entry], now: datetime, tally: Tally) -> None:
        """Call it in a write, under `lock_of`."""
        traffic, latest = session.traffic(self.watch), now.timestamp()
        self._secret = secret_of(session, self.watch)
        if (version := session.memory.get(self.watch, _BLOCKS_VERSION) or "") != self._version:
            self._blocklist, self._version = Blocklist(self._secret, traffic.blocks()), version
        keys = {id(entry): self._keys(entry) for entry in entries}
        for entry in entries:
            if entry.time is None or entry.time > latest + _CLOCK_SKEW:
                entry.time = latest
        fresh = [entry for entry in entries if (entry.time or 0) >= latest - self._keep]
        tally.too_old += len(entries) - len(fresh)
        fresh.sort(key=lambda entry: entry.time or 0)
        ledger = Ledger(traffic, (key for e in fresh for key in keys[id(e)] if key))
        changes: dict[int, _Change] = defaultdict(_Change)
        for group in _by_request(fresh):
            self._place(group, [keys[id(entry)] for entry in group], ledger, changes, tally)
        self._keep_sample(traffic, ledger, changes)
        ledger.save()
        tally.conversations += ledger.counts.total()

    def _keys(self, entry: Entry) -> _Keys:
        secret, said = self._secret, entry.asked[-1][1] if entry.asked else ""
        namesake = ends_as = continues = unanswered = None
        if entry.request:
            request = keyed(secret, "request", entry.request)
            if said and not entry.span:
                namesake = keyed(secret, "request", entry.request, said, str(len(entry.asked)))
        else:
            about = (entry.session, entry.user, said, entry.reply, entry.place)
            request = keyed(secret, "line", str(entry.time), *about)
        if entry.is_chat and not entry.session:
            continues = self._key_of(entry.user, entry.asked[: entry.history])
            unanswered = self._key_of(entry.user, entry.asked[: entry.history][:-1])
            reply = [(ASSISTANT, entry.reply)] if entry.reply else []
            ends_as = self._key_of(entry.user, [*entry.asked, *reply])
        session = keyed(secret, "session", entry.session) if entry.session else None
        return _Keys(request, namesake, session, ends_as, continues, unanswered)

    def _key_of(self, user: str, said: Sequence[Said]) -> int | None:
        if any(role == USER for role, _ in said):
            return keyed(self._secret, "said", user, *(text for _, text in said))
        return None

    def _place(
        self,
        entries: list[Entry],
        keys: list[_Keys],
        ledger: Ledger,
        changes: dict[int, _Change],
        tally: Tally,
    ) -> None:
        """Find the conversation of one request, whose entries are a line or some spans."""
        hour, first = int((entries[0].time or 0) // 3600), keys[0]
        digest = first.namesake and first.namesake >> 32
        known = ledger.get(first.request)
        is_namesake = known and digest and known.digest not in (None, digest)
        key = first.namesake if is_namesake and first.namesake else first.request
        is_new = not (known := ledger.get(key)) or bool(digest and known.digest is None)
        request = ledger.note(key, hour, digest)
        match = self._match(entries)
        # A customer may greet as a case does, so the rest of that conversation stays.
        root = request if match is Match.BRIEF else _conversation_of(request, keys, ledger, changes)
        if root.key not in changes:
            changes[root.key].was_left_out = root.key in ledger.earlier and (
                root.state == KeyState.COUNTED
            )
        change, mood = changes[root.key], root.feedback
        if root.state == KeyState.REMOVED or match:
            ledger.update(root, KeyState.REMOVED)
            tally.left_out += 1
            return
        for entry in entries:
            has_words = any(role == USER for role, _ in entry.asked)
            state = KeyState.COUNTED if has_words else KeyState.SEEN
            ledger.update(root, state, entry.feedback, hour)
        # A complaint earns a place in the sample, even where the earlier turns had none.
        change.was_left_out &= root.feedback != UNHAPPY or mood == UNHAPPY
        if is_new or root.feedback != mood or entries[0].span:
            change.entries += [(key, entry) for entry in entries]
        if is_new or root.feedback != mood:
            tally.added += 1
        else:
            tally.repeated += 1

    def _match(self, entries: list[Entry]) -> Match:
        """A prompt may quote a tuned case among its passages, so the customer's words decide."""
        blocklist, own = self._blocklist, []
        nearest = min((entry.level for entry in entries if entry.asked), default=0)
        for entry in entries:
            if blocklist.has_user(person_hash(self._secret, v) for v in entry.personal):
                return Match.SURE
            matches = []
            for role, text in (*entry.asked, (ASSISTANT, entry.reply)):
                is_own = role == USER and entry.level == nearest
                if (match := blocklist.match(text, only_secret=not is_own)) is Match.SURE:
                    return match
                matches += [match] * is_own
            own.append(min(matches, default=Match.NONE))
        return max(own)

    def _keep_sample(self, traffic: Traffic, ledger: Ledger, changes: dict[int, _Change]) -> None:
        parts = [part for change in changes.values() for part in change.parts]
        stored = traffic.get(ledger.earlier.intersection([*changes, *parts]))
        room, kept, gone = Room(traffic), [], list(parts)
        for key, change in changes.items():
            seen = ledger.note(key, 0)
            if seen.state == KeyState.REMOVED:
                gone.append(key)
            elif (change.entries or change.parts) and (
                key in stored
                or any(part in stored and stored[part].review for part in change.parts)
                or (
                    not change.was_left_out
                    and room.admits(seen.hour // 24, seen.feedback == UNHAPPY, key)
                )
            ):
                kept.append(self._assembled(seen, change, stored))
        kept = [each for each in kept if each.exchanges or each.used_tools or each.hashes]
        traffic.delete(stored.keys() & gone)
        traffic.put(kept)
        room.trim({hour_of(each.time) // 24 for each in kept})

    def _assembled(
        self, seen: Seen, change: _Change, stored: dict[int, Conversation]
    ) -> Conversation:
        start = seen.hour * 3600
        whole = stored.get(seen.key) or Conversation(seen.key, datetime.max.replace(tzinfo=UTC))
        for part in filter(None, map(stored.get, change.parts)):
            add_exchanges(whole, part.exchanges)
            whole.used_tools |= part.used_tools
            whole.hashes |= part.hashes
            whole.customer = whole.customer or part.customer
            whole.review = whole.review or part.review
        for _, entry in change.entries:
            # Replies may repeat a secret from a system prompt or a template. The rest stays,
            # since that may be in every customer's request.
            if self._blocklist.has_secret(entry.source):
                entry.asked, entry.reply = tuple(s for s in entry.asked if s[0] == USER), ""
        add_entries(whole, change.entries, self._secret)
        times = (whole.time.timestamp(), *(each.time for each in whole.exchanges))
        began = min((at for at in times if start <= at < start + 3600), default=start)
        whole.time, whole.feedback = datetime.fromtimestamp(began, UTC), seen.feedback
        return whole


def _by_request(entries: Iterable[Entry]) -> Iterable[list[Entry]]:
    """Each line alone, and the spans of a trace together."""
    groups: dict[str | int, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[(entry.span and entry.request) or id(entry)].append(entry)
    return groups.values()


def _conversation_of(
    request: Seen, keys: list[_Keys], ledger: Ledger, changes: dict[int, _Change]
) -> Seen:
    """Its session's; or else that of the request whose messages it repeats; or else its own."""
    whole = root = ledger.root(request)
    is_first_text = root is request and request.state == KeyState.SEEN
    if session := next((each.session for each in keys if each.session), None):
        whole = ledger.root(ledger.note(session, request.hour))
    elif is_first_text:
        links = (key for each in keys for key in (each.continues, each.continues_unanswered))
        for link in filter(None, map(ledger.get, links)):
            if link.parent and ledger.root(link) is not root:
                whole = ledger.root(link)
                ledger.point(link, None)  # another customer's talk may have begun alike
                break
    if whole is not root:
        joining = changes.pop(root.key, _Change())
        was_counted = whole.key in ledger.earlier and whole.state == KeyState.COUNTED
        change = changes.setdefault(whole.key, _Change(was_left_out=was_counted))
        change.entries += joining.entries
        change.parts += [*joining.parts, *({root.key} & ledger.earlier)]
        ledger.join(root, whole)
        root = whole
    for each in keys if is_first_text else ():
        if each.ends_as:
            ledger.point(ledger.note(each.ends_as, request.hour), root.key)
    return root
