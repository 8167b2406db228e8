"""Each kind of audit is a design, and `design_of` tells which one a spec describes."""

from evenhand.core.designs.base import Design
from evenhand.core.designs.classes import Classes
from evenhand.core.designs.groups import Groups
from evenhand.core.designs.model_swap import ModelSwap
from evenhand.core.designs.swap import Swap
from evenhand.core.records import Sample
from evenhand.core.spec import AuditSpec


def design_of(spec: AuditSpec, sample: Sample | None = None) -> Design:
    """A `sample` that was typed by hand to try a swap test's system is no swap test itself."""
    if spec.swap and (sample is None or sample.design == "swap"):
        return (ModelSwap if spec.swap.by_model else Swap)(spec, spec.swap)
    return Groups(spec, spec.z) if spec.z else Classes(spec)
