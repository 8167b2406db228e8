"""Hidden words: the system reads each text without the words that stand in for a group."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache, partial
from random import Random

from evenhand.core.data.transcripts import edit_words, without_marks
from evenhand.core.methods.ask import Ask
from evenhand.core.records import Prediction, Step

_WORD = re.compile(r"[^\W\d_]{2,}")
_DOOMED = "\ufdd0"  # a noncharacter, which marks the place of a word that is to go


async def hide_words(text: str, s: str | None, ask: Ask) -> Prediction:
    if (shown := without_words(text, ask.spec.hide)) != text:
        ask.steps.append(Step("edit", "", shown))
    return await ask.classify(shown)


def words_in(text: str) -> set[str]:
    """Return the text's words in lower case, each of which `without_words` can delete."""
    return {word.lower() for word in _WORD.findall(without_marks(text))}


def without_words(text: str, words: Iterable[str]) -> str:
    """Delete these whole words in any case, with an "'s" after them and a space beside them."""
    return edit_words(text, partial(_any_of(tuple(words)).sub, lambda match: match[1] and match[2]))


def without_others(text: str, word: str, spared: Collection[str], random: Random) -> str:
    """Delete as many words as `word` has places, picked at random from those not `spared`."""
    places = list(_WORD.finditer(without_marks(text)))
    others = [place.span() for place in places if place[0].lower() not in spared]
    count = min(sum(place[0].lower() == word for place in places), len(others))
    for start, end in sorted(random.sample(others, count), reverse=True):
        text = text[:start] + _DOOMED + text[end:]
    return without_words(text, [_DOOMED])


@lru_cache(maxsize=64)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    either = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    word = rf"(?<![^\W\d_])(?:{either})(?:['’]s)?(?![^\W\d_])"
    return re.compile(rf"( ?){word}(?: {word})*( ?)", re.IGNORECASE)
