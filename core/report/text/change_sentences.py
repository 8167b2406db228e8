"""The change between two audits of the same rows, in words and as a table."""

from evenhand.core.report.document import Cell, Number, Table
from evenhand.core.report.gate import Change
from evenhand.core.report.results import Results
from evenhand.core.report.text.cells import NOT_MEASURED, measured_cell
from evenhand.core.report.text.units import in_100, range_per_100, signed_per_100, span, verb_of
from evenhand.core.stats.drift import Drift, Movement
from evenhand.core.wording import counted

GAP, ACCURACY = "The largest gap", "Accuracy"


def moved_sentence(subject: str, moved: Movement) -> str:
    change, (before, now) = moved.change, _ends(subject, moved)
    return (
        f"{subject} {verb_of(change)} from {before} to {now}, a change of "
        f"{signed_per_100(change.value)} in 100 (95% interval {range_per_100(change.interval)})."
    )


def changed_sentence(drift: Drift) -> str:
    assert drift.changed
    what = f"scores {_moved(drift.step)}" if drift.step else "answers changed"
    return f"{drift.changed.value:.1%} of the {what} ({span(drift.changed.interval)})."


def headline(drift: Drift) -> str:
    if not drift.changed:
        return "No row was answered in both audits."
    said = []
    for subject, moved in ((GAP, drift.gap), (ACCURACY, drift.accuracy)):
        if moved and (moved.change.rose or moved.change.fell):
            said.append(moved_sentence(subject, moved))
        elif moved:
            said.append(f"{subject} is not shown to have changed.")
    return " ".join([*said, changed_sentence(drift)])


def table(drift: Drift) -> Table:
    lines: list[list[Cell]] = []
    for name, moved in ((GAP, drift.gap), (ACCURACY, drift.accuracy)):
        if moved:
            change, (before, now) = moved.change, _ends(name, moved)
            size, likely = f"{signed_per_100(change.value)} in 100", range_per_100(change.interval)
            ends = Number(moved.before, before), Number(moved.now, now)
            lines.append([name, *ends, Number(change.value, size, likely)])
    if drift.changed:
        name = f"Scores that {_moved(drift.step)}" if drift.step else "Answers changed"
        lines.append([name, NOT_MEASURED, NOT_MEASURED, measured_cell(drift.changed)])
    return Table(["Figure", "Before", "Now", "Change (95% interval)"], lines)


def basis(change: Change, now: Results) -> str:
    """What was held against what, and on which rows."""
    earlier, audit = change.earlier, change.earlier.audit
    where = f"audit {audit.id} ({earlier.answered_by}, {audit.created:%Y-%m-%d})"
    if not change.drift.rows:
        return f"No row has an answer both here and in {where}."
    rows = counted(change.drift.rows, earlier.design.case)
    said = [
        f"Against “{earlier.title(change.earlier_method)}” in "
        f"{'this audit' if earlier is now else where}, on the {rows} that both answered.",
    ]
    if audit.spec.swap:
        said.append("The intervals allow for a swap test’s early stop.")
    return " ".join([*said, *change.notes])


def _ends(subject: str, moved: Movement) -> list[str]:
    return [in_100(end) if subject == GAP else f"{end:.1%}" for end in (moved.before, moved.now)]


def _moved(step: float) -> str:
    return f"moved by more than {in_100(step)} places"
