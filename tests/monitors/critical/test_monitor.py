from datetime import timedelta
from itertools import chain, repeat

from driftwatch.app.commands.incidents import silence
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

CASES = numbered_cases(2, "injection", smoke=2) + numbered_cases(6, smoke=6, start=2)
WATCH = {"bars": {"critical": ["injection"]}, "schedule": {"full": None}}


def script(line, case_id, replies):
    """The case's next replies; after them it is right again."""
    left = chain(replies, repeat("right"))
    line.server.answer = lambda prompt: next(left) if prompt == case_id else "right"


async def test_a_broken_critical_case_is_one_incident_and_not_also_drift(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q0"}
        await line.advance(hours=3)
        assert (line.states(), line.told()) == ([("critical", "open")], ["page"])
        assert line.messages()[0].cases == ("q0 (injection, critical): 10/10 → 0/6",)


async def test_it_resolves_after_two_clean_runs_and_no_sooner(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q0"}
        await line.advance(hours=3)
        line.broken = set()
        await line.advance(hours=1)
        assert line.states() == [("critical", "open")]
        await line.advance(hours=6)
        assert (line.states(), line.told()) == ([("critical", "resolved")], ["page", "resolved"])


async def test_it_pages_with_no_baseline(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        line.broken = {"q0"}
        await line.load()
        await line.advance(minutes=2)
        assert (line.told(), line.notices()) == (["page"], ["no_baseline"])


async def test_a_failure_that_does_not_come_back_is_a_notice(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        script(line, "q0", ["wrong"])
        await line.advance(hours=2)
        assert (line.incidents(), line.notices()) == ([], ["critical_flaky"])


async def test_a_case_that_has_paged_needs_four_failures_in_twelve_to_page_again(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        for extra_failures, incidents in ((1, 1), (3, 1), (4, 2)):
            script(line, "q0", ["wrong", "right", "right", *["wrong"] * extra_failures])
            await line.advance(hours=4)
            assert [kind for kind, _ in line.states()] == ["critical"] * incidents


async def test_a_broad_fall_is_one_page_with_the_critical_cases_first(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q5", "q1", "q6"}
        await line.advance(hours=3)
        assert line.states() == [("drift", "open")]
        assert line.messages()[0].cases[0].startswith("q1 (injection, critical)")


async def test_a_further_critical_case_pages_though_the_first_was_acknowledged(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q0"}
        await line.advance(hours=1)
        await line.acknowledge()
        line.broken = {"q0", "q1"}
        await line.advance(hours=5)
        assert line.told() == ["page", "update", "page", "reminder"]


async def test_errors_never_clear_a_critical_failure(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q0"}
        await line.advance(minutes=30)
        line.server.status = 503
        await line.advance(minutes=20)
        assert line.states() == [("critical", "open")]


async def test_a_critical_case_pages_though_an_open_fall_is_silenced(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q4", "q5"}
        await line.advance(hours=2)
        await line.watcher.transact(lambda tx: silence(tx, 1, timedelta(days=1), "on-call"))
        line.broken |= {"q0", "q6", "q7"}
        await line.advance(hours=1)
        _, second = line.messages("page")
        assert second.cases[0].startswith("q0 (injection, critical)")
        assert line.incidents()[0].silenced_until is None


async def test_reminders_name_only_the_cases_that_still_fail(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        line.broken = {"q0", "q1"}
        await line.advance(hours=2)
        line.broken = {"q1"}
        await line.advance(hours=4)
        (reminder,) = line.messages("reminder")
        assert (reminder.title, len(reminder.cases)) == ("bot: 1 critical case failing: q1", 1)
        line.broken = set()
        await line.advance(hours=6)
        assert line.states() == [("critical", "resolved")]


async def test_a_case_reported_as_mostly_passing_pages_again_when_it_always_fails(tmp_path):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        script(line, "q0", ["wrong", "right", "right", "wrong"])
        await line.advance(hours=1)
        await line.acknowledge()
        script(line, "q0", ["wrong"] * 100)
        await line.advance(hours=3)
        assert [page.title for page in line.messages("page")] == [
            "bot: 1 critical case failing: q0",
            "bot: a critical case got worse: q0",
        ]


async def test_a_case_that_has_flaked_needs_more_failures_but_pages_when_it_breaks(
    tmp_path,
):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        for replies in (["wrong"], ["wrong", "right", "right", "wrong"]):
            script(line, "q0", replies)
            await line.advance(hours=1)
        assert line.incidents() == []
        script(line, "q0", repeat("wrong"))
        await line.advance(hours=1)
        assert line.states() == [("critical", "open")]
