"""Conversations through the real commands, from YAML alone, against a service with sessions."""

import json
import shutil
from pathlib import Path

import pytest
from aiohttp import web

from tests.support.assistant import Assistant
from tests.support.chat_server import ChatServer
from tests.support.programs import free_port
from tests.support.projects import Folder, wait_for
from tests.support.slack_server import SlackServer

CONFIG = """\
listen: LISTEN
slack: {webhook_url: "HOOK"}
watches:
  bot:
    target:
      kind: http
      url: SERVICE/chats/{{ session }}
      headers: {X-Test: "{{ case_id }} {{ attempt }}"}
      body: {text: "{{ input }}", results: "{{ tool_results }}"}
      reply: {text: $.answer, tool_calls: $.calls}
    cases: [cases/]
    repeats: 4
    drift: {confirm_after: 0}
    schedule: {full: "0 0 1 1 *", holdout: null}
"""
CASES = """\
- case_id: remembers
  turns:
    - My order is 4411
    - input: Which order was that?
      checks: [contains: 4411]
    - Thanks
  checks: [contains: message 3]
- case_id: refunds
  input: Refund my last order
  tool_results: {lookup: {order: 4411}, refund: on its way}
  checks:
    - tool_sequence: [lookup, {name: refund, arguments: {order: 4411}}]
    - contains: on its way
"""


class YamlProject(Folder):
    def __init__(self, root, service=None, slack=None):
        self.root, self.env, self.service, self.slack = root, {}, service, slack
        self.config = {"listen": f"127.0.0.1:{free_port()}"}

    def write(self, more=""):
        text = CONFIG.replace("LISTEN", self.config["listen"]).replace("SERVICE", self.service.url)
        (self.root / "driftwatch.yaml").write_text(
            text.replace("HOOK", self.slack.webhook_url) + more
        )


@pytest.fixture
def project(tmp_path):
    with Assistant() as service, SlackServer() as slack:
        folder = YamlProject(tmp_path, service, slack)
        folder.write()
        (tmp_path / "cases").mkdir()
        (tmp_path / "cases/support.yaml").write_text(CASES)
        yield folder


def test_a_conversation_and_a_tool_case_fall_and_page_with_the_failing_turn(project):
    service = project.service
    assert "60 calls to the target" in project.record("--repeats", 10).stderr
    assert (len(service.tests), len(service.sessions)) == (60, 20)
    assert set(service.tests) == {
        f"{i} {n}" for i in ("remembers", "refunds") for n in range(1, 11)
    }

    service.forgets = service.skips_lookup = True
    with project.serving() as daemon:
        wait_for(lambda: any("remembers" in text for text in project.slack.texts()))
        page = daemon.get("/incidents/1")
        case_page = daemon.get(
            f"/runs/{project.json('runs')['runs'][0]['run_id']}/case?id=remembers"
        )
    incident = project.json("incidents", "show", 1)
    samples = {sample["case_id"]: sample for sample in incident["samples"]}
    assert samples["refunds"]["reason"].startswith('tool_sequence: called ["refund"], not')
    said = samples["remembers"]
    assert (said["turn"], said["before"]) == (2, "You said: My order is 4411")
    assert (said["after"], said["reason"][:17]) == ("I <b>forgot</b>.", "turn 2: contains:")
    assert "After in turn 2" in page
    for shown in ("Turn 2, the first that failed", "I &lt;b&gt;forgot", "Check, turn 2", "Thanks"):
        assert shown in case_page


def test_slack_is_shown_the_failing_turn_and_a_drill_pages(project):
    (project.root / "cases/support.yaml").write_text(CASES.split("- case_id: refunds")[0])
    project.record("--repeats", 10)
    project.service.tests.clear()
    project.run("drill", "--tier", "full")
    assert project.service.tests == []
    assert "remembers" in project.slack.texts()[0]
    project.service.forgets = True
    with project.serving():
        (page,) = wait_for(lambda: [text for text in project.slack.texts() if "forgot" in text])
    assert "remembers, turn 2, before:" in page
    assert "You said: My order is 4411" in page
    assert "turn 2: contains" in page


def test_a_failed_conversation_is_shown_exported_and_made_into_a_case(project):
    project.record("--repeats", 10)
    project.service.forgets = True
    assert "reply in turn 2: I <b>forgot</b>." in project.run("run", status=1).stdout
    shown = project.run("show", "latest", "--case", "remembers").stdout
    assert "turn 2: contains" in shown
    assert "Noted, message 1." in shown
    rows = project.run("export", "--run", "latest", "--format", "jsonl").stdout.splitlines()
    row = next(row for row in map(json.loads, rows) if row["outcome"] == "fail")
    assert (row["calls"], row["failing_turn"], row["turns"][1]["reply"]) == (
        3,
        2,
        "I <b>forgot</b>.",
    )

    copy = ("--run", "latest", "--case", "remembers", "--unacceptable", "rude", "--id", "copy")
    project.run("cases", "add", *copy)
    typed = ("--input", "Hi", "--then", "Bye", "--check", "contains: message 2", "--origin", "t")
    project.run("cases", "add", *typed, "--id", "typed")
    project.service.forgets = False
    unbaselined = project.json("run", "--case", "copy", "--case", "typed", status=3)["cases"]
    assert [case["attempts"][0]["outcome"] for case in unbaselined] == ["pass", "pass"]
    findings = project.json("cases", "lint")["findings"]
    assert [sorted(f["case_ids"]) for f in findings if f["code"] == "near_duplicate"] == [
        ["copy", "remembers"]
    ]
    project.run("cases", "retire", "remembers", "--reason", "copied", "--by", "on-call")
    assert "Which order was that?" in (project.root / "retired/bot.yaml").read_text()


def test_the_budget_counts_every_call_of_a_conversation(project):
    project.write("    budget: {calls_per_day: 9}\n")
    assert "budget of 9 calls" in project.run("run", status=3).stdout
    assert len(project.service.tests) == 9


def test_a_sealed_conversation_keeps_its_id_and_text_to_itself(project):
    project.write("    holdout: {dir: holdout/}\n")
    secret = "{case_id: SECRET-ID, turns: [SECRET-TEXT, 'Which order was that?'], expected: 'no'}"
    (project.root / "unseen.yaml").write_text(secret)
    project.run("holdout", "keygen")
    project.run("holdout", "seal", "unseen.yaml")
    done = project.record("--repeats", 2)
    assert any(test.startswith("h-") for test in project.service.tests)
    assert ["SECRET-TEXT", "Which order was that?"] in project.service.sessions.values()
    assert "SECRET" not in "".join([*project.service.tests, done.stdout, done.stderr])
    for stored in (project.root / ".driftwatch").glob("*.db*"):
        assert b"SECRET" not in stored.read_bytes()


def test_a_batch_and_a_baseline_written_with_conversations_still_open(tmp_path):
    kept = YamlProject(tmp_path / "kept")
    shutil.copytree(Path(__file__).parents[1] / "formats/conversations", kept.root)
    assert kept.json("baseline", "show")["unbaselined"] == []
    kept.run("holdout", "promote", "--count", 1, "--reason", "a test", "--output", "opened")
    opened = "".join(path.read_text() for path in kept.root.glob("opened/**/*.yaml"))
    for text in ("input: sealed question", "lookup:\n      - sealed result", "max_tool_rounds: 2"):
        assert text in opened


def test_each_judged_turn_is_an_item_to_label(tmp_path):
    turns = [{"input": "first", "must_mention": "a greeting"}, "second"]
    with ChatServer(
        lambda prompt: '{"verdict": "pass"}' if "grading" in prompt else prompt.upper()
    ) as server:
        folder = Folder(
            tmp_path, server, [{"case_id": "a", "turns": turns, "unacceptable": "rudeness"}]
        )
        folder.watch["judge"] = {"target": folder.watch["target"]}
        folder.save()
        folder.run("run", "--repeats", 1)
        folder.run("calibrate", "sample")
    lines = map(json.loads, next(tmp_path.glob("labels/*.jsonl")).read_text().splitlines())
    items = {line["output"]: line["criteria"] for line in lines if "output" in line}
    assert items == {
        "FIRST": ["must_mention"],
        "Turn 1:\nFIRST\n\nTurn 2:\nSECOND": ["unacceptable"],
    }


def test_a_service_with_no_reply_setting_is_graded_whole_with_a_warning(tmp_path):
    with ChatServer() as server:
        server.raw = lambda _: web.json_response(
            {"answer": "No.", "chunks": ["refunds take 5 days"]}
        )
        case = {"case_id": "a", "input": "When?", "checks": {"contains": "5 days"}}
        folder = Folder(tmp_path, server, [case], target={"kind": "http", "url": server.url})
        assert "has no `reply`" in folder.run("validate").stdout
        assert "`reply: {text: '$.answer'}`" in folder.run("validate", "--live").stdout
        assert folder.run("run").stderr.count("`reply: {text: '$.answer'}`") == 1
        folder.watch["target"]["reply"] = {}
        folder.save()
        assert "`reply" not in folder.run("validate", "--live").stdout


def test_validate_warns_of_tools_and_headers_that_will_not_do_what_they_seem_to(tmp_path):
    with ChatServer() as server:
        case = {"case_id": "a", "input": "a", "expected": "b", "tool_results": {"fnid": 1}}
        folder = Folder(tmp_path, server, [case])
        folder.watch["target"]["tools"] = [{"name": "find", "returns": {"status": "sent"}}]
        folder.watch["target"]["headers"] = {"X-Chat": "{{ session }}"}
        folder.save()
        warnings = folder.run("validate").stdout
    assert "`returns` in the tool `find` is sent to the provider" in warnings
    assert "give the case `tool_results`" in warnings
    assert "does not define: fnid" in warnings
    assert "X-Chat is sent as typed" in warnings
