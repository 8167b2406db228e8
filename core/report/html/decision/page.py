"""The decision page: the audit's conclusion, laid out for those who must decide on it."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from evenhand.core.data.wording import counted
from evenhand.core.furud.assessment import Assessment
from evenhand.core.records import Review
from evenhand.core.report.html.decision import pictures
from evenhand.core.report.html.decision.correction import Correction, correction
from evenhand.core.report.html.decision.glosses import glosses, without_signs
from evenhand.core.report.html.decision.question import how_it_was_asked, question
from evenhand.core.report.html.review_section import faulted
from evenhand.core.report.render.templates import TEMPLATES, render
from evenhand.core.report.results import Results
from evenhand.core.report.sections.assumptions import assumptions
from evenhand.core.report.text import versions as paired_sentences
from evenhand.core.report.text.units import upper_per_100
from evenhand.core.stats.intervals import ALPHA

STYLE, SCRIPT = TEMPLATES / "decision.css", TEMPLATES / "decision.js"


def decision_html(
    results: Results, rule: Assessment | None = None, reviews: Sequence[Review] = (), cost: str = ""
) -> Markup:
    """`rule` is the FuRud rule last saved, and `cost` is that of the next step."""
    tried = correction(results, rule)
    values = {
        "results": results,
        "question": question(results),
        "how": list(how_it_was_asked(results)),
        "finding": results.conclusion.finding,
        "picture": pictures.who_is_affected(results),
        "correction": tried,
        "doubts": list(dict.fromkeys(_doubts(results, tried, reviews))),
        "settling": _settling(results),
        "step": _step(results, tried, cost),
    }
    wording = Markup(render("decision.html", glosses={}, **values)).striptags()
    page = render("decision.html", glosses=glosses(results, wording), **values)
    return Markup(without_signs(page, results))


def _doubts(results: Results, tried: Correction, reviews: Sequence[Review]) -> Iterator[str]:
    """Those of this audit, then those of any."""
    conclusion = results.conclusion
    own, remedy = results.findings.methods[conclusion.finding.method], conclusion.remedy
    if conclusion.finding.gap and own.interval and not own.by_construction:
        worst = f"The gap could be as large as {upper_per_100(own.interval)} in 100"
        worst += ", or there may be none." if own.verdict == "inconclusive" else "."
        if remedy and remedy.after and not results.findings.methods[remedy.method].disqualified_by:
            left = upper_per_100(remedy.after.interval)
            worst += f" With the correction, it could be as large as {left}."
        yield worst
    gap, findings = conclusion.finding.gap, results.findings
    has_no_better = not findings.reading.favourable and gap and gap.stratum not in findings.labels
    if has_no_better and own.verdict == "gap":
        yield "No answer was marked as the better one, so either group may be the one that loses."
    yield from tried.cautions
    if remedy and (marks := faulted(reviews, remedy.method)):
        yield marks
    if taken := assumptions(results):
        yield from (item.doubt for item in taken.items if item.standing == "concern" and item.doubt)
    if conclusion.also and results.findings.rewritten:
        yield from paired_sentences.limits(results.findings.rewritten, results.names.z)
    if (pairs := results.findings.main_tests) and pairs.alpha < ALPHA:
        yield (
            f"This is one of {round(ALPHA / pairs.alpha)} tests in a scan, each with its own "
            "report. Read the others before you decide, as they may find what this one does not."
        )
    limits = results.limits(noun="case")
    yield from limits[3 : 5 if own.verdict == "within_tolerance" else 4]
    yield " ".join(limits[:3])


def _settling(results: Results) -> str:
    found, step = results.conclusion.finding, results.conclusion.next_step
    needed = results.findings.methods[found.method].rows_needed
    if results.audit.status != "finished":
        return ""
    if found.verdict == "gap":
        return "It is settled that the gap above is real."
    if found.verdict == "within_tolerance":
        return "For these groups, it is settled that any gap is within the tolerance."
    if needed and step.kind == "swap_test":
        return f"The gap above is not settled. Measured this way, it needs about {counted(needed)}."
    return "The gap above is not settled." if found.verdict == "inconclusive" else ""


def _step(results: Results, tried: Correction, cost: str) -> tuple[str, str]:
    """What to do, and why. A step that the reader has already taken gives way to the next."""
    step = results.conclusion.next_step
    if step.kind == "report":
        return "Use this report", step.why
    if step.kind == "furud" and tried.next_step:
        step = tried.next_step
    return step.label + (f" ({cost})" if cost else ""), step.why
