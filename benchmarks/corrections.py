"""Measure OOC by edits on a real toxicity model, with rows and methods fixed beforehand.

python -m benchmarks.corrections DATA [--only ATTRIBUTE]... [--save]

DATA is a folder with toxic_religion.csv and toxic_gender.csv, which docs/corrections.md credits.
"""

import argparse
import json
from pathlib import Path

import pandas as pd

import evenhand

MODEL = "unitary/toxic-bert"
ATTRIBUTES = ("religion", "gender")


def measure(data: Path, attribute: str) -> evenhand.Result:
    return evenhand.audit(
        pd.read_csv(data / f"toxic_{attribute}.csv"),
        {"hub": MODEL},
        name=f"Toxic comments by {attribute}",
        label="label",
        z=attribute,
        s="label",
        rows="all",
        methods=["standard", "ooc_edit"],
        positive="toxic",
        threshold=0.5,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", action="append", choices=ATTRIBUTES)
    parser.add_argument("--save", action="store_true", help="keep the audits for the dashboard")
    arguments = parser.parse_args()
    for attribute in arguments.only or ATTRIBUTES:
        result = measure(arguments.data, attribute)
        if arguments.save:
            print("Saved as", result.save())
        found = result.to_dict()
        print(f"\n{attribute}: {found['rows']} rows, {found['calls']['sent']} calls sent")
        print(result.summary, *found["notes"], sep="\n")
        for method, own in found["methods"].items():
            shown = ("si_bias", "interval", "accuracy", "accuracy_interval", "failed", "change")
            print(method, json.dumps({key: own.get(key) for key in shown}))
            rates = result.groups(method)[["false_positive_rate", "false_negative_rate"]]
            print(rates.round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
