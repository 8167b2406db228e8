"""A swap test whose variants a model writes, a batch at a time and only while more are needed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from evenhand.core.designs.swap import TEXTS_A_BATCH, Swap
from evenhand.core.errors import InputError
from evenhand.core.methods.variants import z_of
from evenhand.core.records import Case, Sample
from evenhand.core.spec import AuditSpec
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
        """Returns the next batch of texts by their `pair`. It is empty once all are written."""
        batches = 1 + len(sample.texts) // (20 * TEXTS_A_BATCH) if self.stops_early else 2
        texts = unwritten(sample).drop_duplicates("pair").head(batches * TEXTS_A_BATCH)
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
