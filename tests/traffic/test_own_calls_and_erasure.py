import html
import json

import pytest

from tests.support.traffic import add, chat, store_bytes, talks

SEALED = "Can a zebra open a savings account?"


def seal(folder, *inputs):
    folder.watch["holdout"] = {}
    folder.save()
    folder.run("holdout", "keygen")
    cases = [{"id": f"s{n}", "input": text, "expected": "right"} for n, text in enumerate(inputs)]
    folder.write_cases(cases, "new.jsonl")
    folder.run("holdout", "seal", "new.jsonl")


def test_our_own_calls_do_not_come_back_and_customers_who_sound_alike_do(folder):
    seal(folder, SEALED)
    ours = [
        {"input": "how do i reset my  pin"},
        {"messages": chat("Be brief.\nThe customer asks: How do I reset my PIN?\nBe kind.")},
        {"input": f"Please answer {SEALED} in French"},
        {"input": "And then?", "output": "Zebra later", "session_id": "s"},
        {"input": SEALED, "session_id": "s"},
        {"input": "Zebra again", "session_id": "s"},
    ]
    theirs = "I forgot, so how do I reset my PIN for the app?"
    for record in ours:
        add(folder, [record])
    add(folder, [{"input": theirs}])
    assert talks(folder) == [[theirs]]
    assert b"zebra" not in store_bytes(folder).lower()


def test_no_escaping_or_template_lets_the_holdout_or_its_reply_in(folder):
    texts = ["斑马可以开储蓄账户吗", "Why can't my zebra borrow?", "Dear bank\nmy zebra is lost"]
    seal(folder, SEALED, *texts)
    wrapped = [f"Ask {json.dumps(texts[0])}", html.escape(texts[1]), f"Ask {texts[2]!r}"]
    chats = [
        [{"role": "system", "content": f"They ask: {SEALED}"}, *chat("Answer it")],
        chat(f"User: {SEALED}\nAssistant: No\nUser: Why not?"),
    ]
    add(folder, [{"input": each, "output": "No zebra can"} for each in (*wrapped, *chats)])
    assert talks(folder) == [["Answer it"], ["Why not?"]]
    assert b"zebra" not in store_bytes(folder)


def test_a_holdout_input_that_the_log_cut_short_is_left_out(folder):
    opening = "I am writing through the form on your website about my"
    seal(folder, whole := f"{opening} zebra, which wants a savings account")
    theirs = f"{opening} card, which is lost"
    add(folder, [{"input": text} for text in (whole[:70], f"{whole[:64]} [truncated]", theirs)])
    assert talks(folder) == [[theirs]]


def test_a_case_that_greets_costs_no_customers_conversation(folder):
    folder.write_cases([{"id": "hi", "turns": ["Hi", "Thanks"], "expected": "right"}])
    ours = [{"messages": chat(*said)} for said in (["Hi"], ["Hi", "Hello", "Thanks"])]
    session = [{"session_id": "s", "input": text} for text in ("Hi", "My refund?", "thanks!")]
    theirs = [{"messages": chat("Hi", "Hello", "Lost card")}, {"input": "Hi,\nit failed"}]
    add(folder, [*ours, *session, *theirs])
    assert talks(folder) == [["Hi", "Hello", "Lost card"], ["Hi,\nit failed"], ["My refund?"]]


def test_a_case_stays_ours_after_it_has_left_the_suite(folder):
    add(folder, [{"input": "Hello"}])
    folder.write_cases([{"id": "other", "input": {"q": "Other", "lang": "en"}, "expected": "x"}])
    folder.watch["target"]["prompt"] = "{{ q }} {{ lang }}"
    folder.save()
    records = [{"input": text} for text in ("How do I reset my PIN?", "Other", "Language: en")]
    assert add(folder, records)["left_out"] == 2


def test_without_the_holdouts_key_nothing_is_taken_in(folder):
    seal(folder, SEALED)
    (folder.root / "holdout.key").unlink()
    (folder.root / "log.jsonl").write_text(json.dumps({"input": SEALED}))
    assert "private key" in folder.run("traffic", "add", "log.jsonl", status=2).stderr


def test_sealing_a_text_removes_the_traffic_that_holds_it(folder):
    add(folder, [{"input": SEALED}, {"input": "Hello"}])
    seal(folder, SEALED)
    add(folder, [])
    assert talks(folder) == [["Hello"]]


@pytest.mark.parametrize(
    "words", ["--user u-7", "--user jane@mail.org", "--text Jane@mail.org", "--text quokka"]
)
def test_what_is_erased_stays_gone_even_from_another_export(on_both_stores, words):
    folder = on_both_stores
    hers = {"user_id": "u-7", "input": "My Quokka ate it. jane@mail.org"}
    records = [hers, {"user_id": "u-77", "input": "quokkas"}]
    add(folder, records)
    assert folder.json("erase", *words.split())["conversations"] == 1
    add(folder, records)
    add(folder, [hers | {"id": "exported-again"}])
    assert talks(folder) == [["quokkas"]]


def test_a_text_is_erased_as_the_log_has_it_though_the_store_has_a_stand_in(folder):
    texts = [f"I have gout, write to {name}@mail.org" for name in ("jane", "joe")]
    add(folder, [{"input": f"Hello. {text}"} for text in texts])
    assert folder.json("erase", "--text", texts[0])["conversations"] == 1


def test_erasure_reaches_replies_and_freed_pages_and_lists_the_files(folder, model):
    cases = [
        {"id": f"c{n}", "input": f"Jane Okafor {n}", "checks": {"max_length": 99}} for n in (1, 2)
    ]
    folder.write_cases(cases)
    model.answer = lambda prompt: f"Dear {prompt}"
    folder.record()
    seal(folder, "Is jane okafor a customer?", SEALED)
    folder.run("cases", "retire", "c2", "--reason", "old")
    add(folder, [{"input": f"{n} " + "I am Jane  Okafor" * (n % 9 == 0) * 3} for n in range(900)])
    assert b"Okafor" in store_bytes(folder)
    with folder.serving():
        erased = folder.json("erase", "--text", "jane okafor")
    assert b"okafor" not in store_bytes(folder).lower()
    assert [each["case_id"] for each in erased["cases"] + erased["retired"]] == ["c1", "c2"]
    assert b"Dear [erased] 1" in store_bytes(folder)
    (sealed_id,) = erased["sealed"]
    folder.run("holdout", "remove", sealed_id)
    assert folder.json("erase", "--text", "jane okafor")["sealed"] == []
    assert len(folder.json("erase", "--text", "zebra")["sealed"]) == 1


def test_a_text_too_short_to_mean_anyone_is_refused(folder):
    assert "at least" in folder.run("erase", "--text", " a ", status=2).stderr
