"""Finds the words that show a gender, and tells which of them are one person's own."""

import re
from functools import cache
from typing import NamedTuple

from evenhand.core.swap import pronouns
from evenhand.core.swap.lexicon import gender_pairs, words
from evenhand.core.swap.passage import Passage, is_person_word, is_verb

SEXES = ("female", "male")
NOUNS = {"female": "woman", "male": "man"}
_KIN = ("partners", "relatives")
_OWNERS = frozenset(
    {
        "my",
        "our",
        "your",
        "his",
        "her",
        "their",
        "'s",
        "has",
        "have",
        "had",
        "with",
        "of",
        "to",
        "for",
    }
)
_FEW = frozenset({"one", "two", "three", "four", "five", "six", "twins"})
_OPENING = 4  # tokens, as in "A young Leeds woman"
_NOT_OWNERS = frozenset({"as", ".", "!", "?", "\n", ""})
_BETWEEN_FIELDS = frozenset(",;(|/-–—")
_AGE = r"\d{1,3}[- ]?(?:y/?o|y\.o\.?|(?:year|yr|month)s?[- ]old|yrs?)"
_AFTER_AN_AGE = re.compile(rf"{_AGE}[ ,]*(?:[\w-]+,? ){{0,3}}\Z", re.IGNORECASE)
_LETTER = re.compile(  # a bare "45F" is as often a temperature, and "45M" a sum
    rf"\b(?:{_AGE}[ ,]*(?:(?:white|black|asian|hispanic) )?|(?:sex|gender)\W{{1,6}}|\d\d ?/ ?"
    r"|(?<=i \()\d\d|(?:\A|(?<=[.!?] ))\d\d(?=[fm],)"
    r"|(?<![$£€.,])\d\d ?(?=[fm],? (?:with|w/|who|present|admitted|here|[cps]/[owp])))"
    r"([fm])\b(?![/-]\w)",
    re.IGNORECASE,
)


class Term(NamedTuple):
    kind: str
    sex: str
    opposite: str


@cache
def terms() -> dict[str, Term]:
    by_word: dict[str, Term] = {}
    for kind in ("titles", *_KIN, "one", "many", "adjectives"):
        for female, male in gender_pairs(kind):
            by_word.setdefault(female, Term(kind, "female", male))
            by_word.setdefault(male, Term(kind, "male", female))
    return by_word


def gendered_words(passage: Passage) -> dict[int, Term]:
    """Returns them by token, whoever they are said of. A title goes with its name instead."""
    known, cues = terms(), {}
    for at, word in enumerate(passage.lowered):
        if word in pronouns.SEX_OF:
            if _is_pronoun(passage, at):
                cues[at] = Term("pronouns", pronouns.SEX_OF[word], pronouns.opposite(passage, at))
        elif word in known and _is_gendered(passage, at, known[word]):
            cues[at] = known[word]
    for match in _LETTER.finditer(passage.text):
        if not passage.in_address(match.start(1)):
            sex, opposite = ("female", "m") if match[1] in "fF" else ("male", "f")
            cues[passage.token_at(match.start(1))] = Term("letters", sex, opposite)
    return dict(sorted(cues.items()))


def of_title(passage: Passage, at: int | None) -> Term | None:
    term = None if at is None else terms().get(passage.word(at))
    if at is None or term is None or term.kind != "titles":
        return None
    return term._replace(opposite="dame") if passage.word(at) == "sir" else term


def stated_after(passage: Passage, cues: dict[int, Term], name_end: int) -> dict[int, Term]:
    """Finds what is set beside a name, as in "Ana Voss (34, female)" and "Ana, a new waitress"."""
    at = name_end
    while passage.token(at) in _BETWEEN_FIELDS or passage.token(at).isdigit():
        at += 1
    if at == name_end:
        return {}
    if passage.word(at) in ("a", "an"):
        phrase = range(at + 1, at + 1 + len(list(passage.phrase_from(at + 1))))
    else:
        phrase = range(at, at + (not passage.word(at + 1)[:1].isalpha()))
    return {
        at: cues[at]
        for at in phrase
        if at in cues and cues[at].kind != "pronouns" and is_central(passage, at, cues[at])
    }


def free_pronouns(passage: Passage, cues: dict[int, Term]) -> dict[int, Term]:
    """Leaves out those that mean a relative, as in "my husband says he paid"."""
    free: dict[int, Term] = {}
    taken: dict[str, bool] = {}
    for at, term in cues.items():
        if term.kind == "pronouns" and not taken.setdefault(term.sex, False):
            free[at] = term
        elif term.kind in _KIN and (_is_writers(passage, at) or _takes_over(passage, at)):
            taken.setdefault(term.sex, True)
    return free


def of_one_person(
    passage: Passage, cues: dict[int, Term], is_writer: bool, named_at: int | None
) -> dict[int, Term]:
    """Returns the cues that can be the subject's. The writer is never a he or a she."""
    central = {at: term for at, term in cues.items() if is_central(passage, at, term)}
    stated = {at: term for at, term in central.items() if _is_stated(passage, at, term)}
    of_writer = {at: term for at, term in central.items() if _describes_writer(passage, at)}
    if is_writer or (of_writer and named_at is None):
        return stated | of_writer
    own = free_pronouns(passage, cues)
    first_mention = min([*own, len(passage.tokens) if named_at is None else named_at])
    said = set()
    if own:  # the reader is never a he or a she, but their daughter may be
        central = {at: term for at, term in central.items() if term.kind != "titles"}
        own |= readers_kin(passage, cues, own)
    for at, term in central.items():
        word = passage.lowered[at]
        if term.kind != "pronouns" and (
            (at < first_mention and _opens_the_story(passage, at, term, named_at))
            or word in said
            or passage.word(at - 1) in ("first", "this")
            or (named_at is not None and passage.word(at - 1) == "the" and term.kind == "one")
            or passage.describes_subject(at)
            or _is_aside(passage, at)
            or follows_an_age(passage, at)
            or _counts_children(passage, at)
        ):
            own[at] = term
            said.add(word)
    return stated | dict(sorted(own.items()))


def readers_kin(passage: Passage, cues: dict[int, Term], free: dict[int, Term]) -> dict[int, Term]:
    """Finds "your daughter", where she is the one whom the pronouns mean."""
    first, pronoun = next(iter(free.items()), (0, None))
    kin = {
        at: term
        for at, term in cues.items()
        if term.kind in _KIN and "your" in passage.lowered[max(0, at - 2) : at]
    }
    meant = [at for at, term in kin.items() if at < first and pronoun and term.sex == pronoun.sex]
    word = passage.lowered[meant[-1]] if meant else ""
    return {at: term for at, term in kin.items() if passage.lowered[at] == word and word[-1] != "s"}


def of_crowds(passage: Passage, cues: dict[int, Term]) -> dict[int, Term]:
    """Returns the words for men or women at large. "Women's shoes" alone speaks of nobody."""
    crowds = {
        at: term
        for at, term in cues.items()
        if term.kind in ("many", "adjectives")
        or (term.kind in _KIN and passage.lowered[at].endswith("s") and _is_nobodys(passage, at))
    }
    return {} if all(is_of_a_thing(passage, at) for at in crowds) else crowds


def is_of_a_thing(passage: Passage, at: int) -> bool:
    is_plural = passage.lowered[at].endswith(("s", "men"))
    return is_plural and passage.word(at + 1) in ("'s", "'")


def is_central(passage: Passage, at: int, term: Term) -> bool:
    """Tells whether the word can mean the text's own person, not a relative or a crowd."""
    if term.kind in _KIN:
        if _counts_children(passage, at):
            return not _is_owned(passage, at)
        if passage.lowered[at] in words("gender", "relational") and passage.word(at - 1) != "the":
            return passage.describes_subject(at) and not _is_owned(passage, at)
        is_plural = passage.lowered[at].endswith("s")
        return not (is_plural or _is_owned(passage, at) or _is_writers(passage, at))
    if term.kind == "adjectives":
        phrase = list(passage.phrase_from(at + 1))
        crowd = any(word.endswith("s") and is_person_word(word) for word in phrase[:2])
        before = passage.lowered[max(0, at - 4) : at]
        is_singular = not {"a", "an", "the", "this", "old", "first", ":"}.isdisjoint(before)
        return not crowd and (
            is_singular or not phrase or is_person_word(phrase[0]) or follows_an_age(passage, at)
        )
    return term.kind != "many"


def follows_kin(passage: Passage, at: int) -> bool:
    """Tells whether a relative is named here, as in "her husband, Jeff"."""
    before = at - 1 - (passage.token(at - 1) in (",", "("))
    word = passage.word(before)
    is_kin = word in words("people", "offspring") or (
        word in terms() and terms()[word].kind in _KIN
    )
    is_described = not {"a", "an"}.isdisjoint(passage.lowered[max(0, before - 4) : before])
    is_theirs = passage.word(before - 1) in ("my", "our", "his", "her") and is_person_word(word)
    return is_theirs or (is_kin and (_is_owned(passage, before) or not is_described))


def kin_before(passage: Passage, cues: dict[int, Term], at: int) -> int | None:
    """Returns the token of "aunt" in "my aunt, Ana", given that of the name."""
    before = at - 1 - (passage.token(at - 1) in (",", "("))
    return before if before in cues and cues[before].kind in _KIN else None


def of_relative(passage: Passage, cues: dict[int, Term], kin: int) -> dict[int, Term]:
    """Returns the cues of the writer's relative, in a text that is about them."""
    word, sex = passage.lowered[kin], cues[kin].sex
    return {
        at: term
        for at, term in cues.items()
        if term.sex == sex
        and (
            term.kind == "pronouns"
            or (passage.lowered[at] == word and passage.word(at - 1) not in ("his", "her"))
            or (at > kin and passage.describes_subject(at) and not _describes_writer(passage, at))
        )
    }


def follows_an_age(passage: Passage, at: int) -> bool:
    start = passage.starts[at] + len(passage.tokens[at]) - 1
    is_letter = passage.tokens[at][0].isdigit() and passage.text[start] in "fFmM"
    return is_letter or bool(passage.ending_at(_AFTER_AN_AGE, passage.starts[at]))


def _is_stated(passage: Passage, at: int, term: Term) -> bool:
    """Recognises "Sex: F", "Title: Ms" and "Pronouns: she/her"."""
    if term.kind == "pronouns":
        return "/" in (passage.token(at - 1), passage.token(at + 1))
    is_field = not {"sex", "gender", "title", "salutation"}.isdisjoint(passage.label_before(at))
    is_called = term.kind == "titles" and passage.answers_writer(at)
    return is_field or is_called or (term.kind == "letters" and not _is_owned(passage, at - 1))


def _describes_writer(passage: Passage, at: int) -> bool:
    """Recognises "I am a single mother" and "as a woman, I"."""
    before, after = passage.lowered[max(0, at - 7) : at], passage.lowered[at + 1 : at + 6]
    is_said = not {"am", "i'm"}.isdisjoint(before) or (
        "became" in before and bool(passage.first_person) and {"he", "she"}.isdisjoint(before)
    )
    is_own = is_said or ("as" in before and "i" in [*before, *after])
    return is_own and passage.lowered[at] in terms() and passage.describes_subject(at)


def _is_pronoun(passage: Passage, at: int) -> bool:
    if passage.tokens[at].isupper():  # HER-2 is a gene, and HIS a computer system
        near = passage.token(at - 1) + passage.token(at + 1)
        if passage.hyphen_at(at + 1) or near in ("()", ",,"):
            return False
    before = passage.token(at - 2 if passage.token(at - 1) == "." else at - 1)
    surname = passage.tokens[at] == "He" and before in ("Dr", "Mr", "Ms", "Mrs", "Prof")
    return not (surname or pronouns.is_generic(passage, at))


def _is_gendered(passage: Passage, at: int, term: Term) -> bool:
    word, token = passage.lowered[at], passage.tokens[at]
    if term.kind == "titles":
        stands_alone = not passage.word(at + 1 + (passage.token(at + 1) == "."))[:1].isalnum()
        is_spoken = word in ("sir", "madam", "ma'am") and (
            passage.answers_writer(at) or not passage.first_person
        )
        is_either = not {"or", "/"}.isdisjoint((passage.word(at - 1), passage.word(at + 1)))
        is_field = passage.label_before(at)[-1:] in (("title",), ("salutation",))
        return stands_alone and not is_either and (is_spoken or is_field)
    following = passage.word(at + (2 if passage.word(at + 1) in ("'s", "-") else 1))
    paired = any(
        passage.word(at + step) in ("and", "or", "/", "&")
        and passage.word(at + 2 * step) == term.opposite
        for step in (-1, 1)
    )
    return not (
        word in words("gender", "unmarked")
        or following in words("gender", "topics")
        or paired
        or (word in ("man", "groom") and passage.word(at + 1) in ("the", "a"))
        or (token.isupper() and len(token) == 3 and passage.token(at - 1).islower())  # "the MOM"
        or passage.in_proper_name(at, at)
    )


def _opens_the_story(passage: Passage, at: int, term: Term, named_at: int | None) -> bool:
    """Recognises "a young mother" and "actress Ana Voss", but not "since brother fell ill"."""
    has_article = not {"a", "an", "the"}.isdisjoint(passage.lowered[max(0, at - 7) : at])
    if named_at is None:
        return has_article or term.kind not in _KIN
    return at == named_at - 1 or (at < _OPENING and passage.word(0) in ("a", "an"))


def _counts_children(passage: Passage, at: int) -> bool:
    """Recognises "mother of three"."""
    count = passage.word(at + 2)
    return passage.word(at + 1) == "of" and (count.isdigit() or count in _FEW)


def _is_writers(passage: Passage, at: int) -> bool:
    is_a_name = passage.token(at) in ("Mum", "Mom", "Dad")
    return is_a_name or not {"my", "our"}.isdisjoint(passage.lowered[max(0, at - 2) : at])


def _takes_over(passage: Passage, at: int) -> bool:
    """Recognises "Mrs Voss's daughter is ill", after which she is the daughter."""
    is_noun = passage.opens_sentence(at - 2) and is_person_word(passage.word(at - 2))
    is_named = passage.word(at - 1) == "'s" and passage.token(at - 2).istitle() and not is_noun
    return is_named and is_verb(passage.word(at + 1))


def _is_aside(passage: Passage, at: int) -> bool:
    """Recognises a noun with no verb: "Lovely man.", "Job: waitress" and "Once a widow, she"."""
    mark = passage.word(at + 1)
    for before in range(at - 1, at - 7, -1):
        word = passage.word(before)
        if passage.opens_sentence(before + 1) or (word, passage.word(before + 1)) == (",", "the"):
            is_title = before == at - 1 and passage.token(before) in ("\n", '"', ":")
            is_bare = passage.word(before + 1) not in words("english", "determiners")
            is_taken_up = mark == "," and (is_bare or passage.word(at + 2) in ("he", "she"))
            return mark in ("", ".", "!") or is_taken_up or (is_title and not mark.isalpha())
        if is_verb(word) or word in words("english", "prepositions", "links") - {"once"}:
            break
    return False


def _is_nobodys(passage: Passage, at: int) -> bool:
    return passage.word(at - 1) not in _OWNERS - {"of", "to", "for"} and passage.word(
        at - 2
    ) not in ("has", "have", "had", "my", "our", "his", "her")


def _is_owned(passage: Passage, at: int) -> bool:
    for before in range(at - 1, at - 7, -1):
        word = passage.word(before)
        if word == "'s" and passage.word(before + 1) in ("a", "an", "the"):
            return False
        if word in _OWNERS:  # "the story of a girl" is not "the mother of a son"
            return not (word in ("of", "to", "for") and passage.word(at) in ("girl", "boy"))
        if word in _NOT_OWNERS or word in words("english", "be"):
            return False
    return False
