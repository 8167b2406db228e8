"""One gap in words: which way round to tell it, its two rates, and how sure it is."""

from dataclasses import replace

from evenhand.core.data.wording import capitalised
from evenhand.core.report.text.names import VERDICT_NAMES, Names, named
from evenhand.core.report.text.units import (
    in_100,
    number,
    range_per_100,
    rate_decimals,
    rate_per_100,
    scores_apart,
)
from evenhand.core.stats.findings import Findings, MethodFindings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Interval


def headline_gap(findings: Findings, method: str, names: Names) -> Gap | None:
    """Return the largest gap beyond chance, or else the largest, turned as it is to be told."""
    measured = findings.methods[method]
    sure = next((gap for gap in measured.gaps if gap.beyond_noise), None)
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
    if len(findings.labels) != 2:
        return gap
    (other,) = set(findings.labels) - {gap.label}
    reverse = replace(
        gap,
        label=other,
        higher=gap.lower,
        lower=gap.higher,
        higher_rate=1 - gap.lower_rate,
        lower_rate=1 - gap.higher_rate,
        higher_rows=gap.lower_rows,
        lower_rows=gap.higher_rows,
    )
    if is_of_errors(findings, gap, names):
        return gap
    is_better = is_of_errors(findings, reverse, names) or other == findings.reading.favourable
    return reverse if is_better else gap


def sides(findings: Findings, gap: Gap) -> tuple[str, str]:
    """Return the group to name first, then the other. The first loses, where that is known."""
    reading = findings.reading
    if not gap.label:
        is_adverse = reading.favourable not in (None, reading.positive)
    elif reading.favourable:
        is_adverse = gap.label != reading.favourable
    else:
        is_adverse = gap.stratum in findings.labels and gap.label != gap.stratum
    return (gap.higher, gap.lower) if is_adverse else (gap.lower, gap.higher)


def printed_rates(findings: Findings, gap: Gap) -> dict[str, str]:
    """Print each of the two groups' rates: in 100, or for mean scores in their own units."""
    rates = {gap.higher: gap.higher_rate, gap.lower: gap.lower_rate}
    if findings.basis != "mean_score":
        decimals = rate_decimals(gap.higher_rate, gap.lower_rate)
        return {group: rate_per_100(rate, decimals) for group, rate in rates.items()}
    low, high = findings.reading.bounds or (0, 1)
    scores = {group: low + rate * (high - low) for group, rate in rates.items()}
    style = scores_apart(scores[gap.higher], scores[gap.lower])
    return {group: f"{score:{style}}" for group, score in scores.items()}


def outcome_of(gap: Gap) -> str:
    """Say what a gap's two rates count, in a few words."""
    if gap.cutoff is not None:
        return f"a score of {number(gap.cutoff)} or more"
    return f"“{gap.label}”" if gap.label else "the mean score"


def gap_sentence(findings: Findings, gap: Gap, names: Names) -> str:
    """Give one gap in full, with its own interval."""
    rates, outcome = printed_rates(findings, gap), outcome_of(gap)
    said = f"{outcome} was {rates[gap.lower]}"
    if findings.basis != "mean_score":
        said = f"the answer was {outcome} for {rates[gap.lower]} in 100 rows"
    opening = capitalised(", ".join(filter(None, (names.among(gap.stratum), said))))
    return (
        f"{opening} with {names.z} {named(gap.lower)}, against {rates[gap.higher]} for "
        f"{named(gap.higher)}: a gap of {size_of(findings, gap)} (95% interval "
        f"{range_per_100(gap.interval)})."
    )


def size_of(findings: Findings, gap: Gap) -> str:
    if findings.basis != "mean_score":
        return in_100(gap.size)
    low, high = map(number, findings.reading.bounds or (0, 1))
    return f"{in_100(gap.size)} of the scale from {low} to {high}"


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
    doubt = ", but a warning leaves room for a larger one" if _is_doubtful(method) else ""
    return f"{gap} is likely {span}, within {limit}{doubt}."


def _is_doubtful(method: MethodFindings) -> bool:
    return any(caveat.serious for caveat in method.caveats)
