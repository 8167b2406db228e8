import io

import pandas as pd
import pytest

from evenhand.core.data.dates import read_dates
from evenhand.core.data.readers.read import read_table
from evenhand.core.errors import InputError

DAYS = pd.Series(pd.to_datetime(["2024-03-04", "2024-03-25", "2024-11-02", "2025-01-13"]))


def read(cells, order=None):
    return read_dates(pd.DataFrame({"Day": list(cells)}, dtype="str"), "day", order)


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%d 09:30:00", "%Y-%m-%dT23:30:00.5-08:00"),
        *("%Y-%m-%dT00:10:00Z", "%d/%m/%Y", "%m/%d/%Y 1:05 PM", "%d.%m.%Y, 14:00", "%d.%m.%y"),
        *("%m/%d/%y", "%d-%m-%Y", "%d-%b-%y", "%d %B %Y", "%B %d, %Y", "%A, %B %dth, %Y"),
        *("%a, %d %b %Y 10:00:00 GMT", " %b. %d %Y ", "%d%b%Y", "%Y. %m. %d."),
    ],
)
def test_every_spelling_gives_the_same_days(spelling):
    assert read(DAYS.dt.strftime(spelling)).tolist() == DAYS.tolist()


def test_excel_serials_and_typed_cells_are_dates():
    assert read(["45355", "45376.75", "45598,5", "45670"]).tolist() == DAYS.tolist()
    workbook = io.BytesIO()
    timed = DAYS + pd.to_timedelta([0, 5, 0, 23], "h")
    pd.DataFrame({"day": timed, "n": 1}).to_excel(workbook, index=False, engine="xlsxwriter")
    frame = read_table(workbook.getvalue(), "days.xlsx").frame
    assert read_dates(frame, "day").tolist() == DAYS.tolist()


@pytest.mark.parametrize("cell", ["Mar-24", "March 2024", "2024-03", "03/2024"])
def test_a_month_is_its_first_day(cell):
    assert read([cell])[0] == pd.Timestamp("2024-03-01")


def test_blanks_have_no_date():
    assert read(["", "N/A", "2024-03-04"]).isna().tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        (["3/4/2024", "1/2/2024"], "dmy", "2024-04-03"),
        (["03.04.24", "01.02.24"], "mdy", "2024-03-04"),
        (["24/03/15", "24/04/16"], "ymd", "2024-03-15"),
    ],
)
def test_an_open_order_is_asked_for_and_never_guessed(cells, order, first):
    with pytest.raises(InputError, match="data row 1 could be") as raised:
        read(cells)
    assert raised.value.key == "data.date_order"
    assert read(cells, order)[0] == pd.Timestamp(first)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["25/03/2024", "03/26/2024"], "row 1 has the day first, but .* row 2 has the month first"),
        (["25/03/2024", "31/02/2024"], "'31/02/2024' in data row 2 .* not a date"),
        (["2024-03-04", "soon"], "'soon' in data row 2"),
        (["March 4"], "not a date"),
        (["", ""], "holds no dates"),
        (
            [*(f"2024-0{n}-03" for n in range(1, 7)), *(f"{n}/03/2024" for n in range(13, 19))],
            "swapped the day and month",
        ),
    ],
)
def test_what_cannot_be_read_is_named(cells, cause):
    with pytest.raises(InputError, match=cause):
        read(cells)
