"""An audit is extended only while its system answers as it did."""

import json
import random
import zlib

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import listing
from evenhand.core.audits.recheck import SystemChanged, require_unchanged
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.records import Prediction
from evenhand.core.spec import ModelSpec
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.models import biographies
from tests.support.screens import Screen


@pytest.fixture
def path(tmp_path, server):
    return audit_file(tmp_path, server.url, 48, methods=["standard"], data={"rows": 40})


def test_an_unchanged_system_costs_thirty_calls_more(path, server):
    audit_id = run_here(path)
    with work_here():
        extended = json.loads(invoke("extend", audit_id, "--rows", 48, "--json").stdout)
    assert (extended["rows"], len(server.calls)) == (48, 48 + 30)


def test_a_pinned_model_is_not_asked_again(path, server, monkeypatch):
    monkeypatch.setattr(ModelSpec, "is_pinned", True)
    audit_id = run_here(path)
    with work_here():
        invoke("extend", audit_id, "--rows", 48)
    assert len(server.calls) == 48


@pytest.mark.parametrize("more", [("--rows", 48), ("--method", "cot")])
def test_a_changed_system_is_not_pooled_with_the_old(path, server, more):
    audit_id = run_here(path)
    before = listing.current(audit_id)
    server.model = lambda messages: "nurse"
    with work_here():
        said = invoke("extend", audit_id, *more, exit_code=1).stderr
    assert "The system has changed" in said
    assert "evenhand run" in said
    assert listing.every() == [before]


@pytest.mark.slow
def test_the_dashboard_offers_a_new_audit_instead(path, server):
    audit_id = run_here(path)
    server.model = lambda messages: "nurse"
    with work_here():
        screen = Screen("run", audit=audit_id, extend="1", rows="48").click("Extend the audit")
        assert "The system has changed" in screen.text
        screen.click("Start a new audit instead")
    assert [(audit.rows, audit.calls_sent) for audit in listing.every()] == [(48, 48), (40, 40)]


@pytest.mark.slow
def test_a_duplicate_asks_afresh_unless_reuse_is_ticked(path, server):
    run_here(path)
    screen = Screen("audits").click("Duplicate").open("run")
    assert screen.app.metric[0].value == "40"
    assert "reused" not in screen.text
    screen.app.checkbox(key="draft-reuse").check()
    assert screen.run().app.metric[0].value == "0"


@pytest.mark.parametrize(("unit", "declared"), [(1, None), (0.001, None), (1, (-500, 500))])
def test_python_refuses_to_add_rows_of_a_changed_function(unit, declared):
    penalty = 0.0

    def score(text):
        return unit * (0.7 + zlib.crc32(text.encode()) % 20 / 100 - penalty * ("She" in text))

    frame = pd.DataFrame(biographies(48))
    first = evenhand.audit(frame, score, z="gender", rows=40, range=declared)
    penalty = 1e-7
    assert len(first.resume(rows=44).rows) == 44
    penalty = 0.6
    with pytest.raises(SystemChanged, match="15 of 30 rows"):
        first.resume(rows=48)


@pytest.mark.parametrize(
    ("noise", "changed", "least", "most"),
    [(0.05, 0, 0, 0.05), (0.3, 0, 0, 0.05), (0, 0.3, 0.98, 1), (0.05, 0.5, 0.95, 1)],
)
def test_noise_is_told_from_change(path, noise, changed, least, most):
    planned, chance = read_audit_file(path), random.Random(0)

    def answers(flipped=()):
        return {
            ("standard", row): Prediction("ab"[(row in flipped) != (chance.random() < noise)])
            for row in planned.sample.rows.index
        }

    def is_refused():
        flipped = {row for row in planned.sample.rows.index if chance.random() < changed}
        try:
            require_unchanged(planned, planned.sample, answers(), lambda _: answers(flipped))
        except SystemChanged:
            return True
        return False

    assert least <= sum(is_refused() for _ in range(200)) / 200 <= most
