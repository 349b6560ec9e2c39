from datetime import timedelta

from driftwatch.app.daemon.upkeep import prune
from driftwatch.records.attempts import Outcome
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation
from driftwatch.store.baselines import SeenBaseline
from driftwatch.store.database import Store
from driftwatch.store.memory import Key
from tests.store.samples import HOUR, NOON, add_result, attempt, incident, running

DAY = timedelta(days=1)
LABELS = Key("labels", list[str])


def replies(store, run):
    with store.read() as session:
        return [each.reply and each.reply.text for each in session.attempts.of_run(run.id)]


async def test_old_text_goes_and_all_else_stays(store):
    with store.write() as session:
        old = [add_result(session, NOON + n * HOUR) for n in range(12)]
        recent = add_result(session, NOON + 20 * DAY)
        session.incidents.add(incident("a reply"))
        session.baselines.add("bot", SeenBaseline("digest", NOON, NOON, "{}"))
        session.pins.add("bot", "digest", [attempt()])
        session.memory.put("bot", LABELS, ["a reply"])

    def all_else():
        with store.read() as session:
            return (
                session.runs.recent(),
                session.runs.history("bot", Tier.FULL, 100),
                [(a.outcome, a.usage, a.identity) for a in session.attempts.of_run(old[0].id)],
                session.incidents.open(),
                session.baselines.history("bot"),
                session.pins.replies("bot", "digest", ["q0"], Outcome.FAIL, NOON + DAY),
                session.memory.get("bot", LABELS),
            )

    before = all_else()
    await prune(store, NOON + 21 * DAY, None)
    assert replies(store, old[0]) == ["a reply"]
    await prune(store, NOON + 21 * DAY, 10 * 86400)
    assert [replies(store, run) for run in old] == [[None]] * 12
    assert replies(store, recent) == ["a reply"]
    assert all(before)
    assert all_else() == before
    with store.read() as session:
        (bare,) = session.attempts.of_run(old[0].id)
    assert (bare.grade.reasons, bare.grade.checks[0].reason) == ((), "")


async def test_a_run_is_pruned_only_once_it_can_gain_no_more_attempts(store):
    with store.write() as session:
        asked, slow = add_result(session), running(NOON + HOUR)
        session.confirmations.add(Confirmation(0, "bot", "drift", NOON, Tier.FULL, asked.id))
        session.runs.add(slow)
        session.attempts.add(slow.id, [attempt()])
    await prune(store, NOON + DAY, 1)
    assert replies(store, asked) == replies(store, slow) == ["a reply"]
    with store.write() as session:
        session.confirmations.settle(*session.confirmations.pending(), "not_reproduced")
        session.runs.interrupt(slow)
    await prune(store, NOON + DAY, 1)
    assert replies(store, asked) == replies(store, slow) == [None]


async def test_pruned_text_leaves_the_sqlite_file(tmp_path):
    file = tmp_path / "store.db"
    with Store("sqlite:///store.db", tmp_path) as store, store.write() as session:
        add_result(session, text="private words " * 1000)
    assert b"private words" in file.read_bytes()
    with Store("sqlite:///store.db", tmp_path) as store:
        await prune(store, NOON + DAY, 1)
    assert b"private words" not in file.read_bytes()
