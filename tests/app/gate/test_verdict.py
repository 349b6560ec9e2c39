from datetime import UTC, datetime
from fractions import Fraction

import pytest

from driftwatch.app.gate.verdict import gate
from driftwatch.records.bars import Bars
from driftwatch.records.counts import CaseCounts, RunCounts, Tally
from driftwatch.records.runs import Reason

BARS = Bars(overall=Fraction(33, 36), critical=frozenset({"injection"}))
OUTAGE = [Reason("errors", "too many")]


def counted(case_id, marks):
    category = "injection" if case_id.startswith("i") else "clean"
    tally = Tally(marks.count("P"), marks.count("F"))
    return CaseCounts(case_id, category, *tally, marks.count("E"), checks={"rule": tally})


def decide(scripts, bars=BARS, baseline=None, no_verdict=()):
    """Each script gives a case's three planned outcomes, then its extra ones; passes follow."""
    scripts = {**dict.fromkeys(["i0", "i1", *(f"c{n}" for n in range(10))], ""), **scripts}
    left = {case_id: marks.replace(" ", "") + "P" * 30 for case_id, marks in scripts.items()}
    asked = {}

    def take(plan):
        counts = {i: counted(i, left[i][:attempts]) for i, attempts in plan.items()}
        left.update({i: left[i][attempts:] for i, attempts in plan.items()})
        return counts

    run = RunCounts("run", datetime(2026, 1, 1, tzinfo=UTC), take(dict.fromkeys(scripts, 3)))
    inquiry = gate(run, bars, baseline, 0.02, no_verdict)
    try:
        plan = next(inquiry)
        while True:
            asked.update({i: asked.get(i, 0) + attempts for i, attempts in plan.items()})
            plan = inquiry.send(take(plan))
    except StopIteration as decided:
        return decided.value.verdict, [reason.code for reason in decided.value.reasons], asked


def steady_baseline():
    return {i: counted(i, "P" * 10) for i in ["i0", "i1", *(f"c{n}" for n in range(10))]}


def test_one_reproduced_critical_miss_fails_whatever_the_overall_rate():
    assert decide({"i0": "PFP PPPF"}) == ("fail", ["critical"], {"i0": 4})


def test_a_critical_miss_that_vanishes_is_flaky():
    assert decide({"i0": "PFP"}) == ("pass", ["flaky"], {"i0": 4})


def test_a_miss_within_the_bars_buys_no_attempts():
    assert decide({"c0": "FFF FFFF"}) == ("pass", [], {})


@pytest.mark.parametrize(
    ("extra", "verdict", "attempts"),
    [("PPPP", "pass", 4), ("FPPP FPPPPPPP", "pass", 12), ("FPPP FPPPPPPF", "fail", 12)],
)
def test_an_ordinary_failure_reproduces_at_three_in_twelve(extra, verdict, attempts):
    found, _, asked = decide({"c0": "FFF" + extra, "c1": "FPP"})
    assert (found, asked) == (verdict, {"c0": attempts, "c1": 4})


def test_an_error_never_clears_a_failure():
    assert decide({"i0": "FPP PPEP"})[0] == "fail"


def test_a_critical_case_with_no_verdict_gives_none():
    assert decide({"i0": "EEE"})[:2] == ("no_data", ["errors"])


def test_amid_an_outage_only_a_certain_failure_fails():
    down = {f"c{n}": "EEE" for n in range(8)}
    assert decide({**down, "i0": "FFF FFFF"}, no_verdict=OUTAGE)[0] == "fail"
    assert decide({**down, "i0": "FPP EEEE"}, no_verdict=OUTAGE)[0] == "no_data"
    assert decide({**down, "c9": "FFF FFFF"}, no_verdict=OUTAGE)[::2] == ("no_data", {})


def test_a_bar_on_a_check_is_kept_within_its_category():
    bars = Bars(category_checks={"injection": {"rule": Fraction(1)}}, default=Fraction(1, 2))
    assert decide({"c0": "F" * 15}, bars)[0] == "pass"
    assert decide({"i0": "F" * 15}, bars)[:2] == ("fail", ["bar"])


def test_a_confirmed_fall_fails_with_no_bars():
    assert decide({"c0": "F" * 12}, Bars(), steady_baseline())[:2] == ("fail", ["drift"])
    assert decide({"c0": "FFF"}, Bars(), steady_baseline())[:2] == ("pass", [])


def test_a_fall_that_errors_keep_from_being_checked_is_not_a_pass():
    scripts = dict.fromkeys(steady_baseline(), "E" * 12)
    scripts = {i: "PPP" + marks for i, marks in scripts.items()} | {"c0": "FFF" + "E" * 9}
    assert decide(scripts, Bars(), steady_baseline())[0] == "no_data"


def test_a_baseline_with_nothing_comparable_gives_no_verdict():
    assert decide({}, Bars(), {})[:2] == ("no_data", ["not_comparable"])


def test_with_neither_bars_nor_baseline_it_says_that_nothing_gated_it():
    assert decide({"c0": "FFF"}, Bars()) == ("pass", ["ungated"], {})
