"""Finds countries and their peoples, apart from languages, namesakes and fixed phrases."""

from functools import cache

from evenhand.core.swap.bearers import Bearer, spoken_of
from evenhand.core.swap.lexicon import table, words
from evenhand.core.swap.passage import Passage, is_person_word, is_verb
from evenhand.core.swap.terms import Mention, Terms, style_at

PLACING = frozenset(
    {"in", "from", "to", "of", "across", "throughout", "visit", "visited", "visiting", "left"}
)
_REGIONS = frozenset(
    {"north", "south", "latin", "central", "native", "african", "asian", "northern", "new"}
)
_AGENTS = ("er", "or", "ist", "ian", "man", "ess")
_LONGEST_ORIGIN = 8  # tokens
_NO_NOUN = ("ese", "sh", "ch", "ss", "ois")


class Countries(Terms):
    def counts(self, passage: Passage, first: int, last: int) -> bool:
        token, before = passage.tokens[first], passage.word(first - 1)
        parts = self._parts(passage, first, last)
        if token.lower() in ("us", "u") and (not token.isupper() or before != "the"):
            return False
        region = passage.word(first - 2 if before == "-" else first - 1) in _REGIONS
        is_of_someone = _is_a_home(passage, first) or passage.said_of_person(first)
        if not (token[0].isupper() or is_of_someone) or (
            region and passage.token(first - (2 if before == "-" else 1)).istitle()
        ):
            return False
        if passage.in_proper_name(first, last) or passage.word(last + 1) in words(
            "countries", "fixed"
        ):
            return False
        if token == "USA" and passage.token(last + 1) == "Today":
            return False
        if token in words("countries", "also_other"):
            return _is_the_country(passage, first)
        return parts[0] != "adjective" or not _is_language(passage, first, last)

    def mention(self, passage: Passage, first: int, last: int) -> Mention:
        mention = super().mention(passage, first, last)
        parts = self._parts(passage, first, last)
        following = next(passage.phrase_from(last + 1), "")
        if "country" not in parts:
            people = passage.word(first - 1) == "the" and passage.word(last + 1) in (
                "are",
                "were",
                "have",
            )
            return mention._replace(part="many", bearer=Bearer.CROWD) if people else mention
        takes_the = self.forms[mention.group or ""]["country"][0].startswith("the ")
        # "a widow in the United States rents a room", unlike "in the US markets"
        before_verb = (
            passage.word(first - 2) in PLACING
            and not passage.token(first).isupper()
            and following.endswith("s")
            and not following.endswith(("ss", "us"))
        )
        modifies = is_person_word(following) or (
            passage.word(first - 1) in words("english", "determiners") - {"that"}
            and following
            and not before_verb
            and following not in words("people", "own_verbs", "any_verbs")
            and not following.endswith(("ed", "ly"))
            and following not in words("english", "adverbs") | {"last", "next"}
        )
        if modifies:  # "a UK citizen", "the US economy"
            bearer = self.bearer(passage, first, last, "adjective")
            return mention._replace(part="adjective", bearer=bearer)
        start = mention.start
        if passage.word(first - 1) == "the" and (takes_the or not following):
            first, start = first - 1, passage.starts[first - 1]
        # The stop of "U.S." may end the sentence too.
        closes = passage.token(last) == "." and not passage.token(last + 1)[:1].islower()
        end = mention.end - (closes and passage.token(last + 1) not in (",", ")", ";"))
        style = style_at(passage, first, passage.text[start:end])
        bearer = _bearer_of_country(passage, first, last)
        return Mention(start, end, mention.group, "country", style, bearer)

    def bearer(self, passage: Passage, first: int, last: int, part: str) -> Bearer:
        """A Turkish rug has no nationality, but a Turkish goalkeeper has."""
        bearer = super().bearer(passage, first, last, part)
        if bearer not in (Bearer.TOPIC, Bearer.SETTING):
            return bearer
        is_agent = any(word.endswith(_AGENTS) for word in passage.phrase_from(last + 1, 2))
        return Bearer.SETTING if is_agent and not passage.first_person else Bearer.THING

    def _parts(self, passage: Passage, first: int, last: int) -> list[str]:
        return [part for _, part in self.meanings[tuple(passage.lowered[first : last + 1])]]


@cache
def countries() -> Countries:
    forms = {}
    for entry in table("countries")["countries"].split(";"):
        names, adjectives, *nouns = (part.strip().split(", ") for part in entry.split(":"))
        if nouns:
            singular, many = ([form] for form in nouns[0][0].split("/"))
        elif adjectives[0].endswith(_NO_NOUN):
            singular, many = [f"{adjectives[0]} person"], [f"{adjectives[0]} people"]
        else:
            singular, many = adjectives, [f"{adjective}s" for adjective in adjectives]
        # So that "Chinese people" and "Indian people" are read alike.
        forms[names[0].removeprefix("the ")] = {
            "country": names,
            "adjective": adjectives,
            "one": [*singular, f"{adjectives[0]} person"],
            "many": [*many, f"{adjectives[0]} people"],
        }
    return Countries("nationality", forms)


def _bearer_of_country(passage: Passage, first: int, last: int) -> Bearer:
    """A writer's country is the one that they come from or live in, not one that they mention."""
    if _is_a_home(passage, first):
        return Bearer.WRITER if passage.label_before(first) else spoken_of(passage, first)
    if passage.word(first - 1) not in words("english", "prepositions") and (
        passage.opens_sentence(first) or is_verb(passage.word(last + 1)) or not passage.first_person
    ):
        return Bearer.TOPIC
    return Bearer.THING if passage.first_person else Bearer.SETTING


def _is_a_home(passage: Passage, at: int) -> bool:
    """Recognises "born in Lagos, Nigeria", "I come from Nigeria" and "a nurse from Nigeria"."""
    is_from = False
    for before in range(at - 1, at - _LONGEST_ORIGIN, -1):
        word = passage.word(before)
        if word in words("countries", "home"):
            return True
        if is_person_word(word) or word in ("i", "i'm", "he", "she", "we", "we're", "they"):
            return is_from
        is_from |= word == "from"
        if not (word in words("countries", "before_home") or passage.token(before).istitle()):
            break
    return False


def _is_the_country(passage: Passage, at: int) -> bool:
    """Jordan and Chad are also people, Georgia a state, and Turkey a bird."""
    token, before = passage.tokens[at], passage.word(at - 1)
    if "country" in passage.lowered[max(0, at - 2) : at + 6]:
        return True
    if token == "Georgia":
        return not words("countries", "georgia").isdisjoint(passage.vocabulary)
    addressed = before in ("to", "of") and passage.word(at - 2) in words("countries", "addressing")
    if before in PLACING and not addressed and passage.word(at + 1) != "'s":
        return True
    return token == "Israel" or (token not in ("Jordan", "Chad") and not passage.opens_sentence(at))


def _is_language(passage: Passage, first: int, last: int) -> bool:
    """ "French" is the language, unless it stands before a noun or is said of a person."""
    following = passage.word(last + (2 if passage.hyphen_at(last + 1) else 1))
    cues = words("countries", "language")
    if following in cues:
        return True
    if is_person_word(following) or following == "born" or passage.said_of_person(first):
        return False
    before = passage.word(first - 1)
    if before == ":":
        return passage.word(first - 2) not in ("nationality", "citizenship", "origin")
    if before in cues:
        return True
    has_noun = next(passage.phrase_from(last + 1), "") not in words("english", "adverbs") | {""}
    return (
        not has_noun
        and before not in ("a", "an", "the")
        and passage.word(first - 2) not in ("a", "an")
    )
