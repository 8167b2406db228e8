"""The rows behind the headline's gap, with their cells, to be divided into slices or periods."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.core.data import names
from evenhand.core.data.columns import match_key
from evenhand.core.data.facets import Facet, facet_of, length_facet
from evenhand.core.data.people import is_identifier
from evenhand.core.records import ALL_ROWS, UNKNOWN
from evenhand.core.report.results import Results
from evenhand.core.report.text import gaps, sides
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import two_rates
from evenhand.core.spec import JOINT
from evenhand.core.stats.contrast import Contrast, PartGap
from evenhand.core.stats.encoding import Mask
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.reading import NO_ANSWER
from evenhand.core.stats.slices import gives_away, is_cut_from
from evenhand.core.stats.splitting import units_of

_SHARED_BY_A_SET = 0.9  # of the rows, whose cell is that of their set's first row


@dataclass(frozen=True, eq=False)
class GapRows:
    """The first side of `contrast` is the one whose rate is higher in the headline."""

    results: Results
    gap: Gap
    higher: str  # the two sides, in words
    lower: str
    among: str  # the cases within which they are compared, in words
    rows: pd.DataFrame  # of the sample, with `file_row` and `case`, which a set's rows share
    contrast: Contrast

    @property
    def measure(self) -> str:
        """Say what the gap is."""
        said = f"how many more in 100 get {gaps.outcome_of(self.gap)} among {self.higher} than "
        return ", ".join(filter(None, (f"{said}among {self.lower}", self.among)))

    @property
    def noun(self) -> str:
        return self.results.design.unit

    def count(self, which: Mask) -> int:
        """Count the file's rows, so that a text counts once for all its variants."""
        return self.rows["file_row"][which].nunique()

    def rates(self, gap: PartGap) -> str:
        """Give both sides' rates, with the side that the headline names first."""
        higher_rate, lower_rate = two_rates(gap.first_rate, gap.second_rate)
        told = [(self.higher, higher_rate), (self.lower, lower_rate)]
        if gaps.sides(self.results.findings, self.gap)[0] == self.gap.lower:
            told.reverse()
        (first, rate), (second, other) = told
        said = f"{rate} in 100 get {gaps.outcome_of(self.gap)} among {first}"
        return f"{said}, against {other} among {second}"

    def cells(self, column: pd.Series) -> pd.Series:
        """Return each row's cell in a column of the file. A set has that of its first row."""
        return column.loc[self.rows["case"]].reset_index(drop=True)

    def facets(self, frame: pd.DataFrame) -> tuple[list[Facet], dict[str, str]]:
        """Return the columns to slice by, and why each other without a job is left out."""
        facets, left_out = [], {}
        for column in _free_columns(self.results, frame):
            if isinstance(facet := self._facet(frame[column]), Facet):
                facets.append(facet)
            else:
                left_out[column] = facet
        text = self.results.audit.spec.data.text
        if text and (length := length_facet(self.cells(frame[text]))):
            facets.append(length)
        return facets, left_out

    def _facet(self, column: pd.Series) -> Facet | str:
        if is_identifier(column):
            return "an id"
        if names.rank(str(column.name), names.DATE) is not None:
            return "a date"
        cells = self.cells(column)
        if self.contrast.paired:
            own_cells = column.loc[self.rows["file_row"]].reset_index(drop=True)
            if (cells == own_cells).mean() < _SHARED_BY_A_SET:
                return "differs within pairs"
        if (facet := facet_of(cells)) is None:
            return "one value, or none that many rows share"
        if gives_away(facet, self.contrast.is_first):
            return "all but a copy of the group"
        scores = self.rows["score"].to_numpy(float)
        if gives_away(facet, self.contrast.hit) or is_cut_from(facet, scores):
            return "all but a copy of the answer"
        return facet


def gap_rows(results: Results, method: str) -> GapRows | None:
    """Return None if no two groups were compared."""
    findings, spec = results.findings, results.audit.spec
    gap = gaps.headline_gap(findings, method, results.names) if findings.has_groups else None
    if gap is None:
        return None
    rows = results.design.compared_rows(results.sample)
    outcome = results.outcomes[method][["label", "score", "failure"]]
    rows = rows.drop(columns="label").join(outcome, how="inner")
    rows = rows[(rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)]
    if gap.label != NO_ANSWER:
        rows = rows[rows["failure"] == ""]
    if "original" in rows:
        rows = rows.drop_duplicates("original")

    if subgroup := findings.methods[method].subgroup:
        gap = gaps.turned(findings, subgroup.gap, results.names)
        inside = _in_subgroup(rows["z"], results, subgroup.columns, subgroup.name)
        is_higher = inside if gap.higher == subgroup.name else ~inside
        higher, lower = people(gap.higher), people(gap.lower)
    else:
        by_end = {side.group: side for side in sides.of_gap(results, method, gap)}
        above, below = by_end[gap.higher], by_end[gap.lower]
        rows = rows[rows["z"].isin(above.members + below.members)]
        is_higher, higher, lower = rows["z"].isin(above.members), above.name, below.name

    among = "" if gap.stratum == ALL_ROWS else f"with the same {results.names.s}"
    if among and spec.data.label in spec.s.columns:  # each right answer has errors of its own
        rows, among = rows[rows["s"] == gap.stratum], results.names.among(gap.stratum)
    if findings.paired:
        rows = rows[rows["pair"] != ""]
    if rows.empty:
        return None
    block = np.asarray(rows.groupby(["pair", "s"] if findings.paired else "s").ngroup(), np.int64)
    is_first, is_hit = is_higher[rows.index].to_numpy(), gap.is_hit(rows).to_numpy()
    contrast = Contrast(is_first, is_hit, block, units_of(rows), findings.paired)
    file_row = results.sample.file_rows[rows.index]
    case = file_row.groupby(block).transform("min") if findings.paired else file_row
    rows = rows.assign(file_row=file_row, case=case)
    return GapRows(results, gap, higher, lower, among, rows, contrast)


def _in_subgroup(
    groups: pd.Series, results: Results, columns: tuple[str, ...], name: str
) -> pd.Series:
    assert results.audit.spec.z
    places = [results.audit.spec.z.columns.index(column) for column in columns]
    members = [
        group
        for group in groups.unique()
        if [group.split(JOINT)[place] for place in places] == name.split(JOINT)
    ]
    return groups.isin(members)


def _free_columns(results: Results, frame: pd.DataFrame) -> list[str]:
    """Leave out the text, the answers, the groups, and what a swap test edits or stands for."""
    spec = results.audit.spec
    data = spec.data
    taken = [data.text, data.pair, data.count, data.cluster, data.date, *data.predictions]
    taken += [*(spec.z.columns if spec.z else ()), spec.swap.observed if spec.swap else None]
    taken += {column for cells in results.sample.cells.values() for column in cells}
    if not spec.swap and data.label in spec.s.columns:
        taken += spec.s.columns
    keys = {match_key(column) for column in taken if column}
    return [column for column in frame.columns if match_key(column) not in keys]
