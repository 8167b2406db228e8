"""Ask about further texts, and read the answers as the audit reads its own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.core.audits.inquiry import Inquiry
from evenhand.core.audits.measuring import read_alike
from evenhand.core.data.columns import categories, conform
from evenhand.core.engine.job import Job
from evenhand.core.records import Case
from evenhand.core.report.suspects import Suspects


def answers_to(
    inquiry: Inquiry, suspects: Suspects, cases: Sequence[Case], job: Job | None = None
) -> pd.DataFrame:
    """Return a line for each case, in order, as in `Results.outcomes`."""
    results, method = inquiry.results, suspects.method
    if not cases:
        return results.outcomes[method].head(0)
    reading = results.findings.reading
    outcome = read_alike(results, method, dict(enumerate(inquiry.ask(cases, method, job))))
    if reading.top:
        is_chosen = outcome["score"] >= _lowest_chosen(inquiry, method, cases)
        return outcome.assign(label=np.where(is_chosen, *reading.answers))
    return outcome.assign(label=conform(outcome["label"].astype("str"), results.findings.labels))


def _lowest_chosen(inquiry: Inquiry, method: str, cases: Sequence[Case]) -> pd.Series:
    """Give, for each case, the lowest score that the audit selected among its rivals."""
    results, frame = inquiry.results, inquiry.frame
    spec, outcome = results.audit.spec, results.outcomes[method]
    pools = pd.Series("", frame.index)
    if spec.output.top_within:
        pools, _ = categories(frame[spec.output.top_within], spec.data.merge_spellings)
    chosen = outcome["score"][outcome["label"] == results.findings.reading.positive]
    lowest = chosen.groupby(results.sample.file_rows.map(pools)).min()
    file_rows = pd.Series([int(case.pair) - 1 if spec.swap else case.row for case in cases])
    return file_rows.map(pools).map(lowest)
