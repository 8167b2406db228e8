"""Several workers on one PostgreSQL database."""

import os
import secrets
import subprocess

import psycopg
import pytest

from evenhand.core.audits import datasets, lifecycle, loading
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.db import predictions
from tests.support.audits import audit_file, start, wait_until
from tests.support.needs import require


@pytest.fixture
def team_database(monkeypatch):
    admin = require(os.environ.get("EVENHAND_TEST_POSTGRES"), "EVENHAND_TEST_POSTGRES is not set")
    name = f"evenhand_{secrets.token_hex(4)}"
    with psycopg.connect(admin, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("EVENHAND_DATABASE_URL", f"{admin.rpartition('/')[0]}/{name}")
        yield
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def machines(team_database, tmp_path, home, server):
    """Two workers that share nothing but the database. Each key shows who made a call."""
    processes = {
        key: start(
            "worker",
            f"--key-for={server.url}=MY_KEY",
            env=os.environ | {"EVENHAND_HOME": str(folder), "MY_KEY": key},
            stdout=subprocess.DEVNULL,
        )
        for key, folder in (("here", home), ("there", tmp_path / "other"))
    }
    for process in processes.values():
        assert any("is ready" in line for line in process.stderr)
    yield processes
    for process in processes.values():
        process.kill()
        process.wait()


def calls_by(server, key):
    return sum(call["headers"]["authorization"] == f"Bearer {key}" for call in server.calls)


def test_two_workers_share_an_audit_and_a_dead_ones_rows_are_finished(tmp_path, server, machines):
    server.latency = 0.1

    def submit(revision):
        model = {"concurrency": 2, "revision": revision}
        path = audit_file(tmp_path, server.url, 80, methods=["standard"], model=model)
        return lifecycle.submit(read_audit_file(path))

    shared = submit("first")
    wait_until(lambda: lifecycle.current(shared).status == "finished")
    assert predictions.counts(shared) == {"standard": 80}
    assert calls_by(server, "here") + calls_by(server, "there") == 80
    assert min(calls_by(server, "here"), calls_by(server, "there")) > 0

    server.received.clear()
    orphaned = submit("second")
    wait_until(lambda: calls_by(server, "there"))
    machines["there"].kill()
    lifecycle.resume(orphaned)
    wait_until(lambda: lifecycle.current(orphaned).status == "finished")
    assert len(server.calls) <= 80 + 2
    assert (
        loading.load(orphaned).document()["methods"] == loading.load(shared).document()["methods"]
    )

    datasets.delete(lifecycle.current(shared).dataset)
    assert lifecycle.every() == []
