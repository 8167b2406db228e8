"""Try a chat server before an audit is set up on it."""

import asyncio

from evenhand.core.audits.credentials import key_of
from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.chat.probe import probe
from evenhand.db import calls


def check_connection(model: ModelSpec, key: str | None) -> Dialect:
    """Probe a server now and keep what it accepts. Raises RunError with the reason."""

    async def once() -> Dialect:
        connection = Connection(model, key_of(model, {model.base_url or "": key or ""}))
        try:
            return await probe(connection)
        finally:
            await connection.close()

    dialect = asyncio.run(once())
    calls.set_dialect(model.identity, dialect)
    return dialect
