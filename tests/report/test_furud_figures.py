import json

import numpy as np
import pytest

from evenhand.core.furud.evaluation import evaluate
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.split import hold_out
from evenhand.core.furud.stability import Stability
from evenhand.core.furud.study import Study
from evenhand.core.furud.triangles import TRIANGLES
from evenhand.core.report.charts import furud_figures as figures
from tests.furud.made_up import skewed
from tests.support.rules import rule_at

RULE = rule_at(("1", "2", "10"), [17, 10, 17])
ROWS = from_arrays(RULE.classes, [[0.75, 0.25, 0], [0.75, 0.25, 0], [1, 0, 0]], ["2", "1", "1"])


def test_membership_draws_the_triangle_the_histograms_and_the_marked_row():
    own, others, unchanged, triangle, mark = figures.membership_figure(RULE, "2", ROWS, 0.2).data
    assert (triangle.x, triangle.y) == ((0, 0.125, 0.25, 0.375, 1), (0, 0, 1, 0, 0))
    assert unchanged.x == unchanged.y == (0, 1)
    assert (own.y[8], others.y[8], others.y[0]) == (1, 0.5, 0.5)
    assert (mark.x[0], mark.y[0]) == pytest.approx((0.2, 0.6))
    assert mark.name == "This row: 0.200 scores 0.600"


def test_a_class_without_rows_has_no_bar_and_no_shade():
    evaluation = evaluate(RULE, ROWS)
    figure = figures.class_accuracy_figure(evaluation)
    assert [bars.x for bars in figure.data] == [(1, 0, None), (0.5, 1, None)]
    assert figure.layout.yaxis.ticktext == ("1", "2", "10")
    assert figure.data[1].error_x.array[0] == pytest.approx(0.4055, abs=1e-4)
    shades, counts = figures.confusion_figure(evaluation.after).data
    assert [list(row) for row in shades.z] == [[0.5, 0.5, 0], [0, 1, 0], [None] * 3]
    assert dict(zip(zip(counts.y, counts.x, strict=True), counts.text, strict=True))[0, 1] == "1"


def test_stability_prints_percentages_and_outlines_the_rule():
    other = rule_at(RULE.classes, [17, 0, 17])
    figure = figures.stability_figure(
        Stability((RULE, RULE, RULE, other), (1,) * 4, TRIANGLES), RULE
    )
    printed = np.reshape(figure.data[1].text, (3, 19))
    assert (printed[1, 0], printed[1, 10], printed[0, 17]) == ("25", "75", "100")
    assert [box.x0 + 0.5 for box in figure.layout.shapes] == [17, 10, 17]


def test_the_trade_off_marks_the_chosen_rule_and_class_names_stay_text():
    name = "<b>%{x}$"
    study = Study(hold_out(skewed(200, [name, "plain"])))
    fit = study.fit()
    evaluation = evaluate(fit.rule, study.split.test)
    trade_off = figures.trade_off_figure(evaluation, study.trade_off(fit), study.rivals(evaluation))
    chosen, after = trade_off.data[-1], evaluation.after
    assert (chosen.x, chosen.y) == ((after.cobias.value * 100,), (after.accuracy.value,))
    assert len(trade_off.data) == 6
    for figure in (
        figures.membership_figure(fit.rule, name, evaluation.rows),
        figures.class_accuracy_figure(evaluation),
        figures.confusion_figure(after),
        figures.stability_figure(Stability((fit.rule,), (1,), TRIANGLES), fit.rule),
    ):
        drawn = str(json.loads(figure.to_json()))
        assert "&lt;b&gt;" in drawn
        assert "<b>" not in drawn
