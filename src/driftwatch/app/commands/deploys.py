"""Recording the releases of a watched system."""

import re
from datetime import timedelta
from typing import Any

from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch, load_watch
from driftwatch.engine.profile import PROFILE
from driftwatch.records.cases import Tier
from driftwatch.records.codec import to_json
from driftwatch.records.faults import UserError
from driftwatch.records.names import name_json
from driftwatch.records.runs import Deploy, Run
from driftwatch.records.text import excerpt
from driftwatch.store.session import Session

_LONGEST = {"version": 200, "note": 500, "url": 500}
_REPEATED_WITHIN = timedelta(hours=1)  # a pipeline that tries again has made one deploy


def record(
    tx: WatchTransaction, version: str, note: str | None = None, url: str | None = None
) -> tuple[Deploy, Run]:
    """Record it, and have the daemon check it with a smoke run, or a full one if there is none."""
    for name, text in (("version", version), ("note", note), ("url", url)):
        if text and len(text) > _LONGEST[name]:
            raise UserError(f"a deploy's {name} is at most {_LONGEST[name]} characters")
    if not version.strip():
        raise UserError("a deploy needs a version")
    if url and not re.fullmatch(r"https?://[^\s<>|]+", url):
        raise UserError("a deploy's url must start with http:// or https://")
    deploy = Deploy(tx.now, excerpt(version, 200), excerpt(note or "", 500) or None, url or None)
    last = tx.session.deploys.latest(tx.watch)
    if last and last.version == deploy.version and tx.now - last.at < _REPEATED_WITHIN:
        deploy = last
    else:
        tx.session.deploys.add(tx.watch, deploy)
    profile = tx.session.memory.get(tx.watch, PROFILE)
    has_smoke = Tier.SMOKE in profile.tiers if profile else _has_smoke_cases(tx)
    return deploy, tx.request_run(Tier.SMOKE if has_smoke else Tier.FULL)


def record_reported(session: Session, watch: Watch, run: Run) -> None:
    """A version that a run is the first to report is a deploy too."""
    if not run.versions:
        return
    latest = (each for tier in Tier for each in session.runs.results(run.watch, tier, 2))
    earlier = [each for each in latest if each.id != run.id]
    known = [each.versions for each in (*earlier, watch.baseline) if each]
    for name, version in run.versions.items():
        before = {each[name] for each in known if name in each}
        if before and version not in before and not session.deploys.has(run.watch, version):
            session.deploys.add(run.watch, Deploy(run.started_at, version, f"a new `{name}`"))


def deploy_json(watch: str, deploy: Deploy, run: Run | None = None) -> dict[str, Any]:
    return {**name_json(watch), **to_json(deploy), "run_id": run and run.id}


def _has_smoke_cases(tx: WatchTransaction) -> bool:
    """Where no daemon has loaded the watch yet."""
    return load_watch(tx.messaging.project, tx.watch).has_cases(Tier.SMOKE)
