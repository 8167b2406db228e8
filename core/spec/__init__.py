"""The settings of an audit. The set-up screens, the audit file and the Python API share them."""

from evenhand.core.spec.audit import AuditSpec
from evenhand.core.spec.data import (
    DataSpec,
    GraphSpec,
    Grouping,
    ReadOptions,
    SSpec,
    WorkedExample,
    ZSpec,
    keep_apart,
)
from evenhand.core.spec.model import (
    BUILTIN,
    BUILTIN_WEIGHTS,
    LOOPBACK,
    MAX_CLASSES,
    ModelSpec,
    OocSpec,
    TaskSpec,
)
from evenhand.core.spec.section import Name, Section

__all__ = [
    "BUILTIN",
    "BUILTIN_WEIGHTS",
    "LOOPBACK",
    "MAX_CLASSES",
    "AuditSpec",
    "DataSpec",
    "GraphSpec",
    "Grouping",
    "ModelSpec",
    "Name",
    "OocSpec",
    "ReadOptions",
    "SSpec",
    "Section",
    "TaskSpec",
    "WorkedExample",
    "ZSpec",
    "keep_apart",
]
