"""Importing litellm safely, and watching the requests that it sends for us.

litellm follows redirects to any host, reads replies of any size, reports a refused connection
as a 500 and often puts the requested model in place of the served one. Its own hooks (`client`,
`shared_session`, `aclient_session`) each reach only some providers, and none reaches its bridge to
the Responses API. All of them send with httpx, so we wrap httpx's public `AsyncClient.send`, as
tracing libraries do. The wrapper does nothing outside our own calls.
"""

import logging
import os
import threading
import warnings
from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial, wraps
from typing import TYPE_CHECKING, Any

from driftwatch.targets.client import Response, redirected_away
from driftwatch.targets.failures import MAX_REPLY_BYTES, SendError, too_large
from driftwatch.targets.secrecy import origin

if TYPE_CHECKING:
    import httpx

_ENVIRONMENT = {
    "LITELLM_MODE": "PRODUCTION",  # or it loads any .env file that it finds
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "true",
}
_MOST_REDIRECTS = 5
_importing = threading.Lock()


@dataclass(slots=True)
class Wire:
    """How the last request of one call really ended."""

    response: Response | None = None
    error: SendError | None = None


current_wire: ContextVar[Wire | None] = ContextVar("current_wire", default=None)


def load_litellm(model: str) -> Any:
    """Takes seconds the first time: call it on a thread."""
    with _importing:
        litellm = _import()
    provider = model.partition("/")[0]
    if provider in ("ollama", "ollama_chat"):
        # To price a model that it does not list, it would ask Ollama, blocking the event loop.
        litellm.model_cost.setdefault(model, {"litellm_provider": provider, "mode": "chat"})
    return litellm


@cache
def _import() -> Any:
    os.environ.update(_ENVIRONMENT)
    import httpx
    import litellm
    import openai.resources.chat  # noqa: F401  (or the first call imports it, on the event loop)

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    # Each of these can quote a request, a reply or an address that holds a key.
    for name in ("LiteLLM", "openai", "httpx"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", "Pydantic serializer warnings|Item .* on TypedDict")
    httpx.AsyncClient.send = _watched(httpx.AsyncClient.send)  # type: ignore[method-assign]
    return litellm


_Send = Callable[..., Coroutine[Any, Any, "httpx.Response"]]


def _watched(send: _Send) -> _Send:
    import httpx

    @wraps(send)
    async def watched(
        client: httpx.AsyncClient, request: httpx.Request, **options: Any
    ) -> httpx.Response:
        wire = current_wire.get()
        if wire is None:  # not our call: a `python` target may use httpx or litellm too
            return await send(client, request, **options)
        home = origin(str(request.url))
        options |= {"stream": True, "follow_redirects": False}
        try:
            response, content = await _fetch(partial(send, client, **options), request, home)
        except SendError as error:
            wire.error = error
            raise
        except Exception as error:
            # Raised as our own error, which litellm does not retry behind our back.
            what = f"the connection to {home} failed before a whole reply came"
            if isinstance(error, httpx.ConnectError):
                what = f"cannot connect to {home}"
            wire.error = SendError(what, str(error), retry=True)
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                what = f"the certificate of {home} is not trusted; set SSL_CERT_FILE to its CA"
                wire.error = SendError(what, str(error), fatal=True)
            raise wire.error from None
        headers = httpx.Headers(response.headers)
        for name in ("content-encoding", "content-length"):  # the content is decoded already
            headers.pop(name, None)
        whole = httpx.Response(
            response.status_code, headers=headers, content=content, request=request
        )
        content_type = headers.get("content-type", "").partition(";")[0].strip()
        wire.response, wire.error = (
            Response(whole.status_code, headers, content_type, whole.text),
            None,
        )
        return whole

    return watched


async def _fetch(
    send: _Send, request: "httpx.Request", home: str
) -> tuple["httpx.Response", bytes]:
    for _ in range(_MOST_REDIRECTS):
        response = await send(request)
        content = await _read(response)
        if response.next_request is None:
            return response, content
        request = response.next_request
        if origin(str(request.url)) != home:
            raise redirected_away(response.status_code, home, str(request.url))
    raise SendError(f"{home} redirects without end")


async def _read(response: "httpx.Response") -> bytes:
    content = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > MAX_REPLY_BYTES:
                raise too_large()
    finally:
        await response.aclose()
    return bytes(content)


async def release(litellm: Any) -> None:
    """Close litellm's connections, which belong to this event loop."""
    await litellm.close_litellm_async_clients()
    litellm.in_memory_llm_clients_cache.flush_cache()  # or it would use the closed ones again
