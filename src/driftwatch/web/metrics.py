"""/metrics. All is read from the store, so a restart changes nothing.

What was not measured is absent, never 0.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import accumulate

from driftwatch.app.registry import incident_kinds
from driftwatch.app.reports.status import TierStatus, WatchStatus, status_of
from driftwatch.engine.measuring import spending
from driftwatch.monitors.replies.state import DAMAGE
from driftwatch.records.names import name_labels, suite_of
from driftwatch.records.text import printable
from driftwatch.store.outbox import Backlog
from driftwatch.store.session import Session
from driftwatch.traffic import results

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
PREFIX = "driftwatch_"

GAUGES = {
    "at_baseline": "1 while the watch is green, as `status` shows it, and otherwise 0.",
    "pass_ratio": "Pass rate of the tier's last run. Absent when it gave no verdict.",
    "pass_ratio_lower": "Lower end of the pass rate's 95% interval.",
    "pass_ratio_upper": "Upper end of the pass rate's 95% interval.",
    "baseline_pass_ratio": "The baseline's pass rate over the tier's comparable cases.",
    "error_ratio": "Share of the last run's attempts that were errors.",
    "category_pass_ratio": "Pass rate of a category in the tier's last run.",
    "category_baseline_pass_ratio": "The baseline's pass rate of a category.",
    "category_bar_ratio": "The bar of a category.",
    "check_pass_ratio": "Pass rate of a check or criterion in the tier's last run.",
    "signal": "A signal's mean for one reply in the tier's last run, in its own unit.",
    "signal_baseline": "The baseline's mean of a signal, over the tier's comparable cases.",
    "signal_pages": "1 for each signal that the config names, and that can therefore page.",
    "last_run_timestamp_seconds": "When the tier's last run finished.",
    "next_run_timestamp_seconds": "The slot after the last result. In the past while it is due.",
    "run_duration_seconds": "How long the tier's last run took.",
    "flaky_cases": "Cases that both passed and failed in the tier's last run.",
    "holdout_gap_ratio": "Tuned pass rate minus holdout pass rate.",
    "holdout_gap_reference_ratio": "The same gap at the holdout's reference.",
    "unbaselined_cases": "Cases whose fall would not page, for lack of a baseline.",
    "traffic_covered_ratio": "Share of last week's conversations whose topic has a case.",
    "incident_open": "1 while an incident of the kind is open.",
    "judge_recalibration_due": "1 while recalibration is due.",
    "judge_agreement_ratio": "The judge's agreement with people's labels, at the last recheck.",
    "judge_kappa": "Cohen's kappa of the judge against people's labels, at the last recheck.",
    "replies_damaged": "1 while replies are damaged, and that is not accepted.",
    "replies_changed": "1 while the replies of the role have changed, and that is not accepted.",
    "deploy_timestamp_seconds": "When the latest deploy was made.",
    "pages": "0 for an environment that is set not to page, and otherwise 1.",
    "model_info": "The models of the latest run, and its rubric version.",
    "outbox_pending": "Messages that wait to be delivered.",
    "outbox_parked": "Messages that the destination refused for good.",
    "reload_failed": "1 while the files on disk are bad and an earlier config is in use.",
}
COUNTERS = {
    "attempts": "Attempts made by the daemon, extra ones included.",
    "tokens": "Tokens used by the daemon.",
    "cost_usd": "Cost of the daemon's calls, where the price is known.",
}
HISTOGRAMS = {"call_duration_seconds": "Time that answered calls took."}

# A sample's name, its labels other than `watch`, and its value where there is one.
Reading = tuple[str, dict[str, str], float | None]


class _Snapshot:
    """Writes Prometheus's text format, in a quarter of the time that its own library takes."""

    def __init__(self) -> None:
        self._lines: dict[str, list[str]] = {name: [] for name in (*GAUGES, *COUNTERS, *HISTOGRAMS)}

    def add(self, watch: str, readings: Iterable[Reading]) -> None:
        own = list(map(_label, name_labels(watch).items()))
        for name, labels, value in readings:
            if value is not None:
                family = name if name in self._lines else name.rpartition("_")[0]
                shown = ",".join(sorted([*own, *map(_label, labels.items())]))
                self._lines[family].append(f"{PREFIX}{name}{{{shown}}} {float(value)}\n")

    def text(self) -> Iterator[str]:
        for kind, helps in (("gauge", GAUGES), ("counter", COUNTERS), ("histogram", HISTOGRAMS)):
            for family, help_text in helps.items():
                if lines := self._lines[family]:
                    name = PREFIX + family + ("_total" if kind == "counter" else "")
                    yield f"# HELP {name} {help_text}\n# TYPE {name} {kind}\n"
                    yield from lines


@lru_cache(maxsize=4096)
def _label(label: tuple[str, str]) -> str:
    value = printable(label[1]).replace("\\", r"\\").replace("\n", r"\n").replace('"', r"\"")
    return f'{label[0]}="{value}"'


def exposition(session: Session, destinations: dict[str, list[str]], now: datetime) -> bytes:
    """`destinations` names each watch, with where its messages can go."""
    snapshot, session = _Snapshot(), session.surveying()
    for watch, names in destinations.items():
        status = status_of(session, watch, now)
        snapshot.add(watch, _of_watch(status))
        snapshot.add(watch, _of_delivery_and_models(status, names))
        for tier in status.tiers:
            snapshot.add(watch, _of_tier(tier))
        snapshot.add(watch, _of_totals(session.totals.by_name(watch, spending.METRIC_TOTALS)))
    for suite in dict.fromkeys(map(suite_of, destinations)):
        if coverage := results.stored(session, suite):
            snapshot.add(suite, [("traffic_covered_ratio", {}, round(coverage.covered, 2))])
    return "".join(snapshot.text()).encode()


def _of_watch(status: WatchStatus) -> Iterator[Reading]:
    yield "at_baseline", {}, not status.reasons
    open_kinds = {incident.kind for incident in status.incidents}
    for kind in incident_kinds():
        yield "incident_open", {"kind": kind}, kind in open_kinds
    yield "unbaselined_cases", {}, status.profile.unbaselined if status.profile else None
    for name in status.profile.signals if status.profile else ():
        yield "signal_pages", {"signal": name}, 1
    yield "pages", {}, status.profile.pages if status.profile else None
    if deploy := status.deploy:
        yield "deploy_timestamp_seconds", {"version": deploy.version}, deploy.at.timestamp()
    yield "reload_failed", {}, status.reload_problem is not None
    for each_role in status.replies:
        if each_role.role != DAMAGE:
            yield "replies_changed", {"role": each_role.role}, each_role.change is not None
    if status.replies:
        yield "replies_damaged", {}, status.replies[-1].role == DAMAGE
    if status.gap:
        yield "holdout_gap_ratio", {}, status.gap.gap
        yield "holdout_gap_reference_ratio", {}, status.gap.reference_gap
    if calibration := status.calibration:
        yield "judge_recalibration_due", {}, bool(calibration.due)
        if found := calibration.measured:
            for name, ratio in found.agreement.items():
                yield "judge_agreement_ratio", {"criterion": name}, ratio
                yield "judge_kappa", {"criterion": name}, found.kappa.get(name)


def _of_delivery_and_models(status: WatchStatus, destinations: list[str]) -> Iterator[Reading]:
    backlog = {name: Backlog(name) for name in destinations}
    for name, each in (backlog | {each.destination: each for each in status.backlog}).items():
        yield "outbox_pending", {"destination": name}, each.pending
        yield "outbox_parked", {"destination": name}, each.parked
    if run := status.latest:
        for role, identity in (("target", run.target), ("judge", status.judge)):
            if identity:
                labels = {
                    "role": role,
                    "requested": identity.requested or "",
                    "served": ",".join(identity.served),
                    "rubric_version": run.rubric_version or "",
                }
                yield "model_info", labels, 1


def _of_tier(status: TierStatus) -> Iterator[Reading]:
    tier, run = {"tier": status.tier.value}, status.last
    yield "baseline_pass_ratio", tier, status.baseline.rate if status.baseline else None
    yield "next_run_timestamp_seconds", tier, status.next_at.timestamp() if status.next_at else None
    for category, tally in status.profile.category_baselines.items():
        yield "category_baseline_pass_ratio", {**tier, "category": category}, tally.rate
    for category, bar in status.profile.bars.items():
        yield "category_bar_ratio", {**tier, "category": category}, bar
    for name, level in status.profile.signals.items():
        yield "signal_baseline", {**tier, "signal": name}, level
    if run is None or run.finished_at is None:
        return
    yield "last_run_timestamp_seconds", tier, run.finished_at.timestamp()
    yield "run_duration_seconds", tier, run.seconds
    yield "error_ratio", tier, run.score.error_ratio
    if not run.measured:
        return
    yield "pass_ratio", tier, run.rate
    yield "pass_ratio_lower", tier, run.score.lower
    yield "pass_ratio_upper", tier, run.score.upper
    yield "flaky_cases", tier, run.flaky_cases
    for category, score in run.by_category.items():
        yield "category_pass_ratio", {**tier, "category": category}, score.tally.rate
    for name, level in run.signals.items():
        yield "signal", {**tier, "signal": name}, level
    for check, score in run.by_check.items():
        yield "check_pass_ratio", {**tier, "check": check}, score.tally.rate


def _of_totals(totals: dict[str, dict[str, float]]) -> Iterator[Reading]:
    for sample, name, labels in (
        ("attempts_total", spending.ATTEMPTS, ("tier", "outcome")),
        ("tokens_total", spending.TOKENS, ("role", "direction")),
        ("cost_usd_total", spending.COST, ("role",)),
    ):
        for label, value in totals[name].items():
            yield sample, dict(zip(labels, label.split(), strict=True)), value
    for role, seconds in totals[spending.SECONDS].items():
        bounds = spending.DURATION_BUCKETS
        calls = list(accumulate(totals[spending.DURATIONS].get(f"{role} {b}", 0) for b in bounds))
        for bound, count in zip(bounds, calls, strict=True):
            labels_of_bucket = {"role": role, "le": str(bound).replace("inf", "+Inf")}
            yield "call_duration_seconds_bucket", labels_of_bucket, count
        yield "call_duration_seconds_count", {"role": role}, calls[-1]
        yield "call_duration_seconds_sum", {"role": role}, seconds
