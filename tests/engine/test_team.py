"""Several workers on one PostgreSQL database."""

import bz2
import json
import os
import secrets
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import psycopg
import pytest
import sqlalchemy as sa

from evenhand.core.audits import datasets, furud, lifecycle, listing
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine import worker_socket
from evenhand.db import audits, predictions, schema
from evenhand.db.engine import reading
from tests.support.audits import RELEASED, audit_file, evenhand, kill_workers, start, wait_until
from tests.support.documents import as_json
from tests.support.needs import require
from tests.support.server import is_probe

pytestmark = pytest.mark.slow


@contextmanager
def outage(admin, name):
    """What a restart does to its clients, without disturbing other tests of the same server."""
    admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    admin.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
    )
    yield
    admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


@pytest.fixture
def team_database(monkeypatch):
    admin = require(os.environ.get("EVENHAND_TEST_POSTGRES"), "EVENHAND_TEST_POSTGRES is not set")
    name = f"evenhand_{secrets.token_hex(4)}"
    with psycopg.connect(admin, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("EVENHAND_DATABASE_URL", f"{admin.rpartition('/')[0]}/{name}")
        yield partial(outage, connection, name)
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
    wait_until(lambda: listing.current(shared).status == "finished")
    assert predictions.counts(shared) == {"standard": 80}
    assert calls_by(server, "here") + calls_by(server, "there") == 80
    assert min(calls_by(server, "here"), calls_by(server, "there")) > 0

    server.received.clear()
    orphaned = submit("second")
    wait_until(lambda: calls_by(server, "there"))
    machines["there"].kill()
    StoredAudit.load(orphaned).resume()
    wait_until(lambda: listing.current(orphaned).status == "finished")
    assert len(server.calls) <= 80 + 2
    assert (
        as_json(StoredAudit.load(orphaned).results)["methods"]
        == as_json(StoredAudit.load(shared).results)["methods"]
    )

    datasets.delete(listing.current(shared).dataset)
    assert listing.every() == []


def test_a_run_that_the_database_interrupted_pauses_and_resumes_on_both_workers(
    tmp_path, server, team_database, machines
):
    server.latency, model, down = 0.1, {"concurrency": 2}, threading.Event()

    def hold_until_the_outage(request):
        if not is_probe(request):
            down.wait(120)

    server.intercept = hold_until_the_outage
    path = audit_file(tmp_path, server.url, 160, methods=["standard"], model=model)
    audit_id = lifecycle.submit(read_audit_file(path))
    wait_until(lambda: calls_by(server, "here") and calls_by(server, "there"))

    def has_noticed(folder):
        with patch.dict(os.environ, EVENHAND_HOME=str(tmp_path / folder)):
            return worker_socket.tell({"audit": audit_id, "run": 1})[0]["trouble"]

    with team_database():
        down.set()
        wait_until(lambda: has_noticed("home") and has_noticed("other"))
    wait_until(lambda: audits.get(audit_id).status == "paused")  # for a third machine to see
    assert "database" in audits.get(audit_id).message

    server.received.clear()
    StoredAudit.load(audit_id).resume()
    wait_until(lambda: listing.current(audit_id).status == "finished")
    assert predictions.counts(audit_id) == {"standard": 160}
    assert min(calls_by(server, "here"), calls_by(server, "there")) > 0


def test_a_live_worker_of_another_database_is_not_given_the_audit(
    tmp_path, server, team_database, monkeypatch
):
    path = audit_file(tmp_path, server.url, 4, methods=["standard"])
    with monkeypatch.context() as before:
        before.delenv("EVENHAND_DATABASE_URL")
        worker_socket.ensure_one()
        [earlier] = worker_socket.tell({})
    try:
        assert evenhand("run", path)["status"] == "finished"
        assert earlier["pid"] not in [answer["pid"] for answer in worker_socket.tell({})]
    finally:
        kill_workers()
        monkeypatch.delenv("EVENHAND_DATABASE_URL")


def test_a_bundle_arrives_as_in_sqlite_and_its_deletion_leaves_nothing(team_database, monkeypatch):
    content = (RELEASED / "colleague.evenhand").read_bytes()

    def imported():
        [arrival] = bundles.receive(content)
        assert [again.is_new for again in bundles.receive(content)] == [False]
        assert furud.latest_rule(arrival.audit)
        exported = json.loads(bz2.decompress(bundles.export([arrival.audit])))
        return as_json(StoredAudit.load(arrival.audit).results), exported

    def filled_tables():
        with reading() as connection:
            tables = schema.audits.metadata.sorted_tables
            return {one.name for one in tables if connection.execute(sa.select(one)).first()}

    with monkeypatch.context() as alone:
        alone.delenv("EVENHAND_DATABASE_URL")
        expected = imported()
    assert imported() == expected
    assert filled_tables() >= {"audits", "predictions", "calls", "reviews", "rules"}

    [audit] = listing.every()
    StoredAudit.load(audit.id).delete()
    assert filled_tables() <= {"datasets", "calls"}
    datasets.delete(audit.dataset)
    assert filled_tables() == set()
