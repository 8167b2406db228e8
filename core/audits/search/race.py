"""Choose one chain on the choosing rows, paying for no more answers than the choice needs.

Cheap candidates go first, in rounds that double the rows. One that is clearly beaten waits, and
goes on only if what beat it falls out. Nothing here bears on the risk of a false verdict, since
the choice is judged on other rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import get_args

import pandas as pd

from evenhand.core.audits.search import endings, judging
from evenhand.core.audits.search.judging import Standing
from evenhand.core.audits.search.plan import SearchPlan
from evenhand.core.stats.intervals import Measured, critical
from evenhand.core.stats.search import Chain, Ending, Fate, Trial


@dataclass(eq=False)
class Contender:
    """A source of answers. `ask` gives them for all of these rows, and pays only for new ones."""

    chain: Chain  # with no ending
    ask: Callable[[pd.Index], pd.DataFrame]
    calls: float  # a row
    is_free: bool = True
    writes: bool = False
    reached: int = -1  # the last round that it has answered


class Race:
    """The first contender is the baseline."""

    def __init__(self, plan: SearchPlan, contenders: Sequence[Contender]) -> None:
        self._plan, self._results = plan, plan.results
        self._allowed = plan.settings.max_accuracy_drop
        self._rounds, self._last = plan.rounds, len(plan.rounds) - 1
        self._rows = [judging.compared_rows(plan.results, rows) for rows in plan.rounds]
        self._contenders = {each.chain: each for each in contenders}
        self._baseline = contenders[0].chain
        self._answers = cache(self._work_out_answers)
        self._standing = cache(self._work_out_standing)
        self._change = cache(self._work_out_change)

    def run(self) -> Chain | None:
        """Return the simplest chain that cannot be told from the best. None for the baseline."""
        for contender in self._contenders.values():
            contender.reached = self._last if contender.is_free else -1
        while due := self._next():
            due.reached += 1  # its answers are asked for when they are first looked at
        if not (finalists := self._eligible(self._last)):
            return None
        best = min(finalists, key=lambda chain: self._gap(chain, self._last))
        finalists.sort(key=lambda chain: (self._effort(chain), self._gap(chain, self._last)))
        choice = next(chain for chain in finalists if self._is_as_good(chain, best))
        return None if choice == self._baseline else choice

    def trials(self, choice: Chain | None) -> tuple[Trial, ...]:
        trials = []
        for contender in self._contenders.values():
            for chain in self._chains(contender):
                standing = self._standing(chain, contender.reached)
                rows = self._plan.size(self._rounds[contender.reached])
                figures = standing.si_bias, standing.accuracy, standing.cobias, standing.loss.value
                calls = float(self._answers_of(chain, contender.reached)["calls"].mean())
                trials.append(Trial(chain, rows, *figures, calls, self._fate(chain, choice)))
        return tuple(trials)

    def contender_of(self, chain: Chain) -> Contender:
        return self._contenders[replace(chain, ending="")]

    def _next(self) -> Contender | None:
        """Of a kind, each gets its first round, and then the most promising goes on."""

        def turn(contender: Contender) -> tuple[bool, bool, float]:
            gaps = [self._gap(chain, contender.reached) for chain in self._chains(contender)]
            return contender.writes, bool(gaps), min(gaps, default=contender.calls)

        waiting = (each for each in self._contenders.values() if each.reached < self._last)
        for contender in sorted(waiting, key=turn):
            if self._is_needed(contender) and not self._is_out(contender):
                return contender
        return None

    def _is_needed(self, contender: Contender) -> bool:
        """It is not, once a chain that is no dearer has brought the gap within the tolerance."""
        return not any(
            self._standing(chain, self._last).is_within_tolerance
            and self._effort(chain)[:-1] <= self._effort(contender.chain)[:-1]
            for chain in self._eligible(self._last)
        )

    def _is_out(self, contender: Contender) -> bool:
        """Lost accuracy rules it out for good, so the early rounds share the risk of that."""
        chains, at = self._chains(contender), contender.reached
        if not chains:
            return False
        widening = critical(self._last) / critical()
        leader = min(self._eligible(at), key=lambda chain: self._gap(chain, at), default=None)

        def is_lost(chain: Chain) -> bool:
            loss = self._standing(chain, at).loss
            if loss.value - self._allowed > widening * (loss.value - loss.low):
                return True
            change = self._change(chain, leader, at) if leader and leader != chain else None
            return bool(change and change.rose)

        return all(map(is_lost, chains))

    def _is_as_good(self, chain: Chain, best: Chain) -> bool:
        """Its gap is larger by at most half the margin, which is about one standard error."""
        ours, theirs = (self._standing(each, self._last) for each in (chain, best))
        if theirs.is_within_tolerance and not ours.is_within_tolerance:
            return False
        change = None if chain == best else self._change(chain, best, self._last)
        return change is None or change.value <= (change.value - change.low) / 2

    def _fate(self, chain: Chain, choice: Chain | None) -> Fate:
        at = self.contender_of(chain).reached
        standing = self._standing(chain, at)
        if chain in (choice, self._baseline):
            return "chosen" if chain == choice else "baseline"
        if standing.is_disqualified:
            return "disqualified"
        if standing.loss.value > self._allowed:
            return "inaccurate"
        winner = choice or self._baseline
        has_more = self._has_answers(winner, at) and self._gap(chain, at) > self._gap(winner, at)
        return "beaten" if has_more else "not_simpler"

    def _eligible(self, at: int) -> list[Chain]:
        """List the chains that answered this round, and are in the running as far as they went."""
        return [
            chain
            for contender in self._contenders.values()
            if contender.reached >= at
            for chain in self._chains(contender)
            if not (latest := self._standing(chain, contender.reached)).is_disqualified
            and latest.loss.value <= self._allowed
            and self._has_answers(chain, at)
        ]

    def _chains(self, contender: Contender) -> list[Chain]:
        chains = (replace(contender.chain, ending=ending) for ending in get_args(Ending))
        at = contender.reached
        return [chain for chain in chains if at >= 0 and self._has_answers(chain, at)]

    def _effort(self, chain: Chain) -> tuple[bool, bool, bool, float, bool]:
        """Order the simplest first. FuRud comes last, as it is tuned for the gap."""
        contender, is_tuned = self.contender_of(chain), chain.ending == "furud"
        is_changed = chain != self._baseline
        return is_changed, is_tuned, contender.writes, contender.calls, bool(chain.ending)

    def _gap(self, chain: Chain, at: int) -> float:
        gap = self._standing(chain, at).si_bias
        return 1.0 if gap is None else gap

    def _has_answers(self, chain: Chain, at: int) -> bool:
        return self._answers(chain, at) is not None

    def _answers_of(self, chain: Chain, at: int) -> pd.DataFrame:
        answers = self._answers(chain, at)
        assert answers is not None
        return answers

    def _work_out_answers(self, chain: Chain, at: int) -> pd.DataFrame | None:
        if not chain.ending:
            return self.contender_of(chain).ask(self._rounds[at])
        waits = chain.ending == "furud" and at < self._last  # it is slow to fit
        if waits or not (self._plan.has_rules and chain.is_method):
            return None
        plain = self._answers_of(Chain(chain.source), at)
        return endings.cross_fitted(self._results, self._rows[at], plain, chain.ending)

    def _work_out_standing(self, chain: Chain, at: int) -> Standing:
        return judging.standing(self._results, self._rows[at], self._answers_of(chain, at))

    def _work_out_change(self, chain: Chain, rival: Chain, at: int) -> Measured | None:
        ours, theirs = self._answers_of(chain, at), self._answers_of(rival, at)
        return judging.gap_change(self._results, self._rows[at], ours, theirs)
