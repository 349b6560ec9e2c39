"""An approved measurement, and the references of the holdout."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from driftwatch.records.calls import Identity, Usage
from driftwatch.records.counts import Counts, Tally


@dataclass(frozen=True, slots=True)
class GapReference:
    """A sealed batch's first measurement, with the tuned set's of the same moment."""

    batch: str
    recorded: datetime
    holdout: Counts  # by random id
    tuned: Counts
    accepted_by: str | None = None  # set where a person accepted a wider gap as the reference
    reason: str | None = None
    grading_revision: int = 1  # of `holdout`


@dataclass(frozen=True, slots=True)
class Baseline:
    recorded: datetime
    approved_by: str
    overall: Tally
    by_category: Mapping[str, Tally]
    reason: str = ""
    target: Identity = Identity()
    judge: Identity | None = None
    rubric_version: str | None = None
    rubric_digest: str | None = None
    setup: Mapping[str, str] = field(default_factory=dict)  # see Target.setup
    versions: Mapping[str, str] = field(default_factory=dict)
    cases: Counts = field(default_factory=dict)  # empty in a summary-only file
    usage: Usage = Usage()  # the target's, summed over `attempts`
    judge_usage: Usage = Usage()
    attempts: int = 0
    holdout: tuple[GapReference, ...] = ()
    grading_revision: int = 1  # the earliest by which any of `cases` was graded
