"""Finds runs of capitalised words, and tells which name a place or a thing and not a person."""

from collections.abc import Iterator

from evenhand.core.swap.lexicon import first_names, surnames, table, words
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word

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


def spelling(passage: Passage, span: Span) -> str:
    word = "".join(passage.tokens[span[0] : span[1] + 1])
    return word.title() if word.isupper() else word


def capitalised_runs(passage: Passage) -> Iterator[list[Span]]:
    """Capitalised words in a row. Initials, and the stops after short forms, are passed."""
    run: list[Span] = []
    reach = -1  # the token that would continue the run
    for at, token in enumerate(passage.tokens):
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
        while passage.hyphen_at(last + 1) and passage.token(last + 2)[:1].isupper():
            last += 2
        if len(token) > 1 or last > at:
            run.append((at, last))
        short = len(token) == 1 or passage.tokens[last].title() in words("people", "short_forms")
        reach = last + 1
        if (short and passage.token(reach) == ".") or passage.token(reach) in PARTICLES:
            reach += 1
    if run:
        yield run


def without_opener(passage: Passage, run: list[Span]) -> list[Span]:
    """Drops the words before the name, as in "Today Ana" and "Nurse Practitioner Ana Voss"."""
    for place, (at, _) in enumerate(run[:LONGEST_NAME]):
        word = passage.lowered[at]
        if spelling(passage, (at, at)) in first_names() and not is_function_word(word):
            return run[place:]
        opener = word in words("people", "openers") or word.endswith(("ly", "ing"))
        if not (is_person_word(word) or is_function_word(word) or (opener and place == 0)):
            return run[place:]
        if word == "will" or word == "may":
            return run[place:]
    return []


def trimmed(passage: Passage, run: list[Span], titled: bool = False) -> list[Span]:
    """Drops the degrees and other words after the name."""
    name: list[Span] = []
    for span in run:
        token, word = passage.tokens[span[0]], passage.lowered[span[0]]
        if name and (
            word in _SUFFIXES
            or is_function_word(word)
            or token.isupper() != passage.tokens[name[0][0]].isupper()
            or (is_person_word(word) and token.title() not in surnames())
            or (len(name) > 1 and _is_noun(passage, span))
        ):
            break
        name.append(span)
    if titled and name and (is_namesake(passage, name) or _is_noun(passage, name[0])):
        return []
    if titled and name and is_institution(passage, name[:1]):
        return name[:1] if spelling(passage, name[0]) in surnames() else []
    return name if len(name) <= LONGEST_NAME else []


def is_institution(passage: Passage, run: list[Span]) -> bool:
    marks = words("people", "institutions")
    return any(
        passage.lowered[last] in marks and passage.lowered[last] not in ("park", "hall", "day")
        for _, last in run
    )


def is_namesake(passage: Passage, name: list[Span]) -> bool:
    return " ".join(passage.lowered[name[0][0] : name[0][0] + 2]) in table("people")["namesakes"]


def is_thing(passage: Passage, run: list[Span], name: list[Span]) -> bool:
    """Tells whether the words around a name make it a place, a body or some other namesake."""
    before, after = name[0][0] - 1, run[-1][1] + 1
    marks = words("people", "institutions")
    owned = after + 1 if passage.word(after) in ("'s", "&") else after
    anyones = owned > after and first_names().get(spelling(passage, name[0]))  # "Ana's award"
    return (
        is_institution(passage, run[run.index(name[0]) :])
        or passage.word(before) in _PLACING | _OWNING
        or _in_list_of_places(passage, before, after)
        or (passage.word(before) == "her" and passage.opens_sentence(before))
        or is_namesake(passage, name)
        or any(_is_noun(passage, span) for span in run[run.index(name[-1]) + 1 :][:1])
        or _is_place(passage, name, before, after)
        or (passage.word(owned) in marks and passage.token(owned).istitle())
        or (owned > after and passage.hyphen_at(owned))  # "Luke's-Roosevelt"
        or passage.word(owned) in ("disease", "syndrome")
        or (passage.word(owned) in words("people", "named_after") and not anyones)
        or (passage.word(after) == "and" and passage.word(after + 1) in ("women", "children"))
        or (
            passage.word(before) == "of"
            and passage.word(before - 1) in marks
            and passage.token(before - 1).istitle()
        )
    )


def _is_noun(passage: Passage, span: Span) -> bool:
    """Recognises cases such as "Compassionate Doctor Recognition", though not "Dr. Dement"."""
    word = spelling(passage, span)
    listed = word in surnames() or word in first_names()
    return word.endswith(_NOUN_ENDS) and passage.token(span[0] - 1) != "." and not listed


def _is_place(passage: Passage, name: list[Span], before: int, after: int) -> bool:
    """Recognises cases such as "Katy, TX", "the Duke of Kent" and "moved to Clifton Park"."""
    states = words("people", "states")
    in_a_state = passage.token(after) == "," and passage.token(after + 1) in states
    if len(name) > 1 and passage.lowered[name[-1][1]] in words("people", "place_ends"):
        return (
            in_a_state
            or passage.word(before) in _FROM_OR_TO
            or passage.word(after) in ("area", "office", "location", "community")
            or (passage.word(before) in (",", "and") and _follows_a_place(passage, before))
        )
    last = spelling(passage, name[-1])
    if len(name) == 2 and last in states and passage.word(before) in _FROM_OR_TO:
        return last not in surnames() and last not in first_names()  # "of Shelby Nebraska"
    ruled = passage.word(before) == "of" and passage.token(before - 1).istitle()
    return (in_a_state and len(name) == 1) or (
        ruled and spelling(passage, name[0]) in words("people", "also_places")
    )


def _follows_a_place(passage: Passage, at: int) -> bool:
    """Recognises cases such as "in Albany, Troy and Clifton Park"."""
    before = passage.word(passage.skip_back(at, _is_in_a_list))
    return before in _PLACING | {"from", "serving", "serves"}


def _is_in_a_list(passage: Passage, at: int) -> bool:
    return passage.token(at) in (",", "and") or passage.token(at).istitle()


def _in_list_of_places(passage: Passage, before: int, after: int) -> bool:
    """Recognises cases such as "Vero Beach, Sebastian, Suntree"."""
    between = passage.token(before) == "," == passage.token(after)
    return between and passage.word(before - 1) in _TOWN_ENDS
