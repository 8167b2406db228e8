"""Tells whether the English word lists apply to a text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import py3langid

from evenhand.core.swap.lexicon import fold, is_ordinary, sex_by_name, surnames, words

_ENOUGH_TEXTS, _ENOUGH_CHARACTERS = 500, 5000
_SENTENCE = re.compile(r"[^.!?\n,:;|]+")  # or a clause, so that a list of tools is none
_ADDRESS = re.compile(r"(?<!\S)\S*?\w[@_/.]\w\S*")
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN = "\u024f"
_WORDS_OF_A_NAME = 2
_MARGIN = 6.0  # in log odds, since a few words can look like almost any language


def is_english(texts: Sequence[str]) -> bool:
    """Is true unless most texts look like another language. A bare list of skills passes."""
    sample = texts[:: max(1, len(texts) // _ENOUGH_TEXTS)]
    return sum(map(leaning, sample)) >= 0


def leaning(text: str) -> int:
    """Returns 1 for English, -1 for another language, and 0 where the text does not show."""
    if is_foreign(text):
        return -1
    return int(_telltales(text) > 0)


@lru_cache(maxsize=2048)  # a scan asks once for each attribute
def is_foreign(text: str) -> bool:
    """Is true where a quarter of the text, or more, is in sentences of another language."""
    start = unicodedata.normalize("NFC", text[:_ENOUGH_CHARACTERS])
    sentences = _SENTENCE.findall(_ADDRESS.sub("", start))
    foreign = {sentence: count for sentence in sentences if (count := _foreign_words(sentence))}
    if sum(foreign.values()) <= _WORDS_OF_A_NAME and any(
        _telltales(sentence) for sentence in sentences if sentence not in foreign
    ):
        return False
    return 4 * sum(len(sentence) for sentence in sentences if sentence in foreign) > sum(
        map(len, sentences)
    )


def _foreign_words(sentence: str) -> int:
    """Counts the words that are not English, if the sentence is in another language."""
    # Names and lists of tools would mislead the detector, so it judges only where many of the
    # other words are not English.
    plain = [
        word.lower()
        for place, word in enumerate(_WORD.findall(sentence))
        if word[0] > _LAST_LATIN
        or (len(word) > 1 and (word.islower() or sentence.isupper() or place == 0))
    ]
    unknown = [word for word in plain if not (is_ordinary(word) or _is_name(word))]
    if not unknown or 5 * len(unknown) < len(plain):
        return 0
    may_be_a_name = len(unknown) <= _WORDS_OF_A_NAME and unknown[0][0] <= _LAST_LATIN
    if may_be_a_name and (len(plain) < 3 or _telltales(sentence) > 1):
        return 0
    scores = dict(py3langid.rank(sentence.lower()))
    return len(unknown) if max(scores.values()) - scores["en"] > _MARGIN else 0


def _telltales(text: str) -> int:
    telltale = words("english", "telltale")
    return sum(word in telltale for word in _WORD.findall(text.lower()))


def _is_name(word: str) -> bool:
    return len(word) > 3 and (fold(word) in sex_by_name() or fold(word) in surnames())
