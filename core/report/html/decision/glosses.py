"""Plain words for the terms and signs that a page turns out to use."""

import re

from markupsafe import escape

from evenhand.core.methods.registry import METHODS
from evenhand.core.report.results import Results

_TERMS = {  # each under its name, with the pattern by which it is found
    "Gap": (r"\bgaps?\b", "The difference between two groups."),
    "Tolerance": ("tolerance", "The largest gap, in 100, that this audit was set to accept."),
    "Credited": (r"\b(be|no) credit", "Shown to help, by more than chance explains."),
    "Row": (r"\brows?\b", "One case put to the system."),
    "Call": (r"\bcalls?\b", "One request to the system, which costs time or money."),
    "Class": (r"\bclass(es)?\b", "A kind of case, named by its right answer."),
    "Lean": (r"\bleans?\b", "The system is surer of an answer for one group, on the same text."),
    "Swap test": (r"\bswap", "Each text is asked again with only the group changed."),
    "Rewrite": (r"\brewrit", "A copy of a text, altered to hide or change the person’s group."),
    "Interval": (r"\binterval", "The range in which the true figure is likely to lie."),
    "OOC": (r"\bOOC\b", "Out of context: a correction that rewrites a text before it is asked."),
    "FuRud": ("FuRud", "A rule, learned from known answers, that reweighs the system’s answers."),
}


def glosses(results: Results, wording: str) -> dict[str, str]:
    found = {
        term: meaning
        for term, (pattern, meaning) in _TERMS.items()
        if re.search(pattern, wording, re.IGNORECASE)
    }
    if "Gap" in found and not results.findings.has_groups:
        found["Gap"] = "The difference between two kinds of case."
    if results.names.methods_are_columns:
        return found
    # The longest first, so that "Balanced OOC" is not also taken for "OOC".
    for method in sorted(METHODS.values(), key=lambda one: -len(one.title)):
        if method.title in wording:
            if method.summary not in wording:
                found.setdefault(method.title, method.summary)
            wording = wording.replace(method.title, "")
    return found


def without_signs(page: str, results: Results) -> str:
    """Several columns are joined by "×", in their name and in each of their values."""
    names, findings = results.names, results.findings
    joints = dict.fromkeys((*findings.groups, *findings.strata), ", ")
    joints |= dict.fromkeys((names.z, names.s), " and ")
    for name in sorted((name for name in joints if " × " in name), key=len, reverse=True):
        page = page.replace(escape(name), escape(name.replace(" × ", joints[name])))
    return page
