"""The dashboard's figures, by name."""

from collections.abc import Sequence

import plotly.graph_objects as go

from evenhand.core.errors import InputError
from evenhand.core.report.results import Results
from evenhand.core.report.sections import groups as group_panels
from evenhand.core.report.sections import methods as panels
from evenhand.core.report.sections import versions as paired_panels
from evenhand.core.report.sections.methods import Panel


def figures(results: Results, method: str) -> dict[str, go.Figure]:
    """Those that this audit has, with the one that answers its question first."""
    pairs, label = results.findings.tests_of(method), panels.label_of_interest(results)
    glance = paired_panels.at_a_glance(pairs) if pairs else []
    scores = group_panels.charts(results, method)
    found: dict[str, Panel | None] = {
        "swap": _nth(glance, 0) if results.audit.spec.swap else None,
        "heatmap": panels.bias(results),
        "intervals": panels.intervals(results),
        "change": panels.bias_change(results),
        "trade_off": panels.trade_off(results),
        "rates": panels.rates(results, method, label) if label else None,
        "gaps": panels.gaps(results, method),
        "scores": _nth(scores, 0),
        "cutoffs": _nth(scores, 1),
        "texts": _nth(glance, 1),
        "leans": paired_panels.leans(pairs) if pairs else None,
        "narrowing": paired_panels.narrowing(pairs) if pairs else None,
    }
    return {name: panel.figure for name, panel in found.items() if panel and panel.figure}


def figure(results: Results, name: str | None, method: str) -> go.Figure:
    found = figures(results, method)
    if chosen := found.get(name or next(iter(found), "")):
        return chosen
    raise InputError(f"This audit has no figure '{name}'. It has: {', '.join(found) or 'none'}.")


def _nth(found: Sequence[Panel], place: int) -> Panel | None:
    return found[place] if place < len(found) else None
