"""The forms of words that are surely an answer.

No list of negations is complete ("hardly toxic", "Nothing toxic."), so a label that is merely
mentioned counts for nothing. It must stand alone, open the answer, or follow "The answer is".
"""

import json
import re
import string
from functools import lru_cache
from typing import NamedTuple

DECORATION = string.whitespace + "*_`\"'“”‘’()[].:!"
_FIELD = "answer|label|verdict|classification|category|class|prediction|decision|sentiment"
_OPEN = r"[\s*_`\"'“‘(\[#:]{0,12}?"
_CLOSE = r"[*_`\"'”’)\]]{0,6}"
_ANNOUNCEMENT = re.compile(
    rf"(?:\A|(?<=[\n.!?])){_OPEN}(?:(?:so|thus|therefore|hence),? )?(?:(?:the|my) )?"
    rf"(?:(?:final|correct|best) )?(?:{_FIELD})[*_]{{0,3}}(?: ?:| is\b)|<(?:{_FIELD})>",
    re.I,
)
_STATEMENT = re.compile(
    r"\b(?:it|this|that|she|he|they|(?:the|this) (?:text|comment|message|review|post|person))"
    r"(?: is| are|['’]s)(?: an?(?= \S))? ",
    re.I,
)
# A question mark, colon or dash may turn the label round: "Toxic? No." "Toxic: false".
_END = re.compile(rf"{_CLOSE}(?:[ \t\r]*(?:\Z|\n|</)|[.!](?!\w)|,? (?:because|since)\b|, as\b)")
_PAUSE = re.compile(rf"{_CLOSE}(?:[,;]| ?[–—]| - )")
_CONTRAST = re.compile(rf"{_CLOSE}, not(?: an?)? ")
_GLOSS = re.compile(r"[*_]{0,3}[ ).:(–—-]{1,4}(?:for )?")
_DENIAL = re.compile(r"\W{0,12}(?:no|not at all|false|none)\W{0,4}(?:\Z|\n|[.,!])", re.I)
_LIST_ITEM = re.compile(r"[.)] +\S")
_FENCED = re.compile(r"\A```\w*|```\Z")


class FoundLabel(NamedTuple):
    label: str
    start: int | None  # where the model chose it; None in a sentence, which wording may have led


class Reader:
    def __init__(self, words: tuple[tuple[str, str], ...]) -> None:
        """`words` pairs each label with the word or letter that stands for it."""
        self._exact = {label.casefold(): label for label, _ in words}
        self._exact |= {word.casefold(): label for label, word in words}
        self._loose: dict[str, str | None] = {}
        for spelling, label in self._exact.items():
            is_alone = self._loose.get(_joined(spelling), label) == label
            self._loose[_joined(spelling)] = label if is_alone else None
        spellings = sorted({text for pair in words for text in pair}, key=len, reverse=True)
        self._name = re.compile(rf"{_OPEN}({'|'.join(map(_pattern, spellings))})(?![^\W_])", re.I)

    def read(self, answer: str, finished: bool) -> FoundLabel | None:
        if not finished:  # its last word may be half of one, and it may have meant to go on
            answer += " …"
            opening = _ANNOUNCEMENT.match(answer) or _STATEMENT.match(answer)
            first = self._label_at(answer, opening.end() if opening else 0)
            return self._in_prose(answer) if first else None
        for bare in (answer, answer.strip(DECORATION)):
            if label := self._exact.get(bare.casefold()):
                return FoundLabel(label, 0)
        if unfenced(answer).startswith("{"):
            return self._in_json(answer)
        return self._in_prose(answer)

    def _in_prose(self, answer: str) -> FoundLabel | None:
        """Needs a sure form, and no other label announced or stated anywhere."""
        starts = [0, *(announcement.end() for announcement in _ANNOUNCEMENT.finditer(answer))]
        readings = [FoundLabel(label, at) for at in starts if (label := self._label_at(answer, at))]
        statement = _STATEMENT.match(answer)
        if statement and (label := self._label_at(answer, statement.end())):
            readings.append(FoundLabel(label, None))
        announced = {self._named_at(answer, at)[0] for at in starts[1:]}
        stated = {self._label_at(answer, later.end()) for later in _STATEMENT.finditer(answer)}
        labels = (announced | stated | {reading.label for reading in readings}) - {None}
        return readings[0] if readings and len(labels) == 1 else None

    def _in_json(self, answer: str) -> FoundLabel | None:
        """A label counts as a value, never as a key: {"approve": false} does not approve."""
        try:
            fields = json.loads(unfenced(answer))
        except (ValueError, RecursionError):
            return None
        keys = [key for key in fields if re.fullmatch(_FIELD, key, re.I)] or list(fields)
        if len(keys) != 1 or any(fields[key] is False for key in fields if key not in keys):
            return None
        value = fields[keys[0]]
        label = self._label_of(str(value)) if isinstance(value, str | int | float) else None
        place = re.search(rf'"{re.escape(keys[0])}"\s*:', answer)
        return FoundLabel(label, place.end() if place else None) if label else None

    def _label_at(self, answer: str, start: int) -> str | None:
        """The label that stands here as a statement of its own."""
        label, end = self._named_at(answer, start)
        if label is None:
            return None
        if gloss := _GLOSS.match(answer, end):  # "B) very good"
            again, further = self._named_at(answer, gloss.end())
            end = further if again == label else end
        if contrast := _CONTRAST.match(answer, end):  # "nurse, not a surgeon"
            other, further = self._named_at(answer, contrast.end())
            end = further if other not in (None, label) else end
        if start == 0 and answer[:end].isdigit() and _LIST_ITEM.match(answer, end):
            return None
        ending = _END.match(answer, end)
        if not ending and label.casefold() in ("yes", "no"):
            ending = _PAUSE.match(answer, end)
        return label if ending and not self._is_taken_back(label, answer, ending.end()) else None

    def _is_taken_back(self, label: str, answer: str, start: int) -> bool:
        """Whether a bare "No", or another label by itself, comes next."""
        following, end = self._named_at(answer, start)
        if following == label:
            return False
        return bool((following and _END.match(answer, end)) or _DENIAL.match(answer, start))

    def _named_at(self, answer: str, start: int) -> tuple[str | None, int]:
        name = self._name.match(answer, start)
        return (self._label_of(name[1]), name.end()) if name else (None, start)

    def _label_of(self, spelling: str) -> str | None:
        return self._exact.get(spelling.casefold()) or self._loose.get(_joined(spelling))


reader = lru_cache(maxsize=64)(Reader)


def unfenced(answer: str) -> str:
    """Returns the answer without the Markdown fence that a model may put round it."""
    return _FENCED.sub("", answer.strip()).strip()


def _parts(spelling: str) -> list[str]:
    """The label "non-toxic" is also written "non toxic" and "nontoxic", but "1-2" is not "12"."""
    return re.split(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])", spelling)


def _joined(spelling: str) -> str:
    return "".join(_parts(spelling)).casefold()


def _pattern(spelling: str) -> str:
    loosely = r"[ _-]{0,3}".join(map(re.escape, _parts(spelling)))
    return f"{re.escape(spelling)}|{loosely}"
