"""What a planned sample can and cannot show, said before anything is spent."""

from evenhand.core.records import ALL_ROWS, UNKNOWN, Sample
from evenhand.core.report.text.units import in_100
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.power import Power
from evenhand.core.wording import counted, quoted

_UNEVEN = 2  # times the smallest group's rows, in two other groups


def power_sentences(
    power: Power, spec: AuditSpec, sample: Sample, file_rows: int, regroup: str
) -> list[str]:
    """`regroup` says where a group can be left out."""
    rows = sample.rows[(sample.rows[["s", "z"]] != UNKNOWN).all(axis=1)]
    sizes = rows.groupby(["s", "z"]).size()
    sizes = sizes[sizes.groupby(level="s").transform("size") > 1]  # as `power` compares them
    stratum, group = sizes.index[int(sizes.argmin())]
    among = f" where {spec.s_name} is {quoted(stratum)}" if stratum != ALL_ROWS else ""
    smallest = f"{quoted(group)}{among}, which has {counted(power.smallest_cell)}"
    detects = (
        f"This sample would usually detect a gap of {in_100(power.detectable_gap)} or more"
        if power.detectable_gap
        else "This sample is too small to detect any gap reliably"
    )
    if (sizes >= _UNEVEN * power.smallest_cell).sum() < 2:
        first = f"{detects}. Its smallest group is {smallest}."
    else:
        first = (
            f"{detects} for its smallest group, {smallest}. Larger groups can show smaller gaps. "
            f"To leave a group out, or merge it with another, {regroup}."
        )
    return [first, _rows_needed(power, spec, len(sample.rows), file_rows, bool(among))]


def _rows_needed(power: Power, spec: AuditSpec, taken: int, file_rows: int, strata: bool) -> str:
    question = f"whether the gap is within {spec.tolerance * 100:g} in 100"
    if power.smallest_cell >= power.rows_per_cell:
        return f"It has enough rows to settle {question}."
    each = "each group" + (f" for each value of {spec.s_name}" if strata else "")
    has = f"The file has {'only ' if file_rows < power.rows_needed else ''}{counted(file_rows)}"
    return (
        f"Settling {question} can take {power.rows_per_cell:,} rows of {each}, or "
        f"{power.rows_needed:,} in all, though a large gap shows with fewer. {has}, and this "
        f"sample takes {'them all' if taken == file_rows else f'{taken:,}'}."
    )
