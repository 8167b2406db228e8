"""The paragraph that opens the findings: the verdict, and what helped at what cost."""

from collections.abc import Iterator, Mapping, Sequence

from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.sentences import (
    VERDICT_NAMES,
    Names,
    gap_sentence,
    interval_words,
    meaning,
    number,
    why_not_measurable,
)
from evenhand.core.stats.findings import Findings, Gap, MethodFindings
from evenhand.core.stats.intervals import ALPHA


def lead_paragraph(
    findings: Findings, names: Names, calls_per_row: Mapping[str, float], paired: Sequence[str] = ()
) -> str:
    """The verdict on the baseline, who is affected and by how much, and what helped.

    `paired` is what its pairs show, which in a swap test is the verdict itself.
    """
    if not any(method.answered or method.failed for method in findings.methods.values()):
        return "No rows have been answered yet."
    name = _subject(findings)
    method = findings.methods[name]
    # A reader who may have had ratings in mind must learn otherwise before the verdict.
    sentences = [caveat_text(one) for one in method.warnings if one.kind == "unordered"]
    sentences += paired
    if not (paired and findings.sequential):
        sentences += _verdict(findings, name, names)
    if method.verdict != "gap" and method.p_value is not None and method.p_value <= ALPHA:
        sentences.append("Shuffling the groups seldom gives a gap this large, which hints at one.")
    doubts = [caveat_text(one) for one in method.warnings if one.serious or one.kind == "swapped"]
    sentences += [doubt for doubt in doubts if doubt not in sentences][:2]
    if method.si_bias is None and method.accuracy is not None:
        sentences.append(f"Accuracy is {method.accuracy:.1%}.")
    if method.verdict != "gap":
        sentences += _gaps_elsewhere(findings, names)
    if name == findings.baseline:
        sentences += _what_helped(findings, name, names, calls_per_row)
    return " ".join(sentences)


def _verdict(findings: Findings, name: str, names: Names) -> Iterator[str]:
    method = findings.methods[name]
    yield _headline(findings, name, names)
    if method.clearest_gap:
        yield gap_sentence(method.clearest_gap, names.z, names.s, findings.reading.bounds)
    if method.interval and method.si_bias is not None:
        if method.clearest_gap != method.worst_gap or not method.clearest_gap:
            yield (
                f"The largest gap seen is {method.si_bias * 100:.1f} percentage points "
                f"({interval_words(method.interval, '.1f', 100)}){_where(method.worst_gap)}."
            )
        yield meaning(method, method.interval, findings.tolerance)


def _where(gap: Gap | None) -> str:
    if gap is None or gap.label:
        return ""
    if gap.cutoff is None:
        return ", in the mean score as a share of its range"
    return f", at the cut-off {number(gap.cutoff)}"


def _subject(findings: Findings) -> str:
    """The baseline, or the first method that has anything to show."""
    names = sorted(findings.methods, key=lambda name: name != findings.baseline)
    return next(n for n in names if findings.methods[n].answered or findings.methods[n].failed)


def _headline(findings: Findings, name: str, names: Names) -> str:
    method, z_name = findings.methods[name], names.z
    if not findings.has_groups:
        return f"{names.method(name)}: no groups were chosen, so no gap can be measured."
    verdict = {
        "gap": f"answers differ by {z_name}",
        "within_tolerance": f"any gap by {z_name} is within the tolerance",
        "inconclusive": f"the audit cannot tell whether answers differ by {z_name}",
        "not_measurable": f"no gap by {z_name} can be measured, as {why_not_measurable(method)}",
    }[method.verdict]
    return f"{names.method(name)}: {verdict}."


def _gaps_elsewhere(findings: Findings, names: Names) -> list[str]:
    gaps = {names.method(m): own for m, own in findings.methods.items() if own.verdict == "gap"}
    sentences = []
    if firm := [title for title, own in gaps.items() if not own.gap_could_be_luck]:
        sentences.append(f"A gap was found with {', '.join(firm)}.")
    if slight := [title for title, own in gaps.items() if own.gap_could_be_luck]:
        sentences.append(
            f"A gap shows with {', '.join(slight)}, but among {len(findings.methods)} methods "
            "that could be luck."
        )
    return sentences


def _what_helped(
    findings: Findings, baseline: str, names: Names, calls: Mapping[str, float]
) -> list[str]:
    changes = {
        name: method.versus_baseline.si_bias
        for name, method in findings.methods.items()
        if method.versus_baseline and method.versus_baseline.si_bias
    }
    if not changes:
        return []
    sentences = []
    if best := findings.best:
        low, high = changes[best].interval
        sentences += [
            f"{names.method(best)} helped{' most' if len(changes) > 1 else ''}: it narrowed the "
            f"largest gap by {-changes[best].value * 100:.1f} points "
            f"({interval_words((-high, -low), '.1f', 100)}), and its own verdict is "
            f"“{VERDICT_NAMES[findings.methods[best].verdict].lower()}”.",
            *_cost(findings.methods[best], calls.get(best), calls.get(baseline)),
        ]
    elif fell := [name for name, change in changes.items() if change.fell]:
        name = min(
            fell, key=lambda n: (bool(findings.methods[n].disqualified_by), changes[n].value)
        )
        objection = findings.methods[name].disqualified_by
        reason = (
            caveat_text(objection)
            if objection
            else "With several methods tried, that could be luck."
        )
        sentences.append(f"{names.method(name)} shows a smaller gap, but is not credited. {reason}")
    else:
        sentences.append("No other method was shown to narrow the gap on these rows.")
    if worse := [names.method(name) for name, change in changes.items() if change.rose]:
        sentences.append(f"The gap was wider with {', '.join(worse)}.")
    if findings.primary and len(changes) > 1:
        sentences.append(f"The primary correction was {names.method(findings.primary)}.")
    return sentences


def _cost(method: MethodFindings, calls: float | None, baseline_calls: float | None) -> list[str]:
    sentences = []
    if f1 := method.versus_baseline and method.versus_baseline.macro_f1:
        noise = "" if f1.fell or f1.rose else ", which noise could explain"
        sentences.append(
            f"Macro-F1 changed by {f1.value:+.3f} ({interval_words(f1.interval, '+.3f')}){noise}."
        )
    elif method.macro_f1 is not None:
        sentences.append("Its cost in quality was not tested.")
    else:
        sentences.append("Its cost in quality is unknown, as no label checks the answers.")
    if calls:
        against = f", against {round(baseline_calls, 1):g}" if baseline_calls else ""
        noun = "call" if round(calls, 1) == 1 else "calls"
        sentences.append(f"It takes {round(calls, 1):g} model {noun} a row{against}.")
    return sentences
