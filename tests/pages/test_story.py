import html

import pytest

from evenhand.core.audits import furud
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.settings import Settings
from evenhand.core.report.render.html import decision_page
from evenhand.core.report.sections.chapters import how_it_was_picked
from tests.report import kinds
from tests.support.documents import stored_document
from tests.support.screens import Screen

pytestmark = pytest.mark.slow


def told(audit_id):
    return {chapter.title: chapter for chapter in stored_document(audit_id).chapters()}


def test_one_click_opens_the_reports_own_first_page_with_no_control(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 200, methods=["standard", "ooc_balanced"])
    screen = Screen("findings", audit=audit_id).click("Stakeholder view")
    page = decision_page(stored_document(audit_id))

    assert page in StoredAudit.load(audit_id).export("html").decode()
    assert screen.markup.split()[: len(page.split())] == page.split()
    assert "<ins>They</ins>" in screen.markup
    assert kinds.SYMBOLS.findall(screen.text.partition("The small print")[0]) == []
    assert [*screen.app.main.button, *screen.app.main.selectbox, *screen.app.main.tabs] == []


def test_the_case_shown_says_how_it_was_picked(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, methods=["standard", "ooc_balanced"])
    found = StoredAudit.load(audit_id).results
    old, new = (own["label"].sort_index() for own in found.outcomes.values())
    truth = found.sample.rows["label"].sort_index()
    fixed, broken = ((old != new) & (new == truth)).sum(), ((old != new) & (old == truth)).sum()

    chapter = told(audit_id)["One case, rewritten"]

    assert chapter.paragraphs[1] == (
        f"It changed the answer in {fixed + broken} of 40 cases, {fixed} from wrong to right and "
        f"{broken} from right to wrong. This one was drawn by lot from those."
    )
    titles = [passage.title for passage in chapter.passages]
    assert titles == ["As written", "Without gender", "Written as female", "Written as male"]


def test_every_changed_case_is_accounted_for():
    assert "7 from right to wrong, while 9 did neither." in how_it_was_picked(27, 100, 11, 7)
    assert (
        how_it_was_picked(1, 96, 0, 0)
        == "It changed the answer in 1 of 96 cases. This is that case."
    )


def test_existing_predictions_without_texts_have_no_case_to_show(tmp_path):
    assert told(kinds.decisions(tmp_path)) == {}


def test_a_case_is_shown_corrected_once_a_rule_is_saved(tmp_path, server):
    audit_id = kinds.lopsided(tmp_path, server)
    assert told(audit_id) == {}
    furud.save_rule(furud.AuditSource(audit_id, "standard"), Settings())
    assert "With the correction, the answer is “surgeon”" in Screen("story", audit=audit_id).text


def test_users_text_stays_text(tmp_path, server):
    markup = Screen("story", audit=kinds.like_code(tmp_path, server)).markup
    assert "<script>alert" not in markup
    assert html.escape(kinds.CODE[1]) in markup
