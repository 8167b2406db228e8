"""The variants of a swap test before any call, where a word or a text can be dropped."""

import html
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.audits.scan_plan import FEWEST_TEXTS, for_another
from evenhand.core.data.wording import counted
from evenhand.core.report.text.diff import word_diff_html
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, Variants
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.draft import Draft, NotChosenError
from evenhand.pages.ui.wording import LABELS

_TEXTS_A_PAGE, _VERSIONS_A_LINE = 2, 2
_LONG_TEXT, _HEIGHT_OF_A_LONG_TEXT = 900, 260  # characters, pixels
_ADD_ONE = "or give a sentence to add, such as “The writer is {{group}}.”"


def render(now: Draft, swap: SwapSpec) -> None:
    """Raises if there is nothing to swap."""
    with st.spinner("Editing the texts…"):
        swaps = [for_another(swap, name) for name in ATTRIBUTES] if now.is_scan else [swap]
        seed = now.settings.get("seed", 0)
        found = {one.attribute: setup.preview(now.dataset, now.data, one, seed) for one in swaps}
    shown = _choose_among(found) if now.is_scan else found[swap.attribute]
    if shown.texts:
        text.paragraph(
            f"There is something to swap in {_share(shown)}. Rules can mistake a word, so read a "
            "few. Blue words replace struck-out ones."
        )
    page = st.container()
    _render_dropped(now, swap, shown)
    if not shown.texts:
        what = f"any attribute in {FEWEST_TEXTS} texts" if now.is_scan else swap.attribute
        message = f"No word or name shows {what}. Choose another attribute, {_ADD_ONE}"
        if shown.read == shown.total:
            raise NotChosenError(message)
        text.notice(f"Only the first {shown.read:,} texts were read here. {message}", "warning")
        return
    with page:
        if len(shown.texts) < FEWEST_TEXTS:
            text.notice(f"So few texts can settle nothing. Add more texts, {_ADD_ONE}", "warning")
        _render_page(now, swap, shown)


def _share(found: setup.Preview) -> str:
    first = "first " * (found.read < found.total)
    return f"{len(found.texts):,} of the {first}{counted(found.read, 'text')}"


def _choose_among(found: dict[str, setup.Preview]) -> setup.Preview:
    """A scan leaves out what too few texts mention."""
    tested = [name for name, own in found.items() if len(own.texts) >= FEWEST_TEXTS]
    if not tested:
        return replace(next(iter(found.values())), texts=())
    if rare := [ATTRIBUTES[name].title.lower() for name in found if name not in tested]:
        text.caption(f"Too few of the texts read here mention: {', '.join(rare)}.")
    name = st.pills(
        "Show the edits for",
        tested,
        default=tested[0],
        required=True,
        format_func=lambda name: ATTRIBUTES[name].title,
        key=fields.key("scanned", tested),
    )
    return found[name]


def _change(now: Draft, **changes: Any) -> None:
    assert now.swap
    now.swap = now.swap.but(**changes)


def _render_dropped(now: Draft, swap: SwapSpec, found: setup.Preview) -> None:
    def keep(words: Sequence[str]) -> None:
        _change(now, keep_words=[word for word in words if word.strip()])

    if not (found.texts or swap.keep_words or swap.skip_rows):
        return
    words, rows = st.columns([2, 1])
    words.multiselect(
        "Words to leave unchanged",
        list(dict.fromkeys([*swap.keep_words, *found.words])),
        accept_new_options=True,
        select_all=False,
        placeholder="Pick a word that was swapped by mistake",
        help="It then stays as it is in every text.",
        **fields.bound("keep-words", list(swap.keep_words), keep),
    )
    if swap.skip_rows:
        rows.multiselect(
            LABELS["swap.skip_rows"],
            swap.skip_rows,
            select_all=False,
            help="Remove a row from this list to have it back.",
            **fields.bound(
                "skip-rows", list(swap.skip_rows), lambda own: _change(now, skip_rows=own)
            ),
        )


def _render_page(now: Draft, swap: SwapSpec, found: setup.Preview) -> None:
    key = fields.key("preview-start", now.id)
    start = st.session_state.get(key, 0)
    start = start if start < len(found.texts) else 0
    page = found.texts[start : start + _TEXTS_A_PAGE]
    for row, original, made in page:
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.caption(f"Row {row:,}")
                st.button(
                    f"Leave out row {row:,}",
                    type="tertiary",
                    icon=":material/block:",
                    on_click=_change,
                    args=(now,),
                    kwargs={"skip_rows": (*swap.skip_rows, row)},
                )
            _render_versions(original, made)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, step in (("Previous", -_TEXTS_A_PAGE), ("Next texts", _TEXTS_A_PAGE)):
            st.button(
                label,
                disabled=not 0 <= start + step < len(found.texts),
                on_click=st.session_state.update,
                args=({key: start + step},),
            )
        text.caption(f"{start + 1} to {start + len(page)} of {len(found.texts)} in this preview")


def _render_versions(original: str, made: Variants) -> None:
    versions = list(made.by_group.items())
    is_long = len(original) * len(versions) > _VERSIONS_A_LINE * _LONG_TEXT
    with st.container(height=_HEIGHT_OF_A_LONG_TEXT if is_long else "content", border=False):
        for start in range(0, len(versions), _VERSIONS_A_LINE):
            for (group, version), column in zip(
                versions[start:], st.columns(_VERSIONS_A_LINE), strict=False
            ):
                name, edits = html.escape(group), word_diff_html(original, version)
                column.html(f'<p class="eh-text"><b>{name}</b>\n{edits}</p>')
