"""Bins for numbers, and the choice and merging of values, for the columns of Z or of S."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import pandas as pd
import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.data.columns import is_numeric, spelling_key
from evenhand.core.data.groups import suggest_bins
from evenhand.core.data.unknown import QUESTION_MARK, unknown_marks
from evenhand.core.errors import InputError
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import Grouping
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Draft
from evenhand.pages.ui.wording import LABELS

G = TypeVar("G", bound=Grouping)
Groups = dict[str, tuple[str, ...]]


def render_grouping(draft: Draft, grouping: G, role: str) -> G:
    text.caption(
        "Untick a value to leave its rows out. To merge values, double-click “Counts as” and give "
        "them the same name."
    )
    frame, bins, groups = draft.frame, {}, {}
    for column in grouping.columns:
        before = grouping.bins.get(column, ())
        key = fields.key(f"{role}-bins", draft.id, column)
        unknown = draft.data.unknown if role == "z" else QUESTION_MARK
        marks = tuple(unknown_marks(frame[column], unknown))
        known = frame[column][~frame[column].isin(marks)]
        bins[column] = _render_bins(known, before, key) if is_numeric(known) else ()
        # Groups are made of bins, so new bins start them afresh.
        chosen = grouping.groups.get(column, {}) if bins[column] == before else {}
        groups[column] = _render_values(draft, column, bins[column], marks, chosen, role)
    return grouping.but(
        bins={column: edges for column, edges in bins.items() if edges},
        groups={column: merged for column, merged in groups.items() if merged},
    )


def render_unknown(draft: Draft, columns: tuple[str, ...]) -> None:
    """Let the user choose which values of these group columns are no group."""
    choices = setup.unknown_choices(draft.dataset, columns, draft.data.unknown)

    def choose(values: list[str]) -> None:
        draft.data = draft.data.but(unknown=values)

    st.multiselect(
        LABELS["data.unknown"],
        sorted(choices),
        placeholder="Only blanks and “unknown”",
        select_all=False,
        help="Rows with these values are counted, but never compared as a group.",
        **fields.bound("unknown", sorted(value for value in choices if choices[value]), choose),
    )


def _render_bins(values: pd.Series, bins: Sequence[str], key: str) -> tuple[str, ...]:
    # Semicolons, because a comma may be a decimal point. A comma and a space cannot be.
    typed = st.text_input(
        f"Bins for {text.plain(str(values.name))}",
        "; ".join(bins),
        key=key,
        placeholder=f"None. For example: {'; '.join(suggest_bins(values))}",
        help="Such as `<=30; 31-59; >=60`. Rows in no bin are left out.",
    )
    return tuple(filter(None, map(str.strip, typed.replace(", ", ";").split(";"))))


def _render_values(
    draft: Draft,
    column: str,
    bins: tuple[str, ...],
    marks: tuple[str, ...],
    chosen: Groups,
    role: str,
) -> Groups:
    merge = draft.data.merge_spellings
    try:
        counts = setup.values(draft.dataset, column, bins, merge, marks)
    except InputError:  # the same fault is reported with the counts, outside this fold
        return chosen
    names = _names(counts, chosen, merge)
    table = pd.DataFrame(
        {
            "use": [names[value] is not None for value in counts],
            "value": list(counts),
            "rows": list(counts.values()),
            "name": [names[value] or value for value in counts],
        }
    )
    table = fields.edited(
        table,
        fields.key(f"{role}-values", draft.id, column, bins, merge, marks),
        column_config={"use": "Use", "value": column, "rows": "Rows", "name": "Counts as"},
        disabled=["value", "rows"],
        alt="The values of one column, to choose or merge",
    ).fillna({"name": ""})
    wanted = {
        value: (name.strip() or value) if use else None
        for use, value, name in zip(table["use"], table["value"], table["name"], strict=True)
    }
    if wanted.get(UNKNOWN, UNKNOWN) is None:
        text.caption("Unknown rows are always counted, but never compared unless given a name.")
        wanted[UNKNOWN] = UNKNOWN
    return chosen if wanted == names else _groups(wanted, column)


def _names(counts: Mapping[str, int], chosen: Groups, merge: bool) -> dict[str, str | None]:
    """What each value counts as, or `None` if it is left out."""
    if not chosen:
        return {value: value for value in counts}
    key = spelling_key if merge else str.strip
    owners = {key(member) or UNKNOWN: name for name, group in chosen.items() for member in group}
    return {value: ({UNKNOWN: UNKNOWN} | owners).get(key(value)) for value in counts}


def _groups(names: Mapping[str, str | None], column: str) -> Groups:
    if all(name == value for value, name in names.items()):
        return {}
    groups: Groups = {}
    for value, name in names.items():
        if name is not None and not name == value == UNKNOWN:
            groups[name] = groups.get(name, ()) + (("", value) if value == UNKNOWN else (value,))
    if not groups:
        raise InputError(f"Tick at least one value of '{column}'.")
    return groups
