"""A swap test asks about each text once for every group, and compares the text with itself.

It stops once the baseline's verdict is a gap or within the tolerance, or would be but for a
doubt that no more texts can lift. A settled lean does not
stop it, since that says nothing yet of whether answers change. A system that gives one answer
to everything is never cleared, so it runs to the last text. So does one that selects by rank,
since a rank is known only once every score is in.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

import pandas as pd

from evenhand.core.designs.base import Design, Predictions
from evenhand.core.designs.thresholds import Answers, read_answers
from evenhand.core.methods.registry import baseline_of, first_method, traits_of
from evenhand.core.methods.variants import is_circular
from evenhand.core.records import ALL_ROWS, AS_WRITTEN, Case, Sample, outcomes_of, placebo_of
from evenhand.core.spec import AuditSpec, SwapSpec, ZSpec
from evenhand.core.stats.controls import Controls, blaming_damage, run_controls
from evenhand.core.stats.doubts import PATIENCE
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.interaction import COMBINATION, interaction
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.observed import WRITTEN, Observed, observed_gap
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.swap_findings import measure_swap
from evenhand.core.stats.verdicts import verdict_of
from evenhand.core.stats.version_table import VersionTable
from evenhand.core.swap.editor import editor_for
from evenhand.core.swap.inspection import inspected
from evenhand.core.swap.sampling import swap_sample
from evenhand.core.swap.signs import has_lists

TEXTS_A_BATCH = 8
_MOST_TEXTS_FOR_INTERACTION = 200  # once the gap itself is found


@dataclass(frozen=True)
class Swap(Design):
    swap: SwapSpec

    unit, case, asks_in_order = "text", "variant", True

    @property
    def subject(self) -> str:
        return f"with {self.spec.z_name} swapped"

    @property
    def stops_early(self) -> bool:
        return self.swap.stop == "settled" and self.spec.output.top is None

    @property
    def edits_text(self) -> bool:
        return True

    @property
    def reads_file(self) -> bool:
        return self.spec.output.top_within is not None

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
        drawn = swap_sample(frame, self.spec, other_inputs, begun)
        return inspected(drawn, frame, self.spec, other_inputs)

    def power(self, sample: Sample) -> None:
        return None

    def compared_rows(self, sample: Sample) -> pd.DataFrame:
        """Leaves out the placebos and the texts as written. S serves only a control."""
        rows = sample.rows.sort_index().assign(s=ALL_ROWS)
        return rows[rows["z"].isin(self.groups)]

    def by_person(self, sample: Sample, frame: pd.DataFrame) -> Sample:
        """Its sample was drawn without copies, and with one text of each person."""
        return sample

    def looks(self, cases: Sequence[Case]) -> Iterator[int]:
        if self.stops_early:
            ends = [end for end in range(1, len(cases)) if cases[end].pair != cases[end - 1].pair]
            texts = TEXTS_A_BATCH
            while texts <= len(ends):
                yield ends[texts - 1]
                texts += batch_after(texts)
        yield len(cases)

    def is_settled(self, sample: Sample, predictions: Predictions) -> bool:
        """Says whether the texts up to the first unanswered one settle the verdict."""
        outcomes = {method: _outcome(method, sample, predictions) for method in self.spec.methods}
        answers, method = read_answers(outcomes, sample, self.spec), first_method(self.spec)
        tests = self._tests(answers, method)
        if not tests.is_settled or self._awaits_interaction(tests):
            return False
        return not self._controls(answers, method, tests).need_more_texts

    def measure(
        self,
        answers: Answers,
        frame: pd.DataFrame | None = None,
        predictions: Predictions | None = None,
    ) -> Findings:
        """Measures each method on the texts that it has finished."""
        tests = {method: self._controlled(answers, method) for method in answers.outcomes}
        rows = self.compared_rows(answers.sample)
        if len(asked := max((method.versions.index for method in tests.values()), key=len)):
            rows = rows[rows.index.isin(asked)]
        is_evened_out = self.swap.attribute in self.swap.evened_out
        traits, first = traits_of(self.spec), tests[first_method(self.spec)]
        edited = [name for name in traits if is_circular(traits[name], self.swap)]
        findings = measure_swap(
            replace(answers.sample, rows=rows),
            tests,
            answers.labels,
            tolerance=self.spec.tolerance,
            baseline=baseline_of(self.spec),
            reading=answers.reading,
            primary=self.spec.primary,
            by_construction=[name for name in tests if is_evened_out or name in edited],
            observed=self._observed(answers, first),
        )
        return replace(findings, risk=self._risk(answers), interaction=self._interaction(first))

    def _interaction(self, tests: PairedTests) -> Gap | None:
        is_crossed = self.swap.attribute == COMBINATION and not self.swap.groups
        return interaction(tests) if is_crossed and tests.verdict == "gap" else None

    def _awaits_interaction(self, tests: PairedTests) -> bool:
        """In a scan, a combination goes on until it is known what it adds to its parts."""
        if self.swap.shared_among == 1 or tests.texts >= _MOST_TEXTS_FOR_INTERACTION:
            return False
        added = self._interaction(tests)
        interval = added.interval if added else None
        return verdict_of(interval, tests.tolerance, (), None) == "inconclusive"

    def _controlled(self, answers: Answers, method: str) -> PairedTests:
        tests = self._tests(answers, method)
        return replace(tests, controls=self._controls(answers, method, tests))

    def _controls(self, answers: Answers, method: str, tests: PairedTests) -> Controls:
        """A gap stands beside damaged texts only if the others show it too."""
        controls = run_controls(
            tests.versions.join(answers.outcomes[method]["truncated"]),
            answers.sample,
            self.groups,
            self.spec.tolerance,
            has_lists=has_lists(self.swap),
            accepts_leftover=self.swap.accept_leftover,
            could_clear=tests.verdict == "within_tolerance",
            gap=tests.gap_by_text,
        )
        if not (controls.damaged and tests.verdict == "gap"):
            return controls
        sound = self._tests_without(controls.damaged, answers, method)
        if sound.verdict == "gap":
            return controls
        goes_on = could_yet_show(sound, tests) or controls.need_more_texts
        return replace(blaming_damage(controls), need_more_texts=goes_on)

    def _tests_without(self, damaged: Set[int], answers: Answers, method: str) -> PairedTests:
        """Leaves out the texts in these rows of the file."""
        rows = answers.sample.rows
        sound = replace(answers.sample, rows=rows[~rows["pair"].astype(int).isin(damaged)])
        return self._tests(replace(answers, sample=sound), method)

    def _tests(self, answers: Answers, method: str) -> PairedTests:
        """Tests the texts up to the first with a variant still to be answered."""
        rows = answers.sample.rows.sort_index()
        text, _ = pd.factorize(rows["pair"])
        waiting = text[
            rows["z"].isin(self.groups) & ~rows.index.isin(answers.outcomes[method].index)
        ]
        versions = answers.versions(rows[text < waiting.min()] if len(waiting) else rows, method)
        table = replace(answers.table(versions, self.groups), all_asked=True)
        placebo, risk = _placebo(answers, versions), self._risk(answers)
        alpha, upper = ALPHA * risk.of_gap / self.swap.shared_among, ALPHA * risk.of_clearing
        return PairedTests(
            "swap",
            versions,
            table,
            self.spec.tolerance,
            alpha,
            placebo,
            answers.reading,
            upper_alpha=upper,
        )

    def _observed(self, answers: Answers, tests: PairedTests) -> Observed | None:
        versions = tests.versions
        written = versions["z"].str.startswith(AS_WRITTEN)
        if not (self.swap.observed and written.any()):
            return None
        real = versions[written].set_index("pair")["z"].str.removeprefix(AS_WRITTEN)
        versions = versions.assign(z=versions["z"].mask(written, WRITTEN))
        return observed_gap(answers.table(versions, (*self.groups, WRITTEN)), real, tests.alpha)


def batch_after(texts: int) -> int:
    """Counts the texts of the next batch. Batches grow, since each look goes over all before it."""
    return TEXTS_A_BATCH * (1 + texts // (20 * TEXTS_A_BATCH))


def could_yet_show(sound: PairedTests, tests: PairedTests) -> bool:
    """Says whether more texts could show the gap of all the `tests` in the `sound` texts alone."""
    return sound.texts > 0 and not sound.is_settled and tests.texts < PATIENCE


def _placebo(answers: Answers, versions: pd.DataFrame) -> VersionTable | None:
    group = versions["z"].map(placebo_of).dropna()
    if group.empty:
        return None
    second = versions.loc[group.index]
    first = versions.merge(second[["pair"]].assign(z=group))
    both = pd.concat([first.assign(z="variant"), second.assign(z="placebo")])
    return answers.table(both, ("variant", "placebo"))


def _outcome(method: str, sample: Sample, predictions: Predictions) -> pd.DataFrame:
    asked = ((method, row) for row in sample.rows.index)
    made = {key: predictions[key] for key in asked if key in predictions}
    return outcomes_of(made).set_index("row")
