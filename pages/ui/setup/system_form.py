"""What answers: Evenhand's prompt, or the user's own messages, service, hub model or function."""

import streamlit as st

from evenhand.core.audits import credentials
from evenhand.core.audits.setup import Kind
from evenhand.core.audits.sharing import examples
from evenhand.core.data.columns import find_column
from evenhand.core.spec import SystemSpec
from evenhand.pages.ui import keys, text
from evenhand.pages.ui.setup import draft_edits, fields, program_forms, request_forms
from evenhand.pages.ui.setup.drafts import Draft
from evenhand.pages.ui.wording import LABELS

_KINDS: dict[Kind, tuple[str, str]] = {
    "task": (
        "A prompt",
        "You write the question. Evenhand adds the text and the possible answers, and asks a chat "
        "model.",
    ),
    "messages": (
        LABELS["system.messages"],
        "The prompt that you run in practice, sent to a chat model letter for letter.",
    ),
    "url": ("A REST service", "Your own web service, which gets one POST request for each row."),
    "hub": (
        "A hub model",
        "A text classifier from the Hugging Face Hub. It runs on this machine, and no code of "
        "its own is run.",
    ),
    "python": ("A Python function", "Your own code, which is called for each row."),
}
_FORMS = {
    "messages": request_forms.render_messages,
    "url": request_forms.render_service,
    "hub": program_forms.render_hub,
    "python": program_forms.render_function,
}


def choose_kind(draft: Draft) -> None:
    draft.kind = fields.heading_row("Which system?").segmented_control(
        "Which system?",
        _KINDS,
        default=draft.kind,
        format_func=lambda kind: _KINDS[kind][0],
        required=True,
        key="draft-kind",
        label_visibility="collapsed",
    )
    text.caption(_KINDS[draft.kind][1])


def render(draft: Draft) -> None:
    """Raises, once every field is on show, if they do not make a system."""
    draft.settings["system"] = None
    if draft.kind == "task":
        _render_task(draft)
        return
    form = draft.systems.setdefault(draft.kind, {})
    chosen = _FORMS[draft.kind](draft, form)
    system = SystemSpec.parse(
        {key: value for key, value in form.items() if key != "typed"} | chosen
    )
    keys.secret_fields(system, "system")
    draft_edits.release_label(draft, [find_column(draft.frame, name) for name in system.columns])
    draft.settings["system"] = credentials.deployed(system, keys.typed())


def _render_task(draft: Draft) -> None:
    task = draft.settings.setdefault("task", {})
    prompt, answers = st.columns([3, 2])
    task["instruction"] = prompt.text_area(
        LABELS["task.instruction"],
        task.get("instruction", ""),
        placeholder="The question to ask about each text",
        height=80,
        key="draft-instruction",
        help="Use the prompt that you use in practice. The answers and each row's text are added.",
    )
    in_data = draft.labels_in_data
    if draft.labels_seen not in (None, in_data):  # the file has been read another way since
        task.pop("labels", None)
    draft.labels_seen = in_data
    if not task["instruction"] and (ready := examples.ready_prompt(in_data)):
        prompt.button(
            text.plain(f"Use a ready prompt: “{ready}”"),
            type="tertiary",
            icon=":material/lightbulb:",
            on_click=st.session_state.update,
            args=({"draft-instruction": ready},),
        )
    chosen = list(dict.fromkeys([*task.get("labels", ()), *in_data])) or ["yes", "no"]
    task["labels"] = answers.multiselect(
        LABELS["task.labels"],
        chosen,
        chosen,
        accept_new_options=True,
        key=fields.key("labels", in_data),
        help="Type to add one. Every right answer in the file must be among them.",
    )
    if not in_data:
        with answers:
            text.caption("To use others, remove these, then type each and press Enter.")
