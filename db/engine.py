"""Connections and transactions. None is held across a model call."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from evenhand.core.errors import RunError
from evenhand.db.home import database_url
from evenhand.db.migrate import migrate


@contextmanager
def reading() -> Iterator[sa.Connection]:
    with _plain_errors(), _engine(database_url()).connect() as connection:
        yield connection


@contextmanager
def writing() -> Iterator[sa.Connection]:
    with reading() as connection, connection.execution_options(writing=True).begin():
        yield connection


def insert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def erase_deleted() -> None:
    """Empty SQLite's write-ahead log, which still holds the pages that were just deleted."""
    with reading() as connection:
        if connection.dialect.name == "sqlite":
            connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        if any(sign in cause for sign in ("is full", "No space", "disk I/O error")):
            raise RunError(
                f"Could not write to the database ({cause}). Free some disk space and try again; "
                "what was stored before is safe."
            ) from None
        raise RunError(f"The database reported an error: {cause}") from None


@cache
def _engine(url: str) -> sa.Engine:
    engine = sa.create_engine(
        url,
        hide_parameters=True,
        max_overflow=40,
        pool_pre_ping=not url.startswith("sqlite"),
        json_serializer=partial(json.dumps, ensure_ascii=False, allow_nan=False),
    )
    if engine.dialect.name == "sqlite":
        sa.event.listen(engine, "connect", _configure_sqlite)
        sa.event.listen(engine, "begin", _begin_sqlite)
    migrate(engine)
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("busy_timeout=60000", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: sa.Connection) -> None:
    # A transaction that reads before it writes would otherwise fail instead of waiting its turn.
    is_writer = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if is_writer else "BEGIN")
