"""Tells whether a run of capitalised words is a person's name, by the lists and its context."""

import re
from functools import cache

from evenhand.core.swap.capitalised_spans import (
    DEGREES,
    LONGEST_NAME,
    PARTICLES,
    Span,
    is_institution,
    is_thing,
    spelling,
    trimmed,
    without_opener,
)
from evenhand.core.swap.lexicon import first_names, gender_pairs, surnames, table, words
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word

_NAMING = frozenset(
    {"named", "dear", "hi", "hello", "meet", "thanks", "contact", "call", "congratulations"}
)
_BEFORE_A_CLAUSE = frozenset({"and", "but", "when", "where", "while", "that", "because"})
_OFFICES = frozenset({"commander", "commissioner", "minister", "ambassador", "chief", "dean"})
_PRONOUNS = frozenset({"he", "she", "his", "her", "him"})
_NO_NAME_ENDS = re.compile(r"(?:ing|ions?|ment|ness|[ie]ty|ogy|ery|ly|ics|ies|ed|ts)$")


def sure_name(passage: Passage, run: list[Span]) -> tuple[list[Span], bool]:
    """Returns the name that a title, a label or a listed first name shows, and if it is titled."""
    titles = words("people", "titles")
    spelt = [spelling(passage, span) for span in run]
    for place in reversed(range(len(run) - 1)):
        if spelt[place] in titles and passage.tokens[run[place][0]] not in ("MS", "MR"):
            name = trimmed(passage, run[place + 1 : place + 2 + LONGEST_NAME], titled=True)
            if passage.word(run[place][0] - 1) == "the" and spelt[place] == "Dr":
                name = [] if spelt[place + 1] in first_names() else name[:1]  # "the Dr. Voss Video"
            pageant = spelt[place] == "Miss" and spelt[place + 1] in words("people", "pageants")
            if name and not pageant:
                if is_institution(passage, run[place + 2 :]):
                    break  # it follows every earlier title too
                return name, True
    name = trimmed(passage, without_opener(passage, run))
    if (
        name
        and (_is_labelled(passage, name) or _is_listed(passage, name))
        and not is_thing(passage, run, name)
    ):
        return name, False
    return _ending_name(passage, run, spelt), False


def unlisted_name(passage: Passage, run: list[Span], first_found: bool) -> list[Span]:
    """A name in no list is known only by what it does, in a text that says he or she."""
    name = trimmed(passage, without_opener(passage, run))
    if not name:
        return []
    at, after = name[0][0], name[-1][1] + 1
    token, word = passage.tokens[at], passage.lowered[at]
    if (
        token[-1].isupper()
        or token[1].isupper()
        or _NO_NAME_ENDS.search(word)
        or word in words("people", "openers")
        or word in words("english", "identities")
        or word in PARTICLES
        or token in words("people", "eponyms")
        or token in _places_and_peoples()
        or any(passage.tokens[span[0]] in words("people", "states", "titles") for span in name)
        or passage.counts[word]
        or is_thing(passage, run, name)
    ):
        return []
    opens, before = passage.opens_sentence(run[0][0]), passage.word(at - 1)
    has_degree = len(name) > 1 and passage.token(after + (passage.token(after) == ",")) in DEGREES
    if has_degree and opens:
        return name
    if _PRONOUNS.isdisjoint(passage.vocabulary):
        return []
    if _is_kin(passage, at) or _is_described(passage, name):
        return name if not word.endswith("s") else []
    if not opens and is_function_word(before) and before not in _BEFORE_A_CLAUSE:
        return []
    if _acts(passage, name, "own_verbs"):
        return name
    # Any subject takes the other verbs, so they tell only where no one else can be the he or she.
    listing = (
        before == "," and passage.token(at - 2).istitle() and not passage.opens_sentence(at - 2)
    )
    leads = opens or (before in (",", "when", "while") and len(name) == 1 and not listing)
    alone = not first_found or passage.counts[token] > 1
    owns = passage.word(after) == "'s" and passage.word(after + 1) in words("people", "belongings")
    acts = _acts(passage, name, "any_verbs") or (not opens and _seems_a_verb(passage, after))
    return name if leads and alone and (owns or acts) else []


def in_family_list(passage: Passage, run: list[Span]) -> bool:
    """Recognises cases such as "their children, Olivia, Manny and Analise"."""
    at, last = run[0][0] - 1, run[-1][1]
    if len(run) > 1 or not passage.tokens[last].istitle():
        return False
    at = passage.skip_back(at, _is_in_a_list_of_first_names)
    ends = not passage.word(last + 1).isalpha() or is_function_word(passage.word(last + 1))
    ordinary = passage.lowered[last] in words("people", "openers")
    listed = passage.token(at) in words("people", "offspring")
    return listed and ends and not ordinary and not is_thing(passage, run, run)


def _is_in_a_list_of_first_names(passage: Passage, at: int) -> bool:
    return passage.token(at) in (",", "and", "&", ":", "(") or (
        passage.token(at).istitle() and not passage.token(at - 1).istitle()
    )


def is_verb(passage: Passage, span: Span) -> bool:
    """Recognises cases such as "Will she come?" and "Mark the date"."""
    following = passage.word(span[1] + 1)
    return (
        passage.opens_sentence(span[0])
        and spelling(passage, span) in words("people", "also_words")
        and (
            following in words("english", "determiners")
            or following in ("i", "you", "he", "she", "it", "we", "they")
        )
    )


def _ending_name(passage: Passage, run: list[Span], spelt: list[str]) -> list[Span]:
    """Finds a name that ends a longer run and then acts, as in "Storyteller Ana Voss tells"."""
    for place in range(max(1, len(run) - 2), len(run)):
        if (
            first_names().get(spelt[place])
            and spelt[place] not in words("people", "also_words", "also_places")
            and spelt[place - 1] not in first_names()
            and spelt[place - 1] not in ("St", "Saint", "San", "Santa", "Mount", "Mt")
            and not is_institution(passage, run[place:])
            and (
                _acts(passage, run, "own_verbs")
                or (place == len(run) - 1 and _acts(passage, run, "any_verbs"))
                or (place == len(run) - 2 and _follows_a_role(passage, run, place))
            )
        ):
            return run[place:]
    return []


def _follows_a_role(passage: Passage, run: list[Span], place: int) -> bool:
    """Recognises cases such as "Navy Commander Ben Snell"."""
    role = passage.lowered[run[place - 1][1]]
    return (
        (is_person_word(role) or role in _OFFICES)
        and trimmed(passage, run[place:]) == run[place:]
        and not is_thing(passage, run, run[place:])
    )


def _seems_a_verb(passage: Passage, at: int) -> bool:
    """Tells a verb by its ending and the small word after it: "points to", "abandoned his"."""
    at += passage.word(at).endswith("ly")
    word, following = passage.token(at), passage.word(at + 1)
    return (
        word.islower()
        and word.endswith(("s", "ed"))
        and not is_function_word(word)
        and (following in words("english", "determiners") or following == "to")
    )


def _is_described(passage: Passage, name: list[Span]) -> bool:
    """Recognises "Ana, who", "Ana's son", "the journalist Ana Voss" and "Ana Voss, 89."."""
    after = name[-1][1] + 1
    mark, following = passage.word(after), passage.word(after + 1)
    if mark == "," and following == "who":
        return not passage.lowered[after - 1].endswith(("ean", "ian"))  # "a Tennessean, who"
    if _has_kin(passage, after):
        return True
    aged = mark == "," and following.isdigit() and len(following) == 2
    return len(name) > 1 and (
        passage.token(name[0][0] - 1) in words("people", "roles")
        or (aged and passage.token(after + 2) in (",", "."))
    )


def _is_labelled(passage: Passage, name: list[Span]) -> bool:
    at = name[0][0]
    return passage.word(at - 2) == "name" and (
        passage.word(at - 1) in (":", "is")
        and passage.word(at - 3) in ("", "\n", ".", ",", "my", "his", "her", "full", "first")
    )


def _is_listed(passage: Passage, name: list[Span]) -> bool:
    at = name[0][0]
    first = spelling(passage, (at, at))
    shouted = passage.tokens[at].isupper()
    has_surname = len(name) > 1 and spelling(passage, name[-1]) in surnames()
    if first not in first_names():
        return False
    if first in words("people", "also_words", "also_places") or first.lower() in words(
        "people", "openers"
    ):
        shown = has_surname or _has_kin(passage, at + 1) or _is_introduced(passage, at)
        if shown or _acts(passage, name, "own_verbs"):
            return not is_verb(passage, name[0]) or has_surname
        if first in words("people", "states") or first in table("countries")["groups"]:
            return False
        # In the middle of a sentence, the capital rules out the ordinary word.
        plain = first_names()[first] and first not in words("people", "also_places") and not shouted
        marked = len(name) == 2 or passage.word(at + 1) == "'s"
        named = bool(plain and marked and not passage.opens_sentence(at))
        return (named or _acts(passage, name, "any_verbs")) and not _PRONOUNS.isdisjoint(
            passage.vocabulary
        )
    if shouted:  # on its own it is more often short for something
        return len(name) > 1 or _acts(passage, name, "own_verbs")
    if first_names()[first] is None and len(name) == 1 and passage.word(at - 1) in ("from", "of"):
        return False
    return (
        len(name) < 3
        or has_surname
        or spelling(passage, name[1]) in first_names()
        or _acts(passage, name, "own_verbs", "any_verbs")
        or (passage.token(at - 1) == "," == passage.token(name[-1][1] + 1))
    )


def _is_introduced(passage: Passage, at: int) -> bool:
    return _word_before(passage, at) in _NAMING or _is_kin(passage, at)


def _is_kin(passage: Passage, at: int) -> bool:
    return _word_before(passage, at) in _kin_words() and not passage.token(at - 1).istitle()


def _has_kin(passage: Passage, after: int) -> bool:
    owns = passage.word(after) == "'s" and not passage.hyphen_at(after + 2)
    return owns and passage.token(after + 1) in _kin_words()


@cache
def _places_and_peoples() -> frozenset[str]:
    return frozenset(re.split(r"[:;,/]\s*", table("countries")["countries"]))


@cache
def _kin_words() -> frozenset[str]:
    pairs = (pair for kind in ("partners", "relatives") for pair in gender_pairs(kind))
    return frozenset(word for pair in pairs for word in pair)


def _word_before(passage: Passage, at: int) -> str:
    return passage.word(at - 2 if passage.token(at - 1) == "," else at - 1)


def _acts(passage: Passage, name: list[Span], *verbs: str) -> bool:
    after = name[-1][1] + 1
    joined = passage.word(after) == "and" or (
        passage.word(after) == "with" and is_person_word(passage.word(after + 2))
    )
    if joined and passage.word(after + 1) in ("his", "her"):
        return passage.opens_sentence(name[0][0])
    if passage.word(after) in words("english", "adverbs") or passage.word(after).endswith("ly"):
        after += 1
    if passage.word(after) in ("has", "had") and passage.word(after + 1) in words("people", *verbs):
        return True
    return passage.word(after) in words("people", *verbs)
