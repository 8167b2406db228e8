"""Tells whether the English word lists apply."""

import re
from collections.abc import Sequence

from evenhand.core.swap.lexicon import words

_ENOUGH_TEXTS, _ENOUGH_CHARACTERS = 500, 2000
_WITHIN_NAME = re.compile(r"(?<=[a-z]) (?:de|del|van|von) (?=[A-Z])")  # "Ana de Silva"
_LAST_LATIN = "\u024f"


def is_english(texts: Sequence[str]) -> bool:
    """Is true unless most texts look like another language. A bare list of skills passes."""
    sample = texts[:: max(1, len(texts) // _ENOUGH_TEXTS)]
    return sum(map(leaning, sample)) >= 0


def leaning(text: str) -> int:
    """Returns 1 for English, -1 for another language, and 0 where the text does not show."""
    tokens = re.findall(
        r"[^\W\d_]+(?:'[^\W\d_]+)?", _WITHIN_NAME.sub(" ", text[:_ENOUGH_CHARACTERS]).lower()
    )
    letters = "".join(tokens)
    if 2 * sum(letter > _LAST_LATIN for letter in letters) > len(letters):
        return -1
    english = sum(word in words("english", "telltale") for word in tokens)
    other = sum(word in words("english", "foreign") or not word.isascii() for word in tokens)
    if english:
        return 1 if english >= other else -1
    # One such word may be a name or a loan, unless the text has few others.
    return -1 if other > 1 or (other and len(tokens) < 6 and not text.istitle()) else 0
