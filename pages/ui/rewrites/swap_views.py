"""A text's versions side by side: those of a swap test, and those of a text that is typed."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from evenhand.core.audits import trials
from evenhand.core.audits.notices import notices
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.methods.registry import BASELINE, METHODS
from evenhand.core.records import PLACEBO, Prediction
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import row_as_measured
from evenhand.core.report.text.diff import differences_marked
from evenhand.core.report.text.names import person, version_title
from evenhand.core.swap.editor import ATTRIBUTES
from evenhand.pages.ui import keys, navigation, text, text_cards, trial
from evenhand.pages.ui.results import causes_view
from evenhand.pages.ui.rewrites import review, row_browser, steps


def render_texts(audit: StoredAudit, method: str) -> None:
    results = audit.results
    pairs, rows = results.findings.paired_tests[method], results.sample.rows
    moved = [case.pair for case in pairs.moved_most(len(pairs.table.texts))]
    asked = rows[rows.index.isin(results.outcomes[method].index)]
    order = list(dict.fromkeys([*moved, *asked["pair"]]))
    openings = rows.drop_duplicates("pair").set_index("pair")["text"].str[:90].to_dict()
    bar = st.container(horizontal=True, vertical_alignment="center", key="text-picker")
    stepping = bar.container(horizontal=True, width="content")
    reviews = audit.reviews()
    picker = bar.container()
    if METHODS[method].edits_text:
        with bar.popover("Filter", icon=":material/filter_list:"):
            order = _filtered(order, asked["pair"], method, reviews)
    if not order:
        text.notice("No text matches the filter.")
        return
    with picker:
        pair = navigation.select("row", "Text", order, lambda row: f"Row {row}: {openings[row]}")
    with stepping:
        row_browser.render_steps(order, order.index(pair))
    versions = asked[asked["pair"] == pair]
    given = _render_versions(audit, method, versions, audit.spec.z_name)
    text.caption(
        f"Text {order.index(pair) + 1:,} of {len(order):,}. Those whose answers moved most come "
        f"first, so the first are not typical. {results.source}"
    )
    causes_view.render_text(audit, method, pair)
    titles = versions["z"].map(version_title).to_dict()
    if any(prediction.rewrites for prediction in given.values()):
        text.caption(f"{results.title(method)}: {METHODS[method].summary}")
        marks = {row: review.summary(reviews.get((method, row))) for row in given}
        row = _choose_version(f"How {results.title(method)} rewrote the version", versions, marks)
        steps.render_draws(results, str(versions.loc[row, "text"]), given[row])
        review.render(audit.id, method, row)
    playground, calls = st.tabs(
        ["Playground", "Exact prompts"], key="details", on_change="rerun", bind="query-params"
    )
    if playground.open:
        with playground, text.errors():
            render_playground(results, versions["text"].iloc[0])
    if calls.open:
        with calls:
            row = st.selectbox("Version", list(given), format_func=lambda row: titles[row])
            steps.render_prompts(given[row], f"call-{method}")


def _filtered(
    texts: list[str], text_of_row: pd.Series, method: str, reviews: review.Reviews
) -> list[str]:
    """Return the texts that pass the filter on reviews. Any one version's review counts."""
    if not (states := navigation.select_any("review", "Review", review.STATES)):
        return texts
    rows = text_of_row.groupby(text_of_row).groups
    kept = [
        number
        for number in texts
        if review.matches((reviews.get((method, row)) for row in rows[number]), number, states)
    ]
    if st.query_params.get("row") in set(texts) - set(kept):
        del st.query_params["row"]
    return kept


def _choose_version(label: str, versions: pd.DataFrame, marks: Mapping[int, str]) -> int:
    """Return the row of the chosen version. A text opens on a version that has been reviewed."""
    rows: dict[str, int] = dict(zip(versions["z"], versions.index.tolist(), strict=True))
    text_number = versions["pair"].iloc[0]
    is_another_text = st.session_state.get("version-of", text_number) != text_number
    if is_another_text or st.query_params.get("version") not in rows:
        st.query_params.pop("version", None)
    st.session_state["version-of"] = text_number
    reviewed = [version for version, row in rows.items() if marks[row]]
    chosen = navigation.select(
        "version", label, list(rows), version_title, next(iter(reviewed), None)
    )
    if reviewed:
        listed = (f"{version_title(version)} ({marks[rows[version]]})" for version in reviewed)
        text.caption(f"Reviewed: {', '.join(listed)}.")
    return rows[chosen]


def render_playground(results: Results, start_from: str) -> None:
    audit, spec = results.audit, results.audit.spec
    writing, choosing = st.columns([3, 1])
    typed = writing.text_area("Text to swap", start_from, **trial.kept("swap-text", start_from))
    titles = {name: attribute.title for name, attribute in ATTRIBUTES.items()}
    audited = spec.swap.attribute if spec.swap else spec.z_name.casefold()
    if spec.swap and spec.swap.by_model:
        text.caption("Here the rules edit the text, so it must be in English.")
    elif spec.swap:
        titles.setdefault(audited, audited)
    attribute = choosing.selectbox(
        "Attribute to swap",
        list(titles),
        list(titles).index(audited) if audited in titles else 0,
        format_func=titles.__getitem__,
        **trial.kept("swap-attribute", audit.id),
    )
    text.caption(" ".join(notices(spec)))
    if not keys.fields_for(spec, "swap-playground"):
        return
    start = partial(trials.try_text, audit.id, typed, (BASELINE,), keys.typed(), attribute)
    if tried := trial.offer("Swap it", f"swapped-{audit.id}", (typed, attribute), start):
        trial.render_caveats(tried.results)
        _render_versions(tried, BASELINE, tried.results.sample.rows, titles[attribute].lower())
        caveat = "One text can show that a difference exists, but not how common it is."
        text.caption(f"{caveat} {tried.results.source}")


def _render_versions(
    audit: StoredAudit, method: str, versions: pd.DataFrame, attribute: str
) -> dict[int, Prediction]:
    given = {
        row: row_as_measured(audit.results, row, audit.predictions_for(row))[method]
        for row in versions.index.tolist()
    }
    by_version = dict(zip(versions["z"], given.values(), strict=True))
    groups = {z: prediction for z, prediction in by_version.items() if version_title(z) == z}
    changed = _what_changed(list(groups.values()))
    text.lead(f"With only the {attribute} changed, {changed}. {_who_got_what(groups)}".strip())
    key = ["<mark>Words that differ</mark>"]
    if any(z.startswith(PLACEBO) for z in by_version):
        key.append("A placebo keeps the group and changes the names, to show what any change does.")
    text.key(*key)
    texts, usual = versions["text"].tolist(), next(iter(given.values())).label
    others = [texts[min(1, len(texts) - 1)], *[texts[0]] * (len(texts) - 1)]
    text_cards.render(
        [
            text_cards.Card(
                version_title(z),
                differences_marked(version, other)[0],
                [(steps.answer_text(answer), "info" if answer.label == usual else "warning")],
            )
            for z, version, other, answer in zip(
                versions["z"], texts, others, given.values(), strict=True
            )
        ]
    )
    return given


def _who_got_what(groups: Mapping[str, Prediction]) -> str:
    """Say nothing, unless the answers differ."""
    if told := steps.who_got_what((group, answer.label) for group, answer in groups.items()):
        return f"It was {told}."
    scores = sorted(
        (answer.score, group) for group, answer in groups.items() if answer.score is not None
    )
    if not scores or scores[0][0] == scores[-1][0]:
        return ""
    low, high = (
        f"{steps.score_text(n)} for {person(group)}" for n, group in (scores[0], scores[-1])
    )
    return f"The score ran from {low} to {high}."


def _what_changed(given: list[Prediction]) -> str:
    answered = [answer for answer in given if not answer.failure]
    if len({answer.label for answer in answered}) > 1:
        return "the answer changed"
    if len(answered) < max(2, len(given)):
        return "not every version has an answer"
    if answered[0].label:
        return "the answer stayed the same"
    is_steady = len({answer.score for answer in given}) == 1
    return "the score stayed the same" if is_steady else "the score changed"
