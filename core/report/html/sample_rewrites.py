"""The rewrites that a report prints. The seed picks the rows, so no outcome can."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup

from evenhand.core.records import FINISH, Prediction
from evenhand.core.report.results import Results
from evenhand.core.report.text.diff import word_diff_html
from evenhand.core.report.text.flags import FLAG_NAMES

ROWS_SHOWN = 3


@dataclass(frozen=True)
class Rewrite:
    title: str
    diff: Markup
    faults: str


def chosen_rows(results: Results) -> list[int]:
    """Among the rows that a rewriting method has reached, whether or not it succeeded."""
    reached = {row for name in results.rewriting_methods for row in results.outcomes[name].index}
    return sorted(by_lot(reached, results.audit.spec.seed)[:ROWS_SHOWN])


def by_lot(rows: Iterable[int], seed: int) -> list[int]:
    return sorted(map(int, rows), key=lambda row: hashlib.sha256(f"{seed} {row}".encode()).digest())


def first_draw(text: str, prediction: Prediction, z_name: str) -> list[Rewrite]:
    """The obfuscation against the original, and each added context against the obfuscation."""
    shown = []
    for step in (step for step in prediction.rewrites if step.draw == 0):
        title = f"“{step.context}” written in" if step.context else f"{z_name} taken out"
        title += ", finished by rule" * (step.name == FINISH)
        if step.failure:
            shown.append(Rewrite(title, Markup(), f"Failed: {step.failure}"))
            continue
        flags = ", ".join(FLAG_NAMES[flag] for flag in step.flags)
        diff = Markup(word_diff_html(text, step.output))
        shown.append(Rewrite(title, diff, flags and f"Flagged: {flags}"))
        if step.context is None:
            text = step.output
    return shown
