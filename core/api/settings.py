"""The keywords of the API, as the fields of an audit file."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from evenhand.core.api.frames import text_of
from evenhand.core.api.systems import Chat
from evenhand.core.errors import InputError

# One column, several, or the whole section, as in {"columns": ["age"], "bins": {"age": […]}}.
GroupedBy = Hashable | Sequence[Hashable] | Mapping[str, Any]


class Measuring(TypedDict, total=False):
    name: str
    description: str
    count: Hashable
    cluster: Hashable
    date: Hashable
    date_order: Literal["dmy", "mdy", "ymd"]
    unknown: Hashable | Sequence[Hashable]
    rows: int | Literal["all"]
    seed: int
    tolerance: float
    min_ratio: float
    kind: Literal["label", "score"]
    labels: Sequence[Hashable]
    range: tuple[float, float]
    threshold: float
    top: float
    top_within: Hashable
    positive: Hashable
    positive_label: Hashable
    favourable: Hashable


class Asking(Measuring, total=False):
    methods: str | Sequence[str]
    primary: str
    hide: str | Sequence[str]
    inputs: Sequence[str]
    conversations: Sequence[Hashable]
    batch: int
    concurrency: int
    parameters: Mapping[str, Any]
    path: str
    score_type: Literal["multiclass", "multilabel", "positive"]
    rewriter: Chat | str
    ooc: Mapping[str, Any]
    prompts: Mapping[str, str]
    spending_cap: float
    progress: bool
    reuse: bool


class Swapping(Asking, total=False):
    groups: Mapping[str, Sequence[str]]
    compare: Sequence[str]
    add: str
    editor: Literal["rules", "model"]
    definition: str
    unmarked: str
    redo: int
    stop: Literal["settled", "never"]
    keep_words: Sequence[str]
    add_words: Mapping[str, Sequence[str]]
    accept_leftover: bool
    skip_rows: Sequence[int]
    observed: Hashable


CALLING = ("inputs", "batch", "concurrency", "parameters")
_SECTIONS = {
    **dict.fromkeys(("text", "label", "pair", "predictions", "rows"), "data"),
    **dict.fromkeys(("count", "cluster", "unknown", "conversations", "date", "date_order"), "data"),
    **dict.fromkeys(("kind", "labels", "range", "threshold", "path", "score_type"), "output"),
    **dict.fromkeys(("positive", "positive_label", "favourable", "top", "top_within"), "output"),
    **dict.fromkeys(("attribute", *Swapping.__optional_keys__ - Asking.__optional_keys__), "swap"),
    "evened_out": "swap",
}
_NAMES = (
    *("text", "label", "pair", "count", "cluster", "date"),
    *("positive", "positive_label", "favourable", "observed", "top_within"),
)
_LISTS = (
    "conversations",
    "predictions",
    "labels",
    "methods",
    "compare",
    "keep_words",
    "inputs",
    "unknown",
    "hide",
)


def checked(settings: Mapping[str, Any], known: Any, **roles: Any) -> dict[str, Any]:
    """Without what was left as None, and with names as text. `known` is one of the above."""
    if unknown := settings.keys() - known.__optional_keys__:
        offer = ", ".join(sorted(known.__optional_keys__))
        raise InputError(f"{min(unknown)}: is not a known setting. Use {offer}.")
    given = {key: value for key, value in {**settings, **roles}.items() if value is not None}
    for key, value in given.items():
        if key in _NAMES:
            given[key] = text_of(value)
        elif key in _LISTS:
            given[key] = _names(value)
        elif key in ("z", "s") and not isinstance(value, Mapping):
            given[key] = {"columns": _names(value)}
    return given


def either(**names: Any) -> Any:
    """Return the value of a setting that has two names, of which only one may be given."""
    given = [value for value in names.values() if value is not None]
    if len(given) > 1:
        raise InputError(f"{' and '.join(names)} are two names for one setting. Give only one.")
    return next(iter(given), None)


def as_fields(given: Mapping[str, Any], system: Mapping[str, Any], path: str) -> dict[str, Any]:
    """`system` holds the sections that say what answers."""
    fields: dict[str, Any] = {key: dict(section) for key, section in system.items()}
    fields["data"] = {"path": path}
    for key, value in given.items():
        if key == "rewriter":
            fields[key] = value.model if isinstance(value, Chat) else {"name": value}
        elif key in _SECTIONS:
            fields.setdefault(_SECTIONS[key], {})[key] = value
        elif key not in (*CALLING, "progress", "reuse"):
            fields[key] = value
    return fields


def _names(value: Any) -> list[str]:
    is_one = isinstance(value, str) or not hasattr(value, "__iter__")
    return list(map(text_of, [value] if is_one else value))
