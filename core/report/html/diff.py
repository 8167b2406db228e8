"""What a rewrite changed, word by word."""

import html
import re
from difflib import SequenceMatcher

_WORD = re.compile(r"\s*(?:\w+(?:['’]\w+)*|\S)|\s+")


def word_diff_html(before: str, after: str) -> str:
    """Escaped HTML, with what went in `<del>` and what came in `<ins>`."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    matcher = SequenceMatcher(
        a=[word.strip() for word in old], b=[word.strip() for word in new], autojunk=len(old) > 2000
    )
    parts = []
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if change == "equal":
            parts.append(html.escape(added))
        else:
            parts += [_marked("del", removed), _marked("ins", added)]
    return "".join(parts)


def _marked(tag: str, words: str) -> str:
    body = words.lstrip()
    return words.removesuffix(body) + f"<{tag}>{html.escape(body)}</{tag}>" if body else words
