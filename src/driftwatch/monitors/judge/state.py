"""Whether a watch's judge can be trusted, and whether recalibration is due, as the store has it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from driftwatch.records.codec import to_json
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.store.memory import Key

# Why recalibration can be due.
JUDGE_MODEL, JUDGE_SETUP, TARGET_MODEL = "judge_model", "judge_setup", "target_model"
JUDGE_REPLIES, TARGET_REPLIES = "judge_replies", "target_replies"  # changed under the same name
JUDGE_HOST, TARGET_HOST = "judge_host", "target_host"
AGE, DISAGREES = "age", "disagrees"

JUDGE_CHANGES = (JUDGE_MODEL, JUDGE_SETUP, JUDGE_REPLIES, JUDGE_HOST)
TARGET_CHANGES = (TARGET_MODEL, TARGET_REPLIES, TARGET_HOST)


@dataclass(frozen=True, slots=True)
class LabelCount:
    """How far people have got with the labels that one reason asks for."""

    labelled: int
    needed: int

    @property
    def is_enough(self) -> bool:
        return self.labelled >= self.needed

    def __str__(self) -> str:
        return f"{self.labelled} of {self.needed} labelled"


@dataclass(frozen=True, slots=True)
class Measured:
    """What the last recheck found."""

    at: datetime
    trusted: bool
    problems: tuple[str, ...]
    agreement: Mapping[str, float]  # by criterion, of those that have labels
    kappa: Mapping[str, float]

    @property
    def in_words(self) -> str:
        return some(f"{name} {percent(ratio)}" for name, ratio in self.agreement.items())


@dataclass(frozen=True, slots=True)
class CalibrationState:
    labelled_at: datetime  # when enough labels were last made; with too few, when it was taken up
    setup: str | None  # of the judge; None where there is none
    rubric_version: str | None
    seen: Mapping[str, tuple[str, ...]]  # the served models, by role
    due: Mapping[str, str] = field(default_factory=dict)  # each reason, with its words
    measured: Measured | None = None
    new_target: tuple[str, ...] = ()  # the models whose replies want labels
    new_target_at: datetime | None = None
    stale_before: datetime | None = None  # earlier verdicts no longer speak for the judge
    failures: int = 0  # rechecks in a row that could not finish
    retry_at: datetime | None = None
    problem: str | None = None  # why the last one could not
    held: int = 0  # labels that the store has and the file lacks
    new_target_tiers: tuple[str, ...] = ()  # those whose runs `new_target` has served
    new_judge: tuple[str, ...] = ()  # the models that raised `judge_model`
    earlier_setup: str | None = None  # the judge's before `judge_setup` was raised
    replies_changed_at: datetime | None = None  # the onset of `target_replies` or `target_host`
    counts: Mapping[str, LabelCount] = field(default_factory=dict)  # by reason
    changed_models: tuple[str, ...] | None = None  # that served at `target_replies`, if known
    # The earlier times at which the target's replies were as they are since `target_replies`.
    like_periods: tuple[tuple[datetime | None, datetime], ...] = ()
    earlier_hosts: Mapping[str, str] = field(default_factory=dict)  # by reason, from before a move

    def needs(self, code: str) -> str:
        """What would clear one reason."""
        count = self.counts.get(code)
        if self.setup is None:
            return "needs a new baseline"
        if count and not count.is_enough:
            return str(count)
        return "needs a recheck in which the judge agrees with the labels"

    @property
    def reasons(self) -> list[str]:
        """Each reason, with what would clear it."""
        return [f"{why} ({self.needs(code)})" for code, why in self.due.items()]

    @property
    def caveat(self) -> str | None:
        """What to say beside a rate."""
        return f"recalibration is due: {'; '.join(self.reasons)}" if self.due else None

    @property
    def in_words(self) -> str | None:
        """None for a watch with no judge."""
        parts = [self.caveat if self.setup else None]
        if (found := self.measured) and found.agreement:
            trust = "trusted" if found.trusted else "not trusted"
            parts.append(f"{trust} as of {moment(found.at)}, agreement {found.in_words}")
            parts += [] if found.trusted or DISAGREES in self.due else found.problems[:1]
        elif self.setup:
            parts.append("the judge has not been measured against labels")
        if self.problem:
            parts.append(f"the last recheck failed: {self.problem}")
        if self.held:
            parts.append(f"the labels file lacks {plural(self.held, 'label')} made in the browser")
        return "; ".join(filter(None, parts)) or None


CALIBRATION: Key[CalibrationState] = Key("calibration", CalibrationState)


def calibration_json(state: CalibrationState) -> dict[str, Any]:
    return {
        "recalibration_due": bool(state.due),
        "reasons": [
            {
                "code": code,
                "message": text,
                "needs": state.needs(code),
                "labels": to_json(state.counts.get(code)),
            }
            for code, text in state.due.items()
        ],
        "measured": to_json(state.measured),
        "problem": state.problem,
        "labels_not_in_file": state.held,
    }
