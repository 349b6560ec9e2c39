"""What makes a suite that loads a weak one, and which of its cases should run hourly."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import islice, pairwise, zip_longest
from pathlib import Path

from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Case, Tier
from driftwatch.records.counts import Tally
from driftwatch.records.faults import Place
from driftwatch.records.text import plural, some
from driftwatch.suites.near_duplicates import near_duplicates

FEWEST_IN_A_CATEGORY = 3
RUNS_READ = 20  # of each tier
_FLAKY_RUNS, _FLAKY_SHARE = 3, 1 / 6  # low enough to hold each case that the daemon calls flaky
_SEVERITIES = {"critical": 0, "high": 1, "low": 3}
_DIFFICULTIES = {"hard": 0, "easy": 2}

History = Mapping[str, list[Tally]]  # each case's recent runs


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    case_ids: tuple[str, ...] = ()
    place: Place | None = None


def recent_history(watch: Watch) -> History:
    """The stored runs of each case as it is now, the gate's included."""
    project = watch.project
    scheme, _, file = project.store_address.partition(":///")
    if scheme == "sqlite" and not (project.root / Path(file).expanduser()).exists():
        return {}  # opening it would create it
    history: dict[str, list[Tally]] = defaultdict(list)
    with project.open_store() as store, store.read() as session:
        for tier in (Tier.SMOKE, Tier.FULL):
            for run in session.runs.recent(watch.history_names, tier=tier, limit=RUNS_READ):
                for case_id, counts in session.runs.counts(run.id).items():
                    key = watch.keys.get(case_id)
                    if key and key.digest == counts.digest and counts.tally.total:
                        history[case_id].append(counts.tally)
    return dict(history)


def lint(watch: Watch, history: History) -> list[Finding]:
    cases = [key.case for key in watch.keys.values()]
    return [
        *_smoke_gaps(cases, watch.bars.critical),
        *_flaky(cases, history),
        *_duplicates(cases),
        *_hard_without_origin(cases),
        *_thin_categories(cases),
    ]


def _smoke_gaps(cases: list[Case], critical: frozenset[str]) -> Iterator[Finding]:
    for category in sorted(critical - {case.category for case in cases if case.smoke}):
        yield Finding(
            "smoke_misses_critical",
            f"no smoke case is in the critical category `{category}`, so a break there waits "
            "for the full run; give one `smoke: true`",
        )


def _is_flaky(runs: list[Tally]) -> bool:
    """A case that broke and was fixed is not flaky: passes and failures must share a run."""
    mixed = sum(1 for run in runs if run.passed and run.failed)
    if all(run.total == 1 for run in runs):  # with one attempt a run, it shows as turning
        mixed = sum(before != after for before, after in pairwise(runs))
    return mixed >= max(_FLAKY_RUNS, _FLAKY_SHARE * len(runs))


def _flaky(cases: list[Case], history: History) -> Iterator[Finding]:
    for case in cases:
        if _is_flaky(runs := history.get(case.case_id, [])):
            yield Finding(
                "flaky",
                f"`{case.case_id}` keeps changing: it passed {reduce(Tally.plus, runs)} attempts "
                f"in its last {len(runs)} runs; see whether its checks refuse good replies",
                (case.case_id,),
                case.place,
            )


def _duplicates(cases: list[Case]) -> Iterator[Finding]:
    for alike in near_duplicates(cases):
        if not (group := [one for one in alike if any(_run_together(one, e) for e in alike)]):
            continue
        case_ids = tuple(case.case_id for case in group)
        yield Finding(
            "near_duplicate",
            f"{some(f'`{each}`' for each in case_ids)} ask nearly the same, so one weakness "
            f"counts {len(group)} times; merge their checks, or make them differ",
            case_ids,
            group[1].place,
        )


def _run_together(one: Case, other: Case) -> bool:
    shared = not one.environments or any(map(other.runs_in, one.environments))
    return shared and one is not other


def _hard_without_origin(cases: list[Case]) -> Iterator[Finding]:
    for case in cases:
        if case.difficulty == "hard" and not (case.origin or "").strip():
            yield Finding(
                "hard_without_origin",
                f"`{case.case_id}` is hard and has no `origin`; say what failure it stands for",
                (case.case_id,),
                case.place,
            )


def _thin_categories(cases: list[Case]) -> Iterator[Finding]:
    for category, own in sorted(_by_category(cases).items()):
        if len(own) < FEWEST_IN_A_CATEGORY:
            yield Finding(
                "thin_category",
                f"the category `{category}` has {plural(len(own), 'case')}, too few for its rate "
                f"to say much; bring it to {FEWEST_IN_A_CATEGORY}, or merge it with another",
                tuple(case.case_id for case in own),
                own[0].place,
            )


def _by_category(cases: Iterable[Case]) -> dict[str, list[Case]]:
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        groups[case.category].append(case)
    return groups


def proposed_smoke(watch: Watch, history: History, size: int | None = None) -> list[Case]:
    """One case from each category in turn, critical categories and risky cases first."""

    def order(case: Case) -> tuple[object, ...]:
        runs = history.get(case.case_id, [])
        approved = watch.baselined.get(case.case_id)
        usual = approved.tally if approved else reduce(Tally.plus, runs, Tally())
        # A case that is flaky or mostly fails already can show no fall.
        unsteady = _is_flaky(runs) or usual.failed > usual.passed
        severity = _SEVERITIES.get(case.severity or "", 2)
        difficulty = _DIFFICULTIES.get(case.difficulty or "", 1)
        return unsteady, severity, difficulty, not case.origin, not case.smoke, case.case_id

    cases = sorted((key.case for key in watch.keys.values()), key=order)
    groups = sorted(
        _by_category(cases).values(), key=lambda own: own[0].category not in watch.bars.critical
    )
    if size is None:
        usual_size = sum(case.smoke for case in cases) or min(12, math.ceil(len(cases) / 6))
        size = max(usual_size, len(groups))
    turns = (case for turn in zip_longest(*groups) for case in turn if case)
    return list(islice(turns, size))
