"""Reads a column of dates as spreadsheets save them, and never guesses which number is the day."""

import pandas as pd

from evenhand.core.data.columns import MISSING, find_column
from evenhand.core.errors import InputError
from evenhand.core.spec.data import DateOrder
from evenhand.core.wording import quoted

ORDER_KEY = "data.date_order"
ORDER_NAMES: dict[DateOrder, str] = {
    "dmy": "day, month, year",
    "mdy": "month, day, year",
    "ymd": "year, month, day",
}

_NO_DATE = MISSING | {"nat", "0000-00-00"}
# Applied in turn to a cell in lower case. They leave its day, month and year with spaces between.
_TIDYING = (
    ("[\u00a0\u202f]", " "),
    (r"(,? at |,? +|t)\d{1,2}:\d\d.*", ""),  # the day counts as written, whatever the time zone
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", ""),
    (r"^([a-z]{3})-(\d\d)$", r"1 \1 \2"),  # Excel's Mar-24 is a month
    (r"(\d)(st|nd|rd|th)\b( of)?", r"\1"),
    (r"([a-z]{3})[a-z]*", r" \1 "),
    (r"[-/.,\s]+", " "),
)
_PLAIN_FORMATS = {
    r"\d{4} \d\d? \d\d?": "%Y %m %d",
    r"\d{8}": "%Y%m%d",
    r"\d\d? [a-z]+ \d{4}": "%d %b %Y",
    r"\d\d? [a-z]+ \d\d": "%d %b %y",
    r"[a-z]+ \d\d? \d{4}": "%b %d %Y",
    r"[a-z]+ \d\d? \d\d": "%b %d %y",
    r"\d{4} [a-z]+ \d\d?": "%Y %b %d",
    r"[a-z]+ \d{4}": "%b %Y",
    r"\d{4} \d\d?": "%Y %m",
    r"\d\d? \d{4}": "%m %Y",
    r"(19|20)\d\d": "%Y",
}
_ORDERED_FORMATS: dict[DateOrder, dict[str, str]] = {
    "dmy": {r".* \d{4}": "%d %m %Y", r".* \d\d": "%d %m %y"},
    "mdy": {r".* \d{4}": "%m %d %Y", r".* \d\d": "%m %d %y"},
    "ymd": {r".* \d\d?": "%y %m %d"},
}
_SERIAL, _FIRST_SERIAL_DAY = r"[2-6]\d{4}([.,]\d+)?", "1899-12-30"  # from 1954 to 2091
_FEWEST_TO_SHOW_A_SWAP = 5


def read_dates(frame: pd.DataFrame, column: str, order: DateOrder | None = None) -> pd.Series:
    """Returns each row's day, or NaT for a blank. `order` is for the likes of 3/4/25."""
    column = find_column(frame, column)
    cells = frame[column].drop_duplicates()
    written = cells.str.strip().str.lower()
    is_given = ~written.isin(_NO_DATE)
    if not is_given.any():
        raise InputError(f"{quoted(column)} holds no dates.", key="data.date")
    serials = written[written.str.fullmatch(_SERIAL)].str[:5].astype(int)
    for pattern, replacement in _TIDYING:
        written = written.str.replace(pattern, replacement, regex=True)
    written = written.str.strip()

    days = _parsed(written, _PLAIN_FORMATS)
    numbers = written[written.str.fullmatch(r"\d\d? \d\d? (\d\d|\d{4})")]
    days = days.fillna(pd.to_datetime(serials, unit="D", origin=_FIRST_SERIAL_DAY))
    if len(numbers):
        ordered = _parsed(numbers, _ORDERED_FORMATS[order or _only_order(numbers, cells)])
        _refuse_half_converted(days.dropna(), ordered, column)
        days = days.fillna(ordered)
    if len(unread := cells[is_given & days.isna()]):
        as_ordered = f" in the order {ORDER_NAMES[order]}" if order and len(numbers) else ""
        raise InputError(
            f"{_cell(unread)} of {quoted(column)} is not a date{as_ordered}. Write it like "
            "2025-03-31, or leave it blank.",
            key="data.date",
        )
    return frame[column].map(days.set_axis(cells))


def _parsed(written: pd.Series, formats: dict[str, str]) -> pd.Series:
    days = pd.Series(pd.NaT, written.index, "datetime64[us]")
    for shape, spelling in formats.items():
        alike = written[written.str.fullmatch(shape)]
        days = days.fillna(pd.to_datetime(alike, format=spelling, errors="coerce"))
    return days


def _only_order(numbers: pd.Series, cells: pd.Series) -> DateOrder:
    """Returns the one order in which all of these are dates."""
    numbers = numbers.drop_duplicates()
    readings = {order: _parsed(numbers, formats) for order, formats in _ORDERED_FORMATS.items()}
    parts = numbers.str.split(expand=True).nunique()
    if parts[2] <= parts[0]:  # read as days, the last numbers would vary less than the years
        del readings["ymd"]
    column = quoted(str(cells.name))
    fitting = [order for order, days in readings.items() if days.notna().all()]
    if not fitting:
        day_first, month_first = readings["dmy"].notna(), readings["mdy"].notna()
        only_day, only_month = day_first & ~month_first, month_first & ~day_first
        if only_day.any() and only_month.any():
            raise InputError(
                f"In {column}, {_cell(cells[only_day.index[only_day]])} has the day first, but "
                f"{_cell(cells[only_month.index[only_month]])} has the month first. Write them "
                "all like 2025-03-31.",
                key="data.date",
            )
        return "mdy" if only_month.any() else "dmy"  # so that the cell at fault is named
    first = readings[fitting[0]]
    for other in fitting[1:]:
        if len(rows := first.index[first != readings[other]]):
            reading, rival = (
                f"{day.day} {day:%B %Y}" for day in (first[rows[0]], readings[other][rows[0]])
            )
            raise InputError(
                f"In {column}, {_cell(cells[rows])} could be {reading} or {rival}, and no other "
                "date settles it. Give the order of day, month and year, or write the dates like "
                "2025-03-31.",
                key=ORDER_KEY,
            )
    return fitting[0]


def _refuse_half_converted(plain: pd.Series, ordered: pd.Series, column: str) -> None:
    """A spreadsheet that expects the other order converts what it can, the wrong way round."""
    are_enough = min(plain.nunique(), ordered.nunique()) >= _FEWEST_TO_SHOW_A_SWAP
    if are_enough and (plain.dt.day <= 12).all() and (ordered.dt.day > 12).all():
        raise InputError(
            f"In {quoted(column)}, the dates up to the 12th of a month are written in one way, and "
            "the later ones in another. A spreadsheet has probably swapped the day and month of "
            "the first kind. Export the dates again from their source.",
            key="data.date",
        )


def _cell(cells: pd.Series) -> str:
    return f"{quoted(cells.iloc[0])} in data row {cells.index[0] + 1:,}"
