"""The screens of results lose no work, and show nothing that belongs to an earlier choice."""

import json
from dataclasses import replace
from unittest.mock import patch

import pytest

from evenhand.core.audits import lifecycle, loading
from evenhand.core.audits.sharing import bundles
from evenhand.core.records import Review
from tests.report import kinds
from tests.support.audits import audit_file, run_here, work_here
from tests.support.screens import Screen

MARK, TRIED = "These rewrites are", "Text to try under every context"


@pytest.fixture
def audit(tmp_path, server):
    return run_here(audit_file(tmp_path, server.url, 4, methods=["standard", "ooc_balanced"]))


def reviews(audit):
    return {one.row: (one.mark, one.note) for one in loading.reviews_of(audit).values()}


def test_a_review_can_be_corrected_and_stays_with_its_row(audit):
    screen = Screen("rewrites", audit=audit, row="1").set(MARK, "good").set(MARK, "bad")
    screen.set("Note", "first").widget("Note").set_value("second")
    assert screen.click("Next").widget("Note").value == ""
    assert reviews(audit) == {0: ("bad", "second")}
    assert screen.click("Previous").widget("Note").value == "second"


def test_two_tabs_keep_each_others_part_of_a_review(audit):
    first, second = (Screen("rewrites", audit=audit, row="1") for _ in range(2))
    first.set("Note", "odd")
    second.set(MARK, "bad")
    assert reviews(audit) == {0: ("bad", "odd")}
    lifecycle.delete(audit)
    assert "no such audit" in first.set("Note", "too late").text
    assert not first.app.toast


def test_rows_are_filtered_by_review_and_a_marked_one_waits_for_its_note(audit):
    screen = Screen("rewrites", audit=audit, review="not reviewed")
    assert "1 of 4 matching" in screen.set(MARK, "good").text
    marked = screen.app.query_params["row"]
    assert "1 of 3 matching" in screen.click("Next").text
    screen.set(MARK, "bad")
    assert f"Row {marked} of the data · 1 of 1" in screen.set("Review", ["good"]).text
    assert "1 of 2 matching" in screen.set("Review", ["reviewed"]).text


def test_the_playground_shows_answers_only_under_their_own_text(audit):
    screen = Screen("rewrites", {"details": "Playground"}, audit=audit)
    with work_here():
        screen.set(TRIED, "He leads the theatre on Mars.").click("Try it")
    assert "on Mars" in screen.text
    assert "on Mars" not in screen.click("Next").text


def test_scores_without_labels_are_shown_as_answers(audit):
    def scored(answer, score):
        return replace(answer, label=None, probabilities=None, score=score)

    def with_scores(prediction):
        steps = tuple(
            scored(step, {"female": 0.25, "male": 0.75}.get(step.context, 0.5))
            if step.name == "classify"
            else step
            for step in prediction.steps
        )
        return replace(scored(prediction, 0.5), steps=steps)

    made = {name: with_scores(one) for name, one in loading.predictions_for(audit, 0).items()}
    with patch.object(loading, "predictions_for", return_value=made):
        screen = Screen("rewrites", audit=audit)
    for said in ("gave a score of 0.5.", "score from 0.25 to 0.75.", "Vote: score 0.75"):
        assert said in screen.text
    assert screen.app.dataframe[0].value["Answer"].tolist() == ["score 0.5"] * 2


def test_an_audit_can_be_deleted_from_two_tabs(audit):
    for tab in [Screen("audits").click("Delete…") for _ in range(2)]:
        assert "Nurse or surgeon" not in tab.click("Delete for good").text
        assert 'role="alert"' not in tab.markup


def test_an_import_that_goes_beside_an_audit_can_be_told_from_it(audit):
    content = bundles.export([audit])
    loading.save_review(audit, Review("ooc_balanced", 0, "good", ""))
    screen = Screen("audits")
    screen.widget("A bundle from a colleague").upload("a.evenhand", content)
    screen.run()
    (other,) = {one.id for one in lifecycle.every()} - {audit}
    assert f"beside audit {audit}, which differs from it" in screen.text
    assert f"{audit} · 1 review" in screen.text
    assert f"imported · {other}" in screen.text


def test_the_link_from_a_cell_names_the_method_that_it_opens(audit):
    cell = {"cell-bias": json.dumps(["standard", "nurse"])}
    screen = Screen("findings", audit=audit, **cell)
    assert "Standard prompt: 2 rows where" in screen.text
    (link,) = (one.proto for one in screen.app.get("page_link") if "these rows" in one.proto.label)
    assert link.label == "See how Balanced OOC rewrote these rows"
    assert "method=ooc_balanced" in link.query_string


@pytest.mark.parametrize("cell", ['["cot", "nurse"]', '["standard", {}]', "7", "[" * 5000])
def test_a_cell_that_the_audit_lacks_is_ignored(audit, cell):
    assert "rows where" not in Screen("findings", audit=audit, **{"cell-bias": cell}).text


def test_compare_keeps_its_audits_when_a_newer_one_arrives(audit, tmp_path):
    address = Screen("compare").app.query_params
    kinds.decisions(tmp_path)
    assert Screen("compare", **address).widget("Audits").value == [audit]
