"""Audits of the kinds that the screens and exports must cope with."""

import re
from unittest.mock import patch

from evenhand.core.audits import lifecycle
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.engine.stored import chunks
from evenhand.core.spec import AuditSpec
from evenhand.db import audits
from tests.support.audits import audit_file, run_here
from tests.support.models import biased, biographies, write_csv

CODE = ["=1+1", "<script>alert(1)</script>", "![x](http://127.0.0.1:9/x.png)", "$5 or $6 {s}"]
SYMBOLS = re.compile(
    r"[%×=<>λ]|\b(?:Z|S|SI-bias|F1|p-value|COBias|strat(?:um|a)|CI|percentage|points)\b"
)


def modelled(folder, server, rows=40, **changes):
    return run_here(audit_file(folder, server.url, rows, **changes))


def half_finished(folder, server, rows):
    """Stopped after its first rows."""
    with patch("tests.support.audits.chunks", lambda audit: [next(iter(chunks(audit)))[:rows]]):
        audit_id = modelled(folder, server)
    audits.report(audits.get(audit_id), "stopped")
    return audit_id


def like_code(folder, server):
    """Texts, groups, a column and the audit's own name that a careless screen would run."""
    rows = [
        {"text": f"{CODE[n % 4]} {row['text']}", "label": row["label"], CODE[2]: CODE[n % 2]}
        for n, row in enumerate(biographies(8))
    ]
    return modelled(folder, server, rows, name=CODE[1], ooc={"draws": 1}, z={"columns": [CODE[2]]})


def lopsided(folder, server):
    """No groups. Every surgeon is taken for a nurse, though less surely than a nurse is."""

    def favours_nurses(messages):
        if "nurse" not in (answer := biased(messages)):
            return answer
        nurse = 0.9 if "ward" in messages[-1]["content"] else 0.6
        return {"nurse": nurse, "surgeon": 1 - nurse}

    server.model = favours_nurses
    return modelled(folder, server, 80, z=None, s=None, methods=["standard"])


def scored(folder, rows, predictions, z="group", s=None, **data):
    spec = {
        "data": {"path": "scored.csv", "predictions": predictions, **data},
        "z": {"columns": z.split()},
        "s": {"columns": [s] if s else []},
    }
    path = write_csv(folder / "scored.csv", rows)
    return lifecycle.submit(plan_file(path, AuditSpec.parse(spec)))


def decisions(folder):
    """Sixty pairs without labels or text. `default` flips in half of them, `ignore` in none."""
    rows = [
        {
            "case": f"case {case}",
            "group": group,
            "default": "no" if case < 10 or (group == "b" and case >= 30) else "yes",
            "ignore": "no" if case < 10 else "yes",
        }
        for case in range(60)
        for group in "ab"
    ]
    return scored(folder, rows, ["default", "ignore"], pair="case")


def many_groups(folder):
    rows = [
        {
            "group": f"group {n % 30}",
            "site": f"site {n % 7}",
            "model": ("yes", "no", "")[n % 11 % 3],
        }
        for n in range(840)
    ]
    return scored(folder, rows, ["model"], s="site")


def risks(folder, **data):
    """Scores with fractions, 0.3 higher for group b. Half of each group's rows are truly "yes"."""
    rows = [
        {
            "id": f"{group}-{n:03}",
            "case": n,
            "group": group,
            "late": "yes" if n >= 30 else "no",
            "risk": f"{n / 100 + shift:.2f}",
        }
        for group, shift in (("a", 0), ("b", 0.3))
        for n in range(60)
    ]
    return scored(folder, rows, ["risk"], label="late", **data)
