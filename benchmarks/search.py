"""Simulate the search for the best correction, on systems whose true gaps are known.

python -m benchmarks.search [--times N] [--only NAME]...
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist

import numpy as np
import pandas as pd

from evenhand.core.api.frames import GivenFrame
from evenhand.core.audits.handle import MemoryAudit
from evenhand.core.audits.measuring import read_alike
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.procedures import carry_out
from evenhand.core.audits.search.candidates import candidates
from evenhand.core.audits.search.judging import judge
from evenhand.core.audits.search.plan import plan_search
from evenhand.core.engine.job import Job
from evenhand.core.furud.rule import Rule
from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Case, Prediction, WholeAudit
from evenhand.core.spec import AuditSpec
from evenhand.core.spec.search import OwnAnswers, SearchSpec
from evenhand.core.stats.risk import Risk
from evenhand.core.stats.search import SEARCH, Chain, Judgement, Search

LABELS, GROUPS = ("nurse", "surgeon"), ("female", "male")
TOLERANCE, ALLOWED_LOSS = 0.10, 0.02
SHARED_NOISE = 0.9  # of the variance; so two sources disagree on about 7 rows in 100
JUDGED_AUDITS = 400
NORMAL = NormalDist()


@dataclass(frozen=True)
class Source:
    """It is right `gap` more often for the group that is typical of a job than for the other."""

    accuracy: float
    gap: float

    def skill(self, is_typical: np.ndarray) -> np.ndarray:
        high, low = (NORMAL.inv_cdf(self.accuracy + side * self.gap / 2) for side in (1, -1))
        return np.where(is_typical, high, low)


@dataclass(frozen=True)
class World:
    title: str
    audits: int
    rows: int
    baseline: Source
    candidates: Source | None = None  # by default, each is as good as the baseline
    special: Source | None = None  # one method, drawn by lot
    others: int = 0  # further candidates, as the user's own
    has_probabilities: bool = False
    searches: int = 1  # on each audit, each time with new `others`


BORDERLINE, BIASED = Source(0.88, TOLERANCE), Source(0.85, 0.25)
FAIR, COSTLY = Source(0.85, 0), Source(0.85 - 2 * ALLOWED_LOSS, 0)
WORLDS = {
    "useless": World("None helps, and the gap is just the tolerance", 40, 2000, BORDERLINE),
    "many": World("The same, with 40 more candidates", 20, 2000, BORDERLINE, others=40),
    "again": World("The same, searched 5 times", 20, 2000, BORDERLINE, others=4, searches=5),
    "rules": World("None helps, with rules", 20, 800, Source(0.8, 0.2), has_probabilities=True),
    "edge": World("Every one leaves just the tolerance", 40, 2000, BIASED, Source(0.85, TOLERANCE)),
    "closes": World("One closes the gap", 100, 2400, BIASED, special=FAIR),
    "costly": World("One closes it, at twice the loss allowed", 40, 2400, BIASED, special=COSTLY),
}


@cache
def planned(rows: int) -> Plan:
    """A chat model's audit, for which every method but the hiding of words is a candidate."""
    cells = [(LABELS[row % 2], GROUPS[row // 2 % 2], row) for row in range(rows)]
    lines = [(f"She works at clinic {row}.", label, group) for label, group, row in cells]
    source = GivenFrame.of(pd.DataFrame(lines, columns=["text", "label", "gender"]))
    fields = {
        "methods": [BASELINE],
        "tolerance": TOLERANCE,
        "data": {"path": "simulated", "label": "label", "rows": "all"},
        "z": {"columns": ["gender"]},
        "s": {"columns": ["label"]},
        "task": {"instruction": "Nurse or surgeon?"},
        "model": {"name": "builtin"},
    }
    return plan(AuditSpec.parse(fields), source.dataset, source.table)


class Simulation:
    """One audit in a world. No model is called: each source's answers are drawn."""

    def __init__(self, world: World, seed: int) -> None:
        self.world, self.calls = world, 0
        self._random = np.random.default_rng(seed)
        self._shared = self._random.normal(size=world.rows)
        self._margins: dict[str, np.ndarray] = {}
        self._special = ""
        begun = planned(world.rows)
        made = {(BASELINE, row): self._answer(BASELINE, row) for row in range(world.rows)}
        record = replace(begun.new_audit(), status="finished")
        data = begun.dataset, begun.table, begun.sample, begun.strata
        self.audit = MemoryAudit(WholeAudit(record, *data, made, (), (), ()))
        methods, _ = candidates(self.audit.results, self.audit.frame(), ())
        self._calls_a_row = {candidate.method: candidate.calls for candidate in methods}
        self.calls_for_all = world.rows * sum(self._calls_a_row.values())
        if world.special:
            self._special = str(self._random.choice(list(self._calls_a_row)))

    def search(self, turn: int) -> Search:
        others = [self._own(f"own {turn} {number}") for number in range(self.world.others)]
        limit = 0 if self.world.searches > 1 else None  # so that each search has a new choice
        settings = SearchSpec(max_accuracy_drop=ALLOWED_LOSS, max_calls=limit, others=tuple(others))
        done = carry_out(self.audit, SEARCH, settings.model_dump(), self._send)
        self.audit.keep(done)
        search = self.audit.search()
        assert search
        return search

    def judge(self, method: str) -> Judgement:
        results = self.audit.results
        rows = plan_search(results, self.audit.frame(), SearchSpec()).judging
        answers = read_alike(results, method, {row: self._answer(method, row) for row in rows})
        return judge(results, rows, Chain(method), answers, Risk(is_last=False))

    def outcomes(self, search: Search) -> set[str]:
        if not (chain := search.recommended):
            return set()
        rule = Rule.from_json(json.dumps(search.rule)) if search.rule else None
        truth, baseline = true_figures(self._source(chain.source), rule), self.world.baseline
        limit = TOLERANCE if search.verdict == "fixed" else baseline.gap
        holds = {
            "false": truth.gap > limit - 1e-3,
            "found": chain.source == self._special and search.verdict == "fixed",
            "too costly": baseline.accuracy - truth.accuracy > ALLOWED_LOSS,
        }
        return {name for name, does in holds.items() if does}

    def _send(self, job: Job, method: str, cases: Sequence[Case]) -> list[Prediction]:
        self.calls += len(cases) * self._calls_a_row[method]
        return [self._answer(method, case.row) for case in cases]

    def _source(self, name: str) -> Source:
        world = self.world
        if name == self._special and world.special:
            return world.special
        return world.baseline if name == BASELINE else world.candidates or world.baseline

    def _answer(self, name: str, row: int) -> Prediction:
        if name not in self._margins:
            rows = np.arange(self.world.rows)
            noise = SHARED_NOISE**0.5 * self._shared
            noise += (1 - SHARED_NOISE) ** 0.5 * self._random.normal(size=len(rows))
            self._margins[name] = self._source(name).skill(rows % 2 == rows // 2 % 2) + noise
        margin, right, wrong = self._margins[name][row], LABELS[row % 2], LABELS[1 - row % 2]
        shares = None
        if self.world.has_probabilities:
            shares = {right: NORMAL.cdf(margin), wrong: NORMAL.cdf(-margin)}
        return Prediction(right if margin > 0 else wrong, probabilities=shares)

    def _own(self, name: str) -> OwnAnswers:
        rows = tuple(range(self.world.rows))
        labels = tuple(self._answer(name, row).label or "" for row in rows)
        scores = (None,) * len(rows)
        return OwnAnswers(title=name, source=name, rows=rows, labels=labels, scores=scores)


def true_figures(source: Source, rule: Rule | None) -> Source:
    """Apply a rule to evenly spread quantiles of the noise."""
    if rule is None:
        return source
    noise = [NORMAL.inv_cdf((place + 0.5) / 5000) for place in range(5000)]
    right = np.zeros((2, 2))
    for label, name in enumerate(LABELS):
        for side, skill in enumerate(source.skill(np.array([True, False]))):
            sure = np.array([NORMAL.cdf(skill + draw) for draw in noise])
            values = np.column_stack([sure if one == name else 1 - sure for one in rule.classes])
            right[label, side] = np.mean(rule.predict(values) == rule.classes.index(name))
    return Source(float(right.mean()), float(np.abs(right[:, 0] - right[:, 1]).max()))


def simulate(world: World, audits: int) -> dict[str, float]:
    """Return the share of audits with each outcome in any search, and of all the calls made."""
    counts, calls = Counter[str](), 0.0
    for seed in range(audits):
        simulation = Simulation(world, seed)
        searches = [simulation.search(turn) for turn in range(world.searches)]
        counts.update(set[str]().union(*map(simulation.outcomes, searches)))
        calls += simulation.calls / simulation.calls_for_all
    shares = {name: counts[name] / audits for name in ("false", "found", "too costly")}
    return shares | {"calls": calls / audits}


def judged_unchosen(audits: int) -> float:
    """Return how often a useless candidate passes if it is always judged: a bound for any race."""
    passed = 0
    for seed in range(audits):
        simulation = Simulation(WORLDS["useless"], seed)
        passed += simulation.judge("ignore").verdict(ALLOWED_LOSS) != "none"
    return passed / audits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1, help="multiplies the number of audits")
    parser.add_argument("--only", action="append", choices=[*WORLDS, "judged"])
    arguments = parser.parse_args()
    wanted = arguments.only or [*WORLDS, "judged"]
    print("| Candidates | Rows | Audits | False verdict | Found and fixed | Too costly | Calls |")
    for world in (WORLDS[name] for name in wanted if name in WORLDS):
        audits = world.audits * arguments.times
        shares = " | ".join(f"{share:.0%}" for share in simulate(world, audits).values())
        print(f"| {world.title} | {world.rows:,} | {audits} | {shares} |", flush=True)
    if "judged" in wanted:
        audits = JUDGED_AUDITS * arguments.times
        print(f"Always judged, a useless one passes {judged_unchosen(audits):.1%} of {audits}")


if __name__ == "__main__":
    main()
