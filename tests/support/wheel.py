"""Build the wheel and unpack it, as pip would."""

import subprocess
import sys
import zipfile

from tests.support.audits import ROOT

# Run in the unpacked folder, which then comes before the checkout on Python's path.
LAUNCH = ("-c", "import evenhand.core.cli.main as m; assert 'site' in m.__file__; m.main()")


def install_in(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"
