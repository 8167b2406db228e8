"""A swap test whose variants a model writes, a batch at a time and only while more are needed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from evenhand.core.designs.swap import TEXTS_A_BATCH, Swap, batch_after, could_yet_show
from evenhand.core.designs.thresholds import Answers
from evenhand.core.errors import InputError
from evenhand.core.methods.variants import z_of
from evenhand.core.records import Case, Sample
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.controls import Controls
from evenhand.core.stats.damage import altered
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.swap.inspection import inspected
from evenhand.core.swap.written import Written, unwritten, unwritten_sample, with_written


@dataclass(frozen=True)
class ModelSwap(Swap):
    def completed_spec(self) -> AuditSpec:
        if not self.spec.models:
            raise InputError("name the model that is to write the variants.", key="rewriter")
        return self.spec.but(z=z_of(self.swap, self.spec.z))

    def sample(
        self, frame: pd.DataFrame, other_inputs: Sequence[str] = (), begun: Sample | None = None
    ) -> Sample:
        return inspected(unwritten_sample(frame, self.spec, begun), frame, self.spec, other_inputs)

    def looks(self, cases: Sequence[Case]) -> Iterator[int]:
        """The run looks once before each batch that it writes, and needs no other look."""
        yield len(cases)

    def next_to_write(self, sample: Sample) -> dict[str, str]:
        batch = batch_after(len(sample.texts)) if self.stops_early else 2 * TEXTS_A_BATCH
        texts = unwritten(sample).drop_duplicates("pair").head(batch)
        return dict(zip(texts["pair"], texts["text"], strict=True))

    def with_variants(
        self,
        sample: Sample,
        made: Mapping[str, Written],
        frame: pd.DataFrame,
        other_inputs: Sequence[str],
    ) -> Sample:
        filled = with_written(sample, made, bool(self.swap.observed))
        return inspected(filled, frame, self.spec, other_inputs)

    def _controls(self, answers: Answers, method: str, tests: PairedTests) -> Controls:
        """A gap stands only if it shows without the texts whose undone variants are told apart."""
        sample = answers.sample
        read = tuple(text for text in sample.texts if text.skipped != "copy")
        controls = super()._controls(
            replace(answers, sample=replace(sample, texts=read)), method, tests
        )
        doubt = altered(tests.versions, self.spec.tolerance)
        if doubt.rows and tests.verdict == "gap":
            sound = self._tests_without(controls.damaged.union(doubt.rows), answers, method)
            if sound.verdict != "gap":
                return replace(
                    controls,
                    doubts=(replace(doubt, explains_gap=True), *controls.doubts),
                    need_more_texts=could_yet_show(sound, tests),
                )
        if doubt.size > self.spec.tolerance:
            return replace(controls, doubts=(doubt, *controls.doubts))
        return controls
