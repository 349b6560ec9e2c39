"""A watch built from its settings: cases read, checks compiled, target and judge ready."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from driftwatch.documents.validation import did_you_mean
from driftwatch.engine.config.holdout import OpenHoldout, batch_files, open_holdout
from driftwatch.engine.config.project import Project
from driftwatch.engine.config.signals import signal_rules
from driftwatch.engine.config.watch_settings import WatchSettings
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.grading.checks.base import Better, merged
from driftwatch.grading.embedder import Embedder
from driftwatch.grading.grader import Grader
from driftwatch.grading.judge import Judge
from driftwatch.grading.rubric import Rubric, load_rubric
from driftwatch.records.bars import Bars
from driftwatch.records.baselines import Baseline
from driftwatch.records.calls import Target
from driftwatch.records.cases import Case, Rule, Tier
from driftwatch.records.counts import Counts
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import Fault, UserError
from driftwatch.records.names import environment_of, in_environment, suite_of
from driftwatch.records.signals import SignalRule
from driftwatch.records.text import excerpt, some
from driftwatch.stats.schedule import Schedule
from driftwatch.suites.baseline_file import baseline_digest, read_baseline
from driftwatch.suites.cases import read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.fixtures import FixtureFiles
from driftwatch.suites.retired import retired_ids
from driftwatch.targets.embeddings import build_embeddings
from driftwatch.targets.kinds import build_target, host_of
from driftwatch.targets.pace import Pace


@dataclass(frozen=True, eq=False)
class Watch:
    name: str
    project: Project
    target: Target
    judge: Judge | None
    rubric: Rubric | None
    grader: Grader
    keys: Mapping[str, AnswerKey]  # the tuned cases, by id
    baseline: Baseline | None
    files: tuple[Path, ...]  # those that cases and checks name
    pace: Pace  # which its target, judge and candidates share
    case_warnings: tuple[Fault, ...] = ()  # what is allowed in its case files, but worth knowing
    elsewhere: Mapping[str, AnswerKey] = field(default_factory=dict)  # cases of other environments

    @property
    def suite_name(self) -> str:
        """The watch's name in the config. It keys what its environments share."""
        return suite_of(self.name)

    @property
    def history_names(self) -> list[str]:
        """Its name in the store. Where it stands for a whole watch, each environment's too."""
        return [self.name, *(in_environment(self.name, e) for e in self.settings.environments)]

    @property
    def all_keys(self) -> Mapping[str, AnswerKey]:
        """With the cases that run only in other environments."""
        return {**self.keys, **self.elsewhere}

    @cached_property
    def false_pages_per_year(self) -> float:
        """The watch's budget is shared by its environments that page."""
        names = self.project.environments_of(self.name)
        paging = sum(self.project.settings.watches[name].page for name in names)
        return self.settings.drift.false_pages_per_year / max(paging, 1)

    @property
    def settings(self) -> WatchSettings:
        return self.project.settings.watches[self.name]

    @cached_property
    def bars(self) -> Bars:
        return self.settings.bars.bars()

    @cached_property
    def slots(self) -> asyncio.Semaphore:
        """Bounds the attempts in flight over all of its runs."""
        return asyncio.Semaphore(self.settings.concurrency)

    @cached_property
    def measures(self) -> Mapping[str, Better]:
        """The checks and criteria of its tuned cases that give a number, by name."""
        return merged(key.measures for key in self.all_keys.values())

    @cached_property
    def signals(self) -> Mapping[str, SignalRule]:
        """Every signal that it can have, named in its settings or not."""
        return signal_rules(self.settings.signals, self.measures)

    @property
    def unbaselined_signals(self) -> list[str]:
        """The named ones for which its baseline has no figure, or predates most cases' figures."""
        measured = [case.figures for case in self.baselined.values() if case.figures]
        known = set[str]().union(*measured) if 2 * len(measured) >= len(self.baselined) else ()
        return [name for name in self.settings.signals if self.baselined and name not in known]

    def keys_of(self, tier: Tier) -> Mapping[str, AnswerKey]:
        """A tier's tuned cases. The holdout has none."""
        if tier is Tier.FULL:
            return self.keys
        return {i: key for i, key in self.keys.items() if key.case.smoke and tier is Tier.SMOKE}

    def has_cases(self, tier: Tier) -> bool:
        if tier is Tier.HOLDOUT:
            return bool(batch_files(self.settings.holdout))
        return bool(self.keys_of(tier))

    @property
    def quickest_tier(self) -> Tier:
        """The one that checks a deploy."""
        return Tier.SMOKE if self.has_cases(Tier.SMOKE) else Tier.FULL

    def open_holdout(self) -> OpenHoldout:
        if not self.settings.holdout or not self.has_cases(Tier.HOLDOUT):
            raise UserError("this watch has no sealed cases; see `driftwatch holdout seal`")
        return open_holdout(
            self.settings.holdout, self.project.root, self.grader, environment_of(self.name)
        )

    @cached_property
    def schedules(self) -> Mapping[Tier, Schedule]:
        """Of the tiers that are on and have cases."""
        schedules = {tier: self.settings.schedule.of(tier) for tier in Tier}
        return {tier: when for tier, when in schedules.items() if when and self.has_cases(tier)}

    @cached_property
    def baseline_digest(self) -> str | None:
        return baseline_digest(self.baseline) if self.baseline else None

    @cached_property
    def baselined(self) -> Counts:
        """The baseline's counts of the cases that have not changed since."""
        return {
            case_id: counts._replace(category=key.case.category)
            for case_id, counts in (self.baseline.cases if self.baseline else {}).items()
            if (key := self.keys.get(case_id)) and key.digest == counts.digest
        }

    @cached_property
    def digests(self) -> Mapping[str, str]:
        return {case_id: key.digest for case_id, key in self.keys.items()}

    @property
    def unbaselined(self) -> list[str]:
        return [case_id for case_id in self.keys if case_id not in self.baselined]

    @cached_property
    def missing(self) -> list[str]:
        """The baseline's cases that are gone from the case files without being retired."""
        present = self.all_keys
        gone = [i for i in (self.baseline.cases if self.baseline else ()) if i not in present]
        with suppress(UserError):  # a record that cannot be read retires nothing
            retired = retired_ids(self.project.root, self.suite_name) if gone else set()
            return [case_id for case_id in gone if case_id not in retired]
        return gone

    @property
    def rubric_edited_in_place(self) -> bool:
        """Whether the rubric differs from the baseline's under the same version."""
        then, now = self.baseline, self.rubric
        if not (then and now and then.rubric_digest):
            return False
        return then.rubric_version == now.version and then.rubric_digest != now.digest

    @cached_property
    def judge_digest(self) -> str:
        """Of all in the config that shapes a verdict. The watch must have a judge."""
        assert self.judge
        target, rubric = self.judge.target, self.rubric
        return digest_of(
            [target.requested, dict(target.setup), rubric and [rubric.version, rubric.digest]]
        )

    @cached_property
    def hosts(self) -> dict[str, str]:
        """By role, for a target or judge whose settings give an address."""
        judge = self.settings.judge
        roles = {"target": self.settings.target, "judge": judge and judge.target}
        return {role: host for role, own in roles.items() if own and (host := host_of(own))}

    @property
    def setup(self) -> dict[str, str]:
        """The target's, with its host."""
        host = self.hosts.get("target")
        return {**self.target.setup, **({"host": host} if host else {})}

    @cached_property
    def config_digest(self) -> str:
        """Equal in two processes that would run and grade this watch alike."""
        written = self.project.written["watches"][self.name]
        return digest_of(
            [
                {key: value for key, value in written.items() if key != "candidates"},
                self.target.requested,
                dict(self.target.setup),
                dict(self.settings.versions),
                {i: (k.digest, k.case.category, k.case.smoke) for i, k in self.keys.items()},
                [path.name for path in batch_files(self.settings.holdout)],
            ]
        )

    async def aclose(self) -> None:
        await self.target.aclose()
        if self.judge:
            await self.judge.target.aclose()
        if self.grader.embedder:
            await self.grader.embedder.target.aclose()


def load_watch(project: Project, name: str | None) -> Watch:
    """Raises a UserError that lists every fault at once. It calls nothing."""
    name = project.watch_name(name)
    settings, root = project.settings.watches[name], project.root
    project.require(*(("watches", name, part) for part in ("cases", "baseline")))
    environment = environment_of(name)
    faults: list[Fault] = []

    @contextmanager
    def gathering(*location: str) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            place = project.place("watches", name, *location)
            faults.extend(Fault(fault.message, fault.place or place) for fault in error.faults)

    pace = Pace(settings.budget.requests_per_minute)
    target = judge = rubric = embedder = grader = baseline = None
    with gathering("baseline"):
        baseline = read_baseline(project.baseline_in_force(name))
    with gathering("target"):
        target = build_target(settings.target, root, pace, baseline.target if baseline else None)
    with gathering("judge"):
        if settings.judge:
            rubric = load_rubric(settings.judge.rubric) if settings.judge.rubric else None
            model = build_target(
                settings.judge.target, root, pace, baseline.judge if baseline else None
            )
            judge = Judge(model, rubric)
    with gathering("embeddings"):
        if settings.embeddings:
            embedder = Embedder(build_embeddings(settings.embeddings, pace))
    with gathering("checks"):
        if (judge or not settings.judge) and (embedder or not settings.embeddings):
            rules = [
                Rule(spec, project.place("watches", name, "checks", index))
                for index, spec in enumerate(settings.checks)
            ]
            grader = Grader(root, rules, judge, embedder)
    keys: dict[str, AnswerKey] = {}
    fixtures = FixtureFiles(root)
    warnings: list[Fault] = []
    with gathering("cases"):
        case_files = find_case_files(settings.cases, root)
        cases, case_faults = read_cases(case_files, root, fixtures, warnings)
        faults += case_faults
        faults += _unknown_environments(project, cases)
        for case in cases:
            if target and case.runs_in(environment) and (problem := target.preflight(case.request)):
                faults.append(Fault(problem, case.place))
            try:
                keys.update({case.case_id: grader.answer_key(case)} if grader else {})
            except UserError as error:
                faults += error.faults
    if faults or not target or not grader:
        raise UserError(dict.fromkeys(faults))
    elsewhere = {i: keys.pop(i) for i in list(keys) if not keys[i].case.runs_in(environment)}
    if not keys:
        raise UserError(
            f"no case runs in the environment `{environment}`", project.place("watches", name)
        )
    files = (*fixtures.paths, *grader.files)
    watch = Watch(
        name,
        project,
        target,
        judge,
        rubric,
        grader,
        keys,
        baseline,
        files,
        pace,
        tuple(warnings),
        elsewhere,
    )
    if faults := [*idle_bars(watch), *unknown_signals(watch)]:
        raise UserError(faults)
    return watch


def load_watches(project: Project, name: str | None = None) -> list[Watch]:
    """The named watch, or all of them."""
    watches: list[Watch] = []
    faults: list[Fault] = []
    for each in project.watch_names(name):
        try:
            watches.append(load_watch(project, each))
        except UserError as error:
            faults += error.faults
    if faults:
        raise UserError(dict.fromkeys(faults))
    return watches


def _unknown_environments(project: Project, cases: Iterable[Case]) -> Iterator[Fault]:
    """A case with a misspelt one would never run. Any watch's counts, as they can share cases."""
    known = sorted({each for own in project.settings.watches.values() for each in own.environments})
    for case in cases:
        for name in (name for name in case.environments if name not in known):
            hint = did_you_mean(name, known) or f"; the config has {some(known, 20) or 'none'}"
            yield Fault(f"no environment is named `{excerpt(name, 40)}`{hint}", case.place)


def unknown_signals(watch: Watch) -> Iterator[Fault]:
    for name in watch.settings.signals:
        if name not in watch.signals:
            hint = did_you_mean(name, list(watch.signals))
            known = f"the signals of this watch are {', '.join(watch.signals)}"
            place = watch.project.place("watches", watch.name, "signals", name)
            yield Fault(f"`{name}` is not a signal{hint or f'; {known}'}", place)


def idle_bars(watch: Watch) -> Iterator[Fault]:
    """A bar on a misspelt name could never be missed."""
    bars = watch.settings.bars
    names: dict[str, set[str]] = {}
    for key in watch.all_keys.values():
        names.setdefault(key.case.category, set()).update(key.names)

    def unknown(name: str, known: set[str], what: str, *location: str) -> Iterator[Fault]:
        if name not in known:
            hint = did_you_mean(name, sorted(known)) or "; remove the bar, or add such a case"
            place = watch.project.place("watches", watch.name, "bars", *location)
            yield Fault(f"a bar names the {what} `{name}`, which no case has{hint}", place)

    for category in bars.critical:
        yield from unknown(category, set(names), "category", "critical")
    for category, own in bars.categories.items():
        yield from unknown(category, set(names), "category", "categories", category)
        for check in own.checks if category in names else ():
            yield from unknown(check, names[category], "check", "categories", category)
    for check in bars.checks:
        yield from unknown(check, set().union(*names.values()), "check", "checks", check)
