"""A caveat in plain words, which may quote the user's own values."""

from evenhand.core.records import ALL_ROWS
from evenhand.core.report.document import Statement, say
from evenhand.core.report.text.doubts import distinct_words, doubt_text
from evenhand.core.report.text.names import named
from evenhand.core.stats.caveats import NAMED, Caveat, CaveatKind, Place
from evenhand.core.stats.doubts import Doubt
from evenhand.core.wording import counted, some

_WORDS: dict[CaveatKind, str] = {
    "unordered": "The answers are {count} different whole numbers and were read as unordered "
    "classes, which can hide a gap: if they are ratings, read them as scores.",
    "by_construction": "This method makes the same edits as a swap test, so it passes one by "
    "construction. Judge it on a file with a group column.",
    "adjusted": "It was adjusted in sight of these figures, which may flatter it.",
    "unfinished": "The run has covered {count:,} of {among:,} rows so far.",
    "constant": "The answer was “{answers[0]}” for {count:,} of {among:,} rows. So a small gap is "
    "no credit to the system.",
    "one_group": "Only one group has answers{in_strata}, with no other to compare.",
    "unmeasured": "There are no answers for {cells}. A gap there would not show.",
    "thin": "Too few answers to judge {sized_cells}.",
    "uneven_failures": "There was no usable answer for {count:,} of {among:,} rows of {cell}, "
    "against {rest[0]:,} of {rest[1]:,} for the rest. That may be unequal treatment in itself, "
    "and it can hide a gap.",
    "many_failures": "{rows} got no usable answer: enough to hide a gap above the tolerance.",
    "flips": "The answer differed between {groups} for {count:,} of {among:,} texts{placebo}. "
    "So the group may decide more texts than the tolerance allows, even if the changes cancel.",
    "swapped": "The classes “{answers[0]}” and “{answers[1]}” may be swapped: {count:,} of the "
    "{among:,} rows that truly are one got the other as their answer. Check that answers and "
    "labels are coded the same way round.",
    "failures": "{rows} got no usable answer; the figures leave such rows out.",
    "unknown": "The group, or what is held equal, is unknown for {rows}: shown, but not compared.",
    "unpartnered": "The gaps leave out {rows} whose set has no answer for another group.",
    "unjudged_sets": "The count of sets with the same answer leaves out {sets} with a single row, "
    "a single group or a missing answer.",
}


def caveat_statement(caveat: Caveat) -> Statement:
    if isinstance(caveat, Doubt):
        figures = {"count": caveat.count, "among": caveat.among, "size": caveat.size}
        words = distinct_words(caveat.words)
        return say(f"doubt.{caveat.kind}", doubt_text(caveat), words=words, **figures)
    return say(f"caveat.{caveat.kind}", caveat_text(caveat), count=caveat.count, among=caveat.among)


def caveat_text(caveat: Caveat) -> str:
    if isinstance(caveat, Doubt):
        return doubt_text(caveat)
    count, places = caveat.count, caveat.places or (Place(),)
    strata = some((named(place.stratum) for place in places), count, NAMED)
    return _WORDS[caveat.kind].format(
        count=count,
        among=caveat.among,
        answers=caveat.answers,
        rest=caveat.rest,
        rows=counted(count),
        sets=counted(count, "set"),
        in_strata="" if places[0].stratum == ALL_ROWS else f" in {strata}",
        groups=" and ".join(map(_cell, places)),
        placebo=f", against {caveat.rest[0]:,} for a placebo" if caveat.rest[1] else "",
        cell=_cell(places[0]),
        cells=some(map(_cell, places), count, NAMED),
        sized_cells=some((f"{_cell(at)} ({counted(at.rows)})" for at in places), count, NAMED),
    )


def _cell(place: Place) -> str:
    where = "" if place.stratum == ALL_ROWS else f" in {named(place.stratum)}"
    return named(place.group) + where
