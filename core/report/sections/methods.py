"""One method in detail: its verdict, its warnings, its rates and the rows that it failed on."""

from collections.abc import Collection, Iterator
from functools import partial

from evenhand.core.records import UNKNOWN
from evenhand.core.report.charts import figures, heatmaps
from evenhand.core.report.document import Block, Choice, Figure, Prose, Section, Table, say
from evenhand.core.report.results import Results
from evenhand.core.report.sections import overview, rewrites, warnings
from evenhand.core.report.sections.scope import POPULATION_NOTES
from evenhand.core.report.text import cells
from evenhand.core.report.text.gaps import verdict_line
from evenhand.core.stats.gaps import telling_label
from evenhand.core.wording import counted

_SETS_SHOWN = 20
_ANSWERS_PRINTED = 4


def in_detail(results: Results, method: str, featured: Collection[str]) -> Iterator[Block | None]:
    """Paper has room for the figures of only the `featured` methods."""
    findings, measured = results.findings, results.findings.methods[method]
    if findings.has_groups:
        line = say("verdict", verdict_line(measured, findings.tolerance), verdict=measured.verdict)
        yield Prose([line, *filter(None, [overview.chance(measured)])])
    warned = Prose(warnings.of_method(results, method), "warnings")
    yield Section("", lambda: [warned], on_paper=False)  # which has them under all the figures
    # A swap test's own section has the baseline's figures.
    is_repeat = findings.sequential and method == results.first_method
    on_paper = method in featured and not is_repeat
    yield Section("", partial(_figures, results, method), on_paper=on_paper)
    yield failures(results, method)
    yield from rewrites.of_method(results, method)


def failures(results: Results, method: str) -> Table | None:
    measured, failure = results.findings.methods[method], results.outcomes[method]["failure"]
    if not measured.failed:
        return None
    reasons = {
        group: ", ".join(f"{why} ({count:,})" for why, count in causes.value_counts().items())
        for group, causes in failure[failure != ""].groupby(results.sample.rows["z"])
    }
    return Table(
        [results.names.z, "Failed", "Reasons"],
        [
            [group, cells.share_cell(failed, run), reasons.get(group, "")]
            for group, failed, run in measured.failures_by_group.itertuples(index=False)
        ],
        "Rows without a usable answer",
        "These rows are left out of the figures. Failures that fall on one group can hide a gap.",
    )


def _figures(results: Results, method: str) -> Iterator[Block | None]:
    findings, measured = results.findings, results.findings.methods[method]
    if findings.has_groups and measured.answered and findings.labels:
        gap = findings.first.clearest_gap or findings.first.worst_gap
        main = gap.label if gap else telling_label(findings.labels)
        answers = {
            label: Section(
                "",
                partial(_of_answer, results, method, label, label == main),
                on_paper=label == main or len(findings.labels) <= _ANSWERS_PRINTED,
            )
            for label in findings.labels
        }
        yield Choice("answer", "Answer", answers, main)
    if measured.gaps:
        yield Figure(
            "gaps",
            "Which way the gaps run",
            "Right of zero, the group named first gets the answer more often. A hollow mark is a "
            "gap that noise could explain.",
            partial(figures.signed_gaps, findings, method, results.names),
        )
    yield _flipped_sets(results, method)


def _of_answer(results: Results, method: str, label: str, is_main: bool) -> Iterator[Block]:
    findings = results.findings
    rates = Figure(
        "rates",
        "Who gets which answer",
        "Groups are compared along a row, where they ought to be treated alike.",
        partial(heatmaps.rate_heatmap, findings, method, label, results.names),
        has_cells=True,
    )
    yield Section("", lambda: [rates], on_paper=is_main)
    if label != findings.reading.selected:
        selection = findings.methods[method].selection
        yield Table(
            [results.names.z, "Answered", "Selection rate"],
            [
                [
                    line["group"],
                    cells.count_cell(line["answered"]),
                    cells.percent_cell(line["rate"]),
                ]
                for line in selection[selection["label"] == label].to_dict("records")
            ],
            f"Selection rates for “{label}”",
            "An impact ratio is given only for the answer that is named as favourable. "
            + POPULATION_NOTES[findings.population],
        )


def _flipped_sets(results: Results, method: str) -> Table | None:
    """List the first few sets whose answers differ, and which groups got which answer."""
    measured = results.findings.methods[method]
    if (flips := measured.flips) is None or results.findings.sequential:
        return None
    same = cells.figure(measured.ci_probability, measured.ci_probability_interval)
    caption = (
        f"The answer changed with {results.names.z} in {flips.changed:,} of "
        f"{counted(flips.judged, 'set')}. The share of sets that get the same answer "
        f"throughout is {same}."
    )
    if flips.changed > _SETS_SHOWN:
        caption += f" Here are {_SETS_SHOWN} of those sets; the export of rows has all."
    rows = results.sample.rows
    is_known = (rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)
    rows = rows[rows["pair"].isin(flips.flipped[:_SETS_SHOWN]) & is_known]
    rows = rows.assign(answer=results.outcomes[method]["label"].reindex(rows.index, fill_value=""))
    lines = []
    for pair, members in rows[rows["answer"] != ""].groupby("pair", sort=False):
        sides = members.groupby("answer")["z"].unique().items()
        answers = (f"“{answer}” for {', '.join(sorted(groups))}" for answer, groups in sides)
        lines.append([str(pair), "\n".join(answers)])
    headings = [results.audit.spec.data.pair or "Set", "Answers"]
    return Table(headings, lines, "Sets whose answer flips", caption)
