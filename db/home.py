"""The data folder, and the database in it or elsewhere."""

import os
from pathlib import Path

from platformdirs import user_data_path

from evenhand.core.errors import InputError


def home() -> Path:
    folder = Path(os.environ.get("EVENHAND_HOME") or user_data_path("evenhand"))
    try:
        folder = folder.expanduser()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise unusable(folder, error.strerror) from None
    except RuntimeError:
        raise unusable(folder, "there is no such user") from None
    return folder.resolve()


def unusable(folder: Path, cause: str | None) -> InputError:
    return InputError(
        f"Cannot use {folder} as the data folder: {cause}. Make it and its files writable, or set "
        "EVENHAND_HOME to another folder."
    )


def database_file() -> Path:
    return home() / "evenhand.db"


def queue_file() -> Path:
    return home() / "queue.db"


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
    return team_url() or f"sqlite:///{database_file()}"


def queue_url() -> str:
    """DBOS gets a file of its own, or its own schema in PostgreSQL."""
    return team_url() or f"sqlite:///{queue_file()}"
