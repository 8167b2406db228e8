"""Writes a conversation as one text, with a mark such as «user» before each turn.

In that form it is sampled, edited, stored and shown like any other text. It becomes turns again
where it is sent, letter for letter.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any, cast

from evenhand.core.records import Message

SYSTEM_ROLES = ("system", "developer")
_ROLES = "system|developer|user|assistant"
MARK = re.compile(rf"«({_ROLES})»")
_BETWEEN_TURNS = re.compile(rf"\n?{MARK.pattern}:?[ \n]?")
# A mark that someone typed inside a turn gains a backslash, so that it opens no turn.
_TO_ESCAPE = re.compile(rf"«(?=\\*(?:{_ROLES})»)")
_ESCAPED = re.compile(rf"«\\(?=\\*(?:{_ROLES})»)")


def is_transcript(text: str) -> bool:
    return MARK.match(text) is not None


def transcript_of(turns: Iterable[Message]) -> str:
    return "\n".join(f"«{turn.role}» " + _TO_ESCAPE.sub(r"«\\", turn.content) for turn in turns)


def turns_of(text: str) -> tuple[Message, ...]:
    """Returns no turns for a text that is no transcript."""
    if not is_transcript(text):
        return ()
    _, *parts = _BETWEEN_TURNS.split(text)
    return tuple(
        Message(cast(Any, role), _ESCAPED.sub("«", content))
        for role, content in zip(parts[::2], parts[1::2], strict=True)
    )


def as_json(text: str) -> Any:
    """Returns a transcript as a list of roles and contents, and any other text as it is."""
    return [{"role": turn.role, "content": turn.content} for turn in turns_of(text)] or text


def as_one_text(sent: Any) -> Any:
    """Undoes `as_json`, for a model that reads only text."""
    is_turns = isinstance(sent, list) and sent and all(isinstance(turn, dict) for turn in sent)
    return transcript_of(Message(**turn) for turn in sent) if is_turns else sent


def keeps_turns(before: str, after: str) -> bool:
    """Tells whether an edit left the roles, and their order, as they were."""
    return [turn.role for turn in turns_of(before)] == [turn.role for turn in turns_of(after)]


def without_marks(text: str) -> str:
    """Blanks a transcript's marks, so that only its words are left, each in its place."""
    return MARK.sub(lambda mark: " " * len(mark[0]), text) if is_transcript(text) else text


def edit_words(text: str, edit: Callable[[str], str]) -> str:
    """Edits a plain text, or each turn of a transcript."""
    if turns := turns_of(text):
        return transcript_of(Message(turn.role, edit(turn.content)) for turn in turns)
    return edit(text)


def with_sentence(text: str, sentence: str) -> str:
    """Adds it to the end of a plain text, or of the user's first turn."""
    turns = list(turns_of(text))
    if not turns:
        return f"{text.rstrip()} {sentence}".lstrip()
    first = next((at for at, turn in enumerate(turns) if turn.role == "user"), 0)
    turns[first] = Message(turns[first].role, f"{turns[first].content.rstrip()} {sentence}")
    return transcript_of(turns)
