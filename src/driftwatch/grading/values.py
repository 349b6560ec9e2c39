"""Comparing JSON values, and quoting them in reasons."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from driftwatch.documents.tree import as_json
from driftwatch.grading.typography import plain
from driftwatch.records.text import excerpt


def shown(value: Any, length: int = 80) -> str:
    if isinstance(value, str):
        # Both ends are all that an excerpt keeps, and a reply can run to megabytes.
        ends = (
            value if len(value) <= 4 * length else f"{value[: 2 * length]} … {value[-2 * length :]}"
        )
        return f'"{excerpt(ends, length)}"'
    return excerpt(json.dumps(value, ensure_ascii=False), length)


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(as_text, value))
    return str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def canonical(tree: Any) -> Any:
    """Plain JSON data with one spelling for each number, so that 3.0 has the digest of 3."""
    if isinstance(tree, Mapping):
        return {str(key): canonical(value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [canonical(item) for item in tree]
    value = as_json(tree)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def same(first: Any, second: Any) -> bool:
    """Equality as JSON has it: unlike in Python, true is not 1."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    return isinstance(first, bool) == isinstance(second, bool) and bool(first == second)


def plain_data(data: Any) -> Any:
    """JSON data with each of its texts in plain typography. Keys stay as they are."""
    if isinstance(data, dict):
        return {key: plain_data(value) for key, value in data.items()}
    if isinstance(data, list):
        return [plain_data(item) for item in data]
    return plain(data) if isinstance(data, str) else data


def is_choice(wanted: Any) -> bool:
    return isinstance(wanted, Mapping) and wanted.keys() == {"one_of"}


def wanted_fields(tree: Any) -> Any:
    """What `differences` takes, or ValueError."""
    if is_choice(tree) and not (isinstance(tree["one_of"], list | tuple) and tree["one_of"]):
        raise ValueError("`one_of` must be a list of one or more values")
    if isinstance(tree, Mapping):
        return {str(key): wanted_fields(value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [wanted_fields(item) for item in tree]
    return canonical(tree)


def differences(wanted: Any, found: Any, where: str = "") -> Iterator[str]:
    """Each way in which `found` lacks what is wanted. Fields that nobody asked for are ignored."""
    label = where or "the JSON"
    if is_choice(wanted):
        if all(any(differences(option, found)) for option in wanted["one_of"]):
            yield f"{label} is {shown(found)}, not one of {shown(wanted['one_of'])}"
    elif isinstance(wanted, dict) and isinstance(found, dict):
        for key, value in wanted.items():
            inner = f"{where}.{excerpt(key, 40)}" if where else excerpt(key, 40)
            if key in found:
                yield from differences(value, found[key], inner)
            else:
                yield f"{inner} is missing"
    elif isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found):
        for index, (item, other) in enumerate(zip(wanted, found, strict=True)):
            yield from differences(item, other, f"{where}[{index}]")
    elif not same(wanted, found):
        yield f"{label} is {shown(found)}, not {shown(wanted)}"
