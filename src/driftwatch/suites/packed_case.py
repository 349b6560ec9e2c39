"""A case that holds bulk data, kept as JSON text: as objects it takes many times the memory."""

import json
from dataclasses import fields
from typing import Any

from driftwatch.documents.limits import count_values
from driftwatch.records.cases import Case

_BULK = ("input", "metadata", "tool_results")
_FEWEST_VALUES = 30  # below this, the saving is not worth reading the JSON at each use


def _packed(name: str) -> Any:
    slot = getattr(Case, name)
    return property(
        lambda case: json.loads(slot.__get__(case)),
        lambda case, data: slot.__set__(case, json.dumps(data, separators=(",", ":"))),
    )


class _PackedCase(Case):
    __slots__ = ()
    input, metadata, tool_results = map(_packed, _BULK)
    __hash__ = Case.__hash__

    def __eq__(self, other: object) -> bool:
        """A dataclass equals only its own class, but packing changes no value."""
        names = (each.name for each in fields(Case) if each.compare)
        return isinstance(other, Case) and all(getattr(self, n) == getattr(other, n) for n in names)


def compact(case: Case) -> Case:
    """The same case, packed if that saves memory."""
    if sum(count_values(getattr(case, name)) for name in _BULK) < _FEWEST_VALUES:
        return case
    return _PackedCase(**{each.name: getattr(case, each.name) for each in fields(Case)})
