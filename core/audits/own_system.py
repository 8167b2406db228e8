"""Check a user's own system against their file, before any call."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
from pydantic import JsonValue

from evenhand.core.data.columns import find_column, match_key
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec, SystemSpec
from evenhand.core.spec.secret import is_written_key
from evenhand.core.spec.system import SLOT
from evenhand.core.systems.output import OutputReader, check_path, require_possible_output
from evenhand.core.wording import listed, quoted

_IN_BRACES = re.compile(r"\{\s*([^{}]{1,200}?)\s*\}")


def refuse_slots_in_instruction(spec: AuditSpec, frame: pd.DataFrame) -> None:
    names = set(map(match_key, frame.columns))
    for name in _IN_BRACES.findall(spec.task.instruction if spec.task else ""):
        if match_key(name) in names:
            raise InputError(
                f"holds {{{name}}}, which would reach the model as it stands. "
                "Evenhand adds each row's text itself, so take it out",
                key="task.instruction",
                others=[
                    InputError(
                        f"this takes a whole prompt instead, with {{{{{name}}}}} for the cell.",
                        key="system.messages",
                    )
                ],
            )


def refuse_written_keys(system: SystemSpec) -> None:
    """An audit's settings are stored and reported, so no key may stand in them."""
    places = {
        "system.url": (parse_qsl(urlsplit(system.url or "").query), "system.query_env"),
        "system.body": (_fields_of(system.body), "system.body_env"),
        "system.parameters": (system.parameters.items(), "model.api_key_env"),
    }
    for key, (values, setting) in places.items():
        for name, value in values:
            if isinstance(value, str) and not SLOT.search(value) and is_written_key(name, value):
                raise InputError(
                    f"{name} seems to hold a key, which would be stored and shown in the report. "
                    "Take it out",
                    key=key,
                    others=[InputError("use this for it instead.", key=setting)],
                )


def _fields_of(body: JsonValue, path: str = "") -> Iterator[tuple[str, JsonValue]]:
    if isinstance(body, dict):
        for name, value in body.items():
            yield from _fields_of(value, f"{path}.{name}" if path else name)
    elif isinstance(body, list):
        for item in body:
            yield from _fields_of(item, path)
    else:
        yield path, body


def columns_of(spec: AuditSpec, frame: pd.DataFrame) -> list[str]:
    """The columns that the system reads, as the file spells them."""
    if not (spec.system and spec.system.columns):
        return [spec.data.text] if spec.data.text else []
    try:
        return list(dict.fromkeys(find_column(frame, name) for name in spec.system.columns))
    except InputError as error:
        raise InputError(f"The system asks for a cell that the file lacks. {error}") from None


def with_text_column(spec: AuditSpec, frame: pd.DataFrame) -> AuditSpec:
    """Unless the user named it, the text is the only column that the system reads."""
    if not (spec.system and spec.system.columns) or "text" in spec.data.model_fields_set:
        return spec
    read = columns_of(spec, frame)
    texts = read if len(read) == 1 else [name for name in read if match_key(name) == "text"]
    return spec.but(data=spec.data.but(text=next(iter(texts), None)))


def with_output(spec: AuditSpec, labels: tuple[str, ...]) -> AuditSpec:
    """`labels` are those of the label column."""
    output = spec.output
    check_path(output.path)
    if not (spec.model and spec.system) or output.labels or OutputReader(output).wants_score:
        return spec
    if len(labels) < 2 and not output.path:
        raise InputError(
            'output: say what the model replies with: its labels, or kind = "score" and a range.'
        )
    return spec.but(output=output.but(labels=labels)) if len(labels) > 1 else spec


def require_reachable_output(spec: AuditSpec) -> None:
    """Refuse a new audit whose threshold or favourable answer its settings rule out."""
    if spec.is_live:
        answers = () if OutputReader(spec.output).wants_score else spec.labels
        require_possible_output(spec, answers, unbounded=spec.system is not None)


def require_text_is_read(spec: AuditSpec, frame: pd.DataFrame) -> None:
    """An edit to a text that the system never sees would change nothing, and so look fair."""
    read = columns_of(spec, frame)
    if spec.data.text not in read:
        raise InputError(
            "must name the column to edit, and the system must read it. "
            f"It reads {listed(read) if read else 'no column'}.",
            key="data.text",
        )


def notes_on_inputs(spec: AuditSpec, frame: pd.DataFrame) -> list[str]:
    read = columns_of(spec, frame)
    groups = (spec.swap.observed,) if spec.swap else spec.z.columns if spec.z else ()
    notes = [
        f"The system is shown the column {quoted(name)}, which holds each row's {what}."
        for what, names in (("group", groups), ("right answer", (spec.data.label,)))
        for name in names
        if name and name in read and name != spec.data.text
    ]
    others = [name for name in read if name != spec.data.text]
    if spec.swap and others:
        notes.append(
            f"The system also reads {listed(others)}, where the test changes only the name and "
            "the stated group of the text's subject."
        )
    return notes
