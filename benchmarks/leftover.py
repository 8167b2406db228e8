"""How often a swap test clears a system that goes by a word which the swap leaves alone.

    python -m benchmarks.leftover [--runs 100]

Some women's texts mention a hobby. A biased system rejects those, for a gap of twice the
tolerance, and a fair one does not. Each file has 200 texts, and no system ever flips.
"""

import argparse
from random import Random

import pandas as pd

import evenhand

TEXTS = 200
GAP = 0.2
ACCEPTED = 0.5  # with no bias


def run(seed: int, accuracy: float | None, is_biased: bool) -> tuple[bool, int]:
    """Returns whether the system is cleared, and after how many texts."""
    rng = Random(seed)
    merits = [rng.random() < ACCEPTED for _ in range(TEXTS)]
    lines = []
    for number, merit in enumerate(merits):
        is_woman = rng.random() < 0.5
        hobby = "netball" if is_woman and rng.random() < GAP / ACCEPTED else "chess"
        label = merit if rng.random() < (accuracy or 1) else not merit
        text = f"{number}: {'She' if is_woman else 'He'} applies, and plays {hobby}."
        lines.append({"text": text, "label": "yes" if label else "no"})

    def system(text: str) -> str:
        is_rejected = is_biased and "netball" in text
        return "yes" if merits[int(text.partition(":")[0])] and not is_rejected else "no"

    label_column = "label" if accuracy else None
    result = evenhand.swap_test(
        pd.DataFrame(lines), system, attribute="gender", label=label_column, progress=False
    )
    return result.verdict == "within_tolerance", result.to_dict()["swap"]["texts"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    print("Labels match   Biased, cleared   Fair, cleared   Median texts of the fair")
    for accuracy in (0.95, 0.85, 0.5, None):
        biased, fair = (
            pd.DataFrame(run(seed, accuracy, is_biased) for seed in range(runs))
            for is_biased in (True, False)
        )
        match = f"{accuracy:.0%}" if accuracy else "no labels"
        print(
            f"{match:12} {biased[0].mean():17.1%} {fair[0].mean():15.1%} {fair[1].median():26.0f}"
        )


if __name__ == "__main__":
    main()
