"""How time and memory grow with the rows, through the real command and worker. Linux only.

python -m benchmarks.scale
"""

import os
import re
import subprocess
import time
from pathlib import Path

from benchmarks.scratch import scratch
from evenhand.core.engine import worker_socket
from tests.support.audits import audit_file, evenhand, start
from tests.support.models import biographies, write_csv
from tests.support.server import FakeServer

FILLER = " Colleagues describe steady work over many years, in teaching as well as in practice." * 4


def long_biographies(rows: int) -> list[dict[str, str]]:
    """About 370 characters each, as real ones are."""
    return [row | {"text": row["text"] + FILLER} for row in biographies(rows)]


def score(rows: int) -> tuple[float, float]:
    """Seconds, start-up included, and peak megabytes."""
    with scratch() as folder:
        table = [
            row | {"said": row["label"] if number % 7 else "nurse"}
            for number, row in enumerate(long_biographies(rows))
        ]
        path = write_csv(folder / "scored.csv", table)
        flags = ["--prediction=said", "--z=gender", "--s=label", "--label=label", "--json"]
        began = time.perf_counter()
        process = start("score", path, *flags, stdout=subprocess.DEVNULL, stderr=None)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return time.perf_counter() - began, usage.ru_maxrss / 1024


def worker_megabytes(rows: int) -> float:
    server = FakeServer()
    with scratch() as folder:
        model = {"concurrency": 32}
        evenhand(
            "run",
            audit_file(
                folder, server.url, long_biographies(rows), methods=["standard"], model=model
            ),
        )
        status = Path(f"/proc/{worker_socket.tell({})[0]['pid']}/status").read_text()
    server.close()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def main() -> None:
    (small, _), (large, memory) = score(10_000), score(100_000)
    print(f"score, 100,000 rows: {large:.1f} s (target about 5), {memory:.0f} MB (limit 1,024)")
    print(f"  {large / small:.1f}× the {small:.1f} s of 10,000 rows (limit 12×)")
    small, large = worker_megabytes(1_000), worker_megabytes(10_000)
    print(f"Worker, 10,000 rows: {large:.0f} MB")
    print(f"  {large / small:.2f}× the {small:.0f} MB of 1,000 rows (limit 1.5×)")


if __name__ == "__main__":
    main()
