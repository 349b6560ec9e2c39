"""What the config says of one watch."""

import re
from collections.abc import Mapping
from datetime import timedelta
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from driftwatch.documents.fields import (
    CategoryName,
    Duration,
    Label,
    Model,
    ProjectPath,
    Ratio,
    TextList,
    composed,
    parse_duration,
    parse_ratio,
)
from driftwatch.engine.config.signals import NamedSignal
from driftwatch.engine.config.traffic import TrafficSettings
from driftwatch.notify.settings import WatchSlackSettings
from driftwatch.records.bars import Bars
from driftwatch.stats.schedule import Cron, Every, Schedule
from driftwatch.targets.embeddings import EmbeddingsSettings
from driftwatch.targets.kinds import TargetSettings

MOST_REPEATS = 1000


def parse_schedule(text: str, timezone: str = "UTC") -> Schedule:
    word, _, period = text.strip().partition(" ")
    try:
        if word != "@every":
            return Cron(text.strip(), timezone)
        if (seconds := parse_duration(period)) < 0.1:
            raise ValueError("the shortest period is 100ms")
        return Every(timedelta(seconds=min(seconds, 366 * 86400)))
    except ValueError as error:
        raise ValueError(
            f'must be five cron fields such as "0 * * * *", "@every 5m", or null ({error})'
        ) from None


def _check_schedule(text: str) -> str:
    parse_schedule(text)
    return text


def _check_timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("must be a time zone's name, such as UTC or Europe/Berlin") from None
    return name


_When = Annotated[str, AfterValidator(_check_schedule)] | None


class ScheduleSettings(Model):
    timezone: Annotated[str, AfterValidator(_check_timezone)] = "UTC"
    smoke: _When = "0 * * * *"
    full: _When = "0 2 * * *"
    holdout: _When = "0 3 * * sun"
    digest: _When = "0 9 * * mon"
    recheck: _When = "0 4 * * sun"

    def of(self, name: str) -> Schedule | None:
        text: str | None = getattr(self, name)
        return parse_schedule(text, self.timezone) if text else None


class CategoryBars(Model):
    overall: Ratio | None = None
    checks: Mapping[str, Ratio] = {}


def _as_category_bars(value: Any) -> Any:
    return value if isinstance(value, Mapping) else {"overall": parse_ratio(value)}


_CategoryBars = Annotated[
    CategoryBars, BeforeValidator(_as_category_bars, json_schema_input_type=CategoryBars | Label)
]


class BarSettings(Model):
    overall: Ratio | None = None
    default: Ratio | None = None
    categories: Mapping[CategoryName, _CategoryBars] = {}
    critical: Annotated[TextList, AfterValidator(lambda names: tuple(map(composed, names)))] = ()
    checks: Mapping[str, Ratio] = {}

    def bars(self) -> Bars:
        named = self.categories.items()
        return Bars(
            self.overall,
            self.default,
            {name: own.overall for name, own in named if own.overall is not None},
            frozenset(self.critical),
            self.checks,
            {name: own.checks for name, own in named if own.checks},
        )


class DriftSettings(Model):
    tolerance: Ratio = Fraction(2, 100)
    false_pages_per_year: PositiveFloat = 1
    confirm_after: Duration = 60
    remind_every: Annotated[Duration, Field(ge=1)] = 4 * 3600


class RepliesSettings(Model):
    enabled: bool = True
    page: bool = False
    probes: Annotated[int, Field(ge=0, le=12)] = 0

    @model_validator(mode="after")
    def _nothing_idle(self) -> Self:
        if not self.enabled and (self.page or self.probes):
            raise ValueError("`page` and `probes` do nothing with `enabled: false`")
        return self


_Replies = Annotated[
    RepliesSettings,
    BeforeValidator(
        lambda value: {"enabled": value} if isinstance(value, bool | str) else value,
        json_schema_input_type=RepliesSettings | bool,
    ),
]


class BudgetSettings(Model):
    usd_per_day: PositiveFloat | None = None
    calls_per_day: PositiveInt | None = None
    requests_per_minute: PositiveFloat | None = None


class TrustSettings(Model):
    """What a criterion must show against people's labels to be trusted."""

    min_labels: PositiveInt = 20
    min_fails: NonNegativeInt = 5
    agreement: Ratio = Fraction(9, 10)
    fail_recall: Ratio = Fraction(8, 10)
    max_severe_false_passes: NonNegativeInt = 0
    recalibrate_every: Annotated[Duration, Field(ge=1)] = 90 * 86400


class JudgeSettings(Model):
    target: TargetSettings
    rubric: ProjectPath | None = None
    labels: ProjectPath | None = None
    require_trusted: bool = False
    trust: TrustSettings = Field(default_factory=TrustSettings)


class HoldoutSettings(Model):
    dir: ProjectPath = Field(Path("holdout"), validate_default=True)
    key: SecretStr | None = None
    key_file: ProjectPath | None = None

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if self.key and self.key_file:
            raise ValueError("set `key` or `key_file`, not both")
        return self


def _check_candidate_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.:/-]{0,62}", name):
        raise ValueError("a candidate's name is up to 63 letters, digits or any of _ . : / -")
    return name


_CandidateName = Annotated[str, AfterValidator(_check_candidate_name)]


class WatchSettings(Model):
    target: TargetSettings
    candidates: Mapping[_CandidateName, TargetSettings] = {}
    cases: Annotated[TextList, Field(min_length=1)]
    checks: tuple[Mapping[str, Any], ...] = ()
    judge: JudgeSettings | None = None
    embeddings: EmbeddingsSettings | None = None
    baseline: ProjectPath | None = None
    holdout: HoldoutSettings | None = None
    versions: Mapping[str, Label] = {}
    repeats: Annotated[int, Field(ge=1, le=MOST_REPEATS)] = 3
    concurrency: Annotated[int, Field(ge=1, le=1000)] = 8
    bars: BarSettings = Field(default_factory=BarSettings)
    drift: DriftSettings = Field(default_factory=DriftSettings)
    replies: _Replies = Field(default_factory=RepliesSettings)
    signals: Mapping[str, NamedSignal] = {}
    budget: BudgetSettings = Field(default_factory=BudgetSettings)
    schedule: ScheduleSettings = Field(default_factory=ScheduleSettings)
    traffic: TrafficSettings = Field(default_factory=TrafficSettings)
    slack: WatchSlackSettings | None = None
    page: bool = True
    # `with_environments` has checked these, and merged each into a watch of its own.
    environments: Mapping[str, Mapping[str, Any] | None] = {}

    @model_validator(mode="after")
    def _somewhere_to_send_traffic(self) -> Self:
        if self.traffic.send_to_embeddings and not self.embeddings:
            raise ValueError("`traffic.send_to_embeddings` needs the watch's `embeddings`")
        return self
