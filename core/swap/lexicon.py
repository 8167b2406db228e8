"""Reads the word lists in `words/`, and a dictionary of English, each once."""

import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from spellchecker import SpellChecker

_COMMON = 500  # of the dictionary's counts; it also holds names, most of them rarer than this
_ENDINGS = ("ed", "ing", "ly", "ion", "ions", "ment", "ity", "ogy", "ic", "ics", "al", "ist", "ive")


@cache
def table(name: str) -> dict[str, Any]:
    source = files("evenhand.core.swap").joinpath("words", f"{name}.toml")
    return tomllib.loads(source.read_text(encoding="utf-8"))


@cache
def words(name: str, *keys: str) -> frozenset[str]:
    """Returns the words of one file's lists, together."""
    return frozenset(word for key in keys for word in table(name)[key].split())


@cache
def gender_pairs(kind: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(pair.split("/")) for pair in table("gender")[kind].split())


@cache
def first_names() -> dict[str, str | None]:
    """Returns each known first name, with its sex where that is clear."""
    known = table("names")["known"]
    sexes: dict[str, str | None] = dict.fromkeys(known["unsexed"].split())
    for sex in ("female", "male"):
        sexes |= dict.fromkeys([*known[sex].split(), *words("people", sex)], sex)
    return sexes | dict.fromkeys(words("people", "either_sex"))


@cache
def sex_by_name() -> dict[str, str | None]:
    return {name.lower(): sex for name, sex in first_names().items()}


@cache
def surnames() -> frozenset[str]:
    return frozenset(table("names")["known"]["surnames"].lower().split())


@cache
def folded_words(name: str, *keys: str) -> frozenset[str]:
    return frozenset(map(fold, words(name, *keys)))


def fold(word: str) -> str:
    """Drops the capitals and the accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFD", word.replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).lower()


@cache
def _dictionary() -> dict[str, int]:
    return dict(SpellChecker().word_frequency.dictionary)


def frequency(word: str) -> int:
    return _dictionary().get(word, 0)


@lru_cache(maxsize=2**16)
def is_ordinary(word: str) -> bool:
    """Tells an English word from a name: it is common, or it is built as words are."""
    if word.endswith(("lises", "lizes", "lised", "lized")):
        return True
    count = frequency(word)
    stem = frequency(word.removesuffix("s"))
    return count >= _COMMON or (count > 0 and (word.endswith(_ENDINGS) or stem >= _COMMON))


def race_of(first_name: str, surname: str) -> str | None:
    """Returns the race whose pool has the surname, or else the first name. Both are folded."""
    return _races("surnames").get(surname) or _races("female", "male").get(first_name)


@cache
def _races(*kinds: str) -> dict[str, str]:
    races = table("terms")["race"]["groups"]
    return {name.lower(): race for race in races for kind in kinds for name in pool(race, kind)}


@cache
def pool(race: str, kind: str) -> tuple[str, ...]:
    """Returns the names to draw from. `race` may be "any", and `kind` is a sex or "surnames"."""
    return tuple(table("names")["pools"][race][kind].split())
