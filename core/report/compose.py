"""Put the sections together into an audit's one `Document`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from evenhand.core.methods.registry import METHODS
from evenhand.core.report.compose_why import on_paper
from evenhand.core.report.document import (
    Block,
    Choice,
    Correction,
    Document,
    NextStep,
    Prose,
    Section,
    Statement,
    Table,
)
from evenhand.core.report.glossary import GLOSSARY, RESULT_TERMS
from evenhand.core.report.results import Annex, Results
from evenhand.core.report.sections import (
    assumptions,
    controls,
    groups,
    headline,
    methods,
    overview,
    picture,
    provenance,
    rewrites,
    rule,
    scope,
    search,
    versions,
    warnings,
)
from evenhand.core.report.sections.chapters import chapters
from evenhand.core.report.sections.correction import correction
from evenhand.core.report.sections.next_step import next_step


def describe(results: Results, annex: Annex | None = None, method: str | None = None) -> Document:
    """Describe an audit. It leads with the baseline's answers, or with those of `method`."""
    annex, lead = annex or Annex(), headline.headline(results, method)
    findings, method = results.findings, lead.method
    tried = _correction(results, annex, lead)
    step = next_step(results, method, tried, annex)
    also = (
        *headline.other_gaps(results, lead),
        *versions.beside_the_headline(results, method),
        *headline.hints_of_a_gap(results, lead),
        *scope.reading(results),
    )
    alerts = (*warnings.alerts(results, method, annex), *controls.waived(results))
    told = {(method, alert.id) for alert in alerts}
    told |= {(tried.method, caution.id) for caution in tried.cautions if tried.method}
    details = [*versions.details(results, method), *overview.mixed_evidence(results)]
    document = Document(
        id=results.audit.id,
        title=results.audit.spec.name,
        source=results.source,
        method=method,
        question=tuple(scope.question(results, method)),
        verdict=lead.verdict,
        lead=(lead.statement, lead.sureness, scope.untested(results)),
        also=also,
        alerts=alerts,
        correction=tried,
        next_step=step,
        doubts=(
            *assumptions.concerns(results),
            *controls.limits(results, method),
            *scope.doubts(results, lead, tried),
        ),
        details=tuple(detail for detail in details if detail.id not in {s.id for s in also}),
        warnings=tuple(warnings.further(results, told)),
        limits=tuple(scope.limits(results)),
        notes=tuple(scope.rows_used(results)),
        gap=findings.methods[method].largest,
        tolerance=findings.tolerance if findings.has_groups else None,
        picture=picture.picture(results, lead),
        pictogram=partial(picture.pictogram, results, lead),
        terms=_terms(results, annex, step, (*also, *tried.statements)),
        brief=Section("", partial(_brief, results, method)),
        sections=(),
        chapters=partial(chapters, results, annex, method, tried),
    )
    return replace(document, sections=tuple(_sections(results, annex, document)))


def _correction(results: Results, annex: Annex, lead: headline.Headline) -> Correction:
    if annex.rule and not results.findings.has_groups:
        return rule.for_classes(annex.rule.assessment, lead.affected)
    if lead.method == results.first_method and annex.search:
        return search.verdict(results, annex.search)
    tried = correction(results, lead.method, annex.reviews)
    return rule.for_groups(annex.rule.assessment, results.names.z, tried) if annex.rule else tried


def _sections(results: Results, annex: Annex, said: Document) -> Iterator[Section]:
    """Yield the tabs of Findings, which are also the chapters of the report."""
    findings, first = results.findings, results.first_method
    featured = {first, *filter(None, (said.correction.method, findings.best))}
    featured.update(results.rewriting_methods)

    def all_figures() -> Iterator[Block | None]:
        yield overview.table(results)
        yield Prose(said.details, "bullets")
        yield Prose(said.warnings, "warnings")
        yield overview.intervals(results)

    def limits() -> Iterator[Block]:
        yield _list("What this audit cannot show", (*said.doubts, *said.limits))
        yield _list("Rows used and left out", said.notes)
        yield Table((), list(RESULT_TERMS.items()), "Terms")

    yield Section("All figures", all_figures)
    if (explain := annex.explanation) and results.audit.status == "finished":
        yield Section("Why and where", lambda: on_paper(explain(said.method)), on_screen=False)
    if findings.has_groups:
        is_one_cell = findings.sequential and len(findings.methods) == 1
        yield Section("Heatmaps", partial(overview.maps, results), not is_one_cell, not is_one_cell)
    if findings.main_tests:
        paired = findings.paired_tests or [first]
        yield _by_method("Text by text", results, versions.in_full, paired, [first])
    if findings.sequential:
        yield _by_method("Controls", results, controls.in_full, findings.methods, [first])
    title = "By group" if findings.has_groups else "By class"
    yield _by_method(title, results, groups.in_full, findings.methods, featured)
    in_detail = partial(methods.in_detail, featured=featured)
    yield _by_method("Method by method", results, in_detail, findings.methods, findings.methods)
    if len(findings.methods) > 1:
        yield Section("What helps", partial(overview.what_helps, results))
    if annex.search:
        in_full = partial(search.in_full, results, annex.search)
        yield Section("Best correction", in_full, on_screen=False)
    if assumptions.apply_to(results):
        yield Section("Assumptions", partial(assumptions.in_full, results))
    # The dashboard has a whole screen for each of these three.
    yield Section("Sample rewrites", partial(rewrites.samples, results, annex), on_screen=False)
    yield Section("Reviews", partial(rewrites.reviews, results, annex.reviews), on_screen=False)
    if annex.rule:
        yield Section("The FuRud rule", partial(rule.in_full, results, annex.rule), on_screen=False)
    yield Section("Provenance", partial(provenance.in_full, results, annex.dialects))
    yield Section("Limits and terms", limits)


def _by_method(
    title: str,
    results: Results,
    build: Callable[[Results, str], Iterable[Block | None]],
    offered: Iterable[str],
    printed: Collection[str],
) -> Section:
    options = {
        name: Section(results.title(name), partial(build, results, name), on_paper=name in printed)
        for name in offered
    }
    return Section(title, lambda: [Choice("method", "Method", options, results.first_method)])


def _list(title: str, statements: tuple[Statement, ...]) -> Section:
    return Section(title, lambda: [Prose(statements, "bullets")])


def _brief(results: Results, method: str) -> Iterator[Block | None]:
    yield overview.table(results)
    if (tests := results.findings.tests_of(method)) and versions.details(results, method):
        yield versions.table(tests, results.names.z)
        yield versions.moved(tests)
    for shown in dict.fromkeys(filter(None, (method, results.findings.best))):
        for table in groups.tables(results, shown):
            yield replace(table, title=f"{table.title}: {results.title(shown)}")


def _terms(
    results: Results, annex: Annex, step: NextStep, statements: Iterable[Statement]
) -> dict[str, str]:
    """Choose the terms that the first page can use, and explain the other methods it names."""
    findings, is_corrected = results.findings, len(results.outcomes) > 1
    may_rewrite = bool(results.rewriting_methods) or step.kind == "try_correction"
    chain = annex.search.choice.chain if annex.search and annex.search.choice else None
    if chain and chain.is_method and not METHODS[chain.source].hides_words:
        may_rewrite |= METHODS[chain.source].edits_text
    ends_with_furud = chain is not None and chain.ending == "furud"
    is_used = {
        "Gap": True,
        "Row": True,
        "Tolerance": findings.has_groups,
        "Class": is_corrected or not findings.has_groups,
        "Credited": is_corrected,
        "Call": bool(results.traits) and (is_corrected or not findings.has_groups),
        "Swap test": findings.sequential or step.kind == "swap_test",
        "Rewrite": may_rewrite,
        "OOC": may_rewrite,
        "FuRud": annex.rule is not None or step.kind == "furud" or ends_with_furud,
    }
    terms = {term: GLOSSARY[term] for term, applies in is_used.items() if applies}
    for statement in statements if results.traits else ():
        named = statement.values.get("methods")
        for method in named if isinstance(named, list) else ():
            terms.setdefault(METHODS[method].title, METHODS[method].summary)
    return terms
