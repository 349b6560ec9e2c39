"""The weekly summary, which says whether all is at baseline."""

from datetime import datetime

from driftwatch.app.reports.incidents import handling_of
from driftwatch.app.reports.status import WatchStatus, status_of
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import changed_replies
from driftwatch.engine.monitor import Monitor, Observations, WatchView
from driftwatch.engine.observations import Notice
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Verdict
from driftwatch.records.text import moment, plural, some
from driftwatch.store.memory import Key
from driftwatch.traffic.results import coverage_line

_SENT_AT: Key[datetime] = Key("digest_sent_at", datetime)


class DigestMonitor(Monitor):
    name = "digest"

    def on_tick(self, view: WatchView, watch: Watch, since: datetime) -> Observations:
        schedule = watch.settings.schedule.of("digest")
        sent_at = view.session.memory.get(watch.name, _SENT_AT)
        if schedule and sent_at and schedule.next_after(sent_at) <= view.now:
            status = status_of(view.session, watch.name, view.now)
            flag = status.calibration
            due = "; recalibration is due" if watch.judge and flag and flag.due else ""
            due += "; replies have changed" if changed_replies(view.session, watch.name) else ""
            facts = _facts(view, status, sent_at)
            yield Notice("digest", status.state.words + due, facts, command="status")
        elif sent_at and sent_at <= view.now:
            return
        view.session.memory.put(watch.name, _SENT_AT, view.now)


def _facts(view: WatchView, status: WatchStatus, since: datetime) -> list[Fact]:
    facts = [Fact(each.tier.title(), each.in_words) for each in status.tiers]
    runs = [p for t in status.tiers for p in view.session.runs.points(view.watch, t.tier, since)]
    blind = sum(run.verdict == Verdict.NO_DATA for run in runs)
    incidents = view.session.incidents.recent(view.watch, since)
    summary = (
        f"{plural(len(runs), 'run')}, {blind} with no verdict; {plural(len(incidents), 'incident')}"
    )
    facts.append(Fact(f"Since {moment(since)}", summary))
    if status.incidents:
        lines = (
            "; ".join([f"{each.id}: {each.finding.headline}", *handling_of(each, view.now)])
            for each in status.incidents
        )
        facts.append(Fact("Open", some(lines)))
    facts += [Fact("Note", remark) for remark in status.remarks]
    if status.silenced_until:
        facts.append(Fact("Silenced until", moment(status.silenced_until)))
    if gap := status.gap:
        points = f"{gap.gap * 100:.1f} points; its reference is {gap.reference_gap * 100:.1f}"
        facts.append(Fact("Gap", points))
    if status.profile and status.profile.unbaselined:
        facts.append(Fact("Not baselined", plural(status.profile.unbaselined, "case")))
    if line := coverage_line(view.session, view.watch):
        facts.append(Fact("Coverage", line))
    if status.latest:
        facts.append(Fact("Served by", status.latest.target.name))
    if status.calibration and (words := status.calibration.in_words):
        facts.append(Fact("Calibration", words))
    facts += [Fact(f"The {r.title}", r.in_words) for r in status.replies if r.change]
    if refused := [each.destination for each in status.backlog if each.parked]:
        facts.append(Fact("Messages refused by", some(refused)))
    if status.reload_problem:
        facts.append(Fact("Config", "the files on disk could not be loaded; older ones are in use"))
    return facts
