"""The kinds of value that settings share. Validate with `context={"root": project folder}`."""

import re
import unicodedata
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    SecretStr,
    ValidationInfo,
    WithJsonSchema,
)

from driftwatch.documents.files import read_text
from driftwatch.documents.tree import as_json
from driftwatch.records.faults import Place, UserError

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_SPAN = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*(ms|s|m|h|d|w)\s*")
_NUMBER = r"(\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})"
_RATIO = re.compile(rf"{_NUMBER}\s*(?:(%)|/\s*([1-9]\d{{0,8}}))?")


class Model(BaseModel):
    """The base of all that users write: unknown keys are refused, and errors quote no values."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        defer_build=True,
        allow_inf_nan=False,
    )


def parse_duration(value: Any) -> float:
    """Seconds, from a number of them or from text such as `90s`, `1h30m` or `7d`."""
    text = str(value).strip()
    if re.fullmatch(r"\d{1,9}(\.\d+)?", text):
        return float(text)
    if not text or _SPAN.sub("", text):
        raise ValueError("must be a length of time, such as 500ms, 60s, 15m, 4h or 30d")
    return sum(float(amount) * _UNITS[unit] for amount, unit in _SPAN.findall(text))


def parse_ratio(value: Any) -> Fraction:
    found = _RATIO.fullmatch(str(value).strip())
    if found:
        ratio = Fraction(found[1].replace(",", ".")) / (100 if found[2] else int(found[3] or 1))
        if ratio <= 1:
            return ratio
    raise ValueError("must be a ratio from 0 to 1, written like 92%, 0.92 or 33/36")


def check_url(url: str) -> str:
    """An address left unfilled by a variable passes: the part that needs it says so."""
    parts = urlsplit(url)
    if "${" not in url and (parts.scheme not in ("http", "https") or not parts.hostname):
        raise ValueError("must be an address that starts with http:// or https://")
    return url


def composed(name: str) -> str:
    """The one spelling of a name whose accents can be part of a letter or characters after it."""
    return unicodedata.normalize("NFC", name)


def _check_secret_url(url: SecretStr) -> SecretStr:
    return SecretStr(check_url(url.get_secret_value().strip()))


def _in_project(path: Path, info: ValidationInfo) -> Path:
    root: Path = (info.context or {}).get("root", Path())
    return root / path.expanduser()


def _above_zero(seconds: float) -> float:
    if seconds <= 0:
        raise ValueError("must be longer than 0")
    return seconds


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


_TEXT_OR_NUMBER = WithJsonSchema({"type": ["string", "number"]})

Duration = Annotated[float, PlainValidator(parse_duration), _TEXT_OR_NUMBER]
Timeout = Annotated[Duration, AfterValidator(_above_zero)]
Ratio = Annotated[Fraction, PlainValidator(parse_ratio), _TEXT_OR_NUMBER]
Label = Annotated[str, _TEXT_OR_NUMBER]  # text that is often typed as a number, such as a version
CategoryName = Annotated[str, AfterValidator(composed)]
Url = Annotated[str, AfterValidator(check_url)]
SecretUrl = Annotated[SecretStr, AfterValidator(_check_secret_url)]
ProjectPath = Annotated[Path, AfterValidator(_in_project)]
JsonData = Annotated[Any, BeforeValidator(as_json)]
TextList = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_list),
    WithJsonSchema({"type": ["array", "string"], "items": {"type": ["string", "number"]}}),
]


def read_secret(value: SecretStr | None, file: Path | None) -> str | None:
    """A secret given in place or in a file. The file is read each time, so it can be rotated."""
    if file is None:
        return value.get_secret_value().strip() if value else None
    if secret := read_text(file).strip():
        return secret
    raise UserError("the file is empty; it should hold a secret", Place(file))
