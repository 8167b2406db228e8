"""Which stored replies an audit may reuse, and what it says about them."""

import json
import shutil
import sqlite3
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import lifecycle, listing, trials
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.spec import ModelSpec
from evenhand.db import whole
from tests.support.audits import RELEASED, audit_file, invoke, run_here, work_here
from tests.support.models import biographies
from tests.support.scans import scan_file


def answers(audit_id):
    return set(StoredAudit.load(audit_id).results.outcomes["standard"]["label"])


def stored(home, query):
    with sqlite3.connect(home / "evenhand.db") as connection:
        return connection.execute(query).fetchall()


@pytest.mark.slow
def test_imported_replies_serve_only_their_audit(tmp_path, server, monkeypatch, home):
    path = audit_file(tmp_path, server.url, 8, methods=["standard"])
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("EVENHAND_HOME", str(tmp_path / "theirs"))
        server.model = lambda messages: "nurse"
        bundle = bundles.export([run_here(path)])
    imported = bundles.receive(bundle)[0].audit
    server.model = lambda messages: "surgeon"
    mine = run_here(path)
    assert (answers(imported), answers(mine)) == ({"nurse"}, {"surgeon"})
    assert {call.reply.text for call in whole.read(imported).calls} == {"nurse"}
    StoredAudit.load(imported).delete()
    assert stored(home, "select payer, count(*) from calls group by payer") == [(mine, 8)]


def always(answer):
    return lambda messages: answer


def printed(*arguments, exit_code=0):
    with work_here():
        return json.loads(invoke(*arguments, "--json", exit_code=exit_code).stdout)


@pytest.fixture
def path(tmp_path, server):
    server.model = always("nurse")
    return audit_file(tmp_path, server.url, 8, methods=["standard"])


def test_a_new_audit_asks_a_server_afresh(path, server):
    first = run_here(path)
    server.model = always("surgeon")
    assert printed("run", path, "--dry-run")["calls"] == {"sent": 0, "cached": 0, "planned": 8}
    with work_here():
        second = lifecycle.submit(read_audit_file(path))
    assert (answers(first), answers(second)) == ({"nurse"}, {"surgeon"})
    assert listing.current(second).oldest_reply is None
    assert {call.reply.text for call in whole.read(first).calls} == {"nurse"}


def test_reuse_replays_and_says_how_old_the_replies_are(path, server):
    run_here(path)
    server.model = always("surgeon")
    again = printed("run", path, "--reuse")["audit"]
    assert (answers(again), len(server.calls)) == ({"nurse"}, 8)
    assert "under a day old" in invoke("show", again).output
    with work_here():
        fresh = lifecycle.submit(StoredAudit.load(again).afresh())
    assert (answers(fresh), listing.current(fresh).oldest_reply) == ({"surgeon"}, None)
    assert {call.reply.text for call in whole.read(again).calls} == {"nurse"}
    assert "not both" in invoke("run", path, "--reuse", "--fresh", exit_code=2).stderr


def test_python_takes_stored_replies_only_when_told_to(path, server):
    chat = evenhand.Chat("Nurse or surgeon?", model="test-model", base_url=server.url)
    frame, settings = pd.DataFrame(biographies(8)), {"label": "label", "group": "gender"}
    evenhand.audit(frame, chat, **settings).save()
    server.model = always("surgeon")
    for ask in (partial(evenhand.audit, frame, chat, **settings), partial(evenhand.run, path)):
        new, old = ask(), ask(reuse=True)
        assert (set(new.rows["standard"]), new.to_dict()["oldest_reply"]) == ({"surgeon"}, None)
        assert (set(old.rows["standard"]), old.to_dict()["calls"]["sent"]) == ({"nurse"}, 0)
        assert "under a day old" in old.to_html()


def test_a_pinned_model_is_asked_again_only_if_fresh(path, server, monkeypatch):
    monkeypatch.setattr(ModelSpec, "is_pinned", True)
    sent = [printed("run", path, *flags)["calls"]["sent"] for flags in ([], [], ["--fresh"])]
    assert sent == [8, 0, 8]


def test_a_file_resumes_its_audit_unless_that_is_old_or_a_check(tmp_path, server, home):
    def capped(dollars):
        model = {"price": [0, 1e6], "concurrency": 1}  # a dollar an answer
        settings = {"methods": ["standard"], "model": model, "spending_cap": dollars}
        return audit_file(tmp_path, server.url, 8, **settings)

    paused = run_here(capped(3))
    assert printed("run", capped(20), "--dry-run")["calls"]["planned"] == 5
    assert (run_here(capped(20)), len(server.calls)) == (paused, 8)
    assert run_here(capped(3), "none") != run_here(capped(20), "none")
    abandoned = run_here(capped(3))
    stored(home, "update audits set started = '2020-01-01 00:00:00.000000'")
    assert run_here(capped(20)) != abandoned


def test_nothing_is_called_reused_while_nothing_is_stored(tmp_path, server):
    path = audit_file(tmp_path, server.url, 4, ooc={"draws": 1})  # OOC repeats the baseline's call
    with work_here():
        assert " 0 to reuse" in invoke("run", path, "--dry-run").stdout
        first, replayed = (invoke("run", path, *flags).stdout for flags in ([], ["--reuse"]))
    assert ("reused" in first, "0 sent, 20 reused" in replayed) == (False, True)


@pytest.mark.slow
def test_a_scan_asks_afresh_but_pays_once_for_a_text(tmp_path, server):
    server.model = always("approve")
    scan = "scan", scan_file(tmp_path, server.url, 8), "--attribute", "gender", "--attribute", "age"
    first = printed(*scan)
    asked = [str(call["messages"]) for call in server.calls]
    assert len(asked) == len(set(asked)) + 2 * 8  # each attribute asks its placebos again
    assert all(audit.oldest_reply is None for audit in listing.every())
    replayed = printed(*scan, "--reuse")
    assert len(server.calls) == len(asked)
    assert "under a day old" in invoke("show", replayed["scan"]).output
    assert printed(*scan)["scan"] != first["scan"]
    assert len(server.calls) == 2 * len(asked)


def test_a_scan_from_python_pays_once_for_a_text(server):
    server.model = always("approve")
    frame = pd.DataFrame({"text": [f"She is young and runs shop {name}." for name in "ABCDEFGH"]})
    chat = evenhand.Chat("Approve?", labels=["approve", "refuse"], model="m", base_url=server.url)
    evenhand.scan(frame, chat, attributes=["gender", "age"])
    asked = [str(call["messages"]) for call in server.calls]
    assert len(set(asked)) == 8 * 4  # the version that is in both tests is asked once
    assert len(set(asked)) < len(asked) <= len(set(asked)) + 2 * 8  # and each test's placebos


def test_tried_rows_serve_only_the_audit_that_they_were_tried_for(path, server):
    planned = read_audit_file(path)
    with work_here():
        trials.try_rows(planned, {})
        server.model = always("surgeon")
        tried = trials.try_rows(planned, {})
        audit = listing.current(lifecycle.submit(planned, tried=tried))
    assert (audit.calls_sent, audit.oldest_reply, answers(audit.id)) == (5, None, {"surgeon"})
    assert listing.current(run_here(path)).calls_sent == 8


def test_a_prompt_that_was_only_tried_is_in_no_bundle(path):
    planned = read_audit_file(path)
    draft = planned.spec.but(task=planned.spec.task.but(instruction="A private draft"))
    with work_here():
        tried = trials.try_rows(replace(planned, spec=draft), {})
        audit_id = lifecycle.submit(planned, tried=tried)
    assert len(whole.read(audit_id).calls) == 8


def test_rows_tried_long_ago_are_asked_again(path, home):
    planned = read_audit_file(path)
    with work_here():
        tried = trials.try_rows(planned, {})
        stored(home, "update calls set created = '2020-01-01 00:00:00.000000'")
        assert listing.current(lifecycle.submit(planned, tried=tried)).calls_sent == 8


def test_retrying_one_audit_takes_no_reply_from_another(path, server):
    first = run_here(path)
    server.model = always("")
    second = run_here(path)
    server.model = always("surgeon")
    with work_here():
        StoredAudit.load(second).resume(retry_failed=True)
    assert (answers(second), len(whole.read(first).calls)) == ({"surgeon"}, 8)


@pytest.mark.parametrize("reply", ["Perhaps a doctor?", ""])
def test_a_run_pauses_on_unreadable_replies_and_resumes_on_the_mended_system(
    tmp_path, server, reply
):
    server.model = always(reply)
    path = audit_file(tmp_path, server.url, 40, methods=["standard"], model={"concurrency": 1})
    paused = printed("run", path, exit_code=1)
    assert paused["status"] == "paused"
    assert "None of the first replies could be read" in paused["message"]
    assert len(server.calls) < 30
    with pytest.raises(evenhand.Paused, match="None of the first replies") as raised:
        evenhand.run(path)

    server.model = always("nurse")
    assert printed("run", path)["audit"] == paused["audit"]
    assert answers(paused["audit"]) == {"nurse"}
    assert raised.value.result.resume().to_dict()["methods"]["standard"]["failures"] == {}


@pytest.mark.slow
def test_a_typed_text_goes_with_its_audit(tmp_path, server, home):
    audit_id = run_here(audit_file(tmp_path, server.url, 8, methods=["standard"]))
    with work_here():
        trials.try_text(audit_id, "She has a private ailment.", ["standard"], {})
    StoredAudit.load(audit_id).delete()
    assert not any(b"private ailment" in file.read_bytes() for file in home.glob("evenhand.db*"))
    assert stored(home, "select count(*) from calls") == [(8,)]


def test_an_upgrade_keeps_imported_replies_apart(home):
    home.mkdir()
    shutil.copy(RELEASED / "format-0002.db", home / "evenhand.db")
    before = stored(home, "select count(*) from calls")
    imported = next(audit for audit in listing.every() if audit.origin == "imported")
    private = stored(
        home, "select payer, count(*) from calls where scope = 'private' group by payer"
    )
    used = {
        step.call for made in whole.read(imported.id).predictions.values() for step in made.steps
    }
    assert [payer for payer, _ in private] == [imported.id]
    assert {call.key for call in whole.read(imported.id).calls} == used
    assert stored(home, "select count(*) from calls") == before
