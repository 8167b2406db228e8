"""Several audits side by side, in a sentence and a table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from evenhand.core.report.charts import figures
from evenhand.core.report.charts.style import WARNED
from evenhand.core.report.document import Figure, Table
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.results import Results
from evenhand.core.report.sections.headline import headline
from evenhand.core.report.sections.overview import lean_cell, method_line
from evenhand.core.report.text.cells import GAP_TERM, measured_columns
from evenhand.core.report.text.units import in_100
from evenhand.core.report.text.versions import lean_clause
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.search import Search
from evenhand.core.stats.verdicts import Verdict
from evenhand.core.wording import counted

UNTESTED = (
    "Audits may differ in their rows and size, so this picture tests no difference between them. "
    "Each has its own 5% risk of a false gap."
)
_LEFT_OUT = ("p-value", "Accuracy", "Failed")
_AUDITS_NAMED = 2
_OUTCOMES: dict[Verdict, str] = {
    "gap": "{} found a gap",
    "within_tolerance": "{} showed any gap to be within the tolerance",
    "inconclusive": "{} could not settle it",
    "not_measurable": "{} could measure nothing",
}


def lead(audits: Sequence[Results]) -> str:
    """Let each audit speak through its baseline, or its first method if it has none."""
    verdicts = Counter(audit.findings.first.verdict for audit in audits)
    parts = [text.format(verdicts[key]) for key, text in _OUTCOMES.items() if key in verdicts]
    opening = f"Of {counted(len(audits), 'audit')}, {'; '.join(parts)}."
    leads = {audit: headline(audit) for audit in audits}
    gaps = {
        audit: said.gap.size
        for audit, said in leads.items()
        if said.gap and said.verdict.kind == "gap"
    }
    if not gaps:
        return opening
    worst = max(gaps, key=gaps.__getitem__)
    which = "The largest found" if len(gaps) > 1 else "That gap"
    return (
        f"{opening} {which} is {in_100(gaps[worst])}, in “{worst.audit.spec.name}”. "
        f"{leads[worst].statement}"
    )


def details(searches: Mapping[Results, Search | None]) -> str:
    """Takes each audit, with its search for the best correction if it has had one."""
    audits = list(searches)
    proven = [
        f"In “{audit.audit.spec.name}” the search found a correction that {search.verdict} the gap."
        for audit, search in searches.items()
        if search and search.recommended
    ]
    helped = _what_helped(audits)
    was_tried = any(audit.findings.baseline and len(audit.findings.methods) > 1 for audit in audits)
    if was_tried and not (proven or helped):
        helped = ["No correction was shown to narrow a gap."]
    return " ".join([*_shown_by_versions(audits), *proven, *helped])


def table(audits: Sequence[Results]) -> Table:
    """Give a line for each audit and method, under what describes the audit."""
    lines, parts = [], []
    for audit in audits:
        for name, method in audit.findings.methods.items():
            line = method_line(audit, name) | {"Lean": lean_cell(audit.findings.tests_of(name))}
            if method.disqualified_by:
                line["Method"] = audit.title(name) + WARNED
            lines.append({key: cell for key, cell in line.items() if key not in _LEFT_OUT})
            parts.append(_describe(audit))
    rows = [list(line.values()) for line in lines]
    return measured_columns(Table(list(lines[0]), rows, terms=GAP_TERM, parts=parts))


def invariance_as_s_grows(audits: Sequence[Results]) -> Iterator[Figure]:
    """Yield a figure for each set of paired audits that share their data, Z and model, not S."""
    families: dict[tuple[str, str, str], dict[str, Results]] = {}
    for audit in sorted(audits, key=lambda audit: len(audit.audit.spec.s.columns)):
        if audit.findings.paired:
            key = audit.audit.dataset, audit.names.z, audit.answered_by
            families.setdefault(key, {}).setdefault(audit.names.s or "none", audit)
    for position, ((_, z_name, model), family) in enumerate(families.items()):
        if len(family) > 1:
            by_s = [(s_name, audit.findings) for s_name, audit in family.items()]
            yield Figure(
                f"invariance-{position}",
                f"Same answer whatever the {z_name}, as S grows",
                f"{GLOSSARY['Same answer']} Answers by {model}, with 95% intervals.",
                partial(figures.invariance_by_s, by_s, next(iter(family.values())).names),
            )


def _describe(results: Results) -> str:
    audit, names = results.audit, results.names
    groups = f"by swapping {names.z}" if results.findings.sequential else f"by {names.z}"
    if names.s:
        groups += f" within {names.s}"
    facts = [audit.spec.name, groups, results.answered_by, f"{audit.created:%Y-%m-%d}", audit.id]
    if audit.is_example:
        facts.append("fictional, model-written texts")
    return " · ".join(facts)


def _shown_by_versions(audits: Sequence[Results]) -> list[str]:
    """Comparing a text with itself can show a bias that the picture does not."""
    said = []
    for audit in audits:
        tests = audit.findings.main_tests
        if audit.findings.first.verdict == "gap" or not (tests and tests.show_bias):
            continue
        bias = f"the answer changes when a text is rewritten for another {audit.names.z}"
        if tests.lean and tests.lean.shown:
            bias = f"on the same text {lean_clause(tests.lean)}"
        said.append(f"In “{audit.audit.spec.name}” no gap was found, but {bias}.")
    if more := said[_AUDITS_NAMED:]:
        said[_AUDITS_NAMED:] = [f"There is such a bias in {counted(len(more), 'more audit')}."]
    return said


def _what_helped(audits: Sequence[Results]) -> list[str]:
    tried: dict[str, list[MethodFindings]] = {}
    for audit in audits:
        for name, method in audit.findings.methods.items():
            if audit.findings.baseline not in (None, name):
                tried.setdefault(audit.title(name), []).append(method)
    said = []
    for title, tries in sorted(tried.items(), key=lambda entry: -_credited(entry[1])):
        if helped := _credited(tries):
            audits_helped = f"{helped} of {len(tries)} audits" if tries[1:] else "the one audit"
            said.append(f"{title} was shown to narrow the gap in {audits_helped} that tried it.")
            if circular := sum(method.by_construction for method in tries):
                where = counted(circular, "audit")
                said.append(f"In {where} it cannot be judged, as its gap is zero by design.")
    return said


def _credited(tries: Sequence[MethodFindings]) -> int:
    return sum(method.is_credited for method in tries)
