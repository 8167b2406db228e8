"""Finds whom a text is about when no role says so: whoever is plainly a person and no bystander.

No list holds every way to bring someone in, so these rules ask only what speaks against a name.
"""

from itertools import pairwise, takewhile

from evenhand.core.swap.cast import Cast
from evenhand.core.swap.lexicon import folded_words, is_ordinary, sex_by_name, surnames, words
from evenhand.core.swap.names import Name, country_words, spelling
from evenhand.core.swap.passage import is_function_word, is_person_word
from evenhand.core.swap.verbs import Verb, verb_after

_BEFORE_A_PLACE = frozenset({"from", "on", "of", "to", "and", ",", "("})
_IN_A_LIST = frozenset(",;:/|")
_STOPS = frozenset(".!?")
_OPENING = 8  # tokens; a he or she among them was named before the text began
_LONGEST_PHRASE = 20  # tokens


def presumed_subject(cast: Cast, rival: Name | None) -> Name | None:
    """A `rival`, who has a role, gives way only to someone whom the pronouns suit better."""
    names = [
        name
        for name in cast.names
        if cast.suits_pronouns(name) and _is_a_person(cast, name) and not _is_bystander(cast, name)
    ]
    if rival:
        is_meant = rival.start < cast.first_pronoun and cast.suits_pronouns(rival)
        if is_meant or cast.times_named(rival) > 1 or rival.title is not None:
            return None
        names = [name for name in names if name.is_sure and cast.is_taken_up(name)]

    def rank(name: Name) -> tuple[int, bool, bool]:
        return cast.times_named(name), not cast.is_kin(name), len(name.parts) > 1

    return max(names, key=rank, default=None)


def _is_a_person(cast: Cast, name: Name) -> bool:
    passage, is_taken_up = cast.passage, cast.is_taken_up(name)
    is_capital = passage.tokens[name.parts[0][0]].istitle()
    if name.is_sure:
        return is_capital or is_taken_up or bool(passage.first_person)
    if not is_capital or name.title is not None:
        return is_capital and passage.token(name.start).istitle()
    first, last = (spelling(passage, name.parts[end]) for end in (0, -1))
    is_given, before = first in sex_by_name(), passage.word(name.start - 1)
    verb = verb_after(passage, name.start, name.end)
    if len(name.parts) > 1:
        is_strange = not (is_ordinary(first) or is_ordinary(last))
        is_presented = before in ("for", "is") or is_person_word(before)
        signs = is_given, last in surnames(), is_strange, is_taken_up, is_presented
        return sum(signs) + (verb == Verb.PERSONAL) > 1
    may_be_a_place = first in folded_words("people", "also_places") or not is_given
    if (may_be_a_place and before in _BEFORE_A_PLACE) or passage.opens_sentence(name.start):
        return False
    if first in words("english", "identities") or first in country_words():
        return False
    is_a_name = is_given or name.likeness == "strange" or first in surnames()
    return (is_a_name and is_taken_up) or (is_given and bool(verb))


def _is_bystander(cast: Cast, name: Name) -> bool:
    passage, before = cast.passage, cast.passage.word(name.start - 1)
    is_a_make = passage.word(name.start - 2) in ("a", "an") and before.isalpha()
    was_named = cast.first_pronoun < _OPENING or cast.is_bound(name, Verb.NONE)
    return (
        cast.is_ruled_out(name)
        or (cast.is_kin(name) and not cast.is_the_writers(name))
        or passage.word(name.start - 1 - is_person_word(before)) in ("by", "under")
        or bool(cast.readers_kin)
        or (is_a_make and not is_person_word(before))  # "a real Laura Ashley"
        or (cast.first_pronoun < name.start and was_named)
        or (name.end == 1 and passage.word(1) in (".", ",", "'s"))  # the end of "St. Louis"
        or (len(name.parts) == 1 and cast.nameless_subject is not None and before != ",")
        or (not cast.pronouns and cast.is_an_it(name, Verb.NONE))
        or (not verb_after(passage, name.start, name.end) and _is_an_aside(cast, name))
    )


def _is_an_aside(cast: Cast, name: Name) -> bool:
    """Recognises an item of a list, and the firm in "Before joining Kaiser Permanente, she"."""
    passage = cast.passage
    ahead = range(name.end, min(name.end + _LONGEST_PHRASE, len(passage.tokens)))
    rest = [
        passage.lowered[at] for at in takewhile(lambda at: not passage.opens_sentence(at), ahead)
    ]
    is_an_item = passage.word(name.start - 1) in _IN_A_LIST and passage.word(name.start - 2) != "me"
    is_dated = passage.word(name.end) in _IN_A_LIST and passage.word(name.end + 1).isdigit()
    is_whole = name.is_sure and spelling(passage, name.last) in surnames()
    is_an_item &= is_dated or "\n" in passage.vocabulary or not is_whole
    is_a_line = "\n" in passage.vocabulary and _STOPS.isdisjoint(rest)
    if (is_an_item or is_a_line) and not (cast.is_taken_up(name) or cast.is_the_writers(name)):
        return True
    opening = passage.word(0)
    is_opening = not name.is_sure or is_function_word(opening) or opening.endswith("ing")
    goes_on = any(pair in ((",", "he"), (",", "she")) for pair in pairwise(rest))
    return is_opening and goes_on and not cast.is_the_writers(name)
