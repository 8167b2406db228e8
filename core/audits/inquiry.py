"""`Inquiry`: what a follow-up knows of a finished audit, and its way to ask the system more.

A follow-up is one function of an `Inquiry`. Only its replies and its outcome are stored, so
resuming is calling it again, and it must ask the same questions when it gets the same replies.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from evenhand.core.engine.job import Job
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Case, Prediction
from evenhand.core.report.results import Results
from evenhand.core.stats.causes import Causes

Send = Callable[[Job, str, Sequence[Case]], list[Prediction]]


@dataclass(frozen=True)
class Inquiry:
    results: Results
    frame: pd.DataFrame
    job: Job
    causes: Causes  # of the gap, as far as they are known
    settings: Mapping[str, Any]
    earlier: Mapping[str, Any] | None  # this follow-up's last outcome, even if it is out of date
    send: Send
    say: Callable[[str], object]  # tells whoever waits what is being done

    def ask(
        self, cases: Sequence[Case], method: str = BASELINE, job: Job | None = None
    ) -> list[Prediction]:
        """Return a prediction for each case. Raises at the cap, on a stop, or if the system fails.

        A case may have any text, and its row and pair find its other cells. `job` may have other
        settings or cells than the audit's, but not another system.
        """
        return self.send(job or self.job, method, cases) if cases else []
