"""Tests what a swap of race with gender adds to a swap of each alone.

If the two only add up, the gap between women and men is the same for every race. So each text
gives a difference of differences, which is bounded at every look at once like any other.
"""

from itertools import combinations

import numpy as np

from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.sequential import difference_bounds

COMBINATION, PARTS = "race_gender", ("race", "gender")


def parts_of(group: str) -> tuple[str, str]:
    """Splits "Black woman" into its race and its gender."""
    race, _, gender = group.rpartition(" ")
    return race, gender


def interaction(tests: PairedTests) -> Gap | None:
    """Gives the two races whose gaps by gender differ most, and an interval for any two."""
    if (gaps := tests.gaps) is None or (clearest := tests.gap) is None:
        return None
    by_race = dict[str, list[int]]()
    for group in sorted(tests.table.groups, key=parts_of):
        by_race.setdefault(parts_of(group)[0], []).append(tests.table.groups.index(group))
    table = gaps.table.copy()
    if tests.table.labels is None:  # scores count as reaching the cut-off of their clearest gap
        cutoff = np.nanmedian(table[0]) if clearest.cutoff is None else clearest.cutoff
        table[0] = np.where(np.isnan(table[0]), np.nan, table[0] >= cutoff)
    by_gender = {race: table[:, at[1]] - table[:, at[0]] for race, at in by_race.items() if at[1:]}
    races = list(combinations(by_gender, 2))
    halves = np.array([by_gender[first] - by_gender[second] for first, second in races]) / 2
    if not races or not (texts := np.count_nonzero(~np.isnan(halves), axis=-1)).all():
        return None
    sizes = 2 * np.abs(np.nanmean(halves, axis=-1))
    # As for any largest gap, only the lower bounds share the risk.
    low, high = difference_bounds(halves, tests.alpha / sizes.size)
    least, most = difference_bounds(halves, tests.upper_alpha)
    pair, answer = np.unravel_index(sizes.argmax(), sizes.shape)
    size, sure = round(float(sizes.max()), 12), 2 * float(np.maximum(low, -high).max())
    means = {race: float(np.nanmean(by_gender[race][answer])) for race in races[pair]}
    lower, higher = sorted(means, key=means.__getitem__)
    return Gap(
        label=gaps.answers[answer],
        higher=higher,
        lower=lower,
        higher_rate=means[higher],
        lower_rate=means[lower],
        higher_rows=int(texts[pair, answer]),
        lower_rows=int(texts[pair, answer]),
        size=size,
        interval=(min(max(sure, 0.0), size), max(2 * float(np.maximum(most, -least).max()), size)),
    )
