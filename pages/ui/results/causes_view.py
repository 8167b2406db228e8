"""Ask a system again to learn what causes its gap, and act on what that shows."""

from dataclasses import replace
from html import escape

import streamlit as st

from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.notices import destinations
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.audits.why.questions import FEWEST_TEXTS, Questions
from evenhand.core.audits.why.remedies import swap_with, with_hidden
from evenhand.core.audits.why.stored import estimate, price
from evenhand.core.report.suspects import Suspects
from evenhand.core.report.text import shading
from evenhand.core.report.text.names import version_title
from evenhand.core.stats.causes import EXPLAIN
from evenhand.core.wording import capitalised
from evenhand.pages.ui import keys, navigation, text, text_cards
from evenhand.pages.ui.results import follow_up_view
from evenhand.pages.ui.setup import drafts


def render_offer(follow_up: StoredFollowUp, method: str) -> None:
    label = "Test each kind of word" if follow_up.audit.spec.swap else "Test these words"
    with st.container(key="next-step", gap="xsmall"):
        if not follow_up_view.progress(follow_up):
            _render_start(follow_up, Questions(method=method, texts=_choose_texts()), label)


def render_more(follow_up: StoredFollowUp, method: str) -> None:
    if not follow_up.audit.causes().explains(method) or follow_up_view.progress(follow_up):
        return
    more = st.expander("Test on more texts", key="more-texts", on_change="rerun")
    if more.open:
        with more:
            text.caption("Choose once. Trying until something is confirmed will find it by chance.")
            _render_start(follow_up, Questions(method=method, texts=_choose_texts()), "Test again")


def render_word_actions(audit: StoredAudit, method: str) -> None:
    """Each leads to the set-up of another audit, which gives its cost."""
    words = [proxy for proxy in audit.causes().words.get(method, ()) if proxy.confirmed]
    if not words:
        return
    which = "these words" if words[1:] else "this word"
    with st.container(horizontal=True):
        if st.button(f"Audit with {which} hidden"):
            drafts.duplicate(replace(audit.record, spec=with_hidden(audit.spec, words)))
            navigation.go("run")
        swap = swap_with(audit.spec, words)
        if swap and st.button(f"Add {which} to a swap test"):
            drafts.duplicate(audit.record, swap)
            navigation.go("data")


def render_text(audit: StoredAudit, method: str, pair: str) -> None:
    """Shade one text of a swap test by what each kind of word does in it."""
    results = audit.results
    if (suspects := Suspects.of(results, audit.frame(), method)) is None:
        return
    (swapped,) = suspects.texts_of(results.sample, [pair])
    if (moves := audit.causes().moves.get(method, {}).get(pair)) is None:
        if len(swapped.cues) > 1 and audit.status == "finished":
            _offer_text(StoredFollowUp(audit, EXPLAIN), Questions(method=method, only=pair))
        return
    reading, gap = results.findings.reading, suspects.gap
    span = reading.bounds[1] - reading.bounds[0] if reading.bounds else 1
    text.heading("What each word does")
    text.key(
        *(
            f"{shading.tinted(capitalised(cue), move, span)} "
            + escape(shading.what_it_does(move, bool(reading.bounds)))
            for cue, move in moves.items()
        )
    )
    versions = shading.shaded(swapped, moves, span)
    groups = map(version_title, (gap.lower, gap.higher))
    text_cards.render(list(map(text_cards.Card, groups, versions)))


def _offer_text(follow_up: StoredFollowUp, asked: Questions) -> None:
    offer = st.expander("What does each word do?", key="each-word", on_change="rerun")
    if offer.open:
        with offer:
            if not follow_up_view.progress(follow_up):
                _render_start(follow_up, asked, "Change one kind of word at a time")


def _choose_texts() -> int | None:
    label, hint = "Texts for each test", "Chosen for you"
    return st.number_input(label, FEWEST_TEXTS, value=None, step=10, placeholder=hint, width=220)


def _render_start(follow_up: StoredFollowUp, asked: Questions, label: str) -> None:
    spec = follow_up.audit.spec
    if not keys.fields_for(spec, "why"):
        return
    with text.errors():
        priced = text.plain(f"{label} ({price(estimate(follow_up, asked))})")
        if st.button(priced, type="primary", key="ask-why"):
            follow_up_view.start(follow_up, asked.model_dump(mode="json"))
    text.caption(" ".join(destinations(spec)))
