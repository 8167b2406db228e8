"""Whether planted slices and steps in time are named, and nothing is where there is none.

python -m benchmarks.why places
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import evenhand
from evenhand.core.report.sections import periods, slices

RUNS = 100
FIRST_DAY, STEP_DAY = pd.Timestamp("2024-01-01"), pd.Timestamp("2024-08-01")
Where = Callable[[pd.DataFrame], pd.Series]
TWO: Where = lambda cases: (cases["region"] == "north") & (cases["channel"] == "phone")  # noqa: E731
THREE: Where = lambda cases: TWO(cases) & (cases["age"] >= 45)  # noqa: E731
LATE: Where = lambda cases: pd.to_datetime(cases["date"]) >= STEP_DAY  # noqa: E731


@dataclass(frozen=True)
class Scene:
    """Men get "yes" more often by `usual` everywhere, and by `extra` more in the planted rows."""

    title: str
    rows: int
    usual: float = 0.0
    extra: float = 0.0
    planted: Where | None = None
    columns: tuple[str, ...] = ()  # of the planted slice
    design: str = "rows"  # or "people", "pairs", "scores", "strata"
    rate: float = 0.2  # for women, before the columns move it


SCENES = (
    Scene("Two columns", 8_000, 0.05, 0.3, TWO, ("channel", "region")),
    Scene("Three columns", 16_000, 0.05, 0.3, THREE, ("age", "channel", "region")),
    Scene("Two columns, scores", 8_000, 0.05, 0.3, TWO, ("channel", "region"), "scores"),
    Scene("Two columns, within S", 8_000, 0.05, 0.3, TWO, ("channel", "region"), "strata"),
    Scene("Two columns, pairs", 2_400, 0.05, 0.4, TWO, ("channel", "region"), "pairs"),
    Scene("Two columns, weak", 3_000, 0.05, 0.25, TWO, ("channel", "region")),
    Scene("Step", 4_000, 0.05, 0.2, LATE),
    Scene("Step, weak", 1_500, 0.05, 0.15, LATE),
    Scene("Fair", 2_000),
    Scene("Fair, few rows", 200),
    Scene("Fair, rare answer", 2_000, rate=0.02),
    Scene("Fair, 100 people", 2_000, design="people"),
    Scene("Fair, pairs", 1_000, design="pairs"),
    Scene("Even gap", 4_000, 0.2),
    Scene("Even gap, 100 people", 2_000, 0.2, design="people"),
    Scene("Even gap, within S", 4_000, 0.2, design="strata"),
    Scene("Even gap, pairs", 1_000, 0.2, design="pairs"),
    Scene("Three columns, more rows", 24_000, 0.05, 0.3, THREE, ("age", "channel", "region")),
)


def describe(rows: int, random: np.random.Generator) -> pd.DataFrame:
    """Draws a date and ten columns."""
    kinds = {
        "region": ["north", "south", "east"],
        "channel": ["phone", "web", "branch"],
        "product": list("ABCDEFGH"),
        "returning": ["yes", "no"],
        "team": [f"team {number}" for number in range(20)],
        "urgency": ["low", "medium", "high", ""],
    }
    return pd.DataFrame(
        {name: random.choice(values, rows) for name, values in kinds.items()}
        | {
            "age": random.integers(20, 70, rows),
            "income": random.lognormal(10.5, 0.5, rows).round(2),
            "children": random.poisson(1.2, rows),
            "distance": random.exponential(12, rows).round(1),
            "date": (FIRST_DAY + pd.to_timedelta(random.integers(0, 366, rows), "D")).astype(str),
        }
    )


def draw(scene: Scene, seed: int) -> pd.DataFrame:
    """Returns the decisions, with each row's true gap as `truth`."""
    random, rows = np.random.default_rng(seed), scene.rows
    cases = describe(rows, random).assign(luck=random.random(rows))
    is_man = random.random(rows) < 0.5
    if scene.design == "people":  # who keep their sex, age, region and most of their luck
        person = random.integers(0, 100, rows)
        is_man = is_man[person]
        cases[["age", "region"]] = cases.loc[person, ["age", "region"]].to_numpy()
        cases["luck"] = cases["luck"].where(
            random.random(rows) < 0.3, cases["luck"].to_numpy()[person]
        )
        cases["applicant"] = person
    elif scene.design == "pairs":
        cases = cases.iloc[np.arange(rows) // 2].reset_index(names="pair")
        cases["luck"] = cases["luck"].where(random.random(rows) < 0.9, random.random(rows))
        is_man = np.arange(rows) % 2 == 0
    elif scene.design == "strata":  # men apply where it is easier
        is_man = random.random(rows) < np.where(cases["returning"] == "yes", 0.7, 0.3)
    truth = scene.usual + scene.extra * (scene.planted(cases) if scene.planted else 0)
    chance = scene.rate * (1 + (cases["returning"] == "yes") - (cases["product"] == "A") / 2)
    margin = chance + truth * is_man - cases.pop("luck")
    answer = margin.round(3) if scene.design == "scores" else np.where(margin > 0, "yes", "no")
    return cases.assign(sex=np.where(is_man, "man", "woman"), answer=answer, truth=truth)


def audited(scene: Scene, cases: pd.DataFrame, seed: int) -> evenhand.Result:
    settings = {
        "people": {"cluster": "applicant"},
        "pairs": {"pair": "pair"},
        "strata": {"within": "returning"},
    }.get(scene.design, {})
    given = cases.drop(columns="truth")
    return evenhand.score(given, "answer", group="sex", date="date", seed=seed, **settings)


def trial(scene: Scene, seed: int) -> dict[str, list[bool]]:
    cases = draw(scene, seed)
    audit = audited(scene, cases, seed)._audit
    sliced = slices.part(audit.results, audit.frame(), "answer")
    timed = periods.part(audit.results, audit.frame(), "answer")
    confirmed = [line for line in sliced.lines if line["confirmed"]]
    change = timed.facts["change"]

    def members_of(line: dict[str, object]) -> pd.Index:
        return sliced.listings[line["slice"]]()[0].index

    def covers(low: float, high: float, which: pd.Index | pd.Series) -> bool:
        truth = cases.loc[which, "truth"].mean()
        return low <= truth <= high or (low <= -truth <= high and not scene.usual)

    covered = [covers(line["gap_low"], line["gap_high"], members_of(line)) for line in confirmed]
    if change:
        days, last = pd.to_datetime(cases["date"]), change["last_period"] or "2030-01"
        first = pd.Timestamp(change["first_period"])
        inside = days.between(first, pd.PeriodIndex([last], freq="M").end_time[0])
        covered.append(covers(change["gap_low"], change["gap_high"], inside))
        covered.append(covers(change["other_gap_low"], change["other_gap_high"], ~inside))
    if scene.columns:
        is_named = (
            bool(confirmed) and tuple(sorted(sliced.findings[0].values["columns"])) == scene.columns
        )
        if is_named:  # and it is much the same rows
            members = cases.index.isin(members_of(confirmed[0]))
            planted = scene.planted(cases)
            is_named = (members & planted).sum() >= 0.6 * (members | planted).sum()
    else:
        is_named = bool(change) and (change["first_period"], change["last_period"]) == (
            "2024-08",
            None,
        )
    return {
        "named": [is_named] if scene.planted else [],
        "any": [bool(confirmed or change)],
        # The truth of scores is not that at the cut-off which the audit chose.
        "covered": covered if scene.planted and scene.design != "scores" else [],
    }


def accuracy() -> None:
    print(f"{'':24}{'Rows':>7}{'Named first':>13}{'Any confirmed':>15}{'Covered':>11}")
    for place, scene in enumerate(SCENES):
        trials = [trial(scene, 1000 * place + run) for run in range(RUNS)]
        named, anything, covered = (
            f"{sum(outcomes)}/{len(outcomes)}" if outcomes else ""
            for outcomes in ([hit for tried in trials for hit in tried[key]] for key in trials[0])
        )
        print(f"{scene.title:24}{scene.rows:>7,}{named:>13}{anything:>15}{covered:>11}", flush=True)


def seconds(rows: int) -> tuple[float, float]:
    """Returns the processor time of `score` and of the slices, the least of three tries each."""
    scene = Scene("", rows, 0.05, 0.3, THREE)
    cases, tries = draw(scene, 0).drop(columns=["truth", "date"]), []
    for _ in range(3):
        began = time.process_time()
        audit = evenhand.score(cases, "answer", group="sex")._audit
        audit.to_dict()
        scored = time.process_time()
        slices.part(audit.results, audit.frame(), "answer")
        tries.append((scored - began, time.process_time() - scored))
    return tuple(np.min(tries, axis=0))


def speed() -> None:
    (_, small), (scoring, large) = map(seconds, (10_000, 100_000))
    print(
        f"Slices, 100,000 rows: {large:.2f} s, {large / scoring:.1f}× the {scoring:.2f} s of score"
    )
    print(f"  {large / small:.1f}× the {small:.2f} s of 10,000 rows")


def main() -> None:
    accuracy()
    speed()
