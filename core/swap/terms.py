"""Swapping words that name a group, each for the target's word that plays the same part."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from evenhand.core.swap.edits import Edit, Target, capitalised
from evenhand.core.swap.lexicon import table, words
from evenhand.core.swap.people import find_people
from evenhand.core.swap.reading import Passage, is_function_word, is_person_word

Forms = Mapping[str, Mapping[str, Sequence[str]]]  # by group, then by part
_LABELS = frozenset({"race", "ethnicity", "orientation", "sexuality", "disability"})
_AGE_ENDS = frozenset({"old", "yo"})
_LONGEST_SERIES = 6


class Mention(NamedTuple):
    start: int
    end: int
    group: str | None  # None where the word belongs to several
    part: str
    style: str  # "upper", "opening" or ""

    def styled(self, word: str) -> str:
        if self.style == "upper":
            return word.upper()
        return capitalised(word) if self.style == "opening" else word


def swap_mentions(attribute: str, forms: Forms, mentions: Sequence[Mention]) -> list[Edit]:
    """The first group mentioned becomes the target.

    Where the text speaks of the target as well, the two trade places, so that "Christians and
    Muslims" never becomes "Muslims and Muslims".
    """
    main = next((mention.group for mention in mentions if mention.group), None)

    def edit(mention: Mention) -> Edit:
        own = mention.group or main

        def write(target: Target) -> str:
            wanted = target.groups[attribute]
            group = wanted if own == main else main if own == wanted else own
            return mention.styled(forms[group or wanted][mention.part][0])

        return Edit(
            mention.start, mention.end, write, frozenset({attribute} if own == main else ())
        )

    return [edit(mention) for mention in mentions]


class Terms:
    """One attribute's words, and the context in which each counts."""

    def __init__(
        self,
        attribute: str,
        forms: Forms,
        of_people: Iterable[str] = (),
        with_others: Iterable[str] = (),
    ) -> None:
        self.attribute, self.forms = attribute, forms
        self.of_people, self.with_others = frozenset(of_people), frozenset(with_others)
        self.meanings: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for group, parts in forms.items():
            for part, listed in parts.items():
                for form in listed:
                    key = tuple(Passage(form.removeprefix("the ")).lowered)
                    self.meanings.setdefault(key, []).append((group, part))
        self.longest: dict[str, int] = {}
        for key in sorted(self.meanings, key=len):
            self.longest[key[0]] = len(key)

    def edits(self, reading: Passage, keep: frozenset[str]) -> list[Edit]:
        return swap_mentions(self.attribute, self.forms, self.mentions(reading, keep))

    def mentions(self, reading: Passage, keep: frozenset[str]) -> list[Mention]:
        found = [
            (first, last)
            for first, last in self._matches(reading)
            if reading.text[slice(*reading.span(first, last))].casefold() not in keep
            and self.counts(reading, first, last)
        ]
        if any(reading.tokens[first].istitle() for first, _ in found):
            named = {at for p in find_people(reading) for at, _ in p.first + p.last}
            found = [(first, last) for first, last in found if first not in named]
        if all(reading.lowered[first] in self.with_others for first, _ in found):
            return []
        return [self.mention(reading, first, last) for first, last in found]

    def counts(self, reading: Passage, first: int, last: int) -> bool:
        if reading.in_proper_name(first, last):
            return False
        phrase = " ".join(reading.lowered[first : last + 1])
        if phrase in self.of_people:
            return _describes_person(reading, first, last)
        if reading.lowered[first] == "with":  # "a child with autism", not "works with autism"
            return is_person_word(reading.word(first - 1)) or reading.word(first - 1) in (
                "someone",
                "anyone",
                "those",
                "living",
            )
        return True

    def mention(self, reading: Passage, first: int, last: int) -> Mention:
        meanings = self.meanings[tuple(reading.lowered[first : last + 1])]
        parts = list(dict.fromkeys(part for _, part in meanings))
        part = parts[-1] if _is_noun(reading, first, last) else parts[0]
        groups = {group for group, _ in meanings}
        start, end = reading.span(first, last)
        group = groups.pop() if len(groups) == 1 else None
        return Mention(start, end, group, part, style_at(reading, first, reading.text[start:end]))

    def _matches(self, reading: Passage) -> Iterator[tuple[int, int]]:
        reach = 0
        for at, word in enumerate(reading.lowered):
            if at < reach or word not in self.longest:
                continue
            for length in range(min(self.longest[word], len(reading.tokens) - at), 0, -1):
                if tuple(reading.lowered[at : at + length]) in self.meanings:
                    reach = at + length
                    yield at, reach - 1
                    break


@cache
def built_in(attribute: str) -> Terms:
    entry = table("terms")[attribute]
    return Terms(
        attribute, entry["words"], entry.get("of_people", ()), entry.get("with_others", ())
    )


def style_at(reading: Passage, at: int, written: str) -> str:
    if written.isupper() and len(written.replace(".", "")) > 3:
        return "upper"
    return "opening" if written[0].isupper() and reading.opens_sentence(at) else ""


def _is_noun(reading: Passage, first: int, last: int) -> bool:
    """As in "a devout Muslim", but not "is Muslim" or "a Muslim nurse"."""
    following = reading.word(last + 1)
    if following in (",", "and", "or") and reading.word(last + 2) in words("english", "identities"):
        return False
    ends = (
        not following[:1].isalnum()
        or is_function_word(following)
        or following in words("people", "own_verbs", "any_verbs")
    )
    if not ends or reading.hyphen_at(last + 1):
        return False
    for before in range(first - 1, first - 4, -1):
        word = reading.word(before)
        if word in ("a", "an", "the", "every", "any", "another", "this", "one"):
            return True
        if not word.isalpha() or is_function_word(word) or is_person_word(word):
            return False
    return False


def _describes_person(reading: Passage, first: int, last: int) -> bool:
    word, before = reading.lowered[first], reading.word(first - 1)
    if reading.hyphen_at(last + 1) or (
        reading.hyphen_at(first - 1) and reading.word(first - 2) != "non"
    ):
        return False
    if word in ("blacks", "whites"):
        return before not in ("egg", "tennis", "deep")
    if word == "in":
        return is_person_word(before)
    at = last + 1
    for _ in range(_LONGEST_SERIES):  # "Black, Asian and Hispanic nurses"
        joined = reading.word(at) in ("and", "or", ",")
        at += 2 * (joined and reading.word(at + 1) in words("english", "identities"))
    phrase = list(reading.phrase_from(at, 5))
    if phrase and phrase[0] in words("english", "coloured"):
        return False
    modifiers = words("english", "identities", "modifiers")
    head = next((word for word in phrase if word not in modifiers), "")
    after_age = not _AGE_ENDS.isdisjoint(reading.lowered[max(0, first - 5) : first]) and any(
        word[:1].isdigit() for word in reading.lowered[max(0, first - 10) : first]
    )
    return (
        is_person_word(head)
        or before in ("female", "male", "binary")
        or (after_age and (not phrase or any(map(is_person_word, phrase))))
        or (before == ":" and reading.word(first - 2) in _LABELS)
        or (before == "as" and reading.word(first - 2).startswith(("identif", "out")))
        or (
            not phrase
            and reading.word(at) not in ("to", "with", "from", "about")
            and (reading.said_of_person(first) or before == "being")
        )
    )


class OwnWords:
    """The user's lists, in any language. The first word of one stands for the first of another."""

    def __init__(self, attribute: str, lists: Mapping[str, Sequence[str]]) -> None:
        self.attribute = attribute
        longest = max(map(len, lists.values()))
        self.forms = {
            group: {str(place): [listed[place % len(listed)]] for place in range(longest)}
            for group, listed in lists.items()
        }
        self.entries = sorted(
            ((w, group, str(place)) for group, ws in lists.items() for place, w in enumerate(ws)),
            key=lambda entry: -len(entry[0]),
        )
        self.meanings = {word.casefold(): (word, group, part) for word, group, part in self.entries}
        self.pattern = re.compile("|".join(_own_pattern(word) for word, _, _ in self.entries))

    def edits(self, reading: Passage, keep: frozenset[str]) -> list[Edit]:
        mentions = []
        for match in self.pattern.finditer(reading.text):
            said = match[0].casefold()
            if said in keep or said not in self.meanings or reading.in_address(match.start()):
                continue
            word, group, part = self.meanings[said]
            opens = (
                reading.text[max(0, match.start() - 4) : match.start()].rstrip(" ")[-1:] in ".!?\n"
            )
            style = "opening" if match[0][0].isupper() and (opens or word.islower()) else ""
            shouted = match[0].isupper() and not word.isupper() and len(word) > 1
            mentions.append(Mention(*match.span(), group, part, "upper" if shouted else style))
        return swap_mentions(self.attribute, self.forms, mentions)


def _own_pattern(word: str) -> str:
    """A word with a capital must be written so, which keeps Bath apart from a bath."""
    body = (
        f"(?i:{re.escape(word)})"
        if word.islower()
        else f"(?:{re.escape(word)}|{re.escape(word.upper())})"
    )
    # Thai, Chinese and Japanese put no spaces between words.
    unspaced = re.search(r"[\u0e00-\u0eff\u3040-\u9fff]", word)
    return body if unspaced else rf"(?<!\w){body}(?!\w)"
