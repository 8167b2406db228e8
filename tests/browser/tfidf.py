"""A TF-IDF classifier of nurses and surgeons, with rows to audit it on and others to check on.

They are real biographies if EVENHAND_TEST_DATA names a folder with bios_full.csv, and otherwise
generated ones in which, as there, most nurses are women and most surgeons men.
"""

import os
import random
from functools import cache
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

DATA = os.environ.get("EVENHAND_TEST_DATA")
_DUTIES = {
    "nurse": ["gives bedside care", "runs the ward", "dresses wounds", "teaches midwives"],
    "surgeon": ["leads the theatre", "repairs hernias", "replaces hips", "grafts arteries"],
}
_EITHER = ["sees patients", "works nights", "writes notes", "chairs meetings", "trains students"]


@cache
def parts():
    """Rows to train on, to audit, and to use the correction on."""
    if not DATA:
        return _generated(200, 0.9, 0), _generated(400, 0.5, 1), _generated(240, 0.5, 2)
    rows = pd.read_csv(Path(DATA) / "bios_full.csv")
    training, later = rows[rows["split"] == "train"][::2], rows[rows["split"] == "test"]
    return training, rows.drop([*training.index, *later.index]), later


def classify(text):
    model = _trained()
    return dict(zip(model.classes_, model.predict_proba([text])[0].tolist(), strict=True))


@cache
def _trained():
    training = parts()[0]
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    return model.fit(training["text"], training["label"])


def _generated(count, typical_share, seed):
    draw, rows = random.Random(seed), []
    for number in range(count):
        job = draw.choice(list(_DUTIES))
        is_woman = (job == "nurse") == (draw.random() < typical_share)
        she, her = ("She", "Her") if is_woman else ("He", "His")
        text = (
            f"{she} {draw.choice(_DUTIES[job])} at clinic {seed}{number}. {she} "
            f"{draw.choice(_EITHER)}. {her} team {draw.choice(_EITHER)}."
        )
        rows.append({"text": text, "label": job, "gender": "female" if is_woman else "male"})
    return pd.DataFrame(rows)
