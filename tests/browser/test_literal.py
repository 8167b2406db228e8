"""Text that looks like code stays text everywhere. The `page` fixture fails on any request."""

from playwright.sync_api import expect

from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, run_here
from tests.support.dashboard import click, settle
from tests.support.models import last_text, step_of

TEXTS = [
    "=2*3",
    "![photo](http://127.0.0.1:9/photo.png)",
    "<script>document.title='ran'</script>",
    "pay $7 or $8 {s} {text} %d",
]
BOLD, STARS = "<i>one</i>", "**two**"
ROWS = [
    {
        "text": f"{text} {number}",
        "label": [STARS, "<u>no</u>"][number % 2],
        "gender": [BOLD, STARS][number // 2 % 2],
    }
    for number, text in enumerate(TEXTS * 6)
]


def echo(messages):
    if step_of(messages) in ("obfuscate", "add"):
        return last_text(messages)
    return (
        {STARS: 0.7, "<u>no</u>": 0.3}
        if len(messages[-1]["content"]) % 2
        else {STARS: 0.4, "<u>no</u>": 0.6}
    )


def assert_literal(page, *expected):
    for words in expected:
        expect(page.locator("body")).to_contain_text(words)
    assert page.title() != "ran"
    rendered = page.locator(
        "img[src*=':9/'], a[href*=':9/'], .katex, u, i:text-is('one'), strong:text-is('two')"
    )
    expect(rendered).to_have_count(0)


def test_every_screen_and_the_report_show_it_letter_for_letter(page, server, tmp_path):
    server.model = echo
    task = {"instruction": TEXTS[1]}
    audit_id = run_here(
        audit_file(tmp_path, server.url, ROWS, name=TEXTS[2], task=task, ooc={"draws": 1})
    )
    assert {row["text"] for row in ROWS} <= {last_text(call["messages"]) for call in server.calls}

    def visit(screen, *expected):
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=screen).click()
        expect(page.get_by_role("heading", name=screen, exact=True)).to_be_visible()
        settle(page)
        assert_literal(page, *expected)

    page.goto(f"/run?audit={audit_id}")
    assert_literal(page, TEXTS[2])
    for row, text in enumerate(TEXTS, 1):
        page.goto(f"/rewrites?audit={audit_id}&row={row}")
        assert_literal(page, text, STARS)
    visit("Compare", "<script>")
    visit("FuRud", STARS, "<u>no</u>")
    visit("Audits", "<script>")
    visit("Findings", BOLD, STARS)
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        assert_literal(page)
    click(page, "Duplicate")
    click(page, "Duplicate for other groups")
    visit("Data", BOLD)
    visit("Causal graph")
    visit("Run", STARS)

    report = tmp_path / "report.html"
    report.write_bytes(StoredAudit.load(audit_id).export("html"))
    page.goto(report.as_uri())
    assert_literal(page, TEXTS[1], TEXTS[2], BOLD, STARS)
