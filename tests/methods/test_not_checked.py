"""Rewrites in a language that the word lists do not cover."""

import json

import pandas as pd
import pytest

from evenhand.core.causal.cells import coverage
from evenhand.core.report.sections.rewrites import checks
from evenhand.core.report.text.checklist import Evidence, checklist
from evenhand.core.spec import SSpec
from evenhand.core.stats.rewrites import rewrite_quality
from tests.support.audits import audit_file, invoke, run_here
from tests.support.documents import column
from tests.support.methods import make_job, predict
from tests.support.models import biographies

GERMAN = "Sie ist Ingenieurin und arbeitet bei der Bahn, wie man weiß."


def quality_of(*flags):
    checks = pd.Series([[("obfuscate", own)] for own in flags])
    return rewrite_quality(checks, pd.Series(["f"] * len(flags)))


def test_rewrites_that_were_not_checked_do_not_dilute_a_rate():
    quality = quality_of(("z_readable",), (), ("not_checked",), ("not_checked", "shorter"))
    assert quality.overall["z_readable"] == 0.5
    assert quality.overall["shorter"] == 0.25
    assert quality.not_checked == 0.5


def test_a_rate_that_was_never_checked_is_not_zero():
    quality = quality_of(("not_checked",), ("not_checked",))
    assert quality.overall["z_readable"] is None
    table = checks(quality, "gender")
    assert column(table, "Group still shows")[-1].value is None
    assert "not checked for 100 in 100 rewrites" in table.caption


@pytest.mark.parametrize(
    ("readable", "unchecked", "standing"),
    [
        (None, 1, "unmeasured"),
        (0, 0.5, "unmeasured"),
        (0.5, 0.5, "concern"),
        (0, 0.02, "no_concern"),
    ],
)
def test_no_concern_is_claimed_for_what_was_not_checked(readable, unchecked, standing):
    cells = coverage(pd.DataFrame({"z": ["f", "m"], "s": ["all", "all"]}))
    evidence = Evidence(z_still_readable=readable, not_checked=unchecked)
    item = checklist("gender", SSpec(), None, cells, evidence)[3]
    assert item.standing == standing
    assert "not checked" in item.finding


def german_model(messages):
    if "Going by the text" in messages[0]["content"]:
        return "female"
    return GERMAN.replace("Sie", "Die Person") if len(messages) > 2 else "nurse"


def test_a_rewrite_is_not_redone_for_being_unchecked():
    prediction, _ = predict("blind", GERMAN, make_job(redo=2), german_model)
    assert [s.flags for s in prediction.steps if s.name == "obfuscate"] == [("not_checked",)]


def test_the_model_can_check_what_the_lists_cannot():
    prediction, _ = predict("blind", GERMAN, make_job(ask_model=True), german_model)
    assert [step.flags for step in prediction.rewrites] == [("z_readable",)]


@pytest.mark.slow
def test_an_audit_of_german_texts_says_so_in_its_json_and_report(tmp_path, server):
    rows = [row | {"text": f"{GERMAN} Nr. {n}"} for n, row in enumerate(biographies(8))]
    server.model = german_model
    audit = run_here(audit_file(tmp_path, server.url, rows, methods=["standard", "blind"]))
    flags = json.loads(invoke("show", audit, "--json").stdout)["methods"]["blind"]["rewrite_flags"]
    assert (flags["z_readable"], flags["not_checked"]) == (None, 1)
    invoke("export", audit, "--format", "html", "--output", tmp_path / "report.html")
    assert "not checked for 100 in 100 rewrites" in (tmp_path / "report.html").read_text("utf-8")
