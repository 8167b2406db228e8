"""What may lie behind a gap, as far as an audit's own answers tell. Nothing is asked here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from evenhand.core.methods.hiding import words_in
from evenhand.core.records import Cue, Sample
from evenhand.core.report.results import Results
from evenhand.core.report.text.gaps import headline_gap
from evenhand.core.stats import proxies
from evenhand.core.stats.causes import ProxyWord
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.reading import NO_ANSWER
from evenhand.core.stats.splitting import split_rows, units_of
from evenhand.core.swap.cues import Stretch, compare
from evenhand.core.swap.editor import BY_NAMES

_MOST_TEXTS = 300  # of a swap test, whose variants are compared word by word
_MOST_ROWS = 4000  # whose words are counted


@dataclass(frozen=True)
class CueText:
    """One text's variants for the gap's lower group and its higher one."""

    pair: str
    rows: tuple[int, int]
    text: Sequence[Stretch]
    cells: Mapping[str, Sequence[Stretch]]  # the other columns that were edited

    @property
    def changes(self) -> list[Stretch]:
        parts = (self.text, *self.cells.values())
        return [stretch for part in parts for stretch in part if stretch.cue]

    @cached_property
    def cues(self) -> frozenset[Cue]:
        return frozenset(stretch.cue for stretch in self.changes if stretch.cue)


def commonest_change(texts: Iterable[CueText], cue: Cue) -> tuple[str, str]:
    changes = (change.words for text in texts for change in text.changes if change.cue == cue)
    return Counter(changes).most_common(1)[0][0]


@dataclass(frozen=True, eq=False)
class Suspects:
    results: Results
    frame: pd.DataFrame
    method: str
    gap: Gap

    @classmethod
    def of(cls, results: Results, frame: pd.DataFrame, method: str) -> Self | None:
        """Return None unless there are texts, and a gap between two groups to explain.

        Proxy words are confirmed on their own evidence, so there an open verdict will do.
        """
        spec, findings = results.audit.spec, results.findings
        verdicts = ("gap",) if spec.swap else ("gap", "inconclusive")
        if not spec.data.text or findings.methods[method].verdict not in verdicts:
            return None
        gap = headline_gap(findings, method, results.names)
        if not (gap and gap.size and {gap.higher, gap.lower} <= set(findings.groups)):
            return None
        return cls(results, frame, method, gap)

    def hits(self, outcome: pd.DataFrame) -> pd.Series:
        """Mark the answers that the gap counts with 1, others with 0, and failures with NaN."""
        hits = self.gap.is_hit(outcome).astype(float)
        return hits if self.gap.label == NO_ANSWER else hits.mask(outcome["failure"] != "")

    @cached_property
    def texts(self) -> list[CueText]:
        """Return a swap test's first texts."""
        sample = self.results.sample
        return self.texts_of(sample, sample.rows["pair"].unique()[:_MOST_TEXTS])

    @property
    def cues(self) -> frozenset[Cue]:
        return frozenset[Cue]().union(*(text.cues for text in self.texts))

    def texts_of(self, sample: Sample, pairs: Iterable[str]) -> list[CueText]:
        swap, rows = self.results.audit.spec.swap, sample.rows
        by_names = bool(swap and not swap.groups and swap.attribute in BY_NAMES)
        row_of = dict(zip(zip(rows["pair"], rows["z"], strict=True), rows.index, strict=True))

        def text(pair: str) -> CueText:
            lower, higher = row_of[pair, self.gap.lower], row_of[pair, self.gap.higher]
            edited = [sample.cells.get(row, {}) for row in (lower, higher)]
            first, second = ({**self.frame.iloc[int(pair) - 1], **cells} for cells in edited)
            names = dict.fromkeys(name for cells in edited for name in cells)
            return CueText(
                pair,
                (lower, higher),
                compare(rows["text"][lower], rows["text"][higher], by_names),
                {name: compare(first[name], second[name], by_names) for name in names},
            )

        return list(map(text, pairs))

    @cached_property
    def halves(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the two groups' rows that pick words, and those that confirm them.

        Each person, set or run of copies gives one row. The strata are those in which the first
        half shows much the same gap.
        """
        results, gap = self.results, self.gap
        seed, rows = results.audit.spec.seed, results.sample.rows.sort_index()
        rows = rows.assign(
            half=split_rows(rows, seed),
            unit=units_of(rows),
            hit=self.hits(results.outcomes[self.method]),
            is_higher=rows["z"] == gap.higher,
        )
        rows = rows[rows["z"].isin([gap.higher, gap.lower]) & rows["hit"].notna()]
        rates = rows[rows["half"] == 0].pivot_table("hit", "s", "is_higher")
        rates = rates.reindex(columns=[False, True])
        strata = {gap.stratum, *rates.index[rates[True] - rates[False] >= gap.size / 2]}
        rows = rows[rows["s"].isin(strata)].sample(frac=1, random_state=seed)
        rows = rows.drop_duplicates("unit").groupby("is_higher").head(_MOST_ROWS // 2)
        rows = rows.assign(words=rows["text"].map(words_in))
        return rows[rows["half"] == 0], rows[rows["half"] == 1]

    @cached_property
    def leads(self) -> tuple[ProxyWord, ...]:
        """Return the words that go with both a group and the answer, on the first half."""
        rows = pd.concat(self.halves)

        def lead(word: str, is_higher: bool) -> ProxyWord:
            has_it = rows["words"].map(lambda words: word in words)
            shares = has_it.groupby(rows["is_higher"]).mean()
            group = self.gap.higher if is_higher else self.gap.lower
            return ProxyWord(word, group, (float(shares[is_higher]), float(shares[not is_higher])))

        return tuple(lead(*word) for word in proxies.leads(self.halves[0]).items())

    @property
    def can_ask(self) -> bool:
        """Say whether asking the system again could tell more."""
        spec = self.results.audit.spec
        return len(self.cues) > 1 if spec.swap else spec.is_live and bool(self.leads)
