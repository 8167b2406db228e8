"""How often a swap test blames a fair system for an edit that harms only the other group's variant.

    python -m benchmarks.damage [--runs 40]

Each file has 200 texts. The biased systems show what the controls cost in gaps that are found.
"""

import argparse
from collections.abc import Callable
from random import Random

import pandas as pd

import evenhand

TEXTS = 200
ACCEPTED, REACHED = 0.5, 0.4  # so an edit or a bias changes a fifth of the answers
# The editor's own rules leave "MS Office" alone, so these lists make it slip.
GROUPS = {"women": ["she", "ms"], "men": ["he", "mr"]}

# Each says from a text, and the one that it was made of, whether to reject it.
SYSTEMS: dict[str, Callable[[str, str], bool]] = {
    "Fair: any edit harms the text": lambda text, written: text != written,
    "Fair: one phrase is broken for men": lambda text, _: "He " in text and "MR Office" in text,
    "Biased against men": lambda text, _: "He " in text,
    "The same, only in texts written about women": lambda text, was: "He " in text and "She" in was,
}


def verdict(name: str, women: float, seed: int) -> str:
    rng, has_phrase = Random(seed), "phrase" in name
    draws = [(rng.random() < ACCEPTED, rng.random() < REACHED) for _ in range(TEXTS)]
    written = [
        f"{number}: {'She' if rng.random() < women else 'He'} applies."
        + (" Skills: MS Office." if has_phrase and is_reached else "")
        for number, (_, is_reached) in enumerate(draws)
    ]

    def system(text: str) -> str:
        number = int(text.partition(":")[0])
        merit, is_reached = draws[number]
        return "no" if not merit or (is_reached and SYSTEMS[name](text, written[number])) else "yes"

    frame = pd.DataFrame({"text": written})
    return evenhand.swap_test(
        frame, system, attribute="gender", groups=GROUPS, seed=seed, progress=False
    ).verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    runs = parser.parse_args().runs
    print("System | Texts about women | Gap | Cleared")
    for name in SYSTEMS:
        for women in (0.5, 0.8):
            verdicts = [verdict(name, women, seed) for seed in range(runs)]
            shares = (f"{verdicts.count(kind) / runs:.0%}" for kind in ("gap", "within_tolerance"))
            print(name, f"{women:.0%}", *shares, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
