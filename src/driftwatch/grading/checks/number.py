"""The check on a number."""

import re
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import PlainValidator, WithJsonSchema, model_validator

from driftwatch.grading.checks.base import AnswerCheck, Finding, View
from driftwatch.grading.numerals import only_number
from driftwatch.grading.values import as_text, canonical, shown

_PLAIN = re.compile(r"[-+]?(?:\d{1,100}(?:\.\d{0,100})?|\.\d{1,100})(?:[eE][-+]?\d{1,2})?")


def _number(written: Any) -> int | float:
    text = as_text(written).strip()
    if not _PLAIN.fullmatch(text):
        raise ValueError("must be a number, written like 1200.5")
    number: int | float = int(text) if text.lstrip("+-").isdigit() else canonical(float(text))
    return number


def _tolerance(written: Any) -> int | float | str:
    text = as_text(written).strip()
    number = _number(text.removesuffix("%"))
    if number < 0:
        raise ValueError("must not be negative")
    return f"{number}%" if text.endswith("%") else number


_NUMERIC = WithJsonSchema({"type": ["number", "string"]})
Amount = Annotated[Any, PlainValidator(_number), _NUMERIC]


def _exact(number: Any) -> Decimal:
    """By its digits, so that 0.3 is within 0.1 of 0.2."""
    return Decimal(str(number))


class Number(AnswerCheck):
    """The reply is this number, within a tolerance, or lies from `min` to `max`."""

    value: Amount = None
    tolerance: Annotated[Any, PlainValidator(_tolerance), _NUMERIC] = 0
    min: Amount = None
    max: Amount = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        ranged = self.min is not None or self.max is not None
        if ranged == (self.value is not None) or (ranged and self.tolerance):
            raise ValueError(
                "takes either `value` with an optional `tolerance`, or `min` and `max`"
            )
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max`; swap them")
        return self

    def examine(self, view: View) -> Finding:
        found = only_number(view.value, self.exact, view.revision)
        stated = f"is {shown(str(found), 40)[1:-1]}"
        if self.min is not None and found < _exact(self.min):
            return Finding(False, f"{stated}, below {self.min}")
        if self.max is not None and found > _exact(self.max):
            return Finding(False, f"{stated}, above {self.max}")
        if self.value is not None and abs(found - _exact(self.value)) > self._margin():
            within = f" ± {self.tolerance}" if self.tolerance else ""
            return Finding(False, f"{stated}, not {self.value}{within}")
        return Finding(True, stated)

    def _margin(self) -> Decimal:
        if isinstance(self.tolerance, str):
            return abs(_exact(self.value)) * _exact(self.tolerance[:-1]) / 100
        return _exact(self.tolerance)
