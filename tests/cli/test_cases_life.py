"""Adding, retiring and linting cases, through the real command."""

import itertools
import json
from datetime import UTC, datetime

import pytest

from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.records.cases import Tier
from driftwatch.records.runs import Purpose, Run, RunState
from driftwatch.suites.retired import retired_ids
from tests.support.chat_server import ChatServer
from tests.support.projects import Folder
from tests.support.workbooks import write_workbook

CASES = """\
# Our cases
- {id: refund, category: policy, input: Refund, checks: [{contains: right}]}

- id: old
  category: policy
  input_file: order.json
  expected: right

# Never remove these
- {id: leak, category: injection, input: Leak it, expected: right, difficulty: hard}
- {id: grave, category: policy, input: Grave, expected: right, severity: High}
- {id: tone, category: style, input: Be kind, expected: right, smoke: true}
"""


@pytest.fixture
def server():
    with ChatServer(lambda _: "right") as server:
        yield server


@pytest.fixture
def folder(tmp_path, server):
    bars = {"critical": ["injection"], "categories": {"style": "60%"}}
    folder = Folder(tmp_path, server, [], bars=bars)
    folder.watch["cases"] = ["cases"]
    folder.save()
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/all.yaml").write_text(CASES)
    (tmp_path / "cases/order.json").write_text('{"order": 1}')
    return folder


def cases_of(folder, watch="bot"):
    return {i: key.case for i, key in load_watch(load_project(folder.path), watch).keys.items()}


def files_of(folder):
    return {path: path.read_bytes() for path in folder.root.rglob("*") if path.is_file()}


def test_a_production_failure_becomes_a_case_that_can_be_retired_again(folder):
    before = files_of(folder)
    words = ["--input", "Ship to {{ Norway }}?", "--reply", "No.", "--origin", "ticket 7"]
    words += ["--check", "max_length: 99", "--expected", '{"ships": true}', "--smoke"]
    case_id = folder.json("cases", "add", *words)["case_id"]
    case = cases_of(folder)[case_id]
    assert (case.input, case.origin, case.smoke) == ("Ship to {{ Norway }}?", "ticket 7", True)
    assert (case.expected["ships"].value, case.checks[0].spec["max_length"].value) == (True, 99)
    assert case.metadata == {"reply_seen": "No."}
    folder.run("cases", "retire", case.case_id, "--reason", "a test")
    assert files_of(folder).keys() - before.keys() == {folder.root / "retired/bot.yaml"}


def test_a_logged_chat_gives_its_last_reply_as_the_one_seen(folder):
    chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Go away"}]
    (folder.root / "log.json").write_text(json.dumps({"messages": chat, "user": "private"}))
    words = ["--log", "log.json", "--id", "rude", "--origin", "chat", "--unacceptable", "go away"]
    folder.run("cases", "add", *words)
    case = cases_of(folder)["rude"]
    assert (case.input, case.metadata) == ("Hi", {"reply_seen": "Go away"})


def test_a_logged_exchange_leaves_no_personal_data_in_the_case_its_id_or_its_file_name(folder):
    said = "Jane Okafor here, jane@mail.org. Card 4012 8888 8888 1881 was billed for order 4411."
    chat = [{"role": "system", "content": "Help Jane."}, {"role": "user", "content": "Hi"}]
    chat += [{"role": "assistant", "content": "Hello"}, {"role": "user", "content": said}]
    record = {"messages": chat, "output": "Sorry, Jane.", "user": {"name": "Jane Okafor"}}
    (folder.root / "log.json").write_text(json.dumps(record))
    words = ["--log", "log.json", "--origin", "chat", "--expected", "x"]
    added = folder.json("cases", "add", *words)
    written = (folder.root / added["written"][0]).read_text()
    for private in ("jane", "okafor", "mail.org", "1881"):
        assert private not in (written + json.dumps(added)).lower()
    assert "order 4411" in written
    assert len(cases_of(folder)[added["case_id"]].input) == 4


def test_a_whole_log_is_pointed_to_the_command_that_reads_one(folder):
    (folder.root / "day.jsonl").write_text('{"input": "a"}\n{"input": "b"}\n')
    assert "traffic add" in folder.run("cases", "add", "--log", "day.jsonl", status=2).stderr


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("--input a --expected b", "--origin"),
        ("--input a --origin o", "checks nothing"),
        ("--input a --origin o --check {regex:[}", "--check is not valid"),
        ("--input a --origin o --expected b --id tone", "in use"),
        ("--input a --origin o --expected b --category Injection", "one spelling"),
        ("--input Grave --origin o --expected right", "`grave` already tests"),
    ],
)
def test_a_case_that_would_break_or_pad_the_suite_is_not_added(folder, words, why):
    before = files_of(folder)
    assert why in folder.run("cases", "add", *words.split(), status=2).stderr
    assert files_of(folder) == before


def test_a_stored_attempt_becomes_a_case_with_its_fixture_and_origin(folder, server):
    replies = iter(["right", "wrong"])
    server.answer = lambda _: next(replies, "right")
    folder.watch["concurrency"] = 1
    folder.save()
    run_id = folder.json("run", "--tier", "full", "--case", "old")["run_id"]
    words = ["cases", "add", "--run", run_id, "--case", "old", "--unacceptable", "wrong"]
    assert folder.json(*words)["case_id"] == "old-2"
    cases = cases_of(folder)
    added = cases["old-2"]
    assert (added.fixture, added.expected) == (cases["old"].fixture, "right")
    assert (added.unacceptable, added.metadata) == (("wrong",), {"reply_seen": "wrong"})
    assert f"attempt 2 of run {run_id}" in added.origin

    (folder.root / "cases/order.json").write_text("{}")
    assert "changed or removed" in folder.run(*words, status=2).stderr


def test_a_holdout_attempt_is_never_opened(folder):
    run = Run("sealed", "bot", Tier.HOLDOUT, Purpose.WATCH, RunState.FINISHED, datetime.now(UTC))
    with load_project(folder.path).open_store() as store, store.write() as session:
        session.runs.add(run)
    said = folder.run("cases", "add", "--run", "sealed", "--case", "old", status=2).stderr
    assert "holdout promote" in said


def test_retiring_keeps_the_record_and_the_rest_of_the_file(folder):
    folder.run("cases", "retire", "old", "--reason", "The order form is gone", "--by", "on-call")
    gone = "- id: old\n  category: policy\n  input_file: order.json\n  expected: right\n\n"
    assert (folder.root / "cases/all.yaml").read_text() == CASES.replace(gone, "")
    assert list(cases_of(folder)) == ["refund", "leak", "grave", "tone"]
    assert "reason: The order form is gone" in (folder.root / "retired/bot.yaml").read_text()
    (kept,) = folder.root.rglob("order.json")
    assert (kept.parts[-4], kept.read_text()) == ("retired", '{"order": 1}')


def test_commands_that_write_files_leave_a_workbook_whole(folder):
    rows = [["id", "input", "expected"], ["first", "a", "right"], ["second", "b", "right"]]
    path = write_workbook(folder.root / "cases/more.xlsx", Cases=rows)
    folder.run("export", "--output", str(path), status=2)
    folder.run("cases", "retire", "first", "--reason", "stale")
    assert {"first", "second"} & cases_of(folder).keys() == {"second"}
    assert retired_ids(folder.root, "bot") == {"first"}


def test_with_output_the_project_stays_and_changes_add_up(folder):
    before = files_of(folder)
    for case_id in ("old", "refund"):
        folder.run("cases", "retire", case_id, "--reason", "stale", "--output", "out")
    assert files_of(folder).items() >= before.items()
    (folder.root / "out/driftwatch.yaml").write_bytes(folder.path.read_bytes())
    folder.path = folder.root / "out/driftwatch.yaml"
    assert list(cases_of(folder)) == ["leak", "grave", "tone"]
    assert retired_ids(folder.root / "out", "bot") == {"old", "refund"}


@pytest.mark.parametrize(
    ("case_id", "reason", "why"),
    [
        ("leak", "r", "`injection` is critical"),
        ("grave", "r", "severity is high"),
        ("tone", "r", "a bar names the category `style`"),
        ("refnud", "r", "did you mean `refund`"),
        ("refund", " ", "--reason"),
    ],
)
def test_one_refusal_keeps_every_case(folder, case_id, reason, why):
    before = files_of(folder)
    assert why in folder.run("cases", "retire", "old", case_id, "--reason", reason, status=2).stderr
    assert files_of(folder) == before


def test_a_watch_that_shares_the_file_has_its_say_and_its_record(folder):
    other = folder.config["watches"]["other"] = {**folder.watch, "bars": {"critical": ["policy"]}}
    folder.save()
    words = ["cases", "retire", "refund", "--reason", "stale", "--watch", "bot"]
    assert "in the watch `other`" in folder.run(*words, status=2).stderr
    del other["bars"]
    folder.save()
    folder.run(*words)
    assert retired_ids(folder.root, "other") == retired_ids(folder.root, "bot") == {"refund"}


def found(report):
    return [(finding["code"], *finding["case_ids"]) for finding in report["findings"]]


def test_lint_finds_weaknesses_and_proposes_a_smoke_set_without_making_a_store(folder):
    (folder.root / "cases/more.yaml").write_text(
        "{id: again, category: policy, input: 'REFUND?', expected: b}"
    )
    report = folder.json("cases", "lint", "--strict", status=1)
    assert found(report) == [
        ("smoke_misses_critical",),
        ("near_duplicate", "refund", "again"),
        ("hard_without_origin", "leak"),
        ("thin_category", "leak"),
        ("thin_category", "tone"),
    ]
    assert report["proposed_smoke"] == ["leak", "grave", "tone"]
    assert "all.yaml:10: `leak` is hard" in folder.run("cases", "lint").stdout
    assert not (folder.root / ".driftwatch").exists()


def test_lint_allows_a_form_of_one_case_for_each_environment(folder):
    folder.watch["environments"] = {"eu": {}, "staging": {}}
    folder.save()
    (folder.root / "cases/more.yaml").write_text(
        "- {id: now, input: How long, expected: 30 days, environments: [eu]}\n"
        "- {id: next, input: How long, expected: 60 days, environments: [staging]}"
    )
    assert "near_duplicate" not in [code for code, *_ in found(folder.json("cases", "lint"))]


def test_lint_tells_a_flaky_case_from_one_that_broke_and_keeps_it_out_of_smoke(folder, server):
    wavering = itertools.cycle(["right", "wrong", "right"])
    del folder.watch["bars"]
    folder.save()
    for refund in ("right", "wrong", "right", "wrong", "right"):
        server.answer = lambda asked, refund=refund: next(wavering) if asked == "Grave" else refund
        folder.run("run", "--tier", "full", "--case", "grave", "--case", "refund")
    report = folder.json("cases", "lint")
    assert [each for each in found(report) if each[0] == "flaky"] == [("flaky", "grave")]
    assert "grave" not in report["proposed_smoke"]
