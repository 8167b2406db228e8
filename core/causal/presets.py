"""The graph that each set of answers to the plain questions describes.

Those about the label are Figure 5 of the OOC paper. The S for each comes from the solver.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from evenhand.core.causal.advice import Advice, advise
from evenhand.core.causal.graph import (
    DECISION,
    REST,
    Arrow,
    CausalGraph,
    Variable,
    new_graph,
    recast,
    z_and_its_text,
)
from evenhand.core.errors import InputError
from evenhand.core.wording import listed

HIDDEN_CAUSE = Variable("hidden cause", "hidden")
UNRECORDED = Variable("unrecorded difference", "hidden")
SELECTED = Variable("row is collected", "selection")


class Answers(NamedTuple):
    """Holds the answers to the questions. The first two are ignored where there is no label."""

    label_first: bool = True  # it was true before the text was written
    selected: bool = False  # it affected which rows were collected
    grounds: tuple[str, ...] = ()  # columns that differ by group, and may rightly sway an answer
    unrecorded: bool = False  # there is such a ground, and the file lacks it


@dataclass(frozen=True)
class GraphPreset:
    reason: str
    graph: CausalGraph
    advice: Advice  # `advice.s` is the S that it implies
    assumptions: tuple[str, ...]  # the story's own, and those of `advice`


class _Story(NamedTuple):
    reason: str
    assumption: str
    arrows: Sequence[Arrow] = ()


def preset(
    z_columns: Sequence[str], label: str | None, answers: Answers, has_text: bool = True
) -> GraphPreset:
    graph, stories = _drawn(z_columns, label, answers, has_text)
    advice = advise(graph)
    reason = " ".join(story.reason for story in stories if story.reason)
    assumptions = (story.assumption for story in stories if story.assumption)
    return GraphPreset(reason, graph, advice, (*advice.assumptions, *assumptions))


def answers_for(graph: CausalGraph, label: str | None) -> Answers | None:
    """Return the answers that give this graph, or `None` if it is the user's own."""
    grounds = tuple(name for name in graph.columns if name != label)
    for label_first, selected in product((True, False), (False, True)):
        answers = Answers(label_first, selected, grounds, UNRECORDED in graph.added)
        with suppress(InputError):  # that graph would be too large, so it is not this one
            if _drawn(graph.z_columns, label, answers, DECISION not in graph.added)[0] == graph:
                return answers
    return None


def refit(graph: CausalGraph, z_columns: Sequence[str], label: str | None) -> CausalGraph | None:
    """Carry the assumptions over to another Z or label, or return `None` if they cannot be."""
    old_label = graph.label and graph.label.name
    if set(z_columns) & graph.columns.keys():
        return None
    if label != old_label and answers_for(graph, old_label):  # they were about another column
        return None
    columns = {
        variable: Variable(name, "label" if name == label else "column")
        for name, variable in graph.columns.items()
    }
    return recast(graph, z_columns, columns)


def _drawn(
    z_columns: Sequence[str], label: str | None, answers: Answers, has_text: bool
) -> tuple[CausalGraph, list[_Story]]:
    noun = "text" if has_text else "case"
    z, affected = z_and_its_text(z_columns)
    stories = [_of_label(z, affected, Variable(label, "label"), answers, noun)] if label else []
    if answers.grounds or answers.unrecorded:
        # What the label's story rules out, these grounds now supply.
        stories = [story._replace(assumption="") for story in stories]
        stories.append(_of_grounds(z, answers, noun))
    elif not label:
        assumption = f"Nothing but {z.phrase} itself makes the groups' {noun}s differ."
        stories.append(_Story("", assumption))
    arrows = [arrow for story in stories for arrow in story.arrows]
    added = {end for arrow in arrows for end in arrow if end != z and not end.is_text}
    return new_graph(z_columns, added if has_text else {*added, DECISION}, arrows), stories


def _of_label(z: Variable, affected: Variable, y: Variable, answers: Answers, noun: str) -> _Story:
    confounding = [(HIDDEN_CAUSE, z), (HIDDEN_CAUSE, y)]
    selection = [(z, SELECTED), (y, SELECTED)] if answers.selected else []
    if answers.label_first:
        return _Story(  # Figure 5a
            f"The groups may differ in {y.phrase}, which shapes the {noun}. So even a fair system "
            "could show a gap over all rows.",
            f"{z.phrase} and {y.phrase} go together, but changing {z.phrase} would not change "
            f"{y.phrase}, and nothing else ties {z.phrase} to the {noun}.",
            [*confounding, (y, affected), (y, REST), *selection],
        )
    if answers.selected:
        return _Story(  # Figure 5c
            f"The way rows were collected ties {z.phrase} to {y.phrase}. So even a fair system "
            "could show a gap over all rows.",
            f"Only the way rows were collected ties {z.phrase} to {y.phrase}: they have no hidden "
            "cause in common.",
            [(REST, y), *selection],
        )
    return _Story(  # Figure 5b
        f"{y.phrase} came after the {noun}, so comparing only rows with the same {y.phrase} could "
        "make a fair system look biased.",
        f"The groups' {noun}s are alike, apart from what {z.phrase} itself changes in them. If "
        "they differ in something else that matters, a fair system could show a gap too.",
        [*confounding, (REST, y)],
    )


def _of_grounds(z: Variable, answers: Answers, noun: str) -> _Story:
    columns = [Variable(name, "column") for name in answers.grounds]
    arrows = [
        arrow
        for column in columns
        for arrow in ((HIDDEN_CAUSE, z), (HIDDEN_CAUSE, column), (column, REST))
    ]
    if answers.unrecorded:
        reason = "To compare like with like, add what the groups differ in to your file."
        return _Story(reason, "", [*arrows, (UNRECORDED, z), (UNRECORDED, REST)])
    names = listed(answers.grounds, len(columns))
    return _Story(
        f"You said that the groups differ in {names}. If so, even a fair system could show a gap "
        "over all rows.",
        f"Changing {z.phrase} would not change {names}; if it would, that part of a gap is hidden. "
        f"Nothing that the graph leaves out ties {z.phrase} to the {noun}.",
        arrows,
    )
