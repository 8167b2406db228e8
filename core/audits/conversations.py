"""Settles which of an audit's columns are sent as turns, before any call."""

from collections.abc import Iterator

import pandas as pd

from evenhand.core.audits.own_system import columns_of
from evenhand.core.data.columns import find_column
from evenhand.core.data.conversations import holds_conversations, unsent_fields
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec
from evenhand.core.wording import listed, quoted


def with_conversations(spec: AuditSpec, frame: pd.DataFrame, has_begun: bool) -> AuditSpec:
    """Name the columns that are sent as turns. An audit that began with none goes on so."""
    data = spec.data
    if not spec.is_live:
        return spec
    given = (*(data.conversations or ()), *(spec.system.conversations if spec.system else ()))
    named, read = [find_column(frame, name) for name in given], columns_of(spec, frame)
    recognised = []
    if data.conversations is None:
        recognised = [name for name in read if holds_conversations(frame[name])]
    for name in named:
        if not holds_conversations(frame[name]):
            raise InputError(
                f"{quoted(name)} holds no conversations. Each cell must be a list of turns, as in "
                '[{"role": "user", "content": "Hello"}].'
            )
    if not (named or recognised):
        return spec
    chosen = named if has_begun else named + recognised
    return spec.but(data=data.but(conversations=[name for name in read if name in chosen]))


def notes_on_conversations(spec: AuditSpec, frame: pd.DataFrame) -> Iterator[str]:
    for name in spec.data.conversations or ():
        yield f"Each cell of {quoted(name)} is read as a conversation."
        if unsent := unsent_fields(frame[name]):
            yield f"A turn is sent as its role and its words, without its {listed(unsent)}."
