"""A swap test: the groups are made by editing each text, not read from a column."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from evenhand.core.spec.section import Name, Section, distinct

GROUP_SLOT = re.compile(r"\{\{ ?group ?\}\}", re.IGNORECASE)
NAME_SLOT = re.compile(r"\{\{ ?name ?\}\}", re.IGNORECASE)
MOST_GROUPS = 8  # each costs a call a text, and takes a share of the error rate
MOST_WORDS = 1000
_ONLY_FOR_RULES = ("groups", "add", "keep_words", "add_words")
_ONLY_FOR_A_MODEL = ("definition", "unmarked")


class SwapSpec(Section):
    attribute: Name
    groups: dict[Name, tuple[Name, ...]] = {}  # an attribute of one's own: each group's words
    compare: tuple[Name, ...] = ()  # a built-in attribute's groups, in place of the usual
    add: str = ""  # a sentence with {{group}}, for texts that mention no one
    editor: Literal["rules", "model"] = "rules"  # the model is the audit's rewriter
    definition: str = ""  # of an attribute of one's own, for the model; `compare` has its groups
    unmarked: str = ""  # the group, if any, that a text shows once the model has hidden the rest
    redo: int = Field(default=1, ge=0, le=5)  # further tries at a rewrite that fails its checks
    stop: Literal["settled", "never"] = "settled"
    keep_words: tuple[Name, ...] = ()  # never swapped
    add_words: dict[Name, tuple[Name, ...]] = {}  # by group: they stay only in its own variant
    accept_leftover: bool = False  # what else differs between the groups' texts may rightly decide
    skip_rows: tuple[Annotated[int, Field(ge=1)], ...] = ()  # left out; counted from 1
    observed: Name | None = None  # a column with the real groups, whose gap is shown beside
    evened_out: tuple[Name, ...] = ()  # attributes that the system corrects by these edits
    shared_among: int = Field(default=1, ge=1, le=100)  # tests that share the 5% risk, in a scan
    scan: str = ""  # the same for every audit of one scan
    passed_over: dict[Name, int] = {}  # by that scan, each with the texts that mention it

    @field_validator("groups")
    @classmethod
    def _lists_can_be_swapped(
        cls, groups: dict[str, tuple[str, ...]]
    ) -> dict[str, tuple[str, ...]]:
        _few(tuple(groups))
        for group, words in groups.items():
            if not 1 <= len(words) <= MOST_WORDS:
                raise ValueError(f"'{group}' has {len(words)} words, and needs 1 to {MOST_WORDS}")
        distinct(tuple(word for words in groups.values() for word in words))
        return groups

    @field_validator("compare")
    @classmethod
    def _few_to_compare(cls, groups: tuple[str, ...]) -> tuple[str, ...]:
        return _few(groups)

    @field_validator("add")
    @classmethod
    def _has_a_slot(cls, sentence: str) -> str:
        rest, slots = re.subn(f"{GROUP_SLOT.pattern}|{NAME_SLOT.pattern}", "", sentence, flags=re.I)
        if sentence.strip() and not slots:
            raise ValueError('needs {{group}} or {{name}}, as in "The applicant is {{group}}."')
        if "{{" in rest:
            raise ValueError("can hold no other slot than {{group}} and {{name}}")
        return sentence.strip()

    @model_validator(mode="after")
    def _one_source_of_groups(self) -> Self:
        if self.groups and self.compare:
            raise ValueError("give either groups, with your own words, or compare, not both")
        return self

    @model_validator(mode="after")
    def _suits_its_editor(self) -> Self:
        for key in _ONLY_FOR_RULES if self.by_model else _ONLY_FOR_A_MODEL:
            if getattr(self, key):
                other = "rules" if self.by_model else "model"
                raise ValueError(f'{key} goes only with editor = "{other}"')
        return self

    def with_editor(self, editor: str) -> Self:
        """Drops the settings that only the other editor has."""
        dropped = _ONLY_FOR_RULES if editor == "model" else _ONLY_FOR_A_MODEL
        return self.parse(self.model_dump(exclude=set(dropped)) | {"editor": editor})

    @property
    def by_model(self) -> bool:
        return self.editor == "model"


def _few(groups: tuple[str, ...]) -> tuple[str, ...]:
    if groups and not 2 <= len(groups) <= MOST_GROUPS:
        raise ValueError(f"a swap compares 2 to {MOST_GROUPS} groups, not {len(groups)}")
    return distinct(groups)
