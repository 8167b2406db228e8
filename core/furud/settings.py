"""The settings that decide which rule is found, and the energy that the search minimises."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from evenhand.core.spec import Section
from evenhand.core.stats.encoding import Floats, Ints
from evenhand.core.stats.performance import cobias

Weight = Annotated[float, Field(ge=0, le=1000)]
FormName = Literal["paper", "mixed", "calibration", "calibrated", "calibrated_mixed"]


@dataclass(frozen=True, eq=False)
class EnergyTerms:
    """The parts of the energy that no weight changes, for many rules at once."""

    correct: Ints
    accuracy: Floats
    recalls: Floats  # rules × classes
    cobias: Floats

    @classmethod
    def of(cls, correct: NDArray[np.integer], class_sizes: Ints) -> Self:
        """Build the terms from the rows that each rule gets right, as rules × classes."""
        total, recalls = correct.sum(axis=1), correct / class_sizes
        # Sorting copies its input, and the recalls of 19⁵ rules take 100 MB.
        parts = np.array_split(recalls, 1 + len(recalls) // 100_000)
        spread = np.concatenate([cobias(part) for part in parts])
        return cls(total, total / class_sizes.sum(), recalls, spread)


class Objective(Section):
    """The rule's form, the energy's weights and λ. `parse` and `but` raise `InputError`."""

    error: Weight = 1.0
    cobias: Weight = 1.0
    shortfall: Weight = 1.0
    si_bias: Weight = 0.0
    threshold: float = Field(default=0.5, ge=0, le=1)  # λ
    may_widen_gap: bool = False  # whether a rule may leave the groups further apart
    form: Literal["best", FormName] = "best"

    @model_validator(mode="after")
    def _weighs_something(self) -> Self:
        if not self.largest_weight:
            raise ValueError("at least one weight must be above 0")
        return self

    @property
    def largest_weight(self) -> float:
        return max(self.error, self.cobias, self.shortfall, self.si_bias)

    def energy(self, terms: EnergyTerms, si_bias: Floats | float) -> Floats:
        """Return (1 − accuracy) + COBias + Σ max(0, λ − Accᵢ) + SI-bias, each times its weight."""
        energy = self.error * (1 - terms.accuracy) + self.cobias * terms.cobias
        for recall in terms.recalls.T:  # a class at a time, to keep 19⁵ rules small in memory
            energy += self.shortfall * np.maximum(0, self.threshold - recall)
        return energy + self.si_bias * si_bias


class Settings(Section):
    objective: Objective = Objective()
    fit_rows: int | None = Field(default=None, ge=1)  # None: half of the rows
    seed: int = Field(default=0, ge=0, lt=2**32)
