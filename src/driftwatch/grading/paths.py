"""JSONPath, for aiming a check at a field."""

import json
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from driftwatch.documents.pattern_size import path_environment
from driftwatch.grading import patterns
from driftwatch.grading.values import shown

if TYPE_CHECKING:
    from jsonpath import JSONPath, JSONPathEnvironment


@cache
def _environment() -> "JSONPathEnvironment":
    from jsonpath.function_extensions import ExpressionType, FilterFunction

    class TimedSearch(FilterFunction):
        """Stands in for the library's `match` and `search`, which have no time limit."""

        arg_types = [ExpressionType.VALUE, ExpressionType.VALUE]  # noqa: RUF012
        return_type = ExpressionType.LOGICAL

        def __init__(self, form: str) -> None:
            self._form = form

        def __call__(self, text: object, pattern: object) -> bool:
            if not (isinstance(text, str) and isinstance(pattern, str)):
                return False
            return bool(patterns.search_blocking(self._form.format(pattern), text))

    environment = path_environment(strict=True)
    environment.function_extensions["match"] = TimedSearch(r"\A(?:{})\Z")
    environment.function_extensions["search"] = TimedSearch("{}")
    return environment


@lru_cache(maxsize=4096)
def _compiled(path: str) -> "JSONPath":
    from jsonpath import JSONPath, JSONPathError

    try:
        query = _environment().compile(path)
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


async def matches(path: str, documents: list[Any]) -> list[Any]:
    """The values at the path, in the first document that has any."""

    def find() -> list[Any]:
        # The library would parse a document that is a string once more.
        sources = (json.dumps(each) if isinstance(each, str) else each for each in documents)
        return next(filter(None, map(_compiled(path).findall, sources)), [])

    return find() if is_singular(path) else await patterns.off_the_loop(find)
