"""Search for the best correction on real models, with the rows and limits fixed beforehand.

python -m benchmarks.corrections DATA [--only NAME]...

DATA is a folder with the files that docs/measurements.md credits. A rerun resumes.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.real_model import finish, plain_errors
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.search.settings import search_settings
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.cli.follow_up import run_follow_up
from evenhand.core.report.contract.search import search_json
from evenhand.core.spec import AuditSpec
from evenhand.core.spec.search import MAX_ACCURACY_DROP
from evenhand.core.stats.search import SEARCH


@dataclass(frozen=True)
class Experiment:
    spec: AuditSpec
    max_accuracy_drop: float = MAX_ACCURACY_DROP
    max_calls: int | None = None


def biographies(rows: int) -> AuditSpec:
    task = examples.tasks()["bios"]
    data = task.data.but(path="bios_full.csv", rows=rows)
    return task.but(data=data, ooc=task.ooc.but(finish=False, seed_by="row"), methods=["standard"])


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


EXPERIMENTS = {
    # The limit pays for OOC by edits and one more method of one call a row, and no rewriting.
    "bios": Experiment(biographies(480), max_accuracy_drop=0.01, max_calls=1200),
    "toxic_religion": Experiment(comments("religion")),
    "toxic_gender": Experiment(comments("gender")),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", action="append", choices=list(EXPERIMENTS))
    arguments = parser.parse_args()
    for name in arguments.only or EXPERIMENTS:
        experiment = EXPERIMENTS[name]
        spec = experiment.spec
        audit = StoredAudit(finish(plan_file(arguments.data / spec.data.path, spec)).audit)
        settings = search_settings(audit, experiment.max_accuracy_drop, experiment.max_calls)
        run_follow_up(StoredFollowUp(audit, SEARCH), settings.model_dump(mode="json"))
        search = audit.search()
        assert search
        document = {"audit": audit.to_dict(), "search": search_json(audit.results, search)}
        print(name, json.dumps(document, indent=1), flush=True)


if __name__ == "__main__":
    with plain_errors():
        main()
