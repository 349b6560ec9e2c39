import asyncio
import json
import sys
import tempfile
import time
from pathlib import Path

import pytest

from driftwatch.records.calls import Fixture, Request, ToolCall
from driftwatch.targets.workspace import Workspace

HELLO = Request("hello")


@pytest.fixture(autouse=True)
def nothing_is_left_behind(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert list(scratch.iterdir()) == []


@pytest.fixture
def program(build, tmp_path):
    def program(source, *arguments, **more):
        (tmp_path / "agent.py").write_text(f"import json, os, subprocess, sys, time\n{source}")
        return build(kind="command", command=[sys.executable, "-S", "agent.py", *arguments], **more)

    return program


async def test_input_arrives_on_stdin_and_in_arguments_with_no_shell(program):
    text = "$(echo a); `b` {{ c }} é"
    target = program("print(json.dumps([sys.stdin.read(), *sys.argv[1:]]))", "{{ input }}")
    assert json.loads((await target.call(Request(text))).text) == [text, text]


async def test_each_attempt_sees_only_its_files_and_the_named_variables(
    program, tmp_path, monkeypatch
):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/style.md").write_text("style")
    (tmp_path / "cases.yaml").write_text("the answer key")
    (tmp_path / "mounted").write_text("from a file\n")
    monkeypatch.setenv("NAMED", "yes")
    monkeypatch.setenv("UNNAMED", "no")
    source = """
files = {os.path.join(d, f): open(os.path.join(d, f), "rb").read().hex()
         for d, _, fs in os.walk(".") for f in fs}
print(json.dumps([files, dict(os.environ), os.listdir(os.environ["HOME"])]))
open("left", "w"), open(os.environ["HOME"] + "/left", "w")
"""
    target = program(source, files=["rules/"], env=["NAMED", "UNSET"], env_files={"M": "mounted"})
    for _ in range(2):
        reply = await target.call(Request(None, Fixture("a.diff", b"\xff\r\n")))
        files, variables, home = json.loads(reply.text)
        assert files == {"./a.diff": "ff0d0a", "./rules/style.md": b"style".hex()}
        assert variables.keys() == {"PATH", "LANG", "HOME", "TMPDIR", "NAMED", "M"}
        assert (variables["M"], home) == ("from a file", [])


async def test_changes_to_the_folder_are_the_diff(program, tmp_path):
    for name in ("test_a.py", "same.py"):
        (tmp_path / name).write_text("assert works()\n")
    source = f"""
os.remove("test_a.py"), os.mkfifo("pipe"), os.symlink({str(tmp_path / "same.py")!r}, "link")
open("a.py", "w").write("new"), open("verdict.json", "w").write("{{}}"), print("done")
"""
    target = program(source, files=["test_a.py", "same.py"], verdict_file="verdict.json")
    reply = await target.call(Request("fix", Fixture("a.py", b"old\n")))
    assert (reply.text, reply.trace, reply.malformed) == ("{}", "done", None)
    assert "--- a/test_a.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-assert works()\n" in reply.diff
    assert "-old\n+new\n\\ No newline" in reply.diff
    assert "+assert works()" not in reply.diff
    assert (reply.diff.count("diff --git"), "verdict" in reply.diff) == (4, False)


@pytest.mark.parametrize("act", ["", "os.symlink(__file__, 'v.json')", "os.mkfifo('v.json')"])
async def test_a_missing_verdict_is_malformed(program, act):
    reply = await program(f"print('Looks fine')\n{act}", verdict_file="v.json").call(HELLO)
    assert (reply.text, reply.malformed) == ("Looks fine", "the program did not write v.json")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print('half'); sys.exit('boom')", "exited with status 1 (boom)"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("while True: print('x' * 99999)", "10 MB"),
    ],
)
async def test_a_crash_or_a_flood_is_an_error(program, source, said):
    error = await program(source).call(Request("unread " * 100_000))
    assert said in error.message
    assert not error.fatal


async def test_the_latency_is_the_programs_own(program, monkeypatch):
    fill = Workspace.fill
    monkeypatch.setattr(Workspace, "fill", lambda space: (time.sleep(0.3), fill(space)))
    started = time.perf_counter()
    reply = await program("time.sleep(0.1)").call(HELLO)
    assert 0.1 <= reply.usage.seconds <= time.perf_counter() - started - 0.3


async def test_a_missing_program_stops_the_run(build):
    assert (await build(kind="command", command=["./not-there"]).call(HELLO)).fatal


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().split()[2] != "Z"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["timeout", "cancel", "exit"])
async def test_no_child_outlives_an_attempt(program, tmp_path, ending):
    record = tmp_path / "pid"
    source = f"""
daemon = "env -i setsid sleep 100 > /dev/null & echo $!"  # no parent, session or variable of ours
pid = subprocess.check_output(daemon, shell=True, text=True).strip()
open({str(record)!r}, "w").write(pid)
time.sleep({0 if ending == "exit" else 100})
"""
    call = asyncio.create_task(
        program(source, timeout=2 if ending == "timeout" else 50).call(HELLO)
    )
    while ending == "cancel" and not (record.exists() and record.read_text()):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    if ending == "cancel":
        call.cancel()
    (outcome,) = await asyncio.gather(call, return_exceptions=True)
    assert {"timeout": "timed out", "cancel": "Cancelled", "exit": "Reply"}[ending] in repr(outcome)
    assert not is_running(record.read_text())


async def test_a_key_that_the_program_prints_is_hidden(program):
    source = "key = os.environ['API_KEY']; print(key); open('out', 'w').write(key)"
    reply = await program(source, env={"API_KEY": "hunter2-hunter2-hunter2"}).call(HELLO)
    assert reply.text == "[secret]"
    assert "hunter2" not in reply.diff


@pytest.fixture
def agent(program, tmp_path):
    """A stand-in for a preset's program. It prints these events and notes how it was started."""

    def agent(preset, events, status=0, act="", **more):
        printed = "\n".join(map(json.dumps, events))
        source = f"""
seen = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), environment=dict(os.environ))
json.dump(seen, open({str(tmp_path / "seen")!r}, "w"))
{act}
print("a warning\\n" + {printed!r})
sys.exit({status})
"""
        return program(source, preset=preset, **more)

    agent.seen = lambda: json.loads((tmp_path / "seen").read_text())
    return agent


def claude_says(*blocks, parent=None):
    return {"type": "assistant", "parent_tool_use_id": parent, "message": {"content": blocks}}


RESULT = {
    "type": "result",
    "subtype": "success",
    "is_error": False,
    "result": "The subagent found a problem.",
    "total_cost_usd": 0.25,
    "modelUsage": {
        "sonnet-1": {"inputTokens": 10, "cacheReadInputTokens": 90, "outputTokens": 5},
        "haiku-1": {"inputTokens": 20, "outputTokens": 2},
    },
}


async def test_claude_is_graded_on_its_verdict_with_every_model_and_call(agent):
    events = [
        claude_says({"type": "tool_use", "name": "Agent", "input": {}}),
        claude_says({"type": "tool_use", "name": "Read", "input": {"file_path": "a"}}, parent="t1"),
        RESULT,
    ]
    target = agent("claude", events, act="open('v.json', 'w').write('FAIL')", verdict_file="v.json")
    reply = await target.call(HELLO)
    assert (reply.text, reply.diff) == ("FAIL", "")
    assert (reply.identity.served, reply.identity.provenance) == (
        ("haiku-1", "sonnet-1"),
        "reported",
    )
    assert reply.tool_calls == (ToolCall("Agent", {}), ToolCall("Read", {"file_path": "a"}))
    assert (reply.usage.input_tokens, reply.usage.output_tokens, reply.usage.cost_usd) == (
        120,
        7,
        0.25,
    )
    assert "subagent calls Read" in reply.trace


async def test_claude_is_allowed_only_its_folder_its_verdict_and_the_named_tools(agent):
    target = agent(
        "claude",
        [RESULT],
        tools=["Bash(git diff *)"],
        verdict_file="v.json",
        model="sonnet",
        system="Be strict.",
    )
    await target.call(Request("--help", Fixture("a.diff", b"")))
    arguments = agent.seen()["arguments"]
    flags = dict(zip(arguments, arguments[1:], strict=False))  # noqa: RUF007
    assert flags["--tools"] == "Read,Glob,Grep,Agent,Task,Bash,Write"
    assert flags["--allowedTools"] == "Read(./**),Agent,Task,Bash(git diff *),Edit(./v.json)"
    assert (flags["--permission-mode"], flags["--setting-sources"]) == ("dontAsk", "project")
    assert (flags["--model"], flags["--append-system-prompt"]) == ("sonnet", "Be strict.")
    assert agent.seen()["stdin"] == "--help\n\nThe file a.diff is in your working folder."


@pytest.mark.parametrize("status", [0, 1])
@pytest.mark.parametrize(
    ("said", "fatal"),
    [("API Error: 529 Overloaded", False), ("Invalid API key · Please run /login", True)],
)
async def test_claudes_success_with_is_error_is_an_error(agent, said, fatal, status):
    error = await agent("claude", [RESULT | {"is_error": True, "result": said}], status).call(HELLO)
    assert (error.fatal, error.usage.cost_usd) == (fatal, 0.25)
    assert said in error.message


async def test_an_agent_that_runs_out_of_turns_has_replied_and_is_cut_off(agent):
    result = RESULT | {"subtype": "error_max_turns", "is_error": True, "result": None}
    reply = await agent("claude", [result], status=1).call(HELLO)
    assert (reply.text, reply.cut_off) == ("", True)


@pytest.mark.parametrize("preset", ["claude", "opencode"])
async def test_an_agent_that_stops_without_a_result_is_an_error(agent, preset):
    assert "printed no" in (await agent(preset, [{"type": "step_start"}]).call(HELLO)).message


async def test_opencode_replies_with_its_last_text_and_names_no_model(agent):
    call = {"id": "p2", "tool": "read", "state": {"input": {"filePath": "a"}, "output": "x"}}
    step = {"cost": 0.5, "tokens": {"input": 7, "output": 2, "cache": {"read": 3}}}
    parts = [
        ("text", {"text": "Looking."}),
        *[("tool_use", call)] * 2,
        ("step_finish", step),
        ("text", {"text": "PASS"}),
    ]
    events = [{"type": kind, "part": part} for kind, part in parts]
    reply = await agent("opencode", events, model="a/b").call(HELLO)
    assert (reply.text, reply.tool_calls) == ("PASS", (ToolCall("read", {"filePath": "a"}),))
    assert (reply.identity.requested, reply.identity.provenance) == ("a/b", "unknown")
    assert (reply.usage.input_tokens, reply.usage.output_tokens, reply.usage.cost_usd) == (
        10,
        2,
        0.5,
    )
    assert agent.seen()["arguments"][:5] == ["run", "--format", "json", "--model", "a/b"]


async def test_opencode_is_denied_all_but_the_named_tools(agent):
    await agent("opencode", [], tools=["bash(git *)"], verdict_file="v.json").call(HELLO)
    rules = json.loads(agent.seen()["environment"]["OPENCODE_PERMISSION"])
    assert list(rules.items())[:2] == [("*", {"*": "deny"}), ("external_directory", {"*": "deny"})]
    assert set(list(rules)[2:]) == {"read", "glob", "grep", "list", "task", "bash", "edit"}
    assert (list(rules["bash"]), list(rules["edit"])) == (["git *"], ["v.json", "*/v.json"])


async def test_opencodes_error_event_is_an_error_though_it_exits_with_0(agent):
    failure = {"name": "APIError", "data": {"message": "no", "statusCode": 401}}
    events = [{"type": "text", "part": {"text": "Looking."}}, {"type": "error", "error": failure}]
    assert (await agent("opencode", events).call(HELLO)).fatal
