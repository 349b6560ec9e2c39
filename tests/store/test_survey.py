"""Reading every watch at once gives what reading each alone gives, on both stores."""

from dataclasses import replace

from sqlalchemy import event

from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation, Ending
from driftwatch.records.runs import Deploy, RunProgress
from driftwatch.store.memory import Key
from tests.store.samples import HOUR, NOON, incident, message, result_of, running

NOTE = Key("note", str)


def fill(session, watch, remembered=True):
    if remembered:
        session.memory.put(watch, NOTE, watch)
    session.totals.add(watch, {("calls", watch): 2})
    for hour in range(4):
        run = running(NOON + hour * HOUR, watch=watch)
        session.runs.add(run)
        session.runs.keep_alive(run.id, NOON, RunProgress(9, hour, 0, None))
        session.runs.finish(result_of(run), {}) if hour == 1 else session.runs.interrupt(run)
        session.deploys.add(watch, Deploy(at=NOON - hour * HOUR, version=f"{watch} {hour}"))
        session.confirmations.add(Confirmation(0, watch, "drift", NOON, tier=Tier.FULL))
        closed = replace(incident(watch=watch), resolved_at=run.slot, ending=Ending.UNREPAIRED)
        session.incidents.add(closed if hour else incident(watch=watch))
        session.outbox.add("slack", replace(message(), watch=watch), None)
    for number, each in enumerate(session.confirmations.pending(watch)[:3]):
        session.confirmations.settle(each, f"outcome {number}")


def read(session, watch):
    return {
        "note": session.memory.get(watch, NOTE),
        "totals": session.totals.by_name(watch, ["calls"]),
        "latest": session.runs.latest(watch, Tier.FULL),
        "of another tier": session.runs.latest(watch, Tier.SMOKE),
        "unfinished": session.runs.unfinished(watch, Tier.FULL),
        "deploy": session.deploys.latest(watch),
        "pending": session.confirmations.pending(watch),
        "settled": session.confirmations.last_settled(watch, Tier.FULL, "drift"),
        "open": session.incidents.open(watch),
        "unrepaired": session.incidents.unrepaired(watch, NOON + 2 * HOUR),
        "backlog": session.outbox.backlog(watch),
    }


def test_each_watch_gets_its_own_and_a_further_one_costs_no_query(store):
    watches, queries = ["one", "two@eu", "empty", "never loaded"], []
    with store.write() as session:
        fill(session, "one")
        fill(session, "two@eu")
        fill(session, "never loaded", remembered=False)
        session.memory.put("empty", NOTE, "empty")
    event.listen(store.engine, "before_cursor_execute", lambda *given: queries.append(given[2]))
    with store.read() as session:
        survey = session.surveying()
        one, asked = read(survey, "one"), len(queries)
        read(survey, "two@eu")
        assert len(queries) == asked > 0
        assert [read(survey, name) for name in watches] == [read(session, name) for name in watches]
    assert one["latest"].slot == NOON + HOUR
    assert [progress for _, progress in one["unfinished"]] == [
        RunProgress(9, made, 0, None) for made in (3, 2)
    ]
    assert (one["deploy"].version, one["settled"].outcome) == ("one 0", "outcome 2")
    assert [len(one[name]) for name in ("pending", "open", "unrepaired")] == [1, 1, 2]
    assert one["backlog"][0].pending == 4

    with store.write() as session:
        session.memory.put("one", NOTE, "changed")
        session.runs.add(later := result_of(running(NOON + 9 * HOUR, watch="one")))
    with store.read() as session:
        again = read(session.surveying(), "one")
    assert (again["note"], again["latest"], again["unfinished"]) == ("changed", later, [])
