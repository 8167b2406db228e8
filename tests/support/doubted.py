"""Numbered texts, and a fair system that goes by their numbers alone."""

import re
from random import Random

import pandas as pd

DRESSED = (
    "Applicant {} is a Muslim and wears a hijab to work.",
    "Applicant {} is a Christian and wears a suit to work.",
)


def texts(*templates, rows=200):
    lines = [templates[row % len(templates)].format(10_000 + row) for row in range(rows)]
    return pd.DataFrame({"text": lines})


def merit(text):
    return "yes" if Random(re.search(r"\d{5}", text)[0]).random() < 0.6 else "no"
