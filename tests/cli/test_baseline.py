import json
import random
import re

import pytest

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases

CASES = numbered_cases(6)


def written(project):
    return json.loads((project.root / "baselines" / "bot.json").read_text())


def test_it_says_how_many_calls_it_will_make_and_writes_a_line_for_each_case(tmp_path, model):
    model.broken = {"q0"}
    project = Folder(tmp_path, model, CASES)
    assert "60 calls to the target" in project.record().stderr
    assert len(model.requests) == 60
    assert (written(project)["overall"], written(project)["approved_by"]) == ("50/60", "on-call")
    assert '    "q0": {"passed": "0/10", ' in (tmp_path / "baselines" / "bot.json").read_text()
    assert project.json("baseline", "show")["unbaselined"] == []


def test_a_really_lower_one_needs_accepting_and_its_calls_are_not_lost(tmp_path, model):
    project = Folder(tmp_path, model, CASES)
    project.record()
    model.broken = {"q0"}
    refusal = project.record(status=1).stderr
    assert written(project)["overall"] == "60/60"
    project.record(*re.search(r"--accept-lower --from-run \S+", refusal)[0].split())
    assert (written(project)["overall"], len(model.requests)) == ("50/60", 120)
    history = project.json("baseline", "history")["baselines"]
    assert [each["overall"] for each in history] == ["50/60", "60/60"]


def test_one_that_is_lower_by_noise_is_written(tmp_path, model):
    project = Folder(tmp_path, model, CASES)
    project.record()
    replies = ["wrong"] * 2 + ["right"] * 58
    random.Random(1).shuffle(replies)
    model.answer = lambda prompt: replies.pop()
    project.record()
    assert written(project)["overall"] == "58/60"


def test_only_new_measures_the_new_cases_and_keeps_the_rest(tmp_path, model):
    project = Folder(tmp_path, model, CASES)
    project.record()
    project.write_cases(numbered_cases(7))
    assert "q6" in project.run("validate", "--require-baseline", status=2).stderr
    model.broken = {"q0"}
    project.record("--only-new")
    assert (written(project)["overall"], len(model.requests)) == ("70/70", 70)
    assert project.json("run", status=1)["reasons"][0]["code"] == "drift"


def test_output_leaves_the_project_alone(tmp_path, model):
    Folder(tmp_path / "project", model, CASES).record("--output", tmp_path / "out")
    assert (tmp_path / "out" / "baselines" / "bot.json").exists()
    assert not (tmp_path / "project" / "baselines").exists()


def test_a_summary_only_file_is_shown_and_its_cases_count_as_not_baselined(tmp_path, model):
    project = Folder(tmp_path, model, CASES, baseline="old.json")
    summary = {"recorded": "2026-03-12", "reviewer_model": "m", "rubric_version": 3}
    summary |= {"overall": "35/36", "by_category": {"default": "35/36"}, "approved_by": "lead"}
    (tmp_path / "old.json").write_text(json.dumps(summary))
    shown = project.run("baseline", "show").stdout
    assert "97.2% (35/36)" in shown
    assert "6 cases not baselined" in shown
    assert project.json("run", status=3)["reasons"][0]["code"] == "not_comparable"


def test_diff_names_the_cases_and_versions_that_moved(tmp_path, model):
    project = Folder(tmp_path, model, CASES, versions={"prompt": "v1"})
    first = project.json("run")["run_id"]
    model.broken, model.model = {"q1", "q2"}, "stand-in-2"
    project.watch["versions"] = {"prompt": "v2"}
    project.save()
    project.write_cases([*CASES[:5], {**CASES[5], "expected": "other"}])
    project.run("run")
    found = project.json("diff", first, "latest")
    assert [case["case_id"] for case in found["worse"]] == ["q1", "q2"]
    assert (found["edited"], found["p_value"]) == (["q5"], pytest.approx(2 / 400))
    assert found["changes"]["versions.prompt"] == {"a": "v1", "b": "v2"}
    assert "stand-in-1 → stand-in-2" in project.run("diff", first, "latest").stdout
    row = json.loads(
        project.run("export", "--format", "jsonl", "--run", first).stdout.split("\n")[0]
    )
    assert (row["versions"], row["served_model"]) == ({"prompt": "v1"}, "stand-in-1")


def test_rewriting_most_cases_does_not_hide_a_lower_total(tmp_path, model):
    project = Folder(tmp_path, model, CASES)
    project.record()
    project.write_cases([CASES[0], *(case | {"expected": "other"} for case in CASES[1:])])
    refusal = json.loads(project.record("--json", status=1).stdout)
    assert (refusal["path"], refusal["problem"]) == (None, "lower beyond noise in the suite")


def test_a_zero_is_refused_until_accepted_and_is_recorded_again_once_it_passes(tmp_path):
    with ChatServer(lambda _: "wrong") as server:
        project = Folder(tmp_path, server, numbered_cases(2))
        assert "the whole baseline (0/20)" in project.record(status=1).stderr
        server.answer = lambda prompt: "right" if prompt < "q2" else "wrong"
        project.record()
        project.write_cases(numbered_cases(2) + numbered_cases(6, "new", start=2))
        refusal = project.record("--only-new", status=1).stderr
        assert "the category `new` (0/60)" in refusal
        assert project.json("baseline", "show")["overall"] == "20/20"
        project.record(*refusal.rpartition("add: ")[2].split())
        assert project.json("baseline", "show")["overall"] == "20/80"

        server.answer, asked = (lambda _: "right"), len(server.requests)
        project.record("--only-new")
        assert len(server.requests) - asked == 60
        assert project.json("baseline", "show")["overall"] == "80/80"
