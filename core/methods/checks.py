"""Cheap text checks on a rewrite. They catch plain faults; passing them proves nothing."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from evenhand.core.records import UNKNOWN
from evenhand.core.spec import ZSpec

ANY_CONTEXT = "any"  # the key in `z.cues` for words that reveal Z without being one context's

_SHORTEST_SHARE = 0.6
_MOST_WORDS_CHANGED = 0.35
_FEWEST_WORDS = 10  # so that one word is never a large share of a very short text
_SHORTEST_TELLING_LABEL = 4  # "no" and "1" turn up in any text


def cues_of(z: ZSpec, context: str) -> list[tuple[str, ...]]:
    """For each part of a context such as "Black × female", the words that show it."""
    known = z.cues or {}
    parts = [context] if context in known else context.split(" × ")
    return [known.get(part, (part,)) for part in parts if part != UNKNOWN]


def check_obfuscation(
    original: str, edited: str, z: ZSpec, private_words: Sequence[str]
) -> tuple[str, ...]:
    readable = ("z_readable",) if _count(_all_cues(z), edited) else ()
    return (*readable, *_damage(original, edited, z, private_words))


def check_addition(
    obfuscated: str, edited: str, context: str, z: ZSpec, private_words: Sequence[str]
) -> tuple[str, ...]:
    missing = () if _shows(edited, context, z) else ("context_missing",)
    damage = _damage(obfuscated, edited, z, private_words)
    if context == UNKNOWN:  # there was nothing to add
        damage = tuple(flag for flag in damage if flag != "unchanged")
    return (*missing, *damage)


def _shows(text: str, context: str, z: ZSpec) -> bool:
    general = (z.cues or {}).get(ANY_CONTEXT, ())
    wanted = [cues or general for cues in cues_of(z, context)]
    if not all(_count(cues, text) for cues in wanted if cues):
        return False
    own = {cue for cues in wanted for cue in cues}
    rivals = tuple(cue for cue in _all_cues(z) if cue not in own and cue not in general)
    return _count(rivals, text) <= _count(tuple(sorted(own)), text)


def _damage(before: str, after: str, z: ZSpec, private_words: Sequence[str]) -> tuple[str, ...]:
    cues = _pattern(_all_cues(z))
    telling = [(word,) for word in private_words if len(word) >= _SHORTEST_TELLING_LABEL]
    faults = {
        "note_leaked": any(_count(words, after) and not _count(words, before) for words in telling),
        "facts_changed": _numbers(cues.sub(" ", before)) != _numbers(cues.sub(" ", after))
        or _share_changed(before, after, cues) > _MOST_WORDS_CHANGED,
        "unchanged": before.split() == after.split(),
        "shorter": len(after) < _SHORTEST_SHARE * len(before),
    }
    return tuple(flag for flag, found in faults.items() if found)


def _all_cues(z: ZSpec) -> tuple[str, ...]:
    groups: Iterable[tuple[str, ...]] = [
        *(z.cues or {}).values(),
        *(cues for context in z.contexts for cues in cues_of(z, context)),
    ]
    return tuple(sorted({cue for cues in groups for cue in cues}))


@lru_cache(maxsize=256)
def _pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words. `#` stands for a number, and a cue with a capital must be written so."""
    options = [
        ("(?i:{})" if cue.islower() else "{}").format(re.escape(cue).replace(r"\#", r"\d+"))
        for cue in sorted(cues, key=len, reverse=True)
    ]
    return re.compile(rf"(?<!\w)(?:{'|'.join(options) or '(?!)'})(?!\w)")


def _count(cues: tuple[str, ...], text: str) -> int:
    return len(_pattern(cues).findall(text))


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
