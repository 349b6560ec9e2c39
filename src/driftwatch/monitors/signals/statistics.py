"""Whether a signal has moved: screened on runs, then confirmed on fresh attempts.

The unit is the run, because a run's attempts share their luck. A run is reduced to its distance
from a reference, case by case. The mean distance of the latest runs is then tested against a normal
distribution, whose variance is the attempts' own plus what earlier runs showed. A test on ranks
would need no such assumption, but after n runs it could give no chance below 1/n.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import pairwise
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

from driftwatch.records.counts import Counts
from driftwatch.records.signals import TIMES, Figure, SignalRule, scaled, unscaled
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.policy import FRESH_LEVEL, RECOVERY_LEVEL

WINDOWS = (1, 2, 4, 8)  # how many of the latest runs are tested together
_RUNS_KEPT, _RUNS_BEFORE_A_JUMP = 40, 4
_LEARNING_SECONDS = 7 * 86400
_FRESH_ATTEMPTS = 60  # in all, where the cases are few

# These describe times, as standard deviations of a logarithm.
_LEAST_RUN_NOISE, _MOST_ASSUMED_NOISE = 0.1, 0.25
_ASSUMED_FACTOR = 4.5  # until runs show it, they move this many times what attempts explain
_ASSUMED_RUNS = 4  # the weight of that assumption
_MOST_LEARNED = math.log(1.6)  # a first week that is slower than this never becomes usual
_SLOW_NOISE = 0.06  # lasts for hours, so more runs do not average it away

Reference = Mapping[str, Figure]  # by `figures_of`'s key, which changes when a case is edited


class Point(NamedTuple):
    """One run. All but `at` are on the scale of `scaled`."""

    at: float  # a Unix time
    distance: float  # from the reference
    variance: float  # of the run's mean, from its attempts alone
    reference: float  # over the cases that were compared
    reference_variance: float


class Level(NamedTuple):
    """A distance from the reference, and how many runs it was measured on."""

    distance: float = 0.0
    runs: int = 1


@dataclass(frozen=True, slots=True)
class Track:
    """What is remembered of one signal on one tier."""

    started_at: float
    start: Level = field(default_factory=Level)  # the reference itself, or a level that was told
    stand_in: Reference | None = None  # the first run's figures, where no baseline has any
    points: tuple[Point, ...] = ()  # the latest runs outside an incident
    sums: tuple[int, float, float] = (0, 0.0, 0.0)  # count, sum and squares of the first week
    since_page: tuple[Point, ...] = ()  # the latest runs within an incident

    def with_point(self, point: Point, in_incident: bool = False) -> "Track":
        if in_incident:
            return replace(self, since_page=(*self.since_page, point)[-WINDOWS[-1] :])
        points = (*self.points, point)[-_RUNS_KEPT:]
        return replace(self, points=points, sums=self._summed([point], 1), since_page=())

    def before(self, at: float) -> "Track":
        """Without the runs from that time on."""
        later = [point for point in self.points if point.at >= at]
        earlier = tuple(point for point in self.points if point.at < at)
        return replace(self, points=earlier, sums=self._summed(later, -1))

    def _summed(self, points: Sequence[Point], sign: int) -> tuple[int, float, float]:
        early = [p.distance for p in points if p.at - self.started_at < _LEARNING_SECONDS]
        count, total, squares = self.sums
        return (
            count + sign * len(early),
            total + sign * sum(early),
            squares + sign * sum(each**2 for each in early),
        )


@dataclass(frozen=True, slots=True)
class Shift:
    """A confirmed change of level."""

    side: int
    level: Level
    usual: float  # these three are in the signal's own unit
    now: float
    fresh: float
    onset_at: float


class Result(StrEnum):
    MOVED = "moved"  # from its usual level, or further than on-call was told
    IMPROVED = "improved"  # but not recovered
    RECOVERED = "recovered"
    DISMISSED = "dismissed"
    UNANSWERED = "unanswered"  # the fresh attempts gave no figure


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    at: float  # of the run that was checked
    fresh: Point | None = None
    shift: Shift | None = None


@dataclass(frozen=True, slots=True)
class Watched:
    """All that the decision on one signal reads."""

    rule: SignalRule
    chance: float  # of a false report, that this run may take
    reference: Reference
    track: Track
    told: Shift | None = None  # what its open incident says of this tier
    may_recover: bool = True  # not where many cases erred, since they may be the worst ones


def figures_of(counts: Counts, name: str) -> Reference:
    return {
        f"{case.digest} {case_id}": case.figures[name]
        for case_id, case in counts.items()
        if name in case.figures
    }


def covers(reference: Reference, figures: Reference) -> bool:
    """Whether it has at least half of the cases."""
    return 2 * len(reference.keys() & figures.keys()) >= max(len(figures), 1)


def point_of(name: str, at: float, figures: Reference, reference: Reference) -> Point | None:
    """None where they have no case in common."""
    pairs = [(reference[key], now) for key, now in figures.items() if key in reference]
    if not pairs:
        return None
    distances = [scaled(name, now.mean) - scaled(name, then.mean) for then, now in pairs]
    # A case that was tried once on each side shows no spread of its own, so the cases' is used.
    once = any(then.attempts + now.attempts == 2 for then, now in pairs)
    unknown = variance(distances) / 2 if once and len(pairs) > 1 else 0.0
    of_run = of_reference = 0.0
    for then, now in pairs:
        squares = sum(each.deviation**2 * (each.attempts - 1) for each in (then, now))
        freedom = then.attempts + now.attempts - 2
        pooled = squares / freedom if freedom else unknown
        of_run += pooled / now.attempts / len(pairs) ** 2
        of_reference += pooled / then.attempts / len(pairs) ** 2
    mean = fmean(scaled(name, then.mean) for then, _ in pairs)
    return Point(at, fmean(distances), of_run, mean, of_reference)


def decide(
    signals: Sequence[Watched], case_ids: Sequence[str], repeats: int
) -> Inquiry[dict[str, Outcome]]:
    """By signal, for those that needed fresh attempts. One round of attempts serves them all."""
    suspected = [(each, tests) for each in signals if (tests := list(_screen(each)))]
    if not suspected or not case_ids:
        return {}
    fresh = yield dict.fromkeys(case_ids, min(repeats, math.ceil(_FRESH_ATTEMPTS / len(case_ids))))
    return {each.rule.name: _confirm(each, tests, fresh) for each, tests in suspected}


def looks_recovered(signal: Watched) -> bool:
    """Whether its latest runs suggest that its open incident is over, before fresh attempts."""
    return any(test.result is Result.RECOVERED for test in _screen(signal))


def settled(track: Track, outcome: Outcome) -> Track:
    """The track once a confirmation has ended."""
    if shift := outcome.shift:
        return replace(track.before(shift.onset_at), since_page=())
    if outcome.result is Result.DISMISSED and outcome.fresh:
        # The fresh attempts take the run's place, so that one bad minute is checked only once.
        later = [point for point in track.points if point.at >= outcome.at]
        kept = tuple(outcome.fresh if p.at == outcome.at else p for p in track.since_page)
        track = track.before(outcome.at)
        for point in later:
            track = track.with_point(outcome.fresh if point.at == outcome.at else point)
        return replace(track, since_page=kept)
    return track


def restarted(track: Track, shift: Shift) -> Track:
    """After a notice, the new level is the usual one."""
    return Track(shift.onset_at, shift.level, track.stand_in, track.before(shift.onset_at).points)


@dataclass(frozen=True, slots=True)
class _Test:
    """Whether some of the latest runs lie to one side of a level."""

    result: Result  # what it would mean
    rule: SignalRule
    points: Sequence[Point]
    side: int
    against: Level
    usual: Level
    earlier: Track  # what is known of the noise
    chance: float
    is_jump: bool = False  # `against` is the runs just before, which share the time of day

    def value(self, distance: float) -> float:
        return unscaled(self.rule.name, self.points[-1].reference + distance)

    def is_beyond(self, distance: float, share: float = 1.0) -> bool:
        """Whether a distance is past that share of the tolerance. For a recovery: within it."""
        usual, now = self.value(self.usual.distance), self.value(distance)
        margin = max(share * self.rule.tolerance * abs(usual), self.rule.least_change)
        margin += 1e-4 * abs(usual)  # a baseline's figures are rounded
        if self.result is Result.RECOVERED:
            return self.side * (usual - now) <= margin
        levels = (self.against, self.usual) if self.is_jump else (self.against,)
        return all(self.side * (now - self.value(each.distance)) > margin for each in levels)

    def holds(self, last: Point) -> bool:
        """`last` stands for the latest run."""
        points = [*self.points[:-1], last]
        mean = fmean(point.distance for point in points)
        if not self.is_beyond(mean):
            return False
        if self.result is Result.RECOVERED and len(points) == WINDOWS[-1]:
            return all(self.is_beyond(point.distance) for point in points)
        own = fmean(point.variance for point in points)
        shared = self.shared_variance()
        of_level = last.reference_variance if self.against == Level() else own
        spread = (shared + own) / len(points) + (shared + of_level) / self.against.runs
        spread += _SLOW_NOISE**2 if self.rule.name in TIMES and not self.is_jump else 0
        needed = -NormalDist().inv_cdf(self.chance) * math.sqrt(spread)
        return self.side * (mean - self.against.distance) > needed

    def shared_variance(self) -> float:
        """How far whole runs move, beyond what their attempts explain."""
        is_time, own = self.rule.name in TIMES, self.points[-1].variance
        # Steps from run to run show the noise even under a trend.
        steps = _steps(self.earlier.points)
        if len(steps) < _RUNS_KEPT // 2 or not is_time:
            steps = steps[:-1]  # the largest may be a real change
        steps += _steps(self.points)
        seen = fmean(steps) * (1 + 2 * math.sqrt(2 / len(steps))) if steps else 0.0  # two errors up
        if is_time:
            assumed = min(_ASSUMED_FACTOR**2 * own, _MOST_ASSUMED_NOISE**2)
            seen = (_ASSUMED_RUNS * assumed + len(steps) * seen) / (_ASSUMED_RUNS + len(steps))
            seen = max(seen, _LEAST_RUN_NOISE**2)
            count, total, squares = self.earlier.sums
            if count > WINDOWS[-1] and not self.is_jump:
                # Steps miss a daily cycle, which the spread of the first week's runs shows.
                seen = max(seen, (squares - total**2 / count) / count)
        return max(seen - own, 0.0)


def _screen(signal: Watched) -> Iterator[_Test]:
    """The tests that would hold if fresh attempts showed the same as the latest run."""
    for test in _tests(signal):
        last = test.points[-1]
        share = 1 if test.result is Result.RECOVERED else 0.5
        # The first run of the window must show it too, since that run is reported as the onset.
        showing = (test.points[0], *test.points[-signal.rule.least_runs :])
        if all(test.is_beyond(point.distance, share) for point in showing) and test.holds(
            last._replace(variance=last.variance / 2)
        ):
            yield test


def _tests(signal: Watched) -> Iterator[_Test]:
    """The most urgent first."""
    rule, track, told = signal.rule, signal.track, signal.told
    latest = track.since_page if told else track.points
    latest = tuple(point for point in latest if point.at >= track.started_at)
    sizes = [size for size in WINDOWS if rule.least_runs <= size <= len(latest)]
    may_jump = rule.name in TIMES and not told
    jumps = [n for n in sizes if may_jump and n <= 2 and len(latest) >= n + _RUNS_BEFORE_A_JUMP]
    chance = signal.chance / len(rule.sides) / max(len(sizes) + len(jumps), 1)
    for size in reversed(sizes):
        points = latest[-size:]
        earlier = track.before(points[0].at)
        usual = _usual(rule.name, earlier)
        for side in rule.sides:
            against = told.level if told and side == told.side else usual
            yield _Test(Result.MOVED, rule, points, side, against, usual, earlier, chance)
            if size in jumps:
                before = [point.distance for point in earlier.points[-_RUNS_BEFORE_A_JUMP:]]
                recent = Level(fmean(before), len(before))
                yield _Test(Result.MOVED, rule, points, side, recent, usual, earlier, chance, True)
    for result in (Result.RECOVERED, Result.IMPROVED):
        for size in sizes if told and signal.may_recover else ():
            assert told
            usual, points = _usual(rule.name, track), latest[-size:]
            yield _Test(result, rule, points, -told.side, told.level, usual, track, RECOVERY_LEVEL)


def _confirm(signal: Watched, tests: Sequence[_Test], counts: Counts) -> Outcome:
    name, last = signal.rule.name, tests[0].points[-1]
    figures = figures_of(counts, name)
    answered = sum(1 for case in counts.values() if case.tally.total)
    fresh = point_of(name, last.at, figures, signal.reference)
    if fresh is None or 2 * answered < len(counts):
        return Outcome(Result.UNANSWERED, last.at)
    # Fresh attempts share their run's luck, so the two count as one run.
    both = last._replace(
        distance=(last.distance + fresh.distance) / 2, variance=(last.variance + fresh.variance) / 4
    )
    by_chance = -NormalDist().inv_cdf(FRESH_LEVEL) * math.sqrt(fresh.variance)
    for test in tests:
        if test.result is Result.RECOVERED:
            if test.is_beyond(fresh.distance) and test.holds(both):
                return Outcome(Result.RECOVERED, last.at, fresh)
        elif (
            test.is_beyond(fresh.distance, 0.5)
            and test.side * (fresh.distance - test.against.distance) > by_chance
            and test.holds(both)
        ):
            mean = fmean(point.distance for point in (*test.points[:-1], both))
            shift = Shift(
                test.side if test.result is Result.MOVED else -test.side,
                Level(mean, len(test.points)),
                test.value(test.usual.distance),
                test.value(mean),
                test.value(fresh.distance),
                test.points[0].at,
            )
            return Outcome(test.result, last.at, fresh, shift)
    return Outcome(Result.DISMISSED, last.at, fresh)


def _learns(name: str, track: Track) -> bool:
    """A baseline's time is that of one moment. A stand-in or a told level has few attempts."""
    return name in TIMES or track.stand_in is not None or track.start != Level()


def _usual(name: str, track: Track) -> Level:
    if not _learns(name, track):
        return track.start
    (distance, runs), (count, total, _) = track.start, track.sums
    if name in TIMES and count and total / count - distance > _MOST_LEARNED:
        return track.start
    return Level((distance * runs + total) / (runs + count), runs + count)


def _steps(points: Sequence[Point]) -> list[float]:
    """Each is an estimate of one run's variance. Smallest first."""
    return sorted((b.distance - a.distance) ** 2 / 2 for a, b in pairwise(points))
