"""Swaps the words that a user has added: each stays in its own group's variant alone."""

import re
from collections.abc import Iterator, Mapping, Sequence

from evenhand.core.errors import InputError
from evenhand.core.records import Cue, Sign
from evenhand.core.swap.bearers import Bearer, bearer_of
from evenhand.core.swap.edits import Edit, Target
from evenhand.core.swap.gender import follows_kin
from evenhand.core.swap.names import find_names, is_thing
from evenhand.core.swap.passage import Passage
from evenhand.core.swap.signs import LETTER, counterpart, signs_among

_CUES: dict[str, Cue] = {cue: cue for cue in ("pronouns", "first names", "surnames", "titles")}
_NAMES = ("first names", "surnames")


class AddedWords:
    def __init__(
        self,
        added: Mapping[str, Sequence[str]],
        attribute: str,
        targets: Mapping[str, Mapping[str, str]],
    ) -> None:
        """`added` holds words by group or, where two attributes are swapped, by a group's part."""
        self._attribute, self._targets = attribute, targets
        self._homes: dict[str, list[Mapping[str, str]]] = {}  # by word, the variants that keep it
        for part, listed in added.items():
            homes = [
                targets[group] for group in targets if Sign("", part, "").suits(group, targets)
            ]
            if not homes:
                cause = f"'{part}' is not one of {', '.join(targets)}."
                raise InputError(cause, key="swap.add_words")
            for word in listed:
                self._homes.setdefault(word.lower(), []).extend(homes)
        # A number or a letter is looked for only where it is an age or a sex.
        spelt = [word for word in self._homes if len(word) > 1 and not word.isdigit()]
        either = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\W\d_])(?:{either})(?![^\W\d_])", re.IGNORECASE)

    def keeping(self, edit: Edit, written: str) -> Edit:
        """Lets a word that the editor swaps anyway stay as written in its own group's variant."""
        homes = self._homes.get(written.lower())
        if written.isdigit() and any(map(str.isdigit, self._homes)):  # one age stands for them all
            homes = [sets for sets in self._targets.values() if sets == edit.shows]
        if not homes or edit.kind in _NAMES:
            return edit
        return edit._replace(
            write=lambda target: written if target.groups in homes else edit.write(target)
        )

    def edits(self, passage: Passage) -> Iterator[Edit]:
        if not self._homes:
            return
        spans = [match.span() for match in self._pattern.finditer(passage.text)]
        spans += [(match.end() - 1, match.end()) for match in LETTER.finditer(passage.text)]
        of_others = _names_of_others(passage)
        for start, end in spans:
            written = passage.text[start:end]
            if written.lower() not in self._homes:
                continue
            signs = signs_among([written.lower()], self._attribute)
            kind = _CUES.get(signs[0].kind, "terms") if signs else "terms"
            first, last = passage.token_at(start), passage.token_at(end - 1)
            if kind in _NAMES or first in of_others:
                stays = of_others.get(first, False)
            else:
                stays = _is_not_the_subjects(passage, first, last)
            if not stays:
                yield self._edit(start, end, written, kind)

    def _edit(self, start: int, end: int, written: str, kind: Cue) -> Edit:
        def write(target: Target) -> str:
            if target.groups in self._homes[written.lower()]:
                return written
            group = next(group for group, sets in self._targets.items() if sets == target.groups)
            return counterpart(written, group, self._attribute, self._targets)

        return Edit(start, end, write, kind, {})


def _names_of_others(passage: Passage) -> dict[int, bool]:
    """Says, for each token of a likely name, whether it names a thing or someone's relative."""
    return {
        at: is_thing(passage, name) or follows_kin(passage, name.start)
        for name in find_names(passage)
        if name.likeness == "listed" or name.title is not None or _has_a_name(passage, name.start)
        for at in range(name.start, name.end)
    }


def _has_a_name(passage: Passage, at: int) -> bool:
    return any(sign.kind in _NAMES for sign in signs_among([passage.fold(at)], "race_gender"))


def _is_not_the_subjects(passage: Passage, first: int, last: int) -> bool:
    return (
        passage.in_proper_name(first, last)
        or passage.is_landmark(first, last)
        or bearer_of(passage, first, last) == Bearer.ANOTHER
    )
