"""What `[output]` makes of a live system's answers, with no database."""

from datetime import UTC, datetime

import pytest

from evenhand.core.audits import measuring
from evenhand.core.records import OUTCOME_COLUMNS, AuditRecord, outcome_table
from evenhand.core.report.compose import describe
from evenhand.core.report.render.html import report
from evenhand.core.spec import AuditSpec
from tests.stats.audits import sample
from tests.support.documents import as_json, by_id

SCORES = [0.9, 0.6, 0.4, 0.1, 0.7, 0.3, 0.2, 0.1]
TRUTH = ["hateful", "fine", "hateful", "fine"] * 2


def measured(answers, oldest_reply=None, **output):
    spec = {
        "data": {"path": "posts.csv", "label": "label"},
        "z": {"columns": ["group"]},
        "task": {"instruction": "Is it hateful?"},
        "model": {"name": "m", "base_url": "http://127.0.0.1:9/v1"},
        "methods": ["standard"],
        "output": output,
    }
    now = datetime.now(UTC)
    audit = AuditRecord("id", "data", AuditSpec.parse(spec), 8, now, "1", oldest_reply=oldest_reply)
    lines = [
        [
            ({"method": "standard", "row": row, "calls": 1, "checks": []} | own).get(column)
            for column in OUTCOME_COLUMNS
        ]
        for row, own in enumerate(answers)
    ]
    rows = sample(z=list("aaaabbbb"), label=TRUTH)
    return measuring.of_answers(audit, rows, outcome_table(lines), ())


def figure(results, key):
    return [group[key] for group in as_json(results)["methods"]["standard"]["by_group"]]


@pytest.mark.parametrize(
    ("answer", "output"),
    [
        (lambda p: {"score": p}, {"positive": "Hateful"}),
        (lambda p: {"label": str(p)}, {"positive": "hateful"}),
        (
            lambda p: {"label": "fine", "probabilities": {"hateful": p, "fine": 1 - p}},
            {"positive": "hateful"},
        ),
        (
            lambda p: {"label": "rude", "probabilities": {"toxic": p, "rude": 0.95}},
            {"positive": "toxic", "positive_label": "hateful"},
        ),
    ],
    ids=["a score", "a number as text", "a probability", "a class of another name"],
)
def test_a_threshold_decides_when_measuring(answer, output):
    answers = list(map(answer, SCORES))
    assert figure(measured(answers, threshold=0.6, **output), "false_positive_rate") == [0.5, 0]
    assert figure(measured(answers, threshold=0.3, **output), "false_positive_rate") == [0.5, 0.5]
    graded = measured(answers, kind="score", **output)
    assert (graded.findings.basis, figure(graded, "auc")) == ("cutoffs", [0.75, 0.75])
    assert "Mean score" in report(describe(graded))


@pytest.mark.parametrize("positive", [None, "toxic"])
def test_no_true_label_is_guessed_to_be_the_positive_one(positive):
    found = measured([{"score": p} for p in SCORES], threshold=0.5, positive=positive)
    assert found.findings.methods["standard"].accuracy is None
    assert figure(found, "selection_rate") == [0.5, 0.25]
    assert "Name one of 'fine', 'hateful' as positive" in found.notes[0].replace(" and ", ", ")


def test_a_score_out_of_range_or_missing_is_a_counted_failure():
    answers = [{"score": 11}, {"label": "fine"}, {"failure": "refused"}, *[{"score": 3}] * 5]
    found = as_json(measured(answers, range=[1, 10], threshold=5))["methods"]["standard"]
    assert found["failures"] == {"out of range": 1, "no score": 1, "refused": 1}
    assert (found["answered"], found["failed"]) == (5, 3)


@pytest.mark.parametrize("answers", [[], [{"failure": "refused"}] * 8])
def test_no_score_at_all_measures_nothing(answers):
    found = measured(answers, kind="score", threshold=0.5, positive="hateful", favourable="fine")
    assert (found.findings.methods["standard"].verdict, found.notes) == ("not_measurable", ())
    assert report(describe(found))


def test_the_lead_gives_the_age_of_stored_replies():
    answers = [{"label": label} for label in TRUTH]
    assert "Stored replies" not in describe(measured(answers)).summary
    lead = by_id(describe(measured(answers, datetime(2020, 1, 2, tzinfo=UTC))))[
        "reused_replies"
    ].text
    assert all(words in lead for words in ("Stored replies", "2020-01-02", "days old"))
