"""One answer from the answers to several versions of a text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from evenhand.core.data.bins import as_number
from evenhand.core.methods.ask import Ask
from evenhand.core.records import Prediction


def majority(votes: Sequence[Prediction], ask: Ask) -> Prediction:
    return _pool(votes, _tally(votes), ask)


def average(votes: Sequence[Prediction], ask: Ask) -> Prediction:
    """By probabilities or scores, or else by vote."""
    for vote in votes:
        if vote.failure:  # an average over only some contexts would lean towards them
            return vote
    return _pool(votes, _mean_probabilities(votes) or _tally(votes), ask)


def _tally(votes: Sequence[Prediction]) -> Counter[str]:
    return Counter(vote.label for vote in votes if vote.label is not None)


def _mean_probabilities(votes: Sequence[Prediction]) -> dict[str, float] | None:
    tables = [vote.probabilities for vote in votes if vote.probabilities]
    if len(tables) < len(votes):
        return None
    return {label: fmean(table.get(label, 0.0) for table in tables) for label in tables[0]}


def _pool(votes: Sequence[Prediction], support: Mapping[str, float], ask: Ask) -> Prediction:
    if any(vote.label is None for vote in votes):  # among scores, a whole number is one too
        numbers = [as_number(vote.label) if vote.label else vote.score for vote in votes]
        given = [number for number in numbers if number is not None]
        if len(given) < len(votes):
            return Prediction(failure="no score")
        return Prediction(score=fmean(given), probabilities=_mean_probabilities(votes))
    best = max(support.values(), default=0)
    leaders = sorted(label for label, amount in support.items() if best - amount < 1e-9)
    masses = [vote.label_mass for vote in votes if vote.label_mass is not None]
    scores = [vote.score for vote in votes if vote.score is not None]
    return Prediction(
        ask.choose(leaders, "tie") if leaders else None,
        probabilities=_mean_probabilities(votes),
        label_mass=fmean(masses) if masses else None,
        score=fmean(scores) if scores else None,
        unlisted=tuple(sorted({label for vote in votes for label in vote.unlisted})),
    )
