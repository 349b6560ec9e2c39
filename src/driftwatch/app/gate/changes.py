"""Whether a change makes the gate easier to pass than it was, with no one's approval."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from driftwatch.engine.config.holdout import batch_files
from driftwatch.engine.config.project import Project, load_project
from driftwatch.engine.config.watch import Watch, load_watch
from driftwatch.grading.answer_key import AnswerKey, statements
from driftwatch.records.text import percent, some
from driftwatch.suites.retired import retired_ids

_SEVERE = ("high", "critical")
_LESS_OFTEN = 0.9  # moving a run to another hour or day is no weakening


def weaker_than(other: Path, project: Project, watches: list[Watch]) -> list[str]:
    """`other` is another checkout, or the config in one."""
    # The other checkout has its config at the same place within it, however deep that is.
    parts = project.path.parts
    places = [other.joinpath(*parts[start:]) for start in range(1, len(parts))]
    path = other if other.is_file() else next((p for p in places if p.is_file()), places[-1])
    before, now = load_project(path), {watch.name: watch for watch in watches}
    found = []
    for each in before.watch_names(None):
        gained = each in project.settings.watches and project.settings.watches[each].environments
        name = project.heir_of(each) if gained else each
        if name and name in now:
            found += [f"{name}: {text}" for text in weakenings(load_watch(before, each), now[name])]
        elif name not in project.settings.watches:
            found.append(f"{each}: the watch was removed")
    return found


def weakenings(before: Watch, now: Watch) -> list[str]:
    """Empty where nothing is weaker, or where a newer baseline approves the change."""
    old, new = before.baseline, now.baseline
    if new and (old is None or new.recorded > old.recorded):
        return []
    found = [
        *_bars(before, now),
        *_cases(before, now),
        *_watching(before, now),
        *_signals(before, now),
    ]
    if old and before.baseline_digest != now.baseline_digest:
        found.append("the baseline was " + ("edited or put back" if new else "removed"))
    return found


def _bars(before: Watch, now: Watch) -> Iterator[str]:
    old, new = _each_bar(before), _each_bar(now)
    for name, bar in old.items():
        if bar and (lowered := new.get(name) or Fraction(0)) < bar:
            to = percent(float(lowered)) if lowered else "none"
            yield f"the bar of {name} went from {percent(float(bar))} to {to}"
    for category in sorted(before.bars.critical - now.bars.critical):
        yield f"the category {category} is no longer critical"


def _each_bar(watch: Watch) -> dict[str, Fraction | None]:
    bars = watch.bars
    categories = sorted({key.case.category for key in watch.keys.values()})
    return {
        "the suite": bars.overall,
        **{f"the category {name}": bars.of_category(name) for name in categories},
        **{f"the check {name}": bar for name, bar in bars.checks.items()},
        **{
            f"the check {name} in {category}": bar
            for category, checks in bars.category_checks.items()
            for name, bar in checks.items()
        },
    }


def _cases(before: Watch, now: Watch) -> Iterator[str]:
    retired = retired_ids(now.project.root, now.suite_name) | now.elsewhere.keys()
    found: dict[str, list[str]] = {}
    for case_id, old in before.keys.items():
        if new := now.keys.get(case_id):
            change = _change(before, old, now, new)
        elif old.case.category in before.bars.critical or old.case.severity in _SEVERE:
            change = "removed, though critical or of high severity"
        else:
            change = None if case_id in retired else "removed without `driftwatch cases retire`"
        if change:
            found.setdefault(change, []).append(case_id)
    yield from (f"cases {change}: {some(ids)}" for change, ids in found.items())


def _change(before: Watch, old: AnswerKey, now: Watch, new: AnswerKey) -> str | None:
    was, category = old.case.category, new.case.category
    if (now.bars.of_category(category) or 0) < (
        before.bars.of_category(was) or 0
    ) and was != category:
        return "moved to a category with a lower bar"
    if old.case.smoke and not new.case.smoke:
        return "taken out of the smoke tier"
    if old.case.severity in _SEVERE and new.case.severity not in _SEVERE:
        return "no longer of high severity"
    if old.digest == new.digest:
        return None
    if old.case.request != new.case.request or not _demands(old) < _demands(new):
        return "edited"
    # It asks for more, but it can no longer be compared with its baseline.
    return "edited and not baselined again" if old.case.case_id in before.baselined else None


def _demands(key: AnswerKey) -> set[object]:
    """Each with the part that it applies to, so that moving one to another turn is an edit."""
    return {
        (number, demand)
        for number, part in enumerate(key.parts)
        for demand in (
            *(each.digest for each in part.clauses),
            *(each.digest for each in part.criteria.values()),
            *statements(part.case),
        )
    }


def _signals(before: Watch, now: Watch) -> Iterator[str]:
    for name in before.settings.signals:
        if name not in now.settings.signals:
            yield f"the signal {name} is no longer named, so it neither pages nor gates"
            continue
        old, new = before.signals[name], now.signals[name]
        if new.tolerance > old.tolerance:
            then, wider = percent(old.tolerance), percent(new.tolerance)
            yield f"the tolerance of {name} went from {then} to {wider}"
        if not set(old.sides) <= set(new.sides):
            yield f"the signal {name} is no longer watched in a direction that it was"


def _watching(before: Watch, now: Watch) -> Iterator[str]:
    old, new = before.settings, now.settings
    if new.drift.tolerance > old.drift.tolerance:
        then, wider = (percent(float(each.drift.tolerance)) for each in (old, new))
        yield f"the tolerance went from {then} to {wider}"
    if old.page and not new.page:
        yield "it no longer pages"
    if new.repeats < old.repeats:
        yield f"`repeats` went from {old.repeats} to {new.repeats}"
    if old.judge and old.judge.require_trusted and not (new.judge and new.judge.require_trusted):
        yield "a trusted judge is no longer required"
    if new.drift.false_pages_per_year < old.drift.false_pages_per_year:
        yield "`false_pages_per_year` is lower, so a fall needs more evidence to page"
    for tier, was in before.schedules.items():
        if tier not in now.schedules:
            yield f"the {tier} tier is no longer scheduled"
        elif now.schedules[tier].runs_per_year < _LESS_OFTEN * was.runs_per_year:
            yield f"the {tier} tier runs less often"
    then_sealed, sealed = ({p.name for p in batch_files(each.holdout)} for each in (old, new))
    if removed := sorted(then_sealed - sealed):
        yield f"sealed batches removed: {some(removed)}"
