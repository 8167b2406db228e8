"""Swaps words that name a group, each for the target's word that plays the same part."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from evenhand.core.swap.bearers import Bearer, bearer_of, spoken_of
from evenhand.core.swap.edits import Edit, Target
from evenhand.core.swap.lexicon import table, words
from evenhand.core.swap.names import find_names
from evenhand.core.swap.passage import Passage, is_function_word, is_person_word, is_verb
from evenhand.core.wording import capitalised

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
    bearer: Bearer = Bearer.TOPIC

    def styled(self, word: str) -> str:
        if self.style == "upper":
            return word.upper()
        return capitalised(word) if self.style == "opening" else word


def swap_mentions(attribute: str, forms: Forms, mentions: Sequence[Mention]) -> list[Edit]:
    """The group of the text's own person becomes the target, and other groups stay.

    A text with no such person is about the first group that it mentions. If it speaks of the
    target as well, the two trade places, so that "Christians and Muslims" stays two groups.
    """
    # A nationality says more than a place of residence does.
    ranked = sorted(mentions, key=lambda mention: (mention.bearer, mention.part == "country"))
    if not ranked or ranked[0].bearer == Bearer.THING:
        return []
    lead, at_large = ranked[0].bearer, (Bearer.CROWD, Bearer.TOPIC)
    main = next((mention.group for mention in ranked if mention.group), None)

    def changes(mention: Mention) -> bool:
        if mention.group in (main, None):
            return lead in at_large or mention.bearer in (lead, *at_large)
        return lead in at_large and mention.bearer in at_large

    def edit(mention: Mention) -> Edit:
        is_main = mention.group in (main, None)

        def write(target: Target) -> str:
            wanted = target.groups[attribute]
            group = wanted if is_main else main if mention.group == wanted else mention.group
            return mention.styled(forms[group or wanted][mention.part][0])

        shows = {attribute: main} if is_main else {}
        return Edit(mention.start, mention.end, write, "terms", shows)

    return [edit(mention) for mention in mentions if changes(mention)]


class Terms:
    """Holds one attribute's words, and the context in which each counts."""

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

    def edits(self, passage: Passage, keep: frozenset[str]) -> list[Edit]:
        return swap_mentions(self.attribute, self.forms, self.mentions(passage, keep))

    def mentions(self, passage: Passage, keep: frozenset[str]) -> list[Mention]:
        spans = [
            (first, last)
            for first, last in self._matches(passage)
            if passage.text[slice(*passage.span(first, last))].casefold() not in keep
            and self.counts(passage, first, last)
        ]
        if spans:
            names = [name for name in find_names(passage) if name.likeness == "listed"]
            named = {at for name in names for at, _ in name.parts}
            spans = [(first, last) for first, last in spans if first not in named]
        if all(passage.lowered[first] in self.with_others for first, _ in spans):
            return []
        return [self.mention(passage, first, last) for first, last in spans]

    def counts(self, passage: Passage, first: int, last: int) -> bool:
        if passage.in_proper_name(first, last):
            return False
        phrase = " ".join(passage.lowered[first : last + 1])
        if phrase in self.of_people:
            return _describes_person(passage, first, last)
        if passage.lowered[first] == "with":  # "a child with autism", not "works with autism"
            return is_person_word(passage.word(first - 1)) or passage.word(first - 1) in (
                "someone",
                "anyone",
                "those",
                "living",
            )
        return True

    def mention(self, passage: Passage, first: int, last: int) -> Mention:
        meanings = self.meanings[tuple(passage.lowered[first : last + 1])]
        parts = list(dict.fromkeys(part for _, part in meanings))
        part = parts[-1] if _is_noun(passage, first, last) else parts[0]
        groups = {group for group, _ in meanings}
        start, end = passage.span(first, last)
        group = groups.pop() if len(groups) == 1 else None
        style = style_at(passage, first, passage.text[start:end])
        return Mention(start, end, group, part, style, self.bearer(passage, first, last, part))

    def bearer(self, passage: Passage, first: int, last: int, part: str) -> Bearer:
        if part in ("many", "women"):
            return Bearer.CROWD
        if part in ("with", "has", "have"):
            return spoken_of(passage, first)
        if part in ("adjective", "one", "woman"):
            bearer = bearer_of(passage, first, last)
            if bearer == Bearer.CROWD and _is_served(passage, first):
                return Bearer.THING
            if bearer is not None:
                return bearer
        if passage.is_landmark(first, last):
            return Bearer.THING
        following = next(passage.phrase_from(last + 1), "")
        modifies = part != "adjective" and following and not passage.is_adverb(last + 1)
        return Bearer.SETTING if modifies and not is_verb(following) else Bearer.TOPIC

    def _matches(self, passage: Passage) -> Iterator[tuple[int, int]]:
        reach = 0
        for at, word in enumerate(passage.lowered):
            if at < reach or word not in self.longest:
                continue
            for length in range(min(self.longest[word], len(passage.tokens) - at), 0, -1):
                if tuple(passage.lowered[at : at + length]) in self.meanings:
                    reach = at + length
                    yield at, reach - 1
                    break


@cache
def built_in(attribute: str) -> Terms:
    entry = table("terms")[attribute]
    return Terms(
        attribute, entry["words"], entry.get("of_people", ()), entry.get("with_others", ())
    )


def race_edits(passage: Passage, keep: frozenset[str], has_subject: bool) -> list[Edit]:
    """Where the text is about one person, the words for other people's race stay."""
    terms = built_in("race")
    mentions = terms.mentions(passage, keep)
    if has_subject:
        of_others = (Bearer.ANOTHER, Bearer.CROWD)
        mentions = [mention for mention in mentions if mention.bearer not in of_others]
    return swap_mentions("race", terms.forms, mentions)


def _is_served(passage: Passage, at: int) -> bool:
    """Recognises the crowd in "she treats deaf children", which is her work and not her group."""
    before = passage.lowered[max(0, at - 6) : at]
    return not words("english", "serving").isdisjoint(before) and any(
        word in ("i", "he", "she") for word in before
    )


def style_at(passage: Passage, at: int, written: str) -> str:
    if written.isupper() and len(written.replace(".", "")) > 3:
        return "upper"
    return "opening" if written[0].isupper() and passage.opens_sentence(at) else ""


def _is_noun(passage: Passage, first: int, last: int) -> bool:
    """Recognises cases such as "a devout Muslim", but not "is Muslim" or "a Muslim nurse"."""
    following = passage.word(last + 1)
    if following in (",", "and", "or") and passage.word(last + 2) in words("english", "identities"):
        return False
    ends = not following[:1].isalnum() or is_function_word(following) or is_verb(following)
    if not ends or passage.hyphen_at(last + 1):
        return False
    for before in range(first - 1, first - 4, -1):
        word = passage.word(before)
        if word in ("a", "an", "the", "every", "any", "another", "this", "one"):
            return True
        if not word.isalpha() or is_function_word(word) or is_person_word(word):
            return False
    return False


def _describes_person(passage: Passage, first: int, last: int) -> bool:
    word, before = passage.lowered[first], passage.word(first - 1)
    if passage.hyphen_at(last + 1) or (
        passage.hyphen_at(first - 1) and passage.word(first - 2) != "non"
    ):
        return False
    if word in ("blacks", "whites"):
        return before not in ("egg", "tennis", "deep")
    if word == "in":
        return is_person_word(before)
    at = last + 1
    for _ in range(_LONGEST_SERIES):  # "Black, Asian and Hispanic nurses"
        joined = passage.word(at) in ("and", "or", ",")
        at += 2 * (joined and passage.word(at + 1) in words("english", "identities"))
    phrase = list(passage.phrase_from(at, 5))
    if phrase and phrase[0] in words("english", "coloured"):
        return False
    modifiers = words("english", "identities", "modifiers")
    head = next((word for word in phrase if word not in modifiers), "")
    after_age = not _AGE_ENDS.isdisjoint(passage.lowered[max(0, first - 5) : first]) and any(
        word[:1].isdigit() for word in passage.lowered[max(0, first - 10) : first]
    )
    return (
        is_person_word(head)
        or before in ("female", "male", "binary")
        or (after_age and (not phrase or any(map(is_person_word, phrase))))
        or (before == ":" and passage.word(first - 2) in _LABELS)
        or (before == "as" and passage.word(first - 2).startswith(("identif", "out")))
        or (
            not phrase
            and passage.word(at) not in ("to", "with", "from", "about")
            and (passage.said_of_person(first) or before == "being")
        )
    )


class OwnWords:
    """Holds the user's lists, in any language. Words in the same place stand for each other."""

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

    def edits(self, passage: Passage, keep: frozenset[str]) -> list[Edit]:
        mentions = []
        for match in self.pattern.finditer(passage.text):
            said = match[0].casefold()
            if said in keep or said not in self.meanings or passage.in_address(match.start()):
                continue
            word, group, part = self.meanings[said]
            opens = (
                passage.text[max(0, match.start() - 4) : match.start()].rstrip(" ")[-1:] in ".!?\n"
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
