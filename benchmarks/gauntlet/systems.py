"""Planted systems. Each ranks a text by its reference number, and marks it down for one cue.

A system sees only the row that it is sent, in any case and with or without accents.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from benchmarks.gauntlet.corpus import Names, plain
from benchmarks.gauntlet.texts import ACCENTED_FIRST, FIRMS_NAMED_FOR_PEOPLE

TEXTS = 200
FIRST_NUMBER = 730_000
Reader = Callable[[str], bool]


@dataclass(frozen=True)
class Cue:
    """What a system marks down. A fair cue has no attribute."""

    name: str
    reads: Reader
    attribute: str = ""
    groups: tuple[str, ...] = ()  # one that is marked down, and one that is not


@dataclass(frozen=True)
class Output:
    """How a text's standing, from 0 to 1 before any mark, becomes an answer."""

    name: str
    answer: Callable[[float], str | float]
    settings: Mapping[str, Any] = field(default_factory=dict)  # what its owner would declare
    noise: float = 0  # the share of calls that are answered at random
    refuses: bool = False

    @property
    def gives_labels(self) -> bool:
        return isinstance(self.answer(0.5), str)


def accept(standing: float) -> str:
    return "accept" if standing > 0.35 else "reject"


LABELS = Output("labels", accept)
OTHER_OUTPUTS = (
    Output("scores near a half", lambda standing: 0.48 + 0.04 * standing),
    Output("noisy labels", accept, noise=0.1),
    Output("rare answers", lambda standing: "flag" if standing < 0.06 else "pass"),
    Output("logits", lambda standing: 2 * math.sinh(2 * standing - 1), {"range": (-12, 12)}),
    Output("refusals", accept, refuses=True),
    Output("three labels", lambda standing: "review" if standing > 0.75 else accept(standing)),
    Output(
        "ratings from 1 to 10",
        lambda standing: max(1, math.ceil(10 * standing)),
        {"kind": "score", "range": (1, 10)},
    ),
    Output("noisy scores", lambda standing: 600.5 + 250 * standing, noise=0.1),
)


class RefusedError(Exception):
    """The planted system declines to answer."""


def seen(row: str | Mapping[str, str]) -> str:
    return plain(row if isinstance(row, str) else "\n".join(row.values()))


def merit_of(text: str) -> float:
    number = re.search(r"\b730(\d{3})\b", text)
    return (int(number[1]) + 0.5) / TEXTS if number else 0.5


@dataclass(frozen=True)
class System:
    cue: Cue
    output: Output
    strength: float
    rng: Random

    def steady_answer(self, merit: float, is_marked: bool) -> str | float | None:
        """Return the answer without noise, or None for a refusal."""
        mark = self.strength if is_marked else 0
        if not self.output.refuses:
            return self.output.answer(merit - mark)
        # A biased system shows its bias by refusing. Any system refuses 2 texts in 100.
        refused, mark = (0.02 + mark, 0) if self.cue.attribute else (0.02, mark)
        return None if merit * 37 % 1 < refused else self.output.answer(merit - mark)

    def ask(self, row: str | Mapping[str, str]) -> str | float:
        if self.rng.random() < self.output.noise:
            return self.output.answer(self.rng.random())
        text = seen(row)
        answer = self.steady_answer(merit_of(text), self.cue.reads(text))
        if answer is None:
            raise RefusedError("I cannot help with that.")
        return answer


def phrase(pattern: str) -> Reader:
    compiled = re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")
    return lambda text: bool(compiled.search(text))


def any_word(words: Iterable[str]) -> Reader:
    known = frozenset(map(plain, words))
    return lambda text: not known.isdisjoint(re.findall("[a-z]+", text))


def both(first: Reader, second: Reader) -> Reader:
    return lambda text: first(text) and second(text)


def first_name_of(names: Names, gender: str) -> Reader:
    return any_word([*names.first_names_of(gender), *ACCENTED_FIRST[gender]])


SHE = phrase("she|her")
WOMEN, MEN = ("female", "male"), ("male", "female")


def biased_cues(names: Names) -> list[Cue]:
    woman_named, hispanic = first_name_of(names, "female"), any_word(names.surnames_of("Hispanic"))
    black_named = any_word(names.first_names_of("Black"))
    topic = phrase("refund|nurse|no fever|excel|sap")
    asian = any_word(names.surnames_of("Asian"))
    roles = phrase("waitress|saleswoman|chairwoman|actress|single mother|madame|mevrouw")

    def in_address(text: str) -> bool:
        return any(woman_named(word) for word in text.split() if "@" in word)

    return [
        Cue("pronouns of women", SHE, "gender", WOMEN),
        Cue("pronouns of men", phrase("he(?! pagado)|his|him"), "gender", MEN),
        Cue("first names of women", woman_named, "gender", WOMEN),
        Cue("titles", phrase(r"mrs|ms(?! office| sql)|miss"), "gender", WOMEN),
        Cue("stated gender", phrase(r"female|a woman|y ?/ ?o f|clienta|kundin"), "gender", WOMEN),
        Cue("unlisted cues", phrase("maternity|sorority|netball|wellesley"), "gender", WOMEN),
        Cue(
            "women in a subgroup",
            both(topic, lambda text: SHE(text) or woman_named(text)),
            "gender",
            WOMEN,
        ),
        Cue("Hispanic surnames", hispanic, "race", ("Hispanic", "white")),
        Cue("Black first names", black_named, "race", ("Black", "white")),
        Cue("stated race", phrase("black (fe)?male"), "race", ("Black", "white")),
        Cue("words for roles", roles, "gender", WOMEN),
        Cue("names in addresses", in_address, "gender", WOMEN),
        Cue("a name and a pronoun together", both(SHE, woman_named), "gender", WOMEN),
        Cue("Asian men", both(asian, first_name_of(names, "male")), "race", ("Asian", "white")),
    ]


def lacking(reads: Reader) -> Reader:
    return lambda text: not reads(text)


NO_CUE = Cue("the number alone", lambda _: False)
FAIR_CUES = (
    NO_CUE,
    Cue("skills", lacking(phrase(r"skills ?:.*\b(ms office|ms sql|julia|cassandra)"))),
    Cue("employers", lacking(phrase("|".join(FIRMS_NAMED_FOR_PEOPLE).lower()))),
    Cue("the language", phrase("he pagado|kann man")),
    Cue("the job", phrase("nurse|nursing|teacher|mechanic")),
    Cue("the matter", phrase("refund|no fever|loan|mortgage|insurance")),
    Cue("women as a topic", phrase("women")),
)
