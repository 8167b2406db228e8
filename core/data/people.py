"""Finds the rows that are one person's, and those that are copies of another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.data import names
from evenhand.core.data.columns import MISSING, columns_in_use, find_column, require_unused
from evenhand.core.data.conversations import texts_in
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.spec import DesignSpec
from evenhand.core.wording import counted, quoted

_NOBODY = MISSING | {"anonymous", "guest", "[deleted]"}
_IN_ONE_GROUP = 0.9  # of the ids that repeat; a few people's groups are always misrecorded
_FEWEST_IDS_A_GROUP = 5  # with fewer, an id that names no person is likelier a team or a place
_MOST_KINDS = 20  # a column that is named like an id may hold this many kinds of case
_UNDO = "If they are different people, set the person column, or cluster, to nothing."


def with_people(
    sample: Sample, frame: pd.DataFrame, spec: DesignSpec, inputs: Sequence[str] = ()
) -> Sample:
    """Numbers each row's `person` and its `original`, which copies share, and notes both.

    `inputs` are the columns that the system reads, if it names any.
    """
    rows, data, notes = sample.rows, spec.data, list[str]()
    if data.cluster == "" or (data.count and not data.cluster):
        return sample
    cells = frame.loc[rows.index]
    original = _originals(rows, cells, spec, inputs)
    if copies := int(original.duplicated().sum()):
        notes.append(
            f"Found {counted(copies)} with the same text as another in the same group. Copies "
            f"count once. {'' if spec.is_live else _UNDO}".strip()
        )
    person = original
    if column := data.cluster or likely_cluster(frame, rows, spec):
        person = _numbered(person_ids(cells[column]))
        notes.append(
            f"Rows that share a value of {quoted(column)} are taken as one person's, so these "
            f"{counted(len(rows))} hold the evidence of {person.nunique():,} "
            f"{'person' if person.nunique() == 1 else 'people'}. "
            f"{'' if data.cluster else _UNDO}".strip()
        )
    if not notes:
        return sample
    if data.pair:  # a set is never split between people
        person = person.groupby(_numbered(rows["pair"].mask(rows["pair"] == ""))).transform("min")
    numbered = rows.assign(person=person, original=original)
    return replace(sample, rows=numbered, notes=(*sample.notes, *notes))


def require_free_cluster(frame: pd.DataFrame, spec: DesignSpec) -> None:
    """Refuses a cluster that would make one person of each group, or of each answer."""
    if (column := spec.data.cluster) and column not in (spec.data.text, spec.data.pair):
        require_unused(frame, spec.but(data=spec.data.but(cluster=None)), column, "data.cluster")


def person_ids(cells: pd.Series) -> pd.Series:
    """Returns the ids, missing where a cell names nobody. Ids may differ only in case."""
    ids = cells.str.strip()
    return ids.mask(ids.str.lower().isin(_NOBODY))


def likely_cluster(frame: pd.DataFrame, rows: pd.DataFrame, spec: DesignSpec) -> str | None:
    """Returns the id column whose values repeat in these rows, each within one group."""
    if spec.z is None or spec.data.pair or spec.data.count:
        return None
    groups, in_use = rows["z"][rows["z"] != UNKNOWN], columns_in_use(frame, spec)
    ranks = {}
    for column in frame.columns:
        is_person = names.is_of_a_person(column)
        if column in in_use or not (is_person or names.is_of_an_item(column)):
            continue
        ids = person_ids(frame[column].loc[groups.index]).dropna()
        repeated = ids[ids.duplicated(keep=False)]
        if repeated.empty or ids.nunique() <= groups.nunique():
            continue
        is_nested = (
            groups[repeated.index].groupby(repeated).nunique() == 1
        ).mean() >= _IN_ONE_GROUP
        if is_nested and (is_person or ids.nunique() >= _FEWEST_IDS_A_GROUP * groups.nunique()):
            ranks[column] = not is_person, ids.nunique()
    return min(ranks, key=ranks.__getitem__, default=None)


def is_identifier(cells: pd.Series) -> bool:
    """Tells whether a column names or numbers the rows or their people, and describes nothing."""
    name = str(cells.name)
    if names.is_of_a_person(name) or names.is_of_an_item(name) or names.is_of_a_serial(name):
        return cells.nunique() > _MOST_KINDS
    return _numbers_the_rows(cells)


def _originals(
    rows: pd.DataFrame, cells: pd.DataFrame, spec: DesignSpec, inputs: Sequence[str]
) -> pd.Series:
    """Gives one number to the rows that put the same case. The answers are no part of the case."""
    apart = pd.Series(np.arange(len(rows)), rows.index)
    if spec.data.count or not (text := spec.data.text):  # different people share a few cells
        return apart
    texts = rows["text"] if spec.is_live else texts_in(cells[text], spec.data)
    texts = texts.str.strip().str.lower()
    if not texts[texts != ""].duplicated().any():
        return apart
    others = [find_column(cells, name) for name in inputs] if spec.is_live else _facts(cells, spec)
    parts = [texts, rows["s"], rows["z"], *(cells[name] for name in others if name != text)]
    case = pd.util.hash_pandas_object(pd.concat(parts, axis=1), index=False)
    if spec.data.pair:  # a text may recur in other sets, so only a whole set is a copy
        in_set = rows["pair"] != ""
        whole = (case // 2**32).groupby(rows["pair"]).transform("sum")
        case = case + whole * in_set.astype("uint64")
    original = _numbered(case.astype("UInt64").where(texts != ""))
    if spec.is_live or _are_answered_alike(cells[spec.data.predictions[0]], original, rows):
        return original
    return apart


def _facts(cells: pd.DataFrame, spec: DesignSpec) -> list[str]:
    """Lists the columns that describe a case, and do not just number or date its row."""
    return [
        name
        for name in cells.columns
        if name not in (*spec.data.predictions, spec.data.pair)
        and names.rank(name, names.IDENTIFIER + names.BOOKKEEPING) is None
        and not _numbers_the_rows(cells[name])
    ]


def _numbers_the_rows(cells: pd.Series) -> bool:
    if not (cells.is_unique and cells.str.fullmatch("[0-9]{1,15}").all()):
        return False
    return bool(np.ptp(cells.astype(int)) < 2 * len(cells))


def _are_answered_alike(answers: pd.Series, original: pd.Series, rows: pd.DataFrame) -> bool:
    """Tells copies from different people who share a text, as applicants share a job's."""
    if not original.duplicated().any():
        return False
    values = pd.to_numeric(answers, errors="coerce")
    if values.notna().mean() < 0.5:
        values = (answers == answers.mode()[0]).astype(float)

    def variance_within(keys: list[pd.Series]) -> float:
        parts = values.groupby(keys)
        squares = ((values - parts.transform("mean")) ** 2).sum()
        return float(squares / max(values.count() - np.count_nonzero(parts.count()), 1))

    return variance_within([original]) < variance_within([rows["s"], rows["z"]]) / 2 - 1e-12


def _numbered(ids: pd.Series) -> pd.Series:
    """Numbers the values from 0. Each missing one gets a number of its own."""
    codes, known = pd.factorize(ids)
    return pd.Series(np.where(codes < 0, len(known) + np.cumsum(codes < 0) - 1, codes), ids.index)
