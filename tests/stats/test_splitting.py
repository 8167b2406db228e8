import pandas as pd
import pytest

from evenhand.core.stats.splitting import split_rows, units_of


def rows_of(groups, **columns):
    return pd.DataFrame({"z": groups, "s": "all rows", "pair": "", **columns})


@pytest.mark.parametrize(("shares", "sizes"), [((1, 1), [50, 50]), ((2, 2, 1), [40, 40, 20])])
def test_each_group_is_divided_by_the_shares(shares, sizes):
    rows = rows_of(["a"] * 100 + ["b"] * 10)
    parts = pd.crosstab(rows["z"], split_rows(rows, 0, shares))
    assert parts.loc["a"].tolist() == sizes
    assert parts.loc["b"].tolist() == [size // 10 for size in sizes]


def test_the_parts_follow_the_seed_and_not_the_order_of_the_rows():
    rows = rows_of(["a", "b"] * 30)
    parts = split_rows(rows, 1)
    assert split_rows(rows.iloc[::-1], 1).sort_index().equals(parts)
    assert not split_rows(rows, 2).equals(parts)


def test_sets_stay_whole():
    rows = rows_of(["a", "b", "placebo: a"] * 40, pair=[str(row // 3) for row in range(120)])
    parts = split_rows(rows, 0)
    assert (parts.groupby(rows["pair"]).nunique() == 1).all()
    assert parts.sum() == 60


def test_a_copy_joins_two_people():
    rows = rows_of(["a"] * 6, person=[0, 1, 1, 2, 2, 3], original=[0, 0, 1, 1, 2, 3])
    assert units_of(rows).tolist() == [0, 0, 0, 0, 0, 1]
