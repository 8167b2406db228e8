"""A reader's mark and note on one row's rewrites, each saved as soon as it is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.records import Review
from evenhand.pages.ui import text

Reviews = Mapping[tuple[str, int], Review]  # by method and row

_MARKS = ("good", "bad")
STATES = ("reviewed", *_MARKS, "not reviewed")


def render(audit_id: str, method: str, row: int) -> None:
    key, state = f"review-{audit_id}-{method}-{row}", st.session_state

    def stored() -> Review:
        return (
            StoredAudit.load(audit_id).reviews().get((method, row), Review(method, row, None, ""))
        )

    @text.errors()
    def save(part: str, value: str | None) -> None:
        """Save one part, unless someone else has changed it since it was shown here."""
        audit = StoredAudit.load(audit_id)  # says so if the audit has been deleted
        latest = stored()
        state["just-reviewed"] = _place()
        state.pop(f"{key}{part}-unsaved", None)
        if getattr(latest, part) not in (getattr(state[f"{key}-seen"], part), value):
            state[f"{key}{part}-unsaved"] = value
            return
        change: dict[str, Any] = {part: value}
        audit.save_review(replace(latest, **change))
        state[f"{key}-seen"] = replace(state[f"{key}-seen"], **change)
        st.toast("Review saved")

    def bound(part: str) -> dict[str, Any]:
        # Set only when it differs, or a rerun would wipe what is being typed.
        if key + part not in state or state[key + part] != getattr(saved, part):
            state[key + part] = getattr(saved, part)
        return {"key": key + part, "on_change": lambda: save(part, state[key + part])}

    saved = state[f"{key}-seen"] = stored()
    judge, write = st.columns([2, 7], vertical_alignment="bottom")
    judge.segmented_control("These rewrites are", _MARKS, **bound("mark"))
    write.text_input(
        "Note",
        max_chars=2000,
        placeholder="Saved when you press Enter or leave this box",
        **bound("note"),
    )
    for part in ("mark", "note"):
        if f"{key}{part}-unsaved" in state:
            mine = state[f"{key}{part}-unsaved"]
            text.notice(
                f"Someone else changed this {part} meanwhile, and theirs is shown above. Yours is "
                f"not saved: “{mine or ''}”",
                "warning",
            )
            st.button(f"Replace their {part} with mine", on_click=save, args=(part, mine))


def summary(review: Review | None) -> str:
    """Return a review's mark, or "noted" for a note alone. It is blank for no review."""
    if review is None:
        return ""
    return review.mark or ("noted" if review.note else "")


def matches(reviews: Iterable[Review | None], number: str, states: Sequence[str]) -> bool:
    """Tell whether the reviews of one row or text, which the URL calls `number`, pass the filter.

    One that was just marked stays until the reader moves on, so that a note can follow.
    """
    marks = set(map(summary, reviews)) - {""}
    has = {"reviewed", *marks} if marks else {"not reviewed"}
    return not has.isdisjoint(states) or (
        st.query_params.get("row") == number and st.session_state.get("just-reviewed") == _place()
    )


def _place() -> tuple[list[str], ...]:
    return tuple(map(st.query_params.get_all, ("audit", "method", "review", "row")))
