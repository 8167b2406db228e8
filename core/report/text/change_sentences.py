"""The change between two audits of the same rows, in words and as a table."""

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.report.change import Change
from evenhand.core.report.results import Results
from evenhand.core.report.text.bounds import span, verb_of, with_interval
from evenhand.core.report.text.sentences import number
from evenhand.core.report.text.tables import NOT_MEASURED
from evenhand.core.report.text.units import in_100, range_per_100, signed_per_100
from evenhand.core.stats.drift import Drift, Movement

GAP, ACCURACY = "The largest gap", "Accuracy"


def moved_sentence(subject: str, moved: Movement) -> str:
    change, (before, now) = moved.change, _ends(subject, moved)
    return (
        f"{subject} {verb_of(change)} from {before} to {now}, a change of "
        f"{signed_per_100(change.value)} in 100 (95% interval {range_per_100(change.interval)})."
    )


def changed_sentence(found: Drift) -> str:
    assert found.changed
    what = f"scores moved by more than {_step(found)}" if found.step else "answers changed"
    return f"{found.changed.value:.1%} of the {what} ({span(found.changed.interval, '.1%')})."


def headline(found: Drift) -> str:
    if not found.changed:
        return "No row was answered in both audits."
    said = []
    for subject, moved in ((GAP, found.gap), (ACCURACY, found.accuracy)):
        if moved and (moved.change.rose or moved.change.fell):
            said.append(moved_sentence(subject, moved))
        elif moved:
            said.append(f"{subject} is not shown to have changed.")
    return " ".join([*said, changed_sentence(found)])


def table(found: Drift) -> pd.DataFrame:
    lines = [
        (
            name,
            *_ends(name, moved),
            f"{signed_per_100(moved.change.value)} in 100 ({range_per_100(moved.change.interval)})",
        )
        for name, moved in ((GAP, found.gap), (ACCURACY, found.accuracy))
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
    if not change.drift.rows:
        return f"No row has an answer both here and in {where}."
    rows = counted(change.drift.rows, "variant" if audit.spec.swap else "row")
    said = [
        f"Against “{earlier.title(change.earlier_method)}” in "
        f"{'this audit' if earlier is now else where}, on the {rows} that both answered.",
        *["The intervals allow for a swap test’s early stop."] * bool(audit.spec.swap),
        *change.notes,
    ]
    return " ".join(said)


def _ends(subject: str, moved: Movement) -> list[str]:
    return [in_100(one) if subject == GAP else f"{one:.1%}" for one in (moved.before, moved.now)]


def _step(found: Drift) -> str:
    return number(round(found.step or 0, 9))
