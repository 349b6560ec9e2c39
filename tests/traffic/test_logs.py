"""`traffic add` on the files that services and tools write."""

import gzip
import json
import random
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from driftwatch.engine.config.project import load_project
from driftwatch.records.faults import UserError
from driftwatch.traffic import log_files, sampling
from driftwatch.traffic.log_records import UnreadableError, entry_of, feedback_of
from driftwatch.traffic.personal import Scrubber
from tests.support.chat_server import completion
from tests.support.traffic import add, ago, batch, chat, exported, lines, store_bytes, talks
from tests.support.traffic import model_call as call

Q, A = "Where is order 4411?", "It ships today."


@pytest.mark.parametrize(
    "record",
    [
        {"question": Q, "answer": A, "ts": 1e3 * 4e9},
        {"level": "info", "message": "handled", "User Message": Q, "bot_response": A},
        {"level": "info", "message": "handled", "extra": {"query": Q, "reply": A}},
        {"levelname": "INFO", "name": "order", "message": "ok", "payload": {"text": Q, "reply": A}},
        {"question": Q, "answer": A, "tool": {"name": "order"}},
        {"messages": chat(Q, A)},
        {"request": {"messages": [{"role": "system", "content": "s"}, *chat(Q)]}}
        | {"response": completion(A)},
        {"request": {"messages": [{"role": "user", "content": [{"type": "text", "text": Q}]}]}}
        | {"response": {"role": "assistant", "content": [{"type": "text", "text": A}]}},
        {"request": {"contents": [{"role": "user", "parts": [{"text": Q}]}]}}
        | {"response": {"candidates": [{"index": 0, "content": {"parts": [{"text": A}]}}]}},
        {"id": "t", "name": "ships", "tags": [], "input": {"question": Q}, "output": {"answer": A}},
        {"id": "t", "input": json.dumps(chat(Q)), "output": json.dumps(A), "session_id": None},
        {"messages": chat(f"Context: parcels.\n\nQuestion: {Q}\nAnswer:"), "output": A},
        batch([call(1, 1, [Q], A)]),
    ],
)
def test_the_usual_shapes_need_no_config(folder, record):
    assert add(folder, [record])["added"] == 1
    assert talks(folder) == [[Q, A]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", gzip.compress(lines([{"input": Q, "output": A}]).encode())),
        ("a.jsonl", b"\xef\xbb\xbf\r\n" + json.dumps({"input": Q, "output": A}).encode()),
        ("a.json", json.dumps([{"input": Q, "output": A}], indent=1).encode()),
        ("a.csv", f'\ufeffQuestion;Answer;Notes\r\n\r\n{Q};{A};"two\nlines"\r\n'.encode()),
        ("a.csv-20261230", f"input,output\n{Q},{A}".encode()),
        ("a.csv.gz", gzip.compress(f"input,output\n{Q},{A}".encode())),
    ],
)
def test_each_kind_of_file_gives_the_same_and_a_second_time_nothing(folder, name, content):
    (folder.root / name).write_bytes(content)
    counts = [folder.json("traffic", "add", name) for _ in range(2)]
    assert [(c["added"], c["repeated"], c["unreadable"]) for c in counts] == [(1, 0, 0), (0, 1, 0)]
    assert talks(folder) == [[Q, A]]


def test_unknown_fields_are_named_with_the_setting_that_reads_them(folder):
    (folder.root / "log.jsonl").write_text(lines([{"q": Q, "a": A}]))
    said = folder.run("traffic", "add", "log.jsonl", status=2).stderr
    assert ("`q`, `a`" in said, "paths" in said, Q in said) == (True, True, False)
    folder.watch["traffic"] = {"paths": {"input": "$.q", "reply": "$.a"}}
    folder.save()
    folder.run("traffic", "add", "log.jsonl")
    assert talks(folder) == [[Q, A]]


@pytest.mark.parametrize(
    "record", [{"severity": "INFO", "message": "started"}, {"request": {"path": "/healthz"}}]
)
def test_a_services_other_lines_are_not_taken_for_a_customers_words(record):
    with pytest.raises(UnreadableError, match="no customer's message"):
        entry_of(record, {})


def test_a_field_that_paths_names_is_read_as_what_they_say():
    paths = {"input": "$.user", "feedback": "$.survey.stars"}
    entry = entry_of({"user": Q, "survey": {"stars": 1}}, paths)
    assert (entry.asked, entry.personal, entry.feedback) == ((("user", Q),), [], -1)


def test_a_line_for_each_message_keeps_who_said_it(folder):
    said = [("system", "Be kind"), ("user", Q), ("tool", "{}"), ("assistant", A)]
    add(folder, [{"session_id": "s", "role": role, "text": text} for role, text in said])
    assert [each["messages"] for each in exported(folder)] == [chat(Q, A)]


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "Li Okafor", "level": "info"},
        {"display_name": "Li Okafor"},
        {"session": {"id": "s", "user": {"profile": {"name": "Li Okafor"}}}},
        {"input": json.dumps({"question": Q, "customer_name": "Li Okafor"})},
        {"messages": [{"role": "user", "name": "Li Okafor", "content": Q}]},
        {"tool_calls": [{"function": {"arguments": json.dumps({"full_name": "Li Okafor"})}}]},
    ],
)
def test_a_user_field_is_found_wherever_it_sits(fields):
    scrubber = Scrubber(b"key", entry_of({"question": Q} | fields, {}).personal)
    assert not {"Li", "Okafor"} & set(scrubber.text("Dear Li Okafor").split())


def test_a_name_from_a_sessions_first_line_is_replaced_in_its_later_ones(folder):
    add(folder, [{"session_id": "s", "user": {"id": "u-991", "name": "Will Okafor"}, "input": Q}])
    add(folder, [{"session_id": "s", "input": "I will wait. Will Okafor, u-991"}])
    assert talks(folder)[0][1].startswith("I will wait.")
    assert not re.search(b"Will|Okafor|u-991", store_bytes(folder))


def test_a_sheet_as_people_type_it_is_read_or_its_fault_is_named(folder):
    rows = ["question, time", '"Hello, you", 0', "   ", "Bye, 46386.4", ", 0"]
    (folder.root / "log.csv").write_text("\n".join(rows))
    serial, empty = folder.json("traffic", "add", "log.csv")["faults"]
    assert "log.csv:4: its time is neither" in serial
    assert "log.csv:5: its `question` is empty" in empty
    assert talks(folder) == [["Hello, you"]]


def test_a_bad_line_is_counted_and_named_and_the_rest_go_in(folder, monkeypatch):
    monkeypatch.setattr(log_files, "LONGEST_LINE", 100)
    bad = [b"{oops", b"[1]", b'{"input": "\xff"}', b"x" * 250, b'{"input": "a", "time": "noon"}']
    content = b"\n".join([b'{"input": "a"}', *bad, b'{"input": "b \\u0000 \\ud800"}'])
    (folder.root / "log.jsonl").write_bytes(content)
    done = folder.json("traffic", "add", "log.jsonl")
    assert (done["added"], done["unreadable"]) == (2, 5)
    assert [fault.split(":")[1] for fault in done["faults"]] == list("23456")
    assert talks(folder) == [["a"], ["b \0 \ud800"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", b'input\na\n"half a ro\nb\n'),
        ("a.jsonl", b"x" * 250 + b'\n{"input": "a"}\n{"input": "b"}'),
        ("a.jsonl.gz", gzip.compress(b'{"input": "a"}\n{"input": "b"}\n')[:-4]),
    ],
)
def test_damage_to_a_file_costs_only_the_damaged_line(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(log_files, "LONGEST_LINE", 100)
    (tmp_path / name).write_bytes(content)
    (read,) = log_files.LogFile(tmp_path / name, {}).batches()
    assert ([entry.asked[0][1] for entry in read.entries], len(read.faults)) == (["a", "b"], 1)


def test_the_daemon_quotes_no_cell_of_a_sheet_without_a_header(tmp_path):
    (tmp_path / "a.csv").write_text("Jane Okafor,lost card\nBob,hello\n")
    (read,) = log_files.LogFile(tmp_path / "a.csv", {}, growing=True).batches()
    assert ["Jane" in str(fault) for fault in read.faults] == [False]


@pytest.mark.parametrize("filler", [b"0", b" " * 999 + b"\n"])
def test_a_gzip_bomb_is_refused(folder, filler):
    piece = gzip.compress(filler * (2**23 // len(filler)))
    (folder.root / "log.gz").write_bytes(piece * 20)
    assert "log.gz" in folder.run("traffic", "add", "log.gz", status=2).stderr


def test_lines_that_are_alike_are_still_different_customers(folder):
    same = [{"input": "Hi"}] * 3 + [{"id": 1, "input": "One"}, {"id": 1, "input": "Other"}]
    assert add(folder, same)["conversations"] == 5
    assert add(folder, [*same, {"input": "Hi"}])["conversations"] == 1


def test_a_session_is_one_conversation_in_any_order(on_both_stores):
    folder = on_both_stores
    turns = [
        {"session_id": "s", "time": ago(minutes=90 - 40 * n), "input": f"q{n}", "output": f"a{n}"}
        for n in range(3)
    ]
    turns[1]["feedback"] = "down"
    assert [add(folder, [turns[n]])["conversations"] for n in (2, 0, 1, 1)] == [1, 0, 0, 0]
    (whole,) = exported(folder)
    assert whole["messages"] == chat("q0", "a0", "q1", "a1", "q2", "a2")
    assert (whole["input"], whole["reply"], whole["feedback"]) == ("q0", "a2", "negative")
    assert (whole["time"], whole["weight"]) == (turns[0]["time"], 1)


def test_requests_that_repeat_their_history_are_one_conversation(folder):
    tool = [{"role": "assistant", "tool_calls": [{"id": "1"}]}, {"role": "tool", "content": "{}"}]
    records = [
        {"messages": chat("Hi"), "output": "Hello"},
        {"messages": chat("Hi", "Hello", Q), "response": completion(None, tool_calls=[{}])},
        {"messages": chat("Hi", "Hello", Q) + tool, "output": A},
        {"messages": chat("Hi"), "output": "Hello"},
        {"messages": chat("Hi", "Hello", "Bye"), "output": "Bye"},
    ]
    for _ in range(2):
        add(folder, records)
        assert talks(folder) == [["Hi", "Hello", "Bye", "Bye"], ["Hi", "Hello", Q, A]]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_langfuses_scores_join_their_traces_and_a_judges_do_not(folder, order):
    traces = [{"id": f"t{n}", "session_id": f"s{n}", "input": f"q{n}"} for n in range(2)]
    scores = [
        {"id": "a", "trace_id": "t0", "name": "thumbs", "value": 0, "source": "API"},
        {"id": "b", "trace_id": "t1", "name": "judge", "value": 0, "source": "EVAL"},
    ]
    for number in order:
        add(folder, (traces, scores)[number])
    assert {e["input"]: e["feedback"] for e in exported(folder)} == {"q0": "negative", "q1": None}


def test_feedback_is_read_as_people_log_it():
    bad = ["thumbs_down", "👎", False, -1, "-1", 0, 2, {"rating": 1}]
    assert {feedback_of(each)[0] for each in bad} == {-1}
    assert {feedback_of(each)[0] for each in ("Up", True, 1, 5, {"score": 1})} == {1}
    assert {feedback_of(each)[0] for each in (None, "", 3, "so-so")} == {0}


@pytest.mark.parametrize(("other", "meant"), [(-1, 1), (0, 1), (5, -1), (2, -1)])
def test_a_rating_of_one_is_a_thumb_up_or_one_star_as_the_logs_other_ratings_show(
    tmp_path, other, meant
):
    path = tmp_path / "log.jsonl"
    log = log_files.LogFile(path, {}, growing=True)
    path.write_text("".join(json.dumps({"question": Q, "rating": n}) + "\n" for n in (1, other)))
    (first,) = log.batches()
    with path.open("a") as file:
        file.write(json.dumps({"question": Q, "rating": 1}) + "\n")
    (later,) = log.batches(first.end)
    assert first.entries[0].feedback == later.entries[0].feedback == meant


def test_a_spans_feedback_counts_only_when_it_is_the_customers(folder):
    def scored(trace, name):
        score = {"gen_ai.evaluation.name": name, "gen_ai.evaluation.score.label": "negative"}
        return call(trace, 1, [name], A, **score)

    add(folder, [batch([scored(1, "user_feedback"), scored(2, "relevance")])])
    found = {each["input"]: each["feedback"] for each in exported(folder)}
    assert found == {"user_feedback": "negative", "relevance": None}


def test_no_personal_value_reaches_the_stores_files(folder):
    user = {"id": "cust-90210", "name": "Jane Okafor"}
    said = "I'm Jane (cust-90210), jane@mail.org, order 4411"
    add(folder, [{"user": user, "session": "sess-77", "input": said, "output": "jane@mail.org?"}])
    for private in (b"jane", b"okafor", b"90210", b"mail.org", b"sess-77"):
        assert private not in store_bytes(folder).lower()
    (stored,) = exported(folder)
    assert f"{stored['reply'][:-1]}, order 4411" in stored["input"]


def test_a_busy_day_keeps_a_fair_sample_with_its_weights(on_both_stores, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_A_DAY", 300)
    monkeypatch.setattr(log_files, "_BATCH_LINES", 400)
    at = ago(hours=1)
    records = [
        {"id": n, "time": at, "input": f"n {n}", "feedback": -1 if n % 50 == 0 else None}
        for n in range(3000)
    ]
    assert add(on_both_stores, records)["added"] == 3000
    assert add(on_both_stores, random.Random(1).sample(records, 3000))["repeated"] == 3000
    kept = exported(on_both_stores)
    assert (len(kept), sum(each["feedback"] == "negative" for each in kept)) == (300, 60)
    assert {each["weight"] for each in kept} == {1, 2940 / 240}
    assert 100 < sum(int(each["input"][2:]) < 1500 for each in kept) < 200


def test_keep_deletes_everything_in_time(on_both_stores):
    folder = on_both_stores
    records = [{"input": f"q{days}", "time": ago(days=days)} for days in (1, 10, 40)]
    assert add(folder, records)["too_old"] == 1
    folder.watch["traffic"] = {"keep": "5d"}
    folder.save()
    assert talks(folder) == [["q1"]]
    with load_project(folder.path).open_store() as store, store.engine.connect() as connection:
        for table in ("conversations", "traffic_keys", "traffic_counts"):
            assert connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == 1


_NAMES = "input messages output role content parts type text id trace_id time user session_id "
_NAMES += "feedback value source metadata choices index resourceSpans scopeSpans spans attributes "
_NAMES += "resourceLogs scopeLogs logRecords key stringValue body events GENERATION API assistant"
_WORDS = st.sampled_from(_NAMES.split())
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=5),
    max_leaves=12,
)
_FUZZING = settings(
    max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


@_FUZZING
@given(st.dictionaries(_WORDS, _JSON, max_size=6), _JSON)
def test_any_record_is_read_or_named_as_unreadable(tmp_path, record, other):
    names = ("gen_ai.input.messages", "output.value", "llm.input_messages.0.message.role")
    spans = [{"attributes": [{"key": n, "value": {"stringValue": other}} for n in names]}]
    path = tmp_path / "log.jsonl"
    path.write_text(lines([record, {"input": other, "output": other}, batch(spans)]))
    for read in log_files.LogFile(path, {}).batches():
        assert all(isinstance(text, str) for entry in read.entries for _, text in entry.asked)


@_FUZZING
@given(
    st.lists(st.sampled_from([*b'input , " \n \r \0 \xff { } [ \x1f\x8b a'.split(b" ")])),
    st.sampled_from(["log.csv", "log.jsonl"]),
    st.booleans(),
)
def test_any_bytes_are_read_or_refused(tmp_path, pieces, name, growing):
    (tmp_path / name).write_bytes(content := b"".join(pieces))
    with suppress(UserError):
        for read in log_files.LogFile(tmp_path / name, {}, growing=growing).batches():
            assert read.end.offset <= len(content)
