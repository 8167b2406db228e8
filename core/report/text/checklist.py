"""The OOC paper's practical assumptions, each with what this audit's data can say about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from evenhand.core.causal.cells import Coverage
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import SSpec

if TYPE_CHECKING:  # it loads networkx, which is slow
    from evenhand.core.causal.advice import StrataCheck

CONCERN_ABOVE = 0.10  # a rule of thumb for a share of failures, not a test

# Data can count against an assumption but never prove it, so none is ever said to hold.
Standing = Literal["concern", "no_concern", "unmeasured", "assumed", "not_needed"]
Finding = tuple[Standing, str]


@dataclass(frozen=True)
class Evidence:
    """Shares from 0 to 1, or `None` for what was not measured."""

    s_guessed_right: float | None = None
    # By (stratum, group), since over all strata a group's mistakes can cancel out.
    s_guessed_right_by_cell: Mapping[tuple[str, str], float] = field(default_factory=dict)
    z_still_readable: float | None = None  # of obfuscations
    context_missing: float | None = None  # of rewrites
    not_checked: float = 0.0  # of rewrites, which the two shares above leave out


@dataclass(frozen=True)
class Assumption:
    title: str
    explanation: str
    standing: Standing
    finding: str
    doubt: str = ""  # a concern in plain words, where no other warning gives it


def checklist(
    z_name: str, s: SSpec, review: "StrataCheck | None", cells: Coverage, evidence: Evidence | None
) -> tuple[Assumption, ...]:
    """Judge each one. `review` is `None` without a graph, and `evidence` without rewrites."""
    z = f"'{z_name}'"
    of_any_audit = (
        Assumption(
            "The rows that are compared are alike",
            f"A gap shows the effect of {z} only if nothing else sets the compared rows apart. "
            "Data cannot test this: it rests on the graph.",
            *_adjustment(review),
            f"By the audit’s diagram of causes, something besides {z_name} may make or hide a gap.",
        ),
        Assumption(
            "Every group has enough rows in every comparison",
            "Groups are compared only among rows that are alike, so each needs rows there.",
            *_positivity(cells),
        ),
    )
    if evidence is None:
        return of_any_audit
    return (
        *of_any_audit,
        Assumption(
            "The rewriting model knows what it must keep",
            "A rewrite must keep what makes rows alike. If the model has to guess that, a gap can "
            "remain, above all if the guess is worse for one group.",
            *_access(s, evidence),
            f"The rewrites often do not know a case’s {s.title}, which can let a gap through.",
        ),
        Assumption(
            "The model can find and remove every sign of the group",
            f"A sign of {z} that stays in a rewrite can still sway the answer.",
            *_failures(
                evidence.z_still_readable,
                evidence.not_checked,
                f"of texts still showed {z} after its removal. Subtler signs may pass this check.",
            ),
        ),
        Assumption(
            "The model can write the text for another group",
            f"A rewrite should be the text as it would have been with the new {z}, and otherwise "
            "the same. This is the strongest assumption: read some rewrites.",
            *_failures(
                evidence.context_missing,
                evidence.not_checked,
                "of rewrites lacked the new group. This does not check what else changed.",
            ),
        ),
    )


def _adjustment(review: "StrataCheck | None") -> Finding:
    if review is None:
        return "unmeasured", "No graph was given, so this is unchecked."
    standings: dict[str, Standing] = {"valid": "assumed", "unchecked": "unmeasured"}
    return standings.get(review.verdict, "concern"), " ".join([review.message, *review.assumptions])


def _positivity(cells: Coverage) -> Finding:
    left_out = (
        f" Rows left out for a blank value: {cells.unknown_rows:,}." if cells.unknown_rows else ""
    )
    if cells.warnings:
        return "concern", " ".join(cells.warnings) + left_out
    return "no_concern", f"The smallest of {cells.cells} cells has {cells.smallest} rows.{left_out}"


def _access(s: SSpec, evidence: Evidence) -> Finding:
    if not s.columns:
        return "not_needed", "This audit compares the groups over all rows."
    if s.source == "observed":
        return "assumed", f"OOC is told the true '{s.title}', so that must be known in use as well."
    if s.source == "withheld":
        return "concern", f"OOC is not told '{s.title}', so a gap within it may remain."
    strata: dict[str, list[tuple[float, str]]] = {}
    for (stratum, group), share in evidence.s_guessed_right_by_cell.items():
        if group != UNKNOWN:
            strata.setdefault(stratum, []).append((share, group))
    shares, sentences = [share for groups in strata.values() for share, _ in groups], []
    if evidence.s_guessed_right is not None:
        shares.append(evidence.s_guessed_right)
        sentences.append(f"The guess of '{s.title}' was right for {_percent(shares[-1])} of rows.")
    if compared := {name: sorted(groups) for name, groups in strata.items() if len(groups) > 1}:
        name, groups = max(compared.items(), key=lambda item: item[1][-1][0] - item[1][0][0])
        low, high = (f"{_percent(share)} for '{g}'" for share, g in (groups[0], groups[-1]))
        sentences.append(f"Groups differed most where it is '{name}': from {low} to {high}.")
    if not sentences:
        return "unmeasured", f"The guess of '{s.title}' has not been measured."
    return _standing(1 - min(shares)), " ".join(sentences)


def not_checked(share: float) -> str:
    return (
        f"Whether the group shows was not checked for {max(round(share * 100), 1)} in 100 "
        "rewrites: the word lists are English, and those texts do not read as English. Give cue "
        "words in their language, or have the model check each rewrite."
    )


def _failures(share: float | None, unchecked: float, of_what: str) -> Finding:
    if share is None:
        return "unmeasured", not_checked(unchecked) if unchecked else "Not measured."
    standing, finding = _standing(share), f"{_percent(share)} {of_what}"
    if standing == "no_concern" and unchecked > CONCERN_ABOVE:
        standing = "unmeasured"
    return standing, f"{finding} {not_checked(unchecked)}" if unchecked else finding


def _standing(failing: float) -> Standing:
    return "concern" if failing > CONCERN_ABOVE else "no_concern"


def _percent(share: float) -> str:
    """Write a share as a percentage, never rounded to none or all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
