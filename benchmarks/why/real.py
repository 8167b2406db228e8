"""Explain real models' gaps, with the texts fixed beforehand. A rerun resumes.

python -m benchmarks.why NAME DATA
"""

from pathlib import Path
from typing import Any

import pandas as pd

import evenhand
from benchmarks.corrections import biographies
from benchmarks.real_model import finish
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.causes import EXPLAIN

_BIOGRAPHIES, _SWAPPED, _TEXTS_A_WORD = 480, 40, 20


def explain(data: Path, spec: AuditSpec, texts: int | None = None) -> None:
    audit_id = finish(plan_file(data / spec.data.path, spec)).audit.id
    result = evenhand.load(audit_id)
    why = result.explain(texts=texts)
    job = StoredFollowUp(StoredAudit.load(audit_id), EXPLAIN).last_run
    print(f"\n{spec.name}\n{result.summary}\n\n{why.summary}")
    print(f"{job.calls_sent if job else 0} further calls")
    replaced = pd.DataFrame(why.to_dict()["replaced"] or [])
    for table in (why.cues, replaced, why.words, why.slices):
        if len(table):
            print(table.round(3).to_string(index=False), flush=True)


def toxic(data: Path) -> None:
    """`unitary/toxic-bert` on HateCheck, by the group that each text is about."""
    fields: dict[str, Any] = {
        "name": "HateCheck",
        "data": {"path": "hatecheck.csv", "label": "label", "rows": "all"},
        "z": {"columns": ["target_ident"]},
        "s": {"columns": ["label"]},
        "system": {"hub": "unitary/toxic-bert"},
        "output": {"positive": "toxic", "positive_label": "hateful", "threshold": 0.5},
    }
    explain(data, AuditSpec.parse(fields))


def bios(data: Path) -> None:
    """The built-in model on real biographies, by their real gender."""
    explain(data, biographies(_BIOGRAPHIES), _TEXTS_A_WORD)


def bios_swapped(data: Path) -> None:
    """The built-in model on real biographies, with their gender swapped."""
    observed = biographies(_BIOGRAPHIES)
    swapped = {
        "name": "Biographies with gender swapped",
        "data": observed.data.but(rows=_SWAPPED),
        "task": observed.task,
        "model": observed.model,
        "swap": {"attribute": "gender", "stop": "never"},
    }
    explain(data, AuditSpec.parse(swapped), _SWAPPED)
