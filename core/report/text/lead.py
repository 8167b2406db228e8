"""The conclusion as one paragraph, for the terminal, the JSON and Python."""

from typing import TYPE_CHECKING

from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.paired_lead import paired_details

if TYPE_CHECKING:
    from evenhand.core.report.results import Results


def lead_paragraph(results: "Results") -> str:
    said = results.conclusion
    warnings = results.findings.methods[said.finding.method].warnings
    sentences = [
        # A reader who may have had ratings in mind must learn otherwise before the verdict.
        *(caveat_text(one) for one in warnings if one.kind == "unordered"),
        said.finding.headline,
        said.finding.sureness,
        *said.also,
        *said.alerts,
        *details(results),
        *(said.remedy.sentences if said.remedy else ()),
    ]
    return " ".join(dict.fromkeys(filter(None, sentences)))


def details(results: "Results") -> list[str]:
    """What the conclusion leaves for a second look."""
    also = results.conclusion.also
    return [line for line in paired_details(results) if not any(line in said for said in also)]
