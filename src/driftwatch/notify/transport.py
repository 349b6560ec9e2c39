"""The HTTP rules that every destination shares: a deadline, no redirects, no secret in a reason.

Reasons are built from status codes and kinds of error, never from an exception's or a
response's text: both are apt to repeat the address, which is the secret.
"""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import aiohttp
from pydantic import SecretStr

from driftwatch.documents.fields import read_secret
from driftwatch.network import proxy_for, retry_after
from driftwatch.notify.delivery import DEADLINE, Deferred, Delivered, Delivery, Refused
from driftwatch.notify.settings import EndpointSettings
from driftwatch.records.faults import UserError

T = TypeVar("T")

LONGEST_WAIT = 3600.0  # a wild Retry-After must not silence a destination for days


class _UndeliveredError(Exception):
    """Carries an outcome out of the middle of a request."""

    def __init__(self, outcome: Deferred | Refused) -> None:
        self.outcome = outcome


class Transport:
    """The connections to one destination. `who` names it in reasons."""

    def __init__(self, who: str, deadline: float = DEADLINE) -> None:
        self._who = who
        self._deadline = deadline
        self._session: aiohttp.ClientSession | None = None

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._session is None or self._session.closed:
            self._session = aiohttp.ClientSession(
                cookie_jar=aiohttp.DummyCookieJar(), middlewares=[self._screen]
            )
        return self._session

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def attempt(self, send: Callable[[], Awaitable[T]]) -> T | Deferred | Refused:
        """What came of `send`, whatever it raised."""
        who = self._who
        try:
            async with asyncio.timeout(self._deadline):
                return await send()
        except _UndeliveredError as error:
            return error.outcome
        except TimeoutError:
            return Deferred(
                f"{who} gave no answer in {self._deadline:g} s; check it and the network"
            )
        except aiohttp.InvalidURL:
            return Refused(f"{who} has an address that is not valid; correct it in the config")
        except (aiohttp.ClientError, OSError) as error:
            return Deferred(f"{who} could not be reached: {_trouble(error)}")
        except Exception as error:
            return Refused(
                f"{who} could not be sent to ({type(error).__name__}); "
                "check its address and token for stray characters"
            )

    async def post(self, settings: EndpointSettings, url: str, document: object) -> Delivery:
        headers = {"Content-Type": "application/json", "User-Agent": "driftwatch"}
        if token := secret("bearer_token", settings.bearer_token, settings.bearer_token_file):
            headers["Authorization"] = f"Bearer {token}"
        body = json.dumps(document)
        async with self.session.post(url, data=body, headers=headers, proxy=proxy_for(url)) as got:
            return self.outcome_of(got.status)

    def outcome_of(self, status: int) -> Delivered | Refused:
        return Delivered() if 200 <= status < 300 else self.refusal(status)

    def refusal(self, status: int) -> Refused:
        advice = {
            400: "its log should say why",
            401: "check the token or login",
            403: "check the token or login",
        }.get(status, "check the address")
        return Refused(f"{self._who} answered HTTP {status}; {advice}")

    async def _screen(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """As a middleware, this also governs the requests that slack-sdk makes."""
        response = await send(request)
        status = response.status
        said = f"{self._who} answered HTTP {status}"
        outcome: Deferred | Refused
        if 300 <= status < 400:
            outcome = Refused(f"{said}, a redirect, which is not followed; check the address")
        elif status in (408, 425, 429) or status >= 500:
            advice = "it is limiting the rate" if status == 429 else "check it if this lasts"
            outcome = Deferred(f"{said}; {advice}", retry_after(response.headers, LONGEST_WAIT))
        else:
            return response
        response.close()
        raise _UndeliveredError(outcome)


def secret(key: str, value: SecretStr | None, file: Path | None) -> str:
    """The secret as it is now, or "". Call it within `Transport.attempt`."""
    try:
        text = read_secret(value, file) or ""
    except UserError as error:
        # The path is left out: a secret pasted under the wrong key would be the path.
        raise _UndeliveredError(Deferred(f"{key}_file: {error.faults[0].message}")) from None
    if file and (len(text.split()) > 1 or not text.isprintable()):
        raise _UndeliveredError(Deferred(f"{key}_file: the file must hold the secret alone"))
    return text


def address(key: str, value: SecretStr | None, file: Path | None) -> str:
    url = secret(key, value, file)
    if file and not url.lower().startswith(("http://", "https://")):
        raise _UndeliveredError(
            Deferred(f"{key}_file: the file must hold an address that starts with https://")
        )
    return url


def _trouble(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its certificate is not trusted; for a private CA, set SSL_CERT_FILE"
    if isinstance(error, aiohttp.ClientSSLError):
        return "TLS failed; check whether the address should start with https://"
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return "the proxy failed; check HTTPS_PROXY and NO_PROXY"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its host name was not found; check the address and DNS"
    number = getattr(error, "errno", None)
    cause = os.strerror(number).lower() if number else "the connection broke off"
    return f"{cause}; check the address and the network"
