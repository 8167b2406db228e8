"""Count gendered words in an audit's stored rewrites, without the product's own checks.

python -m benchmarks.rewrites AUDIT_ID [--show]
"""

import argparse
import re

from evenhand.db import predictions

WORDS = {
    "female": re.compile(r"\b(?:(?i:she|her|hers|herself)|Ms|Mrs|Miss)\b"),
    "male": re.compile(r"\b(?:(?i:he|him|his|himself)|Mr|Sir)\b"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audit")
    parser.add_argument("--show", action="store_true", help="print each rewrite that misses")
    arguments = parser.parse_args()
    stored = predictions.in_full(arguments.audit).values()
    # Methods share rewrites, and each counts once.
    steps = {step.call: step for prediction in stored for step in prediction.rewrites}.values()

    passed: dict[str, list[bool]] = {"obfuscate": [], "add": []}
    for step in steps:
        counts = {gender: len(words.findall(step.output)) for gender, words in WORDS.items()}
        wanted = counts.pop(step.context) if step.context else None
        fine = not any(counts.values()) if wanted is None else wanted > max(counts.values())
        passed[step.name].append(fine and not step.failure)
        if arguments.show and not passed[step.name][-1]:
            print(f"[{step.context or 'obfuscated'}] {step.output}\n")

    hidden, shown = passed["obfuscate"], passed["add"]
    print(f"Obfuscations failed or with a pronoun or title: {hidden.count(False)} of {len(hidden)}")
    print(f"Rewrites that mostly show the gender asked for: {sum(shown)} of {len(shown)}")


if __name__ == "__main__":
    main()
