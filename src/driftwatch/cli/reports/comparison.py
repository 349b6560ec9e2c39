"""A comparison in the terminal, and as Markdown for a pull request."""

from driftwatch.app.compare import wording as words
from driftwatch.app.compare.result import CandidateResult, Comparison, Flip, FlipSide
from driftwatch.app.compare.statistics import Verdict
from driftwatch.cli.output import say, say_table
from driftwatch.cli.reports.markdown import code, table
from driftwatch.records.text import excerpt

_FLIPS_IN_A_TERMINAL = 10
_FLIPS_IN_MARKDOWN = 40  # over all candidates, which keeps it within the size of a comment

_COLOURS = {Verdict.WORSE: "red", Verdict.NOT_WORSE: "green", Verdict.INCONCLUSIVE: "yellow"}


def print_comparison(comparison: Comparison) -> None:
    for index, result in enumerate(comparison.candidates):
        if index:
            say()
        say(f"{result.name}: {words.verdict(result).upper()}", _COLOURS[result.verdict], bold=True)
        say(f"  {words.summary(result, comparison)}")
        for reason in result.reasons:
            say(f"  {reason.message}")
        for warning in result.warnings:
            say(f"  warning: {warning.message}", "yellow")
        for rows in filter(None, (words.side_rows(result), words.group_rows(result))):
            say()
            say_table(rows, "  ")
        _print_flips(result)


def _print_flips(result: CandidateResult) -> None:
    if result.flipped:
        say()
        say(f"  {words.flip_counts(result)}")
    for flip in result.flipped[:_FLIPS_IN_A_TERMINAL]:
        say(f"  {_flip_title(flip)}", "red" if flip.worse else "green")
        sides = (("target", flip.target), ("candidate", flip.candidate))
        say_table(((role, _tally(side), excerpt(side.reply, 100)) for role, side in sides), "    ")
    if (more := len(result.flipped) - _FLIPS_IN_A_TERMINAL) > 0:
        say(f"  and {more:,} more; --html and --json have them")


def comparison_markdown(comparison: Comparison) -> str:
    blocks = [f"## driftwatch: candidates for {code(comparison.watch)}"]
    most_flips = max(_FLIPS_IN_MARKDOWN // len(comparison.candidates), 1)
    for result in comparison.candidates:
        blocks += [
            f"### {code(result.name)}: {words.verdict(result)}",
            words.summary(result, comparison),
            "\n".join(f"- {code(each.message)}" for each in (*result.reasons, *result.warnings)),
            *map(table, filter(None, (words.side_rows(result), words.group_rows(result)))),
        ]
        rows = [
            [_flip_title(flip), *map(_tally_and_reply, (flip.target, flip.candidate))]
            for flip in result.flipped[:most_flips]
        ]
        if rows:
            blocks += [
                f"{words.flip_counts(result)}.",
                table([["case", "target", "candidate"], *rows]),
            ]
        if len(result.flipped) > most_flips:
            blocks.append(f"And {len(result.flipped) - most_flips:,} more.")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _flip_title(flip: Flip) -> str:
    label = f"{flip.category}, critical" if flip.critical else flip.category
    return f"{excerpt(flip.case_id, 100)} ({label}): {'worse' if flip.worse else 'better'}"


def _tally(side: FlipSide) -> str:
    return f"{side.passed}/{side.passed + side.failed}"


def _tally_and_reply(side: FlipSide) -> str:
    return f"{_tally(side)}: {excerpt(side.reply, 300)}"
