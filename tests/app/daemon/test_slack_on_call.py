"""On-call works from Slack alone, against real daemons."""

import pytest

from tests.app.daemon.processes import site
from tests.support.projects import wait_for
from tests.support.slack_socket_server import SocketSlack


@pytest.fixture
def slack():
    with SocketSlack() as server:
        yield server


def start(here, settings):
    """The daemon's first run finds a fall."""
    here.folder.config |= {"slack": settings, "log_level": "debug"}
    here.folder.save()
    here.folder.record()
    here.broken = {"q0", "q1", "q2"}
    return here.serve()


def page_number(slack):
    return wait_for(lambda: [n for n, text in enumerate(slack.texts()) if text[0] == "🔴"])[0]


def handling(here):
    events = here.sql("SELECT kind, text FROM incident_events ORDER BY id")
    return [(kind, text.split()[1]) for kind, text in events if text.startswith("by ")]


def test_a_page_is_handled_to_its_resolution_through_a_restart_and_a_lost_connection(
    tmp_path, slack
):
    with site(tmp_path) as here:
        daemon = start(here, slack.settings())
        page = page_number(slack)

        def shows(words):
            wait_for(lambda: words in slack.shown(page))

        slack.press(page, "Acknowledge", "Мария")
        shows("open, acknowledged by Мария")
        silence = slack.click(slack.current(page), "Silence for 2 hours", "li")
        slack.deliver(silence)
        shows("silenced until")
        slack.press(page, "End the silence", "li")
        shows("[Silence for 4 hours]")

        daemon.stop()
        wait_for(lambda: not slack.connections)
        daemon = here.serve()
        slack.deliver(silence)
        daemon.wait_for("slack_button")
        assert "Incident 1 (open, acknowledged by Мария)" in slack.command("status")

        slack.drop()
        here.broken, here.held = set(), {"q0"}
        slack.press(page, "Recheck", "li")
        shows("Now: checking now")
        here.held = set()
        shows("✅")
        assert "[Recheck]" not in slack.shown(page)
        wait_for(lambda: "bot: at baseline" in slack.command("status"))
        assert handling(here) == [
            ("acknowledged", "Мария"),
            ("silenced", "li"),
            ("silence ended", "li"),
            ("rechecked", "li"),
        ]
        daemon.stop()
        for each in here.started:
            assert each.errors() == []
            for secret in (slack.app_token, slack.token, *slack.tickets):
                assert secret not in each.log.read_text()


def test_a_bad_app_token_holds_up_no_page_and_a_reload_takes_effect(tmp_path, slack):
    with site(tmp_path) as here:
        daemon = start(here, slack.settings(app_token="xapp-1-mistyped"))
        page = page_number(slack)
        assert "`app_token`" in daemon.wait_for("slack_connection_refused")[0]["problem"]
        wait_for(lambda: any("set `app_token`" in text for text in slack.texts()))

        here.folder.config["slack"] = slack.settings()
        here.folder.save()
        slack.press(page, "Acknowledge")
        wait_for(lambda: "acknowledged by maria" in slack.shown(page))

        del here.folder.config["slack"]["app_token"]
        here.folder.save()
        wait_for(lambda: not slack.connections and "[Recheck]" not in slack.shown(page))
        assert "mistyped" not in daemon.log.read_text() + "".join(slack.texts())


def test_a_click_that_reaches_two_replicas_acts_once(tmp_path, slack, database):
    with site(tmp_path, database) as here:
        daemons = [start(here, slack.settings()), here.serve()]
        page = page_number(slack)
        wait_for(lambda: len(slack.connections) == 2)
        click = slack.click(slack.messages[page], "Silence for 1 day")
        for connection in (0, 1):
            slack.send(click, connection)
        assert [each.wait_for("slack_button")[0]["refused"] for each in daemons] == [None, None]
        wait_for(lambda: "silenced until" in slack.shown(page))
        assert handling(here) == [("silenced", "maria")]
