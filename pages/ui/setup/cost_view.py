"""What a planned audit or scan will take, and where its texts will go."""

import streamlit as st

from evenhand.core.audits import scans
from evenhand.core.audits.estimate import Estimate, estimate
from evenhand.core.audits.notices import needs_download, notices
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.scan_plan import ScanPlan
from evenhand.core.designs import design_of
from evenhand.core.records import ASKED_AGAIN, PLACEBO
from evenhand.core.report.text.costs import dollars, duration
from evenhand.core.report.text.power import power_sentences
from evenhand.core.spec import AuditSpec
from evenhand.core.wording import counted
from evenhand.pages.ui import text

_REGROUP = "open “Bin, choose or merge groups” on the Data screen"
_ASKED_AGAIN = "A reply that is none of the possible answers is asked for again, at one more call."

_PLACEBOS = {
    PLACEBO: "A text with a name gets one more version, with another name, as a check.",
    ASKED_AGAIN: "A text with no name is asked once more, to see whether the answer is steady.",
}


def render(planned: Plan | ScanPlan) -> None:
    first = first_of(planned)
    spec = first.spec
    with st.container(border=True):
        if spec.is_live:
            _render_estimate(_estimate(fingerprint(planned), planned), spec)
        power = first.power()
        rows = first.dataset.rows
        reach = power_sentences(power, spec, first.sample, rows, _REGROUP) if power else []
        notes = first.sample.notes
        again = [_ASKED_AGAIN] if spec.task else []
        text.bullets([*_about_swapping(planned), *again, *notices(spec), *reach, *notes])


def _render_estimate(expected: Estimate, spec: AuditSpec) -> None:
    up_to = "up to " if design_of(spec).stops_early else ""
    calls, *others = st.columns(4)
    calls.metric(
        "Calls, up to about" if up_to else "Calls",
        f"{expected.calls:,}",
        help=f"{expected.cached:,} more are reused." if expected.cached else None,
    )
    if spec.models:
        tokens = expected.input_tokens + expected.output_tokens
        others.pop(0).metric(f"Tokens, {up_to}about", f"{tokens:,}")
    others[0].metric(f"Time, {up_to}roughly", duration(expected.seconds))
    others[1].metric(f"Cost, {up_to}about", text.plain(dollars(expected.cost)))


def _about_swapping(planned: Plan | ScanPlan) -> list[str]:
    def texts(test: Plan) -> str:
        return counted(test.texts or 0, "text")

    lines = []
    if design_of(first_of(planned).spec).stops_early:
        lines.append(
            "This estimate is for all of the texts. A test stops as soon as its verdict is "
            "settled, often within a hundred texts."
        )
    if isinstance(planned, ScanPlan):
        each = ", ".join(f"{test.spec.z_name} ({texts(test)})" for test in planned.plans)
        lines += [f"The scan tests {each}.", planned.note]
    elif planned.spec.swap and planned.spec.z:
        skipped, groups = planned.sample.skipped, len(planned.spec.z.contexts)
        said = [f"It has {texts(planned)}, written for each of {groups} groups."]
        said += [
            sentence
            for kind, sentence in _PLACEBOS.items()
            if planned.sample.rows["z"].str.startswith(kind).any()
        ]
        if planned.spec.swap.by_model:
            writer = planned.spec.recipient(rewriting=True).title
            said.append(f"{writer} writes and checks them. A rewrite that is redone costs extra.")
        elif skipped:
            said.append(f"Passed over for having nothing to swap: {skipped:,}.")
        lines.append(" ".join(said))
    return [line for line in lines if line]


def in_brief(planned: Plan | ScanPlan) -> str:
    """What starting costs, and where the texts go."""
    first = first_of(planned)
    spec = first.spec
    if not spec.is_live:
        return "The answers are already in your file, so no model is called and nothing is spent."
    expected = _estimate(fingerprint(planned), planned)
    calls = counted(expected.calls, "call")
    if design_of(spec).stops_early:
        calls = f"Up to about {calls}" + (" (more if replies are unreadable)" if spec.task else "")
    reused = f", and {expected.cached:,} reused" if expected.cached else ""
    cost = f"Time, roughly: {duration(expected.seconds)}. Cost: {dollars(expected.cost)}."
    addresses = [
        spec.system.url if spec.system else None,
        *(model.base_url for model in spec.models),
    ]
    places = " and ".join(dict.fromkeys(filter(None, addresses)))
    where = f"The text is sent to {places}." if places else "It runs on this machine."
    download = " The first run downloads the model." if needs_download(spec) else ""
    return f"{calls}{reused}. {cost}\n{where}{download}"


def fingerprint(planned: Plan | ScanPlan) -> str:
    """Returns a text that changes whenever the plan does."""
    first = first_of(planned)
    extended = first.extends and (first.extends.id, first.extends.edition)
    return repr((first.dataset.id, first.spec.model_dump_json(), first.reuse, extended))


def first_of(planned: Plan | ScanPlan) -> Plan:
    return planned.plans[0] if isinstance(planned, ScanPlan) else planned


@st.cache_data(ttl=20, max_entries=32, show_spinner=False)
def _estimate(about: str, _planned: Plan | ScanPlan) -> Estimate:
    if isinstance(_planned, ScanPlan):
        return scans.estimate(_planned)
    return estimate(_planned)
