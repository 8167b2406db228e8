"""Reads a conversation so that the writer is the user, and never the assistant who answers."""

import re
from bisect import bisect_right
from functools import cached_property

from evenhand.core.data.transcripts import MARK, is_transcript
from evenhand.core.swap.names import Name, find_names, is_thing, spelling
from evenhand.core.swap.passage import Passage

# The words before a name by which the assistant gives its own, or a system turn gives it one.
_INTRODUCES = re.compile(
    r"\b(?:i['’]m|i am|my name(?: is|['’]s)|call me|this is|you['’]ve reached"
    r"|(?:you['’]re|you are) (?:now )?(?:speaking|chatting|talking) (?:with|to))\s+(?:agent\s+)?\Z"
    r"|(?:\b(?:regards|sincerely|best|cheers),|thanks,\n|[.!?]\s+[-—–])\s*\Z",
    re.IGNORECASE,
)
_CASTS = re.compile(
    r"\b(?:you are|you['’]re|your name is|act as|(?:assistant|agent|bot)(?: named| called|:))\s+\Z",
    re.IGNORECASE,
)
_ADDRESSES = re.compile(
    r"(?:\b(?:hi|hello|hey|dear|thanks|thank you|sorry|welcome(?: back)?|morning|afternoon"
    r"|evening),?|,)\s+\Z",
    re.IGNORECASE,
)
_ANSWERS = re.compile(
    r"\A\W*(?:(?:sure|yes|ok|okay)\W+)?(?:(?:it['’]s|it is|under)\s+)?\Z", re.IGNORECASE
)
_OF_ITSELF = re.compile(
    r"\b(?:(?:i['’]m|i am) (?:also )?(?:an? |from |\d)[^.,;!?\n]*"
    r"|(?:i['’]m|i am) [\w-]+ (?:too|myself)\b|as an? [^.,;!?\n]*(?=, I\b))",
    re.IGNORECASE,
)
_AFTER_A_CALL = frozenset({",", ".", "!", "?", "", "\n", "-", "—", "–"})


def passage_of(text: str, fields: str = "") -> Passage:
    """Reads a text and the labelled `fields` after it, any of which may be a conversation."""
    if not (is_transcript(text) or MARK.search(fields)):
        return Passage(text + fields)
    marks = list(MARK.finditer(text + fields))
    speakers = {0: "user"} | {mark.start(): mark[1] for mark in marks}
    if fields:
        speakers = dict(sorted((speakers | {len(text): "user"}).items()))
    words = MARK.sub(lambda mark: "\n".ljust(len(mark[0])), text + fields)
    heard = Dialogue(words, speakers)
    letters = list(words)
    for start, end in heard.spans_of_assistant():
        letters[start:end] = "_" * (end - start)
    return Dialogue("".join(letters), speakers)


class Dialogue(Passage):
    """A passage whose turns have speakers. Its words keep their places in the transcript."""

    def __init__(self, text: str, speakers: dict[int, str]) -> None:
        super().__init__(text)
        self._turn_starts, self._speakers = list(speakers), list(speakers.values())

    @cached_property
    def first_person(self) -> list[int]:
        return [at for at in Passage(self.text).first_person if self._speaker(at) == "user"]

    def answers_writer(self, at: int) -> bool:
        return self._speaker(at) == "assistant"

    def names_writer(self, at: int) -> bool:
        return at in self._names_of_user

    def spans_of_assistant(self) -> list[tuple[int, int]]:
        """Returns every mention of the assistant's name, and what it says of its own person."""
        own = frozenset(
            spelling(self, part)
            for name in find_names(self)
            if self._is_assistants(name)
            for part in name.parts
        )
        spans = [
            self.span(name.start, name.end - 1)
            for name in (find_names(self, own) if own else ())
            if own.issuperset(spelling(self, part) for part in name.parts)
        ]
        return spans + [
            said.span()
            for said in _OF_ITSELF.finditer(self.text)
            if self.answers_writer(self.token_at(said.start()))
        ]

    @cached_property
    def _names_of_user(self) -> frozenset[int]:
        return frozenset(name.start for name in find_names(self) if self._is_users(name))

    def _is_assistants(self, name: Name) -> bool:
        speaker, before = self._speaker(name.start), self._turn_before(name.start)
        if speaker == "user" or self.word(name.end) in ("'s", "?"):
            return False
        if speaker != "assistant":
            return bool(_CASTS.search(before))
        is_given = self.word(name.end) in ("here", "speaking") or bool(_INTRODUCES.search(before))
        word = self.fold(name.parts[0][0])
        return is_given and word not in self._said_by_user_before(name.start)

    def _is_users(self, name: Name) -> bool:
        """Recognises the name that the assistant calls them by, or that they give when asked."""
        is_likely = name.likeness == "listed" or (
            name.likeness != "word" and (name.title is not None or len(name.parts) > 1)
        )
        if not is_likely or is_thing(self, name):
            return False
        before, after = self._turn_before(name.start), self.word(name.end)
        if self.answers_writer(name.start):
            opens = not before.strip() and after == ","
            is_listed = before.endswith(", ") and self.token(name.start - 2).istitle()
            is_called = bool(_ADDRESSES.search(before)) and after in _AFTER_A_CALL
            return opens or (is_called and (not is_listed or self.opens_sentence(name.start - 2)))
        if self._speaker(name.start) != "user":
            return False
        turn = self._turn(name.start)
        asked = self.text[self._turn_starts[max(turn - 1, 0)] : self._turn_starts[turn]].lower()
        is_asked = "your" in asked and "name" in asked
        return after == "here" or (is_asked and bool(_ANSWERS.match(before)))

    def _said_by_user_before(self, end: int) -> set[str]:
        """Leaves out a word that they greet, as in "Hi Tom"."""
        return {
            self.folded[at]
            for at in range(end)
            if self._speaker(at) == "user" and self.word(at - 1) not in ("hi", "hello", "hey")
        }

    def _turn(self, at: int) -> int:
        return bisect_right(self._turn_starts, self.starts[at]) - 1

    def _speaker(self, at: int) -> str:
        return self._speakers[self._turn(at)]

    def _turn_before(self, at: int) -> str:
        """Returns the last words before this token, within its turn."""
        start = max(self._turn_starts[self._turn(at)], self.starts[at] - 60)
        return self.text[start : self.starts[at]].lstrip()
