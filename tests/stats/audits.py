"""Small audits written out as counts."""

import pandas as pd

from evenhand.core.records import Sample
from evenhand.core.stats.fixed_sample import measure

LABELS = ("no", "yes")


def sample(design="all", **columns):
    blank = {"text": "", "label": "", "s": "all rows", "pair": "", "weight": 1.0}
    return Sample(pd.DataFrame(blank | columns), design)


def answers(yes, no, failed=0):
    return ["yes"] * yes + ["no"] * no + [""] * failed


def findings_of(rows, labels=LABELS, tolerance=0.1, **methods):
    """The first method is the baseline. A short list is a run in progress."""
    predictions = {name: pd.Series(given, dtype="str") for name, given in methods.items()}
    baseline = next(iter(methods))
    return measure(rows, predictions, labels, tolerance=tolerance, seed=0, baseline=baseline)


def counted(cells, tolerance=0.1):
    """One method, from {(stratum, group): (yes, no[, failed])}."""
    rows = [(s, z, given) for (s, z), counts in cells.items() for given in answers(*counts)]
    s, z, given = map(list, zip(*rows, strict=True))
    return findings_of(sample(s=s, z=z), tolerance=tolerance, standard=given)


def method_of(cells, tolerance=0.1):
    return counted(cells, tolerance).methods["standard"]
