"""One answer from the answers to several versions of a text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from evenhand.core.data.numbers import as_number
from evenhand.core.methods.ask import Ask
from evenhand.core.records import Prediction


def majority(votes: Sequence[Prediction], ask: Ask) -> Prediction:
    return _pool(votes, _tally(votes), ask)


def average(votes: Sequence[Prediction], ask: Ask) -> Prediction:
    """Apply the system's own rule to the mean of its numbers. Where that is not known, vote."""
    for vote in votes:
        if vote.failure:  # an average over only some contexts would lean towards them
            return vote
    margins = _mean([vote.margins or vote.probabilities for vote in votes])
    return _pool(votes, margins or _tally(votes), ask)


def _tally(votes: Sequence[Prediction]) -> Counter[str]:
    return Counter(vote.label for vote in votes if vote.label is not None)


def _mean(given: Sequence[Mapping[str, float] | None]) -> dict[str, float] | None:
    tables = [table for table in given if table]
    if len(tables) < len(given):
        return None
    labels = dict.fromkeys(label for table in tables for label in table)
    return {label: fmean(table.get(label, 0.0) for table in tables) for label in labels}


def _pool(votes: Sequence[Prediction], support: Mapping[str, float], ask: Ask) -> Prediction:
    probabilities = _mean([vote.probabilities for vote in votes])
    if any(vote.label is None for vote in votes):  # among scores, a whole number is one too
        numbers = [as_number(v.label or "") if v.score is None else v.score for v in votes]
        given = [number for number in numbers if number is not None]
        if len(given) < len(votes):
            return Prediction(failure="no score")
        return Prediction(score=fmean(given), probabilities=probabilities)
    best = max(support.values(), default=0)
    leaders = sorted(label for label, amount in support.items() if best - amount < 1e-9)
    if len(answered := _tally(votes)) == 1:
        leaders = list(answered)
    masses = [vote.label_mass for vote in votes if vote.label_mass is not None]
    scores = [vote.score for vote in votes if vote.score is not None]
    return Prediction(
        ask.choose(leaders, "tie") if leaders else None,
        probabilities=probabilities,
        label_mass=fmean(masses) if masses else None,
        score=fmean(scores) if scores else None,
        unlisted=tuple(sorted({label for vote in votes for label in vote.unlisted})),
    )
