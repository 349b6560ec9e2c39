"""Reading a check as its author wrote it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from driftwatch.documents.tree import as_json, locate
from driftwatch.documents.validation import did_you_mean, faults_of
from driftwatch.grading.checks.base import Check, Project, listed
from driftwatch.grading.checks.kinds import KINDS
from driftwatch.grading.clauses import Clause, Conditional
from driftwatch.grading.embedder import Embedder
from driftwatch.grading.paths import checked_path
from driftwatch.records.cases import Rule
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt

MAX_NAME_LENGTH = 100
_MOST_KNOWN = 200

_KEYS = [prefix + kind for kind in (*KINDS, "when") for prefix in ("", "not_")]
_BESIDE = ("name", "path", "then")


class RuleReader:
    def __init__(self, root: Path, embedder: Embedder | None = None) -> None:
        self._project = Project(root, embedder)
        self._known: dict[str, Clause] = {}  # cases that have the same check share one clause

    @property
    def files(self) -> set[Path]:
        """The project's files that the checks read so far have named."""
        return self._project.files

    def read(self, rules: Iterable[Rule]) -> tuple[Clause, ...]:
        """The clauses, or a UserError with the faults of all of them."""
        return self._all(((rule.spec, rule.place) for rule in rules), aimed=False)

    def _all(self, specs: Iterable[tuple[Any, Place | None]], aimed: bool) -> tuple[Clause, ...]:
        clauses: list[Clause] = []
        faults: list[Fault] = []
        for spec, place in specs:
            try:
                written = json.dumps([aimed, spec, as_json(spec)], default=str)
                clause = self._known.pop(written, None) or self._clause(spec, place, aimed)
                clauses.append(self._known.setdefault(written, clause))
                if len(self._known) > _MOST_KNOWN:
                    del self._known[next(iter(self._known))]
            except UserError as error:
                faults += error.faults
            except ValueError as error:
                faults.append(Fault(str(error), place))
        if faults:
            raise UserError(faults)
        return tuple(clauses)

    def _clause(self, spec: Any, place: Place | None, aimed: bool) -> Clause:
        key = _key_of(spec)
        kind, argument = key.removeprefix("not_"), spec[key]
        name, negated = _name(spec.get("name"), key), key != kind
        path = _path(spec["path"]) if "path" in spec else None
        aimed = aimed or path is not None
        if kind == "json_path" and _is_path_rule(argument):
            inner = self._clause(_path_rule(argument, path), place, aimed)
            return replace(inner, name=name, negated=inner.negated != negated)
        if kind == "when":
            when, then = (self._part(spec, part, place, aimed) for part in (key, "then"))
            return Clause(name, kind, Conditional(when, then), negated, path)
        if path and not KINDS[kind].aims:
            raise ValueError(f"`{key}` reads no field of the reply; remove its `path`")
        return Clause(name, kind, self._check(key, argument, place, aimed), negated, path)

    def _part(self, spec: Any, key: str, place: Place | None, aimed: bool) -> tuple[Clause, ...]:
        if not spec.get(key):
            raise ValueError("`when` and `then` each need a check, such as {contains: text}")
        # A rule in a CSV cell counts its lines from the cell, not from the top of the file.
        inner = place and place.at(max(locate(spec, [key]) or 0, place.line or 0) or None)
        return self._all(((each, inner) for each in listed(spec[key])), aimed)

    def _check(self, key: str, argument: Any, place: Place | None, aimed: bool) -> Check:
        model = KINDS[key.removeprefix("not_")]
        long_form = model.is_long_form(argument)
        context = {"project": self._project, "aimed": aimed}
        try:
            fields = argument if long_form else {model.short: argument}
            return model.model_validate(fields, context=context)
        except ValidationError as error:
            written = dict(argument) if long_form else None
            faults = faults_of(error, model, written, Place(self._project.root))
            raise UserError(Fault(f"`{key}`: {each.message}", place) for each in faults) from None


def _key_of(spec: Any) -> str:
    if not isinstance(spec, Mapping):
        raise ValueError("a check must be written as `kind: argument`, such as `contains: text`")
    keys = [str(key) for key in spec if key not in _BESIDE]
    if unknown := [key for key in keys if key not in _KEYS]:
        raise ValueError(f"unknown check `{excerpt(unknown[0], 60)}`{_hint(unknown[0], keys)}")
    if "then" in spec and not {"when", "not_when"} & set(keys):
        raise ValueError("`then` needs a `when` beside it")
    if not keys:
        raise ValueError("the check has no kind; add one, such as `contains: text`")
    if len(keys) > 1:
        raise ValueError(f"`{keys[0]}` and `{keys[1]}` are in one check; list each by itself")
    return keys[0]


def _hint(unknown: str, keys: list[str]) -> str:
    for key in keys:
        model = KINDS.get(key.removeprefix("not_"))
        if model and unknown in model.model_fields:
            return f"; an option goes inside its check: `{key}: {{{model.short}: …, {unknown}: …}}`"
    if unknown == "type":
        return "; write `contains: text`, not `type` and `value`, or run `driftwatch cases import`"
    return did_you_mean(unknown, [*_KEYS, *_BESIDE]) or f"; the checks are {', '.join(KINDS)}, when"


def _name(name: Any, default: str) -> str:
    if name is None:
        return default
    text = str(name).strip() if isinstance(name, str | int | float) else ""
    if not (0 < len(text) <= MAX_NAME_LENGTH and text.isprintable()):
        raise ValueError(f"a check's `name` must be one line of 1 to {MAX_NAME_LENGTH} characters")
    return text


def _path(path: Any) -> str:
    if not isinstance(path, str):
        raise ValueError("`path` must be JSONPath, such as $.answer")
    return checked_path(path)


def _is_path_rule(argument: Any) -> bool:
    return isinstance(argument, Mapping) and argument.keys() != {"value", "exact"}


def _path_rule(argument: Mapping[str, Any], outer_path: str | None) -> Mapping[str, Any]:
    """`json_path: {path: P, equals: V}` is another spelling of `{path: P, equals: V}`."""
    if "path" not in argument or outer_path:
        raise ValueError("`json_path` takes a path, or a mapping of one `path` and a check")
    if len(argument) == 1:
        return {"json_path": _path(argument["path"])}
    return {"equals" if key == "value" else key: value for key, value in argument.items()}


def check_schema() -> dict[str, Any]:
    """The JSON Schema of one check. It holds no `$ref`, so it can be set into any other schema."""
    nested = {"type": ["object", "array"], "description": "A check, or a list of checks."}
    properties: dict[str, Any] = {
        "name": {"type": ["string", "number"], "description": "Its name in reports and bars."},
        "path": {"type": "string", "description": "JSONPath of the field to check."},
        **dict.fromkeys(("when", "not_when", "then"), nested),
    }
    for kind, model in KINDS.items():
        long_form = model.model_json_schema()
        forms = [long_form["properties"][model.short], long_form]
        if kind == "json_path":
            forms[1] = {**long_form, "required": ["value", "exact"]}
            forms.append({"type": "object", "required": ["path"]})
        described = {"description": long_form["description"], "anyOf": forms}
        properties[kind] = properties[f"not_{kind}"] = described
    return {
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        "oneOf": [{"required": [key]} for key in _KEYS],
        "dependentRequired": {"when": ["then"], "not_when": ["then"]},
    }
