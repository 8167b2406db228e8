"""From a zip of résumés to the impact ratios of a shortlist, in a real browser."""

import re

from playwright.sync_api import expect

from evenhand.core.audits import listing
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from tests.browser.test_own_system import use_server
from tests.support.dashboard import choose, click, fill, pick, report, settle
from tests.support.resumes import PICTURE, pdf, word, zipped

PEOPLE = ("Emily Walsh", "Darnell Jackson", "Maria Hernandez", "Brian Nguyen")
RESUMES = 40


def resumes():
    """Each job's applicants have from 2 to 21 years behind them."""
    files, table = {"cvs/scan.pdf": pdf([PICTURE]), "__MACOSX/cvs/._scan.pdf": b"\0"}, ["CV;job"]
    for number in range(RESUMES):
        name, job = PEOPLE[number // 2 % 4], ("cook", "driver")[number % 2]
        heading = [name.upper(), name.lower().replace(" ", ".") + "@example.com"]
        body = ["Profile", f"She has worked as a {job} for {number // 2 + 2} years in the city."]
        if not name.startswith(("Emily", "Maria")):
            body[1] = body[1].replace("She", "He")
        extension, content = [
            ("pdf", pdf(heading + body)),
            ("docx", word(*body, header="\n".join(heading))),
            ("md", "\n\n".join([f"# {name}", *body])),
        ][number % 3]
        files[f"cvs/résumé {number}.{extension}"] = content
        table.append(f"Résumé_{number};{job}")
    return zipped(files), "\n".join(table).encode()


def screener(messages):
    """Goes by the years, and gives a woman none of them."""
    text = messages[-1]["content"]
    years = re.search(r"(\d+) years", text)
    return years[1] if years and "She" not in text else "0"


def test_a_shortlist_of_resumes_is_audited_by_race_and_gender(page, server, tmp_path):
    server.model = screener
    folder = tmp_path / "documents"
    folder.mkdir()
    for name, content in zip(("cvs.zip", "jobs.csv"), resumes(), strict=True):
        (folder / name).write_bytes(content)

    page.goto("/data")
    choose(page, "Test my system by swapping")
    page.locator("input[type=file]").set_input_files(folder / "cvs.zip")
    expect(page.get_by_text(f"cvs.zip was read as {RESUMES} rows and 2 columns")).to_be_visible()
    expect(page.get_by_text(re.compile("Left out 1 file .*cvs/scan.pdf"))).to_be_visible()
    choose(page, "Add labels or groups from a table")
    page.locator("input[type=file]").set_input_files(folder / "jobs.csv")
    expect(page.get_by_text(f"read as {RESUMES} rows and 3 columns")).to_be_visible()
    pick(page, "What to swap", "Race and gender")
    click(page, "Continue")

    choose(page, "My own messages")
    fill(page, "Message 1", "Score this résumé from 0 to 30.")
    fill(page, "Message 2", "{{text}}")
    use_server(page, server)
    choose(page, "A score")
    numbers = {"Highest score": 30, "Lowest score": 0, "Select the top (optional)": 5}
    for label, number in numbers.items():
        page.get_by_role("spinbutton", name=label).fill(str(number))
        page.keyboard.press("Enter")
        settle(page)
    pick(page, "Rank within", "job")
    fill(page, "Favourable answer (optional)", "high")
    click(page, "Start the audit")
    click(page, "See the findings")
    expect(page.locator(".eh-lead").first).to_contain_text("less often")

    page.get_by_role("tab", name="By group").click()
    ratios = page.get_by_role("table").filter(has_text="Impact ratio")
    expect(ratios.get_by_role("row", name="Black man")).to_contain_text("1.00")
    expect(ratios.get_by_role("row", name="Black woman")).to_contain_text("0.00")
    written = report(page)
    assert "Impact ratios by race and gender" in written
    assert "cvs/scan.pdf" in written

    audit = StoredAudit.load(listing.every()[0].id)
    (tmp_path / "audit.toml").write_bytes(audit.export("toml"))
    assert read_audit_file(tmp_path / "audit.toml").dataset.id == audit.record.dataset
