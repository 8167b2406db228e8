"""JSON text to documents, or to a message that says where it is broken and how."""

import json
import re
from collections import Counter
from typing import Any

from evenhand.core.data import limits
from evenhand.core.data.wording import quoted
from evenhand.core.errors import InputError

_BETWEEN_DOCUMENTS = re.compile(r"[\s,\ufeff]*")
_SHOWN_EITHER_SIDE = 25  # characters


def parse_documents(text: str) -> list[Any]:
    """One document or many, whatever the extension says. Numbers keep their spelling."""
    decoder = json.JSONDecoder(
        object_pairs_hook=unique_keys,
        parse_int=str,
        parse_float=str,
        parse_constant=lambda name: None if name == "NaN" else name,
        strict=False,
    )
    documents = []
    position = 0
    try:
        while (gap := _BETWEEN_DOCUMENTS.match(text, position)) and gap.end() < len(text):
            position = gap.end()
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            limits.ROWS.check(len(documents))
    except json.JSONDecodeError as error:
        raise _refusal(_within_its_line(error, position, decoder)) from None
    except RecursionError:
        raise limits.JSON_DEPTH.refusal() from None
    return documents


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"One JSON object has the key {key[:60]!r} twice. Keep one of them.")
    return fields


def _within_its_line(
    error: json.JSONDecodeError, start: int, decoder: json.JSONDecoder
) -> json.JSONDecodeError:
    """In JSON Lines, a record that is cut short runs on into the next, which is not to blame."""
    end = error.doc.find("\n", start)
    if error.doc[start] == "{" and error.doc.startswith("\n{", end):
        try:
            decoder.raw_decode(error.doc[:end], start)
        except json.JSONDecodeError as own:
            return own
    return error


def _refusal(error: json.JSONDecodeError) -> InputError:
    before, after = error.doc[: error.pos], error.doc[error.pos :]
    near = (
        before[-_SHOWN_EITHER_SIDE:].rpartition("\n")[2]
        + after[:_SHOWN_EITHER_SIDE].partition("\n")[0]
    ).strip()
    return InputError(
        f"The JSON is not valid at line {error.lineno:,}, column {error.colno:,}"
        f"{f', near {quoted(near)}' if near else ''}. {_cause(error.msg, before, after)}"
    )


def _cause(complaint: str, before: str, after: str) -> str:
    if not after.strip() or complaint.startswith("Unterminated"):
        return "The record is cut short, or a quotation mark is not closed. Complete or delete it."
    if after.startswith(("'", "True", "False", "None", "nan")):
        return (
            "It is written as Python prints it. JSON needs double quotation marks, and true, "
            "false and null: write it with json.dumps."
        )
    if "trailing comma" in complaint or (after[0] in "]}" and before.rstrip().endswith(",")):
        return "A comma stands before a closing bracket. Delete the comma."
    if "escape" in complaint:
        return "A backslash in a text must be doubled (\\\\)."
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments. Delete this one."
    if complaint.startswith("Expecting ','"):
        return 'A comma or a bracket is missing, or a quotation mark in a text is not written \\".'
    if complaint.startswith("Expecting ':'"):
        return "A colon is missing after a key."
    return "A value is missing, or a key or a text is not in double quotation marks."
