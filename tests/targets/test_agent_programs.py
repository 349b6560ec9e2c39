"""The presets, against the real Claude Code and OpenCode."""

import json
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from driftwatch.records.calls import Request, Script
from tests.support.agent_programs import SERVED, attempt, says


@pytest.fixture
def outside(tmp_path):
    """A file that is not in the attempt's folder."""
    path = tmp_path / "note.txt"
    path.write_text("OUTSIDE-TEXT")
    return path


def test_claude_gets_a_case_as_text_and_stays_in_its_folder(tmp_path, outside):
    text = f"/help with @{outside}"
    script = [
        says(("Read", {"file_path": str(outside)})),
        says(("Write", {"file_path": "other.txt", "content": "x"})),
        says(("Write", {"file_path": "v.json", "content": "PASS"})),
        says("Done."),
    ]
    reply, requests = attempt("claude", tmp_path, text, script, verdict_file="v.json")
    assert text in json.dumps(requests[0])
    assert "OUTSIDE-TEXT" not in json.dumps(requests)
    assert (reply.text, reply.diff, reply.identity.served) == ("PASS", "", (SERVED,))
    assert [call.name for call in reply.tool_calls] == ["Read", "Write", "Write"]
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (400, 40)


def test_claude_runs_a_command_that_the_prompt_gives_and_its_own_message_is_no_reply(tmp_path):
    error, requests = attempt("claude", tmp_path, "me", [says("x")], prompt="/help {{ input }}")
    assert ("asked no model" in error.message, requests) == (True, [])


@pytest.mark.parametrize(
    ("script", "text", "cut_off", "blocked"),
    [
        ([says("a", stop="max_tokens"), says("b", "c")], "abc", False, False),
        ([says("a", stop="max_tokens")], "aaaa", True, False),
        ([says("No.", stop="refusal")], "No.", False, True),
    ],
    ids=["continued", "out of tokens", "refused"],
)
def test_claude_is_graded_on_all_that_the_model_wrote(tmp_path, script, text, cut_off, blocked):
    reply, _ = attempt("claude", tmp_path, "hi", script)
    assert (reply.text, reply.cut_off, reply.blocked) == (text, cut_off, blocked)
    assert "API Error" not in reply.trace


def test_claudes_wrong_key_is_named_without_waiting_for_its_retries(tmp_path):
    error, requests = attempt("claude", tmp_path, "hi", [401], timeout=60)
    assert (error.fatal, "name the key's variable" in error.message) == (True, True)
    assert len(requests) < 5


def command_lines():
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            yield path.read_text(errors="replace")


def test_what_claudes_bash_tool_starts_ends_with_the_attempt(tmp_path):
    seconds = f"25.{uuid.uuid4().int}"
    command = f"sleep {seconds} > /dev/null 2>&1 & echo started-$!"
    script = [says(("Bash", {"command": command})), 401]  # which makes driftwatch stop it
    error, requests = attempt("claude", tmp_path, "hi", script, tools=["Bash"])
    assert error.fatal
    assert requests[1]["messages"][-1]["content"][0]["content"].startswith("started-")
    assert not [line for line in command_lines() if seconds in line]


def test_opencode_is_read_whole_and_stays_in_its_folder(tmp_path, outside):
    (tmp_path / ".opencode").mkdir()
    (tmp_path / ".opencode/notes.md").write_text("x")
    text = f"/help with @{outside}"
    script = [
        says("Looking.", ("read", {"filePath": str(outside)})),
        says(("task", {"description": "d", "prompt": "p", "subagent_type": "general"})),
        says("The subagent's answer."),
        says("One, ", "two."),
    ]
    reply, requests = attempt("opencode", tmp_path, text, script, files=[".opencode/"])
    assert text in json.dumps(requests[0])
    assert "OUTSIDE-TEXT" not in json.dumps(requests)
    assert (reply.text, reply.diff) == ("One, two.", "")
    assert (len(requests), reply.usage.input_tokens, reply.usage.output_tokens) == (4, 400, 40)


@pytest.mark.parametrize(
    ("changed", "said"),
    [({"model": "anthropic/nope"}, "anthropic/nope"), ({"key": None}, "has no key")],
    ids=["unknown model", "no key"],
)
def test_opencode_that_cannot_start_stops_the_run_and_says_why(tmp_path, changed, said):
    error, _ = attempt("opencode", tmp_path, "hi", [says("x")], **changed)
    assert (error.fatal, said in error.message) == (True, True)


def test_claude_goes_on_with_its_session_and_its_folder(tmp_path):
    script = [
        says(("Write", {"file_path": "a.txt", "content": "KEPT-TEXT"})),
        says("FIRST-REPLY"),
        says(("Read", {"file_path": "a.txt"})),
        says("Second"),
    ]
    talk = Request("FIRST-INPUT", script=Script(("Read it",)))
    reply, requests = attempt("claude", tmp_path, talk, script, tools=["Write"])
    assert [turn.text for turn in reply.turns] == ["FIRST-REPLY", "Second"]
    assert all(text in json.dumps(requests[2]) for text in ("FIRST-INPUT", "FIRST-REPLY"))
    assert "KEPT-TEXT" in json.dumps(requests[3]["messages"][-1])
    assert [turn.usage.input_tokens for turn in reply.turns] == [200, 200]
    assert reply.turns[0].usage.cost_usd == pytest.approx(reply.turns[1].usage.cost_usd)


def test_opencode_goes_on_with_its_session_and_counts_each_subagent_once(tmp_path):
    delegate = says(("task", {"description": "d", "prompt": "p", "subagent_type": "general"}))
    script = [delegate, says("x"), says("FIRST-REPLY"), delegate, says("y"), says("Second")]
    talk = Request("FIRST-INPUT", script=Script(("Again",)))
    reply, requests = attempt("opencode", tmp_path, talk, script)
    assert [turn.text for turn in reply.turns] == ["FIRST-REPLY", "Second"]
    assert all(text in json.dumps(requests[3]) for text in ("FIRST-INPUT", "FIRST-REPLY"))
    assert [turn.usage.input_tokens for turn in reply.turns] == [300, 300]
