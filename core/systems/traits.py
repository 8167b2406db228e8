"""What an estimator or a hub model says of its answer, so that nothing need be guessed."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self


@dataclass(frozen=True)
class Traits:
    score_type: Literal["multiclass", "multilabel"] | None = None  # as in `OutputSpec`
    # "unbounded": ratings or margins. "unknown": one raw output, which may be a rating or a logit.
    scale: Literal["unbounded", "unknown"] | None = None
    # Its answer is the class whose number is furthest above its cutoff, which is 0 if not given.
    cutoffs: dict[str, float] | None = None
    truncated: bool = False

    def after(self, answer: str) -> str:
        """Return the reply to store: the answer's one line of JSON, and a line for any traits."""
        said = {name: trait for name, trait in vars(self).items() if trait not in (None, False)}
        return f"{answer}\n{json.dumps(said)}" if said else answer

    @classmethod
    def split(cls, reply: str) -> tuple[str, Self]:
        """Return the answer and the traits that `after` joined."""
        answer, _, said = reply.partition("\n")
        return answer, cls(**json.loads(said)) if said else cls()


class Described(NamedTuple):
    answer: Any
    traits: Traits
