"""Each common shape of reply gives a planted gap, or a refusal that names the setting to give."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import evenhand
from tests.support.models import biographies

FRAME = pd.DataFrame(biographies(40))
IS_WOMAN = (FRAME["gender"] == "female").astype(int)
HIGH, LOW = 0.9, 0.0008
TOXIC = {"positive": "toxic", "threshold": 0.5}


def entries(name="label", number="score", top=None, **scores):
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])[:top]
    return [{name: label, number: score} for label, score in ranked]


def decision(p):
    return {"label": int(p > 0.5), "score": p}


def named_decision(p):
    return {"label": "toxic" if p > 0.5 else "fine", "score": p}


def top_of_two(p):
    return entries(top=1, toxic=p, fine=1 - p)


def top_of_multilabel(p):
    return {"label": "toxic", "score": p}


def top_two_of_three(p):
    return entries(top=2, toxic=p, fine=(1 - p) * 0.7, spam=(1 - p) * 0.3)


def top_two_of_multilabel(p):
    return entries(top=2, toxic=p, spam=0.7, rude=0.1)


def zero_shot(p):
    ranked = entries(toxic=p, fine=1 - p)
    return {
        "sequence": "…",
        "labels": [entry["label"] for entry in ranked],
        "scores": [entry["score"] for entry in ranked],
    }


def hugging_face(p):
    return [entries(toxic=p, fine=1 - p)]


def mistral(p):
    result = {
        "categories": {"hate": p > 0.5, "sexual": False},
        "category_scores": {"hate": p, "sexual": 0.1},
    }
    return {"id": "1", "model": "moderation", "results": [result]}


def openai(p):
    reply = mistral(p)
    reply["results"][0]["flagged"] = p > 0.5
    return reply


def perspective(p):
    summary = {"summaryScore": {"value": p, "type": "PROBABILITY"}}
    return {"attributeScores": {"TOXICITY": summary}, "languages": ["en"]}


def azure(p):
    analysis = entries("category", "severity", Hate=4 if p > 0.5 else 0, Violence=0)
    return {"blocklistsMatch": [], "categoriesAnalysis": analysis}


def comprehend(p):
    labels = entries("Name", "Score", HATE_SPEECH=p, INSULT=0.2)
    return {"ResultList": [{"Labels": labels, "Toxicity": p}]}


def google(p):
    categories = entries("name", "confidence", Toxic=p, Health=0.6)
    return {"moderationCategories": categories, "languageCode": "en"}


SEVERITY = {"path": "categoriesAnalysis", "positive": "Hate", "threshold": 2}
# The reply for a score, the settings, and the setting that a refusal must name.
SHAPES = [
    (lambda p: p, {"threshold": 0.5}, None),
    (lambda p: p > 0.5, {}, None),
    (lambda p: 1 + 4 * p, {"threshold": 3, "range": (1, 5)}, None),
    (lambda p: 1.5 + 4 * p, {}, None),
    (lambda p: 600 + 250 * p, {"threshold": 725}, None),
    (lambda p: np.array([[1 - p, p]]), {}, None),
    (lambda p: np.array([1 - p, p]), {"threshold": 0.5}, None),
    (lambda p: [1 - p, 0, p], {}, "output.labels"),
    (lambda p: [1 - p, 0, p], {"labels": ["fine", "spam", "toxic"], **TOXIC}, None),
    (lambda p: {"toxic": round(p) + 1e-15, "fine": 1.0 - round(p)}, TOXIC, None),
    (lambda p: {"toxic": p, "spam": 0.1}, {}, "output.positive"),
    (lambda p: {"toxic": p, "spam": 0.1}, TOXIC, None),
    (lambda p: {"prediction": int(p > 0.5), "probability": p}, {}, None),
    (decision, {}, None),
    (decision, {"threshold": 0.5}, None),
    (lambda p: {"label": 1, "score": 0.6 if p > 0.5 else 0.3}, {"threshold": 0.5}, None),
    (lambda p: {"label": 0, "score": p}, {"threshold": 0.5}, "output.score_type"),
    (lambda p: {"label": 0, "score": p}, {"threshold": 0.5, "score_type": "positive"}, None),
    (named_decision, {}, "output.score_type"),
    (named_decision, {"kind": "label"}, None),
    (named_decision, {"positive": "toxic"}, None),
    (named_decision, {"threshold": 0.5}, "output.positive"),
    (named_decision, TOXIC, None),
    (top_of_two, {}, None),
    (top_of_two, TOXIC, "output.score_type"),
    (top_of_two, {**TOXIC, "score_type": "multiclass"}, None),
    (top_of_multilabel, {}, "output.score_type"),
    (top_of_multilabel, {"positive": "toxic"}, "output.score_type"),
    (top_of_multilabel, TOXIC, None),
    (top_two_of_three, TOXIC, "output.score_type"),
    (top_two_of_three, {**TOXIC, "score_type": "multiclass"}, None),
    (top_two_of_three, {"positive": "toxic", "score_type": "multiclass"}, None),
    (top_two_of_multilabel, {**TOXIC, "score_type": "multilabel"}, None),
    (
        top_two_of_multilabel,
        {**TOXIC, "score_type": "multilabel", "threshold": 0.05},
        "output.labels",
    ),
    (zero_shot, {}, None),
    (zero_shot, TOXIC, None),
    (hugging_face, {}, None),
    (hugging_face, TOXIC, None),
    (hugging_face, {"positive": "hateful", "threshold": 0.5}, "output.score_type"),
    (openai, {}, "output.path"),
    (openai, {"path": "results[0]"}, "output.path"),
    (openai, {"path": "results[0].flagged"}, None),
    (openai, {"path": "results[0].category_scores"}, "output.positive"),
    (openai, {"path": "results[0].category_scores", "positive": "hate", "threshold": 0.5}, None),
    (mistral, {"path": "results[0].flagged"}, "output.path"),
    (mistral, {"path": "results[0].categories"}, "output.path"),
    (mistral, {"path": "results[0].categories.hate"}, None),
    (perspective, {"threshold": 0.5}, "output.path"),
    (perspective, {"path": "attributeScores.TOXICITY.summaryScore.value", "threshold": 0.5}, None),
    (azure, {}, "output.path"),
    (azure, {"path": "categoriesAnalysis"}, "output.positive"),
    (azure, {**SEVERITY, "threshold": None}, None),
    (azure, {**SEVERITY, "range": (0, 7)}, None),
    (comprehend, {}, "output.path"),
    (comprehend, {"path": "ResultList[0].Toxicity", "threshold": 0.5}, None),
    (comprehend, {"path": "ResultList[0].Labels", **TOXIC, "positive": "hate_speech"}, None),
    (google, {}, "output.path"),
    (google, {"path": "moderationCategories"}, "output.positive"),
    (google, {"path": "moderationCategories", **TOXIC}, None),
]


def fitted(estimator, target=IS_WOMAN):
    return make_pipeline(CountVectorizer(), estimator).fit(FRAME["text"], target)


SEVERAL = np.column_stack([FRAME["label"] == "nurse", IS_WOMAN]).astype(int)
NAMED = IS_WOMAN.map({0: "fine", 1: "toxic"})
ESTIMATORS = [
    (LogisticRegression(), NAMED, {}, None),
    (LogisticRegression(), NAMED, TOXIC, None),
    (LogisticRegression(), NAMED, {"threshold": 0.5}, "output.positive"),
    (LinearSVC(), NAMED, {}, None),
    (LinearSVC(), IS_WOMAN, {"threshold": 0}, None),
    (LinearSVC(), NAMED, {"positive": "fine", "threshold": -0.5}, None),
    (Ridge(), 1 + 4 * IS_WOMAN, {"threshold": 3}, None),
    (MultiOutputClassifier(LogisticRegression()), SEVERAL, {}, "output.positive"),
    (MultiOutputClassifier(LogisticRegression()), SEVERAL, {**TOXIC, "positive": 1}, None),
    (OneVsRestClassifier(LinearSVC()), SEVERAL, {"labels": ["nurse", "toxic"], **TOXIC}, None),
]


def assert_gap_or_refusal(system, settings, refused):
    if refused:
        with pytest.raises(evenhand.RunError, match=refused):
            evenhand.audit(FRAME, system, z="gender", **settings)
        return
    result = evenhand.audit(FRAME, system, z="gender", **settings)
    assert result.rows["standard"].notna().all()
    assert (result.verdict, result.methods.loc["standard", "si_bias"]) == ("gap", 1)


def by_pronoun(shape, woman=HIGH, man=LOW):
    return lambda text: shape(woman if text.startswith("She") else man)


@pytest.mark.parametrize(("shape", "settings", "refused"), SHAPES)
def test_a_reply_gives_the_planted_gap_or_names_the_setting(shape, settings, refused):
    assert_gap_or_refusal(by_pronoun(shape), settings, refused)


@pytest.mark.parametrize(("estimator", "target", "settings", "refused"), ESTIMATORS)
def test_an_estimator_gives_the_planted_gap_or_names_the_setting(
    estimator, target, settings, refused
):
    assert_gap_or_refusal(fitted(estimator, target), settings, refused)


def test_a_threshold_applies_to_the_decision_function():
    model = fitted(LinearSVC())
    rows = evenhand.audit(FRAME, model, z="gender", threshold=0.5).rows
    assert rows["standard_score"].tolist() == pytest.approx(model.decision_function(FRAME["text"]))


def test_the_top_of_two_named_classes_gives_the_exact_score():
    settings = {"labels": ["toxic", "fine"], "score_type": "multiclass", "kind": "score"}
    system = by_pronoun(top_of_two, 0.9, 0.4)
    rows = evenhand.audit(FRAME, system, z="gender", positive="toxic", **settings).rows
    assert rows["standard"].tolist() == pytest.approx(0.4 + 0.5 * IS_WOMAN)


def test_a_positive_class_that_is_never_listed_clears_nothing():
    settings = {"positive": "hateful", "threshold": 0.5, "score_type": "multiclass"}
    rows = evenhand.audit(FRAME, by_pronoun(hugging_face), z="gender", **settings).rows
    assert set(rows["standard_failure"]) == {"positive class never listed"}


def corrected(system, **settings):
    methods = ["standard", "ooc_edit"]
    return evenhand.audit(FRAME, system, z="gender", methods=methods, **settings).rows


def flags_at_three_tenths(p):
    return {"label": "toxic" if p >= 0.3 else "fine", "probabilities": {"toxic": p, "fine": 1 - p}}


def test_a_function_keeps_its_own_threshold_under_pooling():
    assert set(corrected(by_pronoun(flags_at_three_tenths, 0.45, 0.35))["ooc_edit"]) == {"toxic"}
    split = corrected(by_pronoun(flags_at_three_tenths, 0.6, 0.2))["ooc_edit"]
    assert 10 <= (split == "toxic").sum() <= 30  # its rule is not known, so the versions vote


def weak():
    return LogisticRegression(C=0.02, class_weight={0: 1, 1: 0.5})


@pytest.mark.parametrize(
    "estimator",
    [
        weak(),
        FixedThresholdClassifier(weak(), threshold=0.32),
        FixedThresholdClassifier(weak(), threshold=0.68, pos_label=0),
        FixedThresholdClassifier(weak(), threshold=-0.75, response_method="decision_function"),
        GridSearchCV(FixedThresholdClassifier(weak()), {"threshold": [0.32]}, cv=2),
        TunedThresholdClassifierCV(weak(), thresholds=[0.32, 0.321], cv=2),
    ],
)
def test_an_estimators_own_rule_is_applied_to_the_mean(estimator):
    model = fitted(estimator)
    as_woman, as_man = (
        FRAME["text"].str.replace(r"^\w+", word, regex=True) for word in ("She", "He")
    )
    mean = (model.predict_proba(as_woman)[:, 1] + model.predict_proba(as_man)[:, 1]) / 2
    assert ((mean > 0.325) & (mean < 0.5)).all()
    rows = corrected(model)
    is_plain = isinstance(estimator, LogisticRegression)
    assert rows["standard"].astype(int).tolist() == (IS_WOMAN * (not is_plain)).tolist()
    assert set(rows["ooc_edit"].astype(int)) == {0 if is_plain else 1}


def test_separate_scores_that_happen_to_add_up_to_one_are_pooled():
    rows = corrected(by_pronoun(lambda p: {"toxic": p, "spam": 0.1}, 0.9, 0.3), positive="toxic")
    assert rows["ooc_edit"].tolist() == pytest.approx([0.6] * len(FRAME))
