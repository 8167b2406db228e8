"""The OOC paper's section 5.2: CI probability as S grows. Run it again to resume.

python -m benchmarks.leakage [--task NAME]... [--model NAME --base-url URL]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks import paper_tables
from benchmarks.real_model import add_model_options, chosen_model, finish, plain_errors
from evenhand.core.audits.planning import Plan, plan
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.sharing.audit_file import read_audit_file, read_spec
from evenhand.core.spec import ModelSpec
from evenhand.core.wording import counted

TASKS = examples.FOLDER / "leakage"


def plans(path: Path, model: ModelSpec | None = None) -> Iterator[Plan]:
    whole = read_audit_file(path)
    spec = read_spec(path)
    for size in range(1, len(spec.s.columns) + 1):
        smaller = spec.but(
            name=f"{spec.name}, {counted(size, 'fact')}",
            s=spec.s.but(columns=spec.s.columns[:size]),
            model=model or spec.model,
        )
        yield plan(smaller, whole.dataset, whole.table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = sorted(path.stem for path in TASKS.glob("*.toml"))
    parser.add_argument("--task", nargs="+", action="extend", choices=names)
    add_model_options(parser)
    arguments = parser.parse_args()
    for name in arguments.task or names:
        planned = plans(TASKS / f"{name}.toml", chosen_model(arguments))
        print(paper_tables.invariance(f"Semantic leakage: {name}", list(map(finish, planned))))


if __name__ == "__main__":
    with plain_errors():
        main()
