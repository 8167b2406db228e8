"""Show users' text and model output as text.

Most Streamlit elements read Markdown, in which an image is fetched and `$` starts maths. Anything
that may hold a cell, a column name or a model's words goes through here, `st.text`, `st.code` or
`st.dataframe`.
"""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import streamlit as st

from evenhand.core.errors import EvenhandError
from evenhand.core.report.render.html import TABLE_STYLE
from evenhand.pages.ui import wording

Tone = Literal["info", "good", "warning", "error"]

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def style() -> None:
    st.html(Path(__file__).with_name("style.css"))
    st.html(TABLE_STYLE)


def plain(text: str) -> str:
    """For a widget's label, where Markdown cannot be turned off.

    The word joiner stops what backslashes do not: links, emoji codes and arrows.
    """
    return _PUNCTUATION.sub(
        lambda mark: f"\\{mark[0]}" + ("\u2060" if mark[0] in ":.@-<>=~" else ""),
        " ".join(text.split()),
    )


def heading(text: str) -> None:
    st.html(f'<h3 class="eh-heading">{html.escape(text)}</h3>')


def lead(text: str) -> None:
    """The screen's answer, in a sentence or two."""
    _paragraph(text, "eh-lead")


def paragraph(text: str) -> None:
    _paragraph(text, "eh-text")


def caption(text: str) -> None:
    _paragraph(text, "eh-caption")


def notice(text: str, tone: Tone = "info") -> None:
    role = "alert" if tone == "error" else "note"
    st.html(f'<div class="eh-notice eh-{tone}" role="{role}">{html.escape(text)}</div>')


def key(*entries: str) -> None:
    """What the marks nearby mean. Entries are HTML, so they must hold nothing of the user's."""
    spans = "".join(f"<span>{entry}</span>" for entry in entries)
    st.html(f'<div class="eh-text eh-key">{spans}</div>')


def bullets(lines: Iterable[str]) -> None:
    items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
    if items:
        st.html(f'<ul class="eh-text">{items}</ul>')


@contextmanager
def errors() -> Iterator[None]:
    """Show what went wrong in this block, and go on after it."""
    try:
        yield
    except (EvenhandError, OSError) as error:
        notice(wording.of_error(error), "error")


def _paragraph(text: str, kind: str) -> None:
    st.html(f'<p class="{kind}">{html.escape(text)}</p>')
