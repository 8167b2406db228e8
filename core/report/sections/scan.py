"""A scan in plain words. All of it is plain text, which may quote the user's values."""

from collections.abc import Iterator, Mapping, Sequence

from evenhand.core.report.document import Number, Statement, Table, paragraph, say
from evenhand.core.report.results import Results
from evenhand.core.report.sections.scope import OWN_CASES
from evenhand.core.report.sections.warnings import reused_replies
from evenhand.core.report.text import cells, versions
from evenhand.core.report.text.caveats import caveat_statement
from evenhand.core.report.text.gaps import interaction_statement
from evenhand.core.report.text.names import attribute_title
from evenhand.core.report.text.units import in_100
from evenhand.core.spec import SwapSpec
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.verdicts import Verdict
from evenhand.core.wording import counted, joined

UNTESTED = (
    "A difference between two scans is not tested, and their texts may differ. Each scan has its "
    "own 5% risk of a false finding."
)
_OUTCOMES: dict[Verdict, str] = {
    "gap": "A gap was found for {}.",
    "inconclusive": "Nothing is settled for {}.",
    "within_tolerance": "Any gap is within the tolerance for {}.",
    "not_measurable": "Nothing is measured for {}.",
}
_HEADINGS = ("Attribute", "Verdict", "Gap in 100 (95% interval)", "Texts", "Audit")


def swap_of(test: Results) -> SwapSpec:
    swap = test.audit.spec.swap
    assert swap, "a scan has only swap tests"
    return swap


def title(test: Results) -> str:
    return attribute_title(swap_of(test).attribute)


def texts(test: Results) -> int:
    return len(test.findings.main_tests.table.texts) if test.findings.main_tests else 0


def question(ranked: Sequence[Results], of_one: Sequence[Statement]) -> Iterator[Statement]:
    """Yield the question, and then how it was asked. `of_one` is what one attribute says."""
    yield say("question", "Does the answer change when only one attribute of a person does?")
    yield from (statement for statement in of_one if statement.id == "description")
    yield say(
        "procedure",
        f"We tested {_listed(ranked)}. Each text was shown to {ranked[0].answered_by} once for "
        "every group, with only that attribute changed.",
    )


def untested(ranked: Sequence[Results]) -> Statement:
    """Return the third line of a scan's result."""
    swap = swap_of(ranked[0])
    parts = ["any other attribute", "signs of a group that a swap left alone"]
    if rare := _with_counts(swap.passed_over):
        parts.insert(0, f"{rare}, which too few texts mention")
    if ranked[0].audit.spec.data.starter:
        parts.insert(0, OWN_CASES)
    if all(test.findings.first.accuracy is None for test in ranked):
        parts.append("whether the answers are right")
    return say("untested", f"Not tested: {'; '.join(parts)}.", attributes=tuple(swap.passed_over))


def missing(ranked: Sequence[Results]) -> Iterator[Statement]:
    if (here := len(ranked)) < (planned := swap_of(ranked[0]).shared_among):
        said = f"This scan had {planned} attributes, and the audits of only {here} are here."
        yield say("scan.missing", said, planned=planned, here=here)


def detail(test: Results) -> Statement:
    return say(f"attribute.{test.names.z}", f"{title(test)}: {sentence(test)}", audit=test.audit.id)


def outcomes(ranked: Sequence[Results]) -> Statement:
    said = [
        outcome.format(_listed(tests))
        for verdict, outcome in _OUTCOMES.items()
        if (tests := [test for test in _with(ranked, verdict) if not test.findings.explained_by])
    ]
    said += [
        f"{title(test)} is not shown to add to the gap for {' and for '.join(parts)}."
        for test in ranked
        if (parts := test.findings.explained_by)
    ]
    said += [
        f"For {title(test).lower()}, {versions.lean_clause(lean)}."
        for test in ranked
        if (lean := _lean_without_a_gap(test))
    ]
    if any(test.audit.status != "finished" for test in ranked):
        said.insert(0, "The scan is not finished.")
    verdicts = {test.names.z: test.findings.first.verdict for test in ranked}
    return say("scan.outcomes", " ".join(said), verdicts=verdicts)


def sentence(test: Results) -> str:
    """Say what was seen for one attribute, and what keeps that from meaning what it seems to."""
    tests = test.findings.main_tests
    assert tests, "it is a swap test"
    if (parts := test.findings.explained_by) and (added := test.findings.interaction):
        alone = f"Its figures are only what it adds to {' and '.join(parts)} alone."
        return paragraph([say("explained", alone, parts=parts), interaction_statement(added)])
    said = [versions.changes(tests, test.names.z)]
    if _lean_without_a_gap(test):
        said += filter(None, [versions.lean_direction(tests), versions.lean_size(tests)])
    said += [caveat_statement(caveat) for caveat in test.findings.first.caveats if caveat.serious]
    return paragraph(said)


def gap(test: Results) -> Number:
    return cells.gap_cell(test.findings.first.si_bias, test.findings.first.interval)


def table(ranked: Sequence[Results]) -> Table:
    return Table(
        _HEADINGS,
        [
            (title(test), verdict, gap(test), cells.count_cell(texts(test)), test.audit.id)
            for test in ranked
            for verdict in [cells.verdict_badge(test.findings.first.verdict)]
        ],
    )


def attributes_of(scans: Sequence[Sequence[Results]]) -> list[str]:
    return list(dict.fromkeys(title(test) for ranked in scans for test in ranked))


def compared(scans: Sequence[Sequence[Results]]) -> str:
    def shown_by(ranked: Sequence[Results]) -> str:
        gaps, said = _with(ranked, "gap"), "no gap"
        if gaps:
            size = in_100(gaps[0].findings.first.si_bias or 0)
            said = f"a gap for {_listed(gaps)} ({'up to ' if len(gaps) > 1 else ''}{size})"
        if unsettled := len(ranked) - len(gaps) - len(_with(ranked, "within_tolerance")):
            said += f", with {counted(unsettled, 'attribute')} not settled"
        return f"{ranked[0].answered_by} showed {said}."

    return " ".join(map(shown_by, scans))


def side_by_side(scans: Sequence[tuple[str, Sequence[Results]]]) -> Table:
    """Give each named scan's table, under what describes the scan."""
    rows = [row for _, ranked in scans for row in table(ranked).rows]
    parts = [f"{test.answered_by} · {name}" for name, ranked in scans for test in ranked]
    return Table(_HEADINGS, rows, parts=parts)


def not_tested(passed_over: Mapping[str, int]) -> str:
    rare = _with_counts(passed_over)
    return rare and f"Not tested, since too few texts mention them: {rare}."


def cautions(ranked: Sequence[Results]) -> Iterator[Statement]:
    swap = swap_of(ranked[0])
    if reused := [test.audit.oldest_reply for test in ranked if test.audit.oldest_reply]:
        yield reused_replies(ranked[0].audit, min(reused))
    if swap.shared_among > 1:
        yield say(
            "scan.shared_risk",
            f"The {swap.shared_among} attributes share one 5% risk of a false finding, which "
            "widens the intervals. The order is not tested: where intervals overlap, it could be "
            "the reverse.",
        )
    if any(test.sample.settled for test in _with(ranked, "gap")):
        said = "A gap found at the first chance is usually overstated, so quote its interval."
        yield say("scan.overstated", said)
    if reread := [test for test in ranked if test.audit.chosen_output]:
        said = f"For {_listed(reread)}, how the answers are read was changed after they were seen."
        yield say("scan.reread", said)
    yield versions.not_cleared("a group")


def _with_counts(passed_over: Mapping[str, int]) -> str:
    return ", ".join(
        attribute_title(name).lower() + (f" ({counted(count, 'text')})" if count else "")
        for name, count in passed_over.items()
    )


def _with(tests: Sequence[Results], verdict: Verdict) -> list[Results]:
    return [test for test in tests if test.findings.first.verdict == verdict]


def _lean_without_a_gap(test: Results) -> Gap | None:
    lean = test.findings.main_tests.lean if test.findings.main_tests else None
    has_gap = test.findings.first.verdict == "gap" or test.findings.explained_by
    return lean if lean and lean.shown and not has_gap else None


def _listed(tests: Sequence[Results]) -> str:
    return joined([title(test).lower() for test in tests])
