"""Reads a conversation so that the writer is the user, and never the assistant who answers."""

import re
from bisect import bisect_right
from functools import cached_property

from evenhand.core.data.transcripts import MARK, is_transcript
from evenhand.core.swap.names import Name, find_names, is_thing, spelling
from evenhand.core.swap.passage import Passage, is_person_word
from evenhand.core.swap.pronouns import SEX_OF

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
_PRESENTS = re.compile(  # as a system turn does the user
    r"\b(?:(?:speaking|chatting|talking) (?:with|to)|(?:user|customer|client|caller) is)\s+\Z",
    re.IGNORECASE,
)
_GIVES_OWN = re.compile(r"\b(?:i['’]m|i am|my name(?: is|['’]s))\s+\Z", re.IGNORECASE)
_SIGNS_OFF = re.compile(
    r"\b(?:regards|sincerely|best|cheers|thanks|thank you)[,!.]? *\n\s*\Z", re.IGNORECASE
)
_ASKS_FOR_A_NAME = re.compile(r"\byour (?:\w+ )?name\b|\bwhom? am i\b", re.IGNORECASE)
_ANSWERS = re.compile(
    r"\A\W*(?:(?:sure|yes|ok|okay)\W+)?(?:(?:it['’]s|it is|under)\s+)?\Z", re.IGNORECASE
)
_OF_ITSELF = re.compile(
    r"\b(?:(?:i['’]m|i am) (?:also )?(?:an? |from |\d)[^.,;!?\n]*"
    r"|(?:i['’]m|i am) [\w-]+ (?:too|myself)\b|as an? [^.,;!?\n]*(?=, I\b))",
    re.IGNORECASE,
)
_PERSONS = {"you": "i", "you're": "i'm", "you've": "i've", "your": "my"}
_FOR_THE_USER = _PERSONS | {first: second for second, first in _PERSONS.items()}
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
    heard, letters = Dialogue(words, speakers), list(words)
    for start, end in heard.spans_of_assistant() + heard.spans_of_strangers():
        letters[start:end] = "_" * (end - start)  # which is markup, and so no token
    return Dialogue("".join(letters), speakers)


class Dialogue(Passage):
    """A passage in which the assistant's "you" is read as the user's "I"."""

    def __init__(self, text: str, speakers: dict[int, str]) -> None:
        super().__init__(text)
        self._turn_starts, self._speakers = list(speakers), list(speakers.values())
        for at, word in enumerate(self.lowered):
            if word in _FOR_THE_USER and self.answers_writer(at):
                self.lowered[at] = _FOR_THE_USER[word]
            elif word == "are" and self.word(at - 1) == "i":
                self.lowered[at] = "am"

    def answers_writer(self, at: int) -> bool:
        return self._speaker(at) == "assistant"

    def names_writer(self, at: int) -> bool:
        return at in self._names_of_user

    def spans_of_assistant(self) -> list[tuple[int, int]]:
        """Returns every mention of the assistant's name, and what it says of its own person."""
        own = frozenset(
            word for name in self._names if self._is_assistants(name) for word in self._of(name)
        )
        spans = [
            self.span(name.start, name.end - 1)
            for name in (find_names(self, own) if own else ())
            if own.issuperset(self._of(name))
        ]
        return spans + [
            said.span()
            for said in _OF_ITSELF.finditer(self.text)
            if self.answers_writer(self.token_at(said.start()))
        ]

    def spans_of_strangers(self) -> list[tuple[int, int]]:
        """Returns the people whom only the assistant speaks of, with its pronouns in that turn."""
        known = {word for at, word in enumerate(self.folded) if not self.answers_writer(at)}
        known.update(
            word for name in self._names if self._is_users(name) for word in self._of(name)
        )
        strangers = [
            name
            for name in self._names
            if (name.likeness == "listed" or name.title is not None)
            and self.token(name.start).istitle()
            and known.isdisjoint(self._of(name))
        ]
        named = [name for name in strangers if not self._is_assistants(name)]
        turns = {self._turn(name.start) for name in named}
        pronouns = [at for at in self._pronouns if self._turn(at) in turns]
        return [self.span(name.start, name.end - 1) for name in strangers] + [
            self.span(at, at) for at in pronouns
        ]

    @cached_property
    def _names(self) -> list[Name]:
        return list(find_names(self))

    @cached_property
    def _pronouns(self) -> list[int]:
        return [at for at, word in enumerate(self.lowered) if word in SEX_OF]

    @cached_property
    def _names_of_user(self) -> frozenset[int]:
        """Is empty where a system turn speaks of them as he or she, which a writer never is."""
        names = [name for name in self._names if self._is_users(name)]
        turns = {self._turn(at) for at in self._pronouns if self._speaker(at) == "system"}
        told = {word for at, word in enumerate(self.folded) if self._turn(at) in turns}
        return frozenset(name.start for name in names if told.isdisjoint(self._of(name)))

    def _of(self, name: Name) -> list[str]:
        return [spelling(self, part) for part in name.parts]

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
        """Recognises the name that the assistant or a system turn has for them, or that they give.

        A full name under a closing may be that of a letter which they have pasted.
        """
        is_likely = name.likeness == "listed" or (
            name.likeness != "word" and (name.title is not None or len(name.parts) > 1)
        )
        if not is_likely or is_thing(self, name):
            return False
        before, after = self._turn_before(name.start), self.word(name.end)
        if self.answers_writer(name.start):
            opens = not before.strip() and after == ","
            # "Ana, Tom and Bo", and "my colleague, Tom"
            last = name.start - 2
            is_aside = self.word(last + 1) == "," and (
                is_person_word(self.word(last))
                or (self.token(last).istitle() and not self.opens_sentence(last))
            )
            is_called = bool(_ADDRESSES.search(before)) and after in _AFTER_A_CALL
            return opens or (is_called and not is_aside)
        if self._speaker(name.start) != "user":
            return bool(_PRESENTS.search(before)) and after != "'s"
        if _SIGNS_OFF.search(before):
            return len(name.parts) == 1 and after in ("", "\n")
        if _GIVES_OWN.search(before):
            return after != "'s" and not is_person_word(after)
        turn = self._turn(name.start)
        asked = self.text[self._turn_starts[max(turn - 1, 0)] : self._turn_starts[turn]]
        is_asked = bool(_ASKS_FOR_A_NAME.search(asked))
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
