"""Versions of a text side by side, each under its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from evenhand.pages.ui.text import Tone


@dataclass(frozen=True)
class Card:
    heading: str
    markup: str  # the text as escaped HTML, with its changed words marked
    notices: Sequence[tuple[str, Tone]] = ()


def render(cards: Sequence[Card]) -> None:
    if cards:
        across = 4 if len(cards) in (4, 7, 8) else min(3, len(cards))
        shown = "".join(map(_html, cards))
        st.html(f'<div class="eh-cards" style="--across: {across}">{shown}</div>')


def _html(card: Card) -> str:
    notices = "".join(
        f'<span class="eh-notice eh-{tone}">{escape(words)}</span>' for words, tone in card.notices
    )
    return (
        f"<section><header><strong>{escape(card.heading)}</strong>{notices}</header>"
        f'<p class="eh-text">{card.markup}</p></section>'
    )
