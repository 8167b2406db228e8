"""Says what the answers mean, as far as the figures need to know."""

from dataclasses import dataclass
from typing import Literal

SCORE = ""  # in place of a label, where the answer is a number
NO_ANSWER = "no usable answer"  # in place of a label, where it is the failures that differ

# What a gap is a difference in: how often a label is given, or a score reaches a cut-off.
Basis = Literal["labels", "cutoffs"]


@dataclass(frozen=True)
class Reading:
    graded: bool = False  # the answers are scores, and no threshold turns them into labels
    threshold: float | None = None  # the one that did
    top: float | None = None  # or else the best share, or number, of them is selected
    bounds: tuple[float, float] | None = None  # of the scores, if there are any
    positive: str | None = None  # the label that high scores stand for, and that errors refer to
    favourable: str | None = None
    answers: tuple[str, ...] = ()  # those that could be named as favourable
    classes: tuple[str, ...] = ()  # those that could be named as positive
    surely_classes: bool = False  # so whole numbers need no warning
    threshold_chosen_late: bool = False  # after the answers were seen
    min_ratio: float = 0.0  # the lowest acceptable ratio of two groups' rates

    @property
    def is_cut(self) -> bool:
        """Says whether the labels were made from scores."""
        return self.threshold is not None or self.top is not None

    @property
    def column(self) -> str:
        """Names the column of an outcome that holds what is compared."""
        return "score" if self.graded else "label"

    @property
    def selected(self) -> str | None:
        """Names the answer whose rate is the selection rate."""
        return self.favourable or self.positive
