"""What is stored of each role's replies, and how a baseline gives it a start."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import chain

from driftwatch.engine.baselines import stored_baseline
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import JUDGE
from driftwatch.monitors.replies.reference import FEWEST_REPLIES, MOST_REPLIES, Sight
from driftwatch.monitors.replies.sources import (
    answered,
    probes,
    sketches,
    verdicts_in,
    watched_cases,
)
from driftwatch.monitors.replies.state import STATUS, ReplyStatus
from driftwatch.monitors.replies.statistics import FEWEST_CASES, Known, Recent
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.cases import Tier
from driftwatch.records.runs import Purpose, Run
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_BASELINE_RUNS_SEARCHED = 10
_FEWEST_IN_A_BASELINE = 3  # replies of a case


@dataclass(frozen=True, slots=True)
class Tracked:
    baseline_digest: str
    digests: dict[str, str] = field(default_factory=dict)  # of the watched cases and probes
    known: Known = field(default_factory=Known)
    revision: int = 0  # goes up when scores against the earlier reference lose their meaning
    # For the judge: its settings, and the replies on which its usual reasons were given.
    judge_setup: str | None = None
    judged: dict[str, tuple[Reply, ...]] = field(default_factory=dict)

    def keeping(self, attempts: Mapping[str, Sequence[Attempt]]) -> "Tracked":
        """With the judged replies of the cases that are still learning. Call it before they do."""
        judged = dict(self.judged)
        for case_id, own in attempts.items():
            case = self.known.approved.get(case_id)
            new = [replace(a.reply, logprobs=()) for a in own if a.reply and verdicts_in(a.grade)]
            if new and not (case and case.usual):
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
        is_varied=2 * sum(tracked.known.current[i].is_varied for i in compared) > len(compared),
    )
    session.memory.put(watch, STATUS.of(role), status)


def set_unchecked(session: Session, watch: str, role: str, source: str, unchecked: bool) -> None:
    status = session.memory.get(watch, STATUS.of(role))
    if status and (source in status.unchecked) != unchecked:
        changed = replace(status, unchecked=status.unchecked ^ {source})
        session.memory.put(watch, STATUS.of(role), changed)


def start_again(session: Session, watch: str, role: str, tracked: Tracked) -> None:
    """Save a new reference, and forget the scores against the earlier one."""
    save(session, watch, role, replace(tracked, revision=tracked.revision + 1))
    if status := session.memory.get(watch, STATUS.of(role)):
        session.memory.put(watch, STATUS.of(role), replace(status, unchecked=frozenset()))
    session.memory.forget_all(watch, RECENT.of(role).name)


def forget(session: Session, watch: str, role: str) -> None:
    session.memory.put(watch, TRACKED.of(role), None)
    session.memory.put(watch, STATUS.of(role), None)
    session.memory.forget_all(watch, RECENT.of(role).name)


def reloaded(session: Session, watch: Watch, role: str, before: Tracked | None) -> Tracked:
    """For the watch's cases and baseline as they now are."""
    digest = watch.baseline_digest or ""
    digests = {case_id: watch.keys[case_id].digest for case_id in watched_cases(watch, role)}
    digests |= {} if role == JUDGE else dict.fromkeys(probes(watch), "")  # a probe has no digest
    tracked = before or Tracked("", judge_setup=watch.judge_digest if role == JUDGE else None)
    stale = {i for i, known in tracked.digests.items() if digests.get(i) != known}
    run = _baseline_run(session, watch) if tracked.baseline_digest != digest else None
    if before and before.baseline_digest != digest:
        measured = session.runs.counts(run.id).keys() if run else _measured(session, watch, before)
        # However many cases it adds, it accepts a change only by measuring the others again.
        kept = (before.digests.keys() - stale) & watch.baselined.keys() or watch.baselined.keys()
        if 2 * len(kept & measured) >= len(kept):
            tracked = replace(tracked, known=Known(), judged={})
            tracked = replace(tracked, judge_setup=watch.judge_digest if role == JUDGE else None)
        stale |= measured
    judged = {i: own for i, own in tracked.judged.items() if i not in stale}
    tracked = replace(
        tracked,
        baseline_digest=digest,
        digests=digests,
        known=tracked.known.without(stale),
        judged=judged,
    )
    # A store that has runs but no reference yet, as after an upgrade, starts from its last runs.
    earlier = [] if before else _last_runs(session, watch)
    for each in [run, *earlier] if run else earlier:
        tracked = _learned_from(session, role, tracked, each)
    return tracked


def _learned_from(session: Session, role: str, tracked: Tracked, run: Run) -> Tracked:
    lacking = [
        case_id
        for case_id, case in session.runs.counts(run.id).items()
        if tracked.digests.get(case_id) == case.digest
        and tracked.known.sight(case_id) is Sight.LEARNING
    ]
    attempts = answered(session, run, lacking, MOST_REPLIES)
    # A small baseline is still better than waiting for runs, which may come after a swap.
    fewest = _FEWEST_IN_A_BASELINE if run.purpose is Purpose.BASELINE else FEWEST_REPLIES
    known = tracked.known.learned(sketches(role, chain(*attempts.values())), fewest)
    return replace(tracked.keeping(attempts) if role == JUDGE else tracked, known=known)


def _baseline_run(session: Session, watch: Watch) -> Run | None:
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


def _measured(session: Session, watch: Watch, before: Tracked) -> set[str]:
    """The cases that a baseline from elsewhere measured: all, unless it only added to the last."""
    old, new = stored_baseline(session, watch.name, before.baseline_digest), watch.baselined
    kept = {i for i, case in new.items() if i in old and old[i].digest == case.digest}
    only_added = len(kept) < len(new) and all(old[i].tally == new[i].tally for i in kept)
    return new.keys() - kept if only_added else set(new)


def _last_runs(session: Session, watch: Watch) -> list[Run]:
    tiers = (Tier.FULL, Tier.SMOKE)
    runs = chain(*(session.runs.results(watch.name, tier, FEWEST_REPLIES) for tier in tiers))
    return [run for run in runs if run.baseline_digest == watch.baseline_digest]
