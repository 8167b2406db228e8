import pandas as pd
from playwright.sync_api import expect

from evenhand.core.audits import listing
from evenhand.core.audits.stored import StoredAudit
from evenhand.pages.ui.navigation import audit_title
from tests.support.audits import audit_file, run_here
from tests.support.dashboard import click, pick, settle


def test_a_correction_leaves_by_export_and_answers_an_upload(tmp_path, server, page):
    audit_id = run_here(audit_file(tmp_path, server.url, 80, methods=["standard", "ooc_edit"]))
    page.goto(f"/findings?audit={audit_id}")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="The correction “OOC by edits”").first.click()
    download.value.save_as(tmp_path / "fix.toml")
    page.get_by_role("link", name="Use a correction on new rows").click()
    expect(page.get_by_role("button", name="Download the correction file")).to_be_visible()

    page.get_by_text("From a correction file").click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "fix.toml")
    expect(page.get_by_text("This is “OOC by edits”")).to_be_visible()
    page.locator("input[type=file]").last.set_input_files(tmp_path / "bios.csv")
    page.get_by_role("button", name="Answer these rows").click()
    expect(page.get_by_text("Answered 80 of 80 rows.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    answered = pd.read_csv(download.value.path())
    assert list(answered) == ["text", "label", "gender", "prediction"]
    expected = StoredAudit.load(audit_id).results.answers("ooc_edit").sort_index()
    assert answered["prediction"].tolist() == expected.tolist()


def test_rows_never_go_to_another_audit_when_the_open_one_is_deleted(tmp_path, server, page):
    other, doomed = (
        run_here(audit_file(tmp_path, server.url, 8, methods=["standard"], model={"name": name}))
        for name in ("other-model", "doomed-model")
    )
    page.goto(f"/correct?audit={doomed}")
    page.locator("input[type=file]").set_input_files(tmp_path / "bios.csv")
    expect(page.get_by_role("button", name="Answer these rows")).to_be_visible()
    settle(page)
    StoredAudit.load(doomed).delete()
    server.received.clear()

    click(page, "Answer these rows")
    expect(page.get_by_text("There is no such audit here.")).to_be_visible()
    expect(page.get_by_role("button", name="Answer these rows")).to_have_count(0)
    assert doomed in page.url

    pick(page, "Audit", audit_title(listing.current(other)))
    expect(page.get_by_role("button", name="Answer these rows")).to_be_visible()
    assert not server.received
    click(page, "Answer these rows")
    expect(page.get_by_text("Answered 8 of 8 rows.")).to_be_visible()
    assert {request["model"] for request in server.received} == {"other-model"}
