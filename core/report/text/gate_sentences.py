"""What the gate decided, as plain sentences."""

from evenhand.core.report.gate import Code, Gate
from evenhand.core.wording import counted

TITLES: dict[Code, str] = {
    "unfinished": "Unfinished",
    "by_construction": "No evidence",
    "unreadable": "Unreadable",
    "constant": "Constant",
    "guessing": "Guessing",
    "gap": "Gap",
    "ratio": "Ratio",
    "doubtful_swap": "Doubtful swap",
    "unsettled": "Unsettled",
    "drifted": "Drifted",
    "accuracy_drop": "Accuracy drop",
}


def outcome(gate: Gate) -> str:
    return "passed" if gate.passed else f"stopped ({causes(gate)})"


def causes(gate: Gate) -> str:
    return ", ".join(dict.fromkeys(TITLES[reason.code].lower() for reason in gate.reasons))


def subject(gate: Gate) -> str:
    results, audit = gate.results, gate.results.audit
    return f"{audit.spec.name}: “{results.title(gate.method)}”, audit {audit.id}. {results.source}."


def reason_lines(gate: Gate) -> list[str]:
    return [f"{TITLES[code]}: {sentence}" for code, sentence in gate.reasons]


def answers(gate: Gate) -> str:
    """Say whether the system does its job, and what the gate lets through."""
    results = gate.results
    measured, said = results.findings.methods[gate.method], []
    if gate.passed and measured.verdict == "gap":
        said.append("That gap is real, but its whole interval lies under the tolerance.")
    asked = counted(measured.answered + measured.failed, results.design.case)
    share = f"{measured.answered:,} of {asked}" if measured.answered else "No row"
    said.append(f"{share} got an answer.")
    if measured.accuracy is not None:
        said.append(f"Accuracy is {measured.accuracy:.1%}.")
    tests = results.findings.tests_of(gate.method)
    if gate.passed and measured.verdict != "gap" and tests and tests.show_bias:
        said.append("Comparing each text with itself shows a bias, which the gate does not judge.")
    return " ".join(said)
