"""Chooses an audit's rows.

Every design puts the rows in one seeded order and takes the start of it, which is why a larger
sample contains a smaller one, and why a half-finished run is a smaller sample of the same design.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.data import limits
from evenhand.core.data.columns import categories, conform, find_column
from evenhand.core.data.conversations import texts_in
from evenhand.core.data.groups import assign
from evenhand.core.data.people import person_ids
from evenhand.core.errors import InputError
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.spec import DesignSpec, Grouping
from evenhand.core.wording import counted, listed, quoted

_SAMPLE_STREAM, _DEMONSTRATION_STREAM = 0, 1


def population(frame: pd.DataFrame, spec: DesignSpec) -> Sample:
    """Returns every row that could be drawn, in the file's order."""
    rows, notes = _describe_rows(frame, spec)
    rows = rows.dropna(subset=["z", "s"])
    if spec.is_live and spec.data.text and (empty := rows["text"].str.strip() == "").any():
        notes.append(f"Left out {counted(int(empty.sum()))} with no text.")
        rows = rows[~empty]
    _check_labels(rows["label"], spec)
    if spec.data.pair and len(rows) and not rows["pair"][rows["pair"] != ""].duplicated().any():
        raise InputError(
            f"No two rows share a value of {quoted(spec.data.pair)}, so it cannot be the pair "
            "column. Rows that differ only in Z should have the same value in it."
        )

    shown = _demonstrations(rows, spec)
    if len(shown):
        twins = rows["pair"].isin(shown["pair"]) & (rows["pair"] != "")
        held = _plain(rows["text"]).isin(_plain(shown["text"])) | twins
        notes.append(
            f"Kept {counted(int(held.sum()))} out of the sample, for "
            f"{counted(len(shown), 'demonstration')} and any copies or counterparts."
        )
        rows = rows[~held]
    if rows.empty:
        raise InputError(" ".join(["No rows are left to audit.", *notes]))
    demonstrations = tuple(zip(shown["text"], shown["label"], strict=True))
    return Sample(rows, "all", demonstrations, tuple(dict.fromkeys(notes)))


def draw_sample(frame: pd.DataFrame, spec: DesignSpec) -> Sample:
    everything = population(frame, spec)
    size = len(everything.rows) if spec.data.rows == "all" else spec.data.rows
    takes_all = size >= len(everything.rows)
    if takes_all and not spec.is_live:
        return everything

    shuffled = _shuffle(everything.rows, spec.seed, _SAMPLE_STREAM)
    if spec.z is None:
        drawn = Sample(shuffled.head(size), "random")
    elif spec.data.pair:
        drawn = _whole_sets(shuffled, size)
    elif takes_all:
        known = _is_known(shuffled)
        drawn = Sample(
            pd.concat([_take_turns(shuffled[known], ["s", "z"]), shuffled[~known]]), "all"
        )
    else:
        drawn = _balanced(shuffled, size, spec)
    if takes_all:
        return replace(everything, rows=drawn.rows)
    notes = everything.notes + drawn.notes
    return replace(drawn, demonstrations=everything.demonstrations, notes=notes)


def texts_in_order(frame: pd.DataFrame, spec: DesignSpec) -> Sample:
    """Returns every row in seeded order for a swap test, with any group that the file gives it."""
    everything = population(frame, spec)
    rows, notes = _shuffle(everything.rows, spec.seed, _SAMPLE_STREAM), everything.notes
    if column := spec.data.cluster:
        ids = person_ids(frame[find_column(frame, column)]).loc[rows.index]
        rows = rows[ids.isna() | ~ids.duplicated()]
        notes += (f"Took one text of each person in {quoted(column)}: {len(rows):,} in all.",)
    return replace(everything, rows=rows, notes=notes)


def crosstab(sample: Sample) -> pd.DataFrame:
    """Counts the rows of each label (down) and group (across), with unknown last."""
    labels = sample.rows["label"].replace("", UNKNOWN)
    counts = sample.rows.groupby([labels, "z"]).size().unstack(fill_value=0)

    def in_order(values: pd.Index) -> list[str]:
        return sorted(values, key=lambda value: (value == UNKNOWN, value))

    return counts.reindex(index=in_order(counts.index), columns=in_order(counts.columns))


def _describe_rows(frame: pd.DataFrame, spec: DesignSpec) -> tuple[pd.DataFrame, list[str]]:
    data, z_spec = spec.data, spec.z or Grouping()
    if spec.swap:
        z_spec = Grouping(columns=(spec.swap.observed,) if spec.swap.observed else ())

    def cells(column: str | None) -> pd.Series:
        return frame[find_column(frame, column)] if column else pd.Series("", frame.index, "str")

    labels, notes = categories(cells(data.label), data.merge_spellings)
    if spec.is_live and spec.labels:
        labels = conform(labels, spec.labels)
    if data.label:  # so that strata are spelt as the labels are
        frame = frame.assign(**{find_column(frame, data.label): labels})
    z, z_notes = assign(frame, z_spec, data.merge_spellings, data.unknown)
    s, s_notes = assign(frame, spec.s, data.merge_spellings)
    pairs = cells(data.pair).str.strip()  # never merged: IDs may differ only in case
    texts = texts_in(cells(data.text), data)
    columns = {"text": texts, "label": labels, "z": z, "s": s, "pair": pairs}
    return pd.DataFrame(columns).assign(weight=1.0), notes + z_notes + s_notes


def _check_labels(labels: pd.Series, spec: DesignSpec) -> None:
    given = labels[labels != ""]
    count = given.nunique()
    limits.CLASSES.check(count, f"{quoted(spec.data.label or '')}, with {count:,} values,")
    if spec.is_live and spec.labels and len(strays := given[~given.isin(spec.labels)]):
        raise InputError(
            f"The label {quoted(strays.iloc[0])} in data row {strays.index[0] + 1:,} is not one of "
            f"these ({listed(spec.labels)}). Add it or correct the file; "
            f"this concerns {counted(len(strays))} in all.",
            key=spec.labels_key,
        )


def _demonstrations(rows: pd.DataFrame, spec: DesignSpec) -> pd.DataFrame:
    shots = spec.shots
    if not shots:
        return rows.head(0)
    labelled = _shuffle(rows[rows["label"] != ""], spec.seed, _DEMONSTRATION_STREAM)
    labelled = labelled[~_plain(labelled["text"]).duplicated()]
    if len(labelled) < shots:
        raise InputError(
            f"asks for {shots}, but the data has {counted(len(labelled), 'labelled text')}. "
            "Lower it, or name a label column.",
            key="task.shots",
        )
    return _take_turns(labelled, ["label"]).head(shots)


def _shuffle(rows: pd.DataFrame, seed: int, stream: int) -> pd.DataFrame:
    """Each position in the file has its own ticket, so leaving one row out moves no other."""
    positions = rows.index.to_numpy()
    tickets = np.random.default_rng([seed, stream]).random(positions.max(initial=0) + 1)
    return rows.iloc[np.argsort(tickets[positions], kind="stable")]


def _take_turns(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Returns every cell's first row, then every cell's second, and so on."""
    return rows.iloc[np.argsort(rows.groupby(by).cumcount().to_numpy(), kind="stable")]


def _is_known(rows: pd.DataFrame) -> pd.Series:
    return (rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)


def _balanced(shuffled: pd.DataFrame, size: int, spec: DesignSpec) -> Sample:
    known = shuffled[_is_known(shuffled)]
    columns = " or ".join(quoted(g.title) for g in (spec.z, spec.s) if g and g.columns)
    if known.empty:
        raise InputError(f"No sample can be balanced: {columns} is blank or unknown in every row.")
    cells = known.groupby(["s", "z"])
    rows = _take_turns(known.assign(weight=cells["z"].transform("size")), ["s", "z"]).head(size)
    rows["weight"] /= rows.groupby(["s", "z"])["z"].transform("size")

    notes = []
    if unknown := len(shuffled) - len(known):
        notes.append(f"Did not draw from {counted(unknown)} whose {columns} is unknown.")
    if size < cells.ngroups:
        notes.append(
            f"The sample reaches only {size:,} of the {cells.ngroups:,} combinations of group and "
            "stratum, so it says nothing of the others. Raise rows."
        )
    return Sample(rows, "balanced", notes=tuple(notes))


def _whole_sets(shuffled: pd.DataFrame, size: int) -> Sample:
    """Draws as many whole sets as fit, and at least one. A row with no pair value is a set."""
    positions = shuffled.index.to_series()
    first = positions.groupby(shuffled["pair"]).transform("min")
    first = first.mask(shuffled["pair"] == "", positions)
    # A set takes the turn of its first row in the file; its earliest turn would favour large sets.
    turns = shuffled.index.get_indexer(pd.Index(first))
    ends = np.cumsum(np.unique(turns, return_counts=True)[1])
    taken = int(ends[ends <= size].max(initial=ends[0]))
    rows = shuffled.iloc[np.lexsort((positions, turns))[:taken]]
    note = f"Drew {counted(taken)} rather than {size:,}, to keep sets whole."
    return Sample(rows, "sets", notes=() if taken == size else (note,))


def _plain(texts: pd.Series) -> pd.Series:
    return texts.str.strip().str.lower()
