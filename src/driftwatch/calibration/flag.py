"""When the recalibration flag goes up and comes down. Each step gives the next state."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.calibration.report import Report, report_of, trust_bars
from driftwatch.calibration.state import (
    AGE,
    DISAGREES,
    JUDGE_MODEL,
    JUDGE_SETUP,
    TARGET_MODEL,
    CalibrationState,
    Measured,
)
from driftwatch.calibration.verdicts import Verdicts, setup_of
from driftwatch.config.watch import Watch
from driftwatch.decide.cause import new_models
from driftwatch.records.calls import Identity
from driftwatch.records.text import some, span
from driftwatch.suites.labels import Item, Labels


def first(watch: Watch, labels: Labels, now: datetime) -> CalibrationState:
    """From the project's files alone, which is all that CI has."""
    baseline = watch.baseline
    target = baseline.target.served if baseline else ()
    if watch.judge is None:
        return CalibrationState(now, None, None, {"target": target})
    labelled = [labels.items[item] for item in _label_times(labels)]
    models = [model for item in labelled for model in item.models]
    covered = {
        model for model in set(models) if models.count(model) >= trust_bars(watch).min_labels
    }
    seen = {
        "target": tuple(sorted(covered)) or target,
        "judge": baseline.judge.served if baseline and baseline.judge else (),
    }
    version = watch.rubric.version if watch.rubric else None
    return CalibrationState(_labelled_at(watch, labels) or now, setup_of(watch), version, seen)


def configured(
    state: CalibrationState, watch: Watch, labels: Labels, now: datetime
) -> CalibrationState:
    """After a start or a reload."""
    if (watch.judge is None) != (state.setup is None):
        return first(watch, labels, now)
    if watch.judge is None:
        return state
    state = replace(state, labelled_at=_labelled_at(watch, labels) or state.labelled_at)
    if state.setup == setup_of(watch):
        return state
    before, version = state.rubric_version, watch.rubric.version if watch.rubric else None
    why = "the rubric or the judge's settings were edited"
    if version != before:
        why = f"the rubric changed: version {before or 'none'} → {version or 'none'}"
    due = {**state.due, JUDGE_SETUP: why}
    return replace(state, setup=setup_of(watch), rubric_version=version, due=due)


def served(
    state: CalibrationState, role: str, identity: Identity | None, now: datetime
) -> CalibrationState:
    """After the target or the judge has answered."""
    seen = state.seen.get(role, ())
    if not identity or not (new := new_models(seen, identity)):
        return state
    state = replace(state, seen={**state.seen, role: (*seen, *new)})
    if not seen:
        return state
    why = f"the {role}'s served model changed: {seen[-1]} → {some(new)}"
    if role == "judge":
        return replace(state, due={**state.due, JUDGE_MODEL: why}, stale_before=now)
    due = {**state.due, TARGET_MODEL: why}
    return replace(state, due=due, new_target=new, new_target_at=now)


def aged(state: CalibrationState, watch: Watch, now: datetime) -> CalibrationState:
    """A recheck on old labels does not stop the clock: what people want, and ask, moves too."""
    if not watch.settings.judge:
        return state
    every = timedelta(seconds=watch.settings.judge.trust.recalibrate_every)
    if now - state.labelled_at < every:
        return replace(state, due=_without(state.due, AGE))
    return replace(state, due={**state.due, AGE: f"no fresh labels in {span(every)}"})


def rechecked(
    state: CalibrationState, watch: Watch, labels: Labels, verdicts: Verdicts, report: Report
) -> CalibrationState:
    """After the labelled items were graded."""
    due = _without(state.due, DISAGREES)
    criteria = report.criteria.items()
    if missed := [f"{name}: {text}" for name, each in criteria for text in each.doubts.missed]:
        due[DISAGREES] = f"the judge disagrees with the labels ({missed[0]})"
    if report.trusted and (not state.stale_before or verdicts.at >= state.stale_before):
        due = _without(due, JUDGE_MODEL, JUDGE_SETUP)
        if TARGET_MODEL in due and _holds_on_new_replies(state, watch, labels, verdicts):
            del due[TARGET_MODEL]
    measured = Measured(
        verdicts.at,
        report.trusted,
        tuple(report.problems),
        {name: found.value for name, each in criteria if (found := each.cells.agreement)},
        {name: each.kappa.value for name, each in criteria if each.kappa},
    )
    seen = state.seen.get("judge", ())
    return replace(
        state,
        due=due,
        measured=measured,
        seen={**state.seen, "judge": (*seen, *new_models(seen, verdicts.judge or Identity()))},
        labelled_at=_labelled_at(watch, labels) or state.labelled_at,
    )


def _holds_on_new_replies(
    state: CalibrationState, watch: Watch, labels: Labels, verdicts: Verdicts
) -> bool:
    """Whether the new model's replies have labels enough, and the judge does as well on them."""

    def is_new(item: Item) -> bool:
        if item.models:
            return bool(set(item.models) & set(state.new_target))
        return item.added >= (state.new_target_at or item.added)  # imported: no model is known

    fresh = Labels({i: item for i, item in labels.items.items() if is_new(item)}, labels.labels)
    return len(_label_times(fresh)) >= trust_bars(watch).min_labels and not any(
        each.doubts.missed for each in report_of(watch, fresh, verdicts).criteria.values()
    )


def _label_times(labels: Labels) -> dict[str, datetime]:
    """When each item that people agree on was last labelled."""
    return {pair[0]: max(each.at for each in labels.opinions[pair]) for pair in labels.truths}


def _labelled_at(watch: Watch, labels: Labels) -> datetime | None:
    """One new label does not make a calibration new: it takes as many as trust does."""
    times, needed = sorted(_label_times(labels).values()), trust_bars(watch).min_labels
    return times[-needed] if len(times) >= needed else None


def _without(due: Mapping[str, str], *codes: str) -> dict[str, str]:
    return {code: why for code, why in due.items() if code not in codes}
