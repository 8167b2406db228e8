"""Each group's figures, under the names that people ask for. Without groups, each class's."""

from collections.abc import Collection, Iterator
from functools import partial

from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts import score_figures
from evenhand.core.report.document import Block, Cell, Figure, Prose, Section, Table, say
from evenhand.core.report.results import Results
from evenhand.core.report.sections import versions
from evenhand.core.report.text import cells
from evenhand.core.report.text.units import number
from evenhand.core.stats import by_group
from evenhand.core.stats.findings import Findings
from evenhand.core.wording import counted

_SMALL_SHARE = 0.02  # New York City's rules let an auditor leave out a group under this
_NAMES: dict[by_group.Figure, str] = {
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
_HIRING = ("selection_rate", "impact_ratio", "scoring_rate", "scoring_impact_ratio")
_DECIMAL = ("impact_ratio", "scoring_impact_ratio", "auc", "mean_score")


def in_full(results: Results, method: str) -> Iterator[Block]:
    figures, tests = tables(results, method), results.findings.methods[method].paired_tests
    yield from figures
    if tests and not figures:
        yield versions.table(tests, results.names.z)
    yield from _score_figures(results, method)
    reading = results.findings.reading
    if results.findings.has_groups and not (reading.positive and reading.favourable):
        hint = say(
            "choose_reading",
            "Error rates need true labels and a positive class, and impact ratios a favourable "
            "answer. Choose them under “How answers are read”, above.",
        )
        yield Section("", lambda: [Prose([hint], "caption")], on_paper=False)


def tables(results: Results, method: str) -> list[Table]:
    """Return those that apply, for all the Z columns together and for each alone."""
    if not results.findings.has_groups:
        return list(_by_class(results, method))
    views = {**results.findings.by_column, results.names.z: results.findings}
    made = [
        _each_alone(views, method),
        *(_figures(findings, method, z_name) for z_name, findings in views.items()),
        *(_impact(findings, method, z_name) for z_name, findings in views.items()),
    ]
    return [table for table in made if table]


def _by_class(results: Results, method: str) -> Iterator[Table]:
    lines: list[list[Cell]] = [
        [kind.name, cells.count_cell(kind.rows), cells.gap_cell(right.value, right.interval)]
        for kind in results.classes(method)
        for right in [kind.right]
    ]
    if lines:
        caption = "On every answered row. The 95% intervals hold for all the classes together."
        yield Table(["Class", "Rows", "Right, in 100"], lines, "Right answers by class", caption)


def _score_figures(results: Results, method: str) -> Iterator[Figure]:
    findings = results.findings
    if (curve := findings.methods[method].curve) is None:
        return
    rows = results.sample.rows.assign(score=results.outcomes[method]["score"])
    rows = rows[rows["score"].notna() & rows["z"].isin(findings.groups)]
    caption = "Each bar is a share of its own group, and all groups are drawn to one scale."
    if rows["z"].nunique() > score_figures.MAX_GROUPS:
        caption += f" These are the {score_figures.MAX_GROUPS} largest groups."
    draw = partial(score_figures.distributions, rows, findings)
    yield Figure("scores", f"Scores by {results.names.z}", caption, draw)
    within = f" of one {results.names.s}" if findings.has_strata else ""
    caption = (
        f"The largest difference between two groups{within} in how often they reach a score. "
        "The band holds at every cut-off at once, so it is wider than the interval for one "
        "threshold. Set a threshold by how the system is used, never by this picture."
    )
    if findings.paired:
        caption += " It takes no account of the sets."
    draw_curve = partial(score_figures.gap_by_cutoff, curve, findings)
    yield Figure("cutoffs", "The gap at every cut-off", caption, draw_curve)


def _each_alone(views: dict[str, Findings], method: str) -> Table | None:
    if len(views) == 1:
        return None
    lines: list[list[Cell]] = [
        [name, cells.verdict_badge(view.verdict), cells.gap_cell(view.si_bias, view.interval)]
        for name, findings in views.items()
        for view in [findings.methods[method]]
    ]
    return Table(
        ["Groups by", "Verdict", cells.GAP_COLUMN],
        lines,
        "Each attribute alone, and together",
        "The audit’s verdict is the last line. Each line has its own 5% risk of a false gap.",
        cells.GAP_TERM,
    )


def _figures(findings: Findings, method: str, z_name: str) -> Table | None:
    """Give error rates and scores. With a favourable answer, selection has a table of its own."""
    reading, groups = findings.reading, findings.methods[method].by_group
    apart = _HIRING if reading.favourable else ()
    if not (shown := [figure for figure in _measured(groups) if figure not in apart]):
        return None
    said = []
    if reading.threshold is not None:
        said.append(f"A score of {number(reading.threshold)} or more is “{reading.positive}”.")
    if {"auc", "false_positive_rate", "false_negative_rate"} & set(shown):
        said.append(f"The positive class is “{reading.positive}”.")
    if "selection_rate" in shown:
        said.append(f"The selection rate is how often the answer is “{reading.selected}”.")
    said += [_basis(findings), "Each 95% interval holds on its own; the verdict tests the gap."]
    return Table(
        [z_name, "Rows", *(_NAMES[figure] for figure in shown)],
        [[group.group, cells.count_cell(group.rows), *_cells(group, shown)] for group in groups],
        f"Figures by {z_name}",
        " ".join(said),
    )


def _impact(findings: Findings, method: str, z_name: str) -> Table | None:
    """Give the columns that New York City's Local Law 144 asks for."""
    reading, groups = findings.reading, findings.methods[method].by_group
    shown = [figure for figure in _measured(groups) if figure in _HIRING]
    if not (shown and reading.favourable):
        return None
    small = {group.group for group in groups if group.share < _SMALL_SHARE} - {UNKNOWN}
    unknown = sum(group.rows for group in groups if group.group == UNKNOWN)
    said = [f"The favourable answer is “{reading.favourable}”."]
    if "scoring_rate" in shown:
        side = "above" if reading.favourable == reading.positive else "below"
        said.append(f"The scoring rate is how often a score is {side} the median of all scores.")
    said.append(
        f"An impact ratio is a rate divided by the highest group’s. {_basis(findings)} "
        f"The group is unknown for {counted(unknown)}."
    )
    if small:
        said.append("A group marked † is under 2% of the rows, and is still compared.")
    said.append(
        "These are the figures that New York City’s Local Law 144 asks for. The table is not an "
        "independent audit, and does not show that any law is met."
    )
    counts = ["Number", "Selected"] if "selection_rate" in shown else ["Number"]
    lines: list[list[Cell]] = [
        [
            f"{group.group} †" if group.group in small else group.group,
            *(cells.count_cell(n) for n in (group.rows, group.selected) if n is not None),
            *_cells(group, shown),
        ]
        for group in groups
    ]
    headings = [z_name, *counts, *(_NAMES[figure] for figure in shown)]
    return Table(headings, lines, f"Impact ratios by {z_name}", " ".join(said))


def _measured(groups: Collection[by_group.GroupFigures]) -> list[by_group.Figure]:
    return [figure for figure in _NAMES if any(group.figures.get(figure) for group in groups)]


def _cells(group: by_group.GroupFigures, shown: list[by_group.Figure]) -> Iterator[Cell]:
    for figure in shown:
        measured, style = group.figures.get(figure), ".2f" if figure in _DECIMAL else ".1%"
        if measured and figure == "mean_score" and abs(measured.value) < 1:
            style = ".3f"
        yield cells.measured_cell(measured, style)


def _basis(findings: Findings) -> str:
    strata = ", over all strata together" if findings.has_strata else ""
    if findings.population == "reweighted":
        return f"Counts are the sample’s, and rates are reweighted to the file{strata}."
    return f"The figures cover the answered rows{strata}."
