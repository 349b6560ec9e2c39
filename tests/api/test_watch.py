import asyncio
import dataclasses
import json
import signal
import subprocess
import sys
from datetime import UTC, datetime

import pytest

import driftwatch
from driftwatch.api import results
from driftwatch.app.reports.incident_json import incident_json
from driftwatch.engine.config.project import load_project
from driftwatch.records.codec import from_json, to_json
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import FallenCase, Finding, Incident
from tests.support.projects import wait_for


def shape(data):
    """The keys at every depth."""
    if isinstance(data, dict):
        return {key: shape(each) for key, each in data.items() if key != "schema_version"}
    return [shape(each) for each in data] if isinstance(data, list | tuple) else None


def test_results_have_exactly_the_fields_of_the_commands_json(folder):
    watch = driftwatch.load(folder.root).watch()
    printed = json.loads(folder.record("--json").stdout)
    assert shape(to_json(watch.record_baseline("on-call", "a test"))) == shape(
        printed | {"problem": None}
    )
    assert shape(to_json(watch.run())) == shape(folder.json("run"))
    folder.watch["schedule"] = {"full": "@every 1s"}
    folder.save()
    with folder.serving():
        wait_for(lambda: any(tier.pass_ratio for tier in watch.status().tiers.values()))
    assert shape(to_json(watch.status())) == shape(folder.json("status")["watches"][0])
    assert watch.incidents() == ()


def test_an_incident_has_exactly_the_fields_of_its_json():
    now, fallen = datetime.now(UTC), FallenCase("q0", "default", Tally(3, 0), Tally(0, 3))
    data = incident_json(Incident(1, "bot", "drift", now, Finding("fell", now, (), (fallen,)), {}))
    assert to_json(from_json(results.Incident, data)) == data


def test_a_new_baseline_gates_the_next_run_and_a_lower_one_is_refused(folder):
    watch = driftwatch.load(folder.path).watch("bot")
    assert watch.record_baseline("on-call", "a test").overall == "60/60"
    folder.model.answer = lambda prompt: "wrong" if prompt == "q1" else "right"
    run = watch.run(cases="q1")
    (case,) = run.cases
    assert (run.verdict, case.failed_gate, case.baseline) == ("fail", True, "10/10")
    assert case.reply == "wrong"
    with pytest.raises(dataclasses.FrozenInstanceError):
        run.verdict = "pass"
    refused = watch.record_baseline("on-call", "a test")
    assert (refused.path, refused.problem[:18]) == (None, "lower beyond noise")
    accepted = watch.record_baseline("on-call", "yes", accept_lower=True, from_run=refused.run_id)
    assert accepted.overall == "50/60"


async def test_both_forms_work_inside_a_running_loop(folder):
    watch = driftwatch.load(folder.path).watch()
    assert watch.run().verdict == "pass"
    run, comparison = await asyncio.gather(watch.arun(), watch.acompare("next", tolerance="90%"))
    assert (run.verdict, comparison.verdict) == ("pass", "not_worse")


@pytest.mark.parametrize(
    "call",
    [
        lambda watch: watch.run(tier="nightly"),
        lambda watch: watch.run(repeats=0),
        lambda watch: watch.run(cases=["q99"]),
        lambda watch: watch.compare(tolerance=5),
        lambda watch: watch.compare(tolerance="a bit"),
        lambda watch: watch.record_baseline(" ", "a test"),
    ],
)
def test_bad_arguments_are_refused_before_any_call(folder, call):
    with pytest.raises(driftwatch.UserError):
        call(driftwatch.load(folder.path).watch())
    assert folder.model.requests == []


def test_ctrl_c_stops_a_run_and_closes_it(folder):
    folder.model.delay = 600
    code = "import driftwatch; driftwatch.load().watch().run()"
    with subprocess.Popen([sys.executable, "-c", code], cwd=folder.root) as script:
        wait_for(lambda: folder.model.requests)
        script.send_signal(signal.SIGINT)
        assert script.wait(60) == -signal.SIGINT
    with load_project(folder.path).open_store() as store, store.read() as session:
        assert [run.state for run in session.runs.recent("bot", limit=5)] == ["interrupted"]


def test_importing_the_package_or_the_plugin_loads_nothing_else():
    code = (
        "import sys, pytest; before = set(sys.modules); import driftwatch.pytest_plugin;"
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == ["driftwatch", "driftwatch.pytest_plugin"]
