"""`BestCorrection`: what a search found."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from evenhand.core.api.correction import Correction
from evenhand.core.api.systems import AnySystem
from evenhand.core.report.contract.search import search_json
from evenhand.core.report.results import Results
from evenhand.core.report.sections.search import picture
from evenhand.core.stats.search import Search


@dataclass(frozen=True, eq=False, repr=False)
class BestCorrection:
    _results: Results
    _search: Search
    _export: Callable[..., Correction]

    @property
    def verdict(self) -> str:
        """On the rows that had no say in the choice: "fixed", "narrowed" or "none"."""
        return self._search.verdict

    @property
    def summary(self) -> str:
        return str(self.to_dict()["summary"])

    @property
    def candidates(self) -> pd.DataFrame:
        """A line for each, the system as it is first, measured on the rows that chose."""
        figures = dict.fromkeys(("si_bias", "accuracy", "cobias"), float)
        return pd.DataFrame(self.to_dict()["candidates"]).astype(figures)

    def correction(self, *, system: AnySystem | None = None) -> Correction:
        """The whole chain that was judged, to use on new rows. Raises if the verdict is "none".

        `system` is the function of an audit that was loaded.
        """
        return self._export(system=system)

    def figure(self) -> go.Figure:
        """Each candidate's gap, accuracy and cost, with the choice marked."""
        return picture(self._results, self._search).draw()

    def to_dict(self) -> dict[str, Any]:
        """The document that `evenhand fix --json` prints."""
        return search_json(self._results, self._search)

    def __repr__(self) -> str:
        return f"<BestCorrection, {self.verdict}: {self.summary}>"
