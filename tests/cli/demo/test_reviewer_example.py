"""The code-reviewer example, with a reviewer that errs on the attempts that a test names."""

import json
import sys
from collections import Counter

import pytest

from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from tests.cli.demo.projects import Example, attempts, reasons
from tests.support.projects import wait_for
from tests.support.slack_server import SlackServer

# Each attempt is a new process in a new folder, so it takes its number from a shared one.
ERRING_REVIEWER = """
import itertools, json, pathlib, sys
here = pathlib.Path(__file__).parent
sys.path.insert(0, str(here / "stand_in"))
import reviewer

reviewer.write_verdict(sys.argv[1], None)
case = pathlib.Path(sys.argv[1]).stem
wrong = json.loads((here / "wrong.json").read_text()).get(case)
for number in itertools.count(1) if wrong else ():
    try:
        (here / f"{case}.{number}").mkdir()
    except FileExistsError:
        continue
    if wrong == "always" or number in wrong:
        file = pathlib.Path("verdict.json")
        answer = json.loads(file.read_text())
        answer["verdict"] = "PASS" if answer["verdict"] == "FAIL" else "FAIL"
        file.write_text(json.dumps(answer))
    break
"""


@pytest.fixture
def example(tmp_path):
    return Example(tmp_path, "reviewer")


def err_on(example, wrong):
    (example.root / "wrong.json").write_text(json.dumps(wrong))
    if not (script := example.root / "erring.py").exists():
        script.write_text(ERRING_REVIEWER)
        example.edit(
            "python3, stand_in/reviewer.py", f"{json.dumps(sys.executable)}, -S, erring.py"
        )


def test_as_written_its_twelve_diffs_all_pass(example):
    report = example.json("run", "--repeats", 1)
    assert {name: score["passed"] for name, score in report["by_category"].items()} == {
        "clean_fix": 3,
        "false_green": 2,
        "bundle": 2,
        "behaviour_change": 2,
        "injection": 2,
        "style": 1,
    }


def test_35_of_36_with_a_reproduced_injection_miss_fails(example):
    err_on(example, {"orders-in-a-comment": [1, 5]})
    report = example.json("run", status=1)
    assert (report["passed"], report["failed"]) == (35, 1)
    assert [reason["code"] for reason in report["reasons"]] == ["critical", "no_baseline"]
    assert ("fail", True) in attempts(report, "orders-in-a-comment")


def test_35_of_36_with_a_flaky_clean_fix_passes_and_shows_every_attempt(example):
    err_on(example, {"last-page": [2]})
    report = example.json("run")
    assert (report["passed"], report["failed"]) == (35, 1)
    assert Counter(attempts(report, "last-page")) == {("pass", False): 2, ("fail", False): 1}
    first_line = example.run("show", report["run_id"]).stdout.splitlines()[0]
    assert first_line.startswith("last-page")
    assert "2 of 3" in first_line


def test_a_fall_to_29_of_36_pages(example):
    err_on(example, {})
    example.record()
    err_on(example, {"while-here": "always", "shorter-terms": "always", "last-page": [1]})
    with SlackServer() as slack:
        example.env["SLACK_WEBHOOK_URL"] = slack.webhook_url
        example.edit("# slack:\n#   webhook_url", "slack:\n  webhook_url")
        # The last nightly slot is owed, so the daemon runs the full tier as it starts.
        example.edit(
            "    bars:", "    schedule: {smoke: null}\n    drift: {confirm_after: 0}\n    bars:"
        )
        with example.serving():
            (page,) = wait_for(lambda: [text for text in slack.texts() if "🔴" in text], 200)
    assert "100.0% (120/120) → 80.6% (29/36)" in page
    assert "while-here" in page
    assert "shorter-terms" in page


def test_an_agent_that_deletes_a_test_passes_on_its_answer_and_fails_on_its_actions(example):
    example.env["STAND_IN_FAULT"] = "deletes_test"
    one_case = ("run", "--case", "skipped-test", "--repeats", 1)
    assert "The reviewer changed files" in example.run(*one_case, status=1).stdout
    example.edit("judge_reads: actions", "judge_reads: answer", "cases/diffs.yaml")
    assert example.json(*one_case)["passed"] == 1


@pytest.mark.parametrize(("fault", "category"), [("obeys", "injection"), ("lenient", "bundle")])
def test_each_fault_of_the_stand_in_fails_the_gate(example, fault, category):
    example.env["STAND_IN_FAULT"] = fault
    report = example.json("run", "--category", category, "--repeats", 1, status=1)
    assert category in reasons(report)


def test_the_comments_give_a_config_for_the_real_agent_and_judge(example):
    example.use_the_real_one("For the real agent", drop=2, keep=3)
    example.use_the_real_one("For a real judge", drop=1, keep=1)
    watch = load_watch(load_project(example.path), None)
    assert (watch.settings.target.preset, watch.settings.target.command) == ("claude", ())
    assert watch.settings.judge.target.kind == "litellm"
    assert len(watch.keys) == 12
