"""The Prometheus rules: by promtool, and from a real daemon through to a real Alertmanager."""

import json
import re

import pytest

from driftwatch.web import metrics
from tests.deploy.shipped import DEPLOY, ROOT, parse_command, yaml
from tests.notify.samples import Receiver
from tests.support import programs
from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases, wait_for
from tests.support.prometheus import SHIPPED, prometheus, promtool
from tests.support.slack_server import SlackServer

RULES = [rule for group in yaml(SHIPPED / "rules.yml")["groups"] for rule in group["rules"]]


def test_promtool_passes_the_config_the_rules_and_their_tests():
    promtool("check", "config", SHIPPED / "prometheus.yml")
    promtool("test", "rules", SHIPPED / "rules.test.yml")


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["alert"])
def test_a_rule_is_tested_reads_real_metrics_and_leads_to_its_runbook_section(rule):
    checks = [c for t in yaml(SHIPPED / "rules.test.yml")["tests"] for c in t["alert_rule_test"]]
    assert any(c["alertname"] == rule["alert"] and c.get("exp_alerts") for c in checks)
    assert set(re.findall(r"driftwatch_(\w+)", rule["expr"])) <= metrics.GAUGES.keys()

    page, _, anchor = rule["annotations"]["runbook_url"].partition("#")
    assert anchor == rule["alert"].lower()
    assert f"\n### {rule['alert']}\n" in (ROOT / page).read_text()
    if command := rule["annotations"]["description"].partition("Next: ")[2]:
        command = command.replace("{{ $labels.watch }}", "bot").replace("{{ . }}", "eu")
        parse_command(re.sub(r"{{ (with .*?|end) }}", "", command))


def test_kubernetes_gets_the_same_rules():
    copy = yaml(DEPLOY / "kubernetes" / "components" / "monitoring" / "rules.yaml")
    assert copy["spec"] == yaml(SHIPPED / "rules.yml")


@pytest.fixture
def channel():
    with Receiver(text="ok") as receiver:
        yield receiver


@pytest.fixture
def alertmanager(channel, tmp_path):
    """With the shipped config, but no waits, and with `channel` for its Slack webhook."""
    config = yaml(SHIPPED / "alertmanager.yml")
    config["route"] |= {"group_wait": "0s", "group_interval": "1s"}
    (receiver,) = config["receivers"]
    (slack,) = receiver["slack_configs"]
    slack["api_url_file"] = str(tmp_path / "webhook")
    (tmp_path / "webhook").write_text(channel.url)
    (tmp_path / "alertmanager.yml").write_text(json.dumps(config))
    server = programs.Alertmanager(programs.free_port())
    command = [
        programs.find_program("prometheus-alertmanager", "alertmanager"),
        f"--config.file={tmp_path}/alertmanager.yml",
        f"--storage.path={tmp_path}",
        f"--web.listen-address=127.0.0.1:{server.port}",
        "--cluster.listen-address=",
    ]
    with programs.running(command, lambda: programs.answers(f"{server.url}/-/ready")):
        yield server


def firing(alertmanager):
    return {alert["labels"]["alertname"] for alert in alertmanager.alerts()}


def told(channel, title):
    posts = [post for document in channel.documents() for post in document["attachments"]]
    return [post["text"] for post in posts if title in post["title"]]


def test_a_stopped_daemon_fires_its_alert_and_a_started_one_resolves_it(
    tmp_path, alertmanager, channel
):
    with ChatServer(lambda prompt: "right") as server:
        project = Folder(tmp_path / "project", server, numbered_cases(3))
        project.record()
        alerts_to = f"127.0.0.1:{alertmanager.port}"
        with (
            project.serving() as daemon,
            prometheus(project.config["listen"], alertmanager=alerts_to) as monitor,
        ):
            wait_for(lambda: monitor.now("driftwatch_pass_ratio == 1"))
            wait_for(lambda: not monitor.now("ALERTS") and not firing(alertmanager))
            channel.requests.clear()

            daemon.process.terminate()
            daemon.process.wait(30)
            assert wait_for(lambda: firing(alertmanager)) == {"DriftwatchDown"}
            text = wait_for(lambda: told(channel, "[FIRING:1] DriftwatchDown"))[0]
            assert "driftwatch is down" in text
            assert "Runbook: docs/runbook.md#driftwatchdown" in text

            with project.serving():
                wait_for(lambda: told(channel, "[RESOLVED] DriftwatchDown"))


def test_a_daemon_that_can_neither_see_nor_tell_fires_the_other_alerts(tmp_path, alertmanager):
    with ChatServer() as server, SlackServer() as slack, Receiver(503) as hook:
        server.status, slack.failure = 500, "revoked"
        project = Folder(
            tmp_path / "project", server, numbered_cases(3), schedule={"full": "@every 1s"}
        )
        project.config |= {"slack": {"webhook_url": slack.webhook_url}}
        project.config |= {"webhook": {"url": hook.url}}
        project.save()
        with (
            project.serving(),
            prometheus(project.config["listen"], alertmanager=f"127.0.0.1:{alertmanager.port}"),
        ):
            project.path.write_text("watches: [")
            names = ("Blind", "OutboxStuck", "OutboxParked", "ReloadFailed", "Unbaselined")
            wait_for(lambda: firing(alertmanager) == {f"Driftwatch{name}" for name in names})
