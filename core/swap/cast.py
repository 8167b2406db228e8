"""Gives each name its role. In running text, clues are weighed to tell people from things."""

from collections import Counter
from functools import cached_property
from itertools import takewhile

from evenhand.core.swap import gender
from evenhand.core.swap.lexicon import folded_words, frequency, sex_by_name, surnames, words
from evenhand.core.swap.names import Name, case_of, find_names, is_thing, sex_of
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word, is_verb
from evenhand.core.swap.positions import Role, addressed_role, is_reader, stated_role
from evenhand.core.swap.verbs import Verb, opens_clause, verb_after

_PASSING = frozenset(
    {"by", "with", "under", "to", "from", "of", "and", "alongside", "like", "than", "after", "as"}
)
_SUBORDINATE = frozenset({"when", "while", "after", "before", "as", "if", "because", "since"})
_OF_FIRMS = frozenset({"its", "inc", "corp", "co", "ltd", "plc", "shares", "company"})
_DOCTORS = frozenset({"dr", "doctor"})
_LOOKED_AT, _TAKEN_UP = 40, 4  # tokens
_RAREST, _RARE = 100, 5000  # of the dictionary's counts
_ENOUGH = 8  # points, for a name to be taken for a person's


class Cast:
    """Holds the names in a text, and the role that each plays."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.cues = gender.gendered_words(passage)
        self.pronouns = gender.free_pronouns(passage, self.cues)
        self.first_pronoun = next(iter(self.pronouns), len(passage.tokens))
        self.sex = next((term.sex for term in self.pronouns.values()), None)
        self.names = list(find_names(passage))
        self.readers_kin = gender.readers_kin(passage, self.cues, self.pronouns)
        self._spelt = frozenset(passage.tokens)
        self._counts = Counter(passage.folded[at] for name in self.names for at, _ in name.parts)

    @cached_property
    def roles(self) -> list[tuple[Role, Name]]:
        return [(role, name) for name in self.names if (role := self._role(name))]

    def times_named(self, name: Name) -> int:
        return max(self._counts[self.passage.folded[at]] for at, _ in name.parts)

    def is_kin(self, name: Name) -> bool:
        """Recognises "her son Tom" and "her co-author, Ana Voss,", who are not the subject."""
        passage, before = self.passage, self.passage.lowered[max(0, name.start - 6) : name.start]
        if self._is_readers_kin(name):
            return False
        if before[-1:] == [","] and passage.word(name.end) == ",":
            phrase = takewhile(lambda word: not is_function_word(word), reversed(before[:-1]))
            if passage.word(name.start - 2 - len(list(phrase))) in ("my", "our", "his", "her"):
                return True
        # "Among her patients, Ana is loved"
        ends_an_opening = before[-1:] == [","] and not passage.opens_sentence(name.start - 3)
        acts = passage.word(name.end).isalpha() and verb_after(passage, name.start, name.end)
        return gender.follows_kin(passage, name.start) and not (ends_an_opening and acts)

    def is_the_writers(self, name: Name) -> bool:
        """Recognises "my aunt Ana" and "our guide, Tom,", but not a relative named in passing."""
        before = self.passage.lowered[max(0, name.start - 4) : name.start]
        is_owned = self.is_kin(name) and not {"my", "our"}.isdisjoint(before)
        is_in_passing = gender.kin_before(self.passage, self.cues, name.start) is not None and not (
            self.is_taken_up(name) or self.times_named(name) > 1
        )
        return is_owned and not is_in_passing

    def suits_pronouns(self, name: Name) -> bool:
        return self.sex is None or sex_of(self.passage, name) in (None, self.sex)

    def is_taken_up(self, name: Name) -> bool:
        """Tells whether the next pronoun can mean this name."""
        for at in range(name.end, name.end + _LOOKED_AT):
            if (term := self.cues.get(at)) and term.kind == "pronouns":
                return sex_of(self.passage, name) in (None, term.sex)
        return False

    @cached_property
    def nameless_subject(self) -> int | None:
        """Finds the opening word of "Tenant says that her tap drips", which the pronouns mean."""
        at = int(self.passage.word(0) == "the")
        is_named = any(name.start <= at + 1 for name in self.names[:1])
        return (
            at if self.pronouns and is_person_word(self.passage.word(at)) and not is_named else None
        )

    @cached_property
    def _names_of_kin(self) -> set[str]:
        kin = (name for name in self.names if name.title is None and self.is_kin(name))
        return {self.passage.folded[name.start] for name in kin}

    def _is_readers_kin(self, name: Name) -> bool:
        return name.start - 1 - (self.passage.token(name.start - 1) == ",") in self.readers_kin

    def _role(self, name: Name) -> Role:
        passage = self.passage
        if self.readers_kin and not passage.names_writer(name.start):
            return self._role_beside_readers_kin(name)
        stated = stated_role(passage, name, bool(self.pronouns))
        return stated if stated >= Role.FIELD else max(stated, self._role_in_prose(name))

    def _role_in_prose(self, name: Name) -> Role:
        passage = self.passage
        is_of_kin = len(name.parts) == 1 and passage.folded[name.start] in self._names_of_kin
        if self.is_ruled_out(name) or self.is_kin(name) or is_of_kin:
            return Role.NONE
        if role := addressed_role(passage, name):
            return role
        before, verb = passage.word(name.start - 1), verb_after(passage, name.start, name.end)
        is_bound = self.is_bound(name, verb)
        if not is_bound and (before not in _PASSING or (verb and before in ("and", "as"))):
            points = _points_for_shape(passage, name) + self._points_for_context(name, verb)
            if points >= _ENOUGH:
                return Role.ACTOR if verb else Role.MENTIONED
        is_known = self._is_antecedent(name) or (self._is_familiar(name) and not is_bound)
        return Role.MENTIONED if is_known else Role.NONE

    def _role_beside_readers_kin(self, name: Name) -> Role:
        """A letter about "your daughter" is about neither its writer nor its reader."""
        acts = name.title is None and verb_after(self.passage, name.start, name.end)
        is_first = name.start < self.first_pronoun
        is_hers = acts and is_first and sex_of(self.passage, name) == self.sex
        is_named = self._is_readers_kin(name) and name.likeness != "doubtful"
        return Role.ACTOR if is_named or is_hers else Role.NONE

    def _points_for_context(self, name: Name, verb: Verb) -> int:
        passage, word = self.passage, self.passage.folded[name.parts[0][0]]
        is_meant, is_titled = self._can_be_meant(name, verb), name.title is not None
        is_linked = passage.word(name.end) in words("english", "be")
        is_unknown = len(name.parts) == 1 and not is_titled and word not in sex_by_name()
        is_a_drug = self._patient < len(passage.tokens) or (
            is_linked and passage.word(name.end + 1).endswith("ed")
        )
        is_a_town = passage.token(name.start - 1) == "," and passage.token(name.start - 2).istitle()
        is_a_town &= passage.word(name.start - 2) not in words("people", "institutions")
        is_first = name.start < self.first_pronoun and (word in surnames() or not is_linked)
        is_first |= passage.opens_sentence(name.start) and sex_of(passage, name) == self.sex
        clues = (
            (4, verb == Verb.PERSONAL),
            (2, verb == Verb.ANY and self._leads(name)),
            (3, is_meant),
            (1, bool(verb) and self._counts[word] > 1),
            (1, bool(verb) and name.is_sure and bool(passage.first_person)),
            (2, is_first and is_meant and word in folded_words("people", "also_places")),
            (-1, is_unknown and verb == Verb.ANY and (is_a_drug or is_a_town)),
            (-2, not (self.pronouns or name.is_sure) and "it" in passage.vocabulary),
            (-_ENOUGH, not (verb or is_meant or is_titled)),
            (-_ENOUGH, not (self.pronouns or is_titled) and self.is_an_it(name, verb)),
        )
        return sum(points for points, is_there in clues if is_there)

    def _leads(self, name: Name) -> bool:
        """Tells whether the verb after a name is likely to be its own."""
        following = self.passage.lowered[name.end : name.end + 8]
        is_taken_up = len(name.parts) > 1 and not {"he", "she"}.isdisjoint(following)
        is_clear = name.is_sure or name.title is not None
        return is_clear or is_taken_up or opens_clause(self.passage, name.start)

    def _can_be_meant(self, name: Name, verb: Verb) -> bool:
        """Tells whether the text's he or she can be this name."""
        before = self.passage.word(name.start - 1)
        if not self.pronouns:
            return False
        if verb:
            is_marked = len(name.parts) > 1 or is_person_word(before)
            return (is_marked and verb == Verb.PERSONAL) or self._leads(name)
        if before in (",", ";", ":", "("):  # in a list
            return False
        is_cut_off = name.end == 1 and self.passage.word(1) in (".", "'s")  # "Louis. He"
        if name.is_sure and sex_of(self.passage, name) and not is_cut_off:
            return name.start < self.first_pronoun or before == "for"
        is_next = name.start < self.first_pronoun <= name.end + 1
        return len(name.parts) > 1 and is_next and self.passage.word(name.end) != ","

    def is_ruled_out(self, name: Name) -> bool:
        passage = self.passage
        token = passage.tokens[name.parts[0][0]]
        # Among words with capitals, one in lower case is no name, and nor is "ANA".
        is_odd = passage.is_cased and case_of(token) != "title"
        is_clear = name.likeness == "listed" and (len(name.parts) > 1 or name.title is not None)
        is_odd |= passage.is_cased and not name.is_sure and token.lower() in self._spelt
        is_doctor = passage.word(name.start) in _DOCTORS
        is_official = name.title is not None and not gender.of_title(passage, name.title)
        return (
            (is_odd and not is_clear)
            or is_thing(passage, name)
            or (is_doctor and self._patient < name.start)
            or (is_official and self.nameless_subject == 0)  # in a note, staff go by their titles
            # Whoever is spoken to as "you" is neither the writer nor a he or she.
            or (is_reader(passage, name) and bool(passage.first_person or self.pronouns))
        )

    def _is_antecedent(self, name: Name) -> bool:
        """A he or she needs someone to mean: "Met Ana. She left", but not "With Ana, she left"."""
        passage = self.passage
        before = passage.word(name.start - 1)
        is_met = before == "with" and name.likeness == "strange" and len(name.parts) > 1
        return (
            (name.is_sure or is_met)
            and 1 < name.end < self.first_pronoun < min(name.end + _LOOKED_AT, len(passage.tokens))
            and name.start <= self._patient
            and not (before in _PASSING and passage.word(name.start) in _DOCTORS)
            and "." in passage.lowered[name.end : self.first_pronoun]
            and self.suits_pronouns(name)
            and not (name.last is None and self._first_word_for_a_person < name.start - 1)
        )

    @cached_property
    def _first_word_for_a_person(self) -> int:
        """Returns where a word such as "customer" first gives the pronouns someone else to mean."""
        places = (at for at, word in enumerate(self.passage.lowered) if is_person_word(word))
        return next(places, len(self.passage.tokens))

    def _is_familiar(self, name: Name) -> bool:
        """A stranger is brought in by a full name, so "Ana's aim" is that of someone known."""
        passage = self.passage
        if not (self.pronouns and name.is_sure and len(name.parts) == 1):
            return False
        sex = sex_of(passage, name)
        if passage.word(name.start - 1) == "about":
            return sex in (None, self.sex)
        rest = takewhile(
            lambda at: not passage.opens_sentence(at), range(name.end, name.end + _TAKEN_UP)
        )
        owns = any(at in self.pronouns and passage.word(at) in ("his", "her") for at in rest)
        return (
            sex == self.sex
            and name.start < self._patient
            and (owns or passage.word(name.end) == "'s")
        )

    def is_an_it(self, name: Name, verb: Verb) -> bool:
        """Recognises "Morgan Stanley said it would" and "John Holt is a firm. It sells"."""
        passage = self.passage
        if passage.word(name.end) in words("english", "be") and verb != Verb.PERSONAL:
            is_classed = passage.word(name.end + 1) in ("a", "an", "in") and len(name.parts) > 1
            return is_classed or "it" in passage.vocabulary
        is_news = not (passage.first_person or _OF_FIRMS.isdisjoint(passage.vocabulary))
        return is_news or "it" in passage.lowered[name.end + 1 : name.end + 4]

    def is_bound(self, name: Name, verb: Verb) -> bool:
        """In "she met Ana" and "she says that Ana left", Ana cannot be the she."""
        passage = self.passage
        for at in range(name.start - 1, name.start - _LOOKED_AT, -1):
            word = passage.word(at)
            if word in ("he", "she"):
                is_aside = passage.word(at - 1) in _SUBORDINATE
                acts = verb == Verb.PERSONAL or (verb and name.is_sure)
                starts_anew = passage.word(name.start - 1) in (",", "so") and acts
                return not (is_aside or starts_anew)
            if word in ("", "\n", "!", "?", ":", "”", '"') or (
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


def _points_for_shape(passage: Passage, name: Name) -> int:
    at = name.parts[0][0]
    word, is_capital = passage.folded[at], passage.tokens[at].istitle()
    is_marked = is_capital and not passage.opens_sentence(at)
    if name.likeness == "listed":
        points = 5 + bool(sex_of(passage, name))
    elif name.likeness == "strange":
        is_unusual = frequency(word) <= _RAREST or word in surnames() or len(name.parts) > 1
        points = 3 if is_unusual or is_marked or name.title is not None else 2
    elif word in folded_words("people", "also_places"):
        points = 1
    else:
        is_a_name = word in sex_by_name() or (word in surnames() and frequency(word) < _RARE)
        points = 3 if is_a_name and (is_capital or passage.opens_sentence(at)) else 1
    if name.title is not None:  # "Ms" also stands before the names of programs
        return points + (5 if is_capital and passage.word(name.start) != "ms" else 3)
    return points + 2 * (len(name.parts) > 1)
