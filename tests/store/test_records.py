"""What goes in comes out, and the rules that the tables keep, on both stores."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from driftwatch.records.attempts import Outcome
from driftwatch.records.cases import Tier
from driftwatch.records.faults import StoreError
from driftwatch.records.incidents import Confirmation, IncidentEvent
from driftwatch.records.messages import MessageKind
from driftwatch.records.runs import RunState
from driftwatch.store.baselines import SeenBaseline
from driftwatch.store.memory import Key
from driftwatch.store.outbox import Backlog
from tests.store.samples import (
    HOUR,
    NOON,
    add_result,
    attempt,
    incident,
    message,
    queued,
    result_of,
    running,
)

AWKWARD = ["nul \0", "\ud83d alone \udc00", "\uffff0000", "100%_'\"\\;--", "a\r\nb\u2028c", "😀 ß"]
NOTE = Key("note", str)


def test_any_text_comes_back_whole(store):
    for number, text in enumerate(AWKWARD):
        at = NOON + number * HOUR
        with store.write() as session:
            run = add_result(session, at, text, case_id=text)
            opened = session.incidents.add(replace(incident(text, text), acknowledged_by=text))
            session.incidents.log(opened.id, IncidentEvent(at, "opened", text))
            session.outbox.add("slack", message(text), opened.id)
            session.memory.put("bot", NOTE.of(text), text)
            session.baselines.add("bot", SeenBaseline(str(number), at, at, text))
            session.pins.add("bot", "digest", [attempt(text, text)])
        with store.read() as session:
            assert list(session.attempts.of_run(run.id, [text])) == [attempt(text, text, at)]
            assert session.attempts.outcomes(run.id) == {text: [(Outcome.FAIL, False)]}
            assert list(session.runs.counts(run.id)) == [text]
            assert session.incidents.open(text) == [opened]
            assert session.incidents.events(opened.id)[0].text == text
            assert session.outbox.entries("bot")[-1].message == message(text)
            assert session.memory.get("bot", NOTE.of(text)) == text
            assert session.baselines.history("bot")[0].content == text
            pinned = session.pins.replies("bot", "digest", [text], Outcome.FAIL, at + HOUR)
            assert pinned[text].text == text
            assert session.runs.get(text) is None
            assert session.runs.starting_with(text) == []


def test_times_are_compared_and_given_back_as_moments(store):
    first = datetime(2026, 11, 1, 1, 30, 0, 123456, ZoneInfo("America/New_York"))
    second = first.replace(fold=1)  # the same reading of the clock, an hour later
    with store.write() as session:
        assert session.runs.add(queued(first))
        assert not session.runs.add(queued(first.astimezone(ZoneInfo("Asia/Tokyo"))))
        add_result(session, second)
        (point,) = session.runs.points("bot", Tier.FULL, second)
        assert point.at == datetime(2026, 11, 1, 6, 30, 0, 123456, UTC)
        assert point.at.utcoffset() == timedelta()
        assert len(session.runs.recent(since=second)) == 1


def test_a_slot_has_one_result_and_a_run_given_up_for_dead_has_none(store):
    with store.write() as session:
        dead = running()
        session.runs.add(dead)
        assert not session.runs.add(queued())
        assert session.runs.silent_since(NOON + HOUR) == [dead]
        session.runs.keep_alive(dead.id, NOON + HOUR)
        assert session.runs.silent_since(NOON + HOUR) == []
        assert session.runs.interrupt(dead)
        again = add_result(session)
        assert not session.runs.finish(result_of(dead), {})
        assert session.runs.results("bot", Tier.FULL, 5) == [again]
        assert [each.run_id for each in session.runs.history("bot", Tier.FULL, 5)] == [again.id]


def test_of_many_takers_one_gets_a_run_a_letter_and_a_confirmation(store):
    run = queued()
    with store.write() as session:
        session.runs.add(run)
        session.outbox.add("slack", message(), None)
        session.confirmations.add(Confirmation(0, "bot", "drift", NOON, Tier.FULL, run.id))
        (letter,), (asked,) = session.outbox.heads(), session.confirmations.pending()

    def take(_):
        with store.write() as session:
            started = session.runs.advance(replace(run, state=RunState.RUNNING), RunState.QUEUED)
            taken = session.outbox.take(letter, NOON + HOUR)
        with store.write("bot") as session:
            return started, taken, session.confirmations.take(asked, NOON, NOON + HOUR)

    with ThreadPoolExecutor(6) as threads:
        assert list(map(sum, zip(*threads.map(take, range(6)), strict=True))) == [1, 1, 1]
    with store.write("bot") as session:
        assert session.confirmations.take(asked, NOON + 2 * HOUR, NOON + 3 * HOUR)


def test_no_spending_and_no_change_under_a_watchs_lock_is_lost(store):
    def add(_):
        with store.write() as session:
            session.totals.add("bot", {("day_usd", "today"): 0.5, ("day_calls", "today"): 1})
        with store.write("bot") as session:
            session.memory.put("bot", NOTE, (session.memory.get("bot", NOTE) or "") + "x")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(40)))
    with store.read() as session:
        assert session.totals.value("bot", "day_usd", "today") == 20
        assert session.memory.get("bot", NOTE) == "x" * 40


def test_a_reader_sees_one_moment(store):
    with store.read() as reader:
        assert reader.runs.recent() == []
        with store.write() as session:
            add_result(session)
        assert reader.runs.recent() == []


def test_a_tier_makes_one_run_at_a_time_and_waits_for_no_other(store):
    first, second = queued(tier=Tier.SMOKE), queued(tier=Tier.SMOKE, scheduled=False)
    other = queued(watch="other")
    with store.write() as session:
        for run in (running(), queued(scheduled=False), first, second, other):
            session.runs.add(run)
        assert [run.id for run in session.runs.ready()] == [first.id, other.id]
        assert session.runs.active("other") == [other]


def test_a_watch_has_one_open_incident_of_a_kind(store):
    with store.write() as session:
        session.incidents.save(replace(session.incidents.add(incident()), resolved_at=NOON))
        second = session.incidents.add(incident())
    with pytest.raises(StoreError), store.write() as session:
        session.incidents.add(incident())
    with store.read() as session:
        assert session.incidents.open() == [second]
        assert session.incidents.get(2**70) is None


def test_letters_go_in_order_and_a_parked_one_blocks_nothing(store):
    with store.write() as session:
        outbox, opened = session.outbox, session.incidents.add(incident())
        outbox.add("slack", message("refused", MessageKind.NOTICE), None)
        outbox.add("slack", message("page"), opened.id)
        outbox.add("slack", message("over", MessageKind.RESOLVED), opened.id)
        (refused,) = outbox.heads()
        outbox.park(refused, "no such channel")
        assert outbox.backlog("bot") == [Backlog("slack", 2, 1, "no such channel")]
        outbox.sent(*outbox.heads(), "thread-1")
        assert [letter.message.title for letter in outbox.last_sent("slack")] == ["page"]
        (over,) = outbox.heads()
        assert outbox.thread(over) == "thread-1"
        outbox.sent(over, None)
        session.incidents.save(replace(opened, resolved_at=NOON))
        assert outbox.last_sent("slack") == []
        assert [letter.message.title for letter in outbox.last_sent("slack", NOON)] == ["over"]
