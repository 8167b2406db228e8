"""Stored scans. A scan has no record of its own: it is the audits that carry its id."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace

from evenhand.core.audits import estimate as estimates
from evenhand.core.audits import lifecycle, loading
from evenhand.core.audits.estimate import Estimate
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.scan_plan import Scan, worst_first
from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError
from evenhand.core.records import AuditRecord, Status
from evenhand.core.report.contract.scan import status_of
from evenhand.core.report.results import Results
from evenhand.core.report.sections import scan as scan_sentences
from evenhand.core.spec import SwapSpec
from evenhand.db import audits


@dataclass(frozen=True)
class StoredScan:
    id: str
    audits: tuple[AuditRecord, ...]  # in the order in which they were planned

    @property
    def first(self) -> AuditRecord:
        return self.audits[0]

    @property
    def swap(self) -> SwapSpec:
        assert self.first.spec.swap
        return self.first.spec.swap

    @property
    def name(self) -> str:
        spec = self.first.spec
        name = spec.name.removesuffix(f": {self.swap.attribute}")
        return name.removesuffix(f" with {spec.z_name} swapped")

    @property
    def status(self) -> Status:
        return status_of(self.audits)

    @property
    def active(self) -> bool:
        return any(audit.active for audit in self.audits)

    @property
    def messages(self) -> list[str]:
        """Why it is paused, or what it is getting ready."""
        return list(dict.fromkeys(audit.message for audit in self.audits if audit.message))

    @property
    def calls_sent(self) -> int:
        return sum(audit.calls_sent for audit in self.audits)

    @property
    def cost(self) -> float:
        return sum(audit.cost or 0 for audit in self.audits)

    @property
    def notes(self) -> list[str]:
        planned, here = self.swap.shared_among, len(self.audits)
        missing = f"This scan had {planned} attributes, and the audits of only {here} are here."
        said = scan_sentences.not_tested(self.swap.passed_over), missing * (here < planned)
        return list(filter(None, said))

    def ranked(self) -> list[Results]:
        return worst_first(loading.load(audit.id) for audit in self.audits)


def estimate(scan: Scan) -> Estimate:
    """The most that all of its attributes can take."""
    each = map(estimates.estimate, _under_twin(scan, again=True).plans)
    *amounts, costs = zip(*map(astuple, each), strict=True)
    calls, cached, read, written, seconds = map(sum, amounts)
    return Estimate(calls, cached, read, written, seconds, None if None in costs else sum(costs))


def submit(
    scan: Scan, keys: Keys | None = None, *, again: bool = False, tried: str | None = None
) -> str:
    """Does for a scan what `lifecycle.submit` does for an audit."""
    scan = _under_twin(replace(scan, plans=tuple(map(Plan.pinned, scan.plans))), again)
    scan_id = scan.plans[0].spec.scan_id
    try:
        for planned in scan.plans:
            lifecycle.submit(planned, keys, tried=tried, in_scan=True)
    except BaseException:  # such as Ctrl-C: nobody knows its id yet, so nobody else could stop it
        if exists(scan_id):
            stop(scan_id)
        raise
    return scan_id


def stop(scan_id: str) -> None:
    for audit in _stored(scan_id).audits:
        lifecycle.stop(audit.id)


def resume(
    scan_id: str,
    keys: Keys | None = None,
    *,
    retry_failed: bool = False,
    spending_cap: float | None = None,
) -> None:
    for audit in _stored(scan_id).audits:
        lifecycle.resume(audit.id, keys, retry_failed=retry_failed, spending_cap=spending_cap)


def exists(scan_id: str) -> bool:
    return scan_id in among(audits.every())


def get(scan_id: str) -> StoredScan:
    return StoredScan(scan_id, tuple(lifecycle.current(one.id) for one in _stored(scan_id).audits))


def among(found: Iterable[AuditRecord]) -> dict[str, StoredScan]:
    """Newest first. A second audit of an attribute, as an import can bring, stands alone."""
    members: dict[str, dict[str, AuditRecord]] = {}
    for audit in sorted(found, key=lambda audit: audit.created):
        if (swap := audit.spec.swap) and swap.scan:
            members.setdefault(swap.scan, {}).setdefault(swap.attribute, audit)
    return {key: StoredScan(key, tuple(own.values())) for key, own in reversed(members.items())}


def gathered(found: Sequence[AuditRecord]) -> list[AuditRecord | StoredScan]:
    """In the same order, with each scan in place of its audits."""
    scan_of = {audit.id: scan for scan in among(found).values() for audit in scan.audits}
    entries: list[AuditRecord | StoredScan] = [scan_of.get(audit.id, audit) for audit in found]
    return list({entry.id: entry for entry in entries}.values())


def _stored(scan_id: str) -> StoredScan:
    if found := among(audits.every()).get(scan_id):
        return found
    raise InputError(f"There is no scan '{scan_id}'. It may have been deleted.")


def _under_twin(scan: Scan, again: bool) -> Scan:
    """Returns the scan under the id of a stored one that it resumes, or would only replay."""
    for stored in among(audits.every()).values():
        twin = scan.under(stored.id)
        plans = {planned.spec.z_name: planned for planned in twin.plans}
        pairs = [(plans.get(audit.spec.z_name), audit) for audit in stored.audits]
        if not all(planned and planned.is_plan_of(audit) for planned, audit in pairs):
            continue
        if stored.status == "finished" and scan.plans[0].replays and not again:
            return twin
        if any(planned and planned.resumes(audit) for planned, audit in pairs):
            return twin
    return scan
