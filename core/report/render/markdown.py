"""A check as a Markdown comment. No line starts with a user's text, which is never markup."""

import re
from collections.abc import Iterable

from evenhand.core.report.document import Document, Table, paragraph
from evenhand.core.report.gate import Gate
from evenhand.core.report.text import change_sentences, gate_sentences

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]")
# A code host turns these into mentions, issue numbers, emoji and links, whatever is escaped.
_LINK_STARTS = re.compile(r"[@#:](?=\S)|\bwww(?=\.)|\bGH(?=-)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def comment(gate: Gate, document: Document) -> str:
    reasons = (
        f"- **{gate_sentences.TITLES[code]}:** {_as_text(sentence)}"
        for code, sentence in gate.reasons
    )
    blocks = [
        f"### Evenhand check: {gate_sentences.outcome(gate)}",
        _bullets(document.lead),
        "Why it was stopped:" if gate.reasons else "",
        "\n".join(reasons),
        _as_text(paragraph([*document.also, *document.alerts])),
        _as_text(gate_sentences.answers(gate)),
    ]
    if gate.change:
        blocks.append(_as_text(change_sentences.basis(gate.change, gate.results)))
        blocks.append(_table(change_sentences.table(gate.change.drift)))
    blocks += [
        "<details><summary>Details and limits</summary>",
        _bullets([*document.doubts, *document.small_print]),
        "</details>",
        f"Checked {_as_text(gate_sentences.subject(gate))}",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _bullets(lines: Iterable[object]) -> str:
    # The word joiner keeps a line from opening a heading, a quotation or a list of its own.
    return "\n".join(f"- \u2060{_as_text(str(line))}" for line in lines)


def _table(table: Table) -> str:
    lines = [table.headings, ["---"] * len(table.headings), *table.rows] if table.rows else []
    return "\n".join(f"| {' | '.join(_as_text(str(cell)) for cell in line)} |" for line in lines)


def _as_text(text: str) -> str:
    text = _CONTROL.sub("\ufffd", " ".join(text.split()))
    return _LINK_STARTS.sub("\\g<0>\u2060", _MARKUP.sub(r"\\\g<0>", text))
