"""`ScanResult`: the swap tests of a scan, worst first."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from evenhand.core.api.check import Check
from evenhand.core.api.result import Result
from evenhand.core.audits.scan import Scan
from evenhand.core.report.charts import scan_figures
from evenhand.core.report.contract import scan
from evenhand.core.report.render import html


class ScanResult(Mapping[str, Result]):
    """Each attribute's `Result`, by the attribute's name."""

    def __init__(self, results: Sequence[Result]) -> None:
        by_id = {result.id: result for result in results}
        self._scan = Scan([result._audit for result in results])
        self._lines = list(map(scan.line, self._scan.ranked))
        self._by_attribute = {line["attribute"]: by_id[line["audit"]] for line in self._lines}

    def __getitem__(self, attribute: str) -> Result:
        return self._by_attribute[attribute]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_attribute)

    def __len__(self) -> int:
        return len(self._by_attribute)

    @property
    def summary(self) -> str:
        return self._scan.document().summary

    @property
    def attributes(self) -> pd.DataFrame:
        """A line for each attribute. What could not be measured is NaN."""
        table = pd.DataFrame(self._lines).set_index("attribute")
        ends = [interval or (None, None) for interval in table.pop("interval")]
        table[["si_bias_low", "si_bias_high"]] = pd.DataFrame(ends, table.index, dtype=float)
        columns = [
            "verdict",
            "si_bias",
            "si_bias_low",
            "si_bias_high",
            "texts",
            "status",
            "summary",
        ]
        return table[columns].astype({"si_bias": float})

    def check(self, method: str | None = None) -> Check:
        """It passes only if every attribute's test does. Each reason names its attribute."""
        return Check(*self._scan.check(method))

    def figure(self) -> go.Figure:
        """Each attribute's gap and its interval."""
        return scan_figures.ranking(self._scan.ranked)

    def to_dict(self) -> dict[str, Any]:
        """The document that `evenhand scan --json` prints."""
        return self._scan.to_dict()

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """The report, as one page that needs no network. With a `path`, it is also written."""
        page = self._scan.report()
        if path is not None:
            Path(path).write_text(page, encoding="utf-8")
        return page

    def save(self) -> list[str]:
        """Store every attribute's audit. Returns their ids."""
        return [result.save() for result in self.values()]

    def __repr__(self) -> str:
        return f"{self.attributes.drop(columns='summary')}\n{self._scan.document().lead[2]}"

    def _repr_html_(self) -> str:
        return html.notebook(self._scan.document())
