"""What a reader must know before trusting a method's figures."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import UTC, datetime

import pandas as pd

from evenhand.core.methods.registry import Method
from evenhand.core.records import LOW_LABEL_MASS, LOW_MASS_WARNING, AuditRecord
from evenhand.core.report.document import Statement, say
from evenhand.core.report.results import Annex, Results
from evenhand.core.report.text.caveats import caveat_statement
from evenhand.core.report.text.checklist import CONCERN_ABOVE, not_checked
from evenhand.core.report.text.flags import FAULTS
from evenhand.core.report.text.units import in_100
from evenhand.core.wording import counted


def alerts(results: Results, method: str, annex: Annex) -> Iterator[Statement]:
    """Yield those that must stay in view beside the headline."""
    audit, spec, findings = results.audit, results.audit.spec, results.findings
    measured = findings.methods[method]
    if audit.status != "finished":
        said = f"This audit is {audit.status}, so its figures may change."
        yield say("unfinished", said, status=audit.status)
    is_small = measured.interval and measured.interval[1] < findings.tolerance
    for caveat in measured.caveats:
        if caveat.kind == "flips" and not is_small:  # the gap itself has not been cleared
            continue
        if caveat.serious or caveat.kind == "swapped":
            yield caveat_statement(caveat)
    if annex.unread and measured.failed >= measured.answered:
        yield say("unread", annex.unread)
    for position, mistake in enumerate(results.passed_over):
        yield say(f"passed_over.{position}", mistake)
    if spec.data.label and findings.has_groups and not (findings.has_strata or findings.paired):
        said = (
            "This measures parity of outcomes: how often each group gets an answer, right or "
            "wrong. So groups that truly differ will show a gap."
        )
        if not spec.graph:  # with one, the user has already weighed that choice
            said += f" To see errors, compare only cases with the same “{spec.data.label}”."
        yield say("parity", said)
    if audit.oldest_reply and may_be_stale(audit):
        yield reused_replies(audit, audit.oldest_reply)


def may_be_stale(audit: AuditRecord) -> bool:
    """Say whether it reused the replies of a system that can have changed since."""
    took_pinned_only = audit.origin == "own" and audit.reuse != "any"
    return not (took_pinned_only or all(recipient.is_pinned for recipient in audit.spec.recipients))


def reused_replies(audit: AuditRecord, oldest: datetime) -> Statement:
    days = (datetime.now(UTC) - oldest.replace(tzinfo=oldest.tzinfo or UTC)).days
    age = counted(days, "day") if days > 0 else "under a day"
    said = (
        f"Stored replies from earlier audits were used, the oldest from {oldest:%Y-%m-%d} "
        f"({age} old)."
    )
    if may_be_stale(audit):
        said += " If the system has changed since, these findings are of the old one."
    return say("reused_replies", said, oldest=oldest)


def of_method(results: Results, method: str) -> list[Statement]:
    warnings = [*map(caveat_statement, results.findings.methods[method].caveats)]
    warnings += optimism(results, method)
    if results.outcomes[method]["label_mass"].median() < LOW_LABEL_MASS:
        warnings.append(say("low_label_mass", LOW_MASS_WARNING))
    return warnings


def optimism(results: Results, method: str) -> Iterator[Statement]:
    """Yield the reasons why a correction may do less well in use than it did here."""
    if (traits := results.traits.get(method)) is None:
        return
    if quality := results.rewrites.get(method):
        if rates := quality.too_high:
            faults = "; ".join(f"{in_100(rates[flag])} rewrites {FAULTS[flag]}" for flag in rates)
            yield say("rewrites.faulty", f"This method cannot be trusted yet: {faults}.", **rates)
        if quality.not_checked > CONCERN_ABOVE:
            yield say("rewrites.unchecked", not_checked(quality.not_checked))
        if results.rewrites_knew_the_label:
            yield say(
                "rewrites.knew_label",
                "The rewrites were told each row's true label, which is not known in use, so "
                "these figures flatter the method.",
            )
    yield from drawn_by_lot(traits, results.outcomes[method])
    if traits.draws_groups and results.findings.paired and results.audit.spec.ooc.share_draws:
        yield say(
            "shared_draws",
            "The rows of a set got the same random contexts. That isolates the group’s effect, "
            "but in use the sets would flip more often.",
        )


def drawn_by_lot(traits: Method, outcome: pd.DataFrame) -> Iterator[Statement]:
    has_labels_only = outcome["probabilities"].isna().all() and outcome["score"].isna().all()
    if traits.averages_groups and has_labels_only and (outcome["label"] != "").any():
        yield say(
            "drawn_by_lot",
            "The system gives no probabilities, so where a text’s versions split the vote "
            "evenly, the answer is drawn by lot. Two cases that are alike can then differ.",
        )


def further(results: Results, told: Collection[tuple[str, str]] = ()) -> Iterator[Statement]:
    """Yield each warning once, after the methods that it concerns.

    `told` holds the method and the id of those that have been given already.
    """
    concerned: dict[Statement, list[str]] = {}
    for method in results.outcomes:
        for warning in of_method(results, method):
            concerned.setdefault(warning, []).append(method)
    for warning, methods in concerned.items():
        untold = [method for method in methods if (method, warning.id) not in told]
        if len(methods) < len(results.outcomes) and untold:
            titles = ", ".join(map(results.title, untold))
            values = {**warning.values, "methods": untold}
            yield replace(warning, text=f"{titles}: {warning}", values=values)
        elif untold == methods:
            yield warning
