"""Logs and traces as services write them, and reading back what was stored."""

import json
from datetime import UTC, datetime, timedelta


def ago(**length):
    return (datetime.now(UTC) - timedelta(**length)).isoformat()


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def add(folder, records, name="log.jsonl"):
    (folder.root / name).write_text(lines(records))
    return folder.json("traffic", "add", name)


def exported(folder):
    return [json.loads(line) for line in folder.run("traffic", "export").stdout.splitlines()]


def talks(folder):
    return sorted([message["content"] for message in each["messages"]] for each in exported(folder))


def store_bytes(folder):
    return b"".join(path.read_bytes() for path in (folder.root / ".driftwatch").glob("*.db*"))


def chat(*texts):
    roles = ("user", "assistant")
    return [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]


def value(given):
    if isinstance(given, dict):
        return {"kvlistValue": {"values": attributes(given)}}
    if isinstance(given, list):
        return {"arrayValue": {"values": list(map(value, given))}}
    return {"intValue": str(given)} if isinstance(given, int) else {"stringValue": given}


def attributes(fields):
    return [{"key": name, "value": value(given)} for name, given in fields.items()]


def span(trace, number, fields, root=False):
    """Spans start in the order of their numbers."""
    start = int(datetime.now(UTC).timestamp() // 600 * 600 - 600 + trace % 500) * 10**9 + number
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": "" if root else "ff" * 8,
        "startTimeUnixNano": str(start + number * 10**6),
        "attributes": attributes(fields),
    }


def model_call(trace, number, asked, reply, **more):
    def parts(messages):
        said = ((m["role"], [{"type": "text", "content": m["content"]}]) for m in messages)
        return json.dumps([{"role": role, "parts": each} for role, each in said])

    fields = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": parts(chat(*asked)),
        "gen_ai.output.messages": parts([{"role": "assistant", "content": reply}]),
    }
    return span(trace, number, fields | more)


def batch(spans, service="bot", kind="Spans"):
    resource = {"attributes": attributes({"service.name": service})}
    items = {"spans" if kind == "Spans" else "logRecords": list(spans)}
    return {f"resource{kind}": [{"resource": resource, f"scope{kind}": [items]}]}
