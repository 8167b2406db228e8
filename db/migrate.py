"""Bring a database to this version's format, keeping a copy of the old one."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from evenhand.core.errors import InputError, RunError
from evenhand.db.home import home

SCRIPTS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0x6576656E  # any number that all machines agree on


def migrate(engine: sa.Engine, scripts: Path = SCRIPTS) -> None:
    # File names begin with their revision, so the usual case needs no slow import of Alembic.
    known = sorted(path.name.partition("_")[0] for path in scripts.glob("versions/*_*.py"))
    with FileLock(home() / "migration.lock"), engine.connect() as connection:
        revision = _revision(connection)
        connection.rollback()
        if revision == known[-1]:
            return
        if revision is not None and revision not in known:
            raise InputError(
                f"This database was written by a newer Evenhand (format {revision}; this one reads "
                f"up to {known[-1]}). Upgrade Evenhand. Nothing was changed."
            )
        if revision is not None:
            _back_up(engine, home() / f"backup-format-{revision}")
        _upgrade(connection, scripts)


def backups() -> list[Path]:
    return sorted(home().glob("backup-format-*"))


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def _back_up(engine: sa.Engine, stem: Path) -> None:
    try:
        if engine.dialect.name == "sqlite":
            with (
                closing(sqlite3.connect(engine.url.database or "")) as source,
                closing(sqlite3.connect(stem.with_suffix(".db"))) as copy,
            ):
                source.backup(copy)
        else:
            address = engine.url.set(drivername="postgresql")._replace(password=None)
            subprocess.run(
                ["pg_dump", "-Fc", "-f", stem.with_suffix(".dump"), address.render_as_string()],
                env={"PGPASSWORD": engine.url.password or "", **os.environ},
                check=True,
            )
    except (OSError, sqlite3.Error, subprocess.CalledProcessError) as error:
        raise RunError(f"The database was not upgraded, as its backup failed: {error}") from None


def _upgrade(connection: sa.Connection, scripts: Path) -> None:
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "sqlite":
        # Alembic alters a SQLite table by dropping it, which with foreign keys on would cascade.
        # Neither pragma has any effect inside a transaction.
        for pragma in ("journal_mode=WAL", "foreign_keys=OFF"):
            connection.connection.cursor().execute(f"PRAGMA {pragma}")
    try:
        with connection.execution_options(writing=True).begin():
            if connection.dialect.name == "postgresql":
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(scripts).replace("%", "%%"))
            command.upgrade(config, "head")
    finally:
        connection.invalidate()  # so that no one inherits it with foreign keys off
