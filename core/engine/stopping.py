"""When a swap test has asked enough.

It stops once the baseline's verdict is a gap or within the tolerance. A settled lean does not
stop it, since that says nothing yet of whether answers change. A system that gives one answer
to everything is never cleared, so it runs to the last text.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby

import pandas as pd

from evenhand.core.methods.registry import BASELINE
from evenhand.core.records import Case, Prediction
from evenhand.core.spec import AuditSpec, OutputSpec
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.matched import ANSWER_COLUMNS, match
from evenhand.core.stats.paired import judge

TEXTS_A_BATCH = 8


def is_settled(
    spec: AuditSpec, cases: Sequence[Case], predictions: Mapping[tuple[str, int], Prediction]
) -> bool:
    """Whether the texts up to the first unanswered one settle the verdict. Ignores `swap.stop`.

    A case does not know its group, so each text's cases must begin with its variants in the
    order of `spec.z.contexts`. Its placebo and the text as written come after them.
    """
    assert spec.swap, "only a swap test stops early"
    assert spec.z
    method = BASELINE if BASELINE in spec.methods else spec.methods[0]
    groups = spec.z.contexts
    lines = []
    for pair, own in groupby(cases, key=lambda case: case.pair):
        answers = [predictions.get((method, case.row)) for case in own][: len(groups)]
        given = [answer for answer in answers if answer]
        if len(given) < len(groups):
            break
        lines += [
            (pair, group, _label(answer, spec.output), answer.score, answer.probabilities)
            for group, answer in zip(groups, given, strict=True)
        ]
    table = pd.DataFrame(lines, columns=list(ANSWER_COLUMNS))
    declared = spec.labels if spec.output.threshold is None else ()
    matched = match(table, groups, declared, spec.output)
    return judge(matched, spec.tolerance, ALPHA / spec.swap.shared_among).settled


def _label(answer: Prediction, output: OutputSpec) -> str:
    if output.threshold is None or answer.score is None:
        return answer.label or ""
    return str(answer.score >= output.threshold)
