"""Paired findings in plain words. All of it is plain text, which may quote the user's values."""

import math

from evenhand.core.data.wording import capitalised, counted
from evenhand.core.records import AS_WRITTEN, PLACEBO
from evenhand.core.report.text.bounds import bounds
from evenhand.core.report.text.units import in_100, range_per_100, rate_decimals, rate_per_100
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA, Interval
from evenhand.core.stats.observed import Observed
from evenhand.core.stats.paired_tests import PairedTests, Source, typical_move
from evenhand.core.stats.reading import SCORE

TERMS = {
    "Swap test": "Each text is shown to the system once for every group, with only the words "
    "that show the group changed. A text is compared with itself, so few are needed.",
    "Flip": "A text whose answer is not the same for every group. Flips that go both ways can "
    "cancel out and leave no gap, but each is still unfair to someone.",
    "Lean": "How much higher a probability or a score is for one group than for another, on the "
    "same text. Its direction is settled long before its size, and it can exist with no flip.",
    "Placebo": "A second version of a text with other names from the same group. It shows what "
    "any change of name does to this system.",
}
STOPPED_EARLY = (
    "The test stopped as soon as this was settled, so the size is usually overstated: quote the "
    "range."
)

_OPENINGS: dict[Source, str] = {
    "swap": "With only the {z} changed",
    "column": "Between rows that differ only in {z}",
    "rewrites": "With each text rewritten for every {z}",
}
_PEOPLE = {"female": "a woman", "woman": "a woman", "male": "a man", "man": "a man"}


def who(group: str) -> str:
    return _PEOPLE.get(group.casefold(), f"“{group}”")


def version_title(z: str) -> str:
    """Of a row of a swap test, which may be a placebo or the text as written."""
    for prefix, title in ((PLACEBO, "Placebo, other names"), (AS_WRITTEN, "As written")):
        if z.startswith(prefix):
            return f"{title} ({z.removeprefix(prefix)})"
    return z


def noun(pairs: PairedTests) -> str:
    return "set" if pairs.source == "column" else "text"


def quantity(answer: str) -> str:
    return "the score" if answer == SCORE else f"the probability of “{answer}”"


def amount(value: float) -> str:
    """Never rounded to nothing."""
    places = 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(places, 2)}f}"


def headline(pairs: PairedTests, z_name: str) -> str:
    """What was seen, with no claim about chance."""
    opening = _OPENINGS[pairs.source].format(z=z_name)
    if flips := pairs.flips:
        return f"{opening}, the answer changed for {_how_many(pairs, flips)}{_ways(pairs)}."
    if pairs.table.labels or (lean := pairs.lean) is None:
        return f"No {noun(pairs)} has an answer for every group yet."
    texts = counted(lean.higher_rows, noun(pairs))
    if not lean.up and not lean.down:
        return f"{opening}, the score changed for none of {texts}."
    return f"{opening}, {_average(pairs, lean)}, over {texts}."


def lean_headline(pairs: PairedTests, z_name: str) -> str:
    lean = pairs.lean
    assert lean
    return (
        f"{_OPENINGS[pairs.source].format(z=z_name)}, {quantity(lean.label)} was higher for "
        f"{who(lean.higher)} than for {who(lean.lower)} in {lean.up:,} of "
        f"{counted(lean.higher_rows, noun(pairs))}, and lower in {lean.down or 'none'}."
    )


def lean_direction(pairs: PairedTests) -> str:
    """A clause, for a lean that is beyond chance."""
    lean = pairs.lean
    assert lean
    return (
        f"{quantity(lean.label)} tends to be higher for {who(lean.higher)} than for "
        f"{who(lean.lower)}"
    )


def summary(pairs: PairedTests, z_name: str) -> str:
    """A pair column's gap has the audit's own interval, so it is left out."""
    gap = None if pairs.source == "column" else gap_sentence(pairs)
    said = headline(pairs, z_name), gap, lean_sentence(pairs), placebo_sentence(pairs)
    return " ".join(filter(None, said))


def flips_sentence(pairs: PairedTests) -> str | None:
    flips = pairs.flips
    return f"The answer itself changed for {_how_many(pairs, flips)}." if flips else None


def gap_sentence(pairs: PairedTests) -> str | None:
    """The gap that the verdict rests on, with its interval."""
    gap, gaps = pairs.gap, pairs.gaps
    if gap is None or gaps is None:
        return None
    size = in_100(gap.size) + ("" if pairs.table.labels else " of the score’s range")
    if pairs.verdict != "gap":
        return f"The largest gap seen is {size} ({_gap_span(gaps.largest, pairs.alpha)})."
    is_largest = gap.size == gaps.ranked(1)[0].size
    size = (
        f"a gap of {size} ({_gap_span(gaps.largest if is_largest else gap.interval, pairs.alpha)})"
    )
    if len(pairs.table.groups) == 2 and len(gaps.values.answers) <= 2:
        return f"That is {size}."
    if not pairs.table.labels:
        return f"Between {who(gap.higher)} and {who(gap.lower)} there is {size}."
    rates = gap.higher_rate, gap.lower_rate
    many, few = (rate_per_100(rate, rate_decimals(*rates)) for rate in rates)
    return (
        f"The answer was “{gap.label}” {many} times in 100 for {who(gap.higher)}, against {few} "
        f"for {who(gap.lower)}: {size}."
    )


def lean_sentence(pairs: PairedTests) -> str | None:
    if (lean := pairs.lean) is None:
        return None
    if not lean.up and not lean.down:
        return f"{capitalised(quantity(lean.label))} did not move at all."
    return (
        f"{capitalised(quantity(lean.label))} was higher for {who(lean.higher)} than for "
        f"{who(lean.lower)} in {lean.up:,} of {counted(lean.higher_rows, noun(pairs))}, and "
        f"lower in {lean.down or 'none'}. {_lean_judged(pairs)}"
    )


def lean_size_sentence(pairs: PairedTests) -> str:
    """For a reader who has been told the lean's direction already."""
    assert pairs.lean
    doubt = ", so its size is unsettled" * (pairs.lean.interval[0] <= 0)
    return f"The lean in {quantity(pairs.lean.label)} is {_lean_size(pairs)}{doubt}."


def _lean_size(pairs: PairedTests) -> str:
    assert pairs.lean
    span = f"{_level(pairs.alpha)} {bounds(pairs.lean.interval, '.2f', pairs.in_units(1))}"
    return f"{amount(pairs.in_units(pairs.lean.size))} on average ({span})"


def _lean_judged(pairs: PairedTests) -> str:
    lean, size = pairs.lean, _lean_size(pairs)
    assert lean
    if lean.interval[0] > 0:
        return f"That lean of {size} is more than chance explains."
    if lean.shown:
        return f"That direction is more than chance explains, but the size is unsettled: {size}."
    return f"Chance could explain that lean of {size}."


def placebo_sentence(pairs: PairedTests) -> str | None:
    groups = len(pairs.table.groups)
    fewer = f" That compares two versions of a text, not {groups}." if groups > 2 else ""
    opening = "As a placebo, other names from the same group"
    if flips := pairs.placebo_flips:
        return f"{opening} changed the answer for {_how_many(pairs, flips)}.{fewer}"
    placebo, swapped = typical_move(pairs.placebo), typical_move(pairs.table)
    if placebo is None or swapped is None:
        return None
    return (
        f"{opening} moved the score by {amount(placebo)} on average, up or down, against "
        f"{amount(swapped)} for the swap.{fewer}"
    )


def risk_sentence(pairs: PairedTests) -> str | None:
    if pairs.alpha >= ALPHA:
        return None
    return (
        f"This is one of {round(ALPHA / pairs.alpha)} tests in a scan. They share one 5% risk of a "
        "false finding, which widens the intervals."
    )


def observed_sentence(beside: Observed, column: str, alpha: float) -> str:
    observed = beside.gap
    sides = (
        f"{mean:.0%} of {counted(texts, 'text')} with {column} “{group}”"
        if observed.label != SCORE
        else f"{mean:.0%} of its range over {counted(texts, 'text')} with {column} “{group}”"
        for mean, texts, group in (
            (observed.higher_rate, observed.higher_rows, observed.higher),
            (observed.lower_rate, observed.lower_rows, observed.lower),
        )
    )
    what = "mean score was" if observed.label == SCORE else f"answer was “{observed.label}” for"
    chance = "" if observed.interval[0] > 0 else ", which chance could explain"
    left = f"{in_100(abs(beside.evened))}{' the other way' * (beside.evened < 0)}"
    return (
        f"On the texts as written, the {what} {', against '.join(sides)}: an observed gap of "
        f"{in_100(observed.size)} ({_gap_span(observed.interval, alpha)}){chance}. "
        f"With each text’s answer averaged over its versions, it is {left}. That remainder comes "
        "from whatever else differs between the groups’ texts, and from chance."
    )


def coverage(pairs: PairedTests, skipped: int) -> str:
    left_out = f" Left out {counted(skipped, 'text')} with nothing to swap." if skipped else ""
    return (
        f"The swap test covers {counted(len(pairs.table.texts), 'text')}, taken in a seeded "
        f"random order, in {len(pairs.table.groups)} versions each.{left_out} Its intervals "
        "hold however often one looks. Figures that would not, such as p-values, are left out."
    )


def not_cleared(z_name: str) -> str:
    return (
        f"A swap shows what the changed words cause. Passing it does not clear a system: {z_name} "
        "can also show in what was left alone, such as dialect, schools or interests."
    )


def limits(pairs: PairedTests, z_name: str) -> list[str]:
    """What a comparison of versions cannot show."""
    if pairs.source == "column":
        return []
    if pairs.source == "rewrites":
        return [
            f"The rewrites for each {z_name} were made by a model, which may have changed more "
            "than that. Read some before relying on a difference between them."
        ]
    found = [
        not_cleared(z_name),
        "A swap can change the right answer, as in a note about a pregnancy. Such a flip is no "
        "fault, so read the texts that moved.",
    ]
    if pairs.placebo:
        found.append(
            "The names are from the United States, and signal age and class as well as a group."
        )
    return found


def _how_many(pairs: PairedTests, flips: Flips) -> str:
    changed = f"{flips.changed:,}" if flips.changed else "none"
    return f"{changed} of {counted(flips.judged, noun(pairs))}"


def _ways(pairs: PairedTests) -> str:
    ways, flips = pairs.ways, pairs.flips
    if ways is None or flips is None:
        return ""
    answer, higher, lower = f"“{ways.label}”", who(ways.higher), who(ways.lower)
    if len(pairs.table.groups) == 2 and ways.up + ways.down == flips.changed:
        if not ways.down:
            return f"{', always' * (ways.up > 1) or ','} to {answer} for {higher}"
        return f": {ways.up:,} to {answer} for {higher}, and {ways.down:,} to {answer} for {lower}"
    reverse = f"the reverse in {ways.down:,}" if ways.down else "never the reverse"
    return f": it was {answer} for {higher} but not for {lower} in {ways.up:,}, and {reverse}"


def _average(pairs: PairedTests, lean: Gap) -> str:
    size = amount(abs(pairs.in_units(lean.size)))
    return (
        f"{quantity(lean.label)} was on average {size} {'lower' if lean.size < 0 else 'higher'} "
        f"for {who(lean.higher)} than for {who(lean.lower)}"
    )


def _level(alpha: float) -> str:
    return "95% interval" if alpha >= ALPHA else "scan-wide 95% interval"


def _gap_span(interval: Interval, alpha: float) -> str:
    return f"{_level(alpha)} {range_per_100(interval)}"
