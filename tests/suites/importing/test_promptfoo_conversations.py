import pytest

from driftwatch.records.calls import Reply, ToolCall
from driftwatch.suites.case_writing import case_data
from tests.support.importing import imported, losses, passes

REAL_HISTORY = """[
  {"role": "system", "content": "Be brief."},
  {% for done in _conversation %}
    {"role": "user", "content": {{ done.input | dump }}},
    {"role": "assistant", "content": {{ done.output | dump }}},
  {% endfor %}
  {"role": "user", "content": {{ q | dump }}}
]"""
FIXED_HISTORY = """[
  {% for line in past %}{% for role, words in line %}
    {"role": "{{ role }}", "content": {{ words | dump }}},
  {% endfor %}{% endfor %}
  {"role": "user", "content": "Now: {{ q }}"}
]"""
CHECKED = "assert: [{type: contains, value: x}]"


def config(folder, text, prompt=REAL_HISTORY, **files):
    return imported(
        folder, {"p.yaml": f"prompts: [file://chat.json]\n{text}", "chat.json": prompt} | files
    )


def questions(conversion):
    return [[turn.input["q"] for turn in case.turns] for case in conversion.cases]


def test_tests_under_a_prompt_with_the_real_history_are_one_conversation(tmp_path):
    conversion = config(
        tmp_path,
        f"""tests:
- {{description: Order help, vars: {{q: a}}, {CHECKED}}}
- vars: {{q: b}}
- {{vars: {{q: c}}, assert: [{{type: not-llm-rubric, value: is rude}}]}}
- {{vars: {{q: alone}}, options: {{disableConversationVar: true}}, {CHECKED}}}
""",
    )
    alone, conversation = conversion.cases
    assert (alone.input, alone.turns, conversation.case_id) == ({"q": "alone"}, (), "order-help")
    first, second, third = case_data(conversation)["turns"]
    assert (first, second) == (
        {"input": {"q": "a"}, "checks": [{"contains": "x"}]},
        {"input": {"q": "b"}},
    )
    assert "is rude" in third["unacceptable"][0]
    assert conversion.config["target"] == {"system": "Be brief.", "prompt": "{{ q }}"}
    assert losses(conversion) == []


def test_an_id_or_a_variant_of_a_scenario_keeps_conversations_apart(tmp_path):
    conversion = config(
        tmp_path,
        f"""defaultTest: {{{CHECKED}}}
tests:
- {{vars: {{q: a}}, metadata: {{conversationId: one}}}}
- {{vars: {{q: b}}, metadata: {{conversationId: two}}}}
- {{vars: {{q: c}}, metadata: {{conversationId: one}}}}
scenarios:
- config: [vars: {{n: 1}}, vars: {{n: 2}}]
  tests: [vars: {{q: 'd{{{{n}}}}'}}, vars: {{q: e}}]
""",
    )
    assert questions(conversion) == [["a", "c"], ["b"], ["d1", "e"], ["d2", "e"]]
    assert [case.case_id for case in conversion.cases[:2]] == ["one", "two"]


def test_a_sheet_can_hold_a_conversation(tmp_path):
    sheet = "q,__expected,__metadata:conversationId\na,,one\nb,contains: x,one\nc,x,\n"
    assert questions(imported(tmp_path, {"t.csv": sheet})) == [[], ["a", "b"]]


def test_a_conversation_that_lost_a_turn_is_left_out_whole(tmp_path):
    tests = f"tests:\n- {{vars: {{q: a}}, {CHECKED}}}\n- {{options: {{transform: x}}}}"
    conversion = config(tmp_path, tests)
    assert conversion.cases == []
    assert (
        losses(conversion)[-1] == "p.yaml:3 the conversation: one of its turns is not carried over"
    )


@pytest.mark.parametrize(
    ("prompt", "variables"),
    [
        (FIXED_HISTORY, "{past: [user: Hi, assistant: Hello], q: why}"),
        (
            '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"},'
            '{"role": "user", "content": "Now: {{q}}"}]',
            "{q: why}",
        ),
        (
            "{{ messages | dump }}",
            "{messages: [{role: user, content: Hi}, {role: assistant, content: Hello},"
            " {role: user, content: 'Now: why'}]}",
        ),
    ],
)
def test_a_fixed_history_becomes_the_messages_of_the_input(tmp_path, prompt, variables):
    conversion = config(tmp_path, f"tests: [{{vars: {variables}, {CHECKED}}}]", prompt)
    said = [(message["role"], message["content"]) for message in conversion.cases[0].input]
    assert said == [("user", "Hi"), ("assistant", "Hello"), ("user", "Now: why")]
    assert (conversion.config, conversion.notes, losses(conversion)) == ({}, {}, [])


@pytest.mark.parametrize(
    "tools",
    [
        "tools: [{type: function, function: {name: find, parameters: {type: object}}}]",
        "tools: [{type: function, name: find, parameters: {type: object}}]",
        "tools: [{name: find, input_schema: {type: object}}]",
        "tools: [functionDeclarations: [{name: find, parameters: {type: object}}]]",
        "functions: [{name: find, parameters: {type: object}}]",
        "tools: file://tools.yaml",
    ],
)
def test_the_tools_of_the_provider_become_those_of_the_target(tmp_path, tools):
    provider = f"providers: [{{id: 'openai:m', config: {{{tools}}}}}]"
    files = {"tools.yaml": "- {name: find, parameters: {type: object}}"}
    conversion = config(tmp_path, provider, **files)
    assert conversion.config["target"]["tools"] == [
        {"name": "find", "parameters": {"type": "object"}}
    ]
    assert conversion.notes == {}


def calls(*names, **arguments):
    return Reply("", tool_calls=tuple(ToolCall(name, arguments) for name in names))


@pytest.mark.parametrize(
    ("kind", "value", "good", "bad"),
    [
        ("trajectory:tool-used", "{name: a, min: 2, max: 3}", calls(*"aba"), calls(*"aaaa")),
        ("trajectory:tool-used", "{name: a, min: 2}", calls(*"aaaa"), calls(*"ab")),
        ("trajectory:tool-used", "{pattern: a, max: 0}", calls("b"), calls("a")),
        ("trajectory:tool-sequence", "{steps: [a, {name: b}]}", calls(*"aab"), calls(*"ba")),
        ("trajectory:tool-sequence", "{steps: [a, b], mode: exact}", calls(*"ab"), calls(*"aab")),
        (
            "trajectory:tool-args-match",
            "{name: a, args: {id: '{{ q }}', n: 2}}",
            calls("a", id="A1", n=2, more=1),
            calls("a", id="B2", n=2),
        ),
        ("trajectory:step-count", "{type: tool, max: 1}", calls("a"), calls(*"ab")),
        ("tool-call-f1", "[a]", calls(*"aa"), calls(*"ab")),
    ],
)
def test_an_assertion_on_tool_calls_keeps_its_meaning(tmp_path, kind, value, good, bad):
    text = f"""providers: [{{id: 'openai:m', config: {{tools: [name: a, name: b]}}}}]
tests: [{{vars: {{q: A1}}, assert: [{{type: '{kind}', value: {value}}}]}}]"""
    (case,) = config(tmp_path, text, "{{ q }}").cases
    assert (passes(case, good), passes(case, bad)) == (True, False)


@pytest.mark.parametrize(
    ("listed", "items"),
    [
        ('"1,000",in stock', ["1,000", "in stock"]),
        ('a 5" nail ,, " b" , c,', ['a 5" nail', " b", "c"]),
        (r'"say ""a"", \"b\"","c:\\d\e"', ['say "a", "b"', r"c:\d\e"]),
        ('"open, b', None),
        ('"a" b, c', None),
    ],
)
def test_quotes_keep_a_comma_inside_its_item(tmp_path, listed, items):
    cell = f"contains-all: {listed}".replace('"', '""')
    conversion = imported(tmp_path, {"t.csv": f'q,__expected\na,"{cell}"\n'})
    if items:
        assert conversion.cases[0].checks[0].spec == {"contains_all": items}
    else:
        assert "must end with a quote and then a comma" in losses(conversion)[0]
