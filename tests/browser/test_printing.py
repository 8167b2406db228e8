"""The decision page on paper and in a small window, and the pages that follow it in the report."""

import re

import pytest
from playwright.sync_api import expect

from evenhand.core.audits.stored import StoredAudit
from tests.report import kinds
from tests.support.dashboard import PATIENCE, settle
from tests.support.documents import stored_document

LETTER = 935  # pixels between its margins. A4 is longer
ONLY_THE_DECISION = "body > :not(.eh-decision) { display: none }"


def sheets(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def wordy(folder):
    """Long names, many corrections and several warnings: more than fits at any usual size."""
    columns = [f"the answers of the system as run in week {n} of the trial" for n in range(6)]
    rows = [
        {
            "group": f"{'applicants from a distant district ' * 4}{n % 9}",
            "site": f"site {n % 5}",
        }
        | {name: ("yes", "no", "")[(n * n + k) % 7 % 3] for k, name in enumerate(columns)}
        for n in range(120)
    ]
    return kinds.scored(folder, rows, columns, s="site")


@pytest.mark.parametrize("kind", [kinds.risks, kinds.many_groups, wordy])
def test_the_decision_fills_one_sheet_and_no_figure_can_empty_half_of_one(kind, tmp_path, browser):
    path, report = tmp_path / "report.html", browser.new_page()
    path.write_bytes(StoredAudit.load(kind(tmp_path)).export("html"))
    report.goto(path.as_uri(), timeout=PATIENCE)
    heights = [figure.bounding_box()["height"] for figure in report.locator(".whole").all()]
    assert 0 < max(heights) < LETTER / 2
    assert report.locator(".eh-decision").bounding_box()["height"] > 0.95 * LETTER
    report.add_style_tag(content=ONLY_THE_DECISION)
    assert [sheets(report, paper) for paper in ("A4", "Letter")] == [1, 1]


def test_the_stakeholder_view_answers_at_once_and_prints_one_sheet(tmp_path, server, page):
    audit_id = kinds.modelled(tmp_path, server, methods=["standard", "ooc_balanced"])
    document = stored_document(audit_id)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/story?audit={audit_id}")
    expect(page.locator(".eh-story")).to_be_visible()
    settle(page)
    assert [sheets(page, paper) for paper in ("A4", "Letter")] == [1, 1]
    expect(page.locator(".eh-crowd")).to_be_in_viewport(ratio=1)
    for said in (document.headline.text, document.correction.headline.text, "Next step:"):
        expect(page.get_by_text(said)).to_be_in_viewport(ratio=1)
