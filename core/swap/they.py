"""Turning he or she into they, with the verbs that must then agree."""

import re
from collections.abc import Iterator

from evenhand.core.swap import pronouns
from evenhand.core.swap.edits import Change, cased_like
from evenhand.core.swap.lexicon import words
from evenhand.core.swap.reading import Passage, is_function_word

# By a pronoun and its opposite, which together say what part it plays.
_THEY = {
    frozenset({"she", "he"}): "they",
    frozenset({"her", "him"}): "them",
    frozenset({"her", "his"}): "their",
    frozenset({"hers", "his"}): "theirs",
    frozenset({"herself", "himself"}): "themselves",
}
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}
_PLURAL |= {f"{one}n't": f"{many}n't" for one, many in _PLURAL.items()}
_NEW_SUBJECT = frozenset({".", "!", "?", ";", "\n", "", "who", "which", "that", "he", "she", "it"})
_ENDING = re.compile(r"(?<=ss|sh|ch|zz)es$|(?<=[xo])es$|(?<=focus)es$|(?<!s)s$")


def as_they(reading: Passage, at: int) -> Iterator[Change]:
    word = _THEY[frozenset({reading.lowered[at], pronouns.opposite(reading, at)})]
    yield _written(reading, at, word)
    if word != "they":
        return
    if reading.word(at - 1) in _PLURAL and _opens_a_question(reading, at - 1):
        yield _written(reading, at - 1, _PLURAL[reading.lowered[at - 1]])
        return
    verb = _past_adverbs(reading, at + 1)
    if reading.word(verb) == "'s":
        perfect = reading.word(_past_adverbs(reading, verb + 1))
        has = perfect in ("been", "had", "got") or (perfect.endswith("ed") and perfect != "married")
        yield Change(*reading.span(verb, verb), reading.tokens[verb][0] + ("ve" if has else "re"))
    elif reading.word(verb) in _PLURAL or not is_function_word(reading.word(verb)):
        yield from _agreeing(reading, verb)
    while reading.word(verb := verb + 1) not in _NEW_SUBJECT:  # "she lives here and has two cats"
        if reading.word(verb) in ("and", "but"):
            second = _past_adverbs(reading, verb + 1)
            if reading.word(second) in words("people", "own_verbs", "any_verbs"):
                yield from _agreeing(reading, second)


def _agreeing(reading: Passage, at: int) -> Iterator[Change]:
    verb = reading.word(at)
    plural = _PLURAL.get(verb) or _ENDING.sub("", re.sub(r"(?<=\w\w)ies$", "y", verb))
    if plural != verb:
        yield _written(reading, at, plural)


def _opens_a_question(reading: Passage, at: int) -> bool:
    before = reading.word(at - 1)
    return not before.isalpha() or before.startswith(("wh", "how"))


def _past_adverbs(reading: Passage, at: int) -> int:
    while reading.word(at) in words("english", "adverbs") or reading.word(at).endswith("ly"):
        at += 1
    return at


def _written(reading: Passage, at: int, word: str) -> Change:
    return Change(*reading.span(at, at), cased_like(reading.tokens[at], word))
