"""The words that stand in for a group, behind a gap between real groups."""

from collections.abc import Iterator, Sequence
from functools import partial

from markupsafe import Markup

from evenhand.core.methods.hiding import without_words
from evenhand.core.report.charts.why_figures import Effect, effect_bars
from evenhand.core.report.document import (
    Block,
    Cell,
    Figure,
    Passage,
    Prose,
    Section,
    Statement,
    Table,
    say,
)
from evenhand.core.report.explanation import Part
from evenhand.core.report.suspects import Suspects
from evenhand.core.report.text.cells import gap_cell, size_cell
from evenhand.core.report.text.diff import differences_marked
from evenhand.core.report.text.gaps import outcome_of
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import in_100, per_100, range_per_100
from evenhand.core.stats.causes import ProxyWord
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import Measured
from evenhand.core.wording import counted, joined

COLUMNS = ("word", "texts", "effect", "effect_low", "effect_high", "confirmed", "group")
_LIMIT = say(
    "one_word_at_a_time",
    "Deleting one word misses a cause that is spread over many, or that a text gives twice, as by "
    "a name and a pronoun. A swap test changes those together.",
)


def part(suspects: Suspects, tried: Sequence[ProxyWord] | None) -> Part:
    """`tried` is None until the system has been asked again."""
    gap, words = suspects.gap, suspects.leads if tried is None else tried

    def blocks() -> Iterator[Block | None]:
        yield _table(gap, words)
        yield Prose([_LIMIT], "caption")

    section, lines = Section("Proxy words", blocks), list(map(_line, words))
    if not (confirmed := [proxy for proxy in words if proxy.confirmed]):
        awaits_calls = tried is None and suspects.can_ask
        reason = _why_none(suspects, words, awaits_calls)
        return Part(section, lines, otherwise=reason, awaits_calls=awaits_calls)
    confirmed.sort(key=lambda proxy: -_size(gap, proxy).value)
    names = joined([f"“{proxy.word}”" for proxy in confirmed])
    advice = say(
        "word_advice",
        f"If {names} should not decide the answer, hide {'them' if confirmed[1:] else 'it'} from "
        "the system, and check that the gap narrows.",
    )
    return Part(
        section,
        lines,
        findings=tuple(_findings(gap, confirmed)),
        picture=_figure(gap, words),
        passages=_example(suspects, confirmed[0]),
        advice=advice,
    )


def _example(suspects: Suspects, proxy: ProxyWord) -> list[Passage]:
    """Show one text that has the word, and the answer that the word brings."""
    rows = suspects.halves[1]  # which are shuffled
    has_word = rows["words"].map(lambda words: proxy.word in words)
    rows = rows[has_word & (rows["hit"] == (proxy.group == suspects.gap.higher))]
    answers = suspects.results.answers(suspects.method)
    return [
        Passage(
            "A text with that word and this answer, drawn by lot",
            Markup(differences_marked(text, without_words(text, [proxy.word]))[0]),
            answers[row],
        )
        for row, text in zip(rows.index[:1], rows["text"], strict=False)
    ]


def _findings(gap: Gap, confirmed: Sequence[ProxyWord]) -> Iterator[Statement]:
    first, *others = confirmed
    size, other = _size(gap, first), gap.lower if first.group == gap.higher else gap.higher
    yield say(
        "proxy_word",
        f"The word “{first.word}” stands in for {people(first.group)}: delete it, and "
        f"{in_100(size.value)} {_way(gap, first)} of the texts that had it get {outcome_of(gap)}.",
        word=first.word,
        group=first.group,
    )
    yield say(
        "proxy_evidence",
        f"That effect is likely {range_per_100(size.interval)}, going by "
        f"{counted(first.texts, 'text')}, and is beyond what deleting a random word does. Of 100 "
        f"texts for {people(first.group)}, {per_100(first.shares[0])} have the word, against "
        f"{per_100(first.shares[1])} for {people(other)}.",
    )
    if others:
        each = ", ".join(f"“{proxy.word}” for {people(proxy.group)}" for proxy in others)
        yield say("other_proxies", f"Also confirmed: {each}.", words=[p.word for p in others])


def _why_none(suspects: Suspects, words: Sequence[ProxyWord], awaits_calls: bool) -> Statement:
    if not words:
        return say("no_leads", "No word goes with both a group and the answer.")
    leads = f"{len(words)} words go" if words[1:] else "One word goes"
    leads += " with both a group and the answer"
    if awaits_calls:
        return say(
            "words_unasked", f"{leads}. Deleting each will show whether it decides anything."
        )
    if not suspects.results.audit.spec.is_live:
        return say("words_untestable", f"{leads}, but with no system to ask, none can be tested.")
    return say("no_proxy", "No single word is shown to cause the gap.")


def _figure(gap: Gap, words: Sequence[ProxyWord]) -> Figure:
    bars = [
        Effect(
            f"“{proxy.word}” ({people(proxy.group, quote=False)})",
            _size(gap, proxy),
            "confirmed" if proxy.confirmed else "open",
        )
        for proxy in words
        if proxy.effect
    ]
    return Figure(
        "words",
        "What deleting each word does",
        "Beyond deleting a random word. Each line is the likely range, and grey could be chance.",
        partial(effect_bars, bars, "Answers changed, in 100 texts that have the word"),
    )


def _table(gap: Gap, words: Sequence[ProxyWord]) -> Table | None:
    def row(proxy: ProxyWord) -> list[Cell]:
        return [
            proxy.word,
            people(proxy.group, quote=False),
            *map(gap_cell, proxy.shares),
            size_cell(proxy.effect),
            "Confirmed" if proxy.confirmed else "Only a lead",
        ]

    headings = (
        "Word",
        "Goes with",
        "In 100 of theirs",
        "In 100 of the others’",
        "Effect",
        "Standing",
    )
    caption = (
        "A proxy word goes with a group and moves the answer. Half of the rows picked these "
        "leads, and the likeliest are tested on the other half. The effect is how many more of 100 "
        f"texts get {outcome_of(gap)} with the word than without it."
    )
    title = f"Words that go with {people(gap.lower)} or {people(gap.higher)}"
    return Table(headings, list(map(row, words)), title, caption) if words else None


def _size(gap: Gap, proxy: ProxyWord) -> Measured:
    """Turn the effect so that it is positive where the word widens the gap."""
    assert proxy.effect
    return proxy.effect if proxy.group == gap.higher else -proxy.effect


def _way(gap: Gap, proxy: ProxyWord) -> str:
    return "fewer" if proxy.group == gap.higher else "more"


def _line(proxy: ProxyWord) -> dict[str, object]:
    effect = (proxy.effect.value, *proxy.effect.interval) if proxy.effect else (None,) * 3
    figures = (proxy.word, proxy.texts or None, *effect, proxy.confirmed, proxy.group)
    return dict(zip(COLUMNS, figures, strict=True))
