"""A run: the planned attempts of a tier, and any extra ones."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Self

from driftwatch.records.calls import Identity, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Tally
from driftwatch.records.text import moment, percent


class Purpose(StrEnum):
    WATCH = "watch"  # the daemon's, on schedule or on request: only these feed history and gauges
    GATE = "gate"
    BASELINE = "baseline"


class RunState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"  # never counts as a result


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NO_DATA = "no_data"


@dataclass(frozen=True, slots=True)
class Reason:
    code: str
    message: str

    @property
    def fails(self) -> bool:
        """Whether it fails a run. The others withhold a verdict, or only remark."""
        return self.code in ("critical", "bar", "drift", "signal")


@dataclass(frozen=True, slots=True)
class Score:
    """Planned attempts of some cases, and a 95% interval for their pass rate."""

    passed: int = 0
    failed: int = 0
    errors: int = 0
    malformed: int = 0
    lower: float | None = None
    upper: float | None = None

    @property
    def tally(self) -> Tally:
        return Tally(self.passed, self.failed)

    @property
    def attempts(self) -> int:
        return self.passed + self.failed + self.errors

    @property
    def error_ratio(self) -> float | None:
        return self.errors / self.attempts if self.attempts else None


@dataclass(frozen=True, slots=True)
class RunProgress:
    """How far the attempts that are under way have got."""

    planned: int
    made: int
    errors: int
    problem: str | None = None  # set while errors or a lack of replies put its verdict in doubt

    def __str__(self) -> str:
        errors = f", {self.errors:,} erred" if self.errors else ""
        problem = f": {self.problem}" if self.problem else ""
        return f"{self.made:,} of {self.planned:,} attempts made{errors}{problem}"


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    watch: str
    tier: Tier
    purpose: Purpose
    state: RunState
    started_at: datetime  # while queued, when it was asked for
    slot: datetime | None = None  # the scheduled time that it serves
    finished_at: datetime | None = None
    verdict: Verdict | None = None
    reasons: tuple[Reason, ...] = ()
    score: Score = field(default_factory=Score)
    by_category: Mapping[str, Score] = field(default_factory=dict)
    by_check: Mapping[str, Score] = field(default_factory=dict)
    flaky_cases: int = 0
    target: Identity = Identity()
    judge: Identity | None = None
    rubric_version: str | None = None
    setup: Mapping[str, str] = field(
        default_factory=dict
    )  # `host`, and digests of prompt, params...
    versions: Mapping[str, str] = field(default_factory=dict)
    cases_digest: str = ""
    config_digest: str = ""
    baseline_digest: str | None = None
    usage: Usage = Usage()
    judge_usage: Usage = Usage()
    signals: Mapping[str, float] = field(default_factory=dict)  # each one's mean over the cases
    grading_revision: int = 1
    # Cases whose failures are not held against the target: their baseline was graded another way.
    corrected: tuple[str, ...] = ()
    replayed: int = 0  # attempts that a cache answered

    @classmethod
    def queued(
        cls, watch: str, tier: Tier, purpose: Purpose, now: datetime, slot: datetime | None = None
    ) -> Self:
        run_id = f"{now:%Y%m%d-%H%M}-{secrets.token_hex(4)}"
        return cls(run_id, watch, tier, purpose, RunState.QUEUED, now, slot)

    @property
    def measured(self) -> bool:
        """Whether its rates mean anything."""
        return self.verdict in (Verdict.PASS, Verdict.FAIL)

    @property
    def rate(self) -> float | None:
        return self.score.tally.rate if self.measured else None

    @property
    def result_in_words(self) -> str:
        if self.measured:
            return f"the {self.tier} run passed {percent(self.rate)} ({self.score.tally})"
        why = self.reasons[0].message if self.reasons else "no reason was stored"
        return f"the {self.tier} run gave no verdict: {why}"

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at else None


@dataclass(frozen=True, slots=True)
class Deploy:
    """A release of the watched system, as a pipeline recorded it or as its replies reported it."""

    at: datetime
    version: str
    note: str | None = None
    url: str | None = None

    def __str__(self) -> str:
        return f"{self.version} at {moment(self.at)}" + (f" ({self.note})" if self.note else "")
