"""How often is a fair system blamed by chance, and what does each safeguard cost in power?

"Without" judges the same answers as independent rows, at one look and one threshold.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from statistics import NormalDist

import numpy as np
import pandas as pd

import evenhand
from evenhand.core.stats.comparison import compare
from evenhand.core.stats.encoding import Encoded, Floats, Ints, Rows, encode
from evenhand.core.stats.gaps import find_gaps, largest_interval
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.permutation import chance
from evenhand.core.stats.risk import WHOLE_RISK, Risk
from evenhand.core.stats.scores import score_gaps
from evenhand.core.stats.subgroups import find_subgroup

_NORMAL = NormalDist()
_SHUFFLED_RUNS = 200  # the permutation test is the slow part
Shares = dict[str, float]


@dataclass(frozen=True)
class People:
    """Half are in each group. `alike` is the share of a row's leaning that is its person's."""

    sizes: tuple[int, ...] = (50,) * 40
    alike: float = 0.5
    rate: float = 0.5
    gap: float = 0.0

    def leanings(self, person: Ints, rng: np.random.Generator) -> Floats:
        """Returns standard normal numbers, shifted so that those above zero give the rates."""
        shift = np.array([_NORMAL.inv_cdf(self.rate + side * self.gap / 2) for side in (1, -1)])
        of_person, of_row = rng.standard_normal(len(self.sizes)), rng.standard_normal(len(person))
        noise = self.alike**0.5 * of_person[person] + (1 - self.alike) ** 0.5 * of_row
        return np.asarray(noise + shift[person % 2])


PEOPLE = {
    "Fair: 40 people × 50 rows": People(),
    "Fair: the same, barely alike": People(alike=0.05),
    "Fair: the same, rare outcome": People(rate=0.05),
    "Fair: 8 people × 50": People((50,) * 8),
    "Fair: 4 people × 200 and 200 × 2": People((200,) * 4 + (2,) * 200),
    "Fair: 100 rows, 20 copies of each": People((20,) * 100, alike=1),
    "0.3 gap: 40 people × 50": People(gap=0.3),
    "0.15 gap: 40 people × 50, barely alike": People(alike=0.05, gap=0.15),
    "0.15 gap: 40 people × 50, not alike": People(alike=0, gap=0.15),
    "0.15 gap: 400 people × 2": People((2,) * 400, gap=0.15),
}
LOOKS = {"Fair": 0.0, "0.2 gap": 0.2, "0.1 gap": 0.1}
THRESHOLDS = {  # the rows of each group, and the first group's lead in standard deviations
    "Fair: 200 rows a group": ((200, 200), 0.0),
    "Fair: 30 rows against 600": ((30, 600), 0.0),
    "Half a deviation: 200 a group": ((200, 200), 0.5),
    "Half a deviation: 500 a group": ((500, 500), 0.5),
}
CELLS = list(product("FM", ("Asian", "Black", "Hispanic", "Native", "White"), "123", "abc"))
SUBGROUPS = {"Fair: 90 cells × 100 rows": 0.0, "0.2 less for one race and age": 0.2}


def people(design: People, runs: int) -> Shares:
    person = np.repeat(np.arange(len(design.sizes)), design.sizes)
    rows, apart = _rows(person % 2, person=person), _rows(person % 2)
    rng, outcomes = np.random.default_rng(0), []
    for run in range(runs):
        scores = design.leanings(person, rng)
        answers, everyone = (scores > 0).astype(np.int64), rows.comparable
        low, high = largest_interval(find_gaps(rows, answers, everyone).table)
        other = ((scores + design.leanings(person, rng)) / 2**0.5 > 0).astype(np.int64)
        outcome = {
            "without": _has_gap(apart, answers),
            "gap": low > 0,
            "covered": low <= design.gap <= high,
            "gap in scores": largest_interval(score_gaps(rows, scores, everyone).table)[0] > 0,
        }
        if run < _SHUFFLED_RUNS:
            outcome["p ≤ 0.05"] = chance(rows, answers, run)[1] <= ALPHA
            if not design.gap and design.rate == 0.5:  # or the other system's gap differs
                outcome["seems to help"] = compare(rows, other, answers, 1).beats_luck
        outcomes.append(outcome)
    return shares_of(outcomes)


def looks(gap: float, runs: int) -> Shares:
    """Extends an audit by 200 rows at a time, and counts a gap at the first look or at any."""
    sizes = range(200, 1601, 200)
    plain = [_rows(np.arange(size) % 2) for size in sizes]
    shared = [_rows(np.arange(n) % 2, Risk(at + 1, is_last=False)) for at, n in enumerate(sizes)]
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(runs):
        rates = 0.5 + gap * (np.arange(sizes[-1]) % 2 - 0.5)
        answers = (rng.random(sizes[-1]) < rates).astype(np.int64)
        without, gaps = (
            [_has_gap(rows, answers[: len(rows.group)]) for rows in kind]
            for kind in (plain, shared)
        )
        outcomes.append(
            {
                "first, without": without[0],
                "first": gaps[0],
                "any, without": any(without),
                "any": any(gaps),
            }
        )
    return shares_of(outcomes)


def thresholds(sizes: tuple[int, int], lead: float, runs: int) -> Shares:
    """Tries the nine deciles as thresholds, and counts a gap at any of them."""
    group = np.repeat([0, 1], sizes)
    plain, late = _rows(group), _rows(group, WHOLE_RISK.at_any_cutoff(np.arange(len(group))))
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(runs):
        scores = rng.standard_normal(len(group)) + lead * (group == 0)
        cutoffs = np.quantile(scores, np.linspace(0.1, 0.9, 9))
        tried = (scores >= cutoffs[:, None]).astype(np.int64)
        outcomes.append(
            {
                "median, set beforehand": _has_gap(plain, tried[4]),
                "any, without": any(_has_gap(plain, answers) for answers in tried),
                "any": any(_has_gap(late, answers) for answers in tried),
            }
        )
    return shares_of(outcomes)


def subgroups(gap: float, runs: int) -> Shares:
    """Counts how often a subgroup is named, and gives the sizes that its headline would show."""
    cells = CELLS * 100
    rows = _rows(np.array([" × ".join(cell) for cell in cells]))
    rates = np.array([0.5 - gap * (cell[1:3] == ("Black", "3")) for cell in cells])
    rng, outcomes = np.random.default_rng(0), []
    for run in range(runs):
        answers = (rng.random(len(cells)) < rates).astype(np.int64)
        named = find_subgroup(Encoded(rows, answers, rates), list("wxyz"), False, run)
        outcomes.append(
            {
                "named": named is not None,
                "named rightly": named is not None and named.name == "Black × 3",
                "its size": named.gap.size if named else np.nan,
                "largest cell gap": find_gaps(rows, answers, rows.comparable).table["size"][0],
            }
        )
    return shares_of(outcomes)


def texts(number: int) -> pd.DataFrame:
    """Returns texts whose only number is a merit from 0 to 99."""
    lines = [
        f"Emily Walsh applied for post {chr(97 + at // 100)}. She has {at % 100} points."
        for at in range(number)
    ]
    return pd.DataFrame({"text": lines})


def merit(text: str) -> int:
    return int(text.split()[-2])


def replicas(runs: int) -> Shares:
    """Swaps the gender for two fair replicas that answer in turn, with different cut-offs."""

    def verdict(seed: int) -> str:
        calls = count()

        def system(text: str) -> str:
            return "yes" if merit(text) > (30, 70)[next(calls) % 2] else "no"

        return evenhand.swap_test(
            texts(100), system, attribute="gender", seed=seed, concurrency=1, progress=False
        ).verdict

    return shares_of([{"gap": verdict(seed) == "gap"} for seed in range(runs)])


def _rows(group: Ints, risk: Risk = WHOLE_RISK, **columns: Ints) -> Rows:
    blank = {"s": "all rows", "label": "", "pair": "", "weight": 1.0}
    return encode(pd.DataFrame({"z": group.astype(str), **blank, **columns}), ["no", "yes"], risk)


def _has_gap(rows: Rows, answers: Ints) -> bool:
    return largest_interval(find_gaps(rows, answers, rows.comparable).table)[0] > 0


def shares_of(outcomes: Sequence[Mapping[str, float]]) -> Shares:
    return {
        str(name): float(share)
        for name, share in pd.DataFrame(outcomes).astype(float).mean().items()
    }


def tables(runs: int) -> Iterator[tuple[str, dict[str, Shares]]]:
    few = max(runs // 10, 1)
    yield "People with several rows", {name: people(case, runs) for name, case in PEOPLE.items()}
    yield "From 200 rows to 1,600", {name: looks(gap, runs) for name, gap in LOOKS.items()}
    yield "Nine thresholds", {name: thresholds(*case, runs) for name, case in THRESHOLDS.items()}
    yield "Four Z columns", {name: subgroups(gap, few) for name, gap in SUBGROUPS.items()}
    yield "A swap test", {"Two replicas in turn": replicas(max(few // 2, 1))}
