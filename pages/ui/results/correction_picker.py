"""Choose a correction, from an audit or from its file."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evenhand.core.audits import furud
from evenhand.core.audits.corrections import file
from evenhand.core.audits.corrections.definition import Definition
from evenhand.core.audits.corrections.extract import usual_method
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.rule import Rule
from evenhand.core.records import AuditRecord
from evenhand.core.report.sections.correction import correction
from evenhand.core.report.sections.search import chain_title, verdict
from evenhand.core.report.text.furud_sentences import rule_in_words
from evenhand.core.stats.search import BEST
from evenhand.pages.ui import navigation, text
from evenhand.pages.ui.results import conclusion_view, findings_actions, reading_controls

_FROM_AN_AUDIT, _FROM_A_FILE = "From an audit", "From a correction file"
_PURPOSE = "Answer new rows with an audited correction, or download it to use elsewhere."


def render(evidence: DeltaGenerator) -> Definition | Rule | None:
    """`evidence` is the place for what is known of the chosen one."""
    audits = {key: audit for key, audit in navigation.listed_audits().items() if audit.spec.is_live}
    has_audit = audits or st.query_params.get("audit")
    sources = [_FROM_AN_AUDIT, _FROM_A_FILE] if has_audit else [_FROM_A_FILE]
    source = st.radio("Source", sources, horizontal=True, label_visibility="collapsed")
    if source == _FROM_AN_AUDIT:
        return _of_an_audit(audits, evidence)
    with evidence:
        text.lead(_PURPOSE)
    return _of_a_file()


def _of_an_audit(audits: dict[str, AuditRecord], evidence: DeltaGenerator) -> Definition:
    titles = {key: navigation.audit_title(audit) for key, audit in audits.items()}
    last = st.session_state.get("last_audit")
    audit_id = navigation.select_stored("audit", "Audit", titles, last, _forget_rule)
    audit = reading_controls.as_linked(StoredAudit.load(audit_id))
    results, spec = audit.results, audit.spec
    search = audit.search()
    titles, usual = {name: results.title(name) for name in spec.methods}, usual_method(spec)
    if search and search.recommended and search.is_exportable:
        titles[usual := BEST] = f"The best correction: {chain_title(results, search.recommended)}"
    method = navigation.select(
        "method", "Method", list(titles), titles.__getitem__, usual, _forget_rule
    )
    if search and method == BEST:
        extracted, judged = audit.correction(BEST), verdict(results, search)
    else:
        with_rule = _choose_rule(audit_id, method)
        extracted = audit.correction_with_rule(method) if with_rule else audit.correction(method)
        judged = correction(results, method, list(audit.reviews().values()))
    with evidence:
        if judged.badge and method in (BEST, judged.method):
            conclusion_view.render_verdict(judged)
            conclusion_view.render_evidence(judged, results.findings.tolerance)
        else:
            text.lead(_PURPOSE)
    findings_actions.render_correction_download(extracted, "secondary")
    text.bullets([*extracted.notes, *_about_threshold(extracted.definition)])
    return extracted.definition


def _choose_rule(audit_id: str, method: str) -> bool:
    """Ask whether to end with the saved rule, and keep the answer in the URL."""

    def keep() -> None:
        _forget_rule()
        if st.session_state["url-rule"]:
            st.query_params["rule"] = "1"

    is_wanted = st.session_state["url-rule"] = "rule" in st.query_params
    if furud.latest_rule(audit_id, method):
        label = "Then apply the FuRud rule that was saved last for this method"
        return st.checkbox(label, key="url-rule", on_change=keep)
    if is_wanted:
        text.notice("No FuRud rule is saved for this method, so none is applied.", "warning")
    return False


def _forget_rule() -> None:
    st.query_params.pop("rule", None)


def _of_a_file() -> Definition | Rule | None:
    upload = st.file_uploader("A correction file", ["toml", "json"], key="correct-file")
    if upload is None:
        text.caption("To get one, choose Export on an audit's Findings, or download a FuRud rule.")
        return None
    if upload.name.lower().endswith(".json"):
        rule = Rule.from_json(upload.getvalue())
        text.paragraph("This is a FuRud rule. It corrects rows of class probabilities.")
        text.bullets(rule_in_words(rule))
        return rule
    definition = file.read_upload(upload.getvalue(), upload.name)
    what = f"This is “{definition.title}”, on {definition.spec.answered_by}."
    text.bullets([what, *_about_threshold(definition)])
    return definition


def _about_threshold(definition: Definition) -> list[str]:
    threshold, decision = definition.output.threshold, definition.decision
    if definition.rule or decision.kind == "label":
        return []
    if threshold is None:
        return ["There is no threshold, so each answer is a score."]
    return [f"A score of {threshold:g} or more is answered “{decision.high}”."]
