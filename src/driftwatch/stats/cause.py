"""What moved, from the evidence gathered about a fall."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from driftwatch.records.baselines import Baseline
from driftwatch.records.calls import Identity, Provenance
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import Cause
from driftwatch.records.runs import Run
from driftwatch.records.text import moment


@dataclass(frozen=True, slots=True)
class Clues:
    only_rules_fail: bool
    old_replies: Tally  # replies that passed before the onset, judged again now
    tokens_before: float | None = None  # output tokens in a reply
    tokens_now: float | None = None


def what_moved(baseline: Baseline | None, run: Run, clues: Clues) -> tuple[Cause, str]:
    """The cause, and its evidence in words."""
    old = clues.old_replies
    seen = [served_change(baseline.target if baseline else Identity(), run.target)]
    if clues.tokens_before is not None and clues.tokens_now is not None:
        seen.append(f"Output tokens a reply: {clues.tokens_before:.0f} → {clues.tokens_now:.0f}.")
    if old.failed >= 2 and old.failed * 2 > old.total:
        judge = served_change((baseline and baseline.judge) or Identity(), run.judge or Identity())
        return Cause.JUDGE, f"{old.failed} of {old.total} old replies that passed now fail. {judge}"
    if changes := (config_changes(baseline, run) if baseline else []):
        return Cause.CONFIG, " ".join([f"Not as at the baseline: {'; '.join(changes)}.", *seen])
    if clues.only_rules_fail:
        return Cause.TARGET, " ".join(seen)
    if old.passed * 2 > old.total:
        return Cause.TARGET, " ".join([*seen, f"Old replies still pass the judge ({old})."])
    return Cause.UNKNOWN, " ".join([*seen, "No old replies could show whether the judge moved."])


def config_changes(baseline: Baseline, run: Run) -> list[str]:
    if not baseline.cases:
        return []  # a summary-only baseline recorded none of this
    changes = [f"{name} edited" for name in _differing(baseline.setup, run.setup)]
    if baseline.target.requested != run.target.requested:
        changes.append(f"model {baseline.target.requested} → {run.target.requested}")
    return changes + [
        f"{name} {baseline.versions.get(name, 'unset')} → {run.versions.get(name, 'unset')}"
        for name in _differing(baseline.versions, run.versions)
    ]


def replies_change(role: str, onset_at: datetime) -> str:
    return f"The {role}'s replies changed on {moment(onset_at)}."


def with_changed_replies(
    cause: Cause, evidence: str, onsets: Mapping[str, datetime]
) -> tuple[Cause, str]:
    """`onsets` says since when the replies of the `target` or the `judge` have been other."""
    if cause is Cause.UNKNOWN and len(onsets) == 1:
        cause = Cause(next(iter(onsets)))
    return cause, " ".join([*(replies_change(*each) for each in onsets.items()), evidence])


def new_models(seen: tuple[str, ...], identity: Identity) -> tuple[str, ...]:
    """A name that is only echoed, or that was seen before, is no change of model."""
    if identity.provenance is not Provenance.REPORTED:
        return ()
    return tuple(name for name in identity.served if name not in seen)


def served_change(before: Identity, now: Identity) -> str:
    if now.provenance is Provenance.ECHOED:
        return f"The API only echoes the name `{now.name}`, so the name cannot show a swap."
    if now.provenance is Provenance.UNKNOWN:
        return "The served model is not reported."
    if not before.served:
        return f"Served model: {now.name}."
    if new_models(before.served, now):
        return f"Served model changed: {before.name} → {now.name}."
    return f"Served model unchanged: {now.name}."


def _differing(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return sorted(name for name in {*before, *now} if before.get(name) != now.get(name))
