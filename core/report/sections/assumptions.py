"""What an audit of real groups takes for granted, from its graph and what its rows can say."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from evenhand.core.causal.cells import coverage
from evenhand.core.report.document import Badge, Block, Figure, Prose, Section, Statement, say
from evenhand.core.report.results import Results
from evenhand.core.report.text.checklist import Assumption, Evidence, Standing, checklist
from evenhand.core.stats.rewrites import NOT_CHECKED

if TYPE_CHECKING:  # these load networkx, which is slow, and most audits have no graph
    from evenhand.core.causal.advice import StrataCheck
    from evenhand.core.causal.graph import CausalGraph

_LABELS: dict[Standing, str] = {
    "concern": "Concern",
    "no_concern": "No concern seen",
    "unmeasured": "Not checked",
    "assumed": "Assumed",
    "not_needed": "Not needed",
}


def apply_to(results: Results) -> bool:
    """Neither a swap test nor an audit without groups rests on a graph."""
    return results.findings.has_groups and not results.findings.sequential


def concerns(results: Results) -> Iterator[Statement]:
    """Yield the assumptions that the graph or the rewrites count against."""
    if apply_to(results) and (results.audit.spec.graph or results.rewritten_by_model):
        for position, item in enumerate(_checklist(results)):
            if item.standing == "concern" and item.doubt:
                yield say(f"assumption.{position}", item.doubt, title=item.title)


def in_full(results: Results) -> Iterator[Block]:
    spec = results.audit.spec
    said = "Data can count against an assumption, but never prove it."
    yield Prose([say("assumptions", said)], "caption")
    if spec.graph:
        from evenhand.core.report.charts.graph import graph_figure

        graph, judged = _judged(spec.graph.dagitty, spec.s.columns)
        draw = partial(graph_figure, graph, spec.s.columns, judged.arrows)
        yield Figure("graph", "The causal graph", "An arrow reads “is a cause of”.", draw)
        paths = [say("open_path", f"{path.route}. {path.explanation}") for path in judged.problems]
        yield Prose(paths, "bullets")
        if reason := spec.graph.override:
            said = f"The reason given for departing from the graph: {reason}"
            yield Prose([say("override", said)], "warnings")
    yield from as_sections(_checklist(results))


def as_sections(items: Iterable[Assumption]) -> list[Section]:
    def explained(item: Assumption) -> Iterator[Block]:
        yield Prose([say("assumption", item.finding, standing=item.standing)])
        yield Prose([say("assumption.explanation", item.explanation)], "caption")

    return [
        Section(item.title, partial(explained, item), badge=Badge(kind, _LABELS[kind]))
        for item in items
        for kind in [item.standing]
    ]


def _judged(dagitty: str, strata: Sequence[str]) -> tuple["CausalGraph", "StrataCheck"]:
    from evenhand.core.causal.advice import review
    from evenhand.core.causal.dagitty import from_dagitty

    graph = from_dagitty(dagitty)
    return graph, review(graph, strata)


def _checklist(results: Results) -> tuple[Assumption, ...]:
    spec = results.audit.spec
    judged = _judged(spec.graph.dagitty, spec.s.columns)[1] if spec.graph else None
    evidence = _evidence(results) if results.rewritten_by_model else None
    return checklist(results.names.z, spec.s, judged, coverage(results.sample.rows), evidence)


def _evidence(results: Results) -> Evidence:
    """Of several rewriting methods, the one that fails a check most speaks for it."""

    def worst(flag: str) -> float | None:
        shares = (quality.overall.get(flag) for quality in results.rewrites.values())
        return max((share for share in shares if share is not None), default=None)

    guesses = results.guesses
    return Evidence(
        guesses.right if guesses else None,
        guesses.by_cell if guesses else {},
        worst("z_readable"),
        worst("context_missing"),
        worst(NOT_CHECKED) or 0.0,
    )
