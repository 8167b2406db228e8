"""`Scan`: the handle of a scan, which is a list of swap tests, wherever they are kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from evenhand.core.audits.gate import judge
from evenhand.core.audits.handle import Audit
from evenhand.core.records import AuditRecord, Status
from evenhand.core.report.compose_scan import describe_scan, leading
from evenhand.core.report.contract.scan import scan_json
from evenhand.core.report.document import Document, NextStep
from evenhand.core.report.gate import Gate
from evenhand.core.report.render import html
from evenhand.core.report.results import Results
from evenhand.core.report.sections.scan import title
from evenhand.core.spec import SwapSpec
from evenhand.core.stats.interaction import PARTS

A = TypeVar("A", bound=Audit)


@dataclass(eq=False)
class Scan(Generic[A]):
    audits: Sequence[A]  # in the order in which they were planned

    @property
    def first(self) -> AuditRecord:
        return self.audits[0].record

    @property
    def swap(self) -> SwapSpec:
        """Return the first test's settings, which hold what all of them share."""
        assert self.first.spec.swap
        return self.first.spec.swap

    @property
    def id(self) -> str:
        return self.swap.scan

    @property
    def name(self) -> str:
        spec = self.first.spec
        name = spec.name.removesuffix(f": {self.swap.attribute}")
        return name.removesuffix(f" with {spec.z_name} swapped")

    @property
    def status(self) -> Status:
        statuses = {audit.status for audit in self.audits}
        order: tuple[Status, ...] = ("running", "queued", "paused", "stopped")
        return next((status for status in order if status in statuses), "finished")

    @cached_property
    def ranked(self) -> list[Results]:
        """Rank the tests: proven gaps first, and then the largest, or the one that could be."""

        def rank(results: Results) -> tuple[bool, float, float]:
            measured = results.findings.first
            if measured.si_bias is None or measured.interval is None:
                return True, 1, 0
            return measured.verdict != "gap", -measured.si_bias, -measured.interval[1]

        tests = [audit.results for audit in self.audits]
        with_gaps = {
            test.audit.spec.z_name for test in tests if test.findings.first.verdict == "gap"
        }
        parts = tuple(part for part in PARTS if part in with_gaps)
        judged = (
            replace(test, findings=test.findings.beyond(parts))
            if test.findings.interaction
            else test
            for test in tests
        )
        return sorted(judged, key=rank)

    @property
    def leading(self) -> A:
        """Return the audit whose verdict, correction and next step stand for the scan's."""
        return self.audit_of(leading(self.ranked))

    def audit_of(self, test: Results) -> A:
        return next(audit for audit in self.audits if audit.id == test.audit.id)

    def document(self) -> Document:
        return describe_scan(self.name, self.ranked, lambda test: self.audit_of(test).document())

    def check(self, method: str | None = None) -> tuple[Gate, Document]:
        """Judge every test. The gate is the first that stops, with the reasons of them all."""
        gates = [judge(self.audit_of(test).results, method) for test in self.ranked]
        reasons = tuple(
            reason._replace(sentence=f"{title(gate.results)}: {reason.sentence}")
            for gate in gates
            for reason in gate.reasons
        )
        first = min(gates, key=lambda gate: gate.passed)
        return replace(first, reasons=reasons), self.document()

    def to_dict(self) -> dict[str, Any]:
        return scan_json(self.ranked, self.status, self.document())

    def price(self, step: NextStep) -> str:
        return self.leading.price(step)

    def report(self) -> str:
        document = self.document()
        return html.report(document, self.price(document.next_step))
