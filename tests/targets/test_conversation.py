import asyncio
import json
import sys
from pathlib import Path

import pytest
from aiohttp import web

from driftwatch.records.calls import CallError, Fixture, Request, Script, ToolCall
from driftwatch.records.faults import UserError
from driftwatch.targets.reply_paths import likely_text_path
from tests.support.chat_server import completion

ANSWER = {"text": "$.answer"}


def talk(first, *later, results=None, rounds=10, **more):
    return Request(first, script=Script(later, results, rounds), **more)


def calling(*names, arguments='{"id": 1}', content=None, **more):
    calls = [
        {"id": f"id-{name}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for name in names
    ]
    return completion(content, tool_calls=calls, **more)


def said(body):
    return [(message["role"], message["content"]) for message in body["messages"]]


@pytest.fixture
def replying(server):
    """The server gives these in order, and then the last for ever."""

    def reply_with(*bodies):
        def respond(_):
            body = bodies[min(len(server.requests), len(bodies)) - 1]
            if isinstance(body, int):
                return web.json_response({"error": {"message": "no"}}, status=body)
            return web.json_response(completion(body) if isinstance(body, str) else body)

        server.raw = respond

    return reply_with


@pytest.fixture
def chat(build, server):
    return lambda **more: build(kind="openai", base_url=server.url, model="m", retries=0, **more)


@pytest.fixture
def http(build, server):
    server.raw = lambda _: web.json_response({"answer": "ok"})
    return lambda path="/ask", reply=ANSWER, **more: build(
        kind="http", url=server.origin + path, retries=0, reply=reply, **more
    )


async def test_real_replies_go_into_the_history_and_every_call_is_counted(chat, server):
    server.answer = str.upper
    target = chat(system="For {{ who }}, about {{ input }}", prompt="Q: {{ input }}")
    reply = await target.call(talk("a", "b", "c", variables={"who": "Ann"}))
    assert said(server.requests[-1]) == [
        ("system", "For Ann, about a"),
        *[("user", "Q: a"), ("assistant", "Q: A"), ("user", "Q: b"), ("assistant", "Q: B")],
        ("user", "Q: c"),
    ]
    assert [turn.text for turn in reply.turns] == ["Q: A", "Q: B", "Q: C"]
    assert (reply.text, reply.usage.calls, reply.usage.output_tokens) == ("Q: C", 3, 15)
    assert [turn.usage.calls for turn in reply.turns] == [1, 1, 1]


async def test_a_fixture_is_sent_with_the_first_turn_only(chat, server):
    await chat().call(talk("a", "b", fixture=Fixture("x.txt", b"TEXT")))
    assert said(server.requests[-1]) == [("user", "a\n\nTEXT"), ("assistant", "ok"), ("user", "b")]
    await chat().call(talk("a", "b", fixture=Fixture("x.png", b"PNG")))
    first, _, second = server.requests[-1]["messages"]
    assert [part["type"] for part in first["content"]] == ["text", "image_url"]
    assert second["content"] == "b"


async def test_an_error_names_its_turn_and_keeps_what_was_spent(chat, replying):
    replying("fine", 401)
    error = await chat().call(talk("a", "b", "c"))
    assert error.message.startswith("turn 2: HTTP 401")
    assert (error.fatal, error.usage.calls, error.usage.output_tokens) == (True, 2, 5)


async def test_a_later_turn_that_cannot_be_sent_is_found_offline(chat, server):
    problem = chat(prompt="{{ q }}").preflight(talk({"q": "a"}, {"q": "b"}, "c"))
    assert problem.startswith("turn 3: the target's `prompt` cannot be filled")
    assert server.requests == []


async def test_tools_are_answered_until_the_final_reply(chat, server, replying):
    replying(calling("find", "stock", content="Looking."), calling("find"), "Done")
    reply = await chat().call(talk("a", results={"find": ["one", {"n": 2}], "stock": False}))
    assert said(server.requests[-1]) == [
        *[("user", "a"), ("assistant", "Looking."), ("tool", "one"), ("tool", "false")],
        *[("assistant", None), ("tool", '{"n": 2}')],
    ]
    asking, answer = server.requests[-1]["messages"][-2:]
    function = {"name": "find", "arguments": '{"id": 1}'}
    assert asking["tool_calls"] == [
        {"id": answer["tool_call_id"], "type": "function", "function": function}
    ]
    assert [(call.name, call.result) for call in reply.tool_calls] == [
        *[("find", "one"), ("stock", "false"), ("find", '{"n": 2}')]
    ]
    assert (reply.text, reply.usage.calls, reply.unfinished) == ("Done", 3, None)
    assert reply.trace.startswith('says: Looking.\ncalls find: {"id": 1}\ngets: one')


async def test_a_list_of_results_runs_on_over_turns_and_starts_again_each_attempt(
    chat, server, replying
):
    replying(calling("find"), "A", calling("find"), "B")
    target, request = chat(), talk("a", "b", results={"find": ["one", "two"]})
    for _ in range(2):
        server.requests.clear()
        reply = await target.call(request)
        assert [[c.result for c in turn.tool_calls] for turn in reply.turns] == [["one"], ["two"]]
    assert [role for role, _ in said(server.requests[-1])] == [
        *["user", "assistant", "tool", "assistant", "user", "assistant", "tool"]
    ]


@pytest.mark.parametrize(
    ("body", "results", "calls", "why"),
    [
        (calling("find"), {"find": 1}, 3, "still called tools after 2 rounds"),
        (calling("find"), {"find": [1]}, 2, "`find` 2 times, and `tool_results` lists 1 result"),
        (calling("wipe"), {"find": 1}, 1, "`wipe`, which has no result"),
        (calling("find", arguments="{oops"), {"find": 1}, 1, "arguments that are not JSON"),
        (calling("find", finish_reason="length"), {"find": 1}, 1, "cut off"),
        (calling("find"), None, 1, "the case has no `tool_results`"),
        (" ", None, 1, "the reply is empty"),
    ],
)
async def test_a_model_that_cannot_go_on_has_replied_and_is_no_error(
    chat, replying, body, results, calls, why
):
    replying(body)
    reply = await chat().call(talk("a", "b", results=results, rounds=2))
    assert why in reply.unfinished
    assert (reply.usage.calls, len(reply.turns)) == (calls, 1)


async def test_a_session_lasts_for_one_attempt_in_address_header_and_body(http, server):
    target = http(
        "/chats/{{ session }}",
        headers={"X-Trace": "{{ case_id }}/{{ attempt }}/{{ session }}"},
        body={"text": "{{ input }}", "turn": "{{ turn }}", "chat": "{{ session }}"},
    )
    request = talk("a", "b", case_id="refund", attempt=3)
    await target.call(request)
    await target.call(request)
    sessions = [body.pop("chat") for body in server.requests]
    assert sessions[0] == sessions[1] != sessions[2] == sessions[3]
    assert server.requests[:2] == [{"text": "a", "turn": 1}, {"text": "b", "turn": 2}]
    for session, sent in zip(sessions, server.received, strict=True):
        assert (sent.path, sent.headers["X-Trace"]) == (f"/chats/{session}", f"refund/3/{session}")


async def test_a_service_can_name_the_session_itself(http, server):
    server.raw = lambda _: web.json_response({"answer": "ok", "chat": 77})
    body = {"chat": "{{ session if turn > 1 else none }}"}
    await http(body=body, reply=ANSWER | {"session": "$.chat"}).call(talk("a", "b"))
    assert server.requests == [{"chat": None}, {"chat": "77"}]


async def test_a_variable_of_the_case_keeps_its_value(http, server):
    await http(body={"s": "{{ session }}"}).call(Request({"session": "spring"}))
    assert server.requests == [{"s": "spring"}]


async def test_case_text_stays_inside_its_header_and_its_part_of_the_address(http, server):
    text = "a\r\nX-Admin: 1; b=é/?#\0"
    headers = {"X-Case": "<{{ case_id }}>", "Cookie": "c={{ case_id }}"}
    target = http("/c/{{ input }}?q={{ case_id }}", headers=headers)
    await target.call(Request("a/?#b", case_id=text))
    (sent,) = server.received
    assert sent.headers["X-Case"] == "<a%0D%0AX-Admin: 1; b=%C3%A9/?#%00>"
    assert "X-Admin" not in sent.headers
    assert list(sent.cookies) == ["c"]
    assert (sent.url.parts, dict(sent.query)) == (("/", "c", "a/?#b"), {"q": text})
    for dots in (".", ".."):
        assert "not leave it" in http("/c/{{ case_id }}/x").preflight(Request("", case_id=dots))


async def test_a_secret_in_a_header_is_neither_read_as_markup_nor_shown(http, server):
    await http(headers={"X-Key": "a{#b{{c"}).call(Request("a"))
    assert server.received[0].headers["X-Key"] == "a{#b{{c"
    with pytest.raises(UserError, match="header X-Key is not a valid template") as raised:
        http(headers={"X-Key": "{{ a hunter2 }}"})
    assert "hunter2" not in str(raised.value)
    server.raw = lambda _: web.Response(status=403, text="refused hunter2hunter2")
    error = await http(headers={"Cookie": "k=hunter2hunter2; s={{ session }}"}).call(Request("a"))
    assert "refused [secret]" in error.message


@pytest.mark.parametrize(
    ("settings", "results", "remedy"),
    [
        ({}, None, "{{ session }}"),
        ({"body": "{{ messages }}"}, {"find": 1}, "`reply.tool_calls`"),
        (
            {"body": "{{ session }}", "reply": ANSWER | {"tool_calls": "$.calls"}},
            {"find": 1},
            "{{ tool_results }}",
        ),
    ],
)
async def test_a_service_that_could_not_follow_is_refused(http, server, settings, results, remedy):
    assert remedy in http(**settings).preflight(talk("a", "b", results=results))
    assert isinstance(await http(**settings).call(talk("a", "b", results=results)), CallError)
    assert server.requests == []


async def test_a_service_is_sent_tool_results_alone_or_in_the_history(http, server, replying):
    replying({"calls": [{"name": "find", "args": {"id": 1}}]}, {"answer": "Done"})
    body = {"results": "{{ tool_results }}", "messages": "{{ messages }}"}
    target = http(body=body, reply=ANSWER | {"tool_calls": "$.calls"})
    reply = await target.call(talk("a", results={"find": "one"}))
    first, second = server.requests
    assert first == {"results": [], "messages": [{"role": "user", "content": "a"}]}
    assert second["results"] == [{"id": "call00001", "name": "find", "result": "one"}]
    assert second["messages"][2] == {"role": "tool", "tool_call_id": "call00001", "content": "one"}
    assert (reply.text, reply.tool_calls) == ("Done", (ToolCall("find", {"id": 1}),))


async def test_tools_that_a_service_ran_itself_do_not_stop_the_conversation(http, replying):
    replying({"answer": "ok", "calls": ["search"]})
    target = http(body="{{ session }}", reply=ANSWER | {"tool_calls": "$.calls"})
    reply = await target.call(talk("a", "b"))
    assert (len(reply.turns), len(reply.tool_calls), reply.unfinished) == (2, 2, None)


async def test_a_function_gets_the_history_or_its_session(build, tmp_path):
    (tmp_path / "talk.py").write_text(
        "CHATS = {}\n"
        "def history(messages):\n"
        "    return '|'.join(message['content'] for message in messages)\n"
        "def keeps(text, session=None):\n"
        "    CHATS.setdefault(session, []).append(text)\n"
        "    return f'{type(session).__name__} {CHATS[session]}'\n"
    )
    history, keeps = (build(kind="python", function=f"talk.py:{f}") for f in ("history", "keeps"))
    assert (await history.call(talk("a", "b"))).text == "a|a|b"
    for _ in range(2):
        assert (await keeps.call(talk("a", "b"))).text == "str ['a', 'b']"
    assert (await keeps.call(Request("a"))).text == "NoneType ['a']"
    assert "`variables`" in keeps.preflight(talk("a", "b", variables={"who": "Ann"}))


async def test_a_program_reads_the_history_as_json(build):
    program = "import json, sys; print(json.dumps([m['content'] for m in json.load(sys.stdin)]))"
    reply = await build(kind="command", command=[sys.executable, "-c", program]).call(
        talk("a", "b")
    )
    assert json.loads(reply.text) == ["a", '["a"]', "b"]


async def test_a_program_keeps_its_folder_for_one_attempt_but_writes_each_verdict(build):
    program = 'cat >> log; pwd; [ "$1" = 3 ] || cp log verdict'
    words = ["sh", "-c", program, "{{ session }}", "{{ turn }}"]
    target = build(kind="command", command=words, verdict_file="verdict")
    one, other = await asyncio.gather(target.call(talk(*"abc")), target.call(talk(*"xy")))
    assert [turn.text for turn in other.turns] == ["x", "xy"]
    assert (one.turns[1].text, one.malformed) == ("ab", "the program did not write verdict")
    assert not Path(other.trace).exists()


async def test_a_preset_takes_no_tool_results(build):
    problem = build(kind="command", preset="claude").preflight(talk("a", results={"Read": "x"}))
    assert "runs its own tools" in problem


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ({"answer": "No.", "chunks": ["refunds take 5 days"]}, "$.answer"),
        (completion("Hi"), "$.choices[0].message.content"),
        ({"content": [{"type": "text", "text": "Hi"}]}, "$.content[0].text"),
        ({"message": "success", "data": {"answer": "No."}}, "$.data.answer"),
        ({"sources": [{"text": "A passage"}], "bot says": "No, sorry"}, '$["bot says"]'),
        ([{"generated_text": "Hi"}], "$[0].generated_text"),
        (
            {"messages": [{"role": "user"}, {"role": "ai", "content": "A"}]},
            "$.messages[-1].content",
        ),
        ({"label": "spam", "score": 0.9}, None),
        ("Plain text, not JSON", None),
    ],
)
def test_the_likely_path_of_the_answer(body, path):
    assert likely_text_path(body) == path
