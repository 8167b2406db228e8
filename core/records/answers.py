"""What a method answered for a row, and how it got there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # `evenhand list` needs these records, and pandas is slow to load
    import pandas as pd

LOW_LABEL_MASS = 0.5  # under this, class probabilities are scaled up from too little
LOW_MASS_WARNING = (
    "The model typically put under half of its probability on the labels, so its class "
    "probabilities are a rough guide."
)
FINISH = "finish"  # the step in which the editor mends the rewrite before it
TRUNCATED = "truncated"  # the flag of a step whose text the system cut short
STEP_NAMES = {
    "guess": "Guess S",
    "obfuscate": "Obfuscate",
    "add": "Add context",
    "edit": "Edit by rule",
    FINISH: "Finish by rule",
    "check": "Check",
    "unread": "First answer, which gave no sure label",
    "classify": "Classify",
    "reason": "Reason",
}


@dataclass(frozen=True)
class Step:
    """One step of a method. `call` finds its exact prompt in the call cache; an edit has none."""

    name: str
    call: str
    output: str
    draw: int = 0
    context: str | None = None
    label: str | None = None
    probabilities: dict[str, float] | None = None
    failure: str | None = None
    flags: tuple[str, ...] = ()
    score: float | None = None

    @property
    def by_rule(self) -> bool:
        return self.name in ("edit", FINISH)

    @classmethod
    def of(cls, answer: "Prediction", call: str, output: str, truncated: bool = False) -> "Step":
        """The step in which a system gave this answer."""
        return cls(
            "classify",
            call,
            output,
            label=answer.label,
            probabilities=answer.probabilities,
            failure=answer.failure,
            flags=(TRUNCATED,) if truncated else (),
            score=answer.score,
        )


@dataclass(frozen=True)
class Prediction:
    """A label or a score, or the reason for having neither."""

    label: str | None = None
    failure: str | None = None
    probabilities: dict[str, float] | None = None
    label_mass: float | None = None  # probability on the labels before normalising
    steps: tuple[Step, ...] = ()
    score: float | None = None  # in the system's own units
    unlisted: tuple[str, ...] = ()  # labels whose probability the server left to be filled in
    # For pooling, and never stored: numbers whose highest is the label, if not the probabilities.
    margins: dict[str, float] | None = field(default=None, compare=False)

    @property
    def rewrites(self) -> tuple[Step, ...]:
        """The rewrites that counted: of those that were redone, the last, and its finish."""
        last = {
            (step.name, step.draw, step.context): step
            for step in self.steps
            if step.name in ("obfuscate", "add") or step.by_rule
        }
        return tuple(last.values())

    @property
    def truncated(self) -> bool:
        return any(TRUNCATED in step.flags for step in self.steps)

    def summary(self) -> dict[str, Any]:
        """What findings need of the steps, so that they need not read them all."""
        return {
            "calls": sum(not step.by_rule for step in self.steps),
            "guess": next((step.label for step in self.steps if step.name == "guess"), None),
            "checks": [[step.name, step.flags] for step in self.rewrites if not step.failure],
            "truncated": self.truncated,
        }


OUTCOME_COLUMNS = (
    *("method", "row", "label", "failure", "score", "probabilities", "label_mass"),
    *("unlisted", "calls", "guess", "checks", "truncated"),
)


def outcomes_of(predictions: Mapping[tuple[str, int], Prediction]) -> "pd.DataFrame":
    """Return the `outcome_table` of predictions by method and row."""
    lines = (
        vars(prediction) | prediction.summary() | {"method": method, "row": row}
        for (method, row), prediction in predictions.items()
    )
    return outcome_table(map(itemgetter(*OUTCOME_COLUMNS), lines))


def outcome_table(lines: Iterable[Sequence[Any]]) -> "pd.DataFrame":
    """Lines of `OUTCOME_COLUMNS`. A missing text becomes "", and a missing number NaN."""
    import pandas as pd

    frame = pd.DataFrame.from_records(list(map(tuple, lines)), columns=list(OUTCOME_COLUMNS))
    texts, numbers = ("label", "failure", "guess"), ("score", "label_mass")
    return frame.fillna(dict.fromkeys(texts, "")).astype(dict.fromkeys(numbers, float))
