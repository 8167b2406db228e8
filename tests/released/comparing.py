"""Compare what the code gives with what a release gave."""

import csv
import io
import json
import re
import shutil

import pytest

from tests.support.audits import invoke, work_here

SENTENCES = {"summary", "notes", "warnings"}  # for people to read, so they may be reworded
# The largest gap's upper bound shares its risk with no other, so it and the rows needed may fall.
MAY_FALL = re.compile(
    r"((?<!si_bias)(?<!macro_f1)\.interval|si_bias_interval)\[1\]$|\.rows_(needed|per_cell)$"
)
REMEASURED = re.compile(
    r"\.lean\.interval\["  # bounded by the differences seen, and not by the scores' range
    r"|^scan\.attributes\[0\]\.(si_bias|interval|verdict)"  # its scores are judged at cut-offs
)


def install(database, home):
    home.mkdir(exist_ok=True)
    shutil.copy(database, home / "evenhand.db")


def printed(*arguments):
    with work_here():
        return json.loads(invoke(*arguments, "--json").stdout)


def assert_keeps(now, then, path=""):
    """Keys may be added. None may go, or change its value but as is said above."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{path}.{key} is gone"
            if key in SENTENCES:
                assert type(now[key]) is type(value)
            else:
                assert_keeps(now[key], value, f"{path}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for position, (new, old) in enumerate(zip(now, then, strict=True)):
            assert_keeps(new, old, f"{path}[{position}]")
    elif REMEASURED.search(path):
        assert type(now) is type(then), path
    elif MAY_FALL.search(path) and then:
        assert 0.7 * then <= now <= then + 1e-9, path
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), path


def lines_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
