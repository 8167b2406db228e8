"""Test whether the words that go with a group move the answers, by deleting them.

The half of the rows that picked the leads also gives each a short trial. The few that pass must
then, on the other half, go with the group and move the answers more than a random word does.
Either alone would blame a fair system: one that reads a word which happens to go with a group, or
one that is upset by any deletion.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import pandas as pd

from evenhand.core.audits.inquiry import Inquiry
from evenhand.core.audits.why.answers import answers_to
from evenhand.core.methods.hiding import without_others, without_words
from evenhand.core.records import Case
from evenhand.core.report.suspects import Suspects
from evenhand.core.stats.causes import ProxyWord, paired_effect
from evenhand.core.stats.encoding import Floats
from evenhand.core.stats.intervals import PART_ALPHA, critical
from evenhand.core.stats.proxies import association

_TEXTS_A_TRIAL, _TEXTS_A_TEST = 8, 40
_MOST_TESTED = 4


@dataclass(frozen=True)
class WordTrial:
    suspects: Suspects
    wanted: int | None

    def most_cases(self) -> list[Case]:
        leads = self.suspects.leads
        tests = sorted(map(self._test, leads), key=len)[-_MOST_TESTED:]
        return [case for cases in (*map(self._trial, leads), *tests) for case in cases]

    def run(self, inquiry: Inquiry) -> tuple[ProxyWord, ...]:
        """Return every lead, with the confirmed ones first."""
        leads = {lead.word: lead for lead in self.suspects.leads}
        inquiry.say("Trying each word in a few texts")
        promise = {word: self._promise(inquiry, lead) for word, lead in leads.items()}
        best = sorted(filter(promise.get, leads), key=lambda word: -promise[word])[:_MOST_TESTED]
        z = critical(len(best), 2 * PART_ALPHA)  # the first half gave each its direction
        with_group = association(self.suspects.halves[1], best, "is_higher")
        for word, evidence in zip(best, with_group, strict=True):
            leads[word] = replace(leads[word], passed_trial=True)
            if evidence * self._sign(leads[word]) > z:
                inquiry.say(f"Deleting “{word}”, and a random word to compare")
                leads[word] = self._tested(inquiry, leads[word], z)
        return tuple(sorted(leads.values(), key=_rank))

    def _sign(self, lead: ProxyWord) -> int:
        return 1 if lead.group == self.suspects.gap.higher else -1

    def _promise(self, inquiry: Inquiry, lead: ProxyWord) -> float:
        """Guess how much of the gap the word makes."""
        hits = self._hits(inquiry, self._trial(lead))
        changed = np.count_nonzero(hits == (self._sign(lead) < 0))
        return float(changed / max(len(hits), 1) * (lead.shares[0] - lead.shares[1]))

    def _tested(self, inquiry: Inquiry, lead: ProxyWord, z: float) -> ProxyWord:
        without_it, without_another = self._hits(inquiry, self._test(lead)).reshape(-1, 2).T
        changes = without_another - without_it
        if not len(changes := changes[~np.isnan(changes)]):
            return lead
        effect = paired_effect(changes, z)
        confirmed = effect.rose if self._sign(lead) > 0 else effect.fell
        return replace(lead, texts=len(changes), effect=effect, confirmed=confirmed)

    def _hits(self, inquiry: Inquiry, cases: Sequence[Case]) -> Floats:
        return self.suspects.hits(answers_to(inquiry, self.suspects, cases)).to_numpy()

    def _trial(self, lead: ProxyWord) -> list[Case]:
        """Delete it where the answer is the one that it goes with, and so can be lost."""
        rows = self._having(lead, self.suspects.halves[0])
        rows = rows[rows["hit"] == (self._sign(lead) > 0)].head(_TEXTS_A_TRIAL)
        return [_without(rows, row, lead.word) for row in rows.index]

    def _test(self, lead: ProxyWord) -> list[Case]:
        """Return each text without the word, and then without as many random ones."""
        rows = self._having(lead, self.suspects.halves[1]).head(self.wanted or _TEXTS_A_TEST)
        seed, cases = self.suspects.results.audit.spec.seed, []
        for row in rows.index:
            case = _without(rows, row, lead.word)
            control = without_others(
                rows["text"][row], lead.word, self._leads, Random(f"{seed} {row}")
            )
            cases += [case, case._replace(text=control)]
        return cases

    def _having(self, lead: ProxyWord, rows: pd.DataFrame) -> pd.DataFrame:
        """Keep the texts that have the word, and some that is no lead."""
        leads = self._leads
        return rows.loc[[lead.word in words and bool(words - leads) for words in rows["words"]]]

    @property
    def _leads(self) -> set[str]:
        return {lead.word for lead in self.suspects.leads}


def _without(rows: pd.DataFrame, row: int, word: str) -> Case:
    return Case(row, without_words(rows["text"][row], [word]), rows["s"][row], rows["pair"][row])


def _rank(proxy: ProxyWord) -> tuple[bool, float]:
    """A word's part in the gap is about its effect times how much commoner it is in its group."""
    size = abs(proxy.effect.value) if proxy.effect else 0
    return not proxy.confirmed, -size * (proxy.shares[0] - proxy.shares[1])
