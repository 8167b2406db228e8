"""How a label or a score is read from what the user's own system replies."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.errors import InputError
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.spec import OutputSpec
from evenhand.core.systems.output import OutputReader, check_path
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields, summary
from evenhand.pages.ui.setup.drafts import Draft, NotChosenError
from evenhand.pages.ui.wording import LABELS

Form = dict[str, Any]  # the keys of `[output]`

_ANSWERS = {"auto": "Tell from the replies", "label": "A label", "score": "A score"}
_SCORE_TYPES = {
    None: "Tell from the replies",
    "multiclass": "Multiclass: they add up to 1 over all classes",
    "multilabel": "Multilabel: each class is judged by itself",
    "positive": "Positive: the score is the positive class’s, whatever the label",
}


def render(draft: Draft) -> None:
    """Raises, once every field is on show, if they do not say how to read a reply."""
    draft.settings["output"] = OutputSpec()
    form = draft.outputs.setdefault(draft.source, {})
    if draft.source in ("task", "predictions"):
        _render_copied(draft, form)
        return
    st.subheader("How is its reply read?", anchor=False)
    is_chat, in_data = draft.has_chat_model, draft.labels_in_data
    if "answers" not in form:
        is_score = OutputReader(OutputSpec.parse(form)).wants_score
        form["answers"] = "score" if is_score else form.get("kind", "label" if is_chat else "auto")
    if form.setdefault("in_data", in_data) != in_data:  # they were the old column's values
        form |= {"in_data": in_data, "labels": (), "positive_label": None}

    def key(name: str) -> str:
        return fields.key(f"output-{name}", draft.kind, in_data)

    what, where = st.columns([3, 2])
    offered = [name for name in _ANSWERS if name != "auto" or not is_chat]
    answers = form["answers"] = what.radio(
        "The answer is",
        offered,
        offered.index(form["answers"]),
        format_func=_ANSWERS.__getitem__,
        horizontal=True,
        key=key("answers"),
        help="A label is one of a few words, such as yes or no. It may come with a probability "
        "for each. A score is a number on a scale, such as 1 to 10.",
    )
    if draft.kind != "hub" or form.get("path"):
        form["path"] = _words(
            where,
            LABELS["output.path"],
            form.get("path"),
            placeholder="None: the reply is the answer itself",
            key=key("path"),
            help='For `{"reason": "…", "score": 7}`, write `score`. Deeper fields are written as '
            "in `results[0].label` (JMESPath).",
        )
    chosen: Form = {"kind": None if answers == "auto" else answers, "path": form.get("path")}
    if answers == "score":
        chosen |= _scale(form, key) | _top(form, key, draft)
    score_type = None
    if draft.kind != "hub" and (not is_chat or answers == "score" or chosen["path"]):
        score_type = chosen["score_type"] = _score_type(form, key)
    if answers == "label" or form.get("labels") or score_type:
        start = list(form.get("labels") or (in_data if is_chat else ()))
        chosen["labels"] = form["labels"] = st.multiselect(
            LABELS["output.labels"],
            list(dict.fromkeys([*start, *in_data])),
            start,
            accept_new_options=True,
            placeholder="Type each, and press Enter",
            select_all=False,
            key=key("labels"),
            help="A reply that is none of these counts as a failure. If it holds numbers without "
            "names, list their classes in that order.",
        )
    chosen |= _classes(form, in_data, key)
    check_path(chosen["path"])
    if chosen.get("range"):
        _check_range(chosen)
    if is_chat and answers == "label" and not chosen["path"] and len(chosen["labels"]) < 2:
        raise NotChosenError("List at least two possible answers, or choose “A score”.")
    draft.settings["output"] = OutputSpec.parse(chosen)


def _check_range(chosen: Form) -> None:
    low, high = chosen["range"]
    if low is None or high is None:
        raise NotChosenError("Give both the lowest and the highest score, or neither.")
    if low >= high:
        raise InputError("The highest score must be above the lowest.")
    if chosen["threshold"] is not None and not low <= chosen["threshold"] <= high:
        raise InputError(f"The threshold must lie among the scores, from {low:g} to {high:g}.")


def _score_type(form: Form, key: Callable[[str], str]) -> str | None:
    choices = list(_SCORE_TYPES)
    chosen = form["score_type"] = st.selectbox(
        LABELS["output.score_type"],
        choices,
        choices.index(form.get("score_type")),
        format_func=_SCORE_TYPES.__getitem__,
        key=key("score-type"),
        help="Needed for a reply that holds only the likeliest classes, or one label with a "
        "score. The run asks for it if a reply could mean several things.",
    )
    return chosen


def _top(form: Form, key: Callable[[str], str], draft: Draft) -> Form:
    many, within, _ = st.columns(3)
    st.session_state.setdefault(key("top"), form.get("top"))
    top = form["top"] = many.number_input(
        f"{LABELS['output.top']} (optional)",
        0.001,
        value=None,
        format="%g",
        placeholder="None",
        key=key("top"),
        help=GLOSSARY["Select the top"],
    )
    columns, chosen = draft.columns, form.get("top_within")
    form["top_within"] = top and within.selectbox(
        LABELS["output.top_within"],
        columns,
        columns.index(chosen) if chosen in columns else None,
        placeholder="All rows together",
        key=key("top-within"),
        help=GLOSSARY["Rank within"],
    )
    return {"top": top, "top_within": form["top_within"]}


def _scale(form: Form, key: Callable[[str], str]) -> Form:
    lowest, highest, cut = st.columns(3)
    low, high = form.get("range") or (None, None)
    # Set through the state, since only a field without a default can be cleared.
    for name, value in {"low": low, "high": high, "threshold": form.get("threshold")}.items():
        st.session_state.setdefault(key(name), value)
    number: dict[str, Any] = {"value": None, "format": "%g", "step": 1.0}
    end: dict[str, Any] = number | {
        "placeholder": "Any",
        "help": "A score outside this range is a failure.",
    }
    ends = (
        lowest.number_input("Lowest score", key=key("low"), **end),
        highest.number_input("Highest score", key=key("high"), **end),
    )
    form["range"] = None if ends == (None, None) else ends
    form["threshold"] = cut.number_input(
        "Threshold (optional)",
        placeholder="None: scores are compared",
        key=key("threshold"),
        help="A score at or above it counts as the positive class. It can be moved on Findings "
        "at no cost.",
        **number,
    )
    return {"range": form["range"], "threshold": form["threshold"]}


def _classes(form: Form, in_data: list[str], key: Callable[[str], str]) -> Form:
    positive, favourable, truth = st.columns(3)
    form["positive"] = _words(
        positive,
        f"{LABELS['output.positive']} (optional)",
        form.get("positive"),
        placeholder="Such as advance, or toxic",
        key=key("positive"),
        help="The answer that a high score stands for. If the system gives a number for each of "
        "several classes, name the one whose number is the score.",
    )
    form["favourable"] = _words(
        favourable,
        "Favourable answer (optional)",
        form.get("favourable"),
        placeholder="Such as advance",
        key=key("favourable"),
        help="The answer that people hope for. With it, the findings compare how often each "
        "group gets it.",
    )
    if in_data:
        options = list(dict.fromkeys(filter(None, [*in_data, form.get("positive_label")])))
        st.session_state.setdefault(key("truth"), form.get("positive_label"))
        form["positive_label"] = truth.selectbox(
            "Positive class in the label column",
            options,
            index=None,
            placeholder="It has the same name",
            key=key("truth"),
            help="Only if your file has another word for it than the system has.",
        )
    return {name: form.get(name) for name in ("positive", "favourable", "positive_label")}


def _words(place: DeltaGenerator, label: str, saved: str | None, **options: Any) -> str | None:
    return place.text_input(label, saved or "", **options).strip() or None


def _render_copied(draft: Draft, form: Form) -> None:
    """Such an audit's reading is chosen on Findings, but a copy keeps that of its audit file."""
    copied = OutputSpec.parse({name: value for name, value in form.items() if name != "is_kept"})
    if copied != OutputSpec():
        label = f"Read the answers as the original audit does: {summary.reading(copied)}"
        form["is_kept"] = st.checkbox(
            text.plain(label), form.get("is_kept", True), key=fields.key("copied", draft.source)
        )
        if form["is_kept"]:
            draft.settings["output"] = copied
