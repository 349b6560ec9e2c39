from fractions import Fraction
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from driftwatch.documents.tree import as_json
from driftwatch.documents.yaml import read_yaml
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.schemas import schemas
from driftwatch.engine.config.watch import load_watch, load_watches
from driftwatch.records.faults import UserError

REPOSITORY = Path(__file__).parents[3]
CONFIG = """\
watches:
  bot:
    target: {kind: openai, base_url: "http://127.0.0.1:1/v1", model: m}
    cases: cases.yaml
"""
CASES = "- {id: a, category: policy, input: '${HOME}', expected: b}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(more="", top="", cases=CASES):
        Path("cases.yaml").write_text(cases)
        Path("driftwatch.yaml").write_text(CONFIG + more + top)
        return load_watch(load_project(Path("driftwatch.yaml")), None)

    return load


def refusal(load, *parts, **named):
    with pytest.raises(UserError) as caught:
        load(*parts, **named)
    return str(caught.value)


def test_only_target_and_cases_are_required_and_no_bar_applies_unless_set(load):
    watch = load("    bars:\n    drift:\n")
    assert (bool(watch.bars), list(watch.schedules), watch.settings.repeats) == (False, ["full"], 3)


def test_bars_are_exact_in_each_spelling(load):
    bars = load(
        "    bars: {overall: 33/36, default: 0.8, categories: {policy: {checks: {expected: 90%}}}}"
    ).bars
    assert (bars.overall, bars.default) == (Fraction(33, 36), Fraction(4, 5))
    assert bars.category_checks == {"policy": {"expected": Fraction(9, 10)}}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("    repeat: 3", "driftwatch.yaml:5: unknown key `repeat` in watches.bot; did you mean"),
        ("    bars: {overall: 92}", "driftwatch.yaml:5: watches.bot.bars.overall must be a ratio"),
        (
            "    bars: {categories: {policy: 92}}",
            "watches.bot.bars.categories.policy must be a ratio",
        ),
        ("    bars: {critical: [polcy]}", "which no case has; did you mean `policy`?"),
        ("    bars: {checks: {contract: 1}}", "a bar names the check `contract`"),
        ("    schedule: {full: nightly}", "schedule.full must be five cron fields"),
        ("    schedule: {timezone: Mars}", "must be a time zone's name"),
        ("    repeats: ${REPEATS}", "needs the environment variable REPEATS"),
        ("listen: nowhere", "driftwatch.yaml:5: listen must be HOST:PORT"),
    ],
)
def test_a_mistake_is_named_with_its_place(load, more, message):
    assert message in refusal(load, more)


def test_faults_in_config_checks_and_cases_come_at_once(load):
    cases = CASES + "- {id: a, input: x, expected: y}\n- {id: c, input: x, checks: [{regex: (}]}\n"
    lines = refusal(
        load, "    judge: {target: {kind: openai, base_url: 'http://x', model: m}}", cases=cases
    )
    assert [line.split(": ")[0] for line in lines.splitlines()] == ["cases.yaml:2", "cases.yaml:3"]


def test_variables_are_read_in_the_config_and_never_in_cases(load, monkeypatch):
    monkeypatch.setenv("LABEL", "x: [y")
    watch = load("    versions: {a: '${LABEL}', b: '${ABSENT:-z}', c: '$${LABEL}', d: 3.10}")
    assert watch.settings.versions == {"a": "x: [y", "b": "z", "c": "${LABEL}", "d": "3.10"}
    assert watch.keys["a"].case.input == "${HOME}"


def test_a_bad_secret_is_not_repeated(load, monkeypatch):
    monkeypatch.setenv("HOOK", "hunter2")
    said = refusal(load, top="slack: {webhook_url: '${HOOK}'}\nheartbeat_url: ${HOOK}")
    assert ("webhook_url" in said, "hunter2" in said) == (True, False)


def test_overrides_win_and_what_kubernetes_sets_is_ignored(load, monkeypatch):
    monkeypatch.setenv("DRIFTWATCH_LISTEN", "127.0.0.1:1")
    monkeypatch.setenv("DRIFTWATCH_STORE", "sqlite:///other.db")
    monkeypatch.setenv("DRIFTWATCH_PORT", "tcp://10.0.0.1:9464")
    project = load(top="listen: 127.0.0.1:2\nstore: ${ABSENT}").project
    assert (project.settings.listen, project.store_address) == ("127.0.0.1:1", "sqlite:///other.db")


@pytest.mark.parametrize("heading", ["signals", "replies", "candidates"])
def test_a_heading_whose_lines_are_commented_out_is_no_heading(load, heading):
    assert load(f"    {heading}:\n      # later\n").settings == load().settings


def test_a_signals_tolerance_over_100_percent_may_have_decimals(load):
    watch = load("    signals: {latency: {tolerance: 112.5%}}\n")
    assert watch.signals["latency"].tolerance == 1.125


def test_a_markdown_fence_around_yaml_is_named(load):
    with pytest.raises(UserError, match=r"yaml:1: not valid YAML: remove the Markdown fence"):
        load(cases=f"```yaml\n{CASES}```\n")


def test_a_missing_config_is_not_taken_for_an_empty_one(tmp_path):
    with pytest.raises(UserError, match="no such config file"):
        load_project(tmp_path / "driftwatch.yaml")


@pytest.mark.parametrize(
    "path",
    [REPOSITORY / "config/driftwatch.yaml", *sorted(REPOSITORY.glob("examples/*/driftwatch.yaml"))],
    ids=lambda path: path.parent.name,
)
def test_each_shipped_project_loads_and_fits_the_schemas(path):
    validators = {name.split(".")[0]: Draft202012Validator(s) for name, s in schemas().items()}
    files = {path: "config"}
    for watch in load_watches(load_project(path)):
        files |= {key.case.place.file: "cases" for key in watch.keys.values()}
        files |= {watch.settings.judge.rubric: "rubric"} if watch.rubric else {}
    for file, kind in files.items():
        if file.suffix in (".yaml", ".json"):
            validators[kind].validate(as_json(read_yaml(file)))
    assert not validators["config"].is_valid({**as_json(read_yaml(path)), "lissen": ":1"})
    assert not validators["cases"].is_valid(
        [{"id": "a", "input": "b", "checks": [{"contians": 1}]}]
    )
