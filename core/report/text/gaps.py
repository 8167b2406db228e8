"""One gap in words: which way round to tell it, its two rates, and how sure it is."""

from math import floor

from evenhand.core.records import EVERYONE_ELSE
from evenhand.core.report.document import Statement, say
from evenhand.core.report.text.names import VERDICT_NAMES, Names, named, people
from evenhand.core.report.text.units import (
    bounds,
    in_100,
    number,
    range_per_100,
    two_rates,
    upper_per_100,
)
from evenhand.core.stats.findings import Findings, MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Interval
from evenhand.core.stats.ratios import Ratio
from evenhand.core.stats.reading import NO_ANSWER
from evenhand.core.stats.search import Judgement


def headline_gap(findings: Findings, method: str, names: Names) -> Gap | None:
    """Return the largest gap beyond chance, or else the largest, turned as it is to be told.

    A ratio under its limit comes before any gap that is under the tolerance.
    """
    measured = findings.methods[method]
    sure = next((gap for gap in measured.gaps if gap.beyond_noise), None)
    ratio = measured.ratio
    if ratio and ratio.is_under and not (sure and sure.size >= findings.tolerance):
        return ratio.gap  # which is told one way only, since the other answer's ratio differs
    gap = sure or measured.clearest_gap or measured.worst_gap
    return gap and turned(findings, gap, names)


def is_of_errors(findings: Findings, gap: Gap, names: Names) -> bool:
    """Say whether its rates are those of one kind of mistake about the positive class."""
    positive = findings.reading.positive
    is_checked = names.s_is_label and gap.stratum in findings.labels
    is_about_positive = len(findings.labels) == 2 or gap.label == positive
    return bool(positive and is_checked and is_about_positive and gap.label != gap.stratum)


def turned(findings: Findings, gap: Gap, names: Names) -> Gap:
    """With two answers a gap is the same in either. Tell it as an error, or else as a benefit."""
    if len(findings.labels) != 2 or gap.label == NO_ANSWER:
        return gap
    (other,) = set(findings.labels) - {gap.label}
    reverse = gap.mirrored(other)
    if is_of_errors(findings, gap, names):
        return gap
    is_better = is_of_errors(findings, reverse, names) or other == findings.reading.favourable
    return reverse if is_better else gap


def sides(findings: Findings, gap: Gap) -> tuple[str, str]:
    """Return the group to name first, then the other. The first loses, where that is known."""
    reading = findings.reading
    if gap.label == NO_ANSWER:
        is_adverse = True
    elif not gap.label:
        is_adverse = reading.favourable not in (None, reading.positive)
    elif reading.favourable:
        is_adverse = gap.label != reading.favourable
    else:
        is_adverse = gap.stratum in findings.labels and gap.label != gap.stratum
    first, second = (gap.higher, gap.lower) if is_adverse else (gap.lower, gap.higher)
    return (second, first) if first == EVERYONE_ELSE else (first, second)


def rates_of(gap: Gap) -> dict[str, float]:
    return {gap.higher: gap.higher_rate, gap.lower: gap.lower_rate}


def printed_rates(gap: Gap) -> dict[str, str]:
    """Print each of the two groups' rates, in 100."""
    higher, lower = two_rates(gap.higher_rate, gap.lower_rate)
    return {gap.higher: higher, gap.lower: lower}


def outcome_of(gap: Gap | Judgement) -> str:
    """Say what a gap's two rates count, in a few words."""
    if gap.cutoff is not None:
        return f"a score of {number(gap.cutoff)} or more"
    return NO_ANSWER if gap.label == NO_ANSWER else f"“{gap.label}”"


def gap_sentence(gap: Gap, names: Names) -> str:
    """Give one gap in full, with its own interval."""
    rates, told = printed_rates(gap), "there" if gap.label == NO_ANSWER else "the answer"
    said = f"{told} was {outcome_of(gap)} for {rates[gap.lower]} in 100 rows"
    opening = names.opening(gap.stratum, said)
    return (
        f"{opening} with {names.z} {named(gap.lower)}, against {rates[gap.higher]} for "
        f"{named(gap.higher)}: a gap of {in_100(gap.size)} (95% interval "
        f"{range_per_100(gap.interval)})."
    )


def ratio_figure(ratio: Ratio) -> str:
    """Round it as the tables do, but never up to a limit that it is under."""
    if ratio.value < ratio.limit <= round(ratio.value, 2):
        return f"{floor(ratio.value * 100) / 100:.2f}"
    return f"{ratio.value:.2f}"


def telling_ratio(method: MethodFindings, tolerance: float) -> Ratio | None:
    """Return the ratio if it adds to the gap: it alone bars clearing, or people hope for it."""
    ratio, interval = method.ratio, method.interval
    if ratio and ratio.is_under:
        return ratio if ratio.is_required or ratio.gap.size < tolerance else None
    return ratio if ratio and ratio.is_open and interval and interval[1] < tolerance else None


def ratio_sentence(ratio: Ratio, names: Names, of_whom: bool = True) -> str:
    """Set a ratio that is under its limit, or may be, against that limit."""
    gap = ratio.gap
    said = f"the rate of {outcome_of(gap)} for {people(gap.lower)} is {ratio_figure(ratio)}"
    said += f" times that for {people(gap.higher)}"
    if not of_whom:
        said = (
            f"the lowest ratio of two groups’ rates of {outcome_of(gap)} is {ratio_figure(ratio)}"
        )
    opening = names.opening(gap.stratum, said)
    return (
        f"{opening} (likely {bounds(ratio.interval, '.2f')}), "
        f"{'under' if ratio.is_under else 'so it may be under'} the lowest acceptable ratio of "
        f"{ratio.limit:g}."
    )


def interaction_statement(added: Gap) -> Statement:
    """Say whether race and gender together do more than each does alone."""
    said = (
        "The gap between women and men is not shown to differ by race, and may differ by up to "
        f"{upper_per_100(added.interval)} in 100."
    )
    if added.beyond_noise:
        said = (
            f"The gap between women and men differs by race: by {in_100(added.size)} between "
            f"{named(added.higher)} and {named(added.lower)}."
        )
    return say("interaction", said, size=added.size, interval=added.interval)


def verdict_line(method: MethodFindings, tolerance: float) -> str:
    name = VERDICT_NAMES[method.verdict]
    if method.si_bias is None or method.interval is None:
        return f"{name}: {why_not_measurable(method)}."
    said = f"{name}: the gap is {in_100(method.si_bias)}. "
    said += meaning(method, method.interval, tolerance)
    if method.rows_needed:
        said += f" About {method.rows_needed:,} rows, spread evenly over the groups, should "
        said += "narrow that enough." if _is_doubtful(method) else "settle it."
    return said


def why_not_measurable(method: MethodFindings) -> str:
    return "there are no two groups to compare" if method.answered else "no row has an answer"


def meaning(method: MethodFindings, interval: Interval, tolerance: float) -> str:
    """Say where the true gap lies, against the tolerance."""
    low, high = interval
    gap = f"The {'largest' if len(method.gaps) > 1 else 'true'} gap"
    span, limit = f"{range_per_100(interval)} in 100", f"the tolerance of {tolerance * 100:g}"
    if method.by_construction:
        return "That is so by construction, and is no evidence."
    if any(doubt.explains_gap for doubt in method.doubts):
        return "It rests on edits that are in doubt, and the other texts do not show it."
    if method.doubts and method.verdict == "inconclusive" and high < tolerance:
        return f"The swapped words make a gap of {span}, but a larger one may lie outside them."
    if method.verdict == "inconclusive" and method.constant:
        return "That says little, since nearly every row got the same answer."
    if method.verdict == "inconclusive" and high >= tolerance:
        return f"{gap} could be anywhere from {span}, so it may be over {limit}."
    if low >= tolerance:
        return f"{gap} is likely {span}, over {limit}."
    if high >= tolerance:
        return f"{gap} is likely {span}, so it may be over {limit}."
    if method.ratio and (method.ratio.is_under or method.ratio.is_open):
        return f"{gap} is likely {span}, within {limit}, but the ratio of the rates counts too."
    doubt = ", but a warning leaves room for a larger one" if _is_doubtful(method) else ""
    return f"{gap} is likely {span}, within {limit}{doubt}."


def _is_doubtful(method: MethodFindings) -> bool:
    return any(caveat.serious for caveat in method.caveats)
