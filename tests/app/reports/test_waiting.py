"""What an incident waits for, and why a watch with none is not called at baseline."""

import json
from dataclasses import replace

from driftwatch.app.commands import incidents
from driftwatch.app.registry import incident_kinds, monitor_named
from driftwatch.app.reports.chat import watch_summary
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation
from tests.monitors.replies.test_monitor import NIGHTLY, cases, speaking, swap
from tests.monitors.signals.test_monitor import TOKENS, watching
from tests.support.chat_server import ChatServer
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline
from tests.support.voices import voice
from tests.web.site import fall, site


async def test_a_lucky_run_looks_repaired_until_fresh_attempts_say_otherwise(tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        assert str(line.status().waiting[1]).startswith(
            "waiting for a repair: the next run is full at 2026-03-05"
        )
        broken, line.broken = line.broken, set()
        await line.watcher.transact(lambda tx: incidents.recheck(tx, 1))
        await line.work()
        assert line.status().waiting[1].headline.startswith("looks repaired, confirming at")
        assert line.status().latest.verdict == "pass"
        line.broken = broken
        await line.advance(minutes=2)
        assert "fresh attempts did not end the incident" in line.status().waiting[1].detail
        assert line.status().latest.verdict == "fail"
        await line.advance(days=1)
        assert "looked repaired" not in str(line.status().waiting[1])

        await line.approve()
        assert line.incidents()[0].ending == "accepted"


def test_a_monitors_confirmations_are_found_by_its_kind_of_incident():
    assert all(monitor_named(kind).incident_kind.name == kind for kind in incident_kinds())


async def test_cases_closed_unrepaired_are_named_until_a_new_baseline(tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        line.folder.write_cases(numbered_cases(3, start=3))
        await line.load()
        await line.advance(days=7)
        digest = line.messages("digest")[-1]
        assert digest.title.startswith("bot: approved cases are missing")
        assert any("never seen to recover: q0, q1, q2" in fact.text for fact in digest.facts)
        await line.approve()
        assert line.status().state == "at_baseline"


async def test_an_inconclusive_suspicion_stands_until_a_run_reaches_the_baseline(tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await line.approve()
        run = line.status().latest
        with line.store.write() as session:
            settled = Confirmation(0, "bot", "drift", line.now, Tier.FULL, run.id)
            session.confirmations.add(replace(settled, outcome="inconclusive"))
        assert line.status().state == "suspected_fall"
        assert "not yet enough to page" in line.status().remarks[0]
        await line.advance(days=1)
        assert (line.status().state, line.status().remarks) == ("at_baseline", [])


async def recheck(line):
    await line.watcher.transact(lambda tx: incidents.recheck(tx, 1))
    await line.work()
    return line.status().waiting[1]


async def test_the_return_of_a_judges_replies_is_shown_as_being_confirmed(tmp_path):
    def judging(name):
        said = voice(name)
        return lambda _: json.dumps({"ok": {"reason": said("why"), "verdict": "pass"}})

    with ChatServer(judging("a")) as judge:
        rubric = {"version": "1", "criteria": {"ok": {"question": "Is it fine?"}}}
        (tmp_path / "rubric.json").write_text(json.dumps(rubric))
        target = {"kind": "openai", "base_url": judge.url, "model": "judge"}
        settings = {"judge": {"target": target, "rubric": "rubric.json"}, "replies": {"page": True}}
        async with timeline(tmp_path, cases(), **settings, **NIGHTLY) as line:
            line.server.answer = speaking("a")
            await line.approve()
            judge.answer = judging("b")
            await line.advance(days=1)
            assert [each.subject for each in line.incidents()] == ["judge"]
            judge.answer = judging("a")
            waiting = await recheck(line)
            assert waiting.headline.startswith("looks repaired, confirming at")
            assert waiting.detail == "fresh attempts will decide"
            async with site(line) as web:
                assert "suspicious" not in await web.text(f"/runs/{waiting.run_id}")
            await line.advance(minutes=2)
            assert line.incidents()[0].ending == "resolved"


async def test_a_signals_recovery_is_told_by_its_figure_and_not_by_the_pass_rate(tmp_path):
    async with watching(tmp_path) as line:
        line.tokens = 200
        await line.advance(days=1)
        line.tokens = 100
        waiting = await recheck(line)
        assert waiting.detail == f"the full run gave {TOKENS} 100, and fresh attempts will decide"


async def test_the_status_in_chat_tells_of_changed_replies(tmp_path):
    async with timeline(tmp_path, cases(), **NIGHTLY) as line:
        line.server.answer = speaking("a")
        await line.approve()
        await swap(line, "b")
        summary = line.read(lambda session: watch_summary(session, line.status(), line.now))
        assert "The target's replies: changed since 2026-03-04 02:00 UTC" in summary.lines
