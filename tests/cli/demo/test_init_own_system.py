import json
from pathlib import Path

import pytest
from aiohttp import web
from typer.testing import CliRunner

from driftwatch.cli.main import app
from driftwatch.documents.tree import as_json
from driftwatch.documents.yaml import read_yaml
from driftwatch.records.faults import UserError
from tests.support.chat_server import ChatServer

ANSWER = "Refunds take five days."


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ChatServer(lambda _: ANSWER) as running:
        yield running


def driftwatch(*words, status=0):
    done = CliRunner().invoke(app, words, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def target():
    return as_json(read_yaml(Path("driftwatch.yaml")))["watches"]["assistant"]["target"]


def grades_exactly_the_answer():
    """With one's own case in place of the first one, and no other edit."""
    Path("cases/first.yaml").write_text(f"{{id: mine, input: How long, expected: {ANSWER}}}")
    return json.loads(driftwatch("run", "--json"))["passed"] == 3


@pytest.mark.parametrize(
    ("body", "paths"),
    [
        (
            {"chunks": [{"text": "A long passage on refunds."}], "answer": ANSWER, "model": "m"},
            {"text": "$.answer", "context": "$.chunks[*].text", "model": "$.model"},
        ),
        ({"status": "ok", "data": {"bot says": ANSWER}}, {"text": '$.data["bot says"]'}),
        ([{"generated_text": ANSWER}], {"text": "$[0].generated_text"}),
        (ANSWER, None),
    ],
)
def test_one_call_to_a_service_gives_a_config_that_grades_its_answer(server, body, paths):
    server.raw = lambda _: web.json_response(body) if paths else web.Response(text=body)
    assert f"│ {ANSWER}" in driftwatch("init", f"{server.origin}/ask", "--input", "How: long?")
    (sent,) = server.requests
    assert sent["question"] == sent["input"] == "How: long?"
    assert target().get("reply") == paths
    driftwatch("run")
    assert server.requests[-1] == sent
    assert grades_exactly_the_answer()


@pytest.mark.parametrize("end", ["data: [DONE]\n\n", ""])
def test_the_pieces_of_a_stream_are_found(server, end):
    pieces = ({"type": "piece", "delta": word} for word in ("Refunds", " take", " five", " days."))
    stream = "".join(f"data: {json.dumps(piece)}\n\n" for piece in pieces) + end
    server.raw = lambda _: web.Response(text=stream, content_type="text/event-stream")
    driftwatch("init", f"{server.origin}/ask")
    assert len(server.requests) == 1
    assert target()["reply"] == {"text": "$.delta"} | ({} if end else {"done": "close"})
    assert grades_exactly_the_answer()


def details(kind, *names):
    return {"detail": [{"type": kind, "loc": ["body", name]} for name in names]}


@pytest.mark.parametrize(
    ("rejection", "keys"),
    [
        (details("missing", "utterance", "session_id"), {"utterance", "session_id"}),
        (details("extra_forbidden", "input", "question", "message", "prompt", "text"), {"query"}),
        ({"error": "Missing required field 'q'"}, {"q"}),
        ({"error": {"message": "messages is required"}}, {"messages"}),
    ],
)
def test_a_rejection_that_names_fields_leads_to_the_right_body(server, rejection, keys):
    def respond(_):
        if server.requests[-1].keys() != keys:
            return web.json_response(rejection, status=422)
        return web.json_response({"reply": ANSWER})

    server.raw = respond
    driftwatch("init", f"{server.origin}/ask")
    assert len(server.requests) == 2
    assert grades_exactly_the_answer()


def test_keys_are_sent_but_only_their_names_are_written_or_shown(server, monkeypatch, tmp_path):
    monkeypatch.setenv("BOT_KEY", "hunter2-bearer")
    monkeypatch.setenv("TEAM_KEY", "hunter2-header")
    server.raw = lambda r: web.json_response({"answer": f"Hello {r.headers['Authorization']}"})
    options = ["--key-env", "BOT_KEY", "--header", "X-Key: ${TEAM_KEY}"]
    shown = driftwatch("init", "new", server.origin, *options, "--body", '{"q": "{{ input }}"}')
    assert server.received[0].headers["X-Key"] == "hunter2-header"
    assert server.received[0].headers["Authorization"] == "Bearer hunter2-bearer"
    assert list(server.requests[0]) == ["q"]
    written = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "hunter2" not in shown + written
    driftwatch("run", "--config", "new/driftwatch.yaml")


def test_a_model_at_a_url_gets_one_call_and_no_key_that_was_not_named(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    assert "answered as stand-in-1" in driftwatch("init", server.origin, "--model", "gpt-4o")
    (request,) = server.received
    assert "Authorization" not in request.headers
    assert (target()["kind"], target()["model"]) == ("openai", "gpt-4o")
    assert grades_exactly_the_answer()


def test_a_model_alone_is_called_where_the_providers_sdk_would_call_it(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    driftwatch("init", ".", "gpt-4o")
    assert server.received[0].headers["Authorization"] == "Bearer hunter2"
    assert target()["api_key"] == "${OPENAI_API_KEY}"
    assert grades_exactly_the_answer()


def listing(*names):
    models = {"data": [{"id": name} for name in names]}
    return lambda request: web.json_response(models) if request.path == "/v1/models" else None


@pytest.mark.parametrize("path", ["", "/v1", "/v1/chat/completions"])
def test_a_server_with_one_model_needs_no_name(server, path):
    server.raw = listing("only")
    driftwatch("init", server.origin + path)
    assert (target()["base_url"], target()["model"]) == (server.url, "only")
    assert [r.path for r in server.received].count("/v1/chat/completions") == 1


def test_a_server_with_several_models_has_them_listed(server):
    server.raw = listing("small", "large")
    with pytest.raises(UserError, match="--model: small, large"):
        driftwatch("init", server.url)


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ({"status": 401}, "--key-env"),
        ({"status": 500, "text": "KeyError"}, "--body"),
        ({"text": "<html>Log in</html>"}, "a web page"),
        ({"text": '{"error": "overloaded"}'}, "overloaded"),
        ({"text": '{"answer": ""}'}, "empty"),
        (
            {"text": 'data: {"error": "overloaded"}\n\n', "content_type": "text/event-stream"},
            "overloaded",
        ),
    ],
)
def test_a_failed_call_names_the_cause_and_writes_nothing(server, tmp_path, response, words):
    server.raw = lambda _: web.Response(**response)
    assert words in driftwatch("init", f"{server.origin}/ask", status=3)
    assert (len(server.requests), list(tmp_path.iterdir())) == (1, [])


def test_no_call_is_made_for_a_project_that_could_not_be_written_or_run(server, monkeypatch):
    monkeypatch.delenv("NOT_SET", raising=False)
    with pytest.raises(UserError, match="NOT_SET is not set"):
        driftwatch("init", server.origin, "--header", "X-Key: ${NOT_SET}")
    Path("driftwatch.yaml").write_text("mine")
    with pytest.raises(UserError, match="here already"):
        driftwatch("init", server.origin)
    assert server.requests == []


def test_one_word_is_still_a_folder_even_if_it_reads_as_a_model(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert "use --model" in driftwatch("init", "gpt-4o-watch")
    assert Path("gpt-4o-watch/cases/shop.yaml").exists()
    assert server.requests == []
