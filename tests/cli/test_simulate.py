import json
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

from driftwatch.cli.simulate import simulate
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.records.baselines import Baseline, GapReference
from driftwatch.records.calls import Usage
from driftwatch.records.counts import CaseCounts, by_category, total
from driftwatch.records.faults import UserError
from driftwatch.suites.baseline_file import baseline_text
from tests.support.histories import START, cases, measured
from tests.support.projects import Folder, numbered_cases

NEVER_CALLED = SimpleNamespace(url="http://127.0.0.1:9/v1")

app = typer.Typer()
app.command()(simulate)


def project(root, suite, sealed=0, usd_a_call=None, **watch):
    """With a baseline in which every case passed 10 times."""
    folder = Folder(root, NEVER_CALLED, suite, baseline="baseline.json", **watch)
    keys = load_watch(load_project(folder.path), None).keys
    counts = {i: CaseCounts(key.digest, key.case.category, 10) for i, key in keys.items()}
    attempts = 10 * len(counts)
    reference = GapReference("batch", START, measured(cases(sealed, 0.9, "h"), 10), counts)
    baseline = Baseline(
        START,
        "on-call",
        total(counts.values()),
        {name: total(each) for name, each in by_category(counts).items()},
        cases=counts,
        usage=Usage(attempts, cost_usd=usd_a_call and usd_a_call * attempts),
        attempts=attempts,
        holdout=(reference,) if sealed else (),
    )
    (root / "baseline.json").write_text(baseline_text(baseline))
    if "holdout" in watch:
        (root / "holdout").mkdir()
        (root / "holdout" / "batch.age").write_text("never opened")
    return folder


def simulated(folder, *words, effort="0.05"):
    words = ["--config", str(folder.path), "--effort", effort, *words]
    return CliRunner().invoke(app, words, catch_exceptions=False)


def figures(folder):
    return json.loads(simulated(folder, "--json").stdout)


def test_it_forecasts_each_scheduled_tier_and_touches_no_store(tmp_path):
    found = figures(project(tmp_path, numbered_cases(12, smoke=6), usd_a_call=0.01))
    smoke, full = found["tiers"]["smoke"], found["tiers"]["full"]
    assert (smoke["cases"], smoke["runs_per_year"], full["cases"]) == (6, 8760, 12)
    assert [each["fall"] for each in full["detection"]] == [None, 0.03, 0.05, 0.1, 0.2]
    assert full["detection"][0]["median_runs"] == 1
    assert 13_140 <= smoke["calls_per_month"] < 13_140 * 1.08
    assert found["usd_per_month"] == pytest.approx(found["calls_per_month"] * 0.01, abs=0.02)
    assert (full["more_repeats"]["repeats"], full["more_cases"]["cases"]) == (6, 24)
    assert full["more_cases"]["calls_per_month"] == pytest.approx(
        2 * full["calls_per_month"], abs=2
    )
    assert found["critical_pages_per_year"] is None
    assert not (tmp_path / ".driftwatch").exists()


def test_the_same_watch_gets_the_same_forecast(tmp_path):
    folder = project(tmp_path, numbered_cases(6))
    assert figures(folder) == figures(folder)


def test_it_reads_the_watchs_own_tolerance(tmp_path):
    found = figures(project(tmp_path, numbered_cases(2), drift={"tolerance": "60%"}))
    assert found["tiers"]["full"]["detection"][0]["paged_ratio"] == 0
    assert found["usd_per_month"] is None


def test_it_says_how_often_critical_cases_will_page(tmp_path):
    suite = numbered_cases(4, "injection", smoke=4) + numbered_cases(4, start=4)
    folder = project(tmp_path, suite, bars={"critical": ["injection"]})
    assert 0 < figures(folder)["critical_pages_per_year"] < 3


def test_it_says_what_gap_the_holdout_can_show_without_its_key(tmp_path):
    shown = simulated(project(tmp_path, numbered_cases(12), sealed=20, holdout={})).stdout
    assert "holdout: a run every 7 days" in shown
    (line,) = (line for line in shown.splitlines() if "a gap of 30 points" in line)
    assert "7 days / 7 days" in line


def test_it_says_what_it_had_to_leave_out(tmp_path):
    folder = project(tmp_path, numbered_cases(6), holdout={})
    folder.write_cases(numbered_cases(6) + numbered_cases(6, start=6))
    found = figures(folder)
    assert "holdout tier is left out" in found["notes"][0]
    assert "not baselined (6)" in found["notes"][1]
    assert found["calls_per_month"] >= 12 * 3 * 365 / 12


def test_with_no_baseline_it_says_how_to_get_one(tmp_path):
    with pytest.raises(UserError, match="baseline record"):
        simulated(Folder(tmp_path, NEVER_CALLED, numbered_cases(6)))


def test_with_no_schedule_there_is_nothing_to_simulate(tmp_path):
    with pytest.raises(UserError, match="no tier"):
        simulated(project(tmp_path, numbered_cases(6), schedule={"full": None}))


@pytest.mark.parametrize("effort", ["0", "-1", "nan", "1e9"])
def test_a_senseless_effort_is_refused(tmp_path, effort):
    assert simulated(project(tmp_path, numbered_cases(6)), effort=effort).exit_code == 2


def test_a_store_that_cannot_be_read_leaves_the_baseline_to_go_by(tmp_path):
    folder = project(tmp_path, numbered_cases(2))
    with load_project(folder.path).open_store() as store:
        file = store.file
    file.write_text("not a database, " * 100)
    broken, young = figures(folder)["notes"]
    assert "could not be read" in broken
    assert "not known yet" in young
