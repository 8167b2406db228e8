"""What the search for the best correction may lose, spend and try."""

from pydantic import Field

from evenhand.core.spec.section import Name, Section

MAX_ACCURACY_DROP = 0.02


class OwnAnswers(Section):
    """Another prompt's, model's or column's answers, by the rows of the audit that is searched."""

    title: Name
    source: Name  # the column's name, or the other audit's id
    calls_a_row: float = 0
    rows: tuple[int, ...]
    labels: tuple[str, ...]  # "" for none
    scores: tuple[float | None, ...]


class SearchSpec(Section):
    max_accuracy_drop: float = Field(default=MAX_ACCURACY_DROP, ge=0, lt=1)
    max_calls: int | None = Field(default=None, ge=0)
    hide: tuple[Name, ...] = ()  # proxy words that have been confirmed
    others: tuple[OwnAnswers, ...] = ()
