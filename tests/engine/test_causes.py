"""What a page blames: a deploy, the provider or retrieval."""

import pytest

from driftwatch.records.cases import Tier
from tests.support.projects import numbered_cases
from tests.support.rag import rag

CASES = [
    {key: value for key, value in case.items() if key != "expected"}
    | {"checks": [{"contains": "right"}]}
    for case in numbered_cases(12, smoke=3)
]
FALLEN = {"q6", "q7", "q8", "q9"}  # none is a smoke case


@pytest.fixture
async def system(tmp_path):
    async with rag(tmp_path, CASES) as found:
        await found.line.approve(repeats=6)
        await found.run()
        yield found


def paged(system):
    """The cause of the only incident, and the facts of its page."""
    (incident,), (page,) = system.line.incidents(), system.line.messages("page")
    return incident.finding.cause, {fact.label: fact.text for fact in page.facts}


def deploys(system):
    line = system.line
    found = line.read(lambda s: s.deploys.between("bot", line.now.replace(year=2000), line.now))
    return [each.version for each in found]


async def test_a_release_that_passed_is_not_blamed_for_a_later_swap(system):
    system.release = "r102"
    await system.run()
    system.model, system.line.broken = "model-2", FALLEN
    await system.run()

    cause, facts = paged(system)
    assert cause == "target"
    assert "r102" not in str(facts)
    assert "model-1 → model-2" in facts["What moved"]
    assert facts["Retrieval"] == "the fallen cases got the same documents as usual"


async def test_a_page_names_only_the_deploys_since_its_cases_last_passed(system):
    await system.deploy("r101")
    await system.run()
    await system.deploy("r102")
    system.line.broken = FALLEN
    await system.deploy("r103")
    await system.run()
    await system.deploy("r104")

    cause, facts = paged(system)
    assert cause == "config"
    assert [f"r{n}" in facts["Deploys"] for n in range(101, 105)] == [False, True, True, False]


@pytest.mark.parametrize("swap_first", [False, True])
async def test_a_swap_and_a_deploy_between_two_full_runs_blame_neither(system, swap_first):
    if not swap_first:
        await system.deploy("r101")
    system.model, system.line.broken = "model-2", FALLEN
    if swap_first:
        await system.run(Tier.SMOKE)
        await system.deploy("r101")
    await system.run()

    cause, facts = paged(system)
    assert cause == "unknown"
    assert "r101" in facts["Deploys"]
    assert "model-1 → model-2" in facts["What moved"]


@pytest.mark.parametrize(("deploy_first", "cause"), [(True, "target"), (False, "unknown")])
async def test_a_fall_that_smoke_saw_apart_from_a_deploy_is_not_blamed_on_it(
    system, deploy_first, cause
):
    if deploy_first:
        await system.deploy("r101")
    system.line.broken = FALLEN | {"q0"}
    await system.run(Tier.SMOKE)
    if not deploy_first:
        await system.deploy("r101")
    await system.run()

    (incident,) = system.line.incidents()
    assert (len(incident.finding.cases), incident.finding.cause) == (5, cause)
    assert ("r101" in str(incident.finding.facts)) is not deploy_first


async def test_lost_documents_are_the_cause_even_at_a_deploy_and_are_shown(system):
    system.lost = FALLEN
    system.churn(0.2)
    await system.deploy("r101")
    await system.run()

    cause, facts = paged(system)
    assert cause == "retrieval"
    assert "guide-q6" in facts["Documents gone"]
    assert "stale-q6" in facts["Documents new"]
    folder = system.line.folder
    shown = folder.run("show", "latest", "--case", "q6").stdout
    assert "stale-q6" in shown
    bad, good = system.line.read(lambda session: session.runs.results("bot", Tier.FULL, 2))
    changed = folder.run("diff", good.id, bad.id).stdout
    assert "guide-q6" in changed
    assert "stale-q6" in changed
    report = folder.run("report", "--incident", 1).stdout
    assert "guide-q6" in report
    assert "stale-q6" in report


async def test_a_model_that_stops_citing_what_it_was_given_is_no_fault_of_retrieval(system):
    system.line.broken = system.uncited = FALLEN
    await system.run()
    assert paged(system)[0] == "target"


async def test_churn_in_the_index_is_no_alert_and_no_cause(system):
    for _ in range(2):
        system.churn(0.3)
        await system.run()
    assert system.line.slack.texts() == []

    system.churn(0.3)
    system.line.broken = FALLEN
    await system.run()
    assert paged(system)[0] == "target"


async def test_a_deploy_starts_a_smoke_run_and_a_reported_version_starts_none(system):
    await system.deploy("r101")
    system.release = "r101"
    await system.run()
    system.release = "r102"
    for tier in (Tier.SMOKE, Tier.FULL):
        await system.run(tier)

    runs = system.line.read(lambda session: session.runs.recent(purpose="watch"))
    assert [run.tier for run in reversed(runs)] == ["full", "smoke", "full", "smoke", "full"]
    assert deploys(system) == ["r101", "r102"]
