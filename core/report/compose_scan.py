"""Put a scan's swap tests together into one `Document`, which is drawn as an audit's is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from evenhand.core.report.charts import scan_figures
from evenhand.core.report.document import (
    Block,
    Document,
    Figure,
    NextStep,
    Prose,
    Section,
    Statement,
    Table,
    say,
)
from evenhand.core.report.glossary import RESULT_TERMS
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as words
from evenhand.core.report.text.cells import verdict_badge

# A scan is within the tolerance only if every attribute is.
_GRAVEST_FIRST = ("gap", "inconclusive", "not_measurable", "within_tolerance")
# What one attribute's audit says that is not so of the whole scan, or that the scan says itself.
_OF_ONE_TEST = ("part_of_scan", "worst_case", "limit.swap", "reused_replies")


def leading(ranked: Sequence[Results]) -> Results:
    return min(ranked, key=lambda test: _GRAVEST_FIRST.index(test.findings.first.verdict))


def describe_scan(
    name: str, ranked: Sequence[Results], document_of: Callable[[Results], Document]
) -> Document:
    """Describe a scan. Its correction and next step are those of its `leading` attribute."""
    test = leading(ranked)
    worst, verdict = document_of(test), test.findings.first.verdict

    def of_attribute(statement: Statement) -> Statement:
        return replace(statement, text=f"{words.title(test)}: {statement}")

    outcomes = words.outcomes(ranked)
    headline, also = (worst.headline, [outcomes]) if verdict == "gap" else (outcomes, [])
    doubts = (doubt for doubt in worst.doubts if doubt.id not in _OF_ONE_TEST)
    alerts = (alert for alert in worst.alerts if alert.id not in _OF_ONE_TEST)
    correction = worst.correction
    if correction.badge:
        correction = replace(correction, headline=of_attribute(correction.headline))
    picture = Figure(
        "ranking",
        "Gap by attribute",
        "Each dot is the gap seen, and its line is the likely range (95% interval). The tolerance "
        "is the largest gap that you accept.",
        partial(scan_figures.ranking, ranked),
    )
    document = replace(
        worst,
        id=test.audit.spec.scan_id,
        title=name,
        question=tuple(words.question(ranked, worst.question)),
        verdict=verdict_badge(verdict),
        lead=(headline, of_attribute(worst.lead[1]), words.untested(ranked)),
        also=(*also, *words.missing(ranked)),
        alerts=tuple(map(of_attribute, alerts)),
        correction=correction,
        next_step=_next_step(ranked, test, worst.next_step),
        doubts=(*words.cautions(ranked), *doubts),
        details=tuple(map(words.detail, ranked)),
        warnings=(),
        notes=(),
        picture=picture,
        pictogram=worst.pictogram if verdict == "gap" else lambda: None,
        brief=Section("", lambda: [words.table(ranked)]),
    )
    return replace(document, sections=tuple(_sections(document, ranked, document_of)))


def _next_step(ranked: Sequence[Results], test: Results, step: NextStep) -> NextStep:
    if unfinished := [other.audit for other in ranked if other.audit.status != "finished"]:
        is_active = any(audit.active for audit in unfinished)
        label = "See its progress" if is_active else "Resume the scan"
        return NextStep("finish", label, "Every answer so far is kept.")
    if test.findings.first.verdict == "within_tolerance":
        why = "It covers only the attributes that the texts mention."
        return NextStep("report", "Share the report", why)
    return replace(step, why=f"{words.title(test)}: {step.why}")


def _sections(
    scan: Document, ranked: Sequence[Results], document_of: Callable[[Results], Document]
) -> Iterator[Section]:
    def in_full(test: Results) -> Iterator[Block]:
        audit = document_of(test)
        yield Prose([*audit.lead, *audit.also])
        yield Prose([*audit.alerts, *audit.warnings], "warnings")
        yield from audit.brief.blocks
        yield Prose([*audit.details, *audit.notes], "bullets")
        yield Prose([say("audit", f"Audit {audit.id} has all of its figures.")], "caption")

    overview = scan.picture, words.table(ranked), Prose(scan.details, "bullets")
    yield Section("Every attribute", lambda: overview)
    for test in ranked:
        yield Section(words.title(test), partial(in_full, test))
    limits = Prose(scan.limits, "bullets"), Table((), list(RESULT_TERMS.items()), "Terms")
    yield Section("Limits and terms", lambda: limits)
