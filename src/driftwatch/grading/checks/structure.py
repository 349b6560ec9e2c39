"""Checks on a reply's JSON and its cited sources."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, PlainValidator, ValidationInfo, WithJsonSchema

from driftwatch.grading import paths, schemas
from driftwatch.grading.checks.base import (
    AnswerCheck,
    Check,
    Finding,
    Flag,
    Project,
    Text,
    View,
    listed,
)
from driftwatch.grading.jsontext import parse_json
from driftwatch.grading.values import as_text, canonical, plain_data, same, shown


class IsJson(Check):
    """The whole reply is JSON, with no code fence or prose."""

    value: Flag = True

    def examine(self, view: View) -> Finding:
        try:
            if isinstance(view.value, str):
                parse_json(view.value)
        except ValueError:
            wrapped = not view.aimed and view.written
            problem = "has a code fence or prose round its JSON" if wrapped else "is not JSON"
            return Finding(not self.value, f"{problem}: {shown(view.value)}", malformed=True)
        return Finding(self.value, "is JSON")


def _schema(written: Any, info: ValidationInfo) -> schemas.Schema:
    if isinstance(written, Mapping):
        return schemas.schema_of(written)
    if not isinstance(written, str):
        raise ValueError("must be a JSON Schema, or the name of a file that holds one")
    project: Project = info.context["project"]  # type: ignore[index]
    name = written.removeprefix("file:").removeprefix("//")
    schema = project.once(schemas.read_schema, name)
    project.files.add(project.root / name)
    return schema


class JsonSchema(AnswerCheck):
    """The reply's JSON fits this schema, given in place or as a file."""

    takes_mapping = True
    linear = False
    value: Annotated[Any, PlainValidator(_schema), WithJsonSchema({"type": ["object", "string"]})]

    @classmethod
    def is_long_form(cls, argument: Any) -> bool:
        return isinstance(argument, Mapping) and argument.keys() == {"value", "exact"}

    def essence(self) -> Any:
        return [self.value.digest, "exact"] if self.exact else self.value.digest

    def examine(self, view: View) -> Finding:
        problem = self.value.problem(view.data)
        return Finding(problem is None, problem or "fits the schema")


class JsonPath(AnswerCheck):
    """This path matches something in the reply's JSON."""

    aims = False
    linear = False
    value: Annotated[Text, AfterValidator(paths.checked_path)]

    def examine(self, view: View) -> Finding:
        if found := paths.matches(self.value, view.documents):
            return Finding(True, f"{self.value} matches {shown(found[0])}")
        return Finding(False, f"{self.value} matches nothing in {shown(view.documents[0])}")


def _allowed(written: Any) -> Any:
    if isinstance(written, str) and written.startswith("$"):
        return paths.checked_path(written)
    if written is None:
        raise ValueError("must be a list, `context`, or a path such as $.chunks[*].id")
    if written == "context":
        return "context"
    # Sources are ids, which are the same whether a service writes them as text or as numbers.
    return [as_text(each) if isinstance(each, str | int) else each for each in listed(written)]


class SubsetOf(AnswerCheck):
    """Every cited source is in this list, in the retrieved `context`, or at this path."""

    linear = False
    value: Annotated[Any, PlainValidator(_allowed), WithJsonSchema({"type": ["array", "string"]})]

    def examine(self, view: View) -> Finding:
        cited = self._spelled(_flat(view.value) if view.aimed else _sources(view))
        if self.value == "context":
            among = "the retrieved context"
            passages = self._spelled(list(view.reply.context))
            strays = [each for each in cited if not _named(as_text(each), passages)]
        else:
            allowed = canonical(self.value)
            if isinstance(allowed, str):
                allowed = _flat(paths.matches(allowed, view.documents))
            allowed = self._spelled(allowed)
            among = shown(allowed)
            texts = {as_text(each) for each in allowed}
            strays = [
                each
                for each in cited
                if as_text(each) not in texts and not any(same(each, other) for other in allowed)
            ]
        if strays:
            return Finding(False, f"cites {shown(strays)}, not in {among}")
        return Finding(True, f"cites {shown(cited)}, all in {among}")

    def _spelled(self, items: list[Any]) -> list[Any]:
        return items if self.exact else list(map(plain_data, items))


def _flat(value: Any) -> list[Any]:
    return [] if value is None else [item for each in listed(value) for item in listed(each)]


def _sources(view: View) -> list[Any]:
    """Where the target picks none out, a `sources` field counts, or the check could never fail."""
    if view.reply.sources:
        return list(view.reply.sources)
    documents = (each for each in [view.reply.body, *view.written] if isinstance(each, dict))
    return _flat(next((each["sources"] for each in documents if "sources" in each), None))


def _named(source: str, passages: list[str]) -> bool:
    """As a whole name: neither `doc-1` nor `doc` is named by `doc-12`."""
    holders = [passage for passage in passages if source.strip() and source in passage]
    name = rf"(?<!\w)(?<!\w[-.]){re.escape(source)}(?![-.]?\w)"
    return any(source == passage or re.search(name, passage) for passage in holders)
