import json
from collections import defaultdict
from datetime import timedelta
from itertools import count

import pytest
from aiohttp import web

from driftwatch.app.commands import deploys, incidents
from driftwatch.app.compare.run import Options, compare
from driftwatch.monitors.judge import labelling, sampling
from driftwatch.monitors.replies.memory import TRACKED
from driftwatch.monitors.replies.state import history
from driftwatch.notify.slack_blocks import as_text, payload
from driftwatch.notify.webhook import document
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.store.memory import Key
from driftwatch.suites.labels import Label, Labels
from driftwatch.web.metrics import exposition
from tests.support.chat_server import ChatServer, completion
from tests.support.timeline import START, timeline
from tests.support.voices import WORDS, voice
from tests.web.site import site

NIGHTLY = {"schedule": {"digest": None, "recheck": None}, "drift": {"remind_every": "30d"}}


def cases(number=6, **fields):
    return [
        {"case_id": f"q{n}", "input": f"q{n}", "checks": [{"contains": "right"}], **fields}
        for n in range(number)
    ]


def speaking(name):
    said = voice(name)
    return lambda prompt: f"right {said(prompt)}"


@pytest.fixture
async def fresh(tmp_path):
    async with timeline(tmp_path, cases(), **NIGHTLY) as line:
        line.server.answer = speaking("a")
        yield line


@pytest.fixture
async def line(fresh):
    await fresh.approve()
    return fresh


async def swap(line, name, days=1):
    line.server.answer = speaking(name)
    await line.advance(days=days)


def gauge(line, role="target"):
    text = line.read(lambda session: exposition(session, {"bot": []}, line.now)).decode()
    start = f'driftwatch_replies_changed{{role="{role}",watch="bot"}} '
    return next((float(row.split()[-1]) for row in text.splitlines() if start in row), None)


def facts(message):
    return {fact.label: fact.text for fact in message.facts}


async def test_unchanged_model_costs_no_extra_call(line):
    line.server.requests.clear()
    await line.advance(days=7)
    assert len(line.server.requests) == 7 * 6 * 3
    assert (line.notices(), gauge(line)) == ([], 0)
    assert line.status().replies[0].in_words == "no change in 6 cases"


async def test_swap_is_one_notice_with_its_onset_and_pairs_and_clears_on_return(line):
    await swap(line, "b", days=3)
    [notice] = line.messages("notice")
    assert (notice.code, line.incidents(), gauge(line)) == ("replies_changed", [], 1)
    assert facts(notice)["Since"] == "2026-03-04 02:00 UTC"
    assert facts(notice)["Config"] == "unchanged"
    assert "Recalibration" not in facts(notice)
    shown = as_text(payload(notice))
    assert (shown.count(", before:"), shown.count(", now:")) == (3, 3)
    assert len(document(notice)["more_samples"]) == 2
    hidden = json.dumps([payload(notice, (), False), document(notice, False)])
    assert "Came" in shown
    assert not any(word in hidden for word in ("right", *WORDS))
    change = json.loads(line.folder.run("replies", "show", "--json").stdout)["replies"]["target"]
    assert change["changed"]
    assert change["change"]["examples"][0]["after"] == notice.sample.after

    await swap(line, "a", days=2)
    assert (gauge(line), line.notices()) == (0, ["replies_changed"])
    events = line.read(lambda session: history(session, "bot", START))
    assert [event.kind for event in events] == ["replies changed", "replies restored"]


async def test_change_that_fresh_attempts_do_not_show_is_not_reported(line):
    calls, old, new = count(), speaking("a"), speaking("b")
    line.server.answer = lambda prompt: (new if next(calls) < 18 else old)(prompt)
    await line.advance(days=2)
    assert next(calls) > 2 * 18
    assert (line.notices(), gauge(line)) == ([], 0)


async def test_edited_prompt_is_named(line):
    line.folder.watch["target"]["system"] = "Be brief."
    line.server.answer = speaking("b")
    await line.load()
    await line.advance(days=1)
    assert facts(line.messages("notice")[-1])["Config"] == "changed: prompt edited"
    assert line.status().state == "at_baseline"


async def test_a_swap_after_a_harmless_edit_is_not_ours_and_no_later_deploy_excuses_it(line):
    line.folder.watch["versions"] = {"release": "r1"}
    await line.load()
    await swap(line, "b")
    assert facts(line.messages("notice")[-1])["Config"] == "unchanged"
    assert line.status().state == "replies_changed"
    line.folder.watch["versions"], line.server.answer = {"release": "r2"}, speaking("c")
    await line.load()
    await line.advance(days=1)
    assert line.status().state == "replies_changed"
    await line.watcher.transact(lambda tx: incidents.accept_replies(tx, None, "lead", "fine"))
    assert line.status().state == "at_baseline"


async def test_a_deploy_that_kept_the_model_does_not_excuse_a_later_swap(fresh):
    fresh.folder.write_cases([{**cases()[0], "smoke": True}, *cases()[1:]])
    await fresh.approve()
    fresh.now += timedelta(minutes=1)
    await fresh.watcher.transact(lambda tx: deploys.record(tx, "r1"))
    await fresh.advance(minutes=1)
    fresh.now += timedelta(minutes=1)
    fresh.server.model, fresh.server.answer = "stand-in-2", speaking("b")
    await fresh.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
    await fresh.work()
    await fresh.advance(minutes=5)
    assert fresh.status().state == "replies_changed"


async def test_new_name_with_new_replies_is_one_notice_and_a_later_swap_another(line):
    line.server.model = "stand-in-2"
    await swap(line, "b", days=3)
    assert (line.notices(), gauge(line)) == (["model_changed"], 1)
    await swap(line, "c")
    assert line.notices() == ["model_changed", "replies_changed"]


async def test_new_name_does_not_hide_a_swap_that_comes_later(line):
    line.server.model = "stand-in-2"
    await line.advance(days=1)
    await swap(line, "b")
    assert line.notices() == ["model_changed", "replies_changed"]


async def test_fall_in_the_same_run_names_the_change(line):
    line.server.answer = voice("b")
    await line.advance(days=1)
    [page] = line.messages("page")
    assert facts(page)["What moved"].startswith("target. The target's replies changed on")


async def test_fall_of_one_case_is_no_change_of_replies(line):
    usual = speaking("a")
    line.server.answer = lambda prompt: "wrong" if prompt == "q0" else usual(prompt)
    await line.advance(days=2)
    assert (line.told()[0], line.notices()) == ("page", [])


async def test_accepted_replies_become_the_reference(line):
    with pytest.raises(UserError, match="nothing to accept"):
        await line.watcher.transact(lambda tx: incidents.accept_replies(tx, None, "ana", "planned"))
    await swap(line, "b")
    assert line.messages("notice")[0].sample.after in line.folder.run("replies", "show").stdout
    line.folder.run("replies", "accept", "--approved-by", "ana", "--reason", "planned")
    await line.advance(days=2)
    assert (gauge(line), line.notices()) == (0, ["replies_changed"])
    await swap(line, "a")
    assert (gauge(line), line.notices()) == (1, ["replies_changed"] * 2)


async def test_page_marks_the_change_shows_the_pairs_and_accepts_it(line):
    await swap(line, "b")
    async with site(line) as pages:
        page, path = await pages.text("/watches/bot"), "/watches/bot/replies/accept"
        assert "replies changed, 2026-03-04 02:00 UTC" in page
        assert line.messages("notice")[0].sample.after in page
        form = {"name": "ana", "reason": "planned", "role": "target"}
        for wrong in ({"reason": " "}, {"role": "judge"}, {"role": "other"}):
            assert 400 <= (await pages.ask("POST", path, data=form | wrong)).status < 500
        assert (await pages.ask("POST", path, data=form)).status == 303
        assert "accepted by ana: planned" in await pages.text("/watches/bot")
    assert gauge(line) == 0


async def test_holdout_replies_are_never_part_of_the_reference(fresh):
    fresh.folder.watch["holdout"] = {"dir": "holdout"}
    fresh.folder.save()
    sealed = [{**case, "case_id": f"s{n}", "input": f"s{n}"} for n, case in enumerate(cases())]
    fresh.folder.write_cases(sealed, "clear.jsonl")
    fresh.folder.run("holdout", "keygen")
    fresh.folder.run("holdout", "seal", "clear.jsonl")
    await fresh.approve()
    await fresh.advance(minutes=5)
    assert fresh.read(lambda session: session.runs.latest("bot", Tier.HOLDOUT)).measured
    tracked = fresh.read(lambda session: session.memory.get("bot", TRACKED.of("target")))
    assert set(tracked.known.approved) == {case["case_id"] for case in cases()}


async def test_whole_baseline_accepts_a_change_and_one_for_new_cases_does_not(line):
    await swap(line, "b")
    line.folder.write_cases(cases(7))
    await line.approve(only_new=True)
    assert gauge(line) == 1
    await line.approve()
    await line.advance(days=2)
    assert (gauge(line), line.notices()) == (0, ["replies_changed"])


async def test_paging_watch_pages_again_for_a_second_change_behind_the_first(fresh):
    line = fresh
    line.folder.watch["replies"] = {"page": True}
    await line.approve()
    await swap(line, "b")
    await line.acknowledge()
    await swap(line, "c", days=3)
    assert (line.told(), line.notices()) == (["page", "update", "page"], [])
    assert line.messages("page")[-1].title == "bot: the target's replies changed again"
    assert len(line.messages("page")[-1].more_samples) == 2
    await swap(line, "a")
    assert line.states() == [("replies", "resolved")]
    await swap(line, "b")
    await line.watcher.transact(lambda tx: incidents.accept(tx, 2, "ana", "planned"))
    await line.advance(days=1)
    assert (line.states(), gauge(line)) == ([("replies", "resolved")] * 2, 0)


async def test_errors_in_a_confirmation_page_no_one_and_the_next_run_tries_again(line):
    calls = count()
    line.server.raw = lambda _: web.Response(status=500) if 18 <= next(calls) < 36 else None
    await swap(line, "b")
    assert (line.messages(), line.notices()) == ([], [])
    assert "could not be checked" in line.status().replies[0].in_words
    await line.advance(days=1)
    assert (line.messages(), line.notices()) == ([], ["replies_changed"])
    assert not line.status().replies[0].unchecked


async def test_suspicion_that_the_budget_leaves_unchecked_shows_until_it_passes(line):
    line.folder.watch["budget"] = {"calls_per_day": 20}
    await line.load()
    await swap(line, "b")
    assert "could not be checked" in line.status().replies[0].in_words
    await swap(line, "a", days=5)
    assert line.status().replies[0].in_words == "no change in 6 cases"


async def test_reference_outlives_retention_and_a_restart(line):
    with line.store.write() as session:
        assert session.attempts.prune(line.now + timedelta(days=1), 100)
    await line.load()
    await swap(line, "b")
    assert line.messages("notice")[0].sample.before


async def test_baseline_from_elsewhere_takes_its_reference_from_the_first_runs(tmp_path, line):
    async with timeline(tmp_path / "other", cases(), **NIGHTLY) as other:
        path = line.watcher.watch.project.baseline_path("bot")
        other.folder.watch["baseline"] = str(path)
        other.server.answer = speaking("a")
        await other.load()
        assert "too few replies so far in 6 cases" in other.status().replies[0].in_words
        await other.advance(days=1)
        await swap(other, "b")
        assert other.notices() == ["host_changed", "replies_changed"]


async def test_store_with_runs_and_no_reference_sees_the_next_swap(fresh):
    """As one from a release that did not compare replies, with the baseline's replies pruned."""
    fresh.folder.watch["replies"] = False
    await fresh.approve()
    with fresh.store.write() as session:
        session.attempts.prune(fresh.now + timedelta(days=1), 100)
    await fresh.advance(days=2)
    assert (gauge(fresh), fresh.status().replies) == (None, ())
    fresh.folder.watch["replies"] = True
    await fresh.load()
    await swap(fresh, "b")
    assert fresh.notices() == ["replies_changed"]


def store_as_released(line):
    """The release kept other hashes, which cannot be read."""
    key = Key(TRACKED.of("target").name, dict)
    with line.store.write() as session:
        stored = session.memory.get("bot", key)
        known, case = stored["known"], {"anchors": [{"pairs": [7]}], "usual": [[1.0, None]]}
        known["approved"] = dict.fromkeys(known["approved"], case)
        if reported := known["reported"]:
            reported["reference"] = dict.fromkeys(reported["reference"], case)
        del stored["form"], stored["since"]
        session.memory.put("bot", key, stored)


@pytest.mark.parametrize("then", ["nothing", "accepted", "restored"])
async def test_released_reference_is_rebuilt_from_the_replies_that_it_stood_for(line, then):
    if then != "nothing":
        await swap(line, "b", days=2)
    if then == "accepted":
        await line.watcher.transact(lambda tx: incidents.accept_replies(tx, None, "ana", "fine"))
    if then == "restored":
        await swap(line, "a")
    told = len(line.notices())
    store_as_released(line)
    await line.load()
    assert line.status().replies[0].in_words == "no change in 6 cases"
    await line.advance(days=2)
    assert (len(line.notices()), gauge(line)) == (told, 0)
    await swap(line, "c")
    assert (len(line.notices()), gauge(line)) == (told + 1, 1)


async def test_change_that_the_release_reported_stands_until_the_old_replies_return(line):
    await swap(line, "b", days=2)
    store_as_released(line)
    await line.load()
    await line.advance(days=2)
    assert (line.notices(), gauge(line)) == (["replies_changed"], 1)
    await swap(line, "a")
    assert (line.notices(), gauge(line)) == (["replies_changed"], 0)


async def test_share_of_the_replies_is_the_headline(line):
    calls, old, new = defaultdict(count), speaking("a"), speaking("b")
    line.server.answer = lambda prompt: (old if next(calls[prompt]) % 3 else new)(prompt)
    await line.advance(days=2)
    [notice] = line.messages("notice")
    assert notice.title == "bot: about 33% of replies are unlike the usual ones"


async def test_baseline_of_three_repeats_is_enough(fresh):
    await fresh.approve(repeats=3)
    await swap(fresh, "b")
    assert fresh.notices() == ["replies_changed"]


async def test_cases_tagged_live_are_left_out(fresh):
    fresh.folder.write_cases(cases(tags=["live"]))
    await fresh.approve()
    await swap(fresh, "b")
    assert fresh.notices() == []
    assert not fresh.status().replies[0].can_see


async def test_short_replies_are_quiet_and_say_so(fresh):
    fresh.server.answer = lambda prompt: "right"
    await fresh.approve()
    await swap(fresh, "b")
    assert fresh.notices() == []
    assert "would not be seen: replies too short in 6" in fresh.status().replies[0].in_words


async def test_log_probabilities_show_a_swap_in_one_word_replies(fresh):
    chances = {"right": -0.1, "so": -2.4}

    def answer(request):
        body = completion("right")
        top = [{"token": token, "logprob": logprob} for token, logprob in chances.items()]
        body["choices"][0]["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
        return web.json_response(body)

    fresh.server.raw = answer
    await fresh.approve()
    await fresh.advance(days=1)
    chances.update(right=-0.4, so=-1.1)
    await fresh.advance(days=1)
    [notice] = fresh.messages("notice")
    assert "token probabilities changed in 6 of 6 cases" in facts(notice)["Confirmed"]


async def test_probes_see_what_short_replies_cannot_and_keep_to_the_budget(fresh):
    def serve(name):
        said = voice(name)
        fresh.server.answer = lambda prompt: "right" if len(prompt) < 4 else said(prompt)

    serve("a")
    fresh.folder.watch["replies"] = {"probes": 4}
    await fresh.approve()
    await fresh.advance(hours=1)
    fresh.server.requests.clear()
    await fresh.advance(days=1)
    assert len(fresh.server.requests) == 18 + 4
    serve("b")
    await fresh.advance(days=2)
    assert (fresh.notices(), gauge(fresh)) == (["replies_changed"], 1)
    serve("a")
    await fresh.advance(days=1)
    assert gauge(fresh) == 0

    fresh.folder.watch["budget"] = {"calls_per_day": 20}
    await fresh.load()
    fresh.server.requests.clear()
    await fresh.advance(days=1)
    assert len(fresh.server.requests) == 20


@pytest.fixture
async def judged(fresh):
    def judge_as(name):
        said = voice(name)
        server.answer = lambda _: json.dumps({"ok": {"reason": said("why"), "verdict": "pass"}})

    with ChatServer() as server:
        rubric = {"version": "1", "criteria": {"ok": {"question": "Is it fine?"}}}
        (fresh.folder.root / "rubric.json").write_text(json.dumps(rubric))
        target = {"kind": "openai", "base_url": server.url, "model": "judge"}
        fresh.folder.watch["judge"] = {"target": target, "rubric": "rubric.json"}
        fresh.judge_as, fresh.judge = judge_as, server
        judge_as("a")
        await fresh.approve()
        yield fresh


async def test_swapped_judge_is_seen_in_its_reasons(judged):
    judged.judge_as("b")
    judged.server.requests.clear()
    await judged.advance(days=2)
    [notice] = judged.messages("notice")
    assert notice.title == "bot: the judge's replies changed"
    assert (gauge(judged), gauge(judged, "judge")) == (0, 1)
    assert len(judged.server.requests) == 2 * 18
    assert set(judged.status().calibration.due) == {"judge_replies"}
    judged.judge_as("a")
    await judged.advance(days=1)
    assert (gauge(judged, "judge"), judged.status().calibration.due) == (0, {})


async def test_swapped_target_flags_recalibration_and_does_not_blame_the_judge(judged):
    def reason(prompt):  # as a real judge's do, its reasons follow the reply
        reply = prompt[prompt.index("right ") :].splitlines()[0]
        return json.dumps({"ok": {"reason": reply, "verdict": "pass"}})

    judged.judge.answer = reason
    await judged.approve()
    await swap(judged, "b", days=3)
    [notice] = judged.messages("notice")
    assert "labelled" in facts(notice)["Recalibration"]
    assert (gauge(judged), gauge(judged, "judge")) == (1, 0)
    assert set(judged.status().calibration.due) == {"target_replies"}


async def test_labels_on_a_model_count_again_when_it_is_rolled_back_to(judged):
    async def label():
        watch = judged.watcher.watch
        with judged.store.write("bot") as session:
            drawn = sampling.choose(session, watch, 30, (), judged.now)
            given = [Label(item.id, "ok", True, "ana", judged.now) for item in drawn]
            labelling.hold(session, watch, Labels.of(drawn, given))
        await judged.load()

    def due():
        return "target_replies" in judged.status().calibration.due

    await judged.advance(days=2)
    await label()
    await swap(judged, "b", days=2)
    assert due()
    await judged.watcher.transact(lambda tx: incidents.accept_replies(tx, None, "ana", "planned"))
    await label()
    assert not due()
    await swap(judged, "a")
    assert facts(judged.messages("notice")[-1])["Like"] == "the replies before 2026-03-06 02:00 UTC"
    assert not due()
    await swap(judged, "c")
    assert judged.status().calibration.needs("target_replies").startswith("0 of ")


async def test_baseline_that_adds_many_cases_does_not_accept_a_change(line):
    await swap(line, "b")
    line.folder.write_cases(cases(14))
    await line.approve(only_new=True)
    await line.advance(days=2)
    assert (gauge(line), line.notices()) == (1, ["replies_changed"])


async def test_every_swap_is_reported_however_many_came_before(fresh):
    fresh.folder.watch["replies"] = {"page": True}
    await fresh.approve()
    for name in "bcde":
        await swap(fresh, name)
    assert (fresh.told(), fresh.states()) == (["page"] * 4, [("replies", "open")])
    assert "`live`" in facts(fresh.messages("page")[-1])["If they hold live data"]


async def test_probes_are_asked_while_some_cases_only_err(fresh):
    def serve(name):
        said = voice(name)
        fresh.server.answer = lambda prompt: "right" if len(prompt) < 4 else said(prompt)

    async def refusing(request):
        prompt = (await request.json())["messages"][-1]["content"]
        if prompt in ("q0", "q1"):
            return web.Response(status=400)
        return web.json_response(completion(fresh.server.answer(prompt)))

    serve("a")
    fresh.folder.watch["replies"] = {"probes": 4}
    await fresh.approve()
    await fresh.advance(hours=1)
    fresh.server.raw = refusing
    serve("b")
    await fresh.advance(days=2)
    assert gauge(fresh) == 1


async def test_labels_on_a_candidates_replies_do_not_count_for_the_targets_new_ones(judged):
    await swap(judged, "b")
    said = speaking("c")
    with ChatServer(said) as other:
        other.model = "another"
        target = {"kind": "openai", "base_url": other.url, "model": "another"}
        judged.folder.watch["candidates"] = {"next": target}
        await judged.load()
        found = await compare(judged.watcher.context, Options(repeats=5))
    watch, waiting = judged.watcher.watch, found.candidates[0].to_label
    assert len(waiting) >= 20
    with judged.store.write("bot") as session:
        given = [Label(item, "ok", True, "ana", judged.now) for item in waiting]
        labelling.hold(session, watch, Labels.of((), given))
    await judged.load()
    assert judged.status().calibration.needs("target_replies").startswith("0 of ")
    assert "target_replies" in judged.status().calibration.due
