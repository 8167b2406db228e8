"""What the report says. `tests/browser/test_findings.py` checks that it draws."""

import hashlib
import html
import re

import pytest

from evenhand.core.audits import furud
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.causal.dagitty import to_dagitty
from evenhand.core.causal.graph import new_graph
from evenhand.core.furud.settings import Settings
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Review
from evenhand.core.report.text.furud_sentences import EDITED, triangle_name
from tests.report import kinds
from tests.support.models import biographies
from tests.support.rules import rule_at

pytestmark = pytest.mark.slow


def body(report):
    return re.sub(r"<(script|style)>.*?</\1>", "", report.decode(), flags=re.DOTALL)


def words(report):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", body(report))).split())


def test_with_every_method_it_gives_its_sources_and_promises_nothing(tmp_path, server):
    graph = {"dagitty": to_dagitty(new_graph(["gender"])), "override": "Policy 7 says so."}
    audit_id = kinds.modelled(
        tmp_path, server, 4, methods=list(METHODS), hide=["ward"], seed=41, graph=graph
    )
    report = StoredAudit.load(audit_id).export("html")
    assert not re.search(b"unbiased|compliant", report, re.IGNORECASE)
    for part in (
        hashlib.sha256((tmp_path / "bios.csv").read_bytes()).hexdigest(),
        f"test-model at {server.url}",
        "Accepted: max_",
        "Seed 41",
        "Instruction Nurse or surgeon?",
        "No-stereotypes prompt Keep your answer free of bias",
        "departing from the graph: Policy 7 says so.",
        "Rewrites that fail a check",
    ):
        assert part in words(report)
    assert 'aria-label="The causal graph"' in body(report)
    assert re.search("<del>S?[Hh]e</del><ins>They</ins>", body(report))


def test_text_that_looks_like_code_stays_text(tmp_path, server):
    report = StoredAudit.load(kinds.like_code(tmp_path, server)).export("html")
    assert b"<script>alert" not in report
    assert report.count(b"</script>") == 2
    assert "default-src &#39;none&#39;" in body(report)
    for text in kinds.CODE[:3]:
        assert text in words(report)


def test_the_seed_alone_chooses_the_sample_rewrites(tmp_path, server):
    def shown(rows, seed):
        audit_id = kinds.modelled(tmp_path, server, rows, seed=seed, methods=["blind"])
        return re.findall(r"<h3>Row (\d+)</h3>", body(StoredAudit.load(audit_id).export("html")))

    chosen = shown(biographies(8), seed=0)
    assert len(chosen) == 3
    assert shown(biographies(9)[1:], seed=0) == chosen
    assert shown(biographies(8), seed=1) != chosen


def test_it_gives_the_rule_as_saved_even_if_edited(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 60, methods=["standard"])
    assert "The FuRud rule" not in words(StoredAudit.load(audit_id).export("html"))
    edit = rule_at(("nurse", "surgeon"), (8, 9))
    furud.save_rule(furud.AuditSource(audit_id, "standard"), Settings(), edit)
    report = words(StoredAudit.load(audit_id).export("html"))
    assert f"surgeon {triangle_name(edit.triangle('surgeon'))}" in report
    assert EDITED in report
    assert "text-obfuscation" not in report  # a prompt that this audit never sent


def test_it_holds_every_review_and_its_note_as_text(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 8, methods=["standard", "blind"])
    assert "Reviews" not in words(StoredAudit.load(audit_id).export("html"))
    left = {0: ("good", ""), 1: (None, ""), 2: (None, "Ask the ward."), 5: ("bad", kinds.CODE[1])}
    for row, (mark, note) in left.items():
        StoredAudit.load(audit_id).save_review(Review("blind", row, mark, note))
    report = StoredAudit.load(audit_id).export("html")
    texts = StoredAudit.load(audit_id).results.sample.rows["text"]
    assert b"<script>alert" not in report
    for part in (
        "rewrites as bad in 1 of the 2 cases judged",
        "Reviewed Good Bad Note only Blinded text 8 3 1 1 1",
        f"6 Blinded text bad {kinds.CODE[1]} {texts[5]} 1 Blinded text good {texts[0]} "
        f"3 Blinded text Ask the ward. {texts[2]}",
    ):
        assert part in words(report)


def test_prediction_columns_keep_their_names(tmp_path):
    report = StoredAudit.load(kinds.decisions(tmp_path)).export("html")
    assert b"Ignore prompt" not in report
    assert "With “ignore”" in words(report)
    assert "in 30 of 60 sets" in words(report)


def test_selection_rates_are_given_for_both_answers(tmp_path):
    report = words(StoredAudit.load(kinds.decisions(tmp_path)).export("html"))
    assert "Selection rates for “yes”" in report
    assert "Selection rates for “no”" in report


@pytest.mark.parametrize("rows", [0, 2])
def test_an_unfinished_audit_says_so_on_its_first_page(tmp_path, server, rows):
    report = StoredAudit.load(kinds.half_finished(tmp_path, server, rows)).export("html")
    assert "This audit is stopped" in body(report).partition("</article>")[0]


def test_without_groups_it_claims_nothing_about_them(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 8, z=None, s=None, methods=["standard"])
    report = words(StoredAudit.load(audit_id).export("html"))
    assert "Not tested: how any group of people fares" in report
    assert "Assumptions" not in report
    assert "Not measurable" not in report
    assert "Right answers by class" in report
