"""Finding cases of a run by their text, category and result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from unicodedata import normalize

from driftwatch.records.attempts import Attempt
from driftwatch.records.cases import Case
from driftwatch.records.counts import CaseCounts, Counts


class Result(StrEnum):
    FAILED = "failed"
    WORSE = "worse"
    FLAKY = "flaky"
    ERRED = "erred"
    PASSED = "passed"

    @property
    def words(self) -> str:
        return _WORDS[self]

    def holds(self, case: CaseCounts, baseline: CaseCounts | None) -> bool:
        match self:
            case Result.FAILED:
                return case.failed > 0
            case Result.WORSE:
                now, before = case.tally.rate, baseline.tally.rate if baseline else None
                return now is not None and before is not None and now < before
            case Result.FLAKY:
                return case.passed > 0 and case.failed > 0
            case Result.ERRED:
                return case.errors > 0
            case Result.PASSED:
                return not (case.failed or case.errors)


_WORDS = {
    Result.FAILED: "failed at least once",
    Result.WORSE: "below their baseline",
    Result.FLAKY: "both passed and failed",
    Result.ERRED: "erred at least once",
    Result.PASSED: "passed every attempt",
}


@dataclass(frozen=True, slots=True)
class CaseFilter:
    text: str = ""  # each of its words must occur, in any letter case
    category: str = ""
    result: Result | None = None

    def __bool__(self) -> bool:
        return bool(self.text or self.category or self.result)

    def id_rank(self, case_id: str) -> tuple[bool, bool]:
        """Lowest for the id that was searched for, and then for ids that hold the text."""
        text, own = _plain(self.text), _plain(case_id)
        return own != text, text not in own

    def matching(
        self,
        counts: Counts,
        baseline: Counts,
        cases: Mapping[str, Case],
        attempts: Iterable[Attempt],
    ) -> set[str]:
        """The ids that match. The attempts are read only where there are words still to find."""
        words = set(_plain(self.text).split())
        unfound = {
            case_id: _without(words, [case_id, case.category, *_inputs(cases.get(case_id))])
            for case_id, case in counts.items()
            if self.category in ("", case.category)
            and (not self.result or self.result.holds(case, baseline.get(case_id)))
        }
        for attempt in attempts if any(unfound.values()) else ():
            if left := unfound.get(attempt.case_id):
                unfound[attempt.case_id] = _without(left, _texts_of(attempt))
        return {case_id for case_id, left in unfound.items() if not left}


def _without(words: set[str], texts: Iterable[str]) -> set[str]:
    text = _plain("\n".join(texts)) if words else ""
    return {word for word in words if word not in text}


def _plain(text: str) -> str:
    return normalize("NFKC", text).casefold()


def _inputs(case: Case | None) -> list[str]:
    return _strings([case.input, *(turn.input for turn in case.turns)]) if case else []


def _texts_of(attempt: Attempt) -> list[str]:
    replies = (attempt.reply.turns or (attempt.reply,)) if attempt.reply else ()
    calls = [[call.name, call.arguments] for reply in replies for call in reply.tool_calls]
    return [*attempt.grade.reasons, *(reply.text for reply in replies), *_strings(calls)]


def _strings(data: Any) -> list[str]:
    if isinstance(data, Mapping):
        data = list(data.values())
    if isinstance(data, list | tuple):
        return [text for each in data for text in _strings(each)]
    return [] if data is None else [str(data)]
