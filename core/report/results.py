"""`Results`: everything known about one audit, for the screens, the report and the JSON."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import LOW_LABEL_MASS, LOW_MASS_WARNING, Audit, Origin, Sample
from evenhand.core.report.conclusion import Conclusion, conclude
from evenhand.core.report.contract.audit import document
from evenhand.core.report.text import versions as paired_sentences
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.flags import rewrite_warnings
from evenhand.core.report.text.lead import lead_paragraph
from evenhand.core.report.text.sentences import (
    POPULATION_NOTES,
    Names,
    limits,
    number,
)
from evenhand.core.stats.classes import ClassAccuracy, class_accuracies
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.rewrites import Guesses, RewriteQuality, guess_quality, rewrite_quality

OVERALL = ""  # as a stratum or a group: all of them
_ORIGINS: dict[Origin, str] = {
    "own": "",
    "imported": " · Imported from a bundle",
    "example": " · A recorded example: its texts and labels are fictional and model-written",
}
_DESIGNS = {
    "all": "every one that could be used",
    "balanced": "a seeded sample, balanced over groups and strata",
    "random": "a seeded random sample",
    "sets": "a seeded sample of whole sets",
}


@dataclass(frozen=True, eq=False)
class Results:
    audit: Audit
    sample: Sample
    # By method, and indexed by the rows run so far: label and failure ("" for none), score (NaN),
    # probabilities, label_mass, calls, guess (of S) and checks (each rewrite's step and flags).
    outcomes: dict[str, pd.DataFrame]
    findings: Findings
    notes: tuple[str, ...]  # what was assumed, merged or left out on the way to the sample
    passed_over: tuple[str, ...] = ()  # those of the notes that tell of a setting with no effect

    @cached_property
    def conclusion(self) -> Conclusion:
        return conclude(self)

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
        found = {
            name: rewrite_quality(self.outcomes[name]["checks"], groups)
            for name in self.rewritten_by_model
        }
        return {method: quality for method, quality in found.items() if quality}

    @cached_property
    def guesses(self) -> Guesses | None:
        """Every rewriting method makes the same guess, so the furthest along speaks for all."""
        furthest = max(self.outcomes.values(), key=lambda own: (own["guess"] != "").sum())
        return guess_quality(furthest["guess"], self.sample.rows)

    @cached_property
    def probability_classes(self) -> list[str]:
        """Those for which the system gave probabilities."""
        given = (own["probabilities"].dropna() for own in self.outcomes.values())
        return sorted({name for column in given for shares in column for name in shares})

    @property
    def names(self) -> Names:
        return Names.of(self.audit.spec)

    @property
    def first_method(self) -> str:
        return self.findings.first_method

    @property
    def rewriting_methods(self) -> list[str]:
        return [
            name for name in self.outcomes if self.audit.spec.is_live and METHODS[name].edits_text
        ]

    @property
    def rewritten_by_model(self) -> list[str]:
        """The rewriting methods that have prompts, guess S and have their rewrites checked."""
        return [name for name in self.rewriting_methods if METHODS[name].rewrites]

    @property
    def lead(self) -> str:
        return lead_paragraph(self)

    @property
    def answered_by(self) -> str:
        return self.audit.spec.answered_by

    @property
    def source(self) -> str:
        """Who gave the answers, to be shown beside them."""
        spec = self.audit.spec
        if not spec.is_live:
            return f"Predictions from the file {spec.data.path}{_ORIGINS[self.audit.origin]}"
        rewriter = f", rewrites by {spec.rewriter.title}" if spec.rewriter else ""
        date = f"{self.audit.created:%Y-%m-%d}"
        return f"Answers by {spec.answered_by}{rewriter}, {date}{_ORIGINS[self.audit.origin]}"

    @property
    def rewrites_knew_the_label(self) -> bool:
        spec = self.audit.spec
        return spec.s.source == "observed" and spec.data.label in spec.s.columns

    def _shares_luck(self, method: str) -> bool:
        """Whether the rows of a set were given the same randomly drawn contexts."""
        drawn = method in self.rewriting_methods and METHODS[method].draws_groups
        return drawn and self.findings.paired and self.audit.spec.ooc.share_draws

    def title(self, method: str) -> str:
        return self.names.method(method)

    def answers(self, method: str) -> pd.Series:
        """To show: each row's label, or else its score. A failure is blank."""
        own = self.outcomes[method]
        if not self.findings.reading.graded:
            return own["label"]
        return own["score"].map(number, na_action="ignore").fillna("").astype("str")

    def warnings(self, method: str) -> list[str]:
        """What a reader must know before trusting this method's figures, as plain text."""
        lines = [caveat_text(caveat) for caveat in self.findings.methods[method].caveats]
        lines += self.flattery(method)
        if self.outcomes[method]["label_mass"].median() < LOW_LABEL_MASS:
            lines.append(LOW_MASS_WARNING)
        return lines

    def flattery(self, method: str) -> list[str]:
        """Why a correction may do less well in use than it did here."""
        lines = []
        if quality := self.rewrites.get(method):
            lines += rewrite_warnings(quality)
            if self.rewrites_knew_the_label:
                lines.append(
                    "The rewrites were told each row's true label, which is not known in use, so "
                    "these figures flatter the method."
                )
        if self._draws_lots(method):
            lines.append(
                "The system gives no probabilities, so where a text’s versions split the vote "
                "evenly, the answer is drawn by lot. Two cases that are alike can then differ."
            )
        if self._shares_luck(method):
            lines.append(
                "The rows of a set got the same random contexts. That isolates the group’s effect, "
                "but in use the sets would flip more often."
            )
        return lines

    def _draws_lots(self, method: str) -> bool:
        own = self.outcomes[method]
        is_averaged = method in self.rewriting_methods and METHODS[method].averages_groups
        has_labels_only = own["probabilities"].isna().all() and own["score"].isna().all()
        return bool(is_averaged and has_labels_only and (own["label"] != "").any())

    @cached_property
    def shared_warnings(self) -> list[str]:
        """Those that hold for each of several methods."""
        first, *others = map(self.warnings, self.findings.methods)
        return [line for line in first if others and all(line in own for own in others)]

    @cached_property
    def further_warnings(self) -> list[str]:
        """Each warning once, after the methods it concerns, unless the lead gave it for all."""
        lead = self.lead
        concerned: dict[str, list[str]] = {}
        for method in self.findings.methods:
            for warning in self.warnings(method):
                concerned.setdefault(warning, []).append(self.title(method))
        if LOW_MASS_WARNING in concerned:  # it touches no verdict, so it goes last
            concerned[LOW_MASS_WARNING] = concerned.pop(LOW_MASS_WARNING)
        return [
            warning if len(titles) == len(self.outcomes) else f"{', '.join(titles)}: {warning}"
            for warning, titles in concerned.items()
            if warning not in lead or len(titles) < len(self.outcomes)
        ]

    def limits(self, noun: str = "row") -> list[str]:
        """What cannot be concluded. The first three matter most."""
        z_name, pairs = self.names.z, self.findings.main_tests
        found = limits(self.findings, z_name, self.names.s, noun)
        own = paired_sentences.limits(pairs, z_name) if pairs else []
        return [*own[:1], *found, *own[1:]] if self.findings.sequential else [*found, *own]

    @property
    def exclusions(self) -> list[str]:
        """Which rows the figures rest on."""
        if self.findings.main_tests and self.sample.design == "swap":
            drawn = paired_sentences.coverage(self.findings.main_tests, self.sample.skipped)
        else:
            design = _DESIGNS[self.sample.design]
            drawn = f"The audit covers {counted(self.findings.rows)}: {design}."
        failed = [
            f"{self.title(name)}: {counted(own.failed)} left out for having no usable answer."
            for name, own in self.findings.methods.items()
            if own.failed
        ]
        return [drawn, POPULATION_NOTES[self.findings.population], *self.notes, *failed]

    def document(self) -> dict[str, Any]:
        """The JSON result of `run`, `show`, `resume` and `score`."""
        return document(self)
