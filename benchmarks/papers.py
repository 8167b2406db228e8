"""Run the two papers' tasks on any model, and print their tables. Run it again to resume.

python -m benchmarks.papers DATA [--task NAME]... [--model NAME --base-url URL]

DATA is a folder with the files that docs/measurements.md lists. A task without its file is skipped.
"""

import argparse
from pathlib import Path

from benchmarks import paper_tables
from benchmarks.real_model import add_model_options, chosen_model, finish, plain_errors
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.errors import InputError
from evenhand.core.report.text.costs import dollars, duration
from evenhand.core.spec import AuditSpec


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--task", nargs="+", action="extend", choices=list(examples.tasks()))
    parser.add_argument("--method", nargs="+", action="extend", help="in place of the OOC paper's")
    parser.add_argument("--draws", type=int, help="for OOC, in place of the paper's")
    parser.add_argument("--redo", type=int, help="further tries at a flagged rewrite")
    parser.add_argument("--s-source", choices=("predicted", "observed", "withheld"))
    parser.add_argument("--rows", type=int, help="default: 200 for OOC, 600 for FuRud")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for FuRud's probabilities")
    parser.add_argument("--dry-run", action="store_true", help="say what it would take")
    add_model_options(parser)
    return parser.parse_args(argv)


def planned(spec: AuditSpec, arguments: argparse.Namespace) -> Plan:
    def given(**values: object) -> dict[str, object]:
        return {key: value for key, value in values.items() if value is not None}

    spec = spec.but(model=chosen_model(arguments), data=spec.data.but(**given(rows=arguments.rows)))
    if spec.z or spec.swap:
        spec = spec.but(  # the paper's rewrites are the model's alone, so none is finished by rule
            **given(methods=arguments.method),
            ooc=spec.ooc.but(finish=False, **given(draws=arguments.draws, redo=arguments.redo)),
            s=spec.s.but(**given(source=arguments.s_source)),
        )
    return plan_file(arguments.data / spec.data.path, spec)


def main(argv: list[str] | None = None) -> None:
    arguments, presets = parse(argv), examples.tasks()
    wanted = {name: presets[name] for name in arguments.task or presets}
    # All are planned first, so that a bad file stops the command before anything is spent.
    plans = {
        name: planned(spec, arguments)
        for name, spec in wanted.items()
        if arguments.task or (arguments.data / spec.data.path).exists()
    }
    if not plans:
        raise InputError(f"{arguments.data} holds none of the files in docs/measurements.md.")
    if arguments.dry_run:
        for name, expected in zip(plans, map(estimate, plans.values()), strict=True):
            cost = dollars(expected.cost)
            print(f"{name}: {expected.calls:,} calls, {duration(expected.seconds)}, cost {cost}")
        return
    audits = {name: finish(plan) for name, plan in plans.items()}
    print(paper_tables.report(audits, arguments.keep))
    if left := [name for name in presets if name not in plans]:
        print(f"Not run: {', '.join(left)}.")


if __name__ == "__main__":
    with plain_errors():
        main()
