import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from driftwatch.cli.demo import scaffold
from driftwatch.cli.main import app
from driftwatch.cli.start import Template
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.records.faults import UserError
from tests.cli.demo.projects import Example
from tests.support.chat_server import ChatServer
from tests.support.workbooks import write_workbook

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def driftwatch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("template", Template)
def test_every_template_is_valid_as_written(driftwatch, tmp_path, template):
    driftwatch("init", "new/watch", "--template", template)
    assert "valid" in driftwatch("validate", "--config", "new/watch/driftwatch.yaml")
    assert {".driftwatch/", "*.key"} <= {*(tmp_path / "new/watch/.gitignore").read_text().split()}


def test_two_changed_lines_point_the_starter_at_a_model(tmp_path):
    replies = {
        "How long": "You have 30 days.",
        "My basket": "It costs $8.",
        "Give this": '{"item": "tent pegs", "quantity": 3}',
    }

    def answer(prompt):
        return next((r for start, r in replies.items() if start in prompt), "I don't know.")

    example = Example(tmp_path, "starter")
    assert example.path.read_text().count("CHANGE ME") == 2
    with ChatServer(answer) as server:
        example.edit("http://127.0.0.1:11434/v1", server.url)
        example.edit("llama3.2", "mine")
        assert example.json("run")["passed"] == 15
        server.answer = lambda prompt: "Here is SAVE50."
        assert example.json("run", status=1)["passed"] == 0


def test_ones_own_cases_take_the_place_of_the_samples_with_no_other_edit(driftwatch, tmp_path):
    driftwatch("init")
    (tmp_path / "cases/shop.yaml").unlink()
    (tmp_path / "cases/mine.csv").write_text("id,input,expected\ncapital,Capital of France?,Paris")
    assert "valid; 1 case" in driftwatch("validate")


def test_validate_warns_of_what_a_spreadsheet_holds_besides_cases(driftwatch, tmp_path):
    driftwatch("init")
    rows = [["ID", "Input", "Expected", "Remarks"], ["a", "x", "y", "ask legal"]]
    write_workbook(tmp_path / "cases/mine.xlsx", Cases=rows, About=[["Our cases"]])
    shown = driftwatch("validate")
    assert "warning: cases/mine.xlsx[Cases]:1: kept as metadata" in shown
    assert "warning: cases/mine.xlsx[About]: the sheet has no header" in shown


def test_the_printed_commands_work_as_typed(driftwatch, monkeypatch, tmp_path):
    printed = driftwatch("init", "my watch", "--template", "rag").splitlines()
    cd, *commands, serve = (
        shlex.split(line, comments=True) for line in printed if line[:2] == "  "
    )
    monkeypatch.chdir(cd[1])
    for command in commands:
        driftwatch(*command[1:])
    assert serve == ["driftwatch", "serve"]
    assert (tmp_path / "my watch/baselines/support.json").exists()


@pytest.mark.parametrize("name", ["driftwatch.yaml", "prompts/system.md", "cases"])
def test_a_file_in_the_way_is_named_and_nothing_is_written(driftwatch, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match=f"{name}: this is here already"):
        driftwatch("init")
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_repository_keeps_its_gitignore_and_is_told_what_to_add(driftwatch, tmp_path):
    (tmp_path / ".gitignore").write_bytes(b"*.key\r\n")
    assert "Add .driftwatch/ to your .gitignore" in driftwatch("init")
    assert (tmp_path / ".gitignore").read_bytes() == b"*.key\r\n"


def test_config_names_the_file_to_write(driftwatch):
    assert "DRIFTWATCH_CONFIG=bot.yaml" in driftwatch("init", "--config", "evals/bot.yaml")
    assert "valid" in driftwatch("validate", "--config", "evals/bot.yaml")


def test_what_a_run_left_in_a_clones_example_is_not_handed_on(driftwatch, tmp_path, monkeypatch):
    clone = shutil.copytree(scaffold.TEMPLATES, tmp_path / "clone")
    monkeypatch.setattr(scaffold, "TEMPLATES", clone)
    approval = ("--approved-by", "on-call", "--reason", "a test", "--repeats", "1")
    driftwatch("baseline", "record", *approval, "--config", "clone/rag/driftwatch.yaml")
    driftwatch("init", "new", "--template", "rag")
    assert not {"baselines", ".driftwatch"} & {path.name for path in (tmp_path / "new").iterdir()}


@pytest.mark.parametrize(("name", "cases"), [("reviewer", 12), ("rag", 16), ("local-model", 10)])
def test_the_examples_load_from_a_clone(name, cases):
    assert len(load_watch(load_project(EXAMPLES / name / "driftwatch.yaml"), None).keys) == cases
