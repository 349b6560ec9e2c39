"""JSON Schemas that reach no network, and whose patterns have a time limit."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from driftwatch.documents import patterns
from driftwatch.documents.yaml import read_tree
from driftwatch.grading.values import canonical, shown
from driftwatch.records.digests import digest_of
from driftwatch.records.text import excerpt


@dataclass(frozen=True, slots=True)
class Schema:
    digest: str
    validator: Any

    def problem(self, data: Any) -> str | None:
        """The first way in which the data does not fit. It can block."""
        from jsonschema.exceptions import best_match

        first = next(self.validator.iter_errors(data), None)
        if first is None:
            return None
        error = best_match([first])
        return excerpt(f"{error.json_path}: {error.message}", 200)


def read_schema(name: str, root: Path) -> Schema:
    path = root / name
    if not path.resolve().is_relative_to(root.resolve()):
        raise ValueError(f"{shown(name)} is outside the project folder; move it inside")
    if not path.is_file():
        raise ValueError(f"must be a JSON Schema or a file, and there is no file {shown(name)}")
    tree = read_tree(path)
    if not isinstance(tree, Mapping):
        raise ValueError(f"{shown(name)} must hold a JSON Schema, which is a mapping")
    return schema_of(tree)


def schema_of(tree: Mapping[str, Any]) -> Schema:
    """The schema, or ValueError."""
    return _compiled(json.dumps(canonical(tree), sort_keys=True))


@lru_cache(maxsize=1024)
def _compiled(text: str) -> Schema:
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for
    from referencing import Registry

    schema = json.loads(text)
    digest = digest_of(schema)
    if not isinstance(schema.get("$schema", ""), str):
        raise ValueError("`$schema` must be the address of a draft")
    draft: Any = validator_for(schema, default=Draft202012Validator)
    try:
        # With no format checker, since it would hold patterns to the narrower syntax of `re`.
        draft.check_schema(schema, format_checker=None)
    except SchemaError as error:
        problem = excerpt(error.message, 160)
        raise ValueError(f"not a valid JSON Schema at {error.json_path}: {problem}") from None
    if not schema.keys() & draft.VALIDATORS.keys():
        raise ValueError("the schema allows anything; give it `type`, `required` or `properties`")
    _prepare(schema, draft)
    return Schema(digest, _timed(draft)(schema, registry=Registry()))


def _prepare(schema: dict[str, Any], draft: Any) -> None:
    """Refuse now what would otherwise make an error of every attempt."""
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012, specification_with

    specification = specification_with(draft.ID_OF(draft.META_SCHEMA), default=DRAFT202012)
    root = specification.create_resource(schema)
    pending = [(root, Registry().resolver_with_root(root))]
    keywords: set[str] = set()
    seen: set[int] = set()
    while pending:
        resource, resolver = pending.pop()
        if not isinstance(part := resource.contents, dict) or id(part) in seen:
            continue
        seen.add(id(part))
        keywords |= part.keys()
        # On meeting this, jsonschema would go back to its own validator, with no time limit.
        part.pop("$schema", None)
        for pattern in (part.get("pattern", ""), *part.get("patternProperties", ())):
            patterns.compiled(pattern)
        try:
            referred = resolver.lookup(part.get("$ref", "#"))
        except Unresolvable:
            raise ValueError(
                f"`$ref` {shown(part['$ref'])} is not in this schema; put it under `$defs`"
            ) from None
        # A `$ref` can point at a place that no keyword leads to.
        pending.append((specification.create_resource(referred.contents), referred.resolver))
        pending += [(each, resolver.in_subresource(each)) for each in resource.subresources()]
    if {"patternProperties", "unevaluatedProperties"} <= keywords:
        raise ValueError(
            "`patternProperties` cannot be given a time limit beside `unevaluatedProperties`; "
            "use `additionalProperties`"
        )


@cache
def _timed(draft: Any) -> Any:
    """The draft's validator, with our search wherever it would use `re` on a user's pattern."""
    from jsonschema import ValidationError
    from jsonschema.validators import extend

    def pattern(validator: Any, wanted: str, data: Any, schema: Any) -> Iterator[Any]:
        if isinstance(data, str) and not patterns.search(wanted, data):
            yield ValidationError(f"{shown(data)} does not match {shown(wanted)}")

    def pattern_properties(validator: Any, wanted: Any, data: Any, schema: Any) -> Iterator[Any]:
        for each, inner in wanted.items():
            for key in _keys_matching(each, data):
                yield from validator.descend(data[key], inner, path=key, schema_path=each)

    def additional_properties(validator: Any, wanted: Any, data: Any, schema: Any) -> Any:
        known = dict(schema.get("properties", {}))
        for each in schema.get("patternProperties", ()):
            known |= dict.fromkeys(_keys_matching(each, data))
        return draft.VALIDATORS["additionalProperties"](
            validator, wanted, data, {"properties": known}
        )

    keywords = {
        "pattern": pattern,
        "patternProperties": pattern_properties,
        "additionalProperties": additional_properties,
    }
    return extend(draft, keywords)  # type: ignore[no-untyped-call]


def _keys_matching(pattern: str, data: Any) -> list[str]:
    keys = data if isinstance(data, dict) else ()
    return [key for key in keys if patterns.search(pattern, key)]
