import pandas as pd
import pytest

from evenhand.core.data.scores import as_scores
from evenhand.core.spec import OutputSpec


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,873", "0,0700", "0,5", "1,5E-03"], [0.873, 0.07, 0.5, 0.0015]),
        (["0,873", "1,000", "2,125"], [0.873, 1, 2.125]),
        (["1,234.50", "999.5", "-1,234,567.5"], [1234.5, 999.5, -1234567.5]),
        (["1.234,50", "1 234,5", "999,5"], [1234.5, 1234.5, 999.5]),
        (["０．２５", "0.5"], [0.25, 0.5]),
        (["1,234", "0.5", "2.5"], [float("nan"), 0.5, 2.5]),
    ],
)
def test_scores_as_spreadsheets_write_them(cells, numbers):
    scores = as_scores(pd.Series(cells), (), OutputSpec())
    assert scores.tolist() == pytest.approx(numbers, nan_ok=True)
