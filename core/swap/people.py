"""Finding people's names. A list of first names alone would turn towns and colleges into people."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from evenhand.core.swap.lexicon import first_names, gender_pairs, surnames, words
from evenhand.core.swap.reading import Reading, is_function_word, is_person_word

_PARTICLES = frozenset({"de", "del", "der", "van", "von", "da", "di", "la", "al", "el", "bin"})
_SUFFIXES = frozenset({"jr", "sr", "phd", "md", "rn", "do", "np", "facs", "msn", "bsn", "dnp"})
_PLACING = frozenset({"in", "at", "near", "the", "a", "an", "outside", "throughout", "across"})
_NAMING = frozenset({"named", "dear", "hi", "hello", "meet", "thanks", "contact", "call"})
_PRONOUNS = frozenset({"he", "she", "his", "her", "him"})
_NO_NAME_ENDS = ("ing", "ion", "ment", "ness", "ity", "ogy", "ery", "ly", "ics", "ies", "ed", "ts")
_LONGEST_NAME = 4

Span = tuple[int, int]  # the first and last token of one word, which may have hyphens


@dataclass
class Person:
    first_name: str = ""
    surname: str = ""
    first: list[Span] = field(default_factory=list)  # wherever each part of the name stands
    middle: list[Span] = field(default_factory=list)
    last: list[Span] = field(default_factory=list)


def find_people(reading: Reading) -> list[Person]:
    """Everyone who is named, in the order in which they first appear."""
    runs = list(_runs(reading))
    people = _People(reading)
    rest = [run for run in runs if not people.add(*_sure_name(reading, run))]
    for run in rest:
        if not people.recall(run) and not people.by_first:
            people.add(_unlisted_name(reading, run), False)
    for run in rest:  # a bare name may come before the sentence that shows it to be one
        people.recall(run)
    return sorted(people.found, key=lambda person: min(person.first + person.last))


class _People:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.found: list[Person] = []
        self.by_first: dict[str, Person] = {}
        self.by_surname: dict[str, Person] = {}
        self.taken: set[Span] = set()

    def add(self, name: list[Span], titled: bool) -> bool:
        if not name:
            return False
        parts = [_spelt(self.reading, span) for span in name]
        alone = len(name) == 1
        if alone and parts[0] not in self.by_first and (titled or parts[0] in self.by_surname):
            first, last = "", parts[0]
        else:
            first, last = parts[0], "" if alone else parts[-1]
        person = self.by_first.get(first) or self.by_surname.get(last)
        if person is None or _differ(person.first_name, first) or _differ(person.surname, last):
            person = Person()
            self.found.append(person)
        if first:
            person.first_name = first
            person.first.append(name[0])
            self.by_first.setdefault(first, person)
        if last:
            person.surname = last
            person.last.append(name[-1])
            self.by_surname.setdefault(last, person)
        person.middle += name[1:-1]
        self.taken.update(name)
        return True

    def recall(self, run: list[Span]) -> bool:
        """Take a run for the name of someone already found, if it is one."""
        name = _trimmed(self.reading, _without_opener(self.reading, run))
        if not name or name[0] in self.taken or _is_thing(self.reading, run, name):
            return False
        parts = [_spelt(self.reading, span) for span in name]
        if len(name) == 1:
            known = parts[0] in self.by_first or parts[0] in self.by_surname
            return known and not _is_verb(self.reading, name[0]) and self.add(name, False)
        return (parts[-1] in self.by_surname or parts[0] in self.by_first) and self.add(name, False)


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _spelt(reading: Reading, span: Span) -> str:
    word = "".join(reading.tokens[span[0] : span[1] + 1])
    return word.title() if word.isupper() else word


def _runs(reading: Reading) -> Iterator[list[Span]]:
    """Capitalised words in a row. Initials, and the stops after short forms, are passed."""
    run: list[Span] = []
    reach = -1  # the token that would continue the run
    for at, token in enumerate(reading.tokens):
        if (
            not token[0].isupper()
            or at < reach
            or not token.replace("'", "").replace("’", "").isalpha()
        ):
            continue
        if run and at != reach:
            yield run
            run = []
        last = at
        while reading.hyphen_at(last + 1) and reading.token(last + 2)[:1].isupper():
            last += 2
        if len(token) > 1 or last > at:
            run.append((at, last))
        short = len(token) == 1 or token.title() in words("people", "short_forms")
        reach = last + 1
        if (short and reading.token(reach) == ".") or reading.token(reach) in _PARTICLES:
            reach += 1
    if run:
        yield run


def _sure_name(reading: Reading, run: list[Span]) -> tuple[list[Span], bool]:
    """The name in a run, shown by a title, a label or a listed first name, and if it is titled."""
    titles = words("people", "titles")
    spelt = [_spelt(reading, span) for span in run]
    for place in reversed(range(len(run) - 1)):
        if spelt[place] in titles and reading.tokens[run[place][0]] not in ("MS", "MR"):
            name = _trimmed(reading, run[place + 1 :], titled=True)
            if name and not _is_institution(reading, run[place + 2 :]):
                return name, True
    name = _trimmed(reading, _without_opener(reading, run))
    if not name or _is_thing(reading, run, name):
        return [], False
    return (name if _is_labelled(reading, name) or _is_listed(reading, name) else []), False


def _without_opener(reading: Reading, run: list[Span]) -> list[Span]:
    """Less the words before the name, as in "Today Ana" and "Nurse Practitioner Ana Voss"."""
    for place, (at, _) in enumerate(run[:_LONGEST_NAME]):
        word = reading.lowered[at]
        if _spelt(reading, (at, at)) in first_names() and not is_function_word(word):
            return run[place:]
        opener = word in words("people", "openers") or word.endswith(("ly", "ing"))
        if not (is_person_word(word) or is_function_word(word) or (opener and place == 0)):
            return run[place:]
        if word == "will" or word == "may":
            return run[place:]
    return []


def _trimmed(reading: Reading, run: list[Span], titled: bool = False) -> list[Span]:
    """Less the degrees and other words after the name."""
    name: list[Span] = []
    for span in run:
        token, word = reading.tokens[span[0]], reading.lowered[span[0]]
        if name and (
            word in _SUFFIXES
            or is_function_word(word)
            or token.isupper() != reading.tokens[name[0][0]].isupper()
            or (is_person_word(word) and token.title() not in surnames())
        ):
            break
        name.append(span)
    if titled and name and _is_institution(reading, name[:1]):
        return name[:1] if _spelt(reading, name[0]) in surnames() else []
    return name if len(name) <= _LONGEST_NAME else []


def _is_institution(reading: Reading, run: list[Span]) -> bool:
    marks = words("people", "institutions")
    return any(
        reading.lowered[last] in marks and reading.lowered[last] not in ("park", "hall", "day")
        for _, last in run
    )


def _is_thing(reading: Reading, run: list[Span], name: list[Span]) -> bool:
    """Whether the words around a name make it a place, a body or a thing named after someone."""
    before, after = name[0][0] - 1, run[-1][1] + 1
    marks = words("people", "institutions")
    owned = after + 1 if reading.word(after) in ("'s", "&") else after
    return (
        _is_institution(reading, run[run.index(name[0]) :])
        or reading.word(before) in _PLACING
        or (reading.word(owned) in marks and reading.token(owned).istitle())
        or reading.word(owned) in ("disease", "syndrome")
        or (reading.word(after) == "and" and reading.word(after + 1) in ("women", "children"))
        or (
            reading.word(before) == "of"
            and reading.word(before - 1) in marks
            and reading.token(before - 1).istitle()
        )
        or (
            reading.token(after) == ","
            and len(name) == 1
            and reading.token(after + 1) in words("people", "states")
        )
    )


def _is_labelled(reading: Reading, name: list[Span]) -> bool:
    at = name[0][0]
    return reading.word(at - 2) == "name" and (
        reading.word(at - 1) in (":", "is")
        and reading.word(at - 3) in ("", "\n", ".", ",", "my", "his", "her", "full", "first")
    )


def _is_listed(reading: Reading, name: list[Span]) -> bool:
    at = name[0][0]
    first = _spelt(reading, (at, at))
    shouted = reading.tokens[at].isupper()
    has_surname = len(name) > 1 and _spelt(reading, name[-1]) in surnames()
    if first not in first_names():
        return False
    if first in words("people", "also_words", "also_places") or first.lower() in words(
        "people", "openers"
    ):
        if has_surname or _is_introduced(reading, at) or _acts(reading, name, "own_verbs"):
            return not _is_verb(reading, name[0]) or has_surname
        return _acts(reading, name, "any_verbs") and not _PRONOUNS.isdisjoint(reading.vocabulary)
    if shouted:  # on its own it is more often short for something
        return len(name) > 1 or _acts(reading, name, "own_verbs")
    if first_names()[first] is None and len(name) == 1 and reading.word(at - 1) in ("from", "of"):
        return False
    return (
        len(name) < 3
        or has_surname
        or _spelt(reading, name[1]) in first_names()
        or (_acts(reading, name, "own_verbs", "any_verbs"))
    )


def _is_verb(reading: Reading, span: Span) -> bool:
    """As in "Will she come?" and "Mark the date"."""
    following = reading.word(span[1] + 1)
    return (
        reading.opens_sentence(span[0])
        and _spelt(reading, span) in words("people", "also_words")
        and (
            following in words("english", "determiners")
            or following in ("i", "you", "he", "she", "it", "we", "they")
        )
    )


def _is_introduced(reading: Reading, at: int) -> bool:
    before = reading.word(at - 2 if reading.token(at - 1) == "," else at - 1)
    kin = (pair for kind in ("partners", "relatives") for pair in gender_pairs(kind))
    return before in _NAMING or any(before in pair for pair in kin)


def _acts(reading: Reading, name: list[Span], *verbs: str) -> bool:
    after = name[-1][1] + 1
    if reading.word(after) in words("english", "adverbs") or reading.word(after).endswith("ly"):
        after += 1
    if reading.word(after) in ("has", "had") and reading.word(after + 1) in words("people", *verbs):
        return True
    return reading.word(after) in words("people", *verbs)


def _unlisted_name(reading: Reading, run: list[Span]) -> list[Span]:
    """A name in no list is known only by what it does, in a text that says he or she."""
    name = _trimmed(reading, _without_opener(reading, run))
    if not name or _PRONOUNS.isdisjoint(reading.vocabulary) or _is_thing(reading, run, name):
        return []
    at = name[0][0]
    word = reading.lowered[at]
    if (
        not (reading.opens_sentence(run[0][0]) or reading.token(at - 1) == ",")
        or reading.tokens[at].isupper()
        or word.endswith(_NO_NAME_ENDS)
        or word in words("people", "openers")
        or any(reading.tokens[span[0]] in words("people", "states", "titles") for span in name)
        or word in reading.tokens
    ):
        return []
    opens = reading.opens_sentence(run[0][0])
    acts = _acts(reading, name, "own_verbs") or (
        (opens or len(name) == 1) and _acts(reading, name, "any_verbs")
    )
    return name if acts else []
