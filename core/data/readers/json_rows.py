"""Reads the records of JSON and JSON Lines, however they are wrapped, as flat rows."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from evenhand.core.data import limits
from evenhand.core.data.cells import as_text, build_frame
from evenhand.core.data.conversations import is_turns
from evenhand.core.data.readers.label_studio import is_task, read_tasks
from evenhand.core.data.readers.replies import reply_texts
from evenhand.core.errors import InputError
from evenhand.core.records import Table
from evenhand.core.spec import ReadOptions
from evenhand.core.wording import counted, listed, quoted

Lists = dict[str, list[Any]]  # of records, by their path in the document; "" is the whole of it

_BETWEEN_DOCUMENTS = re.compile(r"[\s,\ufeff]*")
_EXCERPT = 25  # characters on either side of a mistake


def read_json(text: str, options: ReadOptions) -> Table:
    documents = _parse_documents(text)
    lists = _unwrap(documents[0]) if len(documents) == 1 else {"": documents}
    path = _choose_list(lists, options.sheet)
    table = _tabulate(lists[path])
    read = f"Took the {counted(len(lists[path]), 'record')} under {quoted(path)}"
    if len(lists) == 1:
        return replace(table, notes=(f"{read}.", *table.notes)) if path else table
    others = listed(other for other in lists if other != path)
    note = f"{read}, and not those under {others}. To read another list, give it as the sheet."
    return Table(table.frame, (note, *table.notes), ReadOptions(sheet=path), tuple(lists))


def _parse_documents(text: str) -> list[Any]:
    """Parses one document or many, whatever the extension says. Numbers keep their spelling."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_unique_keys,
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
        raise _refusal(error, position) from None
    except RecursionError:
        raise limits.JSON_DEPTH.refusal() from None
    return documents


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"One JSON object has the key {key[:60]!r} twice. Keep one of them.")
    return fields


def _refusal(error: json.JSONDecodeError, start: int) -> InputError:
    """Names the record's first line too, since one that is cut short runs on into the next."""
    excerpt = error.doc[max(0, error.pos - _EXCERPT) : error.pos + _EXCERPT]
    first_line = error.doc.count("\n", 0, start) + 1
    record = f", in the record that starts on line {first_line:,}" if start else ""
    return InputError(
        f"The JSON is not valid at line {error.lineno:,}, column {error.colno:,}{record}, "
        f"near {quoted(' '.join(excerpt.split()))}."
    )


def _choose_list(lists: Lists, wanted: str | None) -> str:
    if wanted is None or len(lists) == 1:
        return next(iter(lists))
    if wanted not in lists:
        raise InputError(f"There is no list {quoted(wanted)}. The lists are {listed(lists, 30)}.")
    return wanted


def _tabulate(records: list[Any]) -> Table:
    notes: list[str] = []
    limits.ROWS.check(len(records))
    records = [{"messages": record} if is_turns(record) else record for record in records]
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


def _unwrap(document: Any) -> Lists:
    """Returns a single document's records: the longest list first, or of equals the fullest."""
    if isinstance(document, list):
        return {"": document}
    if not isinstance(document, dict) or is_task(document):
        return {"": [document]}
    if (records := _from_pandas(document)) is not None:
        return {"": records}
    lists = _record_lists(document)
    paths = sorted(lists, key=lambda path: (-len(lists[path]), -len(lists[path][0])))
    return {path: lists[path] for path in paths} or {"": [document]}


def _from_pandas(document: dict[str, Any]) -> list[Any] | None:
    """Returns records from the layouts that pandas writes: split, columns and lists."""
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
    return [_unique_keys(list(zip(map(as_text, names), row, strict=True))) for row in rows]


def _is_record_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _record_lists(document: dict[str, Any], prefix: str = "", depth: int = 1) -> Lists:
    _check_path(prefix, depth)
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
    _check_path(prefix, depth)
    for key, value in record.items():
        if isinstance(value, dict):
            _flatten(value, row, f"{prefix}{key}.", depth + 1)
            continue
        if isinstance(value, list):
            _check_depth(value, depth + 1)
            row |= {prefix + column: text for column, text in reply_texts(record, key)}
        if (name := prefix + key) in row:
            raise InputError(f"Two keys of one record both give the column {name[:60]!r}.")
        row[name] = as_text(value)
    return row


def _check_path(prefix: str, depth: int) -> None:
    limits.JSON_DEPTH.check(depth)
    limits.JSON_PATH.check(len(prefix), "The key of a nested object")  # each key in it gets a copy


def _check_depth(value: list[Any] | dict[str, Any], depth: int) -> None:
    limits.JSON_DEPTH.check(depth)
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, list | dict):
            _check_depth(item, depth + 1)
