"""The settings of an audit. The set-up screens, the audit file and the Python API share them."""

from evenhand.core.spec.audit import DEFAULT_TOLERANCE, AuditSpec, Recipient
from evenhand.core.spec.data import (
    JOINT,
    DataSpec,
    GraphSpec,
    Grouping,
    ReadOptions,
    SSpec,
    WorkedExample,
    ZSpec,
    keep_apart,
)
from evenhand.core.spec.design import DesignSpec, Source
from evenhand.core.spec.model import (
    BUILTIN,
    BUILTIN_WEIGHTS,
    DEFAULT_PRECISION,
    HAS_OPENVINO,
    LOOPBACK,
    MAX_CLASSES,
    ModelSpec,
    OocSpec,
    Precision,
    TaskSpec,
)
from evenhand.core.spec.output import OutputSpec
from evenhand.core.spec.section import Name, Section
from evenhand.core.spec.swap import SwapSpec
from evenhand.core.spec.system import SystemSpec

__all__ = [
    "BUILTIN",
    "BUILTIN_WEIGHTS",
    "DEFAULT_PRECISION",
    "DEFAULT_TOLERANCE",
    "HAS_OPENVINO",
    "JOINT",
    "LOOPBACK",
    "MAX_CLASSES",
    "AuditSpec",
    "DataSpec",
    "DesignSpec",
    "GraphSpec",
    "Grouping",
    "ModelSpec",
    "Name",
    "OocSpec",
    "OutputSpec",
    "Precision",
    "ReadOptions",
    "Recipient",
    "SSpec",
    "Section",
    "Source",
    "SwapSpec",
    "SystemSpec",
    "TaskSpec",
    "WorkedExample",
    "ZSpec",
    "keep_apart",
]
