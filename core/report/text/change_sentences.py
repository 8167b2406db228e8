"""The change between two audits of the same rows, in words and as a table."""

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.report.change import Change
from evenhand.core.report.results import Results
from evenhand.core.report.text.bounds import bounds, span, with_interval
from evenhand.core.report.text.sentences import number
from evenhand.core.report.text.tables import NOT_MEASURED
from evenhand.core.stats.drift import Drift, Movement


def moved_sentence(subject: str, moved: Movement) -> str:
    change = moved.change
    verb = "rose" if change.rose else "fell" if change.fell else "went"
    return (
        f"{subject} {verb} from {moved.before:.1%} to {moved.now:.1%}, a change of "
        f"{change.value * 100:+.1f} points ({span(change.interval, '+.1f', 100)})."
    )


def changed_sentence(found: Drift) -> str:
    assert found.changed
    what = f"scores moved by more than {_step(found)}" if found.step else "answers changed"
    return f"{found.changed.value:.1%} of the {what} ({span(found.changed.interval, '.1%')})."


def headline(found: Drift) -> str:
    if not found.changed:
        return "No row was answered in both audits."
    said = []
    for subject, moved in (("The largest gap", found.gap), ("Accuracy", found.accuracy)):
        if moved and (moved.change.rose or moved.change.fell):
            said.append(moved_sentence(subject, moved))
        elif moved:
            said.append(f"{subject} is not shown to have changed.")
    return " ".join([*said, changed_sentence(found)])


def table(found: Drift) -> pd.DataFrame:
    lines = [
        (
            name,
            f"{moved.before:.1%}",
            f"{moved.now:.1%}",
            f"{moved.change.value * 100:+.1f} points "
            f"({bounds(moved.change.interval, '+.1f', 100)})",
        )
        for name, moved in (("Largest gap", found.gap), ("Accuracy", found.accuracy))
        if moved
    ]
    if found.changed:
        name = f"Scores that moved by more than {_step(found)}" if found.step else "Answers changed"
        lines.append((name, NOT_MEASURED, NOT_MEASURED, with_interval(found.changed)))
    return pd.DataFrame(lines, columns=["Figure", "Before", "Now", "Change (95% interval)"])


def basis(change: Change, now: Results) -> str:
    """What was held against what, and on which rows."""
    earlier, audit = change.earlier, change.earlier.audit
    where = f"audit {audit.id} ({earlier.answered_by}, {audit.created:%Y-%m-%d})"
    rows = counted(change.found.rows, "variant" if audit.spec.swap else "row")
    said = [
        f"Against “{earlier.title(change.earlier_method)}” in "
        f"{'this audit' if earlier is now else where}, on the {rows} that both answered.",
        *["The intervals allow for a swap test’s early stop."] * bool(audit.spec.swap),
        *change.notes,
    ]
    return " ".join(said)


def _step(found: Drift) -> str:
    return number(round(found.step or 0, 9))
