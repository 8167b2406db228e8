"""The conclusion as one paragraph, for the terminal, the JSON and Python."""

from typing import TYPE_CHECKING

from evenhand.core.report.text.paired_lead import paired_details
from evenhand.core.report.text.scope import scope_sentences

if TYPE_CHECKING:
    from evenhand.core.report.results import Results


def lead_paragraph(results: "Results") -> str:
    said = results.conclusion
    sentences = [
        said.finding.headline,
        said.finding.sureness,
        *said.also,
        *said.alerts,
        *details(results),
        *(said.remedy.sentences if said.remedy else ()),
    ]
    return " ".join(filter(None, sentences))


def details(results: "Results") -> list[str]:
    """What the conclusion leaves for a second look."""
    found = [*paired_details(results), *scope_sentences(results.audit, results.findings)]
    return [line for line in found if not any(line in said for said in results.conclusion.also)]
