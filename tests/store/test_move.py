"""`store move`: all history arrives, or none does."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import Boolean, Double, Integer, LargeBinary, select

from driftwatch.records.faults import StoreError, UserError
from driftwatch.store.columns import Json, Moment
from driftwatch.store.database import Store
from driftwatch.store.move import move
from driftwatch.store.schema import metadata
from tests.store.samples import HOUR, NOON, add_result, attempt, incident, message
from tests.support.projects import Folder, numbered_cases

AWKWARD = "nul \0, half a pair \ud83d, \uffff0041, %s and 🙂"


def value_for(column, number):
    if column.foreign_keys:
        return number
    values = {
        Boolean: number == 1,
        Integer: number,
        Double: (0.1 + 0.2, -0.0)[number % 2],
        LargeBinary: bytes(range(256)),
        Moment: NOON + timedelta(microseconds=number),
        Json: {"text": AWKWARD, "none": None, "large": 2**70},
    }
    kinds = (value for kind, value in values.items() if isinstance(column.type, kind))
    return next(kinds, f"{'Ba'[number % 2]} {number}")


def fill_every_table(address, root):
    """From the schema, so that a new table is covered. The second row has every null it may."""
    with Store(address, root) as store, store.transaction(write=True) as connection:
        for table in metadata.sorted_tables:
            for number in (1, 40):
                given = (c for c in table.columns if number == 1 or not c.nullable)
                connection.execute(table.insert(), {c.name: value_for(c, number) for c in given})


def content(address, root):
    with Store(address, root) as store, store.transaction(write=False) as connection:
        return {
            table.name: sorted(map(tuple, connection.execute(select(table))), key=repr)
            for table in metadata.sorted_tables
        }


def moved(source, destination, root, on_progress=lambda *_: None):
    return move(source, destination, root, on_progress)


@pytest.fixture
def old(tmp_path):
    fill_every_table("sqlite:///old.db", tmp_path)
    return "sqlite:///old.db"


def test_every_table_goes_to_postgresql_and_back(old, database, tmp_path):
    before = content(old, tmp_path)
    assert moved(old, database, tmp_path).rows == dict.fromkeys(metadata.tables, 2)
    assert moved(database, "sqlite:///back.db", tmp_path).rows == dict.fromkeys(metadata.tables, 2)
    for address in (old, database, "sqlite:///back.db"):
        assert content(address, tmp_path) == before


def test_new_rows_follow_the_moved_ones(old, database, tmp_path):
    moved(old, database, tmp_path)
    with Store(database, tmp_path) as store, store.transaction(write=True) as connection:
        for table in metadata.sorted_tables:
            if (key := table.autoincrement_column) is not None:
                row = {c.name: 1 if c.foreign_keys else value_for(c, 3) for c in table.columns}
                del row[key.name]
                assert connection.scalar(table.insert().returning(key), row) == 41, table.name


def test_the_command_counts_what_it_moved_and_shows_no_password(database, tmp_path):
    project = Folder(tmp_path, SimpleNamespace(url="http://127.0.0.1:1"), numbered_cases(1))
    project.env["DRIFTWATCH_STORE"] = "sqlite:///old.db"
    with Store("sqlite:///old.db", tmp_path) as store, store.write() as session:
        runs = [add_result(session, NOON + n * HOUR, AWKWARD) for n in range(3)]
        opened = session.incidents.add(incident())
        session.outbox.add("slack", message(), opened.id)
    done = project.run("store", "move", database)
    assert "verified" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
    again = project.json("store", "move", database)
    assert (again["rows"]["runs"], again["rows"]["outbox"], again["already_there"]) == (3, 1, True)
    assert "hunter2" not in str(again)
    with Store(database, tmp_path) as store, store.read() as session:
        assert session.runs.recent()[::-1] == runs
        assert list(session.attempts.of_run(runs[0].id)) == [attempt(AWKWARD)]
        assert session.incidents.open() == [opened]
        assert [entry.message for entry in session.outbox.heads()] == [message()]


def test_an_interrupted_move_leaves_nothing_and_can_be_run_again(old, address, tmp_path):
    def interrupt(table, *_):
        if table == metadata.sorted_tables[-1].name:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        moved(old, address, tmp_path, interrupt)
    assert not any(content(address, tmp_path).values())
    assert not moved(old, address, tmp_path).already_there
    assert content(address, tmp_path) == content(old, tmp_path)


def test_a_copy_that_reads_back_changed_is_not_committed(old, tmp_path):
    with Store("sqlite:///new.db", tmp_path) as store, store.transaction(write=True) as connection:
        connection.exec_driver_sql(
            "CREATE TRIGGER spoil AFTER INSERT ON attempts BEGIN UPDATE attempts SET calls = 7; END"
        )
    with pytest.raises(StoreError, match=r"`attempts` .* did not read back"):
        moved(old, "sqlite:///new.db", tmp_path)
    assert not any(content("sqlite:///new.db", tmp_path).values())


def test_a_destination_with_history_is_left_alone(old, address, tmp_path):
    with Store(address, tmp_path) as store, store.write() as session:
        add_result(session)
    before = content(address, tmp_path)
    with pytest.raises(UserError, match="already holds other history"):
        moved(old, address, tmp_path)
    assert content(address, tmp_path) == before


def test_a_destination_that_was_only_validated_counts_as_empty(old, address, tmp_path):
    with Store(address, tmp_path) as store, store.write() as session:
        session.prove_writable(NOON)
    moved(old, address, tmp_path)
    assert content(address, tmp_path) == content(old, tmp_path)


def test_a_store_that_a_daemon_holds_is_not_moved_from_or_to(old, address, tmp_path):
    fill_every_table(address, tmp_path)
    with Store(address, tmp_path) as held:
        held.hold_for_daemon()
        for source, destination in ((address, "sqlite:///new.db"), (old, address)):
            with pytest.raises(UserError, match="stop every `serve`"):
                moved(source, destination, tmp_path)
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    ("source", "destination", "problem"),
    [
        ("sqlite:///typo.db", "sqlite:///new.db", "there is no store"),
        ("sqlite:///old.db", "sqlite:///./old.db", "is the store in use"),
        ("sqlite:///old.db", "new.db", "the destination is not a database address"),
        ("sqlite:///old.db", "postgresql://me:hunter2@x@127.0.0.1/db", "more than one @"),
    ],
)
def test_a_wrong_address_is_refused_and_makes_no_store(old, tmp_path, source, destination, problem):
    with pytest.raises(UserError, match=problem) as refusal:
        moved(source, destination, tmp_path)
    assert "hunter2" not in str(refusal.value)
    assert [file.name for file in tmp_path.glob("*.db")] == ["old.db"]
