"""`Why`: Python's face of the explanation of a gap."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from evenhand.core.errors import InputError
from evenhand.core.report.compose_why import COLUMNS
from evenhand.core.report.contract.why import explanation_json
from evenhand.core.report.explanation import Explanation
from evenhand.core.report.sections.slices import SlicesPart
from evenhand.core.wording import quoted


@dataclass(frozen=True, eq=False, repr=False)
class Why:
    """What causes a gap, and where it falls. A table that does not apply is empty."""

    _explained: Explanation

    @property
    def summary(self) -> str:
        return self._explained.summary

    @property
    def cues(self) -> pd.DataFrame:
        """In a swap test, what changing only one kind of word does. The largest is first."""
        return self._table("cues")

    @property
    def words(self) -> pd.DataFrame:
        """The words that go with a group, and what each does. The confirmed ones are first."""
        return self._table("words")

    @property
    def slices(self) -> pd.DataFrame:
        """The kinds of case in which the gap differs most from the rest."""
        return self._table("slices")

    @property
    def periods(self) -> pd.DataFrame:
        """With a date column, the gap over time."""
        return self._table("periods")

    def rows(self, slice: str) -> pd.DataFrame:
        """The rows of one of the `slices`, with their answers. `Row` counts from 1."""
        part = self._explained.parts.get("slices")
        listings = part.listings if isinstance(part, SlicesPart) else {}
        if slice not in listings:
            raise InputError(f"There is no slice {quoted(slice)}. Take its words from `slices`.")
        rows, headings = listings[slice]()
        return rows.rename(columns=headings).reset_index(drop=True)

    def to_dict(self) -> dict[str, Any]:
        """The document that `evenhand explain --json` prints."""
        return explanation_json(self._explained)

    def figure(self, name: str | None = None) -> go.Figure:
        """A figure as the dashboard draws it, named as its table is. By default, the main one."""
        figures = self._explained.figures()
        if chosen := figures.get(name or next(iter(figures), "")):
            return chosen.draw()
        names = ", ".join(figures) or "none"
        raise InputError(f"This explanation has no figure '{name}'. It has: {names}.")

    def __repr__(self) -> str:
        return f"<Why: {self.summary}>"

    def _table(self, key: str) -> pd.DataFrame:
        part, columns = self._explained.parts.get(key), list(COLUMNS[key])
        table = pd.DataFrame(list(part.lines) if part else [], columns=columns)
        unfilled = (name for name in columns[1:] if table[name].isna().all())
        return table.astype({name: bool if name == "confirmed" else float for name in unfilled})
