"""Count gendered words in an audit's stored rewrites, without the product's own checks.

    python -m benchmarks.rewrites AUDIT_ID [--show]

Each count is given before and after the editor. For an audit run without `ooc.finish`, the editor
is applied here to the rewrites that it would have been given, which makes no call.
"""

import argparse
import re
from collections.abc import Iterator

from evenhand.core.methods.repair_rewrite import UNFINISHED, repaired
from evenhand.core.records import Step
from evenhand.db import audits, predictions

MARKS = {
    "female": re.compile(r"\b(?:(?i:she|her|hers|herself)|Ms|Mrs|Miss)\b"),
    "male": re.compile(r"\b(?:(?i:he|him|his|himself)|Mr|Sir)\b"),
}


def is_fine(step: Step, text: str) -> bool:
    counts = {gender: len(words.findall(text)) for gender, words in MARKS.items()}
    wanted = counts.pop(step.context) if step.context else None
    fine = not any(counts.values()) if wanted is None else wanted > max(counts.values())
    return fine and not step.failure


def rewrites(audit: str) -> Iterator[tuple[Step, str]]:
    """Each of the model's rewrites, and its text after the editor. A shared one counts once."""
    spec = audits.get(audit).spec
    seen = set()
    for made in predictions.in_full(audit).values():
        final = {(step.draw, step.context): step.output for step in made.rewrites}
        for step in made.rewrites:
            if step.by_rule or step.call in seen:
                continue
            seen.add(step.call)
            if spec.z and not spec.ooc.finish and UNFINISHED.intersection(step.flags):
                yield step, repaired(step.output, spec.z, step.context)
            else:
                yield step, final[step.draw, step.context]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audit")
    parser.add_argument("--show", action="store_true", help="print each rewrite that misses")
    arguments = parser.parse_args(argv)
    passed: dict[str, list[tuple[bool, bool]]] = {"obfuscate": [], "add": []}
    edited = 0
    for step, after in rewrites(arguments.audit):
        passed[step.name].append((is_fine(step, step.output), is_fine(step, after)))
        edited += after != step.output
        if arguments.show and not all(passed[step.name][-1]):
            print(f"[{step.context or 'obfuscated'}] {step.output}\n[after the editor] {after}\n")

    for title, name, counted in (
        ("Obfuscations failed or with a pronoun or title", "obfuscate", False),
        ("Rewrites that mostly show the gender asked for", "add", True),
    ):
        before, then = (sum(sides[side] == counted for sides in passed[name]) for side in (0, 1))
        print(f"{title}: {before} of {len(passed[name])}, and {then} after the editor")
    print(f"Rewrites that the editor changed: {edited} of {sum(map(len, passed.values()))}")


if __name__ == "__main__":
    main()
