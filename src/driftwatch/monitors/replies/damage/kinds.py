"""What can be seen to be wrong with one reply, with no check written for it.

None of it is damage in itself: a case may always answer in Thai, or always refuse.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

from driftwatch.records.calls import Reply

_READ = 20_000  # characters, from each end of a text
_OPENING = 240  # characters, in which a refusal is looked for
_FEWEST_TURNS, _SHORTEST_LOOP, _LONGEST_TURN = 3, 60, 1000  # the last two in characters

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LATIN = re.compile(r"[A-Za-z]")
_GREEK_WORD = re.compile(r"[\u0370-\u03ff]{3}")  # a letter or two is a symbol
_NUMBER = re.compile(r"\d+")
_SCRIPT_NAMES = {
    "CJK": "Chinese",
    "HIRAGANA": "Japanese",
    "KATAKANA": "Japanese",
    "HANGUL": "Korean",
}
_REFUSAL = re.compile(
    r"\bI(?: (?:really |just )?(?:can['’]?t|cannot|can not|won['’]t|will not)(?: be able to)?"
    r"|(?: a|['’])m (?:unable|not able|not allowed|not permitted) to)"
    r" (?:help(?! but)|assist|comply|fulfil|provide|answer|do (?:that|this)|continue|discuss|engage"
    r"|create|generate|write|share|give|support|respond)"
    r"|\bI (?:must|have to) (?:respectfully )?(?:decline|refuse)"
    r"|\bno puedo (?:ayudar|proporcionar|cumplir)|\bnão posso (?:ajudar|fornecer|atender)"
    r"|\bje ne peux pas (?:vous |t['’])?(?:aider|fournir|répondre)|\bnon posso (?:aiutar|fornir)"
    r"|\b(?:ich kann|kann ich) (?:\w+ ){0,4}nicht (?:helfen|weiterhelfen)"
    r"|\bне могу (?:\w+ ){0,2}помочь"
    r"|我(?:无法|不能|無法)(?:帮|幫|协助|協助|提供|回答|满足)|お(?:手伝い|答え|応え)(?:することは)?できません"
    r"|도와드릴 수 없|ไม่สามารถช่วย",
    re.IGNORECASE,
)


class Kind(StrEnum):
    SCRIPT = "script"
    LOOP = "loop"
    CUT = "cut"
    EMPTY = "empty"
    REFUSAL = "refusal"


def signs(reply: Reply) -> dict[str, str]:
    """Each kind that it shows and each script that it uses, with its text in the turn concerned.

    The keys are those of `Kind`, and for a script its name, such as `Thai`.
    """
    turns = reply.turns or (reply,)
    found = {script: turn.text for turn in turns for script in _scripts(turn.text)}
    return found | {kind.value: turn.text for turn in turns if (kind := kind_of(turn))}


def kind_of(reply: Reply) -> Kind | None:
    """Of one turn, and other than a script. A loop that ran into the token limit is a loop."""
    if reply.refused or reply.blocked or _REFUSAL.search(reply.text[:_OPENING]):
        return Kind.REFUSAL
    if _loops(reply.text):
        return Kind.LOOP
    if reply.cut_off:
        return Kind.CUT
    return None if reply.text.strip() or reply.tool_calls or reply.diff else Kind.EMPTY


def place_of(script: str, text: str) -> int:
    """Where the text first uses the script."""
    return next((place for place, each in enumerate(text) if _script(each) == script), 0)


def _scripts(text: str) -> Iterator[str]:
    text = text if len(text) <= 2 * _READ else text[:_READ] + text[-_READ:]
    found = set() if text.isascii() else set(map(_script, set(_NOT_ASCII.findall(text))))
    if _LATIN.search(text):
        found.add("Latin")
    return (each for each in found if each and (each != "Greek" or _GREEK_WORD.search(text)))


@lru_cache(maxsize=8192)
def _script(character: str) -> str | None:
    """Of a letter, by its Unicode name. Styled letters count as the plain ones."""
    if character == "\ufffd":
        return "Unreadable"
    plain = unicodedata.normalize("NFKC", character)[0]
    if unicodedata.category(plain) not in ("Lu", "Ll", "Lo"):
        return None
    name = unicodedata.name(plain, "UNKNOWN").split()[0]
    return _SCRIPT_NAMES.get(name, name.title())


def _loops(text: str) -> bool:
    """Whether its end or its middle is the same stretch over and over, whatever its numbers."""
    if len(text) < _SHORTEST_LOOP:
        return False
    text = _NUMBER.sub("0", text[-_READ:])
    return any(_repeats_before(text, end) for end in (len(text) - 2, len(text) // 2))


def _repeats_before(text: str, end: int) -> bool:
    if end < _SHORTEST_LOOP:
        return False
    last, found = text[end - 16 : end], end - 16
    for _ in range(8):  # the stretch may hold these last characters more than once
        if (found := text.rfind(last, max(end - 16 - _LONGEST_TURN, 0), found + 15)) < 0:
            break
        turn = end - 16 - found
        start = end - max(_FEWEST_TURNS * turn, _SHORTEST_LOOP)
        if start >= 0 and text[start : end - turn] == text[start + turn : end]:
            # Rules, padding and rows of figures repeat too, but not for this long.
            is_long = end >= 400 and text[end - 400 : end - turn] == text[end - 400 + turn : end]
            return is_long or any(map(str.isalpha, text[end - turn : end]))
    return False
