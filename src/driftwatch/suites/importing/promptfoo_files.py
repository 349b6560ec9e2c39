"""What a promptfoo file points to: other files, `$ref` anchors and its own variables."""

import glob
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from driftwatch.documents.tree import Scalar, as_json
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import excerpt
from driftwatch.suites.fixtures import FixtureFiles
from driftwatch.suites.importing.conversion import NotCarriedError
from driftwatch.suites.importing.records import DOCUMENTS, Records, document_records

FILE = "file://"

_CODE = re.compile(r"\.([cm]?[jt]s|py|rb|go|sh)(:[\w.]+)?$|^(exec|package|python):")
_VARIABLE = re.compile(r"\{\{\s*([A-Za-z_]\w*(?:\.\w+)*)\s*\}\}")
_MARKUP = re.compile(r"\{[{%#]")
_LONGEST_FILLED = 1_000_000
_MOST_HOPS = 20


def is_file(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(FILE)


class References:
    def __init__(self, source: Path, root: Path, document: Any) -> None:
        self._source = source
        self._document = document
        self._files = FixtureFiles(root)

    def names(self, reference: str) -> list[str]:
        """The files that a path or a glob names."""
        name = reference.removeprefix(FILE).strip()
        shown = f"`{excerpt(reference, 100)}`"
        if _CODE.search(name):
            raise NotCarriedError(f"{shown} is code, and importing runs none")
        if "://" in name:
            raise NotCarriedError("it is remote, and importing fetches nothing; download it first")
        if not name.isprintable() or not name:
            raise NotCarriedError(f"{shown} is not the path of a file")
        if "*" not in name:
            return [name]
        if found := glob.glob(name, root_dir=self._source.parent, recursive=True):  # noqa: PTH207
            return sorted(found)
        raise NotCarriedError(f"{shown} matches no file")

    def path(self, name: str) -> Path:
        return self._source.parent / name

    def content(self, name: str) -> bytes:
        self.names(name)  # a glob may have matched code
        try:
            return self._files.read(name, self._source)
        except (LookupError, UserError) as error:
            raise NotCarriedError(str(error)) from None

    def text(self, name: str) -> str:
        try:
            return self.content(name).decode("utf-8-sig")
        except UnicodeDecodeError:
            problem = "is not UTF-8 text; save a table as CSV, or give a case an `input_file`"
            raise NotCarriedError(f"`{name}` {problem}") from None

    def records(self, reference: str) -> Records:
        try:
            return [
                record
                for name in self.names(reference)
                for record in document_records(self.text(name), self.path(name))
            ]
        except UserError as error:
            raise NotCarriedError(str(error.faults[0])) from None

    def value(self, reference: str) -> Any:
        """The data in a JSON or YAML file, or the text in another."""
        name, *others = self.names(reference)
        if others:
            raise NotCarriedError(f"`{excerpt(reference, 100)}` matches more than one file")
        if not name.lower().endswith(DOCUMENTS):
            return self.text(name).strip()
        items = [item for _, item in self.records(name)]
        is_list = len(items) != 1 or re.match(r"\s*(\[|- )", self.text(name))
        return items if is_list else items[0]

    def followed(self, value: Any, place: Place) -> tuple[Any, Place]:
        """What a `$ref` within the config points to, and where that is."""
        for _ in range(_MOST_HOPS):
            if not (isinstance(value, dict) and "$ref" in value):
                return value, place
            pointer, value = str(value["$ref"]), self._document
            try:
                for step in pointer.removeprefix("#/").split("/"):
                    key = step.replace("~1", "/").replace("~0", "~")
                    value = value[int(key) if isinstance(value, list) else key]
            except (LookupError, ValueError, TypeError):
                problem = f"`$ref: {excerpt(pointer, 100)}` points to nothing in this file"
                raise NotCarriedError(problem) from None
            place = Place(self._source, getattr(value, "line", None))
        raise NotCarriedError("its `$ref` goes round in a circle")


def filled(template: str, variables: Mapping[str, Any]) -> str:
    """The text with each plain `{{ name }}` filled in. Any other markup would have to be run."""
    if not _MARKUP.search(template):
        return template
    if _MARKUP.search(_VARIABLE.sub("", template)):
        raise NotCarriedError("it is a template that does more than name a variable")
    parts = _VARIABLE.split(template)
    length = 0
    for index in range(1, len(parts), 2):
        parts[index] = _spelled(parts[index], variables)
        if (length := length + len(parts[index])) > _LONGEST_FILLED:
            raise NotCarriedError("filled in, it is over the limit of a million characters")
    return "".join(parts)


def filled_throughout(value: Any, variables: Mapping[str, Any]) -> Any:
    """Data with each text in it filled in."""
    if isinstance(value, Mapping):
        return {key: filled_throughout(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [filled_throughout(item, variables) for item in value]
    return filled(value, variables) if isinstance(value, str) else value


def _spelled(name: str, variables: Mapping[str, Any]) -> str:
    value: Any = variables
    for key in name.split("."):
        if not isinstance(value, Mapping) or value.get(key) is None:
            raise NotCarriedError(f"it uses `{excerpt(name, 80)}`, which is not among the `vars`")
        value = value[key]
    is_text = isinstance(value, str) and not isinstance(value, Scalar)
    return str(value) if is_text else json.dumps(as_json(value), ensure_ascii=False)
