"""Receiving traces and logs by OTLP over HTTP. An answer of 200 means that they are stored.

Senders try again only after 429, 502, 503 and 504, so no passing trouble may give a 500.
"""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING

import structlog
from aiohttp import web
from aiohttp.http import HttpProcessingError

from driftwatch.documents.fields import read_secret
from driftwatch.engine.config.traffic import SHORTEST_TOKEN, OtlpSettings
from driftwatch.records.faults import StoreError, UserError
from driftwatch.records.text import excerpt, some
from driftwatch.web import access
from driftwatch.web.probes import DAEMON
from driftwatch.web.responses import RefusedError

if TYPE_CHECKING:
    from driftwatch.traffic.spans import Read

log = structlog.get_logger()

LARGEST_BODY = 64 * 2**20  # bytes, after unpacking
MOST_IN_FLIGHT = 8  # requests
IN_FLIGHT = web.AppKey("otlp_in_flight", Counter[str])  # requests and bytes

_PROTOBUF, _JSON = "application/x-protobuf", "application/json"
_READ_SECONDS = 30

routes = web.RouteTableDef()


@routes.post("/v1/traces")
@routes.post("/v1/logs")
@access.checks_its_own_token
async def receive(request: web.Request) -> web.Response:
    try:
        rejected, warning = await _receive(request)
    except RefusedError as error:
        return _failure(request, error.status, str(error))
    except (StoreError, UserError) as error:
        log.error("traffic_refused", problem=str(error))
        return _failure(request, 503, "traffic cannot be stored now; the daemon's log says why")
    if request.content_type == _JSON:
        counted = "rejectedLogRecords" if _is_logs(request) else "rejectedSpans"
        partial = {"partialSuccess": {counted: rejected, "errorMessage": warning}}
        return web.json_response(partial if warning else {})
    from opentelemetry.proto.collector.trace.v1 import trace_service_pb2

    # The answer for logs has the same fields, under other names.
    answer = trace_service_pb2.ExportTraceServiceResponse()
    if warning:
        answer.partial_success.rejected_spans = rejected
        answer.partial_success.error_message = warning
    return web.Response(body=answer.SerializeToString(), content_type=_PROTOBUF)


async def _receive(request: web.Request) -> tuple[int, str]:
    """Gives how many spans no watch takes, and a warning."""
    traffic, in_flight = request.app[DAEMON].traffic, request.app[IN_FLIGHT]
    watches = await _open_to(request)
    if request.content_type not in (_PROTOBUF, _JSON):
        raise RefusedError(415, f"send {_PROTOBUF} or {_JSON}")
    if in_flight["requests"] >= MOST_IN_FLIGHT:
        raise RefusedError(429, "too many batches are waiting to be stored")
    body = bytearray()
    in_flight["requests"] += 1
    try:
        await _read_into(body, request)
        async with traffic.turn:
            reads, strangers = await asyncio.to_thread(_decoded, request, bytes(body), watches)
        warnings = [await traffic.feed(name).receive(read) for name, read in reads.items()]
    finally:
        in_flight.subtract({"requests": 1, "bytes": len(body)})
    if strangers:
        names = some(f"`{excerpt(name, 60)}`" for name in strangers)
        warnings.append(f"no `traffic.otlp.service` that this token may send to is {names}")
    return sum(strangers.values()), "; ".join(filter(None, warnings))


async def _open_to(request: web.Request) -> dict[str, OtlpSettings]:
    """The watches that take OTLP from this sender."""
    if not (contexts := request.app[DAEMON].traffic.contexts):
        raise RefusedError(503, "the daemon is starting")
    taking = {n: own for n, c in contexts.items() if (own := c.watch.settings.traffic.otlp)}
    if named := {name: each for name, each in taking.items() if _has_token(request, each)}:
        return named
    if not access.has_bearer(request, await access.token_of(request)):
        raise RefusedError(401, "send `Authorization: Bearer TOKEN`, with `traffic.otlp.token`")
    if not taking:
        raise RefusedError(404, "no watch has `traffic.otlp` in its config")
    return taking


def _has_token(request: web.Request, settings: OtlpSettings) -> bool:
    token = read_secret(settings.token, settings.token_file) or ""
    return len(token) >= SHORTEST_TOKEN and "${" not in token and access.has_bearer(request, token)


async def _read_into(body: bytearray, request: web.Request) -> None:
    """aiohttp unpacks gzip and deflate as it reads."""
    in_flight = request.app[IN_FLIGHT]
    too_large = RefusedError(413, f"a batch may be up to {LARGEST_BODY // 2**20} MiB, unpacked")
    if (request.content_length or 0) > LARGEST_BODY:
        raise too_large
    try:
        async with asyncio.timeout(_READ_SECONDS):
            async for chunk in request.content.iter_chunked(2**18):
                body += chunk
                in_flight["bytes"] += len(chunk)
                if len(body) > LARGEST_BODY:
                    raise too_large
                if in_flight["bytes"] > LARGEST_BODY:
                    raise RefusedError(429, "too much is waiting to be stored")
    except (TimeoutError, ConnectionError):
        raise RefusedError(503, "the body did not arrive in time") from None
    except (web.RequestPayloadError, HttpProcessingError):
        raise RefusedError(400, "the body is not packed as its Content-Encoding says") from None


def _decoded(
    request: web.Request, body: bytes, watches: dict[str, OtlpSettings]
) -> tuple[dict[str, "Read"], dict[str, int]]:
    """What each watch is to take, and how many spans each other service sent."""
    from driftwatch.traffic import otlp
    from driftwatch.traffic.log_records import UnreadableError
    from driftwatch.traffic.spans import read_spans

    try:
        if request.content_type == _JSON:
            services = otlp.from_json_bytes(body)
        else:
            services = otlp.from_protobuf(body, logs=_is_logs(request))
    except UnreadableError as error:
        raise RefusedError(400, str(error)) from None
    wanted = {each.service for each in watches.values()}
    reads = {
        watch: read_spans(
            span
            for name, spans in services.items()
            if own.service in (None, name)
            for span in spans
        )
        for watch, own in watches.items()
    }
    return reads, {n: len(spans) for n, spans in services.items() if not wanted & {None, n}}


def _is_logs(request: web.Request) -> bool:
    return request.path.endswith("/logs")


def _failure(request: web.Request, status: int, message: str) -> web.Response:
    """A google.rpc.Status with only its message, which is field 2."""
    if request.content_type == _PROTOBUF:
        text = message.encode()[:127]  # so that its length takes one byte
        body = bytes([2 << 3 | 2, len(text)]) + text
        response = web.Response(body=body, status=status, content_type=_PROTOBUF)
    else:
        response = web.json_response({"message": message}, status=status)
    if status in (400, 413):
        response.force_close()  # the rest of the body may not have been read
    if status in (429, 503):
        response.headers["Retry-After"] = "1"
    return response
