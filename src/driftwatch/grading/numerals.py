"""Reading the one number that a reply states, however a model writes it."""

import re
from decimal import Decimal
from typing import Any

from driftwatch.grading.checks.base import UnfitError
from driftwatch.grading.jsontext import MAX_PROSE_LENGTH
from driftwatch.grading.typography import plain
from driftwatch.grading.values import shown

# A comma groups thousands only before exactly three digits, so "3,5" is two numbers, not 35.
_NUMBER = re.compile(
    r"(?<![\w.])([-−][$€£]?)?"
    r"((?:(?:\d{1,3}(?:,\d{3}(?!\d))++|\d++)(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d{1,3})?)"
)
_BOXED = re.compile(r"\\boxed\s*+\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+")
_FRACTION = re.compile(r"(?<!\d)\\[dt]?frac\{(\d{1,20})\}\{([1-9]\d{0,19})\}")
# Each is applied in turn, and leaves a form that _NUMBER reads.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\{([,.])\}", r"\1"),  # LaTeX: 1{,}200
        (r"\\!|\\(?=[$%])", ""),
        (r"\\[,;: ]", " "),
        (r"(?<=\d) ?(?:\\times|\\cdot|[×x*·]) ?10\^[{(]?([-+]?\d{1,3})[})]?", r"e\1"),
        (r"(?:(?<=[^\W\d])|(?<=\}))\^\{?-?\d\}?", ""),  # a unit's power: m^2
        (r"\\(?:le|ge|lt|gt|ne)(?:q|qslant)?(?![a-z])|&[lg][te];", "≤"),  # any bound will do
        (r"[¼-¾⅐-⅞]", " 1/2"),  # 42½ is not 42
        (r"</?[a-zA-Z][^<>\n]{0,80}>|[-=]>|\n[ >]*>", " "),  # tags, arrows and block quotes
        (r"<([-$€£]*[\d,.]{1,40})>", r" \1 "),
    )
]
# 1 200 000, 1'200'000, and 12,00,000 as written in India.
_GROUPED = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:[ ']\d{3}){1,9}|\d{1,2}(?:,\d\d){1,9},\d{3})(?!\d)")
_DECORATION = r"[\s*_`$€£{(]*"
_BOUND_BEFORE = re.compile(
    r"(?:[<>!]=|[<>≤≥≦≧⩽⩾≠]|\b(?:(?:less|fewer|more|greater|higher|lower|larger|smaller|bigger"
    r"|longer|shorter) than(?: or equal to)?|at (?:least|most)|up to|over|under|above|below"
    rf"|exceeds?|exceeding|not|isn't)){_DECORATION}\Z",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"[*_%]*(?:\+(?!\S*\w)| (?:\w+ )?or (?:more|less|fewer|higher|lower|greater|above|below)\b)",
    re.IGNORECASE,
)
_LONGEST_BOUND = 40


def only_number(value: Any, exact: bool) -> Decimal:
    """The number, or UnfitError. `exact` reads digits alone, with no regard for notation."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(str(value))
    text = value if isinstance(value, str) else ""
    if len(text) > MAX_PROSE_LENGTH:
        raise UnfitError(f"{shown(value)} is too long to search for a number")
    text = text if exact else _in_plain_notation(text)
    numbers: set[Decimal] = set()
    stated = exact
    for found in _NUMBER.finditer(text):
        numbers.add(Decimal(("-" if found[1] else "") + found[2].replace(",", "")))
        if len(numbers) > 1:
            raise UnfitError(f"several numbers in {shown(value)}")
        stated = stated or not _is_bound(text, found)
    if not numbers:
        raise UnfitError(f"{shown(value)} is not a number")
    if not stated:
        raise UnfitError(f"{shown(value)} gives a bound, not the number")
    return numbers.pop()


def _in_plain_notation(text: str) -> str:
    text = plain(text.replace("\u2014", " "))  # an em dash is never a minus sign
    text = "; ".join(_BOXED.findall(text)) or text  # what stands outside a box is the working
    text = _RAISED.sub(lambda power: f"^{power[0].translate(_SUPERSCRIPT)}", text)
    text = _FRACTION.sub(lambda parts: f"{Decimal(parts[1]) / Decimal(parts[2]):f}", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _GROUPED.sub(lambda digits: re.sub(r"\D", "", digits[0]), text)


def _is_bound(text: str, number: re.Match[str]) -> bool:
    start, end = number.span()
    return bool(
        _BOUND_BEFORE.search(text, max(0, start - _LONGEST_BOUND), start)
        or _BOUND_AFTER.match(text, end, end + _LONGEST_BOUND)
    )
