"""What the last analysis of a watch's traffic found. It names conversations, and quotes none."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime

from driftwatch.records.counts import Counts
from driftwatch.records.names import suite_of
from driftwatch.records.text import plural
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

DAYS = 7  # of traffic that are compared with the suite


@dataclass(frozen=True, slots=True)
class Topic:
    id: int  # the same from one analysis to the next
    words: tuple[str, ...]  # five customers used each, so they may be shown anywhere
    share: float  # of the period's conversations
    covered: bool
    unhappy: float  # the share of its conversations that were
    members: tuple[int, ...]  # the keys of some, the most typical first
    cases: tuple[str, ...] = ()
    rejected_with: int | None = None  # the key of the proposal that a person rejected

    @property
    def label(self) -> str:
        return ", ".join(self.words) or f"topic {self.id}"


@dataclass(frozen=True, slots=True)
class Proposal:
    key: int
    topic: int


@dataclass(frozen=True, slots=True)
class Rise:
    """A share that the last day has, and that the days before it did not."""

    topic: int | None  # None for all traffic
    before: float
    now: float


@dataclass(frozen=True, slots=True)
class Coverage:
    at: datetime
    until: datetime  # the newest conversation, with which the period ends
    conversations: int
    topics: tuple[Topic, ...]  # largest first
    proposals: tuple[Proposal, ...] = ()
    unused_cases: tuple[str, ...] = ()  # those that no conversation resembles
    grown: tuple[Rise, ...] = ()  # topics with no case
    unhappier: tuple[Rise, ...] = ()
    holdout_is_stale: bool = False
    last_topic_id: int = 0
    made_from: dict[str, str] = field(default_factory=dict)  # says when to analyse again

    @property
    def covered(self) -> float:
        return sum(topic.share for topic in self.topics if topic.covered)

    @property
    def gaps(self) -> list[Topic]:
        return [topic for topic in self.topics if not topic.covered]

    def topic(self, topic_id: int) -> Topic:
        return next(topic for topic in self.topics if topic.id == topic_id)

    def pass_rate(self, counts: Counts) -> float | None:
        """Of a run: each covered topic's cases count as much as customers ask about it."""
        passed = asked = 0.0
        for topic in self.topics:
            rates = [counts[i].tally.rate for i in topic.cases if i in counts]
            if known := [rate for rate in rates if rate is not None]:
                passed += topic.share * sum(known) / len(known)
                asked += topic.share
        return passed / asked if asked else None

    @property
    def covered_in_words(self) -> str:
        """The estimate can be ten points off, so it is rounded to five."""
        return f"about {5 * round(self.covered * 20)}%"

    @property
    def line(self) -> str:
        line = (
            f"the suite covers {self.covered_in_words} of the "
            f"{plural(self.conversations, 'conversation')} "
            f"of the {DAYS} days to {self.until:%Y-%m-%d}"
        )
        for gap in self.gaps[:1]:
            line += f"; the largest gap is “{gap.label}”, at {whole_percent(gap.share)}"
        return line + "; the holdout no longer resembles them" * self.holdout_is_stale


_COVERAGE: Key[Coverage] = Key("traffic_coverage", Coverage)
ANALYSIS_PROBLEM: Key[str] = Key("traffic_analysis_problem", str)  # why the daemon's last failed
LAST_DECISION: Key[str] = Key("traffic_last_decision", str)  # changes with each review


def stored(session: Session, watch: str) -> Coverage | None:
    """`watch` may name one of its environments."""
    return session.memory.get(suite_of(watch), _COVERAGE)


def store(session: Session, watch: str, coverage: Coverage | None) -> None:
    session.memory.put(watch, _COVERAGE, coverage)


def coverage_line(session: Session, watch: str) -> str | None:
    coverage = stored(session, watch)
    return coverage.line if coverage else None


def forget(session: Session, watch: str, keys: Collection[int], words: Collection[str]) -> None:
    """Take erased conversations and words out of it, and have it made again."""
    if coverage := stored(session, watch):
        topics = tuple(
            replace(
                topic,
                words=tuple(word for word in topic.words if word not in words),
                members=tuple(key for key in topic.members if key not in keys),
            )
            for topic in coverage.topics
        )
        store(session, watch, replace(coverage, topics=topics, made_from={}))


def whole_percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 or not share else "under 1%"
