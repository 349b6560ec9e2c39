"""Acting on what the monitors see: the one place where incidents, notices and work begin and end.

What one monitor must know of another is a rule here.
"""

import traceback
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta

import structlog
from sqlalchemy.exc import InternalError, OperationalError

from driftwatch.app import registry
from driftwatch.engine.alerting import incidents, repairs
from driftwatch.engine.alerting.notices import send_notice
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.history import DRIFT, exclude, is_falling
from driftwatch.engine.model_changes import RECALIBRATION_DUE
from driftwatch.engine.monitor import Monitor, Observations
from driftwatch.engine.observations import (
    Ended,
    FreshAttempts,
    Notice,
    Observation,
    Problem,
    Recovery,
    RepliesChanged,
    RunNow,
    Update,
)
from driftwatch.engine.profile import FAILED_MONITORS
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation, Ending, Finding, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.stats.cause import replies_change
from driftwatch.stats.falls import Exclusion

log = structlog.get_logger()
_RECENT = timedelta(minutes=5)

# A run's confirmations are made in this order, and then by name. Changed replies come first, so
# that a fall can name them as its cause. A wide fall comes before its critical cases, so that
# the two are one page.
_CONFIRMED_FIRST = ("replies", "probes", "judge_replies", "drift", "critical")
_ABOUT_A_NEW_MODEL = ("model_changed", "replies_changed", "host_changed")
_BLIND = IncidentKind("blind", dict)


class Reconciler:
    """Asks the monitors within one transaction, and then acts on all that they returned."""

    def __init__(self, tx: WatchTransaction, watch: Watch | None = None) -> None:
        """Without `watch`, as in a command, no monitor hears of what another saw."""
        self._tx, self._watch = tx, watch
        self._seen: list[Observation] = []

    def add(self, observations: Observations) -> None:
        self._seen += observations

    def ask_all(self, hook: str, step: str, *arguments: object) -> None:
        """Call a method of each monitor that has it. `step` names the work, should it fail."""
        failed = self._tx.view.get(FAILED_MONITORS) or {}
        for monitor in registry.MONITORS:
            if getattr(type(monitor), hook) is getattr(Monitor, hook):
                continue
            seen = self.ask(monitor, step, getattr(monitor, hook), *arguments)
            # A run's step is not over until the fresh attempts that it asks for are made.
            done = seen is not None and not any(isinstance(each, FreshAttempts) for each in seen)
            if done and step in failed.get(monitor.name, ()):
                self.succeeded(monitor, step)

    def ask(
        self, monitor: Monitor, step: str, call: Callable[..., Observations], *arguments: object
    ) -> list[Observation] | None:
        """None where the monitor raised. What it wrote is then undone, and the others go on."""
        try:
            with self._tx.session.savepoint():
                seen = list(call(self._tx.view, *arguments))
        except (OperationalError, InternalError):  # the store has failed, and not the monitor
            raise
        except Exception as error:
            self.failed(monitor, step, error)
            return None
        self.add(seen)
        return seen

    def failed(self, monitor: Monitor, step: str, error: Exception) -> None:
        """The watch is partly blind. That pages if the monitor itself could have paged."""
        view, name = self._tx.view, monitor.name
        # The error's message is left out, since it could quote a sealed case.
        frames = "".join(traceback.format_tb(error.__traceback__))
        kind = type(error).__name__
        log.error("monitor_failed", watch=view.watch, monitor=name, error=kind, where=frames)
        failed = view.get(FAILED_MONITORS) or {}
        view.put(FAILED_MONITORS, failed | {name: failed.get(name, frozenset()) | {step}})
        if name in failed:
            return
        title = f"the watch is partly blind: its `{name}` monitor failed"
        facts = (
            Fact("Error", f"{kind}; the log's `monitor_failed` line says where"),
            Fact("So", "what that monitor looks for would go unseen; the others go on"),
        )
        if monitor.incident_kind:
            self.add([Problem(_BLIND, Finding(title, view.now, facts), {}, subject=name)])
        else:
            self.add([Notice("monitor_failed", title, facts, command="status")])

    def succeeded(self, monitor: Monitor, step: str) -> None:
        view, name = self._tx.view, monitor.name
        failed = view.get(FAILED_MONITORS) or {}
        if step not in failed.get(name, ()):
            return
        if steps := failed.pop(name) - {step}:
            failed[name] = steps
        else:
            self.add([Ended(_BLIND, Ending.REPAIRED, f"the `{name}` monitor works again", name)])
        view.put(FAILED_MONITORS, failed or None)

    def act(self) -> bool:
        """False where the monitors returned nothing."""
        for news in [each for each in self._seen if isinstance(each, RepliesChanged)]:
            self._name_in_open_falls(news)
            if self._watch:
                self.ask_all("after_replies_changed", "reload", self._watch, news)
        seen, self._seen = self._seen, []
        for each in seen:
            self._apply(each)
        self._plan(each for each in seen if isinstance(each, FreshAttempts))
        self._notify(each for each in seen if isinstance(each, Notice))
        return bool(seen)

    def _apply(self, seen: Observation) -> None:
        tx = self._tx
        match seen:
            case Problem() if critical := _critical_monitor_for(seen):
                for each in critical.take_over(tx.view, seen.finding):
                    self._apply(each)
            case Problem(finding=finding):
                if seen.kind.name == "replies":
                    facts = (*finding.facts, *self._recalibration())
                    seen = replace(seen, finding=replace(finding, facts=facts))
                incidents.report(tx, seen)
                self._check_other_environments(seen)
            case Update():
                incidents.update(tx, seen)
            case Ended() if incident := tx.view.incident(seen.kind, seen.subject):
                incidents.end(tx, incident, seen.ending, seen.why)
            case Recovery():
                repairs.note(tx, seen)
            case Exclusion():
                exclude(tx.session, tx.watch, seen)
            case RunNow():
                tx.request_run(seen.tier)

    def _plan(self, wanted: Iterable[FreshAttempts]) -> None:
        tx, places = self._tx, {name: place for place, name in enumerate(_CONFIRMED_FIRST)}
        for each in sorted(wanted, key=lambda w: (places.get(w.monitor, len(places)), w.monitor)):
            if self._waits_for_a_fall(each):
                continue
            job = Confirmation(0, tx.watch, each.monitor, tx.now, suspicion=each.suspicion)
            if run := each.run:
                due_at = tx.now + timedelta(seconds=tx.settings.drift.confirm_after)
                job = replace(job, due_at=due_at, tier=run.tier, run_id=run.id)
                log.info(
                    "confirmation_planned", watch=tx.watch, tier=run.tier, kind=job.kind, run=run.id
                )
            tx.session.confirmations.add(job)

    def _check_other_environments(self, problem: Problem) -> None:
        """On-call may move traffic to one that looks well, so its result must be recent."""
        tx = self._tx
        run = tx.session.runs.get(problem.finding.run_id or "")
        if not (run and problem.pages and tx.settings.page and run.tier is not Tier.HOLDOUT):
            return
        for name in set(tx.messaging.project.environments_of(tx.watch)) - {tx.watch}:
            last = tx.session.runs.latest(name, run.tier)
            is_old = last and last.started_at < run.started_at - _RECENT
            if is_old and not tx.session.runs.active(name):
                replace(tx, watch=name).request_run(run.tier)

    def _notify(self, notices: Iterable[Notice]) -> None:
        sent = set()
        for notice in sorted(notices, key=lambda each: (bool(each.unless_sent), each.code)):
            if (
                notice.subjects == {}
                or notice.unless_sent in sent
                or self._waits_for_a_fall(notice)
            ):
                continue
            if notice.code in _ABOUT_A_NEW_MODEL and (due := self._tx.view.get(RECALIBRATION_DUE)):
                command = due.command if notice.command == "status" else notice.command
                facts = (*notice.facts, *self._recalibration())
                notice = replace(notice, facts=facts, command=command)
            if send_notice(self._tx, notice):
                sent.add(notice.code)

    def _waits_for_a_fall(self, minor: Notice | FreshAttempts) -> bool:
        """A fall says more than a notice."""
        tx, tier = self._tx, minor.unless_falling
        return tier is not None and is_falling(tx.session, tx.watch, tier)

    def _recalibration(self) -> list[Fact]:
        due = self._tx.view.get(RECALIBRATION_DUE)
        return [Fact("Recalibration", f"due: {due.reasons}")] if due else []

    def _name_in_open_falls(self, news: RepliesChanged) -> None:
        """A fall that is confirmed later names the change by itself."""
        if news.change is None:
            return
        stored, fact = (
            self._tx.session.incidents,
            Fact("Also", replies_change(news.role, news.change.onset_at)),
        )
        for incident in stored.open(self._tx.watch):
            if incident.finding.cases and fact not in incident.finding.facts:
                finding = replace(incident.finding, facts=(*incident.finding.facts, fact))
                stored.save(replace(incident, finding=finding))


def reconcile(tx: WatchTransaction, observations: Observations) -> None:
    """Act on what a person's command led to."""
    reconciler = Reconciler(tx)
    reconciler.add(observations)
    reconciler.act()


def _critical_monitor_for(problem: Problem) -> Monitor | None:
    """A fall of critical cases alone is a `critical` incident."""
    cases = problem.finding.cases
    only_critical = problem.kind == DRIFT and cases and all(case.critical for case in cases)
    return next((m for m in registry.MONITORS if only_critical and m.name == "critical"), None)
