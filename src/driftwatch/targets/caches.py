"""Keeping a gateway's cache from answering in the model's place."""

import re
from collections.abc import Mapping
from typing import Any

from driftwatch.records.calls import Reply, Request
from driftwatch.targets.failures import SendError

_NO_CACHE = {
    "Cache-Control": "no-cache, no-store",  # HTTP's own, which LiteLLM's proxy reads too
    "cf-aig-skip-cache": "true",
    "Helicone-Cache-Enabled": "false",
    "x-portkey-cache-force-refresh": "true",
}
_CACHE_HEADER = re.compile(r"(?!.*prompt).*cache(d|[-_]status|[-_]hit)?", re.I)
_HIT = re.compile(r"(?<![a-z])hit(?![a-z])|^(true|stale)$", re.I)
_REMEDY = "a cache replayed an earlier reply; turn caching off for driftwatch's key or address"


def asking_no_cache(headers: Mapping[str, str]) -> dict[str, str]:
    """A header that the config sets stays as it is."""
    own = set(map(str.lower, headers))
    return {name: value for name, value in _NO_CACHE.items() if name.lower() not in own} | {
        **headers
    }


def refuse_cache_hit(request: Request, headers: Mapping[str, str]) -> None:
    """Only for a case: a judge's verdict on the same text holds, wherever it comes from."""
    for name, value in headers.items() if request.case_id else ():
        if "cache" in name.lower() and _CACHE_HEADER.fullmatch(name) and _HIT.search(value):
            raise SendError(_REMEDY, f"{name}: {value}", replayed=True)


class Replays:
    """Finds a reply that has the id, time and text of the last reply to the same request.

    That shows a cache only where ids name single replies. So the server must have given several
    ids, and never one id to two different replies.
    """

    def __init__(self) -> None:
        self._last_id: dict[tuple[str, int, int], str] = {}  # by case, turn and round of tools
        self._named: dict[str, int] = {}  # a hash of the request and reply that had each id
        self._ids_vary = self._ids_are_reused = False

    def refuse(self, request: Request, reply: Reply) -> None:
        if not (reply.stamp and request.case_id) or self._ids_are_reused:
            return
        name, created = reply.stamp
        exchange = hash((_asked(request), created, reply.text))
        if name in self._named:
            self._ids_are_reused = self._named[name] != exchange
            if self._ids_vary and not self._ids_are_reused:
                raise SendError(_REMEDY, "its id was seen before", replayed=True)
            return
        self._ids_vary = bool(self._named)
        place = (request.case_id, len(request.earlier), len(request.responses))
        self._named.pop(self._last_id.get(place, ""), None)
        self._last_id[place], self._named[name] = name, exchange


def _asked(request: Request) -> Any:
    turns = [(each.input, each.responses) for each in (*request.earlier, request)]
    return repr((turns, request.variables, request.route)), request.fixture
