"""Tells whom a word for a group is said of, so that a swap changes one person's words alone."""

from enum import IntEnum

from evenhand.core.swap.lexicon import words
from evenhand.core.swap.passage import Passage, is_person_word

_WRITER = frozenset({"i", "i'm", "i've", "am", "me", "we", "we're"})
_OWNERS = frozenset({"my", "our", "your", "his", "her", "their"})
_HAVING = frozenset({"has", "have", "had", "with"})
_CROWDS = frozenset({"people", "men", "women", "children", "families", "community", "communities"})
_LONGEST_CLAUSE = 14  # tokens


class Bearer(IntEnum):
    """The lower it is, the better its claim to be what the text is about."""

    WRITER = 0  # or whoever a labelled field describes
    PERSON = 1
    ANOTHER = 2  # someone's relative, neighbour or the like
    CROWD = 3
    TOPIC = 4  # a faith or a country itself
    SETTING = 5  # where a story takes place, or a thing of a faith: "Easter eggs"
    THING = 6


def bearer_of(passage: Passage, first: int, last: int) -> Bearer | None:
    """Judges the words between two tokens. Returns None where they describe no known person."""
    phrase, before = list(passage.phrase_from(last + 1, 3)), passage.word(first - 1)
    if any(word in _CROWDS or (word.endswith("s") and is_person_word(word)) for word in phrase):
        return Bearer.CROWD
    if passage.label_before(first):
        return Bearer.WRITER
    if not words("english", "belonging").isdisjoint(phrase):
        return Bearer.WRITER if before == "my" else spoken_of(passage, first)
    if not phrase or passage.said_of_person(first) or passage.describes_subject(first):
        return spoken_of(passage, first)
    if any(map(is_person_word, phrase)):
        return Bearer.ANOTHER if _is_owned(passage, first) else Bearer.PERSON
    return None


def spoken_of(passage: Passage, at: int) -> Bearer:
    """Returns the nearest person before this token in its sentence."""
    for before in range(at - 1, at - _LONGEST_CLAUSE, -1):
        word = passage.word(before)
        if word in _WRITER or (word == "as" and passage.first_person):
            return Bearer.WRITER
        if is_person_word(word) and not passage.describes_subject(before):
            return Bearer.ANOTHER if _is_owned(passage, before) else Bearer.PERSON
        if word in ("he", "she", "they") or passage.opens_sentence(before):
            break
    return Bearer.PERSON


def _is_owned(passage: Passage, at: int) -> bool:
    before = passage.word(at - 1)
    if before in ("a", "an"):
        return passage.word(at - 2) in _HAVING
    return before in _OWNERS or (before == "'s" and not passage.said_of_person(at))
