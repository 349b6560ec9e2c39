import itertools
import re
import subprocess
import sys

from tests.support.projects import numbered_cases


def pytest_in(folder, *words, status=0):
    """The output, and each test's outcome by the last part of its id."""
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:asyncio", *words]
    done = subprocess.run(command, cwd=folder.root, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    found = re.findall(r"^([A-Z]+) \S+::(\w+)", done.stdout, re.M)
    return done.stdout + done.stderr, {name: outcome for outcome, name in found}


def test_a_case_fails_by_the_gate_and_not_by_one_unlucky_attempt(folder):
    tries = itertools.count()
    answers = {"q0": lambda: "wrong", "q1": lambda: "right" if next(tries) else "wrong"}
    folder.model.answer = lambda prompt: answers.get(prompt, lambda: "right")()
    said, outcomes = pytest_in(folder, "driftwatch.yaml", "-k", "not q5", "-Werror", status=1)
    assert outcomes == {"q0": "FAILED"} | dict.fromkeys(["q1", "q2", "q3", "q4"], "PASSED")
    assert "driftwatch.yaml::bot::q0" in said
    assert "reply: wrong" in said
    assert "q5" not in str(folder.model.requests)


def test_cases_run_only_when_asked_for_and_once_over_all_workers(folder):
    (folder.root / "tests").mkdir()
    (folder.root / "tests" / "test_own.py").write_text("def test_own(): pass\n")
    assert pytest_in(folder)[1] == {"test_own": "PASSED"}
    assert folder.model.requests == []
    (folder.root / "pytest.ini").write_text("[pytest]\ntestpaths = tests\n")
    folder.watch["bars"] = {"overall": "50%"}
    folder.save()
    folder.model.answer = lambda prompt: "wrong" if prompt == "q0" else "right"
    _, outcomes = pytest_in(folder, "--driftwatch", "-n", "2")
    assert (len(outcomes), outcomes["q0"], outcomes["q1"]) == (7, "XFAIL", "PASSED")
    assert len(folder.model.requests) == 6 * 3


def test_an_outage_is_no_pass(folder):
    folder.model.status = 500
    said, outcomes = pytest_in(folder, "driftwatch.yaml", status=1)
    assert set(outcomes.values()) == {"FAILED"}
    assert "the gate gave no verdict" in said


def test_a_bad_case_file_is_named_with_no_traceback(folder):
    folder.write_cases([{**numbered_cases(1)[0], "expectd": "right"}])
    said, _ = pytest_in(folder, "driftwatch.yaml", status=2)
    assert "cases.jsonl:1" in said
    assert "UserError" not in said


def test_a_run_that_the_budget_cuts_short_fails_each_case_with_the_reason(folder):
    folder.watch["budget"] = {"calls_per_day": 2}
    folder.save()
    said, outcomes = pytest_in(folder, "driftwatch.yaml", status=1)
    assert list(outcomes.values()) == ["FAILED"] * 6
    assert "the gate gave no verdict" in said
    assert "KeyError" not in said
