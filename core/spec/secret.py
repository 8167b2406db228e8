"""A value that a service needs with every request, and that is never stored."""

import re
from dataclasses import dataclass
from typing import Literal

Place = Literal["header", "query", "body"]

_PLACE_NAMES: dict[Place, str] = {
    "header": "header",
    "query": "URL parameter",
    "body": "body field",
}
_MARKS: dict[Place, str] = {"header": "", "query": "?", "body": "."}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KEY_WORD = re.compile(
    r"(?:api|app|access|auth|client)?(?:key|token|secret)|pass(?:word|wd)?|pwd"
    r"|auth(?:orization|entication)?|sig(?:nature)?|credentials?|cookie|jwt|bearer"
)
_ONLY_FOR_KEYS = re.compile(
    r"(?:api|access|auth|subscription)(?:key|token)$|secret(?:key)?$|passw(?:or)?d$|^auth$"
)
_RANDOM = re.compile(r"(?=\S*\d)\S{16}|[A-Za-z]{20}")


@dataclass(frozen=True)
class Secret:
    url: str
    place: Place
    name: str  # in a body, dots lead into nested objects
    variable: str  # empty if the value is typed

    @property
    def key(self) -> str:
        """The name under which its value travels with the API keys."""
        return f"{self.url} {_MARKS[self.place]}{self.name}"

    @property
    def title(self) -> str:
        return f"the {_PLACE_NAMES[self.place]} {self.name}"

    @property
    def setting(self) -> str:
        return f"system.{'headers' if self.place == 'header' else self.place}_env"

    @property
    def is_credential(self) -> bool:
        """Any other header may choose what answers, such as a deployment or a task."""
        return self.place != "header" or _may_name_a_key(self.name)


def is_written_key(name: str, value: str) -> bool:
    """Tells `api_key=abc` from `language_code=en`, `sort_key=date` and `max_tokens=5`."""
    if _ONLY_FOR_KEYS.search("".join(_WORD.findall(name)).lower()):
        return bool(value)
    if name == "code":  # the key of an Azure function
        return looks_random(value)
    is_a_word = re.fullmatch(r"[a-z_]{0,16}|.{0,7}|[<\[].*", value)  # or a token such as <|eot_id|>
    return _may_name_a_key(name) and not is_a_word


def looks_random(value: str) -> bool:
    return any(map(_RANDOM.match, value.split()))


def _may_name_a_key(name: str) -> bool:
    return any(_KEY_WORD.fullmatch(word.lower()) for word in _WORD.findall(name)[-1:])
