"""Heatmaps in the windows that people have."""

from playwright.sync_api import expect

from tests.support.audits import audit_file, run_here
from tests.support.dashboard import report, settle
from tests.support.models import biographies

WARDS = ["Emergency department", "Outpatient services", "Neurorehabilitation", "Paediatrics"]
# Slanted labels are parallel single lines, whose upright boxes overlap though their letters do not.
OVERPRINTED = """() => [...document.querySelectorAll(".js-plotly-plot:has(.heatmaplayer image)")]
  .flatMap(plot => {
    const labels = [...plot.querySelectorAll("svg text")].filter(label => label.textContent
      && !(/rotate\\(-?[1-8]/.test(label.getAttribute("transform")) && !label.children.length));
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
      && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;  // boxes include the leading
    return labels.flatMap((first, at) => labels.slice(at + 1)
      .filter(second => meet(first.getBoundingClientRect(), second.getBoundingClientRect()))
      .map(second => [first.textContent, second.textContent]));
  })"""


def test_a_cells_rows_come_into_view_and_no_labels_overprint(page, server, tmp_path):
    rows = [row | {"ward": WARDS[n // 4 % 4]} for n, row in enumerate(biographies(64))]
    plain, crowded = (
        run_here(audit_file(tmp_path, server.url, rows, methods=["standard", "ooc_edit"], s=s))
        for s in ({}, {"columns": ["label", "ward"]})
    )
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"/findings?audit={plain}")
    cell = page.locator("[class*=st-key-bias-] .scatterlayer .point").first
    expect(page.locator("h1")).to_have_text("Findings")
    settle(page)
    expect(cell).to_be_attached()
    expect(page.locator(".st-key-next-step")).to_be_in_viewport()
    cell.click(force=True)
    expect(page.locator(".st-key-bias-rows [data-testid=stDataFrame]")).to_be_in_viewport(ratio=0.9)

    page.set_viewport_size({"width": 1024, "height": 768})
    for audit_id in (plain, crowded):
        page.goto(f"/findings?audit={audit_id}&view=Heatmaps")
        expect(page.locator(".js-plotly-plot:has(.heatmaplayer image)")).to_have_count(3)
        settle(page)
        assert page.evaluate(OVERPRINTED) == []

    (saved := tmp_path / "report.html").write_text(report(page), encoding="utf-8")
    page.goto(saved.as_uri())
    expect(page.locator("[data-figure]:not(:has(.main-svg))")).to_have_count(0)
    assert page.evaluate(OVERPRINTED) == []
