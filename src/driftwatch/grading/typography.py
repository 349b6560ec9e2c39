"""Comparing text by how it looks: a curly apostrophe is an apostrophe, and a space is a space."""

import re
import unicodedata

_REPLACEMENTS = {
    "": "\u00ad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff",  # invisible
    "'": "\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201a\u201b\u2032",
    '"': "\u00ab\u00bb\u02ba\u201c\u201d\u201e\u201f\u2033",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58",
    "\n": "\u0085\u2028\u2029",
}
_PLAIN_FORM = {character: plain for plain, each in _REPLACEMENTS.items() for character in each}
# NFKC makes spaces, ligatures and full-width forms plain. It would also turn 10² into 102,
# so superscripts, subscripts and fractions are left out of it.
_NORMALIZED = re.compile("[^\u00b2\u00b3\u00b9\u00bc-\u00be\u2070-\u209f\u2150-\u215f]+")

_BY_CODE = re.compile(r"\\[xuUN0]|(?i:ascii)|[ !]-~")
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W_])(?<!\\.)[\u2019\u00a0\u2009\u202f](?=[^\W_])")


def plain(text: str) -> str:
    """The text with one form of each space, quote, dash and accented letter."""
    text = text.replace("\r\n", "\n")
    if text.isascii():
        return text
    for special, replacement in _PLAIN_FORM.items():
        text = text.replace(special, replacement)
    return _NORMALIZED.sub(lambda part: unicodedata.normalize("NFKC", part[0]), text)


def is_about_typography(wanted: str) -> bool:
    """True of a special character alone: a check that bans em dashes does not ban hyphens."""
    return not any(map(str.isalnum, wanted)) and plain(wanted) != wanted and not _is_emoji(wanted)


def _is_emoji(text: str) -> bool:
    return any(unicodedata.category(character) == "So" for character in text)


def plain_pattern(pattern: str) -> str | None:
    """The regular expression to try on plain text. None if it names characters by their codes."""
    if _BY_CODE.search(pattern):
        return None
    composed = unicodedata.normalize("NFC", pattern)
    return _BETWEEN_LETTERS.sub(lambda found: plain(found[0]), composed)
