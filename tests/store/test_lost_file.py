"""A SQLite file that is deleted or replaced while it is open.

A store in this process plays the daemon's side; app/daemon/test_outages.py has a real one.
"""

import shutil
import sqlite3
from contextlib import closing

import pytest

from driftwatch.records.faults import StoreError, StoreLostError, UserError
from driftwatch.store.backup import back_up
from driftwatch.store.database import Store
from tests.store.samples import HOUR, NOON, add_result

ADDRESS = "sqlite:///store/driftwatch.db"

ACCIDENTS = {
    "deleted": lambda file, backup: file.unlink(),
    "its folder deleted": lambda file, backup: shutil.rmtree(file.parent),
    "moved": lambda file, backup: file.rename(file.with_name("elsewhere.db")),
    "replaced by a backup": lambda file, backup: backup.replace(file),
    "its -wal deleted": lambda file, backup: file.with_name("driftwatch.db-wal").unlink(),
    "its -shm deleted": lambda file, backup: file.with_name("driftwatch.db-shm").unlink(),
}


@pytest.fixture
def held(tmp_path):
    """It has two runs, of which the first is in `backup.db`."""
    with Store(ADDRESS, tmp_path) as store:
        store.hold_for_daemon()
        with store.write() as session:
            add_result(session)
        back_up(store.url, tmp_path / "backup.db")
        with store.write() as session:
            add_result(session, NOON + HOUR)
        yield store


def count_runs(address, root):
    with Store(address, root) as store, store.read() as session:
        return len(session.runs.recent())


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_lost_file_is_noticed_and_its_history_is_rescued(held, tmp_path, accident):
    ACCIDENTS[accident](held.file, tmp_path / "backup.db")
    with pytest.raises(StoreLostError, match=r"driftwatch\.db\.rescued"), held.write():
        pytest.fail("a write began")
    rescued = held.rescue()
    for command in (lambda: Store(ADDRESS, tmp_path), lambda: back_up(held.url, tmp_path / "b")):
        with pytest.raises(UserError, match="its history was saved as"):
            command()
    held.close()
    rescued.replace(held.file)
    assert count_runs(ADDRESS, tmp_path) == 2


def test_the_file_that_took_its_place_is_not_harmed(held, tmp_path):
    (tmp_path / "backup.db").replace(held.file)
    with pytest.raises(StoreLostError, match="was replaced"):
        held.check()
    held.rescue().unlink()
    held.close()
    assert count_runs(ADDRESS, tmp_path) == 1


def test_a_commit_to_a_file_that_has_just_gone_is_a_failure(held):
    with pytest.raises(StoreLostError), held.write():
        held.file.unlink()


def test_no_store_is_made_before_the_daemon_has_noticed(held, tmp_path):
    held.file.unlink()
    with pytest.raises(UserError, match="a daemon still has it open"):
        Store(ADDRESS, tmp_path)
    assert not held.file.exists()


@pytest.mark.parametrize("emptied", [False, True])
def test_a_file_that_is_overwritten_in_place_is_noticed(held, tmp_path, emptied):
    held.file.write_bytes(b"" if emptied else (tmp_path / "backup.db").read_bytes())
    with pytest.raises(StoreLostError, match=r"was overwritten .* restore a backup"):
        held.check()
    assert held.rescue() is None
    with pytest.raises(UserError, match="has not been saved"):
        Store(ADDRESS, tmp_path)


def test_a_rescue_that_fails_can_be_tried_again(held):
    shutil.rmtree(held.file.parent)
    held.file.parent.touch()
    with pytest.raises(StoreLostError):
        held.check()
    with pytest.raises(StoreError, match="cannot save the history"):
        held.rescue()
    held.file.parent.unlink()
    with closing(sqlite3.connect(held.rescue())) as copy:
        assert copy.execute("SELECT count(*) FROM runs").fetchall() == [(2,)]


def test_a_store_deleted_after_the_daemon_stopped_starts_afresh_with_a_warning(
    held, tmp_path, caplog
):
    held.close()
    assert (count_runs(ADDRESS, tmp_path), caplog.text) == (2, "")
    held.file.unlink()
    assert count_runs(ADDRESS, tmp_path) == 0
    assert "is gone. Starting an empty one" in caplog.text
