"""Read what a server sends without trusting its depth, its characters or its discretion."""

import json
import re
from collections.abc import Iterable
from typing import Any

from evenhand.core.data.cells import UNSTORABLE
from evenhand.core.systems.faults import Rejected

DEEPEST_BODY = 100
TOO_LARGE = "reply too large"
_SHORTEST_SECRET = 8  # a shorter one is a placeholder, and would match ordinary words


def parse_json(text: str) -> Any:
    """Raises ValueError if it is not JSON, and `Rejected` if it nests too deeply to work on."""
    too_deep = Rejected(f"the reply nests more than {DEEPEST_BODY} levels deep", TOO_LARGE)
    try:
        value = json.loads(text)
    except RecursionError:
        raise too_deep from None
    level = [[value]]
    for _ in range(DEEPEST_BODY + 1):
        level = [
            list(item.values()) if isinstance(item, dict) else item
            for siblings in level
            for item in siblings
            if isinstance(item, dict | list)
        ]
        if not level:
            return value
    raise too_deep


def storable(text: str) -> str:
    """Replaces each NUL and half character, which a database would refuse."""
    return UNSTORABLE.sub("\ufffd", text)


def scrub(text: str, secrets: Iterable[str]) -> str:
    """The text with "[key]" for each secret, even one that JSON, a URL or HTML has escaped."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = re.sub("".join(map(_spellings, secret)), "[key]", text)
    return text


def _spellings(character: str) -> str:
    # A gateway quotes its provider's JSON inside its own, which multiplies the backslashes.
    code, backslashes = ord(character), r"\\{1,8}"
    plain = re.escape(character) if character.isalnum() else r"\\{0,8}" + re.escape(character)
    return f"(?:{plain}|(?i:{backslashes}u{code:04x}|%{code:02x}|&#x{code:x};|&#{code};))"
