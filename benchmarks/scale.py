"""How time and memory grow with the rows, through the real command and worker. Linux only.

python -m benchmarks.scale
"""

import re
import time
from pathlib import Path

from benchmarks.harness import long_biographies, peak_megabytes, scratch
from evenhand.core.engine import worker_socket
from tests.support.audits import audit_file, evenhand
from tests.support.models import write_csv
from tests.support.server import FakeServer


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
        megabytes = peak_megabytes("score", path, *flags)
        return time.perf_counter() - began, megabytes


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
