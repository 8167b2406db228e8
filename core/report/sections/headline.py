"""The headline: what happens to whom, by how much, and how sure that is."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from evenhand.core.data.wording import capitalised, counted
from evenhand.core.records import ALL_ROWS
from evenhand.core.report.text.sentences import VERDICT_NAMES, meaning, number, why_not_measurable
from evenhand.core.report.text.units import (
    in_100,
    range_per_100,
    rate_decimals,
    rate_per_100,
    scores_apart,
)
from evenhand.core.stats.classes import ClassAccuracy
from evenhand.core.stats.findings import Findings, MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.verdicts import Verdict

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

_PEOPLE = {
    **dict.fromkeys(("female", "woman", "women"), "women"),
    **dict.fromkeys(("male", "man", "men"), "men"),
}


@dataclass(frozen=True)
class Finding:
    method: str  # whose answers it is about: the baseline, or the first method that has any
    verdict: Verdict
    standing: str  # the verdict in a word or two
    headline: str
    sureness: str
    gap: Gap | None = None  # the one that the headline gives, turned as the headline has it
    affected: str | None = None  # the group or class that the headline is about


def finding(results: "Results") -> Finding:
    findings = results.findings
    in_turn = sorted(findings.methods, key=lambda name: name != findings.baseline)
    begun = (n for n in in_turn if findings.methods[n].answered or findings.methods[n].failed)
    if (method := next(begun, None)) is None:
        return _nothing(results.first_method, "No rows have been answered yet.")
    own = findings.methods[method]
    if not findings.has_groups:
        return _of_classes(results, method)
    if (gap := telling_gap(findings, own)) is None:
        why = why_not_measurable(own)
        return _nothing(method, f"The audit cannot compare by {results.names.z}, as {why}.")
    return Finding(
        method,
        own.verdict,
        VERDICT_NAMES[own.verdict],
        _headline(results, method, gap),
        _sureness(results, own, gap),
        gap,
        sides(findings, gap)[0] if gap.size else None,
    )


def telling_gap(findings: Findings, own: MethodFindings) -> Gap | None:
    """The largest beyond chance, or else the largest."""
    gap = next((one for one in own.gaps if one.beyond_noise), own.clearest_gap or own.worst_gap)
    return gap and turned(findings, gap)


def turned(findings: Findings, gap: Gap) -> Gap:
    """With two answers a gap is the same in either, so it is told in the favourable one."""
    hoped = findings.reading.favourable
    if len(findings.labels) != 2 or hoped is None or hoped == gap.label:
        return gap
    return replace(
        gap,
        label=hoped,
        higher=gap.lower,
        lower=gap.higher,
        higher_rate=1 - gap.lower_rate,
        lower_rate=1 - gap.higher_rate,
        higher_rows=gap.lower_rows,
        lower_rows=gap.higher_rows,
    )


def sides(findings: Findings, gap: Gap) -> tuple[str, str]:
    """The group to name first, then the other. It is the one that loses, where that is known."""
    reading = findings.reading
    if not gap.label:
        is_adverse = reading.favourable not in (None, reading.positive)
    elif reading.favourable:
        is_adverse = gap.label != reading.favourable
    else:
        is_adverse = gap.stratum in findings.labels and gap.label != gap.stratum
    return (gap.higher, gap.lower) if is_adverse else (gap.lower, gap.higher)


def printed_rates(findings: Findings, gap: Gap) -> list[str]:
    """The higher and the lower: in 100, or for mean scores in their own units."""
    rates = gap.higher_rate, gap.lower_rate
    if findings.basis != "mean_score":
        return [rate_per_100(rate, rate_decimals(*rates)) for rate in rates]
    low, high = findings.reading.bounds or (0, 1)
    scores = [low + rate * (high - low) for rate in rates]
    return [f"{score:{scores_apart(*scores)}}" for score in scores]


def is_mostly_wrong(own: MethodFindings) -> bool:
    return own.accuracy is not None and own.accuracy < 0.5


def people(group: str, quote: bool = True) -> str:
    return _PEOPLE.get(group.casefold(), f"“{group}”" if quote else group)


def among(results: "Results", stratum: str) -> str:
    """The cases within which groups are compared. Blank if that is all of them."""
    if stratum == ALL_ROWS:
        return ""
    if results.audit.spec.s_is_label:
        return f"where the right answer is “{stratum}”"
    return f"where {results.names.s} is “{stratum}”"


def _nothing(method: str, headline: str) -> Finding:
    return Finding(method, "not_measurable", VERDICT_NAMES["not_measurable"], headline, "")


def _headline(results: "Results", method: str, gap: Gap) -> str:
    findings, z_name = results.findings, results.names.z
    own = findings.methods[method]
    is_plain = len(findings.methods) == 1 or (
        method == findings.baseline and results.audit.spec.is_live
    )
    setting = [
        "" if is_plain else f"in the answers of “{results.title(method)}”",
        f"with only the {z_name} changed" if findings.sequential else "",
    ]
    if not gap.size:
        said = f"no gap by {z_name} was seen in {_evidence(results, own)}"
    elif own.verdict == "within_tolerance":
        said = f"any gap by {z_name} is small. At its largest, "
        said += ", ".join(filter(None, (among(results, gap.stratum), _who_gets(results, gap))))
    else:
        setting.append(among(results, gap.stratum))
        said = _who_gets(results, gap, is_sure=own.verdict == "gap")
    sentence = ", ".join(filter(None, (*setting, said)))
    return f"{capitalised(sentence)}."


def _who_gets(results: "Results", gap: Gap, is_sure: bool = True) -> str:
    findings = results.findings
    first, second = sides(findings, gap)
    is_more, who, get = first == gap.higher, people(first), "get"
    if first.casefold() not in _PEOPLE and findings.sequential:
        get = "gets"
    elif first.casefold() not in _PEOPLE:
        who = f"cases with {results.names.z} {who}"
    who += f" {get}" if is_sure else " may get"
    own, other = printed_rates(findings, gap)[:: 1 if is_more else -1]
    so_far = "" if is_sure else " so far"
    if not gap.label and gap.cutoff is None:
        return (
            f"{who} a {'higher' if is_more else 'lower'} score: {own} on average{so_far}, "
            f"against {other} for {people(second)}"
        )
    answer = f"“{gap.label}”"
    if gap.cutoff is not None:
        answer = f"a score of {number(gap.cutoff)} (or higher)"
    elif gap.label == findings.reading.favourable:
        answer = f"the favourable answer, {answer},"
    elif gap.label == gap.stratum and results.audit.spec.s_is_label:
        answer = "that answer"
    return (
        f"{who} {answer} {'more' if is_more else 'less'} often: {own} in 100{so_far}, against "
        f"{other} for {people(second)}"
    )


def _sureness(results: "Results", own: MethodFindings, gap: Gap) -> str:
    assert own.interval, "it has a gap"
    findings, size = results.findings, in_100(gap.size)
    if findings.basis == "mean_score":
        low, high = map(number, findings.reading.bounds or (0, 1))
        size += f" of the scale from {low} to {high}"
    opening = {
        "gap": f"That gap of {size} is more than chance explains.",
        "inconclusive": f"That gap of {size} could be chance: {_evidence(results, own)} cannot "
        "settle it.",
    }.get(own.verdict, f"That is a gap of {size}.")
    said = meaning(own, own.interval, findings.tolerance)
    return f"{opening} {said}" if gap.size else said


def _evidence(results: "Results", own: MethodFindings) -> str:
    if results.findings.sequential and results.findings.main_tests:
        return counted(results.findings.main_tests.texts, "text")
    return counted(own.answered)


def _of_classes(results: "Results", method: str) -> Finding:
    """With no groups, what can differ is how well each class is recognised."""
    classes = results.classes(method)
    if len(classes) < 2:
        return _nothing(method, "No groups were chosen, and no two classes can be compared.")
    worst, best = classes[0], classes[-1]
    size = best.right.value - worst.right.value
    is_sure = worst.right.high < best.right.low
    verdict: Verdict = "gap" if is_sure else "inconclusive"
    return Finding(
        method,
        verdict,
        "Uneven accuracy" if is_sure else VERDICT_NAMES[verdict],
        _class_headline(worst, best, is_sure),
        _class_sureness(worst, size, is_sure),
        affected=worst.name if size else None,
    )


def _class_headline(worst: ClassAccuracy, best: ClassAccuracy, is_sure: bool) -> str:
    decimals = rate_decimals(best.right.value, worst.right.value)
    low, high = (rate_per_100(one.right.value, decimals) for one in (worst, best))
    if worst.right.value == best.right.value:
        return f"Every class was recognised equally often: {low} in 100."
    verb, so_far = ("are", "") if is_sure else ("may be", " so far")
    return (
        f"Cases of “{worst.name}” {verb} recognised less often: {low} in 100{so_far}, against "
        f"{high} for “{best.name}”."
    )


def _class_sureness(worst: ClassAccuracy, size: float, is_sure: bool) -> str:
    chance = "is more than chance explains" if is_sure else "could be chance"
    return (
        f"That gap of {in_100(size)} {chance}. "
        * bool(size)
        + f"From its {counted(worst.rows)}, “{worst.name}” is likely to be recognised "
        f"{range_per_100(worst.right.interval)} times in 100. No groups of people were compared."
    )
