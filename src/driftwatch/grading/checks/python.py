"""The check that is a user's own function."""

import inspect
import math
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainValidator, ValidationInfo, WithJsonSchema, model_validator

from driftwatch.documents.fields import JsonData, Timeout
from driftwatch.documents.files import read_bytes
from driftwatch.documents.functions import call_function, function_file, load_function
from driftwatch.documents.tree import as_json
from driftwatch.grading.checks.base import (
    Better,
    CallingCheck,
    Finding,
    Project,
    UndecidedError,
    View,
    better_within,
)
from driftwatch.grading.checks.number import Amount
from driftwatch.records.digests import digest_of_bytes
from driftwatch.records.text import excerpt

_REASON_LENGTH = 300


@dataclass(frozen=True, slots=True)
class _Function:
    name: str
    source: str  # a digest of its file, or the name of its installed module
    call: Callable[..., Any]
    takes_call: bool
    file: Path | None


def _load(spec: str, root: Path) -> _Function:
    file = function_file(spec, root)
    if file and not file.resolve().is_relative_to(root.resolve()):
        raise ValueError(f"`{spec}` is outside the project folder; move it inside")
    function = load_function(spec, root)
    if not _takes(function, 1) and not _takes(function, 2):
        raise ValueError(f"`{spec}` must take (output) or (output, call)")
    module, _, name = spec.rpartition(":")
    # A checkout on Windows has other line ends, and must fit the same baseline.
    source = digest_of_bytes(read_bytes(file).replace(b"\r\n", b"\n")) if file else module
    return _Function(name, source, function, _takes(function, 2), file)


def _takes(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _function(spec: Any, info: ValidationInfo) -> _Function:
    if not isinstance(spec, str):
        raise ValueError("must name a function, like checks.py:my_check")
    project: Project = info.context["project"]  # type: ignore[index]
    function = project.once(_load, spec.strip())
    project.files.update(filter(None, [function.file]))
    return function


class Python(CallingCheck):
    """Your own function, such as checks.py:my_check, returns true, or a number within limits."""

    short = "function"
    function: Annotated[Any, PlainValidator(_function), WithJsonSchema({"type": "string"})]
    arguments: JsonData = None
    timeout: Timeout = 30
    min: Amount = None
    max: Amount = None

    @model_validator(mode="after")
    def _limits_in_order(self) -> Self:
        if self.better == "neither" and self.min > self.max:
            raise ValueError("`min` is above `max`; swap them")
        return self

    @property
    def better(self) -> Better | None:
        return better_within(self.min, self.max)

    def essence(self) -> Any:
        limits = [self.min, self.max] if self.better else []
        return [self.function.source, self.function.name, self.arguments, *limits]

    async def call(self, view: View, negated: bool) -> Finding:
        name = self.function.name
        given = await view.work(lambda: self._arguments(view))
        try:
            result = await call_function(self.function.call, *given, timeout=self.timeout)
        except AssertionError as error:
            return Finding(False, _reason(str(error) or f"an assertion failed{_where(error)}"))
        except TimeoutError:
            raise UndecidedError(f"{name} timed out; its limit is {self.timeout:g} s") from None
        except Exception as error:
            crash = f"{name} raised {type(error).__name__}{_where(error)}: {error}"
            raise UndecidedError(_reason(crash)) from None
        return self._finding(result)

    def _arguments(self, view: View) -> tuple[Any, ...]:
        """Copies, because the next check and the next attempt read the same data."""
        given = (view.value, self._call(view)) if self.function.takes_call else (view.value,)
        return deepcopy(given)

    def _call(self, view: View) -> dict[str, Any]:
        reply = view.reply
        return {
            "input": as_json(view.case.input),
            "text": reply.text,
            "answer": view.answer_of(reply.text),
            "reference": view.case.reference,
            "body": reply.body,
            "tool_calls": [{"name": c.name, "arguments": c.arguments} for c in reply.tool_calls],
            "diff": reply.diff,
            "trace": reply.trace,
            "context": list(reply.context),
            "sources": list(reply.sources),
            "arguments": {} if self.arguments is None else self.arguments,
        }

    def _finding(self, result: Any) -> Finding:
        name = self.function.name
        holds, score, reason = _parts(result)
        if score is not None and self.better:
            below = self.min is not None and score < self.min
            above = self.max is not None and score > self.max
            fact = f"{name} returned {score:g}"
            fact += f", below {self.min}" if below else f", above {self.max}" if above else ""
            fact += f": {reason}" if reason else ", and False" if holds is False else ""
            return Finding(holds is not False and not (below or above), _reason(fact), value=score)
        # A score with no limit, or a forgotten `return`, must not be taken for a verdict.
        if holds is None:
            wanted = "a number, True or False" if self.better else "True or False"
            hint = "" if score is None else "; to pass on a number, give the check `min` or `max`"
            raise UndecidedError(f"{name} returned {excerpt(repr(result), 60)}, not {wanted}{hint}")
        return Finding(holds, _reason(str(reason or f"{name} returned {holds}")), value=score)


def _parts(result: Any) -> tuple[bool | None, float | None, Any]:
    """The verdict, the number and the reason that a function returned."""
    holds, score, reason = result, result, None
    if isinstance(result, Mapping):
        holds, score, reason = result.get("pass"), result.get("score"), result.get("reason")
    elif isinstance(result, tuple) and len(result) == 2:
        holds, score, reason = result[0], result[0], result[1]
    is_verdict = type(holds).__name__ == "bool"  # NumPy has its own `bool`
    return bool(holds) if is_verdict else None, _finite(score), reason


def _finite(score: Any) -> float | None:
    if isinstance(score, bool) or not isinstance(score, Real | Decimal):
        return None
    with suppress(OverflowError, ValueError):
        if math.isfinite(number := float(score)):
            return number
    return None


def _where(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f" at {Path(frame.filename).name}:{frame.lineno}"


def _reason(text: str) -> str:
    return excerpt(text, _REASON_LENGTH)
