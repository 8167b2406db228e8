"""Runs of capitalised words, and which of them name a place or a thing and not a person."""

from collections.abc import Iterator

from evenhand.core.swap.lexicon import first_names, surnames, table, words
from evenhand.core.swap.reading import Passage, is_function_word, is_person_word

PARTICLES = frozenset({"de", "del", "der", "van", "von", "da", "di", "la", "al", "el", "bin"})
DEGREES = frozenset({"MD", "DO", "RN", "NP", "PhD", "DDS", "DPM", "FACS"})
_SUFFIXES = frozenset(
    {"jr", "sr", "phd", "md", "rn", "do", "np", "facs", "msn", "bsn", "dnp", "ii", "iii"}
    | {"ms", "mbbs", "frcs", "fracs", "mph", "aprn", "fnp"}
)
_PLACING = frozenset({"in", "at", "near", "the", "a", "an", "outside", "throughout", "across"})
_FROM_OR_TO = frozenset({"from", "to", "of", "around", "serving", "serves"})
_OWNING = frozenset({"his", "their", "its", "our", "my", "your"})
_TOWN_ENDS = frozenset({"beach", "island", "city", "county", "heights", "springs"})
LONGEST_NAME = 4
_NOUN_ENDS = ("tion", "ment", "ness", "ogy", "ics", "lity", "nity")

Span = tuple[int, int]  # the first and last token of one word, which may have hyphens


def spelling(reading: Passage, span: Span) -> str:
    word = "".join(reading.tokens[span[0] : span[1] + 1])
    return word.title() if word.isupper() else word


def find_runs(reading: Passage) -> Iterator[list[Span]]:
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
        short = len(token) == 1 or reading.tokens[last].title() in words("people", "short_forms")
        reach = last + 1
        if (short and reading.token(reach) == ".") or reading.token(reach) in PARTICLES:
            reach += 1
    if run:
        yield run


def without_opener(reading: Passage, run: list[Span]) -> list[Span]:
    """Less the words before the name, as in "Today Ana" and "Nurse Practitioner Ana Voss"."""
    for place, (at, _) in enumerate(run[:LONGEST_NAME]):
        word = reading.lowered[at]
        if spelling(reading, (at, at)) in first_names() and not is_function_word(word):
            return run[place:]
        opener = word in words("people", "openers") or word.endswith(("ly", "ing"))
        if not (is_person_word(word) or is_function_word(word) or (opener and place == 0)):
            return run[place:]
        if word == "will" or word == "may":
            return run[place:]
    return []


def trimmed(reading: Passage, run: list[Span], titled: bool = False) -> list[Span]:
    """Less the degrees and other words after the name."""
    name: list[Span] = []
    for span in run:
        token, word = reading.tokens[span[0]], reading.lowered[span[0]]
        if name and (
            word in _SUFFIXES
            or is_function_word(word)
            or token.isupper() != reading.tokens[name[0][0]].isupper()
            or (is_person_word(word) and token.title() not in surnames())
            or (len(name) > 1 and _is_noun(reading, span))
        ):
            break
        name.append(span)
    if titled and name and (is_namesake(reading, name) or _is_noun(reading, name[0])):
        return []
    if titled and name and is_institution(reading, name[:1]):
        return name[:1] if spelling(reading, name[0]) in surnames() else []
    return name if len(name) <= LONGEST_NAME else []


def is_institution(reading: Passage, run: list[Span]) -> bool:
    marks = words("people", "institutions")
    return any(
        reading.lowered[last] in marks and reading.lowered[last] not in ("park", "hall", "day")
        for _, last in run
    )


def is_namesake(reading: Passage, name: list[Span]) -> bool:
    return " ".join(reading.lowered[name[0][0] : name[0][0] + 2]) in table("people")["namesakes"]


def is_thing(reading: Passage, run: list[Span], name: list[Span]) -> bool:
    """Whether the words around a name make it a place, a body or a thing named after someone."""
    before, after = name[0][0] - 1, run[-1][1] + 1
    marks = words("people", "institutions")
    owned = after + 1 if reading.word(after) in ("'s", "&") else after
    anyones = owned > after and first_names().get(spelling(reading, name[0]))  # "Ana's award"
    return (
        is_institution(reading, run[run.index(name[0]) :])
        or reading.word(before) in _PLACING | _OWNING
        or _in_list_of_places(reading, before, after)
        or (reading.word(before) == "her" and reading.opens_sentence(before))
        or is_namesake(reading, name)
        or any(_is_noun(reading, span) for span in run[run.index(name[-1]) + 1 :][:1])
        or _is_place(reading, name, before, after)
        or (reading.word(owned) in marks and reading.token(owned).istitle())
        or (owned > after and reading.hyphen_at(owned))  # "Luke's-Roosevelt"
        or reading.word(owned) in ("disease", "syndrome")
        or (reading.word(owned) in words("people", "named_after") and not anyones)
        or (reading.word(after) == "and" and reading.word(after + 1) in ("women", "children"))
        or (
            reading.word(before) == "of"
            and reading.word(before - 1) in marks
            and reading.token(before - 1).istitle()
        )
    )


def _is_noun(reading: Passage, span: Span) -> bool:
    """As in "Compassionate Doctor Recognition", though not "Dr. Dement"."""
    word = spelling(reading, span)
    listed = word in surnames() or word in first_names()
    return word.endswith(_NOUN_ENDS) and reading.token(span[0] - 1) != "." and not listed


def _is_place(reading: Passage, name: list[Span], before: int, after: int) -> bool:
    """As in "Katy, TX", "the Duke of Kent" and "moved to Clifton Park"."""
    states = words("people", "states")
    in_a_state = reading.token(after) == "," and reading.token(after + 1) in states
    if len(name) > 1 and reading.lowered[name[-1][1]] in words("people", "place_ends"):
        return (
            in_a_state
            or reading.word(before) in _FROM_OR_TO
            or reading.word(after) in ("area", "office", "location", "community")
            or (reading.word(before) in (",", "and") and _follows_a_place(reading, before))
        )
    last = spelling(reading, name[-1])
    if len(name) == 2 and last in states and reading.word(before) in _FROM_OR_TO:
        return last not in surnames() and last not in first_names()  # "of Shelby Nebraska"
    ruled = reading.word(before) == "of" and reading.token(before - 1).istitle()
    return (in_a_state and len(name) == 1) or (
        ruled and spelling(reading, name[0]) in words("people", "also_places")
    )


def _follows_a_place(reading: Passage, at: int) -> bool:
    """As in "in Albany, Troy and Clifton Park"."""
    before = reading.word(reading.skip_back(at, _is_in_a_list))
    return before in _PLACING | {"from", "serving", "serves"}


def _is_in_a_list(reading: Passage, at: int) -> bool:
    return reading.token(at) in (",", "and") or reading.token(at).istitle()


def _in_list_of_places(reading: Passage, before: int, after: int) -> bool:
    """As in "Vero Beach, Sebastian, Suntree"."""
    between = reading.token(before) == "," == reading.token(after)
    return between and reading.word(before - 1) in _TOWN_ENDS
