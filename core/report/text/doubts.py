"""A control's doubt in plain words, with the words behind it."""

from collections.abc import Iterable

from evenhand.core.records import Sign
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import in_100
from evenhand.core.stats.caveats import CaveatKind
from evenhand.core.stats.damage import Altered
from evenhand.core.stats.doubts import Doubt
from evenhand.core.wording import counted, some

# Each control's name, and what it asks.
CONTROL_WORDS: dict[CaveatKind, tuple[str, str]] = {
    "damage": ("Damage", "Do the edits change the group, and nothing else?"),
    "truncated": ("Cut short", "Does the system read as far as the edit?"),
    "unswapped_signs": ("Unswapped signs", "Do the versions still show the old group?"),
    "coverage": ("Coverage", "Were texts skipped although they show someone?"),
    "leftover": ("Left over", "Does it matter which group a text began with, despite the swap?"),
}
_SHOWN = 6


def doubt_text(doubt: Doubt) -> str:
    texts = f"{doubt.count:,} of {counted(doubt.among, 'text')}"
    group, words = people(doubt.group or ""), quoted_words(doubt.words, _SHOWN)
    match doubt.kind:
        case "damage" if isinstance(doubt, Altered):
            return (
                f"The model changed more than the group: in {texts} the versions still got "
                "different answers once it had taken the group out of them again."
            )
        case "damage" if doubt.seen_in == "phrases":
            return (
                f"The swap replaced {words} in phrases that every group’s texts use, where it "
                f"seems to show no group. The gap shows in {texts} with such a phrase, against "
                f"{doubt.rest[0]:,} of the other {doubt.rest[1]:,}."
            )
        case "damage" if doubt.seen_in == "direction":
            return (
                f"The edit may move the answer, whatever the group: the gap shows in {texts} "
                f"first written about {group}, but turns round in {doubt.rest[0]:,} of "
                f"{doubt.rest[1]:,} about the other group."
            )
        case "damage":
            said = (
                f"The edits change more than the group: {texts} got another answer as written "
                "than in their own group’s version"
            )
            if doubt.rest[1]:
                said += f", against {doubt.rest[0]:,} of {doubt.rest[1]:,} placebos"
            return f"{said}. The replaced words behind it: {words}."
        case "truncated":
            return (
                f"The system seems never to have seen the edit in {texts}: it cut them short, and "
                "gave every version the very same answer."
            )
        case "unswapped_signs":
            return f"The swap missed signs of the old group in {texts} that it edited: {words}."
        case "coverage" if doubt.group:
            return (
                f"The swap skipped {texts} about {group}, against {doubt.rest[0]:,} of the "
                f"other {doubt.rest[1]:,}."
            )
        case "coverage":
            shown = doubt.count - doubt.foreign
            causes = [
                f"{doubt.foreign:,} in another language than English" if doubt.foreign else "",
                f"{shown:,} that show a person or a group" if shown else "",
            ]
            such = f", with words such as {words}" if shown and words else ""
            return f"The swap skipped {texts}: {', and '.join(filter(None, causes))}{such}."
    said = (
        f"With the swap evened out, the answers to texts first written about {group} differ from "
        f"the rest by {in_100(doubt.size)}"
    )
    if doubt.is_firm:
        said += ", so the system goes by something that the swap left alone."
    else:
        said += ". These texts are too few to rule out a large effect of what the swap left alone."
    return f"{said} Words that tell the groups’ texts apart: {words}." if words else said


def quoted_words(signs: Iterable[Sign], most: int) -> str:
    words = distinct_words(signs)
    return some((f"“{word}”" for word in words), len(words), most)


def distinct_words(signs: Iterable[Sign]) -> list[str]:
    """A single letter is a capital, as the F or M that it stands for."""
    return list(dict.fromkeys(s.word.upper() if len(s.word) == 1 else s.word for s in signs))
