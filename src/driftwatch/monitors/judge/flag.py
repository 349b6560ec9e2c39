"""When the recalibration flag goes up and comes down. Each step gives the next state."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge.agreement import doubts
from driftwatch.monitors.judge.report import Report, report_of, trust_bars
from driftwatch.monitors.judge.state import (
    AGE,
    DISAGREES,
    JUDGE_CHANGES,
    JUDGE_HOST,
    JUDGE_MODEL,
    JUDGE_REPLIES,
    JUDGE_SETUP,
    TARGET_HOST,
    TARGET_MODEL,
    TARGET_REPLIES,
    CalibrationState,
    LabelCount,
    Measured,
)
from driftwatch.monitors.judge.verdicts import Verdicts
from driftwatch.records.calls import Identity, Provenance
from driftwatch.records.cases import Tier
from driftwatch.records.text import moment, some, span
from driftwatch.stats.cause import new_models
from driftwatch.stats.errors import MOST_ERRORS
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
    return CalibrationState(_labelled_at(watch, labels) or now, watch.judge_digest, version, seen)


def configured(
    state: CalibrationState, watch: Watch, labels: Labels, now: datetime
) -> CalibrationState:
    """After a start or a reload."""
    if (watch.judge is None) != (state.setup is None):
        return first(watch, labels, now)
    if watch.judge is None:
        return state
    state = replace(state, labelled_at=_labelled_at(watch, labels) or state.labelled_at)
    if state.setup == watch.judge_digest:
        return state
    before, version = state.rubric_version, watch.rubric.version if watch.rubric else None
    edited = replace(state, setup=watch.judge_digest, rubric_version=version)
    earlier = state.earlier_setup if JUDGE_SETUP in state.due else state.setup
    if edited.setup == earlier:
        return replace(edited, due=_without(state.due, JUDGE_SETUP))
    why = "the rubric or the judge's settings were edited"
    if version != before:
        why = f"the rubric changed: version {before or 'none'} → {version or 'none'}"
    return replace(edited, due={**state.due, JUDGE_SETUP: why}, earlier_setup=earlier)


def target_served(
    state: CalibrationState, identity: Identity, tier: Tier, now: datetime
) -> CalibrationState:
    """After a run. A rollback to a model that was known before the flag went up lowers it."""
    flagged = state.new_target if TARGET_MODEL in state.due else ()
    known = tuple(name for name in state.seen.get("target", ()) if name not in flagged)
    new = new_models(known, identity)
    if not new:
        # Another tier's cases may go to another model, but the full tier has them all.
        would_show = tier is Tier.FULL or tier in state.new_target_tiers
        if not (flagged and would_show and _is_named(identity)):
            return state
        due = _without(state.due, TARGET_MODEL)
        return replace(state, due=due, seen={**state.seen, "target": known})
    if set(new) <= set(flagged):
        return replace(state, new_target_tiers=tuple(sorted({*state.new_target_tiers, tier.value})))
    state = replace(state, seen={**state.seen, "target": (*known, *new)})
    if not known:
        return state
    why = f"the target's served model changed: {known[-1]} → {some(new)}"
    return replace(
        state,
        due={**state.due, TARGET_MODEL: why},
        new_target=new,
        new_target_at=now,
        new_target_tiers=(tier.value,),
    )


def judge_served(
    state: CalibrationState, identity: Identity | None, now: datetime
) -> CalibrationState:
    """After the judge has answered. A change in either direction calls for a recheck."""
    if not (identity and _is_named(identity)):
        return state
    seen = state.seen.get("judge", ())
    flagged = (state.new_judge or seen[-1:]) if JUDGE_MODEL in state.due else ()
    known = tuple(name for name in seen if name not in flagged)
    new = new_models(known, identity)
    if set(new) <= set(flagged) and bool(new) == bool(flagged):
        return state
    state = replace(state, seen={**state.seen, "judge": (*known, *new)}, new_judge=new)
    if not new:
        return replace(state, due=_without(state.due, JUDGE_MODEL), stale_before=now)
    if not known:
        return state
    why = f"the judge's served model changed: {known[-1]} → {some(new)}"
    return replace(state, due={**state.due, JUDGE_MODEL: why}, stale_before=now)


def replies_changed(
    state: CalibrationState,
    role: str,
    onset: datetime,
    now: datetime,
    served: tuple[str, ...] | None = None,
    like: tuple[tuple[datetime | None, datetime], ...] = (),
) -> CalibrationState:
    """The target's or the judge's replies changed under the same name."""
    why = f"the {role}'s replies changed at {moment(onset)}"
    if role == "judge":
        return replace(state, due={**state.due, JUDGE_REPLIES: why}, stale_before=now)
    due = {**state.due, TARGET_REPLIES: why}
    return replace(
        state, due=due, replies_changed_at=onset, changed_models=served, like_periods=like
    )


def replies_restored(state: CalibrationState, role: str, now: datetime) -> CalibrationState:
    """They are again as they were before the change."""
    if role == "judge":
        return replace(state, due=_without(state.due, JUDGE_REPLIES), stale_before=now)
    return replace(state, due=_without(state.due, TARGET_REPLIES))


def host_changed(
    state: CalibrationState, role: str, before: str, host: str, now: datetime
) -> CalibrationState:
    """Another host may serve another model under the same name. A move back lowers the flag."""
    code = JUDGE_HOST if role == "judge" else TARGET_HOST
    calibrated_on = state.earlier_hosts[code] if code in state.due else before
    state = replace(state, earlier_hosts={**state.earlier_hosts, code: calibrated_on})
    if role == "judge":
        state = replace(state, stale_before=now)
    else:
        state = replace(state, replies_changed_at=now, changed_models=None)
    if host == calibrated_on:
        return replace(state, due=_without(state.due, code))
    return replace(state, due={**state.due, code: f"the {role} moved to the host {host}"})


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
    """After the labelled items were graded. `counted` then clears the reasons that this meets."""
    due = _without(state.due, DISAGREES)
    criteria = report.criteria.items()
    if missed := [f"{name}: {text}" for name, each in criteria for text in each.doubts.missed]:
        due[DISAGREES] = f"the judge disagrees with the labels ({missed[0]})"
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


def counted(
    state: CalibrationState,
    watch: Watch,
    labels: Labels,
    replies: Collection[str],
    verdicts: Verdicts | None,
    now: datetime,
    labels_suffice: bool = False,
) -> CalibrationState:
    """Count the labels that each reason has, and clear the reasons that need nothing more.

    `replies` holds the item ids of the target's latest replies. No reason asks for more labels
    than there are replies to label. `verdicts` are those of today's judge, if it has given any.
    With `labels_suffice`, a new target is cleared by its labels alone.
    """
    times = _label_times(labels)
    most = trust_bars(watch).min_labels if any(key.judged for key in watch.keys.values()) else 0
    unlabelled = len(set(replies) - times.keys()) if replies else most
    if verdicts and state.stale_before and verdicts.at < state.stale_before:
        verdicts = None
    counts, cleared = {}, []
    for code, counts_for in _items_that_count(state, watch, times, replies, now).items():
        items = {i: labels.items[i] for i in times if counts_for(labels.items[i])}
        count = LabelCount(min(len(items), most), min(len(items) + unlabelled, most))
        no_recheck = code == AGE or (labels_suffice and code == TARGET_MODEL)
        if count.is_enough and (
            no_recheck or _agrees(watch, Labels(items, labels.labels), verdicts)
        ):
            cleared.append(code)
        else:
            counts[code] = count
    labelled_at = now if AGE in cleared else state.labelled_at
    return replace(state, due=_without(state.due, *cleared), counts=counts, labelled_at=labelled_at)


def _items_that_count(
    state: CalibrationState,
    watch: Watch,
    times: Mapping[str, datetime],
    replies: Collection[str],
    now: datetime,
) -> dict[str, Callable[[Item], bool]]:
    """For each reason that is due and needs labels: whether a labelled item is one of those."""
    assert watch.settings.judge
    every = timedelta(seconds=watch.settings.judge.trust.recalibrate_every)

    def of_new_model(item: Item) -> bool:
        if item.models:
            return bool(set(item.models) & set(state.new_target))
        return item.added >= (state.new_target_at or item.added)  # imported: no model is known

    def of_changed_target(item: Item) -> bool:
        """A comparison adds replies too, which are a candidate's."""
        own = state.changed_models
        is_targets = own is None or set(item.models) <= {*own, *state.new_target}
        return is_targets and item.added >= (state.replies_changed_at or now)

    def of_same_replies(item: Item) -> bool:
        """After a rollback, the labels from when that model last served count again."""
        own = state.changed_models
        return (own is None or set(item.models) <= set(own)) and any(
            (since or item.added) <= item.added < until for since, until in state.like_periods
        )

    tests: dict[str, Callable[[Item], bool]] = {
        **dict.fromkeys(JUDGE_CHANGES, lambda item: True),
        # A reply that the target gave before and still gives needs no second label.
        TARGET_MODEL: lambda item: item.id in replies or of_new_model(item),
        TARGET_REPLIES: lambda item: (
            item.id in replies or of_changed_target(item) or of_same_replies(item)
        ),
        TARGET_HOST: of_changed_target,
        AGE: lambda item: now - times[item.id] < every,
    }
    return {code: test for code, test in tests.items() if code in state.due}


def _agrees(watch: Watch, labels: Labels, verdicts: Verdicts | None) -> bool:
    """Whether the judge has graded these labels and misses no bar on them, however few they are."""
    if verdicts is None:
        return False
    bars = replace(trust_bars(watch), min_labels=1)
    return not any(
        each.doubts.missed
        or doubts(each.cells, each.severe_false_passes, bars).missed
        or each.errors > MOST_ERRORS * (each.errors + each.cells.total)
        for each in report_of(watch, labels, verdicts).criteria.values()
    )


def _is_named(identity: Identity) -> bool:
    return identity.provenance is Provenance.REPORTED and bool(identity.served)


def _label_times(labels: Labels) -> dict[str, datetime]:
    """When each item that people agree on was last labelled."""
    return {pair[0]: max(each.at for each in labels.opinions[pair]) for pair in labels.truths}


def _labelled_at(watch: Watch, labels: Labels) -> datetime | None:
    """One new label does not make a calibration new: it takes as many as trust does."""
    times, needed = sorted(_label_times(labels).values()), trust_bars(watch).min_labels
    return times[-needed] if len(times) >= needed else None


def _without(due: Mapping[str, str], *codes: str) -> dict[str, str]:
    return {code: why for code, why in due.items() if code not in codes}
