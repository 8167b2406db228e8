import pytest

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.stored import chunks
from evenhand.core.report.compose import describe
from tests.support.audits import audit_file, run_here, work_here
from tests.support.screens import Screen
from tests.swap.test_audits import by_pronoun

pytestmark = pytest.mark.slow


def test_a_settled_swap_test_is_shown_and_goes_on_for_a_narrower_interval(tmp_path, server):
    server.model = by_pronoun
    unset = dict.fromkeys(("z", "s", "methods"))
    audit_id = run_here(
        audit_file(tmp_path, server.url, 100, swap={"attribute": "gender"}, **unset)
    )
    first = StoredAudit.load(audit_id).findings.main_tests

    findings = Screen("findings", audit=audit_id, view="Text by text")
    assert f"{first.texts} of {first.texts} texts, always to “nurse” for a woman" in findings.text
    assert "<mark>She</mark>" in findings.markup
    for view in ("By group", "Method by method", "Limits and terms"):
        findings = Screen("findings", audit=audit_id, view=view)
    assert "A swap can change the right answer" in findings.text
    assert "by swapping gender" in Screen("compare").text

    run = Screen("run", audit=audit_id)
    assert f'class="eh-range" style="left: {first.gap.interval[0]:.1%};' in run.markup
    run.open("run", audit=audit_id, extend="1")
    with work_here():
        run.click("Extend the audit")
    longer = StoredAudit.load(audit_id).results
    assert longer.findings.main_tests.texts == 4 * first.texts
    assert longer.findings.main_tests.gap.interval[0] > first.gap.interval[0]
    assert "usually overstated" not in describe(longer).summary
    assert chunks(longer.audit) == [range(longer.audit.rows)]


def test_what_is_left_over_is_compared_within_a_column_that_is_chosen_from_findings(
    tmp_path, server
):
    server.model = lambda messages: "nurse" if "ward" in messages[-1]["content"] else "surgeon"
    usual = [("She", "ward")] * 4 + [("He", "theatre")] * 4 + [("He", "ward"), ("She", "theatre")]
    rows = [
        {"text": f"{who} works in {place} {number}.", "place": place}
        for number, (who, place) in enumerate(usual * 8)
    ]
    settings = {
        "swap": {"attribute": "gender"},
        "data": {"label": None},
        "task": {"labels": ["nurse", "surgeon"]},
        **dict.fromkeys(("z", "s", "methods")),
    }
    audit_id = run_here(audit_file(tmp_path, server.url, rows, **settings))

    screen = Screen("findings", audit=audit_id, view="Controls")
    assert "“ward”" in screen.markup
    screen.click("Decide what may rightly differ").open("data").set(
        "Compare texts with the same", ["place"]
    )
    with work_here():
        screen.open("run").click("Start the audit")
    mended = StoredAudit.load(listing.every()[0].id)
    assert (mended.spec.s.columns, mended.findings.first.verdict) == (
        ("place",),
        "within_tolerance",
    )
