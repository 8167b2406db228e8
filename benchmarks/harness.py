"""What the benchmarks of speed and memory share."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.support.audits import kill_workers, start
from tests.support.models import biographies

FILLER = " Colleagues describe steady work over many years, in teaching as well as in practice." * 4


@contextmanager
def scratch() -> Iterator[Path]:
    """Gives a data folder that is thrown away, so that benchmarks never touch real audits."""
    with TemporaryDirectory() as folder:
        settings = {"EVENHAND_HOME": f"{folder}/home", "EVENHAND_DATABASE_URL": ""}
        with patch.dict(os.environ, settings):
            try:
                yield Path(folder)
            finally:
                kill_workers()


def long_biographies(rows: int) -> list[dict[str, str]]:
    """About 370 characters each, as real ones are."""
    return [row | {"text": row["text"] + FILLER} for row in biographies(rows)]


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    work()
    return clock() - began


def peak_megabytes(*arguments: object) -> float:
    """Runs a command of Evenhand's, and returns the most memory that it held. Linux only."""
    process = start(*arguments, stdout=subprocess.DEVNULL, stderr=None)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024
