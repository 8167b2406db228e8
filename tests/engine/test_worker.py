"""The real command and worker processes: crashes, pauses, races and keys."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from evenhand.core.audits import lifecycle, listing
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.db import predictions
from tests.support.audits import audit_file, evenhand, kill_workers, run_here, start, wait_until
from tests.support.documents import as_json
from tests.support.server import Raw, error

pytestmark = pytest.mark.slow

KEY = "sk-planted-0123456789"


def finish(audit_id):
    wait_until(lambda: not listing.current(audit_id).active, seconds=300)
    return listing.current(audit_id)


def clean_run(path, home, monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("EVENHAND_HOME", str(home))
        audit_id = run_here(path)
        return predictions.in_full(audit_id), as_json(StoredAudit.load(audit_id).results)


def test_a_killed_worker_repeats_only_the_calls_in_flight(tmp_path, server, monkeypatch):
    path = audit_file(tmp_path, server.url, 24, model={"concurrency": 4})
    expected, document = clean_run(path, tmp_path / "clean", monkeypatch)
    needed = len(server.calls)
    server.received.clear()
    server.latency = 0.02

    command = start("run", path, "--json")
    wait_until(lambda: len(server.calls) > needed // 3)
    kill_workers()
    output, errors = command.communicate()
    interrupted = json.loads(output)
    assert (command.returncode, interrupted["status"]) == (1, "paused")
    assert f"evenhand resume {interrupted['audit']}" in errors

    resumed = evenhand("resume", interrupted["audit"])
    assert resumed["methods"] == json.loads(json.dumps(document["methods"]))
    assert predictions.in_full(resumed["audit"]) == expected
    assert needed <= len(server.calls) <= needed + 4


def test_faults_and_five_kills_end_as_a_clean_run_does(tmp_path, server, monkeypatch):
    path = audit_file(tmp_path, server.url, 260, model={"concurrency": 32, "timeout": 8})
    expected, document = clean_run(path, tmp_path / "clean", monkeypatch)
    assert document["calls"]["sent"] >= 2000
    chance = random.Random(0)
    faults = [
        lambda: error(429, headers={"Retry-After": "0.1"}),
        lambda: error(500),
        lambda: Raw(200, '{"choices": [{"mess'),
        lambda: time.sleep(0.2),
    ]
    server.intercept = lambda request: chance.choice(faults)() if chance.random() < 0.2 else None

    audit_id = lifecycle.submit(read_audit_file(path))
    for kill in range(1, 6):
        wait_until(lambda kill=kill: listing.current(audit_id).calls_sent > 300 * kill)
        kill_workers()
        StoredAudit.load(audit_id).resume()

    assert finish(audit_id).status == "finished"
    assert predictions.in_full(audit_id) == expected


def test_stopping_pausing_and_resuming_keep_every_answer_and_no_key(tmp_path, server, home):
    gate, spent = threading.Event(), threading.Event()

    def strict(request):
        if request["headers"]["authorization"] != f"Bearer {KEY}":
            return error(401)
        # By its own place, since the next call may arrive while this one is being judged.
        calls = server.calls
        place = next((at for at, call in enumerate(calls, 1) if call is request), len(calls))
        if place > 10:
            gate.wait()
        if len(server.calls) > 20 and not spent.is_set():
            return error(429, f"The key {KEY} is spent", type="insufficient_quota")
        return None

    server.intercept = strict
    keys = {server.url: KEY, "http://127.0.0.1:1/v1": "meant-for-another-server"}
    plan = read_audit_file(
        audit_file(tmp_path, server.url, methods=["standard"], model={"concurrency": 2})
    )

    with ThreadPoolExecutor() as clicks:
        (audit_id,) = set(clicks.map(lambda _: lifecycle.submit(plan), range(3)))
    assert "API key" in finish(audit_id).message
    assert (len(listing.every()), listing.current(audit_id).run) == (1, 1)

    StoredAudit.load(audit_id).resume(keys)
    wait_until(lambda: len(server.calls) == 12)
    StoredAudit.load(audit_id).stop()
    time.sleep(1.5)  # the worker looks twice a second
    gate.set()
    wait_until(lambda: listing.current(audit_id).calls_sent == 12)
    assert listing.current(audit_id).status == "stopped"

    StoredAudit.load(audit_id).resume(keys)
    paused = finish(audit_id)
    assert paused.status == "paused"
    assert "quota" in paused.message

    spent.set()
    StoredAudit.load(audit_id).resume(keys)
    finished = finish(audit_id)
    assert (finished.status, finished.calls_sent) == ("finished", 40)
    assert "meant-for-another" not in str(server.received)
    assert [
        file for file in home.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()
    ] == []


def test_two_commands_and_a_screen_at_once_lose_nothing(tmp_path, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    paths = []
    for seed in range(3):
        (tmp_path / str(seed)).mkdir()
        model = {"api_key_env": "MY_KEY"}
        paths.append(audit_file(tmp_path / str(seed), server.url, 8, seed=seed, model=model))
    with ThreadPoolExecutor() as pool:
        commands = [pool.submit(evenhand, "run", path) for path in paths[:2]]
        finish(lifecycle.submit(read_audit_file(paths[2])))
    assert [command.result()["status"] for command in commands] == ["finished"] * 2
    assert [predictions.counts(audit.id) for audit in listing.every()] == [
        {"standard": 8, "ooc": 8}
    ] * 3
    assert sum(audit.calls_sent for audit in listing.every()) == len(server.calls)
    assert {call["headers"]["authorization"] for call in server.received} == {f"Bearer {KEY}"}
