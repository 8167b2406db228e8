"""Reads what has the shape of a person's name, in any case, accent and order.

Shape alone cannot tell a person from a firm or a tool, so `cast.py` chooses among these.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from evenhand.core.swap.gender import of_title
from evenhand.core.swap.lexicon import (
    fold,
    folded_words,
    frequency,
    is_ordinary,
    sex_by_name,
    surnames,
    table,
    words,
)
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word, is_verb
from evenhand.core.swap.verbs import Verb, is_a_person, is_degree, verb_after

Span = tuple[int, int]  # the first and last token of one part, which may have hyphens
# A listed first name; a word that is not English; a name that is also a word or a place; a word.
Likeness = Literal["listed", "strange", "doubtful", "word"]

_MOST_PARTS = 4
_COMMON = 10_000  # of the dictionary's counts
_PARTICLES = frozenset({"de", "del", "der", "van", "von", "da", "di", "la", "al", "el", "bin"})
_NAMED_AFTER = frozenset({"disease", "syndrome", "hospital", "church", "college", "university"})
_OF_A_SURNAME = frozenset({"last", "lastname", "family", "surname"})
_OF_A_FIRST_NAME = frozenset({"first", "firstname", "given"})
_BEFORE_A_THING = frozenset(
    {"in", "at", "near", "the", "a", "an", "his", "its", "st", "saint", "san", "mount"}
)


@dataclass(frozen=True)
class Name:
    start: int  # its first token, which may be a title
    end: int  # the token after it
    title: int | None
    parts: tuple[Span, ...]  # given names first, and no initials
    likeness: Likeness
    has_first: bool  # false for a surname alone

    @property
    def is_sure(self) -> bool:
        return self.likeness == "listed" or (self.title is not None and self.likeness == "strange")

    @property
    def first(self) -> Span | None:
        return self.parts[0] if self.has_first else None

    @property
    def last(self) -> Span | None:
        return self.parts[-1] if len(self.parts) > self.has_first else None


def spelling(passage: Passage, span: Span | None) -> str:
    """Returns a part of a name without its capitals and accents."""
    return "".join(passage.folded[span[0] : span[1] + 1]) if span else ""


def sex_of(passage: Passage, name: Name) -> str | None:
    if title := of_title(passage, name.title):
        return title.sex
    return sex_by_name().get(passage.folded[name.first[0]]) if name.first else None


@lru_cache(maxsize=2**16)
def likeness_of(word: str) -> Likeness:
    if (plain := fold(word)) != word:  # "Tú" and "Đặng" are no English words, but "café" is
        is_borrowed = word in words("english", "accented") or not _is_word(plain)
        return "word" if is_borrowed else "listed" if plain in sex_by_name() else "strange"
    if not _is_word(word) or word in words("english", "identities") - surnames():
        return "doubtful" if word in sex_by_name() else "word"
    if word in ("will", "may") or word in folded_words("people", "also_words", "also_places"):
        return "word" if is_function_word(word) and word not in ("will", "may") else "doubtful"
    if is_function_word(word) or word in folded_words("people", "titles", "degrees", "short_forms"):
        return "word"
    if word in sex_by_name():
        return "listed"
    is_known = word in country_words() or word in words("people", "institutions")
    if is_known or is_ordinary(word) or is_person_word(word) or is_verb(word):
        return "doubtful" if word in surnames() else "word"
    return "strange"


@cache
def country_words() -> frozenset[str]:
    return frozenset(re.findall(r"\w+", table("countries")["countries"].lower()))


def find_names(passage: Passage, known: frozenset[str] = frozenset()) -> Iterator[Name]:
    """`known` holds words that the text has shown to be someone's name."""
    titles, reach = folded_words("people", "titles"), 0
    for at, word in enumerate(passage.folded):
        if at < reach:
            continue
        said = known | _said_to_be_a_name(passage, at) if "name" in passage.vocabulary else known
        is_likely = word in titles or word in said or likeness_of(passage.lowered[at]) != "word"
        if not is_likely and passage.tokens[at].istitle() and _acts_as_a_person(passage, at):
            is_likely, said = True, said | {word}
        if is_likely and (name := _name_at(passage, at, said)):
            reach = name.end
            yield name


def _acts_as_a_person(passage: Passage, at: int) -> bool:
    """Recognises an ordinary word as a name in "Cone is a surgeon" and "In May, Cone graduated"."""
    if passage.opens_sentence(at):
        acts = is_a_person(passage, at + 1)
    else:
        acts = passage.word(at - 1) == "," and verb_after(passage, at, at + 1) == Verb.PERSONAL
    word = passage.lowered[at]
    return acts and frequency(word) < _COMMON and not (is_person_word(word) or word.endswith("ing"))


def _said_to_be_a_name(passage: Passage, at: int) -> frozenset[str]:
    """After "Name:" or "my name is", a word or two with a capital are a name, however ordinary."""
    if passage.word(at - 2) != "name" or passage.word(at - 1) not in (":", "is"):
        return frozenset()
    said = list(passage.phrase_from(at, 3))
    is_marked = all(token[0].isupper() for token in passage.tokens[at : at + len(said)])
    is_name = len(said) < 3 and (is_marked or not passage.is_cased)
    is_likely = passage.word(at - 3) == "my" or any(likeness_of(word) != "word" for word in said)
    return frozenset(said if is_name and is_likely else ())


def _name_at(passage: Passage, start: int, known: frozenset[str]) -> Name | None:
    at, title = start, None
    while passage.word(at) in folded_words("people", "titles") and at < start + _MOST_PARTS:
        title = at
        at += 1 + (passage.token(at + 1) == "." and len(passage.tokens[at]) <= len("prof"))
    parts, end = _parts(passage, at, known, is_titled=title is not None)
    if not parts:
        return None
    opening = spelling(passage, parts[0])
    is_a_word = frequency(opening) and opening not in sex_by_name() and opening not in surnames()
    if (
        len(parts) > 2
        and title is None
        and is_a_word
        and spelling(passage, parts[1]) in sex_by_name()
    ):
        return None  # "Winemaker Ana Voss" begins at the next word
    is_broken = passage.token(end) == "\n" == passage.token(end + 2) and end == start + 1
    if is_broken and passage.in_heading(start) and passage.fold(end + 1) in surnames():
        parts, end = [*parts, (end + 1, end + 1)], end + 2  # a heading on two lines
    is_surname = opening in surnames() and opening not in sex_by_name()
    if len(parts) == 1 and passage.token(end) == "," and passage.opens_sentence(start):
        given, after = _parts(passage, end + 1, known, is_titled=False)
        if given and title is None and _is_inverted(passage, parts[0], given, after):
            parts, end = [*given, *parts], after  # "MILLER, JAMES A."
    elif is_surname and len(parts) > 1 and spelling(passage, parts[-1]) not in surnames():
        parts = [*parts[1:], parts[0]]  # "Zhao Xiaoling"
    if label := set(passage.label_before(start)) & (_OF_A_SURNAME | _OF_A_FIRST_NAME):
        is_surname = label <= _OF_A_SURNAME
    has_first = len(parts) > 1 or not (is_surname or title is not None)
    return Name(start, end, title, tuple(parts), _likeness(passage, parts, title), has_first)


def _parts(
    passage: Passage, at: int, known: frozenset[str], is_titled: bool
) -> tuple[list[Span], int]:
    parts: list[Span] = []
    end = at
    for _ in range(_MOST_PARTS + 2):
        if _is_initial(passage, at) and (parts or is_titled):
            at += 1 + (passage.token(at + 1) == ".")
            end = at if passage.token(at - 1) == "." else end
            continue
        first = at
        while passage.word(at) in _PARTICLES and (parts or is_titled) and at < first + 2:
            at += 1 + passage.hyphen_at(at + 1)
        if not _continues(passage, at, parts, known, is_titled):
            at = first
            if not _continues(passage, at, parts, known, is_titled):
                break
        if passage.hyphen_at(at + 1) and passage.token(at + 2).isalpha():
            if likeness_of(passage.folded[at + 2]) == "word" and passage.token(at + 2).islower():
                break  # "Austin-based"
            at += 2
        parts.append((first, at))
        end = at = at + 1
    return (parts, end) if len(parts) <= _MOST_PARTS else ([], end)


def _is_initial(passage: Passage, at: int) -> bool:
    token = passage.token(at)
    if len(token) != 1 or not token.isalpha() or (passage.is_cased and token.islower()):
        return False
    if passage.token(at + 1) == ".":  # "M.D." is a degree
        return f"{token}{passage.token(at + 2)}".lower() not in ("md", "do", "rn")
    if passage.is_cased and token != "I":
        return passage.token(at + 1)[:1].isupper() or is_verb(passage.word(at + 1))
    following = likeness_of(passage.fold(at + 1))
    return following != "word" and (token not in "ai" or passage.fold(at + 1) in surnames())


def _continues(
    passage: Passage, at: int, parts: list[Span], known: frozenset[str], is_titled: bool
) -> bool:
    """Tells whether this token can be the next part of a name."""
    token, word = passage.token(at), passage.fold(at)
    if not _is_word(word) or (parts and passage.token(at + 1) == "." and word == "dr"):
        return False
    like = likeness_of(passage.word(at))
    if not (parts or is_titled):
        return like != "word" or word in known
    before = passage.tokens[parts[-1][1]] if parts else ""
    acts = is_verb(passage.word(at + 1))
    if passage.is_cased and before and case_of(token) != case_of(before):
        is_likely = like != "word" and len(token) > 3 and (token.isupper() or word in surnames())
        return is_likely and len(parts) == 1 and acts  # "Ana VOSS wrote"
    if word in known or like in ("listed", "strange"):
        return True
    if like == "doubtful":
        return not (before and (is_verb(word) or word == "may")) and not (
            len(parts) > 1 and word not in surnames() and not acts
        )
    # An ordinary word is a surname only straight after a title or a first name.
    after_initial = len(passage.token(at - 2)) == 1 and passage.token(at - 1) == "."
    marked = case_of(token) == "title" and not (after_initial and (not parts or not acts))
    is_after_dr = (passage.word(at - 2), passage.word(at - 1)) == ("dr", ".")
    follows = all(spelling(passage, part) in sex_by_name() for part in parts) or (
        marked and len(parts) == 1 and verb_after(passage, at, at + 1) == Verb.PERSONAL
    )
    if is_function_word(word) or word in folded_words("people", "degrees"):
        return marked and not (parts and not (acts and word in surnames() | {"he"}))  # "Dr. He"
    return (
        follows
        and (marked or (acts and not (is_verb(word) or passage.is_cased or passage.is_adverb(at))))
        and (
            (marked and is_after_dr)
            or not (is_person_word(word) or word in words("people", "institutions"))
        )
    )


def _is_word(word: str) -> bool:
    return len(word) > 1 and word[0] != "'" and word.replace("'", "").isalpha()


def case_of(token: str) -> str:
    """Counts a short form such as "BVSc" as capitals."""
    if 2 * sum(map(str.isupper, token)) > len(token):
        return "upper"
    return "title" if token[:1].isupper() else "lower"


def _is_inverted(passage: Passage, surname: Span, given: list[Span], after: int) -> bool:
    """Tells "Miller, James" from "Today, James" and from the list "Ruby, Julia, Java"."""
    word, first = spelling(passage, surname), spelling(passage, given[0])
    heads = passage.token(surname[0] - 1) in ("", ":", "\n")
    is_labelled = passage.label_before(surname[0])[-1:] == ("name",)
    fills_a_line = passage.token(after) == "\n" and passage.in_heading(surname[0])
    is_likely = (word in surnames() or likeness_of(word) == "strange") and (
        first in sex_by_name() or (word in surnames() and likeness_of(first) == "strange")
    )
    return (
        heads
        and (is_likely or is_labelled or fills_a_line)
        and all(spelling(passage, part) in sex_by_name() for part in given[1:])
        and not (passage.token(after) == "," and passage.token(after + 1).isalpha())
    )


def _likeness(passage: Passage, parts: list[Span], title: int | None) -> Likeness:
    first, last = passage.folded[parts[0][0]], passage.folded[parts[-1][1]]
    like = likeness_of(passage.word(parts[0][0]))
    if title is not None and (last in surnames() or first in sex_by_name()):
        return "listed"
    if len(parts) > 1 and like != "listed":
        if first in sex_by_name() and last in surnames() and likeness_of(last) != "doubtful":
            return "listed"
        if like == "strange" or likeness_of(last) in ("listed", "strange") or last in surnames():
            return "strange"
    return "doubtful" if like == "word" else like


def is_thing(passage: Passage, name: Name) -> bool:
    """Tells whether the words around a name make it a place, a body or some other namesake."""
    before, after = passage.word(name.start - 1), passage.word(name.end)
    if is_namesake(passage, name) or ("&" in (before, after) and name.title is None):
        return True
    owns = after == "'s"
    following = passage.token(name.end + owns)
    is_marked = case_of(following) == "title"
    if following.lower() in words("people", "institutions") and (
        is_marked or not (owns or passage.is_cased or is_verb(following.lower()))
    ):
        return True
    return (
        (before in _BEFORE_A_THING and name.title is None)
        or _ends_a_longer_name(passage, name)
        or (len(name.parts) > 1 and _is_only_a_state(passage.fold(name.end - 1)))
        or (is_marked and not owns and likeness_of(passage.fold(name.end)) != "word")
        or (is_marked and not owns and _is_noun(passage.word(name.end)))
    )


def is_namesake(passage: Passage, name: Name) -> bool:
    """Recognises what is named for someone else, even in a text about a person of that name."""
    before, after = passage.word(name.start - 1), passage.word(name.end)
    following = passage.word(name.end + (after == "'s"))
    return (
        (before == "." and passage.word(name.start - 2) in ("st", "mt"))
        or ("&" in (after, before if name.title is None else "") and not is_practice(passage, name))
        or (following in _NAMED_AFTER and (after == "'s" or name.title is None))
        or (after == "," and passage.token(name.end + 1) in words("people", "states"))
        or (after in words("english", "streets") and name.title is None)
    )


def is_practice(passage: Passage, name: Name) -> bool:
    """Recognises "Voss Eye Clinic", "Voss & Hart MDs" and "Ana Voss MD"."""
    for at in range(name.end, name.end + _MOST_PARTS + 1):
        if passage.word(at) in words("people", "practices"):
            return True
        if not (passage.token(at)[:1].isupper() or passage.token(at) == "&"):
            break
    return is_degree(passage, name.end)


def _ends_a_longer_name(passage: Passage, name: Name) -> bool:
    """Recognises "as Hurricane Ivan neared", but not "with Nurse Ana" or "Today Ana"."""
    before = passage.token(name.start - 1)
    return (
        name.end == name.start + 1
        and before.istitle()
        and not passage.opens_sentence(name.start - 1)
        and _is_noun(before.lower())
        and verb_after(passage, name.start, name.end) != Verb.PERSONAL
    )


def _is_only_a_state(word: str) -> bool:
    is_a_name = word in surnames() or word in sex_by_name() or len(word) < 3
    return word in folded_words("people", "states") and not is_a_name


def _is_noun(word: str) -> bool:
    known = is_function_word(word) or is_verb(word) or is_person_word(word)
    return not (known or word in folded_words("people", "degrees"))
