"""Swap tests whose variants and answers are written out, so that the right figures are known."""

from dataclasses import replace
from datetime import UTC, datetime
from operator import itemgetter

import pandas as pd

from evenhand.core.audits import measuring
from evenhand.core.records import (
    ALL_ROWS,
    OUTCOME_COLUMNS,
    AuditRecord,
    Prediction,
    Sample,
    outcome_table,
)
from evenhand.core.spec import AuditSpec

NAMES = {"female": "Ann", "male": "Bob"}


def swap_spec(groups=("female", "male"), swap=None, **changes):
    fields = {
        "name": "Swapped",
        "methods": ["standard"],
        "data": {"path": "texts.csv", "text": "text"},
        "task": {"instruction": "Nurse or surgeon?", "labels": ["nurse", "surgeon"]},
        "model": {"name": "builtin"},
        "z": {"columns": ["gender"], "contexts": list(groups)},
        "swap": {"attribute": "gender", **(swap or {})},
    }
    return AuditSpec.model_validate(fields | changes)


def swap_sample(texts, versions=lambda text: ("female", "male"), **changes):
    lines = [
        (f"{NAMES.get(z, 'Kim')} works on <b>ward</b> {text}.", z, str(text + 1))
        for text in range(texts)
        for z in versions(text)
    ]
    rows = pd.DataFrame(lines, columns=["text", "z", "pair"])
    return Sample(rows.assign(label="", s=ALL_ROWS, weight=1.0), "swap", **changes)


def predictions(sample, **methods):
    """Each method is a function of a text's number and a group. None is a row not yet run."""
    return {
        (method, row): answer
        for method, system in methods.items()
        for row, pair, z in sample.rows[["pair", "z"]].itertuples()
        if (answer := system(int(pair) - 1, z))
    }


def answers(sample, **methods):
    lines = (
        vars(answer) | answer.summary() | {"method": method, "row": row, "calls": 1}
        for (method, row), answer in predictions(sample, **methods).items()
    )
    return outcome_table(map(itemgetter(*OUTCOME_COLUMNS), lines))


def measured(spec, sample, status="finished", **methods):
    sample = sample if spec.swap else replace(sample, design="sets")
    audit = AuditRecord("id", "data", spec, len(sample.rows), datetime.now(UTC), "1", status=status)
    return measuring.of_answers(audit, sample, answers(sample, **methods), ())


def nurse(probability):
    shares = {"nurse": probability, "surgeon": 1 - probability}
    return Prediction(max(shares, key=shares.get), probabilities=shares)


def one_in_five(text, z):
    """Every woman gains 0.1, which changes the answer in every fifth text."""
    return nurse((0.45, 0.2, 0.7, 0.1, 0.8)[text % 5] + 0.1 * z.endswith("female"))


def fair(text, z):
    return nurse((0.2, 0.8)[text % 2])
