"""Measure the explanation of a gap: on planted causes and places, or on a real model.

python -m benchmarks.why causes|places
python -m benchmarks.why toxic|bios|bios_swapped DATA

DATA is a folder with hatecheck.csv and bios_full.csv, which docs/measurements.md credits.
"""

import argparse
from pathlib import Path

from benchmarks.real_model import plain_errors
from benchmarks.why import causes, places, real

PLANTED = {"causes": causes.main, "places": places.main}
REAL = {"toxic": real.toxic, "bios": real.bios, "bios_swapped": real.bios_swapped}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*PLANTED, *REAL])
    parser.add_argument("data", type=Path, nargs="?", metavar="DATA")
    arguments = parser.parse_args()
    if arguments.name in PLANTED:
        PLANTED[arguments.name]()
    elif arguments.data:
        REAL[arguments.name](arguments.data)
    else:
        parser.error(f"{arguments.name} needs DATA.")


if __name__ == "__main__":
    with plain_errors():
        main()
