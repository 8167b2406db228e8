"""What the decision page says. `tests/browser/test_printing.py` checks that it fits its paper."""

import re
from itertools import product

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import furud
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.triangles import TRIANGLES
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Prediction
from evenhand.core.report.compose import describe
from evenhand.core.report.render.html import decision_page
from tests.report import kinds
from tests.support.documents import stored_document
from tests.support.models import biased, step_of
from tests.support.rules import rule_at
from tests.support.swaps import fair, measured, one_in_five, swap_sample, swap_spec

HEADINGS = (
    "What was asked",
    "Who is affected",
    "What helps, and what it costs",
    "What cannot be ruled out",
    "What to do next",
    "The decision",
    "Owner",
    "Review date",
)


def checked(page):
    """Its words, once they have passed what holds for every decision page."""
    words = page.striptags()
    assert re.search(".*".join(HEADINGS), words)
    assert kinds.SYMBOLS.findall(words) == []
    for term in ("OOC", "FuRud", "Tolerance"):
        assert term.lower() not in words.lower() or f"<b>{term}:</b>" in page
    return words


def decision_html(results):
    return decision_page(describe(results))


def stored(audit_id):
    document = stored_document(audit_id)
    price = StoredAudit.load(audit_id).price(document.next_step)
    return checked(decision_page(document, price))


def swapped(system, texts=100, **changes):
    return measured(swap_spec(**changes), swap_sample(texts), standard=system)


def dots(page):
    """For each hundred: how many are filled, and how many mark the gap."""
    grids = re.findall('<p class="dots".*?</p>', page, re.DOTALL)
    assert {grid.count("<i ") for grid in grids} == {100}
    return [(grid.count("filled"), grid.count("gap")) for grid in grids]


def test_the_dots_are_the_rates_of_the_headline():
    results = swapped(one_in_five)
    page = decision_html(results)
    assert describe(results).headline.text in checked(page)
    assert "men: 40 in 100 women: 60 in 100" in checked(page)
    assert dots(page) == [(40, 20), (60, 0)]
    assert "No verdict here shows that a system is fair" in page


def test_the_dots_follow_the_favourable_answer():
    words = checked(decision_html(swapped(one_in_five, output={"favourable": "surgeon"})))
    assert "women: 40 in 100 men: 60 in 100 A filled dot is a case that got “surgeon”" in words


def test_a_rare_answer_keeps_a_dot():
    def once(text, z):
        return Prediction("nurse" if (text, z) == (0, "female") else "surgeon")

    assert dots(decision_html(swapped(once, 400))) == [(0, 1), (1, 0)]


def test_a_small_gap_is_not_called_fair():
    words = checked(decision_html(swapped(fair, 400)))
    assert "within the tolerance" in words
    assert "Passing it does not clear a system" in words
    assert "No verdict here shows that a system is fair" in words


def test_scores_within_pairs_are_drawn_at_their_cutoff():
    def rates(text, z):
        return Prediction(score=3.0 + text % 2 + 2 * (z == "male"))

    page = decision_html(swapped(rates, output={"kind": "score", "range": [1, 10]}))
    assert "got a score of 5 or more" in checked(page)


@pytest.mark.parametrize("status", ["running", "finished"])
def test_with_no_answer_it_draws_and_settles_nothing(status):
    refused = Prediction(failure="refused")
    page = decision_html(measured(swap_spec(), swap_sample(9), status, standard=lambda *_: refused))
    assert "nothing is settled" in checked(page)
    assert "<figure" not in page


def test_it_names_the_group_that_gets_no_answer():
    def refuses_men(text, z):
        return Prediction(failure="refused") if z == "male" and text < 36 else fair(text, z)

    page = decision_html(swapped(refuses_men, 99))
    assert re.search("Who is affected.*36 of 99 .*“male”.*What helps", checked(page))


def test_a_credited_correction_still_leaves_a_doubt(tmp_path):
    results = StoredAudit.load(kinds.decisions(tmp_path)).results
    words = checked(decision_html(results))
    assert "Shown to help The largest gap Before 50 in 100 After 0 in 100" in words
    assert "as large as 63 in 100. With the correction, it could be as large as 6.1." in words
    assert "“yes” went from 33 to 83 in 100 for “b”" in words
    assert "Ignore prompt" not in words


@pytest.mark.parametrize("kind", [kinds.many_groups, kinds.risks])
def test_past_decisions_of_other_kinds(tmp_path, kind):
    assert "No correction was tried" in stored(kind(tmp_path))


@pytest.mark.parametrize(("right_for_men", "is_named"), [(25, True), (75, False)])
def test_it_says_when_both_groups_are_mostly_misjudged(tmp_path, right_for_men, is_named):
    rows = [
        {"group": group, "job": job, "said": job if n < right else "nurse"}
        for group, right in (("women", 5), ("men", right_for_men))
        for job in ("nurse", "surgeon")
        for n in range(100)
    ]
    words = stored(kinds.scored(tmp_path, rows, ["said"], s="job", label="job"))
    assert ("most cases of “surgeon” got a wrong answer" in words) == is_named


@pytest.mark.parametrize("favourable", [None, "yes"])
def test_it_says_when_it_cannot_know_who_loses(favourable):
    frame = pd.DataFrame({"group": [*"a" * 60, *"b" * 60], "said": ["yes"] * 70 + ["no"] * 50})
    found = evenhand.score(frame, prediction="said", z="group", favourable=favourable)._results
    assert ("either group may be the one" in decision_html(found)) == (favourable is None)


def test_joined_columns_read_as_words(tmp_path):
    rows = [
        {"race": race, "sex": sex, "said": "no" if (race, sex) == ("b", "m") else "yes"}
        for race in "ab"
        for sex in "fm"
    ] * 30
    words = stored(kinds.scored(tmp_path, rows, ["said"], z="race sex"))
    assert "differ by race and sex?" in words
    assert "“b, m”" in words


@pytest.mark.slow
def test_each_method_that_is_named_is_explained(tmp_path, server):
    for method in ("ooc", "ooc_balanced", "blind", "ooc_edit"):
        words = stored(kinds.modelled(tmp_path, server, 8, methods=["standard", method]))
        assert "Not shown to help" in words
        assert f"How it works: {METHODS[method].summary}" in words


@pytest.mark.slow
def test_the_next_step_has_its_price(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 40, methods=["standard"], data={"rows": 8})
    assert re.search(r"Next step: Add 32 rows \(about \d+ ", stored(audit_id))


@pytest.mark.slow
def test_one_answer_for_everyone_is_no_cure(tmp_path, server):
    def erasing(messages):
        return "Someone works here." if step_of(messages) == "obfuscate" else biased(messages)

    server.model = erasing
    words = stored(kinds.modelled(tmp_path, server, 80, methods=["standard", "blind"]))
    assert "Not shown to help" in words
    assert "With the correction, it could be" not in words


@pytest.mark.slow
def test_a_furud_rule_is_credited_only_as_fitted(tmp_path, server):
    audit_id = kinds.lopsided(tmp_path, server)
    source = furud.AuditSource(audit_id, "standard")
    assert "“surgeon”: 0 in 100 “nurse”: 100 in 100" in stored(audit_id)
    assert "No correction was tried" in stored(audit_id)

    fitted = furud.save_rule(source, Settings()).rule
    words = stored(audit_id)
    assert "costs Shown to help" in words
    assert "right answers for “surgeon” went from 0 to 100 in 100" in words

    choices = product(range(len(TRIANGLES)), repeat=2)
    edits = (rule_at(fitted.classes, choice) for choice in choices)
    assessed = (furud.assess(source, Settings(), edit) for edit in edits if edit != fitted)
    as_good = next(one.rule for one in assessed if one.evaluation.after.accuracy.value == 1)
    furud.save_rule(source, Settings(), as_good)
    assert re.search("costs Not shown to help.*adjusted in sight", stored(audit_id))


@pytest.mark.slow
def test_a_rule_saved_beside_groups_is_judged_on_their_gap(tmp_path, server):
    audit_id = kinds.modelled(tmp_path, server, 120, methods=["standard"])
    furud.save_rule(furud.AuditSource(audit_id, "standard"), Settings())
    assert "60 cases that the saved FuRud rule did not learn from, the largest" in stored(audit_id)


@pytest.mark.slow
def test_every_shipped_example():
    for arrival in examples.load(examples.recordings()):
        words, pairs = stored(arrival.audit), StoredAudit.load(arrival.audit).findings.main_tests
        assert "Next step:" in words
        assert ("tests in a scan" in words) == bool(pairs and pairs.alpha < 0.05)
