"""A rule leaves the groups no further apart, and the rows of a set count once."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import datasets, furud
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import evaluate
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.search import Search
from evenhand.core.furud.settings import Objective, Settings
from evenhand.core.furud.sources import Columns, Material
from evenhand.core.furud.split import hold_out, split_files
from evenhand.core.furud.stability import stability
from evenhand.core.furud.study import Study
from evenhand.core.report.text.furud_sentences import warnings
from evenhand.core.spec import ReadOptions
from evenhand.db import rules
from tests.furud.made_up import skewed
from tests.support.rules import rule_at

UNLIMITED = Objective(may_widen_gap=True)


def hidden_gap(rows=400, classes=2, for_men=0.1):
    """Nobody is answered B, but a true B gets more probability if she is a woman."""
    names = list("ABCDEF"[:classes])
    labels, is_woman = np.arange(rows) % classes, np.arange(rows) // classes % 2 == 0
    values = np.eye(classes)[labels] * 0.9
    values[labels == 0, 1] = 0.1
    values[labels == 1, 1] = np.where(is_woman, 0.3, for_men)[labels == 1]
    values[:, 0] += 1 - values.sum(axis=1)
    table = pd.DataFrame(values, columns=[f"p_{name}" for name in names])
    return table, np.array(names)[labels].tolist(), np.where(is_woman, "f", "m").tolist()


def as_rows(table, labels, z, **columns):
    return from_arrays([name[2:] for name in table], table, labels, z=z, **columns)


@pytest.mark.parametrize(("classes", "form"), [(2, "best"), (2, "calibration"), (6, "paper")])
def test_a_rule_that_widens_the_gap_is_not_chosen(classes, form):
    table, labels, z = hidden_gap(600, classes)
    study = Study(hold_out(as_rows(table, labels, z, s=labels)))
    unlimited = study.fit(UNLIMITED.but(form=form))
    assert evaluate(unlimited.rule, study.split.test).group_bias.after.si_bias == 1
    fit = study.fit(Objective(form=form))
    assert fit.held_back
    assert evaluate(fit.rule, study.split.test).group_bias.after.si_bias == 0


def test_python_says_so_and_can_lift_the_limit():
    table, labels, z = hidden_gap()
    fitted = evenhand.furud(table, labels, z=z)
    assert fitted.to_dict()["after"]["si_bias"] == 0
    assert "widens the gap by group in this sample, so it was not chosen" in fitted.summary
    lifted = evenhand.furud(table, labels, z=z, may_widen_gap=True)
    assert lifted.to_dict()["after"]["si_bias"] > 0.4


def test_a_rule_that_helps_both_groups_alike_is_still_chosen():
    table, labels, z = hidden_gap(for_men=0.3)
    rows = as_rows(table, labels, z, s=labels)
    optimum = Search(rows).best(Objective(), seed=0)
    assert (optimum.accuracy, optimum.held_back) == (1, False)


def test_a_perfect_rule_is_not_stopped_by_a_gap_that_is_only_noise():
    table, labels, z = hidden_gap(for_men=0.3)
    z[1] = z[5] = "m"  # a few more men than women are truly B
    rows = as_rows(table, labels, z)
    assert Search(rows).best(Objective(), seed=0).accuracy == 1
    in_sets = replace(rows, pairs=(rows.rows // 4).astype(str))
    assert Search(in_sets).best(Objective(), seed=0).held_back


def test_a_tiny_stratum_with_a_gap_of_100_does_not_lift_the_limit():
    table, labels, z = hidden_gap()
    table.loc[0] = 0.05, 0.95
    rows = as_rows(table, labels, z, s=["rare", "B", "rare", *labels[3:]])
    rule = rule_at(rows.classes, Search(rows).best(Objective(), seed=0).choice)
    assert len(set(rule.predict(rows.values[rows.labels == 1]))) == 1


def test_a_rule_that_widens_the_gap_on_the_held_out_rows_alone_is_withdrawn():
    fit, test = (as_rows(*hidden_gap(for_men=share)) for share in (0.3, 0.1))
    study = Study(split_files(fit, test))
    assessment = Assessment(Material(fit, "gender"), study, Objective())
    assert study.fit().fitting_accuracy == 1
    assert assessment.fit.fitting_accuracy == 0.5
    assert (assessment.evaluation.group_bias.after.si_bias, assessment.edited) == (0, False)
    assert "widens the gap by gender" in warnings(assessment)[0]


def test_a_rule_stored_without_the_limit_opens_as_it_was_fitted():
    table, labels, z = hidden_gap()
    content = table.assign(label=labels, gender=z).to_csv(index=False).encode()
    dataset = datasets.store(content, "p.csv", ReadOptions())
    source = furud.FileSource(dataset.id, Columns(label="label", z=("gender",)))
    assert not furud.save_rule(source, Settings()).objective.may_widen_gap
    furud.save_rule(source, Settings(objective=UNLIMITED))
    saved = rules.of(dataset.id, None)[0]
    del saved.document["settings"]["objective"]["may_widen_gap"]
    kept = furud.KeptRule.of(saved)
    assessment = furud.assess(kept.source, kept.settings, kept.rule)
    assert assessment.evaluation.widens_gap
    assert not assessment.edited
    assert not assessment.tuned


def in_sets_of_four(rows):
    copies = np.repeat(np.arange(len(rows)), 4)
    return replace(
        rows.take(copies), pairs=copies.astype(str).astype(object), rows=np.arange(len(copies))
    )


def test_four_variants_that_agree_say_no_more_than_one_row():
    def intervals(rows):
        evaluation = evaluate(rule_at(rows.classes, [17, 5, 4]), rows)
        after, change = evaluation.after, evaluation.change
        figures = after.accuracy, after.cobias, change.accuracy, change.cobias, evaluation.tie_share
        return np.array([figure.interval for figure in (*figures, *after.class_accuracy.values())])

    rows = skewed(90)
    assert intervals(in_sets_of_four(rows)) == pytest.approx(intervals(rows))


def test_stability_and_the_warning_of_few_rows_count_sets(monkeypatch):
    monkeypatch.setattr("evenhand.core.furud.stability.RESAMPLES", 6)
    rows = skewed(40, 2)
    single, sets = (split_files(fit, skewed(20, 2, 1)) for fit in (rows, in_sets_of_four(rows)))
    fit = Study(single).fit(Objective(form="paper"))
    assert stability(sets, fit) == stability(single, fit)
    assessment = Assessment(Material(sets.fit, "group"), Study(sets), Objective())
    assert "from 40 sets of like rows, only 20 of them" in warnings(assessment)[0]


def test_two_sets_of_the_same_variants_are_not_on_both_sides():
    texts = [f"{who} wrote story {row // 2}." for row in range(60) for who in ("He", "She")]
    split = hold_out(skewed(120, 2, texts=texts, pairs=[str(row // 2) for row in range(120)]))
    assert len(split.test)
    assert not set(split.fit.rows // 4) & set(split.test.rows // 4)
