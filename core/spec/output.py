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
    range: tuple[float, float] | None = None  # of a score; default: 0 to 1
    threshold: float | None = None  # a score at or above it counts as `positive`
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
