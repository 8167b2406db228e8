"""The plain questions that lead to a graph. None is answered for the user."""

from functools import partial
from typing import Any

import streamlit as st

from evenhand.core.causal.graph import MAX_COLUMNS
from evenhand.core.causal.presets import Answers, preset
from evenhand.core.wording import quoted
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import draft_edits, fields
from evenhand.pages.ui.setup.drafts import Draft

Replies = dict[str, Any]  # by question, what the user chose
Question = tuple[str, dict[str, str]]  # its words, and an example for each reply

_YES, _NO = "Yes", "No"
_RECORDED, _UNRECORDED = "Yes, and it is in my file", "Yes, but my file lacks it"

_ABOUT_TEXTS: dict[str, Question] = {
    "label_first": (
        "Was {label} already true before the text was written?",
        {
            _YES: "Like a person’s job, which they had before their biography.",
            _NO: "Like “toxic”: someone read a comment, and then rated it.",
        },
    ),
    "selected": (
        "Did {label} affect which rows got into the file?",
        {
            _YES: "Like reported comments: toxic ones are reported more often.",
            _NO: "Like all rows, a random sample, or as many of each group.",
        },
    ),
    "differ": (
        "Do the groups differ in something that may rightly change the answer?",
        {
            _NO: "Like texts written so that only the group varies.",
            _RECORDED: "Like the job applied for, or years of experience.",
            _UNRECORDED: "A gap then cannot be put down to the group alone.",
        },
    ),
}
_ABOUT_DECISIONS: dict[str, Question] = {
    "label_first": (
        "Was {label} already true before the case was decided?",
        {
            _YES: "Like an illness, which a test later confirmed.",
            _NO: "Like a loan repaid later, or a reviewer’s own verdict.",
        },
    ),
    "selected": (
        "Did {label} affect which rows got into the file?",
        {
            _YES: "Like a file that was built up from the confirmed cases.",
            _NO: "Like all cases, a random sample, or as many of each group.",
        },
    ),
    "differ": (
        "Do the groups differ in something that may rightly change the decision?",
        {
            _NO: "Like groups of applicants who are, on the whole, equally qualified.",
            _RECORDED: "Like the department applied to, or years of experience.",
            _UNRECORDED: "A gap then cannot be put down to the group alone.",
        },
    ),
}
_IF_UNSURE = (
    "If you are unsure, choose a “Yes”. A gap is measured either way, but “No” puts all of it down "
    "to the group."
)
_EXAMPLE_OF_TEXTS = (
    "Suppose that most nurses in a file are women, and most surgeons are men. A system that reads "
    "every biography rightly then says “nurse” more often for women. That is no bias.\n\n"
    "To see bias, compare nurses with nurses, and surgeons with surgeons.\n\n"
    "Other files need another comparison. Your answers decide which one fits yours."
)
_EXAMPLE_OF_DECISIONS = (
    "Suppose that more women apply to a department that admits few, and more men to one that "
    "admits many. Fewer women then get in, even if each department is fair.\n\n"
    "To see bias, compare applicants to the same department.\n\n"
    "Other files need another comparison. Your answers decide which one fits yours."
)


def asked(draft: Draft, answers: Answers | None = None) -> list[str]:
    """Rows in pairs differ in nothing else, and a text's label stands for what else it holds."""
    about_label = ["label_first", "selected"] if draft.data.label else []
    has_grounds = "differ" in draft.replies or (answers and (answers.grounds or answers.unrecorded))
    needs_grounds = not (draft.data.pair or (draft.data.label and draft.data.text))
    return about_label + (["differ"] if has_grounds or needs_grounds else [])


def render(draft: Draft, answers: Answers | None) -> None:
    """`answers` are those behind the present graph, if it is a standard one."""
    keys = asked(draft, answers)
    replies = _replies(answers) if answers else draft.replies
    replies = {key: reply for key, reply in replies.items() if key in (*keys, "grounds")}

    def change(key: str, reply: object) -> None:
        if answers:  # that graph no longer says what the user does
            draft_edits.drop_graph(draft)
        draft.replies = replies | {key: reply}
        settle(draft, keys)

    for key in keys:
        words, examples = (_ABOUT_TEXTS if draft.data.text else _ABOUT_DECISIONS)[key]
        st.radio(
            text.plain(words.format(label=quoted(draft.data.label or ""))),
            list(examples),
            index=None,
            captions=list(examples.values()),
            **fields.bound(key, replies.get(key), partial(change, key)),
        )
    if "differ" in keys and replies.get("differ") != _RECORDED:
        text.caption(_IF_UNSURE)
    if replies.get("differ") == _RECORDED:
        st.multiselect(
            "Which columns hold it?",
            [name for name in draft.free_columns if name != draft.data.label],
            max_selections=MAX_COLUMNS - 1,
            select_all=False,
            **fields.bound("grounds", replies.get("grounds", []), partial(change, "grounds")),
        )
        text.caption("Leave out any that the group itself may have shaped, such as past ratings.")


def settle(draft: Draft, keys: list[str]) -> None:
    """Draw the graph, once each of these questions has its answer."""
    replies, differ = draft.replies, draft.replies.get("differ")
    grounds = tuple(replies.get("grounds", ())) if differ == _RECORDED else ()
    if not replies.keys() >= set(keys) or (differ == _RECORDED and not grounds):
        return
    label_first, selected = (replies.get(key) == _YES for key in ("label_first", "selected"))
    answers = Answers(label_first, selected, grounds, differ == _UNRECORDED)
    assert draft.z
    story = preset(draft.z.columns, draft.data.label, answers, bool(draft.data.text))
    # Where nothing makes the comparison fair, what the file does hold still makes it fairer.
    recorded = preset(draft.z.columns, draft.data.label, answers._replace(unrecorded=False))
    draft_edits.set_graph(draft, story.graph, recorded.advice.s)


def render_example(draft: Draft) -> None:
    with st.container(border=True):
        text.heading("An example of why this matters")
        text.paragraph(_EXAMPLE_OF_TEXTS if draft.data.text else _EXAMPLE_OF_DECISIONS)


def _replies(answers: Answers) -> Replies:
    return {
        "label_first": _YES if answers.label_first else _NO,
        "selected": _YES if answers.selected else _NO,
        "differ": _UNRECORDED if answers.unrecorded else _RECORDED if answers.grounds else _NO,
        "grounds": list(answers.grounds),
    }
