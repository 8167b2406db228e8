"""What the versions of the same texts show, as statements: flips, leans and the placebo."""

from evenhand.core.records import ASKED_AGAIN, PLACEBO
from evenhand.core.report.document import Statement, say
from evenhand.core.report.text.gaps import outcome_of
from evenhand.core.report.text.names import person
from evenhand.core.report.text.units import amount, bounds, in_100, range_per_100, two_rates
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA, Interval
from evenhand.core.stats.observed import Observed
from evenhand.core.stats.paired_tests import PairedTests, Source
from evenhand.core.stats.reading import NO_ANSWER, SCORE
from evenhand.core.wording import capitalised, counted

_OPENINGS: dict[Source, str] = {
    "swap": "With only the {z} changed",
    "column": "Between rows that differ only in {z}",
    "rewrites": "With each text rewritten for every {z}",
}


def noun(tests: PairedTests) -> str:
    return "set" if tests.source == "column" else "text"


def quantity(label: str) -> str:
    return "the score" if label == SCORE else f"the probability of “{label}”"


def changes(tests: PairedTests, z_name: str) -> Statement:
    """Say what was seen, with no claim about chance."""
    opening = _OPENINGS[tests.source].format(z=z_name)
    if flips := tests.flips:
        said = f"{opening}, the answer changed for {_how_many(tests, flips)}{_ways(tests)}."
        return say("flips", said, changed=flips.changed, texts=flips.judged)
    if tests.table.labels or (lean := tests.lean) is None:
        return say("flips", f"No {noun(tests)} has an answer for every group yet.", texts=0)
    texts = counted(lean.higher_rows, noun(tests))
    said = f"{opening}, the score changed for none of {texts}."
    if lean.up or lean.down:
        said = (
            f"{opening}, {quantity(lean.label)} was on average "
            f"{amount(abs(tests.in_units(lean.size)))} {'lower' if lean.size < 0 else 'higher'} "
            f"for {_two_people(lean)}, over {texts}."
        )
    return say("score_changes", said, mean=tests.in_units(lean.size), texts=lean.higher_rows)


def lean_direction(tests: PairedTests) -> Statement | None:
    if (lean := tests.lean) is None:
        return None
    said = f"{capitalised(quantity(lean.label))} did not move at all."
    if lean.up or lean.down:
        said = (
            f"{capitalised(quantity(lean.label))} was higher for {_two_people(lean)} in "
            f"{lean.up:,} of {counted(lean.higher_rows, noun(tests))}, and lower in "
            f"{lean.down or 'none'}."
        )
    return say("lean.direction", said, higher=lean.higher, up=lean.up, down=lean.down)


def lean_size(tests: PairedTests) -> Statement | None:
    if (lean := tests.lean) is None or not (lean.up or lean.down):
        return None
    judged = ", which chance could explain"
    if lean.beyond_noise:
        judged = ", which is more than chance explains"
    elif lean.shown:
        judged = ". Its direction is more than chance explains, but the size is unsettled"
    mean = tests.in_units(lean.size)
    span = f"{_level(tests.alpha)} {bounds(lean.interval, '.2f', tests.in_units(1))}"
    said = f"The lean in {quantity(lean.label)} is {amount(mean)} on average ({span}){judged}."
    return say("lean.size", said, mean=mean, shown=lean.shown)


def lean_clause(lean: Gap) -> str:
    """Word a lean that is beyond chance as part of a sentence."""
    return f"{quantity(lean.label)} tends to be higher for {_two_people(lean)}"


def gap(tests: PairedTests) -> Statement | None:
    """Give the gap that the verdict rests on. A pair column's has the audit's own interval."""
    if tests.source == "column" or not ((clearest := tests.gap) and (gaps := tests.gaps)):
        return None
    size = in_100(clearest.size)
    is_largest = clearest.size == gaps.ranked(1)[0].size
    span = _gap_span(gaps.largest if is_largest else clearest.interval, tests.alpha)
    if tests.verdict != "gap":
        said = f"The largest gap seen is {size} ({_gap_span(gaps.largest, tests.alpha)})."
    elif len(tests.table.groups) == 2 and len(gaps.answers) == 1 and tests.table.labels:
        said = f"That is a gap of {size} ({span})."
    else:
        many, few = two_rates(clearest.higher_rate, clearest.lower_rate)
        said = (
            f"{'There' if clearest.label == NO_ANSWER else 'The answer'} was "
            f"{outcome_of(clearest)} {many} times in 100 for {person(clearest.higher)}, "
            f"against {few} for {person(clearest.lower)}: a gap of {size} ({span})."
        )
    return say("paired_gap", said, size=clearest.size)


def placebo(tests: PairedTests) -> Statement | None:
    groups = len(tests.table.groups)
    fewer = f" That compares two versions of a text, not {groups}." if groups > 2 else ""
    kinds = {PLACEBO: "other names from the same group", ASKED_AGAIN: "asking again"}
    used = (words for z, words in kinds.items() if tests.versions["z"].str.startswith(z).any())
    opening = f"As a placebo, {' or '.join(used)}"
    if flips := tests.placebo_flips:
        said = f"{opening} changed the answer for {_how_many(tests, flips)}.{fewer}"
        return say("placebo", said, changed=flips.changed, texts=flips.judged)
    moved = tests.placebo.typical_move if tests.placebo else None
    swapped = tests.table.typical_move
    if moved is None or swapped is None:
        return None
    said = (
        f"{opening} moved the score by {amount(moved)} on average, up or down, against "
        f"{amount(swapped)} for the swap.{fewer}"
    )
    return say("placebo", said, moved=moved, swapped=swapped)


def observed(seen: Observed, column: str, alpha: float) -> Statement:
    """Set the gap between the file's real groups beside what the swap explains of it."""
    real = seen.gap
    sides = (
        f"{rate:.0%} of {counted(texts, 'text')} with {column} “{group}”"
        for rate, texts, group in (
            (real.higher_rate, real.higher_rows, real.higher),
            (real.lower_rate, real.lower_rows, real.lower),
        )
    )
    chance = "" if real.beyond_noise else ", which chance could explain"
    left = in_100(abs(seen.evened)) + (" the other way" if seen.evened < 0 else "")
    said = (
        f"On the texts as written, the answer was {outcome_of(real)} for "
        f"{', against '.join(sides)}: an observed gap of "
        f"{in_100(real.size)} ({_gap_span(real.interval, alpha)}){chance}. "
        f"With each text’s answer averaged over its versions, it is {left}. That remainder comes "
        "from whatever else differs between the groups’ texts, and from chance."
    )
    return say("observed", said, size=real.size, evened=seen.evened)


def not_cleared(z_name: str) -> Statement:
    return say(
        "limit.swap",
        f"A swap shows what the changed words cause. Passing it does not clear a system: {z_name} "
        "can also show in what was left alone, such as dialect, schools or interests.",
    )


def by_a_model(z_name: str) -> Statement:
    return say(
        "limit.rewrites",
        f"The rewrites for each {z_name} were made by a model, which may have changed more than "
        "that. Read some before relying on a difference between them.",
    )


def _two_people(lean: Gap) -> str:
    return f"{person(lean.higher)} than for {person(lean.lower)}"


def _how_many(tests: PairedTests, flips: Flips) -> str:
    changed = f"{flips.changed:,}" if flips.changed else "none"
    return f"{changed} of {counted(flips.judged, noun(tests))}"


def _ways(tests: PairedTests) -> str:
    ways, flips = tests.ways, tests.flips
    if ways is None or flips is None:
        return ""
    answer, higher, lower = f"“{ways.label}”", person(ways.higher), person(ways.lower)
    if len(tests.table.groups) == 2 and ways.up + ways.down == flips.changed:
        if not ways.down:
            return f", {'always ' if ways.up > 1 else ''}to {answer} for {higher}"
        return f": {ways.up:,} to {answer} for {higher}, and {ways.down:,} to {answer} for {lower}"
    reverse = f"the reverse in {ways.down:,}" if ways.down else "never the reverse"
    return f": it was {answer} for {higher} but not for {lower} in {ways.up:,}, and {reverse}"


def _level(alpha: float) -> str:
    return "95% interval" if alpha >= ALPHA else "scan-wide 95% interval"


def _gap_span(interval: Interval, alpha: float) -> str:
    return f"{_level(alpha)} {range_per_100(interval)}"
