"""What the config says of signals, and the rule that each of a watch's signals is held to."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from driftwatch.documents.fields import Model, parse_ratio
from driftwatch.grading.checks.base import Better
from driftwatch.records.signals import (
    BUILT_IN,
    COMPLETION_TOKENS,
    DOWN,
    PROMPT_TOKENS,
    TIMES,
    UP,
    SignalRule,
)

_SIDES = {"up": (UP,), "down": (DOWN,), "either": (UP, DOWN)}
_WORSE = {"higher": "down", "lower": "up", "neither": "either"}
_BUILT_IN_TOLERANCE, _CHECK_TOLERANCE = 0.3, 0.1
# Smaller changes are not reported, however large a share they are.
_LEAST_TO_PAGE = dict.fromkeys(TIMES, 0.01)
_LEAST_TO_NOTE = {**dict.fromkeys(TIMES, 0.25), PROMPT_TOKENS: 5.0, COMPLETION_TOKENS: 5.0}


def _parse_tolerance(value: Any) -> Fraction:
    """A time or a cost can more than double, so a percentage may be over 100."""
    if percentage := re.fullmatch(r"(\d{1,6}(?:\.\d{1,6})?)\s*%", str(value).strip()):
        return Fraction(percentage[1]) / 100
    try:
        return parse_ratio(value)
    except ValueError:
        raise ValueError("must be a share of the usual value, such as 30%, 0.3 or 150%") from None


_Tolerance = Annotated[
    Fraction, PlainValidator(_parse_tolerance), WithJsonSchema({"type": ["string", "number"]})
]


class SignalSettings(Model):
    tolerance: _Tolerance | None = None
    direction: Literal["up", "down", "either"] | None = None  # the change that is bad


NamedSignal = Annotated[
    SignalSettings,
    BeforeValidator(
        lambda value: {} if value is None else value, json_schema_input_type=SignalSettings | None
    ),
]


def signal_rules(
    named: Mapping[str, SignalSettings], measures: Mapping[str, Better]
) -> dict[str, SignalRule]:
    """For every built-in signal, and every check and criterion that gives a number."""
    rules = {}
    for name in dict.fromkeys((*BUILT_IN, *measures)):
        built_in = name in BUILT_IN
        tolerance = _BUILT_IN_TOLERANCE if built_in else _CHECK_TOLERANCE
        worse = "up" if built_in else _WORSE[measures[name]]
        if own := named.get(name):
            tolerance = tolerance if own.tolerance is None else float(own.tolerance)
            sides = _SIDES[own.direction or worse]
            rules[name] = SignalRule(name, tolerance, sides, _LEAST_TO_PAGE.get(name, 0))
        else:
            sides = _SIDES["either" if built_in else worse]
            rules[name] = SignalRule(
                name, tolerance, sides, _LEAST_TO_NOTE.get(name, 0), least_runs=2
            )
    return rules
