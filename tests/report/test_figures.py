import json
import re

import pytest

from evenhand.core.records import Prediction
from evenhand.core.report.charts import figures, heatmaps
from evenhand.core.report.compose import describe
from evenhand.core.report.text.names import Names
from tests.stats.audits import answers, counted, findings_of, sample
from tests.support.swaps import measured, swap_sample, swap_spec

NAMES = Names("gender", "job")
MARKUP = '<a href="x">%{z}</a>'
ROWS = sample(
    s=["1"] * 200 + ["2"] * 200 + ["10"] * 20,
    z=(["f"] * 100 + ["m"] * 100) * 2 + ["f"] * 20,
    label=answers(50, 50) * 4 + answers(10, 10),
)
RIGHT = ROWS.rows["label"].tolist()
FINDINGS = findings_of(ROWS, standard=answers(10, 90) + RIGHT[100:], ooc=RIGHT, cot=[])


def trace(figure, name):
    return next(drawn for drawn in figure.data if drawn.name == name)


def printed(figure):
    clear, others = trace(figure, "clear").text, iter(trace(figure, "cells").text)
    return [
        [re.sub("<br>.*|</?span.*?>", "", cell + next(others)) for cell in row] for row in clear
    ]


def every_figure(findings, name="name"):
    method, names = next(iter(findings.methods)), Names(name, name)
    return [
        heatmaps.bias_heatmap(findings, names),
        heatmaps.beside_a_headline(findings, names, findings.strata[0]),
        heatmaps.change_heatmap(findings, names),
        heatmaps.rate_heatmap(findings, method, findings.labels[0], names),
        figures.bias_intervals(findings, names),
        figures.signed_gaps(findings, method, names),
        figures.paired_changes(findings, names),
        figures.paired_changes(findings, names, "macro_f1"),
        figures.bias_against_f1(findings, names),
    ]


def test_the_bias_heatmap_prints_mutes_and_marks_blanks():
    figure = heatmaps.bias_heatmap(FINDINGS, NAMES)
    assert figure.layout.xaxis.type == "category"
    assert figure.layout.xaxis.ticktext == ("1", "2", "10", "Largest")
    assert printed(figure)[0] == ["<b>40</b>", "(0)", "not measured", "<b>40</b>"]
    assert "“yes”: f 10, m 50" in trace(figure, "clear").text[0][0]
    cells = trace(figure, "cells")
    assert [list(cells.customdata[i]) for i in (0, 7)] == [["standard", "1"], ["ooc", ""]]
    assert "gender f: “yes” for 10 of 100" in cells.hovertext[0]


def test_the_change_heatmap_leaves_out_the_baseline():
    figure = heatmaps.change_heatmap(FINDINGS, NAMES)
    assert figure.layout.yaxis.ticktext == ("OOC", "Chain of thought")
    assert printed(figure)[0][:2] == ["<b>-40</b>", "(0)"]


def test_the_rate_heatmap_shows_either_label():
    figure = heatmaps.rate_heatmap(FINDINGS, "standard", "no", NAMES)
    assert printed(figure) == [
        ["<b>90%</b>", "<b>50%</b>"],
        ["(50%)", "(50%)"],
        ["(50%)", "not measured"],
    ]
    assert list(trace(figure, "cells").customdata[1]) == ["standard", "1", "m"]


def test_of_many_strata_the_one_with_the_gap_is_shown():
    cells = {(f"s{s}", z): (20, 20) for s in range(40) for z in "ab"} | {("s39", "b"): (40, 0)}
    figure = heatmaps.bias_heatmap(counted(cells), NAMES)
    assert figure.layout.yaxis.ticktext[-2:] == ("s39", "Largest")
    assert "of 40" in figure.layout.annotations[0].text


def test_intervals_noise_floor_and_tolerance_are_drawn_as_measured():
    figure, method = figures.bias_intervals(FINDINGS, NAMES), FINDINGS.methods["standard"]
    value, bars = figure.data[0].x[0], figure.data[0].error_x
    assert (value - bars.arrayminus[0], value + bars.array[0]) == pytest.approx(
        [100 * end for end in method.interval]
    )
    assert trace(figure, "Noise floor").x[0] == method.noise_floor * 100
    assert figure.layout.shapes[0].x0 == 10


def test_signed_gaps_keep_the_order_of_the_groups():
    figure = figures.signed_gaps(FINDINGS, "standard", NAMES)
    assert figure.layout.yaxis.ticktext[0].startswith("f − m")
    assert figure.data[0].x[0] == pytest.approx(-40)


def test_trade_offs_plot_only_what_was_measured():
    points = {t.name: (t.x[0], t.y[0]) for t in figures.bias_against_f1(FINDINGS, NAMES).data}
    assert list(points) == ["Standard prompt", "OOC"]
    assert points["OOC"] == (1, 0)
    assert figures.paired_changes(FINDINGS, NAMES).data[0].x[0] == pytest.approx(-40)


def test_users_text_stays_text():
    given = [MARKUP, "no"] * 20
    rows = sample(z=[MARKUP] * 20 + ["b"] * 20, s=MARKUP, label=given)
    findings = findings_of(rows, (MARKUP, "no"), **{MARKUP: given, MARKUP + "2": given})
    for figure in every_figure(findings, MARKUP):
        drawn = json.dumps(json.loads(figure.update_traces(customdata=None).to_json()))
        assert "&lt;a" in drawn
        assert "<a" not in drawn
        assert "%{z}" not in drawn


@pytest.mark.parametrize("changes", [{}, {"swap": None}])
def test_with_nothing_measured_no_figure_is_offered(changes):
    spec = swap_spec(methods=["standard", "blind"]).but(**changes)
    refused = dict.fromkeys(spec.methods, lambda *_: Prediction(failure="refused"))
    assert describe(measured(spec, swap_sample(3), **refused)).figures("standard") == {}
