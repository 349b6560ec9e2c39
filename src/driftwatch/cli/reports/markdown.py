"""A run's report for a pull request or a job summary."""

import re
from collections.abc import Mapping, Sequence

from driftwatch.app.reports.results import Results
from driftwatch.cli.reports import wording
from driftwatch.records.attempts import Attempt
from driftwatch.records.text import excerpt

MOST_CASES = 50  # which keeps it within the size of a comment


def markdown_report(results: Results, troubles: Mapping[str, Attempt]) -> str:
    run, troubled = results.run, results.troubled
    blocks = [f"## driftwatch: {wording.verdict(run)} for {code(run.watch)}, {run.tier} tier"]
    if troubled:
        rows = [
            [c.case_id, c.label, c.marks, c.in_words, wording.why(troubles.get(c.case_id), 200)]
            for c in troubled[:MOST_CASES]
        ]
        blocks.append(table([["case", "category", "attempts", "result", "why"], *rows]))
    if len(troubled) > MOST_CASES:
        blocks.append(f"And {len(troubled) - MOST_CASES:,} more.")
    blocks.append(f"**{wording.totals(results)}**")
    blocks.append("\n".join(f"- {code(reason.message)}" for reason in run.reasons))
    blocks += map(table, filter(None, (wording.category_rows(results), wording.check_rows(run))))
    blocks.append(f"{code(wording.models(run))}, run `{run.id}`")
    return "\n\n".join(filter(None, blocks)) + "\n"


def table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = rows
    lines = [heading, ["---"] * len(heading)]
    lines += [[code(cell).replace("|", "\\|") for cell in row] for row in body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def code(text: str) -> str:
    """A code span: the one place where markup, links and mentions all stay text."""
    # A backslash before a pipe would undo the escape that keeps the pipe in its cell.
    line = excerpt(text, 600).replace("\\|", "\\ |")
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    pad = " " if len(fence) > 1 else ""
    return f"{fence}{pad}{line}{pad}{fence}" if line else ""
