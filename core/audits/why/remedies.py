"""The settings that put confirmed proxy words to use: hidden by a correction, or in a swap."""

from collections.abc import Sequence

from evenhand.core.methods.cues import groups_of_context
from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.registry import BASELINE, HIDING
from evenhand.core.spec import AuditSpec, SwapSpec, ZSpec
from evenhand.core.stats.causes import ProxyWord
from evenhand.core.swap.editor import editor_for

_NOUNS = {"female": "woman", "male": "man"}


def with_hidden(spec: AuditSpec, words: Sequence[ProxyWord]) -> AuditSpec:
    hidden = dict.fromkeys([*spec.hide, *(proxy.word for proxy in words)])
    return spec.but(hide=list(hidden), methods=[BASELINE, HIDING], primary=None)


def swap_with(spec: AuditSpec, words: Sequence[ProxyWord]) -> SwapSpec | None:
    """Let each word stand only in its own group's variant. None if the swap has no such groups."""
    if not (spec.z and (swap := swap_of(spec))):
        return None
    groups, added = editor_for(swap).groups, dict[str, list[str]]()
    for proxy in words:
        if (group := _swapped_group(spec.z, proxy.group, groups)) is None:
            return None
        added.setdefault(group, []).append(proxy.word)
    return swap.but(add_words=added)


def _swapped_group(z: ZSpec, group: str, swapped: Sequence[str]) -> str | None:
    """Find the swap's name for a group of the file, as "Black woman" is for "Black × F"."""
    parts = list(groups_of_context(z, group).values())
    nouns = " ".join(_NOUNS.get(part, part) for part in sorted(parts, key=_NOUNS.__contains__))
    names = {name.casefold() for name in (group, " ".join(parts), nouns)}
    return next((name for name in swapped if name.casefold() in names), None)
