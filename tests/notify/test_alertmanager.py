"""Against the real Alertmanager."""

import asyncio
import json
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from driftwatch.notify.delivery import Deferred, Delivered, Refused
from driftwatch.records.messages import MessageKind
from tests.notify.samples import AWKWARD, PAGE, Receiver, later, routing, saying, send
from tests.support import programs


@pytest.fixture
def pager():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def server(pager):
    with programs.alertmanager(forward_to=pager.url) as running:
        yield running


async def fire(server, message, **settings):
    assert await send(message, alertmanager={"url": server.url} | settings) == Delivered()


async def told(pager, count):
    for _ in range(400):
        if len(pager.requests) >= count:
            break
        await asyncio.sleep(0.05)
    return [notification["status"] for notification in pager.documents()]


def time_left(alert):
    return datetime.fromisoformat(alert["endsAt"]) - datetime.now(UTC)


async def test_an_incident_is_one_alert_from_page_to_recovery(server, pager):
    await fire(server, PAGE, labels={"team": "ml", "severity": "page"})
    (alert,) = server.alerts()
    assert alert["labels"] == {
        "alertname": "DriftwatchIncident",
        "watch": "support",
        "kind": "drift",
        "incident": "7",
        "severity": "page",
        "team": "ml",
    }
    assert alert["annotations"]["cause"] == "target"
    assert alert["generatorURL"] == alert["annotations"]["link"] == PAGE.link
    assert datetime.fromisoformat(alert["startsAt"]) == PAGE.incident.opened_at
    assert "Any time!" not in json.dumps(alert)
    assert await told(pager, 1) == ["firing"]

    update = later(MessageKind.UPDATE, incident=replace(PAGE.incident, cause="judge"))
    await fire(server, update, labels={"team": "ml", "severity": "page"})
    assert [alert["annotations"]["cause"] for alert in server.alerts()] == ["judge"]

    resolved = later(MessageKind.RESOLVED, at=datetime.now(UTC))
    await fire(server, resolved, labels={"team": "ml", "severity": "page"})
    assert server.alerts() == []
    assert await told(pager, 2) == ["firing", "resolved"]


async def test_each_member_of_a_cluster_is_told_whichever_is_down(server):
    with programs.alertmanager() as other:
        cluster = {"url": [server.url, "http://127.0.0.1:1", other.url], "labels": {"team": "ml"}}
        async with aclosing(routing(alertmanager=cluster)) as routes:
            names = routes.destinations(PAGE)
            assert (
                names == [*routes.repeating] == ["alertmanager", "alertmanager/2", "alertmanager/3"]
            )
            resolved = later(MessageKind.RESOLVED, at=datetime.now(UTC))
            for message, firing in ((PAGE, ["ml"]), (resolved, [])):
                outcomes = [await routes.notifier(name).send(message, None) for name in names]
                assert list(map(type, outcomes)) == [Delivered, Deferred, Delivered]
                for member in (server, other):
                    assert [alert["labels"]["team"] for alert in member.alerts()] == firing


async def test_an_alert_outlasts_a_dead_driftwatch_however_old_its_message(server):
    await fire(server, PAGE)
    assert time_left(server.alerts()[0]) > timedelta(days=6)


@pytest.mark.parametrize("offset", [-1000, 0, 10**6])
async def test_a_resolution_holds_whatever_the_clock_said(server, offset):
    at = PAGE.at + timedelta(hours=offset)
    await fire(server, PAGE)
    await fire(server, later(MessageKind.RESOLVED, at=at))
    assert server.alerts() == []


async def test_a_drill_is_labelled_and_runs_out_by_itself(server):
    await fire(server, replace(PAGE, drill=True))
    await fire(server, later(MessageKind.RESOLVED, drill=True))
    (alert,) = server.alerts()
    assert alert["labels"]["drill"] == "true"
    assert alert["annotations"]["summary"].startswith("DRILL")
    assert timedelta(minutes=1) < time_left(alert) <= timedelta(minutes=5)


@pytest.mark.parametrize(
    "link", [AWKWARD, "https://a.example/ü %zz", "http://a b/", "http://[::1]:1/%C3%BC#a"]
)
async def test_awkward_text_loses_no_alert(server, link):
    await fire(server, replace(saying(AWKWARD), watch=AWKWARD, link=link))
    assert len(server.alerts()) == 1


async def test_the_address_can_be_written_in_full_but_a_wrong_one_is_refused(server):
    for path in ("/", "/api/v2/alerts"):
        await fire(server, PAGE, url=server.url + path)
    assert isinstance(await send(PAGE, alertmanager={"url": f"{server.url}/wrong"}), Refused)


async def test_a_repeat_restores_the_alert_after_a_restart():
    with programs.alertmanager() as first:
        await fire(first, PAGE)
        (before,) = first.alerts()
    assert isinstance(await send(PAGE, alertmanager={"url": first.url}), Deferred)
    with programs.alertmanager(port=first.port) as second:
        await fire(second, PAGE)
        assert [alert["fingerprint"] for alert in second.alerts()] == [before["fingerprint"]]
