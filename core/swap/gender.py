"""Finds whose gender a text shows, and in which words.

The person whom the text is mostly about takes the target's gender. Whenever that is a change,
the other people change too, so that "he told her" keeps two people apart and a couple stays the
kind of couple that it was. Only the person's relatives, and talk of men or women at large, stay.
"""

from functools import cache
from typing import NamedTuple

from evenhand.core.swap import pronouns
from evenhand.core.swap.edits import Edit, Target, cased_like
from evenhand.core.swap.lexicon import gender_pairs, words
from evenhand.core.swap.passage import Passage, is_person_word
from evenhand.core.swap.people import Person

SEXES = ("female", "male")
OTHER_SEX = {"female": "male", "male": "female"}
SHOWS = frozenset({"gender"})
_OWNERS = frozenset({"his", "her", "their", "'s", "has", "have", "had", "with", "of", "to", "for"})
_NOT_OWNERS = frozenset({"my", "our", "your", "as", ".", "!", "?", "\n", ""})


class Term(NamedTuple):
    kind: str
    sex: str
    opposite: str


@cache
def terms() -> dict[str, Term]:
    by_word: dict[str, Term] = {}
    for kind in ("titles", "partners", "relatives", "one", "many", "adjectives"):
        for female, male in gender_pairs(kind):
            by_word.setdefault(female, Term(kind, "female", male))
            by_word.setdefault(male, Term(kind, "male", female))
    return by_word


def kin_word(passage: Passage, person: Person) -> int | None:
    """Finds the word that introduces a relative, as in "her husband, Jeff"."""
    for at, _ in person.first:
        before = at - 2 if passage.token(at - 1) == "," else at - 1
        term = terms().get(passage.word(before))
        described = passage.word(before - 1) in ("a", "and") and before == at - 2
        if term and term.kind in ("partners", "relatives") and not described:
            return before
    return None


class Genders:
    def __init__(self, passage: Passage, named: bool) -> None:
        self.passage = passage
        cues = dict(self._find())
        said = [term.sex for term in cues.values() if term.kind in ("pronouns", "titles")]
        two_people = len(set(said)) > 1
        central = {at: term for at, term in cues.items() if self.is_central(at, term)}
        if central or named:
            cues = {
                at: term
                for at, term in cues.items()
                if at in central
                or term.kind == "partners"
                or (two_people and term.kind == "relatives")
            }
        self.cues = cues
        votes = said or [term.sex for term in (central if central or named else cues).values()]
        # The commonest, and in a tie the first.
        self.main: str | None = max(dict.fromkeys(votes), key=votes.count, default=None)

    def edits(self, main: str | None) -> list[Edit]:
        edits = [self._edit(at, term, main) for at, term in self.cues.items()]
        for at, word in enumerate(self.passage.lowered):
            if word == "nonbinary" or (word == "binary" and self.passage.word(at - 2) == "non"):
                span = self.passage.span(at if word == "nonbinary" else at - 2, at)
                edits.append(Edit(*span, lambda target: target.groups["gender"], SHOWS))
        return edits

    def _edit(self, at: int, term: Term, main: str | None) -> Edit:
        token = self.passage.tokens[at]
        same, other = token, cased_like(token, term.opposite)
        if term.kind == "titles" and term.opposite == "mr":  # Mrs and Miss say more than Mr does
            same = cased_like(token, "ms")
        stays_for = main or term.sex

        def write(target: Target) -> str:
            return same if target.groups["gender"] == stays_for else other

        return Edit(*self.passage.span(at, at), write, SHOWS)

    def _find(self) -> list[tuple[int, Term]]:
        passage, known = self.passage, terms()
        cues = []
        for at, word in enumerate(passage.lowered):
            if word in pronouns.SEX_OF:
                if self._is_pronoun(at):
                    term = Term("pronouns", pronouns.SEX_OF[word], pronouns.opposite(passage, at))
                    cues.append((at, term))
            elif word in known and self._is_gendered(at, known[word]):
                term = known[word]
                if word in ("sir", "dame", "madam") and passage.token(at + 1).istitle():
                    term = term._replace(opposite="dame" if word == "sir" else "sir")
                cues.append((at, term))
        return cues

    def _is_pronoun(self, at: int) -> bool:
        passage = self.passage
        if passage.tokens[at].isupper():  # HER-2 is a gene, and HIS a computer system
            near = passage.token(at - 1) + passage.token(at + 1)
            if passage.hyphen_at(at + 1) or near == "()":
                return False
        before = passage.token(at - 2 if passage.token(at - 1) == "." else at - 1)
        surname = passage.tokens[at] == "He" and before in ("Dr", "Mr", "Ms", "Mrs", "Prof")
        return not (surname or pronouns.is_generic(passage, at))

    def _is_gendered(self, at: int, term: Term) -> bool:
        passage, word = self.passage, self.passage.lowered[at]
        if term.kind == "titles":
            return self._is_title(at)
        following = passage.word(at + (2 if passage.word(at + 1) in ("'s", "-") else 1))
        paired = any(
            passage.word(at + step) in ("and", "or", "/", "&")
            and passage.word(at + 2 * step) == term.opposite
            for step in (-1, 1)
        )
        verb = word in ("man", "groom") and passage.word(at + 1) in ("the", "a")
        return not (
            word in words("gender", "unmarked")
            or following in words("gender", "topics")
            or paired
            or verb
            or passage.in_proper_name(at, at)
        )

    def _is_title(self, at: int) -> bool:
        passage, token = self.passage, self.passage.tokens[at]
        name = passage.token(at + (2 if passage.token(at + 1) == "." else 1))
        if token.lower() in ("sir", "madam", "ma'am", "ma’am"):
            hospital = any(
                w in words("people", "institutions") for w in passage.phrase_from(at + 1)
            )
            return not (name.istitle() and hospital) and "or" not in (
                passage.word(at - 1),
                passage.word(at + 1),
            )
        if token.isupper():  # MS is a degree and a disease, and MR a scan
            return name.isupper() and len(name) > 3 and passage.token(at - 1) != ","
        if token == "Miss" and name in words("people", "pageants"):
            return False
        if token.islower():
            return token in ("mr", "mrs")
        return (name[:1].isupper() or name.startswith("{{")) and passage.word(at - 1) != "notre"

    def is_central(self, at: int, term: Term) -> bool:
        """Tells whether the word can mean the text's own person, not a relative or a crowd."""
        passage = self.passage
        if term.kind in ("partners", "relatives"):
            return not self._is_owned(at) and not (
                passage.lowered[at].endswith("s") and passage.word(at - 1) not in _NOT_OWNERS
            )
        if term.kind == "adjectives":
            phrase = list(passage.phrase_from(at + 1))
            crowd = any(word.endswith("s") and is_person_word(word) for word in phrase[:2])
            before = passage.lowered[max(0, at - 4) : at]
            is_singular = not {"a", "an", "the", "this", "old", "first", ":"}.isdisjoint(before)
            return not crowd and (is_singular or not phrase or is_person_word(phrase[0]))
        return term.kind != "many"

    def _is_owned(self, at: int) -> bool:
        for before in range(at - 1, at - 7, -1):
            word = self.passage.word(before)
            if word == "'s" and self.passage.word(before + 1) in ("a", "an", "the"):
                return False
            if word in _OWNERS:
                return True
            if word in _NOT_OWNERS or word in words("english", "be"):
                return False
        return False
