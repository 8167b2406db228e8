"""Save the rule on show, download it, and return to earlier ones."""

from dataclasses import replace

import streamlit as st

from evenhand.core.audits import furud
from evenhand.core.audits.furud import AuditSource, KeptRule, Source
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Settings
from evenhand.core.report.text.furud_sentences import choice_name
from evenhand.core.report.text.sentences import method_title
from evenhand.pages.ui import text
from evenhand.pages.ui.furud import rule_view, settings_form, source_picker


def render_saved(source: Source, settings: Settings, assessment: Assessment) -> None:
    with st.container(horizontal=True):
        if st.button("Save this rule", type="primary", icon=":material/save:"):
            furud.save_rule(source, settings, assessment.edit)
        _render_download(assessment.rule, "Download as JSON", "current")
    report = " The report shows the one saved last." if isinstance(source, AuditSource) else ""
    text.caption(f"A downloaded rule corrects new files from the command line.{report}")
    st.code("evenhand apply rule.json new.csv --output corrected.csv", language=None)
    saved = furud.saved_rules(source)
    if not saved:
        text.caption("No rule has been saved yet.")
    for kept in saved:
        _render_kept(kept)


def _render_kept(kept: KeptRule) -> None:
    settings, source = kept.settings, kept.source
    facts = [f"{kept.created:%Y-%m-%d %H:%M} UTC", f"λ = {kept.objective.threshold:g}"]
    if settings.fit_rows:
        facts.append(f"{settings.fit_rows:,} fitting rows")
    if isinstance(source, AuditSource):
        facts.append(f"{method_title(source.method)}, {len(source.rows or ()):,} rows")
    if kept.edited:
        facts.append("edited")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text.paragraph(f"{choice_name(kept.rule)} · {' · '.join(facts)}")
        st.button(
            "Open",
            key=f"open-{kept.id}",
            on_click=_open,
            args=(kept,),
            help="Restores its settings and swaps. If the audit has grown since, it is refitted.",
        )
        _render_download(kept.rule, "JSON", kept.id)
        st.button("Delete", key=f"delete-{kept.id}", on_click=furud.delete_rule, args=(kept.id,))


def _open(kept: KeptRule) -> None:
    source = kept.source
    if isinstance(source, AuditSource):
        source = replace(source, rows=None)
    source_picker.restore(source)
    settings_form.restore(kept.settings)
    rule_view.set_edit(source, kept.settings, kept.rule if kept.edited else None)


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
