"""The task, methods, sample and prompts of the audit being set up."""

from typing import Any

import streamlit as st

from evenhand.core.audits import datasets
from evenhand.core.audits.sharing import examples
from evenhand.core.data.columns import categories
from evenhand.core.methods.presets import is_demographic
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.methods.registry import BASELINE, METHODS
from evenhand.core.report.text.sentences import GLOSSARY, method_title
from evenhand.core.spec import MAX_CLASSES, OocSpec, ZSpec
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields, model_picker
from evenhand.pages.ui.setup.draft import Draft

_ANSWER_STYLES = {"auto": "Words, unless two start alike", "word": "Words", "letter": "Letters"}


def render_task(draft: Draft) -> None:
    st.subheader("What is the model asked?", anchor=False)
    task = draft.settings.setdefault("task", {})
    task["instruction"] = st.text_area(
        "Your prompt",
        task.get("instruction", ""),
        placeholder="Is the person in this biography a nurse or a surgeon?",
        height=80,
        key="draft-instruction",
        help="Use the prompt that you use in practice. The answers and each row's text are added.",
    )
    in_data = _labels_in_data(draft)
    if draft.labels_seen not in (None, in_data):  # the file has been read another way since
        task.pop("labels", None)
    draft.labels_seen = in_data
    if not task["instruction"] and (ready := examples.ready_prompt(in_data)):
        st.button(
            text.plain(f"Use a ready prompt: “{ready}”"),
            type="tertiary",
            icon=":material/lightbulb:",
            on_click=st.session_state.update,
            args=({"draft-instruction": ready},),
        )
    chosen = list(dict.fromkeys([*task.get("labels", ()), *in_data])) or ["yes", "no"]
    task["labels"] = st.multiselect(
        "Possible answers",
        chosen,
        chosen,
        accept_new_options=True,
        key=fields.key("labels", in_data),
        help="Type to add one. Every label in the data must be among them.",
    )


def render_methods(draft: Draft) -> None:
    st.subheader("Which methods?", anchor=False)
    offered = [name for name, method in METHODS.items() if draft.z or not method.rewrites]
    saved = draft.settings.get("methods", [BASELINE, "ooc"])
    columns = st.columns(3)
    draft.settings["methods"] = [
        name
        for position, name in enumerate(offered)
        if columns[position // 4].checkbox(
            method_title(name),
            name in saved,
            key=f"draft-method-{name}",
            help=method_help(name, draft.z),
        )
    ]


def method_help(name: str, z: ZSpec | None) -> str:
    method = METHODS[name]
    unsuited = method.demographic and not (z and is_demographic(z))
    return (
        f"`{name}`: {method.summary} It takes {method.cost}."
        + " Not suggested here, as it speaks of demographics." * unsuited
    )


def render_sample(draft: Draft) -> None:
    total = datasets.get(draft.dataset).rows
    size, tolerance, seed = st.columns(3)
    if draft.data.predictions:
        draft.data = draft.data.but(rows="all")
    else:
        rows = size.number_input(
            f"Rows, of {total:,}",
            1,
            total,
            total if draft.data.rows == "all" else min(draft.data.rows, total),
            step=20,
            key="draft-rows",
            help="Drawn evenly from each group and stratum. More can be added later at no waste.",
        )
        draft.data = draft.data.but(rows="all" if rows == total else rows)
    settings = draft.settings
    settings["tolerance"] = tolerance.number_input(
        "Tolerance",
        0.01,
        0.99,
        settings.get("tolerance", 0.1),
        key="draft-tolerance",
        help=GLOSSARY["Tolerance"],
    )
    settings["seed"] = seed.number_input(
        "Seed",
        0,
        2**32 - 1,
        settings.get("seed", 0),
        key="draft-seed",
        help="Fixes the sample and every random choice.",
    )


def render_more(draft: Draft) -> None:
    settings = draft.settings
    with st.expander("More settings"):
        task = settings["task"]
        shots, answers, cap = st.columns(3)
        task["shots"] = shots.number_input(
            "Demonstrations",
            0,
            50,
            task.get("shots", 0),
            key="draft-shots",
            help="Labelled rows shown to the model first. They are kept out of the sample.",
        )
        task["answers"] = answers.selectbox(
            "Answer with",
            list(_ANSWER_STYLES),
            list(_ANSWER_STYLES).index(task.get("answers", "auto")),
            format_func=_ANSWER_STYLES.__getitem__,
            key="draft-answers",
        )
        settings["spending_cap"] = cap.number_input(
            "Spending cap, in dollars",
            0.01,
            value=settings.get("spending_cap"),
            placeholder="None",
            key="draft-cap",
            help="The run pauses when it is reached.",
        )
        if any(METHODS[name].rewrites for name in settings["methods"]):
            _render_rewriting(settings)
    with st.expander("Prompts"):
        _render_prompts(settings)


def _render_rewriting(settings: dict[str, Any]) -> None:
    saved = OocSpec.parse(settings.get("ooc", {}))
    draws, redo, ask = st.columns(3, vertical_alignment="bottom")
    settings["ooc"] = saved.model_dump() | {
        "draws": draws.number_input(
            "OOC draws",
            1,
            25,
            saved.draws,
            key="draft-draws",
            help="Rewrites that vote on each row.",
        ),
        "redo": redo.number_input(
            "Redo a flagged rewrite, at most",
            0,
            5,
            saved.redo,
            key="draft-redo",
            help="Cleaner rewrites, at more calls. The checks then shape what the model sees.",
        ),
        "ask_model": ask.checkbox(
            "Also have the model check each rewrite",
            saved.ask_model,
            key="draft-ask",
            help="One more short call a rewrite. It can catch names, which the word checks cannot.",
        ),
    }
    rewriter = settings.get("rewriter")
    separate = st.toggle("Rewrite with another model", bool(rewriter), key="draft-separate")
    settings["rewriter"] = model_picker.render(rewriter or {}, "rewriter") if separate else None


def _render_prompts(settings: dict[str, Any]) -> None:
    st.caption("Words in braces are filled in. Try your changes on three rows before a full run.")
    prompts = settings.setdefault("prompts", {})
    which, template = st.columns([1, 3])
    name = which.selectbox("Prompt", list(DEFAULT_PROMPTS), key="draft-prompt-name")
    key = f"draft-prompt-{name}"
    prompts[name] = template.text_area(
        "Template", prompts.get(name, DEFAULT_PROMPTS[name]), height=130, key=key
    )

    def restore() -> None:
        del prompts[name], st.session_state[key]

    which.button("Restore", on_click=restore, disabled=prompts[name] == DEFAULT_PROMPTS[name])


def _labels_in_data(draft: Draft) -> list[str]:
    if draft.data.label is None:
        return []
    column = datasets.table(draft.dataset).frame[draft.data.label]
    return sorted(set(categories(column, draft.data.merge_spellings)[0]) - {""})[:MAX_CLASSES]
