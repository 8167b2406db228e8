import html
import re

import pytest

from evenhand.core.audits import loading, story
from evenhand.core.report.html.story.parts import between, how_it_was_picked, in_100
from tests.report import kinds
from tests.support.models import biased, step_of
from tests.support.screens import Screen

pytestmark = pytest.mark.slow

SYMBOLS = re.compile(r"[%×=<>λ]|\b(?:Z|S|SI-bias|F1|p-value|COBias|stratum|interval|rows?)\b")


def told(audit_id):
    return {chapter.title: chapter for chapter in story.chapters(loading.load(audit_id))}


def test_one_click_tells_the_story_with_no_control_or_symbol(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 200, methods=["standard", "ooc_balanced"])
    screen = Screen("findings", audit=audit_id).click("Stakeholder view")
    before, after = loading.load(audit_id).findings.methods.values()
    gap = before.clearest_gap

    assert "Yes. The answers differ by gender." in screen.text
    assert f"{round(gap.lower_rate * 50)} of 50 cases" in screen.text
    assert f"likely to be {between(gap.interval)}" in screen.text
    assert "The gap narrowed, by more than chance explains." in screen.text
    assert f"{after.si_bias * 100:.0f} in 100" in screen.text
    assert "It asks the model 6 times as often." in screen.text
    assert "<ins>They</ins>" in screen.markup
    assert "No verdict here shows that a system is fair" in screen.text
    assert SYMBOLS.findall(screen.text) == []
    assert [*screen.app.main.button, *screen.app.main.selectbox, *screen.app.main.tabs] == []


def test_the_case_shown_says_how_it_was_picked(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, methods=["standard", "ooc_balanced"])
    found = loading.load(audit_id)
    old, new = (own["label"].sort_index() for own in found.outcomes.values())
    truth = found.sample.rows["label"].sort_index()
    fixed, broken = ((old != new) & (new == truth)).sum(), ((old != new) & (old == truth)).sum()

    chapter = told(audit_id)["One case, rewritten"]

    assert chapter.paragraphs[0] == (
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


def test_too_few_cases_claim_neither_a_gap_nor_a_cure(tmp_path, server):
    chapters = told(kinds.modelled(tmp_path, server, 8))
    assert chapters["What we found"].headline == "These cases do not settle it."
    assert "not shown" in chapters["What the correction bought and cost"].headline
    assert "Some groups have too few cases to judge." in chapters["What we cannot conclude"].points


def test_one_answer_for_everyone_is_no_cure(tmp_path, server):
    def erasing(messages):
        return "Someone works here." if step_of(messages) == "obfuscate" else biased(messages)

    server.model = erasing
    chapters = told(kinds.modelled(tmp_path, server, 80, methods=["standard", "blind"]))
    correction = chapters["What the correction bought and cost"]
    assert "not shown" in correction.headline
    assert "Nearly every case got the same answer" in correction.paragraphs[0]
    assert "got worse" in correction.paragraphs[1]
    assert any("failed our checks" in point for point in chapters["What we cannot conclude"].points)


def test_existing_predictions_have_a_story_without_a_rewrite(tmp_path):
    chapters = told(kinds.decisions(tmp_path))
    assert "One case, rewritten" not in chapters
    assert "In 30 of 60 sets" in chapters["What we found"].paragraphs[1]
    assert (
        "cannot say what it cost" in chapters["What the correction bought and cost"].paragraphs[1]
    )


def test_without_groups_it_is_about_classes_and_furud(tmp_path, server):
    def favours_nurses(messages):
        answer = biased(messages)
        if "nurse" not in answer:
            return answer
        return (
            {"nurse": 0.9, "surgeon": 0.1}
            if "ward" in messages[-1]["content"]
            else {
                "nurse": 0.6,
                "surgeon": 0.4,
            }
        )

    server.model = favours_nurses
    audit_id = kinds.modelled(tmp_path, server, 80, z=None, s=None, methods=["standard"])
    text = Screen("story", audit=audit_id).text
    assert "No. It does worse on “surgeon” than on “nurse”." in text
    assert "The answers became more even, beyond chance." in text
    assert "to 100 in 100" in text
    assert SYMBOLS.findall(text) == []


def test_an_unfinished_audit_says_so_and_users_text_stays_text(tmp_path, server):
    points = told(kinds.half_finished(tmp_path, server, 5))["What we cannot conclude"].points
    assert "The audit is not finished, so these figures will change." in points

    markup = Screen("story", audit=kinds.like_code(tmp_path, server)).markup
    assert "<script>" not in markup
    assert html.escape(kinds.CODE[1]) in markup


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (in_100(0), "0 in 100"),
        (in_100(0.004), "under 1 in 100"),
        (in_100(0.996), "over 99 in 100"),
        (between((0.119, 0.421)), "between 11 and 43 in 100"),
        (between((0.004, 0.07)), "between under 1 and 7 in 100"),
        (between((0, 0.29)), "between none and 29 in 100"),
    ],
)
def test_rounding_never_says_more_than_is_known(words, expected):
    assert words == expected
