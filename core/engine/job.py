"""What the engine knows of an audit, and how one method is run on one row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from evenhand.core.data.columns import find_column, match_key
from evenhand.core.data.conversations import texts_in
from evenhand.core.methods.ask import Ask
from evenhand.core.methods.registry import METHODS
from evenhand.core.methods.variant_writer import VariantWriter
from evenhand.core.records import TYPED_ROW, UNKNOWN, Case, Prediction, Reply, Request, Sample
from evenhand.core.spec import AuditSpec
from evenhand.core.swap.written import Written
from evenhand.core.systems.base import Call
from evenhand.core.systems.kinds import system_of


@dataclass(frozen=True)
class Job:
    spec: AuditSpec
    strata: tuple[str, ...] = ()
    demonstrations: tuple[tuple[str, str], ...] = ()
    # What the system reads, under the names that it uses. None stands for the text being asked.
    columns: Mapping[str, Sequence[str] | None] = field(default_factory=dict)
    edited: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # `Sample.cells`
    frame: pd.DataFrame | None = None  # the data, where a model is to write variants of it

    @classmethod
    def of(
        cls, spec: AuditSpec, strata: tuple[str, ...], sample: Sample, frame: pd.DataFrame
    ) -> Self:
        columns = columns_read(spec, frame)
        return cls(spec, strata, sample.demonstrations, columns, sample.cells, frame)

    async def write(self, text: str, call: Call, *, checked: bool = True) -> Written:
        """Has the rewriting model write a text's variants. It sees nothing else of the row."""
        ask = Ask(self.spec, system_of(self.spec, call, ()), call, {}, self.strata, text)
        return await VariantWriter(ask, checked).write(text)

    async def predict(self, method: str, case: Case, call: Call) -> Prediction:
        spec = self.spec
        # A row's true S reaches a method only where the user said that it is observed.
        observed = spec.s.columns and spec.s.source == "observed" and case.s != UNKNOWN
        row_key = case.text if spec.ooc.seed_by == "text" else case.row
        seed_key = case.pair if spec.ooc.share_draws and case.pair else row_key
        place = 0 if case.row <= TYPED_ROW else int(case.pair) - 1 if spec.swap else case.row
        edited = {match_key(name): cell for name, cell in self.edited.get(case.row, {}).items()}
        cells = {
            name: None if column is None else edited.get(match_key(name), column[place])
            for name, column in self.columns.items()
        }
        call = _asking_again(call) if case.again else call
        ask = Ask(
            spec, system_of(spec, call, self.demonstrations), call, cells, self.strata, seed_key
        )
        return await METHODS[method].predict(case.text, case.s if observed else None, ask)


def _asking_again(call: Call) -> Call:
    async def again(request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        return await call(replace(request, again=not rewriting), rewriting=rewriting)

    return again


def columns_read(spec: AuditSpec, frame: pd.DataFrame) -> dict[str, Sequence[str] | None]:
    read = {name: find_column(frame, name) for name in spec.system.columns} if spec.system else {}
    data = spec.data.but(conversations=spec.data.conversations or ())  # as it was planned
    return {
        name: None if column == data.text else texts_in(frame[column], data).tolist()
        for name, column in read.items()
    }
