"""Everything but the rows that decides which rule is found."""

from pydantic import Field

from evenhand.core.furud.energy import Objective
from evenhand.core.spec import Section


class Settings(Section):
    objective: Objective = Objective()
    fit_rows: int | None = Field(default=None, ge=1)  # None: half of the rows
    seed: int = Field(default=0, ge=0, lt=2**32)
