import itertools
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

import driftwatch
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.suites.labels_file import read_labels
from tests.support import judges
from tests.support.chat_server import ChatServer
from tests.support.data import needs_data, recording
from tests.support.projects import Folder, numbered_cases, wait_for


def settings(server, model="other", **more):
    return {"kind": "openai", "base_url": server.url, "model": model, "retries": 0, **more}


@pytest.fixture
def other():
    with ChatServer(lambda prompt: "right", "other-1") as server:
        yield server


@pytest.fixture
def project(tmp_path, model, other):
    def make(cases, **watch):
        watch = {"candidates": {"next": settings(other)}, "repeats": 1} | watch
        return Folder(tmp_path, model, cases, **watch)

    return make


def compared(folder, *names, **options):
    return driftwatch.load(folder.path).watch().compare(*names, **options).candidates


def codes(reasons):
    return [reason.code for reason in reasons]


def stored(folder):
    with closing(sqlite3.connect(folder.root / ".driftwatch" / "driftwatch.db")) as store:
        names = store.execute("select name from sqlite_master where type = 'table'").fetchall()
        return {name: store.execute(f'select * from "{name}"').fetchall() for (name,) in names}


def test_a_worse_candidate_is_reported_early_in_every_form(project, model, other):
    hostile = "<script>alert(1)</script> | @everyone \x1b[2J"
    other.answer = lambda prompt: hostile if int(prompt[1:]) % 3 else "right"
    folder = project(numbered_cases(100, "billing") + numbered_cases(100, "returns", start=100))
    folder.watch["candidates"]["next"]["price"] = {"input_per_million": 2, "output_per_million": 8}
    folder.save()
    said = folder.run("compare", "--markdown", "out.md", "--html", "out.html", status=1).stdout
    calls = len(model.requests) + len(other.requests)
    (found,) = folder.json("compare", status=1)["candidates"]

    assert (found["name"], found["verdict"], found["calls"]) == ("next", "worse", calls)
    assert calls < 80
    assert found["difference"]["low"] < -2 / 3 < found["difference"]["high"] < -0.02
    assert {each["name"] for each in found["by_category"]} == {"billing", "returns"}
    assert found["candidate"]["per_thousand_calls"] == {
        "input_tokens": 10_000,
        "output_tokens": 5_000,
        "cost_usd": pytest.approx(0.06),
    }
    assert found["target"]["per_thousand_calls"]["cost_usd"] is None
    assert len(found["flipped"]) == found["candidate"]["failed"]
    assert [found["flipped"][0][side]["reply"] for side in ("target", "candidate")] == [
        "right",
        hostile,
    ]
    assert "next: WORSE" in said
    assert "\x1b" not in said
    markdown, page = ((folder.root / name).read_text() for name in ("out.md", "out.html"))
    assert "`0/1: <script>alert(1)</script> \\| @everyone" in markdown
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert page.count('<rect class="reach"') == 3


def test_too_few_cases_are_inconclusive_and_the_forecast_comes_true(project):
    folder = project(numbered_cases(10))
    (found,) = folder.json("compare", "--tolerance", "10%", status=3)["candidates"]
    assert found["verdict"] == "inconclusive"
    folder.write_cases(numbered_cases(10 + found["more_cases"]))
    assert "next: NOT WORSE" in folder.run("compare", "--tolerance", "10%").stdout


def test_the_sides_take_turns_case_by_case(project, model):
    folder = project(numbered_cases(4), candidates={"next": settings(model)}, concurrency=1)
    compared(folder)
    asked = [(body["messages"][-1]["content"], body["model"]) for body in model.requests]
    assert [prompt for prompt, _ in asked[::2]] == [prompt for prompt, _ in asked[1::2]]
    assert [name for _, name in asked[::2]] == ["model", "other"] * 2


def test_a_comparison_stores_only_what_it_spent(project, other):
    folder = project(numbered_cases(30))
    driftwatch.load(folder.path).watch().record_baseline("on-call", "a test", repeats=1)
    baseline = folder.root / "baselines" / "bot.json"
    before, approved = stored(folder), baseline.read_bytes()
    other.answer = lambda prompt: "wrong"
    assert compared(folder)[0].verdict == "worse"
    after = stored(folder)
    assert [table for table in after if after[table] != before[table]] == ["totals"]
    assert baseline.read_bytes() == approved


def test_candidates_are_in_no_digest_and_their_secrets_stop_no_run(project):
    folder = project(numbered_cases(2))
    folder.watch["candidates"]["next"]["api_key"] = "${NOT_SET_ANYWHERE}"
    folder.save()
    watch = load_watch(load_project(folder.path), None)
    assert driftwatch.load(folder.path).watch().run().verdict == "pass"
    with pytest.raises(driftwatch.UserError, match="NOT_SET_ANYWHERE"):
        compared(folder)
    with pytest.raises(driftwatch.UserError, match="did you mean `next`"):
        compared(folder, "nxet")
    del folder.watch["candidates"]
    folder.save()
    plain = load_watch(load_project(folder.path), None)
    assert (plain.digests, plain.config_digest) == (watch.digests, watch.config_digest)
    with pytest.raises(driftwatch.UserError, match="has no `candidates`"):
        compared(folder)


def test_the_cap_and_the_daily_budget_both_hold(project, model, other):
    folder = project(numbered_cases(100), budget={"calls_per_day": 50})
    (capped,) = compared(folder, max_calls=21)
    assert (capped.calls, capped.cases, codes(capped.reasons)) == (20, 10, ["cap"])
    (spent,) = compared(folder)
    assert (spent.verdict, codes(spent.reasons)) == ("inconclusive", ["budget"])
    assert len(model.requests) + len(other.requests) == 50


@pytest.mark.parametrize(("status", "most_calls"), [(401, 1), (500, 25)])
def test_a_broken_candidate_is_given_up_and_the_others_go_on(
    project, model, other, status, most_calls
):
    other.status = status
    folder = project(numbered_cases(60), candidates={"a": settings(other), "b": settings(model)})
    broken, sound = compared(folder, tolerance=0.1)
    assert (broken.verdict, broken.difference, sound.verdict) == ("inconclusive", None, "not_worse")
    assert str(status) in broken.reasons[0].message
    assert len(other.requests) <= most_calls


def test_one_broken_critical_case_makes_a_candidate_worse(project, other):
    cases = numbered_cases(200) + numbered_cases(2, "safety", start=200)
    other.answer = lambda prompt: "wrong" if prompt == "q201" else "right"
    (found,) = compared(project(cases, bars={"critical": ["safety"]}), tolerance=0.2)
    assert (found.verdict, codes(found.reasons)) == ("worse", ["critical"])
    assert (found.by_category[0].name, found.flipped[0].case_id) == ("safety", "q201")


@pytest.mark.parametrize(("every", "verdict"), [(1000, "not_worse"), (5, "inconclusive")])
def test_a_critical_failure_holds_up_a_verdict_only_if_it_comes_back(
    project, other, every, verdict
):
    tries = itertools.count()
    other.answer = lambda prompt: "right" if prompt != "q99" or next(tries) % every else "wrong"
    cases = numbered_cases(99) + numbered_cases(1, "safety", start=99)
    (found,) = compared(project(cases, bars={"critical": ["safety"]}), tolerance=0.2)
    assert found.verdict == verdict


def test_the_holdout_shows_only_as_totals(project, other):
    folder = project(numbered_cases(4), holdout={})
    sealed = [
        {"case_id": f"secret{n}", "category": "secret", "input": f"secret{n}", "expected": "right"}
        for n in range(30)
    ]
    folder.write_cases(sealed, "sealed.jsonl")
    folder.run("holdout", "keygen")
    folder.run("holdout", "seal", "sealed.jsonl")
    other.answer = lambda prompt: prompt if "secret" in prompt else "right"
    words = ("--holdout", "--all", "--json", "--html", "out.html", "--markdown", "out.md")
    done = folder.run("compare", *words, status=1)
    (found,) = json.loads(done.stdout)["candidates"]
    assert (found["cases"], found["holdout"]["cases"], found["flipped"]) == (34, 30, [])
    assert found["holdout"]["difference"]["estimate"] == -1
    files = "".join((folder.root / name).read_text() for name in ("out.html", "out.md"))
    assert "secret" not in done.stdout + done.stderr + files


def test_a_forgotten_prompt_is_pointed_out(project):
    folder = project(numbered_cases(1))
    folder.watch["target"]["system"] = "Be brief."
    folder.save()
    assert "`prompt`" in compared(folder)[0].warnings[0].message


def test_validate_finds_a_fault_in_a_candidate(project):
    folder = project(
        numbered_cases(1), candidates={"next": {"kind": "python", "function": "a.py:b"}}
    )
    assert "a.py" in folder.run("validate", status=2).stderr


@pytest.fixture
def judge():
    with ChatServer(judges.FAIR, "referee-1") as server:
        yield server


def test_a_judge_that_is_compared_or_untrusted_is_pointed_out(project, judge, tmp_path):
    folder = project(judges.judged_cases(50), judge=judges.judge_settings(tmp_path, judge))
    judge.model = "other-1"
    (found,) = compared(folder, tolerance=0.2)
    assert codes(found.warnings) == ["judge_is_compared", "judge_not_calibrated"]
    assert found.verdict == "not_worse"
    folder.watch["judge"]["require_trusted"] = True
    folder.save()
    (found,) = compared(folder, tolerance=0.2)
    assert (found.verdict, codes(found.reasons)) == ("inconclusive", ["judge_untrusted"])


def test_labels_on_the_candidates_sample_correct_its_rate(project, other, judge, tmp_path):
    folder = project(judges.judged_cases(30), judge=judges.judge_settings(tmp_path, judge))
    earlier = judges.some_labels(datetime.now(UTC), models=("stand-in-1",))
    judges.write_labels(tmp_path, earlier)
    other.answer = lambda prompt: "right" if int(prompt[1:]) % 2 else "right, says the judge alone"
    (first,) = compared(folder)
    assert "another model's replies only (stand-in-1)" in first.warnings[0].message
    assert (len(first.to_label), compared(folder)[0].to_label) == (30, first.to_label)

    folder.run("calibrate", "label", "--labeller", "first", stdin="p\n")
    items = read_labels(tmp_path / "labels" / "bot.jsonl").items
    rows = [{"item": i, "label": items[i].output == "right"} for i in first.to_label]
    folder.write_cases(rows, "rows.jsonl")
    folder.run("calibrate", "import", "rows.jsonl", "--labeller", "first")
    (second,) = compared(folder)
    assert codes(second.warnings) == ["judge_untrusted"]
    assert (second.candidate.pass_ratio, second.candidate.corrected.labels) == (1, 30)
    assert second.candidate.corrected.estimate == pytest.approx(0.5)
    assert second.target.corrected.estimate == 1


@needs_data
def test_gpt_4_of_june_is_worse_than_that_of_march(project, model, other):
    for server, name in ((model, "happy.gpt-4-0314.jsonl"), (other, "happy.gpt-4-0613.jsonl")):
        server.answer = {row["id"]: row["responses"][0] for row in recording(name)}.get
    cases = [
        {"case_id": row["id"], "input": row["id"], "checks": [{"contains": row["reference"]}]}
        for row in recording("happy.gpt-4-0314.jsonl")
    ]
    (found,) = compared(project(cases, repeats=3))
    assert found.verdict == "worse"
    assert found.calls == len(model.requests) + len(other.requests) <= 500 * 3 * 2 / 5


def test_a_retired_target_is_compared_by_its_baseline(project, model, other):
    folder = project(numbered_cases(40))
    folder.record("--repeats", 3)
    model.status, other.answer = 404, lambda prompt: "wrong"
    said = " ".join(folder.run("compare", status=1).stdout.split())
    assert "next: WORSE" in said
    assert "compares with its baseline" in said


def test_an_inconclusive_result_says_what_it_rules_out(project):
    said = " ".join(project(numbered_cases(42)).run("compare", status=3).stdout.split())
    assert "rules out an overall fall of more than" in said


def test_a_small_category_that_fails_is_tried_before_a_candidate_is_not_worse(project, other):
    other.answer = lambda prompt: "wrong" if int(prompt[1:]) >= 95 else "right"
    folder = project(numbered_cases(95) + numbered_cases(5, "refunds", start=95))
    (found,) = compared(folder, tolerance=0.1)
    assert found.verdict != "not_worse"
    assert "refunds" in [each.name for each in found.by_category]


def test_comparisons_leave_the_budget_that_scheduled_runs_need(project):
    folder = project(numbered_cases(10), budget={"calls_per_day": 100})
    folder.watch["schedule"] = {"smoke": None}
    folder.save()
    folder.record("--repeats", 1)
    said = [folder.run("compare", "--all", status=3).stdout for _ in range(5)]
    assert "set aside for scheduled runs" in " ".join(said[-1].split())
    with folder.serving() as daemon:
        wait_for(lambda: daemon.metric("at_baseline"))
