import asyncio
import json
import threading
from contextlib import suppress
from datetime import timedelta

import pytest

from driftwatch.app.reconciler import Reconciler
from driftwatch.app.reports.status import status_json
from driftwatch.engine.observations import RepliesChanged
from driftwatch.monitors.judge import labelling
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Finding
from driftwatch.web.metrics import exposition
from tests.support import judges
from tests.support.chat_server import ChatServer
from tests.support.projects import numbered_cases, wait_for
from tests.support.timeline import START, timeline

LABELS = judges.some_labels(START - timedelta(days=1))


@pytest.fixture
async def line(tmp_path):
    with ChatServer(judges.FAIR, "judge-1") as judge:
        settings = judges.judge_settings(tmp_path, judge)
        judges.write_labels(tmp_path, LABELS)
        async with timeline(tmp_path, judges.judged_cases(4), judge=settings, repeats=2) as line:
            line.judge = judge
            await line.approve(5)
            await line.work()
            yield line


def due(line):
    return set(line.status().calibration.due)


def notice(line, code):
    (found,) = (each for each in line.messages("notice") if each.code == code)
    return found


def metrics(line):
    return line.read(lambda session: exposition(session, {"bot": []}, line.now)).decode()


async def test_judge_turned_harsh_under_its_old_name_is_the_cause(line):
    line.judge.answer = judges.HARSH
    await line.advance(days=1)
    (incident,) = line.incidents()
    assert (incident.kind, incident.finding.cause) == ("drift", "judge")
    assert due(line) == {"disagrees"}  # without waiting for Sunday


async def test_worse_target_is_the_cause_where_the_judge_held(line):
    line.broken = {"q0", "q1", "q2"}
    await line.advance(days=1)
    assert [each.finding.cause for each in line.incidents()] == ["target"]
    assert not due(line)


async def test_weekly_recheck_catches_a_judge_turned_lenient(line):
    assert 'judge_recalibration_due{watch="bot"} 0.0' in metrics(line)
    line.judge.answer = judges.LENIENT
    await line.advance(days=4)
    assert not due(line)
    await line.advance(days=2)
    assert not line.incidents()
    told = notice(line, "recalibration_due")
    assert told.facts[0].text == "100.0% → 75.0%"
    assert 'judge_recalibration_due{watch="bot"} 1.0' in metrics(line)
    assert 'judge_agreement_ratio{criterion="correct",watch="bot"} 0.75' in metrics(line)
    assert 'judge_kappa{criterion="correct",watch="bot"} 0.0' in metrics(line)
    assert "recalibration due" in line.status().tiers[0].in_words
    assert "recalibration is due" in line.messages("digest")[-1].title


async def test_new_judge_that_still_agrees_clears_the_flag_by_itself(line):
    line.judge.model = "judge-2"
    await line.advance(days=1)
    assert line.notices() == ["model_changed", "judge_rechecked"]
    assert not due(line)


async def test_new_rubric_that_disagrees_keeps_the_flag(line):
    line.judge.answer = judges.LENIENT
    (line.folder.root / "rubric.json").write_text(json.dumps({**judges.RUBRIC, "version": "2"}))
    await line.load()
    assert due(line) == {"judge_setup", "disagrees"}


async def test_new_target_wants_labels_on_its_own_replies(line):
    line.server.model = "stand-in-2"
    await line.advance(days=1)
    await line.approve(5)
    await line.advance(days=5)
    assert due(line) == {"target_model"}  # neither a baseline nor a recheck clears it
    assert notice(line, "model_changed").command == "driftwatch calibrate sample"
    assert "recalibration_due" not in line.notices()
    fresh = judges.some_labels(line.now, models=("stand-in-2",))
    judges.write_labels(line.folder.root, LABELS.joined(fresh))
    calls = len(line.judge.requests)
    await line.load()
    assert not due(line)
    assert len(line.judge.requests) - calls == len(fresh.items)


async def test_flag_rises_after_ninety_days_and_one_label_does_not_clear_it(line):
    line.now += timedelta(days=88)
    await line.work()
    assert not due(line)
    line.now += timedelta(days=2)
    for passes, expected in ((1, {"age"}), (20, set())):
        fresh = judges.some_labels(line.now, passes, 0)
        judges.write_labels(line.folder.root, LABELS.joined(fresh))
        await line.load()
        assert due(line) == expected


async def test_with_no_judge_a_new_model_raises_the_flag_and_a_baseline_clears_it(tmp_path):
    async with timeline(tmp_path, numbered_cases(3)) as line:
        await line.approve(3)
        line.server.model = "stand-in-2"
        await line.advance(days=1)
        assert due(line) == {"target_model"}
        await line.approve(3)
        await line.advance(days=1)
        assert not due(line)


async def test_outage_of_the_judge_changes_no_standing(line):
    line.now += timedelta(days=5)
    line.judge.status = 500
    await line.advance(hours=4)
    state = line.status().calibration
    assert state.measured.trusted
    assert not state.due
    assert line.notices().count("recheck_failed") == 1
    line.judge.status = 200
    await line.advance(hours=8)
    assert line.status().calibration.measured.at > state.measured.at


async def test_recheck_is_made_once_and_holds_no_lock(line):
    line.now += timedelta(days=5)
    await line.watcher.tick()
    (pending,) = line.read(lambda session: session.confirmations.pending())
    calls, go = len(line.judge.requests), threading.Event()

    async def slowly(prompt):
        await asyncio.to_thread(go.wait, 30)
        return judges.FAIR(prompt)

    line.judge.answer = slowly
    first = asyncio.create_task(line.watcher.confirm(pending))
    await asyncio.to_thread(wait_for, lambda: len(line.judge.requests) > calls)
    await line.watcher.tick()
    assert not await line.watcher.confirm(pending)
    assert len(line.judge.requests) - calls <= 8
    go.set()
    assert await first
    assert len(line.judge.requests) - calls == len(LABELS.items)
    assert not line.read(lambda session: session.confirmations.pending())


async def test_required_trust_makes_a_lenient_judge_blind_and_not_green(line):
    line.folder.watch["judge"]["require_trusted"] = True
    await line.load()
    await line.advance(days=1)
    assert line.status().state == "at_baseline"
    line.judge.answer = judges.LENIENT
    await line.advance(days=6)
    assert line.states() == [("blind", "open")]
    assert line.status().tiers[0].last.reasons[0].code == "judge_untrusted"


async def test_labels_held_in_the_store_count_until_the_file_has_them(line):
    watch, path = line.watcher.watch, line.folder.root / "labels" / "bot.jsonl"
    before = path.read_bytes()
    with line.store.write("bot") as session:
        labelling.hold(session, watch, labelling.draw_sample(session, watch, 20, line.now))
        prompt = labelling.unlabelled(watch, labelling.load(session, watch), "first")[0]
        labelling.record(session, watch, prompt.item, "correct", False, "first", line.now)
    await line.work()
    await line.work()
    assert path.read_bytes() == before
    state = line.status().calibration
    assert (state.held, state.measured.agreement) == (1, {"correct": 24 / 25})
    path.write_bytes(line.read(lambda session: labelling.download(session, watch)))
    await line.load()
    assert line.status().calibration.held == 0


async def test_bad_labels_file_is_told_once_and_stops_no_run(line):
    (line.folder.root / "labels" / "bot.jsonl").write_text("<<<<<<< HEAD\n")
    await line.load()
    await line.load()
    await line.advance(days=1)
    assert "a merge is unfinished" in notice(line, "labels_unreadable").cases[0]
    assert line.status().state == "at_baseline"


def reasons(line):
    return {each["code"]: each for each in status_json(line.status())["calibration"]["reasons"]}


async def label(line, count, passed=True):
    """Draw a sample, and label so many of the replies that wait, as the browser does."""
    watch = line.watcher.watch
    with line.store.write("bot") as session:
        with suppress(UserError):  # all were drawn before
            labelling.hold(session, watch, labelling.draw_sample(session, watch, 20, line.now))
        for prompt in labelling.unlabelled(watch, labelling.load(session, watch), "first")[:count]:
            labelling.record(session, watch, prompt.item, "correct", passed, "first", line.now)
    await line.work()
    await line.work()


async def run(line):
    line.now += timedelta(minutes=1)
    await line.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
    await line.work()
    await line.work()


async def test_rollback_lowers_the_flag_and_the_new_model_raises_it_again(line):
    for model, expected in (
        ("stand-in-2", {"target_model"}),
        (line.server.model, set()),
        ("stand-in-2", {"target_model"}),
    ):
        line.server.model = model
        await run(line)
        assert due(line) == expected
    assert line.notices().count("recalibration_due") <= 1


async def test_undoing_a_change_of_judge_or_rubric_lowers_the_flag(line):
    line.judge.model, line.judge.answer = "judge-2", judges.LENIENT
    await run(line)
    assert due(line) == {"judge_model", "disagrees"}
    line.judge.model, line.judge.answer = "judge-1", judges.FAIR
    await run(line)
    assert not due(line)
    line.judge.status = 500  # so that no recheck can clear it
    for version, expected in (("2", {"judge_setup"}), ("1", set())):
        rubric = json.dumps({**judges.RUBRIC, "version": version})
        (line.folder.root / "rubric.json").write_text(rubric)
        await line.load(work=False)
        assert due(line) == expected


async def test_small_suite_is_asked_only_for_the_labels_that_it_can_give(line):
    line.server.model = "stand-in-2"
    await run(line)
    assert any("0 of 4 labelled" in str(each.facts) for each in line.messages("notice"))
    await label(line, 3)
    assert "(3 of 4 labelled)" in line.status().calibration.in_words
    assert reasons(line)["target_model"]["labels"] == {"labelled": 3, "needed": 4}
    await label(line, 1)
    assert not due(line)


async def test_few_labels_clear_nothing_where_the_judge_disagrees_with_them(line):
    line.server.model = "stand-in-2"
    await run(line)
    await label(line, 3)
    await label(line, 1, passed=False)
    assert "judge agrees" in reasons(line)["target_model"]["needs"]


async def test_replies_that_are_already_labelled_count_for_a_new_model(line):
    await label(line, 4)
    line.server.model = "stand-in-2"
    await run(line)
    assert not due(line)


async def test_small_suite_with_no_labelled_fail_can_clear_a_new_judge_and_old_labels(line):
    (line.folder.root / "labels" / "bot.jsonl").unlink()
    line.judge.model = "judge-2"
    line.now += timedelta(days=91)
    await run(line)
    assert [each["needs"] for each in reasons(line).values()] == ["0 of 4 labelled"] * 2
    await label(line, 4)
    assert not due(line)
    assert not line.status().calibration.measured.trusted


async def replies_changed(line, role, *, back=False):
    def tell(tx):
        reconciler = Reconciler(tx, line.watcher.watch)
        change = None if back else Finding("changed", line.now)
        reconciler.add([RepliesChanged(role, change, (line.server.model,))])
        reconciler.act()

    await line.watcher.transact(tell)


async def test_changed_replies_want_labels_from_after_the_change(line):
    async def change(text):
        line.server.answer = lambda prompt: text
        await run(line)
        await replies_changed(line, "target")

    await change("right, in other words")
    assert "0 of 4 labelled" in line.status().calibration.caveat
    await label(line, 4)
    assert not due(line)
    await change("right, put a third way")
    assert due(line) == {"target_replies"}
    await replies_changed(line, "target", back=True)
    assert not due(line)
    assert "recalibration_due" not in line.notices()


@pytest.mark.parametrize("role", ["target", "judge"])
async def test_a_move_to_another_host_raises_the_flag_and_a_move_back_lowers_it(line, role):
    watch = line.folder.watch
    target = watch["target"] if role == "target" else watch["judge"]["target"]
    before = target["base_url"]
    line.now += timedelta(minutes=1)
    target["base_url"] = before.replace("127.0.0.1", "localhost")
    await line.load(work=False)
    assert due(line) == {f"{role}_host"}
    notice = line.messages("notice")[-1]
    assert (notice.code, notice.facts[-1].label) == ("host_changed", "Recalibration")
    assert "recalibration_due" not in line.notices()
    target["base_url"] = before
    await line.load(work=False)
    assert not due(line)


async def test_changed_judge_replies_are_cleared_by_a_recheck(line):
    line.now += timedelta(minutes=1)
    await replies_changed(line, "judge")
    assert due(line) == {"judge_replies"}
    await line.work()
    assert not due(line)
