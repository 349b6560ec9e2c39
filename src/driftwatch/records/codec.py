"""Records to JSON data and back, by their type annotations.

pydantic would do this, but it refuses the lone surrogates that models produce. Fields that the
data lacks take their defaults and unknown ones are ignored, so a record may gain a field.
"""

from typing import Any, TypeVar

from cattrs.preconf.json import make_converter

SCHEMA_VERSION = 1  # of the JSON that commands and the API give

T = TypeVar("T")

_converter = make_converter(
    detailed_validation=False, unstruct_collection_overrides={frozenset: sorted, tuple: list}
)


def to_json(value: Any) -> Any:
    return _converter.unstructure(value)


def from_json(kind: type[T], data: Any) -> T:
    return _converter.structure(data, kind)
