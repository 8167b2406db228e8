"""An audit as a TOML file."""

import os
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import tomli_w

from evenhand.core.audits import credentials
from evenhand.core.audits.files import describe_file, read_file
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.scan_plan import ScanPlan, as_swap, plan_scan
from evenhand.core.data.starters import shipped_file
from evenhand.core.errors import InputError
from evenhand.core.records import Dataset, Table
from evenhand.core.spec import AuditSpec, ModelSpec, ReadOptions
from evenhand.core.spec.upgrade import upgrade_audit_file

T = TypeVar("T")
FieldsEdit = Callable[[dict[str, Any]], dict[str, Any]]
# An audit file reads from what it is and what is asked, down to the long prompts.
_FIRST_KEYS = (
    *("name", "description", "data", "task", "z", "s", "graph"),
    *("model", "rewriter", "ooc", "prompts", "system"),
)


def read_spec(path: Path, edit: FieldsEdit = dict) -> AuditSpec:
    return parse_toml(
        read_file(path), path.name, lambda fields: AuditSpec.parse(edit(upgrade_audit_file(fields)))
    )


def parse_toml(content: bytes, name: str, parse: Callable[[dict[str, Any]], T]) -> T:
    try:
        return parse(tomllib.loads(content.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(f"{name} must be saved as UTF-8.") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: its brackets are nested too deeply to read.") from None
    except ValueError:  # Python converts no more than 4,300 digits
        raise InputError(f"{name}: a number in it has too many digits.") from None


def beside(audit_file: Path, name: str, key: str) -> Path:
    """Where a file lies that the audit file names under `key`."""
    if "\0" in name:
        raise InputError(f"{audit_file.name}: {key}: a path cannot hold the character NUL.")
    try:
        return audit_file.parent / Path(name).expanduser()
    except RuntimeError:
        raise InputError(
            f"{audit_file.name}: {key}: '{name}' starts in the home folder of a user who does not "
            "exist here. For your own, write ~/; for a name that starts with ~, put ./ before it."
        ) from None


def data_file_of(spec: AuditSpec, audit_file: Path) -> Path:
    return shipped_file(spec.data) or beside(audit_file, spec.data.path, "data.path")


def read_audit_file(path: Path) -> Plan:
    spec = _read_to_run(path)
    return replace(plan_file(data_file_of(spec, path), spec), may_import=True)


def read_scan_file(path: Path, attributes: Sequence[str]) -> ScanPlan:
    spec = _read_to_run(path, as_swap)
    scan = plan_scan(spec, *_data(data_file_of(spec, path), spec), attributes)
    return replace(scan, plans=tuple(replace(test, may_import=True) for test in scan.plans))


def _read_to_run(path: Path, edit: FieldsEdit = dict) -> AuditSpec:
    spec = located(read_spec(path, edit), path)
    if spec.system and spec.system.python:
        credentials.refuse_standard_library(spec.system.python)
    return credentials.with_deployment(spec)


def located(spec: AuditSpec, path: Path) -> AuditSpec:
    """With the module, model folder or weights that lie beside the file at `path`."""

    def with_weights(model: ModelSpec | None, key: str) -> ModelSpec | None:
        """`weights` names a file if there is one, and a hub model otherwise."""
        if model and model.weights:
            file = beside(path, model.weights, f"{key}.weights")
            if os.path.isfile(file):  # noqa: PTH113  (pathlib's raises on an overlong name)
                return model.but(weights=str(file.resolve()))
        return model

    spec = spec.but(
        model=with_weights(spec.model, "model"), rewriter=with_weights(spec.rewriter, "rewriter")
    )
    if (system := spec.system) and system.python:
        spec = spec.but(system=system.but(folder=str(path.resolve().parent)))
    elif system and system.hub and os.path.isdir(folder := beside(path, system.hub, "system.hub")):  # noqa: PTH112
        spec = spec.but(system=system.but(hub=str(folder.resolve())))
    return spec


def plan_file(data_file: Path, spec: AuditSpec) -> Plan:
    return plan(spec, *_data(data_file, spec))


def _data(data_file: Path, spec: AuditSpec) -> tuple[Dataset, Table]:
    options = ReadOptions.parse(spec.data.model_dump(include=set(ReadOptions.model_fields)))
    dataset, table = describe_file(data_file, options)
    if spec.data.sha256 not in (None, dataset.sha256):
        raise InputError(
            f"{data_file.name} is not the file that this audit was made from: its SHA-256 differs. "
            "To audit it anyway, remove data.sha256."
        )
    return dataset, table


def to_toml(spec: AuditSpec) -> str:
    """With every default written out, so that a later version's defaults change nothing."""
    fields = spec.model_dump(mode="json", exclude_none=True)
    ordered = {key: fields[key] for key in _FIRST_KEYS if key in fields} | fields
    return tomli_w.dumps(ordered, multiline_strings=True)
