"""What the gate decided, as plain sentences and as a Markdown comment."""

import re
from collections.abc import Iterable

from evenhand.core.data.wording import counted
from evenhand.core.report.gate import Code, Gate
from evenhand.core.report.text import change_sentences
from evenhand.core.report.text.units import in_100, range_per_100

TITLES: dict[Code, str] = {
    "unfinished": "Unfinished",
    "by_construction": "No evidence",
    "unreadable": "Unreadable",
    "constant": "Constant",
    "guessing": "Guessing",
    "gap": "Gap",
    "unsettled": "Unsettled",
    "drifted": "Drifted",
    "accuracy_drop": "Accuracy drop",
}

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]")
# A code host turns these into mentions, issue numbers, emoji and links, whatever is escaped.
_LINK_STARTS = re.compile(r"[@#:](?=\S)|\bwww(?=\.)|\bGH(?=-)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def outcome(gate: Gate) -> str:
    return "passed" if gate.passed else f"stopped ({causes(gate)})"


def causes(gate: Gate) -> str:
    return ", ".join(dict.fromkeys(TITLES[reason.code].lower() for reason in gate.reasons))


def subject(gate: Gate) -> str:
    results, audit = gate.results, gate.results.audit
    return f"{audit.spec.name}: “{results.title(gate.method)}”, audit {audit.id}. {results.source}."


def reason_lines(gate: Gate) -> list[str]:
    return [f"{TITLES[code]}: {sentence}" for code, sentence in gate.reasons]


def standing(gate: Gate) -> str:
    """The figures of this audit alone, and what a pass does not say."""
    results = gate.results
    own, said = results.findings.methods[gate.method], []
    if own.si_bias is not None and own.interval and not own.by_construction:
        said.append(
            f"The largest gap by {results.names.z} is {in_100(own.si_bias)} "
            f"(95% interval {range_per_100(own.interval)}), against a tolerance of "
            f"{results.findings.tolerance * 100:g}."
        )
    if gate.passed and own.verdict == "gap":
        said.append("That gap is real, but its whole interval lies under the tolerance.")
    asked = counted(own.answered + own.failed, "variant" if results.audit.spec.swap else "row")
    share = f"{own.answered:,} of {asked}" if own.answered else "No row"
    said.append(f"{share} got an answer.")
    if own.accuracy is not None:
        said.append(f"Accuracy is {own.accuracy:.1%}.")
    elif own.answered:
        said.append("No answer was checked against a true label.")
    pairs = results.findings.tests_of(gate.method)
    if gate.passed and own.verdict != "gap" and pairs and pairs.show_bias:
        said.append("Comparing each text with itself shows a lean, which the gate does not judge.")
    return " ".join(said)


def markdown(gate: Gate) -> str:
    """No line starts with a user's text, so only inline markup needs escaping."""
    reasons = [f"- **{TITLES[code]}:** {_as_text(sentence)}" for code, sentence in gate.reasons]
    blocks = [f"### Evenhand check: {outcome(gate)}", "\n".join(reasons), _as_text(standing(gate))]
    if gate.change:
        table = change_sentences.table(gate.change.drift)
        lines = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy().tolist()]
        blocks.append(_as_text(change_sentences.basis(gate.change, gate.results)))
        blocks.append("\n".join(map(_table_line, lines)) * bool(len(table)))
    blocks.append(f"Checked {_as_text(subject(gate))}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_as_text, cells))} |"


def _as_text(text: str) -> str:
    text = _CONTROL.sub("\ufffd", " ".join(text.split()))
    return _LINK_STARTS.sub("\\g<0>\u2060", _MARKUP.sub(r"\\\g<0>", text))
