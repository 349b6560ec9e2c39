"""Damage in words, with examples."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from driftwatch.monitors.replies.damage.kinds import Kind, place_of, signs
from driftwatch.monitors.replies.damage.statistics import Known, counts, signs_of, stray_scripts
from driftwatch.records.attempts import Attempt
from driftwatch.records.messages import Fact, Sample
from driftwatch.records.text import plural, some

_EXAMPLES, _SHOWN = 3, 300  # the second in characters
_WORDS = {
    Kind.SCRIPT: "A stray script",
    Kind.LOOP: "A loop",
    Kind.CUT: "Cut at the token limit",
    Kind.EMPTY: "Empty",
    Kind.REFUSAL: "A refusal",
}


def headline(known: Known) -> str:
    return f"replies are damaged: {', '.join(_WORDS[kind].lower() for kind in known.reported)}"


def facts(known: Known) -> Iterator[Fact]:
    """They quote no reply."""
    for kind, reported in known.reported.items():
        now = counts(kind, known.past, reported)
        (tried, shown), usual = now.sum(axis=1), counts(kind, known.past, known.past)
        before, shown_before = usual[:, now[0] > 0].sum(axis=1)
        text = (
            f"{shown:.0f} of {tried:.0f} replies ({shown / tried:.0%}), "
            f"in {plural(int((now[1] > 0).sum()), 'case')}; "
            f"before, {shown_before:.0f} of {before:.0f}"
        )
        if kind is Kind.SCRIPT:
            found = (
                stray_scripts(known.past[case_id], sign)
                for case_id, own in reported.items()
                for sign in signs_of(kind, known.past[case_id], own)
            )
            text = f"{some(sorted(set(chain(*found))))} characters in {text}"
        yield Fact(_WORDS[kind], text)


def examples(known: Known, attempts: Sequence[Attempt], usual: Mapping[str, str]) -> list[Sample]:
    """Of different cases, and of each kind in turn. `usual` holds an earlier reply of a case."""
    by_kind: dict[Kind, dict[str, Sample]] = {kind: {} for kind in known.reported}
    for attempt in attempts:
        case_id, past = attempt.case_id, known.past.get(attempt.case_id)
        if not (attempt.reply and past):
            continue
        shown = signs(attempt.reply)
        for kind, found in by_kind.items():
            for sign in signs_of(kind, past, shown):
                if 2 * past.get(sign, 0) < max(past.values()):
                    text, why = _excerpt(kind, sign, shown[sign]), _WORDS[kind].lower()
                    before = usual.get(case_id)
                    found[case_id] = Sample(case_id, before and before[:_SHOWN], text, why)
    in_turn = chain(*zip_longest(*(found.values() for found in by_kind.values())))
    return list(filter(None, in_turn))[:_EXAMPLES]


def _excerpt(kind: Kind, sign: str, text: str) -> str:
    """The part that shows the damage."""
    start = 0
    if kind is Kind.SCRIPT:
        start = place_of(sign, text) - _SHOWN // 3
    elif kind in (Kind.LOOP, Kind.CUT):
        start = len(text) - _SHOWN
    return f"…{text[start:][:_SHOWN]}" if start > 0 else text[:_SHOWN]
