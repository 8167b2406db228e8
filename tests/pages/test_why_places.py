"""Slices and periods on the screen Why."""

import evenhand
from evenhand.core.audits.stored import StoredAudit
from tests.report.test_slices import decisions
from tests.support.screens import Screen


def saved(cases):
    result = evenhand.score(cases, "answer", group="sex")
    result.save()
    return result.id


def test_a_slice_leads_and_lists_its_rows():
    cases = decisions(900, "region == 'north'")
    screen = Screen("why", audit=saved(cases))
    assert "The gap is wider where region is “north”" in screen.text
    assert len(screen.app.dataframe[0].value) == (cases["region"] == "north").sum()


def test_a_date_chosen_afterwards_is_kept_and_reaches_the_report():
    cases = decisions(900, "day >= '2024-07-01'")
    audit_id = saved(cases.assign(day=cases["day"].dt.strftime("1/%m/%Y")))
    screen = Screen("why", state={"part": "Periods"}, audit=audit_id)
    assert "no other date settles it" in screen.set("Date column", "day").text
    assert StoredAudit.load(audit_id).spec.data.date is None
    assert "before July 2024" in screen.set("Order of the dates", "dmy").text
    assert "before July 2024" in StoredAudit.load(audit_id).report()
