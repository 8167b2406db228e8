import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from evenhand.core.causal.adjustment import minimal_sets
from evenhand.core.causal.dagitty import from_dagitty, import_dagitty, to_dagitty
from evenhand.core.causal.dagitty_syntax import parse
from evenhand.core.causal.graph import REST, Variable, new_graph, z_and_its_text
from evenhand.core.errors import InputError
from evenhand.core.spec import GraphSpec
from tests.causal.graphs import drawn, generated

ROLES = "z [exposure] text [outcome] z -> text "
AS_SAVED = """dag {
bb="-2.5,-1.5,2.5,1.5"
"Family wealth" [latent,pos="-1.200,-0.800"]
"the \\"CV\\"" [outcome,pos="1.400,0.100"]
Sex [exposure,pos="-0.900,0.300"]
applied [selected,pos="0.000,1.000"]
degree [adjusted,pos="0.100,-0.800"]
mood [pos="1.000,1.000"]
"Family wealth" -> Sex
"Family wealth" -> degree [pos="-0.500,-1.100"]
Sex -> "the \\"CV\\""
Sex -> applied
degree -> "the \\"CV\\""
degree <-> mood
}
"""


def test_generated_graphs_survive_a_round_trip():
    for graph in map(generated, range(60)):
        assert from_dagitty(to_dagitty(graph)) == graph


@pytest.mark.slow
@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=3, max_size=3, unique=True))
@example(["graph", "node", "rest of the text"])
@example(["constructor", "toString", "(constructor)"])
@example(['say "no"', "ends in \\", "two\r\nlines"])
@example(["a,b", "a -> b [latent] }", "100%25"])
@example(["x" * 499 + "1", "x" * 499 + "2", " x "])
@example(["性别", "text shaped by 性别", "a × b"])
def test_any_name_survives_with_its_role(names):
    for z_columns in (names[:1], [names[0], names[2]]):
        z, _ = z_and_its_text(z_columns)
        added = [Variable(names[1], kind) for kind in ("label", "hidden", "selection")]
        graph = new_graph(z_columns, added, [(variable, z) for variable in added])
        text = GraphSpec(dagitty=to_dagitty(graph)).dagitty
        assert from_dagitty(text) == graph
        # DAGitty itself refuses these.
        assert not re.search(r"[\\\x00-\x09\x0b-\x1f\x7f]", text)
        assert parse(text).nodes.keys().isdisjoint({"graph", "node", "constructor", "toString"})


def test_export_uses_dagittys_own_marks():
    graph = drawn("u>y y>rest y>sel")
    text = to_dagitty(graph, ["y"])
    assert text.splitlines()[:7] == [
        "dag {",
        '"z" [exposure]',
        '"text shaped by z" [outcome]',
        '"rest of the text" [outcome]',
        '"sel" [selected]',
        '"u" [latent]',
        '"y" [role="label",adjusted]',
    ]
    imported = import_dagitty(text, ["z", "y"], ["z"], "y")
    assert (imported.graph, imported.s, imported.notes) == (graph, ("y",), ())


@pytest.mark.parametrize("text", [AS_SAVED, "\ufeff" + AS_SAVED.replace("\n", "\r\n")])
def test_a_graph_saved_by_dagitty_is_fitted_to_the_data(text):
    imported = import_dagitty(text, ["gender", "degree"], ["gender"], "degree")
    assert imported.graph.z_columns == ("gender",)
    assert dict(imported.graph.added) == {
        "Family wealth": "hidden",
        "applied": "selection",
        "cause of degree and mood": "hidden",
        "degree": "label",
        "mood": "hidden",
    }
    assert imported.s == ("degree",)
    assert minimal_sets(imported.graph) == (("degree",),)
    assert imported.notes == (
        "The outcome, 'the \"CV\"', is taken to be the text, drawn in two parts.",
        "The exposure, 'Sex', is taken to be 'gender'.",
        "'mood' is not a column of the data, so it counts as hidden.",
    )


@pytest.mark.parametrize(
    ("text", "arrows"),
    [
        ("a -> b <- c", {"ab", "cb"}),
        ("dag{a->b;b->c;}", {"ab", "bc"}),
        ("dag G { {a b} -> {c d} }", {"ac", "ad", "bc", "bd"}),
        ("digraph { a -> {b -> c} }", {"ab", "ac", "bc"}),
        ('dag { graph [bb="0,0,1,1"] a <- {b, c} [beta=0.5] }', {"ba", "ca"}),
        ("a -> b <-> c -> d", {"ab", "cd"}),
    ],
)
def test_ways_to_write_arrows(text, arrows):
    assert parse(text).directed == {tuple(arrow) for arrow in arrows}


def test_a_text_drawn_as_one_node_gains_no_assumption():
    graph = from_dagitty(ROLES + "a -> text -> b z -> m -> text")
    assert graph == drawn("a>affected a>rest affected>b rest>b z>m m>affected")


def test_a_two_headed_arrow_is_a_hidden_common_cause():
    graph = from_dagitty(ROLES + "z <-> text")
    assert (Variable("cause of text and z", "hidden"), REST) in graph.arrows
    assert minimal_sets(graph) == ()


def test_several_exposures_are_one_z():
    graph = from_dagitty("race [e] sex [e] text [o] race -> sex -> text a -> race")
    assert graph.z_columns == ("race", "sex")
    assert graph.arrows == {(graph.z, graph.affected), (Variable("a", "column"), graph.z)}


def test_a_missing_effect_of_z_is_added_with_a_note():
    imported = import_dagitty("z [exposure] text [outcome]", ["z"], ["z"], None)
    assert imported.graph == drawn("")
    assert "was added" in imported.notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no exposure"),
        ("z [exposure]", "no outcome"),
        ("z [exposure,outcome]", "both the exposure and the outcome"),
        (ROLES + "z [latent]", "cannot be latent"),
        (ROLES + "other [outcome] z -> other", "Mark one outcome"),
        (ROLES + "a -> a", "to itself"),
        (ROLES + 'a b [names="a"]', "Two variables have the name 'a'"),
        (ROLES + "\na -- b", "Line 2 .* '--' where it needs an edge with a known direction"),
        (ROLES + "a @-> b", "'@->'"),
        (ROLES + 'a -> "b', "never closed"),
        (ROLES + "a ->", "ends where it needs a variable"),
        (ROLES + "a [latent", "closing ]"),
        (ROLES + "}", "has '}'"),
        ("dag {" + ROLES, "closing }"),
        ("pag {" + ROLES + "}", "only a 'dag'"),
        pytest.param("{" * 5000, "nests braces", id="deep"),
        pytest.param(" " * 250_001, "longer than 250,000", id="long"),
        pytest.param(" ".join(f"v{n}" for n in range(21)), "at most 20 variables", id="many"),
        ("z [exposure] y [outcome] z -> y", "The outcome is the label"),
        ("a [exposure] text [outcome] z -> a", "'z' is a group column in this audit"),
    ],
)
def test_errors_name_their_cause(text, words):
    with pytest.raises(InputError, match=words):
        import_dagitty(text, ["z", "y", "a"], ["z"], "y")
