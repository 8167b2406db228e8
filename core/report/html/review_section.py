"""The marks and notes that people left on rewrites."""

from collections.abc import Iterable, Sequence

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.records import Review
from evenhand.core.report.results import Results


def given(reviews: Iterable[Review]) -> list[Review]:
    """Without those that were cleared again. The bad come first, then each by its row."""
    kept = (review for review in reviews if review.mark or review.note)
    return sorted(kept, key=lambda review: (review.mark != "bad", review.row, review.method))


def tally(results: Results, reviews: Sequence[Review]) -> pd.DataFrame:
    lines = [
        [results.title(method), *(f"{count:,}" for count in (len(own), *counts))]
        for method, own in results.outcomes.items()
        if (marks := [review.mark for review in reviews if review.method == method])
        for counts in [(len(marks), *map(marks.count, ("good", "bad", None)))]
    ]
    return pd.DataFrame(lines, columns=["Method", "Rows", "Reviewed", "Good", "Bad", "Note only"])


def faulted(reviews: Sequence[Review], method: str) -> str | None:
    marks = [review.mark for review in reviews if review.method == method and review.mark]
    if not (bad := marks.count("bad")):
        return None
    return (
        f"A reviewer marked the correction’s rewrites as bad in {bad:,} of the "
        f"{counted(len(marks), 'case')} judged."
    )
