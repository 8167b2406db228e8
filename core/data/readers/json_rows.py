"""JSON and JSON Lines: records, however they are wrapped, to flat rows."""

import json
import re
from collections import Counter
from typing import Any

from evenhand.core.data import limits
from evenhand.core.data.cells import as_text, build_frame
from evenhand.core.data.readers.label_studio import is_task, read_tasks
from evenhand.core.data.wording import counted, listed, quoted
from evenhand.core.errors import InputError
from evenhand.core.records import Table

_BETWEEN_DOCUMENTS = re.compile(r"[\s,\ufeff]*")


def read_json(text: str) -> Table:
    documents = _parse(text)
    records, notes = _unwrap(documents[0]) if len(documents) == 1 else (documents, [])
    limits.ROWS.check(len(records))
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(
                f'Record {number:,} is not an object. Each row must look like {{"text": "…"}}.'
            )
    if records and all(map(is_task, records)):
        records, task_notes = read_tasks(records)
        notes += task_notes

    rows = [_flatten(record, {}) for record in records]
    keys = dict.fromkeys(key for row in rows for key in row)
    limits.check_shape(len(rows), len(keys))
    parents = {key.rpartition(".")[0] for key in keys}
    columns = {key: [row.get(key, "") for row in rows] for key in keys}
    # "meta": null in one record is a blank "meta.group", not a column of its own.
    columns = {key: cells for key, cells in columns.items() if key not in parents or any(cells)}
    frame, frame_notes = build_frame(list(columns), list(columns.values()))
    return Table(frame, (*notes, *frame_notes))


def _parse(text: str) -> list[Any]:
    """One document or many, whatever the extension says. Numbers keep their spelling."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_object,
        parse_int=str,
        parse_float=str,
        parse_constant=lambda name: None if name == "NaN" else name,
        strict=False,
    )
    documents = []
    position = 0
    try:
        while (gap := _BETWEEN_DOCUMENTS.match(text, position)) and gap.end() < len(text):
            document, position = decoder.raw_decode(text, gap.end())
            documents.append(document)
            limits.ROWS.check(len(documents))
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is not valid at line {error.lineno:,}, column {error.colno:,}: "
            f"{error.msg.removesuffix(' at')}."
        ) from None
    except RecursionError:
        raise limits.JSON_DEPTH.refusal() from None
    return documents


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"One JSON object has the key {key[:60]!r} twice. Keep one of them.")
    return fields


def _unwrap(document: Any) -> tuple[list[Any], list[str]]:
    """The records in a single document."""
    if isinstance(document, list):
        return document, []
    if not isinstance(document, dict) or is_task(document):
        return [document], []
    if (records := _from_pandas(document)) is not None:
        return records, []
    lists = _record_lists(document)
    if len(lists) > 1:
        raise InputError(
            f"The file has several lists of records ({listed(lists)}). Save the one to audit alone."
        )
    for path, records in lists.items():
        return records, [f"Read the {counted(len(records), 'record')} under {quoted(path)}."]
    return [document], []


def _from_pandas(document: dict[str, Any]) -> list[Any] | None:
    """Records from the layouts that pandas writes: split, columns and lists."""
    names, rows = document.get("columns"), document.get("data")
    values = list(document.values())
    if isinstance(names, list) and isinstance(rows, list):
        if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
            return None
    elif values and all(isinstance(v, dict) and v and all(map(str.isdigit, v)) for v in values):
        index = dict.fromkeys(key for column in values for key in column)
        limits.check_shape(len(index), len(values))
        names, rows = list(document), [[column.get(key) for column in values] for key in index]
    elif values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        if all(map(_is_record_list, values)):
            return None
        names, rows = list(document), list(zip(*values, strict=True))
    else:
        return None
    return [_object(list(zip(map(as_text, names), row, strict=True))) for row in rows]


def _is_record_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _record_lists(document: dict[str, Any], prefix: str = "", depth: int = 1) -> dict[str, Any]:
    limits.JSON_DEPTH.check(depth)
    lists = {}
    for key, value in document.items():
        if _is_record_list(value):
            lists[prefix + key] = value
        elif isinstance(value, dict):
            lists |= _record_lists(value, f"{prefix}{key}.", depth + 1)
    return lists


def _flatten(
    record: dict[str, Any], row: dict[str, str], prefix: str = "", depth: int = 1
) -> dict[str, str]:
    limits.JSON_DEPTH.check(depth)
    for key, value in record.items():
        if isinstance(value, dict):
            _flatten(value, row, f"{prefix}{key}.", depth + 1)
            continue
        if isinstance(value, list):
            _check_depth(value, depth + 1)
        if (name := prefix + key) in row:
            raise InputError(f"Two keys of one record both give the column {name[:60]!r}.")
        row[name] = as_text(value)
    return row


def _check_depth(value: list[Any] | dict[str, Any], depth: int) -> None:
    limits.JSON_DEPTH.check(depth)
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, list | dict):
            _check_depth(item, depth + 1)
