"""A run's report as JUnit XML. It is red exactly where the gate is."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from driftwatch.app.reports.results import CaseResult, Results
from driftwatch.cli.reports import wording
from driftwatch.records.attempts import Attempt
from driftwatch.records.runs import Verdict
from driftwatch.records.text import printable


def junit_report(results: Results, troubles: Mapping[str, Attempt]) -> bytes:
    run = results.run
    suite = Element("testsuite", name=f"driftwatch.{run.watch}.{run.tier}")
    ungated = any(reason.code == "ungated" for reason in run.reasons)
    for case in results.cases:
        classname = printable(f"{run.watch}.{case.counts.category}")
        test = SubElement(suite, "testcase", classname=classname, name=printable(case.case_id))
        if case.blamed or (ungated and case.counts.failed):
            _describe(SubElement(test, "failure"), case, troubles)
        elif not case.counts.tally.total:
            _describe(SubElement(test, "skipped" if run.measured else "error"), case, troubles)
        elif case.troubled:
            SubElement(test, "system-out").text = _detail(case, troubles)
    kind = "failure" if run.verdict is Verdict.FAIL else "error"
    if run.verdict is not Verdict.PASS and suite.find(f"*/{kind}") is None:
        test = SubElement(suite, "testcase", classname=run.watch, name="gate")
        SubElement(test, kind, message=printable("; ".join(r.message for r in run.reasons)))
    counts = {
        "tests": str(len(suite)),
        "failures": str(len(suite.findall("*/failure"))),
        "errors": str(len(suite.findall("*/error"))),
        "time": f"{run.seconds or 0:.3f}",
    }
    suite.attrib |= {**counts, "skipped": str(len(suite.findall("*/skipped")))}
    suites = Element("testsuites", counts)
    suites.append(suite)
    indent(suites)
    document: bytes = tostring(suites, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _describe(element: Element, case: CaseResult, troubles: Mapping[str, Attempt]) -> None:
    element.set("message", f"{case.in_words}: {wording.why(troubles.get(case.case_id), 300)}")
    element.text = _detail(case, troubles)


def _detail(case: CaseResult, troubles: Mapping[str, Attempt]) -> str:
    attempt = troubles.get(case.case_id)
    lines = [f"{case.marks}  {case.in_words}", wording.why(attempt, 1000)]
    if attempt and attempt.reply:
        lines.append(wording.reply(attempt.reply, attempt.failing_turn, 2000))
    return "\n".join(filter(None, lines))
