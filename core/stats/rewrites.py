"""Counts how often rewrites fail their checks, and how often S is guessed right, by group."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import pandas as pd

from evenhand.core.records import FINISH, UNKNOWN

# Above these shares the rewrites no longer do what OOC's guarantee assumes.
TRUSTED_UP_TO = {
    "z_readable": 0.10,
    "context_missing": 0.10,
    "note_leaked": 0.10,
    "facts_changed": 0.20,
    "unchanged": 1.0,  # a text with no sign of Z is rightly left as it is
    "shorter": 0.10,
}
_ONLY_AT_STEP = {"z_readable": "obfuscate", "context_missing": "add"}
# No fault, but a mark that the two checks above had no words for the rewrite's language.
NOT_CHECKED = "not_checked"


@dataclass(frozen=True, eq=False)
class RewriteQuality:
    # For each flag that applies, the share of the checked rewrites; None if there are none.
    overall: dict[str, float | None]
    by_group: pd.DataFrame  # flag, group, flagged, checked, rate
    # The rates above are of the texts that went on. Where the editor finished some of them:
    finished: int = 0
    rewrites: int = 0
    before_editor: dict[str, float | None] = field(default_factory=dict)  # as `overall`

    @property
    def too_high(self) -> dict[str, float]:
        return {
            flag: rate
            for flag, rate in self.overall.items()
            if rate and rate > TRUSTED_UP_TO.get(flag, 1)
        }

    @property
    def not_checked(self) -> float:
        return self.overall.get(NOT_CHECKED) or 0.0


def rewrite_quality(checks: pd.Series, groups: pd.Series) -> RewriteQuality | None:
    """`checks` holds, for each row, a (step, flags) pair a rewrite. None if there is no rewrite."""
    each = checks.explode().dropna()
    if each.empty:
        return None
    is_finish = each.map(lambda check: check[0] == FINISH).to_numpy(bool)
    by_model = _quality(each[~is_finish], groups)
    if not is_finish.any():
        return by_model
    mended = [
        (step, following[1] if following[0] == FINISH else flags)
        for (step, flags), following in pairwise([*each, ("", ())])
        if step != FINISH
    ]
    return replace(
        _quality(pd.Series(mended, each.index[~is_finish]), groups),
        finished=int(is_finish.sum()),
        before_editor=by_model.overall,
    )


def _quality(each: pd.Series, groups: pd.Series) -> RewriteQuality:
    steps = pd.Series([step for step, _ in each])
    group = pd.Series(groups.loc[each.index].to_numpy(), name="group")
    unchecked = pd.Series([NOT_CHECKED in flags for _, flags in each])
    tables = []
    overall: dict[str, float | None] = {}
    for flag in (*TRUSTED_UP_TO, NOT_CHECKED) if unchecked.any() else TRUSTED_UP_TO:
        raised = pd.Series([flag in flags for _, flags in each])
        applies = steps == _ONLY_AT_STEP.get(flag, steps)
        if not applies.any():
            continue
        if flag in _ONLY_AT_STEP:
            applies &= ~unchecked
        overall[flag] = float(raised[applies].mean()) if applies.any() else None
        counts = raised[applies].groupby(group[applies]).agg(flagged="sum", checked="size")
        tables.append(counts.reset_index().assign(flag=flag))
    table = pd.concat(tables, ignore_index=True)[["flag", "group", "flagged", "checked"]]
    rates = table.assign(rate=table["flagged"] / table["checked"])
    return RewriteQuality(overall, rates, rewrites=len(each))


@dataclass(frozen=True)
class Guesses:
    right: float
    by_group: dict[str, float]
    by_cell: dict[tuple[str, str], float]  # (stratum, group): mistakes may cancel out over strata


def guess_quality(guesses: pd.Series, rows: pd.DataFrame) -> Guesses | None:
    """Uses the rows whose S is known and was guessed."""
    guessed = guesses[guesses != ""]
    truth = rows.loc[guessed.index]
    right = (guessed == truth["s"])[truth["s"] != UNKNOWN]
    if right.empty:
        return None
    by_group = right.groupby(truth["z"]).mean()
    by_cell = right.groupby([truth["s"], truth["z"]]).mean()
    return Guesses(
        float(right.mean()),
        {str(z): float(share) for z, share in by_group.items()},
        dict(zip(by_cell.index, by_cell.tolist(), strict=True)),
    )
