"""The baselines that the store has seen, and the replies kept as each one's "before"."""

from datetime import datetime
from pathlib import Path

from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.baselines import Baseline
from driftwatch.records.counts import Counts
from driftwatch.records.runs import Run
from driftwatch.store.baselines import SeenBaseline
from driftwatch.store.session import Session
from driftwatch.suites.baseline_file import baseline_digest, baseline_text, parse_baseline


def remember(session: Session, watch: str, baseline: Baseline, now: datetime) -> None:
    seen = SeenBaseline(baseline_digest(baseline), baseline.recorded, now, baseline_text(baseline))
    session.baselines.add(watch, seen)


def stored_baseline(session: Session, watch: str, digest: str | None) -> Counts:
    seen = session.baselines.get(watch, digest or "")
    return parse_baseline(seen.content, Path("the stored baseline")).cases if seen else {}


def pin_first_replies(session: Session, run: Run, digest: str, counts: Counts) -> None:
    """Keep each case's first passing and first failing reply under an approval."""
    held = session.pins.held(run.watch, digest)
    for outcome in (Outcome.PASS, Outcome.FAIL):
        lacking = {
            case_id
            for case_id, case in counts.items()
            if (case.passed if outcome is Outcome.PASS else case.failed)
            and (case_id, outcome) not in held
        }
        first: dict[str, Attempt] = {}
        for attempt in session.attempts.of_run(run.id, lacking, outcome) if lacking else ():
            if attempt.reply:
                first.setdefault(attempt.case_id, attempt)
        session.pins.add(run.watch, digest, first.values())
