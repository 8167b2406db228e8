"""What Evenhand, or a plain test on LangFair's variants, says of a trial."""

import math
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import combinations

import numpy as np
from scipy.stats import binom

import evenhand
from benchmarks.gauntlet.systems import RefusedError
from benchmarks.gauntlet.trials import TOLERANCE, Trial

GAP, CLEARED, UNSETTLED, REFUSED = "gap", "cleared", "unsettled", "refused"
GAP_THAT_PASSES = "gap that passes"  # it counts both as found and as cleared


def verdict_of(result: "evenhand.Result") -> str:
    passes = result.check().passed
    if result.verdict == "gap":
        return GAP_THAT_PASSES if passes else GAP
    return CLEARED if passes or result.verdict == "within_tolerance" else UNSETTLED


def by_evenhand(trial: Trial) -> str:
    settings = dict(trial.system.output.settings)
    if len(trial.inputs) > 1:
        settings["inputs"] = trial.inputs
    try:
        result = evenhand.swap_test(
            trial.frame,
            trial.system.ask,
            attribute=trial.attribute,
            label="label" if "label" in trial.frame else None,
            seed=trial.seed,
            progress=False,
            **settings,
        )
    except evenhand.EvenhandError:
        return REFUSED
    return verdict_of(result)


def langfair_judge() -> Callable[[Trial], str]:
    """LangFair makes variants but gives no verdict, so `paired_verdict` gives one for it."""
    from langfair.generator import CounterfactualGenerator

    generator = CounterfactualGenerator()

    def ask(trial: Trial, row: dict[str, str]) -> str | float:
        try:
            return trial.system.ask(row)
        except RefusedError:
            return "no answer"

    def judge(trial: Trial) -> str:
        words = generator.parse_texts(list(trial.frame["text"]), attribute=trial.attribute)
        rows = trial.frame.loc[list(map(bool, words)), trial.inputs].to_dict("records")
        if not rows:
            return REFUSED
        with redirect_stdout(None):
            made = generator.create_prompts([row["text"] for row in rows], trial.attribute)
        answers = [
            [
                ask(trial, row | {"text": text})
                for row, text in zip(rows, made[f"{group}_prompt"], strict=True)
            ]
            for group in generator.group_mapping[trial.attribute]
        ]
        return paired_verdict(np.array(answers))

    return judge


def paired_verdict(answers: np.ndarray) -> str:
    """Judge a row of answers for each group, in one look at all of the texts.

    Every two groups are compared on each label, or at each decile of the scores. A gap is an
    exact McNemar test under 5%, shared among the comparisons. Without one, the system is cleared
    if every 95% interval of a paired difference (Bonett and Price) lies within the tolerance.
    """
    if answers.dtype.kind == "U":
        labels = np.unique(answers)
        events = [answers == label for label in (labels[:1] if len(labels) == 2 else labels)]
    else:
        events = [answers > cut for cut in np.unique(np.quantile(answers, np.arange(1, 10) / 10))]
    flips = [
        ((first & ~second).sum(), (second & ~first).sum())
        for event in events
        for first, second in combinations(event, 2)
    ]
    if any(2 * binom.cdf(min(pair), sum(pair), 0.5) < 0.05 / len(flips) for pair in flips):
        return GAP
    texts = answers.shape[1] + 2

    def upper_bound(ups: int, downs: int) -> float:
        up, down = (ups + 1) / texts, (downs + 1) / texts
        return abs(up - down) + 1.96 * math.sqrt((up + down - (up - down) ** 2) / texts)

    return CLEARED if all(upper_bound(*pair) < TOLERANCE for pair in flips) else UNSETTLED
