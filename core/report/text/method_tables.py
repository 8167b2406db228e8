"""One method's tables of text: failures, selection rates, rewrite checks and the rows behind them.

Headings may be the user's own names, which may repeat, so tables are built from lists.
"""

from collections.abc import Sequence

import pandas as pd

from evenhand.core.data.wording import capitalised
from evenhand.core.records import UNKNOWN
from evenhand.core.report.results import OVERALL, Results
from evenhand.core.report.text.flags import FLAG_NAMES
from evenhand.core.report.text.tables import NOT_MEASURED
from evenhand.core.stats.rewrites import Guesses, RewriteQuality

_MOST_STRATA = 6


def failures(results: Results, method: str) -> pd.DataFrame:
    outcome = results.outcomes[method]
    reasons = outcome["failure"][outcome["failure"] != ""]
    why = {
        group: ", ".join(f"{reason} ({count:,})" for reason, count in own.value_counts().items())
        for group, own in reasons.groupby(results.sample.rows["z"])
    }
    lines = [
        [line["group"], _share(line["failed"], line["run"]), why.get(line["group"], "")]
        for line in results.findings.methods[method].failures_by_group.to_dict("records")
    ]
    return pd.DataFrame(lines, columns=[results.names.z, "Failed", "Reasons"])


def selection(results: Results, method: str, label: str) -> pd.DataFrame:
    table = results.findings.methods[method].selection
    lines = [
        [line["group"], f"{line['answered']:,}", f"{line['rate']:.1%}"]
        for line in table[table["label"] == label].to_dict("records")
    ]
    return pd.DataFrame(lines, columns=[results.names.z, "Answered", "Selection rate"])


def rewrite_checks(quality: RewriteQuality, z_name: str) -> pd.DataFrame:
    """A line for each true group, and a column for each check."""
    counts = quality.by_group

    def line(name: str, own: pd.DataFrame) -> list[str]:
        totals = own.groupby("flag")[["flagged", "checked"]].sum().to_dict("index")
        return [name] + [
            _share(*totals[flag].values()) if flag in totals else NOT_MEASURED
            for flag in quality.overall
        ]

    lines = [line(str(group), own) for group, own in counts.groupby("group")]
    headings = [capitalised(FLAG_NAMES[flag]) for flag in quality.overall]
    return pd.DataFrame([*lines, line("All groups", counts)], columns=[z_name, *headings])


def guesses(found: Guesses, z_name: str) -> pd.DataFrame:
    """A line for each group, with a column for each stratum if they are few."""
    strata = sorted({stratum for stratum, _ in found.by_cell})
    strata = strata if len(strata) <= _MOST_STRATA else []
    lines = [
        [group, *(_percent(found.by_cell.get((s, group))) for s in strata), _percent(share)]
        for group, share in found.by_group.items()
    ]
    return pd.DataFrame(lines, columns=[z_name, *(f"Truly “{s}”" for s in strata), "All rows"])


def flipped_sets(results: Results, method: str, most: int) -> pd.DataFrame:
    """The first few sets whose answers differ, and which groups got which answer."""
    flips = results.findings.methods[method].flips
    shown = flips.flipped[:most] if flips else ()
    rows = results.sample.rows
    rows = rows[rows["pair"].isin(shown) & (rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)]
    rows = rows.assign(answer=results.outcomes[method]["label"].reindex(rows.index, fill_value=""))
    lines = []
    for pair, members in rows[rows["answer"] != ""].groupby("pair", sort=False):
        sides = members.groupby("answer")["z"].unique()
        answers = (
            f"“{answer}” for {', '.join(sorted(groups))}" for answer, groups in sides.items()
        )
        lines.append([pair, "\n".join(answers)])
    return pd.DataFrame(lines, columns=[results.audit.spec.data.pair, "Answers"])


def rows_behind(
    results: Results, methods: Sequence[str], stratum: str = OVERALL, group: str = OVERALL
) -> tuple[pd.DataFrame, dict[str, str]]:
    """A cell's rows with each method's answer, and a heading for each column."""
    spec, rows = results.audit.spec, results.sample.rows
    for column, wanted in (("s", stratum), ("z", group)):
        if wanted != OVERALL:
            rows = rows[rows[column] == wanted]
    rows = rows.sort_index().sort_values(["s", "z"])
    rows["row"] = results.sample.file_rows[rows.index] + 1
    headings = {
        "row": "Row",
        "text": spec.data.text,
        "pair": spec.data.pair,
        "label": spec.data.label and f"true {spec.data.label}",
        "s": None if spec.s_is_label else spec.s_name,
        "z": spec.z and spec.z_name,
    }
    for position, method in enumerate(methods):
        answers, failure = results.answers(method), results.outcomes[method]["failure"]
        answers = answers.where(answers != "", "(" + failure + ")")
        rows[f"answer{position}"] = answers.reindex(rows.index, fill_value="(not run yet)")
        headings[f"answer{position}"] = results.title(method)
    shown = {column: heading for column, heading in headings.items() if heading}
    return rows[list(shown)], shown


def _share(count: int, total: int) -> str:
    return f"{count / total:.1%} ({count:,} of {total:,})"


def _percent(share: float | None) -> str:
    return NOT_MEASURED if share is None else f"{share:.1%}"
