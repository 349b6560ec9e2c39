"""Whether replies have changed: screen each run, confirm on fresh attempts, and see them return."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from operator import eq
from typing import Literal

from driftwatch.monitors.replies.reference import (
    FEWEST_REPLIES,
    CaseReference,
    Difference,
    Measure,
    Reference,
    Samples,
    Score,
    Scores,
    Sight,
    differences,
    p_lower,
    pooled,
    scored,
)
from driftwatch.monitors.replies.sketches import Sketch
from driftwatch.records.messages import Sample
from driftwatch.stats.inquiry import Plan

FEWEST_CASES = 3

_WINDOW = 4  # runs
_SCREEN_LEVEL = 0.02
_FRESH_LEVEL = 0.02  # what the fresh attempts must reach alone
_REST_LEVEL = 0.002  # what the cases that were not set aside must reach
_RETURN_SCREEN_LEVEL, _RETURN_LEVEL = 0.06, 0.0001
_LEAST_SIZE = 0.1
_ROUNDS = 2
_TESTS = _ROUNDS * len(Measure) * 2  # each is made on the last run, and on the window
_FRESH_A_CASE, _FRESH_IN_ALL = 3, 18  # the least of each, in a round
_WARY_RUNS = 24
_PAIRS_SHOWN = 3
_SHARED_START_SHOWN = 60  # characters


@dataclass(frozen=True, slots=True)
class Reported:
    """The replies since the last change that was reported."""

    reference: dict[str, CaseReference]
    scores: dict[str, list[Score]]  # against the approved reference
    at: datetime


@dataclass(frozen=True, slots=True)
class Known:
    """What the replies of the target, or of the judge, are known to be like."""

    approved: dict[str, CaseReference] = field(default_factory=dict)
    reported: Reported | None = None

    @property
    def current(self) -> dict[str, CaseReference]:
        return self.reported.reference if self.reported else self.approved

    def with_current(self, reference: dict[str, CaseReference]) -> "Known":
        if self.reported:
            return replace(self, reported=replace(self.reported, reference=reference))
        return replace(self, approved=reference)

    def sight(self, case_id: str) -> Sight:
        return self.current.get(case_id, _NEW).sight

    def learned(self, samples: Samples, fewest: int = FEWEST_REPLIES) -> "Known":
        """With these replies added to the cases that have too few to be compared."""
        new = {
            case_id: self.current.get(case_id, _NEW).learned(replies, fewest)
            for case_id, replies in samples.items()
            if replies and self.sight(case_id) is Sight.LEARNING
        }
        return self.with_current(self.current | new) if new else self

    def without(self, case_ids: Iterable[str]) -> "Known":
        gone, reported = set(case_ids), self.reported
        if reported:
            reference = {i: case for i, case in reported.reference.items() if i not in gone}
            scores = {i: own for i, own in reported.scores.items() if i not in gone}
            reported = replace(reported, reference=reference, scores=scores)
        approved = {i: case for i, case in self.approved.items() if i not in gone}
        return Known(approved, reported)

    def accepted(self) -> "Known":
        return Known(self.current)


@dataclass(frozen=True, slots=True)
class ScoredRun:
    at: datetime
    scores: dict[str, list[Score]]


@dataclass(frozen=True, slots=True)
class Recent:
    """A tier's last runs, scored against the current reference. Any change empties it."""

    runs: tuple[ScoredRun, ...] = ()
    wary_runs: int = 0  # for this many more, a suspicion needs as much evidence as a report


@dataclass(frozen=True, slots=True)
class Rules:
    chance: float  # of a false report, that one run may take
    fewest_cases: int = FEWEST_CASES
    fresh_only: bool = False  # the runs may raise a suspicion, but are no evidence


@dataclass(frozen=True, slots=True)
class Decision:
    outcome: Literal["changed", "restored", "not_suspected", "not_reproduced", "no_data"]
    known: Known
    onset_at: datetime | None = None
    difference: Difference | None = None
    pairs: tuple[Sample, ...] = ()  # of the cases that moved most

    @property
    def recent(self) -> Recent:
        """What the tier goes on from."""
        return Recent(wary_runs=_WARY_RUNS if self.outcome == "not_reproduced" else 0)


_NEW = CaseReference()


def observe(
    known: Known, recent: Recent, samples: Samples, at: datetime, rules: Rules
) -> tuple[Known, Recent, bool]:
    """Take in a run. The last value says whether to call `confirm`."""
    runs = (*recent.runs, ScoredRun(at, scored(known.current, samples)))
    after = Recent(runs[-_WINDOW:], max(recent.wary_runs - 1, 0))
    level = rules.chance if recent.wary_runs else _SCREEN_LEVEL
    if _suspected(known, after, level, rules) or seems_back(known, samples, rules):
        return known, after, True
    # A run that leaves the window with no suspicion shows how replies vary from run to run.
    for old in () if recent.wary_runs else runs[:-_WINDOW]:
        current = known.current
        grown = {i: current[i].with_scores(own) for i, own in old.scores.items() if i in current}
        known = known.with_current(current | grown)
    return known.learned(samples), after, False


def confirm(
    known: Known, recent: Recent, samples: Samples, at: datetime, rules: Rules
) -> Generator[Plan, Samples, Decision]:
    """`samples` are those of the run that was observed last."""
    evidence = _suspected(known, recent, _SCREEN_LEVEL, rules)
    back = seems_back(known, samples, rules)
    cases = list({**(evidence or {}), **(scored(known.approved, samples) if back else {})})
    if not cases:
        return Decision("not_suspected", known)
    each = max(_FRESH_A_CASE, -(-_FRESH_IN_ALL // len(cases)))
    fresh: Samples = {}
    for _ in range(_ROUNDS):
        fresh = pooled(fresh, (yield dict.fromkeys(cases, each)))
        if 2 * sum(bool(fresh.get(case_id)) for case_id in cases) <= len(cases):
            return Decision("no_data", known)
        if back and _is_back(known, fresh, _RETURN_LEVEL, rules):
            return Decision("restored", replace(known, reported=None))
        scores = scored(known.current, fresh)
        seen = {} if rules.fresh_only else evidence or {}
        if evidence and (found := _confirmed(known.current, seen, scores, rules)):
            # A second change can only be seen once there are enough of the new replies.
            new = pooled(fresh, samples)
            lacking = {i: n for i in cases if (n := FEWEST_REPLIES - len(new.get(i, ()))) > 0}
            new = pooled(new, (yield lacking) if lacking else {})
            return _changed(known, new, found, _onset(known, recent, found, rules) or at)
        hopeful = any(d.p < 0.2 for d in differences(known.current, scores, rules.fewest_cases))
        if not (evidence and hopeful) and not (back and seems_back(known, fresh, rules)):
            break
    return Decision("not_reproduced", known)


def _suspected(known: Known, recent: Recent, level: float, rules: Rules) -> Scores | None:
    """The scores that look changed: those of the last run, or else those of the whole window."""
    runs = [run.scores for run in recent.runs]
    for scores in (*runs[-1:], *([pooled(*runs)] if runs[1:] else [])):
        found = differences(known.current, scores, rules.fewest_cases)
        if any(each.p < level and each.size >= _LEAST_SIZE for each in found):
            return scores
    return None


def _confirmed(
    reference: Reference, seen: Scores, fresh: Scores, rules: Rules
) -> Difference | None:
    alone = differences(reference, fresh, rules.fewest_cases)
    shown = {each.measure for each in alone if each.p < _FRESH_LEVEL and each.size > 0}
    for each in differences(reference, pooled(seen, fresh), rules.fewest_cases):
        wide = each.size >= _LEAST_SIZE and each.p_of_rest < _REST_LEVEL
        if each.measure in shown and wide and each.p < rules.chance / _TESTS:
            return each
    return None


def seems_back(known: Known, samples: Samples, rules: Rules) -> bool:
    """Whether a reported change looks undone, before any fresh attempt."""
    return _is_back(known, samples, _RETURN_SCREEN_LEVEL, rules)


def _is_back(known: Known, samples: Samples, level: float, rules: Rules) -> bool:
    """Whether replies are nearer the approved ones than those reported, and no longer far."""
    if not known.reported:
        return False
    scores = scored(known.approved, samples)
    found = differences(known.approved, scores, rules.fewest_cases)
    return all(each.size < _LEAST_SIZE / 2 or each.p > 0.05 for each in found) and any(
        p_lower(scores, known.reported.scores, each.measure) < level for each in found
    )


def _onset(known: Known, recent: Recent, found: Difference, rules: Rules) -> datetime | None:
    """The first of the unbroken last runs that look changed."""
    onset = None
    for run in reversed(recent.runs):
        own = differences(known.current, run.scores, rules.fewest_cases)
        if not any(each.measure is found.measure and each.p < 0.05 for each in own):
            break
        onset = run.at
    return onset


def _changed(known: Known, new: Samples, found: Difference, onset: datetime) -> Decision:
    reference = {case_id: _NEW.learned(replies) for case_id, replies in new.items()}
    reported = Reported(reference, scored(known.approved, new), onset)
    shown = [case_id for case_id in found.moved if new.get(case_id)][:_PAIRS_SHOWN]
    pairs = tuple(_pair(i, known.current[i], new[i]) for i in shown)
    return Decision("changed", replace(known, reported=reported), onset, found, pairs)


def _pair(case_id: str, case: CaseReference, new: Sequence[Sketch]) -> Sample:
    """An old reply and the least alike new one, from a little before they part."""
    before, after = case.anchors[0].text, min(new, key=lambda each: case.score(each)[0] or 0).text
    same = sum(1 for _ in takewhile(bool, map(eq, before, after)))
    cut = 0 if before == after else before.rfind(" ", 0, max(same - _SHARED_START_SHOWN, 0)) + 1
    dots = "…" if cut else ""
    return Sample(case_id, dots + before[cut:], dots + after[cut:])
