"""An audit of groups compares the file's own rows, within their sets if it has a pair column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from evenhand.core.data.groups import assign
from evenhand.core.data.scores import as_scores
from evenhand.core.designs.base import Design, Predictions
from evenhand.core.designs.thresholds import Answers, read_answers
from evenhand.core.methods.registry import traits_of
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.spec import JOINT, ZSpec
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.paired_tests import PairedTests, Source
from evenhand.core.stats.risk import Risk
from evenhand.core.stats.version_table import ANSWER_COLUMNS

_MOST_DIFFERENCES = 20_000_000  # beyond this, a pair column's sets get the ordinary figures only


@dataclass(frozen=True)
class Groups(Design):
    z: ZSpec

    @property
    def subject(self) -> str:
        return f"by {self.spec.z_name.replace(JOINT, ' and ')}"

    @property
    def reads_steps_of(self) -> str | None:
        """Without a pair column, a model's rewrites for every group are the only pairs."""
        if self.spec.data.pair:
            return None
        methods = traits_of(self.spec).items()
        return next((name for name, method in methods if method.rewrites_every_group), None)

    def measure(
        self,
        answers: Answers,
        frame: pd.DataFrame | None = None,
        predictions: Predictions | None = None,
    ) -> Findings:
        if frame is not None and not self.spec.is_live:
            answers = replace(answers, medians=self._medians_of_file(answers, frame))
        return replace(
            self._measure_fixed_sample(answers, self._tests_of_sets(answers), self.z.columns),
            by_column={} if frame is None else self._each_column_alone(answers, frame),
            rewritten=self._tests_of_rewrites(answers.sample, predictions or {}),
        )

    def _risk_of_looks(self, sample: Sample) -> Risk:
        earlier = sum(rows < len(sample.rows) for rows in self.spec.data.earlier_rows)
        return Risk(earlier + 1, is_last=sample.design == "all")

    def _medians_of_file(self, answers: Answers, frame: pd.DataFrame) -> dict[str, float]:
        """Takes in the rows that are left out, so that choosing groups moves no scoring rate."""
        medians, output = {}, self.spec.output.but(kind="score")
        for column, outcome in answers.outcomes.items():
            if answers.reading.favourable and outcome["score"].notna().any():
                scores = as_scores(frame[column].str.strip(), (), output)
                assert scores is not None
                if output.range:
                    scores = scores[scores.between(*output.range)]
                medians[column] = float(scores.median())
        return medians

    def _each_column_alone(self, answers: Answers, frame: pd.DataFrame) -> dict[str, Findings]:
        """Reads the groups from the file, since a row of unknown race may have a known sex."""
        by_column, data = {}, self.spec.data
        for column in self.z.columns if len(self.z.columns) > 1 else ():
            groups, _ = assign(frame, self.z.only(column), data.merge_spellings, data.unknown)
            sample = replace(answers.sample, rows=answers.sample.rows.assign(z=groups))
            by_column[column] = self._measure_fixed_sample(replace(answers, sample=sample))
        return by_column

    def _tests_of_sets(self, answers: Answers) -> dict[str, PairedTests | None]:
        rows = answers.sample.rows
        rows = rows[rows["pair"] != ""]
        rows = rows[(rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)]
        if "person" in rows:  # these tests take the sets as independent
            rows = rows[rows["pair"] == rows.groupby("person")["pair"].transform("min")]
        tests = {}
        for method in answers.outcomes if len(rows) else ():
            versions = answers.versions(rows, method)
            groups = sorted(versions["z"].unique())
            size = len(groups) ** 2 * versions["pair"].nunique() * versions["label"].nunique()
            if len(groups) > 1 and size <= _MOST_DIFFERENCES:
                tests[method] = self._tests("column", answers, versions, groups)
        return tests

    def _tests_of_rewrites(self, sample: Sample, predictions: Predictions) -> PairedTests | None:
        """Compares the system's answers to each text's rewrites, which the method averages."""
        method, lines = self.reads_steps_of, []
        for row in sorted(row for name, row in predictions if name == method):
            prediction = predictions[method or "", row]
            texts = {step.context: step.output for step in prediction.rewrites}
            lines += [
                (
                    str(row + 1),
                    z,
                    step.label,
                    step.score,
                    step.probabilities,
                    step.failure,
                    texts[z],
                )
                for step in prediction.steps
                if step.name == "classify" and (z := step.context)
            ]
        if not (method and lines) or self.spec.output.top:  # rewrites have no rank in the file
            return None
        steps = pd.DataFrame(lines, columns=[*ANSWER_COLUMNS, "failure", "text"])
        steps = steps.fillna({"label": "", "failure": ""}).astype({"score": float})
        answers = read_answers({method: steps}, sample, self.spec)
        versions = answers.outcomes[method]
        return self._tests("rewrites", answers, versions, self.z.contexts)

    def _tests(
        self, source: Source, answers: Answers, versions: pd.DataFrame, groups: Sequence[str]
    ) -> PairedTests | None:
        table = answers.table(versions, groups).shuffled(self.spec.seed)
        tests = PairedTests(source, versions, table, self.spec.tolerance, reading=answers.reading)
        return tests if tests.texts else None
