"""What moved, from the evidence gathered about a fall."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from driftwatch.records.baselines import Baseline
from driftwatch.records.calls import Identity, Provenance
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import Cause
from driftwatch.records.runs import Deploy, Run
from driftwatch.records.text import moment
from driftwatch.stats.retrieval import Retrieval


@dataclass(frozen=True, slots=True)
class Changes:
    """What differs between the last good run and the first bad one."""

    edits: Sequence[str]  # to the target's config, and to the versions that it reports
    deploys: Sequence[Deploy]
    target: str  # what became of the served model, in words
    judge: str
    swapped_apart: bool = False  # the served model changed too, but not at a deploy

    @property
    def ours(self) -> list[str]:
        return [*self.edits, *(f"deploy {each.version}" for each in self.deploys)]


@dataclass(frozen=True, slots=True)
class Clues:
    judged: bool  # whether the judge had a part in the failures
    old_replies: Tally = field(default_factory=Tally)  # that once passed, judged again now
    tokens: tuple[float, float] | None = None  # output tokens in a reply, before and now
    retrieval: Retrieval | None = None


def changes_between(good: Run | Baseline | None, bad: Run, deploys: Sequence[Deploy]) -> Changes:
    # A baseline with no cases is a summary, which recorded no settings.
    is_known = isinstance(good, Run) or (good and good.cases)
    return Changes(
        _edits(good, bad) if good and is_known else [],
        deploys,
        served_change(good.target if good else Identity(), bad.target),
        served_change((good and good.judge) or Identity(), bad.judge or Identity()),
    )


def what_moved(changes: Changes, clues: Clues) -> tuple[Cause, str]:
    """The cause, and its evidence in words."""
    old, seen, retrieval = clues.old_replies, [changes.target], clues.retrieval
    if clues.tokens and round(clues.tokens[0]) != round(clues.tokens[1]):
        seen.append("Output tokens a reply: {:.0f} → {:.0f}.".format(*clues.tokens))
    if changes.ours:
        seen.insert(0, f"Since the last good run: {'; '.join(changes.ours)}.")
    if old.failed >= 2 and old.failed * 2 > old.total:
        return (
            Cause.JUDGE,
            f"{old.failed} of {old.total} old replies that passed now fail. {changes.judge}",
        )
    if retrieval and retrieval.is_cause:
        return Cause.RETRIEVAL, " ".join(seen)
    if retrieval and retrieval.is_unclear:
        return Cause.UNKNOWN, " ".join([*seen, "The documents changed too, which may be why."])
    if changes.swapped_apart:
        return Cause.UNKNOWN, " ".join([*seen, "The model did not change at the deploy."])
    if changes.ours:
        return Cause.CONFIG, " ".join(seen)
    if not clues.judged:
        return Cause.TARGET, " ".join(seen)
    if old.passed * 2 > old.total:
        return Cause.TARGET, " ".join([*seen, f"Old replies still pass the judge ({old})."])
    return Cause.UNKNOWN, " ".join([*seen, "No old replies could show whether the judge moved."])


def _edits(good: Run | Baseline, bad: Run) -> list[str]:
    edits = [f"{name} edited" for name in _differing(good.setup, bad.setup) if name != "host"]
    host, new_host = good.setup.get("host"), bad.setup.get("host")
    if host and host != new_host:  # earlier releases recorded none
        edits.append(f"host {host} → {new_host or 'none'}")
    if good.target.requested != bad.target.requested:
        edits.append(f"model {good.target.requested} → {bad.target.requested}")
    return edits + [
        f"{name} {good.versions.get(name, 'unset')} → {bad.versions.get(name, 'unset')}"
        for name in _differing(good.versions, bad.versions)
    ]


def replies_change(role: str, onset_at: datetime) -> str:
    return f"The {role}'s replies changed on {moment(onset_at)}."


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
