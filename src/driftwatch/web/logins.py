"""The token, and the links and cookies that it signs.

Every replica can check a link or a cookie, and the store lists the cookies that were logged out.
"""

import hmac
import secrets
from datetime import datetime, timedelta

from driftwatch.engine.config.project import Project
from driftwatch.records.digests import digest_of
from driftwatch.store.database import Store
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

LIFETIME = timedelta(days=30)
LINK_LIFETIME = timedelta(minutes=15)  # links end up in browser histories and proxy logs

_TOKEN: Key[str] = Key("web_token", str)
# By a digest of the cookie, the second at which it would have expired.
_LOGGED_OUT: Key[dict[str, int]] = Key("logged_out", dict[str, int])
_NO_WATCH, _LOCK = "", "/logins"


async def token_of(project: Project, store: Store) -> str:
    """The config's token. With none, one is made and kept in the store, which replicas share."""

    def stored(session: Session) -> str | None:
        return session.memory.get(_NO_WATCH, _TOKEN)

    def make(session: Session) -> str:
        token = stored(session) or secrets.token_hex(32)
        session.memory.put(_NO_WATCH, _TOKEN, token)
        return token

    return project.web_token() or await store.reading(stored) or await store.writing(make, _LOCK)


def new_link(address: str, token: str, now: datetime) -> str:
    return f"{address.rstrip('/')}/login?code={_new('link', token, now + LINK_LIFETIME)}"


def is_valid_link(code: str, token: str, now: datetime) -> bool:
    return _is_current("link", code, token, now)


def new_cookie(token: str, now: datetime) -> str:
    return _new("session", token, now + LIFETIME)


async def is_valid(store: Store, cookie: str, token: str, now: datetime) -> bool:
    if not _is_current("session", cookie, token, now):
        return False
    return digest_of(cookie) not in await store.reading(_logged_out)


async def end(store: Store, cookie: str, token: str, now: datetime) -> None:
    def add(session: Session) -> None:
        kept = {name: ends for name, ends in _logged_out(session).items() if ends > now.timestamp()}
        session.memory.put(_NO_WATCH, _LOGGED_OUT, kept | {digest_of(cookie): _expiry(cookie)})

    if _is_current("session", cookie, token, now):
        await store.writing(add, _LOCK)


def is_same(given: str, right: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(right))


def _new(purpose: str, token: str, ends: datetime) -> str:
    """Its random part lets one login be ended without another of the same second."""
    return _signed(purpose, f"{int(ends.timestamp())}.{secrets.token_hex(8)}", token)


def _is_current(purpose: str, value: str, token: str, now: datetime) -> bool:
    right = _signed(purpose, value.rpartition(".")[0], token)
    return value.count(".") == 2 and is_same(value, right) and _expiry(value) > now.timestamp()


def _expiry(value: str) -> int:
    return int(value.partition(".")[0])


def _logged_out(session: Session) -> dict[str, int]:
    return session.memory.get(_NO_WATCH, _LOGGED_OUT) or {}


def _signed(purpose: str, content: str, token: str) -> str:
    """Keyed by the token, so a new token ends every login."""
    signature = hmac.new(_bytes(token), _bytes(f"{purpose} {content}"), "sha256").hexdigest()
    return f"{content}.{signature}"


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
