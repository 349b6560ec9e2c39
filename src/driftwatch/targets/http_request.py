"""The address, headers and body of an `http` target, filled from a case."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from driftwatch.records.calls import Request
from driftwatch.records.faults import UserError
from driftwatch.targets.client import json_bytes
from driftwatch.targets.failures import SendError
from driftwatch.targets.secrecy import origin
from driftwatch.targets.templates import Encoded, Template
from driftwatch.targets.values import as_text, json_or_text
from driftwatch.targets.variables import missing_history, variables_of

# A header can hold a secret with `{#` or a lone `{{` in it, so only whole markup counts there.
HEADER_MARKUP = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")
_PRINTABLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))


class RequestTemplate:
    def __init__(self, url: str, headers: Mapping[str, str], body: Any) -> None:
        url = url.strip()
        self._url = Template(url, "url", spell=_in_address)
        self._origin = None if "${" in url else origin(re.split(r"\{[{%#]", url)[0])
        self._slash_before_route = bool(re.search(r"/\{\{\s*route\b", url))
        self._headers = {name: _header(name, value) for name, value in headers.items()}
        self._body = _compiled(_structured(body))
        parts = _templates([self._headers, self._body])
        self._names = self._url.names.union(*(part.names for part in parts))

    def fill(self, request: Request) -> tuple[str, dict[str, str], bytes | None]:
        """The address, the headers and the body."""
        if request.route is not None and "route" not in self._names:
            raise SendError("the case has a `route`; add {{ route }} to the target's `url`")
        if missing := missing_history(request, self._names):
            raise SendError(
                "the service would not know what came earlier in this case; send it the history "
                f"with {{{{ messages }}}}, or if it keeps sessions, send it {{{{ {missing} }}}}"
            )
        variables = variables_of(request, self._names)
        url = self._address(variables)
        headers = {
            name: value.text(variables).strip() if isinstance(value, Template) else value
            for name, value in self._headers.items()
        }
        if self._body is None:
            return url, headers, None
        body = _filled(self._body, variables)
        content, headers["Content-Type"] = _encoded(body, headers.get("Content-Type", ""))
        return url, headers, content

    def _address(self, variables: dict[str, Any]) -> str:
        route = variables.get("route")
        if isinstance(route, str) and "route" in self._url.names:
            if re.match(r"//|\w+://", route):
                raise SendError("a `route` must be a path on the target's own host")
            path = route.removeprefix("/") if self._slash_before_route else route
            variables = {**variables, "route": Encoded(quote(path, "/?=&%:,+", errors="replace"))}
        url = self._url.text(variables)
        try:
            moved = self._origin is not None and origin(url) != self._origin
            steps = unquote(urlsplit(url).path).split("/")
            # A value of `.` would drop its step from the path.
            moved |= ".." in steps or ("." in steps and "/./" not in f"{self._url.source}/{route}")
        except ValueError:
            moved = True
        if moved:
            raise SendError("a case may add to the path of `url`, but not leave it or its host")
        return url


def _encoded(body: Any, declared: str) -> tuple[bytes, str]:
    """The body's bytes and content type."""
    if "x-www-form-urlencoded" in declared and isinstance(body, Mapping):
        return urlencode({k: as_text(v) for k, v in body.items()}).encode(), declared
    if isinstance(body, str) and "json" not in declared:
        return body.encode(errors="replace"), declared or "text/plain; charset=utf-8"
    return json_bytes(body), declared or "application/json"


def _header(name: str, value: str) -> Template | str:
    if not HEADER_MARKUP.search(value):
        return value
    try:
        # In a cookie, `;` would start another one.
        return Template(
            value, f"headers.{name}", spell=_in_address if name == "Cookie" else _in_header
        )
    except UserError:  # its message could quote a secret
        raise UserError(
            f"the header {name} is not a valid template; "
            "put braces that are meant as text between {% raw %} and {% endraw %}"
        ) from None


def _in_header(value: Any) -> str:
    """Line breaks and all else outside printable ASCII are percent-encoded."""
    return quote(as_text(value), _PRINTABLE_ASCII, errors="replace")


def _in_address(value: Any) -> str:
    return value if isinstance(value, Encoded) else quote(as_text(value), "", errors="replace")


def _structured(body: Any) -> Any:
    """JSON typed as one piece of text is filled value by value too."""
    if not isinstance(body, str) or not re.match(r'\s*(\{\s*"|\[\s*[{"])', body):
        return body
    if isinstance(data := json_or_text(body), str):
        raise UserError("`body` looks like JSON but is not; write it as a YAML mapping")
    return data


def _compiled(body: Any) -> Any:
    if isinstance(body, dict):
        return {key: _compiled(value) for key, value in body.items()}
    if isinstance(body, list):
        return [_compiled(item) for item in body]
    return Template(body, "body") if isinstance(body, str) else body


def _templates(body: Any) -> Iterator[Template]:
    if isinstance(body, Template):
        yield body
    elif isinstance(body, dict | list):
        for part in body.values() if isinstance(body, dict) else body:
            yield from _templates(part)


def _filled(body: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(body, dict):
        return {key: _filled(value, variables) for key, value in body.items()}
    if isinstance(body, list):
        return [_filled(item, variables) for item in body]
    return body.value(variables) if isinstance(body, Template) else body
