"""A correction as a TOML file."""

import textwrap
from pathlib import Path
from typing import Any

import tomli_w

from evenhand.core.audits.corrections.definition import Definition
from evenhand.core.audits.corrections.extract import Extracted
from evenhand.core.audits.corrections.permissions import KeySlot, key_slots
from evenhand.core.audits.credentials import refuse_standard_library
from evenhand.core.audits.files import read_file
from evenhand.core.audits.sharing.audit_file import located, parse_toml
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec
from evenhand.core.wording import counted

_HEADING = "A correction for Evenhand. Use it with: evenhand correct THIS_FILE DATA --output OUT"


def to_toml(extracted: Extracted, with_demonstrations: bool = False) -> str:
    definition, notes = extracted.definition, [_HEADING, *extracted.notes]
    if shown := len(definition.demonstrations):
        holds = f"holds {counted(shown, 'demonstration')}, which are rows of the audited data"
        if not with_demonstrations:
            raise InputError(
                f"This correction's prompt {holds}. Without them it would be another prompt. To "
                "write them into the file, add --with-demonstrations (with_demonstrations=True)."
            )
        notes.append(f"This file {holds}.")
    if definition.system:
        definition = definition.but(system=definition.system.but(folder=None))
    fields = definition.model_dump(mode="json", exclude_none=True)
    given = {key: value for key, value in fields.items() if key in definition.model_fields_set}
    given = _without_blanks(given)
    for section in given.keys() & {"decision", "system", "output", "z", "s", "swap"}:
        given[section] = _without_blanks(given[section])
    if definition.text is None:
        given["text"] = ""  # TOML has no null, and leaving it out would mean the usual name
    comments = "".join(f"# {line}\n" for note in notes for line in textwrap.wrap(note, 98))
    return f"{comments}\n{tomli_w.dumps(given, multiline_strings=True)}"


def read(path: Path) -> tuple[Definition, tuple[KeySlot, ...]]:
    """Read a correction, without the variables that it names, and list where it takes keys."""
    definition = _parsed(read_file(path), path.name)
    spec = located(definition.spec, path).portable()
    return _with_recipients(definition, spec), key_slots(definition.spec)


def read_upload(content: bytes, name: str) -> Definition:
    """Read a correction without the variables that it names."""
    definition = _parsed(content, name)
    return _with_recipients(definition, definition.spec.portable())


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in ([], {})}


def _parsed(content: bytes, name: str) -> Definition:
    def checked(fields: dict[str, object]) -> Definition:
        if "correction" not in fields:
            raise InputError("is no correction file. Export one with --format correction.")
        if fields["correction"] != 1:
            raise InputError("was written by a newer Evenhand. Upgrade to use it.")
        definition = Definition.parse(fields | ({"text": None} if fields.get("text") == "" else {}))
        if definition.system and definition.system.python:
            refuse_standard_library(definition.system.python)
        return definition

    return parse_toml(content, name, checked)


def _with_recipients(definition: Definition, spec: AuditSpec) -> Definition:
    return definition.but(system=spec.system, model=spec.model, rewriter=spec.rewriter)
