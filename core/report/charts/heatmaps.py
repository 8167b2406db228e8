"""The heatmaps. A click returns `customdata`, in the users' own words and unescaped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import plotly.graph_objects as go

from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts.grid import Cell, Scale, draw_grid, fits_across
from evenhand.core.report.charts.style import WARNED, WARNED_NOTE, short
from evenhand.core.report.results import OVERALL, Results
from evenhand.core.report.text.gaps import outcome_of, printed_rates, sides, turned
from evenhand.core.report.text.names import VERDICT_NAMES, Names, people
from evenhand.core.report.text.units import in_100, number, per_100, range_per_100, signed_per_100
from evenhand.core.stats.findings import Findings, MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Interval

MAX_COLUMNS, MAX_ROWS = 16, 40

GAP_SCALE = Scale(
    ("#F8C99B", "#EE9A55", "#C95500", "#9C3D00"), 0, 0.6, per_100, "rgba(232,120,40,0.5)"
)
_CHANGE = Scale(("#0064A0", "#56B4E9", "#D9DBDE", "#EE9A55", "#A34700"), -0.5, 0.5, signed_per_100)
_RATE = Scale(("#DDEEF8", "#56B4E9", "#0072B2", "#005A8F"), 0, 1, lambda rate: f"{per_100(rate)}%")
_AS_IT_IS = "System as it is"
CHANCE_NOTE = "A gap in brackets could be chance."

# What fits beside a headline: lines, columns, pixels of height, and letters from side to side.
_LINES, _ACROSS, _TALLEST, _LETTERS = 11, 4, 360, 84
_AXIS_TITLE = 10  # letters


def bias_heatmap(findings: Findings, names: Names) -> go.Figure:
    """Draw SI-bias by method and stratum. `customdata` is (method, stratum)."""
    methods = list(findings.methods)
    strata, cut = _strata_and_overall(findings)
    columns = len(strata) if fits_across(strata) else 2 * len(methods)  # the side takes half
    letters = _LETTERS // max(columns, 1) - 1
    cells = [[_gap_cell(findings, names, name, s, letters) for s in strata] for name in methods]
    return _by_stratum(findings, methods, strata, cells, GAP_SCALE, "SI-bias in 100", names, cut)


def beside_a_headline(findings: Findings, names: Names, first: str) -> go.Figure:
    """Draw `bias_heatmap` cut to fit, keeping the stratum `first`. Its longer side runs down."""
    is_turned = len(findings.strata) > max(len(findings.methods), 2)
    strata, cut = _strata(findings, _LINES if is_turned else _ACROSS, first)
    judged = dict.fromkeys((findings.best, findings.primary), 1.0) | {findings.baseline: 2.0}
    rank = {name: judged.get(name, 0) for name in findings.methods}
    methods, fewer = _most(list(rank), rank, _ACROSS if is_turned else _LINES, "methods")
    down, across = (strata, methods) if is_turned else (methods, strata)
    height = min(_TALLEST // len(down), 130)
    side = max(len(short(name if is_turned else names.method(name))) for name in down)
    side += _AXIS_TITLE if is_turned else 0
    letters = (_LETTERS - side) // len(across) - 7 * (height < 40)
    cells = [[_gap_cell(findings, names, name, s, letters) for s in strata] for name in methods]
    titles = [names.method(name) for name in methods]
    if findings.baseline and not names.methods_are_columns:
        titles[methods.index(findings.baseline)] = "No correction"
    places = [f"{names.s}: {stratum}" if findings.has_strata else "" for stratum in strata]
    return draw_grid(
        list(zip(*cells, strict=True)) if is_turned else cells,
        strata if is_turned else titles,
        titles if is_turned else places,
        GAP_SCALE,
        title="",
        notes=[" ".join(_notes(cells)), *cut, *fewer],
        row_height=height,
    ).update_yaxes(title_text=short(names.s) if is_turned else "")


def _gap_cell(findings: Findings, names: Names, name: str, stratum: str, letters: int) -> Cell:
    method = findings.methods[name]
    key, heading = (name, stratum), _heading(name, stratum, names)
    if stratum == OVERALL:
        return _marked(_overall(method, key, heading, names.z), method)
    if (within := method.strata.get(stratum)) is None:
        return Cell(key, [heading, "Fewer than two groups have answers."])
    gap, muted = turned(findings, within.worst_gap, names), within.interval[0] == 0
    lines = [heading, *_describe(gap, within.interval, names.z), "Click to read these rows"]
    # Where a smaller gap is the one beyond chance, naming this one's groups would claim too much.
    detail = _who(findings, gap, letters) if gap.size and (muted or gap.beyond_noise) else ""
    return _marked(Cell(key, lines, gap.size, muted=muted, detail=detail), method)


def _who(findings: Findings, gap: Gap, letters: int) -> str:
    """The fullest account of a gap's two groups that fits."""
    first, second = sides(findings, gap)
    rates = printed_rates(gap)
    who, other = (people(group, quote=False) for group in (first, second))
    both = f"{who} {rates[first]}, {other} {rates[second]}"
    outcome = gap.label and f"“{gap.label}”"
    if gap.cutoff is not None:
        outcome = f"{number(gap.cutoff)} or more"
    way = "more" if first == gap.higher else "less"
    briefly = f"{first} {rates[first]}, {second} {rates[second]}"
    whole = [f"{outcome}: {groups}" for groups in (both, briefly) if outcome]
    forms = [*whole, both, briefly, f"{who}: {way} {outcome}", who]
    return next((form for form in forms if len(form) <= letters), "")


def change_heatmap(findings: Findings, names: Names) -> go.Figure:
    """Methods × strata of SI-bias less the baseline's. `customdata` is (method, stratum)."""
    compared = {n: m.effect for n, m in findings.methods.items() if m.effect}

    def cell(name: str, stratum: str) -> Cell:
        versus, heading = compared[name], _heading(name, stratum, names)
        change = versus.si_bias if stratum == OVERALL else versus.by_stratum.get(stratum)
        if change is None:
            return Cell((name, stratum), [heading, "Too few rows were answered by both methods."])
        lines = [
            heading,
            f"Change {signed_per_100(change.value)}, interval {range_per_100(change.interval)}",
            f"Both methods answered {versus.rows:,} rows over all strata",
        ]
        return Cell((name, stratum), lines, change.value, muted=not (change.fell or change.rose))

    title = f"Change in SI-bias from {names.method(findings.first_method)}, in 100"
    strata, cut = _strata_and_overall(findings)
    cells = [[_marked(cell(name, s), findings.methods[name]) for s in strata] for name in compared]
    return _by_stratum(findings, list(compared), strata, cells, _CHANGE, title, names, cut)


def rate_heatmap(findings: Findings, method: str, label: str, names: Names) -> go.Figure:
    """Strata × groups of how often one label is given. `customdata` is (method, stratum, group)."""
    measured = findings.methods[method]
    sampled = measured.counts.sampled
    sizes = {name: stratum.worst_gap.size for name, stratum in measured.strata.items()}
    strata, cut_strata = _most(findings.strata, sizes, MAX_ROWS, "strata with the largest gaps")
    rows = dict(zip(findings.groups, sampled.sum(axis=0).tolist(), strict=True))
    if gap := measured.clearest_gap or measured.worst_gap:
        rows |= dict.fromkeys((gap.higher, gap.lower), findings.rows)
    groups, cut_groups = _most(findings.groups, rows, MAX_COLUMNS, "groups")
    shown = measured.rates[
        (measured.rates["label"] == label) & measured.rates["stratum"].isin(strata)
    ]
    rates = {(rate["stratum"], rate["group"]): rate for rate in shown.to_dict("records")}

    def cell(stratum: str, group: str) -> Cell:
        at = findings.strata.index(stratum), findings.groups.index(group)
        heading = f"{names.z}: {group}" + (f", {names.s}: {stratum}" if findings.has_strata else "")
        counts = f"{sampled[at]:,} in the sample, {measured.counts.failed[at]:,} failed"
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
            "Grey and in brackets: not shown to differ from others in its row.",
            *cut_strata,
            *cut_groups,
        ],
    )
    rows_title = short(names.s) if findings.has_strata else ""
    return figure.update_yaxes(title={"text": rows_title, "standoff": 12})


def _column_of(audit: Results, method: str) -> str:
    """Baselines share one. A file's column never shares with our method of the same name."""
    return _AS_IT_IS if method == audit.findings.baseline else audit.title(method)


def _method_columns(audits: Sequence[Results]) -> list[str]:
    ours_first = sorted(audits, key=lambda audit: audit.names.methods_are_columns)
    columns = dict.fromkeys(_column_of(a, name) for a in ours_first for name in a.findings.methods)
    return sorted(columns, key=lambda column: column != _AS_IT_IS)


def compare_heatmap(audits: Sequence[Results]) -> go.Figure:
    """Audits × methods of SI-bias. `customdata` is (audit id, method)."""
    columns = _method_columns(audits)

    def cell(audit: Results, column: str) -> Cell:
        heading = f"{audit.audit.spec.name}: {column}"
        name = next((n for n in audit.findings.methods if _column_of(audit, n) == column), "")
        key = (audit.audit.id, name)
        if not name:
            return Cell(key, [heading, "Not part of this audit"], blank="–")
        method = audit.findings.methods[name]
        return _marked(_overall(method, key, heading, audit.names.z), method)

    cells = [[cell(audit, column) for column in columns] for audit in audits]
    names = [audit.audit.spec.name for audit in audits]
    title = "The largest gap between groups, in 100 (SI-bias)"
    figure = draw_grid(
        cells, names, columns, GAP_SCALE, title=title, notes=_notes(cells), row_height=56
    )
    ticks = [
        f"<b>{short(name)}</b><br>by {short(audit.names.z)}<br>"
        f"{short(audit.answered_by)}, {audit.audit.created:%Y-%m-%d}"
        for name, audit in zip(names, audits, strict=True)
    ]
    return figure.update_yaxes(ticktext=ticks)


def _strata(findings: Findings, room: int, first: str = "") -> tuple[list[str], list[str]]:
    largest: dict[str, float] = {}
    for method in findings.methods.values():
        for stratum, within in method.strata.items():
            # Gaps beyond noise outrank the large ones that small strata give by chance.
            rank = within.worst_gap.size + (within.interval[0] > 0)
            largest[stratum] = max(largest.get(stratum, 0), rank)
    known = [stratum for stratum in findings.strata if stratum != UNKNOWN]
    return _most(known, largest | {first: 3}, room, "strata with the clearest gaps")


def _strata_and_overall(findings: Findings) -> tuple[list[str], list[str]]:
    strata, cut = _strata(findings, MAX_COLUMNS - 1)
    return [*strata, OVERALL] if len(strata) > 1 else strata, cut


def _by_stratum(
    findings: Findings,
    methods: Sequence[str],
    strata: Sequence[str],
    cells: Sequence[Sequence[Cell]],
    scale: Scale,
    title: str,
    names: Names,
    cut: Sequence[str],
) -> go.Figure:
    """Draw methods against strata. Strata whose names do not fit across run down the side."""
    down = [names.method(name) for name in methods]
    across = [stratum or "Largest" for stratum in strata]
    if len(across) > len(down) and not fits_across(across):
        cells, down, across = list(zip(*cells, strict=True)), across, down
    return draw_grid(
        cells,
        down,
        across,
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
    return [CHANCE_NOTE, WARNED_NOTE] if warned else [CHANCE_NOTE]


def _heading(method: str, stratum: str, names: Names) -> str:
    return names.method(method) + (f", {names.s}: {stratum}" if stratum and names.s else "")


def _describe(gap: Gap, interval: Interval, z_name: str) -> list[str]:
    sides = (
        (gap.higher, gap.higher_rate, gap.higher_rows),
        (gap.lower, gap.lower_rate, gap.lower_rows),
    )
    return [
        f"Gap {in_100(gap.size)}, interval {range_per_100(interval)}",
        *(
            f"{z_name} {group}: {outcome_of(gap)} for {round(rate * rows):,} of {rows:,}"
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
