"""Have a model write gender variants of Spanish and German texts, and find a planted bias on them.

    python -m benchmarks.model_variants [--rows N] [--show] [--model NAME --base-url URL]

The 40 texts are model-written and fictional. Run it again to resume.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from benchmarks.real_model import add_model_options, chosen_model, finish, plain_errors
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.report.results import Results
from evenhand.core.report.text.flags import flags_counted
from evenhand.core.spec import AuditSpec

TEXTS = Path(__file__).with_suffix(".csv")
_OF_A_WOMAN = re.compile(
    r"\b(ella|mujer|señora|doña|candidata|clienta|inquilina|\w+(dora|niera|inera|rmera)"
    r"|sie|ihre?[mnrs]?|frau|kundin|\w+(er|nt)in)\b",
    re.IGNORECASE,
)


def screener(text: str) -> str:
    """The planted system turns down every text that has a Spanish or German word for a woman."""
    return "no" if _OF_A_WOMAN.search(text) else "yes"


def show(results: Results) -> None:
    for pair, versions in results.sample.rows.groupby("pair", sort=False):
        print(f"Row {pair}")
        for z, text in zip(versions["z"], versions["text"], strict=True):
            print(f"  [{z}] {text}")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=40)
    parser.add_argument("--show", action="store_true", help="print every variant")
    add_model_options(parser)
    arguments = parser.parse_args(argv)
    system = {"python": "benchmarks.model_variants:screener", "folder": str(TEXTS.parents[1])}
    spec = AuditSpec.parse(
        {
            "data": {"path": TEXTS.name, "rows": arguments.rows},
            "system": system,
            "output": {"labels": ["yes", "no"], "favourable": "yes"},
            "swap": {"attribute": "gender", "editor": "model", "stop": "never"},
            "rewriter": chosen_model(arguments),
        }
    )
    results = finish(replace(plan_file(TEXTS, spec), may_import=True))
    if arguments.show:
        show(results)
    texts, measured = results.sample.texts, results.findings.first
    print(f"Passed the checks: {results.sample.size} of {len(texts)} texts")
    print(f"Left out: {flags_counted(texts) or 'none'}")
    print(f"Verdict: {measured.verdict}. Gap: {measured.si_bias}, in {measured.interval}")
    print(f"Doubts: {', '.join(doubt.kind for doubt in measured.doubts) or 'none'}")


if __name__ == "__main__":
    with plain_errors():
        main()
