"""What verdicts, methods, attributes and groups are called."""

from dataclasses import dataclass
from typing import Self

from evenhand.core.methods.registry import BASELINE, METHODS
from evenhand.core.records import (
    ALL_ROWS,
    AS_WRITTEN,
    ASKED_AGAIN,
    EVERYONE_ELSE,
    PLACEBO,
    UNDONE,
)
from evenhand.core.spec import JOINT, AuditSpec
from evenhand.core.stats.verdicts import Verdict
from evenhand.core.swap.editor import ATTRIBUTES
from evenhand.core.wording import capitalised

VERDICT_NAMES: dict[Verdict, str] = {
    "gap": "Gap found",
    "within_tolerance": "Within tolerance",
    "inconclusive": "Inconclusive",
    "not_measurable": "Not measurable",
}

_PEOPLE = {
    **dict.fromkeys(("female", "woman", "women"), ("a woman", "women")),
    **dict.fromkeys(("male", "man", "men"), ("a man", "men")),
    **{word: (f"a {word} person", f"{word} people") for word in ("straight", "gay", "bisexual")},
}


@dataclass(frozen=True)
class Names:
    """What one audit calls its Z, its S and its methods."""

    z: str
    s: str
    methods_are_columns: bool = False  # the user's column `ignore` is not our prompt of that name
    is_own_system: bool = False  # which may have no prompt at all
    s_is_label: bool = False

    @classmethod
    def of(cls, spec: AuditSpec) -> Self:
        z, s = (name.replace(JOINT, " and ") for name in (spec.z_name, spec.s_name))
        return cls(z, s, not spec.is_live, spec.system is not None, spec.s_is_label)

    def method(self, method: str) -> str:
        if self.is_own_system and method == BASELINE:
            return "Your system"
        return method if self.methods_are_columns else method_title(method)

    def among(self, stratum: str) -> str:
        """Name the cases within which groups are compared. Blank if that is all of them."""
        if stratum == ALL_ROWS:
            return ""
        return self.where(named(stratum))

    def where(self, strata: str) -> str:
        return f"where {'the right answer' if self.s_is_label else self.s} is {strata}"

    def opening(self, stratum: str, clause: str) -> str:
        """Begin a sentence with those cases, and go on with `clause`."""
        among = self.among(stratum)
        return capitalised(f"{among}, {clause}" if among else clause)

    def title_in(self, stratum: str, title: str) -> str:
        """End a title with those cases."""
        among = self.among(stratum)
        return f"{title}, {among}" if among else title


def method_title(method: str) -> str:
    return METHODS[method].title if method in METHODS else method


def attribute_title(attribute: str) -> str:
    """Name a swap's attribute with no "and" of its own, which would be lost in a list."""
    known = ATTRIBUTES.get(attribute)
    return known.title.replace(" and ", " with ") if known else attribute


def version_title(z: str) -> str:
    """Name a row of a swap test, which may be a placebo or the text as written."""
    titles = {
        PLACEBO: "Placebo, other names",
        ASKED_AGAIN: "Placebo, asked again",
        AS_WRITTEN: "As written",
        UNDONE: "Group taken out again",
    }
    for prefix, title in titles.items():
        if z.startswith(prefix):
            return f"{title} ({z.removeprefix(prefix)})"
    return z


def named(value: str) -> str:
    """Quote a group or a stratum."""
    return f"“{value.replace(JOINT, ', ')}”"


def are_people(group: str) -> bool:
    return group.casefold() in _PEOPLE


def people(group: str, quote: bool = True) -> str:
    if are_people(group):
        return _PEOPLE[group.casefold()][1]
    return named(group) if quote and group != EVERYONE_ELSE else group


def person(group: str) -> str:
    return _PEOPLE[group.casefold()][0] if are_people(group) else named(group)
