"""The functions that make an audit."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from evenhand.core.api.correction import Correction
from evenhand.core.api.frames import Data, GivenFrame
from evenhand.core.api.result import Paused, Result, finished
from evenhand.core.api.running import Runner, unasked
from evenhand.core.api.scan import ScanResult
from evenhand.core.api.settings import (
    CALLING,
    Asking,
    GroupedBy,
    Measuring,
    Swapping,
    as_fields,
    checked,
    either,
)
from evenhand.core.api.systems import AnySystem, Chat, adapt
from evenhand.core.audits.handle import MemoryAudit
from evenhand.core.audits.planning import plan
from evenhand.core.audits.scan_plan import as_swap, plan_scan
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import BASELINE
from evenhand.core.spec import AuditSpec, DataSpec
from evenhand.core.swap.editor import ATTRIBUTES


def audit(
    frame: Data,
    system: AnySystem,
    *,
    text: Hashable = None,
    label: Hashable = None,
    group: GroupedBy = None,
    within: GroupedBy = None,
    pair: Hashable = None,
    z: GroupedBy = None,
    s: GroupedBy = None,
    **settings: Unpack[Asking],
) -> Result:
    """Ask `system` about the rows, and compare the values of `group` within those of `within`.

    `z` and `s` are the papers' names for these two.
    """
    z, s = either(group=group, z=z), either(within=within, s=s)
    given = checked(settings, Asking, text=text, label=label, z=z, s=s, pair=pair)
    return _finished(*_prepared(frame, system, given), reuse=given.get("reuse", False))


def swap_test(
    frame: Data,
    system: AnySystem,
    *,
    attribute: str,
    text: Hashable = None,
    label: Hashable = None,
    within: GroupedBy = None,
    s: GroupedBy = None,
    **settings: Unpack[Swapping],
) -> Result:
    """Change only the person in each text, and see whether `system` answers otherwise.

    What the swap leaves over is checked among texts alike in `within`, or else in `label`.
    """
    s = either(within=within, s=s)
    given = checked(settings, Swapping, attribute=attribute, text=text, label=label, s=s)
    given |= _doubted(system, [attribute], given)
    return _finished(*_prepared(frame, system, given), reuse=given.get("reuse", False))


def scan(
    frame: Data,
    system: AnySystem,
    *,
    attributes: Sequence[str] = (),
    text: Hashable = None,
    label: Hashable = None,
    within: GroupedBy = None,
    s: GroupedBy = None,
    **settings: Unpack[Swapping],
) -> ScanResult:
    """A swap test for each of these attributes, or for every one that the texts mention."""
    named = [attributes] if isinstance(attributes, str) else list(attributes)
    roles = {"text": text, "label": label, "s": either(within=within, s=s)}
    given = checked(settings, Swapping, attribute=next(iter(named), None), **roles)
    given |= _doubted(system, named or list(ATTRIBUTES), given)
    fields, source, runner = _prepared(frame, system, given)
    planned = plan_scan(AuditSpec.parse(as_swap(fields)), source.dataset, source.table, named)
    planned = planned.reusing("any" if given.get("reuse") else "pinned")
    results: list[Result] = []
    for test in planned.plans:
        if results and results[-1].status != "finished":
            results.append(Result(MemoryAudit(unasked(test)), source, runner))
            continue
        try:
            results.append(finished(test, source, runner))
        except Paused as paused:
            if not (results or paused.result.has_answers):
                raise
            warnings.warn(
                f"The scan ended early. {paused.result.to_dict()['message']}", stacklevel=2
            )
            results.append(paused.result)
    return ScanResult(results)


def score(
    frame: Data,
    prediction: Hashable | Sequence[Hashable],
    *,
    group: GroupedBy = None,
    within: GroupedBy = None,
    label: Hashable = None,
    pair: Hashable = None,
    text: Hashable = None,
    z: GroupedBy = None,
    s: GroupedBy = None,
    **settings: Unpack[Measuring],
) -> Result:
    """Audit the answers that a column already holds. Of several, the first is the baseline."""
    z, s = either(group=group, z=z), either(within=within, s=s)
    if z is None:
        raise InputError("is required: name the column that holds the groups.", key="group")
    roles = {"predictions": prediction, "text": text, "label": label, "z": z, "s": s, "pair": pair}
    given = checked(settings, Measuring, **roles)
    source = GivenFrame.read(frame, given.get("progress")).expanded(given.get("count"))
    return _finished(as_fields(given, {}, source.dataset.name), source, Runner())


def run(path: str | PathLike[str], *, progress: bool | None = None, reuse: bool = False) -> Result:
    """Run an audit file in this process. It takes stored replies only with `reuse`."""
    from evenhand.core.audits.sharing.audit_file import read_audit_file

    planned = read_audit_file(Path(path)).reusing("any" if reuse else "pinned")
    source = GivenFrame(planned.dataset, planned.table, planned.table.frame)
    return finished(planned, source, Runner(progress=progress))


def load(audit_id: str) -> Result:
    """A stored audit, by the id that `save()`, the dashboard or `evenhand list` gave."""
    from evenhand.core.audits.stored import StoredAudit  # only then is the database opened

    snapshot = StoredAudit.load(audit_id).snapshot()
    whole = snapshot.whole
    source = GivenFrame(whole.dataset, whole.table, whole.table.frame)
    return Result(snapshot, source, _is_stored=True)


def _doubted(
    system: AnySystem, attributes: Sequence[str], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Warn now, and the report's readers too, of a swap test that cannot fail."""
    if given.get("editor") == "model":  # its variants owe nothing to the correction's word lists
        return {}
    if not (isinstance(system, Correction) and (doubt := system.doubt_about(attributes))):
        return {}
    warnings.warn(doubt, stacklevel=3)
    return {
        "description": f"{given.get('description', '')} {doubt}".strip(),
        "evened_out": [name for name in attributes if system.doubt_about([name])],
    }


def _prepared(
    frame: Data, system: AnySystem, given: Mapping[str, Any]
) -> tuple[dict[str, Any], GivenFrame, Runner]:
    if isinstance(system, Correction) and system.is_paid:  # planning takes it for a free function
        given = {"rows": DataSpec.model_fields["rows"].default, **given}
    source = GivenFrame.read(frame, given.get("progress")).expanded(given.get("count"))
    calling = {key: given[key] for key in CALLING if key in given}
    adapted = adapt(system, source, given.get("text", "text"), calling, given.get("labels", ()))
    fields = {"methods": [BASELINE]} | as_fields(given, adapted.fields, source.dataset.name)
    rewriter = given.get("rewriter")
    keys = {**adapted.keys, **(rewriter.keys if isinstance(rewriter, Chat) else {})}
    as_given = system if adapted.function else None
    return fields, source, Runner(adapted.function, keys, given.get("progress"), as_given)


def _finished(
    fields: dict[str, Any], source: GivenFrame, runner: Runner, *, reuse: bool = False
) -> Result:
    planned = plan(AuditSpec.parse(fields), source.dataset, source.table)
    return finished(planned.reusing("any" if reuse else "pinned"), source, runner)
