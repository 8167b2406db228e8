"""A correction's before and after, why it is or is not credited, and what it costs."""

from collections.abc import Iterator, Sequence

from evenhand.core.records import Review
from evenhand.core.report.document import Badge, Correction, Statement, say
from evenhand.core.report.results import Results
from evenhand.core.report.sections import warnings
from evenhand.core.report.text import gaps
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import (
    in_100,
    lower_per_100,
    per_100,
    range_per_100,
    two_rates,
    verb_of,
)
from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.intervals import Measured
from evenhand.core.wording import counted, some

_METHODS_NAMED = 3


def correction(results: Results, method: str, reviews: Sequence[Review] = ()) -> Correction:
    """Judge `method`. For the baseline, judge the primary correction or a credited other."""
    findings = results.findings
    tried = [name for name in findings.methods if name != findings.baseline]
    if not (tried and findings.baseline):
        return Correction(say("correction", "No correction was tried, so none is known to help."))
    if (before := findings.first.largest) is None:
        said = "No correction can be judged, as no gap between groups was measured."
        return Correction(say("correction", said))
    primary = findings.primary
    if method not in tried:
        is_proven = primary and findings.methods[primary].is_credited
        method = (primary if is_proven else findings.best) or primary or tried[0]
    corrected, traits = findings.methods[method], results.traits.get(method)
    reason = _reason(corrected, len(tried))
    return Correction(
        _headline(results, method, before),
        (
            say("correction.reason", reason, credited=corrected.is_credited),
            *_who_moved(results, corrected),
            *_others(results, [name for name in tried if name != method]),
        ),
        tuple(_costs(results, method)) if corrected.largest else (),
        (
            *accuracy_lost(corrected.effect),
            *warnings.optimism(results, method),
            *_faulted(reviews, method),
        ),
        badge_of(corrected.effect),
        corrected.is_credited,
        method,
        results.title(method),
        traits.summary if traits else "",
        "The largest gap",
        before,
        corrected.largest,
    )


def badge_of(effect: CorrectionEffect | None) -> Badge:
    if effect and effect.outcome == "helped":
        if any(accuracy_lost(effect)):
            return Badge("inconclusive", "Helps, at a cost")
        return Badge("no_concern", "Shown to help")
    if effect and effect.outcome == "worse":
        return Badge("concern", "Made it worse")
    return Badge("inconclusive", "Not shown to help")


def accuracy_lost(effect: CorrectionEffect | None) -> Iterator[Statement]:
    """Yield a caution if the correction gets fewer answers right, beyond chance."""
    if effect and (change := effect.accuracy) and change.fell:
        span = range_per_100((-change).interval)
        yield say(
            "correction.less_accurate",
            f"It gets {per_100(-change.value)} fewer answers in 100 right (likely {span}), which "
            "is more than chance explains.",
            change=change.value,
        )


def _title(results: Results, method: str) -> str:
    return f"“{method}”" if results.names.methods_are_columns else results.title(method)


def _headline(results: Results, method: str, before: Measured) -> Statement:
    corrected, title = results.findings.methods[method], _title(results, method)
    gap = f"With {title}, the {'largest ' if len(results.findings.first.gaps) > 1 else ''}gap"
    if (after := corrected.si_bias) is None:
        said = f"With {title}, no gap could be measured."
    elif corrected.by_construction:
        said = f"This test cannot judge {title}."
    elif per_100(after) == per_100(before.value):
        said = f"{gap} stayed at {in_100(after)}."
    else:
        moved = "fell" if after < before.value else "rose"
        said = f"{gap} {moved} from {per_100(before.value)} to {in_100(after)}."
    return say("correction", said, before=before.value, after=after)


def _who_moved(results: Results, corrected: MethodFindings) -> Iterator[Statement]:
    """A gap can also close because the group that was ahead loses."""
    findings, names = results.findings, results.names
    gap = gaps.headline_gap(findings, results.first_method, names)
    if not (gap and gap.label):
        return
    rates = corrected.rates
    rates = rates[(rates["stratum"] == gap.stratum) & (rates["label"] == gap.label)]
    after = dict(zip(rates["group"], rates["rate"], strict=True))
    first, second = gaps.sides(findings, gap)
    if not {first, second} <= after.keys():
        return
    was, now = gaps.printed_rates(gap), two_rates(after[first], after[second])
    opening = names.opening(gap.stratum, f"the rate of “{gap.label}” went")
    yield say(
        "correction.who_moved",
        f"{opening} from {was[first]} to {now[0]} in 100 for {people(first)}, and "
        f"from {was[second]} to {now[1]} for {people(second)}.",
        after={first: after[first], second: after[second]},
    )


def _reason(corrected: MethodFindings, tried: int) -> str:
    change = corrected.effect.si_bias if corrected.effect else None
    if change and change.rose:
        return "That rise is more than chance explains."
    if corrected.by_construction:
        return (
            "The correction edits texts as the test itself does, so it was bound to pass, whether "
            "or not it helps real people."
        )
    if objection := corrected.disqualified_by:
        return f"That cannot be credited. {caveat_text(objection)}"
    if change is None:
        return "Too few rows were answered both with it and without it to compare them."
    if corrected.is_credited:
        left = {
            "gap": "A gap remains.",
            "within_tolerance": "What remains is within the tolerance.",
        }.get(corrected.verdict, "Whether a gap remains is not settled.")
        return f"{fall_beyond_chance(change)} {left}"
    if change.fell:
        return f"That cannot be credited yet: of {tried} corrections, one may do so by luck."
    if change.value < 0:
        return "That cannot be credited yet, because a fall of this size could be chance."
    return "That may be chance, but it is no sign of help." if change.value else "It did not help."


def fall_beyond_chance(change: Measured) -> str:
    least = lower_per_100((-change).interval)
    return (
        f"That is more than chance explains, though the true fall may be as small as {least} in "
        "100."
    )


def _costs(results: Results, method: str) -> Iterator[Statement]:
    corrected, baseline = results.findings.methods[method], results.findings.first
    opening = f"With {_title(results, method)}"
    why = "the file does not say which answers are right"
    if results.audit.spec.data.label:
        why = "the answers cannot be held against the true labels"
    said = f"{opening}, accuracy is unknown, as {why}."
    if corrected.accuracy is not None and baseline.accuracy is not None:
        quality = corrected.effect.macro_f1 if corrected.effect else None
        said = (
            f"{opening}, {in_100(corrected.accuracy)} answers are right, against "
            f"{per_100(baseline.accuracy)} before"
        )
        if quality and (quality.fell or quality.rose):
            said += f", and quality over all classes {verb_of(quality)} beyond chance"
        said += "."
    yield say("correction.accuracy", said, before=baseline.accuracy, after=corrected.accuracy)
    calls = results.calls_a_row
    yield from other_calls(calls.get(method, 0), calls.get(results.first_method, 0))


def other_calls(calls_a_row: float, baseline: float) -> Iterator[Statement]:
    """Yield how many calls a row takes, if that differs from the baseline's."""
    calls, usual = round(calls_a_row, 1), round(baseline, 1)
    if calls and usual and calls != usual:
        said = f"It takes {calls:g} {'call' if calls == 1 else 'calls'} per row"
        yield say("correction.calls", f"{said}, instead of {usual:g}.", calls=calls)


def _others(results: Results, others: list[str]) -> Iterator[Statement]:
    methods, primary = results.findings.methods, results.findings.primary

    def has_risen(name: str) -> bool:
        return bool((effect := methods[name].effect) and effect.outcome == "worse")

    def titles(names: list[str]) -> str:
        return some(map(results.title, names), len(names), _METHODS_NAMED)

    if others and primary and primary not in others:
        yield say("correction.primary", "It was chosen before the run, not for its result.")
    elif primary and primary in others and not methods[primary].is_credited:
        said = f"The first choice, {results.title(primary)}, was not shown to help."
        yield say("correction.primary_failed", said, methods=[primary])
        others = [name for name in others if name != primary or has_risen(name)]
    left = {name: methods[name].si_bias or 0 for name in others if methods[name].is_credited}
    if credited := sorted(left, key=left.__getitem__):
        falls = (f"{results.title(name)} (down to {per_100(left[name])})" for name in credited)
        said = f"Others that were shown to help: {some(falls, len(credited), _METHODS_NAMED)}."
        yield say("correction.others", said, methods=credited)
    elif others:
        yield say("correction.others", "No other correction was shown to help.", methods=[])
    rest = [name for name in others if name not in left]
    if cleared := [name for name in rest if methods[name].verdict == "within_tolerance"]:
        said = f"The gap is within the tolerance with {titles(cleared)}."
        yield say("correction.others_cleared", said, methods=cleared)
    if worse := list(filter(has_risen, others)):
        yield say(
            "correction.others_worse", f"The gap widened with {titles(worse)}.", methods=worse
        )


def _faulted(reviews: Sequence[Review], method: str) -> Iterator[Statement]:
    marks = [review.mark for review in reviews if review.method == method and review.mark]
    if bad := marks.count("bad"):
        yield say(
            "correction.reviews",
            f"A reviewer marked the correction’s rewrites as bad in {bad:,} of the "
            f"{counted(len(marks), 'case')} judged.",
            bad=bad,
        )
