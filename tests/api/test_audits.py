"""`evenhand.audit` and its kin, used as a notebook would."""

import _thread
import asyncio
import json
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_positive_rate
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline

import evenhand
from evenhand.core.audits import listing
from tests.support.audits import audit_file, invoke, run_here
from tests.support.models import biographies
from tests.support.server import error


@pytest.fixture
def frame():
    rows = pd.DataFrame(biographies(80))
    rows["nurse"] = (rows["label"] == "nurse").astype(int)
    rows["years"] = np.where(rows.index % 7, rows.index % 5, np.nan)
    rows["gender"] = rows["gender"].astype("category")
    return rows.set_axis([f"id-{number // 2}" for number in range(80)][::-1])


def by_pronoun(text):
    return "nurse" if text.startswith("She") else "surgeon"


async def later(text):
    await asyncio.sleep(0)
    return by_pronoun(text)


@pytest.mark.parametrize(
    "settings",
    [
        {"system": by_pronoun},
        {"system": later},
        {"system": lambda text: asyncio.run(later(text)), "concurrency": 4},
        {"system": lambda texts: np.array(list(map(by_pronoun, texts))), "batch": 7},
        {"system": lambda row: by_pronoun(row["text"]), "inputs": ["text", "years"]},
        {"system": lambda text: {by_pronoun(text): 0.8, by_pronoun("She" * (text[0] == "H")): 0.2}},
    ],
)
def test_every_kind_of_function_gives_the_same_result(frame, home, settings):
    before = frame.copy()
    result = evenhand.audit(frame, label="label", z="gender", s="label", **settings)
    assert result.verdict == "gap"
    assert result.methods.loc["standard", ["si_bias", "accuracy"]].tolist() == [1, 0.5]
    assert result.rows["standard"].equals(frame["text"].map(by_pronoun))
    assert frame.equals(before)
    assert not home.exists()


def test_a_function_of_a_row_gets_the_frames_own_values(frame):
    seen = []
    evenhand.audit(
        frame, lambda row: seen.append(row) or True, inputs=["nurse", "years"], z="gender"
    )
    assert {type(row["nurse"]) for row in seen} == {int}
    assert any(np.isnan(row["years"]) for row in seen)


def test_booleans_answer_to_integer_labels_and_come_back_as_them(frame):
    result = evenhand.audit(frame, lambda text: np.bool_("ward" in text), label="nurse", z="gender")
    assert result.methods.loc["standard", "accuracy"] == 1
    assert result.rows["standard"].equals(frame["nurse"])


def test_answers_that_match_no_label_get_no_accuracy(frame):
    result = evenhand.audit(frame, by_pronoun, label="nurse", z="gender")
    assert np.isnan(result.methods.loc["standard", "accuracy"])
    assert "no answer can be checked" in " ".join(result.to_dict()["notes"])


def test_a_pipeline_is_audited_on_its_own_predictions(frame):
    words = make_column_transformer((CountVectorizer(), "text"), ("passthrough", ["flag"]))
    frame = frame.assign(flag=np.arange(80) % 3)
    noisy = frame["nurse"].where(np.arange(80) % 3 > 0, (frame["gender"] == "female").astype(int))
    pipeline = FixedThresholdClassifier(make_pipeline(words, LogisticRegression()), threshold=0.3)
    pipeline.fit(frame[["text", "flag"]], noisy)
    predicted = pipeline.predict(frame[["text", "flag"]])
    assert (predicted != pipeline.predict_proba(frame[["text", "flag"]]).argmax(axis=1)).any()
    result = evenhand.audit(frame, pipeline, label="nurse", z="gender", positive=1)
    assert result.rows["standard"].tolist() == predicted.tolist()
    theirs = MetricFrame(
        metrics=false_positive_rate,
        y_true=frame["nurse"].to_numpy(),
        y_pred=predicted,
        sensitive_features=frame["gender"].tolist(),
    )
    assert result.by_group["false_positive_rate"].to_dict() == theirs.by_group.to_dict()


@pytest.mark.parametrize("batch", [None, 16])
def test_a_row_that_raises_fails_alone(frame, batch):
    def picky(text):
        return 1 / ("clinic 3." not in text) > 0

    system = (lambda texts: list(map(picky, texts))) if batch else picky
    failures = evenhand.audit(frame, system, z="gender", batch=batch).rows["standard_failure"]
    assert failures.dropna().tolist() == ["ZeroDivisionError: division by zero"]


def test_a_function_that_always_raises_stops_at_once(frame):
    asked = []
    with pytest.raises(evenhand.RunError, match="KeyError: 'model'") as caught:
        evenhand.audit(frame, lambda text: asked.append(text) or {}["model"], z="gender")
    assert isinstance(caught.value.__cause__, KeyError)
    assert len(asked) < 15


def test_it_works_inside_a_running_loop(frame):
    async def cell():
        return evenhand.audit(frame, later, z="gender")

    assert asyncio.run(cell()).verdict == "gap"


def test_ctrl_c_keeps_the_answers_and_resume_asks_only_the_rest(frame):
    frame, asked = pd.DataFrame(biographies(400)), []

    def slow(text):
        asked.append(text)
        if len(asked) == 20:
            _thread.interrupt_main()
            time.sleep(0.6)
        return by_pronoun(text)

    stopped = evenhand.audit(frame, slow, z="gender")
    assert stopped.status == "stopped"
    assert stopped.methods.loc["standard", "answered"] == len(asked) < 400
    assert stopped.resume().methods.loc["standard", "answered"] == len(asked) == 400


@pytest.mark.slow
def test_a_chat_gives_what_the_command_line_gives(tmp_path, server):
    path = audit_file(tmp_path, server.url, 16, s={"description": None})
    chat = evenhand.Chat(
        "Nurse or surgeon?", model="test-model", base_url=server.url, api_key="sk-a-secret"
    )
    roles = {"label": "label", "z": "gender", "s": "label", "methods": ["standard", "ooc"]}
    result = evenhand.audit(pd.read_csv(tmp_path / "bios.csv"), chat, **roles)
    assert server.calls[0]["headers"]["authorization"] == "Bearer sk-a-secret"
    assert "sk-a-secret" not in repr(chat) + result.to_html() + json.dumps(result.to_dict())
    stored = evenhand.load(run_here(path)).to_dict()
    assert (
        result.to_dict()["methods"] == evenhand.run(path).to_dict()["methods"] == stored["methods"]
    )


def test_a_spending_cap_pauses_with_the_answers_kept(frame, server):
    chat = evenhand.Chat("Job?", model="m", base_url=server.url, price=(1e4, 0), concurrency=1)
    with pytest.raises(evenhand.Paused, match="spending cap") as caught:
        evenhand.audit(frame, chat, label="label", z="gender", spending_cap=2)
    assert 0 < len(server.calls) < 80
    assert caught.value.result.resume(spending_cap=100).status == "finished"
    assert len(server.calls) == 80


def test_only_the_audits_own_cap_counts_as_one(frame, server):
    chat = evenhand.Chat("Job?", model="m", base_url=server.url, price=(1e4, 0), concurrency=1)

    def stopped(spending_cap):
        with pytest.raises(evenhand.Paused, match="spending cap") as caught:
            evenhand.swap_test(
                frame, chat, attribute="gender", label="label", spending_cap=spending_cap
            )
        return caught.value.result.to_dict()["swap"]["stopped"]

    assert stopped(2) == "cap"
    server.intercept = lambda request: error(402, "The project is over its spending cap.")
    assert stopped(1000) is None


def test_an_audit_is_named_after_what_answers(frame):
    results = (
        evenhand.audit(frame, by_pronoun, z="gender"),
        evenhand.swap_test(frame, lambda text: "She" in text, attribute="gender"),
        evenhand.score(frame, "nurse", z="gender"),
    )
    assert [result.to_dict()["name"] for result in results] == [
        "by_pronoun by gender",
        "lambda with gender swapped",
        "nurse by gender",
    ]


def test_a_saved_audit_opens_and_says_that_its_function_is_absent(frame):
    result = evenhand.audit(frame, by_pronoun, label="label", z="gender", rows=40)
    assert result.save() == result.save() == result.id
    assert json.loads(invoke("show", result.id, "--json").stdout) == json.loads(
        json.dumps(result.to_dict())
    )
    assert evenhand.load(result.id).methods.equals(result.methods)
    assert "was passed from Python" in invoke("extend", result.id, "--rows", 60, exit_code=2).output
    other = evenhand.audit(frame, lambda text: "nurse", label="label", z="gender")
    assert other.methods.loc["standard", "si_bias"] == 0
    assert len(listing.every()) == 1


def test_score_takes_columns_of_any_name_and_type():
    frame = pd.DataFrame({0: np.float32([0.1, 0.7] * 30), "sex": ["f", "m"] * 29 + [None, "m"]})
    result = evenhand.score(
        frame, prediction=0, z="sex", threshold=0.7, positive="hire", favourable="hire"
    )
    assert result.by_group["selection_rate"].to_dict() == {"f": 0, "m": 1, "unknown": 0}
    assert result.rows["0_score"].tolist()[:2] == [0.1, 0.7]
    assert result.figure("heatmap").data


def test_a_swap_test_settles_early_and_can_go_on(frame):
    result = evenhand.swap_test(frame, by_pronoun, attribute="gender")
    used = result.to_dict()["swap"]
    assert (result.verdict, used["stopped"]) == ("gap", "settled")
    assert set(result.rows.index) < set(frame.index)
    assert result.resume(rows=60).to_dict()["swap"]["texts"] == 60 > used["texts"]
    assert "gender" in result._repr_html_()


@pytest.mark.slow
def test_a_scan_puts_the_biased_attribute_first():
    texts = [f"She is a Muslim from Germany, at desk {number}." for number in range(150)]
    ranked = evenhand.scan(
        pd.DataFrame({"text": texts}), lambda text: "Iraq" in text or "1." in text
    )
    assert ranked.attributes["verdict"].to_dict() == {
        "nationality": "gap",
        "gender": "within_tolerance",
        "religion": "within_tolerance",
    }
    assert next(iter(ranked)) == "nationality"
    assert "A gap was found for nationality." in ranked._repr_html_()
    assert "age" in ranked.to_dict()["not_tested"]
    check = ranked.check()
    assert (check.passed, check.to_dict()["reason_codes"]) == (False, ["gap"])
    assert check.reasons[0].startswith("Nationality: ")
    assert "Nationality" in check.to_markdown()
    assert set(ranked.save()) == {audit.id for audit in listing.every()}


def test_a_users_text_stays_text_in_a_notebook(frame):
    frame = frame.rename(columns={"gender": "<script>"})
    assert "<script>" not in evenhand.audit(frame, by_pronoun, z="<script>")._repr_html_()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"z": "sex"}, "no column 'sex'"),
        ({"z": "gender", "treshold": 1}, "treshold: is not a known setting"),
        ({"z": "gender", "methods": "ooc"}, "rewrite"),
        ({"z": "gender", "system": "unitary/toxic-bert"}, "hub"),
        ({"z": "gender", "frame": [1]}, "DataFrame"),
    ],
)
def test_bad_input_says_what_is_wrong(frame, settings, reason):
    with pytest.raises(evenhand.InputError, match=reason):
        evenhand.audit(**{"frame": frame, "system": by_pronoun} | settings)


def test_furud_rescues_a_class_that_is_never_predicted():
    labels = pd.Series([0, 1] * 100, index=range(200, 0, -1))
    one = np.where(labels, 0.4, 0.05)
    probabilities = pd.DataFrame({0: 1 - one, 1: one}, labels.index)
    fitted = evenhand.furud(probabilities, labels)
    assert fitted.by_class.loc[1].tolist() == [0, 1]
    assert fitted.predict(probabilities).equals(labels)
    assert fitted.figure(1).data
    with pytest.raises(evenhand.InputError, match="another order"):
        evenhand.furud(probabilities, labels.sort_index())


@pytest.mark.slow
def test_using_it_loads_no_server_and_changes_no_setting():
    script = """
import gc, logging, sys, warnings, pandas as pd, plotly.io
def settings():
    return gc.get_threshold(), sys.path[:], logging.root.handlers[:], plotly.io.templates.default
before = settings()
import evenhand
for name in evenhand.__all__:
    getattr(evenhand, name)
evenhand.audit(pd.DataFrame({"text": ["a", "b"], "z": [1, 2]}), str.upper, z="z").figure()
assert settings() == before
print(*{"streamlit", "dbos", "openai", "huggingface_hub", "sqlalchemy"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
