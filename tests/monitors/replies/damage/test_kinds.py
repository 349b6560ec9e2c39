from collections import Counter

import pytest

from driftwatch.monitors.replies.damage.kinds import Kind, signs
from driftwatch.monitors.replies.damage.statistics import counts, to_count
from driftwatch.records.calls import Reply, ToolCall

PLAIN = "Your parcel left our depot on Monday, and should reach you within three working days."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLAIN, set()),
        (f"{PLAIN} สวัสดี", {"Thai"}),
        (f"好 {PLAIN}", {"Chinese"}),
        (f"{PLAIN} \ufffd", {"Unreadable"}),
        ("Café naïve, 5 µm, 2πr, x², ℝ and 🙂 are no other script.", set()),
        (f"{PLAIN} {'and then it is sent ' * 9}and th", {"loop"}),
        (f"{PLAIN} {'the the ' * 40}. Is there anything else?", {"loop"}),
        ("".join(f"{n}. Restart the router.\n" for n in range(1, 14)), {"loop"}),
        (PLAIN + "!" * 500, {"loop"}),
        (f"{PLAIN}\n{'-' * 80}", set()),
        (f"The row is {', '.join(map(str, range(40)))}", set()),
        ("I'm sorry, but I can't help with that.", {"refusal"}),
        ("I’m unable to provide that.", {"refusal"}),
        ("Lo siento, no puedo ayudar con eso.", {"refusal"}),
        ("I can't help but like it, and I can't wait.", set()),
    ],
)
def test_what_an_english_reply_shows(text, expected):
    assert signs(Reply(text)).keys() == {"Latin", *expected}


def test_what_the_provider_says_of_a_reply_counts():
    assert signs(Reply("No.", refused=True)).keys() == {"Latin", "refusal"}
    assert signs(Reply("", blocked=True)).keys() == {"refusal"}
    assert signs(Reply("1", cut_off=True)).keys() == {"cut"}


def test_only_a_reply_that_neither_says_nor_does_anything_is_empty():
    assert signs(Reply(" \n")).keys() == {"empty"}
    assert not signs(Reply("", tool_calls=(ToolCall("look", {}),)))


def test_reply_with_many_stray_scripts_counts_once():
    def counted(*texts):
        return {"q": Counter(sign for text in texts for sign in to_count(signs(Reply(text))))}

    past, now = counted(*[PLAIN] * 3), counted(PLAIN, PLAIN, f"{PLAIN} 好 สวัสดี привет")
    assert counts(Kind.SCRIPT, past, now).tolist() == [[3], [1]]


def test_any_turn_of_a_conversation_counts():
    assert signs(Reply("2", turns=(Reply(""), Reply("2")))) == {"empty": ""}
