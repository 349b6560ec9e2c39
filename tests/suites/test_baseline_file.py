from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from driftwatch.records.baselines import Baseline, GapReference
from driftwatch.records.calls import Identity, Provenance, Usage
from driftwatch.records.counts import CaseCounts, Tally
from driftwatch.records.faults import UserError
from driftwatch.records.signals import Figure
from driftwatch.suites.baseline_file import baseline_digest, baseline_text, parse_baseline

AT = datetime(2026, 3, 12, 9, 30, tzinfo=UTC)
CASES = {"é": CaseCounts("d1", "policy", 9, 1, 2, criteria={"faithful": Tally(9, 1)})}
BASELINE = Baseline(
    AT,
    "on-call",
    Tally(9, 1),
    {"policy": Tally(9, 1)},
    "first",
    Identity("m", ("m-1",), (), Provenance.REPORTED),
    rubric_version="3.10",
    cases=CASES,
    usage=Usage(12, 100, 50, None, 1.5),
    holdout=(GapReference("batch", AT, {"h-1": CaseCounts("d2", "policy", 10, 0)}, CASES),),
)
TEXT = baseline_text(BASELINE)


def test_it_reads_back_whole_and_its_digest_is_fixed():
    read = parse_baseline(TEXT.replace("\n", "\r\n"), Path("b.json"))
    assert read == BASELINE
    assert baseline_digest(read) == "19bf6ed9407f3fd9"


def test_signals_make_it_format_2_and_are_part_of_its_digest():
    figures = {"latency": Figure(1.23456789, 0.3, 10), "score": Figure(-0.5, 0.0, 9)}
    recorded = replace(BASELINE, cases={"é": CASES["é"]._replace(figures=figures)})
    text = baseline_text(recorded)
    read = parse_baseline(text, Path("b.json"))
    assert '"format_version": 2' in text
    assert read.cases["é"].figures == {**figures, "latency": Figure(1.2346, 0.3, 10)}
    assert baseline_digest(read) == baseline_digest(recorded) != baseline_digest(BASELINE)
    with pytest.raises(UserError, match="a time must be more than 0"):
        parse_baseline(text.replace("[1.2346", "[0"), Path("b.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace('"overall": "9/10"', '"overall": "10/10"'), "the cases add up to 9/10"),
        (TEXT.replace('"format_version": 1', '"format_version": 4'), "upgrade driftwatch"),
        (TEXT.replace('  "reason"', '<<<<<<< HEAD\n  "reason"', 1), "b.json:5: .* merge conflict"),
        (TEXT.replace('"9/10"', '"11/10"', 1), "overall must be passes out of attempts"),
        ("[]", "must be a mapping"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_refused_with_its_cause(text, message):
    with pytest.raises(UserError, match=message):
        parse_baseline(text, Path("b.json"))
