"""Reads what a name does: the verb after it, and whether only a person does such things."""

from enum import IntEnum

from evenhand.core.swap.lexicon import folded_words, frequency, words
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word, is_verb

_BEFORE_A_CLAUSE = frozenset({",", "and", "but", "when", "where", "while", "that", "because", "so"})
_LONGEST_ASIDE = 20  # tokens


class Verb(IntEnum):
    NONE = 0
    ANY = 1
    PERSONAL = 2  # it says what only people do


def verb_after(passage: Passage, start: int, end: int) -> Verb:
    """Judges what follows the name between two tokens. Owning something counts as a verb."""
    mark, following = passage.word(end), passage.word(end + 1)
    if mark == "'s":
        return Verb.ANY if opens_clause(passage, start) and following not in ".-" else Verb.NONE
    is_aged = mark == "," == passage.word(end + 2) and following.isdigit() and len(following) == 2
    if (
        is_aged
        or (mark, following) == (",", "who")
        or (
            mark in ("and", "with")
            and following in ("his", "her")
            and passage.opens_sentence(start)
        )
    ):
        return Verb.PERSONAL
    at = _past_aside(passage, end) if mark in (",", "(") or is_degree(passage, end) else end
    at += passage.is_adverb(at) + (passage.is_adverb(at) and passage.is_adverb(at + 1))
    if passage.is_cased and passage.token(at).istitle():
        return Verb.NONE
    at += 2 * (passage.word(at) in ("co", "re") and passage.hyphen_at(at + 1))
    verb, second = passage.word(at), at + 1 + passage.is_adverb(at + 1)
    at_heart = passage.word(second) if verb in ("has", "had", "was", "is") else verb
    if at_heart in words("people", "own_verbs") or is_a_person(passage, at):
        return Verb.PERSONAL
    is_inflected = verb.endswith("ed") or (verb.endswith("s") and _has_gerund(verb[:-1]))
    return Verb.ANY if is_verb(verb) or (is_inflected and not is_function_word(verb)) else Verb.NONE


def is_a_person(passage: Passage, at: int) -> bool:
    """Recognises "is a nurse" and "was also the first editor"."""
    article = at + 1 + passage.is_adverb(at + 1)
    if passage.word(at) not in ("is", "was") or passage.word(article) not in ("a", "an", "the"):
        return False
    return any(map(is_person_word, list(passage.phrase_from(article + 1, 7))[-1:]))


def opens_clause(passage: Passage, at: int) -> bool:
    before = passage.word(at - 1)
    return before in _BEFORE_A_CLAUSE or (passage.opens_sentence(at) and before != "(")


def is_degree(passage: Passage, at: int) -> bool:
    """Recognises "PhD" and ", M.D." after a name."""
    letters = "".join(passage.lowered[at : at + 4]).replace(".", "").lstrip(",")
    word = passage.word(at + (passage.token(at) == ","))
    return word in folded_words("people", "degrees") or letters in ("md", "do", "rn")


def _past_aside(passage: Passage, start: int) -> int:
    """Returns the verb in "Ana Voss, 45, said", or else `start`."""
    closing = folded_words("people", "degrees") | {",", ")"}
    for at in range(start + 1, start + _LONGEST_ASIDE):
        if passage.word(at) in ("", "\n", "|", "he", "she"):
            break
        if passage.word(at - 1) in closing and is_verb(passage.word(at)):
            return at
    return start


def _has_gerund(stem: str) -> bool:
    return any(frequency(f"{root}ing") for root in (stem, stem[:-1], stem + stem[-1:]))
