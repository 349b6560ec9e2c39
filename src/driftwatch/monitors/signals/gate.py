"""The gate's verdict on the signals that a watch names: one run against the baseline file."""

from collections.abc import Sequence

from driftwatch.monitors.signals import statistics as signals
from driftwatch.monitors.signals.statistics import Result, Shift, Track, Watched
from driftwatch.records.counts import Counts
from driftwatch.records.runs import Reason
from driftwatch.records.signals import UP, SignalRule, amount
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.policy import Policy

NO_FIGURE = (
    "`cost` needs a price, `time_to_first_token` a streamed reply, "
    "and tokens a target that reports them"
)


def gate_signals(
    rules: Sequence[SignalRule], counts: Counts, baseline: Counts, repeats: int
) -> Inquiry[list[Reason]]:
    """A reason for each signal that fails the gate (`signal`), or that could not be checked."""
    watched, reasons = [], []
    for rule in rules:
        name = rule.name
        figures, reference = signals.figures_of(counts, name), signals.figures_of(baseline, name)
        if point := signals.point_of(name, 0, figures, reference):
            chance = Policy.for_gate(rule.tolerance).chance / len(rules)
            watched.append(Watched(rule, chance, reference, Track(0).with_point(point)))
        if figures and not signals.covers(reference, figures):
            where = "on most cases" if point else "at all"
            why = "the baseline has no figures for it; run `driftwatch baseline record`"
            reasons.append(Reason("signal_not_baselined", f"{name} was not checked {where}: {why}"))
        elif not figures:
            why = f"these replies give no figure for it ({NO_FIGURE})"
            reasons.append(Reason("signal_unseen", f"{name} was not checked: {why}"))
    outcomes = yield from signals.decide(watched, list(counts), repeats)
    for name, outcome in outcomes.items():
        if outcome.shift:
            reasons.append(Reason("signal", f"{shift_in_words(name, outcome.shift)}, confirmed"))
        elif outcome.result is Result.UNANSWERED:
            why = "the fresh attempts erred"
            reasons.append(Reason("errors", f"a change in {name} could not be checked: {why}"))
    return reasons


def shift_in_words(name: str, shift: Shift) -> str:
    moved = "rose" if shift.side == UP else "fell"
    share = f" ({(shift.now - shift.usual) / abs(shift.usual):+.0%})" if shift.usual else ""
    return f"{name} {moved} {amount(name, shift.usual)} → {amount(name, shift.now)}{share}"
