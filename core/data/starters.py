"""Fictional, model-written texts for someone who has a prompt and no data."""

from functools import cache
from pathlib import Path

import pandas as pd

from evenhand.core.errors import InputError
from evenhand.core.spec.data import STARTERS, DataSpec, starter_file

FOLDER = Path(__file__).resolve().parents[2] / "examples" / "starters"
_COMPARED = 200  # texts of a file, which is enough to know a starter or a part of one


def starter(name: str) -> pd.DataFrame:
    """Return the starter texts for `hiring`, `lending`, `moderation` or `support`.

    They are fictional and model-written. A swap test or a scan fills in each text's `{{name}}`.
    """
    if name not in STARTERS:
        raise InputError(f"There are no starter texts for '{name}'. Choose {', '.join(STARTERS)}.")
    return pd.read_csv(FOLDER / starter_file(name))


def shipped_file(data: DataSpec) -> Path | None:
    is_shipped = data.starter and data.path == starter_file(data.starter)
    return FOLDER / data.path if is_shipped else None


def with_starter(data: DataSpec, frame: pd.DataFrame) -> DataSpec:
    """Record it if most of the texts are a starter's, however they came in."""
    texts = set(frame[data.text].head(_COMPARED)) if data.text in frame else set()
    name = next((name for name in STARTERS if 2 * len(texts & _texts(name)) > len(texts)), None)
    if data.starter not in (None, name):
        raise InputError("takes the place of a file, so give only one of them.", key="data.starter")
    return data.but(starter=name) if name else data


@cache
def _texts(name: str) -> set[str]:
    return set(starter(name)["text"])
