"""What the search for the best correction chose, and how that did on rows which had no say."""

from collections.abc import Iterator
from functools import partial

from evenhand.core.data.wording import capitalised
from evenhand.core.methods.registry import METHODS
from evenhand.core.report.charts.search_figure import gap_against_accuracy
from evenhand.core.report.document import Block, Cell, Correction, Figure, Number, Prose, Table
from evenhand.core.report.results import Results
from evenhand.core.report.sections.warnings import drawn_by_lot
from evenhand.core.report.text import search as words
from evenhand.core.report.text.cells import count_cell, gap_cell
from evenhand.core.report.text.units import range_per_100, signed_per_100
from evenhand.core.stats.search import Search


def verdict(results: Results, search: Search) -> Correction:
    headline, badge = words.headline(results, search), words.BADGES[search.verdict]
    choice, judged, division = search.choice, search.judgement, words.division(results, search)
    if not (choice and judged):
        untried = tuple(words.left_out(results, search.untried))
        return Correction(headline, (division,) if search.trials[1:] else untried, badge=badge)
    cautions = list(words.cautions(judged))
    if choice.chain.is_method:
        baseline = results.outcomes[results.first_method]
        cautions += drawn_by_lot(METHODS[choice.chain.source], baseline)
    return Correction(
        headline,
        (words.reason(results, search, judged), *words.who_moved(results, judged), division),
        tuple(words.costs(search, judged)),
        tuple(cautions),
        badge,
        credited=search.verdict != "none",
        title=words.chain_title(results, choice.chain),
        how=words.how_it_works(choice.chain, search.hide or results.audit.spec.hide),
        measure="The largest gap",
        before=judged.before,
        after=judged.after,
    )


def picture(results: Results, search: Search) -> Figure:
    caption = "Lower and further right is better, and the green corner is what you asked for."
    if len({round(trial.calls_a_row) for trial in search.trials}) > 1:
        caption += " A larger mark takes more calls."
    if any(trial.chain.ending for trial in search.trials):
        caption += " ◆ adds calibration, and ■ FuRud too."
    if any(trial.rows < search.choosing for trial in search.trials):
        caption += " A hollow one was dropped early."
    if search.judgement:
        caption += " ★ is the choice on the other rows, and only that counts."
    title = partial(words.chain_title, results)
    draw = partial(gap_against_accuracy, search, results.findings.tolerance, title)
    return Figure("search", "The candidates, on the rows that chose", caption, draw)


def in_full(results: Results, search: Search) -> Iterator[Block | None]:
    yield picture(results, search)
    yield from tables(results, search)


def tables(results: Results, search: Search) -> Iterator[Block | None]:
    yield _by_group(results, search)
    yield _candidates(results, search)
    yield Prose([*words.left_out(results, search.untried)], "bullets")


def _candidates(results: Results, search: Search) -> Table:
    lines: list[list[Cell]] = [
        [
            words.chain_title(results, trial.chain),
            gap_cell(trial.si_bias),
            gap_cell(trial.accuracy),
            Number(trial.calls_a_row, f"{trial.calls_a_row:.3g}"),
            count_cell(trial.rows),
            words.FATES[trial.fate],
        ]
        for trial in search.trials
    ]
    unit = f"{results.design.unit.title()}s"
    headings = ["Candidate", "Gap, in 100", "Right, in 100", "Calls a row", unit, "Outcome"]
    caption = "These figures made the choice, so they flatter it and prove nothing."
    return Table(headings, lines, "Every candidate", caption)


def _by_group(results: Results, search: Search) -> Table | None:
    if not (search.judgement and search.judgement.right):
        return None
    lines: list[list[Cell]] = [
        [
            shift.stratum,
            shift.group,
            gap_cell(shift.before),
            gap_cell(shift.after),
            Number(change.value, signed_per_100(change.value), range_per_100(change.interval)),
        ]
        for shift in search.judgement.right
        for change in [shift.change]
    ]
    stratum = capitalised(results.names.s or "stratum")
    headings = [stratum, "Group", "Before", "After", "Change (likely range)"]
    caption = "Right answers in 100, on the rows that judged."
    table = Table(headings, lines, "Who gains and who loses", caption)
    return table if results.findings.has_strata else table.only(range(1, len(headings)))
