"""A workbook's numbers, dates and booleans as text."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from driftwatch.documents.tree import Scalar

_EXCEL_DIGITS = 15
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
# How a control character is written in a workbook's XML.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# One piece of a number format: quoted text, an escape, a currency, a colour, padding, or a sign.
_FORMAT_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|(?P<unseen>\[[A-Za-z]+\d*\]|[_*].)|(?P<plain>General|.)",
    re.DOTALL,
)
_DIGITS = re.compile(r"(?P<whole>[#0,]*[#0])?(?:\.(?P<decimals>[#0]+))?")


def cell_text(value: Any, number_format: str) -> str:
    """The text of a cell. A number or a boolean is a Scalar, so its value is still at hand.

    Raises ValueError for a number that has lost digits, or whose format is not read.
    """
    if isinstance(value, bool):
        return Scalar("TRUE" if value else "FALSE", value)
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, date | time | timedelta):
        return _iso(value)
    text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), str(value))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _iso(value: date | time | timedelta) -> str:
    """ISO 8601, because how a date is shown depends on the computer that opens the workbook."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime):
        day = value.date().isoformat()
        return day if value.time() == time() else f"{day} {_iso(value.time())}"
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    return value.isoformat()


def _number(value: float, number_format: str) -> Scalar:
    if not abs(value) < 10**_EXCEL_DIGITS:
        raise ValueError(
            f"holds a number of over {_EXCEL_DIGITS} digits, which a spreadsheet rounds; "
            "format the cell as text, and type it again"
        )
    exact = Decimal(f"{value:.{_EXCEL_DIGITS}g}")  # 0.1 + 0.2 is 0.3, as in the spreadsheet
    if (text := _formatted(exact, number_format)) is None:
        raise ValueError(
            f"has the number format `{number_format[:40]}`, which is not read; "
            "format the cell as text, and type what it should say"
        )
    return Scalar(text, int(exact) if exact == int(exact) else float(exact))


def _formatted(number: Decimal, number_format: str) -> str | None:
    """The number as the cell shows it. None for fractions, conditions and other rare formats."""
    if number_format in ("General", "@"):
        return f"{number:f}"
    sections = _sections(number_format)
    # The sections are for positive numbers, negative numbers and zero.
    index = 1 if number < 0 else 2 if number == 0 else 0
    has_own_section = index < len(sections) and any(
        is_code and piece in ("0", "General") for piece, is_code in sections[index]
    )
    pieces = sections[index if has_own_section else 0]
    sign = "-" if number < 0 and not has_own_section else ""
    if ("General", True) in pieces and "[" not in (piece for piece, is_code in pieces if is_code):
        text = "".join(
            f"{abs(number):f}" if each == ("General", True) else each[0] for each in pieces
        )
        return f"{sign}{text}".strip()
    codes = "".join(piece for piece, is_code in pieces if is_code)
    digits = [at for at, (piece, is_code) in enumerate(pieces) if is_code and piece in "0#"]
    if not digits or re.search(r"[Ee?/@\[]|[0#],(?![0#])", codes):
        return None
    first = digits[0] - (digits[0] > 0 and pieces[digits[0] - 1] == (".", True))
    before, middle, after = (
        "".join(piece for piece, _ in part)
        for part in (pieces[:first], pieces[first : digits[-1] + 1], pieces[digits[-1] + 1 :])
    )
    shown = _digits(abs(number) * 100 ** codes.count("%"), middle)
    return shown and f"{sign}{before}{shown}{after}".strip()


def _sections(number_format: str) -> list[list[tuple[str, bool]]]:
    """The pieces of each section: their text, and whether each is a code and not literal text."""
    sections: list[list[tuple[str, bool]]] = [[]]
    for found in _FORMAT_PIECE.finditer(number_format[:255]):
        if found["plain"] == ";":
            sections.append([])
        elif found.lastgroup and found.lastgroup != "unseen":
            sections[-1].append((found[found.lastgroup], found.lastgroup == "plain"))
    return sections


def _digits(number: Decimal, pattern: str) -> str | None:
    if not (found := _DIGITS.fullmatch(pattern)):
        # Digits among other characters, as in the postcode format 00000-0000.
        places = len(re.findall("[0#]", pattern))
        figures = f"{number:f}".zfill(places)
        if len(figures) > places or "." in figures + pattern:
            return None
        each = iter(figures)
        return re.sub("[0#]", lambda _: next(each), pattern)
    whole_pattern, decimals_pattern = found["whole"] or "", found["decimals"] or ""
    rounded = number.quantize(Decimal(10) ** -len(decimals_pattern), context=_ROUNDING)
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = f"{int(whole):,}" if "," in whole_pattern else whole.zfill(whole_pattern.count("0"))
    decimals = decimals.rstrip("0").ljust(decimals_pattern.count("0"), "0")
    return f"{whole}.{decimals}" if decimals else whole
