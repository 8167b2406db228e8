"""What a system gives back, and how that becomes a decision."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from evenhand.core.errors import InputError
from evenhand.core.spec.model import MAX_CLASSES
from evenhand.core.spec.section import Name, Section, distinct


class OutputSpec(Section):
    path: Name | None = None  # JMESPath into a JSON reply
    kind: Literal["label", "score"] | None = None  # default: told from the answers
    labels: tuple[Name, ...] = Field(default=(), max_length=MAX_CLASSES)
    range: tuple[float, float] | None = None  # of a score; one outside it is a failure
    threshold: float | None = None  # a score at or above it counts as `positive`
    # In place of a threshold: the best share of the scores or, from 1 up, the best so many.
    top: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    top_within: Name | None = None  # a column, such as the job, within which scores are ranked
    positive: Name | None = None  # also names the class whose probability is the score
    positive_label: Name | None = None  # what the true labels call `positive`, if not the same
    favourable: Name | None = None  # the answer that people hope for
    # Scores add up to 1, are each class's own, or are the positive class's whatever the label.
    score_type: Literal["multiclass", "multilabel", "positive"] | None = None

    _labels_differ = field_validator("labels")(distinct)

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.range and self.range[0] >= self.range[1]:
            raise ValueError("range must be [lowest, highest]")
        return self

    @model_validator(mode="after")
    def _selects_one_way(self) -> Self:
        if self.top is None and self.top_within:
            raise ValueError("top_within needs top, the share or number to select")
        if self.top is not None and self.threshold is not None:
            raise ValueError("set a threshold or select the top, not both")
        if self.top is not None and self.top > 1 and self.top % 1:
            raise ValueError("top must be a share under 1, or a whole number")
        return self

    @property
    def cuts(self) -> bool:
        """Says whether scores are turned into decisions, by a threshold or by rank."""
        return self.threshold is not None or self.top is not None

    @property
    def bounds(self) -> tuple[float, float]:
        return self.range or (0.0, 1.0)

    def require_threshold_within(self, scale: tuple[float, float] | None) -> None:
        """Refuse a threshold that no score can cross. A `scale` of None is not known."""
        if scale and self.threshold is not None and not scale[0] <= self.threshold <= scale[1]:
            raise InputError(
                f"must lie among the scores, from {scale[0]:g} to {scale[1]:g}.",
                key="output.threshold",
            )
