"""Pass audits to another installation, with their data, model calls, reviews and rules."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from evenhand.core.audits import datasets
from evenhand.core.audits.furud import KeptRule
from evenhand.core.audits.planning import plan
from evenhand.core.audits.procedures import PROCEDURES
from evenhand.core.audits.sharing import bundle_file
from evenhand.core.audits.sharing.bundle_format import Entry, damaged
from evenhand.core.errors import InputError
from evenhand.core.records import STEP_NAMES, Origin, Sample, WholeAudit
from evenhand.core.report.text.flags import FLAG_NAMES
from evenhand.core.spec import AuditSpec
from evenhand.db import audits, whole

SUFFIX = ".evenhand"


@dataclass(frozen=True)
class Arrival:
    audit: str
    name: str
    is_new: bool  # False if this very audit was here already
    beside: str | None = None  # an audit here of the same origin, since reviewed or extended

    @property
    def sentence(self) -> str:
        said = f"{'Added' if self.is_new else 'Already here'}: {self.name} (audit {self.audit})"
        return f"{said}, beside audit {self.beside}, which differs from it" if self.beside else said


def export(audit_ids: Sequence[str]) -> bytes:
    return bundle_file.pack([Entry.of(whole.read(audit_id)) for audit_id in audit_ids])


def receive(content: bytes, origin: Origin = "imported") -> list[Arrival]:
    """Nothing stored is changed: an audit that differs from ours of the same id goes beside it."""
    arrivals, new = [], []
    for entry in bundle_file.unpack(content):
        # An example that has since been reviewed or extended is still that example.
        is_here = origin == "example" and audits.exists(entry.id)
        audit_id, is_new = (entry.id, False) if is_here else _place(entry)
        beside = entry.id if audit_id != entry.id else None
        arrivals.append(Arrival(audit_id, entry.spec.name, is_new, beside))
        if is_new:
            record = entry.model_copy(update={"id": audit_id}).record()
            if fault := next(chain(_faults(record), _clashes(record)), None):
                raise damaged(fault)
            new.append(replace(record, audit=replace(record.audit, origin=origin)))
    whole.add(new)
    return arrivals


def read(content: bytes) -> list[WholeAudit]:
    """A bundle's audits, checked as for `receive`. The database is not opened."""
    records = [entry.record() for entry in bundle_file.unpack(content)]
    if fault := next(chain.from_iterable(map(_faults, records)), None):
        raise damaged(fault)
    return records


def _place(entry: Entry) -> tuple[str, bool]:
    """The id that this audit has or will have here, and whether it is yet to be stored."""
    digest, audit_id = _digest(entry), entry.id
    while audits.exists(audit_id):
        if _digest(Entry.of(whole.read(audit_id))) == digest:
            return audit_id, False
        audit_id = hashlib.sha256(f"{audit_id} {digest}".encode()).hexdigest()[:8]
    return audit_id, True


def _digest(entry: Entry) -> str:
    """Without the data set and the calls, which audits share and which may be older here."""
    content = entry.model_dump_json(exclude={"id", "data", "calls"})
    return hashlib.sha256(content.encode()).hexdigest()


def _faults(record: WholeAudit) -> Iterator[str]:
    """Whatever would make a screen fail, or a figure wrong, if it were stored."""
    spec, rows, frame = record.audit.spec, record.sample.rows.index, record.table.frame
    try:
        complete = plan(spec, record.dataset, record.table).spec
    except InputError as error:
        yield str(error).removesuffix(".")
        return
    if (complete.task, complete.z) != (spec.task, spec.z):
        yield "its task or its Z is incomplete"
    if rows.empty or rows.has_duplicates or not _is_drawn_from(record.sample, spec, len(frame)):
        yield "its sample is not of its data"
    expected = {(method, row) for method in spec.methods for row in rows if spec.is_live}
    if not record.predictions.keys() <= expected:
        yield "it has answers for rows or methods that are not its own"
    if record.audit.status == "finished" and record.predictions.keys() != expected:
        yield "it is marked as finished, but answers are missing"
    yield from _faults_of_answers(record)
    try:
        list(map(KeptRule.of, record.rules))
    except (InputError, KeyError, TypeError, AttributeError):
        yield "a FuRud rule cannot be read"
    for follow_up in record.follow_ups:
        try:
            follow_up.outcome_for(record.audit, PROCEDURES[follow_up.name].outcome)
        except (KeyError, ValueError):
            yield "the outcome of a follow-up cannot be read"


def _clashes(record: WholeAudit) -> Iterator[str]:
    frame = record.table.frame
    stored = {dataset.id for dataset in datasets.every()}
    if record.dataset.id in stored and not datasets.table(record.dataset.id).frame.equals(frame):
        yield "its data differs from the data set of the same id here"


def _is_drawn_from(sample: Sample, spec: AuditSpec, data_rows: int) -> bool:
    if spec.swap:  # its rows are variants, and each one's pair is the number of its text's row
        numbers = set(map(str, range(1, data_rows + 1)))
        return sample.design == "swap" and numbers.issuperset(sample.rows["pair"])
    return sample.design != "swap" and bool(sample.rows.index.max() < data_rows)


def _faults_of_answers(record: WholeAudit) -> Iterator[str]:
    spec = record.audit.spec
    labels = set(spec.labels)  # empty if only the answers tell
    lowest, highest = spec.output.range or (-math.inf, math.inf)
    for made in record.predictions.values():
        is_answer = bool(made.label) or made.score is not None
        if is_answer == bool(made.failure) or (labels and made.label and made.label not in labels):
            yield "an answer is neither one of its labels, nor a score, nor a failure"
        if made.score is not None and not lowest <= made.score <= highest:
            yield "a score is outside its range"
        if labels and made.probabilities is not None and made.probabilities.keys() != labels:
            yield "an answer's probabilities are not those of its labels"
        for step in made.steps:
            if step.name not in STEP_NAMES or not FLAG_NAMES.keys() >= set(step.flags):
                yield "an answer has an unknown step or flag"
