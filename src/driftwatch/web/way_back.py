"""Where someone was before a request that was refused."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

from aiohttp import web

_SUBJECT = re.compile(r"(incidents|watches|runs)/\w[\w.-]*(?=/)", re.ASCII)
# The addresses that only take a form. A login or a refusal may be shown at one.
_FORM_ADDRESS = re.compile(r"/(login|logout|labels|ack|silence|accept|recheck|runs)$")
# The page that holds each of a watch's forms, where that is not the watch's own.
_PAGES = {
    "judge": "/judge",
    "labelling": "/judge",
    "labels": "/labelling",
    "dispute": "/dispute",
    "review": "/review",
}


def page_above(path: str) -> str:
    """The incident, watch or run that an address belongs to, or else the overview."""
    found = _SUBJECT.match(path)
    return found[0] if found else ""


def page_of_form(path: str, query: Mapping[str, str], form: Mapping[str, Any]) -> str:
    """The page that a form was sent from, asked to say that the form was not saved."""
    if not (above := page_above(path)):
        return ""
    page = _PAGES.get(path.removeprefix(f"{above}/"), "")
    item, criterion, label = (str(form.get(name, "")) for name in ("item", "criterion", "label"))
    asked = {"unsaved": label if label in ("pass", "fail") else "form"}
    if page == "/labelling":
        asked |= {"place": query.get("place", "1"), "show": item, "on": criterion}
    elif page == "/review":
        asked["id"] = str(form.get("id", ""))
    elif page == "/dispute":
        asked |= {"item": item, "criterion": criterion}
    return f"{above}{page}?{urlencode(asked, errors='replace')}"


def referring_page(request: web.Request) -> str | None:
    """The page of ours whose link was followed, as a path from the host."""
    try:
        referrer = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return None
    own = referrer.netloc == request.host or request.headers.get("Sec-Fetch-Site") == "same-origin"
    if not (own and re.match(r"/(\w|$)", referrer.path)) or _FORM_ADDRESS.search(referrer.path):
        return None
    return referrer.path + (f"?{referrer.query}" if referrer.query else "")
