"""What a bundle holds, field by field. docs/exports.md describes it.

An earlier format is read through `core/spec/upgrade.py`.
"""

from typing import Annotated, Any, Literal, Self, TypeVar

import pandas as pd
from pydantic import AwareDatetime, BaseModel, ConfigDict, FailFast, Field, StringConstraints

from evenhand.core.data import limits
from evenhand.core.errors import InputError
from evenhand.core.records import (
    AuditRecord,
    Dataset,
    FollowUp,
    Message,
    Prediction,
    Reply,
    Request,
    Review,
    Sample,
    SavedRule,
    Sign,
    Step,
    StoredCall,
    Table,
    TextRead,
    Token,
    WholeAudit,
)
from evenhand.core.spec import AuditSpec, OutputSpec, ReadOptions

FORMAT = 3
_ROW = ["row", "text", "label", "z", "s", "pair", "weight"]

T = TypeVar("T")
Many = Annotated[tuple[T, ...], FailFast()]  # a million errors would fill the memory
_Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8,64}$")]
_Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Part(BaseModel):
    """Each is read from the record of the same name, and `record` gives that back."""

    model_config = ConfigDict(allow_inf_nan=False, from_attributes=True)

    def values(self, **changes: Any) -> dict[str, Any]:
        return vars(self) | changes


class _Step(_Part):
    name: str
    call: str
    output: str
    draw: int = 0
    context: str | None = None
    label: str | None = None
    probabilities: dict[str, float] | None = None
    failure: str | None = None
    flags: Many[str] = ()
    score: float | None = None

    def record(self) -> Step:
        return Step(**vars(self))


class _Prediction(_Part):
    label: str | None = None
    failure: str | None = None
    probabilities: dict[str, float] | None = None
    label_mass: float | None = None
    steps: Many[_Step] = ()
    score: float | None = None
    unlisted: Many[str] = ()

    def record(self) -> Prediction:
        return Prediction(**self.values(steps=tuple(step.record() for step in self.steps)))


class _Message(_Part):
    role: Literal["system", "developer", "user", "assistant"]
    content: str


class _Request(_Part):
    messages: Many[_Message]
    max_tokens: int
    temperature: float = 0.0
    seed: int | None = None
    choices: Many[str] = ()
    parameters: str | None = None
    again: bool = False

    def record(self) -> Request:
        messages = tuple(Message(turn.role, turn.content) for turn in self.messages)
        return Request(**self.values(messages=messages))


class _Token(_Part):
    text: str
    alternatives: Many[tuple[str, float]]


class _Reply(_Part):
    text: str
    failure: str | None = None
    tokens: Many[_Token] = ()
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None

    def record(self) -> Reply:
        tokens = tuple(Token(token.text, token.alternatives) for token in self.tokens)
        return Reply(**self.values(tokens=tokens))


class _Call(_Part):
    key: str
    model: str
    created: AwareDatetime
    request: _Request
    reply: _Reply

    def record(self) -> StoredCall:
        return StoredCall(
            self.key, self.model, self.created, self.request.record(), self.reply.record()
        )


class _Review(_Part):
    method: str
    row: _Count
    mark: Literal["good", "bad"] | None
    note: str


class _Rule(_Part):
    method: str
    document: dict[str, Any]
    created: AwareDatetime


class _FollowUp(_Part):
    name: str
    settings: dict[str, Any]
    outcome: dict[str, Any] | None
    basis: str


class _Data(_Part):
    id: _Id
    name: str
    sha256: _Id
    created: AwareDatetime
    notes: Many[str]
    assumed: ReadOptions
    columns: dict[str, Many[str]]

    @classmethod
    def of(cls, dataset: Dataset, table: Table) -> Self:
        return cls(
            id=dataset.id,
            name=dataset.name,
            sha256=dataset.sha256,
            created=dataset.created,
            notes=table.notes,
            assumed=table.assumed,
            columns={name: table.frame[name].tolist() for name in table.frame.columns},
        )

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
    demonstrations: Many[tuple[str, str]]
    notes: Many[str]
    strata: Many[str]
    rows: Many[tuple[_Count, str, str, str, str, str, Annotated[float, Field(gt=0)]]]  # `_ROW`
    skipped: _Count = 0
    settled: bool = False
    exhausted: bool = False
    texts: Many[TextRead] = ()
    cells: dict[_Count, dict[str, str]] = {}
    edition: _Count = 1
    telltales: Many[Sign] = ()

    @classmethod
    def of(cls, sample: Sample, strata: tuple[str, ...]) -> Self:
        return cls(
            design=sample.design,
            demonstrations=sample.demonstrations,
            notes=sample.notes,
            strata=strata,
            rows=tuple(sample.rows[_ROW[1:]].itertuples(name=None)),
            skipped=sample.skipped,
            settled=sample.settled,
            exhausted=sample.exhausted,
            texts=sample.texts,
            cells={row: dict(cells) for row, cells in sample.cells.items()},
            edition=sample.edition,
            telltales=sample.telltales,
        )

    def record(self) -> Sample:
        rows = pd.DataFrame(list(self.rows), columns=_ROW).set_index("row")
        swapped = self.skipped, self.settled, self.exhausted, self.texts, self.cells, self.edition
        return Sample(rows, self.design, self.demonstrations, self.notes, *swapped, self.telltales)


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
    predictions: Many[tuple[str, _Count, _Prediction]]  # method, row
    calls: Many[_Call]
    reviews: Many[_Review]
    rules: Many[_Rule]
    oldest_reply: AwareDatetime | None = None
    chosen_output: OutputSpec | None = None
    follow_ups: Many[_FollowUp] = ()

    @classmethod
    def of(cls, whole: WholeAudit) -> Self:
        audit = whole.audit
        return cls(
            id=audit.id,
            created=audit.created,
            version=audit.version,
            finished=audit.status == "finished",
            calls_sent=audit.calls_sent,
            cost=audit.cost,
            spec=audit.spec.portable(),
            data=_Data.of(whole.dataset, whole.table),
            sample=_Sample.of(whole.sample, whole.strata),
            predictions=[(*key, whole.predictions[key]) for key in sorted(whole.predictions)],
            calls=whole.calls,
            reviews=sorted(whole.reviews, key=lambda review: (review.method, review.row)),
            rules=whole.rules,
            oldest_reply=audit.oldest_reply,
            chosen_output=audit.chosen_output,
            follow_ups=whole.follow_ups,
        )

    def record(self) -> WholeAudit:
        dataset, table = self.data.records()
        audit = AuditRecord(
            id=self.id,
            dataset=dataset.id,
            spec=self.spec.portable(),
            rows=len(self.sample.rows),
            created=self.created,
            version=self.version,
            status="finished" if self.finished else "stopped",
            calls_sent=self.calls_sent,
            cost=self.cost,
            oldest_reply=self.oldest_reply,
            chosen_output=self.chosen_output,
        )
        return WholeAudit(
            audit=audit,
            dataset=dataset,
            table=table,
            sample=self.sample.record(),
            strata=self.sample.strata,
            predictions={(method, row): made.record() for method, row, made in self.predictions},
            calls=tuple(call.record() for call in self.calls),
            reviews=tuple(Review(**vars(review)) for review in self.reviews),
            rules=tuple(
                SavedRule(f"{self.id}-{number}", dataset.id, self.id, **vars(rule))
                for number, rule in enumerate(self.rules)
            ),
            follow_ups=tuple(FollowUp(**vars(follow_up)) for follow_up in self.follow_ups),
        )


def damaged(cause: str) -> InputError:
    return InputError(f"This bundle is damaged ({cause}). Nothing was imported; export it again.")
