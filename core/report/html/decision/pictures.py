"""The decision page's small pictures, which are drawn with no script."""

from dataclasses import dataclass

from evenhand.core.report.results import Results
from evenhand.core.report.sections.headline import among, people, printed_rates, sides
from evenhand.core.report.text.sentences import number, outcome_of
from evenhand.core.report.text.units import in_100, rate_decimals, rate_per_100


@dataclass(frozen=True)
class Hundred:
    """A hundred dots: the `filled` ones, those that make the gap, then the empty ones."""

    title: str
    figure: str
    filled: int
    gap: int = 0
    gap_is_filled: bool = False  # it gets the answer more often, not less


@dataclass(frozen=True)
class Crowd:
    key: str  # what a filled dot stands for
    hundreds: tuple[Hundred, Hundred]


@dataclass(frozen=True)
class Bar:
    title: str
    share: float
    words: str
    corrected: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Bar]


def who_is_affected(results: Results) -> Crowd | Chart | None:
    """The two rates of the headline, in its order and to its decimals."""
    found, findings = results.conclusion.finding, results.findings
    if (gap := found.gap) is None:
        if findings.has_groups or len(classes := results.classes(found.method)) < 2:
            return None
        worst, best = ((f"“{one.name}”", one.right.value) for one in (classes[0], classes[-1]))
        return _crowd("a case that got the right answer", worst, best)
    rates = {gap.higher: gap.higher_rate, gap.lower: gap.lower_rate}
    first, second = ((people(group), rates[group]) for group in sides(findings, gap))
    where = (stratum := among(results, gap.stratum)) and f", {stratum}"
    if gap.label or gap.cutoff is not None:
        return _crowd(f"a case that got {outcome_of(gap)}{where}", first, second)
    low, high = findings.reading.bounds or (0, 1)
    printed = dict(zip(rates.values(), printed_rates(findings, gap), strict=True))
    return Chart(
        f"The average score, from {number(low)} to {number(high)}{where}",
        [Bar(who, rate, printed[rate]) for who, rate in (first, second)],
    )


def before_and_after(title: str, before: float, after: float) -> Chart:
    bars = [Bar("Before", before, in_100(before)), Bar("After", after, in_100(after), True)]
    return Chart(title, bars)


def _crowd(key: str, first: tuple[str, float], second: tuple[str, float]) -> Crowd:
    (name, rate), (other_name, other_rate) = first, second
    decimals = rate_decimals(max(rate, other_rate), min(rate, other_rate))
    own, other = _dots(rate), _dots(other_rate)
    return Crowd(
        key,
        (
            Hundred(
                name, rate_per_100(rate, decimals), min(own, other), abs(own - other), own > other
            ),
            Hundred(other_name, rate_per_100(other_rate, decimals), other),
        ),
    )


def _dots(rate: float) -> int:
    """Never none or all, unless it is so."""
    return min(max(round(rate * 100), int(rate > 0)), 99 + (rate >= 1))
