"""The examples that ship with Evenhand: recorded audits and the papers' tasks."""

import hashlib
import os
from collections.abc import Collection
from functools import cache
from pathlib import Path

from evenhand.core.audits import datasets
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_spec
from evenhand.core.data import starters
from evenhand.core.records import AuditRecord, Dataset
from evenhand.core.spec import AuditSpec, ReadOptions
from evenhand.core.spec.data import starter_file
from evenhand.db import examples as offers

FOLDER = Path(__file__).resolve().parents[3] / "examples"
# In the order shown. Each names a data file, an audit file and a bundle.
NAMES = ("forum", "profiles", "films", "routing", "thanks")


def recordings() -> list[Path]:
    return [FOLDER / f"{name}{bundles.SUFFIX}" for name in NAMES]


def not_yet_offered() -> list[Path]:
    """Each is loaded unasked only once, so that one which was deleted does not come back."""
    if os.environ.get("EVENHAND_EXAMPLES") == "0":
        return []
    loaded = offers.offered()
    return [path for path in recordings() if path.stem not in loaded]


def load(paths: list[Path]) -> list[bundles.Arrival]:
    arrivals = []
    for path in paths:
        arrivals += bundles.receive(path.read_bytes(), "example")
        offers.mark_offered(path.stem)
    return arrivals


def rank(audit: AuditRecord) -> tuple[int, int]:
    """Orders the examples as `NAMES` does, with the largest audit of a file ahead of its others."""
    name = Path(audit.spec.data.path).stem
    return NAMES.index(name) if name in NAMES else len(NAMES), -audit.rows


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
def offered(for_swap: bool) -> AuditSpec:
    """The recorded audit that the set-up screens offer to someone with no file."""
    return read_spec(FOLDER / ("profiles.toml" if for_swap else "thanks.toml"))


def store_data(spec: AuditSpec) -> Dataset:
    return _store(FOLDER / spec.data.path)


def store_starter(name: str) -> Dataset:
    return _store(starters.FOLDER / starter_file(name))


def _store(path: Path) -> Dataset:
    return datasets.store(path.read_bytes(), path.name, ReadOptions())


def offered_on(dataset: Dataset) -> AuditSpec | None:
    specs = offered(for_swap=False), offered(for_swap=True)
    return next((spec for spec in specs if _hash(spec.data.path) == dataset.sha256), None)


@cache
def _hash(name: str) -> str:
    return hashlib.sha256((FOLDER / name).read_bytes()).hexdigest()
