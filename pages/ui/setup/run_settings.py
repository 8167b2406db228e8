"""The sample, the prompts and the finer settings of the audit being set up."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.audits import datasets
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.methods.registry import METHODS
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.spec import DEFAULT_TOLERANCE, OocSpec
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields, model_picker
from evenhand.pages.ui.setup.drafts import Draft
from evenhand.pages.ui.wording import LABELS

_ANSWER_STYLES = {"auto": "Words, unless two start alike", "word": "Words", "letter": "Letters"}


def rewrites(draft: Draft) -> bool:
    """Says whether a model rewrites texts, for a swap test's variants or for a correction."""
    return bool(draft.swap and draft.swap.by_model) or _corrects_by_rewriting(draft)


def _corrects_by_rewriting(draft: Draft) -> bool:
    return any(METHODS[name].rewrites for name in draft.settings["methods"])


def render_sample(draft: Draft) -> None:
    total = datasets.get(draft.dataset).rows
    if draft.data.predictions:
        tolerance, ratio, seed = st.columns(3)
        draft.data = draft.data.but(rows="all")
    else:
        size, tolerance, ratio, seed = st.columns(4)
        rows = size.number_input(
            f"{'Texts' if draft.swap else 'Rows'}, of {total:,}",
            1,
            total,
            total if draft.data.rows == "all" else min(draft.data.rows, total),
            step=20,
            key="draft-rows",
            help=f"Drawn {'at random' if draft.swap else 'evenly from each group'}. "
            "More can be added later at no waste.",
        )
        draft.data = draft.data.but(rows="all" if rows == total else rows)
    settings = draft.settings
    accepted = tolerance.number_input(
        "Tolerance, in 100",
        0.1,
        99.9,
        round(100 * settings.get("tolerance", DEFAULT_TOLERANCE), 6),
        1.0,
        "%g",
        key="draft-tolerance",
        help=GLOSSARY["Tolerance"],
    )
    settings["tolerance"] = round(accepted / 100, 8)
    with tolerance:
        text.caption("The largest gap that you accept.")
    least = settings["min_ratio"] = ratio.number_input(
        LABELS["min_ratio"],
        0.0,
        0.99,
        settings.get("min_ratio", 0.8),
        step=0.05,
        key="draft-min-ratio",
        help=f"{GLOSSARY['Lowest acceptable ratio']} 0 turns this rule off.",
    )
    with ratio:
        rule = f"No group’s rate may be under {least:g} times another’s."
        text.caption(rule if least else "Ratios are not judged.")
    settings["seed"] = seed.number_input(
        "Seed",
        0,
        2**32 - 1,
        settings.get("seed", 0),
        key="draft-seed",
        help="Fixes the sample and every random choice.",
    )
    if draft.swap:
        stops = st.checkbox(
            "Stop as soon as the verdict is settled",
            draft.swap.stop == "settled",
            key="draft-stop",
            help="That is when a gap is found, or every gap is shown to be under the tolerance. "
            "The intervals allow for this. All texts give a narrower one.",
        )
        draft.swap = draft.swap.but(stop="settled" if stops else "never")


def render_more(draft: Draft) -> None:
    """These concern chat models, so an audit without one has none of them."""
    settings = draft.settings
    if not (draft.has_chat_model or rewrites(draft)):
        return
    with st.expander("More settings"):
        cap, *others = st.columns(3)
        settings["spending_cap"] = cap.number_input(
            "Spending cap, in dollars",
            0.01,
            value=settings.get("spending_cap"),
            placeholder="None",
            key="draft-cap",
            help="The run pauses when it is reached.",
        )
        if draft.kind == "task":
            _render_answering(settings["task"], *others)
        if _corrects_by_rewriting(draft):
            _render_rewriting(settings, bool(draft.swap))
        if rewrites(draft) and draft.has_chat_model:
            saved = bool(settings.get("rewriter"))
            if st.toggle("Rewrite with another model", saved, key="draft-separate"):
                pick_rewriter(draft)
            else:
                settings["rewriter"] = None
    if uses_prompts(draft):
        with st.expander("Prompts"):
            _render_prompts(settings)


def uses_prompts(draft: Draft) -> bool:
    needs = {METHODS[name].needs for name in draft.settings["methods"]}
    return draft.kind == "task" or "prompt" in needs or rewrites(draft)


def pick_rewriter(draft: Draft) -> None:
    saved = draft.settings.get("rewriter") or {}
    draft.settings["rewriter"] = model_picker.render(LABELS["rewriter"], saved, "rewriter")


def _render_answering(task: dict[str, Any], shots: DeltaGenerator, answers: DeltaGenerator) -> None:
    task["shots"] = shots.number_input(
        LABELS["task.shots"],
        0,
        50,
        task.get("shots", 0),
        key="draft-shots",
        help="Labelled rows shown to the model first. They are kept out of the sample.",
    )
    task["answers"] = answers.selectbox(
        LABELS["task.answers"],
        list(_ANSWER_STYLES),
        list(_ANSWER_STYLES).index(task.get("answers", "auto")),
        format_func=_ANSWER_STYLES.__getitem__,
        key="draft-answers",
    )


def _render_rewriting(settings: dict[str, Any], is_swap: bool) -> None:
    saved = OocSpec.parse(settings.get("ooc", {}))
    draws, redo, ask = st.columns(3, vertical_alignment="bottom")
    settings["ooc"] = saved.model_dump() | {
        "draws": draws.number_input(
            "OOC draws",
            1,
            25,
            help="Rewrites that vote on each row.",
            # Bound, so that the cost beside OOC, further up, is not one change behind.
            **fields.bound("draws", saved.draws, lambda new: settings["ooc"].update(draws=new)),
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
    may_finish = is_swap or st.checkbox(
        "Finish by rule what the model’s rewrites miss",
        saved.finish is not False,
        key="draft-finish",
        help="Where a rewrite still shows the old group, word lists mend it, with no call. They "
        "cover gender, race, religion and age, in English.",
    )
    settings["ooc"]["finish"] = None if may_finish else False  # None: wherever the lists apply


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
