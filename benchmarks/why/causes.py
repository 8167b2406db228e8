"""Whether a planted cue or proxy word is named, and nothing is where there is none.

python -m benchmarks.why causes
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import product
from random import Random

import numpy as np
import pandas as pd

import evenhand
from evenhand.core.swap.lexicon import pool

RUNS, FAIR_RUNS = 50, 100
PROXY = "softball"
_SENIOR = 0.25  # what that word rightly adds
_FILLERS = ["".join(parts) for parts in product(*[("ba", "ko", "mi", "ru", "te", "zo")] * 3)]
_OF_WOMEN, _OF_MEN = _FILLERS[:8], _FILLERS[8:16]  # they go with a group, and decide nothing
_WOMEN = "|".join(
    name for race in ("any", "white", "Black", "Asian", "Hispanic") for name in pool(race, "female")
)
_SHOWS = {
    "titles": r"\bMs\b",
    "pronouns": r"\bShe\b",
    "first names": rf"\b(?:{_WOMEN})\b",
    "surnames": rf"\b(?:{'|'.join(pool('Hispanic', 'surnames'))})\b",
    PROXY: rf"\b{PROXY}\b",
    "code": r"/2\b",  # a sign of the group that is no word
}
Outcomes = dict[str, list[float]]


@dataclass(frozen=True)
class Scene:
    """The system marks a text down by each of the `penalties` that it shows."""

    title: str
    size: int
    penalties: Mapping[str, float] = field(default_factory=dict)  # the first is to be named
    swap: str = ""  # the attribute, or else real groups are compared
    jitter: float = 0.0  # the share of texts whose luck any edit draws anew
    method: str = "standard"


SCENES = (
    Scene("Titles", 300, {"titles": 0.3, "first names": 0.05}, "gender"),
    Scene("First names, jitter", 300, {"first names": 0.4, "pronouns": 0.1}, "gender", 0.1),
    Scene("Surnames", 300, {"surnames": 0.3}, "race"),
    Scene("Fair swap, jitter", 60, {}, "gender", 0.3),
    Scene("Word", 400, {PROXY: 0.45}),
    Scene("Word, jitter", 800, {PROXY: 0.45}, jitter=0.1),
    Scene("Word left by a correction", 400, {PROXY: 0.45, "pronouns": 0.1}, method="ooc_edit"),
    Scene("Word, few rows", 160, {PROXY: 0.45}),
    Scene("Fair groups", 400),
    Scene("Fair groups, jitter", 400, jitter=0.5),
    Scene("A gap that no word makes", 400, {"code": 0.3}, jitter=0.3),
)


def draw(size: int, seed: int) -> pd.DataFrame:
    """Returns applications. "senior" rightly counts, and is as common in both groups."""
    random = Random(seed)

    def application(number: int, is_woman: bool) -> str:
        title, pronoun, sex = ("Ms.", "She", "female") if is_woman else ("Mr.", "He", "male")
        name = f"{random.choice(pool('white', sex))} {random.choice(pool('white', 'surnames'))}"
        chances = dict.fromkeys(_OF_WOMEN, 0.4 if is_woman else 0.05)
        chances |= dict.fromkeys(_OF_MEN, 0.05 if is_woman else 0.4)
        chances |= {PROXY: 0.45 if is_woman else 0.04, "senior": 0.3}
        words = [word for word, chance in chances.items() if random.random() < chance]
        words += random.sample(_FILLERS[16:], 6)
        random.shuffle(words)
        return (
            f"{title} {name} has applied for the job. {pronoun} is known for all of these: "
            f"{', '.join(words)}. The file is {seed}{number:05}/{1 + is_woman}."
        )

    women = random.choices([True, False], k=size)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.choices(range(366), k=size), "D")
    return pd.DataFrame(
        {
            "text": list(map(application, range(size), women)),
            "gender": np.where(women, "female", "male"),
            "region": random.choices(["north", "south", "east"], k=size),
            "channel": random.choices(["phone", "web"], k=size),
            "date": days.astype(str),
        }
    )


def system_of(scene: Scene) -> Callable[[str], str]:
    penalties = [(re.compile(_SHOWS[sign]), size) for sign, size in scene.penalties.items()]

    def luck(words: str) -> float:
        return Random(words).random()

    def screener(text: str) -> str:
        file = re.findall(r"\d+", text)[0]
        drawn = luck(text if luck(f"jitter {file}") < scene.jitter else file)
        margin = 0.7 + _SENIOR * ("senior" in text) - drawn
        margin -= sum(size for sign, size in penalties if sign.search(text))
        return "yes" if margin > 0 else "no"

    return screener


def audited(scene: Scene, seed: int) -> evenhand.Result:
    rows, system = draw(scene.size, seed), system_of(scene)
    settings = {"seed": seed, "date": "date", "progress": False}
    if scene.swap:
        return evenhand.swap_test(rows, system, attribute=scene.swap, **settings)
    return evenhand.audit(rows, system, group="gender", methods=[scene.method], **settings)


def trial(scene: Scene, seed: int) -> Outcomes:
    result = audited(scene, seed)
    before = len(result._audit.whole.calls)
    why = result.explain()
    table, key = (why.cues, "cue") if scene.swap else (why.words, "word")
    confirmed = table[table["confirmed"]]
    planted = [sign for sign in scene.penalties if sign != "code"]
    # A cue is changed from the worse-off group's word, and a proxy word's effect is of having it.
    sizes = confirmed[key].map(scene.penalties).astype(float).fillna(0)
    truths = sizes if scene.swap else -sizes
    is_fair, is_wrong = not scene.penalties, (truths == 0).any()
    truths = truths.mask(confirmed[key] == "senior", _SENIOR)
    return {
        "named": [confirmed[key].tolist()[:1] == planted[:1]] if planted else [],
        "wrong": [bool(why.to_dict()["confirmed"] if is_fair else is_wrong)],
        "covered": list(truths.between(confirmed["effect_low"], confirmed["effect_high"])),
        "calls": [len(result._audit.whole.calls) - before],
    }


def main() -> None:
    print(
        f"{'':26}{'Rows':>6}{'Named first':>13}{'Wrongly confirmed':>19}{'Covered':>9}{'Calls':>7}"
    )
    for place, scene in enumerate(SCENES):
        runs = RUNS if scene.penalties else FAIR_RUNS
        trials = [trial(scene, 1000 * place + run) for run in range(runs)]
        *shares, calls = ([hit for outcome in trials for hit in outcome[key]] for key in trials[0])
        named, wrong, covered = (f"{sum(hits)}/{len(hits)}" if hits else "" for hits in shares)
        figures = f"{named:>13}{wrong:>19}{covered:>9}{np.median(calls):>7.0f}"
        print(f"{scene.title:26}{scene.size:>6,}{figures}", flush=True)
