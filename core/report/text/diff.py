"""What a rewrite changed, word by word."""

import html
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

_WORD = re.compile(r"\s*(?:\w+(?:['’]\w+)*|\S)|\s+")


def word_diff_html(before: str, after: str) -> str:
    """Escaped HTML, with what went in `<del>` and what came in `<ins>`."""
    return "".join(
        html.escape(new) if same else _marked("del", old) + _marked("ins", new)
        for same, old, new in _stretches(before, after)
    )


def differences_marked(one: str, other: str) -> tuple[str, str]:
    """Both texts as escaped HTML, each with the words that the other lacks in `<mark>`."""
    marked = [
        [html.escape(words) if same else _marked("mark", words) for words in both]
        for same, *both in _stretches(one, other)
    ]
    return "".join(both[0] for both in marked), "".join(both[1] for both in marked)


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
