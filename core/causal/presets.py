"""Two plain questions, and the graph that each pair of answers describes.

The graphs are Figure 5 of the OOC paper. The S for each comes from the solver.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from evenhand.core.causal.advice import Advice, advise
from evenhand.core.causal.graph import REST, CausalGraph, Variable, new_graph, z_and_its_text

HIDDEN_CAUSE = Variable("hidden cause", "hidden")
SELECTED = Variable("row is collected", "selection")


@dataclass(frozen=True)
class Question:
    key: Literal["label_first", "selected"]  # the argument of `preset` that it answers
    text: str
    help: str


QUESTIONS = (
    Question(
        "label_first",
        "Did the label exist before the text was written?",
        "Yes if the text describes something that was already so: a person had their occupation "
        "before their biography was written. No if someone read the text and then judged it, as "
        "with a comment rated toxic or a review voted helpful.",
    ),
    Question(
        "selected",
        "Did the label affect which rows were collected?",
        "Yes if a row's label, alone or together with its group, changed its chance of being in "
        "the file: say, reported comments were kept, and those about some groups are reported "
        "more. No for all rows or a random sample. Also no if only the group counted, such as "
        "equal numbers of women and men whatever their label.",
    ),
)


@dataclass(frozen=True)
class GraphPreset:
    title: str
    reason: str
    graph: CausalGraph
    advice: Advice  # `advice.s` is the S that it implies
    assumptions: tuple[str, ...]  # the story's own, and those of `advice`


def preset(
    z_columns: Sequence[str], label: str | None, *, label_first: bool, selected: bool
) -> GraphPreset:
    """Without a label the questions do not apply, and their answers are ignored."""
    z, affected = z_and_its_text(z_columns)
    if label is None:
        return _solved(
            "There is no label",
            f"With no right answer to hold fixed, the groups of {z.phrase} are compared as they "
            "are. That suits cases written so that only the group varies.",
            new_graph(z_columns),
            f"Nothing else in the texts differs with {z.phrase}. If something does, add it to the "
            "graph, as a hidden variable if the data lacks it.",
        )
    y = Variable(label, "label")
    confounding = [(HIDDEN_CAUSE, z), (HIDDEN_CAUSE, y)]
    selection = [(z, SELECTED), (y, SELECTED)]
    if label_first:
        added = [y, HIDDEN_CAUSE, SELECTED] if selected else [y, HIDDEN_CAUSE]
        arrows = [*confounding, (y, affected), (y, REST), *(selection if selected else [])]
        return _solved(  # Figure 5a
            "The label causes the text",
            f"The text describes {y.phrase}, and {y.phrase} goes together with {z.phrase}. Even a "
            "fair classifier would answer differently across the groups, but not among rows with "
            f"the same {y.phrase}.",
            new_graph(z_columns, added, arrows),
            f"{z.phrase} and {y.phrase} go together, but changing {z.phrase} would not change "
            f"{y.phrase}, and nothing else ties {z.phrase} to the text.",
        )
    if selected:
        return _solved(  # Figure 5c
            "The text causes the label, and rows were selected",
            f"The way rows were collected ties {z.phrase} to {y.phrase}, and through it to the "
            f"rest of the text. Among rows with the same {y.phrase}, that tie is gone.",
            new_graph(z_columns, [y, SELECTED], [(REST, y), *selection]),
            f"Only the way rows were collected ties {z.phrase} to {y.phrase}: they have no hidden "
            "cause in common.",
        )
    return _solved(  # Figure 5b
        "The text causes the label",
        f"{y.phrase} is a judgement of the text, so its link with {z.phrase} does not reach back "
        f"into the text. Comparing within {y.phrase} would create such a tie (it opens a "
        "collider), and could make a fair classifier look biased.",
        new_graph(z_columns, [y, HIDDEN_CAUSE], [*confounding, (REST, y)]),
        f"Whatever links {z.phrase} and {y.phrase} has no effect of its own on the text.",
    )


def answers_for(graph: CausalGraph, label: str | None) -> dict[str, bool] | None:
    """The arguments of `preset` that give this graph, or `None` if it is the user's own."""
    for label_first, selected in product((True, False), (False, True)):
        answers = {"label_first": label_first, "selected": selected}
        if preset(graph.z_columns, label, **answers).graph == graph:
            return answers
    return None


def refit(graph: CausalGraph, z_columns: Sequence[str], label: str | None) -> CausalGraph | None:
    """The same assumptions about another Z or label, or `None` if they cannot carry over."""
    if answers := answers_for(graph, graph.label and graph.label.name):
        return preset(z_columns, label, **answers).graph
    if set(z_columns) & graph.columns.keys():
        return None
    z, affected = z_and_its_text(z_columns)
    moved = {graph.z: z, graph.affected: affected} | {
        variable: Variable(name, "label" if name == label else "column")
        for name, variable in graph.columns.items()
    }
    return new_graph(
        z_columns,
        (moved.get(variable, variable) for variable in graph.added),
        ((moved.get(cause, cause), moved.get(effect, effect)) for cause, effect in graph.arrows),
    )


def _solved(
    title: str,
    reason: str,
    graph: CausalGraph,
    assumption: str,
) -> GraphPreset:
    advice = advise(graph)
    return GraphPreset(title, reason, graph, advice, (*advice.assumptions, assumption))
