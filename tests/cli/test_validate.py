import json
import shutil

import pytest

from driftwatch.app.gate.changes import weakenings
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from tests.support.projects import Folder, numbered_cases

CASES = numbered_cases(2, "injection", smoke=1) + numbered_cases(3, "clean", start=2)
BARS = {"overall": "90%", "default": "80%", "critical": ["injection"]}


def test_it_calls_nothing_and_says_what_is_not_watched(tmp_path, model):
    cases = [{"id": "a", "input": "a", "must_mention": ["right"]}]
    said = Folder(tmp_path, model, cases).run("validate").stdout
    for warning in ("no baseline", "smoke tier has no cases", "matched as text", "nowhere to page"):
        assert warning in said
    assert model.requests == []


def test_live_makes_one_call_to_the_target_and_one_to_the_judge(tmp_path, model):
    project = Folder(tmp_path, model, CASES)
    project.watch["judge"] = {"target": project.watch["target"]}
    project.save()
    model.answer = lambda prompt: "right" if prompt == "q0" else '{"verdict": "pass"}'
    said = project.run("validate", "--live").stdout
    assert (said.count("answered"), len(model.requests)) == (2, 2)
    assert "one model family" in said
    model.status = 401
    assert "the target failed" in project.run("validate", "--live", status=3).stdout


def test_a_store_that_cannot_be_written_is_a_fault(tmp_path, model):
    project = Folder(tmp_path, model, CASES)
    project.env["DRIFTWATCH_STORE"] = "sqlite:///cases.jsonl/store.db"
    assert "store" in project.json("validate", status=2)["faults"][0]


def test_against_fails_on_a_lowered_bar_until_a_new_baseline_approves_it(tmp_path, model):
    project = Folder(tmp_path / "change", model, CASES, bars=BARS)
    project.record()
    file = project.root / "baselines" / "bot.json"  # dated back, since dates are whole seconds
    file.write_text(json.dumps(json.loads(file.read_text()) | {"recorded": "2020-01-01"}))
    shutil.copytree(project.root, tmp_path / "main")
    project.watch["bars"] = BARS | {"overall": "50%"}
    project.save()
    said = project.run("validate", "--against", "../main", status=1).stdout
    assert "the bar of the suite went from 90.0% to 50.0%" in said
    project.record()
    project.run("validate", "--against", "../main")


def edited(index, **fields):
    return [case | fields if at == index else case for at, case in enumerate(CASES)]


@pytest.mark.parametrize(
    ("cases", "settings", "found"),
    [
        (CASES + numbered_cases(1, "clean", start=9), {"bars": BARS | {"overall": 1}}, None),
        (edited(2, checks=[{"max_length": 9}]), {}, None),
        (CASES[:-1], {}, "cases removed without `driftwatch cases retire`: q4"),
        (CASES[1:], {}, "cases removed, though critical or of high severity: q0"),
        (edited(2, expected="anything"), {}, "cases edited: q2"),
        (edited(1, category="clean"), {}, "cases moved to a category with a lower bar: q1"),
        (edited(0, smoke=False), {}, "cases taken out of the smoke tier: q0"),
        (CASES, {"bars": BARS | {"critical": []}}, "the category injection is no longer critical"),
        (CASES, {"drift": {"tolerance": "30%"}}, "the tolerance went from 2.0% to 30.0%"),
        (CASES, {"schedule": {"full": None}}, "the full tier is no longer scheduled"),
        (CASES, {"schedule": {"full": "0 5 * * *"}}, None),
        (CASES, {"schedule": {"full": "0 2 1 * *"}}, "the full tier runs less often"),
    ],
)
def test_each_way_of_weakening_is_named(tmp_path, model, cases, settings, found):
    before = Folder(tmp_path / "a", model, CASES, bars=BARS)
    now = Folder(tmp_path / "b", model, cases, **{"bars": BARS, **settings})
    named = weakenings(*(load_watch(load_project(each.path), None) for each in (before, now)))
    assert found in named if found else named == []
