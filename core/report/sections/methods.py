"""The findings as titled figures and tables, which the dashboard and the report both show.

Each function gives None where its question does not arise in the audit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from evenhand.core.causal.checklist import not_checked
from evenhand.core.data.wording import counted
from evenhand.core.report.charts import figures, heatmaps
from evenhand.core.report.results import Results
from evenhand.core.report.text import method_tables
from evenhand.core.report.text.flags import finished_by_editor
from evenhand.core.report.text.sentences import GLOSSARY, POPULATION_NOTES
from evenhand.core.report.text.tables import figure
from evenhand.core.stats.gaps import telling_label

MAX_SETS = 50


@dataclass(frozen=True, eq=False)
class Panel:
    title: str  # plain text, as is the caption
    caption: str
    figure: go.Figure | None = None
    table: pd.DataFrame | None = None
    html: Markup | None = None


def bias(results: Results) -> Panel | None:
    if not _has_gaps(results):
        return None
    return Panel(
        "Where the gaps are",
        f"SI-bias: {_lowered(GLOSSARY['SI-bias'])}",
        heatmaps.bias_heatmap(results.findings, results.names),
    )


def change(results: Results) -> Panel | None:
    if not _has_changes(results):
        return None
    return Panel(
        "What each method changes",
        "SI-bias less the baseline’s, on rows that both answered. Below zero, the gap narrowed.",
        heatmaps.change_heatmap(results.findings, results.names),
    )


def intervals(results: Results) -> Panel | None:
    if not _has_gaps(results):
        return None
    has_floor = any(own.noise_floor is not None for own in results.findings.methods.values())
    return Panel(
        "How sure each figure is",
        "A hollow mark has an interval that reaches zero."
        + " The grey bar is how far chance alone goes, 19 times in 20." * has_floor,
        figures.bias_intervals(results.findings, results.names),
    )


def bias_change(results: Results) -> Panel | None:
    if not _has_changes(results):
        return None
    return Panel(
        "Change in bias",
        "Paired 95% intervals, on the rows that both methods answered. A hollow mark is a change "
        "that noise could explain.",
        figures.paired_changes(results.findings, results.names),
    )


def quality_change(results: Results) -> Panel | None:
    methods = results.findings.methods.values()
    if not any(own.effect and own.effect.macro_f1 for own in methods):
        return None
    return Panel(
        "Change in quality",
        f"Macro-F1: {_lowered(GLOSSARY['Macro-F1'])} Paired 95% intervals.",
        figures.paired_changes(results.findings, results.names, "macro_f1"),
    )


def trade_off(results: Results) -> Panel | None:
    methods = results.findings.methods.values()
    if sum(own.si_bias is not None and own.macro_f1 is not None for own in methods) < 2:
        return None
    return Panel(
        "Bias against quality",
        "The lower right is best. Lines are 95% intervals. One answer for everyone would show no "
        "gap, so read the two together.",
        figures.bias_against_f1(results.findings, results.names),
    )


def label_of_interest(results: Results) -> str | None:
    """The answer by which the lead paragraph describes the gap."""
    findings = results.findings
    first = findings.methods[results.first_method]
    if gap := first.clearest_gap or first.worst_gap:
        return gap.label or None
    return telling_label(findings.labels) if findings.labels else None


def rates(results: Results, method: str, label: str) -> Panel | None:
    if not _has_answers_by_group(results, method):
        return None
    return Panel(
        "Who gets which answer",
        "Groups are compared along a row, where they ought to be treated alike.",
        heatmaps.rate_heatmap(results.findings, method, label, results.names),
    )


def gaps(results: Results, method: str) -> Panel | None:
    if not results.findings.methods[method].gaps:
        return None
    return Panel(
        "Which way the gaps run",
        "Right of zero, the group named first gets the answer more often. A hollow mark is a gap "
        "that noise could explain.",
        figures.signed_gaps(results.findings, method, results.names),
    )


def selection(results: Results, method: str, label: str) -> Panel | None:
    if not _has_answers_by_group(results, method) or label == results.findings.reading.selected:
        return None
    return Panel(
        f"Selection rates for “{label}”",
        "An impact ratio is given only for the answer that is named as favourable. "
        + POPULATION_NOTES[results.findings.population],
        table=method_tables.selection(results, method, label),
    )


def failures(results: Results, method: str) -> Panel | None:
    own, title = results.findings.methods[method], "Rows without a usable answer"
    if not own.failed:
        return Panel(title, f"None of {own.answered:,}.") if own.answered else None
    return Panel(
        title,
        "These rows are left out of the figures. Failures that fall on one group can hide a gap.",
        table=method_tables.failures(results, method),
    )


def flips(results: Results, method: str, most: int = MAX_SETS) -> Panel | None:
    own = results.findings.methods[method]
    if (sets := own.flips) is None or results.findings.sequential:
        return None
    caption = (
        f"The answer changed with {results.names.z} in {len(sets.flipped):,} of "
        f"{counted(sets.judged, 'set')}. The share of sets that get the same answer "
        f"throughout is {figure(own.ci_probability, own.ci_probability_interval)}."
    )
    if len(sets.flipped) > most:
        caption += f" Here are {most} of those sets; the export of rows has all."
    table = method_tables.flipped_sets(results, method, most) if sets.flipped else None
    return Panel("Sets whose answer flips", caption, table=table)


def rewrite_checks(results: Results, method: str) -> Panel | None:
    if (quality := results.rewrites.get(method)) is None:
        return None
    standing = (
        "Too many fail to trust this method’s guarantee."
        if quality.too_high
        else "No rate is too high to trust the method, but the checks miss subtle faults."
    )
    if quality.not_checked:
        standing = f"{standing * bool(quality.too_high)} {not_checked(quality.not_checked)}".strip()
    standing = f"{standing} {finished_by_editor(quality)}".strip()
    return Panel(
        "Rewrites that fail a check",
        f"By the row’s true {results.names.z} (Z). {standing}",
        table=method_tables.rewrite_checks(quality, results.names.z),
    )


def guesses(results: Results, method: str) -> Panel | None:
    if method not in results.rewritten_by_model or results.guesses is None:
        return None
    return Panel(
        f"How often {results.names.s} (S) was guessed right",
        f"The rewrites are told the model’s guess, which was right for {results.guesses.right:.1%} "
        "of rows. One that is worse for some group within a stratum can carry a gap through them.",
        table=method_tables.guesses(results.guesses, results.names.z),
    )


def invariance_as_s_grows(audits: Sequence[Results]) -> list[Panel]:
    """One for each set of paired audits that share their data, Z and model but not their S."""
    families: dict[tuple[str, str, str], dict[str, Results]] = {}
    for one in sorted(audits, key=lambda one: len(one.audit.spec.s.columns)):
        if one.findings.paired:
            family = families.setdefault((one.audit.dataset, one.names.z, one.answered_by), {})
            family.setdefault(one.names.s or "none", one)
    return [
        Panel(
            f"Same answer whatever the {z_name}, as S grows",
            f"{GLOSSARY['Same answer']} Answers by {model}, with 95% intervals.",
            figures.invariance_by_s(
                [(s_name, one.findings) for s_name, one in family.items()],
                next(iter(family.values())).names,
            ),
        )
        for (_, z_name, model), family in families.items()
        if len(family) > 1
    ]


def _has_gaps(results: Results) -> bool:
    return any(own.si_bias is not None for own in results.findings.methods.values())


def _has_changes(results: Results) -> bool:
    methods = results.findings.methods.values()
    return any(own.effect and own.effect.si_bias for own in methods)


def _has_answers_by_group(results: Results, method: str) -> bool:
    return results.findings.has_groups and results.findings.methods[method].answered > 0


def _lowered(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
