"""The screens, and the audit, method and row that travel with the URL."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.audits import listing
from evenhand.core.audits.scans import StoredScan
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.records import AuditRecord
from evenhand.pages.ui import text

T = TypeVar("T")

_FOR_SCREEN = "screen"  # tells history.js whose parameters these are; it is never on show

_SCREENS = {
    "": {"audits": ("Audits", "home")},
    "Set up": {
        "data": ("Data", "table"),
        "graph": ("Causal graph", "account_tree"),
        "run": ("Run", "play_circle"),
    },
    "Results": {
        "findings": ("Findings", "grid_on"),
        "why": ("Why", "search_insights"),
        "fix": ("Best correction", "build"),
        "scan": ("Scan", "radar"),
        "rewrites": ("Rewrites", "edit_note"),
        "furud": ("FuRud", "change_history"),
        "compare": ("Compare", "compare_arrows"),
        "story": ("Stakeholder view", "co_present"),
    },
    "Use": {"correct": ("Use a correction", "rocket_launch")},
}
URL_PATHS = {"", *(name for section in _SCREENS.values() for name in section)}


def screens() -> dict[str, list[Any]]:
    return {
        section: [
            st.Page(_file(name), title=title, icon=f":material/{icon}:", default=name == "audits")
            for name, (title, icon) in entries.items()
        ]
        for section, entries in _SCREENS.items()
    }


def screen_title(screen: str) -> str:
    return next(section[screen][0] for section in _SCREENS.values() if screen in section)


def mark_parameters(url_path: str) -> None:
    st.query_params[_FOR_SCREEN] = url_path


def go(screen: str, **parameters: object) -> NoReturn:
    wanted = {key: str(value) for key, value in parameters.items()}
    st.switch_page(_file(screen), query_params=wanted | {_FOR_SCREEN: screen})


def link(screen: str, label: str, arrow: str = "forward", /, **parameters: object) -> None:
    st.page_link(
        _file(screen),
        label=label,
        icon=f":material/arrow_{arrow}:",
        query_params={key: str(value) for key, value in parameters.items()},
    )


def title_row(title: str, *widths: float) -> Sequence[DeltaGenerator]:
    """The title, and places beside it for pickers, whose labels only screen readers get."""
    heading, *places = st.container(key="title-row").columns([len(title) / 7 + 0.3, *widths])
    heading.title(title, anchor=False)
    return places


def dead_end(message: str, screen: str, label: str, **parameters: object) -> NoReturn:
    """An empty state: why there is nothing here, and the next step."""
    text.notice(message)
    link(screen, label, **parameters)
    st.stop()


def select_several(
    parameter: str, titles: Mapping[str, str], default: Sequence[str], most: int
) -> list[str]:
    """Draw a folded choice of ids that is kept in the URL, and stop while none is chosen.

    `parameter` also names them on screen.
    """
    key, in_url = f"url-{parameter}", st.query_params.get(parameter)

    def keep() -> None:
        st.query_params[parameter] = ",".join(st.session_state[key])

    wanted = default if in_url is None else dict.fromkeys(in_url.split(","))
    if gone := [name for name in wanted if name and name not in titles]:
        text.notice(f"Left out, since deleted or not of this kind: {', '.join(gone)}.", "warning")
    st.session_state[key] = [name for name in wanted if name in titles][:most]
    keep()  # even when they were not chosen, or a newer one would displace one on a reload
    with st.expander(f"Choose {parameter} ({len(titles)} to choose from)"):
        chosen: list[str] = st.multiselect(
            parameter.title(),
            list(titles),
            format_func=titles.__getitem__,
            max_selections=most,
            key=key,
            on_change=keep,
        )
    if not chosen:
        text.notice(f"Choose the {parameter} to compare.")
        st.stop()
    return chosen


def select_any(
    parameter: str,
    label: str,
    options: Sequence[str],
    title: Callable[[str], str] = str,
    placeholder: str = "Any",
) -> list[str]:
    """Draw a choice of any number of options, each of which repeats `parameter` in the URL."""
    key = f"url-{parameter}"
    st.session_state[key] = [name for name in st.query_params.get_all(parameter) if name in options]
    return st.multiselect(
        text.plain(label),
        options,
        format_func=title,
        placeholder=placeholder,
        key=key,
        on_change=lambda: st.query_params.update({parameter: st.session_state[key]}),
    )


def select(
    parameter: str,
    label: str,
    options: Sequence[T],
    title: Callable[[T], str] = str,
    default: T | None = None,
    on_change: Callable[[], None] | None = None,
) -> T:
    """Draw a choice of view that is kept in the URL, and say if the URL's is not on offer."""
    by_name = {str(option): option for option in options}
    titles = {name: title(option) for name, option in by_name.items()}
    usual = str(default if default in options else options[0])
    wanted = st.query_params.get(parameter) or usual
    chosen = st.query_params[parameter] = wanted if wanted in by_name else usual
    _select_box(parameter, label, titles, chosen, on_change)
    if chosen != wanted:
        text.caption(f"There is no “{wanted}” here, so this is shown instead.")
    return by_name[chosen]


def select_stored(
    parameter: str,
    label: str,
    titles: Mapping[str, str],
    default: str | None = None,
    on_change: Callable[[], None] | None = None,
) -> str:
    """Draw a choice of id that is kept in the URL. One that is gone raises, and none stands in."""
    usual = default if default and default in titles else next(iter(titles), "")
    wanted: str = st.query_params.get(parameter) or usual
    _select_box(parameter, label, titles, wanted if wanted in titles else None, on_change)
    if wanted not in titles:
        raise InputError(f"There is no such {label.lower()} here. It may have been deleted.")
    st.query_params[parameter] = wanted
    return wanted


def _select_box(
    parameter: str,
    label: str,
    titles: Mapping[str, str],
    chosen: str | None,
    on_change: Callable[[], None] | None,
) -> None:
    key = f"url-{parameter}"

    def change() -> None:
        if st.session_state[key] is not None:
            st.query_params[parameter] = st.session_state[key]
            if on_change:
                on_change()

    st.session_state[key] = chosen
    st.selectbox(
        label,
        list(titles),
        index=None if chosen is None else 0,
        format_func=titles.__getitem__,
        key=key,
        on_change=change,
    )


def audit_title(audit: AuditRecord) -> str:
    return f"{audit.spec.name} · {audit.spec.answered_by} · {audit.created:%Y-%m-%d} · {audit.id}"


def scan_title(scan: StoredScan) -> str:
    return (
        f"{scan.name} · {scan.first.spec.answered_by} · {scan.first.created:%Y-%m-%d} · {scan.id}"
    )


def listed_audits() -> dict[str, AuditRecord]:
    """The user's own, newest first, and then the examples."""
    every = listing.every()
    recorded = sorted((audit for audit in every if audit.is_example), key=examples.rank)
    of_user = [audit for audit in every if not audit.is_example]
    return {audit.id: audit for audit in (*of_user, *recorded)}


def current_audit(audits: Mapping[str, AuditRecord]) -> str:
    """The one in the URL, else the one last opened, else the first."""
    wanted = st.query_params.get("audit")
    if wanted and wanted not in audits:
        dead_end("There is no such audit. It may have been deleted.", "audits", "All audits")
    if not audits:
        dead_end("Nothing has been audited yet.", "data", "Start with your data")
    last = st.session_state.get("last_audit", "")
    chosen: str = wanted or (last if last in audits else next(iter(audits)))
    st.session_state["last_audit"] = st.query_params["audit"] = chosen
    return chosen


def choose_audit(
    on_change: Callable[[], None] | None = None, says_if_unfinished: bool = True
) -> StoredAudit:
    """The current audit, under a picker."""
    audits = listed_audits()
    current_audit(audits)
    titles = {audit_id: audit_title(audit) for audit_id, audit in audits.items()}
    chosen = select_stored("audit", "Audit", titles, on_change=on_change)
    audit = StoredAudit(audits[chosen])
    if says_if_unfinished and audit.status != "finished":
        text.notice(
            f"This audit is {audit.status}. What you see covers the rows done so far.",
            "warning",
        )
        link("run", "See its progress", audit=chosen)
    return audit


def _file(screen: str) -> str:
    return f"pages/{screen}.py"
