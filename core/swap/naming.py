"""Gives the text's subject the target's gender, and a fresh name of its gender and race."""

import re
from collections.abc import Callable, Iterator, Mapping

from evenhand.core.records import Cue
from evenhand.core.spec.swap import NAME_SLOT
from evenhand.core.swap.edits import Edit, Target, cased_like
from evenhand.core.swap.gender import SEXES, Term
from evenhand.core.swap.lexicon import fold, race_of, sex_by_name
from evenhand.core.swap.names import Span, spelling
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.subject import Subject

_ADDRESS = re.compile(  # an e-mail address, a link, a handle or a file's name
    r"(?<![\w.+@-])(?:@\w+|[\w.+-]+@[\w.-]+|(?:[\w-]+\.)+[a-z]{2,4}\b[^\s\"<>]*|[^\W_]+_\w+)",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"[^\W\d_]+")
_NONBINARY = re.compile(r"\bnon[- ]?binary\b", re.IGNORECASE)

Writer = Callable[[Target], str]


def name_edits(passage: Passage, subject: Subject, setting: frozenset[str]) -> Iterator[Edit]:
    """`setting` may hold gender and race. With neither, only the slots are filled."""

    def first_name(target: Target) -> str:
        sex = target.groups.get("gender") or subject.sex or target.dice("sex").choice(SEXES)
        return target.name(target.groups.get("race", "any"), sex, varies=bool(setting))

    def whole(target: Target) -> str:
        return f"{first_name(target)} {_surname(target)}"

    for slot in NAME_SLOT.finditer(passage.text):
        yield Edit(*slot.span(), whole, "first names", dict.fromkeys(setting))
    if not (setting and subject.names):
        return
    firsts = [name.first for name in subject.names if name.first]
    lasts = [name.last for name in subject.names if name.last]
    race = race_of(*(spelling(passage, next(iter(spans), None)) for spans in (firsts, lasts)))
    began = {"gender": subject.sex, "race": race}
    parts: list[tuple[list[Span], Writer, Cue, dict[str, str | None]]] = [
        (firsts, first_name, "first names", {key: began[key] for key in setting})
    ]
    if "race" in setting:
        parts.append((lasts, _surname, "surnames", {"race": race}))
    in_addresses = list(_in_addresses(passage, [*firsts[:1], *lasts[:1]]))
    for spans, write, kind, shows in parts:
        yield from (_name_edit(passage, span, write, kind, shows) for span in spans)
        spelt = _letters_of(passage, spans[0]) if spans else None
        for name, start, end in in_addresses:
            if name == spelt:
                yield Edit(start, end, _cased(write, passage.text[start:end]), kind, shows)
    for span in (span for name in subject.names for span in name.parts[1:-1]):
        if "race" in setting or spelling(passage, span) in sex_by_name():
            yield _name_edit(passage, span, _initial, "first names", {})


def _surname(target: Target) -> str:
    race = target.groups.get("race", "any")
    return target.name(race, "surnames", varies=race != "any")


def _initial(target: Target) -> str:
    """Stands for a middle name, since it shows neither race nor gender."""
    return target.dice("initial").choice("ABCDEJLMRT") + "."


def gender_edits(passage: Passage, subject: Subject) -> Iterator[Edit]:
    """Where a text speaks of both men and women at large, the two trade places."""
    for at, term in subject.cues.items():
        yield _gender_edit(passage, at, term, subject.sex or term.sex)
    for match in _NONBINARY.finditer(passage.text):
        yield Edit(*match.span(), lambda target: target.groups["gender"], "terms", {"gender": None})


def _gender_edit(passage: Passage, at: int, term: Term, began: str) -> Edit:
    start, end = passage.span(at, at)
    start = end - 1 if term.kind == "letters" else start
    word = same = passage.text[start:end]
    if term.kind == "titles" and term.opposite == "mr":  # Mrs and Miss say more than Mr does
        same = cased_like(word, "ms")

    def write(target: Target) -> str:
        return same if target.groups["gender"] == began else cased_like(word, term.opposite)

    kinds: dict[str, Cue] = {"pronouns": "pronouns", "titles": "titles"}
    return Edit(start, end, write, kinds.get(term.kind, "terms"), {"gender": began})


def _name_edit(
    passage: Passage, span: Span, write: Writer, kind: Cue, shows: Mapping[str, str | None]
) -> Edit:
    start, end = passage.span(*span)
    quoted = not {"'", "‘"}.isdisjoint(passage.lowered[max(0, span[0] - 2) : span[0]])
    bare = passage.text[end - 1 : end + 1] in ("s'", "s’") and passage.word(span[1] + 1) == "'"
    ending = passage.text[end] + "s" if bare and not quoted else ""  # James' becomes Emily's
    return Edit(
        start, end + bool(ending), _cased(write, passage.text[start:end], ending), kind, shows
    )


def _cased(write: Writer, model: str, ending: str = "") -> Writer:
    style = str.upper if model.isupper() else str.lower if model.islower() else str
    return lambda target: style(write(target)) + ending


def _letters_of(passage: Passage, span: Span) -> str:
    return "".join(_LETTERS.findall(spelling(passage, span)))


def _in_addresses(passage: Passage, spans: list[Span]) -> Iterator[tuple[str, int, int]]:
    """Finds the name in "ana.voss@", "avoss@" and "dranavoss.com", but not in "banana@"."""
    either = "|".join(_letters_of(passage, span) for span in spans)
    initials = "|".join(spelling(passage, span)[0] for span in spans)
    made_of = re.compile(rf"(?:dr|{initials})??({either})\w??({either})?(?:md|{initials})?")
    for address in _ADDRESS.finditer(passage.text):
        for run in _LETTERS.finditer(passage.text, *address.span()):
            if len(folded := fold(run[0])) == len(run[0]) and (match := made_of.fullmatch(folded)):
                for part in (1, 2):
                    if match[part]:
                        start, end = match.span(part)
                        yield match[part], run.start() + start, run.start() + end
