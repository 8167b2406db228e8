"""Several audits side by side, in a sentence and a table."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.report.charts.grid import WARNED
from evenhand.core.report.results import Results
from evenhand.core.report.text.sentences import VERDICT_NAMES
from evenhand.core.report.text.tables import figure, lean_cell, measured_columns
from evenhand.core.stats.findings import Verdict

UNTESTED = (
    "Audits may differ in their rows, strata and size, so the heatmap tests no difference between "
    "them. Each verdict has its own 5% risk of a false gap."
)


def method_columns(audits: Sequence[Results]) -> list[str]:
    """Titles, so that a file's column never shares a place with our method of the same name."""
    ours_first = sorted(audits, key=lambda audit: audit.names.methods_are_columns)
    return list(dict.fromkeys(a.title(name) for a in ours_first for name in a.findings.methods))


def lead(audits: Sequence[Results]) -> str:
    """Each audit speaks through its baseline, or its first method if it has none."""
    verdicts = Counter(audit.findings.methods[audit.first_method].verdict for audit in audits)
    said: dict[Verdict, str] = {
        "gap": "a gap was found in {}",
        "within_tolerance": "any gap is within the tolerance in {}",
        "inconclusive": "the evidence is inconclusive in {}",
        "not_measurable": "nothing could be measured in {}",
    }
    parts = [text.format(verdicts[key]) for key, text in said.items() if key in verdicts]
    opening = (
        f"Of {counted(len(audits), 'audit')}, each judged by its baseline, {'; '.join(parts)}."
    )
    return " ".join([opening, *_shown_by_pairs(audits), *_what_helped(audits)])


def table(audits: Sequence[Results]) -> pd.DataFrame:
    """A line for each audit and method, indexed by what describes the audit."""
    lines = [
        {
            "Audit": _describe(audit),
            "Method": audit.title(name) + (WARNED if own.disqualified_by else ""),
            "Verdict": VERDICT_NAMES[own.verdict],
            "SI-bias (95% interval)": figure(own.si_bias, own.interval),
            "Noise floor": figure(own.noise_floor),
            "CI probability": figure(own.ci_probability, own.ci_probability_interval),
            "Lean": lean_cell(audit.pairs_of(name)),
            "Macro-F1": figure(own.macro_f1, own.macro_f1_interval),
            "Answered": f"{own.answered:,}",
        }
        for audit in audits
        for name, own in audit.findings.methods.items()
    ]
    return measured_columns(pd.DataFrame(lines).set_index("Audit"))


def _describe(results: Results) -> str:
    audit, names = results.audit, results.names
    groups = f"by {'swapping ' * bool(audit.spec.swap)}{names.z}" + (
        f" within {names.s}" if names.s else ""
    )
    facts = [audit.spec.name, groups, results.answered_by, f"{audit.created:%Y-%m-%d}", audit.id]
    return " · ".join(facts + ["fictional, model-written texts"] * audit.is_example)


def _shown_by_pairs(audits: Sequence[Results]) -> list[str]:
    others = [one for one in audits if one.findings.methods[one.first_method].verdict != "gap"]
    count = sum(bool(one.main_pairs and one.main_pairs.show_bias) for one in others)
    where = f"In {count} with no gap found"
    return [f"{where}, comparing each text with itself shows a bias all the same."] * bool(count)


def _what_helped(audits: Sequence[Results]) -> list[str]:
    tried: Counter[str] = Counter()
    helped: Counter[str] = Counter()
    for audit in audits:
        for name, own in audit.findings.methods.items():
            if (versus := own.versus_baseline) and versus.si_bias:
                tried[audit.title(name)] += 1
                helped[audit.title(name)] += own.is_credited
    if not tried:
        return []
    return [
        f"{title} narrowed the gap in {count} of {counted(tried[title], 'audit')} that tried it."
        for title, count in (+helped).most_common()
    ] or ["No other method was shown to narrow a gap."]
