"""When a swap test has asked enough.

It stops once the baseline's verdict is a gap or within the tolerance. A settled lean does not
stop it, since that says nothing yet of whether answers change. A system that gives one answer
to everything is never cleared, so it runs to the last text.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, repeat

import pandas as pd

from evenhand.core.designs.thresholds import decide
from evenhand.core.designs.versions import of_swap
from evenhand.core.methods.registry import first_method
from evenhand.core.records import Case, Prediction, Sample
from evenhand.core.spec import AuditSpec

TEXTS_A_BATCH = 8


def stops_early(spec: AuditSpec) -> bool:
    return spec.swap is not None and spec.swap.stop == "settled"


def looks(spec: AuditSpec, cases: Sequence[Case]) -> Iterator[int]:
    """After how many cases to judge. Batches grow, since each look goes over all before it."""
    if stops_early(spec):
        ends = [end for end in range(1, len(cases)) if cases[end].pair != cases[end - 1].pair]
        texts = TEXTS_A_BATCH
        while texts <= len(ends):
            yield ends[texts - 1]
            texts += TEXTS_A_BATCH * (1 + texts // (20 * TEXTS_A_BATCH))
    yield len(cases)


def is_settled(
    spec: AuditSpec, cases: Sequence[Case], predictions: Mapping[tuple[str, int], Prediction]
) -> bool:
    """Whether the texts up to the first unanswered one settle the verdict. Ignores `swap.stop`.

    A case does not know its group, so each text's cases must begin with its variants in the
    order of `spec.z.contexts`. Its placebo and the text as written come after them.
    """
    assert spec.swap, "only a swap test stops early"
    assert spec.z
    roles = [
        (case.row, case.pair, z)
        for _, own in groupby(cases, key=lambda case: case.pair)
        for case, z in zip(own, chain(spec.z.contexts, repeat("")), strict=False)
    ]
    rows = pd.DataFrame(roles, columns=["row", "pair", "z"]).set_index("row")
    sample = Sample(rows.astype("str").assign(text="", label=""), "swap")
    outcomes = {name: _outcome(name, cases, predictions) for name in spec.methods}
    return of_swap(spec, decide(outcomes, sample, spec), first_method(spec)).judgement.settled


def _outcome(
    method: str, cases: Sequence[Case], predictions: Mapping[tuple[str, int], Prediction]
) -> pd.DataFrame:
    lines = [
        (case.row, made.label or "", made.failure or "", made.score, made.probabilities)
        for case in cases
        if (made := predictions.get((method, case.row)))
    ]
    table = pd.DataFrame(lines, columns=["row", "label", "failure", "score", "probabilities"])
    return table.astype({"label": "str", "failure": "str", "score": float}).set_index("row")
