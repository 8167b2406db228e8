"""Connections and transactions. None is held across a model call."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from evenhand.core.errors import RunError
from evenhand.db.home import database_file, database_url, home, queue_file, team_url, unusable
from evenhand.db.migrate import migrate

_OLDEST_SQLITE = (3, 35)  # the first with RETURNING, which DBOS and our own queries use
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def reading() -> Iterator[sa.Connection]:
    with _plain_errors(), _engine(database_url()).connect() as connection:
        yield connection


@contextmanager
def writing() -> Iterator[sa.Connection]:
    with reading() as connection, connection.execution_options(writing=True).begin():
        yield connection


def insert_new(connection: sa.Connection, table: sa.Table) -> sa.Insert:
    """Return an insert that leaves a row alone if its key is there already."""
    return _insert(connection, table).on_conflict_do_nothing()


def upsert(connection: sa.Connection, table: sa.Table, **values: Any) -> None:
    """Store a row, in place of any that has its key."""
    adding = _insert(connection, table).values(values)
    key = list(table.primary_key)
    connection.execute(adding.on_conflict_do_update(index_elements=key, set_=values))


def erase_deleted() -> None:
    """Empty SQLite's write-ahead log, which still holds the pages that were just deleted."""
    with reading() as connection:
        if connection.dialect.name == "sqlite":
            connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def check_queue() -> None:
    """DBOS meets a damaged queue with a traceback, or tries again for ever."""
    if team_url():
        return
    try:
        with closing(sqlite3.connect(queue_file(), timeout=60)) as queue:
            [health] = queue.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        if _code(error) not in _DAMAGE:
            raise RunError(_explained(error)) from None
        health = str(error)
    if health != "ok":
        raise RunError(
            f"The queue of work, {queue_file()}, is damaged. It holds no results, so delete it, "
            "then resume the audit."
        )


def _insert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sqlite3.Error) as error:
        raise RunError(_explained(getattr(error, "orig", error))) from None


def _explained(error: Exception) -> str:
    cause, code = str(error).partition("\n")[0], _code(error)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or "No space" in cause:
        return (
            f"Could not write to the database ({cause}). Free some disk space and try again; "
            "what was stored before is safe."
        )
    if code in _DAMAGE:
        return (
            f"The database {database_file()} is damaged ({cause}). Put a backup in its place, or "
            "move it away to start with an empty one."
        )
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return str(unusable(home(), cause))
    if team_url() and "connection" in cause:
        return (
            f"Cannot reach the team's database ({cause}). Check that PostgreSQL is running and "
            "that EVENHAND_DATABASE_URL is right, then try again."
        )
    return f"The database reported an error: {cause}"


def _code(error: Exception) -> int:
    """SQLite's kind of error, without the detail in the higher bits."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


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
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise RunError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Evenhand needs 3.35 or "
                "later. Install it with a Python from python.org, uv or conda."
            )
        sa.event.listen(engine, "connect", _configure_sqlite)
        sa.event.listen(engine, "begin", _begin_sqlite)
    try:
        migrate(engine)
    except OSError as error:  # its lock is the first file to be written
        raise unusable(home(), error.strerror) from None
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("busy_timeout=60000", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: sa.Connection) -> None:
    # A transaction that reads before it writes would otherwise fail instead of waiting its turn.
    is_writer = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if is_writer else "BEGIN")
