"""The notices about traffic. One environment sends them for the whole watch."""

from datetime import datetime, timedelta

from driftwatch.app.reports.status import status_of
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.monitor import Monitor, Observations, WatchView
from driftwatch.engine.observations import Notice
from driftwatch.records.messages import Fact
from driftwatch.records.text import moment
from driftwatch.traffic import quiet, results
from driftwatch.traffic.results import Coverage, Rise, whole_percent

_NEWS_FOR = timedelta(days=2)  # a rise in an older log is no news


class TrafficMonitor(Monitor):
    name = "traffic"

    def on_tick(self, view: WatchView, watch: Watch, since: datetime) -> Observations:
        if watch.name != watch.project.main_environment(watch.suite_name):
            return
        yield from _stopped(view, watch, since)
        coverage = results.stored(view.session, watch.name)
        if not coverage or view.now - coverage.until > _NEWS_FOR:
            return
        if coverage.grown:
            yield Notice(
                "topic_uncovered",
                "customers have begun to ask about something that no case covers",
                command="traffic propose",
                subjects=_lines(coverage, coverage.grown, "of the last day's conversations"),
            )
        if coverage.unhappier and not status_of(view.session, watch.name, view.now).reasons:
            yield Notice(
                "customers_unhappy",
                "feedback has got worse while the suite is green, so it is missing something",
                command="traffic propose",
                subjects=_lines(coverage, coverage.unhappier, "unhappy in the last day"),
            )


def _lines(coverage: Coverage, rises: tuple[Rise, ...], what: str) -> dict[str, str]:
    def line(rise: Rise) -> str:
        about = f"“{coverage.topic(rise.topic).label}”" if rise.topic else "All topics"
        return f"{about}: {whole_percent(rise.now)} {what}, from {whole_percent(rise.before)}"

    return {str(rise.topic): line(rise) for rise in rises}


def _stopped(view: WatchView, watch: Watch, since: datetime) -> Observations:
    settings, name, stopped, facts = watch.settings.traffic, watch.suite_name, [], []
    sources = [quiet.FILES] * bool(settings.files) + [quiet.OTLP] * bool(settings.otlp)
    for source in sources:
        known = quiet.arrivals(view.session, name, source)
        if quiet.has_stopped(known, since, view.now):
            # With the time in it, a later stop is a new subject.
            stopped.append(f"{source} {known and known.last}")
            last = f"no conversation since {moment(known.last if known else since)}"
            problem = quiet.problem_of(view.session, name, source)
            facts.append(Fact(f"traffic.{source}", f"{last}; {problem}" if problem else last))
    if stopped:
        title = "production traffic has stopped coming in"
        yield Notice("traffic_stopped", title, facts, subjects=dict.fromkeys(stopped))
