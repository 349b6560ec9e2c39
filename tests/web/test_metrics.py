"""/metrics, from a real daemon."""

import re
import time
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from driftwatch.web import metrics
from tests.deploy.equipped import SELDOM, equipped
from tests.support.chat_server import ChatServer
from tests.support.projects import Folder, numbered_cases, wait_for
from tests.support.prometheus import promtool

# The published names, each with its labels other than `watch`. Dashboards and rules rest on them.
PUBLISHED = {
    name: set(labels.split())
    for names, labels in {
        "pass_ratio pass_ratio_lower pass_ratio_upper baseline_pass_ratio error_ratio": "tier",
        "category_pass_ratio category_baseline_pass_ratio category_bar_ratio": "tier category",
        "last_run_timestamp_seconds next_run_timestamp_seconds": "tier",
        "run_duration_seconds flaky_cases": "tier",
        "holdout_gap_ratio holdout_gap_reference_ratio unbaselined_cases": "",
        "judge_recalibration_due reload_failed at_baseline pages": "",
        "incident_open": "kind",
        "replies_changed": "role",
        "replies_damaged": "",
        "signal signal_baseline": "tier signal",
        "signal_pages": "signal",
        "judge_agreement_ratio judge_kappa": "criterion",
        "check_pass_ratio": "tier check",
        "model_info": "role requested served rubric_version",
        "attempts_total": "tier outcome",
        "tokens_total": "role direction",
        "cost_usd_total call_duration_seconds_count call_duration_seconds_sum": "role",
        "call_duration_seconds_bucket": "role le",
        "outbox_pending outbox_parked": "destination",
    }.items()
    for name in names.split()
}


def samples(text):
    families = text_string_to_metric_families(text)
    return [sample for family in families for sample in family.samples]


def names(text):
    return {sample.name.removeprefix("driftwatch_") for sample in samples(text)}


def value(text, name, **labels):
    (found,) = (
        sample.value
        for sample in samples(text)
        if sample.name == f"driftwatch_{name}" and labels.items() <= sample.labels.items()
    )
    return found


@pytest.fixture(scope="module")
def scrapes(tmp_path_factory):
    """One from when each tier has run, and one from after a restart."""
    with equipped(tmp_path_factory.mktemp("project")) as watch:
        with watch.project.serving() as daemon:
            wait_for(lambda: len(daemon.events("run_finished")) == 3)
            wait_for(lambda: {"judge_kappa", "holdout_gap_ratio"} <= names(daemon.get("/metrics")))
            wait_for(lambda: daemon.metric("outbox_pending") == 0)
            before = daemon.get("/metrics")
        with watch.project.serving() as daemon:
            return before, daemon.get("/metrics")


@pytest.fixture
def scrape(scrapes):
    return scrapes[0]


def test_every_published_metric_is_there_with_its_labels(scrape):
    assert names(scrape) == PUBLISHED.keys()
    for sample in samples(scrape):
        assert sample.labels.keys() == {"watch"} | PUBLISHED[sample.name.partition("_")[2]]
        assert sample.labels["watch"] == "bot"


def test_promtool_has_no_objection(scrape):
    assert promtool("check", "metrics", stdin=scrape) == ""


@pytest.mark.parametrize(
    ("name", "labels", "expected"),
    [
        ("pass_ratio", {"tier": "smoke"}, 1),
        ("pass_ratio", {"tier": "full"}, 0.9),
        ("pass_ratio", {"tier": "holdout"}, 0.75),
        ("baseline_pass_ratio", {"tier": "smoke"}, 1),
        ("baseline_pass_ratio", {"tier": "full"}, 0.9),
        ("baseline_pass_ratio", {"tier": "holdout"}, 0.75),
        ("error_ratio", {"tier": "full"}, 0),
        ("flaky_cases", {"tier": "full"}, 0),
        ("category_pass_ratio", {"tier": "full", "category": "style"}, 0.75),
        ("category_baseline_pass_ratio", {"tier": "full", "category": "style"}, 0.75),
        ("category_bar_ratio", {"tier": "full", "category": "style"}, 0.5),
        ("category_bar_ratio", {"tier": "full", "category": "policy"}, 0.9),
        ("check_pass_ratio", {"tier": "full", "check": "polite"}, 1),
        ("signal", {"tier": "full", "signal": "cost"}, 0.02),
        ("signal_baseline", {"tier": "smoke", "signal": "length"}, 5),
        ("holdout_gap_ratio", {}, 0.15),
        ("holdout_gap_reference_ratio", {}, 0.15),
        ("unbaselined_cases", {}, 0),
        ("incident_open", {"kind": "drift"}, 0),
        ("judge_agreement_ratio", {"criterion": "polite"}, 0.95),
        ("judge_kappa", {"criterion": "polite"}, (0.95 - 0.71) / (1 - 0.71)),
        ("model_info", {"role": "target", "requested": "model", "served": "model-0314"}, 1),
        ("model_info", {"role": "judge", "served": "judge-0101", "rubric_version": "3"}, 1),
        ("attempts_total", {"tier": "full", "outcome": "pass"}, 27),
        ("attempts_total", {"tier": "full", "outcome": "fail"}, 3),
        # The daemon made 3 attempts of 4 + 10 + 4 cases. The baseline's calls are not its own.
        ("tokens_total", {"role": "target", "direction": "input"}, 54 * 10),
        ("tokens_total", {"role": "target", "direction": "output"}, 54 * 5),
        ("cost_usd_total", {"role": "target"}, 54 * 0.02),
        ("call_duration_seconds_count", {"role": "target"}, 54),
        ("call_duration_seconds_bucket", {"role": "target", "le": "+Inf"}, 54),
    ],
)
def test_a_value_is_what_happened(scrape, name, labels, expected):
    assert value(scrape, name, **labels) == pytest.approx(expected)


def test_the_interval_holds_the_rate_and_now_lies_between_two_runs(scrape):
    lower, upper = (value(scrape, f"pass_ratio_{end}", tier="full") for end in ("lower", "upper"))
    assert 0 < lower < 0.9 < upper <= 1
    last, coming = (
        value(scrape, f"{when}_run_timestamp_seconds", tier="full") for when in ("last", "next")
    )
    assert time.time() - 3600 < last < time.time() < coming


def test_no_label_names_a_case(scrape):
    assert not re.search(r"\bq\d", scrape)


def test_a_restart_changes_nothing(scrapes):
    before, after = scrapes
    assert sorted(after.splitlines()) == sorted(before.splitlines())


def test_what_was_not_measured_is_absent_and_never_zero(tmp_path):
    with ChatServer(lambda prompt: "right") as server:
        project = Folder(tmp_path, server, numbered_cases(3), schedule={"full": SELDOM})
        with project.serving() as daemon:
            wait_for(lambda: daemon.metric("pass_ratio", tier="full") == 1)
            text = daemon.get("/metrics")
            assert 'tier="smoke"' not in text
            for lacking in (
                "baseline_pass",
                "bar_",
                "holdout",
                "agreement",
                "kappa",
                "cost",
                "outbox",
            ):
                assert not [name for name in names(text) if lacking in name]
            assert value(text, "unbaselined_cases") == 3

            server.status = 500
            project.watch["schedule"] = {"full": "@every 1s"}
            project.save()
            wait_for(lambda: daemon.metric("error_ratio", tier="full") == 1)
            assert not [name for name in names(daemon.get("/metrics")) if "pass_ratio" in name]


def test_the_manual_names_every_metric_and_no_other():
    page = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text()
    documented = re.findall(r"(?m)^\| `driftwatch_(\w+)` \|([^|]*)\|", page)
    counters = [f"{name}_total" for name in metrics.COUNTERS]
    assert {name for name, _ in documented} == {*metrics.GAUGES, *counters, *metrics.HISTOGRAMS}
    optional = {"traffic_covered_ratio": set(), "deploy_timestamp_seconds": {"version"}}
    for name, labels in documented:
        published = (PUBLISHED | optional)[f"{name}_count" if name in metrics.HISTOGRAMS else name]
        assert set(re.findall(r"`(\w+)`", labels)) == published, name


def test_any_text_in_a_label_is_read_back_as_written(tmp_path):
    served = 'a "quoted\\n" \\ 模型\n}'
    with ChatServer(lambda _: "right") as server:
        server.model = served
        project = Folder(tmp_path, server, numbered_cases(2))
        with project.serving() as daemon:
            wait_for(lambda: daemon.events("run_finished"))
            assert value(daemon.get("/metrics"), "model_info", served=served) == 1
