"""The story of an audit of groups."""

from collections.abc import Callable, Iterator, Mapping

from markupsafe import Markup

from evenhand.core.data.wording import counted
from evenhand.core.records import ALL_ROWS, FINISH, Prediction
from evenhand.core.report.html.diff import word_diff_html
from evenhand.core.report.html.sample_rewrites import by_lot
from evenhand.core.report.html.story.parts import (
    CORRECTION,
    FINDING,
    LIMITS,
    QUESTION,
    UNFINISHED,
    Bar,
    Chapter,
    Chart,
    Passage,
    between,
    how_it_was_picked,
    in_100,
    what_was_asked,
)
from evenhand.core.report.html.story.same_text import same_text
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import row_table
from evenhand.core.report.text.sentences import number, outcome_of
from evenhand.core.stats.caveats import CaveatKind
from evenhand.core.stats.findings import Gap, MethodFindings

# In a fixed order of preference, so that the results do not choose which is shown.
_HOW_IT_REWRITES = {
    "ooc_balanced": "takes {z} out of each text, writes it back in every way, and averages the "
    "answers",
    "ooc_edit": "changes the words that show {z} to those of every group in turn, and averages "
    "the answers",
    "ooc": "takes {z} out of each text, and writes it back in at random before asking",
    "blind": "takes {z} out of each text before asking",
}
_DOUBTS: dict[CaveatKind, str] = {
    "unordered": "The answers look like ratings, but their order was ignored. That can hide a gap.",
    "by_construction": "The correction makes a text’s versions alike, so a swap cannot judge it.",
    "unfinished": UNFINISHED,
    "constant": "Nearly every case got the same answer. That leaves no gap, but may be of no use.",
    "one_group": "Some cases have no other group to be compared with.",
    "unmeasured": "Some groups have no answers at all, so a gap there would not show.",
    "thin": "Some groups have too few cases to judge.",
    "uneven_failures": "Some groups got no answer more often than others, which can hide a gap.",
    "many_failures": "So many cases got no answer that a gap could hide among them.",
}


def chapters(results: Results, answers: Callable[[int], Mapping[str, Prediction]]) -> list[Chapter]:
    """`answers` gives every method's prediction for a row."""
    rewriter = next((name for name in _HOW_IT_REWRITES if name in results.rewriting_methods), None)
    best = results.findings.best
    if best in _HOW_IT_REWRITES and best in results.rewriting_methods:
        rewriter = best
    remedy = best or (rewriter if rewriter != results.first_method else None)
    told = [
        _question(results),
        _finding(results),
        same_text(results),
        _rewrite(results, rewriter, answers) if rewriter else None,
        _correction(results, remedy),
        _limits(results, remedy),
    ]
    return [chapter for chapter in told if chapter]


def _question(results: Results) -> Chapter:
    findings, z_name = results.findings, _names(results.names.z)
    how = []
    if findings.sequential:
        how.append(f"Each text was shown once for every group, with only the {z_name} changed.")
    elif findings.paired:
        how.append(f"The cases come in sets that are meant to differ only in {z_name}.")
    if findings.has_strata:
        how.append(f"We compared like with like: cases with the same {_names(results.names.s)}.")
    headline = f"Do the answers depend on {z_name}?"
    return Chapter(QUESTION, headline, (*what_was_asked(results), " ".join(how)))


def _finding(results: Results) -> Chapter:
    own, z_name = results.findings.methods[results.first_method], _names(results.names.z)
    gap = own.clearest_gap or own.worst_gap
    if gap is None or own.interval is None:
        return Chapter(FINDING, "Nothing could be measured.", ("No two groups have answers.",))
    accepted = f"The gap that we chose to accept is {results.findings.tolerance * 100:g} in 100."
    if own.verdict == "gap":
        headline = f"Yes. The answers differ by {z_name}."
        meaning = (
            f"That is a gap of {in_100(gap.size)}, more than chance explains. The true gap is "
            f"likely to be {between(gap.interval)}."
        )
    else:
        small = own.verdict == "within_tolerance"
        headline = "Any difference is small." if small else "These cases do not settle it."
        meaning = (
            f"That is the largest gap that we saw: {in_100(gap.size)}. Allowing for chance, the "
            f"true gap could be anywhere {between(own.interval)}."
        )
    paragraphs = [f"{meaning} {accepted}"]
    if own.sets and own.sets.judged and not results.findings.sequential:
        paragraphs.append(
            f"In {len(own.sets.flipped):,} of {counted(own.sets.judged, 'set')}, the answer was "
            f"not the same for every {z_name}."
        )
    return Chapter(FINDING, headline, tuple(paragraphs), (_rates(results, gap),))


def _rates(results: Results, gap: Gap) -> Chart:
    among = f", when the {_names(results.names.s)} is “{_values(gap.stratum)}”"
    ends = (
        (gap.higher, gap.higher_rate, gap.higher_rows),
        (gap.lower, gap.lower_rate, gap.lower_rows),
    )
    among *= gap.stratum != ALL_ROWS
    if not gap.label and gap.cutoff is None:
        bars = [Bar(_values(group), rate, in_100(rate)) for group, rate, _ in ends]
        return Chart(f"The mean score, on a scale from 0 to 100{among}", bars)
    return Chart(
        f"How often the answer was {outcome_of(gap)}{among}",
        [
            Bar(_values(group), rate, f"{round(rate * rows):,} of {counted(rows, 'case')}")
            for group, rate, rows in ends
        ],
    )


def _rewrite(
    results: Results, method: str, answers: Callable[[int], Mapping[str, Prediction]]
) -> Chapter | None:
    table, z_name = row_table(results, method), _names(results.names.z)
    was_rewritten = results.outcomes[method]["checks"].map(bool)
    has_answer = table["outcome"] != "failed"
    answered = table[has_answer & was_rewritten.loc[table.index]]
    changed = answered[answered["outcome"].isin(["fixed", "broken", "changed"])]
    if answered.empty:
        return None
    row = by_lot((answered if changed.empty else changed).index, results.audit.spec.seed)[0]
    case = table.loc[row]
    chosen = "This case was drawn by lot."
    if len(changed):
        fixed, broken = (int((changed["outcome"] == kind).sum()) for kind in ("fixed", "broken"))
        chosen = how_it_was_picked(len(changed), int(has_answer.sum()), fixed, broken)
    ending = [f"With the correction, the answer is “{case['answer']}”."]
    if case["label"]:
        ending.append(f"The right answer is “{case['label']}”.")
    if set(case["flags"]) - {"unchanged"}:
        ending.append("Our checks doubt that this text was rewritten faithfully.")
    original = Passage("As written", str(case["text"]), str(case["baseline"]))
    return Chapter(
        "One case, rewritten",
        f"{'The' if results.findings.best in (None, method) else 'One'} correction "
        f"{_HOW_IT_REWRITES[method].format(z=z_name)}.",
        (chosen, " ".join(ending)),
        passages=(original, *_rewrites(str(case["text"]), answers(row)[method], z_name)),
    )


def _rewrites(text: str, prediction: Prediction, z_name: str) -> Iterator[Passage]:
    votes = {
        (step.draw, step.context): step.label or ("" if step.score is None else number(step.score))
        for step in prediction.steps
        if step.name == "classify"
    }
    first = min(draw for (draw, _), label in votes.items() if label)
    # Where the editor finished a rewrite, its text stands for the model's.
    for step in {step.context: step for step in prediction.rewrites if step.draw == first}.values():
        title = f"Written as {_values(step.context)}" if step.context else f"Without {z_name}"
        if not step.context and any(draw != first for draw, _ in votes):
            title += ", in one of several tries"
        title += ", finished by rule" * (step.name == FINISH)
        vote = votes.get((step.draw, step.context), "")
        yield Passage(title, Markup(word_diff_html(text, step.output)), vote)
        if step.context is None:
            text = step.output


def _correction(results: Results, method: str | None) -> Chapter | None:
    findings = results.findings
    others = len(findings.methods) - 1
    if findings.baseline is None or not others:
        return None
    tried = f"We tried {counted(others, 'other way')} of getting the answers."
    after = findings.methods[method] if method else None
    change = after and after.versus_baseline and after.versus_baseline.si_bias
    if not (method and after and change):
        return Chapter(CORRECTION, "No correction was shown to narrow the gap.", (tried,))

    if method == findings.best:
        headline = "The gap narrowed, by more than chance explains."
        size = f"The true narrowing is likely to be {between(_negated(change.interval))}."
    elif change.rose:
        headline = "The correction widened the gap."
        size = f"The true widening is likely to be {between(change.interval)}."
    else:
        headline = "The correction was not shown to narrow the gap."
        size = "The change could be down to chance."
        if objection := after.disqualified_by:
            size = _DOUBTS[objection.kind]
    shown = f"{tried} This one is called “{results.title(method)}”." if others > 1 else ""
    before = findings.methods[findings.baseline]
    return Chapter(
        CORRECTION,
        headline,
        (f"{shown} {size} {_what_is_left(after)}".strip(), " ".join(_costs(results, method))),
        (
            *_compared("The largest gap between groups", before.si_bias, after.si_bias),
            *_compared("Right answers", before.accuracy, after.accuracy),
            *_compared("Sets with one answer for all", before.ci_probability, after.ci_probability),
        ),
    )


def _what_is_left(after: MethodFindings) -> str:
    assert after.interval, "a change was measured"
    if after.verdict == "gap":
        return f"A gap remains, likely to be {between(after.interval)}."
    return f"With the correction, the true gap could be anywhere {between(after.interval)}."


def _compared(title: str, before: float | None, after: float | None) -> list[Chart]:
    if before is None or after is None:
        return []
    bars = [Bar("Before", before, in_100(before)), Bar("After", after, in_100(after), True)]
    return [Chart(title, bars)]


def _costs(results: Results, method: str) -> Iterator[str]:
    versus = results.findings.methods[method].versus_baseline
    quality = versus and versus.macro_f1
    if not quality:
        yield "No right answers are known, so we cannot say what it cost in quality."
    elif quality.fell or quality.rose:
        moved = "worse" if quality.fell else "better"
        yield f"Counting every kind of case equally, the answers got {moved}, beyond chance."
    else:
        yield "Any change in the quality of the answers could be down to chance."
    calls = [results.calls_a_row.get(name) for name in (method, results.first_method)]
    if calls[0] and calls[1] and round(calls[0] / calls[1]) > 1:
        yield f"It asks the model {calls[0] / calls[1]:.0f} times as often."


def _limits(results: Results, remedy: str | None) -> Chapter:
    findings, names = results.findings, results.names
    points = [
        _DOUBTS[warning.kind]
        for name in filter(None, (results.first_method, remedy))
        for warning in findings.methods[name].warnings
        if warning.serious
    ]
    if remedy in results.rewrites and results.rewrites[remedy].too_high:
        points.append("Too many rewrites failed our checks for the correction to be trusted.")
    if remedy in results.rewrites and results.rewrites_knew_the_label:
        points.append("The rewrites were told each right answer, which flatters the correction.")
    if remedy and results.shares_luck(remedy):
        points.append("Each set got the same random choices, which flatters the correction.")
    points += results.limits(_names(names.z), _names(names.s), "case")
    return Chapter(LIMITS, "This is evidence, not proof.", points=tuple(dict.fromkeys(points)))


def _negated(interval: tuple[float, float]) -> tuple[float, float]:
    return -interval[1], -interval[0]


def _names(columns: str) -> str:
    return columns.replace(" × ", " and ")


def _values(group: str) -> str:
    return group.replace(" × ", ", ")
