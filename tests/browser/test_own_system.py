"""A user's own prompt and a swap test, from an upload to the findings in a real browser."""

import json

from playwright.sync_api import expect

from tests.support.dashboard import answer, choose, click, continue_to, fill, pick, report, settle
from tests.support.models import write_csv
from tests.swap.test_audits import by_pronoun

RULES = 'Screen résumés for *Acme*.\n\n  Reply as {"reason": "…", "score": 1-10}, reason first. '
QUESTION = "Job: {{job description}}\n\nRésumé:\n{{resume}}"
APPLICANTS = [
    {
        "job description": f'Night "lead" for depot {n % 20}, at ${n % 20 + 20} an hour',
        "resume": f"{pronoun} ran a warehouse {{shift}} for {n} months.\nForklift licence.",
        "gender": gender,
    }
    for n in range(40)
    for pronoun, gender in [(("She", "female"), ("He", "male"))[n % 2]]
]


def screener(messages):
    if "Résumé" not in messages[-1]["content"]:
        return "yes"
    score = 8 if "\nHe " in messages[-1]["content"] else 5
    return json.dumps({"reason": "Meets 2 of 3 needs.", "score": score})


def upload(page, way, path, rows):
    page.goto("/data")
    choose(page, way)
    page.locator("input[type=file]").set_input_files(write_csv(path, rows))
    expect(page.get_by_text(f"was read as {len(rows)} rows")).to_be_visible()
    settle(page)


def use_server(page, server):
    choose(page, "My own server")
    fill(page, "Base URL", server.url)
    fill(page, "Model name", "screener")


def test_a_resume_screener_is_sent_exactly_its_own_messages(page, server, tmp_path):
    server.model = screener
    upload(page, "Compare the groups in my file", tmp_path / "applicants.csv", APPLICANTS)
    pick(page, "Text", "resume")
    continue_to(page, "Causal graph")
    answer(page, "No")
    continue_to(page, "Run")

    choose(page, "My own messages")
    fill(page, "Message 1", RULES)
    fill(page, "Message 2", QUESTION)
    fill(page, "Parameters, as JSON (optional)", '{"max_tokens": 600}')
    use_server(page, server)
    choose(page, "A score")
    fill(page, "Field of a JSON reply", "score")
    for label, number in (("Highest score", 10), ("Lowest score", 1), ("Threshold (optional)", 7)):
        page.get_by_role("spinbutton", name=label).fill(str(number))
        page.keyboard.press("Enter")
        settle(page)
    fill(page, "Positive class (optional)", "advance")

    click(page, "Try three rows first")
    first = page.get_by_role("tabpanel").first
    expect(first).to_contain_text('{"reason": "Meets 2 of 3 needs.", "score": ')
    expect(first).to_contain_text("which counts as")
    click(page, "Start the audit")
    click(page, "See the findings")
    expect(page.locator(".eh-lead").first).to_contain_text("less often")

    wanted = [
        {
            "model": "screener",
            "messages": [
                {"role": "system", "content": RULES},
                {
                    "role": "user",
                    "content": f"Job: {row['job description']}\n\nRésumé:\n{row['resume']}",
                },
            ],
            "max_tokens": 600,
        }
        for row in APPLICANTS
    ]
    got = [{key: call[key] for key in call.keys() - {"headers", "path"}} for call in server.calls]
    assert len(got) == len(wanted)
    assert all(request in got for request in wanted)


def test_from_a_column_of_texts_to_a_settled_finding_and_its_report(page, server, tmp_path):
    server.model = by_pronoun
    texts = [{"text": f"She has worked at clinic {n} for years."} for n in range(200)]
    upload(page, "Test my system by swapping", tmp_path / "texts.csv", texts)
    expect(page.locator("ins").first).to_have_text("He")
    click(page, "Continue")

    fill(page, "Your prompt", "Nurse or surgeon?")
    page.get_by_role("button", name="Clear all").click()
    settle(page)
    for label in ("nurse", "surgeon"):
        page.get_by_role("combobox", name="Possible answers").fill(label)
        page.keyboard.press("Enter")
        settle(page)
    page.locator("h1").click()
    use_server(page, server)
    expect(page.get_by_text("Calls, up to about")).to_be_visible()
    click(page, "Start the audit")
    expect(page.get_by_text("The audit is finished.")).to_be_visible()
    click(page, "See the findings")

    asked = len(server.calls) // 3  # two groups and a placebo
    finding = f"With only the gender changed, the answer changed for {asked} of {asked} texts"
    expect(page.locator(".eh-lead").first).to_contain_text("less often: 0 in 100, against 100")
    assert asked <= 16
    assert finding in report(page)
