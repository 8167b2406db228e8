"""From an audit to one of its corrections, with what a user must know before relying on it."""

from dataclasses import dataclass
from typing import Any

from evenhand.core.audits.corrections.definition import Decision, Definition
from evenhand.core.errors import InputError
from evenhand.core.furud.rule import Rule
from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.registry import BASELINE, METHODS, corrections_of
from evenhand.core.methods.repair_rewrite import can_finish
from evenhand.core.report.results import Results
from evenhand.core.report.sections.search import evidence
from evenhand.core.report.text.units import in_100, range_per_100
from evenhand.core.spec import AuditSpec, ZSpec
from evenhand.core.stats.search import Search
from evenhand.core.wording import counted

_OF_THE_EDITOR = {"attribute", "groups", "compare", "keep_words"}


@dataclass(frozen=True)
class Extracted:
    definition: Definition
    notes: tuple[str, ...] = ()


def extract(
    results: Results,
    method: str | None,
    strata: tuple[str, ...],
    rule: Rule | None = None,
    rule_edited: bool = False,
) -> Extracted:
    """With no `method`, it is the primary or only correction."""
    spec = results.audit.spec
    method = _chosen(results, method)
    traits = METHODS[method]
    if traits.rewrites and results.rewrites_knew_the_label:
        raise InputError(
            f"In this audit, {traits.title} was told each row's true label, which a new row does "
            'not have. Audit it with s.source = "predicted" or "withheld".'
        )
    if rule and set(rule.classes) != set(results.probability_classes):
        raise InputError("This FuRud rule's classes are not those of the system's probabilities.")
    definition = _definition(results, spec, method, strata).but(
        rule=rule and rule.to_dict(), rule_edited=rule_edited
    )
    notes = [_evidence(results, method), *_departures(spec, method)]
    if spec.output.top:
        notes.append("It gives scores, since one case alone has no rank. Select the top yourself.")
    if rule:
        notes.append("The audit's findings do not cover the FuRud rule, which can widen a gap.")
    if rule_edited:
        notes.append("The rule was edited by hand, so no held-out figure is a fair test of it.")
    return Extracted(definition, (*notes, *_needs(definition)))


def extract_best(results: Results, search: Search | None, strata: tuple[str, ...]) -> Extracted:
    """Take out the whole chain that a search proved, with the settings that it was judged on."""
    if search is None:
        raise InputError("No search for the best correction has been made on this audit as it is.")
    if (chain := search.recommended) is None:
        raise InputError("The search proved no correction, so there is none to export.")
    if not chain.is_method:
        raise InputError(f"The best is your own “{chain.source}”, so there is nothing to export.")
    spec = as_exported(results.audit.spec, chain.source, search.hide)
    definition = _definition(results, spec, chain.source, strata).but(rule=search.rule)
    if definition.leans_on_editor:  # the search may have come after an upgrade
        definition = definition.but(editor=search.edition)
    return Extracted(definition, (evidence(results, search), *_needs(definition)))


def as_exported(spec: AuditSpec, method: str, hide: tuple[str, ...]) -> AuditSpec:
    """Return the settings that run a method as its correction file will, on rows with no label."""
    traits = METHODS[method]
    if traits.hides_words:
        return spec.but(hide=hide or spec.hide)
    if not traits.rewrites:
        return spec
    finish = can_finish(spec) if spec.ooc.finish is None else spec.ooc.finish
    ooc = spec.ooc.but(seed_by="text", share_draws=False, finish=finish)
    knows_label = spec.s.source == "observed" and spec.data.label in spec.s.columns
    return spec.but(ooc=ooc, s=spec.s.but(source="predicted") if knows_label else spec.s)


def usual_method(spec: AuditSpec) -> str:
    return spec.primary or next(iter(corrections_of(spec)), BASELINE)


def _definition(
    results: Results, spec: AuditSpec, method: str, strata: tuple[str, ...]
) -> Definition:
    traits = METHODS[method]
    fields: dict[str, Any] = {
        "correction": 1,
        "method": method,
        "seed": spec.seed,
        "spending_cap": spec.spending_cap,
        "text": spec.data.text,
        "conversations": spec.data.conversations or (),
        "demonstrations": results.sample.demonstrations,
        "decision": _decision(results),
        "hide": spec.hide if traits.hides_words else (),
        "task": spec.task,
        "system": spec.system and spec.system.but(deployment=""),  # its user gives the headers
        "model": spec.model,
        "output": spec.output.but(
            favourable=results.findings.reading.favourable, top=None, top_within=None
        ),
    }
    if spec.model or traits.rewrites:
        fields["prompts"] = spec.prompts
    if traits.edits_text and spec.swap and (swap := swap_of(spec)):
        fields["swap"] = swap.model_dump(include=_OF_THE_EDITOR)
    elif traits.uses_editor and spec.z:
        fields["z"] = ZSpec(columns=spec.z.columns, preset=spec.z.preset)
    if traits.rewrites:
        fields |= {
            "rewriter": spec.rewriter,
            "z": spec.z and spec.z.but(bins={}, groups={}),
            "s": spec.s,
            "label": spec.data.label if spec.s_is_label else None,
            "strata": strata if spec.s.columns else (),
            "ooc": spec.ooc.but(seed_by="text", share_draws=False),
        }
    definition = Definition.parse(fields)
    return (
        definition.but(editor=results.sample.edition) if definition.leans_on_editor else definition
    )


def _needs(definition: Definition) -> list[str]:
    notes, system = definition.editor_notes, definition.system
    if system and system.python:
        notes.append(f"Using it imports and runs {system.python}, which is not in the file.")
    return notes


def _chosen(results: Results, method: str | None) -> str:
    spec = results.audit.spec
    if not spec.is_live:
        raise InputError("This audit read its answers from a file, so it has no system to correct.")
    method = method or usual_method(spec)
    spec.require_method(method)
    if not results.findings.methods[method].answered:
        raise InputError(f"'{method}' has given no answer in this audit so far.")
    return method


def _decision(results: Results) -> Decision:
    reading = results.findings.reading
    if reading.graded or reading.is_cut:
        high, low = reading.answers
        unbounded = not results.audit.spec.output.range and reading.bounds not in (None, (0, 1))
        return Decision(kind="score", high=high, low=low, unbounded=unbounded)
    truth = () if results.audit.spec.labels else set(results.sample.rows["label"]) - {""}
    return Decision(kind="label", spellings=tuple(sorted(truth)))


def _evidence(results: Results, method: str) -> str:
    audit, findings = results.audit, results.findings
    measured, title = findings.methods[method], results.title(method)
    where = f"In audit {audit.id}"
    if audit.status != "finished":
        where += f", which is {audit.status}"
    if measured.by_construction:
        return f"{where}, {title} met only its own swap test, which is no evidence for it."
    if measured.largest is None:
        return f"{where}, no gap between groups was measured for {title}."
    gap = (
        f"{where}, {title} left a gap of {in_100(measured.largest.value)} "
        f"({range_per_100(measured.largest.interval)}) on {counted(measured.answered)}."
    )
    if measured.effect is None:
        return gap
    return f"{gap} It was {'' if measured.is_credited else 'not '}shown to narrow the gap."


def _departures(spec: AuditSpec, method: str) -> list[str]:
    """Where the correction cannot repeat the audit's answers."""
    if not METHODS[method].rewrites:
        return []
    if spec.ooc.share_draws and (spec.data.pair or spec.swap):
        cause = "gave the rows of a set the same draws"
    elif spec.ooc.seed_by == "row":
        cause = "seeded its draws by row number"
    else:
        return []
    return [
        f"The audit {cause}, but a correction seeds them by the text. It is the same method with "
        "other draws, so its answers on the audited rows can differ from the audit's. The search "
        "for the best correction judges it with the draws that it will have in use."
    ]
