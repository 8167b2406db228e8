"""What the checks on rewrites found, in words."""

from collections import Counter
from collections.abc import Iterable

from evenhand.core.methods.variant_writer import NO_REWRITE
from evenhand.core.records import TRUNCATED, TextRead
from evenhand.core.stats.rewrites import NOT_CHECKED, RewriteQuality

FLAG_NAMES = {
    "z_readable": "group still shows",
    "context_missing": "new context missing",
    "note_leaked": "stratum or label written in",
    "facts_changed": "facts or numbers changed",
    "unchanged": "text unchanged",
    "shorter": "much shorter",
    "turns_changed": "turns lost or changed",
    NO_REWRITE: "refused, empty or cut off",
    TRUNCATED: "text cut short by the system",
    NOT_CHECKED: "not checked for the group (no words for its language)",
}
FAULTS = {
    "z_readable": "still show the person’s group",
    "context_missing": "lack the group that was to be written in",
    "note_leaked": "give the right answer, or a hint of it, away",
    "facts_changed": "change a fact or a number",
    "unchanged": "change nothing",
    "shorter": "are much shorter than their text",
}


def flags_counted(texts: Iterable[TextRead]) -> str:
    """Lists the checks that a model's variants of these texts failed, commonest first."""
    counts = Counter(flag for text in texts for flag in text.flags)
    return ", ".join(f"{FLAG_NAMES.get(flag, flag)} ({n:,})" for flag, n in counts.most_common())


def finished_by_editor(quality: RewriteQuality) -> str:
    """Tells the model's work from the editor's. Empty where the editor did none."""
    if not quality.finished:
        return ""
    before = " and ".join(
        f"“{FLAG_NAMES[flag]}” in {rate:.1%}"
        for flag in ("z_readable", "context_missing")
        if (rate := quality.before_editor.get(flag)) is not None
    )
    return (
        f"The editor finished {quality.finished:,} of the model’s {quality.rewrites:,} rewrites by "
        f"rule, and the rates are those after it. Before it, the checks found {before}. The editor "
        "and the checks share their word lists, so a sign that the lists lack escapes both."
    )
