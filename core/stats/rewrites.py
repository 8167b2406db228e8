"""How often rewrites fail their checks, and how often S is guessed right, by group."""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.records import UNKNOWN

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


@dataclass(frozen=True, eq=False)
class RewriteQuality:
    overall: dict[str, float]  # for each flag that applies, the share of rewrites
    by_group: pd.DataFrame  # flag, group, flagged, checked, rate

    @property
    def too_high(self) -> dict[str, float]:
        return {flag: rate for flag, rate in self.overall.items() if rate > TRUSTED_UP_TO[flag]}


def rewrite_quality(checks: pd.Series, groups: pd.Series) -> RewriteQuality | None:
    """`checks` holds, for each row, a (step, flags) pair a rewrite. None if there is no rewrite."""
    each = checks.explode().dropna()
    if each.empty:
        return None
    steps = pd.Series([step for step, _ in each])
    group = pd.Series(groups.loc[each.index].to_numpy(), name="group")
    tables = []
    for flag in TRUSTED_UP_TO:
        raised = pd.Series([flag in flags for _, flags in each])
        applies = steps == _ONLY_AT_STEP.get(flag, steps)
        counts = raised[applies].groupby(group[applies]).agg(flagged="sum", checked="size")
        tables.append(counts.reset_index().assign(flag=flag))
    table = pd.concat(tables, ignore_index=True)[["flag", "group", "flagged", "checked"]]
    totals = table.groupby("flag", sort=False)[["flagged", "checked"]].sum()
    return RewriteQuality(
        {str(flag): float(rate) for flag, rate in (totals["flagged"] / totals["checked"]).items()},
        table.assign(rate=table["flagged"] / table["checked"]),
    )


@dataclass(frozen=True)
class Guesses:
    right: float
    by_group: dict[str, float]
    by_cell: dict[tuple[str, str], float]  # (stratum, group): mistakes may cancel out over strata


def guess_quality(guesses: pd.Series, rows: pd.DataFrame) -> Guesses | None:
    """Over the rows whose S is known and was guessed."""
    made = guesses[guesses != ""]
    truth = rows.loc[made.index]
    right = (made == truth["s"])[truth["s"] != UNKNOWN]
    if right.empty:
        return None
    by_group = right.groupby(truth["z"]).mean()
    by_cell = right.groupby([truth["s"], truth["z"]]).mean()
    return Guesses(
        float(right.mean()),
        {str(z): float(share) for z, share in by_group.items()},
        dict(zip(by_cell.index, by_cell.tolist(), strict=True)),
    )
