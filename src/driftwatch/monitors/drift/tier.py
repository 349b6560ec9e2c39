"""The state machine of one tier: screen each run, confirm a fall, and confirm its recovery.

The daemon, the gate, the simulator and the tests all drive `decide`, then apply its result with
`TierState.after`. It depends only on its arguments, so a decision that was cut off can be run
again with the attempts that were already made.
"""

from dataclasses import dataclass, field, replace

from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.confirmation import confirm
from driftwatch.monitors.drift.recovery import improvement, recovery
from driftwatch.monitors.drift.scopes import screen
from driftwatch.stats.falls import Backoff, Dismissal, DismissalReason, Exclusion, Fall, Level
from driftwatch.stats.history import History
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.policy import Policy


@dataclass(frozen=True, slots=True)
class Decision:
    backoff: Backoff
    recovered: Exclusion | None = None  # the open fall is over, and these counts were part of it
    improved: tuple[Level, ...] = ()  # cases of the open fall that now do better
    found: Fall | Dismissal | None = None  # a fall here is one that on-call has not been told of

    @property
    def hidden_by_errors(self) -> bool:
        return self.found == Dismissal(DismissalReason.NO_VERDICT)


@dataclass(frozen=True, slots=True)
class TierState:
    fall: Fall | None = None  # the open one
    backoff: Backoff = field(default_factory=Backoff)
    exclusions: tuple[Exclusion, ...] = ()

    def after(self, decision: Decision) -> "TierState":
        fall, exclusions = self.fall and self.fall.improved_to(decision.improved), self.exclusions
        if decision.recovered:
            fall, exclusions = None, (*exclusions, decision.recovered)
        if isinstance(decision.found, Fall):
            fall = fall.joined(decision.found) if fall else decision.found
        return TierState(fall, decision.backoff, exclusions)


def decide(state: TierState, history: History, policy: Policy) -> Inquiry[Decision]:
    """Decide on the last run of the history.

    Recovery is settled first, so that cases which got better cannot cancel out cases which got
    worse. The run is then screened whatever is open, against what on-call has been told.
    """
    decision = Decision(state.backoff.after_run())
    if fall := state.fall:
        measured = history.without(state.exclusions)
        if levels := (yield from recovery(fall, measured, policy)):
            over = Exclusion(fall.reported_ids, fall.onset_at, history.times[-1])
            decision = replace(decision, recovered=over, improved=levels)
        else:
            decision = replace(decision, improved=(yield from improvement(fall, measured, policy)))
    now = state.after(decision)
    comparison = Comparison(history.without(now.exclusions), policy, now.fall)
    if not (leads := screen(comparison, state.backoff)):
        return decision
    decision = replace(decision, found=(yield from confirm(comparison, leads)))
    if isinstance(decision.found, Dismissal) and not decision.hidden_by_errors:
        return replace(decision, backoff=decision.backoff.after_dismissal(leads))
    return decision
