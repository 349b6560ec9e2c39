"""A run's report on a terminal."""

from collections.abc import Mapping

from driftwatch.app.reports.results import Results
from driftwatch.cli.output import say, say_table
from driftwatch.cli.reports import wording
from driftwatch.records.attempts import Attempt
from driftwatch.records.runs import Verdict
from driftwatch.records.text import excerpt

MOST_CASES = 15

COLOURS = {Verdict.PASS: "green", Verdict.FAIL: "red", Verdict.NO_DATA: "yellow", None: None}


def print_report(results: Results, troubles: Mapping[str, Attempt], most: int = MOST_CASES) -> None:
    run, troubled = results.run, results.troubled
    last_why = None
    for case in troubled[:most]:
        heading = f"{excerpt(case.case_id, 100)} ({case.label})  {case.marks}  {case.in_words}"
        say(heading, "red" if case.blamed else None, bold=case.blamed)
        attempt = troubles.get(case.case_id)
        # In an outage every case has the same thing to say.
        if (why := wording.why(attempt, 300)) and (why != last_why or case.counts.failed):
            say(f"    {why}")
        last_why = why
        if attempt and attempt.reply:
            say(f"    {wording.reply(attempt.reply, attempt.failing_turn, 160)}")
    if len(troubled) > most:
        say(f"and {len(troubled) - most:,} more: driftwatch show {run.id} --all")
    for rows in (wording.category_rows(results), wording.check_rows(run)):
        if rows:
            say()
            say_table(rows)
    if troubled or len(run.by_category) > 1:
        say()
    headline = f"{wording.verdict(run)}  {run.watch}, {run.tier}: {wording.totals(results)}"
    say(headline, COLOURS[run.verdict], bold=True)
    for reason in run.reasons:
        say(f"  {reason.message}")
    say(f"  {wording.models(run)}")
    say(f"  run {run.id}")
