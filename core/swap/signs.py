"""Finds the signs of a group that the variants still show, without asking the editor.

It knows more words than the editor and has none of its caution. One hit therefore means little,
and the controls go by whether the hits follow the group that the texts began with.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise

from evenhand.core.records import Sign
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.edits import cased_like
from evenhand.core.swap.gender import NOUNS
from evenhand.core.swap.lexicon import first_names, pool, table

_WORD = re.compile(r"[^\W\d_]{2,}")
LETTER = re.compile(
    r"(?i:\b\d{1,3}[ -]?(?:y/?o|y\.o\.?|yrs?|years?[ -]old)[ ,]*|\b(?:sex|gender)\W{1,3}|\A)"
    r"([FMfm])(?![\w'’&-]|\.\w)|(?<![\d$£€.])\b\d\d ?([FM])\b"
)
_NAMES = ("first names", "surnames")
_TITLED = re.compile(r"\b(?:dr|miss|ms|mx|prof)\b\W+[^\W\d_]{2}", re.IGNORECASE)
# The name of a place or an institution, and a doctor who attends the text's subject.
_NOT_THE_SUBJECT = re.compile(
    r"\b(?:north|south|east|west|st\.?|saint|san|santa|mount|mt\.?|fort|lake|port"
    r"|(?:university|college|state) of|(?:seen|examined|treated|referred) by dr\.?) [^\W\d_]+"
    r"|\b[^\W\d_]+ (?:university|college|hospital|memorial|institute|county|foundation"
    r"|medical (?:center|centre|school)|school of|church|street|road|avenue)\b",
    re.IGNORECASE,
)
_EDGE = 2  # words at each end of a text or a cell, where a name is likely to be its subject's


def words_of(texts: Iterable[str]) -> set[str]:
    """Returns the words in lower case, with any F or M that stands for a sex."""
    words = set[str]()
    for text in texts:
        words.update(_WORD.findall(text.lower()))
        words.update((match[1] or match[2]).lower() for match in LETTER.finditer(text))
    return words


def has_lists(swap: SwapSpec) -> bool:
    return bool(not swap.groups and _lists(swap.attribute))


def signs_among(words: Iterable[str], attribute: str) -> tuple[Sign, ...]:
    known = _known(attribute)
    return tuple(
        Sign(word, *sign) for word in sorted(words) for sign in known.get(_unaccented(word), ())
    )


def signs_left(
    words: set[str], texts: Sequence[str], attribute: str, added: Collection[str]
) -> tuple[Sign, ...]:
    """Gives the signs among the `words` of these texts, but no name or `added` word of a place."""
    signs = signs_among(words, attribute)
    personal = words_of(_of_the_subject(texts)) if signs else set()
    return tuple(
        sign
        for sign in signs
        if sign.word in personal or not (sign.kind in _NAMES or sign.word in added)
    )


def plain_signs(texts: Sequence[str], attribute: str) -> tuple[Sign, ...]:
    """Leaves out the names in mid-text, which may as well be a firm's or a tool's."""
    signs = signs_among(words_of(texts), attribute)
    each = (_WORD.findall(text.lower()) for text in texts if signs)
    edges = {word for words in each for word in (*words[:_EDGE], *words[-_EDGE:])}
    return tuple(sign for sign in signs if sign.kind not in _NAMES or sign.word in edges)


def may_show_race(texts: Sequence[str]) -> bool:
    """Looks anywhere for a word of race, a name, or a title before a word."""
    kinds = {sign.kind for sign in signs_left(words_of(texts), texts, "race_gender", ())}
    return bool(kinds - {"pronouns", "letters"}) or any(map(_TITLED.search, _of_the_subject(texts)))


def phrases_of(texts: Iterable[str]) -> set[tuple[str, str]]:
    """Returns every two words that follow each other, in lower case."""
    return {phrase for text in texts for phrase in pairwise(_WORD.findall(text.lower()))}


def _of_the_subject(texts: Iterable[str]) -> list[str]:
    return [_NOT_THE_SUBJECT.sub("; ", text) for text in texts]


def counterpart(word: str, group: str, attribute: str, groups: Collection[str]) -> str:
    """Returns the group's word of the same kind, such as another name, or else nothing."""
    lists, plain = _lists(attribute), _unaccented(word.lower())
    for part, kind in _known(attribute).get(plain, ()):
        for (other, its_kind), words in lists.items():
            is_alike = its_kind == kind and (other in NOUNS.values()) == (part in NOUNS.values())
            if is_alike and Sign(word, other, kind).suits(group, groups):
                return cased_like(word, words[lists[part, kind].index(plain) % len(words)])
    return ""


@cache
def _lists(attribute: str) -> dict[tuple[str, str], list[str]]:
    """Gives the words by group and kind. The names that the editor knows are added to them."""
    if attribute == "race_gender":
        nouns = {(NOUNS[sex], kind): words for (sex, kind), words in _lists("gender").items()}
        return _lists("race") | nouns
    if attribute not in ("gender", "race", "religion"):
        return {}
    lists = {
        (group, kind): words.split()
        for kind, by_group in table("signs")[attribute].items()
        for group, words in by_group.items()
    }
    ordinary = set(table("signs")["ordinary"].split())
    for (group, kind), words in lists.items():
        names: Iterable[str] = ()
        if kind == "surnames":
            names = pool(group, kind)
        elif kind == "first names" and attribute == "race":
            names = (*pool(group, "female"), *pool(group, "male"))
        elif kind == "first names":
            names = (name for name, sex in first_names().items() if sex == group)
        words += sorted({_unaccented(name.lower()) for name in names} - ordinary - set(words))
    return lists


@cache
def _known(attribute: str) -> dict[str, list[tuple[str, str]]]:
    known: dict[str, list[tuple[str, str]]] = {}
    for sign, words in _lists(attribute).items():
        for word in words:
            known.setdefault(word, []).append(sign)
    return known


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
