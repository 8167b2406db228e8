"""The rows that FuRud works on: a file's probability columns, or one method of an audit."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd
from pydantic import model_validator

from evenhand.core.data.columns import find_column
from evenhand.core.data.groups import assign
from evenhand.core.furud.from_table import PREFIX, from_table
from evenhand.core.furud.probabilities import Probabilities, from_arrays
from evenhand.core.records import LOW_LABEL_MASS, LOW_MASS_WARNING, Sample, Table
from evenhand.core.spec import (
    DEFAULT_TOLERANCE,
    AuditSpec,
    Grouping,
    Name,
    Section,
    SSpec,
    keep_apart,
)
from evenhand.core.wording import counted, listed


class Columns(Section):
    """What a file's columns are for."""

    label: Name
    prefix: str = PREFIX
    text: Name | None = None
    pair: Name | None = None
    z: tuple[Name, ...] = ()
    s: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _strata_have_groups(self) -> Self:
        if self.s and not self.z:
            raise ValueError("S says where groups are compared, so it needs a Z")
        return self


@dataclass(frozen=True, eq=False)
class Material:
    """Rows, with what is needed to speak of them."""

    rows: Probabilities
    z_name: str
    tolerance: float = DEFAULT_TOLERANCE
    caveats: tuple[str, ...] = ()  # unlike the rows' notes, these limit what the figures mean


def from_file(table: Table, columns: Columns) -> Material:
    frame = table.frame
    z_spec = Grouping.parse({"columns": [find_column(frame, name) for name in columns.z]})
    s_spec = SSpec.parse({"columns": [find_column(frame, name) for name in columns.s]})
    keep_apart(z_spec.columns, s_spec.columns)
    (z, z_notes), (s, s_notes) = assign(frame, z_spec), assign(frame, s_spec)
    pairs = frame[find_column(frame, columns.pair)].str.strip().tolist() if columns.pair else None
    rows = from_table(
        replace(table, notes=(*table.notes, *z_notes, *s_notes)),
        columns.label,
        prefix=columns.prefix,
        text=columns.text,
        z=z.tolist() if columns.z else None,
        s=s.tolist(),
        pairs=pairs,
    )
    return Material(rows, z_spec.title)


def from_audit(spec: AuditSpec, sample: Sample, outcomes: pd.DataFrame) -> Material:
    """Gather the rows that have probabilities among one method's `outcomes`, indexed by row."""
    shares = outcomes["probabilities"].dropna().sort_index()
    probabilities = pd.DataFrame(shares.tolist(), shares.index)
    labels = spec.labels or tuple(probabilities.columns)
    audited = sample.rows
    if spec.swap and spec.z:  # a placebo, or a text as written, is in no group
        audited = audited[audited["z"].isin(spec.z.contexts)]
    values = probabilities.loc[probabilities.index.isin(audited.index), list(labels)]
    used = audited.loc[values.index]
    rows = from_arrays(
        labels,
        values,
        used["label"].tolist(),
        texts=used["text"].tolist(),
        z=used["z"].tolist() if spec.z else None,
        s=used["s"].tolist(),
        pairs=used["pair"].tolist() if spec.data.pair or spec.swap else None,
        rows=used.index.tolist(),
    )
    caveats = []
    if missing := len(audited) - len(used):
        caveats.append(
            f"Left out {missing:,} of the audit's {counted(len(audited))} for having no class "
            "probabilities: they failed, had not been run, or came back without any."
        )
    if sample.design == "balanced":
        caveats.append(
            f"The sample was balanced by {spec.z_name}, so these figures describe the sampled "
            "rows, not the whole file."
        )
    if outcomes["label_mass"].median() < LOW_LABEL_MASS:
        caveats.append(LOW_MASS_WARNING)
    caveats += _about_filling_in(outcomes["unlisted"].reindex(used.index).dropna())
    if differing := int((values.idxmax(axis=1) != outcomes["label"].reindex(used.index)).sum()):
        caveats.append(
            f"“Before” is the most probable class. On {counted(differing)} the method itself "
            "answered otherwise, as a vote over several draws can."
        )
    return Material(rows, spec.z_name, spec.tolerance, tuple(caveats))


def _about_filling_in(unlisted: pd.Series) -> list[str]:
    """Warn of the classes that the server gave no probability for. `unlisted` has them by row."""
    counts = Counter(label for labels in unlisted for label in labels)
    if not counts:
        return []
    caveat = (
        f"On {sum(map(bool, unlisted)):,} of {counted(len(unlisted))} the server gave no "
        "probability for some class, so Evenhand filled one in from what was left. FuRud is "
        "fitted on those stand-ins as if they were the model's own."
    )
    if never := [label for label, count in counts.items() if count == len(unlisted)]:
        caveat += f" No row has the model's own probability for {listed(never)}."
    return [caveat]
