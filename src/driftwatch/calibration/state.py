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
AGE, DISAGREES = "age", "disagrees"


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

    @property
    def caveat(self) -> str | None:
        """What to say beside a rate."""
        return f"recalibration is due: {'; '.join(self.due.values())}" if self.due else None

    @property
    def in_words(self) -> str | None:
        """None for a watch with no judge and no flag."""
        parts = [self.caveat]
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
        "reasons": [{"code": code, "message": text} for code, text in state.due.items()],
        "measured": to_json(state.measured),
        "problem": state.problem,
        "labels_not_in_file": state.held,
    }
