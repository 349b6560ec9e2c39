"""Login cookies. Every replica can check one, and the store lists those that were logged out."""

import hmac
import secrets
from datetime import datetime, timedelta

from driftwatch.records.digests import digest_of
from driftwatch.store.database import Store
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

LIFETIME = timedelta(days=30)

# By a digest of the cookie, the second at which it would have expired. It belongs to no watch.
_LOGGED_OUT: Key[dict[str, int]] = Key("logged_out", dict[str, int])
_NO_WATCH, _LOCK = "", "/logins"


def new_cookie(token: str, now: datetime) -> str:
    """Its random part lets one login be ended without another of the same second."""
    return _signed(f"{int((now + LIFETIME).timestamp())}.{secrets.token_hex(8)}", token)


async def is_valid(store: Store, cookie: str, token: str, now: datetime) -> bool:
    if not _is_current(cookie, token, now):
        return False
    return digest_of(cookie) not in await store.reading(_logged_out)


async def end(store: Store, cookie: str, token: str, now: datetime) -> None:
    def add(session: Session) -> None:
        kept = {name: ends for name, ends in _logged_out(session).items() if ends > now.timestamp()}
        session.memory.put(_NO_WATCH, _LOGGED_OUT, kept | {digest_of(cookie): _expiry(cookie)})

    if _is_current(cookie, token, now):
        await store.writing(add, _LOCK)


def is_same(given: str, right: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(right))


def _is_current(cookie: str, token: str, now: datetime) -> bool:
    signed = is_same(cookie, _signed(cookie.rpartition(".")[0], token))
    return signed and _expiry(cookie) > now.timestamp()


def _expiry(cookie: str) -> int:
    return int(cookie.partition(".")[0])


def _logged_out(session: Session) -> dict[str, int]:
    return session.memory.get(_NO_WATCH, _LOGGED_OUT) or {}


def _signed(content: str, token: str) -> str:
    """Keyed by the token, so a new token ends every login."""
    signature = hmac.new(_bytes(token), _bytes(f"session {content}"), "sha256").hexdigest()
    return f"{content}.{signature}"


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
