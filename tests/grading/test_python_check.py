import pytest

from driftwatch.records.calls import Reply, ToolCall
from driftwatch.records.faults import UserError
from tests.grading.support import grade, key

SOURCE = """
import sys, time
def plain(output): return output == "yes"
async def later(output): return {"pass": False, "reason": "not now"}
def pair(output, call): return False, f"{call['arguments']['n']} {call['tool_calls'][0]['name']}"
def asserts(output): assert output == "other", "wrong word"
def crashes(output): return 1 / 0
def exits(output): sys.exit(1)
def forgets(output): output == "yes"
def scores(output): return 0.2
def hangs(output): time.sleep(2)
def empties(output): output.clear(); return True
def explains(output): return 0.2, "too curt"
def both(output): return {"pass": output == "yes", "score": 0.2}
def not_a_number(output): return float("nan")
def answers(output, call): return (output, call["answer"]) == ("<think>no</think>yes", "yes")
def greedy(a, b, c): return True
"""


@pytest.fixture
def root(tmp_path):
    (tmp_path / "rules.py").write_text(SOURCE)
    return tmp_path


@pytest.mark.parametrize(
    ("spec", "outcome", "reason"),
    [
        ("python: rules.py:plain", "pass", ""),
        ("not_python: rules.py:plain", "fail", "plain returned True"),
        ("python: rules.py:later", "fail", "not now"),
        ("python: {function: rules.py:pair, arguments: {n: 3}}", "fail", "3 search"),
        ("python: rules.py:asserts", "fail", "wrong word"),
        ("python: rules.py:crashes", "error", "ZeroDivisionError at rules.py:7"),
        ("not_python: rules.py:crashes", "error", "ZeroDivisionError"),
        ("python: rules.py:exits", "error", "SystemExit"),
        ("python: rules.py:forgets", "error", "returned None"),
        ("python: rules.py:scores", "error", "returned 0.2"),
        ("python: {function: rules.py:hangs, timeout: 20ms}", "error", "timed out"),
    ],
)
async def test_only_a_clear_answer_from_the_function_is_a_verdict(root, spec, outcome, reason):
    result = await grade(Reply("yes", tool_calls=(ToolCall("search"),)), spec, root=root)
    assert result.outcome == outcome
    assert reason in result.checks[0].reason


@pytest.mark.parametrize(
    ("function", "limits", "reply", "outcome", "value"),
    [
        ("scores", "min: 0.2", "yes", "pass", 0.2),
        ("scores", "min: 0.3", "yes", "fail", 0.2),
        ("scores", "min: 0, max: 0.1", "yes", "fail", 0.2),
        ("explains", "max: 0.5", "yes", "pass", 0.2),
        ("both", "timeout: 5", "yes", "pass", 0.2),
        ("both", "min: 0.3", "yes", "fail", 0.2),
        ("both", "min: 0.1", "no", "fail", 0.2),
        ("plain", "min: 5", "yes", "pass", None),
        ("not_a_number", "max: 1", "yes", "error", None),
        ("forgets", "max: 1", "yes", "error", None),
        ("answers", "timeout: 5", "<think>no</think>yes", "pass", None),
    ],
)
async def test_a_number_is_kept_and_held_to_its_limits(
    root, function, limits, reply, outcome, value
):
    result = await grade(reply, f"python: {{function: rules.py:{function}, {limits}}}", root=root)
    assert (result.outcome, result.checks[0].value) == (outcome, value)


def test_limits_say_which_way_is_better_and_are_in_the_digest(root):
    specs = [
        "{name: up, python: {function: rules.py:scores, min: 1}}",
        "{name: down, python: {function: rules.py:scores, max: 1}}",
        "{name: turned, not_python: {function: rules.py:scores, min: 1}}",
        "{name: within, python: {function: rules.py:scores, min: 0, max: 1}}",
        "python: rules.py:scores",
    ]
    measures = key(*specs, root=root).measures
    assert measures == {"up": "higher", "down": "lower", "turned": "lower", "within": "neither"}
    assert len({key(spec, root=root).digest for spec in specs}) == len(specs)


async def test_a_function_cannot_change_what_the_next_check_reads(root):
    specs = ("{python: rules.py:empties, path: $.a}", "{not_empty: true, path: $.a}")
    assert (await grade('{"a": [1]}', *specs, root=root)).outcome == "pass"


def test_a_function_with_the_wrong_parameters_is_refused_before_any_call(root):
    with pytest.raises(UserError, match=r"must take \(output\)"):
        key("python: rules.py:greedy", root=root)
