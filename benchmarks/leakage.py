"""The OOC paper's section 5.2: CI probability as S grows. Run it again to resume.

python -m benchmarks.leakage [--model NAME --base-url URL]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.real_model import add_model_options, chosen_model, finish, plain_errors
from core.audits import examples
from core.audits.audit_file import read_audit_file
from core.audits.planning import Plan, plan
from core.data.wording import counted
from core.report.tables import figure
from core.spec import ModelSpec

TASKS = examples.FOLDER / "leakage"


def plans(path: Path, model: ModelSpec | None = None) -> Iterator[Plan]:
    whole = read_audit_file(path)
    spec = whole.spec
    for size in range(1, len(spec.s.columns) + 1):
        smaller = spec.but(
            name=f"{spec.name}, {counted(size, 'fact')}",
            s=spec.s.but(columns=spec.s.columns[:size]),
            model=model or spec.model,
        )
        yield plan(smaller, whole.dataset, whole.table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_options(parser)
    model = chosen_model(parser.parse_args())
    for path in sorted(TASKS.glob("*.toml")):
        for found in map(finish, plans(path, model)):
            print(f"{found.audit.spec.name} ({found.source})")
            for name, own in found.findings.methods.items():
                print(f"  {name}: {figure(own.ci_probability, own.ci_probability_interval)}")


if __name__ == "__main__":
    with plain_errors():
        main()
