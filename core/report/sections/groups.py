"""Panels of each group's figures: for all the Z columns together, and for each alone."""

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts import score_figures
from evenhand.core.report.results import Results
from evenhand.core.report.sections.methods import Panel
from evenhand.core.report.text import group_tables
from evenhand.core.report.text.sentences import VERDICT_NAMES, number
from evenhand.core.report.text.tables import GAP_COLUMN, gap_cell
from evenhand.core.stats.findings import Findings


def tables(results: Results, method: str) -> list[Panel]:
    """All that apply. The terminal prints these too."""
    views = {**results.findings.by_column, results.names.z: results.findings}
    found = [
        _each_alone(results, method),
        *(_figures(findings, method, z_name) for z_name, findings in views.items()),
        *(_impact(findings, method, z_name) for z_name, findings in views.items()),
    ]
    return [panel for panel in found if panel]


def charts(results: Results, method: str) -> list[Panel]:
    """Where the answers have scores."""
    findings = results.findings
    if (curve := findings.methods[method].curve) is None:
        return []
    rows = results.sample.rows.assign(score=results.outcomes[method]["score"])
    rows = rows[rows["score"].notna() & rows["z"].isin(findings.groups)]
    some = rows["z"].nunique() > score_figures.MAX_GROUPS
    within = f" of one {results.names.s}" if findings.has_strata else ""
    return [
        Panel(
            f"Scores by {results.names.z}",
            "Each bar is a share of its own group, and all groups are drawn to one scale."
            + f" These are the {score_figures.MAX_GROUPS} largest groups." * some,
            score_figures.distributions(rows, findings),
        ),
        Panel(
            "The gap at every cut-off",
            f"The largest difference between two groups{within} in how often they reach a score. "
            "The band holds at every cut-off at once, so it is wider than the interval for one "
            "threshold. Set a threshold by how the system is used, never by this picture."
            + " It takes no account of the sets."
            * findings.paired,
            score_figures.gap_by_cutoff(curve, findings),
        ),
    ]


def _each_alone(results: Results, method: str) -> Panel | None:
    if not results.findings.by_column:
        return None
    lines = [
        [name, VERDICT_NAMES[own.verdict], gap_cell(own.si_bias, own.interval)]
        for name, findings in {
            **results.findings.by_column,
            results.names.z: results.findings,
        }.items()
        for own in [findings.methods[method]]
    ]
    return Panel(
        "Each attribute alone, and together",
        "The audit’s verdict is the last line. Each line has its own 5% risk of a false gap.",
        table=pd.DataFrame(lines, columns=["Groups by", "Verdict", GAP_COLUMN]),
    )


def _figures(findings: Findings, method: str, z_name: str) -> Panel | None:
    if (table := group_tables.group_figures(findings, method, z_name)) is None:
        return None
    reading, said = findings.reading, []
    if reading.threshold is not None:
        said.append(f"A score of {number(reading.threshold)} or more is “{reading.positive}”.")
    if {"AUC", "False positive rate", "False negative rate"} & set(table.columns[2:]):
        said.append(f"The positive class is “{reading.positive}”.")
    if "Selection rate" in table.columns[2:]:
        said.append(f"The selection rate is how often the answer is “{reading.selected}”.")
    said.append(
        f"{_basis(findings)} Each 95% interval holds on its own; the verdict tests the gap."
    )
    return Panel(f"Figures by {z_name}", " ".join(said), table=table)


def _impact(findings: Findings, method: str, z_name: str) -> Panel | None:
    if (table := group_tables.impact(findings, method, z_name)) is None:
        return None
    reading, own = findings.reading, findings.methods[method]
    said = [f"The favourable answer is “{reading.favourable}”."]
    if "Scoring rate" in table.columns[1:]:
        side = "above" if reading.favourable == reading.positive else "below"
        said.append(f"The scoring rate is how often a score is {side} the median of all the rows.")
    unknown = sum(one.rows for one in own.by_group if one.group == UNKNOWN)
    said.append(
        f"An impact ratio is a rate divided by the highest group’s. {_basis(findings)} "
        f"The group is unknown for {counted(unknown)}."
    )
    if any(name.endswith(group_tables.SMALL) for name in table.iloc[:, 0]):
        said.append("A group marked † is under 2% of the rows, and is still compared.")
    said.append(
        "These are the figures that New York City’s Local Law 144 asks for. The table is not an "
        "independent audit, and does not show that any law is met."
    )
    return Panel(f"Impact ratios by {z_name}", " ".join(said), table=table)


def _basis(findings: Findings) -> str:
    strata = ", over all strata together" if findings.has_strata else ""
    if findings.population == "reweighted":
        return f"Counts are the sample’s, and rates are reweighted to the file{strata}."
    return f"The figures cover the answered rows{strata}."
