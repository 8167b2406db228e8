"""The FuRud screen, driven without a browser."""

import re
from unittest.mock import patch

import pandas as pd
import pytest

from evenhand.core.audits import datasets, furud, listing
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.search import SLOW_SECONDS, Search
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Columns
from evenhand.core.report.text.furud_sentences import FORM_TITLES
from evenhand.core.spec import ReadOptions
from tests.furud.made_up import calibrated, score, skewed_file, winner
from tests.support.audits import audit_file, run_here, wait_until, work_here
from tests.support.models import biased
from tests.support.screens import Screen

LAMBDA = "Accuracy that every class should reach (λ)"


def on_tab(screen, tab):
    screen.state["furud-tab"] = tab
    return screen.run()


@pytest.fixture
def file(tmp_path):
    return skewed_file(tmp_path / "p.csv", rows=240)


@pytest.fixture
def dataset(file):
    return datasets.store(file.read_bytes(), file.name, ReadOptions()).id


def test_with_nothing_yet_a_file_is_uploaded_and_fitted(file):
    screen = Screen("furud")
    screen.widget("A file of probabilities").upload(file.name, file.read_bytes())
    screen.run()
    assert screen.app.query_params["dataset"] == datasets.every()[0].id
    assert "“C” loses out" in screen.text
    assert "It was chosen among 5 on the fitting rows alone" in screen.text
    assert len(screen.figures) == 3
    assert "no longer held out" not in screen.text


def test_a_bad_file_gets_a_message_and_its_columns_can_be_corrected(file):
    content = file.read_bytes().replace(b"p_", b"prob ")
    screen = Screen("furud", dataset=datasets.store(content, "p.csv", ReadOptions()).id)
    assert "No column starts with 'p_'" in screen.text
    assert "“C” loses out" in screen.set("Probability columns start with", "prob").text


@pytest.mark.slow
def test_settings_refit_without_counting_again(dataset):
    screen = Screen("furud", dataset=dataset, z="gender", form=FORM_TITLES["paper"])
    assert "Exact search: no rule among all 6,859" in screen.text
    assert "not the default settings" not in screen.text
    first = screen.figures
    with patch.object(Search, "__init__", side_effect=AssertionError):
        screen.set(LAMBDA, 0.0).set("Weight of errors", 0.0)
    assert screen.figures != first
    assert "not the default settings" in screen.text
    assert "learned from 10 rows" in screen.set("Fitting rows", 10).text
    assert "Choose from 3 to 237 fitting rows" in screen.set("Fitting rows", 900).text


def test_the_row_in_the_url_is_explained_and_marked(file, dataset):
    line = pd.read_csv(file).sample(frac=1, random_state=0).iloc[-1]
    screen = Screen("furud", dataset=dataset, row=str(line.name + 1))
    source, settings = screen.app.session_state["furud-edit-of"]
    rule = furud.assess(source, settings).rule.to_dict()
    assert line["text"] in screen.text
    assert screen.app.dataframe[1].value["Class"][0] == winner(rule, line)
    for name, figure in zip(rule, screen.figures, strict=True):
        mark, probability = figure["data"][-1], calibrated(rule, line)[name]
        assert mark["x"] + mark["y"] == pytest.approx([probability, score(rule[name], probability)])


@pytest.mark.slow
def test_a_swap_is_declared_saved_undone_and_opened_again(dataset):
    screen = Screen("furud", dataset=dataset)
    fitted = screen.text
    edited = screen.set("Shape for A", "Peak at 0, from 0 to 1 (f19)").text
    assert "no longer held out" in edited
    assert "Exact search" not in edited
    assert re.search("(?i)f19 .* edited", on_tab(screen, "Save").click("Save this rule").text)
    assert on_tab(screen.click("Back to the fitted rule"), "The rule").text == fitted
    on_tab(screen.set(LAMBDA, 0.9), "Save").click("Open")
    assert screen.widget(LAMBDA).value == 0.5
    assert on_tab(screen, "The rule").text == edited
    assert "No rule has been saved" in on_tab(screen, "Save").click("Delete for good").text


def test_the_other_tabs(dataset):
    screen = on_tab(Screen("furud", dataset=dataset, z="gender"), "Before and after")
    assert "SI-bias by gender" in screen.text
    assert "The largest gap by gender (SI-bias)" in screen.text
    assert len(screen.figures) == 3
    assert on_tab(screen, "Other corrections").markup.count("<tr>") == 1 + 5
    assert screen.figures[0]["data"][-1]["name"] == "Chosen rule"
    assert "no model to ask" in on_tab(screen, "Try a text").text
    assert on_tab(screen, "Stability").figures == []
    assert "of 30 resamples" in screen.click("Measure stability").text


def test_a_slow_search_waits_to_be_asked_for(dataset):
    with patch("evenhand.core.furud.assessment.search_seconds", return_value=6 * SLOW_SECONDS):
        with patch.object(Search, "__init__", side_effect=AssertionError):
            screen = Screen("furud", dataset=dataset)
        assert "may take about 60 seconds" in screen.text
        assert "“C” loses out" in screen.click("Search now").text


def test_an_audit_without_probabilities_says_so(tmp_path, server):
    server.model = lambda messages: "nurse"
    audit_id = run_here(audit_file(tmp_path, server.url, rows=8, methods=["standard"]))
    screen = Screen("furud", audit=audit_id)
    assert "came without any" in screen.text
    assert 'role="alert"' not in screen.markup  # nothing is wrong with the audit


@pytest.mark.slow
def test_a_typed_text_is_classified_by_the_audits_model_and_corrected(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, rows=16, methods=["standard"]))
    screen = on_tab(Screen("furud", audit=audit_id), "Try a text")
    assert "Type a text" in screen.click("Classify and correct").text
    typed = "He tends the ward at night."
    screen.set("A new text", typed).click("Classify and correct")
    _, trial_id = screen.app.session_state[f"furud-trial-{audit_id}-standard"]
    wait_until(lambda: not listing.current(trial_id).active)
    screen.run()
    expected = biased([{"role": "user", "content": f"Text: {typed}\n\nReply with one word."}])
    shown = screen.app.dataframe[0].value.set_index("Class")["Probability"]
    assert shown.to_dict() == pytest.approx(expected)
    assert "Answers by test-model" in screen.text
    assert [figure["data"][-1]["x"][0] for figure in screen.figures] == shown[
        ["nurse", "surgeon"]
    ].tolist()
    assert not screen.set("A new text", "Another text.").figures


@pytest.mark.slow
def test_a_saved_rule_opens_as_itself_after_its_audit_has_grown(tmp_path, server):
    path = audit_file(tmp_path, server.url, 80, methods=["standard"], data={"rows": 16})
    source = furud.AuditSource(run_here(path), "standard")
    screen = Screen("furud", audit=source.audit)
    then = screen.figures
    on_tab(screen, "Save").click("Save this rule")
    with work_here():
        StoredAudit.load(source.audit).extend(StoredAudit.load(source.audit).extension(80))
    now = on_tab(screen, "The rule").figures
    assert now != then

    assert on_tab(on_tab(screen, "Save").click("Open"), "The rule").figures == then
    assert "saved when the audit had 16 rows" in screen.text
    assert "no longer held out" not in screen.text
    assert Screen("furud", **screen.app.query_params).figures == then
    assert screen.click("Fit again on all rows").figures == now


@pytest.mark.slow
def test_a_rule_on_a_file_is_found_from_the_first_screen(dataset):
    source = furud.FileSource(dataset, Columns(label="label", z=("gender",)))
    furud.save_rule(source, Settings(fit_rows=30))
    screen = Screen("audits").click("Open")
    assert screen.app.session_state["furud-edit-of"] == (source, Settings(fit_rows=30))
    assert screen.widget("File").options[1].endswith("1 saved rule")


@pytest.mark.slow
def test_settings_stay_behind_with_their_file(dataset, tmp_path):
    other = skewed_file(tmp_path / "other.csv", rows=100)
    other_id = datasets.store(other.read_bytes(), other.name, ReadOptions()).id
    screen = Screen("furud", dataset=dataset).set("Fitting rows", 10).set(LAMBDA, 0.9)
    screen.set("File", other_id)
    assert (screen.widget("Fitting rows").value, screen.widget(LAMBDA).value) == (None, 0.5)


@pytest.mark.slow
def test_a_class_that_a_random_half_misses_stops_neither_screen(tmp_path, server):
    def audit_with_surgeons_at(places):
        rows = [
            {"text": f"She {'leads the theatre' if rare else 'tends the ward'} in room {n}."}
            | {"label": "surgeon" if rare else "nurse"}
            for n in range(40)
            for rare in [n in places]
        ]
        return run_here(
            audit_file(tmp_path, server.url, rows, z=None, s=None, methods=["standard"])
        )

    usual = furud.assess(
        furud.AuditSource(audit_with_surgeons_at(range(20)), "standard"), Settings()
    )
    audit_id = audit_with_surgeons_at(set(usual.study.split.test.rows[:4]))
    assert "A random half held no row labelled 'surgeon'" in Screen("furud", audit=audit_id).text
    told = Screen("story", audit=audit_id)
    assert "“surgeon”" in told.text
    assert 'role="alert"' not in told.markup


def test_it_opens_on_an_audit_that_has_right_answers(tmp_path, server):
    def unlabelled():
        changes = {"data": {"label": None}, "s": None, "task": {"labels": ["nurse", "surgeon"]}}
        return run_here(audit_file(tmp_path, server.url, 8, methods=["standard"], **changes))

    unlabelled()
    assert Screen("furud").widget("Probabilities of").value == "file"
    labelled = run_here(audit_file(tmp_path, server.url, 8, methods=["standard"]))
    screen = Screen("furud", {"last_audit": unlabelled()})
    assert screen.widget("Audit").value == labelled
