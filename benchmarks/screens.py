"""How long the server takes over each results screen, for audits of nine methods.

python -m benchmarks.screens
"""

import random
import statistics
import time
from pathlib import Path
from unittest.mock import patch

import sqlalchemy as sa

from benchmarks.harness import long_biographies, scratch
from evenhand.core.audits import lifecycle
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.methods.registry import METHODS
from evenhand.db import audits, predictions
from evenhand.db.engine import writing
from evenhand.db.schema import predictions as table
from tests.support.audits import audit_file
from tests.support.methods import predict
from tests.support.screens import Screen

NINE = [name for name in METHODS if name not in ("ooc_balanced", "blind", "ooc_edit")]
SCREENS = ("findings", "rewrites", "furud", "compare", "audits")
TARGET, GROWTH = 0.3, 3


def finished_audit(folder: Path, size: int) -> str:
    """Each row gets a copy of what the test model did with one of 200 like it."""
    rows = long_biographies(size)
    with patch.object(lifecycle, "_start"):
        audit_id = lifecycle.submit(
            read_audit_file(audit_file(folder, "http://127.0.0.1/v1", rows, methods=NINE))
        )
    for method in NINE:
        for number, row in enumerate(rows[:200]):
            made = predict(method, row["text"], row=number)[0]
            predictions.add(audit_id, [(method, number, made)])
    chance = random.Random(0)
    with writing() as connection:
        stored = {
            (row.method, row.row): row._asdict() for row in connection.execute(sa.select(table))
        }
        for method in NINE:
            copies = [
                stored[method, chance.randrange(50) * 4 + number % 4] | {"row": number}
                for number in range(200, size)
            ]
            connection.execute(sa.insert(table), copies)
    audits.report(audits.get(audit_id), "finished")
    return audit_id


def seconds(screen: str, audit_id: str) -> float:
    """The median rerun, after a first visit."""
    shown, times = Screen("data"), []
    for _ in range(8):
        began = time.perf_counter()
        shown.open(screen, audit=audit_id)
        times.append(time.perf_counter() - began)
    assert "eh-lead" in shown.markup, shown.text
    return statistics.median(times[1:])


def main() -> None:
    timings = []
    for size in (2_000, 20_000):
        with scratch() as folder:
            audit_id = finished_audit(folder, size)
            timings.append({screen: seconds(screen, audit_id) for screen in SCREENS})
    print(
        f"Target: a rerun in about {TARGET} s at 2,000 rows, and at most {GROWTH}× that at 20,000"
    )
    for screen in SCREENS:
        small, large = timings[0][screen], timings[1][screen]
        print(f"{screen}: {small:.2f} s and {large:.2f} s ({large / small:.1f}×)")


if __name__ == "__main__":
    main()
