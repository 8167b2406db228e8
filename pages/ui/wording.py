"""The core names a setting by its key in an audit file. A screen names it by its field."""

import re

LABELS = {
    "data.count": "Count of people",
    "data.unknown": "Values that mean “group not known”",
    "data.header_row": "Header row",
    "data.separator": "Separator",
    "task.instruction": "Your prompt",
    "task.labels": "Possible answers",
    "system.messages": "My own messages",
    "system.url": "Service URL",
    "system.body": "Request body, as JSON",
    "system.headers_env": "Headers that it needs",
    "system.query_env": "Keys that it needs in the URL",
    "system.body_env": "Keys that it needs in the body",
    "system.numbers": "Columns to send as numbers",
    "system.inputs": "Columns of a text pair",
    "output.range": "Lowest and highest score",
    "output.score_type": "Its scores are",
    "output.path": "Field of a JSON reply",
    "output.labels": "Possible answers",
    "output.positive": "Positive class",
    "swap.groups": "My own word lists",
    "swap.compare": "Groups to compare",
    "swap.add": "Sentence to add to texts that mention no one",
    "swap.skip_rows": "Rows left out",
}
# A section that is checked by itself gives the key alone, at the head of its message.
_BY_LAST_PART = {key.partition(".")[2]: label for key, label in LABELS.items()}
_KEY = re.compile(
    rf"\b(?:{'|'.join(map(re.escape, LABELS))})\b|^(?:{'|'.join(_BY_LAST_PART)})(?=:)|headers_env"
)


def in_screen_words(message: str) -> str:
    return _KEY.sub(lambda key: f"“{LABELS.get(key[0]) or _BY_LAST_PART[key[0]]}”", message)
