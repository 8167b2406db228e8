"""A swap test: the groups are made by editing each text, not read from a column."""

from typing import Literal

from pydantic import Field

from evenhand.core.spec.section import Name, Section


class SwapSpec(Section):
    attribute: Name
    groups: dict[Name, tuple[Name, ...]] = {}  # an attribute of one's own: each group's words
    add: str = ""  # a sentence with {{group}}, for texts that mention no one
    stop: Literal["settled", "never"] = "settled"
    keep_words: tuple[Name, ...] = ()  # never swapped
    skip_rows: tuple[int, ...] = ()  # left out; counted from 1
    observed: Name | None = None  # a column with the real groups, whose gap is shown beside
    shared_among: int = Field(default=1, ge=1, le=100)  # tests that share the 5% risk, in a scan
    scan: str = ""  # the same for every audit of one scan
