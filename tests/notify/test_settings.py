from pathlib import Path

import pytest

from driftwatch.documents.validation import validate
from driftwatch.notify.settings import (
    AlertmanagerSettings,
    SlackSettings,
    WatchSlackSettings,
    WebhookSettings,
)
from driftwatch.records.faults import Place, UserError

URL = "http://127.0.0.1:1/hunter2"


def read(model, tree):
    return validate(model, tree, Place(Path("/project/driftwatch.yaml")))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("@here", ["<!here>"]),
        ("<!channel>", ["<!channel>"]),
        ("U024BE7LH", ["<@U024BE7LH>"]),
        (
            "UQWERTYUI @WQWERTYUIOP SQWERTYUI",
            ["<@UQWERTYUI>", "<@WQWERTYUIOP>", "<!subteam^SQWERTYUI>"],
        ),
        ("<@W024BE7LH|name>", ["<@W024BE7LH>"]),
        ("<!subteam^S0614TZR7|@on call>", ["<!subteam^S0614TZR7>"]),
        ("@here, @S0614TZR7", ["<!here>", "<!subteam^S0614TZR7>"]),
        (["channel", "U024BE7LH"], ["<!channel>", "<@U024BE7LH>"]),
        ("", []),
    ],
)
def test_mentions_are_read_as_people_write_them(written, meant):
    assert list(read(WatchSlackSettings, {"mention": written}).mention) == meant


@pytest.mark.parametrize(
    ("model", "tree", "fault"),
    [
        (SlackSettings, {}, "set `webhook_url`, or"),
        (SlackSettings, {"bot_token": "hunter2"}, "and `channel`"),
        (SlackSettings, {"channel": "#a"}, "needs `bot_token`"),
        (SlackSettings, {"webhook_url": URL, "notices": {"channel": "#a"}}, "needs `bot_token`"),
        (SlackSettings, {"webhook_url": URL, "webhook_url_file": "f"}, "keep one"),
        (SlackSettings, {"webhook_url": URL, "channel": "#a"}, "keep one"),
        (SlackSettings, {"webhook_url": "hunter2"}, "starts with http"),
        (WatchSlackSettings, {"channel": None}, "in quotes"),
        (WatchSlackSettings, {"channel": URL}, "one channel"),
        (WatchSlackSettings, {"notices": URL}, "must say where"),
        (WatchSlackSettings, {"notices": {"webhook_url": None}}, "must say where"),
        (WatchSlackSettings, {"mention": "@on-call"}, "would notify no one"),
        (WatchSlackSettings, {"mention": "@SRE"}, "would notify no one"),
        (WatchSlackSettings, {"mention": "@SUPPORT"}, "would notify no one"),
        (WatchSlackSettings, {"mention": "<!here"}, "would notify no one"),
        (WebhookSettings, {}, "set `url`"),
        (WebhookSettings, {"url": "http://a:hunter2@localhost", "bearer_token": "b"}, "keep one"),
        (AlertmanagerSettings, {"url": []}, "empty list"),
        (AlertmanagerSettings, {"url": [URL, "hunter2"]}, "url.1 must be an address"),
        (AlertmanagerSettings, {"url": [URL], "url_file": ["a", "b"]}, "keep one"),
        (AlertmanagerSettings, {"url": URL, "labels": {"watch": "a"}}, "set by driftwatch"),
        (AlertmanagerSettings, {"url": URL, "labels": {"my-team": "a"}}, "letters, digits"),
    ],
)
def test_a_mistake_is_named_without_the_secret(model, tree, fault):
    with pytest.raises(UserError, match=fault) as raised:
        read(model, tree)
    assert "hunter2" not in str(raised.value)


def test_an_unset_variable_is_let_through_as_written():
    keys = ("bot_token", "channel", "mention", "api_url")
    slack = read(SlackSettings, dict.fromkeys(keys, "${A}") | {"notices": {"webhook_url": "${A}"}})
    assert (slack.channel, slack.mention, slack.api_url) == ("${A}", ("${A}",), "${A}")
    assert slack.notices.webhook_url.get_secret_value() == "${A}"


def test_a_secret_file_is_found_beside_the_config():
    assert read(WebhookSettings, {"url_file": "hook"}).url_file == Path("/project/hook")
