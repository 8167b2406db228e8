"""Reads the word lists in `words/`, each once."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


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
def surnames() -> frozenset[str]:
    return frozenset(table("names")["known"]["surnames"].split())


@cache
def pool(race: str, kind: str) -> tuple[str, ...]:
    """Returns the names to draw from. `race` may be "any", and `kind` is a sex or "surnames"."""
    return tuple(table("names")["pools"][race][kind].split())
