"""A design says which rows an audit asks about, when it has asked enough, and what that shows."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from random import Random
from typing import ClassVar

import pandas as pd

from evenhand.core.data.people import with_people
from evenhand.core.data.sample import draw_sample
from evenhand.core.designs.thresholds import Answers
from evenhand.core.methods.registry import baseline_of
from evenhand.core.records import Case, Prediction, Sample
from evenhand.core.spec import AuditSpec
from evenhand.core.stats import fixed_sample
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.power import Power, power
from evenhand.core.stats.risk import WHOLE_RISK, Risk
from evenhand.core.swap.written import Written

Predictions = Mapping[tuple[str, int], Prediction]  # by method and row

_SHUFFLED_TOGETHER = 8  # rows in no set; few, so that a half-finished run is a smaller sample


@dataclass(frozen=True)
class Design(ABC):
    """By default it draws a sample of fixed size from the file, and asks about every row."""

    spec: AuditSpec
    risk: Risk | None = field(default=None, kw_only=True)  # in place of that of its own looks

    unit: ClassVar[str] = "row"  # what its size is counted in
    case: ClassVar[str] = "row"  # what one answer is given for
    asks_in_order: ClassVar[bool] = False

    @property
    def subject(self) -> str:
        """Says what is compared, for the audit's default name."""
        return ""

    @property
    def stops_early(self) -> bool:
        return False

    @property
    def edits_text(self) -> bool:
        """Says whether the sample's texts are edited, so that the system must read them."""
        return False

    @property
    def reads_file(self) -> bool:
        """Says whether measuring has a use for the data's `frame`."""
        return True

    @property
    def reads_steps_of(self) -> str | None:
        """Names the method whose `predictions`, with their steps, `measure` has a use for."""
        return None

    def completed_spec(self) -> AuditSpec:
        """Returns the spec with what this design fills in."""
        return self.spec

    def sample(
        self, frame: pd.DataFrame, other_inputs: Sequence[str] = (), begun: Sample | None = None
    ) -> Sample:
        """`other_inputs` are the columns that the system reads besides the text.

        `begun` is the sample of the audit that this one extends.
        """
        return draw_sample(frame, self.spec)

    def power(self, sample: Sample) -> Power | None:
        """Says what this sample could show. Raises if it has too many cells to be measured."""
        cells = Counter(zip(sample.rows["s"], sample.rows["z"], strict=True))
        return power(cells, max(2, len(self.spec.labels)), self.spec.tolerance)

    def compared_rows(self, sample: Sample) -> pd.DataFrame:
        """Returns the rows that the gaps rest on, in order."""
        return sample.rows.sort_index()

    def by_person(self, sample: Sample, frame: pd.DataFrame) -> Sample:
        """Returns the sample with the rows that are one person's, or copies, marked as such."""
        system = self.spec.system
        return with_people(sample, frame, self.spec, system.columns if system else ())

    def in_asking_order(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Shuffles each set's rows, so that replicas which answer in turn favour no group."""
        runs = groupby(enumerate(cases), lambda at: at[1].pair or at[0] // _SHUFFLED_TOGETHER)
        for _, run in runs:
            together = [case for _, case in run]
            Random(f"{self.spec.seed} {together[0].row}").shuffle(together)
            yield from together

    def looks(self, cases: Sequence[Case]) -> Iterator[int]:
        """Yields after how many cases to ask `is_settled`, and lastly how many there are."""
        yield len(cases)

    def next_to_write(self, sample: Sample) -> dict[str, str]:
        """Returns, by their `pair`, the next texts whose variants a model must write."""
        return {}

    def with_variants(
        self,
        sample: Sample,
        made: Mapping[str, Written],
        frame: pd.DataFrame,
        other_inputs: Sequence[str],
    ) -> Sample:
        """Returns the sample with what was `made` of the texts that were `next_to_write`."""
        return sample

    def is_settled(self, sample: Sample, predictions: Predictions) -> bool:
        """`sample` ends with the last case that has been asked."""
        return False

    @abstractmethod
    def measure(
        self,
        answers: Answers,
        frame: pd.DataFrame | None = None,
        predictions: Predictions | None = None,
    ) -> Findings: ...

    def _risk_of_looks(self, sample: Sample) -> Risk:
        return WHOLE_RISK

    def _risk(self, answers: Answers) -> Risk:
        risk, reading = self.risk or self._risk_of_looks(answers.sample), answers.reading
        if not reading.threshold_chosen_late:
            return risk
        scores = [outcome["score"] for outcome in answers.outcomes.values()]
        return risk.at_any_cutoff(pd.concat(scores))

    def _measure_fixed_sample(
        self,
        answers: Answers,
        paired_tests: Mapping[str, PairedTests | None] | None = None,
        z_columns: Sequence[str] = (),
    ) -> Findings:
        return fixed_sample.measure(
            answers.sample,
            {method: outcome["label"] for method, outcome in answers.outcomes.items()},
            answers.labels,
            tolerance=self.spec.tolerance,
            seed=self.spec.seed,
            baseline=baseline_of(self.spec),
            scores={method: outcome["score"] for method, outcome in answers.outcomes.items()},
            reading=answers.reading,
            primary=self.spec.primary,
            paired_tests=paired_tests,
            medians=answers.medians,
            risk=self._risk(answers),
            z_columns=z_columns,
        )
