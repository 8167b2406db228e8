"""What an audit takes for granted, from its graph and what its rows can say."""

from dataclasses import dataclass

import plotly.graph_objects as go

from evenhand.core.causal.advice import review
from evenhand.core.causal.cells import coverage
from evenhand.core.causal.checklist import Assumption, Evidence, Standing, checklist
from evenhand.core.causal.dagitty import from_dagitty
from evenhand.core.report.charts.graph import graph_figure
from evenhand.core.report.results import Results
from evenhand.core.stats.rewrites import NOT_CHECKED

STANDING_NAMES: dict[Standing, str] = {
    "concern": "Concern",
    "no_concern": "No concern seen",
    "unmeasured": "Not checked",
    "assumed": "Assumed",
    "not_needed": "Not needed",
}


@dataclass(frozen=True)
class Assumptions:
    items: tuple[Assumption, ...]
    graph: go.Figure | None
    open_paths: tuple[str, ...]
    override: str  # the user's reason for departing from the graph


def assumptions(results: Results) -> Assumptions | None:
    """None for an audit without groups, or a swap test: neither rests on a graph."""
    spec = results.audit.spec
    if spec.z is None or spec.swap:
        return None
    judged = figure = None
    if spec.graph:
        graph = from_dagitty(spec.graph.dagitty)
        judged = review(graph, spec.s.columns)
        figure = graph_figure(graph, spec.s.columns, judged.arrows)
    evidence = _evidence(results) if results.rewritten_by_model else None
    items = checklist(spec.z_name, spec.s, judged, coverage(results.sample.rows), evidence)
    return Assumptions(
        items,
        figure,
        tuple(f"{path.route}. {path.explanation}" for path in judged.problems) if judged else (),
        spec.graph.override if spec.graph else "",
    )


def _evidence(results: Results) -> Evidence:
    """Of several rewriting methods, the one that fails a check most speaks for it."""

    def worst(flag: str) -> float | None:
        shares = (own.overall.get(flag) for own in results.rewrites.values())
        return max((share for share in shares if share is not None), default=None)

    guesses = results.guesses
    return Evidence(
        guesses.right if guesses else None,
        guesses.by_cell if guesses else {},
        worst("z_readable"),
        worst("context_missing"),
        worst(NOT_CHECKED) or 0.0,
    )
