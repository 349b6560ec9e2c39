import os
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from driftwatch.records.faults import StoreError, UserError
from driftwatch.store.address import file_of, parse_address
from driftwatch.store.backup import back_up
from driftwatch.store.database import Store
from tests.store.samples import HOUR, NOON, add_result, attempt, incident
from tests.support.postgres import PASSWORD, program
from tests.support.projects import Folder, numbered_cases, wait_for


@pytest.fixture
def client_tools(database, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(program("pg_dump")).parent), prepend=os.pathsep)


def test_a_backup_taken_during_writes_restores_whole(store, address, tmp_path, request):
    if store.shared:
        request.getfixturevalue("client_tools")
    project = Folder(tmp_path / "project", SimpleNamespace(url="http://127.0.0.1:1"), [])
    project.write_cases(numbered_cases(1))
    project.env["DRIFTWATCH_STORE"] = address
    with store.write() as session:
        opened = session.incidents.add(incident())
    written, done = [], threading.Event()

    def keep_writing():
        while not done.wait(0.02):
            with store.write() as session:
                run = add_result(session, NOON + len(written) * HOUR, "nul \0")
            written.append(run)

    writer, file = threading.Thread(target=keep_writing), tmp_path / "copy"
    writer.start()
    try:
        before = list(wait_for(lambda: written))
        assert "hunter2" not in project.run("backup", file).stdout
    finally:
        done.set()
        writer.join()
    assert file.stat().st_mode & 0o777 == 0o600

    restored = f"sqlite:///{file}"
    if store.shared:
        restored = request.getfixturevalue("cluster").new_database()
        restore = ["--no-owner", "--single-transaction", "--dbname", restored, file]
        subprocess.run([program("pg_restore"), *restore], check=True)
    with Store(restored, tmp_path) as copy, copy.write() as session:
        runs = session.runs.recent()[::-1]
        assert runs == written[: max(len(runs), len(before))]
        for run in runs:
            assert list(session.attempts.of_run(run.id)) == [attempt("nul \0", at=run.started_at)]
        assert session.incidents.open() == [opened]
        assert session.incidents.add(incident(watch="other")).id > opened.id


def test_a_backup_overwrites_nothing(store, tmp_path):
    (tmp_path / "copy").write_text("precious")
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for name in ("copy", "link"):
        with pytest.raises(UserError, match="already exists"):
            back_up(store.url, tmp_path / name)
    assert (tmp_path / "copy").read_text() == "precious"
    with pytest.raises(UserError, match=r"cannot write .*No such file"):
        back_up(store.url, tmp_path / "missing" / "copy")


def test_a_store_that_is_not_there_is_not_made_and_backed_up_empty(tmp_path):
    with pytest.raises(UserError, match="there is no store"):
        back_up(parse_address("sqlite:///typo.db", tmp_path), tmp_path / "copy")
    assert list(tmp_path.iterdir()) == []


def test_an_empty_store_is_not_backed_up(address, tmp_path):
    url = parse_address(address, tmp_path)
    if file := file_of(url):
        file.parent.mkdir()
        file.touch()
    for _ in ("with no tables", "with empty ones"):
        with pytest.raises(UserError, match="is empty"):
            back_up(url, tmp_path / "copy")
        Store(address, tmp_path).close()
    assert not (tmp_path / "copy").exists()


def test_a_failed_dump_leaves_no_file_and_shows_no_password(database, client_tools, tmp_path):
    url = parse_address(database.replace("secret", "wrong"), tmp_path)
    with pytest.raises(StoreError, match="authentication failed") as refusal:
        back_up(url, tmp_path / "copy")
    assert "hunter2" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


def test_the_password_is_on_no_command_line(database, tmp_path, monkeypatch):
    with Store(database, tmp_path) as store, store.write() as session:
        add_result(session)
    wrapper = tmp_path / "pg_dump"
    wrapper.write_text(f'#!/bin/sh\necho "$@" > "$0.words"\nexec {program("pg_dump")} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    back_up(parse_address(database, tmp_path), tmp_path / "copy")
    words = (tmp_path / "pg_dump.words").read_text()
    assert "host='127.0.0.1'" in words
    assert PASSWORD[:7] not in words
