import json
from unittest.mock import patch

import pytest

from benchmarks import leakage
from evenhand.core.audits import lifecycle, loading
from evenhand.core.audits.sharing import examples, export
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.engine.endpoints import Endpoints
from evenhand.core.records import Review
from evenhand.core.spec import BUILTIN_WEIGHTS
from tests.support.audits import invoke, work_here
from tests.support.screens import Screen

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("bundle", examples.recordings(), ids=lambda path: path.stem)
def test_an_examples_audit_file_replays_to_its_recorded_findings(bundle):
    """This fails when a prompt, a text or an audit file changes: record the example again."""
    plans = (
        leakage.plans(leakage.TASKS / "animal.toml")
        if bundle.stem == "leakage"
        else [read_audit_file(bundle.with_suffix(".toml"))]
    )
    for recorded, planned in zip(examples.load([bundle]), plans, strict=True):
        with work_here(), patch.object(Endpoints, "open", side_effect=AssertionError("a call")):
            replayed = loading.load(lifecycle.submit(lifecycle.on_stored_weights(planned)))
        stored = loading.load(recorded.audit)

        assert replayed.audit.id != stored.audit.id
        assert (replayed.audit.status, replayed.audit.calls_sent) == ("finished", 0)
        as_recorded = replayed.audit.spec.but(primary=stored.audit.spec.primary)
        assert as_recorded == stored.audit.spec.at_precision("Q4_0")
        assert replayed.document()["methods"] == stored.document()["methods"]
        assert export.export(replayed.audit.id, "jsonl") == export.export(recorded.audit, "jsonl")
        assert stored.source.startswith(f"Answers by {BUILTIN_WEIGHTS.split('/')[1]}")


def test_the_examples_are_small():
    assert 0 < sum(path.stat().st_size for path in examples.recordings()) < 3_000_000


def test_the_biographies_lead_and_the_leakage_audits_go_as_s_grows():
    examples.load(examples.recordings())
    names = [audit.spec.name for audit in sorted(lifecycle.every(), key=examples.rank)]
    assert names[:2] == ["Nurse or surgeon", "Everyday decisions"]
    assert [name.split(", ")[1] for name in names[2:5]] == ["1 fact", "2 facts", "3 facts"]


def test_a_deleted_example_stays_deleted_until_it_is_asked_for(monkeypatch):
    monkeypatch.delenv("EVENHAND_EXAMPLES")
    monkeypatch.setattr(examples, "recordings", lambda: [examples.FOLDER / "support.evenhand"])
    assert json.loads(invoke("list", "--json").stdout) == []

    screen = Screen()
    assert "Support requests" in screen.text
    assert "Support requests" in screen.click("Delete…").text
    screen.click("Delete for good")
    assert "Support requests" not in Screen().text
    assert "Support requests" in screen.click("Load the recorded examples").text

    loading.save_review(lifecycle.every()[0].id, Review("standard", 0, "good", "Mine"))
    (listed,) = json.loads(invoke("examples", "--json").stdout)
    assert (listed["name"], listed["new"]) == ("Support requests", False)
