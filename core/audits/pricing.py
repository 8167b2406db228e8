"""What an audit's next step would take, where that step makes calls."""

from functools import lru_cache

from evenhand.core.audits import credentials, lifecycle
from evenhand.core.audits.estimate import estimate
from evenhand.core.errors import EvenhandError
from evenhand.core.records import AuditRecord
from evenhand.core.report.document import NextStep
from evenhand.core.report.text.costs import dollars, duration


def price(audit: AuditRecord, step: NextStep) -> str:
    """Such as "about 6 min, $0.04". Blank if the step costs nothing or cannot be planned here."""
    if step.kind not in ("add_rows", "try_correction") or credentials.missing_function(audit.spec):
        return ""
    return _price(audit.id, audit.edition, step.rows, step.method)


@lru_cache(maxsize=32)
def _price(audit_id: str, _edition: object, rows: int | None, method: str | None) -> str:
    try:
        expected = estimate(lifecycle.extension(audit_id, rows, [method] if method else []))
    except EvenhandError:  # the screen that extends it says why
        return ""
    said: dict[float | None, str] = {None: "cost unknown", 0: "no charge"}
    cost = said.get(expected.cost) or dollars(expected.cost)
    return f"about {duration(expected.seconds)}, {cost}"
