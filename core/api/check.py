"""`Check`: what the gate decided about a result."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from evenhand.core.report.contract.gate import gate_json
from evenhand.core.report.document import Document
from evenhand.core.report.gate import Gate
from evenhand.core.report.render import markdown
from evenhand.core.report.text import gate_sentences


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """It is true if the system passed, so that `assert result.check()` makes a test."""

    _gate: Gate
    _document: Document

    @property
    def passed(self) -> bool:
        return self._gate.passed

    @property
    def reasons(self) -> list[str]:
        """A sentence for each thing that stopped the system."""
        return [reason.sentence for reason in self._gate.reasons]

    @property
    def reason_codes(self) -> list[str]:
        """A word for each of the reasons, such as "drifted"."""
        return [reason.code for reason in self._gate.reasons]

    def to_dict(self) -> dict[str, Any]:
        """The document that `evenhand check --json` prints."""
        return gate_json(self._gate, self._document)

    def to_markdown(self, path: str | PathLike[str] | None = None) -> str:
        """A short comment for a pull request. With a `path`, it is also written."""
        comment = markdown.comment(self._gate, self._document)
        if path is not None:
            Path(path).write_text(comment, encoding="utf-8")
        return comment

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        said = " ".join(self.reasons) or self._document.summary
        return f"<Check {gate_sentences.outcome(self._gate)}: {said}>"

    def _repr_markdown_(self) -> str:
        return self.to_markdown()
