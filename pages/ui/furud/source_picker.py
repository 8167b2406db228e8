"""The title row: where the probabilities come from. The choice is kept in the URL."""

from collections import Counter

import streamlit as st

from evenhand.core.audits import datasets, furud
from evenhand.core.audits.furud import AuditSource, FileSource, Source
from evenhand.core.data.readers.read import EXTENSIONS
from evenhand.core.data.roles import Roles, suggest_roles
from evenhand.core.errors import InputError
from evenhand.core.furud.from_table import PREFIX
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Columns, Material
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import counted
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.furud import settings_form

_KINDS = {"audit": "An audit", "file": "A file"}
_NEW, _NONE = "new", "(none)"


def choose() -> tuple[Source, str]:
    """Return the source, and who gave its probabilities."""
    kind_place, first, second = navigation.title_row("FuRud", 1.6, 5.8, 2.4)
    text.caption(
        "FuRud learns a rule that corrects a model which gets some kinds of case, or classes, "
        "right far less often than others."
    )
    usual = _usual_audit()
    wants_file = "dataset" in st.query_params or not ("audit" in st.query_params or usual)
    with kind_place:
        kind = navigation.select(
            "source",
            "Probabilities of",
            list(_KINDS),
            _KINDS.__getitem__,
            "file" if wants_file else None,
            _forget,
        )
    if kind == "audit":
        if usual:
            st.query_params.setdefault("audit", usual)
        last = st.session_state.get("last_audit")
        with first:
            results = navigation.choose_audit(_forget).results
        if last and results.audit.id == usual:  # a stand-in must not become the other screens' too
            st.session_state["last_audit"] = last
        with second:
            method = navigation.select(
                "method", "Method", results.audit.spec.methods, results.title
            )
        return AuditSource(results.audit.id, method), results.source

    saved = Counter(dataset.id for dataset, _ in furud.rules_on_files())
    titles = {_NEW: "Upload a new file…"} | {
        dataset.id: f"{dataset.name} · {dataset.rows:,} rows · {dataset.created:%Y-%m-%d}"
        + (f" · {counted(saved[dataset.id], 'saved rule')}" if dataset.id in saved else "")
        for dataset in datasets.every()
    }
    with first:
        dataset_id = navigation.select_stored("dataset", "File", titles, on_change=_forget)
    if dataset_id == _NEW:
        _render_upload()
        st.stop()
    with second.popover("Columns", icon=":material/view_column:", width="stretch"):
        fields = _choose_columns(dataset_id)
    name = datasets.get(dataset_id).name
    return FileSource(dataset_id, Columns.parse(fields)), f"Probabilities from the file {name}"


def material_of(source: Source) -> Material:
    """Return the rows. An unusable file is an error, but such an audit only has another purpose."""
    try:
        return furud.material(source)
    except InputError as reason:
        if isinstance(source, FileSource):
            raise
        navigation.dead_end(
            f"{reason} Choose another audit above, or a file.",
            "findings",
            "See this audit's findings",
            audit=source.audit,
        )


def restore(source: Source) -> None:
    """Switch to another method or other columns of the same audit or file."""
    if isinstance(source, AuditSource):
        st.query_params["method"] = source.method
    else:
        columns = source.columns.model_dump(mode="json")
        st.query_params.update(
            {key: _NONE if column is None else column for key, column in columns.items()}
        )


def _usual_audit() -> str | None:
    """Return the last opened audit if it has a system and right answers, or else one that has."""
    audits = navigation.listed_audits()
    usable = [key for key, audit in audits.items() if audit.spec.is_live and audit.spec.data.label]
    last = st.session_state.get("last_audit")
    return last if last in usable else next(iter(usable), None)


def _forget() -> None:
    """Drop the last source's columns, row and settings, which mean nothing in another."""
    for parameter in ("row", "rule", *Columns.model_fields):
        st.query_params.pop(parameter, None)
    settings_form.restore(Settings())


def _render_upload() -> None:
    text.lead("It needs each row's true label, and the model's probability for every class.")
    upload = st.file_uploader("A file of probabilities", list(EXTENSIONS))
    text.caption(
        f"A label column, and one column a class, such as {PREFIX}World and {PREFIX}Sports. "
        "A text and a protected attribute are optional."
    )
    navigation.link("data", "No probabilities yet? Run a model on your labelled texts")
    if upload:
        stored = datasets.store(upload.getvalue(), upload.name, ReadOptions())
        st.query_params["dataset"] = stored.id
        st.rerun()


@st.cache_data(show_spinner=False, max_entries=16)
def _layout(dataset_id: str) -> tuple[list[str], Roles]:
    frame = datasets.table(dataset_id).frame
    return list(frame.columns), suggest_roles(frame)


def _choose_columns(dataset_id: str) -> dict[str, object]:
    names, roles = _layout(dataset_id)

    def optional(parameter: str, label: str, default: str | None = None) -> str | None:
        chosen = navigation.select(parameter, label, [_NONE, *names], default=default)
        return None if chosen == _NONE else chosen

    def keep_prefix() -> None:
        st.query_params["prefix"] = st.session_state["url-prefix"]

    st.session_state["url-prefix"] = st.query_params.get("prefix", PREFIX)
    return {
        "label": navigation.select("label", "True label", names, default=roles.label),
        "prefix": st.text_input(
            "Probability columns start with", key="url-prefix", on_change=keep_prefix
        ),
        "text": optional("text", "Text", roles.text),
        "z": navigation.select_any("z", "Protected attribute (Z)", names, placeholder="None"),
        "s": navigation.select_any("s", "Compare groups within (S)", names, placeholder="None"),
        "pair": optional("pair", "Shared by rows that differ only in Z", roles.pair),
    }
