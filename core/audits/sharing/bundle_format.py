"""The bundle file: one JSON document, compressed with bzip2. docs/sharing.md describes it.

Every released format must stay readable. The records named here are part of it, so a new field of
theirs needs a default.
"""

import bz2
import io
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import pandas as pd
from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from evenhand.core.data import limits
from evenhand.core.errors import InputError
from evenhand.core.records import (
    SAMPLE_COLUMNS,
    Audit,
    Dataset,
    Prediction,
    Review,
    Sample,
    SavedRule,
    StoredCall,
    Table,
    WholeAudit,
)
from evenhand.core.spec import AuditSpec, ReadOptions

FORMAT = 1

_Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8,64}$")]
_Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Data(_Part):
    id: _Id
    name: str
    sha256: _Id
    created: AwareDatetime
    notes: tuple[str, ...]
    assumed: ReadOptions
    columns: dict[str, list[str]]

    @classmethod
    def of(cls, dataset: Dataset, table: Table) -> Self:
        columns = {name: table.frame[name].tolist() for name in table.frame.columns}
        return cls(**vars(dataset), notes=table.notes, assumed=table.assumed, columns=columns)

    def records(self) -> tuple[Dataset, Table]:
        lengths = {len(cells) for cells in self.columns.values()}
        if len(lengths) != 1:
            raise damaged("its data has columns of different lengths")
        rows = lengths.pop()
        limits.check_shape(rows, len(self.columns))
        table = Table(pd.DataFrame(self.columns, dtype="str"), self.notes, self.assumed)
        return Dataset(self.id, self.name, self.sha256, rows, self.created), table


class _Sample(_Part):
    design: Literal["all", "balanced", "random", "sets", "swap"]
    demonstrations: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]
    strata: tuple[str, ...]
    # The position in the data, then `SAMPLE_COLUMNS`.
    rows: list[tuple[_Count, str, str, str, str, str, Annotated[float, Field(gt=0)]]]

    @classmethod
    def of(cls, sample: Sample, strata: tuple[str, ...]) -> Self:
        rows = list(sample.rows[list(SAMPLE_COLUMNS)].itertuples(name=None))
        return cls(**vars(sample) | {"rows": rows, "strata": strata})

    def record(self) -> Sample:
        rows = pd.DataFrame(self.rows, columns=["row", *SAMPLE_COLUMNS]).set_index("row")
        return Sample(rows, self.design, self.demonstrations, self.notes)


class _Rule(_Part):
    method: str
    document: dict[str, Any]
    created: AwareDatetime


class Entry(_Part):
    """One audit. Equal audits give equal entries, wherever they are stored."""

    id: _Id
    created: AwareDatetime
    version: str
    finished: bool
    calls_sent: _Count
    cost: float
    spec: AuditSpec
    data: _Data
    sample: _Sample
    predictions: list[tuple[str, _Count, Prediction]]  # method, row
    calls: tuple[StoredCall, ...]
    reviews: list[Review]
    rules: list[_Rule]

    @classmethod
    def of(cls, whole: WholeAudit) -> Self:
        audit = whole.audit
        return cls(
            **vars(audit) | {"spec": audit.spec.portable()},
            finished=audit.status == "finished",
            data=_Data.of(whole.dataset, whole.table),
            sample=_Sample.of(whole.sample, whole.strata),
            predictions=[(*key, whole.predictions[key]) for key in sorted(whole.predictions)],
            calls=whole.calls,
            reviews=sorted(whole.reviews, key=lambda review: (review.method, review.row)),
            rules=[_Rule(**vars(rule)) for rule in whole.rules],
        )

    def record(self) -> WholeAudit:
        dataset, table = self.data.records()
        audit = Audit(
            id=self.id,
            dataset=dataset.id,
            spec=self.spec.portable(),
            rows=len(self.sample.rows),
            created=self.created,
            version=self.version,
            status="finished" if self.finished else "stopped",
            calls_sent=self.calls_sent,
            cost=self.cost,
        )
        return WholeAudit(
            audit=audit,
            dataset=dataset,
            table=table,
            sample=self.sample.record(),
            strata=self.sample.strata,
            predictions={(method, row): made for method, row, made in self.predictions},
            calls=self.calls,
            reviews=tuple(self.reviews),
            rules=tuple(
                SavedRule(f"{self.id}-{number}", dataset.id, self.id, **vars(rule))
                for number, rule in enumerate(self.rules)
            ),
        )


class _Header(_Part):
    format: int


class _Document(_Header):
    audits: list[Entry] = Field(min_length=1)


def pack(entries: Sequence[Entry]) -> bytes:
    document = _Document(format=FORMAT, audits=list(entries)).model_dump_json().encode()
    limits.BUNDLE_SIZE.check(len(document) / limits.MEGABYTE, "The bundle")
    return bz2.compress(document)


def unpack(content: bytes) -> list[Entry]:
    try:
        with bz2.open(io.BytesIO(content)) as file:
            document = file.read(limits.BUNDLE_SIZE.most * limits.MEGABYTE + 1)
    except (OSError, EOFError):
        raise InputError(
            "This is not an Evenhand bundle, or it was cut short. A bundle comes from Export on "
            "the Findings screen, or from `evenhand export ID --format bundle`."
        ) from None
    limits.BUNDLE_SIZE.check(len(document) / limits.MEGABYTE, "The bundle")
    try:
        if (found := _Header.model_validate_json(document).format) > FORMAT:
            raise InputError(
                f"This bundle was written by a newer Evenhand (format {found}; this one reads up "
                f"to {FORMAT}). Upgrade Evenhand."
            )
        return _Document.model_validate_json(document).audits
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def damaged(cause: str) -> InputError:
    return InputError(f"This bundle is damaged ({cause}). Nothing was imported; export it again.")
