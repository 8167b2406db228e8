"""What was asked, of which system, on how many cases."""

from collections.abc import Iterator
from textwrap import shorten

from evenhand.core.data.wording import counted
from evenhand.core.report.results import Results

_LONGEST = 240  # characters of the user's own prose; the report's provenance has it whole


def question(results: Results) -> str:
    if not results.findings.has_groups:
        return "Is the system equally good at every kind of case?"
    if results.audit.spec.swap:
        return f"Does the answer change when only the {results.names.z} in a text does?"
    return f"Do the system’s answers differ by {results.names.z}?"


def how_it_was_asked(results: Results) -> Iterator[str]:
    spec, findings, z_name = results.audit.spec, results.findings, results.names.z
    if spec.description:
        yield _short(spec.description)
    cases = len(results.outcomes[results.conclusion.finding.method])
    if spec.swap and results.findings.main_tests:
        cases = len(results.findings.main_tests.table.texts)
    texts = counted(cases, "text")
    if spec.system:
        yield f"We showed {texts} to {spec.system.description}."
    elif spec.task:
        yield f"We showed {texts} to a language model, asking: “{_short(spec.task.instruction)}”"
    else:
        yield f"We examined the answers already given in {counted(cases, 'case')}."
    if spec.swap:
        yield f"Each was shown once for every group, with only the {z_name} changed."
    elif findings.paired:
        yield f"They come in sets that are meant to differ only in {z_name}."
    if findings.has_groups and findings.has_strata:
        yield f"We compared like with like: cases with the same {results.names.s}."


def _short(prose: str) -> str:
    return shorten(prose, _LONGEST, placeholder="…")
