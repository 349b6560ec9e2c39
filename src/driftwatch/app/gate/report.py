"""A gate's run case by case, as the command line and the Python API both give it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from driftwatch.app.gate.run import Gated
from driftwatch.app.reports.json import run_json
from driftwatch.app.reports.results import Results, first_troubles, results_of
from driftwatch.engine.config.watch import Watch
from driftwatch.records.attempts import Attempt
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class GateReport:
    results: Results
    troubles: Mapping[str, Attempt]  # by case: its first failure, or else its first error


def gate_report(
    session: Session, watch: Watch, gated: Gated, most_troubles: int | None = None
) -> GateReport:
    run, blamed = gated.run, gated.result.blamed
    results = results_of(session, run, gated.baseline, watch.bars.critical, blamed)
    shown = [each.case_id for each in results.troubled[:most_troubles]]
    return GateReport(results, first_troubles(session, run, shown))


def gate_json(report: GateReport) -> dict[str, Any]:
    cases = []
    for each in report.results.cases:
        trouble = report.troubles.get(each.case_id)
        cases.append(
            {
                "case_id": each.case_id,
                "category": each.counts.category,
                "failed_gate": each.blamed,
                "baseline": each.baseline and str(each.baseline),
                "attempts": [{"outcome": o.value, "extra": extra} for o, extra in each.outcomes],
                "reasons": list(trouble.grade.reasons) if trouble else [],
                "reply": trouble.reply.text if trouble and trouble.reply else None,
            }
        )
    return {**run_json(report.results.run), "cases": cases}
