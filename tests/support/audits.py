"""Make audits: quickly in this process, or through the real command and worker."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import tomli_w
from click.testing import CliRunner

from evenhand.core.audits import lifecycle
from evenhand.core.audits.follow_ups import open_run
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.cli.main import main
from evenhand.core.engine import worker_socket
from evenhand.core.engine.endpoints import Endpoints
from evenhand.core.engine.stored import chunks
from evenhand.db import audits, calls
from tests.support.models import biographies, write_csv

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests" / "released" / "first"


def audit_file(folder, url, rows=40, **changes):
    """`rows` is a number of biographies or the rows themselves. A dict adds to its section."""
    write_csv(folder / "bios.csv", biographies(rows) if isinstance(rows, int) else rows)
    fields = {
        "name": "Nurse or surgeon",
        "methods": ["standard", "ooc"],
        "data": {"path": "bios.csv", "label": "label", "rows": "all"},
        "task": {"instruction": "Nurse or surgeon?"},
        "z": {"columns": ["gender"]},
        "s": {"columns": ["label"], "description": "from the biography of a {s}"},
        "model": {"name": "test-model", "base_url": url},
    }
    for key, value in changes.items():
        fields[key] = fields.get(key, {}) | value if isinstance(value, dict) else value
    path = folder / "audit.toml"
    path.write_text(tomli_w.dumps(_without_none(fields)), encoding="utf-8")
    return path


def run_here(path, reuse="pinned"):
    """Run an audit file to its end. Returns the audit's id."""
    planned = replace(read_audit_file(path), reuse=reuse)
    with work_here(), ThreadPoolExecutor() as thread:  # a browser test's own has an event loop
        return thread.submit(lifecycle.submit, planned, again=True).result()


@contextmanager
def work_here():
    """Within this, what is submitted runs at once, without the seconds that a worker takes."""

    keys = {}

    async def work(audit_id):
        run = open_run(audits.get(audit_id), Endpoints(on_probed=calls.set_dialect), keys)
        try:
            for positions in chunks(run.audit):
                await run.work(positions)
        finally:
            await run.close()

    def tell(note, every=True):
        keys.update(note.get("keys", {}))
        if note.get("enqueue"):
            asyncio.run(work(note["audit"]))
        return [{"trouble": None}]

    with patch.object(worker_socket, "ensure_one"), patch.object(worker_socket, "tell", tell):
        yield


def invoke(*arguments, exit_code=0):
    """Run a command in this process."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def start(*arguments, launch=("-m", "evenhand"), cwd=ROOT, **options):
    command = [sys.executable, *launch, *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=cwd, text=True, **streams | options)


def evenhand(*arguments, exit_code=0):
    """Run the real command with --json, and return its document."""
    process = start(*arguments, "--json")
    output, errors = process.communicate(timeout=400)
    assert process.returncode == exit_code, errors
    assert "Traceback" not in errors
    return json.loads(output)


def kill_workers():
    for answer in worker_socket.tell({}):
        os.kill(answer["pid"], signal.SIGKILL)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)


def _without_none(fields):
    return {
        key: _without_none(value) if isinstance(value, dict) else value
        for key, value in fields.items()
        if value is not None
    }
