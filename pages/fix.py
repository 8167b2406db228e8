"""Which correction is best, and does it hold on rows that had no say in choosing it?"""

import streamlit as st

from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.notices import destinations
from evenhand.core.audits.search.plan import SearchPlan, plan_search
from evenhand.core.audits.search.settings import Other, search_settings
from evenhand.core.audits.search.stored import what_it_takes
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.methods.registry import METHODS
from evenhand.core.report.document import paragraph
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.sections import search as section
from evenhand.core.spec.search import SearchSpec
from evenhand.core.stats.search import BEST, SEARCH, Search
from evenhand.core.wording import counted
from evenhand.pages.ui import keys, navigation, text
from evenhand.pages.ui.results import (
    conclusion_view,
    document_view,
    findings_actions,
    follow_up_view,
    next_step_view,
)

AGAIN = "Search with other settings"


def render_outcome(audit: StoredAudit, search: Search) -> None:
    results = audit.results
    verdict = section.verdict(results, search)
    with st.container(key="conclusion", gap="xsmall"):
        conclusion_view.render_verdict(verdict)
        left, right = st.columns([4, 3], gap="medium")
        with left:
            document_view.render_figure(section.picture(results, search), None)
        with right, st.container(gap="xsmall"):
            conclusion_view.render_evidence(verdict, results.findings.tolerance)
            if search.is_exportable:
                findings_actions.render_correction_download(audit.correction(BEST), "primary")
                navigation.link("correct", "Use it on new rows", audit=audit.id, method=BEST)
            else:
                render_next_step(audit)


def render_next_step(audit: StoredAudit) -> None:
    step = audit.document().next_step
    if step.kind == "find_correction":  # which is on this screen
        text.paragraph(f"{step.why} That is under “{AGAIN}”, below.")
    else:
        next_step_view.render(audit, step)


def render_form(follow_up: StoredFollowUp, has_searched: bool) -> None:
    audit, last = follow_up.audit, SearchSpec.parse(follow_up.settings)
    spec, results = audit.spec, audit.results
    asked, planned = st.columns([2, 3], gap="large")
    with asked:
        drop = st.number_input(
            "Right answers that may be lost, in 100",
            0.0,
            99.0,
            100 * last.max_accuracy_drop,
            0.5,
            "%g",
            key=f"drop-{audit.id}",
        )
        most_calls = cap = None
        if spec.is_live:
            most_calls = st.number_input(
                "Most calls to make",
                0,
                value=last.max_calls,
                step=100,
                placeholder="No limit",
                help=f"{GLOSSARY['Call']} A method that could take more is left out.",
                key=f"calls-{audit.id}",
            )
        if any(model.base_url for model in spec.models):
            cap = st.number_input(
                "Spending cap, in dollars, with what the audit has spent",
                0.0,
                value=(follow_up.last_run or audit.record).spec.spending_cap,
                placeholder="No cap",
                key=f"dollars-{audit.id}",
            )
        others = choose_others(audit, last)
    settings = search_settings(audit, drop / 100, most_calls, others)
    plan = plan_search(results, audit.frame(), settings)
    with planned, st.container(gap="xsmall"):
        render_plan(plan)
    with asked:
        can_call = not plan.most_calls or keys.fields_for(spec, "search")
        if has_searched:
            text.caption("Each new choice is judged on the same rows, and needs stronger evidence.")
        is_hopeless = plan.outlook.is_hopeless
        if st.button(
            "Search anyway" if is_hopeless else "Find the best correction",
            type="secondary" if is_hopeless or has_searched else "primary",
            icon=":material/play_arrow:",
            disabled=not can_call,
        ):
            follow_up_view.start(follow_up, settings.model_dump(mode="json"), cap)


def choose_others(audit: StoredAudit, last: SearchSpec) -> list[Other]:
    """Offer the other finished audits of this file, and the columns that have no role."""
    spec, record = audit.spec, audit.record
    audits = {
        other.id: other
        for other in navigation.listed_audits().values()
        if other.id != audit.id and other.dataset == record.dataset and other.status == "finished"
    }
    roles = {spec.data.text, spec.data.label, spec.data.pair, *spec.data.predictions}
    roles |= {*spec.s.columns, *(spec.z.columns if spec.z else ())}
    columns = [] if spec.swap else [name for name in audit.frame() if name not in roles]
    titles = {str(name): f"Column: {name}" for name in columns}
    titles |= {key: navigation.audit_title(other) for key, other in audits.items()}
    if not titles:
        return []
    chosen = st.multiselect(
        "Your own other prompts, models or columns of answers",
        list(titles),
        [other.source for other in last.others if other.source in titles],
        titles.__getitem__,
        placeholder="None, or choose some to compete",
        key=f"others-{audit.id}",
    )
    return [StoredAudit(audits[key]) if key in audits else key for key in chosen]


def render_plan(plan: SearchPlan) -> None:
    results, unit = plan.results, plan.results.design.unit
    spec = results.audit.spec
    text.heading("What will compete")
    columns = [f"Your column “{name}”." for name in spec.data.predictions]
    methods = [
        f"{results.title(candidate.method)}: {METHODS[candidate.method].summary}"
        for candidate in plan.candidates
    ]
    text.bullets([*columns, *(other.title for other in plan.settings.others), *methods])
    if plan.has_rules:
        text.paragraph(
            "Your system and each method are also tried with calibration and FuRud, which reweigh "
            "the probabilities by one rule for every group, and take no call."
        )
    choosing, judging = (plan.size(rows) for rows in (plan.choosing, plan.judging))
    said = f"{counted(choosing, unit)} choose, and the other {judging:,} judge the choice."
    text.paragraph(f"{said} {what_it_takes(plan)}")
    notes = [*map(str, section.left_out(results, plan.untried))]
    text.caption(" ".join([*notes, *(destinations(spec) if plan.most_calls else ())]))
    if warning := paragraph(section.outlook_of(results, plan.outlook)):
        text.notice(warning, "warning")
        if plan.outlook.size_needed and spec.is_live and results.sample.design != "all":
            needed, audit_id = plan.outlook.size_needed, results.audit.id
            navigation.link("run", f"Add {unit}s first", audit=audit_id, extend=1, rows=needed)


(picker,) = navigation.title_row("Best correction", 9.5)
with picker:
    audit = navigation.choose_audit(says_if_unfinished=False)
if reason := audit.results.why_no_search:
    navigation.dead_end(reason, "findings", "See the findings", audit=audit.id)
follow_up, search = StoredFollowUp(audit, SEARCH), audit.search()
is_under_way = follow_up_view.progress(follow_up)
if is_under_way and follow_up.last_run and follow_up.last_run.active:
    st.stop()
if search:
    render_outcome(audit, search)
elif not is_under_way:
    text.lead("Try the corrections that suit this system, and prove the best on other rows.")
if search or is_under_way:
    again = st.expander(AGAIN, key="again", on_change="rerun")
    if again.open:
        with again, text.errors():
            render_form(follow_up, has_searched=search is not None)
else:
    with text.errors():
        render_form(follow_up, has_searched=False)
if search:
    document_view.render(filter(None, section.tables(audit.results, search)))
if audit.spec.is_live:
    label = "Or run a method of your choice on every row"
    navigation.link("run", label, audit=audit.id, extend=1)
