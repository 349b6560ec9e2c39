"""What on-call is told to type must exist."""

import re

import pytest

from driftwatch.app.registry import incident_kinds
from driftwatch.records.incidents import Cause
from tests.deploy.shipped import ROOT, parse_command

PAGES = {
    name: (ROOT / "docs" / name).read_text() for name in ("runbook.md", "deploy.md", "metrics.md")
}
COMMANDS = {
    fenced or inline
    for page in PAGES.values()
    for fenced, inline in re.findall(r"(?m)^(driftwatch [a-z].*)$|`(driftwatch [a-z][^`]*)`", page)
    if not fenced.endswith((".", ","))
}


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_a_command_is_one_that_driftwatch_takes(command):
    parse_command(re.sub(r"\bID\b", "1", command))


@pytest.mark.parametrize(
    "command", ["driftwatch stats", "driftwatch runs --last", "driftwatch show"]
)
def test_a_wrong_command_would_be_noticed(command):
    with pytest.raises(Exception, match=r"stats|--last|[Mm]issing"):
        parse_command(command)


def test_each_kind_of_incident_and_each_cause_has_its_section():
    headings = re.findall(r"(?m)^#+ (.*)", PAGES["runbook.md"])
    assert {*incident_kinds(), *(f"Cause: {cause}" for cause in Cause)} <= set(headings)
