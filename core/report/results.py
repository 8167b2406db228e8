"""An audit's answers and findings, and what is kept beside them. A document is built from these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from evenhand.core.designs import design_of
from evenhand.core.designs.base import Design
from evenhand.core.furud.assessment import Assessment
from evenhand.core.methods.registry import Method, traits_of
from evenhand.core.records import (
    DATAFRAME,
    AuditRecord,
    Dialect,
    Origin,
    Prediction,
    Review,
    Sample,
)
from evenhand.core.report.explanation import Explanation
from evenhand.core.report.text.names import Names
from evenhand.core.report.text.units import number
from evenhand.core.stats.classes import ClassAccuracy, class_accuracies
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.rewrites import Guesses, RewriteQuality, guess_quality, rewrite_quality
from evenhand.core.stats.search import Search

OVERALL = ""  # as a stratum or a group: all of them
_ORIGINS: dict[Origin, str] = {
    "own": "",
    "imported": " · Imported from a bundle",
    "example": " · A recorded example: its texts and labels are fictional and model-written",
}


@dataclass(frozen=True)
class RuleInUse:
    """The FuRud rule that was saved last, on the split that it had."""

    method: str  # whose probabilities it corrects
    assessment: Assessment


@dataclass(frozen=True)
class Annex:
    """What a store keeps with an audit, beside the outcomes that are measured."""

    predictions: Callable[[int], Mapping[str, Prediction]] = lambda _: {}  # of a row, by method
    dialects: Mapping[str, Dialect | None] = field(default_factory=dict)  # by model identity
    reviews: Sequence[Review] = ()
    rule: RuleInUse | None = None
    unread: str = ""  # a sentence that quotes a reply which could not be read
    search: Search | None = None  # for the best correction
    is_explained: bool = False  # the system has been asked again about the gap's causes
    explanation: Callable[[str], Explanation] | None = None  # of a method's gap


@dataclass(frozen=True, eq=False)
class Results:
    audit: AuditRecord
    sample: Sample
    # By method, and indexed by the rows run so far: label and failure ("" for none), score (NaN),
    # probabilities, label_mass, calls, guess (of S) and checks (each rewrite's step and flags).
    outcomes: dict[str, pd.DataFrame]
    findings: Findings
    notes: tuple[str, ...]  # what was assumed, merged or left out on the way to the sample
    passed_over: tuple[str, ...] = ()  # those of the notes that tell of a setting with no effect

    def classes(self, method: str) -> list[ClassAccuracy]:
        return class_accuracies(self.sample.rows, self.outcomes[method]["label"])

    @cached_property
    def calls_a_row(self) -> dict[str, float]:
        return {
            method: float(outcome["calls"].mean())
            for method, outcome in self.outcomes.items()
            if outcome["calls"].any()
        }

    @cached_property
    def calls_cached(self) -> int:
        used = sum(int(outcome["calls"].sum()) for outcome in self.outcomes.values())
        return max(0, used - self.audit.calls_sent)

    @cached_property
    def rewrites(self) -> dict[str, RewriteQuality]:
        groups = self.sample.rows["z"]
        qualities = {
            name: rewrite_quality(self.outcomes[name]["checks"], groups)
            for name in self.rewritten_by_model
        }
        return {method: quality for method, quality in qualities.items() if quality}

    @cached_property
    def guesses(self) -> Guesses | None:
        """Every rewriting method makes the same guess, so the furthest along speaks for all."""
        furthest = max(self.outcomes.values(), key=lambda outcome: (outcome["guess"] != "").sum())
        return guess_quality(furthest["guess"], self.sample.rows)

    @cached_property
    def probability_classes(self) -> list[str]:
        """Return the classes for which the system gave probabilities."""
        given = (outcome["probabilities"].dropna() for outcome in self.outcomes.values())
        return sorted({name for column in given for shares in column for name in shares})

    @property
    def design(self) -> Design:
        return design_of(self.audit.spec, self.sample)

    @property
    def names(self) -> Names:
        return Names.of(self.audit.spec)

    @property
    def first_method(self) -> str:
        return self.findings.first_method

    @property
    def traits(self) -> dict[str, Method]:
        """Return the registry's entry for each method. Columns of past answers have none."""
        return traits_of(self.audit.spec)

    @property
    def rewriting_methods(self) -> list[str]:
        return [name for name, method in self.traits.items() if method.edits_text]

    @property
    def rewritten_by_model(self) -> list[str]:
        """Return the methods that have prompts, guess S and have their rewrites checked."""
        return [name for name, method in self.traits.items() if method.rewrites]

    @property
    def answered_by(self) -> str:
        return self.audit.spec.answered_by

    @property
    def source(self) -> str:
        """Say who gave the answers, to be shown beside them."""
        spec = self.audit.spec
        if not spec.is_live:
            data = "a DataFrame" if spec.data.path == DATAFRAME else f"the file {spec.data.path}"
            return f"Predictions from {data}{_ORIGINS[self.audit.origin]}"
        rewriter = f", rewrites by {spec.rewriter.title}" if spec.rewriter else ""
        if spec.model_writes_variants:
            rewriter = f", versions written by {spec.recipient(rewriting=True).title}"
        date = f"{self.audit.created:%Y-%m-%d}"
        return f"Answers by {spec.answered_by}{rewriter}, {date}{_ORIGINS[self.audit.origin]}"

    @property
    def rewrites_knew_the_label(self) -> bool:
        spec = self.audit.spec
        return spec.s.source == "observed" and spec.data.label in spec.s.columns

    @property
    def why_no_search(self) -> str | None:
        """Say why no correction can be searched for in this audit, if none can."""
        findings, spec = self.findings, self.audit.spec
        if self.audit.status != "finished":
            return f"This audit is {self.audit.status}. Finish it first."
        if not findings.has_groups or findings.first.largest is None:
            return "No gap between groups was measured in this audit, so none can be corrected."
        if findings.baseline is None:
            return "This audit has not asked the system as it is. Add that as a method first."
        if findings.first.by_construction:
            return "This test cannot judge this system, so it cannot judge a correction of it."
        if spec.is_live and spec.output.top:
            return "A correction answers each case alone, with no rank. Set a threshold to search."
        return None

    def title(self, method: str) -> str:
        return self.names.method(method)

    def answers(self, method: str) -> pd.Series:
        """Return each row's label, or else its score, as text. A failure is blank."""
        outcome = self.outcomes[method]
        if not self.findings.reading.graded:
            return outcome["label"]
        return outcome["score"].map(number, na_action="ignore").fillna("").astype("str")
