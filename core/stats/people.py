"""Says how much evidence rows hold when several of them are one person's.

A cell's rows are worth fewer independent ones, by the design effect that its people show (Korn
and Graubard 1998). They are never worth less than if each person's rows were all alike.
"""

import numpy as np

from evenhand.core.stats.encoding import Floats, Ints, Mask, Rows, renumber

_QUARTILES = (0.25, 0.5, 0.75)


def student(z: float, freedom: float) -> float:
    """Returns Student's t for this z, by Wallace's approximation, which errs high."""
    freedom = max(freedom, 1)
    return float(np.sqrt(freedom * np.expm1(z**2 / (freedom - 0.5))))


def fewest_rows(unit: Ints) -> float:
    """Gives Kish's count: what these rows are worth if each unit's are all alike."""
    sizes = np.unique(unit, return_counts=True)[1]
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def effective_rows(unit: Ints, hits: Mask, z: float) -> Floats:
    """Says what one cell's rows are worth for each rate. `hits` is rows × rates."""
    _, person, sizes = np.unique(unit, return_inverse=True, return_counts=True)
    rows, fewest = len(unit), fewest_rows(unit)
    if len(sizes) in (1, rows):
        return np.full(hits.shape[1], fewest)
    rate = hits.mean(axis=0)
    errors = np.array([np.bincount(person, column) for column in (hits - rate).T])
    # A person pulls the rate towards their own, which hides a part of their error.
    variance = errors**2 @ (1 / (1 - sizes / rows)) / rows**2
    worth = np.minimum(rate * (1 - rate) / np.maximum(variance, 1e-18), rows)
    return np.asarray(np.maximum(worth * (z / student(z, fewest - 1)) ** 2, fewest))


def rows_for_labels(rows: Rows, at: Ints, answers: Ints, labels: Ints, z: float) -> Floats:
    """Says what one stratum's rows are worth, as its groups × these labels.

    A group that happens to hold none of the few people who get a rare answer looks more even than
    it is. So its people's rows are taken to be at least as alike as the stratum's are.
    """
    sizes = np.bincount(renumber(rows.group[at])[1])[:, None] * np.ones(len(labels))
    if not rows.clustered:
        return sizes
    cells = [(rows.unit[cell], answers[cell, None] == labels) for cell in rows.by_group(at)]
    worth = np.array([effective_rows(unit, hits, z) for unit, hits in cells])
    most_excess = sizes / np.array([[fewest_rows(unit)] for unit, _ in cells]) - 1
    likeness = (sizes / worth - 1) / np.maximum(most_excess, 1e-12)
    weight = np.array([hits.var(axis=0) for _, hits in cells]) * sizes * most_excess
    usual = (weight * likeness).sum(axis=0) / np.maximum(weight.sum(axis=0), 1e-12)
    return np.asarray(sizes / (1 + np.maximum(likeness, usual) * most_excess))


def rows_for_scores(rows: Rows, cell: Ints, scores: Floats, z: float) -> float:
    """Says what one cell's rows are worth at every cut-off: the least at any quartile."""
    if rows.paired or not rows.clustered:
        return fewest_rows(rows.unit[cell])
    given = scores[cell, None]
    cutoffs = np.quantile(given, _QUARTILES)
    hits = np.hstack([given >= cutoffs, given > cutoffs])  # which differ where scores are tied
    divides = hits.any(axis=0) & ~hits.all(axis=0)
    return float(
        effective_rows(rows.unit[cell], hits[:, divides] if divides.any() else hits, z).min()
    )
