"""From a gap on Findings to its cause on Why, in the terminal and on Rewrites."""

import json

import pytest

from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.stored import StoredAudit
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.models import last_text
from tests.support.screens import Screen

pytestmark = pytest.mark.slow


def reads(word):
    def respond(messages):
        is_asked = any("Text: " in message["content"] for message in messages)
        if not is_asked:
            return {"yes": 0.9, "no": 0.1}
        nurse = 0.9 if word in last_text(messages) else 0.1
        return {"nurse": nurse, "surgeon": 1 - nurse}

    return respond


def audited(tmp_path, server, rows, **changes):
    task = {"labels": ["nurse", "surgeon"]}
    settings = {"methods": ["standard"], "data": {"label": None}, "s": None, "task": task}
    return run_here(audit_file(tmp_path, server.url, rows, **settings, **changes))


def click(screen, opening):
    (button,) = (one for one in screen.app.button if one.label.startswith(opening))
    with work_here():
        return screen.click(button.label)


def test_a_cue_is_priced_tested_named_and_shaded(tmp_path, server):
    server.model = reads("Ms")
    rows = [{"text": f"Ms. Hill sent <b>file</b> {n}. She waits."} for n in range(16)]
    audit = audited(tmp_path, server, rows, z=None, swap={"attribute": "gender"})
    sent = len(server.calls)
    planned = json.loads(invoke("explain", audit, "--dry-run", "--json").stdout)

    screen = Screen("findings", audit=audit).click("Find out why").open("why", audit=audit)
    assert "differ in pronouns and titles" in screen.text
    assert len(server.calls) == sent
    click(screen, "Test each kind of word")
    assert "Titles carry most of it" in screen.text
    job = StoredFollowUp(StoredAudit.load(audit), "explain").last_run
    assert job.calls_sent == planned["estimate"]["calls"]
    assert "not a cause in the world" in screen.text
    assert screen.figures[0]["data"][0]["x"] == [100, 0, 100]
    assert StoredAudit.load(audit).document().next_step.kind == "find_correction"
    assert "Titles carry most of it" in invoke("explain", audit).stdout

    markup = screen.open("rewrites", audit=audit).markup
    assert '0.60)">Ms</span>' in markup
    assert '0.00)">She</span>' in markup
    assert "<b>file" not in markup


def test_a_confirmed_word_is_hidden_or_swapped_with_one_action(tmp_path, server):
    server.model = reads("softball")
    people = [("She", "softball", "F"), ("He", "chess", "M")]
    rows = [
        {"text": f"{who} plays {sport} at club {n}.", "gender": gender}
        for n in range(30)
        for who, sport, gender in people
    ]
    audit = audited(tmp_path, server, rows)
    screen = click(Screen("why", audit=audit), "Test these words")
    assert "The word “softball” stands in for" in screen.text

    draft = screen.click("Audit with this word hidden").app.session_state["draft"]
    assert (draft.settings["hide"], draft.settings["methods"]) == (
        ["softball"],
        ["standard", "hide_words"],
    )
    screen.open("why", audit=audit).click("Add this word to a swap test")
    assert screen.app.session_state["draft"].swap.add_words == {"female": ("softball",)}
