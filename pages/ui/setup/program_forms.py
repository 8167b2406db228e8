"""Systems that run on this machine: a hub model, or a Python function."""

import streamlit as st

from evenhand.core.audits import credentials, datasets
from evenhand.pages.ui.setup.draft import Draft, NotChosenError, SystemForm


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
    if not form["hub"]:
        raise NotChosenError("Give the hub model’s name.")
    return {}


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
    columns = list(datasets.table(draft.dataset).frame.columns)
    form["inputs"] = cells.multiselect(
        "Columns that it gets as a dict",
        list(dict.fromkeys([*columns, *form.get("inputs", ())])),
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
