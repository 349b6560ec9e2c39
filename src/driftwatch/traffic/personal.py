"""Finding personal data in text, and putting stand-ins of the same form in its place.

A stand-in is derived from a keyed hash of the value, so one value always gets the same one.
Names and addresses are found only where the log has a field that holds them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from ipaddress import ip_address
from typing import Any

from driftwatch.traffic import stand_ins

# Not \w: Chinese and Thai put no space before an address or a number.
_LETTER = "A-Za-zÀ-ɏͰ-ӿ"
_START, _END = rf"(?<![{_LETTER}\d_])", rf"(?![{_LETTER}\d_])"
_GAP = r"[ \u00a0\u202f.\-\u2010-\u2013]"

_EMAIL = re.compile(
    rf"(?<![{_LETTER}\d._%+-])[{_LETTER}\d._%+-][{_LETTER}\d._%+'-]{{0,80}}(?:[@＠]|%40)"
    rf"(?:[{_LETTER}\d-]{{1,63}}\.){{1,8}}[{_LETTER}]{{2,24}}"
)
_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?"
    r"|(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|A[KS]IA[A-Z\d]{16}|AIza[\w-]{30,}"
    r"|(?:[spr]k|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|hf|gsk|whsec|npm)[-_]"
    r"(?=[\w-]{0,60}[\dA-Z])[\w-]{16,}"
    r"|(?=\w{0,40}[a-z])(?=\w{0,40}[A-Z])(?=\w{0,40}\d)[A-Za-z\d]{32,})",
    re.ASCII,
)
_NAMED_SECRET = re.compile(
    r"(?:(?:pass(?:word|code|wort)|pwd|secret|token|api[ _-]?key)[\"']?(?: is:? | ?[:=] ?)[\"']?"
    r"|bearer )(?P<value>(?=[^\s\"']{0,80}[\d@#$%*_])[^\s\"'&,;]{5,}[^\s\"'&,;.?])"
    r"|\b(?:pin|cvv|cvc)(?: is |:? )(?P<code>\d{3,6})\b",
    re.I,
)
_IBAN = re.compile(
    rf"{_START}[A-Za-z]{{2}}\d\d(?:[ \u00a0-]?[A-Za-z0-9]{{4}}){{2,7}}"
    rf"(?:[ \u00a0-]?[A-Za-z0-9]{{1,3}})?{_END}"
)
_IP = re.compile(
    rf"(?<![{_LETTER}\d.])(?:\d{{1,3}}\.){{3}}\d{{1,3}}(?!\.?\d)"
    rf"|{_START}(?:[0-9A-Fa-f]{{0,4}}:){{2,7}}[0-9A-Fa-f]{{1,4}}{_END}"
)
_CARD = re.compile(
    rf"(?<![\d+])(?:\d{{12,19}}|\d{{4}}({_GAP}{{1,3}})"
    r"(?:\d{4}\1\d{4}\1\d{1,4}(?:\1\d{3}(?![\d/]))?|\d{6}\1\d{4,5}))(?!\d)"
)
_NATIONAL_ID = re.compile(
    rf"(?<![{_LETTER}\d_-])(?:\d{{3}}([- ])\d\d\1\d{{4}}"  # United States
    r"|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"  # United Kingdom
    r"|(?:\d|[XYZ])\d{7}-?[A-Z]"  # Spain
    r"|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]"  # Italy
    r"|\d{3}\.\d{3}\.\d{3}-\d\d"  # Brazil
    r"|[A-Z]{5}\d{4}[A-Z]"  # India
    r"|\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]"  # China
    rf")(?![{_LETTER}\d_]|-\d)"
)
_NAMED_ID = re.compile(
    r"(?i:\b(?:ssn|social security|national (?:id|insurance)|passport|driver'?s? licen[cs]e"
    r"|tax id|id card|aadhaa?r|bsn|cpf|dni|pesel|personnummer|steuer-?id)\b)[^\d\n.?]{0,20}?"
    r"\b(?P<value>[A-Z]{0,3}\d(?:[ .-]?\d|[A-Z]){5,19})"
)
_PHONE = re.compile(
    rf"(?<![{_LETTER}\d_#$€£¥/-])(?<!\d[.,:])(?:\(?[+＋] ?|\()?\d"
    rf"(?:(?:\){_GAP}?|{_GAP}?\(|{_GAP}| ?[/-] ?)?\d){{5,16}}"
    rf"(?:(?= ?(?:x|ext\.? ?)\d)|(?![{_LETTER}\d_]|[.,:-]\d))"
)
_NO_PHONE = re.compile(
    r"(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d(?: .*)?|[0-3]?\d[-./][0-3]?\d[-./](?:19|20)?\d\d"
    r"(?:(?: | ?- ?).*)?|(?:19|20)\d\d ?[-/–] ?(?:19|20)\d\d|\d+\.\d+|(?:\d{1,3}\.){3}\d\d?"
)
_LOOKS_DIALLED = re.compile(r"\(?[+＋].*|.*\(.*|0\d{9,12}|1[3-9]\d{9}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[ .\u00a0\u202f]\d{3})+")

# What the words around a number say that it is.
SAYS_REFERENCE = re.compile(
    r"(?:\b(?:order|invoice|ticket|tracking|ref|reference|booking|parcel|transaction|case|sku|"
    r"isbn|serial|version|bestellung|bestellnummer|commande|pedido)|订单号?|注文番号)"
    r"(?:\W{0,3}(?:number|no|nr|id|code|is|was|ist|是|は))*\W{0,3}$|(?:#|[$€£¥]|EUR|USD|GBP) ?$",
    re.I,
)
_SAYS_MONEY = re.compile(r" ?(?:[$€£¥%円元]|(?:eur|usd|gbp|dollar|pound|kr|rub))", re.I)
_SAYS_CARD = re.compile(r"card|visa|amex|\bcc\b|karte|carte|tarjeta|卡|カード", re.I)
_AFTER_CARD = re.compile(r"card\W*$", re.I)  # as in `card #`
_SAYS_IBAN = re.compile("iban", re.I)
_SAYS_PHONE = re.compile(
    r"phone|\bcall|\btel|\bmobil|\bcell|\bfax|whatsapp|\bsms|\btext|\breach|\bcontact|\bdial"
    r"|\bring|\bmy (?:new )?number|\bmessage|\bhandy|\btél|电话|手机|電話|телефон",
    re.I,
)
_SECRET_WORDS = ("pass", "pwd", "secret", "token", "key", "bearer", "pin", "cv")
_TOKEN = re.compile(r"\w+(?:[-.]\w+)*")
_DIGIT = re.compile(r"\d")
_MANY_DIGITS = re.compile(r"\d(?:\D{0,3}\d){5}")
_SEPARATORS = dict.fromkeys(map(ord, " \u00a0\u202f()+.-"))
_NO_ONE = {"anonymous", "guest", "unknown", "user", "customer", "none", "null", "default", "test"}
_ALSO_WORDS = {"will", "may", "mark", "bill", "can", "van", "the", "grant", "long", "page", "new"}

Found = Iterator[tuple[int, int, Callable[[str, int], str]]]


def keyed(secret: bytes, *parts: str) -> int:
    """A hash of 63 bits, which fits a database's integer."""
    joined = "\0".join(parts).encode(errors="replace")
    return int.from_bytes(blake2b(joined, digest_size=8, key=secret).digest()) >> 1


def person_hash(secret: bytes, value: str) -> str:
    """The same for a value however it is spaced or capitalised."""
    plain = value.translate(_SEPARATORS)
    plain = plain if plain.isdecimal() else " ".join(value.casefold().split())
    return f"{keyed(secret, 'person', plain):016x}"


def names_someone(value: str) -> bool:
    return bool(value.strip()) and value.casefold() not in _NO_ONE


class Scrubber:
    """For one conversation. `known` are the values of its log's user fields.

    `earlier` are the `hashes` from its earlier lines or spans, whose values are not at hand.
    """

    def __init__(self, secret: bytes, known: Iterable[str] = (), earlier: Iterable[str] = ()):
        self._secret = secret
        self._known = [form for value in known for form in _forms(value)]
        # The `person_hash` of each value to replace, and of each that was replaced.
        self.hashes = {person_hash(secret, value) for value, _ in self._known}
        self._earlier = set(earlier) - self.hashes

    def text(self, text: str, *, only_known: bool = False) -> str:
        found = [*(() if only_known else _by_form(text)), *self._by_value(text)]
        if not found:
            return text
        taken, chosen = bytearray(len(text)), []
        for start, end, make in found:  # where two overlap, the one found first holds
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                chosen.append((start, end, make))
        pieces, done = [], 0
        for start, end, make in sorted(chosen, key=lambda each: each[0]):
            hashed = person_hash(self._secret, text[start:end])
            self.hashes.add(hashed)
            pieces += [text[done:start], make(text[start:end], int(hashed, 16))]
            done = end
        return "".join([*pieces, text[done:]])

    def data(self, value: Any) -> Any:
        """JSON data with each of its texts scrubbed, and each number that is personal."""
        if isinstance(value, dict):
            return {key: self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        if isinstance(value, str | int) and (scrubbed := self.text(str(value))) != str(value):
            return scrubbed
        return value

    def _by_value(self, text: str) -> Found:
        known, lower = list(self._known), text.lower()
        for word in sorted(set(_TOKEN.findall(text))) if self._earlier else ():
            is_ordinary = word.islower() and _may_be_a_word(word)
            if not is_ordinary and person_hash(self._secret, word) in self._earlier:
                known += _forms(word)
        for value, make in known:
            if value.lower() in lower:
                flags = 0 if _may_be_a_word(value) else re.I
                for found in re.finditer(f"{_START}{re.escape(value)}{_END}", text, flags):
                    yield *found.span(), make


def _may_be_a_word(name: str) -> bool:
    return len(name) < 3 or name.lower() in _ALSO_WORDS


def _forms(value: str) -> list[tuple[str, Callable[[str, int], str]]]:
    """A name is replaced word by word, so that `Jane` alone gets the stand-in it has in full."""
    if not names_someone(value) or len(value) > 200 or len(value) < 2 + value.islower():
        return []
    words = value.replace(",", " ").split()
    if _DIGIT.search(value) or not re.sub("['’.-]", "", "".join(words)).isalpha():
        return [(value, stand_ins.same_form)] if len(value) > 3 else []
    parts = [word for word in words if len(word) > 2 or (len(word) == 2 and word.istitle())]
    return [(each, stand_ins.name) for each in (parts or [value])]


def _by_form(text: str) -> Found:
    """Most texts hold nothing, so each search is made only after a quick look for its signs."""
    if "@" in text or "%40" in text or "＠" in text:
        yield from ((*found.span(), stand_ins.email) for found in _EMAIL.finditer(text))
    if "-----" in text or max(map(len, text.split()), default=0) > 18:
        yield from ((*found.span(), stand_ins.key) for found in _KEY.finditer(text))
    if any(map(text.lower().__contains__, _SECRET_WORDS)):
        for found in _NAMED_SECRET.finditer(text):
            yield *found.span(found.lastgroup or 0), stand_ins.same_form
    digits = len(_DIGIT.findall(text))
    if (digits > 3 and text.count(".") > 2) or (digits and text.count(":") > 1):
        for found in _IP.finditer(text):
            if _is_address(found[0]) and not _before(found, SAYS_REFERENCE):
                yield *found.span(), stand_ins.address
    if digits > 5:
        yield from _ibans(text)
        yield from _numbers(text) if _MANY_DIGITS.search(text) else ()


def _numbers(text: str) -> Found:
    for found in _NAMED_ID.finditer(text):
        yield *found.span("value"), stand_ins.national_id
    for found in _NATIONAL_ID.finditer(text):
        if not _before(found, SAYS_REFERENCE):
            yield *found.span(), stand_ins.national_id
    for found in _CARD.finditer(text):
        if length := _card_length(found):
            yield found.start(), found.start() + length, stand_ins.card
    for found in _PHONE.finditer(text):
        if _is_phone(found):
            yield *found.span(), stand_ins.phone


def _before(found: re.Match[str], words: re.Pattern[str]) -> bool:
    return bool(words.search(found.string, max(found.start() - 40, 0), found.start()))


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return len(text) > 6 and any(map(str.isdigit, text))  # `a::b` is more likely code


def _ibans(text: str) -> Found:
    for found in _IBAN.finditer(text):
        # The pattern may have taken the next words for more groups.
        ends = [word.end() for word in re.finditer(r"[A-Za-z0-9]+", found[0]) if word.end() >= 15]
        valid = [end for end in ends if stand_ins.iban_remainder(found[0][:end]) == 1]
        if not valid and _before(found, _SAYS_IBAN):  # mistyped
            valid = [end for end in ends if found[0][end - 1].isdigit()]
        if valid:
            yield found.start(), found.start() + valid[-1], stand_ins.iban


def _card_length(found: re.Match[str]) -> int:
    """How much of the match is a card's number. A security code may follow it."""
    whole = found[0]
    is_reference = _before(found, SAYS_REFERENCE) and not _before(found, _AFTER_CARD)
    for number in (whole, whole[:-3].rstrip(found[1] or "")) if found[1] else (whole,):
        digits = stand_ins.digits_of(number)
        usual = len(digits) in (15, 16) and digits[0] in "3456"
        if stand_ins.luhn_sum(digits) == 0 and (usual or not is_reference):
            return len(number)
    mistyped = _before(found, _SAYS_CARD) or (found[1] and len(stand_ins.digits_of(whole)) == 16)
    return len(whole) if mistyped and not is_reference else 0


def _is_phone(found: re.Match[str]) -> bool:
    number, groups = found[0], re.findall(r"\d+", found[0])
    digits = sum(map(len, groups))
    if digits > 15 or _NO_PHONE.fullmatch(number) or _SAYS_MONEY.match(found.string, found.end()):
        return False
    if _before(found, SAYS_REFERENCE):
        return number.startswith("+")
    if _before(found, _SAYS_PHONE):
        return digits >= 7 or len(groups) > 2
    if _LOOKS_DIALLED.fullmatch(number):
        return digits >= 8
    if len(groups) == 2:
        return digits in (10, 11) or (digits > 7 and number.startswith("0"))
    return len(groups) > 2 and 8 <= digits <= 13 and not _THOUSANDS.fullmatch(number)
