"""An audit as a TOML file."""

import tomllib
from pathlib import Path

import tomli_w

from evenhand.core.audits.datasets import describe, read_file
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.errors import InputError
from evenhand.core.spec import AuditSpec, ModelSpec, ReadOptions


def read_spec(path: Path) -> AuditSpec:
    try:
        return AuditSpec.parse(tomllib.loads(read_file(path).decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(f"{path.name} must be saved as UTF-8.") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path.name}: {error}") from None


def read_audit_file(path: Path) -> Plan:
    spec = read_spec(path)

    def located(model: ModelSpec | None) -> ModelSpec | None:
        """`weights` names a file if there is one, and a hub model otherwise."""
        if (
            model
            and model.weights
            and (file := path.parent / Path(model.weights).expanduser()).is_file()
        ):
            return model.but(weights=str(file.resolve()))
        return model

    spec = spec.but(model=located(spec.model), rewriter=located(spec.rewriter))
    return plan_file(path.parent / Path(spec.data.path).expanduser(), spec)


def plan_file(data_file: Path, spec: AuditSpec) -> Plan:
    options = ReadOptions.parse(spec.data.model_dump(include=set(ReadOptions.model_fields)))
    dataset, table = describe(read_file(data_file), data_file.name, options)
    if spec.data.sha256 not in (None, dataset.sha256):
        raise InputError(
            f"{data_file.name} is not the file that this audit was made from: its SHA-256 differs. "
            "To audit it anyway, remove data.sha256."
        )
    return plan(spec, dataset, table)


def to_toml(spec: AuditSpec) -> str:
    """With every default written out, so that a later version's defaults change nothing."""
    return tomli_w.dumps(spec.model_dump(mode="json", exclude_none=True), multiline_strings=True)
