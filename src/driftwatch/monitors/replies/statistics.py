"""Whether replies have changed: screen each run, confirm on fresh attempts, and see them return."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from driftwatch.monitors.replies.description import Description, described
from driftwatch.monitors.replies.differences import Comparison, Difference, Measure
from driftwatch.monitors.replies.reference import (
    FEWEST_REPLIES,
    CaseReference,
    Reference,
    Samples,
    Sight,
    compared,
    pooled,
    without_text,
)
from driftwatch.monitors.replies.rounds import ROUNDS, plan_of_round
from driftwatch.monitors.replies.sketches import Sketch
from driftwatch.stats.exact import p_higher
from driftwatch.stats.inquiry import Plan

FEWEST_CASES = 3

_WINDOW = 3  # runs
_SCREEN_LEVEL = 0.01
_FRESH_LEVEL = 0.05  # what the fresh attempts must reach alone
_HOPEFUL_LEVEL = 0.15  # what the first of them must reach, for more to be made
_RETURN_SCREEN_LEVEL, _RETURN_LEVEL = 0.02, 0.001
_PLAINLY_ALIKE, _UNLIKE = 0.1, 0.002  # levels, against replies that may have come back
_WARY_RUNS = 24


@dataclass(frozen=True, slots=True)
class Reported:
    """The replies since the last change that was reported."""

    reference: dict[str, CaseReference]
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
            reported = replace(reported, reference=reference)
        approved = {i: case for i, case in self.approved.items() if i not in gone}
        return Known(approved, reported)

    def accepted(self) -> "Known":
        return Known(self.current)


@dataclass(frozen=True, slots=True)
class SketchedRun:
    at: datetime
    replies: dict[str, list[Sketch]]


@dataclass(frozen=True, slots=True)
class Recent:
    """A tier's last runs. Any change of the reference empties it."""

    window: tuple[SketchedRun, ...] = ()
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
    description: Description | None = None

    @property
    def recent(self) -> Recent:
        """The state that the tier's next run starts with."""
        return Recent(wary_runs=_WARY_RUNS if self.outcome == "not_reproduced" else 0)


_NEW = CaseReference()


def observe(
    known: Known, recent: Recent, samples: Samples, at: datetime, rules: Rules
) -> tuple[Known, Recent, bool]:
    """Take in a run. The last value says whether to call `confirm`."""
    replies = {i: without_text(own) for i, own in compared(known.current, samples).items()}
    runs = (*recent.window, SketchedRun(at, replies))
    after = Recent(runs[-_WINDOW:], max(recent.wary_runs - 1, 0))
    level = rules.chance if recent.wary_runs else _SCREEN_LEVEL
    if _suspected(known, after, level, rules) or seems_back(known, samples, rules):
        return known, after, True
    # A run that leaves the window with no suspicion shows how replies vary from run to run.
    for old in () if recent.wary_runs or rules.fresh_only else runs[:-_WINDOW]:
        current = known.current
        grown = {i: current[i].learned(own) for i, own in old.replies.items() if i in current}
        known = known.with_current(current | grown)
    return known.learned(samples), after, False


def confirm(
    known: Known, recent: Recent, samples: Samples, at: datetime, rules: Rules
) -> Generator[Plan, Samples, Decision]:
    """`samples` are those of the run that was observed last."""
    evidence = _suspected(known, recent, _SCREEN_LEVEL, rules)
    could_be_back = compared(known.approved, samples) if known.reported else {}
    back = seems_back(known, samples, rules)
    if not (evidence or back):
        return Decision("not_suspected", known)
    cases = list({**(evidence or {}), **could_be_back})
    fresh: Samples = {}
    for size in ROUNDS:
        fresh = pooled(fresh, (yield plan_of_round(cases, size)))
        if 2 * sum(bool(fresh.get(case_id)) for case_id in cases) <= len(cases):
            return Decision("no_data", known)
        new = pooled(samples, fresh)
        if could_be_back and is_like(known.approved, fresh if rules.fresh_only else new, rules):
            is_clear = size == ROUNDS[-1] or is_like(known.approved, fresh, rules, _PLAINLY_ALIKE)
            if is_clear and _left_reported(known, new, _RETURN_LEVEL, rules):
                return Decision("restored", replace(known, reported=None))
            if _left_reported(known, fresh, _HOPEFUL_LEVEL, rules):
                continue
            break
        seen = {} if rules.fresh_only else evidence or {}
        together = Comparison(known.current, pooled(seen, fresh), rules.fewest_cases)
        alone = list(together.differences(fresh, taught=True))
        if evidence and (found := _confirmed(list(together.differences()), alone, rules)):
            new = fresh if rules.fresh_only else new
            # A second change can only be seen once there are enough of the new replies.
            lacking = {i: n for i in cases if (n := FEWEST_REPLIES - len(new.get(i, ()))) > 0}
            new = pooled(new, (yield lacking) if lacking else {})
            onset = _onset(known, recent, found, rules) or at
            reported = Reported({i: _NEW.learned(own) for i, own in new.items() if own}, onset)
            description = described(known.current, new, found)
            return Decision("changed", replace(known, reported=reported), onset, description)
        if not (evidence and any(each.reaches(_HOPEFUL_LEVEL) for each in alone)):
            break
    return Decision("not_reproduced", known)


def _suspected(known: Known, recent: Recent, level: float, rules: Rules) -> Samples | None:
    """The replies that look changed: those of the last run, or else those of the whole window."""
    runs = [run.replies for run in recent.window]
    window = pooled(*runs)
    comparison = Comparison(known.current, window, rules.fewest_cases)
    for replies in (*runs[-1:], *([window] if runs[1:] else [])):
        found = comparison.differences(None if replies is window else replies)
        if any(each.reaches(level) for each in found):
            return replies
    return None


def _confirmed(found: list[Difference], fresh: list[Difference], rules: Rules) -> Measure | None:
    """The first measure by which the replies differ, and the fresh ones among them do alone."""
    # Each measure is tried in each round, and on the last run or on the window.
    level = rules.chance / (max(len(found), 1) * len(ROUNDS) * 2)
    proven = {each.measure for each in found if each.reaches(level)}
    shown = (each for each in fresh if each.measure in proven and each.reaches(_FRESH_LEVEL))
    return next((each.measure for each in shown), None)


def seems_back(known: Known, samples: Samples, rules: Rules) -> bool:
    """Whether a reported change looks undone, before any fresh attempt."""
    return (
        known.reported is not None
        and is_like(known.approved, samples, rules, _RETURN_SCREEN_LEVEL)
        and _left_reported(known, samples, _RETURN_SCREEN_LEVEL, rules)
    )


def is_like(reference: Reference, samples: Samples, rules: Rules, level: float = _UNLIKE) -> bool:
    """Whether they can be compared, and show no difference."""
    found = list(Comparison(reference, samples, rules.fewest_cases).differences())
    return bool(found) and not any(each.reaches(level) for each in found)


def _left_reported(known: Known, samples: Samples, level: float, rules: Rules) -> bool:
    """Whether they differ from the reported replies, or fewer are far from the approved ones."""
    reported = {i: known.current[i].replies for i in samples if i in known.current}
    both = Comparison(known.approved, pooled(reported, samples), rules.fewest_cases)
    far = [(pool.far[pool.usual :].tolist(), len(samples[i])) for i, pool in both.wording.items()]
    if p_higher((own[-count:], own[:-count]) for own, count in far if count) < level:
        return True
    found = Comparison(known.current, samples, rules.fewest_cases).differences()
    return any(each.reaches(level) for each in found)


def _onset(known: Known, recent: Recent, measure: Measure, rules: Rules) -> datetime | None:
    """The first of the unbroken last runs that look changed."""
    onset = None
    for run in reversed(recent.window):
        own = Comparison(known.current, run.replies, rules.fewest_cases).differences()
        if not any(each.measure is measure and each.reaches(0.05) for each in own):
            break
        onset = run.at
    return onset
