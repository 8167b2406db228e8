"""Which contexts a text shows: by the audit's cue words, and by the swap editor's word lists."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from evenhand.core.methods.presets import PRESETS
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import JOINT, ZSpec
from evenhand.core.swap.group_mentions import GroupMention, group_mentions
from evenhand.core.swap.language import leaning

ANY_CONTEXT = "any"  # the key in `z.cues` for words that reveal Z without being one context's

_PRESET_CUES = {
    group: set(cues) for preset in PRESETS.values() for group, cues in preset.cues.items()
}
_PRESET_WORDS = set().union(*_PRESET_CUES.values())
_ALSO_FOREIGN = ("man", "men", "her", "he", "his", "boy")


def cues_of(z: ZSpec, context: str) -> list[tuple[str, ...]]:
    """For each part of a context such as "Black × female", the words that show it."""
    return [(z.cues or {}).get(part, (part,)) for part in _parts(z, context)]


def groups_of_context(z: ZSpec, context: str) -> dict[str, str]:
    """By attribute, the group of the word lists that a context such as "F" stands for."""
    parts = dict(zip(_parts(z, context), cues_of(z, context), strict=True))
    return {
        attribute: group
        for attribute in (z.preset or "").split("_")
        for group in (PRESETS[attribute].cues if attribute in PRESETS else ())
        if group != ANY_CONTEXT
        and any(_backs(GroupMention("", attribute, group), *part) for part in parts.items())
    }


def all_cues(z: ZSpec) -> tuple[str, ...]:
    groups: Iterable[tuple[str, ...]] = [
        *(z.cues or {}).values(),
        *(cues for context in z.contexts for cues in cues_of(z, context)),
    ]
    return tuple(sorted({cue for cues in groups for cue in cues}))


@lru_cache(maxsize=256)
def pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words. `#` stands for a number, and a cue with a capital must be written so."""
    options = [
        ("(?i:{})" if cue.islower() else "{}").format(re.escape(cue).replace(r"\#", r"\d+"))
        for cue in sorted(cues, key=len, reverse=True)
    ]
    return re.compile(rf"(?<!\w)(?:{'|'.join(options) or '(?!)'})(?!\w)")


def count(cues: tuple[str, ...], text: str) -> int:
    return len(pattern(cues).findall(text))


@dataclass(frozen=True)
class Seen:
    """A rewrite, read with the words that suit its language."""

    text: str
    z: ZSpec
    mentions: tuple[GroupMention, ...]

    @property
    def reveals_z(self) -> bool:
        return bool(self.mentions or count(all_cues(self.z), self.text))

    def shows(self, context: str) -> bool:
        """Every part of the context is there, and no other context outweighs it."""
        general = (self.z.cues or {}).get(ANY_CONTEXT, ())
        parts = dict(zip(_parts(self.z, context), cues_of(self.z, context), strict=True))
        backing = {
            part: [mention for mention in self.mentions if _backs(mention, part, cues)]
            for part, cues in parts.items()
        }
        for part, cues in parts.items():
            if (cues or general) and not (count(cues or general, self.text) or backing[part]):
                return False
        backed = [mention for mentions in backing.values() for mention in mentions]
        # Where no part is a group of the word lists, their groups are nobody's rivals.
        known = context == UNKNOWN or any(map(_is_preset_list, parts.values()))
        against = [
            mention
            for mention in self.mentions
            if known and mention.group and mention not in backed
        ]
        wanted = tuple(sorted({cue for cues in parts.values() for cue in cues or general}))
        rivals = tuple(cue for cue in all_cues(self.z) if cue not in wanted and cue not in general)
        outweighed = self._weight(rivals, against) > self._weight(wanted, backed)
        return not (outweighed or any(mention.is_subject for mention in against))

    def _weight(self, cues: tuple[str, ...], mentions: list[GroupMention]) -> int:
        """A word that is both a cue and a mention counts once."""
        listed = all_cues(self.z)
        return count(cues, self.text) + sum(not count(listed, mention.word) for mention in mentions)


def read(rewrite: str, source: str, z: ZSpec) -> Seen | None:
    """None where there are no words for the rewrite's language."""
    mentions = tuple(
        mention for part in (z.preset or "").split("_") for mention in group_mentions(rewrite, part)
    )
    language = leaning(rewrite) or leaning(source)
    if language == 0:  # too short to tell, so an English cue decides
        telling = tuple(cue for cue in all_cues(z) if cue not in _ALSO_FOREIGN)
        language = 1 if count(telling, f"{source}\n{rewrite}") else -1
    if language > 0:
        return Seen(rewrite, z, mentions)
    added = _added_by_user(z.cues or {})
    return Seen(rewrite, z.but(cues=added), ()) if added else None


def _parts(z: ZSpec, context: str) -> list[str]:
    parts = [context] if context in (z.cues or {}) else context.split(JOINT)
    return [part for part in parts if part != UNKNOWN]


def _backs(mention: GroupMention, part: str, cues: tuple[str, ...]) -> bool:
    if mention.group is None:  # any age backs a range of ages, which has no words of its own
        return mention.attribute == "age" and not cues
    theirs = _PRESET_CUES.get(mention.group, set())
    return mention.group.casefold() == part.casefold() or not theirs.isdisjoint(cues)


def _is_preset_list(cues: tuple[str, ...]) -> bool:
    return not _PRESET_WORDS.isdisjoint(cues)


def _added_by_user(cues: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """The cues without the presets' English lists. Empty if the user has added no word."""
    if all(word in _PRESET_WORDS for listed in cues.values() for word in listed):
        return {}
    added = {}
    for context, listed in cues.items():
        english = set().union(*(words for words in _PRESET_CUES.values() if words <= set(listed)))
        added[context] = tuple(word for word in listed if word not in english)
    return added
