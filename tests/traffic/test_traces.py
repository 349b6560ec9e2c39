"""Spans and log records, as each instrumentation writes them."""

import json
from itertools import permutations

import pytest

from driftwatch.traffic.spans import Span, read_spans
from tests.support.traffic import add, batch, chat, exported, model_call, span, talks, value

Q, A = "Where is my parcel?", "It ships today, so expect it soon."


@pytest.mark.parametrize(
    "fields",
    [
        {"gen_ai.prompt.0.role": "system", "gen_ai.prompt.0.content": "Be kind"}
        | {"gen_ai.prompt.1.role": "user", "gen_ai.prompt.1.content": Q}
        | {"gen_ai.completion.0.content": A, "llm.request.type": "chat"},
        {"openinference.span.kind": "LLM", "input.value": "__REDACTED__"}
        | {"llm.input_messages.0.message.role": "user"}
        | {"llm.input_messages.0.message.contents.0.message_content.text": Q}
        | {"llm.output_messages.0.message.content": A},
        {"ai.operationId": "ai.generateText.doGenerate", "ai.response.text": A}
        | {"ai.prompt.messages": json.dumps(chat([{"type": "text", "text": Q}]))},
        {"ai.operationId": "ai.generateText", "ai.response.text": A}
        | {"ai.prompt": json.dumps({"system": "Be kind to everyone who writes", "prompt": Q})},
        {"traceloop.span.kind": "workflow", "traceloop.entity.output": json.dumps(A)}
        | {"traceloop.entity.input": json.dumps({"args": [Q], "kwargs": {}})},
    ],
)
def test_each_convention_gives_the_same_conversation(folder, fields):
    add(folder, [batch([span(1, 1, fields)])])
    assert talks(folder) == [[Q, A]]


def test_the_end_of_a_long_chat_is_read_from_what_survived(folder):
    said = [f"m{n}" for n in range(81)]
    fields = {"input.value": json.dumps({"messages": chat(*said)}), "output.value": A}
    add(folder, [batch([span(1, 1, fields | {"llm.input_messages.0.message.content": "m0"})])])
    assert talks(folder) == [[*said, A]]


def test_a_trace_is_one_conversation_in_the_customers_words_whatever_the_order(folder):
    root = {"input.value": Q, "output.value": A, "user.name": "Jane"}
    orders = list(permutations(range(3)))
    for trace, order in enumerate(orders, 1):
        spans = [
            model_call(trace, 2, [f"Jane asks {Q} Make it a query"], "parcel"),
            model_call(trace, 3, [A], "safe", **{"session.id": f"s{trace}"}),
            span(trace, 1, root, root=True),
        ]
        for number in (*order, order[0]):
            add(folder, [batch([spans[number]])])
    assert talks(folder) == [[Q, A]] * len(orders)
    assert {each["weight"] for each in exported(folder)} == {1}


def test_with_no_root_the_answer_is_told_from_the_rewrite_and_the_guard(folder):
    spans = [
        model_call(1, 1, [f"Make a query of {Q}"], "parcel"),
        span(1, 2, {"openinference.span.kind": "RETRIEVER", "input.value": "parcel"}),
        model_call(1, 3, [f"Passages: none.\nQuestion: {Q}"], A),
        model_call(1, 4, [A], "safe"),
    ]
    add(folder, [batch(spans)])
    assert talks(folder) == [[Q, A]]


def test_the_traces_of_a_session_join_when_their_roots_name_it(on_both_stores):
    calls = [model_call(1, 2, ["Hi"], "Hello"), model_call(2, 2, [Q], A)]
    roots = [span(trace, 1, {"session.id": "s"}, root=True) for trace in (2, 1)]
    for each in (*calls, *roots):
        add(on_both_stores, [batch([each])])
    (whole,) = exported(on_both_stores)
    assert (whole["messages"], whole["weight"]) == (chat("Hi", "Hello", Q, A), 1)


def test_messages_that_come_as_log_records_are_joined_by_their_span(folder):
    def record(name, body):
        return span(1, 1, {}) | {"eventName": f"gen_ai.{name}", "body": value(body)}

    records = [
        record("system.message", {"content": "Be kind"}),
        record("user.message", {"content": Q}),
        record("choice", {"index": 0, "message": {"role": "assistant", "content": A}}),
    ]
    add(folder, [batch(records[2:], kind="Logs")])
    assert talks(folder) == []
    add(folder, [batch(records[:2], kind="Logs")])
    assert talks(folder) == [[Q, A]]


def test_log_records_with_no_trace_are_not_one_customers_and_other_logs_give_no_warning():
    said = [("gen_ai.user.message", Q), ("gen_ai.choice", A)] * 2 + [("", "server started")]
    read = read_spans(Span("", "", None, {}, event=name, body=text) for name, text in said)
    assert [(each.asked, each.reply) for each in read.entries] == [((("user", Q),), A)] * 2
    assert not read.without_text


def test_a_trace_of_ours_leaves_nothing_of_its_other_spans(folder):
    add(folder, [batch([model_call(1, 2, ["pin reset"], "Use the app")])])
    add(folder, [batch([span(1, 1, {"input.value": "How do I reset my PIN?"}, root=True)])])
    add(folder, [batch([model_call(1, 3, ["Use the app"], "safe")])])
    assert talks(folder) == []
