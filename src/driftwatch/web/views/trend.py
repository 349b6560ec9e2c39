"""Reading what a chart is drawn from."""

from collections.abc import Sequence
from datetime import datetime

from driftwatch.app.reports.status import WatchStatus
from driftwatch.engine.baselines import stored_baseline
from driftwatch.monitors.replies import state as replies
from driftwatch.records.cases import Tier
from driftwatch.records.counts import comparable, total
from driftwatch.records.incidents import Incident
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
    last_runs = {point.baseline_digest: point.run_id for point in points}
    baseline = next((each.baseline for each in status.tiers if each.tier is tier), None)
    rate = baseline.rate if baseline else None
    deploys = session.deploys.between(status.name, since, until)
    if tier is Tier.HOLDOUT:  # its reference outlasts every baseline
        return chart_of(points, dict.fromkeys(last_runs, rate), incidents, until, (), deploys)
    approval = status.profile and status.profile.approval
    rates: dict[str | None, float | None] = {approval.digest: rate} if approval else {}
    earlier = [digest for digest in last_runs if digest and digest not in rates]
    for digest in earlier[-_EARLIER_BASELINES:]:
        approved = stored_baseline(session, status.name, digest)
        shared = comparable(approved, session.runs.counts(last_runs[digest]))
        rates[digest] = total(shared.values()).rate
    return chart_of(
        points, rates, incidents, until, replies.history(session, status.name, since), deploys
    )
