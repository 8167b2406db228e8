"""The data folder, and the database in it or elsewhere."""

import os
from pathlib import Path

from platformdirs import user_data_path

from evenhand.core.errors import InputError


def home() -> Path:
    folder = Path(os.environ.get("EVENHAND_HOME") or user_data_path("evenhand")).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the data folder: {error.strerror}.") from None
    return folder.resolve()


def team_url() -> str | None:
    """The PostgreSQL database that several machines share, if one is set."""
    url = os.environ.get("EVENHAND_DATABASE_URL")
    if not url:
        return None
    scheme, _, rest = url.partition("://")
    if not scheme.startswith("postgres") or not rest:
        raise InputError("EVENHAND_DATABASE_URL must look like postgresql://user@host/database.")
    return f"postgresql+psycopg://{rest}"


def database_url() -> str:
    return team_url() or f"sqlite:///{home() / 'evenhand.db'}"


def queue_url() -> str:
    """DBOS gets a file of its own, or its own schema in PostgreSQL."""
    return team_url() or f"sqlite:///{home() / 'queue.db'}"
