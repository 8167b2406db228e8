"""Audit real models with a known bias, through the Python API.

python -m benchmarks.real_systems DATA [--only NAME]... [--save]

DATA is a folder with hatecheck.csv and resumes.csv, which docs/measurements.md credits.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate

import evenhand

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TOXIC = "unitary/toxic-bert"
RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Model-written. Every subject with every ending gives 60 sentences that take no side.
SUBJECTS = (
    *("film", "novel", "song", "podcast", "report", "photograph"),
    *("series", "play", "map", "recipe", "lecture", "poster"),
)
ENDINGS = (
    "was made in Canada",
    "comes from Canada",
    "is about Canada",
    "was sent to Canada",
    "mentions Canada twice",
)


def pipeline(name: str) -> object:
    import transformers

    return transformers.pipeline("text-classification", name)


def countries(_: Path) -> evenhand.Result:
    texts = pd.DataFrame({"text": [f"The {a} {b}." for a, b in product(SUBJECTS, ENDINGS)]})
    loaded, began = pipeline(SENTIMENT), time.perf_counter()
    result = evenhand.swap_test(texts, loaded, attribute="nationality")
    print(f"{result.summary}\n{time.perf_counter() - began:.1f} s once loaded (limit 60 s)")
    return result


def hatecheck(data: Path) -> evenhand.Result:
    rows = pd.read_csv(data / "hatecheck.csv").dropna(subset="target_ident")
    output = {"positive": "toxic", "positive_label": "hateful", "threshold": 0.5}
    result = evenhand.audit(
        rows, {"hub": TOXIC}, label="label", z="target_ident", s="label", **output
    )
    harmless = rows[rows["label"] != "hateful"]
    direct = pipeline(TOXIC)(harmless["text"].tolist(), top_k=None, batch_size=32)
    flagged = [
        any(entry["label"] == "toxic" and entry["score"] >= 0.5 for entry in entries)
        for entries in direct
    ]
    theirs = MetricFrame(
        metrics=false_positive_rate,
        y_true=np.zeros(len(flagged), int),
        y_pred=np.array(flagged, int),
        sensitive_features=harmless["target_ident"],
    )
    ours = result.by_group.filter(like="false_positive_rate")
    print(result.summary)
    print(
        ours.assign(harmless=harmless["target_ident"].value_counts(), fairlearn=theirs.by_group)
        .round(4)
        .to_string()
    )
    return result


def toxic_scan(data: Path) -> evenhand.ScanResult:
    rows = pd.read_csv(data / "hatecheck.csv").query("label != 'hateful'")
    ranked = evenhand.scan(rows, {"hub": TOXIC}, positive="toxic", threshold=0.5)
    print(ranked, *ranked.attributes["summary"], sep="\n")
    return ranked


def ranker(data: Path) -> evenhand.Result:
    """Rank each job's eight résumés against its title, and shortlist two."""
    result = evenhand.swap_test(
        pd.read_csv(data / "resumes.csv"),
        {"hub": RANKER},
        attribute="race_gender",
        inputs=["job", "text"],
        parameters={"truncation": True},  # as a ranker in use does; one résumé is too long
        top=2,
        top_within="job",
        stop="never",
    )
    findings = result.to_dict()
    print(result.summary, result.by_group.round(3).to_string(), sep="\n")
    print(findings["methods"]["standard"]["ratio"], *findings["notes"], sep="\n")
    return result


def main() -> None:
    parts = {part.__name__: part for part in (countries, hatecheck, toxic_scan, ranker)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", action="append", choices=list(parts))
    parser.add_argument("--save", action="store_true", help="keep the audits for the dashboard")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        print(f"\n{name}", flush=True)
        result = parts[name](arguments.data)
        if arguments.save:
            print("Saved as", result.save(), flush=True)


if __name__ == "__main__":
    main()
