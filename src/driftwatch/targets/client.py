"""The HTTP client of the direct chat kinds and the `http` kind."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from driftwatch.network import proxy_for
from driftwatch.records.faults import Place, UserError
from driftwatch.targets.failures import MAX_REPLY_BYTES, SendError, too_large
from driftwatch.targets.secrecy import origin

if TYPE_CHECKING:
    import ssl

    import aiohttp

_MOST_REDIRECTS = 5
_CONNECT_SECONDS = 10
_EVENT_STREAM = "text/event-stream"


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str]
    content_type: str
    text: str
    # For each piece of a stream: how many lines were whole by then, and the seconds since sending.
    arrivals: Sequence[tuple[int, float]] = ()

    @property
    def is_stream(self) -> bool:
        return self.content_type == _EVENT_STREAM


_encode = json.JSONEncoder(separators=(",", ":")).encode


def json_bytes(data: Any) -> bytes:
    return _encode(data).encode()


def redirected_away(status: int, home: str, destination: str) -> SendError:
    message = f"HTTP {status}: a redirect away from {home} is not followed"
    return SendError(f"{message}; put the final address in the config", origin(destination))


class Client:
    """It keeps no cookies, since attempts must be independent, and never leaves the origin."""

    def __init__(self, ca_file: Path | None = None) -> None:
        self._trust = _trusting(ca_file) if ca_file and "${" not in str(ca_file) else None
        self._session: aiohttp.ClientSession | None = None
        self._proxies: dict[str, str | None] = {}

    def open(self) -> "aiohttp.ClientSession":
        if self._session is None:
            import aiohttp

            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self._trust or True),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
                headers={"User-Agent": "driftwatch"},
            )
        return self._session

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def fetch(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> Response:
        home = origin(url)
        for _ in range(_MOST_REDIRECTS):
            response = await self._fetch_once(method, url, home, headers, body)
            if not 300 <= response.status < 400:
                return response
            url = urljoin(url, response.headers.get("Location", ""))
            if origin(url) != home:
                raise redirected_away(response.status, home, url)
            if response.status == 303:
                method, body = "GET", None
        raise SendError(f"{home} redirects without end")

    async def _fetch_once(
        self, method: str, url: str, home: str, headers: Mapping[str, str], body: bytes | None
    ) -> Response:
        import aiohttp

        # Read once for each origin: aiohttp's `trust_env` goes to a thread for every request.
        if home not in self._proxies:
            self._proxies[home] = proxy_for(home)
        started = perf_counter()
        try:
            async with self.open().request(
                method,
                url,
                data=body,
                headers=headers,
                proxy=self._proxies[home],
                allow_redirects=False,
            ) as response:
                return await _read(response, started)
        except aiohttp.ClientConnectorCertificateError as error:
            raise SendError(
                f"the certificate of {home} is not trusted; for a private CA, set `ca_file`",
                str(error.certificate_error),
                fatal=True,
            ) from None
        except aiohttp.ClientConnectorError as error:
            raise SendError(f"cannot connect to {home}", str(error.os_error), retry=True) from None
        except aiohttp.ClientError as error:
            # Only the kind of error: aiohttp's own text may quote the whole address.
            message = f"the connection to {home} failed before a whole reply came"
            raise SendError(message, type(error).__name__, retry=True) from None


async def _read(response: "aiohttp.ClientResponse", started: float) -> Response:
    content_type = response.content_type
    content, lines = bytearray(), 0
    arrivals = []
    while chunk := await response.content.readany():
        content += chunk
        if len(content) > MAX_REPLY_BYTES:
            raise too_large()
        if content_type == _EVENT_STREAM and b"\n" in chunk:
            lines += chunk.count(b"\n")
            arrivals.append((lines, perf_counter() - started))
        if content.endswith(b"data: [DONE]\n\n"):  # not every server then closes
            break
    text = content.decode(response.charset or "utf-8-sig", errors="replace")
    return Response(response.status, response.headers, content_type, text, arrivals)


def _trusting(ca_file: Path) -> "ssl.SSLContext":
    """The system's authorities and this one: a token service is often public."""
    import ssl

    context = ssl.create_default_context()
    try:
        context.load_verify_locations(ca_file)
    except ssl.SSLError:
        raise UserError("`ca_file` must hold certificates in PEM form", Place(ca_file)) from None
    except OSError as error:
        raise UserError(f"cannot read `ca_file`: {error.strerror}", Place(ca_file)) from None
    return context
