"""A data folder that is thrown away, so that benchmarks never touch real audits."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.support.audits import kill_workers


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        settings = {"EVENHAND_HOME": f"{folder}/home", "EVENHAND_DATABASE_URL": ""}
        with patch.dict(os.environ, settings):
            try:
                yield Path(folder)
            finally:
                kill_workers()
