"""The handle of an audit that lies in the database: read it, go on with it, or take it away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Self

import pandas as pd

from evenhand.core.audits import credentials, datasets, furud, lifecycle, listing
from evenhand.core.audits.corrections.extract import Extracted
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.handle import Audit, MemoryAudit
from evenhand.core.audits.planning import Plan, plan_more
from evenhand.core.audits.sharing import formats
from evenhand.core.designs.base import Predictions
from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import EvenhandError, InputError
from evenhand.core.records import AuditRecord, Dialect, FollowUp, Prediction, Review, Sample
from evenhand.core.report.document import Document, NextStep
from evenhand.core.report.explanation import Explanation
from evenhand.core.report.results import Results, RuleInUse
from evenhand.core.report.text.costs import charge, duration
from evenhand.core.spec import OutputSpec
from evenhand.core.spec.data import DateOrder
from evenhand.core.stats.causes import EXPLAIN
from evenhand.core.stats.search import BEST
from evenhand.core.wording import listed, quoted
from evenhand.db import audits, calls, follow_ups, predictions, reviews, whole
from evenhand.db.home import database_url


@dataclass(eq=False)
class StoredAudit(Audit):
    record: AuditRecord

    noun = "audit"
    export = formats.export

    @classmethod
    def load(cls, audit_id: str) -> Self:
        return cls(listing.current(audit_id))

    @property
    def audits(self) -> tuple[Self]:
        """Return itself alone, so that a caller can treat it as it does a scan."""
        return (self,)

    @property
    def active(self) -> bool:
        return self.record.active

    @property
    def messages(self) -> list[str]:
        """Say why it is paused, or what it is getting ready."""
        return [self.record.message] if self.record.message else []

    def snapshot(self) -> MemoryAudit:
        """Copy it out whole, so that nothing that is asked of the copy needs the database."""
        return MemoryAudit(whole.read(self.id), self.dialects(), self.rule())

    def read_as(self, **changes: Any) -> Self:
        """Return the same answers, read with these changes to `[output]`. Nothing is stored."""
        output = self.spec.output.but(**changes)
        reread = self._with_output(output)
        reading = reread.reading
        if "threshold" in changes:
            output.require_threshold_within(reading.bounds or output.range)
        if output.favourable and not reading.favourable and reread.has_answers:
            if "favourable" in changes:
                cause = f"{quoted(output.favourable)} is not one of {listed(reading.answers)}."
                raise InputError(cause, key="output.favourable")
            return self._with_output(output.but(favourable=None))  # the answers have other names
        return reread

    def as_begun(self) -> Self:
        return replace(self, record=listing.current(self.id).as_begun)

    def save_reading(self) -> None:
        """Make this handle's reading the one that every screen, export and command gives."""
        audits.choose_output(self.id, self.record.chosen_output)

    def save_date(self, column: str | None, order: DateOrder | None = None) -> Self:
        """Keep another date column with the audit, and return the audit as it then is."""
        current = self.load(self.id)
        audits.replace_spec(self.id, current._spec_with_date(column, order))
        return self.load(self.id)

    def save_review(self, review: Review) -> None:
        reviews.save(self.id, review)

    def stop(self) -> None:
        """Calls in flight are still stored."""
        audits.report(audits.get(self.id), "stopped")

    def resume(
        self,
        keys: Keys | None = None,
        *,
        retry_failed: bool = False,
        spending_cap: float | None = None,
    ) -> None:
        """Start it again, even if it looks active: another machine may have died with its rows."""
        record = audits.get(self.id)
        spec = record.spec.but(spending_cap=spending_cap or record.spec.spending_cap)
        if record.status == "finished" and not (retry_failed and spec.is_live):
            return
        keys = credentials.for_worker(spec, keys)
        if retry_failed:
            predictions.forget_failures(record)
        lifecycle.start(record, spec, keys)

    def extension(self, size: int | str | None, methods: Sequence[str] = ()) -> Plan:
        """Plan it with more rows or methods."""
        record = audits.get(self.id)
        if not record.spec.is_live:
            raise InputError("An audit of existing predictions has no rows or methods to add.")
        data = datasets.get(record.dataset), datasets.table(record.dataset)
        larger = plan_more(record.spec, self._sample(), *data, size, methods)
        return replace(larger, extends=record)

    def extend(self, larger: Plan, keys: Keys | None = None) -> None:
        """Raises `SystemChanged`, and adds nothing, if the system answers otherwise than it did."""
        keys = credentials.for_worker(larger.spec, keys)
        lifecycle.recheck(self.id, larger, keys)
        audits.extend(self.id, larger.spec, larger.sample, larger.strata)
        lifecycle.start(audits.get(self.id), larger.spec, keys)

    def afresh(self) -> Plan:
        """Plan a new audit like this one, which asks for every reply anew."""
        return replace(self.extension(None), reuse="none", extends=None)

    def delete(self) -> None:
        """Its model calls stay with the data set, for other audits to reuse."""
        if audits.exists(self.id):  # another tab may have deleted it already
            audits.delete(audits.get(self.id))

    def document(self, method: str | None = None) -> Document:
        """Describe it again only when something that is said of it may have changed."""
        kept = *self.reviews().values(), *self.dialects().items(), self.rule()
        state = datetime.now(UTC).date(), repr(self.follow_ups()), *kept
        return _described(self.results, method, state)

    def explanation(self, method: str | None = None) -> Explanation:
        return _explained(self.results, method, repr(self.follow_ups().get(EXPLAIN)))

    def price(self, step: NextStep) -> str:
        makes_calls = step.kind in ("add_rows", "try_correction")
        if not makes_calls or credentials.missing_function(self.record.spec):
            return ""
        return _price(self.id, self.record.edition, step.rows, step.method)

    def correction_with_rule(self, method: str | None = None) -> Extracted:
        """Return the correction, ending with the FuRud rule that was saved last for it."""
        if method == BEST:
            return self.correction(method)  # which ends as it was judged
        method = self.correction(method).definition.method
        if (kept := furud.latest_rule(self.id, method)) is None:
            raise InputError(
                f"No FuRud rule is saved for '{method}' in this audit. Save one on the FuRud "
                f"screen, or with: evenhand furud --audit {self.id} --method {method} --save "
                "rule.json"
            )
        return self.correction(method, kept.rule, kept.edited)

    def predictions_for(self, row: int) -> dict[str, Prediction]:
        return {method: made for (method, _), made in predictions.in_full(self.id, row).items()}

    def reviews(self) -> dict[tuple[str, int], Review]:
        return reviews.of(self.id)

    def rule(self) -> RuleInUse | None:
        if (kept := furud.latest_rule(self.id)) is None:
            return None
        assert isinstance(kept.source, furud.AuditSource)
        return RuleInUse(kept.source.method, furud.assess(kept.source, kept.settings, kept.rule))

    def follow_ups(self) -> dict[str, FollowUp]:
        return follow_ups.of(self.id)

    def dialects(self) -> Mapping[str, Dialect]:
        return calls.dialects_of(self.record.spec)

    def _with_output(self, output: OutputSpec) -> Self:
        record = listing.current(self.id)
        chosen = None if output == record.spec.output else output
        return replace(self, record=replace(record, chosen_output=chosen))

    def _measure(self) -> Results:
        """Measure again only when the audit has moved on, or is read in another way."""
        record = self.record
        answered = -1 if self.status == "finished" else sum(predictions.counts(self.id).values())
        results = _measured(
            database_url(),
            self.id,
            (record.edition, answered, record.spec.data),
            record.chosen_output,
        )
        as_read = record.as_read
        return results if results.audit == as_read else replace(results, audit=as_read)

    def _sample(self) -> Sample:
        return audits.sample(self.id)

    def _strata(self) -> tuple[str, ...]:
        return audits.setting(self.id)[0]

    def frame(self) -> pd.DataFrame:
        return datasets.table(self.record.dataset).frame

    def _notes(self) -> tuple[str, ...]:
        return tuple(datasets.notes(self.record.dataset))

    def _answers(self) -> pd.DataFrame:
        return predictions.outcomes(self.id)

    def _predictions(self, method: str | None = None) -> Predictions:
        return predictions.in_full(self.id, method=method)


@lru_cache(maxsize=32)
def _measured(_database: str, audit_id: str, _state: object, chosen: OutputSpec | None) -> Results:
    return Audit._measure(StoredAudit(replace(audits.get(audit_id), chosen_output=chosen)))


@lru_cache(maxsize=32)
def _described(results: Results, method: str | None, _state: object) -> Document:
    audit = StoredAudit(results.audit)
    audit.results = results
    return Audit.document(audit, method)


@lru_cache(maxsize=8)
def _explained(results: Results, method: str | None, _state: object) -> Explanation:
    audit = StoredAudit(results.audit)
    audit.results = results
    return Audit.explanation(audit, method)


@lru_cache(maxsize=32)
def _price(audit_id: str, _edition: object, size: int | None, method: str | None) -> str:
    try:
        expected = estimate(StoredAudit.load(audit_id).extension(size, [method] if method else []))
    except EvenhandError:  # the screen that extends it says why
        return ""
    return f"about {duration(expected.seconds)}, {charge(expected.cost)}"
