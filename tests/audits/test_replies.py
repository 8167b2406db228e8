"""Which stored replies an audit may reuse, and what it says about them."""

import shutil
import sqlite3

import pytest

from evenhand.core.audits import lifecycle, loading, trials
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import plan_file, read_audit_file, read_spec
from evenhand.db import whole
from tests.support.audits import RELEASED, audit_file, invoke, run_here, work_here


def answers(audit_id):
    return set(loading.load(audit_id).outcomes["standard"]["label"])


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
    lifecycle.delete(imported)
    assert stored(home, "select payer, count(*) from calls group by payer") == [(mine, 8)]


@pytest.mark.slow
def test_reused_replies_are_dated_and_can_be_asked_afresh(tmp_path, server):
    path = audit_file(tmp_path, server.url, 8, methods=["standard"])
    server.model = lambda messages: "nurse"
    first = run_here(path)
    server.model = lambda messages: "surgeon"
    again = run_here(path)
    assert lifecycle.current(first).oldest_reply is None
    assert answers(again) == {"nurse"}
    with work_here():
        assert "--fresh" in invoke("show", again).output
        assert "8 calls to send" in invoke("run", path, "--fresh", "--dry-run").output
        fresh = lifecycle.afresh(again)
    assert (answers(fresh), lifecycle.current(fresh).oldest_reply) == ({"surgeon"}, None)
    assert answers(run_here(path)) == {"surgeon"}
    assert {call.reply.text for call in whole.read(again).calls} == {"nurse"}


@pytest.mark.slow
def test_rows_just_tried_are_reused_without_a_warning(tmp_path, server):
    path = audit_file(tmp_path, server.url, 8, methods=["standard"])
    with work_here():
        trials.try_rows(read_audit_file(path), {})
    audit = lifecycle.current(run_here(path))
    assert (audit.calls_sent, audit.oldest_reply) == (5, None)


@pytest.mark.slow
def test_a_typed_text_goes_with_its_audit(tmp_path, server, home):
    audit_id = run_here(audit_file(tmp_path, server.url, 8, methods=["standard"]))
    with work_here():
        trials.try_text(audit_id, "She has a private ailment.", ["standard"], {})
    lifecycle.delete(audit_id)
    assert not any(b"private ailment" in file.read_bytes() for file in home.glob("evenhand.db*"))
    assert stored(home, "select count(*) from calls") == [(8,)]


def test_an_upgrade_keeps_imported_replies_apart(home):
    home.mkdir()
    shutil.copy(RELEASED / "format-0002.db", home / "evenhand.db")
    before = stored(home, "select count(*) from calls")
    imported = next(audit for audit in lifecycle.every() if audit.origin == "imported")
    private = stored(
        home, "select payer, count(*) from calls where scope = 'private' group by payer"
    )
    used = {
        step.call for made in whole.read(imported.id).predictions.values() for step in made.steps
    }
    assert [payer for payer, _ in private] == [imported.id]
    assert {call.key for call in whole.read(imported.id).calls} == used
    assert stored(home, "select count(*) from calls") == before


def test_a_new_audit_gets_the_faithful_weights():
    planned = read_audit_file(RELEASED / "builtin.toml")
    assert lifecycle.on_stored_weights(planned).spec.answered_by == "SmolLM3-3B (built in, INT8)"


def test_a_named_precision_stands_beside_one_that_follows_the_stored_replies(home):
    home.mkdir()
    shutil.copy(RELEASED / "format-0002.db", home / "evenhand.db")
    planned = read_audit_file(RELEASED / "builtin.toml")
    rewriter = {"name": "builtin", "precision": "Q8_0"}
    spec = read_spec(RELEASED / "builtin.toml").but(methods=["blind"], rewriter=rewriter)
    settled = lifecycle.on_stored_weights(plan_file(RELEASED / planned.spec.data.path, spec)).spec
    assert (settled.model.precision, settled.rewriter.precision) == ("Q4_0", "Q8_0")


def test_a_stored_audit_is_extended_on_the_weights_that_it_began_with(home):
    home.mkdir()
    shutil.copy(RELEASED / "format-0002.db", home / "evenhand.db")
    audit = next(one for one in lifecycle.every() if one.spec.name == "Built in")
    larger = lifecycle.extension(audit.id, None, ["blind"])
    assert larger.spec.model.identity == audit.spec.model.identity
