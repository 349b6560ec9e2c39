"""The calibration report on a terminal."""

from driftwatch.cli.output import say, say_table
from driftwatch.cli.reports.wording import identity
from driftwatch.monitors.judge.agreement import Estimate
from driftwatch.monitors.judge.report import Figures, Report
from driftwatch.records.text import excerpt, percent, plural, some

_MOST_SHOWN = 5


def print_report(report: Report) -> None:
    for each in report.disagreements[:_MOST_SHOWN]:
        where = f"{each.criterion}, {each.category}{', high severity' if each.severe else ''}"
        say(f"{each.kind.replace('_', ' ')}: {each.item} ({where})", "red")
        rows = [("input", each.input), ("output", each.output), ("judge", each.reason)]
        rows += [("labeller", note) for note in each.notes]
        say_table(((name, excerpt(text, 200)) for name, text in rows), "    ")
    for name, figures in report.criteria.items():
        say(f"\n{name}: {'trusted' if figures.trusted else 'not trusted'}", bold=True)
        say_table(_rows(figures), "  ")
    for pair in report.pairs:
        say(f"\nlabellers {' and '.join(pair.labellers)}", bold=True)
        say_table(
            [("agreement", _share(pair.cells.agreement)), ("kappa", _kappa(pair.kappa))], "  "
        )
    if report.disputes:
        count = plural(len(report.disputes), "dispute")
        say(f"\n{count}, left out until settled: driftwatch calibrate label --settle", "yellow")
        for one in report.disputes:
            said = some(f"{s.labeller} {'pass' if s.passed else 'fail'}" for s in one.labels)
            say(f"  {one.item} ({one.criterion}): {said}: {excerpt(one.output, 60)}")
    if not report.complete:
        say(f"\nNO VERDICT  {report.watch}: the judge could not be measured", "yellow", bold=True)
    elif report.trusted:
        say(f"\nTRUSTED  {report.watch}: the judge is trusted", "green", bold=True)
    else:
        say(f"\nNOT TRUSTED  {report.watch}: the judge is not trusted", "red", bold=True)
    for line in _remarks(report):
        say(f"  {line}")


def _remarks(report: Report) -> list[str]:
    lines = [report.problem.message] if report.problem else []
    lines += report.problems if report.complete else []
    if report.unlabelled:
        lines.append(f"{report.unlabelled:,} still to label: driftwatch calibrate label")
    elif report.complete and any(each.doubts.lacking for each in report.criteria.values()):
        lines.append("for more labels: driftwatch calibrate sample")
    if report.retired:
        lines.append(f"labels on criteria that left the rubric are unused: {some(report.retired)}")
    if report.judge:
        rubric = f"; rubric {report.rubric_version}" if report.rubric_version else ""
        lines.append(f"judge {identity(report.judge)}{rubric}")
    return lines


def _rows(figures: Figures) -> list[tuple[str, str]]:
    cells, lean, length = figures.cells, figures.lean, figures.length
    rows = [
        ("people passed", f"judge passed {cells.true_pass:,}, failed {cells.false_fail:,}"),
        ("people failed", f"judge passed {cells.false_pass:,}, failed {cells.true_fail:,}"),
    ]
    if figures.unreadable or figures.errors:
        rows.append(("no verdict", f"{figures.unreadable} unreadable, {figures.errors} unanswered"))
    if not cells.total:
        return rows
    favours = f"favours {length.towards} replies" if length.towards else "none shown"
    rows += [
        ("agreement", _share(cells.agreement)),
        ("recall of fails", _share(cells.fail_recall)),
        ("kappa", _kappa(figures.kappa)),
        ("lean", f"{lean.towards or 'none shown'} (p = {lean.p:.2g})"),
        ("length bias", f"{favours} (p = {length.p:.2g})"),
    ]
    if len(figures.by_category) > 1:
        rows += [(f"in {name}", _share(own.agreement)) for name, own in figures.by_category.items()]
    return rows


def _share(found: Estimate | None) -> str:
    if found is None:
        return "no data"
    bounds = f"{percent(found.lower)} to {percent(found.upper)}"
    return f"{percent(found.value)} ({bounds}) of {found.count:,}"


def _kappa(found: Estimate | None) -> str:
    if found is None:
        return "undefined: every verdict is the same"
    return f"{found.value:.3f} ({found.lower:.2f} to {found.upper:.2f}) of {found.count:,}"
