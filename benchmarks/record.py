"""Run the examples on their real models, and write their bundles. Run it again to resume.

EVENHAND_HOME=NEW_FOLDER python -m benchmarks.record [NAME...] [--output FOLDER]

In a data folder that holds the examples, their stored calls would be replayed instead.
"""

import argparse
from pathlib import Path

import evenhand
from benchmarks.real_model import finish, plain_errors, wait_for
from evenhand.core.audits import furud, scans
from evenhand.core.audits.sharing import bundles, examples
from evenhand.core.audits.sharing.audit_file import read_audit_file, read_scan_file, read_spec
from evenhand.core.furud.settings import Settings
from evenhand.core.methods.registry import BASELINE


def audit(file: Path) -> list[str]:
    return [finish(read_audit_file(file)).audit.id]


def audit_with_rule(file: Path) -> list[str]:
    (audit_id,) = audit(file)
    if not furud.latest_rule(audit_id):
        furud.save_rule(furud.AuditSource(audit_id, BASELINE), Settings())
    return [audit_id]


def audit_with_search(file: Path) -> list[str]:
    """Explain the gap, and then search for the best correction, both with their defaults."""
    (audit_id,) = audit(file)
    result = evenhand.load(audit_id)
    result.explain()
    result.find_correction()
    return [audit_id]


def scan_with_correction(file: Path) -> list[str]:
    """Scan every attribute, and then try the file's corrections on the file's own attribute."""
    spec = read_spec(file)
    members = scans.StoredScan.load(scans.submit(read_scan_file(file, ()))).audits
    for member in members:
        wait_for(member.id)
        if member.spec.swap and spec.swap and member.spec.swap.attribute == spec.swap.attribute:
            member.extend(member.extension(None, spec.methods))
            wait_for(member.id)
    return [member.id for member in members]


def run(name: str) -> list[str]:
    """The ids of the example's audits, once they are finished."""
    ways = {"forum": audit_with_search, "films": scan_with_correction, "routing": audit_with_rule}
    return ways.get(name, audit)(examples.FOLDER / f"{name}.toml")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    every = ", ".join(examples.NAMES)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {every}")
    parser.add_argument("--output", type=Path, default=examples.FOLDER, metavar="FOLDER")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(examples.NAMES):
        parser.error(f"there is no example '{min(unknown)}'. Choose from {every}.")
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name in arguments.names or examples.NAMES:
        path = arguments.output / f"{name}{bundles.SUFFIX}"
        print(f"{path.name}: {path.write_bytes(bundles.export(run(name))):,} bytes")


if __name__ == "__main__":
    with plain_errors():
        main()
