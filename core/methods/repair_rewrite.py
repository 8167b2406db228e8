"""Has the swap editor repair a rewrite that a model left unfinished."""

from evenhand.core.errors import InputError
from evenhand.core.methods.cues import groups_of_context
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import JOINT, AuditSpec, ZSpec
from evenhand.core.swap.language import leaning
from evenhand.core.swap.repair_rewrite import REPAIRABLE, repair_rewrite

UNFINISHED = frozenset({"z_readable", "context_missing"})  # the flags that call for the editor


def repaired(text: str, z: ZSpec, context: str | None) -> str:
    """Removes every sign of Z but the context's, as far as the English word lists go."""
    if leaning(text) < 0:
        return text
    named = groups_of_context(z, context) if context else {}
    hides = context is None or UNKNOWN in context.split(JOINT)
    # A context that the lists do not know, such as a range of ages, is left as the model wrote it.
    wanted = {part: named.get(part) for part in _attributes(z) if hides or part in named}
    return repair_rewrite(text, wanted)


def can_finish(spec: AuditSpec) -> bool:
    return bool(spec.z and _attributes(spec.z)) and not spec.swap


def require_finishable(spec: AuditSpec) -> None:
    if spec.swap:
        raise InputError(
            "ooc.finish: the editor made this swap test's variants, so it would pass the test by "
            "undoing its own edits. Turn the setting off, or audit real groups."
        )
    if not can_finish(spec):
        raise InputError(
            "ooc.finish: the editor finishes rewrites only for gender, race, the two together, "
            "religion and age. If Z is one of these, set z.preset. Otherwise turn the setting off."
        )


def _attributes(z: ZSpec) -> list[str]:
    return [part for part in (z.preset or "").split("_") if part in REPAIRABLE]
