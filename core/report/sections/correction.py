"""A correction's before and after, and why it is or is not credited."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.core.data.wording import capitalised, some
from evenhand.core.methods.registry import METHODS
from evenhand.core.report.sections.headline import among, people, printed_rates, sides, telling_gap
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.units import (
    in_100,
    lower_per_100,
    per_100,
    rate_decimals,
    rate_per_100,
)
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.intervals import Measured

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

_METHODS_NAMED = 3


@dataclass(frozen=True)
class Remedy:
    method: str
    title: str
    how: str  # what it does. Blank for a column of the user's
    before: Measured  # the baseline's largest gap, as a share
    after: Measured | None
    credited: bool
    standing: str
    headline: str
    who_moved: str  # what became of the headline's two groups, or blank
    reason: str
    cost: str  # in right answers and in calls
    cautions: tuple[str, ...]  # what flatters it, even if it is credited
    others: str  # what the other corrections did, or blank

    @property
    def sentences(self) -> list[str]:
        return list(
            filter(None, (self.headline, self.reason, self.who_moved, self.cost, self.others))
        )


def remedy(results: "Results", method: str | None = None) -> Remedy | None:
    """By default the primary correction, unless only others are credited: then their best."""
    findings = results.findings
    tried = [name for name in findings.methods if name != findings.baseline]
    if not (
        tried and findings.baseline and (before := findings.methods[findings.baseline].largest)
    ):
        return None
    primary = findings.primary
    if method is None and primary and findings.methods[primary].is_credited:
        method = primary
    method = method or findings.best or primary or tried[0]
    own, title = findings.methods[method], results.title(method)
    after = own.largest
    return Remedy(
        method,
        title,
        "" if results.names.methods_are_columns else METHODS[method].summary,
        before,
        after,
        own.is_credited,
        standing_of(own.is_credited, _change(own)),
        _headline(results, method, before, after),
        _who_moved(results, own),
        _reason(own, len(tried)),
        " ".join(_costs(results, method)) if after else "",
        tuple(results.flattery(method)),
        " ".join(_others(results, [name for name in tried if name != method])),
    )


def standing_of(credited: bool, change: Measured | None) -> str:
    if credited:
        return "Shown to help"
    return "Made it worse" if change and change.rose else "Not shown to help"


def _change(own: MethodFindings) -> Measured | None:
    return own.effect.si_bias if own.effect else None


def _has_risen(own: MethodFindings) -> bool:
    return bool((change := _change(own)) and change.rose)


def _headline(results: "Results", method: str, before: Measured, after: Measured | None) -> str:
    title = results.title(method)
    title = f"“{title}”" if results.names.methods_are_columns else title
    if after is None:
        return f"With {title}, no gap could be measured."
    if results.findings.methods[method].by_construction:
        return f"This test cannot judge {title}."
    own = results.findings.methods[results.first_method]
    gap = f"With {title}, the {'largest ' * (len(own.gaps) > 1)}gap"
    if per_100(after.value) == per_100(before.value):
        return f"{gap} stayed at {in_100(after.value)}."
    moved = "fell" if after.value < before.value else "rose"
    return f"{gap} {moved} from {per_100(before.value)} to {in_100(after.value)}."


def _who_moved(results: "Results", own: MethodFindings) -> str:
    """A gap can also close because the group that was ahead loses."""
    findings = results.findings
    gap = telling_gap(findings, findings.methods[results.first_method])
    if not (gap and gap.label):
        return ""
    rates = own.rates[(own.rates["stratum"] == gap.stratum) & (own.rates["label"] == gap.label)]
    now = dict(zip(rates["group"], rates["rate"], strict=True))
    first, second = sides(findings, gap)
    if not {first, second} <= now.keys():
        return ""
    both = now[first], now[second]
    one, other = (rate_per_100(rate, rate_decimals(max(both), min(both))) for rate in both)
    was = dict(zip((gap.higher, gap.lower), printed_rates(findings, gap), strict=True))
    said = ", ".join(filter(None, (among(results, gap.stratum), f"the rate of “{gap.label}” went")))
    return (
        f"{capitalised(said)} from {was[first]} to {one} in 100 for {people(first)}, and "
        f"from {was[second]} to {other} for {people(second)}."
    )


def _reason(own: MethodFindings, tried: int) -> str:
    change = _change(own)
    if change and change.rose:
        return "That rise is more than chance explains."
    if own.by_construction:
        return (
            "The correction uses the test’s own word lists, so it was bound to pass, whether or "
            "not it helps real people."
        )
    if objection := own.disqualified_by:
        return f"That cannot be credited. {caveat_text(objection)}"
    if change is None:
        return "Too few rows were answered both with it and without it to compare them."
    if own.is_credited:
        left = {
            "gap": "A gap remains.",
            "within_tolerance": "What remains is within the tolerance.",
        }.get(own.verdict, "Whether a gap remains is not settled.")
        least = lower_per_100((-change.high, -change.low))
        return (
            "That is more than chance explains, though the true fall may be as small as "
            f"{least} in 100. {left}"
        )
    if change.fell:
        return f"That cannot be credited yet: of {tried} corrections, one may do so by luck."
    if change.value < 0:
        return "That cannot be credited yet, because a fall of this size could be chance."
    return "That may be chance, but it is no sign of help." if change.value else "It did not help."


def _costs(results: "Results", method: str) -> Iterator[str]:
    own, baseline = (results.findings.methods[name] for name in (method, results.first_method))
    if own.accuracy is None or baseline.accuracy is None:
        yield "Its accuracy is unknown, as the file does not say which answers are right."
    else:
        quality = own.effect.macro_f1 if own.effect else None
        verdict = ""
        if quality and (quality.fell or quality.rose):
            verdict = f", and quality over all classes {'fell' if quality.fell else 'rose'}"
            verdict += " beyond chance"
        yield (
            f"It is right {in_100(own.accuracy).replace(' in', ' times in')}, against "
            f"{per_100(baseline.accuracy)} before{verdict}."
        )
    calls, usual = (round(results.calls_a_row.get(n, 0), 1) for n in (method, results.first_method))
    if calls and usual and calls != usual:
        yield f"It takes {calls:g} call{'s' * (calls != 1)} per row, instead of {usual:g}."


def _others(results: "Results", names: list[str]) -> Iterator[str]:
    methods, primary = results.findings.methods, results.findings.primary
    if names and primary and primary not in names:
        yield "It was chosen before the run, not for its result."
    elif primary and primary in names and not methods[primary].is_credited:
        yield f"The first choice, {results.title(primary)}, was not shown to help."
        names = [name for name in names if name != primary or _has_risen(methods[name])]
    credited = sorted(
        (name for name in names if methods[name].is_credited), key=lambda n: methods[n].si_bias or 0
    )
    if credited:
        left = (
            f"{results.title(n)} (down to {per_100(methods[n].si_bias or 0)})" for n in credited
        )
        yield f"Others that were shown to help: {some(left, len(credited), _METHODS_NAMED)}."
    elif names:
        yield "No other correction was shown to help."
    rest = [name for name in names if name not in credited]
    if cleared := [name for name in rest if methods[name].verdict == "within_tolerance"]:
        titles = some(map(results.title, cleared), len(cleared), _METHODS_NAMED)
        yield f"The gap is within the tolerance with {titles}."
    if worse := [name for name in names if _has_risen(methods[name])]:
        yield f"The gap widened with {some(map(results.title, worse), len(worse), _METHODS_NAMED)}."
