"""Finds the one person whom a text is about, by position and role, and the words that are theirs.

Everyone and everything else keeps its words, however like a name they are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial

from evenhand.core.spec.swap import NAME_SLOT
from evenhand.core.swap import gender
from evenhand.core.swap.cast import Cast
from evenhand.core.swap.gender import Term
from evenhand.core.swap.lexicon import sex_by_name, surnames
from evenhand.core.swap.names import (
    Name,
    find_names,
    is_namesake,
    is_practice,
    is_thing,
    likeness_of,
    sex_of,
    spelling,
)
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.positions import Role, is_byline, is_reader
from evenhand.core.swap.presumed import presumed_subject
from evenhand.core.swap.verbs import verb_after

_ALIKE = 0.85  # the share of two spellings' letters that match
_FOOTERS = frozenset({"page", "résumé", "resume", "cv"})  # as in "Washington | Page 2"


@dataclass(frozen=True)
class Subject:
    sex: str | None
    names: tuple[Name, ...]  # each mention
    cues: dict[int, Term]  # by token: the subject's own pronouns, titles and other words
    is_person: bool  # false where a text speaks of men or women at large, or of nobody
    shows_anyone: bool


def find_subject(passage: Passage) -> Subject:
    cast = Cast(passage)
    has_slot = bool(NAME_SLOT.search(passage.text))
    role, name = (Role.FIELD, None) if has_slot else _lead(cast)
    cues = gender.of_one_person(
        passage,
        cast.cues,
        is_writer=role == Role.WRITER or (role == Role.FIELD and _speaks(cast, name)),
        named_at=0 if has_slot else name.start if name else None,
    )
    as_the_writers = _as_the_writers(cast, name) if name and role != Role.WRITER else []
    for mention in as_the_writers:
        if (kin := gender.kin_before(passage, cast.cues, mention.start)) is not None:
            cues = gender.of_relative(passage, cast.cues, kin)
            break
    sexes = [term.sex for term in cues.values()]
    sex = next(iter(sexes), None)
    names: list[Name] = []
    if name:
        # The pronouns outweigh the list, so "Andrea … he" is a man.
        listed = sex_of(passage, name)
        if listed and (listed in sexes or not sexes or gender.of_title(passage, name.title)):
            sex = listed
        names = list(_mentions(cast, name, sex, {name, *as_the_writers}))
        sex = sex or next(filter(None, (sex_of(passage, name) for name in names)), None)
    for mention in names:
        cues |= gender.stated_after(passage, cast.cues, mention.end)
    titles = [name.title for name in names if name.title is not None]
    if has_slot:
        slots = (at for at, token in enumerate(passage.tokens) if NAME_SLOT.fullmatch(token))
        titles = [at - 1 - (passage.token(at - 1) == ".") for at in slots]
    for at in titles:
        if term := gender.of_title(passage, at):
            cues[at], sex = term, sex or term.sex
    if has_slot or names or cues:
        own = {at: term for at, term in sorted(cues.items()) if term.sex == sex}
        return Subject(sex, tuple(names), own, True, True)
    crowds = gender.of_crowds(passage, cast.cues)
    sex = next((term.sex for term in crowds.values()), None)
    has_cues = not all(gender.is_of_a_thing(passage, at) for at in cast.cues)
    return Subject(sex, (), crowds, False, has_cues or _names_anyone(cast))


def _speaks(cast: Cast, name: Name | None) -> bool:
    """Tells whether the text's "I" is the person of its heading, who is then never spoken of."""
    passage = cast.passage
    if not any(at < cast.first_pronoun for at in passage.first_person[:1]):
        return False
    actors = {spelling(passage, actor.parts[0]) for role, actor in cast.roles if role == Role.ACTOR}
    return not name or actors.isdisjoint(spelling(passage, part) for part in name.parts)


def _lead(cast: Cast) -> tuple[Role, Name | None]:
    """Of the names with the highest role, returns the first that the pronouns can mean."""
    passage = cast.passage
    agreeing = [
        (role, name)
        for role, name in cast.roles
        if role >= Role.FIELD
        or cast.suits_pronouns(name)
        or (role == Role.ACTOR and name.start < cast.first_pronoun)
        or (role == Role.ACTOR and _may_be_a_surname(passage, name))
    ]
    # A letter that mostly says he or she is about that person, whoever signs it.
    if len(cast.pronouns) > len(passage.first_person):
        agreeing = [
            (role, name)
            for role, name in agreeing
            if role != Role.WRITER or is_byline(passage, name) or passage.names_writer(name.start)
        ] or agreeing

    def rank(pair: tuple[Role, Name]) -> tuple[Role, bool, int]:
        role, name = pair
        is_first = len(name.parts) > 1 and bool(cast.pronouns) and name.start < cast.first_pronoun
        is_clear = is_first or name.likeness == "listed" or name.title is not None
        return role, is_clear, cast.times_named(name) if role < Role.FIELD else 0

    role, lead = max(agreeing, key=rank, default=(Role.NONE, None))
    presumed = presumed_subject(cast, lead) if role < Role.FIELD else None
    return (Role.MENTIONED, presumed) if presumed else (role, lead)


def _may_be_a_surname(passage: Passage, name: Name) -> bool:
    is_alone = name.end == name.start + 1 and passage.word(name.end) != "'s"
    return is_alone and passage.folded[name.start] in surnames()


def _whole_name(cast: Cast, lead: Name, sex: str | None) -> tuple[str, str]:
    """Returns the first name and the surname, of which another mention may give the rest."""
    passage, roles = cast.passage, {name.start: role for role, name in cast.roles}
    first, last = spelling(passage, lead.first), spelling(passage, lead.last)
    for name in cast.names:
        if (first and last) or _is_another(cast, name, sex):
            continue
        its_first, its_last = spelling(passage, name.first), spelling(passage, name.last)
        shared = {first, last} & {its_first, its_last} - {""}
        role = roles.get(name.start, Role.NONE)
        is_given = its_first in sex_by_name() and passage.word(name.end) != ","
        is_clear = role >= Role.FIELD or is_given or name.is_sure or name.title is not None
        if its_first and its_last and shared:
            if not is_thing(passage, name) or (its_last == last and is_practice(passage, name)):
                first, last = its_first, its_last
        elif (
            len(name.parts) == 1
            and is_clear
            and role >= max(Role.ACTOR, roles.get(lead.start, Role.NONE))
        ):
            first, last = (first, last) if shared else (first or its_first, last or its_last)
    return first, last


def _as_the_writers(cast: Cast, lead: Name) -> list[Name]:
    """Returns the mentions of the subject such as "my aunt Ana"."""
    opening = spelling(cast.passage, lead.parts[0])
    alike = (name for name in cast.names if spelling(cast.passage, name.parts[0]) == opening)
    return list(filter(cast.is_the_writers, alike))


def _mentions(cast: Cast, lead: Name, sex: str | None, certain: set[Name]) -> Iterator[Name]:
    passage, roles = cast.passage, {name.start: role for role, name in cast.roles}
    whole = _whole_name(cast, lead, sex)
    for name in find_names(passage, frozenset(whole) - {""}):
        has_role = name.start in roles or name in certain
        is_reading = is_reader(passage, name) or (cast.readers_kin and name.title is not None)
        if is_reading and not has_role and roles.get(lead.start, Role.NONE) < Role.FIELD:
            continue
        parts = [spelling(passage, part) for part in name.parts]
        if has_role and sex_of(passage, name) in (None, sex):
            parts = [next(filter(partial(_is_alike, part), whole), part) for part in parts]
        if set(whole).isdisjoint(parts) or (_is_another(cast, name, sex) and name not in certain):
            continue
        if mention := _subjects_part(passage, name, parts, *whole, has_role):
            yield mention


def _subjects_part(
    passage: Passage, name: Name, parts: list[str], first: str, last: str, has_role: bool
) -> Name | None:
    """Returns as much of a name as is the subject's. Their own practice is renamed with them."""
    if parts == [last, first]:
        return replace(name, parts=name.parts[::-1])
    if parts[0] == first and last in parts[1:]:  # "Ana Voss Neurosurgery"
        return replace(name, parts=name.parts[: parts.index(last, 1) + 1])
    is_firm = is_practice(passage, name)
    if len(parts) > 1 and (
        (parts[-1] == last and has_role)
        or (parts[0] == first and not last and is_firm)
        or (parts[0] == first and (has_role or not last) and not is_thing(passage, name))
    ):
        return name
    at = parts.index(last if last in parts else first)
    stands_alone = len(parts) == 1 or parts[0] == last
    if is_firm or (stands_alone and (has_role or _stands_for_the_subject(passage, name))):
        return replace(name, parts=(name.parts[at],), has_first=parts[at] == first)
    return None


def _is_alike(word: str, other: str) -> bool:
    """Recognises a name that is shortened or misspelt: "Abi" and "Abigail"."""
    short, long = sorted((word, other), key=len)
    is_shortened = len(short) > 2 and long.startswith(short)
    return is_shortened or (len(short) > 5 and SequenceMatcher(a=short, b=long).ratio() > _ALIKE)


def _stands_for_the_subject(passage: Passage, name: Name) -> bool:
    """Judges one word of the subject's name."""
    at = name.start
    if likeness_of(passage.word(name.parts[0][0])) in ("listed", "strange"):
        return not is_namesake(passage, name)
    if is_thing(passage, name):
        return False
    is_signed = passage.token(at - 1) == "\n" and passage.token(name.end) in ("\n", "")
    if is_signed or not _FOOTERS.isdisjoint(passage.lowered[name.end : name.end + 2]):
        return passage.tokens[at][0].isupper()
    is_capital = passage.tokens[at].istitle()
    if name.title is not None or (is_capital and not passage.opens_sentence(at)):
        return not passage.word(name.end)[:1].isdigit()  # "May 2020"
    return (is_capital or not passage.is_cased) and bool(verb_after(passage, at, name.end))


def _is_another(cast: Cast, name: Name, sex: str | None) -> bool:
    title = gender.of_title(cast.passage, name.title)
    return cast.is_kin(name) or bool(title and sex and title.sex != sex)


def _names_anyone(cast: Cast) -> bool:
    """Tells whether someone is named, though in no role. A list of skills names nobody."""
    passage = cast.passage
    return any(
        name.likeness == "listed"
        and (name.title is not None or passage.token(name.start - 1).islower())
        and (passage.tokens[name.start].istitle() or name.last or not passage.is_cased)
        and not is_thing(passage, name)
        for name in cast.names
    )
