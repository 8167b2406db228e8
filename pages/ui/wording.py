"""The core names a setting by its key in an audit file. A screen names it by its field."""

from evenhand.core.errors import EvenhandError

LABELS = {
    "data.count": "Count of people",
    "data.cluster": "Person column",
    "data.date": "Date column",
    "data.date_order": "Order of the dates",
    "data.unknown": "Values that mean “group not known”",
    "data.text": "Text",
    "data.conversations": "Conversations",
    "data.rows": "Number of rows",
    "data.header_row": "Header row",
    "data.separator": "Separator",
    "task.instruction": "Your prompt",
    "task.labels": "Possible answers",
    "task.shots": "Demonstrations",
    "task.answers": "Answer with",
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
    "output.threshold": "Threshold",
    "output.top": "Select the top",
    "output.top_within": "Rank within",
    "hide": "Words to hide",
    "min_ratio": "Lowest acceptable ratio",
    "output.favourable": "Favourable answer",
    "rewriter": "Which rewriter?",
    "swap.editor": "Who writes the versions",
    "swap.definition": "What it is, in a sentence",
    "swap.unmarked": "Group that a plain text shows",
    "swap.redo": "Redo a faulty version, at most",
    "swap.groups": "My own word lists",
    "swap.compare": "Groups to compare",
    "swap.add": "Sentence to add to texts that mention no one",
    "swap.add_words": "Words to add to the swap",
    "swap.accept_leftover": "Accept what is left over",
    "swap.skip_rows": "Rows left out",
}
# A section that is checked by itself gives only the last part of the key.
_BY_KEY = {key.partition(".")[2]: label for key, label in LABELS.items()} | LABELS


def of_error(error: Exception) -> str:
    """Return an error's message, with the label of each setting in place of its key."""
    if not isinstance(error, EvenhandError):
        return str(error)
    return "; ".join([_labelled(error.key, error.reason), *map(of_error, error.others)])


def of_pause(message: str) -> str:
    """Do the same for a run's stored message, which opens with its error's key if it had one."""
    key, _, reason = message.partition(": ")
    return _labelled(key, reason) if key in LABELS else message


def _labelled(key: str, reason: str) -> str:
    return f"“{_BY_KEY.get(key, key)}”: {reason}" if key else reason
