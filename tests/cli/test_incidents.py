from datetime import UTC, datetime, timedelta

import pytest

from tests.support.projects import numbered_cases
from tests.support.timeline import timeline


@pytest.fixture
async def line(tmp_path):
    """A watch with one open fall, on the real clock, which commands use."""
    start = datetime.now(UTC) - timedelta(minutes=10)
    schedule = {"full": "@every 5m", "digest": None}
    async with timeline(tmp_path, numbered_cases(4), start=start, schedule=schedule) as line:
        await line.approve()
        line.broken = {"q1", "q2"}
        await line.advance(minutes=7)
        yield line


def events(line):
    assert "\n  Incident  " in line.folder.run("incidents", "show", 1).stdout
    return [(e["kind"], e["text"]) for e in line.folder.json("incidents", "show", 1)["events"]]


async def test_ack_names_the_first_person_and_tells_the_channel_once(line):
    line.folder.run("incidents", "ack", 1, "--by", "First")
    assert "by First" in line.folder.run("incidents", "ack", 1, "--by", "Second").stdout
    assert events(line)[2:] == [("acknowledged", "by First")]
    assert line.told() == ["page", "update"]


async def test_an_id_that_cannot_be_acknowledged_holds_up_no_other(line):
    assert "no incident 9" in line.folder.run("incidents", "ack", 9, 1, status=2).stderr
    assert line.incidents()[0].acknowledged_by


async def test_a_silence_of_an_incident_names_who_set_it_and_who_ended_it(line):
    line.folder.run("incidents", "silence", 1, "--for", "2h", "--by", "First")
    assert line.incidents()[0].silenced_until > datetime.now(UTC) + timedelta(minutes=110)
    line.folder.run("incidents", "silence", 1, "--for", 0, "--by", "Second")
    assert line.messages()[-1].title == "bot: incident 1 silence ended by Second"
    assert "30 days" in line.folder.run("incidents", "silence", "--for", "31d", status=2).stderr


async def test_a_silence_of_the_watch_leaves_an_event_and_holds_new_harm_until_it_ends(line):
    line.folder.run("incidents", "silence", "--for", "2h", "--by", "First")
    assert line.folder.json("status")["watches"][0]["silenced_by"] == "First"
    (event,) = line.read(lambda s: s.incidents.events_of_watch("bot", line.now))
    assert event.text.startswith("by First until")
    assert events(line)[-1] == ("silenced", f"{event.text}, for the whole watch")
    line.broken.add("q3")
    await line.advance(minutes=20)
    assert line.told() == ["page"]
    line.folder.run("incidents", "silence", "--for", 0)
    await line.advance(hours=1)
    assert line.told() == ["page", "page"]
    assert "spread to 1 more case" in line.messages()[-1].title


async def test_only_a_gap_is_accepted(line):
    approval = ("--approved-by", "Lead", "--reason", "known")
    assert "new baseline" in line.folder.run("incidents", "accept", 1, *approval, status=2).stderr
    assert line.states() == [("drift", "open")]


async def test_outbox_drop_gives_up_parked_messages_and_retry_sends_none_of_them(line):
    line.slack.failure = 404
    await line.acknowledge()
    await line.work()
    assert line.status().backlog[0].parked == 1
    assert "1 message dropped" in line.folder.run("outbox", "drop").stdout
    assert "0 messages" in line.folder.run("outbox", "retry").stdout
    assert line.status().backlog == ()
