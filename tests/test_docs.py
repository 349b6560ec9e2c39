"""The manual, checked against the code."""

import re
from pathlib import Path

import pytest

from docs.make_tables import EVERYWHERE, commands, options_of, with_tables
from driftwatch.engine.config.schemas import schemas
from driftwatch.grading.checks.kinds import KINDS
from driftwatch.suites.case_model import FIELDS

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


@pytest.mark.parametrize("name", ["commands", "alerts"])
def test_the_tables_that_are_made_from_the_code_are_up_to_date(name):
    assert "from make_tables.py -->\n|" in page(name)
    assert with_tables(page(name)) == page(name), "run `python docs/make_tables.py`"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_command_that_a_page_gives_exists_with_its_options(path):
    known, wrong = {name: set(options_of(each)) for name, each in commands().items()}, []
    for line in re.findall(r"(?:^|`|\$ |&& )driftwatch ([a-z][^`\n#&|;]*)", path.read_text(), re.M):
        name = next((name for name in known if f"{line} ".startswith(f"{name} ")), None)
        options = set(re.findall(r"(?<!\S)--[a-z-]+", line))
        if (name and not options <= known[name] | EVERYWHERE) or (not name and options):
            wrong.append(line)
    assert wrong == []


def test_each_config_key_is_in_the_reference():
    schema = schemas()["config.schema.json"]
    keys = {
        key for model in (schema, *schema["$defs"].values()) for key in model.get("properties", ())
    }
    text = "".join(map(page, ("config", "targets", "providers", "notifiers", "calibration")))
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.S))
    assert keys - set(re.findall(r"\w+", code)) == set()


def test_each_field_of_a_case_and_each_check_is_in_the_reference():
    assert [field for field in FIELDS if f"`{field}`" not in page("cases")] == []
    assert [kind for kind in KINDS if f"`{kind}" not in page("checks")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_each_link_leads_to_a_file_and_a_heading(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.resolve().parent / (file or path.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
