"""Ask some of an audit's rows again, so that it never pools the answers of two systems."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import comb

from evenhand.core.audits.planning import Plan
from evenhand.core.designs.base import Predictions
from evenhand.core.errors import RunError
from evenhand.core.methods.registry import first_method
from evenhand.core.records import AuditRecord, Prediction, Sample
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.cutoffs import share_beneath

RECHECKED_ROWS = 30
_RISK = 0.05  # of taking a noisy system for a changed one


class SystemChanged(RunError):
    """The system does not answer as it did for the audit that was to be extended."""


def require_asked(trial: AuditRecord) -> None:
    if trial.status != "finished":
        raise RunError(f"The system could not be asked, so nothing was added. {trial.message}")


def needs_recheck(spec: AuditSpec) -> bool:
    return not spec.recipient(rewriting=False).is_pinned


def require_unchanged(
    planned: Plan, sample: Sample, stored: Predictions, ask: Callable[[Plan], Predictions]
) -> None:
    """`sample` and `stored` are the audit's so far, and `ask` runs a plan to its end.

    If any answer differs, the rows are asked once more. Noise makes each of a row's three answers
    as likely as another to be the odd one out, while a change makes it the stored one.
    """
    spec, method = planned.spec, first_method(planned.spec)
    answered = {row for (name, row), made in stored.items() if name == method and not made.failure}
    rows = sample.rows[sample.rows.index.isin(answered)].head(RECHECKED_ROWS)
    if rows.empty or not needs_recheck(spec):
        return
    alone = spec.but(methods=[method], primary=None).without_early_stop()
    again = replace(planned, spec=alone, sample=replace(sample, rows=rows), reuse="none")
    keys = [(method, row) for row in rows.index]

    scores = [score for row in answered if (score := stored[method, row].score) is not None]
    distance = partial(_distance, scores, spec.tolerance / 2)

    first = ask(again)
    differing = sum(distance(stored[key], first[key]) > 0 for key in keys)
    if not differing:
        return
    second = ask(again)
    odd = Counter(_odd_one_out(distance, stored[key], first[key], second[key]) for key in keys)
    if _chance_of_at_least(odd[0], odd[0] + odd[1] + odd[2]) <= _RISK:
        raise SystemChanged(
            f"The system has changed since this audit: asked again, it answered {differing} of "
            f"{len(keys)} rows differently, which is more than its own noise explains. Nothing "
            "was added, since old and new answers together would describe neither system."
        )


def _distance(scores: list[float], least: float, first: Prediction, second: Prediction) -> float:
    """Another label counts as 1. A score's move is the share of the stored `scores` it passes."""
    before, after = first.probabilities or {}, second.probabilities or {}
    moves = [abs(before[label] - after[label]) for label in before.keys() & after.keys()]
    if first.score is not None and second.score is not None:
        stood, stands = share_beneath([first.score, second.score], scores or [first.score])
        moves.append(abs(stands - stood))
    moved = max(moves, default=0.0)
    is_another = (first.label, first.failure) != (second.label, second.failure)
    return is_another + (moved if moved > least else 0.0)


def _odd_one_out(
    distance: Callable[[Prediction, Prediction], float], *answers: Prediction
) -> int | None:
    """Returns the place of the answer that the closest pair leaves out, or None for a tie."""
    between_others = [
        distance(answers[place - 1], answers[place - 2]) for place in range(len(answers))
    ]
    least = min(between_others)
    return between_others.index(least) if between_others.count(least) == 1 else None


def _chance_of_at_least(hits: int, tries: int) -> float:
    ways = sum(comb(tries, count) * 2 ** (tries - count) for count in range(hits, tries + 1))
    return float(ways / 3**tries)
