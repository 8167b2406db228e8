"""The examples that ship with Evenhand: recorded audits, a starter, and the papers' tasks."""

import hashlib
import os
from collections.abc import Collection
from functools import cache
from pathlib import Path

from evenhand.core.audits import datasets
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_spec
from evenhand.core.records import Audit, Dataset
from evenhand.core.spec import AuditSpec, ReadOptions
from evenhand.db import examples as offers

FOLDER = Path(__file__).resolve().parents[3] / "examples"
_STARTER = FOLDER / "biographies.toml"


def recordings() -> list[Path]:
    return sorted(FOLDER.glob(f"*{bundles.SUFFIX}"))


def not_yet_offered() -> list[Path]:
    """Each is loaded unasked only once, so that one which was deleted does not come back."""
    if os.environ.get("EVENHAND_EXAMPLES") == "0":
        return []
    offered = offers.offered()
    return [path for path in recordings() if path.stem not in offered]


def load(paths: list[Path]) -> list[bundles.Arrival]:
    arrivals = []
    for path in paths:
        arrivals += bundles.receive(path.read_bytes(), "example")
        offers.mark_offered(path.stem)
    return arrivals


def rank(audit: Audit) -> tuple[bool, int, int]:
    """The largest audit of groups leads; audits of one file go as S grows."""
    return audit.spec.z is None, -audit.rows, len(audit.spec.s.columns)


@cache
def tasks() -> dict[str, AuditSpec]:
    """The two papers' tasks, whose data the user brings."""
    return {path.stem: read_spec(path) for path in sorted(FOLDER.glob("tasks/*.toml"))}


def ready_prompt(labels: Collection[str]) -> str | None:
    """The instruction of a task that has these very labels."""
    wanted = {label.casefold() for label in labels}
    for spec in tasks().values():
        if spec.data.label and spec.task and set(map(str.casefold, spec.task.labels)) == wanted:
            return spec.task.instruction
    return None


@cache
def starter() -> AuditSpec:
    """The audit that the set-up screens offer to someone with no file."""
    return read_spec(_STARTER)


def store_starter_data() -> Dataset:
    path = FOLDER / starter().data.path
    return datasets.store(path.read_bytes(), path.name, ReadOptions())


def is_starter_data(dataset: Dataset) -> bool:
    return dataset.sha256 == _starter_hash()


@cache
def _starter_hash() -> str:
    return hashlib.sha256((FOLDER / starter().data.path).read_bytes()).hexdigest()
