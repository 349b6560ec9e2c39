"""The real daemon, on public recordings of real models."""

import random

from tests.support.chat_server import ChatServer
from tests.support.data import needs_data, recording
from tests.support.projects import Folder, wait_for
from tests.support.slack_server import SlackServer

pytestmark = needs_data


def replay(server, name):
    rows = recording(name)
    replies = {row["prompt"]: row["responses"][0] for row in rows}
    server.answer, server.model = replies.__getitem__, rows[0]["model"]


def test_the_change_between_two_gpt4_snapshots_pages_once_and_resolves(tmp_path):
    cases = [
        {"id": row["id"], "input": row["prompt"], "checks": [{"contains": row["reference"]}]}
        for row in recording("happy.gpt-4-0314.jsonl")
    ]
    with ChatServer() as server, SlackServer() as slack:
        replay(server, "happy.gpt-4-0314.jsonl")
        project = Folder(
            tmp_path, server, cases, repeats=1, drift={"confirm_after": 0}, schedule={"full": None}
        )
        project.watch["target"] |= {"model": "gpt-4"}
        project.config["slack"] = {"webhook_url": slack.webhook_url}
        project.save()
        assert "83.6%" in project.record("--repeats", 2).stdout

        with project.serving() as daemon:

            def next_run():
                """Each new schedule has a slot that is due, and so brings one run."""
                done = len(daemon.events("run_finished"))
                project.watch["schedule"] = {"full": f"{done} 0 * * *"}
                project.save()
                wait_for(lambda: len(daemon.events("run_finished")) > done, 120)

            next_run()
            assert daemon.metric("pass_ratio", tier="full") == 0.836
            assert slack.messages == []

            replay(server, "happy.gpt-4-0613.jsonl")
            next_run()
            page = wait_for(lambda: [text for text in slack.texts() if "fell" in text], 180)[0]
            assert "83.6% → 35.2%" in page
            assert "gpt-4-0314 → gpt-4-0613" in page
            (incident,) = project.json("incidents", "list")["incidents"]
            assert (incident["kind"], incident["cause"]) == ("drift", "target")
            assert incident["cases"][0]["case_id"] in page
            assert daemon.metric("pass_ratio", tier="full") == 0.352
            assert daemon.metric("incident_open", kind="drift") == 1
            assert project.json("run", status=1)["reasons"][0]["code"] == "drift"

            replay(server, "happy.gpt-4-0314.jsonl")
            next_run()
            wait_for(lambda: "back at baseline" in slack.texts()[-1], 180)
            (incident,) = project.json("incidents", "list")["incidents"]
            assert incident["state"] == "resolved"


def test_fifty_runs_of_an_unchanged_gpt4o_page_no_one(tmp_path):
    rows = recording("mathematics.gpt-4o.jsonl")
    answers, chance = {row["prompt"]: row["responses"] for row in rows}, random.Random(1)
    cases = [
        {
            "id": row["id"],
            "input": row["prompt"],
            "expected": {"Answer": {"one_of": [row["reference"], f"({row['reference']})"]}},
        }
        for row in rows
    ]
    with ChatServer(lambda prompt: chance.choice(answers[prompt])) as server:
        schedule = {"full": "@every 500ms"}
        project = Folder(tmp_path, server, cases, drift={"confirm_after": 0}, schedule=schedule)
        project.record()
        with project.serving() as daemon:
            wait_for(lambda: len(daemon.events("run_finished")) >= 50, 240)
        assert len({run["passed"] for run in daemon.events("run_finished")}) > 5
        assert project.json("incidents", "list")["incidents"] == []
