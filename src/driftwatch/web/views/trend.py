"""Reading what a chart is drawn from."""

from collections.abc import Sequence
from datetime import datetime

from driftwatch.app.reports.status import WatchStatus
from driftwatch.engine.baselines import stored_baseline
from driftwatch.monitors.replies import state as replies
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, comparable, total
from driftwatch.records.incidents import Incident
from driftwatch.store.runs import Point, SignalPoint
from driftwatch.store.session import Session
from driftwatch.web.views.chart import Chart, chart_of

_EARLIER_BASELINES = 2  # each is a whole file to parse


def trend(
    session: Session,
    status: WatchStatus,
    tier: Tier,
    since: datetime,
    until: datetime,
    incidents: Sequence[Incident[object]],
) -> Chart | None:
    points = [each for each in session.runs.points(status.name, tier, since) if each.at <= until]
    baseline = next((each.baseline for each in status.tiers if each.tier is tier), None)
    rate = baseline.rate if baseline else None
    deploys = session.deploys.between(status.name, since, until)
    if tier is Tier.HOLDOUT:  # its reference outlasts every baseline
        return chart_of(
            points, {each.baseline_digest: rate for each in points}, incidents, until, (), deploys
        )
    approval = status.profile and status.profile.approval
    rates: dict[str | None, float | None] = {approval.digest: rate} if approval else {}
    for digest, cases in earlier_baselines(session, status, points).items():
        rates[digest] = total(cases.values()).rate
    return chart_of(
        points, rates, incidents, until, replies.history(session, status.name, since), deploys
    )


def earlier_baselines(
    session: Session, status: WatchStatus, points: Sequence[Point | SignalPoint]
) -> dict[str, Counts]:
    """By digest, the latest ones that these runs were made under, but for the one in force."""
    approval = status.profile and status.profile.approval
    last_runs = {each.baseline_digest: each.run_id for each in points if each.baseline_digest}
    earlier = [digest for digest in last_runs if not approval or digest != approval.digest]
    return {
        digest: comparable(
            stored_baseline(session, status.name, digest), session.runs.counts(last_runs[digest])
        )
        for digest in earlier[-_EARLIER_BASELINES:]
    }
