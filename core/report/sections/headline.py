"""The first two lines of a result: what happens to whom and by how much, and how sure that is."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from evenhand.core.report.document import Badge, Statement, say
from evenhand.core.report.results import Results
from evenhand.core.report.text import gaps, sides
from evenhand.core.report.text.cells import verdict_badge
from evenhand.core.report.text.names import named, people
from evenhand.core.report.text.sides import Side
from evenhand.core.report.text.units import in_100, number, range_per_100, two_rates
from evenhand.core.report.text.versions import lean_clause
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.ratios import Ratio
from evenhand.core.stats.subgroups import Subgroup
from evenhand.core.wording import capitalised, counted, some

_NAMED = 3


@dataclass(frozen=True)
class Headline:
    method: str  # whose answers it is about
    verdict: Badge
    statement: Statement
    sureness: Statement
    gap: Gap | None = None  # the one that it gives, turned as it has it
    affected: str | None = None  # the group or class that it is about
    subgroup: Subgroup | None = None  # if `gap` is of one, and not of two of the audit's groups


def headline(results: Results, method: str | None = None) -> Headline:
    """Lead by default with the baseline, or else the first method that has been asked anything."""
    findings = results.findings
    in_turn = [method] if method else sorted(findings.methods, key=lambda n: n != findings.baseline)
    begun = (n for n in in_turn if findings.methods[n].answered or findings.methods[n].failed)
    if (method := next(begun, None)) is None:
        return _nothing(in_turn[0], "No rows have been answered yet.")
    if not findings.has_groups:
        return _of_classes(results, method)
    measured = findings.methods[method]
    if (gap := gaps.headline_gap(findings, method, results.names)) is None:
        why = gaps.why_not_measurable(measured)
        return _nothing(method, f"The audit cannot compare by {results.names.z}, as {why}.")
    if subgroup := None if measured.verdict == "within_tolerance" else measured.subgroup:
        gap = gaps.turned(findings, subgroup.gap, results.names)
        first, second = sides.of_subgroup(results, subgroup, gap)
    else:
        first, second = sides.of_gap(results, method, gap)
    rates = gaps.rates_of(gap)
    statement = say(
        "headline",
        _sentence(results, method, gap, first, second),
        groups=(first.group, second.group),
        alike=(first.members, second.members),
        rates=(rates[first.group], rates[second.group]),
        stratum=gap.stratum,
        label=gap.label,
    )
    is_of_two = not subgroup and len(first.members) == len(second.members) == 1
    sureness = _sureness(results, measured, gap, is_of_two)
    verdict, affected = verdict_badge(measured.verdict), first.group if gap.size else None
    return Headline(method, verdict, statement, sureness, gap, affected, subgroup)


def other_gaps(results: Results, lead: Headline) -> Iterator[Statement]:
    """Yield what the headline's one gap would hide of the others, and of the system's quality."""
    names, gap = results.names, lead.gap
    measured = results.findings.methods[lead.method]
    if lead.subgroup and (largest := measured.worst_gap):
        yield say(
            "subgroup",
            "Half of the rows picked that group, and the other half measured it. The verdict rests "
            f"on the largest gap between any two combinations, {in_100(largest.size)}, which "
            "is likely overstated for being the largest.",
            columns=lead.subgroup.columns,
            largest=largest.size,
        )
    elif gap and (largest := measured.worst_gap) and largest.size > gap.size + 1e-9:
        between = f"{people(largest.lower)} and {people(largest.higher)}"
        where = f"{between} {names.among(largest.stratum)}".strip()
        chance = "" if largest.beyond_noise else ", but that one could be chance"
        yield say(
            "larger_gap",
            f"A larger gap was seen, of {in_100(largest.size)} between {where}{chance}.",
            size=largest.size,
        )
    if gap and measured.verdict == "gap":
        sizes = {
            name: stratum.worst_gap.size
            for name, stratum in measured.strata.items()
            if stratum.interval[0] > 0 and name != gap.stratum
        }
        if sizes:
            places = (f"{named(name)} ({in_100(size)})" for name, size in sizes.items())
            said = f"Another gap shows {names.where(some(places, len(sizes), _NAMED))}."
            yield say("other_strata", said, sizes=sizes)
    tolerance = results.findings.tolerance
    is_over = measured.interval and measured.interval[0] >= tolerance
    if is_over and (ratio := gaps.telling_ratio(measured, tolerance)):  # or the lead has it
        said = gaps.ratio_sentence(ratio, names, of_whom=False)
        yield say("ratio", said, value=ratio.value, interval=ratio.interval)
    added = results.findings.interaction if lead.method == results.first_method else None
    if added and measured.verdict == "gap":
        yield gaps.interaction_statement(added)
    if is_mostly_wrong(measured.accuracy):
        said = f"In all, only {in_100(measured.accuracy or 0)} answers are right."
        yield say("mostly_wrong", said, accuracy=measured.accuracy)
    elif gap and names.s_is_label and _are_both_mostly_wrong(results, gap):
        said = f"In both groups, most cases of “{gap.stratum}” got a wrong answer."
        yield say("both_mostly_wrong", said, stratum=gap.stratum)


def hints_of_a_gap(results: Results, lead: Headline) -> Iterator[Statement]:
    """Yield the signs of a gap that a headline without one must not bury."""
    methods = results.findings.methods
    if methods[lead.method].verdict == "gap":
        return
    p_value = methods[lead.method].p_value
    if p_value is not None and p_value <= ALPHA * results.findings.risk.of_gap:
        said = "A second test, which shuffles the groups, does hint at a gap."
        yield say("shuffle_hints", said, p_value=p_value)
    with_gaps = [name for name, method in methods.items() if method.verdict == "gap"]
    if firm := [name for name in with_gaps if not methods[name].gap_could_be_luck]:
        titles = some(map(results.title, firm), len(firm), _NAMED)
        yield say("gap_elsewhere", f"A gap was found with {titles}.", methods=firm)
    if slight := [name for name in with_gaps if name not in firm]:
        titles = some(map(results.title, slight), len(slight), _NAMED)
        said = f"A gap shows with {titles}, but among {len(methods)} methods that could be luck."
        yield say("gap_by_luck", said, methods=slight)


def is_mostly_wrong(accuracy: float | None) -> bool:
    return accuracy is not None and accuracy < 0.5


def _are_both_mostly_wrong(results: Results, gap: Gap) -> bool:
    if gap.label == gap.stratum:
        return gap.higher_rate < 0.5
    return gap.stratum in results.findings.labels and gap.lower_rate > 0.5


def _nothing(method: str, why: str) -> Headline:
    sureness = say("sureness", "No gap was measured, so nothing is settled.")
    return Headline(method, verdict_badge("not_measurable"), say("headline", why), sureness)


def _sentence(results: Results, method: str, gap: Gap, first: Side, second: Side) -> str:
    findings, names = results.findings, results.names
    measured = findings.methods[method]
    is_plain = len(findings.methods) == 1 or (
        method == findings.baseline and not names.methods_are_columns
    )
    setting = [
        "" if is_plain else f"in the answers of “{results.title(method)}”",
        f"with only the {names.z} changed" if findings.sequential else "",
    ]
    tell = _who_is_wronged if gaps.is_of_errors(findings, gap, names) else _who_gets
    if not gap.size:
        said = f"no gap by {names.z} was seen in {_evidence(results, measured)}"
    elif measured.verdict == "within_tolerance":
        largest = tell(results, gap, first, second, True)
        said = f"any gap by {names.z} is small. At its largest, {largest}"
    else:
        said = tell(results, gap, first, second, measured.verdict == "gap")
        if (ratio := gaps.telling_ratio(measured, findings.tolerance)) and _is_under(ratio, gap):
            said += f", a ratio of {gaps.ratio_figure(ratio)}"
    if measured.doubts and measured.verdict != "gap":
        said += ", but the swap is in doubt"
    return f"{capitalised(', '.join(filter(None, (*setting, said))))}."


def _is_under(ratio: Ratio, gap: Gap) -> bool:
    fields = attrgetter("stratum", "label", "higher", "lower")
    return ratio.is_under and fields(ratio.gap) == fields(gap)


def _who_is_wronged(results: Results, gap: Gap, first: Side, second: Side, is_sure: bool) -> str:
    reading = results.findings.reading
    error = "missed"
    if gap.label == reading.positive:
        verb = "given" if gap.label == reading.favourable else "flagged as"
        error = f"wrongly {verb} “{gap.label}”"
    return (
        f"cases that are truly “{gap.stratum}” {'are' if is_sure else 'may be'} {error} "
        f"{'more' if first.group == gap.higher else 'less'} often for {first.name}: {first.rate} "
        f"in 100{'' if is_sure else ' so far'}, against {second.rate} for {second.name}"
    )


def _who_gets(results: Results, gap: Gap, first: Side, second: Side, is_sure: bool) -> str:
    findings, names = results.findings, results.names
    is_more, get = first.group == gap.higher, "get" if first.is_plural else "gets"
    who = ", ".join(filter(None, (names.among(gap.stratum), first.subject)))
    who += f" {get}" if is_sure else " may get"
    against = f"{'' if is_sure else ' so far'}, against {second.rate} for {second.name}"
    answer = gaps.outcome_of(gap)
    if gap.cutoff is not None:
        answer = f"a score of {number(gap.cutoff)} (or higher)"
    elif gap.label == findings.reading.favourable:
        answer = f"the favourable answer, {answer},"
    elif gap.label == gap.stratum and names.s_is_label:
        answer = "that answer"
    return f"{who} {answer} {'more' if is_more else 'less'} often: {first.rate} in 100{against}"


def _sureness(results: Results, measured: MethodFindings, gap: Gap, is_of_two: bool) -> Statement:
    assert measured.interval, "it has a gap"
    size = in_100(gap.size)
    opening = {
        "gap": f"That gap of {size} is more than chance explains.",
        "inconclusive": f"That gap of {size} could be chance: {_evidence(results, measured)} "
        "cannot settle it.",
    }.get(measured.verdict, f"That is a gap of {size}.")
    tolerance = results.findings.tolerance
    if measured.verdict == "inconclusive" and measured.interval[1] < tolerance:
        opening = f"That gap of {size} could be chance."
    if any(doubt.explains_gap for doubt in measured.doubts):
        opening = f"That difference of {size} is not called a gap."
    if measured.verdict == "inconclusive" and measured.subgroup:
        opening = f"That gap of {size} is a strong lead, but the verdict is not settled."
    said = gaps.meaning(measured, measured.interval, tolerance)
    if (ratio := gaps.telling_ratio(measured, tolerance)) and measured.interval[0] < tolerance:
        said += f" {gaps.ratio_sentence(ratio, results.names, is_of_two)}"
    said = f"{opening} {said}" if gap.size else said
    lean = measured.paired_tests.lean if measured.paired_tests else None
    if lean and lean.shown and measured.verdict != "gap":
        said += f" But it is beyond chance that {lean_clause(lean)}."
    return say("sureness", said, size=gap.size, interval=measured.interval)


def _evidence(results: Results, measured: MethodFindings) -> str:
    if results.findings.sequential and measured.paired_tests:
        return counted(measured.paired_tests.texts, "text")
    if count := results.sample.people:
        return f"{counted(measured.answered)} from {count:,} people"
    return counted(measured.answered)


def _of_classes(results: Results, method: str) -> Headline:
    """With no groups, what can differ is how well each class is recognised."""
    classes = results.classes(method)
    if len(classes) < 2:
        return _nothing(method, "No groups were chosen, and no two classes can be compared.")
    worst, best = classes[0], classes[-1]
    rates = worst.right.value, best.right.value
    size, is_sure = rates[1] - rates[0], worst.right.high < best.right.low
    low, high = two_rates(*rates)
    said = f"Every class was recognised equally often: {low} in 100."
    sureness = (
        f"From its {counted(worst.rows)}, “{worst.name}” is likely to be recognised "
        f"{range_per_100(worst.right.interval)} times in 100."
    )
    if size:
        verb, so_far = ("are", "") if is_sure else ("may be", " so far")
        said = (
            f"Cases of “{worst.name}” {verb} recognised less often: {low} in 100{so_far}, against "
            f"{high} for “{best.name}”."
        )
        chance = "is more than chance explains" if is_sure else "could be chance"
        sureness = f"That gap of {in_100(size)} {chance}. {sureness}"
    return Headline(
        method,
        Badge("gap", "Uneven accuracy") if is_sure else verdict_badge("inconclusive"),
        say("headline", said, classes=(worst.name, best.name), rates=rates),
        say("sureness", sureness, size=size, interval=worst.right.interval),
        affected=worst.name if size else None,
    )
