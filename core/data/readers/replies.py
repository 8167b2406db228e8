"""Finds the text of a model's reply in a record of a batch job's output."""

from collections.abc import Iterator
from typing import Any

import jmespath

# A column's name, which starts with the key of a list, and where the text lies in that list.
_TEXTS = {
    column: jmespath.compile(place)
    for column, place in {
        "choices.0.message.content": "choices[0].message.content",  # chat completions
        "choices.0.text": "choices[0].finish_reason && choices[0].text",  # completions
        "output.content.text": "output[?type == 'message'].content[].text",  # OpenAI's responses
        "content.text": "role == 'assistant' && content[?type == 'text'].text",  # Anthropic
        "candidates.0.content.parts.text": "candidates[0].content.parts[?!thought].text",  # Gemini
    }.items()
}
REPLY_COLUMNS = tuple(_TEXTS)


def reply_texts(record: dict[str, Any], key: str) -> Iterator[tuple[str, str]]:
    """Yields the column and the text of the reply that the list under `key` holds, if it is one."""
    for column, place in _TEXTS.items():
        if column.startswith(f"{key}.") and (reply := place.search(record)):
            parts = reply if isinstance(reply, list) else [reply]
            yield column, "".join(part for part in parts if isinstance(part, str))
