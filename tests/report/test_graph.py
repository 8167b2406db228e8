import re
from itertools import combinations, groupby, pairwise

import pytest

from evenhand.core.causal.advice import review
from evenhand.core.causal.graph import Variable, new_graph
from evenhand.core.report.charts.graph import graph_figure
from tests.causal.graphs import drawn, generated

CYCLIC = [drawn("a>b b>a"), drawn("affected>y y>z u>y"), drawn("rest>affected affected>y y>rest")]


def boxes(figure):
    """Left, right, top and bottom of each variable, in the graph's order."""
    for shape in figure.layout.shapes:
        numbers = [float(number) for number in re.findall(r"-?\d+\.\d+", shape.path)]
        yield min(numbers[::2]), max(numbers[::2]), min(numbers[1::2]), max(numbers[1::2])


def shafts(trace):
    runs = groupby(zip(trace.x, trace.y, strict=True), key=lambda point: point[0] is None)
    return [list(run) for is_gap, run in runs if not is_gap]


def inside(point, box, slack):
    return box[0] - slack < point[0] < box[1] + slack and box[2] < point[1] < box[3]


def legend(figure):
    return {trace.name for trace in figure.data if trace.showlegend is not False}


@pytest.mark.parametrize("graph", [*CYCLIC, *(generated(seed, most=9) for seed in range(15))])
def test_arrows_join_the_edges_of_the_right_boxes_and_cross_none(graph):
    figure = graph_figure(graph)
    box_of = dict(zip(graph.variables, boxes(figure), strict=True))
    lines, heads = figure.data[-3:-1]

    def touched(point):
        return next(variable for variable, box in box_of.items() if inside(point, box, 0.001))

    tips = list(zip(heads.x, heads.y, strict=True))
    drawn_arrows = list(zip(shafts(lines), tips, heads.marker.symbol, strict=True))
    assert {(touched(shaft[0]), touched(tip)) for shaft, tip, _ in drawn_arrows} == graph.arrows
    bottom, top = figure.layout.yaxis.range
    for shaft, tip, symbol in drawn_arrows:
        assert symbol == ("arrow-right" if tip[0] > shaft[0][0] else "arrow-left")
        middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(shaft)]
        for point in (*shaft, *middles, tip):
            assert top < point[1] < bottom
            assert not any(inside(point, box, -0.001) for box in box_of.values())
    for one, other in combinations(box_of.values(), 2):
        assert one[0] != other[0] or one[3] < other[2] or other[3] < one[2]
    if graph not in CYCLIC:
        assert set(heads.marker.symbol) == {"arrow-right"}


def test_open_paths_are_highlighted():
    graph = drawn("u>z u>y rest>y")
    figure = graph_figure(graph, ["y"], review(graph, ["y"]).arrows)
    assert len(shafts(next(figure.select_traces({"name": "Source of a false gap"})))) == 3
    assert "Source of a false gap" not in legend(graph_figure(graph, [], review(graph, []).arrows))


def test_a_cycle_is_highlighted_as_one():
    assert "Cycle" in legend(graph_figure(CYCLIC[0], [], review(CYCLIC[0], []).arrows))


def test_each_kind_looks_different_and_is_in_the_legend():
    figure = graph_figure(drawn("u>z u>y y>rest a>sel"), ["y", "not in the graph"])
    assert legend(figure) == {
        "Group",
        "What is judged",
        "Column",
        "Hidden",
        "Selection",
        "Held fixed",
    }
    assert len({(shape.fillcolor, shape.line.dash) for shape in figure.layout.shapes}) == 6
    assert figure.data[-1].text[-1] == "y<br><i>(held fixed)</i>"


def test_names_stay_text_and_long_ones_are_cut():
    added = [Variable("<b>$x$%{y}", "column"), Variable("word " * 99, "hidden")]
    names = graph_figure(new_graph(["z"], added)).data[-1]
    assert names.text[3] == names.hovertext[3] == "&lt;b&gt;&#36;x&#36;%&#123;y}"
    assert names.text[4].endswith("…")
    assert names.hovertext[4].count("word") == 99
