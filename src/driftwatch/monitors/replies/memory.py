"""What is stored of each role's replies, and how a baseline gives it a start."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import chain

from driftwatch.engine.baselines import stored_baseline
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import JUDGE, TARGET
from driftwatch.monitors.replies.former import FORMER
from driftwatch.monitors.replies.reference import FEWEST_REPLIES, MOST_REPLIES, Sight, pooled
from driftwatch.monitors.replies.sources import (
    answered,
    probes,
    sketches,
    verdicts_in,
    watched_cases,
)
from driftwatch.monitors.replies.state import CHANGED, RESTORED, STATUS, ReplyStatus, history
from driftwatch.monitors.replies.statistics import FEWEST_CASES, Known, Recent
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.cases import Tier
from driftwatch.records.runs import Purpose, Run
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_BASELINE_RUNS_SEARCHED = 10
_FEWEST_IN_A_BASELINE = 3  # replies of a case
_FORM = 2


@dataclass(frozen=True, slots=True)
class Tracked:
    baseline_digest: str
    digests: dict[str, str] = field(default_factory=dict)  # of the watched cases and probes
    known: Known = field(default_factory=Known)
    revision: int = 0  # goes up when the recent runs lose their meaning
    # For the judge: its settings, and the replies on which its usual reasons were given.
    judge_setup: str | None = None
    judged: dict[str, tuple[Reply, ...]] = field(default_factory=dict)
    since: datetime | None = None  # when the replies last changed
    form: int = 1  # of the sketches. Those of an earlier form than `_FORM` are not read.

    def keeping(self, attempts: Mapping[str, Sequence[Attempt]]) -> "Tracked":
        """With the judged replies of the cases that are still learning. Call it before they do."""
        judged = dict(self.judged)
        for case_id, own in attempts.items():
            case = self.known.approved.get(case_id)
            new = [replace(a.reply, logprobs=()) for a in own if a.reply and verdicts_in(a.grade)]
            if new and (not case or case.sight is Sight.LEARNING):
                judged[case_id] = (*judged.get(case_id, ()), *new)[-FEWEST_REPLIES:]
        return replace(self, judged=judged)


TRACKED: Key[Tracked] = Key("reply_reference", Tracked)
RECENT: Key[Recent] = Key("reply_scores", Recent)


def save(session: Session, watch: str, role: str, tracked: Tracked) -> None:
    session.memory.put(watch, TRACKED.of(role), tracked)
    status = session.memory.get(watch, STATUS.of(role)) or ReplyStatus(role)
    sights = {case_id: tracked.known.sight(case_id) for case_id in tracked.digests}
    compared = [case_id for case_id, sight in sights.items() if sight is Sight.COMPARED]
    status = replace(
        status,
        can_see=len(compared) >= FEWEST_CASES or any(not tracked.digests[i] for i in compared),
        cases=dict(Counter(sight.value for sight in sights.values())),
    )
    session.memory.put(watch, STATUS.of(role), status)


def set_unchecked(session: Session, watch: str, role: str, source: str, unchecked: bool) -> None:
    status = session.memory.get(watch, STATUS.of(role))
    if status and (source in status.unchecked) != unchecked:
        changed = replace(status, unchecked=status.unchecked ^ {source})
        session.memory.put(watch, STATUS.of(role), changed)


def start_again(session: Session, watch: str, role: str, tracked: Tracked) -> None:
    """Save a new reference, and forget the runs that were held against the earlier one."""
    save(session, watch, role, replace(tracked, revision=tracked.revision + 1))
    if status := session.memory.get(watch, STATUS.of(role)):
        kept = frozenset(each for each in status.unchecked if not each.startswith(RECENT.name))
        session.memory.put(watch, STATUS.of(role), replace(status, unchecked=kept))
    session.memory.forget_all(watch, RECENT.of(role).name)


def forget(session: Session, watch: str, role: str) -> None:
    session.memory.put(watch, TRACKED.of(role), None)
    session.memory.put(watch, STATUS.of(role), None)
    session.memory.put(watch, FORMER.of(role), None)
    session.memory.forget_all(watch, RECENT.of(role).name)


def reloaded(session: Session, watch: Watch, role: str, before: Tracked | None) -> Tracked:
    """For the watch's cases and baseline as they now are."""
    digest, setup = watch.baseline_digest or "", watch.judge_digest if role == JUDGE else None
    digests = {case_id: watch.keys[case_id].digest for case_id in watched_cases(watch, role)}
    digests |= {} if role == JUDGE else dict.fromkeys(probes(watch), "")  # a probe has no digest
    tracked = before or Tracked("", judge_setup=setup, form=_FORM)
    if tracked.form < _FORM:
        tracked = _rebuilt(session, watch, role, tracked)
    stale = {i for i, known in tracked.digests.items() if digests.get(i) != known}
    run = baseline_run(session, watch) if tracked.baseline_digest != digest else None
    if before and before.baseline_digest != digest:
        kept = before.digests.keys() - stale
        again, is_whole = measured(session, watch, run, before.baseline_digest, kept)
        if is_whole:
            tracked = replace(tracked, known=Known(), judged={}, judge_setup=setup)
        stale |= again
    judged = {i: own for i, own in tracked.judged.items() if i not in stale}
    tracked = replace(
        tracked,
        baseline_digest=digest,
        digests=digests,
        known=tracked.known.without(stale),
        judged=judged,
    )
    tracked = _learned_from(session, role, tracked, [run] if run else [])
    # A store that has runs but no reference yet starts from its last runs.
    return tracked if before else _learned_from(session, role, tracked, last_runs(session, watch))


def measured(
    session: Session, watch: Watch, run: Run | None, earlier_digest: str, kept: Set[str]
) -> tuple[Set[str], bool]:
    """The cases that a new baseline measured, and whether they are most of those in `kept`.

    However many cases it adds, a baseline accepts a change only by measuring the others again.
    """
    ids = session.runs.counts(run.id).keys() if run else _measured(session, watch, earlier_digest)
    others = kept & watch.baselined.keys() or watch.baselined.keys()
    return ids, 2 * len(others & ids) >= len(others)


def _rebuilt(session: Session, watch: Watch, role: str, tracked: Tracked) -> Tracked:
    """From the stored runs. Each reference takes only those from the time that it stood for."""
    other = f"the {JUDGE if role == TARGET else TARGET}'s"
    approved_at = back_at = datetime.min.replace(tzinfo=UTC)
    onsets: list[datetime] = []  # of the changes that stand
    for event in history(session, watch.name, approved_at):
        if event.text.startswith(other):
            continue
        if event.kind == CHANGED:
            onsets.append(event.at)
            continue
        if event.kind == RESTORED:
            back_at = event.at
        else:
            approved_at = back_at = onsets[-1] if onsets else event.at
        onsets = []
    reported, is_current = tracked.known.reported, tracked.baseline_digest == watch.baseline_digest
    until = min(onsets, default=reported.at) if reported else None
    run = baseline_run(session, watch) if is_current else None
    baseline = [run] if run and run.started_at >= approved_at else []
    runs = [each for each in last_runs(session, watch, until) if each.started_at >= back_at]
    tracked = replace(tracked, known=replace(tracked.known, reported=None), form=_FORM)
    # The judge's reasons follow the target's replies, which may have changed since the baseline.
    for each in (runs, baseline) if role == JUDGE else (baseline, runs):
        tracked = _learned_from(session, role, tracked, each)
    if not reported:
        return tracked
    standing = replace(tracked, known=replace(tracked.known, reported=reported))
    runs = [each for each in last_runs(session, watch) if each.started_at >= reported.at]
    return replace(_learned_from(session, role, standing, runs), judged=tracked.judged)


def _learned_from(session: Session, role: str, tracked: Tracked, runs: Sequence[Run]) -> Tracked:
    found = []
    for run in runs:
        lacking = [
            case_id
            for case_id, case in session.runs.counts(run.id).items()
            if tracked.digests.get(case_id) == case.digest
            and tracked.known.sight(case_id) is Sight.LEARNING
        ]
        found.append(answered(session, run, lacking, MOST_REPLIES))
    # The judge's usual reasons are those on the very replies that it will grade again.
    most = FEWEST_REPLIES if role == JUDGE else MOST_REPLIES
    attempts = {case_id: own[:most] for case_id, own in pooled(*found).items()}
    # A small baseline is still better than waiting for runs, which may come after a swap.
    is_baseline = any(run.purpose is Purpose.BASELINE for run in runs)
    fewest = _FEWEST_IN_A_BASELINE if is_baseline else FEWEST_REPLIES
    known = tracked.known.learned(sketches(role, chain(*attempts.values())), fewest)
    return replace(tracked.keeping(attempts) if role == JUDGE else tracked, known=known)


def baseline_run(session: Session, watch: Watch) -> Run | None:
    """None where the baseline was recorded with another store. An approval pins its replies."""
    runs = session.runs.recent(watch.name, purpose=Purpose.BASELINE, limit=_BASELINE_RUNS_SEARCHED)
    for run in reversed(runs):
        if run.finished_at and run.measured:
            end, ids = run.finished_at + timedelta(microseconds=1), [*session.runs.counts(run.id)]
            for outcome in (Outcome.PASS, Outcome.FAIL):
                if session.pins.replies(
                    watch.name, watch.baseline_digest or "", ids[:50], outcome, end
                ):
                    return run
    return None


def _measured(session: Session, watch: Watch, earlier_digest: str) -> set[str]:
    """The cases that a baseline from elsewhere measured: all, unless it only added to the last."""
    old, new = stored_baseline(session, watch.name, earlier_digest), watch.baselined
    kept = {i for i, case in new.items() if i in old and old[i].digest == case.digest}
    only_added = len(kept) < len(new) and all(old[i].tally == new[i].tally for i in kept)
    return new.keys() - kept if only_added else set(new)


def last_runs(session: Session, watch: Watch, before: datetime | None = None) -> list[Run]:
    tiers = (Tier.FULL, Tier.SMOKE)
    runs = chain(
        *(session.runs.results(watch.name, tier, FEWEST_REPLIES, before) for tier in tiers)
    )
    return [run for run in runs if run.baseline_digest == watch.baseline_digest]
