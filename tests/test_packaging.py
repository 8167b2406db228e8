import json
import subprocess
import sys

import pytest

from tests.support import wheel
from tests.support.audits import ROOT

pytestmark = pytest.mark.slow


def test_the_wheel_runs_outside_the_checkout_under_one_name(tmp_path):
    site = wheel.install_in(tmp_path)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["evenhand"]
    app = site / "evenhand"
    folders = ("core", "db", "pages", "examples", ".streamlit")
    shipped = (
        path for folder in folders for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"
    )
    assert [
        path for path in (ROOT / "app.py", *shipped) if not (app / path.relative_to(ROOT)).exists()
    ] == []

    (site / "answers.csv").write_text("said,group\nyes,a\nno,b\n")
    flags = ["answers.csv", "--prediction=said", "--z=group", "--json"]
    command = [sys.executable, *wheel.LAUNCH, "score", *flags]
    output = subprocess.run(command, cwd=site, check=True, capture_output=True).stdout
    assert json.loads(output)["methods"]["said"]["si_bias"] == 1
