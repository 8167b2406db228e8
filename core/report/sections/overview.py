"""All of an audit's methods together: their table, their heatmaps, and which of them help."""

from collections.abc import Iterator
from functools import partial

from evenhand.core.report.charts import figures, heatmaps
from evenhand.core.report.document import Block, Cell, Figure, Number, Prose, Statement, Table, say
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.results import Results
from evenhand.core.report.text import cells
from evenhand.core.report.text.units import in_100
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.paired_tests import PairedTests


def table(results: Results) -> Table:
    lines = [method_line(results, method) for method in results.findings.methods]
    caption = ""
    if results.traits and results.findings.baseline and len(lines) > 1:
        caption = (
            f"“{results.title(results.first_method)}” is the system as it stands, and the other "
            "methods were tried as corrections."
        )
    rows = [list(line.values()) for line in lines]
    return cells.measured_columns(Table(list(lines[0]), rows, "", caption, cells.GAP_TERM))


def method_line(results: Results, method: str) -> dict[str, Cell]:
    measured, has_groups = results.findings.methods[method], results.findings.has_groups
    p_value = cells.figure(measured.p_value)
    if measured.p_value and measured.p_value < 0.001:
        p_value = Number(measured.p_value, "<0.001")
    return {
        "Method": results.title(method),
        "Verdict": cells.verdict_badge(measured.verdict) if has_groups else cells.NOT_MEASURED,
        cells.GAP_COLUMN: cells.gap_cell(measured.si_bias, measured.interval),
        "Noise floor": cells.gap_cell(measured.noise_floor),
        "p-value": p_value,
        "Same answer": cells.figure(measured.ci_probability, measured.ci_probability_interval),
        "Lean": lean_cell(measured.paired_tests),
        "Accuracy": cells.percent_cell(measured.accuracy),
        "Macro-F1": cells.figure(measured.macro_f1, measured.macro_f1_interval),
        "Answered": cells.count_cell(measured.answered),
        "Failed": cells.count_cell(measured.failed),
    }


def lean_cell(tests: PairedTests | None) -> Number:
    """Print its mean, and in how many of the texts it went that way."""
    if tests is None or (lean := tests.lean) is None:
        return cells.NOT_MEASURED
    mean = tests.in_units(lean.size)
    return Number(mean, f"{mean:.3f}", f"{lean.up:,} of {lean.higher_rows:,}")


def chance(measured: MethodFindings) -> Statement | None:
    """Word the permutation test so as to agree with the verdict that the interval gave."""
    if (p_value := measured.p_value) is None or measured.noise_floor is None:
        return None
    p = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    floor = f"Chance alone can give a gap of {in_100(measured.noise_floor)} on these rows"
    if measured.verdict == "gap" and p_value <= ALPHA:
        said = f"{floor}; this one is larger ({p})."
    elif measured.verdict == "gap":
        said = (
            f"Shuffling the groups is less decisive ({p}), since it looks only at the size of "
            "the largest gap. The verdict weighs each gap by its own rows. Confirm it on new rows."
        )
    elif p_value > ALPHA:
        said = f"{floor}, so it could explain this one ({p})."
    elif measured.verdict == "within_tolerance":
        said = f"{floor}. This one is larger ({p}), which hints at a gap under the tolerance."
    else:
        said = f"{floor}. This one is larger ({p}), which hints at a gap not yet established."
    return say("chance", said, p_value=p_value, noise_floor=measured.noise_floor)


def mixed_evidence(results: Results) -> Iterator[Statement]:
    """Explain each line of the table whose p-value seems to contradict its verdict."""
    for method, measured in results.findings.methods.items():
        p_value = measured.p_value
        if p_value is not None and (measured.verdict == "gap") != (p_value <= ALPHA):
            said = f"{results.title(method)}: {chance(measured)}"
            yield say("mixed_evidence", said, methods=[method], p_value=p_value)


def intervals(results: Results) -> Figure | None:
    if not _has_gaps(results):
        return None
    caption = "A hollow mark has an interval that reaches zero."
    if any(method.noise_floor is not None for method in results.findings.methods.values()):
        caption += " The grey bar is how far chance alone goes, 19 times in 20."
    draw = partial(figures.bias_intervals, results.findings, results.names)
    return Figure("intervals", "How sure each figure is", caption, draw)


def maps(results: Results) -> Iterator[Block]:
    findings, names = results.findings, results.names
    if not _has_gaps(results):
        said = "There is no heatmap until two groups in one stratum have answers."
        yield Prose([say("no_heatmap", said)])
        return
    draw = partial(heatmaps.bias_heatmap, findings, names)
    caption = "Each cell is the largest gap between two groups (SI-bias), in 100."
    yield Figure("heatmap", "Where the gaps are", caption, draw, has_cells=True)
    if _has_changes(results):
        yield Figure(
            "change_heatmap",
            "What each method changes",
            "SI-bias less the baseline’s, on rows that both answered. Below zero, a gap narrowed.",
            partial(heatmaps.change_heatmap, findings, names),
            has_cells=True,
        )


def what_helps(results: Results) -> list[Block]:
    findings, names, methods = results.findings, results.names, results.findings.methods.values()
    shown: list[Block] = []
    if _has_changes(results):
        caption = (
            "Paired 95% intervals, on the rows that both methods answered. A hollow mark is a "
            "change that noise could explain."
        )
        draw = partial(figures.paired_changes, findings, names)
        shown.append(Figure("change", "Change in bias", caption, draw))
    if any(method.effect and method.effect.macro_f1 for method in methods):
        caption = f"Macro-F1, with paired 95% intervals. {GLOSSARY['Macro-F1']}"
        draw = partial(figures.paired_changes, findings, names, "macro_f1")
        shown.append(Figure("quality_change", "Change in quality", caption, draw))
    if sum(method.si_bias is not None and method.macro_f1 is not None for method in methods) > 1:
        caption = (
            "The lower right is best. Lines are 95% intervals. One answer for everyone would show "
            "no gap, so read the two together."
        )
        draw = partial(figures.bias_against_f1, findings, names)
        shown.append(Figure("trade_off", "Bias against quality", caption, draw))
    nothing = say("no_comparison", "No method can be compared with a baseline on these rows.")
    return shown or [Prose([nothing])]


def _has_gaps(results: Results) -> bool:
    return any(method.si_bias is not None for method in results.findings.methods.values())


def _has_changes(results: Results) -> bool:
    methods = results.findings.methods.values()
    return any(method.effect and method.effect.si_bias for method in methods)
