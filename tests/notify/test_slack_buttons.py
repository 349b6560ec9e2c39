import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from driftwatch.notify.settings import SlackSettings
from driftwatch.notify.slack_blocks import answer, as_text, payload
from driftwatch.notify.slack_buttons import read_press
from driftwatch.records.buttons import PageState
from driftwatch.records.messages import Fact, MessageKind, Summary
from tests.notify.samples import AWKWARD, NOTICE, PAGE, later, saying, send
from tests.support.slack_server import objection
from tests.support.slack_socket_server import SocketSlack

MANIFEST = Path(__file__).parents[2] / "deploy" / "slack" / "manifest.yaml"
BUTTONS = "[Acknowledge] [Silence for 4 hours] [Recheck] […]"


@pytest.fixture
def slack():
    with SocketSlack() as server:
        yield server


@pytest.mark.parametrize("kind", [MessageKind.PAGE, MessageKind.REMINDER])
async def test_a_page_and_a_reminder_have_buttons(slack, kind):
    outcome = await send(later(kind), slack=slack.settings())
    assert slack.shown(0).endswith(BUTTONS)
    assert outcome.posted.channel == "C0000"


async def test_there_are_no_buttons_where_a_click_could_do_nothing(slack):
    def of(name):
        return replace(PAGE.incident, id=name)

    outcomes = [
        await send(PAGE, slack=slack.settings(app_token=None)),
        await send(
            PAGE, slack=slack.settings(), watches={"support": {"webhook_url": slack.webhook_url}}
        ),
        await send(replace(PAGE, drill=True, incident=of("drill-030200")), slack=slack.settings()),
        await send(replace(PAGE, incident=of("store-20250312-0302")), slack=slack.settings()),
        await send(later(MessageKind.RESOLVED), slack=slack.settings()),
        await send(NOTICE, slack=slack.settings()),
    ]
    slack.takes_blocks = False
    outcomes.append(await send(PAGE, slack=slack.settings()))
    assert [outcome.posted for outcome in outcomes] == [None] * 7
    assert ["Recheck" in text for text in slack.texts()] == [False] * 7


@pytest.mark.parametrize("unit", ["x", '"', "😀", "\0", AWKWARD])
def test_the_largest_page_fits_with_its_state_and_mentions_no_one(unit):
    text, link = unit * 500, "https://driftwatch.example.com/" + "a" * 400
    state = PageState((Fact("Will page again for", text),) * 4)
    page = payload(replace(saying(text), link=link), state=state)
    status = answer([Summary(text, (text,) * 30)] * 100)
    for sent in (page, status):
        assert objection(sent) is None
        assert not re.search(r"<[!@#]|@(here|channel)\b", json.dumps(sent))
    assert as_text(status).endswith("more; name one to see it")


@pytest.mark.parametrize(
    ("ending", "sign"), [("resolved", "✅"), ("closed unrepaired", "⚠️"), ("accepted", "⚪")]
)
def test_only_a_repair_gets_a_green_tick(ending, sign):
    message = later(MessageKind.RESOLVED, title="support: it ended")
    message = replace(message, incident=replace(message.incident, ending=ending))
    assert payload(message)["text"] == f"{sign} support: it ended"


@pytest.mark.parametrize(
    ("user", "name"),
    [
        ({"id": "U1", "username": "Мария"}, "Мария"),
        ({"id": "U1", "name": "a\0\nb"}, r"a\x00 b"),
        ({"id": "U1"}, "U1"),
    ],
)
def test_a_press_has_the_name_that_slack_gives(user, name):
    clicked = SocketSlack().click(payload(PAGE, state=PageState()), "Recheck")["payload"]
    assert read_press(clicked | {"user": user}).by == name


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"webhook_url": "http://127.0.0.1/a", "app_token": "xapp-1"}, "needs `bot_token`"),
        ({"channel": "#a", "bot_token": "xapp-1", "app_token": "xoxb-1"}, "app-level token"),
    ],
)
def test_an_app_token_that_cannot_work_is_refused(settings, words):
    with pytest.raises(ValidationError, match=words):
        SlackSettings.model_validate(settings)


def test_the_manifest_turns_on_what_the_buttons_and_the_command_need():
    manifest = yaml.safe_load(MANIFEST.read_text())
    assert manifest["settings"]["socket_mode_enabled"]
    assert manifest["settings"]["interactivity"] == {"is_enabled": True}
    assert [each["command"] for each in manifest["features"]["slash_commands"]] == ["/driftwatch"]
    assert {"chat:write", "commands"} <= set(manifest["oauth_config"]["scopes"]["bot"])
