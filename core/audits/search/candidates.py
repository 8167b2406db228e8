"""Which methods suit an audit, in what order they are worth paying for, and how each is run."""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.audits.corrections.extract import as_exported
from evenhand.core.audits.own_system import require_text_is_read
from evenhand.core.errors import InputError
from evenhand.core.methods.edits import require_editable, swap_of
from evenhand.core.methods.ooc import guesses_s_apart
from evenhand.core.methods.presets import is_demographic
from evenhand.core.methods.registry import BASELINE, METHODS, WORTH_TRYING, obstacle
from evenhand.core.methods.variants import is_circular
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.search import Untried
from evenhand.core.swap.editor import editor_for


@dataclass(frozen=True)
class Candidate:
    method: str
    spec: AuditSpec  # to run it with
    calls: int  # the most that one row takes
    is_answered: bool  # the audit has run it in just this way

    @property
    def writes(self) -> bool:
        """A model writes a passage for it, which costs far more than giving an answer."""
        return METHODS[self.method].needs in ("task", "rewriter")


def candidates(
    results: Results, frame: pd.DataFrame, hide: tuple[str, ...]
) -> tuple[list[Candidate], dict[str, Untried]]:
    """Return those that can be judged, the most worthwhile first, and why others cannot."""
    audited = results.audit.spec
    suitable, untried = [], dict[str, Untried]()
    is_of_people = audited.swap or (audited.z and is_demographic(audited.z))
    for method, traits in METHODS.items() if audited.is_live else ():
        if method == BASELINE or (traits.demographic and not is_of_people):
            continue
        spec = as_exported(audited, method, hide)
        if obstacle(method, spec, spec.source):
            if traits.rewrites and spec.data.text:
                untried[method] = "no_rewriter"
        elif reason := _hindrance(method, spec, results, frame):
            untried[method] = reason
        else:
            is_answered = method in audited.methods and spec.model_dump() == audited.model_dump()
            suitable.append(Candidate(method, spec, _most_calls(method, spec), is_answered))
    rank = {method: place for place, method in enumerate(WORTH_TRYING)}
    suitable.sort(key=lambda each: (each.writes, rank.get(each.method, len(rank)), each.calls))
    return suitable, untried


def _hindrance(
    method: str, spec: AuditSpec, results: Results, frame: pd.DataFrame
) -> Untried | None:
    traits = METHODS[method]
    if is_circular(traits, spec.swap) or (spec.swap and traits.hides_words):
        return "by_construction"
    if traits.rewrites and not (spec.z and len(spec.z.contexts) > 1):
        return "no_edits"
    try:
        if traits.edits_text:
            require_text_is_read(spec, frame)
        if traits.uses_editor:
            require_editable(method, spec, results.sample.rows["text"].tolist())
    except InputError:
        return "no_edits"
    return None


def _most_calls(method: str, spec: AuditSpec) -> int:
    traits, swap = METHODS[method], swap_of(spec)
    groups = editor_for(swap).groups if swap and traits.uses_editor else spec.z and spec.z.contexts
    calls = traits.calls.total(spec.ooc.draws, len(groups or ()))
    if not traits.rewrites:
        return calls
    tries = (1 + spec.ooc.redo) * (1 + spec.ooc.ask_model)
    return calls * tries + guesses_s_apart(spec, spec.source)
