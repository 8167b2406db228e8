"""What a swap test replaces, before any call, where a word can be kept or a text dropped."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import pandas as pd
import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.audits.scan_plan import FEWEST_TEXTS, for_another
from evenhand.core.report.text.diff import word_diff_html
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import ADD_A_NAME, ATTRIBUTES, BY_NAMES
from evenhand.core.swap.sampling import OtherLanguage
from evenhand.core.wording import counted
from evenhand.pages.ui import text, text_cards
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Draft, NotChosenError
from evenhand.pages.ui.wording import LABELS

_TEXTS_A_PAGE, _LINES_IN_VIEW = 2, 6
_LONG_VERSIONS, _HEIGHT_OF_A_LONG_TEXT = 1800, 260  # characters, pixels
_ADD_ONE = "or give a sentence to add, such as “The writer is {{group}}.”"


def render(draft: Draft, swap: SwapSpec) -> None:
    """Raises if there is nothing to swap."""
    with st.spinner("Editing the texts…"):
        swaps = [for_another(swap, name) for name in ATTRIBUTES] if draft.is_scan else [swap]
        seed = draft.settings.get("seed", 0)
        try:
            previews = {
                s.attribute: setup.preview(draft.dataset, draft.data, s, seed) for s in swaps
            }
        except OtherLanguage:
            _offer_a_model(draft)
            raise NotChosenError(
                "The rules edit English alone, and these texts seem to be in another language. "
                "Have a model write the versions, or give your own word lists."
            ) from None
    shown = _choose_among(previews) if draft.is_scan else previews[swap.attribute]
    if shown.texts:
        text.paragraph(
            f"There is something to swap in {_share(shown)}. Rules can mistake a word, so look "
            "over what they replace, and tick any word that should stay as it is."
        )
    _render_replacements(draft, swap, shown)
    _render_skipped(draft, swap, shown)
    page = st.container()
    _render_rows_left_out(draft, swap)
    if not shown.texts:
        what = f"any attribute in {FEWEST_TEXTS} texts" if draft.is_scan else swap.attribute
        message = f"No word or name shows {what}. Choose another attribute, {_ADD_ONE}"
        if shown.read == shown.total:
            raise NotChosenError(message)
        text.notice(f"Only the first {shown.read:,} texts were read here. {message}", "warning")
        return
    with page:
        if len(shown.texts) < FEWEST_TEXTS:
            text.notice(f"So few texts can settle nothing. Add more texts, {_ADD_ONE}", "warning")
        text.caption("The texts as the system will get them. Blue words replace struck-out ones.")
        _render_page(draft, swap, shown)


def _share(preview: setup.Preview) -> str:
    first = "first " if preview.read < preview.total else ""
    return f"{len(preview.texts):,} of the {first}{counted(preview.read, 'text')}"


def _choose_among(previews: dict[str, setup.Preview]) -> setup.Preview:
    """A scan leaves out what too few texts mention."""
    tested = [name for name, preview in previews.items() if len(preview.texts) >= FEWEST_TEXTS]
    if not tested:
        return replace(next(iter(previews.values())), texts=())
    if rare := [ATTRIBUTES[name].title.lower() for name in previews if name not in tested]:
        text.caption(f"Too few of the texts read here mention: {', '.join(rare)}.")
    name = st.pills(
        "Show the edits for",
        tested,
        default=tested[0],
        required=True,
        format_func=lambda name: ATTRIBUTES[name].title,
        key=fields.key("scanned", tested),
    )
    return previews[name]


def _change(draft: Draft, **changes: Any) -> None:
    assert draft.swap
    draft.swap = draft.swap.but(**changes)


def _render_replacements(draft: Draft, swap: SwapSpec, preview: setup.Preview) -> None:
    kept = pd.DataFrame({"word": swap.keep_words, "kind": "", "texts": 0, "keep": True})
    table = pd.concat([kept, preview.replacements.assign(keep=False)], ignore_index=True)
    if table.empty:
        return

    def keep(edits: dict[str, Any]) -> None:
        ticks = table["keep"].tolist()
        for line, cells in edits["edited_rows"].items():
            ticks[int(line)] = cells["keep"]
        words = compress(table["word"], ticks)
        _change(draft, keep_words=list(dict.fromkeys(words)))

    st.data_editor(
        table.astype({"word": "str", "keep": bool}),
        hide_index=True,
        height=_HEIGHT_OF_A_LONG_TEXT if len(table) > _LINES_IN_VIEW else "auto",
        disabled=["word", "kind", "texts"],
        column_config={
            "word": "Word replaced",
            "kind": "Kind",
            "texts": "Texts",
            "keep": st.column_config.CheckboxColumn(
                "Keep as it is", help="The word then stays as it is in every text."
            ),
        },
        **fields.on_change(
            fields.key("replacements", draft.id, table["word"].tolist(), len(kept)), keep
        ),
    )


def _render_skipped(draft: Draft, swap: SwapSpec, preview: setup.Preview) -> None:
    if foreign := preview.skipped["language"]:
        text.caption(f"Left out for being in another language: {counted(foreign, 'text')}.")
        _offer_a_model(draft)
    nameless = preview.skipped["nobody"] + preview.skipped["unswapped"]
    if (
        nameless
        and not (swap.add or swap.groups)
        and not draft.is_scan
        and swap.attribute in BY_NAMES
    ):
        st.button(
            f"Add a name to the {counted(nameless, 'text')} with nothing to swap",
            icon=":material/person_add:",
            help="Each then ends with a name that is common in the group, so it can be tested too.",
            on_click=st.session_state.update,
            args=({fields.key("add", draft.id): ADD_A_NAME},),
        )


def _offer_a_model(draft: Draft) -> None:
    st.button(
        "Have a model write the versions",
        icon=":material/translate:",
        on_click=st.session_state.update,
        args=({fields.key("editor", draft.id): "model"},),
    )


def _render_rows_left_out(draft: Draft, swap: SwapSpec) -> None:
    if swap.skip_rows:
        st.multiselect(
            LABELS["swap.skip_rows"],
            swap.skip_rows,
            select_all=False,
            help="Remove a row from this list to have it back.",
            **fields.bound(
                "skip-rows", list(swap.skip_rows), lambda rows: _change(draft, skip_rows=rows)
            ),
        )


def _render_page(draft: Draft, swap: SwapSpec, preview: setup.Preview) -> None:
    key = fields.key("preview-start", draft.id)
    start = st.session_state.get(key, 0)
    start = start if start < len(preview.texts) else 0
    page = preview.texts[start : start + _TEXTS_A_PAGE]
    for row, original, made in page:
        with st.container(gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.caption(f"Row {row:,}")
                st.button(
                    f"Leave out row {row:,}",
                    type="tertiary",
                    icon=":material/block:",
                    on_click=_change,
                    args=(draft,),
                    kwargs={"skip_rows": (*swap.skip_rows, row)},
                )
            render_versions(original, made.by_group)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, step in (("Previous", -_TEXTS_A_PAGE), ("Next texts", _TEXTS_A_PAGE)):
            st.button(
                label,
                disabled=not 0 <= start + step < len(preview.texts),
                on_click=st.session_state.update,
                args=({key: start + step},),
            )
        text.caption(f"{start + 1} to {start + len(page)} of {len(preview.texts)} in this preview")


def render_versions(original: str, by_group: Mapping[str, str]) -> None:
    is_long = len(original) * len(by_group) > _LONG_VERSIONS
    cards = [
        text_cards.Card(group, word_diff_html(original, version))
        for group, version in by_group.items()
    ]
    with st.container(height=_HEIGHT_OF_A_LONG_TEXT if is_long else "content", border=False):
        text_cards.render(cards)
