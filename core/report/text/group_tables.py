"""Each group's figures as tables of text, under the names that people ask for."""

from collections.abc import Collection

import pandas as pd

from evenhand.core.records import UNKNOWN
from evenhand.core.report.text.bounds import with_interval
from evenhand.core.report.text.tables import NOT_MEASURED
from evenhand.core.stats.by_group import Figure, GroupFigures
from evenhand.core.stats.findings import Findings

SMALL_SHARE = 0.02  # New York City's rules let an auditor leave out a group under this
SMALL = " †"

FIGURE_NAMES: dict[Figure, str] = {
    "selection_rate": "Selection rate",
    "impact_ratio": "Impact ratio",
    "false_positive_rate": "False positive rate",
    "false_negative_rate": "False negative rate",
    "precision": "Precision",
    "auc": "AUC",
    "mean_score": "Mean score",
    "scoring_rate": "Scoring rate",
    "scoring_impact_ratio": "Impact ratio (scoring)",
}
_HIRING: tuple[Figure, ...] = (
    "selection_rate",
    "impact_ratio",
    "scoring_rate",
    "scoring_impact_ratio",
)
_STYLES: dict[Figure, str] = {
    "impact_ratio": ".2f",
    "scoring_impact_ratio": ".2f",
    "auc": ".2f",
    "mean_score": ".2f",
}


def group_figures(findings: Findings, method: str, z_name: str) -> pd.DataFrame | None:
    """Error rates and scores. With a favourable answer, selection has a table of its own."""
    groups = findings.methods[method].by_group
    apart = _HIRING if findings.reading.favourable else ()
    shown = _measured(groups, [figure for figure in FIGURE_NAMES if figure not in apart])
    if not shown or not findings.has_groups:
        return None
    lines = [[own.group, f"{own.rows:,}", *_cells(own, shown)] for own in groups]
    return pd.DataFrame(lines, columns=[z_name, "Rows", *map(FIGURE_NAMES.get, shown)])


def impact(findings: Findings, method: str, z_name: str) -> pd.DataFrame | None:
    """The columns that New York City's Local Law 144 asks for."""
    groups = findings.methods[method].by_group
    shown = _measured(groups, _HIRING)
    if not (shown and findings.reading.favourable and findings.has_groups):
        return None
    counts = ["Number", "Selected"] if "selection_rate" in shown else ["Number"]
    lines = [
        [
            own.group + SMALL * (own.share < SMALL_SHARE and own.group != UNKNOWN),
            *(f"{count:,}" for count in (own.rows, own.selected) if count is not None),
            *_cells(own, shown),
        ]
        for own in groups
    ]
    return pd.DataFrame(lines, columns=[z_name, *counts, *map(FIGURE_NAMES.get, shown)])


def _measured(groups: Collection[GroupFigures], figures: Collection[Figure]) -> list[Figure]:
    return [figure for figure in figures if any(own.figures.get(figure) for own in groups)]


def _cells(own: GroupFigures, shown: list[Figure]) -> list[str]:
    cells = []
    for figure in shown:
        found, style = own.figures.get(figure), _STYLES.get(figure, ".1%")
        if found is None:
            cells.append(NOT_MEASURED)
            continue
        if figure == "mean_score" and abs(found.value) < 1:
            style = ".3f"
        cells.append(with_interval(found, style))
    return cells
