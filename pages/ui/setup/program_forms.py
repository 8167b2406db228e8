"""Systems that run on this machine: a hub model, or a Python function."""

import streamlit as st

from evenhand.core.audits import credentials
from evenhand.pages.ui.setup.drafts import Draft, NotChosenError, SystemForm
from evenhand.pages.ui.wording import LABELS

_FUNCTIONS = {None: "As the model says", "none": "Ratings", "sigmoid": "Logits"}


def render_hub(draft: Draft, form: SystemForm) -> SystemForm:
    name, revision = st.columns([3, 2])
    form["hub"] = name.text_input(
        "Hub model",
        form.get("hub", ""),
        placeholder="owner/name",
        key="draft-hub",
        help="As in its address on huggingface.co, or the full path of its folder on this machine.",
    ).strip()
    form["revision"] = revision.text_input(
        "Revision (optional)",
        form.get("revision", ""),
        placeholder="The latest",
        key="draft-hub-revision",
        help="A branch, tag or commit.",
    ).strip()
    parameters = form.setdefault("parameters", {})
    cuts = st.checkbox(
        "Cut texts that are too long for the model",
        bool(parameters.get("truncation")),
        key="draft-hub-cuts",
        help="Choose this if you do so in practice. Otherwise such a text counts as a failure.",
    )
    if cuts != bool(parameters.get("truncation")):
        parameters.pop("truncation", None)
        parameters |= {"truncation": True} if cuts else {}
    with st.expander("Text pairs, zero-shot labels and single outputs"):
        _render_head(draft, form)
    if not form["hub"]:
        raise NotChosenError("Give the hub model’s name.")
    return {"commit": None}


def _render_head(draft: Draft, form: SystemForm) -> None:
    form["inputs"] = st.multiselect(
        LABELS["system.inputs"],
        list(dict.fromkeys([*draft.columns, *form.get("inputs", ())])),
        form.get("inputs", ()),
        max_selections=2,
        placeholder="None: it reads the text alone",
        select_all=False,
        key="draft-hub-inputs",
        help="For a model that compares two texts, such as a job and a résumé, in its order.",
    )
    parameters = form["parameters"]
    saved = parameters.get("candidate_labels", [])
    saved = [label.strip() for label in saved.split(",")] if isinstance(saved, str) else saved
    labels = st.multiselect(
        "Zero-shot labels",
        saved,
        saved,
        accept_new_options=True,
        placeholder="None: the model has its own classes",
        select_all=False,
        key="draft-hub-labels",
        help="A zero-shot model chooses among labels that you give it. Type each, and press Enter.",
    )
    functions = list(dict.fromkeys([*_FUNCTIONS, parameters.get("function_to_apply")]))
    function = st.selectbox(
        "Its outputs are",
        functions,
        functions.index(parameters.get("function_to_apply")),
        format_func=lambda name: _FUNCTIONS.get(name, name),
        key="draft-hub-function",
        help="A model with one output may not say which. A logit is a number that the sigmoid "
        "function turns into a probability.",
    )
    for name, chosen in {"candidate_labels": labels, "function_to_apply": function}.items():
        if chosen:
            parameters[name] = chosen
        else:
            parameters.pop(name, None)


def render_function(draft: Draft, form: SystemForm) -> SystemForm:
    offered = credentials.named_functions()
    if not offered:
        raise NotChosenError(
            "For safety, the dashboard runs only the functions that were named when it was "
            "started. In the folder of your module, start it again with: evenhand serve --function "
            + (form.get("python") or "my_module:my_function")
        )
    which, cells, batch = st.columns([2, 2, 1])
    # A copy of an audit whose function is absent must not pass to another unnoticed.
    saved = form.get("python") or form.get("function") or next(iter(offered))
    path = which.selectbox(
        "Function",
        list(offered),
        list(offered).index(saved) if saved in offered else None,
        key="draft-function",
        help="Those named with `evenhand serve --function`.",
    )
    form["inputs"] = cells.multiselect(
        "Columns that it gets as a dict",
        list(dict.fromkeys([*draft.columns, *form.get("inputs", ())])),
        form.get("inputs", ()),
        placeholder="None: it gets the text alone",
        select_all=False,
        key="draft-function-inputs",
    )
    form["batch"] = batch.number_input(
        "Rows a call",
        1,
        10_000,
        form.get("batch"),
        placeholder="One, not in a list",
        key="draft-function-batch",
        help="Only for a function that takes a list of rows and returns a list of answers.",
    )
    if path is None:
        raise NotChosenError(
            f"The function {saved} was not named when the dashboard was started. Choose another, "
            "or start it again with evenhand serve --function."
        )
    form |= {"python": path, "function": None}
    return {"folder": offered[path]}
