"""Whether replies are damaged more often than each case's own past has them."""

from collections import Counter
from collections.abc import Collection, Generator, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

import numpy as np

from driftwatch.monitors.replies.damage.kinds import Kind
from driftwatch.monitors.replies.rounds import ROUNDS, plan_of_round
from driftwatch.stats.exact import Array, p_worse
from driftwatch.stats.inquiry import Plan
from driftwatch.stats.significance import weights_of

REPLIES = "replies"
# By case id: how many replies there were, under `REPLIES`, and how many showed each sign.
Signs = Mapping[str, Mapping[str, int]]

_FEWEST_PAST, _MOST_PAST = 3, 100  # replies of a case
_SCREENED = (1, 2, 4)  # runs back
_WINDOW = 12  # runs
_SCREEN_LEVEL = 0.005
_FRESH_LEVEL = 0.05  # what the fresh attempts must reach alone
_HOPEFUL_LEVEL = 0.3  # what the first of them must reach, for more to be made
_REPAIRED_LEVEL, _AS_BEFORE_LEVEL = 0.001, 0.3
_HEAVIEST = 3
_WARY_RUNS = 24
_NOT_SCRIPTS = frozenset({REPLIES, *Kind})


@dataclass(frozen=True, slots=True)
class Known:
    past: Signs = field(default_factory=dict)
    # For each kind of damage that stands, the replies that showed it. The latest is last.
    reported: Mapping[Kind, Signs] = field(default_factory=dict)

    def learned(self, signs: Signs, most: int = _FEWEST_PAST) -> "Known":
        """With these added to the past of the cases that have fewer replies than `most`."""
        new = {i: own for i, own in signs.items() if self.past.get(i, {}).get(REPLIES, 0) < most}
        return replace(self, past=added(self.past, new)) if new else self

    def without(self, case_ids: Iterable[str]) -> "Known":
        gone = set(case_ids)
        past = {case_id: own for case_id, own in self.past.items() if case_id not in gone}
        reported = {
            kind: {case_id: own for case_id, own in signs.items() if case_id not in gone}
            for kind, signs in self.reported.items()
            if counts(kind, past, signs)[1].any()
        }
        return Known(past, reported)

    def accepted(self) -> "Known":
        return Known({i: own for signs in self.reported.values() for i, own in signs.items()})


@dataclass(frozen=True, slots=True)
class CountedRun:
    at: datetime
    signs: Signs


@dataclass(frozen=True, slots=True)
class Recent:
    """A tier's last runs since damage was reported or ended."""

    window: tuple[CountedRun, ...] = ()
    wary_runs: int = 0  # for this many more, a suspicion needs as much evidence as a report

    def last(self, runs: int) -> Signs:
        return added(*(run.signs for run in self.window[-runs:]))


@dataclass(frozen=True, slots=True)
class Decision:
    outcome: Literal["damaged", "not_suspected", "not_reproduced", "no_data"]
    known: Known
    onset_at: datetime | None = None

    @property
    def recent(self) -> Recent:
        """The state that the tier's next run starts with."""
        return Recent(wary_runs=_WARY_RUNS if self.outcome == "not_reproduced" else 0)


def observe(
    known: Known, recent: Recent, signs: Signs, at: datetime, chance: float
) -> tuple[Known, Recent, bool]:
    """Take in a run. The last value says whether to call `confirm`."""
    ready = {
        i: s for i, s in signs.items() if known.past.get(i, {}).get(REPLIES, 0) >= _FEWEST_PAST
    }
    runs = (*recent.window, CountedRun(at, ready))
    after = Recent(runs[-_WINDOW:], max(recent.wary_runs - 1, 0))
    if _suspected(known, after, chance if recent.wary_runs else _SCREEN_LEVEL):
        return known, after, True
    for old in () if recent.wary_runs or known.reported else runs[:-_WINDOW]:
        known = known.learned(old.signs, _MOST_PAST)
    return known.learned(signs), after, False


def confirm(known: Known, recent: Recent, chance: float) -> Generator[Plan, Signs, Decision]:
    if not (runs := _suspected(known, recent, _SCREEN_LEVEL)):
        return Decision("not_suspected", known)
    seen: Signs = recent.last(runs)
    fresh: Signs = {}
    for size in ROUNDS:
        fresh = added(fresh, (yield plan_of_round(seen, size)))
        if 2 * len(fresh) <= len(seen):
            return Decision("no_data", known)
        together, alone = _p_values(known, added(seen, fresh)), _p_values(known, fresh)
        level = chance / (max(len(together), 1) * len(ROUNDS) * len(_SCREENED))
        shown = [kind for kind, p in alone.items() if p < _FRESH_LEVEL]
        if any(together[kind] < level for kind in shown):
            since = list(recent.window[-runs:])
            while since[1:] and min(_p_values(known, since[0].signs).values(), default=1) > 0.5:
                since.pop(0)
            new = CountedRun(since[0].at, added(*(run.signs for run in since), fresh))
            reported = dict(repaired(known, Recent((new,))).reported)
            # Once damage is proven, other kinds that came with it need less to be named.
            for kind in (kind for kind, p in together.items() if p < max(_SCREEN_LEVEL, level)):
                reported[kind] = {**reported.pop(kind, {}), **new.signs}
            return Decision("damaged", Known(known.past, reported), new.at)
        if min(alone.values(), default=1) >= _HOPEFUL_LEVEL:
            break
    return Decision("not_reproduced", known)


def repaired(known: Known, recent: Recent) -> Known:
    """Without the kinds that the last runs show to be as rare as they used to be."""

    def is_over(kind: Kind, runs: int) -> bool:
        usual, reported, now = (
            counts(kind, known.past, signs)
            for signs in (known.past, known.reported[kind], recent.last(runs))
        )
        # Cases that give only errors have not been seen to recover.
        if 2 * reported[1][now[0] > 0].sum() <= reported[1].sum():
            return False
        # Slight damage may leave too little to beat, so a whole window without it is enough.
        is_better = runs == _WINDOW or p_worse(now, reported) < _REPAIRED_LEVEL
        return is_better and p_worse(usual, now) > _AS_BEFORE_LEVEL

    spans = [runs for runs in (*_SCREENED, 8, _WINDOW) if runs <= len(recent.window)]
    over = [kind for kind in known.reported if any(is_over(kind, runs) for runs in spans)]
    return replace(known, reported={k: own for k, own in known.reported.items() if k not in over})


def counts(kind: Kind, past: Signs, signs: Signs) -> Array:
    """For each case of `past`: the replies, and those among them that show this kind."""
    found = np.zeros((2, len(past)))
    for column, (case_id, usual) in enumerate(past.items()):
        if own := signs.get(case_id):
            shown = sum(own[sign] for sign in signs_of(kind, usual, own))
            found[:, column] = own[REPLIES], shown
    return found


def to_count(signs: Collection[str]) -> list[str]:
    """Of one reply. Its scripts are one sign, such as `Latin+Thai`, so that it counts once."""
    scripts = "+".join(sorted(sign for sign in signs if sign not in _NOT_SCRIPTS))
    return [REPLIES, *(sign for sign in signs if sign in _NOT_SCRIPTS), *filter(None, [scripts])]


def signs_of(kind: Kind, usual: Mapping[str, int], signs: Iterable[str]) -> list[str]:
    """Those that count as this kind."""
    if kind is not Kind.SCRIPT:
        return [sign for sign in signs if sign == kind]
    return [sign for sign in signs if sign not in _NOT_SCRIPTS and stray_scripts(usual, sign)]


def stray_scripts(usual: Mapping[str, int], sign: str) -> list[str]:
    """The sign's scripts, less those that most of the case's past replies use."""
    used: Counter[str] = Counter()
    for each in usual.keys() - _NOT_SCRIPTS:
        used.update(dict.fromkeys(each.split("+"), usual[each]))
    # Where the usual reply is a bare number, words are another answer and not a stray script.
    common = {script for script, n in used.items() if 2 * n >= usual[REPLIES]} or {"Latin"}
    return [script for script in sign.split("+") if script not in common]


def added(*parts: Signs) -> dict[str, dict[str, int]]:
    total: dict[str, Counter[str]] = {}
    for part in parts:
        for case_id, own in part.items():
            total.setdefault(case_id, Counter()).update(own)
    return {case_id: dict(own) for case_id, own in total.items()}


def _suspected(known: Known, recent: Recent, level: float) -> int | None:
    """How many of the last runs look damaged."""
    spans = dict.fromkeys(min(runs, len(recent.window)) for runs in _SCREENED)
    found = {n: min(_p_values(known, recent.last(n)).values(), default=1) for n in spans if n}
    return min((n for n in found if found[n] < level), key=found.__getitem__, default=None)


def _p_values(known: Known, signs: Signs) -> dict[Kind, float]:
    """For each kind that these replies show. One that was reported must have got worse since."""
    present = {sign for own in signs.values() for sign in own}
    found = {}
    for kind in (kind for kind in Kind if kind is Kind.SCRIPT or kind in present):
        now = counts(kind, known.past, signs)
        if now[1].any():
            before = known.reported.get(kind, known.past)
            usual = counts(kind, known.past, before)
            # As with failures, it counts for more in a case where it is rare.
            found[kind] = p_worse(usual, now, np.clip(weights_of(usual + now), 1, _HEAVIEST))
    return found
