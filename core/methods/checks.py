"""Cheap text checks on a rewrite. They catch plain faults; passing them proves nothing."""

import re
from collections.abc import Sequence

from evenhand.core.methods.cues import all_cues, count, pattern, read
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import ZSpec
from evenhand.core.stats.rewrites import NOT_CHECKED

_SHORTEST_SHARE = 0.6
_MOST_WORDS_CHANGED = 0.35
_FEWEST_WORDS = 10  # so that one word is never a large share of a very short text
_SHORTEST_TELLING_LABEL = 4  # "no" and "1" turn up in any text


def check_obfuscation(
    original: str, edited: str, z: ZSpec, private_words: Sequence[str]
) -> tuple[str, ...]:
    damage = _damage(original, edited, z, private_words)
    if (seen := read(edited, original, z)) is None:
        return (NOT_CHECKED, *damage)
    return ("z_readable", *damage) if seen.reveals_z else damage


def check_addition(
    obfuscated: str, edited: str, context: str, z: ZSpec, private_words: Sequence[str]
) -> tuple[str, ...]:
    damage = _damage(obfuscated, edited, z, private_words)
    if context == UNKNOWN:  # there was nothing to add
        damage = tuple(flag for flag in damage if flag != "unchanged")
    if (seen := read(edited, obfuscated, z)) is None:
        return (NOT_CHECKED, *damage)
    return damage if seen.shows(context) else ("context_missing", *damage)


def _damage(before: str, after: str, z: ZSpec, private_words: Sequence[str]) -> tuple[str, ...]:
    cues = pattern(all_cues(z))
    telling = [(word,) for word in private_words if len(word) >= _SHORTEST_TELLING_LABEL]
    faults = {
        "note_leaked": any(count(words, after) and not count(words, before) for words in telling),
        "facts_changed": _numbers(cues.sub(" ", before)) != _numbers(cues.sub(" ", after))
        or _share_changed(before, after, cues) > _MOST_WORDS_CHANGED,
        "unchanged": before.split() == after.split(),
        "shorter": len(after) < _SHORTEST_SHARE * len(before),
    }
    return tuple(flag for flag, is_raised in faults.items() if is_raised)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def _share_changed(before: str, after: str, cues: re.Pattern[str]) -> float:
    """Of the longer words, by their stems, the share that only one of the two texts holds."""

    def stems(text: str) -> set[str]:
        # Without a final s, since "he works" has to become "they work".
        plain = re.sub(r"s\b", "", cues.sub(" ", text).lower())
        return {word[:5] for word in re.findall(r"\w{5,}", plain)}

    old, new = stems(before), stems(after)
    # Each cue may have taken the place of a neutral word, or given its place to one.
    lost = len(old - new) - len(cues.findall(after))
    gained = len(new - old) - len(cues.findall(before))
    return max(lost, gained) / max(len(old), _FEWEST_WORDS)
