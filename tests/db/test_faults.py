"""A data folder or database that cannot be used gives one line, with the cause and the fix."""

import os
import shutil
import socket
import sqlite3
import tempfile
from pathlib import Path

import pytest

from evenhand.core.audits import datasets
from evenhand.core.errors import InputError
from evenhand.core.spec import ReadOptions
from evenhand.db.engine import erase_deleted
from tests.support.audits import audit_file, invoke

NOBODY = 65534


def complaint(exit_code=1):
    [line] = invoke("datasets", exit_code=exit_code).stderr.splitlines()
    return line


@pytest.mark.parametrize("intact", [0, 4096])
def test_a_damaged_database(home, tmp_path, monkeypatch, intact):
    datasets.store(b"text,label\nFine.,a\n", "small.csv", ReadOptions())
    erase_deleted()
    whole = (home / "evenhand.db").read_bytes()
    damaged = tmp_path / "evenhand.db"
    damaged.write_bytes(content := whole[:intact].ljust(len(whole), b"\x55"))
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path))
    assert f"{damaged} is damaged" in complaint()
    assert "backup" in complaint()
    assert damaged.read_bytes() == content


def test_a_read_only_data_folder(monkeypatch):
    datasets.every()  # imports what is needed, while that can still be read
    folder = Path(tempfile.mkdtemp())  # unlike tmp_path, open to another user
    folder.chmod(0o555)
    monkeypatch.setenv("EVENHAND_HOME", str(folder))
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # root may write anywhere
    try:
        with pytest.raises(InputError, match=r"Permission denied\. Make it .* EVENHAND_HOME"):
            datasets.every()
    finally:
        os.seteuid(user)
        shutil.rmtree(folder)


def test_a_data_folder_of_no_such_user(monkeypatch):
    monkeypatch.setenv("EVENHAND_HOME", "~no-such-user/evenhand")
    assert "no such user" in complaint(exit_code=2)


def test_an_old_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    assert "has SQLite 3.34.1, and Evenhand needs 3.35" in complaint()


def test_a_team_database_that_is_down(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/db"
        monkeypatch.setenv("EVENHAND_DATABASE_URL", url)
        line = complaint()
    assert "Check that PostgreSQL is running" in line
    assert "hunter2" not in line


@pytest.mark.slow
def test_a_damaged_queue(home, tmp_path, server):
    home.mkdir(exist_ok=True)
    (home / "queue.db").write_bytes(b"\x55" * 8192)
    ran = invoke("run", audit_file(tmp_path, server.url, 4), exit_code=1)
    for said in (ran.stderr, invoke("worker", exit_code=1).stderr):
        assert "queue.db, is damaged. It holds no results, so delete it" in said
