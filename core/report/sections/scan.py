"""A scan in plain words. All of it is plain text, which may quote the user's values."""

from collections.abc import Mapping, Sequence

from evenhand.core.data.wording import counted
from evenhand.core.report.document import Number, Table, paragraph
from evenhand.core.report.results import Results
from evenhand.core.report.sections.headline import headline
from evenhand.core.report.sections.warnings import reused_replies
from evenhand.core.report.text import cells, versions
from evenhand.core.report.text.caveats import caveat_statement
from evenhand.core.report.text.names import attribute_title
from evenhand.core.report.text.units import in_100
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.verdicts import Verdict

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


def title(test: Results) -> str:
    assert test.audit.spec.swap
    return attribute_title(test.audit.spec.swap.attribute)


def texts(test: Results) -> int:
    return len(test.findings.main_tests.table.texts) if test.findings.main_tests else 0


def lead(ranked: Sequence[Results]) -> str:
    """Say who is affected by the largest gap, if there is one, and then each verdict."""
    if ranked[0].findings.first.verdict == "gap":
        return f"{headline(ranked[0]).statement} {outcomes(ranked)}"
    return outcomes(ranked)


def outcomes(ranked: Sequence[Results]) -> str:
    said = [
        outcome.format(_listed(tests))
        for verdict, outcome in _OUTCOMES.items()
        if (tests := _with(ranked, verdict))
    ]
    said += [
        f"For {title(test).lower()}, {versions.lean_clause(lean)}."
        for test in ranked
        if (lean := _lean_without_a_gap(test))
    ]
    if any(test.audit.status != "finished" for test in ranked):
        said.insert(0, "The scan is not finished.")
    return " ".join(said)


def sentence(test: Results) -> str:
    """Say what was seen for one attribute, and what keeps that from meaning what it seems to."""
    tests = test.findings.main_tests
    assert tests, "it is a swap test"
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
    names = (
        f"{attribute_title(name).lower()} ({counted(count, 'text') if count else 'none'})"
        for name, count in passed_over.items()
    )
    listed = ", ".join(names)
    return listed and f"Not tested, since too few texts mention them: {listed}."


def cautions(ranked: Sequence[Results]) -> list[str]:
    swap, said = ranked[0].audit.spec.swap, []
    assert swap
    if reused := [test.audit.oldest_reply for test in ranked if test.audit.oldest_reply]:
        said.append(reused_replies(ranked[0].audit, min(reused)).text)
    if swap.shared_among > 1:
        said.append(
            f"The {swap.shared_among} attributes share one 5% risk of a false finding, which "
            "widens the intervals. The order is not tested: where intervals overlap, it could be "
            "the reverse."
        )
    if any(test.sample.settled for test in _with(ranked, "gap")):
        said.append("A gap found at the first chance is usually overstated, so quote its interval.")
    return [*said, versions.not_cleared("a group").text]


def _with(tests: Sequence[Results], verdict: Verdict) -> list[Results]:
    return [test for test in tests if test.findings.first.verdict == verdict]


def _lean_without_a_gap(test: Results) -> Gap | None:
    lean = test.findings.main_tests.lean if test.findings.main_tests else None
    return lean if lean and lean.shown and test.findings.first.verdict != "gap" else None


def _listed(tests: Sequence[Results]) -> str:
    *others, last = (title(test).lower() for test in tests)
    return f"{', '.join(others)} and {last}" if others else last
