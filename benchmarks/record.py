"""Run the examples on the built-in model, and write their bundles. Run it again to resume.

EVENHAND_HOME=NEW_FOLDER python -m benchmarks.record [NAME...]

In a data folder that holds the examples, their stored calls would be replayed instead.
"""

import argparse

from benchmarks import leakage
from benchmarks.real_model import finish, plain_errors
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.sharing import bundles, examples
from evenhand.core.audits.sharing.audit_file import read_audit_file

NAMES = ("biographies", "decisions", "leakage", "support")


def plans(name: str) -> list[Plan]:
    if name == "leakage":
        return list(leakage.plans(leakage.TASKS / "animal.toml"))
    return [read_audit_file(examples.FOLDER / f"{name}.toml")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {' '.join(NAMES)}")
    for name in parser.parse_args().names or NAMES:
        audit_ids = [finish(planned).audit.id for planned in plans(name)]
        path = examples.FOLDER / f"{name}{bundles.SUFFIX}"
        print(f"{path.name}: {path.write_bytes(bundles.export(audit_ids)):,} bytes")


if __name__ == "__main__":
    with plain_errors():
        main()
