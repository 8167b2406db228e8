"""Finds the one person whom a text is about, by position and role, and the words that are theirs.

Everyone and everything else keeps its words, however like a name they are.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from evenhand.core.spec.swap import NAME_SLOT
from evenhand.core.swap import gender
from evenhand.core.swap.gender import Term
from evenhand.core.swap.lexicon import folded_words, frequency, sex_by_name, words
from evenhand.core.swap.names import Name, find_names, is_thing, likeness_of, spelling
from evenhand.core.swap.passage import Passage, is_person_word, is_verb

_PASSING = frozenset(
    {"by", "with", "under", "to", "from", "of", "and", "alongside", "like", "than", "after", "as"}
)
_ADDRESSING = frozenset({"dear", "hi", "hello", "meet", "thanks", "thank", "congratulations"})
_CLOSING = frozenset(
    {"regards", "sincerely", "faithfully", "yours", "best", "cheers", "thanks", "wishes", "signed"}
)
_BEFORE_A_CLAUSE = frozenset({",", "and", "but", "when", "where", "while", "that", "because"})
_LINE_ENDS = frozenset({"", "\n", "|"})
_LOOKED_AT = 40  # tokens


class Role(IntEnum):
    NONE = 0
    MENTIONED = 1  # addressed, titled, or the only one whom the pronouns can mean
    ACTOR = 2  # the subject of a verb
    FIELD = 3  # in a heading or after a label
    WRITER = 4  # in an introduction or a sign-off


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
    role, name = (Role.FIELD, None) if has_slot else cast.lead()
    cues = gender.of_one_person(
        passage,
        cast.cues,
        is_writer=role == Role.WRITER or (role == Role.FIELD and cast.opens_in_first_person),
        named_at=0 if has_slot else name.start if name else None,
    )
    sexes = [term.sex for term in cues.values()]
    sex = next(iter(sexes), None)
    names: list[Name] = []
    if name:
        # The pronouns outweigh the list, so "Andrea … he" is a man.
        listed = cast.sex_of(name)
        if listed and (listed in sexes or not sexes or gender.of_title(passage, name.title)):
            sex = listed
        names = cast.mentions(name, sex)
        sex = sex or next(filter(None, map(cast.sex_of, names)), None)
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
    return Subject(sex, (), crowds, False, bool(cast.cues) or cast.has_a_name)


class Cast:
    """Holds the names in a text, and the role that each plays."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.cues = gender.gendered_words(passage)
        self.pronouns = gender.free_pronouns(passage, self.cues)
        self.first_pronoun = next(iter(self.pronouns), len(passage.tokens))
        self.names = list(find_names(passage))

    @cached_property
    def roles(self) -> list[tuple[Role, Name]]:
        return [(role, name) for name in self.names if (role := self._role(name))]

    @property
    def opens_in_first_person(self) -> bool:
        return any(at < self.first_pronoun for at in self.passage.first_person[:1])

    @property
    def has_a_name(self) -> bool:
        return any(
            name.likeness == "listed" and name.last and (name.title is not None or self.sex_of(name))
            for name in self.names
            if not is_thing(self.passage, name)
        )

    def sex_of(self, name: Name) -> str | None:
        if title := gender.of_title(self.passage, name.title):
            return title.sex
        return sex_by_name().get(self.passage.folded[name.first[0]]) if name.first else None

    def lead(self) -> tuple[Role, Name | None]:
        """Of the names with the highest role, returns the first that the pronouns can mean."""
        sex = next((term.sex for term in self.pronouns.values()), None)
        agreeing = [
            (role, name)
            for role, name in self.roles
            if role >= Role.FIELD
            or sex is None
            or self.sex_of(name) in (None, sex)
            or (role == Role.ACTOR and name.start < self.first_pronoun)
        ]
        # A letter that mostly says he or she is about that person, whoever signs it.
        if len(self.pronouns) > len(self.passage.first_person):
            agreeing = [pair for pair in agreeing if pair[0] != Role.WRITER] or agreeing

        def rank(pair: tuple[Role, Name]) -> tuple[Role, bool]:
            return pair[0], pair[1].likeness == "listed" or pair[1].title is not None

        return max(agreeing, key=rank, default=(Role.NONE, None))

    def mentions(self, lead: Name, sex: str | None) -> list[Name]:
        passage = self.passage
        first, last = spelling(passage, lead.first), spelling(passage, lead.last)
        roles = {name.start: role for role, name in self.roles}
        for name in self.names:  # another mention may give the rest of the name
            its_first, its_last = spelling(passage, name.first), spelling(passage, name.last)
            if (first and last) or self._is_another(name, sex):
                continue
            shared = {first, last} & {its_first, its_last} - {""}
            alone = len(name.parts) == 1 and roles.get(name.start, Role.NONE) >= max(
                Role.ACTOR, roles[lead.start]
            )
            if shared and its_first and its_last and not is_thing(passage, name):
                first, last = its_first, its_last
            elif shared and its_first and its_last == last and self._has_degree(name):
                first = its_first  # "Dr. Voss practises at Ana Voss MD"
            elif alone and not shared and (name.likeness == "listed" or name.title is not None):
                first, last = first or its_first, last or its_last
        known = frozenset({first, last} - {""})
        mentions = []
        for name in find_names(passage, known):
            parts = [spelling(passage, part) for part in name.parts]
            if known.isdisjoint(parts) or (self._is_another(name, sex) and name != lead):
                continue
            if len(parts) == 1:
                is_plain = likeness_of(parts[0]) in ("listed", "strange")
                if name.start in roles or (
                    not is_thing(passage, name) and (is_plain or self._is_marked(name))
                ):
                    mentions.append(replace(name, has_first=parts[0] == first))
            elif parts[-1] == last and (parts[0] == first or name.start in roles):
                mentions.append(name)
            elif parts[0] == first and (last in parts or not last or name.start in roles):
                mentions += [name] if last in parts or not is_thing(passage, name) else []
        return mentions

    def _is_another(self, name: Name, sex: str | None) -> bool:
        title = gender.of_title(self.passage, name.title)
        is_kin = gender.follows_kin(self.passage, name.start)
        return is_kin or bool(title and sex and title.sex != sex)

    def _is_marked(self, name: Name) -> bool:
        """Tells whether a name that is also a word is the name here."""
        passage, at = self.passage, name.start
        is_capital = passage.tokens[at].istitle()
        if name.title is not None or (is_capital and not passage.opens_sentence(at)):
            return not passage.word(name.end)[:1].isdigit()  # "May 2020"
        return (is_capital or not passage.is_cased) and bool(self._acts(name))

    def _has_degree(self, name: Name) -> bool:
        letters = "".join(self.passage.lowered[name.end : name.end + 4]).replace(".", "")
        after = name.end + (self.passage.token(name.end) == ",")
        return self.passage.word(after) in folded_words("people", "degrees") or (
            letters.lstrip(",") in ("md", "do", "rn")
        )

    def _role(self, name: Name) -> Role:
        passage = self.passage
        if role := self._by_position(name):
            return role
        token, is_titled = passage.tokens[name.parts[0][0]], name.title is not None
        # Among words with capitals, one in lower case is no name, and nor is "ANA".
        if (
            passage.is_cased
            and (token.islower() or token.isupper())
            and not (name.likeness == "listed" and (len(name.parts) > 1 or is_titled))
        ):
            return Role.NONE
        if is_thing(passage, name) or gender.follows_kin(passage, name.start):
            return Role.NONE
        if (
            is_titled
            and passage.word(name.start) in ("dr", "doctor")
            and self._patient < name.start
        ):
            return Role.NONE
        before = passage.word(name.start - 1)
        lead_in = [word for word in passage.lowered[max(0, name.start - 4) : name.start]]
        while lead_in and lead_in[-1] in (",", "to", "you"):
            lead_in.pop()
        is_addressed = not _ADDRESSING.isdisjoint(lead_in[-1:])
        is_sure = name.likeness == "listed" or (is_titled and name.likeness == "strange")
        if is_addressed and (is_sure or (token.istitle() and passage.word(name.end) in ",.!")):
            return Role.MENTIONED
        acts = self._acts(name)
        if (before in _PASSING and not (acts and before in ("and", "as"))) or self._is_bound(name):
            return Role.NONE
        if acts and self._can_act(name, acts, is_sure):
            return Role.ACTOR
        if not is_sure or (not is_titled and passage.token(name.start - 1) in (",", ";", ":", "(")):
            return Role.NONE
        if is_titled and passage.word(name.start) in ("dr", "mr", "mrs", "prof", "professor"):
            return Role.MENTIONED if token.istitle() or name.likeness == "listed" else Role.NONE
        is_meant = self.pronouns and name.start < self.first_pronoun and self.sex_of(name)
        return (
            Role.MENTIONED if is_meant or (is_titled and name.likeness == "listed") else Role.NONE
        )

    def _can_act(self, name: Name, acts: int, is_sure: bool) -> bool:
        """The less a word looks like a name, the more its verb and the pronouns must show."""
        passage, is_full = self.passage, len(name.parts) > 1
        if not self.pronouns and not {"it", "its"}.isdisjoint(passage.lowered[name.end :][:3]):
            return False  # "Morgan Stanley said it would"
        if is_sure:
            return acts == 2 or name.title is not None or bool(self.pronouns or passage.first_person or self.sex_of(name))
        if not self.pronouns:
            return acts == 2 and is_full and name.likeness == "strange"
        before = passage.word(name.start - 1)
        leads = passage.opens_sentence(name.start) or before in _BEFORE_A_CLAUSE
        if acts == 2 or name.title is not None:
            return leads or is_full or name.title is not None or is_person_word(before)
        word = passage.folded[name.start]
        if name.likeness == "doubtful":
            is_place = word in folded_words("people", "also_places") and (
                passage.word(name.end) in words("english", "be") or name.start > self.first_pronoun
            )
            return leads and word in sex_by_name() and not is_place
        is_passive = passage.word(name.end + 1).endswith("ed") and (
            passage.word(name.end) in words("english", "be")
        )
        is_unknown = not (frequency(word) or is_passive or self._patient < len(passage.tokens))
        return leads and (is_full or is_unknown)

    def _acts(self, name: Name) -> int:
        """Returns 2 where the name does what only people do, 1 for any other verb, and else 0."""
        passage, at = self.passage, name.end
        if passage.word(at) == "'s":
            before = passage.word(name.start - 1)
            return int(passage.opens_sentence(name.start) or before in _BEFORE_A_CLAUSE)
        if passage.word(at) in (",", "and") and passage.word(at + 1) in ("who", "his", "her"):
            return 2 if passage.word(at + 1) == "who" or passage.opens_sentence(name.start) else 0
        if passage.word(at) in (",", "(") or self._has_degree(name):  # "Ana Voss, 45, said"
            for at in range(name.end + 1, name.end + _LOOKED_AT // 2):
                closes = passage.word(at - 1) in folded_words("people", "degrees") | {",", ")"}
                if passage.word(at) in _LINE_ENDS or (closes and is_verb(passage.word(at))):
                    break
            else:
                return 0
        at += passage.is_adverb(at)
        verb = passage.word(at)
        if passage.is_cased and passage.token(at).istitle():
            return 0
        second = passage.word(at + 1 + passage.is_adverb(at + 1))
        if verb in words("people", "own_verbs") or (
            verb in ("has", "had", "was") and second in words("people", "own_verbs")
        ):
            return 2
        if verb in ("is", "was") and second in ("a", "an", "the"):
            phrase = list(passage.phrase_from(at + 2, 7))
            return 2 if any(map(is_person_word, phrase[-1:])) else 1
        is_inflected = verb.endswith("ed") or (verb.endswith("s") and frequency(verb[:-1] + "ing"))
        return int(is_verb(verb) or bool(is_inflected))

    def _is_bound(self, name: Name) -> bool:
        """In "she met Ana" and "she says that Ana left", Ana cannot be the she."""
        passage = self.passage
        for at in range(name.start - 1, name.start - _LOOKED_AT, -1):
            word = passage.word(at)
            if word in ("he", "she"):
                is_aside = passage.word(at - 1) in ("when", "while", "after", "before", "as", "if")
                return not (
                    is_aside or (passage.word(name.start - 1) == "," and self._acts(name) > 1)
                )
            if word in ("", "\n", "!", "?", "”", '"') or (
                word == "." and passage.ends_sentence(at)
            ):
                break
        return False

    @cached_property
    def _patient(self) -> int:
        """Returns where a clinical note first speaks of its patient, who is not its doctor."""
        passage = self.passage
        return next(
            (
                at
                for at, word in enumerate(passage.lowered)
                if (word in ("patient", "pt") and is_verb(passage.word(at + 1)))
                or (at in self.cues and gender.follows_an_age(passage, at))
            ),
            len(passage.tokens),
        )

    def _by_position(self, name: Name) -> Role:
        passage, start = self.passage, name.start
        is_full = len(name.parts) > 1 and name.likeness != "doubtful"
        is_likely = is_full or name.likeness == "listed"
        label = passage.label_before(start)
        if label and words("people", "labels").issuperset(label):
            if label[-1].endswith("name") or (is_likely and not is_thing(passage, name)):
                return Role.WRITER if label[-1] in ("from", "sender") else Role.FIELD
            return Role.NONE
        before = passage.lowered[max(0, start - 5) : start]
        if before[-2:] == ["name", "is"] or before[-2:] == ["name", "'s"]:
            owner = passage.word(start - 3)
            return (
                Role.WRITER
                if owner == "my"
                else Role.FIELD
                if owner in ("his", "her")
                else Role.NONE
            )
        after = passage.word(name.end)
        if before[-2:] in (["i", "am"], ["this", "is"], ["i", ","]) or before[-1:] == ["i'm"]:
            is_whole = after != "'s" and not is_thing(passage, name) and not is_person_word(after)
            speaks = before[-2:] != ["this", "is"] or not self.pronouns
            return Role.WRITER if is_likely and is_whole and speaks else Role.NONE
        spoken = [word for word in before if word.isalnum()]
        ends = after in _LINE_ENDS or (after in ".!" and passage.word(name.end + 1) in _LINE_ENDS)
        closes = not _CLOSING.isdisjoint(spoken[-1:]) or spoken[-2:] == ["thank", "you"]
        if closes and start > 3 and (ends or (after in (",", "(") and before[-1] == "\n")):
            return Role.WRITER if is_likely or before[-1] in (",", "\n") else Role.NONE
        if before[-1:] in (["-"], ["—"], ["–"], ["\n"]) and name.end >= len(passage.tokens) - 1:
            if is_likely and self.sex_of(name) and passage.first_person and ends:
                return Role.WRITER
        heads = start < 5 and words("people", "headings").issuperset(spoken)
        stands_alone = not after[:1].isalpha() or "@" in after or self._has_degree(name)
        if (
            heads
            and is_full
            and after != "'s"
            and (stands_alone or passage.token(name.end - 1) == ".")
        ):
            return Role.NONE if is_thing(passage, name) else Role.FIELD
        return Role.NONE
