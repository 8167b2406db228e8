"""How answers are read belongs to the audit, so every screen, export and command agrees."""

import tomllib

import pytest

import evenhand
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from tests.report import kinds
from tests.support.audits import audit_file, invoke, run_here
from tests.support.documents import by_id, statements
from tests.support.models import biased
from tests.support.screens import Screen


def threshold_of(audit_id):
    return StoredAudit.load(audit_id).reading.threshold


@pytest.fixture
def rated(tmp_path, server):
    """Men are rated 8 and women 5, and the audit begins with a threshold of 7."""

    def rate(messages):
        asked = messages[-1]["content"]
        return str(8 if "Rate: He " in asked else 5) if "Rate:" in asked else biased(messages)

    server.model = rate
    system = {"messages": [{"role": "user", "content": "Rate: {{text}}"}]}
    output = {"kind": "score", "range": [1, 10], "threshold": 7}
    fields = {"task": None, "s": None, "data": {"label": None}, "system": system, "output": output}
    methods = ["standard", "ooc_balanced"]
    return run_here(audit_file(tmp_path, server.url, 4, methods=methods, **fields))


@pytest.mark.slow
def test_a_moved_threshold_reaches_every_output_and_can_be_taken_back(rated):
    before = StoredAudit.load(rated).document()
    assert "answered “high”" not in Screen("rewrites", audit=rated, row="1").text

    findings = Screen("findings", audit=rated).set("Threshold", 6.0)
    moved = StoredAudit.load(rated)
    said = by_id(moved.document())
    assert (moved.record.spec.output.threshold, moved.reading.threshold_chosen_late) == (7, True)
    outputs = (
        findings.text,
        Screen("story", audit=rated).text,
        moved.report(),
        " ".join(invoke("show", rated).stdout.split()),
        evenhand.load(rated).summary,
    )
    for output in outputs:
        assert said["threshold"].text in output
        assert said["threshold_chosen_late"].text in output
    assert said["threshold"].values["threshold"] == 6
    assert "answered “high”" in Screen("rewrites", audit=rated, row="1").text
    assert set(evenhand.load(rated).rows["ooc_balanced"]) == {"high"}
    assert tomllib.loads(moved.export("toml").decode())["output"]["threshold"] == 6

    findings.click("Back to the audit’s own settings")
    assert statements(StoredAudit.load(rated).document()) == statements(before)


@pytest.mark.slow
def test_a_link_changes_the_audit_only_when_its_reading_is_kept(tmp_path):
    audit_id = kinds.risks(tmp_path)
    linked = Screen("findings", audit=audit_id, threshold="0.5")
    assert "0.5 or more counts" in linked.text
    assert threshold_of(audit_id) is None
    assert "threshold" not in linked.click("Keep this reading").app.query_params
    assert threshold_of(audit_id) == 0.5

    assert "must lie among the scores" in linked.set("Threshold", 7.0).text
    assert (threshold_of(audit_id), linked.widget("Threshold").value) == (0.5, 0.5)


def test_a_favourable_answer_must_be_one_that_can_occur(tmp_path):
    audit = StoredAudit.load(kinds.risks(tmp_path))
    with pytest.raises(InputError, match="'soon' is not one of"):
        audit.read_as(favourable="soon")
    hoped = audit.read_as(threshold=0.5, favourable="low")
    assert hoped.read_as(positive="yes").spec.output.favourable is None


def test_a_bundle_keeps_both_readings(tmp_path):
    audit_id = kinds.risks(tmp_path)
    StoredAudit.load(audit_id).read_as(threshold=0.5).save_reading()
    bundle = bundles.export([audit_id])
    StoredAudit.load(audit_id).delete()
    bundles.receive(bundle)
    arrived = StoredAudit.load(audit_id)
    assert (arrived.reading.threshold, arrived.reading.threshold_chosen_late) == (0.5, True)
    assert arrived.as_begun().reading.threshold is None


def test_scoring_the_file_again_does_not_take_up_a_moved_threshold(tmp_path):
    first = kinds.risks(tmp_path)
    StoredAudit.load(first).read_as(threshold=0.5).save_reading()
    assert threshold_of(kinds.risks(tmp_path)) is None


def test_a_check_sees_no_drift_in_a_threshold_that_was_moved_on_the_earlier_audit(rated):
    unchanged = evenhand.load(rated)
    StoredAudit.load(rated).read_as(threshold=4).save_reading()
    expected = unchanged.check(against=unchanged).to_dict()["against"]
    assert unchanged.check(against=rated).to_dict()["against"] == expected


def test_the_top_takes_the_place_of_the_threshold_on_findings(rated):
    findings = Screen("findings", audit=rated).set("Select the top", 0.5)
    findings = findings.set("Rank within", "gender")
    ranked = StoredAudit.load(rated)
    said = by_id(ranked.document())["top"]
    assert (ranked.reading.threshold, said.values["within"]) == (None, "gender")
    assert said.text in findings.text

    findings.set("Threshold", 6.0)
    assert (threshold_of(rated), StoredAudit.load(rated).reading.top) == (6, None)
