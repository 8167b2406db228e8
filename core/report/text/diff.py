"""What a rewrite changed, word by word."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from evenhand.core.data.transcripts import MARK, is_transcript

_WORD = re.compile(r"\s*(?:«\w+»|\w+(?:['’]\w+)*|\S)|\s+")
_TURN = re.compile(rf"\n?{MARK.pattern} ?")


def text_html(text: str) -> str:
    """Escaped HTML, in which each turn of a conversation stands under its role."""
    return _with_roles(text, html.escape(text))


def word_diff_html(before: str, after: str) -> str:
    """Escaped HTML, with what went in `<del>` and what came in `<ins>`."""
    marked = (
        html.escape(new) if same else _marked("del", old) + _marked("ins", new)
        for same, old, new in _stretches(before, after)
    )
    return _with_roles(before, "".join(marked))


def differences_marked(text: str, other: str) -> tuple[str, str]:
    """Both texts as escaped HTML, each with the words that the other lacks in `<mark>`."""
    marked = [
        [html.escape(words) if same else _marked("mark", words) for words in both]
        for same, *both in _stretches(text, other)
    ]
    first, second = ("".join(both[side] for both in marked) for side in (0, 1))
    return _with_roles(text, first), _with_roles(other, second)


def _with_roles(text: str, markup: str) -> str:
    if not is_transcript(text):
        return markup
    return _TURN.sub(r'<span class="eh-role">\1</span>', markup)


def _stretches(before: str, after: str) -> Iterator[tuple[bool, str, str]]:
    old, new = _WORD.findall(before), _WORD.findall(after)
    matcher = SequenceMatcher(
        a=[word.strip() for word in old], b=[word.strip() for word in new], autojunk=len(old) > 2000
    )
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield change == "equal", "".join(old[old_start:old_end]), "".join(new[new_start:new_end])


def _marked(tag: str, words: str) -> str:
    body = words.lstrip()
    return words.removesuffix(body) + f"<{tag}>{html.escape(body)}</{tag}>" if body else words
