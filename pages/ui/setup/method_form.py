"""Which corrections to try: a recommended few, each with its cost, and the rest folded."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from evenhand.core.audits.offers import Offer, offers
from evenhand.core.methods.registry import BASELINE, HIDING, METHODS
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.text.names import Names, method_title
from evenhand.core.wording import counted
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields, run_settings
from evenhand.pages.ui.setup.drafts import Draft
from evenhand.pages.ui.wording import LABELS

_A_LINE = 4


def render(draft: Draft) -> None:
    if draft.is_scan:
        draft.settings["methods"] = [BASELINE]
        return
    with fields.heading_row("Try a correction?"):
        text.caption(
            "There is no need to guess: if there is a gap, “Best correction” can search for one."
        )
    listed = st.session_state.get(fields.key("hide"), draft.settings.get("hide", ()))
    draft.settings["hide"] = list(listed)
    offered = offers(draft.kind, draft.dataset, draft.fields())
    saved = draft.methods.get(draft.methods_key, [BASELINE])
    ticked = _render_boxes(draft, [offer for offer in offered if offer.is_recommended], saved)
    text.caption(f"OOC: {GLOSSARY['OOC']}")
    if rest := [offer for offer in offered if not offer.is_recommended]:
        is_used = any(offer.name in saved for offer in rest)
        with st.expander(counted(len(rest), "more correction"), is_used, type="compact"):
            ticked += _render_boxes(draft, rest, [*saved, HIDING])  # offered once it has words
            st.multiselect(
                LABELS["hide"],
                listed,
                listed,
                accept_new_options=True,
                placeholder="Type a word to delete from every text, and press Enter",
                key=fields.key("hide"),
            )
    chosen = [name for name in METHODS if name in ticked]
    draft.settings["methods"] = draft.methods[draft.methods_key] = chosen
    _render_primary(draft.settings, [name for name in chosen if name != BASELINE])
    if run_settings.rewrites(draft) and not draft.has_chat_model:
        text.caption("A chat model must rewrite the texts. Your system still gives every answer.")
        run_settings.pick_rewriter(draft)


def _render_boxes(draft: Draft, offered: Sequence[Offer], saved: Sequence[str]) -> list[str]:
    """Gives the names that are ticked."""
    title = Names("", "", is_own_system=draft.kind != "task").method  # as the findings have it
    unit, ticked = "for each swapped text" if draft.swap else "a row", []
    for start in range(0, len(offered), _A_LINE):
        for offer, column in zip(offered[start:], st.columns(_A_LINE), strict=False):
            with column.container(border=True, gap=None, height="stretch"):
                key = fields.key("method", offer.name, draft.methods_key)
                if st.checkbox(title(offer.name), offer.name in saved, key=key):
                    ticked.append(offer.name)
                text.paragraph(f"{counted(offer.calls, 'call')} {unit}")
                summary = METHODS[offer.name].summary
                if not offer.is_suited:
                    summary += " It suits only groups such as gender or race."
                text.caption(summary)
    return ticked


def _render_primary(settings: dict[str, Any], corrections: list[str]) -> None:
    saved = settings.pop("primary", None)
    if len(corrections) < 2:
        return
    settings["primary"] = st.selectbox(
        "Which correction do you expect to use?",
        corrections,
        corrections.index(saved) if saved in corrections else 0,
        method_title,
        key=fields.key("primary", corrections),
        width=420,
    )
    text.caption(
        "This is the primary correction. It is tested as if it were the only one, while the "
        "others need stronger evidence. It cannot be changed once the audit has started."
    )
