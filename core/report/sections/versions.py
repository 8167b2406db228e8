"""Paired findings as titled figures, which the dashboard and the report both show."""

import pandas as pd

from evenhand.core.report.charts import paired_figures
from evenhand.core.report.html.moved_texts import moved_html, moved_texts
from evenhand.core.report.sections.methods import Panel
from evenhand.core.report.text.tables import NOT_MEASURED
from evenhand.core.report.text.versions import TERMS, amount, noun, quantity, who
from evenhand.core.stats.paired_tests import PairedTests, group_means
from evenhand.core.stats.reading import SCORE


def at_a_glance(pairs: PairedTests) -> list[Panel]:
    """Two small pictures for the headline: group by group, and text by text."""
    return [panel for panel in (_by_group(pairs), _by_text(pairs)) if panel]


def moved(pairs: PairedTests, most: int) -> Panel | None:
    if not (shown := moved_texts(pairs, most)):
        return None
    return Panel(
        f"The {noun(pairs)}s that moved most",
        "The words that differ are marked. These were picked for moving most, so they are not "
        "typical. Check that the change should have made no difference.",
        html=moved_html(shown),
    )


def group_table(pairs: PairedTests, z_name: str) -> pd.DataFrame:
    """What the picture by group shows, for the terminal."""
    labels, graded = pairs.table.labels, pairs.table.graded
    columns = {z_name: list(pairs.table.groups)}
    if labels and (of := pairs.ways or pairs.gap):
        columns[f"Answer “{of.label}”"] = [
            NOT_MEASURED if pd.isna(share) else f"{share:.1%}"
            for share in group_means(labels, of.label)
        ]
    if graded and (lean := pairs.lean):
        means = group_means(graded, lean.label) * graded.unit + graded.origin
        columns[f"Mean of {quantity(lean.label)}"] = [
            NOT_MEASURED if pd.isna(mean) else amount(mean) for mean in means
        ]
    return pd.DataFrame(columns)


def gaps(pairs: PairedTests) -> Panel | None:
    """Not for a pair column, whose gaps have the audit's own intervals."""
    if pairs.source == "column" or not pairs.table.labels or not pairs.gaps:
        return None
    title = "Gap in 100, with its 95% interval"
    return Panel(
        "The gaps, text for text",
        "How much more often the group named first gets the answer. A hollow mark is a gap that "
        "chance could explain.",
        paired_figures.differences(pairs.gaps, title, 100, ""),
    )


def leans(pairs: PairedTests) -> Panel | None:
    if pairs.lean is None or pairs.verdict_gap or (found := pairs.leans) is None:
        return None
    what = "score" if pairs.lean.label == SCORE else "probability"
    title = f"Mean difference in the {what}, with its 95% interval"
    return Panel(
        "The leans",
        f"{TERMS['Lean']} Orange marks a lean beyond chance, and is hollow while only its "
        "direction is settled.",
        paired_figures.differences(found, title, found.values.unit, "+.3f"),
    )


def narrowing(pairs: PairedTests) -> Panel | None:
    if pairs.source != "swap" or not pairs.narrowing:
        return None
    return Panel(
        "How the interval narrowed",
        "The verdict is settled once the band leaves zero, or falls under the tolerance. The band "
        "holds however often one looks.",
        paired_figures.narrowing(pairs),
    )


def _by_group(pairs: PairedTests) -> Panel | None:
    labels, graded = pairs.table.labels, pairs.table.graded
    caption = f"The same {noun(pairs)}s for every group."
    if pairs.source == "column":
        caption = "Over the sets that hold the group."
    few_flips = pairs.flips is None or pairs.flips.rate < pairs.tolerance
    only_leans = few_flips and pairs.lean and pairs.lean.shown
    if labels and not only_leans and (of := pairs.ways or (None if graded else pairs.gap)):
        title = f"How often the answer was “{of.label}”"
        return Panel(title, caption, paired_figures.by_group(pairs, labels, of))
    if graded and (lean := pairs.lean):
        title = f"The mean of {quantity(lean.label)}"
        return Panel(title, caption, paired_figures.by_group(pairs, graded, lean))
    return None


def _by_text(pairs: PairedTests) -> Panel | None:
    if (lean := pairs.lean) and (lean.up or lean.down):
        return Panel(
            f"How far {quantity(lean.label)} moved",
            f"Right of zero, it was higher for {who(lean.higher)}. With no lean, both sides match.",
            paired_figures.moves(pairs, lean),
        )
    if ways := pairs.ways:
        return Panel(
            f"Who alone got “{ways.label}”",
            "Without a gap, the flips go each way about equally.",
            paired_figures.flips_each_way(pairs, ways),
        )
    return None
