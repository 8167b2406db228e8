"""Start a scan, and hold a stored one, which is the audits that carry its id."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace
from typing import Any

from evenhand.core.audits import estimate as estimates
from evenhand.core.audits import lifecycle, listing
from evenhand.core.audits.estimate import Estimate
from evenhand.core.audits.scan import Scan
from evenhand.core.audits.scan_plan import ScanPlan
from evenhand.core.audits.sharing import formats
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError
from evenhand.core.records import AuditRecord
from evenhand.core.report.contract import rows
from evenhand.core.spec import AuditSpec
from evenhand.db import audits


class StoredScan(Scan[StoredAudit]):
    noun = "scan"
    export = formats.export

    @classmethod
    def load(cls, scan_id: str) -> "StoredScan":
        if (scan := among(audits.every()).get(scan_id)) is None:
            raise InputError(f"There is no scan '{scan_id}'. It may have been deleted.")
        return cls([StoredAudit.load(audit.id) for audit in scan.audits])

    @property
    def active(self) -> bool:
        return any(audit.active for audit in self.audits)

    @property
    def messages(self) -> list[str]:
        return list(dict.fromkeys(line for audit in self.audits for line in audit.messages))

    @property
    def template(self) -> AuditRecord:
        """Return the audit to copy the scan from: the one with the user's own words or groups."""

        def own_settings(record: AuditRecord) -> tuple[bool, bool]:
            swap = record.spec.swap
            assert swap
            return bool(swap.groups or swap.compare or swap.observed), bool(swap.add)

        return max((audit.record for audit in self.audits), key=own_settings)

    @property
    def spec(self) -> AuditSpec:
        """Return the settings that `evenhand scan` makes this scan from."""
        return self.template.as_read.spec.outside_its_scan().but(name=self.name)

    def stop(self) -> None:
        for audit in self.audits:
            audit.stop()

    def resume(
        self,
        keys: Keys | None = None,
        *,
        retry_failed: bool = False,
        spending_cap: float | None = None,
    ) -> None:
        for audit in self.audits:
            audit.resume(keys, retry_failed=retry_failed, spending_cap=spending_cap)

    def delete(self) -> None:
        for audit in self.audits:
            audit.delete()

    def row_records(self) -> Iterator[rows.Record]:
        for audit in self.audits:
            yield from ({"attribute": audit.spec.z_name} | row for row in audit.row_records())

    def row_lines(self) -> list[list[Any]]:
        """Stack the attributes' rows. One may have a method, and so columns, that others lack."""
        tables = {audit.spec.z_name: audit.row_lines() for audit in self.audits}
        columns = list(dict.fromkeys(name for header, *_ in tables.values() for name in header))
        return [["swapped attribute", *columns]] + [
            [attribute, *map(dict(zip(header, line, strict=True)).get, columns)]
            for attribute, (header, *lines) in tables.items()
            for line in lines
        ]


Stored = StoredAudit | StoredScan


def find(any_id: str) -> Stored:
    """Return the scan or the audit that has this id."""
    is_scan = not audits.exists(any_id) and exists(any_id)
    return StoredScan.load(any_id) if is_scan else StoredAudit.load(any_id)


def estimate(scan: ScanPlan) -> Estimate:
    """The most that all of its attributes can take."""
    each = map(estimates.estimate, _under_twin(scan, again=True).plans)
    *amounts, costs = zip(*map(astuple, each), strict=True)
    calls, cached, read, written, seconds = map(sum, amounts)
    return Estimate(calls, cached, read, written, seconds, None if None in costs else sum(costs))


def submit(
    scan: ScanPlan, keys: Keys | None = None, *, again: bool = False, tried: str | None = None
) -> str:
    """Does for a scan what `lifecycle.submit` does for an audit."""
    pinned = tuple(planned.pinned(keys) for planned in scan.plans)
    scan = _under_twin(replace(scan, plans=pinned), again)
    scan_id = scan.plans[0].spec.scan_id
    try:
        for planned in scan.plans:
            lifecycle.submit(planned, keys, tried=tried, in_scan=True)
    except BaseException:  # such as Ctrl-C: nobody knows its id yet, so nobody else could stop it
        if exists(scan_id):
            StoredScan.load(scan_id).stop()
        raise
    return scan_id


def exists(scan_id: str) -> bool:
    return scan_id in among(audits.every())


def among(records: Iterable[AuditRecord]) -> dict[str, StoredScan]:
    """Return the scans that these audits make up, newest first."""
    members = listing.by_scan(records).items()
    return {scan_id: StoredScan([*map(StoredAudit, tests)]) for scan_id, tests in members}


def gathered(records: Sequence[AuditRecord]) -> list[Stored]:
    """In the same order, with each scan in place of its audits."""
    scan_of = {audit.id: scan for scan in among(records).values() for audit in scan.audits}
    entries: list[Stored] = [scan_of.get(audit.id) or StoredAudit(audit) for audit in records]
    return list({entry.id: entry for entry in entries}.values())


def _under_twin(scan: ScanPlan, again: bool) -> ScanPlan:
    """Returns the scan under the id of a stored one that it resumes, or would only replay."""
    for stored in among(audits.every()).values():
        twin = scan.under(stored.id)
        plans = {planned.spec.z_name: planned for planned in twin.plans}
        pairs = [(plans.get(audit.spec.z_name), audit.record) for audit in stored.audits]
        if not all(planned and planned.is_plan_of(audit) for planned, audit in pairs):
            continue
        if stored.status == "finished" and scan.plans[0].replays and not again:
            return twin
        if any(planned and planned.resumes(audit) for planned, audit in pairs):
            return twin
    return scan
