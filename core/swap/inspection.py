"""Notes what the controls need to know of a swap test's texts, before any is asked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.data.transcripts import without_marks
from evenhand.core.records import Sample, Sign, TextRead
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.leftover import FEWEST_TEXTS, telltales
from evenhand.core.swap.signs import may_show_race, phrases_of, plain_signs, signs_left, words_of

_MOST_TEXTS = 2000  # that telltale words are looked for in
_MOST_TELLTALES = 30


def inspected(
    sample: Sample, frame: pd.DataFrame, spec: AuditSpec, other_inputs: Sequence[str]
) -> Sample:
    """Fills in each text's stratum and signs, and the words that give its old group away."""
    assert spec.swap
    assert spec.z
    attribute, groups = "" if spec.swap.groups else spec.swap.attribute, spec.z.contexts
    written = frame[[spec.data.text, *other_inputs]].map(without_marks).to_numpy()
    rows = sample.rows[sample.rows["z"].isin(groups)]
    strata = dict(zip(rows["pair"], rows["s" if spec.s.columns else "label"], strict=True))
    left: dict[str, set[str]] = {}  # by text, its words that stand in every variant
    for variant, text, pair in rows[["text", "pair"]].itertuples():
        cells = written[int(pair) - 1]
        edited = dict(zip(other_inputs, cells[1:], strict=True)) | {**sample.cells.get(variant, {})}
        so_far = left[pair] if pair in left else words_of(cells)
        left[pair] = so_far & words_of([text, *edited.values()])

    added = {word.lower() for words in spec.swap.add_words.values() for word in words}

    def inspect(text: TextRead) -> TextRead:
        pair, cells = str(text.row), written[text.row - 1]
        is_known = text.group and not text.skipped
        plain = () if is_known else plain_signs(cells, attribute)
        # A bare "she" shows no race, so no bias by race can hide in a text that names no one.
        is_bare = attribute == "race" and text.skipped == "unswapped" and not text.group
        if is_bare and not may_show_race(cells):
            return text._replace(skipped="nobody")
        return text._replace(
            group=text.group or _shown_by(plain, groups),
            stratum=strata.get(pair, ""),
            signs=plain
            if text.skipped
            else signs_left(left.get(pair, set()), cells, attribute, added),
        )

    texts = tuple(map(inspect, sample.texts))
    known = [text for text in texts if text.group and str(text.row) in left][:_MOST_TEXTS]
    words = telltales(
        [left[str(text.row)] for text in known],
        [text.group or "" for text in known],
        [text.stratum for text in known],
    )
    clearest = tuple(Sign(word, group, "terms") for word, group in words[:_MOST_TELLTALES])
    variants = {str(pair): list(lines) for pair, lines in rows.groupby("pair")["text"]}
    broken = dict(_broken_words(known, list(written[:, 0]), variants, added))
    texts = tuple(text._replace(broken=broken.get(text.row, ())) for text in texts)
    return replace(sample, texts=texts, telltales=clearest)


def _broken_words(
    texts: Sequence[TextRead],
    written: Sequence[str],
    variants: Mapping[str, Sequence[str]],
    added: Collection[str],
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yields, by row, the words replaced in a phrase that other groups' texts use about as much."""
    phrases = {text.row: phrases_of([written[text.row - 1]]) for text in texts}
    sizes = Counter(text.group for text in texts)
    used = defaultdict[str | None, Counter[tuple[str, str]]](Counter)
    for text in texts:
        used[text.group].update(phrases[text.row])
    everywhere = sum(used.values(), Counter[tuple[str, str]]())

    def is_shared(phrase: tuple[str, str], group: str | None) -> bool:
        own = used[group][phrase]
        others = everywhere[phrase] - own
        is_as_common = 2 * others * sizes[group] >= own * (len(texts) - sizes[group])
        return others >= FEWEST_TEXTS and is_as_common

    for text in texts:
        words = {word.lower() for word, kind in text.replaced if kind != "pronouns"}
        words.difference_update(added)
        shared = {
            p for p in phrases[text.row] if words.intersection(p) and is_shared(p, text.group)
        }
        if shared:
            intact = shared.intersection(*(phrases_of([one]) for one in variants[str(text.row)]))
            yield text.row, tuple(sorted(words & set().union(*shared - intact)))


def _shown_by(signs: Sequence[Sign], groups: Sequence[str]) -> str | None:
    """Names the one group that every sign suits."""
    suited = [g for g in groups if all(sign.suits(g, groups) for sign in signs)]
    return suited[0] if len(suited) == 1 else None
