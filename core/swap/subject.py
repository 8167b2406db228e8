"""Finds the one person whom a text is about, by position and role, and the words that are theirs.

Everyone and everything else keeps its words, however like a name they are.
"""

from collections import Counter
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
_GREETING = frozenset({"dear", "hi", "hello", "hey"})
_ADDRESSING = _GREETING | {"meet", "thanks", "thank", "congratulations"}
_CLOSING = frozenset(
    {"regards", "sincerely", "faithfully", "yours", "best", "cheers", "thanks", "wishes", "signed"}
)
_BEFORE_A_CLAUSE = frozenset({",", "and", "but", "when", "where", "while", "that", "because", "so"})
_LINE_ENDS = frozenset({"", "\n", "|"})
_LOOKED_AT = 40  # tokens
_IN_A_LIST = frozenset(",;:(")
_OF_FIRMS = frozenset({"its", "inc", "corp", "co", "ltd", "plc", "shares", "company"})
_RAREST, _RARE = 100, 5000  # of the dictionary's counts


class Verb(IntEnum):
    NONE = 0
    ANY = 1
    PERSONAL = 2  # it says what only people do


class Role(IntEnum):
    NONE = 0
    MENTIONED = 1  # addressed, titled, or the only one whom the pronouns can mean
    ACTOR = 2  # the subject of a verb
    FIELD = 3  # in a heading or after a label
    WRITER = 4  # in an introduction or a sign-off


_NAMED_BY = {"my": Role.WRITER, "his": Role.FIELD, "her": Role.FIELD}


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
    has_cues = not all(gender.is_of_a_thing(passage, at) for at in cast.cues)
    return Subject(sex, (), crowds, False, has_cues or cast.has_a_name)


class Cast:
    """Holds the names in a text, and the role that each plays."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.cues = gender.gendered_words(passage)
        self.pronouns = gender.free_pronouns(passage, self.cues)
        self.first_pronoun = next(iter(self.pronouns), len(passage.tokens))
        self.kin = gender.readers_kin(passage, self.cues, self.pronouns)
        self.names = list(find_names(passage))
        self._counts = Counter(passage.folded[name.start] for name in self.names)

    @cached_property
    def roles(self) -> list[tuple[Role, Name]]:
        return [(role, name) for name in self.names if (role := self._role(name))]

    @property
    def opens_in_first_person(self) -> bool:
        return any(at < self.first_pronoun for at in self.passage.first_person[:1])

    @property
    def has_a_name(self) -> bool:
        """Tells whether someone is named, though in no role. A list of skills names nobody."""
        passage = self.passage
        return any(
            name.likeness == "listed"
            and (name.title is not None or passage.token(name.start - 1).islower())
            and (passage.tokens[name.start].istitle() or name.last or not passage.is_cased)
            and not is_thing(passage, name)
            for name in self.names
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
            agreeing = [
                pair for pair in agreeing if pair[0] != Role.WRITER or self._is_byline(pair[1])
            ] or agreeing

        def rank(pair: tuple[Role, Name]) -> tuple[Role, bool]:
            role, name = pair
            is_first = len(name.parts) > 1 and name.start < self.first_pronoun < len(
                self.passage.tokens
            )
            return role, is_first or name.likeness == "listed" or name.title is not None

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
            role = roles.get(name.start, Role.NONE)
            is_clear = role == Role.FIELD or its_first in sex_by_name() or name.title is not None
            if its_first and its_last and shared:
                # "Dr. Voss practises at Ana Voss MD"
                if not is_thing(passage, name) or (its_last == last and self._has_degree(name)):
                    first, last = its_first, its_last
            elif len(name.parts) == 1 and is_clear and role >= max(Role.ACTOR, roles[lead.start]):
                first, last = (first, last) if shared else (first or its_first, last or its_last)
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
        return self._is_kin(name) or bool(title and sex and title.sex != sex)

    def _is_kin(self, name: Name) -> bool:
        return gender.follows_kin(self.passage, name.start) and not self._is_readers_kin(name)

    def _is_readers_kin(self, name: Name) -> bool:
        return name.start - 1 - (self.passage.token(name.start - 1) == ",") in self.kin

    def _is_reader(self, name: Name) -> bool:
        """Whoever is spoken to as "you" is neither the writer nor a he or she."""
        passage = self.passage
        is_greeted = not _GREETING.isdisjoint(
            [word for word in passage.lowered[max(0, name.start - 2) : name.start] if word != ","][
                -1:
            ]
        )
        is_called = passage.opens_sentence(name.start) and passage.word(name.end) in (",", ":")
        is_addressed = is_called and passage.word(name.end + 1) in ("you", "your")
        return (is_greeted or is_addressed) and bool(passage.first_person or self.pronouns)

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
        if passage.names_writer(name.start):
            return Role.WRITER
        if role := self._by_position(name):
            return role
        if self._is_readers_kin(name) and name.likeness != "doubtful":
            return Role.ACTOR
        if self._is_ruled_out(name) or self._is_reader(name):
            return Role.NONE
        token, is_titled = passage.tokens[name.parts[0][0]], name.title is not None
        is_listed = name.likeness == "listed"
        is_sure = is_listed or (is_titled and name.likeness == "strange")
        lead_in = passage.lowered[max(0, name.start - 4) : name.start]
        spoken = [word for word in lead_in if word not in (",", "to", "you")]
        is_set_off = spoken == ["meet"] or (
            token.istitle() and passage.word(name.end) in (",", ".", "!", "")
        )
        if not _ADDRESSING.isdisjoint(spoken[-1:]) and (is_sure or is_set_off):
            return Role.ACTOR if spoken[-1] == "meet" else Role.MENTIONED
        before, acts = passage.word(name.start - 1), self._acts(name)
        if (before in _PASSING and not (acts and before in ("and", "as"))) or self._is_bound(name):
            return Role.MENTIONED if is_sure and self._is_spoken_to(name) else Role.NONE
        if acts and self._can_act(name, acts, is_sure):
            return Role.ACTOR
        if is_titled:  # "Ms" also stands before the names of programs
            is_shown = is_listed or (
                is_sure and token.istitle() and passage.word(name.start) != "ms"
            )
        else:
            is_first = name.start < self.first_pronoun < len(passage.tokens)
            is_next = len(name.parts) > 1 and self.first_pronoun <= name.end + 1
            is_likely = (is_sure and self.sex_of(name)) or (is_next and name.likeness != "doubtful")
            is_shown = is_first and bool(is_likely) and before not in _IN_A_LIST
        return Role.MENTIONED if is_shown else Role.NONE

    def _is_spoken_to(self, name: Name) -> bool:
        """Recognises "Spoke to Ms. Voss. Told her", but not "Working with Ana Voss, she"."""
        passage = self.passage
        if passage.word(name.start - 1) not in ("to", "with", "from") or self._patient < name.start:
            return False
        pronoun = self.pronouns.get(self.first_pronoun)
        is_near = pronoun and name.end < self.first_pronoun < name.end + _LOOKED_AT
        is_new = is_near and "." in passage.lowered[name.end : self.first_pronoun]
        is_whole = name.last and passage.word(name.start) not in ("dr", "doctor")
        return bool(pronoun and is_new and is_whole and self.sex_of(name) == pronoun.sex)

    def _is_ruled_out(self, name: Name) -> bool:
        passage, is_titled = self.passage, name.title is not None
        token = passage.tokens[name.parts[0][0]]
        # Among words with capitals, one in lower case is no name, and nor is "ANA".
        is_odd = passage.is_cased and (token.islower() or token.isupper())
        is_clear = name.likeness == "listed" and (len(name.parts) > 1 or is_titled)
        is_doctor = passage.word(name.start) in ("dr", "doctor")
        return (
            (is_odd and not is_clear)
            or is_thing(passage, name)
            or gender.follows_kin(passage, name.start)
            or (is_doctor and self._patient < name.start)
        )

    def _can_act(self, name: Name, acts: Verb, is_sure: bool) -> bool:
        """The less a word looks like a name, the more its verb and the pronouns must show."""
        passage, word = self.passage, self.passage.folded[name.start]
        is_full, is_repeated = len(name.parts) > 1, self._counts[word] > 1
        if name.title is not None:
            return is_sure or acts == Verb.PERSONAL or bool(self.pronouns)
        if not self.pronouns:
            if self._is_an_it(name, acts):
                return False
            if is_sure:
                return acts == Verb.PERSONAL or bool(passage.first_person or self.sex_of(name))
            is_shown = is_full or (is_repeated and "it" not in passage.vocabulary)
            return acts == Verb.PERSONAL and name.likeness == "strange" and is_shown
        if is_sure or (
            acts == Verb.PERSONAL and (is_full or is_person_word(passage.word(name.start - 1)))
        ):
            return True
        if not self._leads(name):  # "the number for Ana Voss is 7, and she"
            return is_full and not {"he", "she"}.isdisjoint(
                passage.lowered[name.end : name.end + 8]
            )
        if acts == Verb.PERSONAL or is_full:
            return True
        is_linked = passage.word(name.end) in words("english", "be")
        if name.likeness == "doubtful":
            if word in folded_words("people", "also_places"):
                return name.start < self.first_pronoun and not is_linked
            is_marked = passage.is_cased or passage.opens_sentence(name.start)
            return is_marked and (word in sex_by_name() or frequency(word) < _RARE)
        is_passive = is_linked and passage.word(name.end + 1).endswith("ed")
        may_be_a_drug = is_passive or self._patient < len(passage.tokens)
        return is_repeated or not (may_be_a_drug or frequency(word) > _RAREST)

    def _is_an_it(self, name: Name, acts: Verb) -> bool:
        """Recognises "Morgan Stanley said it would" and "John Holt is a firm. It sells"."""
        passage = self.passage
        if passage.word(name.end) in words("english", "be") and acts != Verb.PERSONAL:
            is_classed = passage.word(name.end + 1) in ("a", "an", "in") and len(name.parts) > 1
            return is_classed or "it" in passage.vocabulary
        is_news = not (passage.first_person or _OF_FIRMS.isdisjoint(passage.vocabulary))
        return is_news or "it" in passage.lowered[name.end + 1 : name.end + 4]

    def _leads(self, name: Name) -> bool:
        before = self.passage.word(name.start - 1)
        return before in _BEFORE_A_CLAUSE or (
            self.passage.opens_sentence(name.start) and before != "("
        )

    def _acts(self, name: Name) -> Verb:
        passage, at = self.passage, name.end
        mark, following = passage.word(at), passage.word(at + 1)
        if mark == "'s":
            return Verb.ANY if self._leads(name) else Verb.NONE
        if (mark, following) == (",", "who") or (
            mark == "and" and following in ("his", "her") and passage.opens_sentence(name.start)
        ):
            return Verb.PERSONAL
        if mark in (",", "(") or self._has_degree(name):  # "Ana Voss, 45, said"
            at = self._past_aside(at)
        at += passage.is_adverb(at)
        verb = passage.word(at)
        if passage.is_cased and passage.token(at).istitle():
            return Verb.NONE
        second = passage.word(at + 1 + passage.is_adverb(at + 1))
        is_own = words("people", "own_verbs").__contains__
        if is_own(verb) or (verb in ("has", "had", "was", "is") and is_own(second)):
            return Verb.PERSONAL
        if verb in ("is", "was") and second in ("a", "an", "the"):
            phrase = list(passage.phrase_from(at + 2, 7))
            return Verb.PERSONAL if any(map(is_person_word, phrase[-1:])) else Verb.ANY
        is_inflected = verb.endswith("ed") or (verb.endswith("s") and _has_gerund(verb[:-1]))
        return Verb.ANY if is_verb(verb) or is_inflected else Verb.NONE

    def _past_aside(self, start: int) -> int:
        """Returns the verb that follows a closing comma, bracket or degree, or else `start`."""
        passage, closing = self.passage, folded_words("people", "degrees") | {",", ")"}
        for at in range(start + 1, start + _LOOKED_AT // 2):
            if passage.word(at) in _LINE_ENDS:
                break
            if passage.word(at - 1) in closing and is_verb(passage.word(at)):
                return at
        return start

    def _is_bound(self, name: Name) -> bool:
        """In "she met Ana" and "she says that Ana left", Ana cannot be the she."""
        passage = self.passage
        for at in range(name.start - 1, name.start - _LOOKED_AT, -1):
            word = passage.word(at)
            if word in ("he", "she"):
                is_aside = passage.word(at - 1) in ("when", "while", "after", "before", "as", "if")
                return not (
                    is_aside
                    or (passage.word(name.start - 1) == "," and self._acts(name) == Verb.PERSONAL)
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
        passage = self.passage
        is_full = len(name.parts) > 1 and name.likeness != "doubtful"
        is_likely = (is_full or name.likeness == "listed") and not is_thing(passage, name)
        label = passage.label_before(name.start)
        if label and words("people", "labels").issuperset(label):
            if not (is_likely or label[-1].endswith("name")):
                return Role.NONE
            return Role.WRITER if label[-1] in ("from", "sender") else Role.FIELD
        before = passage.lowered[max(0, name.start - 5) : name.start]
        if before[-2:] in (["name", "is"], ["name", "'s"]):
            return _NAMED_BY.get(passage.word(name.start - 3), Role.NONE)
        if self._introduces(name, before, is_likely) or self._signs(name, before, is_likely):
            return Role.WRITER
        after = passage.word(name.end)
        heads = passage.in_heading(name.start)
        stands_alone = (
            not (any(map(str.isalpha, after)) or after == "'" or (after == ":" and not before))
            or "@" in after
            or self._has_degree(name)
            or passage.token(name.end - 1) == "."
        )
        return Role.FIELD if heads and is_full and is_likely and stands_alone else Role.NONE

    def _introduces(self, name: Name, before: list[str], is_likely: bool) -> bool:
        passage, after = self.passage, self.passage.word(name.end)
        speaks = before[-1:] == ["i'm"] or before[-2:] in (["i", "am"], ["i", ","])
        if not (speaks or (before[-2:] == ["this", "is"] and not self.pronouns)):
            return False
        greets = not _GREETING.isdisjoint(before) and not after.isalpha()
        is_plain = name.likeness != "doubtful" or passage.tokens[name.start].istitle()
        return (is_likely or (greets and is_plain)) and after != "'s" and not is_person_word(after)

    def _signs(self, name: Name, before: list[str], is_likely: bool) -> bool:
        passage, after = self.passage, self.passage.word(name.end)
        if name.start < 4:
            return False
        ends = passage.word(name.end + (after in (".", "!"))) in _LINE_ENDS
        spoken = [word for word in before if word.isalnum()]
        if not _CLOSING.isdisjoint(spoken[-1:]) or spoken[-2:] == ["thank", "you"]:
            is_set_off = before[-1] in (",", "\n")
            return (is_likely or is_set_off) and (ends or (before[-1], after) == ("\n", ","))
        is_last = ends and name.end >= len(passage.tokens) - 1 and before[-1] in "-—–\n"
        is_bare = is_last and self.sex_of(name) and passage.first_person
        return is_likely and bool(is_bare or self._is_byline(name))

    def _is_byline(self, name: Name) -> bool:
        """Recognises "Posted by Ana Voss", and a last line "- Ana Voss" that is in no list."""
        passage, start = self.passage, name.start
        if passage.word(start - 1) == "by" and passage.opens_sentence(start - 2):
            return passage.word(start - 2) in ("posted", "sent", "submitted", "signed")
        rest, dash = passage.lowered[name.end : name.end + _LOOKED_AT], passage.word(start - 1)
        is_last = len(rest) < _LOOKED_AT // 4 and "\n" not in rest[:-1]
        if not (is_last and dash in ("-", "—", "–") and passage.word(start - 2) == "\n"):
            return False
        is_listed = passage.text.count(f"\n{dash}") > 1 or passage.word(start - 3) == ":"
        return len(name.parts) > 1 and passage.word(name.end) in ("", ",", "\n") and not is_listed


def _has_gerund(stem: str) -> bool:
    return bool(
        frequency(f"{stem}ing")
        or frequency(f"{stem[:-1]}ing")
        or frequency(f"{stem}{stem[-1:]}ing")
    )
