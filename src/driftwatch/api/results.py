"""What the API returns. Each field is a key of the command's JSON; times are datetimes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from driftwatch.records.attempts import Outcome
from driftwatch.records.calls import Identity, Usage
from driftwatch.records.judge_errors import Corrected
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Reason, RunProgress, Verdict
from driftwatch.records.sensitivity import Sensitivity


@dataclass(frozen=True, slots=True)
class Score:
    """Of planned attempts. A run with no verdict has no ratio and no interval."""

    passed: int
    failed: int
    malformed: int
    errors: int
    pass_ratio: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class RunSummary(Score):
    run_id: str
    watch: str
    environment: str | None
    tier: str
    purpose: str
    state: str
    verdict: Verdict | None
    started_at: datetime
    finished_at: datetime | None
    by_category: Mapping[str, Score]
    by_check: Mapping[str, Score]
    signals: Mapping[str, float]
    target: Identity
    judge: Identity | None
    rubric_version: str | None
    versions: Mapping[str, str]
    setup: Mapping[str, str]
    cases_digest: str
    baseline_digest: str | None
    usage: Usage
    judge_usage: Usage
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, slots=True)
class AttemptResult:
    outcome: Outcome
    extra: bool  # made to check a failure, so in no rate


@dataclass(frozen=True, slots=True)
class CaseResult:
    case_id: str
    category: str
    failed_gate: bool
    baseline: str | None  # such as "9/10"
    attempts: tuple[AttemptResult, ...]
    reasons: tuple[str, ...]  # of its first failure, or else its first error
    reply: str | None  # the same attempt's


@dataclass(frozen=True, slots=True)
class RunResult(RunSummary):
    cases: tuple[CaseResult, ...] = field(repr=False)  # worst first


@dataclass(frozen=True, slots=True)
class BaselineResult:
    """Where nothing was written `path` is None. Where it was refused, only `problem` says more."""

    watch: str
    environment: str | None
    path: str | None
    run_id: str | None = None
    problem: str | None = None
    format_version: int | None = None
    recorded: datetime | None = None
    approved_by: str | None = None
    reason: str | None = None
    target: Identity | None = None
    judge: Identity | None = None
    rubric_version: str | None = None
    rubric_digest: str | None = None
    grading_revision: int = 1
    overall: str | None = None  # such as "97/100"
    by_category: Mapping[str, str] = field(default_factory=dict)
    criteria: Mapping[str, str] = field(default_factory=dict)
    signals: Mapping[str, float] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    setup: Mapping[str, str] = field(default_factory=dict)
    attempts: int = 0
    usage: Usage | None = None
    judge_usage: Usage | None = None
    cases: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)
    holdout: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class FallenCase:
    case_id: str
    category: str
    before: str | None
    now: str
    critical: bool


@dataclass(frozen=True, slots=True)
class Incident:
    id: int
    watch: str
    environment: str | None
    kind: str
    subject: str | None
    state: str
    cause: str | None
    headline: str
    onset_at: datetime
    opened_at: datetime
    resolved_at: datetime | None
    resolution: str | None
    ending: str | None  # resolved, accepted or closed unrepaired
    acknowledged_by: str | None
    silenced_until: datetime | None
    run_id: str | None
    facts: tuple[Fact, ...]
    cases: tuple[FallenCase, ...]


@dataclass(frozen=True, slots=True)
class TierStatus:
    schedule: str | None
    pass_ratio: float | None
    corrected: Corrected | None
    baseline_pass_ratio: float | None
    next_run_at: datetime | None
    overdue: bool
    running: RunProgress | None
    sensitivity: Sensitivity | None
    last_run: RunSummary | None


@dataclass(frozen=True, slots=True)
class Approval:
    digest: str
    recorded: datetime
    approved_by: str
    reason: str
    overall: str


@dataclass(frozen=True, slots=True)
class Gap:
    ratio: float
    reference_ratio: float


@dataclass(frozen=True, slots=True)
class Replies:
    can_see: bool  # whether a change would be seen
    cases: Mapping[str, int]  # how many are compared, and how many are left out for each reason
    changed: bool
    onset_at: datetime | None
    run_id: str | None


@dataclass(frozen=True, slots=True)
class Status:
    watch: str
    environment: str | None
    state: str
    reasons: tuple[Mapping[str, str], ...]  # each `state` that holds, with its `message`
    remarks: tuple[str, ...]  # the messages that say more than their state
    tiers: Mapping[str, TierStatus]
    baseline: Approval | None
    unbaselined_cases: int | None
    gap: Gap | None
    incidents: tuple[Incident, ...]  # the open ones
    waiting: Mapping[str, Mapping[str, Any]]  # what each of them waits for, by its id
    silenced_until: datetime | None
    silenced_by: str | None
    outbox: tuple[Mapping[str, Any], ...]
    calibration: Mapping[str, Any] | None
    replies: Mapping[str, Replies]  # by role: `target` or `judge`
    reload_problem: str | None
    deploy: Mapping[str, Any] | None  # the latest


@dataclass(frozen=True, slots=True)
class Deploy:
    watch: str
    environment: str | None
    at: datetime
    version: str
    note: str | None
    url: str | None
    run_id: str | None  # of the run that checks it, where this call recorded it
