"""Records to JSON data and back, by their type annotations.

pydantic would do this, but it refuses the lone surrogates that models produce. Fields that the
data lacks take their defaults and unknown ones are ignored, so a record may gain a field.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from cattrs.cols import is_namedtuple, namedtuple_structure_factory
from cattrs.preconf.json import make_converter

SCHEMA_VERSION = 1  # of the JSON that commands and the API give

T = TypeVar("T")

_converter = make_converter(
    detailed_validation=False, unstruct_collection_overrides={frozenset: sorted, tuple: list}
)


def _reader_of_tuple(kind: Any) -> Callable[[Any, Any], Any]:
    """A named tuple is stored by position, so data from before its last fields is shorter."""
    read, size = namedtuple_structure_factory(kind, _converter), len(kind._fields)

    def padded(data: Any, _: Any) -> Any:
        if len(data) < size:
            data = [*data, *(to_json(kind._field_defaults[n]) for n in kind._fields[len(data) :])]
        return read(data, kind)

    return padded


_converter.register_structure_hook_factory(is_namedtuple, _reader_of_tuple)


def to_json(value: Any) -> Any:
    return _converter.unstructure(value)


def from_json(kind: type[T], data: Any) -> T:
    return _converter.structure(data, kind)
