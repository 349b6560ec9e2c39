"""Reading the one number that a reply states, however a model writes it."""

import re
from decimal import Decimal
from typing import Any

from driftwatch.grading.checks.base import UnfitError
from driftwatch.grading.jsontext import MAX_PROSE_LENGTH
from driftwatch.grading.typography import plain
from driftwatch.grading.values import shown

# A comma groups thousands only before exactly three digits, so "3,5" is never 35.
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

# Thai, Lao, Tibetan, Burmese, Khmer, Japanese, Chinese and Korean put no space before a number.
_UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3\u3005-\u9fff\uac00-\ud7a3"
)
_AFTER_A_WORD = re.compile(rf"(?<=[{_UNSPACED}])(?=[-−.$€£\d])")
_SMALL_UNITS = {"百": 100, "백": 100, "千": 1000, "천": 1000}
_LARGE_UNITS = {"万": 4, "萬": 4, "만": 4, "億": 8, "亿": 8, "억": 8, "兆": 12}  # powers of ten
# In 千克 and 百分点, kilogram and percentage point, the character is part of the unit's name.
_UNIT = "(?:百(?![分帕])|千(?![克米瓦卡焦赫帕伏])|兆(?![字瓦赫帕比])|만(?![큼에])|[백천万萬億亿억])"
_DIGITS = r"\d[\d,]{0,20}+(?:\.\d{1,20})?+"
_WITH_UNITS = re.compile(
    rf"(?<![\d.,])(?:{_DIGITS} ?{_UNIT}{{1,2}}(?: (?=\d))?){{1,8}}(?:{_DIGITS})?"
)
_OTHER_NOTATIONS: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("\u066b", "."),  # Arabic's decimal point,
        ("\u066c", ","),  # and its mark for thousands
        (r"(?:负|負|零下|マイナス|氷点下|영하|ลบ) ?(?=\d)", " -"),
        (r"(?:超过|超過|[多少大小高低][于於]|不到|不足|至少|最多|不是) ?(?=-?\d)", " ≤"),
        (r"(?<=\d)(?= ?\D{0,2}(?:以[上下内]|未満|이[상하]|미만))", " or more "),
        # 3,5 and 0,125 and 1.234,56 have a decimal comma; 1,200 and 1,2,3 have none.
        (
            r"(?<![\w.,])(\d{1,3}(?:\.\d{3}){1,9}),(?=\d++(?![,.]\d))",
            lambda n: n[1].replace(".", "") + ".",
        ),
        (r"(?<![\w.,])\d{1,3}(?:\.\d{3}){2,9}(?![,.]?\d)", lambda n: n[0].replace(".", "")),
        (r"(?<![\w.,])(0(?=,)|\d++(?!,\d{3}(?!\d))),(?=\d++(?![,.]\d))", r"\1."),
    )
]


def only_number(value: Any, exact: bool, revision: int) -> Decimal:
    """The number, or UnfitError. `exact` reads digits alone, with no regard for notation."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(str(value))
    text = value if isinstance(value, str) else ""
    if len(text) > MAX_PROSE_LENGTH:
        raise UnfitError(f"{shown(value)} is too long to search for a number")
    text = text if exact else _in_plain_notation(text)
    if revision >= 2:
        text = _AFTER_A_WORD.sub(" ", text)
        text = text if exact else _in_english_notation(text)
    text = text if exact else _GROUPED.sub(lambda digits: re.sub(r"\D", "", digits[0]), text)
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
    return text


def _in_english_notation(text: str) -> str:
    text = _WITH_UNITS.sub(_multiplied_out, text)
    for pattern, replacement in _OTHER_NOTATIONS:
        text = pattern.sub(replacement, text)
    return text


def _multiplied_out(written: re.Match[str]) -> str:
    """1億2千万 is 120000000: a large unit multiplies all that follows the larger one before it."""
    whole = group = last = Decimal(0)
    for part in re.findall(rf"{_DIGITS}|\S", written[0]):
        if part in _SMALL_UNITS:
            group, last = group + last * _SMALL_UNITS[part], Decimal(0)
        elif part not in _LARGE_UNITS:
            last = Decimal(part.replace(",", ""))
        elif group or last:
            whole += (group + last).scaleb(_LARGE_UNITS[part])
            group = last = Decimal(0)
        else:  # 3万亿
            whole = whole.scaleb(_LARGE_UNITS[part])
    return f"{(whole + group + last).normalize():f}"


def _is_bound(text: str, number: re.Match[str]) -> bool:
    start, end = number.span()
    return bool(
        _BOUND_BEFORE.search(text, max(0, start - _LONGEST_BOUND), start)
        or _BOUND_AFTER.match(text, end, end + _LONGEST_BOUND)
    )
