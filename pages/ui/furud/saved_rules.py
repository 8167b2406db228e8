"""Save the rule on show, download it, and return to earlier ones."""

from dataclasses import replace

import streamlit as st

from evenhand.core.audits import furud
from evenhand.core.audits.furud import AuditSource, KeptRule, Source
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Material
from evenhand.core.report.text.furud_sentences import choice_name
from evenhand.core.report.text.names import method_title
from evenhand.core.wording import counted
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.furud import rule_view, settings_form, source_picker


def render_saved(source: Source, settings: Settings, assessment: Assessment) -> None:
    with st.container(horizontal=True):
        if st.button("Save this rule", type="primary", icon=":material/save:"):
            furud.save_rule(source, settings, assessment.edit)
        _render_download(assessment.rule, "Download as JSON", "current")
    report = " The report shows the one saved last." if isinstance(source, AuditSource) else ""
    text.caption(f"A downloaded rule corrects new files on “Use a correction”.{report}")
    saved = furud.saved_rules(source)
    if not saved:
        text.caption("No rule has been saved yet.")
    for kept in saved:
        _render_kept(kept)


def render_on_files() -> None:
    """List the rules that were saved on files, to which no audit's card leads."""
    saved = furud.rules_on_files()
    if not saved:
        return
    with st.expander(f"FuRud rules saved on files ({len(saved)})"):
        for dataset, kept in saved:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.paragraph(f"{dataset.name} · {_described(kept)}")
                if st.button("Open", key=f"open-{kept.id}"):
                    _ask_for(kept)
                    navigation.go(
                        "furud", dataset=dataset.id, **settings_form.parameters(kept.settings)
                    )


def open_if_asked() -> None:
    """Set the widgets to a rule that was asked for. Call it before any is drawn."""
    if kept := st.session_state.pop("furud-open", None):
        st.query_params["rule"] = kept.id
        source_picker.restore(kept.source)
        settings_form.restore(kept.settings)
        rule_view.set_edit(kept.source, kept.settings, kept.rule)


def opened(source: Source) -> KeptRule | None:
    """Return the rule that the URL names, while its method or columns are the chosen ones."""
    saved = furud.saved_rules(source)
    if st.query_params.get("rule") not in (None, *(kept.id for kept in saved)):
        text.notice("There is no such saved rule here. It may have been deleted.", "warning")
    for kept in saved:
        origin = (
            replace(kept.source, rows=None) if isinstance(kept.source, AuditSource) else kept.source
        )
        if kept.id == st.query_params.get("rule") and origin == source:
            return kept
    st.query_params.pop("rule", None)
    return None


def render_growth(kept: KeptRule, material: Material) -> None:
    then = len(furud.material(kept.source).rows)
    if then < len(material.rows):
        text.notice(
            f"The rule that you opened was saved when the audit had {counted(then)}, so only "
            f"those are used here. The audit now has {len(material.rows):,}."
        )
        if st.button("Fit again on all rows"):
            del st.query_params["rule"]
            st.rerun()


def _described(kept: KeptRule) -> str:
    settings, source = kept.settings, kept.source
    facts = [f"{kept.created:%Y-%m-%d %H:%M} UTC", f"λ = {kept.objective.threshold:g}"]
    if settings.fit_rows:
        facts.append(f"{settings.fit_rows:,} fitting rows")
    if isinstance(source, AuditSource):
        facts.append(f"{method_title(source.method)}, {len(source.rows or ()):,} rows")
    if kept.edited:
        facts.append("edited")
    return f"{choice_name(kept.rule)} · {' · '.join(facts)}"


def _render_kept(kept: KeptRule) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text.paragraph(_described(kept))
        st.button(
            "Open",
            key=f"open-{kept.id}",
            on_click=_ask_for,
            args=(kept,),
            help="Shows this rule, with the rows and settings that it was saved with.",
        )
        _render_download(kept.rule, "JSON", kept.id)
        with st.popover("Delete…", key=f"deleting-{kept.id}"):
            st.caption("A deleted rule cannot be brought back.")
            if st.button("Delete for good", key=f"delete-{kept.id}", type="primary"):
                furud.delete_rule(kept.id)
                st.rerun()


def _ask_for(kept: KeptRule) -> None:
    st.session_state["furud-open"] = kept


def _render_download(rule: Rule, label: str, key: str) -> None:
    st.download_button(
        label,
        rule.to_json(),
        "rule.json",
        "application/json",
        key=f"download-{key}",
        icon=":material/download:",
        on_click="ignore",
    )
