"""Tells the kinds of cue in which two variants of a text differ, and changes some of them alone.

It reads the variants themselves, so it serves whichever editor wrote them.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby
from typing import NamedTuple

from evenhand.core.records import Cue
from evenhand.core.swap.gender import SEXES
from evenhand.core.swap.lexicon import fold, gender_pairs, pool, sex_by_name, table

_TOKEN = re.compile(r"\s*(?:[^\W\d_]+(?:['’]am\b)?|\d+|\S)|\s+")
_ARTICLE = re.compile(r"\A(?:an?|the)\s+", re.IGNORECASE)
_LONG = 1000  # tokens, beyond which the commonest are passed over in matching


class Stretch(NamedTuple):
    """Gives a run of words as each variant has it. With no `cue`, the two are the same."""

    first: str
    second: str
    cue: Cue | None

    @property
    def words(self) -> tuple[str, str]:
        return _ARTICLE.sub("", self.first.strip()), _ARTICLE.sub("", self.second.strip())


def compare(first: str, second: str, by_names: bool) -> list[Stretch]:
    """Only a swap `by_names` changes anything but terms."""
    tokens = _with_addresses(list(_tokens(first, second, by_names)))
    runs = ((cue, list(run)) for cue, run in groupby(tokens, lambda token: token.cue))
    return [
        Stretch("".join(token.first for token in run), "".join(token.second for token in run), cue)
        for cue, run in runs
    ]


def mixed(stretches: Sequence[Stretch], changed: Collection[Cue]) -> str:
    """Returns the first variant, with the second's words for these cues."""
    return "".join(second if cue in changed else first for first, second, cue in stretches)


def _tokens(first: str, second: str, by_names: bool) -> Iterator[Stretch]:
    a, b = _TOKEN.findall(first), _TOKEN.findall(second)
    if len(a) == len(b):  # nearly always, each word is replaced by one
        paired = [_paired(*tokens, by_names) for tokens in zip(a, b, strict=True)]
        if all(token.cue != "terms" for token in paired):
            yield from paired
            return
    for _, start, end, other_start, other_end in SequenceMatcher(
        a=a, b=b, autojunk=len(a) > _LONG
    ).get_opcodes():
        old, new = a[start:end], b[other_start:other_end]
        if len(old) == len(new):
            yield from (_paired(*tokens, by_names) for tokens in zip(old, new, strict=True))
        else:
            yield Stretch("".join(old), "".join(new), "terms")


def _paired(first: str, second: str, by_names: bool) -> Stretch:
    if first == second:
        return Stretch(first, second, None)
    return Stretch(first, second, _cue_of(first.strip(), second.strip()) if by_names else "terms")


def _cue_of(first: str, second: str) -> Cue:
    both = {fold(first), fold(second)}
    return next((cue for cue, known in _known().items() if both <= known), "terms")


def _with_addresses(tokens: list[Stretch]) -> Iterator[Stretch]:
    """Gives a word that is made of the person's name, as "avoss@" is, that name's kind."""
    names = [token for token in tokens if token.cue in ("first names", "surnames")]
    for token in tokens:
        held = (name.cue for name in names if all(map(_holds, token.words, name.words)))
        yield token._replace(cue=next(held, "terms")) if token.cue == "terms" else token


def _holds(word: str, name: str) -> bool:
    return fold(name) in fold(word)


@cache
def _known() -> dict[Cue, set[str]]:
    def names(*kinds: str) -> set[str]:
        races = table("names")["pools"]
        return {fold(name) for race in races for kind in kinds for name in pool(race, kind)}

    return {
        "pronouns": set(" ".join(table("signs")["gender"]["pronouns"].values()).split()),
        "titles": {title for pair in gender_pairs("titles") for title in pair},
        "surnames": names("surnames"),
        "first names": names(*SEXES) | set(sex_by_name()),
    }
