"""JSONPath, for aiming a check at a field."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from driftwatch.documents.patterns import path_environment
from driftwatch.grading.values import shown

if TYPE_CHECKING:
    from jsonpath import JSONPath


@lru_cache(maxsize=4096)
def _compiled(path: str) -> "JSONPath":
    from jsonpath import JSONPath, JSONPathError

    try:
        query = path_environment(strict=True).compile(path)
    except (JSONPathError, RecursionError) as error:
        problem = str(error).partition("\n")[0]
        raise ValueError(
            f"{shown(path)} is not valid JSONPath ({problem}); write it like $.sources[0].id"
            " or $['odd name']"
        ) from None
    assert isinstance(query, JSONPath)  # strict syntax has no unions
    return query


def checked_path(path: str) -> str:
    """The path with its leading `$`, which may be left out; or ValueError."""
    path = path.strip()
    if not path.startswith("$"):
        path = f"${path}" if path.startswith((".", "[")) else f"$.{path}"
    _compiled(path)
    return path


def is_singular(path: str) -> bool:
    return _compiled(path).singular_query()


def matches(path: str, documents: list[Any]) -> list[Any]:
    """The values at the path, in the first document that has any."""
    # The library would parse a document that is a string once more.
    sources = (json.dumps(each) if isinstance(each, str) else each for each in documents)
    return next(filter(None, map(_compiled(path).findall, sources)), [])
