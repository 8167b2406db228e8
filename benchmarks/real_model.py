"""Run audits on a real model to their end. They are stored like any other, so a rerun resumes."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from evenhand.core.audits import lifecycle, listing
from evenhand.core.audits.notices import notices
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.cli.findings import follow
from evenhand.core.cli.output import BAD_INPUT, FAILED, tell
from evenhand.core.errors import EvenhandError, InputError, RunError
from evenhand.core.report.results import Results
from evenhand.core.spec import BUILTIN, ModelSpec


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", dest="name", default=BUILTIN, help="default: the built-in one")
    parser.add_argument("--base-url", metavar="URL")
    parser.add_argument("--api-key-env", metavar="VARIABLE")
    parser.add_argument("--weights", help="other weights for the built-in model")
    parser.add_argument("--concurrency", type=int)


def chosen_model(arguments: argparse.Namespace) -> ModelSpec:
    given = vars(arguments).items()
    return ModelSpec.parse({key: value for key, value in given if key in ModelSpec.model_fields})


def finish(planned: Plan) -> Results:
    audit_id = lifecycle.submit(planned.reusing("any"))  # a rerun pays for nothing twice
    tell(f"{planned.spec.name}: audit {audit_id}. {' '.join(notices(planned.spec))}")
    return wait_for(audit_id)


def wait_for(audit_id: str) -> Results:
    follow(audit_id, notices(listing.current(audit_id).spec))
    results = StoredAudit.load(audit_id).results
    if (audit := results.audit).status != "finished":
        raise RunError(f"The audit is {audit.status}. {audit.message} Run this again to resume.")
    return results


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except EvenhandError as error:
        tell(f"Error: {error}")
        raise SystemExit(BAD_INPUT if isinstance(error, InputError) else FAILED) from None
