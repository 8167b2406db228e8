"""The heatmaps. A click returns `customdata`, in the users' own words and unescaped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import plotly.graph_objects as go

from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts.grid import (
    WARNED,
    WARNED_NOTE,
    Cell,
    Scale,
    draw_grid,
    empty_figure,
    short,
)
from evenhand.core.report.results import OVERALL, Results
from evenhand.core.report.text.bounds import bounds
from evenhand.core.report.text.sentences import VERDICT_NAMES, Names, outcome_of
from evenhand.core.report.text.side_by_side import method_columns
from evenhand.core.stats.findings import Findings, Gap, MethodFindings
from evenhand.core.stats.intervals import Interval

MAX_COLUMNS, MAX_ROWS = 16, 40

_BIAS = Scale(("#FBE3CF", "#EE9A55", "#D55E00", "#7F3300"), 0, 0.6, ".2f")
_CHANGE = Scale(("#00507D", "#56B4E9", "#D9DBDE", "#EE9A55", "#A34700"), -0.5, 0.5, "+.2f")
_RATE = Scale(("#DDEEF8", "#56B4E9", "#0072B2", "#004468"), 0, 1, ".0%")
_NOISE = "Faded and in brackets: noise could explain it."


def bias_heatmap(findings: Findings, names: Names) -> go.Figure:
    """Methods × strata of SI-bias. `customdata` is (method, stratum)."""

    def cell(name: str, stratum: str) -> Cell:
        method = findings.methods[name]
        key, heading = (name, stratum), _heading(name, stratum, names)
        if stratum == OVERALL:
            return _overall(method, key, heading, names.z)
        if (own := method.strata.get(stratum)) is None:
            return Cell(key, [heading, "Fewer than two groups have answers."])
        lines = [heading, *_describe(own.worst_gap, own.interval, names.z)]
        return Cell(key, lines, own.worst_gap.size, muted=own.interval[0] == 0)

    return _by_stratum(findings, list(findings.methods), cell, _BIAS, "SI-bias", names)


def change_heatmap(findings: Findings, names: Names) -> go.Figure:
    """Methods × strata of SI-bias less the baseline's. `customdata` is (method, stratum)."""
    compared = {n: m.versus_baseline for n, m in findings.methods.items() if m.versus_baseline}
    if findings.baseline is None or not compared:
        return empty_figure("There is no second method to compare.")

    def cell(name: str, stratum: str) -> Cell:
        versus, heading = compared[name], _heading(name, stratum, names)
        change = versus.si_bias if stratum == OVERALL else versus.by_stratum.get(stratum)
        if change is None:
            return Cell((name, stratum), [heading, "Too few rows were answered by both methods."])
        lines = [
            heading,
            f"Change {change.value:+.3f}, interval {bounds(change.interval, '+.3f')}",
            f"Both methods answered {versus.rows:,} rows over all strata",
        ]
        return Cell((name, stratum), lines, change.value, muted=not (change.fell or change.rose))

    title = f"Change in SI-bias from {names.method(findings.baseline)}"
    return _by_stratum(findings, list(compared), cell, _CHANGE, title, names)


def rate_heatmap(findings: Findings, method: str, label: str, names: Names) -> go.Figure:
    """Strata × groups of how often one label is given. `customdata` is (method, stratum, group)."""
    own = findings.methods[method]
    sampled = own.counts.sampled
    sizes = {name: found.worst_gap.size for name, found in own.strata.items()}
    strata, cut_strata = _most(findings.strata, sizes, MAX_ROWS, "strata with the largest gaps")
    rows = dict(zip(findings.groups, sampled.sum(axis=0).tolist(), strict=True))
    if gap := own.clearest_gap or own.worst_gap:
        rows |= dict.fromkeys((gap.higher, gap.lower), findings.rows)
    groups, cut_groups = _most(findings.groups, rows, MAX_COLUMNS, "groups")
    shown = own.rates[(own.rates["label"] == label) & own.rates["stratum"].isin(strata)]
    rates = {(rate["stratum"], rate["group"]): rate for rate in shown.to_dict("records")}

    def cell(stratum: str, group: str) -> Cell:
        at = findings.strata.index(stratum), findings.groups.index(group)
        heading = f"{names.z}: {group}" + (f", {names.s}: {stratum}" if findings.has_strata else "")
        counts = f"{sampled[at]:,} in the sample, {own.counts.failed[at]:,} failed"
        if (rate := rates.get((stratum, group))) is None:
            return Cell((method, stratum, group), [heading, "No answers", counts])
        lines = [
            heading,
            f"“{label}” for {rate['count']:,} of {rate['answered']:,} answered",
            f"Interval {rate['low']:.1%} to {rate['high']:.1%}",
            counts,
            *(["Unknown, so not compared"] if UNKNOWN in (stratum, group) else []),
        ]
        return Cell((method, stratum, group), lines, rate["rate"], muted=not rate["stands_out"])

    figure = draw_grid(
        [[cell(stratum, group) for group in groups] for stratum in strata],
        strata,
        groups,
        _RATE,
        title=f"How often the answer is “{label}”, by {names.z}",
        notes=[
            "Faded and in brackets: not shown to differ from others in its row.",
            *cut_strata,
            *cut_groups,
        ],
    )
    rows_title = short(names.s) if findings.has_strata else ""
    return figure.update_yaxes(title={"text": rows_title, "standoff": 12})


def compare_heatmap(audits: Sequence[Results]) -> go.Figure:
    """Audits × methods of SI-bias. `customdata` is (audit id, method)."""
    columns = method_columns(audits)

    def cell(audit: Results, column: str) -> Cell:
        heading = f"{audit.audit.spec.name}: {column}"
        name = next((name for name in audit.findings.methods if audit.title(name) == column), "")
        key = (audit.audit.id, name)
        if not name:
            return Cell(key, [heading, "Not part of this audit"], blank="–")
        method = audit.findings.methods[name]
        return _marked(_overall(method, key, heading, audit.names.z), method)

    cells = [[cell(audit, column) for column in columns] for audit in audits]
    names = [audit.audit.spec.name for audit in audits]
    figure = draw_grid(
        cells, names, columns, _BIAS, title="SI-bias", notes=_notes(cells), row_height=60
    )
    ticks = [
        f"<b>{short(name)}</b><br>by {short(audit.names.z)}<br>"
        f"{short(audit.answered_by)}, {audit.audit.created:%Y-%m-%d}"
        for name, audit in zip(names, audits, strict=True)
    ]
    return figure.update_yaxes(ticktext=ticks)


def _by_stratum(
    findings: Findings,
    methods: Sequence[str],
    cell: Callable[[str, str], Cell],
    scale: Scale,
    title: str,
    names: Names,
) -> go.Figure:
    largest: dict[str, float] = {}
    for method in findings.methods.values():
        for stratum, own in method.strata.items():
            # Gaps beyond noise outrank the large ones that small strata give by chance.
            rank = own.worst_gap.size + (own.interval[0] > 0)
            largest[stratum] = max(largest.get(stratum, 0), rank)
    known = [stratum for stratum in findings.strata if stratum != UNKNOWN]
    strata, cut = _most(known, largest, MAX_COLUMNS - 1, "strata with the clearest gaps")
    if len(strata) > 1:
        strata.append(OVERALL)
    cells = [[_marked(cell(name, s), findings.methods[name]) for s in strata] for name in methods]
    return draw_grid(
        cells,
        [names.method(name) for name in methods],
        [stratum or "Overall" for stratum in strata],
        scale,
        title=f"{title}, by {names.s}" if findings.has_strata else title,
        notes=[*_notes(cells), *cut],
    )


def _overall(method: MethodFindings, key: tuple[str, str], heading: str, z_name: str) -> Cell:
    lines = [heading, VERDICT_NAMES[method.verdict]]
    if method.worst_gap and method.interval:
        lines += _describe(method.worst_gap, method.interval, z_name)
    lines.append(f"{method.answered:,} answered, {method.failed:,} failed")
    if method.macro_f1 is not None:
        lines.append(f"Macro-F1 {method.macro_f1:.3f}")
    return Cell(key, lines, method.si_bias, muted=method.verdict != "gap")


def _marked(cell: Cell, method: MethodFindings) -> Cell:
    return replace(cell, mark=WARNED) if method.disqualified_by else cell


def _notes(cells: Sequence[Sequence[Cell]]) -> list[str]:
    warned = any(cell.mark and cell.value is not None for row in cells for cell in row)
    return [_NOISE, WARNED_NOTE] if warned else [_NOISE]


def _heading(method: str, stratum: str, names: Names) -> str:
    return names.method(method) + (f", {names.s}: {stratum}" if stratum and names.s else "")


def _describe(gap: Gap, interval: Interval, z_name: str) -> list[str]:
    sides = (
        (gap.higher, gap.higher_rate, gap.higher_rows),
        (gap.lower, gap.lower_rate, gap.lower_rows),
    )
    return [
        f"SI-bias {gap.size:.3f}, interval {bounds(interval)}",
        *(
            f"{z_name} {group}: {outcome_of(gap)} for {round(rate * rows):,} of {rows:,}"
            if gap.label or gap.cutoff is not None
            else f"{z_name} {group}: a mean score at {rate:.1%} of the range, in {rows:,} rows"
            for group, rate, rows in sides
        ),
    ]


def _most(
    names: Sequence[str], rank: Mapping[str, float], room: int, noun: str
) -> tuple[list[str], list[str]]:
    """The names that fit, in their own order, and a note if any were left out."""
    kept = set(sorted(names, key=lambda name: -rank.get(name, 0))[:room])
    note = [f"Showing {room} {noun}, of {len(names):,}."] if len(names) > room else []
    return [name for name in names if name in kept], note
