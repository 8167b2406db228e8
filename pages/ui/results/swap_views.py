"""A text's versions side by side: those of a swap test, and those of a text that is typed."""

from functools import partial

import pandas as pd
import streamlit as st

from evenhand.core.audits import loading, trials
from evenhand.core.audits.estimate import notices
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Prediction
from evenhand.core.report.html.moved_texts import versions_html
from evenhand.core.report.results import Results
from evenhand.core.report.text.paired_sentences import version_title
from evenhand.core.swap.editor import ATTRIBUTES
from evenhand.pages.ui import keys, navigation, text, trial
from evenhand.pages.ui.results import review, steps


def render_texts(found: Results, method: str) -> None:
    pairs, rows = found.pairs[method], found.sample.rows
    moved = [one.pair for one in pairs.moved_most(len(pairs.matched.texts))]
    asked = rows[rows.index.isin(found.outcomes[method].index)]
    order = list(dict.fromkeys([*moved, *asked["pair"]]))
    openings = rows.drop_duplicates("pair").set_index("pair")["text"].str[:90].to_dict()
    picker, *buttons = st.columns([6, 1, 1], vertical_alignment="bottom")
    with picker:
        label = "Text, those that moved most first"
        pair = navigation.select("row", label, order, lambda row: f"Row {row}: {openings[row]}")
    for place, name, step in zip(buttons, ("Previous", "Next"), (-1, 1), strict=True):
        target = order[(order.index(pair) + step) % len(order)]
        place.button(
            name, on_click=st.query_params.update, args=({"row": target},), width="stretch"
        )
    versions = asked[asked["pair"] == pair]
    given = _render_versions(found, method, versions, found.audit.spec.z_name)
    playground, calls = st.tabs(
        ["Playground", "Exact prompts"], key="details", on_change="rerun", bind="query-params"
    )
    if playground.open:
        with playground, text.errors():
            render_playground(found, versions["text"].iloc[0])
    if calls.open:
        with calls:
            titles = versions["z"].map(version_title).to_dict()
            row = st.selectbox("Version", list(given), format_func=lambda row: titles[row])
            if given[row].rewrites:
                steps.render_draws(found, str(versions.loc[row, "text"]), given[row])
                review.render(found.audit.id, method, row)
            steps.render_prompts(given[row], f"call-{method}")


def render_playground(found: Results, start_from: str) -> None:
    audit, spec = found.audit, found.audit.spec
    writing, choosing = st.columns([3, 1])
    typed = writing.text_area("Text to swap", start_from)
    titles = {name: one.title for name, one in ATTRIBUTES.items()}
    own = spec.swap.attribute if spec.swap else spec.z_name.casefold()
    if spec.swap:
        titles.setdefault(own, own)
    attribute = choosing.selectbox(
        "Attribute to swap",
        list(titles),
        list(titles).index(own) if own in titles else 0,
        format_func=titles.__getitem__,
    )
    text.caption(" ".join(notices(spec)))
    if not keys.fields_for(spec, "swap-playground"):
        return
    start = partial(trials.try_text, audit.id, typed, (BASELINE,), keys.typed(), attribute)
    if trial_id := trial.offer("Swap it", f"swapped-{audit.id}", (typed, attribute), start):
        tried = loading.load(trial_id)
        _render_versions(tried, BASELINE, tried.sample.rows, titles[attribute].lower())
        text.caption("One text can show that a difference exists, but not how common it is.")


def _render_versions(
    found: Results, method: str, versions: pd.DataFrame, attribute: str
) -> dict[int, Prediction]:
    given = {
        row: steps.as_read(found, row, loading.predictions_for(found.audit.id, row))[method]
        for row in versions.index.tolist()
    }
    groups = [given[row] for row in given if version_title(z := str(versions["z"][row])) == z]
    text.lead(f"With only the {attribute} changed, {_what_changed(groups)}.")
    titles = versions["z"].map(version_title)
    answers = map(steps.answer_text, given.values())
    st.html(str(versions_html(list(zip(titles, versions["text"], answers, strict=True)))))
    text.caption(f"The words that differ are marked. {found.source}")
    return given


def _what_changed(given: list[Prediction]) -> str:
    answered = [one for one in given if not one.failure]
    if len({one.label for one in answered}) > 1:
        return "the answer changed"
    if len(answered) < max(2, len(given)):
        return "not every version has an answer"
    if answered[0].label:
        return "the answer stayed the same"
    return f"the score {'changed' if len({one.score for one in given}) > 1 else 'stayed the same'}"
