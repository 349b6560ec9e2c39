"""OTLP's traces and logs, as protobuf or as JSON, read into spans by service."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from driftwatch.traffic.log_records import UnreadableError
from driftwatch.traffic.spans import Span

Services = dict[str, list[Span]]


def is_otlp(record: Any) -> bool:
    return isinstance(record, dict) and ("resourceSpans" in record or "resourceLogs" in record)


def from_json_bytes(body: bytes) -> Services:
    try:
        return from_json(json.loads(body))
    except (ValueError, RecursionError):
        raise UnreadableError("it is not OTLP's JSON") from None


def from_json(batch: Any) -> Services:
    """Not by protobuf's own reader, which takes ids for base64 where OTLP has hex."""
    services: Services = defaultdict(list)
    try:
        for group in (*batch.get("resourceSpans", ()), *batch.get("resourceLogs", ())):
            resource = _json_fields((group.get("resource") or {}).get("attributes"))
            spans = services[str(resource.get("service.name", ""))]
            for scope in (*group.get("scopeSpans", ()), *group.get("scopeLogs", ())):
                for item in scope.get("spans", ()):
                    spans += _json_span(item)
                spans += map(_json_log, scope.get("logRecords", ()))
    except (AttributeError, TypeError, ValueError, OverflowError, RecursionError):
        raise UnreadableError("it is not OTLP's JSON") from None
    return services


def from_protobuf(body: bytes, *, logs: bool) -> Services:
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    services: Services = defaultdict(list)
    try:
        # On the wire these are the same as the export requests.
        batch: Any = (LogsData if logs else TracesData).FromString(body)
    except DecodeError:
        raise UnreadableError("it is not OTLP's protobuf") from None
    for group in batch.resource_logs if logs else batch.resource_spans:
        spans = services[str(_fields(group.resource.attributes).get("service.name", ""))]
        for scope in group.scope_logs if logs else group.scope_spans:
            for item in scope.log_records if logs else scope.spans:
                spans += [_log(item)] if logs else _span(item)
    return services


def _span(item: Any) -> Iterator[Span]:
    ids, time = (item.trace_id.hex(), item.span_id.hex()), _seconds(item.start_time_unix_nano)
    yield Span(*ids, time, _fields(item.attributes), is_root=not any(item.parent_span_id))
    for event in item.events:
        yield Span(*ids, time, _fields(event.attributes), event=event.name)


def _log(item: Any) -> Span:
    ids, attributes = (_id(item.trace_id.hex()), _id(item.span_id.hex())), _fields(item.attributes)
    time = _seconds(item.time_unix_nano or item.observed_time_unix_nano)
    name = item.event_name or str(attributes.get("event.name", ""))
    return Span(*ids, time, attributes, event=name, body=_value(item.body))


def _fields(pairs: Any) -> dict[str, Any]:
    return {pair.key: _value(pair.value) for pair in pairs}


def _value(value: Any) -> Any:
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [_value(each) for each in value.array_value.values]
    if kind == "kvlist_value":
        return _fields(value.kvlist_value.values)
    return kind and getattr(value, kind)


def _json_span(item: Any) -> Iterator[Span]:
    ids = _id(item.get("traceId")), _id(item.get("spanId"))
    time, is_root = _seconds(item.get("startTimeUnixNano")), not _id(item.get("parentSpanId"))
    yield Span(*ids, time, _json_fields(item.get("attributes")), is_root)
    for event in item.get("events") or ():
        yield Span(*ids, time, _json_fields(event.get("attributes")), event=str(event.get("name")))


def _json_log(item: Any) -> Span:
    ids = _id(item.get("traceId")), _id(item.get("spanId"))
    time = _seconds(item.get("timeUnixNano")) or _seconds(item.get("observedTimeUnixNano"))
    attributes = _json_fields(item.get("attributes"))
    name = str(item.get("eventName") or attributes.get("event.name", ""))
    return Span(*ids, time, attributes, event=name, body=_json_value(item.get("body")))


def _json_fields(pairs: Any) -> dict[str, Any]:
    return {str(pair.get("key")): _json_value(pair.get("value")) for pair in pairs or ()}


def _json_value(value: Any) -> Any:
    for kind, inner in (value or {}).items():
        if kind == "arrayValue":
            return [_json_value(each) for each in inner.get("values", ())]
        if kind == "kvlistValue":
            return _json_fields(inner.get("values"))
        if kind in ("stringValue", "intValue", "doubleValue", "boolValue"):
            return inner
    return None


def _id(text: Any) -> str:
    """An id of zeros is none."""
    return str(text).lower() if text and str(text).strip("0") else ""


def _seconds(nanoseconds: Any) -> float | None:
    return int(nanoseconds or 0) / 1e9 or None
