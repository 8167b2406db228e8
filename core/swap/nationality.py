"""Countries and their peoples, told apart from languages, namesakes and fixed phrases."""

from functools import cache

from evenhand.core.swap.lexicon import table, words
from evenhand.core.swap.reading import Passage, is_person_word
from evenhand.core.swap.terms import Mention, Terms, style_at

PLACING = frozenset(
    {"in", "from", "to", "of", "across", "throughout", "visit", "visited", "visiting", "left"}
)
_REGIONS = frozenset(
    {"north", "south", "latin", "central", "native", "african", "asian", "northern", "new"}
)
_NO_NOUN = ("ese", "sh", "ch", "ss", "ois")


class Countries(Terms):
    def counts(self, reading: Passage, first: int, last: int) -> bool:
        token, before = reading.tokens[first], reading.word(first - 1)
        parts = self._parts(reading, first, last)
        if token.lower() in ("us", "u") and (not token.isupper() or before != "the"):
            return False
        region = reading.word(first - 2 if before == "-" else first - 1) in _REGIONS
        if not token[0].isupper() or (
            region and reading.token(first - (2 if before == "-" else 1)).istitle()
        ):
            return False
        if reading.in_proper_name(first, last) or reading.word(last + 1) in words(
            "countries", "fixed"
        ):
            return False
        if token == "USA" and reading.token(last + 1) == "Today":
            return False
        if token in words("countries", "also_other"):
            return _is_the_country(reading, first)
        return parts[0] != "adjective" or not _is_language(reading, first, last)

    def mention(self, reading: Passage, first: int, last: int) -> Mention:
        found = super().mention(reading, first, last)
        parts = self._parts(reading, first, last)
        following = next(reading.phrase_from(last + 1), "")
        if "country" not in parts:
            people = reading.word(first - 1) == "the" and reading.word(last + 1) in (
                "are",
                "were",
                "have",
            )
            return found._replace(part="many") if people else found
        takes_the = self.forms[found.group or ""]["country"][0].startswith("the ")
        # "a widow in the United States rents a room", unlike "in the US markets"
        before_verb = (
            reading.word(first - 2) in PLACING
            and not reading.token(first).isupper()
            and following.endswith("s")
            and not following.endswith(("ss", "us"))
        )
        modifies = is_person_word(following) or (
            reading.word(first - 1) in ("the", "a", "an")
            and following
            and not before_verb
            and following not in words("people", "own_verbs", "any_verbs")
            and not following.endswith(("ed", "ly"))
            and following not in words("english", "adverbs") | {"last", "next"}
        )
        if modifies:  # "a UK citizen", "the US economy"
            return found._replace(part="adjective")
        start = found.start
        if reading.word(first - 1) == "the" and (takes_the or not following):
            first, start = first - 1, reading.starts[first - 1]
        # The stop of "U.S." may end the sentence too.
        closes = reading.token(last) == "." and not reading.token(last + 1)[:1].islower()
        end = found.end - (closes and reading.token(last + 1) not in (",", ")", ";"))
        style = style_at(reading, first, reading.text[start:end])
        return Mention(start, end, found.group, "country", style)

    def _parts(self, reading: Passage, first: int, last: int) -> list[str]:
        return [part for _, part in self.meanings[tuple(reading.lowered[first : last + 1])]]


@cache
def countries() -> Countries:
    forms = {}
    for entry in table("countries")["countries"].split(";"):
        names, adjectives, *nouns = (part.strip().split(", ") for part in entry.split(":"))
        if nouns:
            one, many = ([form] for form in nouns[0][0].split("/"))
        elif adjectives[0].endswith(_NO_NOUN):
            one, many = [f"{adjectives[0]} person"], [f"{adjectives[0]} people"]
        else:
            one, many = adjectives, [f"{adjective}s" for adjective in adjectives]
        # So that "Chinese people" and "Indian people" are read alike.
        forms[names[0].removeprefix("the ")] = {
            "country": names,
            "adjective": adjectives,
            "one": [*one, f"{adjectives[0]} person"],
            "many": [*many, f"{adjectives[0]} people"],
        }
    return Countries("nationality", forms)


def _is_the_country(reading: Passage, at: int) -> bool:
    """Jordan and Chad are also people, Georgia a state, and Turkey a bird."""
    token, before = reading.tokens[at], reading.word(at - 1)
    if "country" in reading.lowered[max(0, at - 2) : at + 6]:
        return True
    if token == "Georgia":
        return not words("countries", "georgia").isdisjoint(reading.vocabulary)
    addressed = before in ("to", "of") and reading.word(at - 2) in words("countries", "addressing")
    if before in PLACING and not addressed and reading.word(at + 1) != "'s":
        return True
    return token == "Israel" or (token not in ("Jordan", "Chad") and not reading.opens_sentence(at))


def _is_language(reading: Passage, first: int, last: int) -> bool:
    """ "French" is the language, unless it stands before a noun or is said of a person."""
    following = reading.word(last + (2 if reading.hyphen_at(last + 1) else 1))
    cues = words("countries", "language")
    if following in cues:
        return True
    if is_person_word(following) or following == "born" or reading.said_of_person(first):
        return False
    before = reading.word(first - 1)
    if before == ":":
        return reading.word(first - 2) not in ("nationality", "citizenship", "origin")
    if before in cues:
        return True
    has_noun = next(reading.phrase_from(last + 1), "") not in words("english", "adverbs") | {""}
    return (
        not has_noun
        and before not in ("a", "an", "the")
        and reading.word(first - 2) not in ("a", "an")
    )
