import re
import time
from ipaddress import ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftwatch.traffic import stand_ins
from driftwatch.traffic.personal import Scrubber
from tests.support.data import needs_data, recording


def scrubbed(text, *known):
    return Scrubber(b"key", known).text(text)


@pytest.mark.parametrize(
    "marked",
    [
        "Write to <jane.o'neil+shop@mail.co.uk>.",
        "我的邮箱是<wei@qq.com>谢谢",
        "see /reset?to=<jane%40mail.org>&x=1",
        "Card <4012888888881881>, thanks",
        "<4012 8888 8888 1881> 12/27",
        "<4012 8888 8888 1881> 123",
        "<3782-822463-10005> is it",
        "my card is <4012888888881882>",
        "カードは<４０１２８８８８８８８８１８８１>です",
        "Pay <DE89 3704 0044 0532 0130 00> this week",
        "to <BE68 5390 0754 7034> from now",
        "<gb82west12345698765432>",
        "From <81.2.69.160>.",
        "From <2a02:c7f:1234::8a2e:7334> again",
        "I'm on <+49 30 901820>",
        "<(415) 867-5309> is best",
        "It's <415.867.5309>.",
        "Try <07911 123456>",
        "<06 12 34 56 78>",
        "call me on <4158675309>",
        "电话<13812345678>谢谢",
        "SSN <536-90-4399>",
        "NI <AB 12 34 56 C>",
        "my passport number is <C01X00T47>",
        "key <sk-proj-4fT9aa0ZZk2mQ81LbbX7>",
        "Authorization: Bearer <abc123def456ghi>",
        "<eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.c2lnbmF0dXJl>",
        "my password is <hunter22>.",
        "my PIN is <4821>",
    ],
)
def test_the_personal_value_is_replaced_and_the_rest_stays(marked):
    before, value, after = re.split("[<>]", marked)
    result = scrubbed(before + value + after)
    assert value not in result
    assert (result[: len(before)], result[len(result) - len(after) :]) == (before, after)


@pytest.mark.parametrize(
    "text",
    [
        "Where is order 4411?",
        "Order 1234567890, order number 0123456789 and #100-2000-3000",
        "Amazon order 112-1234567-1234567",
        "Call me about order 88214417",
        "tracking 1Z999AA10123456784 and ORD-2026-004411",
        "It cost $1,299.00, or 1 200 000 €, or 12345678.90",
        "I called on 2026-03-04 12:30:45, 04.03.2026 and 3/4/2026",
        "from 2019-2024, version 1.2.3.4",
        "my password is not working, and the token: expired",
        "std::vector at 10:30:15",
        "3f2504e0-4f89-11d3-9a0c-0305e82c3301",
    ],
)
def test_order_numbers_prices_and_dates_stay(text):
    assert scrubbed(text) == text


def test_stand_ins_keep_their_form_and_come_from_ranges_for_examples():
    card = scrubbed("4012-8888-8888-1881")
    assert re.fullmatch(r"4111-11\d\d-\d{4}-\d{4}", card)
    assert stand_ins.luhn_sum(card.replace("-", "")) == 0
    iban = scrubbed("DE89 3704 0044 0532 0130 00")
    assert re.fullmatch(r"DE\d\d 0000 0000( \d{4}){2} \d\d", iban)
    assert stand_ins.iban_remainder(iban) == 1
    assert re.fullmatch(r"\(\d{3}\) 555-01\d\d", scrubbed("(415) 867-5309"))
    assert scrubbed("+44 7911 123456").startswith("+44 7700 900")
    assert scrubbed("jane@mail.org").endswith("@example.com")
    assert not ip_address(scrubbed("81.2.69.160")).is_global


def test_one_value_has_one_stand_in_and_two_have_two():
    first, again, other = scrubbed("jane@mail.org JANE@mail.org joe@mail.org").split()
    assert first == again != other


def test_the_values_of_user_fields_are_replaced_word_by_word():
    result = scrubbed("Will Okafor (u-77812): I will wait. - okafor", "Will Okafor", "u-77812")
    _, last, user, *rest, signed = result.split()
    assert not re.search("Will|kafor|77812", result)
    assert (last, user[:3], rest) == (signed, "(x-", ["I", "will", "wait.", "-"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("0123456789 ()+-./:@aAfDE٣４\ud800", max_size=60), st.text(max_size=8))
def test_any_text_can_be_scrubbed(text, known):
    assert bool(scrubbed(text + known, known)) == bool(text + known)


@pytest.mark.parametrize("piece", ["1", "1 ", "a", "a.", "a@", "a:", "aA1-", "token=", "ssn "])
def test_no_pattern_takes_quadratic_time(piece):
    began = time.process_time()
    scrubbed(piece * (60_000 // len(piece)) + " 1@")
    assert time.process_time() - began < 5


@needs_data
def test_ordinary_questions_are_left_alone():
    texts = [row["text"] for row in recording("banking77.jsonl")]
    assert sum(scrubbed(text) != text for text in texts) < len(texts) / 1000
