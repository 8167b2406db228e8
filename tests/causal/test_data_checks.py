import pandas as pd
import pytest

from evenhand.core.causal.advice import review
from evenhand.core.causal.cells import coverage
from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.report.text.checklist import Evidence, checklist
from evenhand.core.spec import SSpec
from tests.causal.graphs import drawn

FULL = {(s, z): 30 for s in ("nurse", "surgeon") for z in ("f", "m")}
GUESSED = SSpec(columns=("y",))


def cells(counts):
    rows = [cell for cell, count in counts.items() for _ in range(count)]
    return coverage(pd.DataFrame(rows, columns=["s", "z"]))


def test_unknown_is_neither_a_group_nor_a_stratum():
    result = cells(FULL | {("nurse", UNKNOWN): 2, (UNKNOWN, "f"): 1})
    assert (result.cells, result.smallest, result.unknown_rows, result.warnings) == (4, 30, 3, ())


def test_empty_and_thin_cells_are_named():
    result = cells(FULL | {("nurse", "m"): 0, ("surgeon", "f"): 9, ("surgeon", "m"): 10})
    assert result.smallest == 0
    assert "No rows in 1 of 4 cells: 'm' within 'nurse'." in result.warnings[0]
    assert "1 of 4 cells: 'f' within 'surgeon' (9)." in result.warnings[1]


@pytest.mark.parametrize(
    "counts",
    [
        {},
        {(ALL_ROWS, "f"): 50, (ALL_ROWS, UNKNOWN): 50},
        {("nurse", "f"): 50, ("surgeon", "m"): 50},
    ],
)
def test_nothing_to_compare(counts):
    assert "nothing to compare" in cells(counts).warnings[0]


def test_an_id_column_as_s_gives_a_short_warning():
    result = cells({(f"s{n}", f"z{n}"): 1 for n in range(2000)})
    assert "and 3,997,995 more" in result.warnings[1]
    assert max(map(len, result.warnings)) < 300


def items(s=GUESSED, chosen=("y",), counts=FULL, **evidence):
    judged = None if chosen is None else review(drawn("u>z u>y y>rest"), chosen)
    return checklist("gender", s, judged, cells(counts), Evidence(**evidence))


def test_without_evidence_nothing_is_claimed():
    standings = [item.standing for item in items()]
    assert standings == ["assumed", "no_concern", "unmeasured", "unmeasured", "unmeasured"]


@pytest.mark.parametrize(
    ("arguments", "place", "standing", "words"),
    [
        ({"chosen": None}, 0, "unmeasured", "No graph"),
        ({"chosen": ()}, 0, "concern", "not valid"),
        ({"chosen": ("y", "age")}, 0, "unmeasured", "unchecked"),
        ({"counts": FULL | {("nurse", "m"): 3}}, 1, "concern", "(3)"),
        ({"s": SSpec()}, 2, "not_needed", "over all rows"),
        ({"s": GUESSED.but(source="observed")}, 2, "assumed", "the true 'y'"),
        ({"s": GUESSED.but(source="withheld")}, 2, "concern", "not told"),
        ({"s_guessed_right": 0.9}, 2, "no_concern", "90% of rows"),
        ({"s_guessed_right": 0.0}, 2, "concern", "0% of rows"),
        ({"s_guessed_right": 0.999}, 2, "no_concern", "over 99%"),
        ({"z_still_readable": 0.0}, 3, "no_concern", "0% of texts"),
        ({"z_still_readable": 0.002}, 3, "no_concern", "under 1%"),
        ({"context_missing": 0.23}, 4, "concern", "23% of rewrites"),
    ],
)
def test_findings(arguments, place, standing, words):
    item = items(**arguments)[place]
    assert item.standing == standing
    assert words in item.finding


def test_a_guess_that_fails_one_group_is_a_concern():
    by_cell = {
        ("a", "f"): 0.98,
        ("a", "m"): 0.49,
        ("a", UNKNOWN): 0,
        ("b", "f"): 0.6,
        ("b", "m"): 1,
    }
    item = items(s_guessed_right=0.95, s_guessed_right_by_cell=by_cell)[2]
    assert item.standing == "concern"
    assert "'a': from 49% for 'm' to 98% for 'f'" in item.finding
