"""All that is settled before a search spends: which rows do what, and which candidates fit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log2

import pandas as pd

from evenhand.core.audits.search import endings, judging
from evenhand.core.audits.search.candidates import Candidate, candidates
from evenhand.core.errors import InputError
from evenhand.core.report.document import paragraph
from evenhand.core.report.results import Results
from evenhand.core.report.sections.search import outlook_of
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.spec.search import SearchSpec
from evenhand.core.stats.caveats import NAMED, THIN, Caveat, Place
from evenhand.core.stats.search import Outlook, Untried
from evenhand.core.stats.splitting import split_rows, units_of

_SHARES = (2, 3)  # of the rows, to choose and to judge
_SHARES_WITH_WORDS = (1, 1)  # proxy words were picked on the first half, which may not judge them
_FEWEST_IN_A_CELL = 15  # for a round to drop anything
_MOST_HALVINGS = 4


@dataclass(frozen=True, eq=False)
class SearchPlan:
    results: Results
    settings: SearchSpec
    choosing: pd.Index
    judging: pd.Index
    left_out: Caveat | None  # the groups that are in neither part, for having too few rows
    candidates: tuple[Candidate, ...]
    untried: dict[str, Untried]

    @property
    def unanswered(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not candidate.is_answered]

    @property
    def most_calls(self) -> int:
        return int(self.at_most([candidate.calls for candidate in self.unanswered]))

    def at_most(self, a_row: Sequence[float]) -> float:
        """Add up what each candidate takes, if none is dropped and the dearest is chosen."""
        return sum(a_row) * len(self.choosing) + max(a_row, default=0) * len(self.judging)

    @cached_property
    def has_rules(self) -> bool:
        """Say whether the baseline's answers allow calibration and FuRud."""
        rows = judging.compared_rows(self.results, self.choosing)
        baseline = self.results.outcomes[self.results.first_method]
        return endings.fitting_rows(self.results, rows, baseline) is not None

    def require_enough_rows(self, anyway: bool) -> None:
        """Refuse to pay for a search that could prove nothing, unless it is wanted `anyway`."""
        is_paid = self.most_calls and self.results.audit.spec.is_paid
        if is_paid and self.outlook.is_hopeless and not anyway:
            said = paragraph(outlook_of(self.results, self.outlook))
            raise InputError(f"{said} Nothing was spent. Extend the audit, or search anyway.")

    def size(self, rows: pd.Index) -> int:
        """Count these rows or, in a swap test, their texts."""
        return judging.part_of(self.results, rows).size

    @cached_property
    def outlook(self) -> Outlook:
        rows = self.choosing.union(self.judging)
        return judging.outlook(self.results, rows, len(self.judging), self.left_out)

    @cached_property
    def rounds(self) -> list[pd.Index]:
        """Give the choosing rows that each round has asked about by its end. Each doubles them."""
        rows = self.results.sample.rows.loc[self.choosing]
        compared = judging.comparable(judging.compared_rows(self.results, self.choosing))
        smallest = int(compared.groupby(["s", "z"]).size().min())
        halvings = min(int(log2(max(smallest / _FEWEST_IN_A_CELL, 1))), _MOST_HALVINGS)
        shares = [1, *(2**power for power in range(halvings))]
        part = split_rows(rows, self.results.audit.spec.seed + 1, shares)
        return [rows.index[part <= last] for last in range(len(shares))]


def plan_search(results: Results, frame: pd.DataFrame, settings: SearchSpec) -> SearchPlan:
    if reason := results.why_no_search:
        raise InputError(reason)
    rows = results.sample.rows
    shares = _SHARES_WITH_WORDS if settings.hide or results.audit.spec.hide else _SHARES
    strays, left_out = _too_few(judging.comparable(judging.compared_rows(results, rows.index)))
    part = split_rows(rows, results.audit.spec.seed, shares).drop(strays)
    parts = part.index[part == 0], part.index[part == 1]
    for compared in (judging.comparable(judging.compared_rows(results, each)) for each in parts):
        if not (compared.groupby("s")["z"].nunique() > 1).any():
            cause = caveat_text(left_out) if left_out else "This audit has too few rows."
            raise InputError(f"{cause} Add rows, so that some can choose and the rest judge.")
    suitable, untried = candidates(results, frame, settings.hide)
    plan = SearchPlan(results, settings, *parts, left_out, (), untried)
    for candidate in suitable:
        wider = replace(plan, candidates=(*plan.candidates, candidate))
        if settings.max_calls is None or wider.most_calls <= settings.max_calls:
            plan = wider
        else:
            plan = replace(plan, untried=plan.untried | {candidate.method: "over_limit"})
    return plan


def _too_few(rows: pd.DataFrame) -> tuple[pd.Index, Caveat | None]:
    """Find the cells of so few people that they would be noise in one part, or miss it."""
    units = rows.assign(unit=units_of(rows)).groupby(["s", "z"])["unit"]
    strays = rows[units.transform("nunique") < THIN]
    sizes = Counter(zip(strays["s"], strays["z"], strict=True))
    places = tuple(Place(*cell, size) for cell, size in sizes.most_common(NAMED))
    return strays.index, Caveat("thin", len(sizes), places=places) if sizes else None
