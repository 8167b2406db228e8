"""Several audits side by side, in a sentence and a table."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.report.charts.grid import WARNED
from evenhand.core.report.results import Results
from evenhand.core.report.text.tables import lean_cell, measured_columns, method_line
from evenhand.core.report.text.units import in_100
from evenhand.core.report.text.versions import lean_direction
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.verdicts import Verdict

UNTESTED = (
    "Audits may differ in their rows and size, so this picture tests no difference between them. "
    "Each has its own 5% risk of a false gap."
)
AS_IT_IS = "System as it is"
_AUDITS_NAMED = 2
_OUTCOMES: dict[Verdict, str] = {
    "gap": "{} found a gap",
    "within_tolerance": "{} showed any gap to be within the tolerance",
    "inconclusive": "{} could not settle it",
    "not_measurable": "{} could measure nothing",
}


def column_of(audit: Results, method: str) -> str:
    """Baselines share one. A file's column never shares with our method of the same name."""
    return AS_IT_IS if method == audit.findings.baseline else audit.title(method)


def method_columns(audits: Sequence[Results]) -> list[str]:
    ours_first = sorted(audits, key=lambda audit: audit.names.methods_are_columns)
    columns = dict.fromkeys(column_of(a, name) for a in ours_first for name in a.findings.methods)
    return sorted(columns, key=lambda column: column != AS_IT_IS)


def lead(audits: Sequence[Results]) -> str:
    """Each audit speaks through its baseline, or its first method if it has none."""
    verdicts = Counter(audit.findings.methods[audit.first_method].verdict for audit in audits)
    parts = [text.format(verdicts[key]) for key, text in _OUTCOMES.items() if key in verdicts]
    opening = f"Of {counted(len(audits), 'audit')}, {'; '.join(parts)}."
    gaps = {
        audit: found.gap.size
        for audit in audits
        if (found := audit.conclusion.finding).verdict == "gap" and found.gap
    }
    if not gaps:
        return opening
    worst = max(gaps, key=gaps.__getitem__)
    which = "The largest found" if len(gaps) > 1 else "That gap"
    return (
        f"{opening} {which} is {in_100(gaps[worst])}, in “{worst.audit.spec.name}”. "
        f"{worst.conclusion.finding.headline}"
    )


def details(audits: Sequence[Results]) -> str:
    return " ".join([*_shown_by_pairs(audits), *_what_helped(audits)])


def table(audits: Sequence[Results]) -> pd.DataFrame:
    """A line for each audit and method, indexed by what describes the audit."""
    lines = [
        method_line(audit, name)
        | {
            "Audit": _describe(audit),
            "Method": audit.title(name) + WARNED * bool(own.disqualified_by),
            "Lean": lean_cell(audit.findings.tests_of(name)),
        }
        for audit in audits
        for name, own in audit.findings.methods.items()
    ]
    shown = pd.DataFrame(lines).set_index("Audit").drop(columns=["p-value", "Accuracy", "Failed"])
    return measured_columns(shown)


def _describe(results: Results) -> str:
    audit, names = results.audit, results.names
    groups = f"by {'swapping ' * bool(audit.spec.swap)}{names.z}" + (
        f" within {names.s}" if names.s else ""
    )
    facts = [audit.spec.name, groups, results.answered_by, f"{audit.created:%Y-%m-%d}", audit.id]
    return " · ".join(facts + ["fictional, model-written texts"] * audit.is_example)


def _shown_by_pairs(audits: Sequence[Results]) -> list[str]:
    """Comparing a text with itself can show a bias that the picture does not."""
    said = []
    for one in audits:
        pairs, verdict = one.findings.main_tests, one.findings.methods[one.first_method].verdict
        if verdict == "gap" or not (pairs and pairs.show_bias):
            continue
        bias = f"the answer changes when a text is rewritten for another {one.names.z}"
        if pairs.lean and pairs.lean.shown:
            bias = f"on the same text {lean_direction(pairs)}"
        said.append(f"In “{one.audit.spec.name}” no gap was found, but {bias}.")
    if more := said[_AUDITS_NAMED:]:
        said[_AUDITS_NAMED:] = [f"There is such a bias in {counted(len(more), 'more audit')}."]
    return said


def _what_helped(audits: Sequence[Results]) -> list[str]:
    tried: dict[str, list[MethodFindings]] = {}
    for audit in audits:
        for name, own in audit.findings.methods.items():
            if audit.findings.baseline not in (None, name):
                tried.setdefault(audit.title(name), []).append(own)
    said = []
    for title, tries in sorted(tried.items(), key=lambda entry: -_credited(entry[1])):
        if helped := _credited(tries):
            said.append(
                f"{title} was shown to narrow the gap in {helped} of "
                f"{counted(len(tries), 'audit')} that tried it."
            )
            if circular := sum(own.by_construction for own in tries):
                said.append(f"In {circular} it cannot be judged, as its gap is zero by design.")
    return said or ["No correction was shown to narrow a gap."] * bool(tried)


def _credited(tries: Sequence[MethodFindings]) -> int:
    return sum(own.is_credited for own in tries)
