"""Validating a tree against a model, with faults that name file, line and remedy."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from driftwatch.documents.limits import MOST_FAULTS_IN_A_FILE
from driftwatch.documents.tree import locate
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt

M = TypeVar("M", bound=BaseModel)

_MAPPING = "must be a mapping of `key: value` lines"
_WORDING = {
    "missing": "is required",
    "union_tag_not_found": "needs a `kind`",
    "model_type": _MAPPING,
    "model_attributes_type": _MAPPING,
    "dict_type": _MAPPING,
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "string_type": "must be text",
    "int_parsing": "must be a whole number",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
}


def validate(model: type[M], tree: Any, place: Place, root: Path | None = None) -> M:
    """The model, or a UserError with every fault. Paths in it start from `root`."""
    try:
        return model.model_validate(tree, context={"root": root or place.file.parent})
    except ValidationError as error:
        raise UserError(faults_of(error, model, tree, place)) from None


def faults_of(
    error: ValidationError, model: type[BaseModel], tree: Any, place: Place
) -> list[Fault]:
    faults = (
        Fault(
            _describe(detail, model, _written(tree, detail)),
            place.at(locate(tree, detail["loc"]) or place.line),
        )
        for detail in error.errors(include_input=False, include_url=False)[:MOST_FAULTS_IN_A_FILE]
    )
    return sorted(dict.fromkeys(faults), key=lambda fault: (fault.place and fault.place.line) or 0)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to end a message with, where one of the known words is close."""
    close = get_close_matches(word.lower()[:100], list(known), n=1, cutoff=0.7)
    return f"; did you mean `{close[0]}`?" if close else ""


def _written(tree: Any, detail: ErrorDetails) -> list[str]:
    """The error's path without the steps that pydantic adds for unions."""
    steps, missing = [], detail["type"] == "missing"
    for step in detail["loc"][:-1] if missing else detail["loc"]:
        in_list = isinstance(tree, list) and isinstance(step, int) and step < len(tree)
        if in_list or (isinstance(tree, dict) and step in tree):
            steps.append(excerpt(str(step), 80))
            tree = tree[step]
    return [*steps, str(detail["loc"][-1])] if missing else steps


def _describe(detail: ErrorDetails, model: type[BaseModel], path: list[str]) -> str:
    if detail["type"] == "extra_forbidden" and path:
        *parents, key = path
        where = f" in {'.'.join(parents)}" if parents else ""
        known = set(_keys(model, set())) - {key}
        return f"unknown key `{key}`{where}{did_you_mean(key, sorted(known))}"
    if detail["type"] == "union_tag_invalid":
        kinds = detail["ctx"]["expected_tags"].replace("'", "")
        return f"{'.'.join(path)}.kind must be one of {kinds}"
    message = _WORDING.get(detail["type"]) or (
        detail["msg"].removeprefix("Value error, ").replace("Input should", "must", 1)
    )
    if not path:
        return message
    return f"{'.'.join(path)}{' ' if message.startswith(('must', 'is ')) else ': '}{message}"


def _keys(annotation: Any, seen: set[type]) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if annotation not in seen:
            seen.add(annotation)
            for name, field in annotation.model_fields.items():
                yield field.alias or name
                yield from _keys(field.annotation, seen)
    else:
        for argument in get_args(annotation):
            yield from _keys(argument, seen)
