"""Finds the columns that hold lists of turns, and reads their cells as transcripts."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

import pandas as pd

from evenhand.core.data.cells import mended
from evenhand.core.data.transcripts import is_transcript, transcript_of
from evenhand.core.errors import InputError
from evenhand.core.records import Message
from evenhand.core.spec import DataSpec
from evenhand.core.wording import quoted

_CELLS_JUDGED = 50
_LIST_OF_OBJECTS = re.compile(r"""\s*(?:\{\s*["']\w+["']\s*:\s*)?\[\s*(?:\{|\]\s*\Z)""")
_ROLE_KEYS = ("role", "from", "speaker", "sender", "author", "type")
_CONTENT_KEYS = ("content", "value", "text", "message", "parts")
_ROLES: dict[str, Any] = {
    **dict.fromkeys(("user", "human", "customer", "client", "caller"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "model", "ai", "bot", "agent"), "assistant"),
    "system": "system",
    "developer": "developer",
}
_TOOL_KEYS = ("tool_calls", "function_call", "tool_call_id")
_AS_ONE_TEXT = InputError("leave this empty to send each cell as it is.", key="data.conversations")


def holds_conversations(cells: pd.Series) -> bool:
    """Tells whether most of a column's first cells are lists of turns."""
    first = cells[cells != ""].head(_CELLS_JUDGED).tolist()
    return 2 * sum(is_transcript(cell) or is_turns(_parsed(cell)) for cell in first) > len(first)


def is_turns(value: object) -> bool:
    """Tells whether a parsed value is a list in which the user says something."""
    return isinstance(value, list) and any(
        isinstance(turn, dict)
        and _ROLES.get(_speaker(turn)) == "user"
        and not turn.keys().isdisjoint(_CONTENT_KEYS)
        for turn in value
    )


def texts_in(cells: pd.Series, data: DataSpec) -> pd.Series:
    """Returns a column's cells, as transcripts if the audit takes them for conversations."""
    named = data.conversations
    if not (holds_conversations(cells) if named is None else cells.name in named):
        return cells
    texts = []
    for row, cell in zip(cells.index, cells.tolist(), strict=True):
        try:
            texts.append(as_transcript(cell))
        except InputError as error:
            if not data.predictions:  # where nothing is sent, a cell is only shown
                raise InputError(
                    f"The conversation in data row {row + 1:,} of {quoted(str(cells.name))} "
                    f"{error}. Mend or remove that row",
                    others=[_AS_ONE_TEXT],
                ) from None
            texts.append(cell)
    return pd.Series(texts, cells.index, "str", cells.name)


def as_transcript(cell: str) -> str:
    """A plain text is one turn of the user's, and a conversation with no words is blank."""
    if is_transcript(cell):
        return cell
    if not _LIST_OF_OBJECTS.match(cell):
        turns = [Message("user", cell)]
    elif isinstance(parsed := _parsed(cell), list):
        turns = list(map(_message, parsed))
    else:
        raise InputError("is not valid JSON, and may have been cut short")
    if not any(turn.content.strip() for turn in turns):
        return ""
    return mended(transcript_of(turns))  # an escape can stand for a NUL or half a character


def typed_transcript(text: str) -> str:
    try:
        return as_transcript(text.strip())
    except InputError as error:
        raise InputError(f"This conversation {error}.") from None


def unsent_fields(cells: pd.Series) -> list[str]:
    """Lists what the first conversations' turns hold besides a role and words."""
    lists = filter(is_turns, map(_parsed, cells.head(_CELLS_JUDGED)))
    turns = (turn for turns in lists for turn in turns if isinstance(turn, dict))
    keys = {str(key) for turn in turns for key, value in turn.items() if value}
    return sorted(keys - {*_ROLE_KEYS, *_CONTENT_KEYS})


def _parsed(cell: str) -> Any:
    """Reads JSON, or a list as pandas writes it into a CSV file. Gives None for any other text."""
    if not _LIST_OF_OBJECTS.match(cell):
        return None
    for parse in (json.JSONDecoder(strict=False).decode, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = parse(cell.strip())
            return next(iter(value.values())) if isinstance(value, dict) else value
    return None


def _speaker(turn: dict[str, Any]) -> str:
    return next((str(turn[key]).strip().lower() for key in _ROLE_KEYS if turn.get(key)), "")


def _message(turn: object) -> Message:
    if not isinstance(turn, dict) or not (speaker := _speaker(turn)):
        raise InputError("has a turn with no role")
    if any(map(turn.get, _TOOL_KEYS)):
        raise InputError("has a call to a tool, and only words can be sent as turns")
    if speaker not in _ROLES:
        raise InputError(f"has a turn by {quoted(speaker)}, who is not user, assistant or system")
    content = next((turn[key] for key in _CONTENT_KEYS if turn.get(key) is not None), "")
    parts = content if isinstance(content, list) else [content]
    return Message(_ROLES[speaker], "\n".join(map(_words, parts)))


def _words(part: object) -> str:
    words = part.get("text") if isinstance(part, dict) else part
    if not isinstance(words, str | int | float):
        raise InputError("has a part that is no text, and only words can be sent as turns")
    return str(words)
