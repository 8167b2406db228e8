"""An audit with no groups asks how evenly the true classes are recognised."""

import pandas as pd

from evenhand.core.designs.base import Design, Predictions
from evenhand.core.designs.thresholds import Answers
from evenhand.core.stats.findings import Findings


class Classes(Design):
    def measure(
        self,
        answers: Answers,
        frame: pd.DataFrame | None = None,
        predictions: Predictions | None = None,
    ) -> Findings:
        return self._measure_fixed_sample(answers)
