"""The three modes of an audit. Each decides which choices the set-up screens show."""

import streamlit as st

from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Draft, Mode

TITLES: dict[Mode, str] = {
    "swap": "Test my system by swapping",
    "groups": "Compare the groups in my file",
    "answers": "Audit answers that I already have",
}
_QUESTION = "What do you want to do?"
_EXPLANATIONS: dict[Mode, str] = {
    "swap": "Evenhand changes the person in each text, such as “she” to “he”, and sees whether "
    "your system’s answer changes too.  \n**You need** texts, and a prompt or model to test.",
    "groups": "Your system answers each text as it stands, and Evenhand compares the answers "
    "that each group gets.  \n**You need** texts, each one’s group, and a prompt or model.",
    "answers": "Evenhand compares past decisions or predictions between groups. No model is "
    "called.  \n**You need** the answers, and each one’s group.",
}


def render_opening() -> Mode | None:
    """Until one is chosen, the file's columns will suggest it."""
    text.lead(_QUESTION)
    return st.container(key="modes").radio(
        _QUESTION,
        TITLES,
        index=None,
        format_func=lambda mode: f"**{TITLES[mode]}**",
        captions=list(_EXPLANATIONS.values()),
        horizontal=True,
        width="stretch",
        label_visibility="collapsed",
        key="draft-first-mode",
    )


def render_switch(draft: Draft) -> None:
    def change(mode: Mode) -> None:
        draft.chosen_mode = mode

    st.segmented_control(
        _QUESTION,
        TITLES,
        format_func=TITLES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **fields.bound("mode", draft.mode, change),
    )
