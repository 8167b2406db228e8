import re
from itertools import combinations

import pytest

from evenhand.core.causal.advice import MAX_PATHS, advise, review
from evenhand.core.causal.dagitty import from_dagitty, to_dagitty
from evenhand.core.causal.graph import DECISION, Variable, add_arrow, add_variable
from evenhand.core.causal.presets import Answers, answers_for, preset
from evenhand.core.errors import InputError
from tests.causal.graphs import drawn


@pytest.mark.parametrize("has_text", [True, False])
@pytest.mark.parametrize("grounds", [(), ("ward",)])
@pytest.mark.parametrize(
    ("about_label", "s"),
    [
        ((True, False), ("job",)),
        ((True, True), ("job",)),
        ((False, False), ()),
        ((False, True), ("job",)),
    ],
)
def test_answers_lead_to_the_papers_s_and_can_be_read_back(about_label, s, grounds, has_text):
    answers = Answers(*about_label, grounds)
    result = preset(["race", "gender"], "job", answers, has_text)
    assert result.advice.sets == ((*s, *grounds),)
    assert answers_for(from_dagitty(to_dagitty(result.graph)), "job") == answers
    said = " ".join([result.reason, result.advice.message, *result.assumptions])
    assert "'job'" in said
    assert not re.search(r"collider|\b[ZS]\b" + r"|text" * (not has_text), said)


def test_without_a_label_only_the_grounds_count():
    assert preset(["gender"], None, Answers()).advice.s == ()
    assert preset(["gender"], None, Answers(grounds=("ward",))).advice.s == ("ward",)
    assert preset(["gender"], None, Answers(unrecorded=True)).advice.outcome == "none_exists"


def test_a_column_that_the_decision_affects_is_no_ground_to_compare_within():
    repaid = Variable("decision", "column")  # a column may share the node's name
    graph = add_variable(preset(["gender"], None, Answers(), has_text=False).graph, repaid)
    with pytest.raises(InputError, match="a part of the case"):
        add_arrow(graph, repaid, DECISION)
    graph = add_arrow(graph, DECISION, repaid)
    assert "distorts the very effect" in review(graph, ["decision"]).problems[0].explanation
    assert from_dagitty(to_dagitty(graph)) == graph


def test_graph_c_states_the_assumption_without_which_it_fails():
    result = preset(["religion"], "toxic", Answers(label_first=False, selected=True))
    graph = result.graph
    assert "only if 'toxic' depends on the rest of the text alone" in result.assumptions[0]
    assert review(graph, ["toxic"]).assumptions == result.assumptions[:1]
    assert advise(add_arrow(graph, graph.affected, graph.label)).outcome == "none_exists"


@pytest.mark.parametrize(
    ("arrows", "outcome", "s", "words"),
    [
        ("u>z u>y y>rest", "adjust", ("y",), "only rows with the same 'y'"),
        ("u>z u>y rest>y", "none_needed", (), "over all rows"),
        ("u>z u>rest", "none_exists", None, "No comparison is like with like"),
        ("affected>a a>z", "cycle", None, "has a cycle: z → text shaped by z → a → z."),
        ("a>b b>a", "cycle", None, "has a cycle: a → b → a."),
    ],
)
def test_each_outcome_has_its_own_message(arrows, outcome, s, words):
    advice = advise(drawn(arrows))
    assert (advice.outcome, advice.s, advice.assumptions) == (outcome, s, ())
    assert words in advice.message


@pytest.mark.parametrize(
    ("arrows", "s", "route", "words"),
    [
        ("u>z u>y y>rest", [], "z ← u → y → rest of the text", "'u' affects both"),
        ("rest>z", [], "z ← rest of the text", "the rest of the text affects 'z'"),
        ("z>sel rest>sel", [], "z → sel ← rest of the text", "in the file"),
        ("u>z u>y rest>y", ["y"], "z ← u → y ← rest of the text", "'y' makes a false"),
        ("z>y rest>y y>d", ["d"], "z → y ← rest of the text", "'d', which depends"),
        ("z>y y>rest", ["y"], "z → y", "'y' carries part of the effect"),
        ("affected>y", ["y"], "z → text shaped by z → y", "holding it fixed"),
        ("affected>sel", [], "z → text shaped by z → sel", "selected rows"),
    ],
)
def test_each_fault_is_explained(arrows, s, route, words):
    result = review(drawn(arrows), s)
    problem = result.problems[0]
    assert (result.verdict, problem.route) == ("invalid", route)
    assert words in problem.explanation


def test_one_column_can_break_both_rules():
    result = review(drawn("z>y affected>y"), ["y"])
    assert [problem.route for problem in result.problems] == [
        "z → text shaped by z → y",
        "z → y ← text shaped by z",
    ]


def test_a_collider_that_is_closed_again_does_no_harm():
    result = review(drawn("a>z a>m u>m u>rest"), ["m", "a"])
    assert (result.verdict, result.problems) == ("valid", ())


def test_a_mediator_is_said_to_count_towards_the_gap():
    advice = advise(drawn("z>y y>rest"))
    assert advice.outcome == "none_needed"
    assert "from 'y' count as part of the gap" in advice.assumptions[0]


@pytest.mark.parametrize(("s", "verdict"), [(["y", "u"], "unchecked"), (["u"], "invalid")])
def test_a_column_outside_the_graph_is_unchecked_even_if_a_hidden_node_has_its_name(s, verdict):
    result = review(drawn("u>z u>y y>rest"), s)
    assert result.verdict == verdict
    assert "does not have 'u', so that part is unchecked" in result.message


def test_z_cannot_be_s():
    with pytest.raises(InputError, match="both as a group column and"):
        review(drawn(""), ["z"])


def test_a_dense_graph_lists_only_its_shortest_paths():
    clique = " ".join(f"c{a}>c{b}" for a, b in combinations(range(10), 2))
    result = review(drawn(f"{clique} c0>z c1>z c8>rest c9>rest"), [])
    assert (len(result.problems), result.more_paths) == (MAX_PATHS, True)
    assert [len(problem.arrows) for problem in result.problems] == [3] * 4 + [4] * 6
