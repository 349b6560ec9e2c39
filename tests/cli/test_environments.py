"""One watch in staging and two regions, through the commands and the daemon."""

import json
import shutil
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest

import driftwatch
from tests.app.daemon.processes import site
from tests.support.chat_server import ChatServer
from tests.support.programs import alertmanager
from tests.support.projects import Folder, numbered_cases, wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "regions"
ENVIRONMENTS = ("eu", "us", "staging")
FALLEN = {"q0", "q1", "q2"}


@pytest.fixture
def regions(tmp_path, address):
    """`broken` is for both regions, which share a provider. Staging has one of its own."""
    with ExitStack() as stack:
        here = stack.enter_context(site(tmp_path, address, numbered_cases(8), repeats=2))
        here.staging = stack.enter_context(ChatServer(lambda prompt: "right"))
        here.folder.watch["environments"] = {
            "eu": {},
            "us": {"target": {"model": "model-us"}},
            "staging": {"target": {"base_url": here.staging.url}, "page": False},
        }
        here.folder.config["slack"]["mention"] = "@here"
        here.folder.save()
        yield here


def states(folder, status=0):
    shown = folder.json("status", "--check", status=status)["watches"]
    return {each["environment"]: each["state"] for each in shown}


def post(daemon, folder, path, body):
    token = folder.run("login", "--token").stdout.strip()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = urllib.request.Request(daemon.url + path, json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=30) as response:
        return response.status


def test_one_fault_in_two_regions_calls_once_and_alertmanager_gets_each(regions):
    folder = regions.folder
    with alertmanager() as manager:
        folder.config["alertmanager"] = {"url": manager.url}
        folder.save()
        folder.record("--repeats", 6)
        replicas = 2 if folder.config["store"].startswith("postgres") else 1
        daemon, *_ = [regions.serve() for _ in range(replicas)]
        for name in ENVIRONMENTS:
            wait_for(lambda name=name: daemon.metric("at_baseline", watch="bot", environment=name))
        assert states(folder) == dict.fromkeys(ENVIRONMENTS, "at_baseline")

        regions.broken |= FALLEN
        assert post(daemon, folder, "/api/watches/bot/deploys", {"version": "r102"}) == 202
        wait_for(lambda: regions.said("bot@eu") and regions.said("bot@us"))
        wait_for(lambda: len(manager.alerts()) == 2)
        assert "2 environments have an open incident" in daemon.get("/")
        assert "watches/bot@staging" in daemon.get("/incidents/1")
        labels = [each["labels"] for each in manager.alerts()]

    (call,) = regions.said("@here")
    assert "r102" in call
    assert "staging: at baseline" in call
    assert {(each["watch"], each["environment"]) for each in labels} == {
        ("bot", "eu"),
        ("bot", "us"),
    }
    assert states(folder, 1) == {"eu": "incident", "us": "incident", "staging": "at_baseline"}
    assert daemon.metric("deploy_timestamp_seconds", environment="us")
    folder.run("incidents", "ack", 1, 2, "--by", "on-call")
    assert [each.acknowledged_by for each in regions.incidents()] == ["on-call"] * 2

    periods = folder.json("report", "--since", "30d")["watches"]
    assert [len(each["incidents"]) for each in periods] == [1, 1, 0]
    assert [each["deploys"][0]["version"] for each in periods] == ["r102"] * 3
    assert all(0 < each["at_baseline_ratio"] < 1 for each in periods)
    assert "r102" in folder.run("report", "--since", "30d").stdout
    assert not [error for each in regions.started for error in each.errors()]


@pytest.mark.parametrize("address", ["sqlite"], indirect=True)
class TestCommands:
    def test_no_command_calls_an_environment_that_was_not_named(self, regions):
        folder = regions.folder
        folder.watch["candidates"] = {"next": folder.watch["target"]}
        folder.save()
        for command in ("run", "compare"):
            assert "--env" in folder.run(command, status=2).stderr
        assert "did you mean `staging`" in folder.run("run", "--env", "stagin", status=2).stderr

        assert folder.json("run", "--env", "staging")["environment"] == "staging"
        assert (len(regions.server.requests), len(regions.staging.requests)) == (0, 16)

    def test_a_case_changes_in_staging_first_and_the_regions_keep_their_baseline(self, regions):
        folder, cases = regions.folder, numbered_cases(8)
        folder.record("--repeats", 3)
        written = sorted(path.name for path in (folder.root / "baselines").iterdir())
        assert written == ["bot.eu.json", "bot.staging.json", "bot.us.json"]

        new = {"case_id": "q0-new", "input": "new", "expected": "right"}
        old = cases[0] | {"environments": ["eu", "us"]}
        folder.write_cases([old, new | {"environments": ["staging"]}, *cases[1:]])
        folder.run("validate", "--require-baseline", "--env", "eu")
        calls = len(regions.server.requests)
        folder.record("--only-new", "--repeats", 3)
        assert len(regions.server.requests) == calls
        folder.run("validate", "--require-baseline")

        folder.write_cases([new, *cases[1:], cases[0] | {"environments": ["us"]}])
        folder.record("--only-new", "--repeats", 3)
        assert len(regions.server.requests) == calls + 2 * 3
        folder.run("validate", "--require-baseline")

    def test_a_watch_that_gains_environments_keeps_its_history_where_its_target_is_unchanged(
        self, regions
    ):
        folder = regions.folder
        environments = folder.watch.pop("environments")
        folder.save()
        folder.record("--repeats", 6)
        regions.broken |= FALLEN
        daemon = regions.serve()
        wait_for(regions.slack.texts)
        assert 'environment="' not in daemon.get("/metrics")
        (run,) = regions.runs()

        folder.watch["environments"] = {name: environments[name] for name in ("us", "eu")}
        folder.save()
        wait_for(lambda: [each.watch for each in regions.incidents()] == ["bot@eu"])
        wait_for(lambda: len(regions.runs("finished")) >= 2)
        assert states(folder, 1) == {"eu": "incident", "us": "no_baseline"}
        assert run.id in folder.run("runs", "--env", "eu").stdout
        assert len(regions.said("@here")) == 1

    def test_the_python_api_records_deploys_and_reads_runs_of_one_environment(self, regions):
        watch = driftwatch.load(regions.folder.path).watch(environment="staging")
        assert watch.run().verdict == "pass"
        watch.deploy("r102", note="a new prompt")

        assert [(each.version, each.note) for each in watch.deploys()] == [("r102", "a new prompt")]
        assert "finished" in [each.state for each in watch.runs()]
        assert {row["case_id"] for row in watch.export()} == {f"q{n}" for n in range(8)}
        assert driftwatch.load(regions.folder.path).watch(environment="eu").deploys() == ()

    def test_a_mistake_that_every_environment_inherits_is_named_once(self, regions):
        regions.folder.watch["target"]["timeout"] = "soon"
        regions.folder.save()
        assert regions.folder.run("validate", status=2).stderr.count("timeout must be") == 1

    @pytest.mark.parametrize(
        ("environments", "problem"),
        [
            (["eu"], "must be a mapping"),
            ({"e u": {}}, "an environment's name"),
            ({"eu": {"cases": []}}, "cannot be set for an environment"),
            ({"eu": {"targt": {}}}, "did you mean `target`"),
            ({"eu": {}, "us": {"target": {"timeout": "?"}}}, "bot.environments.us.target.timeout"),
        ],
    )
    def test_a_mistake_in_an_environment_is_named(self, regions, environments, problem):
        regions.folder.watch["environments"] = environments
        regions.folder.save()
        assert problem in regions.folder.run("validate", status=2).stderr


def test_the_worked_example_finds_retrieval_as_the_cause_in_both_regions(tmp_path):
    folder = Folder.of(shutil.copytree(EXAMPLE, tmp_path / "regions"))
    folder.record()
    with folder.serving() as daemon:
        wait_for(lambda: len(daemon.events("run_finished")) == 6)
        for name in ("eu", "us"):
            (folder.root / f"{name}.broken").touch()
        folder.run("deploy", "r102", "--note", "index rebuilt")
        wait_for(lambda: len(daemon.events("incident_opened")) == 2)
    assert states(folder, 1) == {"eu": "incident", "us": "incident", "staging": "at_baseline"}
    shown = folder.run("incidents", "show", 1).stdout
    assert all(words in shown for words in ("retrieval.", "refund.md", "welcome.md", "r102"))
