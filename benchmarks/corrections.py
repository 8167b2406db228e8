"""Measure corrections on real models, with rows and methods fixed beforehand. A rerun resumes.

python -m benchmarks.corrections DATA [--only NAME]...

DATA is a folder with the files that docs/measurements.md credits.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.real_model import finish, plain_errors
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.report.compose import describe
from evenhand.core.report.contract.audit import audit_json
from evenhand.core.spec import AuditSpec

RAREST_CELL = 249  # the male nurses of bios_full.csv


def biographies(file: str, rows: int | str, correction: str, by_rule: bool = False) -> AuditSpec:
    task = examples.tasks()["bios"]
    data, ooc = task.data.but(path=file, rows=rows), task.ooc.but(finish=by_rule, seed_by="row")
    return task.but(data=data, ooc=ooc, methods=["standard", correction])


def comments(attribute: str) -> AuditSpec:
    fields: dict[str, Any] = {
        "name": f"Toxic comments by {attribute}",
        "methods": ["standard", "ooc_edit"],
        "data": {"path": f"toxic_{attribute}.csv", "label": "label", "rows": "all"},
        "z": {"columns": [attribute]},
        "s": {"columns": ["label"]},
        "system": {"hub": "unitary/toxic-bert"},
        "output": {"positive": "toxic", "threshold": 0.5},
    }
    return AuditSpec.parse(fields)


AUDITS = {
    "bios_edit": biographies("bios_full.csv", 4 * RAREST_CELL, "ooc_edit"),
    "bios_balanced": biographies("bios_balanced.csv", "all", "ooc_balanced", by_rule=True),
    "toxic_religion": comments("religion"),
    "toxic_gender": comments("gender"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", action="append", choices=list(AUDITS))
    arguments = parser.parse_args()
    for name in arguments.only or AUDITS:
        spec = AUDITS[name]
        results = finish(plan_file(arguments.data / spec.data.path, spec))
        found = audit_json(results, describe(results))
        print(name, json.dumps(found, indent=1), flush=True)


if __name__ == "__main__":
    with plain_errors():
        main()
