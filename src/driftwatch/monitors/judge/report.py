"""The judge against people's labels, as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from typing import Any

from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge import agreement
from driftwatch.monitors.judge.agreement import Bias, Cells, Doubts, Estimate, TrustBars, cells_of
from driftwatch.monitors.judge.questions import criteria_in_use, judge_of, questions
from driftwatch.monitors.judge.verdicts import Verdicts, tasks_of
from driftwatch.records.attempts import CheckResult, Outcome
from driftwatch.records.calls import Identity
from driftwatch.records.codec import to_json
from driftwatch.records.runs import Reason
from driftwatch.records.text import excerpt
from driftwatch.stats.errors import MOST_ERRORS
from driftwatch.suites.labels import OVERALL, Item, Label, Labels

MOST_DISAGREEMENTS = 20
_SHOWN = 400  # characters of an input or a reply


@dataclass(frozen=True, slots=True)
class Figures:
    """Of one criterion."""

    cells: Cells  # which has `agreement` and `fail_recall`
    unreadable: int  # the judge answered, but gave no verdict
    errors: int  # it did not answer
    kappa: Estimate | None
    by_category: Mapping[str, Cells]
    severe_false_passes: int
    lean: Bias  # towards `lenient` or `harsh`
    length: Bias  # towards `long` or `short`
    doubts: Doubts

    @property
    def problems(self) -> tuple[str, ...]:
        return (*self.doubts.missed, *self.doubts.lacking)

    @property
    def trusted(self) -> bool:
        return not self.problems


@dataclass(frozen=True, slots=True)
class Disagreement:
    item: str
    criterion: str
    kind: str  # false_pass or false_fail
    category: str
    severe: bool
    input: str
    output: str
    reason: str  # the judge's
    notes: tuple[str, ...]  # the labellers'


@dataclass(frozen=True, slots=True)
class Pair:
    """Two labellers, over what both labelled. The first stands where people do in the cells."""

    labellers: tuple[str, str]
    cells: Cells
    kappa: Estimate | None


@dataclass(frozen=True, slots=True)
class Dispute:
    item: str
    criterion: str
    output: str
    labels: tuple[Label, ...]


@dataclass(frozen=True, slots=True)
class Report:
    watch: str
    graded_at: datetime
    judge: Identity | None
    rubric_version: str | None
    criteria: Mapping[str, Figures]
    disagreements: tuple[Disagreement, ...]  # the worst, worst first
    pairs: tuple[Pair, ...]
    disputes: tuple[Dispute, ...]  # in no figure until they are settled
    unlabelled: int  # sampled items' criteria that no one has labelled
    retired: tuple[str, ...]  # criteria that have labels, and have left the rubric
    problem: Reason | None  # why the judge did not answer on some items

    @property
    def trusted(self) -> bool:
        criteria = self.criteria.values()
        return bool(criteria) and all(each.trusted for each in criteria) and self.complete

    @property
    def complete(self) -> bool:
        """False where calls that failed leave it open whether the judge can be trusted."""
        return self.problem is None or not any(
            each.errors > MOST_ERRORS * (each.errors + each.unreadable + each.cells.total)
            or (each.errors and each.doubts.lacking)
            or (each.errors and self.problem.code != "errors")
            for each in self.criteria.values()
        )

    @property
    def problems(self) -> list[str]:
        return [f"{name}: {text}" for name, each in self.criteria.items() for text in each.problems]


@dataclass(frozen=True, slots=True)
class _Compared:
    item: Item
    truth: bool
    answer: CheckResult | None  # None where the judge did not answer

    @property
    def judged(self) -> bool:
        return self.answer is not None and self.answer.outcome is Outcome.PASS

    @property
    def readable(self) -> bool:
        return self.answer is not None and self.answer.outcome is not Outcome.ERROR


def trust_bars(watch: Watch) -> TrustBars:
    judge_of(watch)
    assert watch.settings.judge
    set_to = watch.settings.judge.trust
    return TrustBars(
        set_to.min_labels,
        set_to.min_fails,
        set_to.agreement,
        set_to.fail_recall,
        set_to.max_severe_false_passes,
    )


def report_of(watch: Watch, labels: Labels, verdicts: Verdicts) -> Report:
    judge, tasks = judge_of(watch), tasks_of(watch, labels)
    compared: dict[str, list[_Compared]] = {}
    retired = set()
    for (item_id, criterion), truth in labels.truths.items():
        item = labels.items[item_id]
        if asked := questions(judge, item, [criterion]):
            checks = [c for c in verdicts.answers.get(tasks[item_id].key, ()) if c.name in asked]
            compared.setdefault(criterion, []).append(_Compared(item, truth, _worst(checks)))
        else:
            retired.add(criterion)
    # Labels on whole replies vouch for the rubric's criteria that have none of their own.
    covered = judge.criteria() if OVERALL in compared and OVERALL not in judge.criteria() else {}
    names = dict.fromkeys([*(n for n in criteria_in_use(watch) if n not in covered), *compared])
    wrong = [
        _disagreement(each, name, labels)
        for name, group in compared.items()
        for each in group
        if each.readable and each.judged != each.truth
    ]
    wrong.sort(key=lambda each: (each.kind != "false_pass", not each.severe))
    return Report(
        watch.name,
        verdicts.at,
        verdicts.judge,
        watch.rubric.version if watch.rubric else None,
        {name: _figures(compared.get(name, []), trust_bars(watch)) for name in names},
        tuple(wrong[:MOST_DISAGREEMENTS]),
        tuple(_pairs(labels)),
        tuple(
            Dispute(
                i, name, excerpt(labels.items[i].output, _SHOWN), tuple(labels.opinions[i, name])
            )
            for i, name in labels.disputed
        ),
        sum(
            (item.id, name) not in labels.opinions and bool(questions(judge, item, [name]))
            for item in labels.items.values()
            for name in item.criteria
        ),
        tuple(sorted(retired - compared.keys())),
        verdicts.problem,
    )


def _worst(checks: Sequence[CheckResult]) -> CheckResult | None:
    return min(checks, key=lambda check: check.outcome is Outcome.PASS, default=None)


def _figures(compared: Sequence[_Compared], bars: TrustBars) -> Figures:
    read = [each for each in compared if each.readable]
    cells = cells_of((each.truth, each.judged) for each in read)
    errors = sum(each.answer is None for each in compared)
    unreadable = len(compared) - len(read) - errors
    severe = sum(each.item.severe and each.judged and not each.truth for each in read)
    doubts = agreement.doubts(cells, severe, bars)
    if unreadable > MOST_ERRORS * len(compared):
        mute = f"{unreadable} of its {len(compared)} answers held no verdict"
        doubts = Doubts(doubts.lacking, (*doubts.missed, mute))
    categories: dict[str, list[tuple[bool, bool]]] = {}
    for each in read:
        categories.setdefault(each.item.category, []).append((each.truth, each.judged))
    return Figures(
        cells,
        unreadable,
        errors,
        agreement.kappa(cells),
        {name: cells_of(categories[name]) for name in sorted(categories)},
        severe,
        agreement.lean(cells),
        agreement.length_bias([(c.truth, c.judged, len(c.item.output)) for c in read]),
        doubts,
    )


def _disagreement(compared: _Compared, criterion: str, labels: Labels) -> Disagreement:
    item = compared.item
    return Disagreement(
        item.id,
        criterion,
        "false_pass" if compared.judged else "false_fail",
        item.category,
        item.severe,
        excerpt(item.input, _SHOWN),
        excerpt(item.output, _SHOWN),
        compared.answer.reason if compared.answer else "",
        tuple(label.note for label in labels.opinions[item.id, criterion] if label.note),
    )


def _pairs(labels: Labels) -> Iterator[Pair]:
    """Only blind labels count: settling a dispute does not make two people agree."""
    names = {label.person: label.labeller for label in labels.labels}
    shared: dict[tuple[str, str], list[tuple[bool, bool]]] = {}
    for opinions in labels.opinions.values():
        for one, other in combinations((each for each in opinions if not each.settles), 2):
            shared.setdefault((one.person, other.person), []).append((one.passed, other.passed))
    for (first, second), verdicts in sorted(shared.items()):
        cells = cells_of(verdicts)
        yield Pair((names[first], names[second]), cells, agreement.kappa(cells))


def report_json(report: Report) -> dict[str, Any]:
    return {
        "watch": report.watch,
        "trusted": report.trusted,
        "complete": report.complete,
        "problem": to_json(report.problem),
        "graded_at": to_json(report.graded_at),
        "judge": to_json(report.judge),
        "rubric_version": report.rubric_version,
        "criteria": {name: _figures_json(each) for name, each in report.criteria.items()},
        "disagreements": to_json(report.disagreements),
        "labellers": [
            {
                "names": pair.labellers,
                "labels": pair.cells.total,
                **_estimates(agreement=pair.cells.agreement, kappa=pair.kappa),
            }
            for pair in report.pairs
        ],
        "disputes": [
            {
                "item": each.item,
                "criterion": each.criterion,
                "output": each.output,
                "labels": {
                    said.labeller: "pass" if said.passed else "fail" for said in each.labels
                },
            }
            for each in report.disputes
        ],
        "unlabelled": report.unlabelled,
        "retired_criteria": report.retired,
    }


def _figures_json(figures: Figures) -> dict[str, Any]:
    cells = figures.cells
    return {
        **cells._asdict(),
        "unreadable": figures.unreadable,
        "errors": figures.errors,
        "labels": cells.total,
        "fails": cells.fails,
        **_estimates(agreement=cells.agreement, kappa=figures.kappa, fail_recall=cells.fail_recall),
        "severe_false_passes": figures.severe_false_passes,
        "trusted": figures.trusted,
        "problems": figures.problems,
        "lean": to_json(figures.lean),
        "length_bias": to_json(figures.length),
        "by_category": {
            name: {**own._asdict(), "labels": own.total, **_estimates(agreement=own.agreement)}
            for name, own in figures.by_category.items()
        },
    }


def _estimates(**named: Estimate | None) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, each in named.items():
        found[name] = each and each.value
        found[f"{name}_interval"] = each and [each.lower, each.upper]
    return found
