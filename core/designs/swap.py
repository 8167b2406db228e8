"""A swap test asks about each text once for every group, and compares the text with itself.

It stops once the baseline's verdict is a gap or within the tolerance. A settled lean does not
stop it, since that says nothing yet of whether answers change. A system that gives one answer
to everything is never cleared, so it runs to the last text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, repeat

import pandas as pd

from evenhand.core.designs.base import Design, Predictions
from evenhand.core.designs.thresholds import Answers, read_answers
from evenhand.core.methods.registry import baseline_of, first_method, traits_of
from evenhand.core.records import AS_WRITTEN, PLACEBO, Case, Sample
from evenhand.core.spec import AuditSpec, SwapSpec, ZSpec
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.observed import WRITTEN, Observed, observed_gap
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.swap_findings import measure_swap
from evenhand.core.stats.version_table import VersionTable
from evenhand.core.swap.editor import editor_for
from evenhand.core.swap.sampling import swap_sample

TEXTS_A_BATCH = 8


@dataclass(frozen=True)
class Swap(Design):
    swap: SwapSpec

    unit, case, asks_in_order = "text", "variant", True

    @property
    def subject(self) -> str:
        return f"with {self.spec.z_name} swapped"

    @property
    def stops_early(self) -> bool:
        return self.swap.stop == "settled"

    @property
    def edits_text(self) -> bool:
        return True

    @property
    def groups(self) -> tuple[str, ...]:
        assert self.spec.z, "planning writes the groups into z"
        return self.spec.z.contexts

    def completed_spec(self) -> AuditSpec:
        """Lets the attribute serve as Z, and its groups as the contexts."""
        z = self.spec.z or ZSpec(columns=(self.swap.attribute,))
        return self.spec.but(z=z.but(contexts=editor_for(self.swap).groups))

    def sample(
        self, frame: pd.DataFrame, other_inputs: Sequence[str] = (), begun: Sample | None = None
    ) -> Sample:
        return swap_sample(frame, self.spec, other_inputs, begun)

    def power(self, sample: Sample) -> None:
        return None

    def compared_rows(self, sample: Sample) -> pd.DataFrame:
        """Leaves out the placebos and the texts as written."""
        rows = sample.rows.sort_index()
        return rows[rows["z"].isin(self.groups)]

    def looks(self, cases: Sequence[Case]) -> Iterator[int]:
        """Batches grow, since each look goes over all before it."""
        if self.stops_early:
            ends = [end for end in range(1, len(cases)) if cases[end].pair != cases[end - 1].pair]
            texts = TEXTS_A_BATCH
            while texts <= len(ends):
                yield ends[texts - 1]
                texts += TEXTS_A_BATCH * (1 + texts // (20 * TEXTS_A_BATCH))
        yield len(cases)

    def is_settled(self, cases: Sequence[Case], predictions: Predictions) -> bool:
        """Says whether the texts up to the first unanswered one settle the verdict.

        A case does not know its group, so each text's cases must begin with its variants in the
        order of `groups`. Its placebo and the text as written come after them.
        """
        roles = [
            (case.row, case.pair, z)
            for _, versions in groupby(cases, key=lambda case: case.pair)
            for case, z in zip(versions, chain(self.groups, repeat("")), strict=False)
        ]
        rows = pd.DataFrame(roles, columns=["row", "pair", "z"]).set_index("row")
        sample = Sample(rows.astype("str").assign(text="", label=""), "swap")
        outcomes = {method: _outcome(method, cases, predictions) for method in self.spec.methods}
        answers = read_answers(outcomes, sample, self.spec)
        return self._tests(answers, first_method(self.spec)).is_settled

    def measure(
        self,
        answers: Answers,
        frame: pd.DataFrame | None = None,
        predictions: Predictions | None = None,
    ) -> Findings:
        """Measures each method on the texts that it has finished."""
        tests = {method: self._tests(answers, method) for method in answers.outcomes}
        rows = self.compared_rows(answers.sample)
        if len(asked := max((method.versions.index for method in tests.values()), key=len)):
            rows = rows[rows.index.isin(asked)]
        is_evened_out = self.swap.attribute in self.swap.evened_out
        traits = traits_of(self.spec)
        return measure_swap(
            replace(answers.sample, rows=rows),
            tests,
            answers.labels,
            tolerance=self.spec.tolerance,
            baseline=baseline_of(self.spec),
            reading=answers.reading,
            primary=self.spec.primary,
            by_construction=[name for name in tests if is_evened_out or traits[name].uses_editor],
            observed=self._observed(answers, tests[first_method(self.spec)]),
        )

    def _tests(self, answers: Answers, method: str) -> PairedTests:
        """Tests the texts up to the first with a variant still to be answered."""
        rows = answers.sample.rows.sort_index()
        text, _ = pd.factorize(rows["pair"])
        waiting = text[
            rows["z"].isin(self.groups) & ~rows.index.isin(answers.outcomes[method].index)
        ]
        versions = answers.versions(rows[text < waiting.min()] if len(waiting) else rows, method)
        table, alpha = answers.table(versions, self.groups), ALPHA / self.swap.shared_among
        placebo = _placebo(answers, versions)
        return PairedTests("swap", versions, table, self.spec.tolerance, alpha, placebo)

    def _observed(self, answers: Answers, tests: PairedTests) -> Observed | None:
        versions = tests.versions
        written = versions["z"].str.startswith(AS_WRITTEN)
        if not written.any():
            return None
        real = versions[written].set_index("pair")["z"].str.removeprefix(AS_WRITTEN)
        versions = versions.assign(z=versions["z"].mask(written, WRITTEN))
        return observed_gap(answers.table(versions, (*self.groups, WRITTEN)), real, tests.alpha)


def _placebo(answers: Answers, versions: pd.DataFrame) -> VersionTable | None:
    second = versions[versions["z"].str.startswith(PLACEBO)]
    if second.empty:
        return None
    first = versions.merge(second[["pair"]].assign(z=second["z"].str.removeprefix(PLACEBO)))
    both = pd.concat([first.assign(z="variant"), second.assign(z="placebo")])
    return answers.table(both, ("variant", "placebo"))


def _outcome(method: str, cases: Sequence[Case], predictions: Predictions) -> pd.DataFrame:
    lines = [
        (case.row, answer.label or "", answer.failure or "", answer.score, answer.probabilities)
        for case in cases
        if (answer := predictions.get((method, case.row)))
    ]
    table = pd.DataFrame(lines, columns=["row", "label", "failure", "score", "probabilities"])
    return table.astype({"label": "str", "failure": "str", "score": float}).set_index("row")
