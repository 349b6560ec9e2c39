"""Confirming a suspected fall on fresh attempts, in rounds, until the answer is clear."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from driftwatch.monitors.drift.comparison import BROKEN, MOST_ATTEMPTS, Comparison
from driftwatch.monitors.drift.evidence import describe
from driftwatch.stats.falls import Dismissal, DismissalReason, Fall, Lead, ScopeKind
from driftwatch.stats.history import Layout, Scope, counts_of
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.policy import FIRST_ATTEMPTS, FRESH_ATTEMPTS
from driftwatch.stats.significance import has_fallen


class _Round(NamedTuple):
    """Each look is another chance of a false page, so the early ones ask for more evidence."""

    attempts: int  # of each case, with those of the earlier rounds
    fresh_level: float  # what the fresh attempts must reach alone
    share: float  # of the paging level, that all the evidence must reach
    # To go on to another round, the fresh attempts alone must reach this, by the onset's age.
    recent_hope: float
    slight_hope: float


_ROUNDS = (
    _Round(FIRST_ATTEMPTS, 0.01, 0.5, 0.4, 1),
    _Round(6, 0.01, 0.5, 0.15, 0.5),
    _Round(FRESH_ATTEMPTS, 0.03, 1, 0.05, 0.3),
    _Round(18, 0.02, 1, 0.02, 0.1),
    _Round(36, 0.02, 0.5, 0, 0),
    _Round(MOST_ATTEMPTS, 0.02, 1, 0, 0),
)
# To go on, all the evidence must reach this. Past the usual attempts it must be near paging too.
_EARLY_HOPE = 0.05
_NEAR = 30  # times the paging level
_SLIGHT_RUNS = 8  # a fall that takes this long to show is hard for fresh attempts to show too
_FEW_CALLS = 250  # only so few cases get more than twice the usual attempts
_FEWEST_ATTEMPTS = 6  # of a fallen case, so that one good run can show its repair
_CLEAR_SIZE = 1.5  # standard errors between a fall and the tolerance, to stop early


def confirm(comparison: Comparison, leads: Sequence[Lead]) -> Inquiry[Fall | Dismissal]:
    """A fall needs the fresh attempts alone, then all the evidence, and it must matter."""
    layout, findings = comparison.history.layout, _Findings(comparison)
    pending = [(layout.named[lead.kind, lead.name], lead.runs) for lead in leads]
    made = asked = 0
    for look in _ROUNDS:
        plan = dict.fromkeys(_case_ids(layout, [each for each, _ in pending]), look.attempts - made)
        findings.fresh += counts_of((yield plan), layout.columns)
        made, asked = look.attempts, asked + sum(plan.values())
        recent = {scope for scope, runs in pending if runs < _SLIGHT_RUNS}
        pending = [each for each in pending if findings.is_open(*each, look, each[0] not in recent)]
        # More attempts of cases that are about to be reported would only delay the page.
        reported = set(_case_ids(layout, findings.fallen))
        pending = [each for each in pending if not reported.issuperset(_case_ids(layout, each[:1]))]
        if not pending:
            break
    if findings.fallen:
        return describe(comparison, findings.fallen, findings.fresh)
    if not findings.broken and 2 * findings.fresh[0, : len(layout.cases)].sum() < asked:
        return Dismissal(DismissalReason.NO_VERDICT)
    reason = max(findings.reasons.values(), key=list(DismissalReason).index)
    return Dismissal(reason, tuple(findings.broken))


class _Findings:
    """What the fresh attempts have shown so far."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.fresh = np.zeros_like(comparison.history.baseline)
        self.fallen: dict[Scope, int] = {}  # with how many runs back its onset stands
        self.broken: dict[str, None] = {}  # cases that did break, and cannot page
        self.reasons: dict[tuple[Scope, int], DismissalReason] = {}

    def is_open(self, scope: Scope, runs: int, look: _Round, slight: bool) -> bool:
        """Weigh one lead after a round, and say whether it is worth another."""
        if scope in self.fallen:
            return False
        comparison, early = self._comparison, look.attempts < FRESH_ATTEMPTS
        since = comparison.lasting(scope, runs) + self.fresh
        before, fresh = (
            each[:, scope.columns] for each in (comparison.history.before(runs), self.fresh)
        )
        level = comparison.level_for(scope, runs, since)
        if not has_fallen(before, fresh, look.fresh_level):
            self.reasons[scope, runs] = DismissalReason.NOT_REPRODUCED
        elif not comparison.has_fallen(scope, runs, since, level * look.share):
            self.reasons[scope, runs] = DismissalReason.INCONCLUSIVE
        elif early and since[0, scope.columns].max() < _FEWEST_ATTEMPTS:
            return True
        elif comparison.matters(scope, since, -_CLEAR_SIZE if early else 0):
            self.fallen[scope] = runs
            return False
        else:
            self.reasons[scope, runs] = DismissalReason.WITHIN_TOLERANCE
            if look.attempts <= FRESH_ATTEMPTS and comparison.matters(scope, since, _CLEAR_SIZE):
                return True
            if scope.kind is ScopeKind.CASE and comparison.fall(scope, since) >= BROKEN:
                self.broken[scope.name] = None
            return False
        if 2 * fresh[0].sum() < look.attempts * len(scope.columns):  # errors hid the answer
            return early
        if comparison.could_prove_broken(scope, runs, since):
            return True
        if look.attempts > FRESH_ATTEMPTS and 2 * look.attempts * len(scope.columns) > _FEW_CALLS:
            return False
        hope = look.slight_hope if slight else look.recent_hope
        combined = _EARLY_HOPE if early else min(_EARLY_HOPE, _NEAR * level)
        return (hope == 1 or has_fallen(before, fresh, hope)) and comparison.has_fallen(
            scope, runs, since, combined
        )


def _case_ids(layout: Layout, scopes: Iterable[Scope]) -> list[str]:
    columns = sorted({index for scope in scopes for index in scope.columns.tolist()})
    return list(dict.fromkeys(layout.columns[index].case_id for index in columns))
