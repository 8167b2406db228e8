"""A reader's mark and note on one row's rewrites, each saved as soon as it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import streamlit as st

from evenhand.core.audits import lifecycle, loading
from evenhand.core.records import Review
from evenhand.pages.ui import text

Reviews = Mapping[tuple[str, int], Review]  # by method and row

_MARKS = ("good", "bad")
STATES = ("reviewed", *_MARKS, "not reviewed")


def render(audit_id: str, method: str, row: int) -> None:
    key = f"review-{audit_id}-{method}-{row}"

    def stored() -> Review:
        return loading.reviews_of(audit_id).get((method, row), Review(method, row, None, ""))

    @text.errors()
    def save(part: str) -> None:
        """Only the part that changed, since another tab may have changed the other."""
        lifecycle.current(audit_id)  # says so if the audit has been deleted
        loading.save_review(audit_id, replace(stored(), **{part: st.session_state[key + part]}))
        st.session_state["just-reviewed"] = _place(row)
        st.toast("Review saved")

    saved = stored()
    judge, write = st.columns([2, 7], vertical_alignment="bottom")
    judge.segmented_control(
        "These rewrites are",
        _MARKS,
        default=saved.mark,
        key=f"{key}mark",
        on_change=save,
        args=("mark",),
    )
    write.text_input(
        "Note",
        saved.note,
        max_chars=2000,
        placeholder="Saved when you press Enter or leave this box",
        key=f"{key}note",
        on_change=save,
        args=("note",),
    )


def matches(reviews: Reviews, method: str, row: int, states: Sequence[str]) -> bool:
    """A row that was just marked stays until the reader moves on, so that a note can follow."""
    own = reviews.get((method, row))
    has = {"reviewed", own.mark} if own and (own.mark or own.note) else {"not reviewed"}
    return not has.isdisjoint(states) or (
        own is not None
        and st.query_params.get("row") == str(row + 1)
        and st.session_state.get("just-reviewed") == _place(row)
    )


def _place(row: int) -> tuple[object, ...]:
    return row, *map(st.query_params.get_all, ("audit", "method", "review"))
