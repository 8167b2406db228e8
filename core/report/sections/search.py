"""What the search for the best correction chose, and how that did on rows which had no say."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from evenhand.core.methods.registry import BASELINE, METHODS
from evenhand.core.report.charts.search_figure import gap_against_accuracy
from evenhand.core.report.document import (
    Badge,
    Block,
    Cell,
    Correction,
    Figure,
    Number,
    Prose,
    Statement,
    Table,
    say,
)
from evenhand.core.report.results import Results
from evenhand.core.report.sections.correction import fall_beyond_chance, other_calls
from evenhand.core.report.sections.warnings import drawn_by_lot
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.cells import count_cell, gap_cell
from evenhand.core.report.text.gaps import outcome_of
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import (
    from_to,
    in_100,
    per_100,
    range_per_100,
    rate_per_100,
    signed_per_100,
    upper_per_100,
)
from evenhand.core.stats.reading import NO_ANSWER
from evenhand.core.stats.search import (
    Chain,
    Fate,
    Judgement,
    Outlook,
    Search,
    SearchVerdict,
    Shift,
    Untried,
)
from evenhand.core.wording import capitalised, counted, joined, some

_BADGES: dict[SearchVerdict, Badge] = {
    "fixed": Badge("no_concern", "Fixed"),
    "narrowed": Badge("inconclusive", "Narrowed"),
    "none": Badge("concern", "None proven"),
}
_FATES: dict[Fate, str] = {
    "chosen": "Chosen",
    "baseline": "As it is",
    "disqualified": "One answer to all, or too many failures",
    "inaccurate": "Loses too much accuracy",
    "beaten": "Its gap is no smaller",
    "not_simpler": "Not clearly better, and no simpler",
}
_ENDINGS = {"calibration": "calibration", "furud": "calibration and FuRud"}
_UNTRIED: dict[Untried, str] = {
    "not_needed": "Not tried, as something cheaper was already within the tolerance: {}.",
    "over_limit": "Left out by the limit on calls: {}.",
    "by_construction": "Left out, as it would pass a swap test by construction: {}. Only a file "
    "that records each text’s group can judge that.",
    "no_rewriter": "Left out, as this audit has no chat model to rewrite the texts: {}.",
    "no_edits": "Left out, for finding nothing to change in what the system reads: {}.",
}
_GROUPS_NAMED = 2


def verdict(results: Results, search: Search) -> Correction:
    said, badge = _headline(results, search), _BADGES[search.verdict]
    choice, judged, rows = search.choice, search.judgement, _division(results, search)
    if not (choice and judged):
        untried = tuple(left_out(results, search.untried))
        return Correction(said, (rows,) if search.trials[1:] else untried, badge=badge)
    warned = list(_cautions(judged))
    if choice.chain.is_method:
        baseline = results.outcomes[results.first_method]
        warned += drawn_by_lot(METHODS[choice.chain.source], baseline)
    return Correction(
        said,
        (_reason(results, search, judged), *_who_moved(results, judged), rows),
        tuple(_costs(search, judged)),
        tuple(warned),
        badge,
        credited=search.verdict != "none",
        title=chain_title(results, choice.chain),
        how=_how_it_works(choice.chain, search.hide or results.audit.spec.hide),
        measure="The largest gap",
        before=judged.before,
        after=judged.after,
    )


def picture(results: Results, search: Search) -> Figure:
    caption = (
        "Lower and further right is better. The green corner is within the tolerance (dashed) and "
        "the accuracy that may be lost (dotted)."
    )
    if len({round(trial.calls_a_row) for trial in search.trials}) > 1:
        caption += " A larger mark takes more calls."
    if any(trial.chain.ending for trial in search.trials):
        caption += " ◆ adds calibration, and ■ FuRud too."
    if any(trial.rows < search.choosing for trial in search.trials):
        caption += " A hollow one was dropped early."
    if search.judgement:
        caption += " ★ is the choice on the other rows, and only that counts."
    title = partial(chain_title, results)
    draw = partial(gap_against_accuracy, search, results.findings.tolerance, title)
    return Figure("search", "The candidates, on the rows that chose", caption, draw)


def in_full(results: Results, search: Search) -> Iterator[Block | None]:
    yield picture(results, search)
    yield from tables(results, search)


def tables(results: Results, search: Search) -> Iterator[Block | None]:
    yield _by_group(results, search)
    yield _candidates(results, search)
    yield Prose([*left_out(results, search.untried)], "bullets")


def _candidates(results: Results, search: Search) -> Table:
    lines: list[list[Cell]] = [
        [
            chain_title(results, trial.chain),
            gap_cell(trial.si_bias),
            gap_cell(trial.accuracy),
            Number(trial.calls_a_row, f"{trial.calls_a_row:.3g}"),
            count_cell(trial.rows),
            _FATES[trial.fate],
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


def chain_title(results: Results, chain: Chain) -> str:
    if not chain.is_method:
        return f"“{chain.source}”"
    if not chain.ending:
        return results.title(chain.source)
    ending = _ENDINGS[chain.ending]
    if chain.source == BASELINE:
        return capitalised(ending)
    return f"{results.title(chain.source)}, then {ending}"


def _how_it_works(chain: Chain, hidden: Sequence[str]) -> str:
    said = []
    if chain.is_method and METHODS[chain.source].hides_words:
        words = joined([f"“{word}”" for word in hidden])
        said.append(f"It deletes {words} from each text before your system reads it.")
    elif chain.is_method and chain.source != BASELINE:
        said.append(METHODS[chain.source].summary)
    if ending := _ENDINGS.get(chain.ending):
        said.append(f"The probabilities are reweighed by {ending}, with one rule for every group.")
    return " ".join(said)


def _headline(results: Results, search: Search) -> Statement:
    choice, judged = search.choice, search.judgement
    if not (choice and judged):
        said = "No candidate did clearly better than the system as it is"
        if len(search.trials) == 1:
            said = "No candidate was tried"
        elif any(trial.fate == "inaccurate" for trial in search.trials):
            said += ", within the accuracy that may be lost"
        return say("search", f"{said}.", verdict=search.verdict)
    title, before, after = chain_title(results, choice.chain), judged.before, judged.after
    moved = from_to(before.value, after.value) if before and after else "could not be measured"
    moved += f", on {counted(search.judging, results.design.unit)} set aside"
    said = f"With {title}, the largest gap {moved}."
    if search.verdict == "none":
        said = f"No correction is recommended. With the best candidate, {title}, the gap {moved}."
    return say("search", said, verdict=search.verdict)


def _reason(results: Results, search: Search, judged: Judgement) -> Statement:
    tolerance, allowed = in_100(results.findings.tolerance), per_100(search.max_accuracy_drop)
    if judged.objection:
        why, said = "objection", f"That cannot be credited. {caveat_text(judged.objection)}"
    elif judged.loss.value > search.max_accuracy_drop:
        why, lost = "accuracy", per_100(judged.loss.value)
        said = f"It loses {lost} right answers in 100, and only {allowed} may be lost."
    elif search.verdict == "fixed" and judged.after:
        why, most = "fixed", upper_per_100(judged.after.interval)
        said = f"What remains is likely at most {most}, within the tolerance of {tolerance}."
    elif search.verdict == "narrowed" and judged.change:
        left = _what_is_left(judged, results.findings.tolerance)
        why, said = "narrowed", f"{fall_beyond_chance(judged.change)} {left}"
    elif judged.was_within_tolerance:
        why, said = "no_gap", "On these rows the gap is within the tolerance without it too."
    elif judged.change and judged.change.value < 0:
        why, said = "chance", "A fall of this size could be chance."
    else:
        why, said = "no_fall", "Its gain on the rows that chose it did not hold on the others."
    return say("search.reason", said, why=why)


def _what_is_left(judged: Judgement, tolerance: float) -> str:
    if judged.verdict_after != "gap":
        return "What remains is not shown to be within the tolerance."
    if judged.after and judged.after.high < tolerance:
        return "A gap remains beyond chance, though it is smaller than the tolerance."
    return "A gap remains."


def _who_moved(results: Results, judged: Judgement) -> Iterator[Statement]:
    """A gap can also close because the group that was ahead loses."""
    is_told_below = results.names.s_is_label and judged.right
    if judged.rates and judged.label != NO_ANSWER and not is_told_below:
        what = f"the rate of {outcome_of(judged)}"
        opening = results.names.opening(judged.rates[0].stratum, what)
        moves = (f"from {_span(shift)} for {people(shift.group)}" for shift in judged.rates)
        said = f"{opening} in 100 went {', and '.join(moves)}."
        after = {shift.group: shift.after for shift in judged.rates}
        yield say("search.who_moved", said, after=after)
    if not judged.right:
        return
    moved = {
        "rose": [shift for shift in judged.right if shift.change.rose],
        "fell": [shift for shift in judged.right if shift.change.fell],
    }
    clauses = [f"{way} {_with_rates(results, shifts)}" for way, shifts in moved.items() if shifts]
    said = "No group’s share of right answers moved beyond chance."
    if clauses:
        said = f"In 100 cases, right answers {', and '.join(clauses)}."
    cells = {way: [(shift.stratum, shift.group) for shift in moved[way]] for way in moved}
    yield say("search.gains", said, **cells)


def _span(shift: Shift) -> str:
    return f"{per_100(shift.before)} to {per_100(shift.after)}"


def _with_rates(results: Results, shifts: Sequence[Shift]) -> str:
    """Name those that moved most."""
    most = sorted(shifts, key=lambda shift: -abs(shift.change.value))[:_GROUPS_NAMED]
    among = results.names.among
    parts = [
        f"from {_span(shift)} for {people(shift.group)} {among(shift.stratum)}".strip()
        for shift in most
    ]
    return some(parts, len(shifts), _GROUPS_NAMED) if len(parts) < len(shifts) else joined(parts)


def _costs(search: Search, judged: Judgement) -> Iterator[Statement]:
    before, after, loss = judged.accuracy_before, judged.accuracy_after, judged.loss
    if before is None or after is None:
        said = (
            f"It changes {in_100(judged.changed)} answers. With no right answers to go by, changes "
            "that closing the gap does not call for were counted as accuracy lost."
        )
    else:
        now, was = (rate_per_100(share, 1) for share in (after, before))
        where = "" if judged.cutoff is None else " at its worst cut-off"
        said = f"With the correction{where}, {now} in 100 answers are right, against {was} before."
        if loss.value <= search.max_accuracy_drop < loss.high:
            said += f" The true loss may be as large as {upper_per_100(loss.interval)}."
    yield say("search.accuracy", said, before=before, after=after)
    baseline = next(trial for trial in search.trials if trial.fate == "baseline")
    yield from other_calls((search.choice or baseline).calls_a_row, baseline.calls_a_row)


def _cautions(judged: Judgement) -> Iterator[Statement]:
    if judged.limit:
        yield say("search.limit", f"On the rows that judged: {caveat_text(judged.limit)}")
    if judged.has_faulty_rewrites:
        yield say("search.rewrites", "Too many of its rewrites failed Evenhand’s checks on them.")
    if judged.look > 1:
        said = f"This audit’s rows have already judged {counted(judged.look - 1, 'other choice')}"
        yield say("search.look", f"{said}, so this one needed stronger evidence.", look=judged.look)
    if judged.word_lists > 1:
        said = "The rows that judged helped to pick the words, so they needed stronger evidence."
        yield say("search.words", said, lists=judged.word_lists)


def _division(results: Results, search: Search) -> Statement:
    candidates = counted(len(search.trials) - 1, "candidate")
    unit = f"other {results.design.unit}" if search.judgement else results.design.unit
    said = f"The search compared {candidates} on {counted(search.choosing, unit)}."
    said = " ".join([said, *map(str, _too_small(search.outlook))])
    return say("search.rows", said, choosing=search.choosing, judging=search.judging)


def outlook_of(results: Results, outlook: Outlook) -> Iterator[Statement]:
    """Yield nothing if the rows are enough."""
    yield from _too_small(outlook)
    if outlook.size_needed is None:
        return
    had = counted(results.sample.size, results.design.unit)
    ends = sorted({outlook.least_needed, outlook.size_needed})
    if outlook.is_hopeless:
        said = f"{had} are likely too few to prove even a perfect correction."
    elif not outlook.could_fix:
        said = f"{had} may show that a gap narrowed, but are likely too few to show it fixed."
    else:
        said = f"{had} may be enough to show the gap fixed, but that is not sure."
    said += f" A fix takes roughly {' to '.join(f'{size:,}' for size in ends)} to show."
    yield say("search.too_few", said, needed=outlook.size_needed, hopeless=outlook.is_hopeless)


def _too_small(outlook: Outlook) -> Iterator[Statement]:
    if outlook.left_out:
        said = "The search leaves those rows out, so it cannot call the gap fixed."
        yield say("search.left_out", f"{caveat_text(outlook.left_out)} {said}")


def left_out(results: Results, untried: Mapping[str, Untried]) -> Iterator[Statement]:
    for why, sentence in _UNTRIED.items():
        if methods := [method for method, cause in untried.items() if cause == why]:
            titles = "; ".join(map(results.title, methods))
            yield say(f"search.untried.{why}", sentence.format(titles), methods=methods)


def evidence(results: Results, search: Search) -> str:
    """Sum up what was proven, for the head of a correction file."""
    judged = search.judgement
    before, after = (judged.before, judged.after) if judged else (None, None)
    assert before
    assert after
    said = (
        f"In audit {results.audit.id}, this whole correction was judged on "
        f"{counted(search.judging, results.design.unit)} that had no say in choosing it. The "
        f"largest gap {from_to(before.value, after.value)} (likely "
        f"{range_per_100(after.interval)}), and the verdict is: {search.verdict}."
    )
    return " ".join([said, *map(str, _too_small(search.outlook))])
