import random
from dataclasses import asdict
from datetime import timedelta

import pytest

from driftwatch.app.commands.incidents import silence
from driftwatch.app.commands.simulate import outlook_of
from driftwatch.app.reports.status import status_json
from driftwatch.engine import history
from driftwatch.monitors.drift.monitor import state_and_history
from driftwatch.records.cases import Tier
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

CASES = numbered_cases(12, smoke=6)


async def fallen(line, *case_ids):
    """A few quiet hours, then the cases break and the next smoke run is confirmed."""
    await line.approve()
    await line.advance(hours=3)
    line.broken = set(case_ids)
    await line.advance(hours=1)


async def test_an_unchanged_watch_says_nothing(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        await line.advance(days=1)
        assert line.slack.messages == []
        assert line.status().state == "at_baseline"


async def test_the_page_tells_what_fell_since_when_and_what_moved(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        line.folder.config["public_url"] = "https://watch.example.com/"
        await line.approve()
        await line.advance(hours=3)
        line.broken, line.server.model = {"q1", "q2", "q3"}, "stand-in-2"
        await line.advance(hours=1)
        (page,) = line.messages()
        assert page.title == "bot: pass rate fell 100.0% → 50.0%"
        facts = {fact.label: fact.text for fact in page.facts}
        assert facts["Baseline → now"] == "100.0% (60/60) → 50.0% (9/18) on the smoke tier"
        assert facts["Since"] == "2026-03-03 16:00 UTC"
        assert facts["What moved"].startswith(
            "target. Served model changed: stand-in-1 → stand-in-2"
        )
        assert sorted(page.cases) == [f"q{n} (default): 10/10 → 0/6" for n in (1, 2, 3)]
        assert (page.sample.before, page.sample.after) == ("right", "wrong")
        assert page.command == "driftwatch incidents show 1"
        assert page.link == "https://watch.example.com/incidents/1"
        assert line.notices() == ["model_changed"]


async def test_a_fall_that_is_gone_by_the_fresh_attempts_pages_no_one(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        await line.advance(minutes=20)
        line.broken = {"q1", "q2", "q3"}
        await line.advance(minutes=10)
        assert line.status().state == "confirming"
        line.broken = set()
        await line.advance(hours=6)
        assert line.incidents() == []


async def test_extra_attempts_stay_out_of_the_rate(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1")
        run = line.read(lambda s: s.runs.latest("bot", Tier.SMOKE))
        attempts = line.read(lambda s: list(s.attempts.of_run(run.id, ["q1"])))
        assert (run.score.tally, run.verdict) == ((15, 3), "fail")
        assert [attempt.extra for attempt in attempts] == [False] * 3 + [True] * 3


@pytest.mark.parametrize(("overall", "verdict"), [(0.5, "pass"), (1.0, "fail")])
async def test_the_run_that_shows_the_recovery_is_judged_by_its_bars(tmp_path, overall, verdict):
    async with timeline(tmp_path, CASES, bars={"overall": overall}) as line:
        line.broken = {"q0"}
        await fallen(line, "q0", "q1", "q2")
        line.broken = {"q0"}
        await line.advance(hours=1)
        run = line.read(lambda s: s.runs.latest("bot", Tier.SMOKE))
        assert line.states() == [("drift", "resolved")]
        assert run.verdict == verdict
        assert "drift" not in [reason.code for reason in run.reasons]


async def test_reminders_come_every_four_hours_until_acknowledged(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1", "q2")
        await line.advance(hours=9)
        assert line.told() == ["page", "reminder", "reminder"]
        await line.acknowledge()
        await line.advance(days=1)
        assert line.told() == ["page", "reminder", "reminder", "update"]


async def test_an_open_incident_buys_no_more_fresh_attempts(tmp_path):
    async with timeline(tmp_path, CASES, schedule={"full": None}) as line:
        await fallen(line, "q1", "q2")
        calls = len(line.server.requests)
        await line.advance(hours=10)
        assert len(line.server.requests) - calls == 10 * 6 * 3


async def test_a_silence_holds_reminders_and_then_expires(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1", "q2")
        until = line.now.replace(hour=23, minute=50)
        await line.watcher.transact(lambda tx: silence(tx, 1, until - line.now, "on-call"))
        await line.advance(hours=7)
        assert line.told() == ["page", "update"]
        await line.advance(hours=1)
        assert line.told() == ["page", "update", "reminder"]


async def test_a_silenced_watch_pages_when_the_silence_ends(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        await line.watcher.transact(lambda tx: silence(tx, None, timedelta(hours=8), "on-call"))
        line.broken = {"q1", "q2"}
        await line.advance(hours=4)
        assert (line.states(), line.told()) == ([("drift", "open")], [])
        await line.advance(hours=5)
        assert line.told() == ["page"]


async def test_an_outage_never_resolves_an_incident(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1", "q2")
        line.server.status = 503
        await line.advance(hours=3)
        assert line.states() == [("drift", "open"), ("blind", "open")]
        line.server.status = 200
        await line.advance(hours=2)
        assert line.states() == [("drift", "open"), ("blind", "resolved")]


async def test_a_repair_resolves_it_and_the_old_runs_never_page_again(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1", "q2")
        await line.advance(hours=2)
        line.broken = set()
        await line.advance(hours=1)
        assert line.states() == [("drift", "resolved")]
        calls = len(line.server.requests)
        await line.advance(hours=5)
        assert line.told() == ["page", "resolved"]
        assert len(line.server.requests) - calls == 5 * 6 * 3
        line.broken = {"q1", "q2"}
        await line.advance(hours=1)
        assert line.told() == ["page", "resolved", "page"]


async def test_smoke_and_full_seeing_one_fall_page_once(tmp_path):
    async with timeline(tmp_path, CASES, drift={"remind_every": "7d"}) as line:
        await fallen(line, "q1", "q2")
        await line.advance(hours=12)
        assert (line.states(), line.told()) == ([("drift", "open")], ["page"])
        line.broken = set()
        await line.advance(hours=1)  # the full tier is run out of turn
        assert line.states() == [("drift", "resolved")]


async def test_a_fall_that_spreads_pages_again_in_its_incident(tmp_path):
    async with timeline(tmp_path, CASES, drift={"remind_every": "7d"}) as line:
        await fallen(line, "q1", "q9", "q10")
        await line.advance(hours=12)
        assert line.told() == ["page", "page"]
        assert "spread to 2 more cases" in line.messages()[-1].title
        assert {case.case_id for case in line.incidents()[0].finding.cases} == {"q1", "q9", "q10"}


async def test_a_fall_of_most_smoke_cases_is_measured_in_full_at_once_and_pages_once(tmp_path):
    async with timeline(tmp_path, CASES, drift={"remind_every": "7d"}) as line:
        await fallen(line, *(f"q{n}" for n in range(10)))
        assert line.told() == ["page", "update"]
        assert len(line.incidents()[0].finding.cases) == 10
        await line.advance(hours=12)
        assert line.told() == ["page", "update"]
        line.broken.add("q11")
        await line.advance(days=1)
        assert line.told() == ["page", "update", "page"]


async def test_green_smoke_runs_do_not_resolve_a_fall_outside_smoke(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q9", "q10")
        await line.advance(hours=12)
        line.broken = set()
        await line.advance(hours=12)
        assert line.states() == [("drift", "open")]
        await line.advance(hours=12)
        assert line.states() == [("drift", "resolved")]


async def test_unchanged_cases_are_still_compared_when_others_are_edited(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        await line.advance(hours=3)
        line.folder.write_cases([{**CASES[0], "expected": "never"}, *CASES[1:]])
        await line.load()
        await line.advance(hours=3)
        assert (line.incidents(), line.notices()) == ([], ["not_baselined"])
        line.broken = {"q1"}
        await line.advance(hours=1)
        assert [case.case_id for case in line.incidents()[0].finding.cases] == ["q1"]


async def test_editing_the_fallen_cases_away_is_not_called_a_recovery(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q0")
        line.folder.write_cases(CASES[1:])
        await line.load()
        assert line.incidents()[0].resolution.startswith("closed unrepaired")


async def test_a_new_baseline_resolves_the_fall_and_history_starts_again(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1", "q2")
        await line.approve()
        await line.advance(days=1)
        assert line.told() == ["page", "resolved"]
        assert "approved by on-call" in line.incidents()[0].resolution


async def test_a_confirmation_survives_a_restart(tmp_path):
    async with timeline(tmp_path, CASES, drift={"confirm_after": "20m"}) as line:
        await line.approve()
        line.broken = {"q1", "q2"}
        await line.advance(minutes=35)
        await line.stop()
        await line.load()
        assert line.incidents() == []
        await line.advance(minutes=20)
        assert line.told() == ["page"]


async def test_errors_during_the_fresh_attempts_put_the_question_off_and_clear_nothing(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        line.broken = {"q1", "q2"}
        await line.advance(minutes=30)
        line.server.status = 503
        await line.advance(seconds=90)
        assert line.incidents() == []
        line.server.status = 200
        await line.advance(minutes=5)
        assert line.told() == ["page"]


async def test_an_edited_prompt_is_named_as_the_cause(tmp_path):
    async with timeline(tmp_path, CASES, versions={"chunking": "v1"}) as line:
        await line.approve()
        line.folder.watch["target"]["system"] = "Be brief."
        line.folder.watch["versions"] = {"chunking": "v2"}
        line.broken = {"q1", "q2"}
        await line.load()
        await line.advance(minutes=5)
        (incident,) = line.incidents()
        assert incident.finding.cause == "config"
        assert "chunking v1 → v2" in line.slack.texts()[0]


async def test_a_category_that_collapses_pages_while_the_whole_rises(tmp_path):
    cases = numbered_cases(3, "refunds", smoke=3) + numbered_cases(9, "other", smoke=9, start=3)
    async with timeline(tmp_path, cases) as line:
        line.broken = {f"q{n}" for n in range(3, 9)}
        await line.approve()
        line.broken = set()
        await line.advance(hours=5)
        assert (line.incidents(), line.notices()) == ([], ["rise"])
        line.broken = {"q0", "q1", "q2"}
        await line.advance(hours=1)
        assert line.messages()[0].title == "bot: category refunds fell 100.0% → 0.0%"


async def test_a_noisy_model_pages_no_one_in_two_days(tmp_path):
    chance = random.Random(7)
    async with timeline(tmp_path, CASES) as line:
        line.server.answer = lambda prompt: "right" if chance.random() < 0.8 else "wrong"
        await line.approve()
        await line.advance(days=2)
        assert line.incidents() == []


async def test_baselining_new_cases_leaves_an_unrepaired_fall_open(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1", "q2")
        line.folder.write_cases(CASES + numbered_cases(1, start=50))
        await line.approve(only_new=True)
        await line.advance(hours=2)
        assert (line.states(), line.told()) == ([("drift", "open")], ["page"])
        line.broken = set()
        await line.advance(days=1)
        assert line.states() == [("drift", "resolved")]


async def test_a_fall_that_deepens_undoes_an_acknowledgement(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q1")
        await line.acknowledge()
        line.broken = {"q1", "q2", "q3", "q4"}
        await line.advance(hours=5)
        assert line.told()[-1] == "reminder"


async def test_switching_a_tier_off_is_told_and_closes_its_fall(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await fallen(line, "q8", "q9")
        await line.advance(days=1)
        line.folder.watch["schedule"] = {"full": None}
        await line.load()
        assert line.notices() == ["tier_stopped"]
        assert line.incidents()[0].resolution.startswith("closed unrepaired")


async def test_status_says_what_one_run_can_see_and_when_the_noise_is_known(tmp_path):
    def smoke():
        return status_json(line.status())["tiers"]["smoke"]["sensitivity"]

    async with timeline(tmp_path, CASES, schedule={"full": None}) as line:
        await line.approve()
        young = smoke()
        assert (young["noise"], young["runs_to_learn_noise"]) == (None, 10)
        await line.advance(hours=10)
        assert smoke()["noise"]["lower"] < smoke()["noise"]["upper"]
        assert smoke()["with_twice_the_cases"] < smoke()["smallest_fall"] < young["smallest_fall"]
        (tier,) = outlook_of(line.watcher.watch, effort=0.01).tiers
        assert (tier.history_runs, asdict(tier.sensitivity)) == (11, smoke())
        line.broken = {"q0"}
        await line.approve()
        await line.advance(hours=1)
        assert smoke()["noise"] is None


async def test_a_long_history_keeps_its_first_runs_and_those_since_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "HISTORY_RUNS", 2)
    monkeypatch.setattr(history, "REFERENCE_RUNS", 2)
    async with timeline(tmp_path, CASES, schedule={"full": None}) as line:
        await fallen(line, "q0")
        await line.advance(hours=4)
        with line.store.read() as session:
            every = [run.run_id for run in session.runs.history("bot", Tier.SMOKE, 99)]
            last = session.runs.latest("bot", Tier.SMOKE)
            latest = history.runs_until(session, last)
            _, held = state_and_history(session, line.watcher.watch, last, latest)
        assert [every.index(each) for each in held.run_ids] == [0, 1, 4, 5, 7, 8]


async def test_a_resolved_incident_shows_the_cases_that_were_repaired_first_too(tmp_path):
    def listed():
        finding = line.incidents()[0].finding
        return [{each.case_id for each in part} for part in (finding.cases, finding.samples)]

    async with timeline(tmp_path, numbered_cases(6, smoke=6), schedule={"full": None}) as line:
        await line.approve()
        for broken, hours in (({"q0", "q1"}, 1), ({"q1"}, 3)):
            line.broken = broken
            await line.advance(hours=hours)
            assert listed() == [broken, broken]
        line.broken = set()
        await line.advance(hours=2)
        assert (line.states(), listed()) == ([("drift", "resolved")], [{"q0", "q1"}] * 2)
