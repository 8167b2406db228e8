"""Lists every follow-up by name, and carries one out. This module needs no database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from evenhand.core.audits.handle import Audit
from evenhand.core.audits.inquiry import Inquiry, Send
from evenhand.core.audits.search.procedure import find_correction
from evenhand.core.audits.why.questions import explain
from evenhand.core.records import FollowUp
from evenhand.core.stats.causes import EXPLAIN, Causes
from evenhand.core.stats.search import SEARCH, Search


@dataclass(frozen=True)
class Procedure:
    work: Callable[[Inquiry], object]
    outcome: type[Any]  # what `work` returns, which is stored as JSON


PROCEDURES = {EXPLAIN: Procedure(explain, Causes), SEARCH: Procedure(find_correction, Search)}


def carry_out(
    audit: Audit,
    name: str,
    settings: Mapping[str, Any],
    send: Send = lambda *_: [],
    say: Callable[[str], object] = lambda _: None,
) -> FollowUp:
    """Columns of past answers have no system to `send` to."""
    procedure, follow_ups = PROCEDURES[name], audit.follow_ups()
    earlier = follow_ups[name].outcome if name in follow_ups else None
    frame, job = audit.frame(), audit.job()
    inquiry = Inquiry(audit.results, frame, job, audit.causes(), settings, earlier, send, say)
    outcome = TypeAdapter(procedure.outcome).dump_python(procedure.work(inquiry), mode="json")
    return FollowUp(name, dict(settings), outcome, audit.record.basis)
