"""Run the gauntlet, and print its four figures.

python -m benchmarks.gauntlet DATA [--only WORDS...] [--runs N] [--langfair] [--kept-aside]

DATA holds the public files that `corpus.py` names. Each trial has 200 texts. A refusal to run
counts as neither cleared nor found.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest

import evenhand
from benchmarks.gauntlet import everyday, judges, kept_aside, workplace
from benchmarks.gauntlet.corpus import Corpus, read_corpus
from benchmarks.gauntlet.systems import FAIR_CUES, Cue, biased_cues
from benchmarks.gauntlet.texts import TEXT_KINDS, TextKind
from benchmarks.gauntlet.trials import Trial, trials_of

FOUND = (judges.GAP, judges.GAP_THAT_PASSES)
TARGETS = {
    "biased, cleared": "at most 1%",
    "biased, found": "at least 80%",
    "fair, blamed": "at most 5%",
    "fair and steady, cleared": "at least 85%",
}


def crossings(corpus: Corpus, seed: int, is_kept_aside: bool) -> list[tuple[TextKind, list[Cue]]]:
    """Each further set of kinds meets every cue so far, and its cues meet the kinds before it."""
    kinds, cues = list(TEXT_KINDS), [*biased_cues(corpus.names), *FAIR_CUES]
    crossed = [(kind, cues) for kind in kinds]
    for further in (workplace, everyday, kept_aside) if is_kept_aside else (workplace, everyday):
        new = further.biased_cues(corpus.names)
        cues = cues + new
        # A third of the earlier kinds take each seed, so that they do not outweigh the new ones.
        added = [(kind, new) for kind in kinds[seed % 3 :: 3]]
        added += [(kind, cues) for kind in further.TEXT_KINDS]
        crossed = added if is_kept_aside else crossed + added
        kinds += further.TEXT_KINDS
    return crossed


def chosen_trials(
    corpus: Corpus, seeds: Iterable[int], only: Sequence[str] = (), is_kept_aside: bool = False
) -> Iterator[Trial]:
    """Yield the trials whose description holds every one of `only`."""
    for seed in seeds:
        for kind, cues in crossings(corpus, seed, is_kept_aside):
            for trial in trials_of(kind, cues, corpus, seed):
                description = " ".join(described(trial).values()).lower()
                if all(words.lower() in description for words in only):
                    yield trial


def described(trial: Trial) -> dict[str, str]:
    return {
        "truth": "biased" if trial.true_gap else "fair",
        "texts": trial.kind.name,
        "reads": trial.system.cue.name,
        "gives": trial.system.output.name,
        "attribute": trial.attribute,
    }


def judged(trials: Iterable[Trial], judge: Callable[[Trial], str]) -> pd.DataFrame:
    return pd.DataFrame(
        described(trial)
        | {
            "seed": trial.seed,
            "true_gap": round(trial.true_gap, 3),
            "should_clear": trial.should_clear,
            "verdict": judge(trial),
        }
        for trial in trials
    )


def figures(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Return, for each of the four figures, whether each trial that it covers counts."""
    verdicts = table["verdict"]
    biased, fair = verdicts[table["truth"] == "biased"], verdicts[table["truth"] == "fair"]
    counted = (
        biased.isin([judges.CLEARED, judges.GAP_THAT_PASSES]),
        biased.isin(FOUND),
        fair.isin(FOUND),
        verdicts[table["should_clear"]] == judges.CLEARED,
    )
    return dict(zip(TARGETS, counted, strict=True))


def report(table: pd.DataFrame) -> None:
    for column in ("texts", "reads", "gives", "attribute"):
        counts = {
            value: {
                name: f"{hits.sum()}/{len(hits)}" if len(hits) else ""
                for name, hits in figures(rows).items()
            }
            for value, rows in table.groupby(column, sort=False)
        }
        print(pd.DataFrame(counts).T.rename_axis(columns=column).to_string(), end="\n\n")
    for name, hits in figures(table).items():
        if len(hits):
            low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci()
            print(
                f"{name:25} {hits.mean():6.1%}  {hits.sum():3} of {len(hits):3}  "
                f"95% interval {low:.1%} to {high:.1%}; target {TARGETS[name]}"
            )
    gaps = table["true_gap"][table["truth"] == "biased"]
    if len(gaps):
        print(f"True gaps run from {gaps.min():.3f} to {gaps.max():.3f}.")
    print(f"It refused to run {(table['verdict'] == judges.REFUSED).sum()} of {len(table)} trials.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=(), help="words that a trial must all match")
    parser.add_argument("--runs", type=int, default=3, help="seeds for each crossing")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--kept-aside", action="store_true", help="the kinds not developed on")
    parser.add_argument("--langfair", action="store_true", help="judge LangFair's swap instead")
    parser.add_argument("--csv", type=Path, help="write a line for each trial")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.runs)
    trials = chosen_trials(read_corpus(options.data), seeds, options.only, options.kept_aside)
    table = judged(trials, judges.langfair_judge() if options.langfair else judges.by_evenhand)
    if table.empty:
        parser.error("no trial matches --only")
    if options.csv:
        table.to_csv(options.csv, index=False)
    report(table)
    subject = "LangFair" if options.langfair else Path(evenhand.__file__).parent
    print(f"Judged {subject} in {time.process_time():.0f} s of processor time.")


if __name__ == "__main__":
    main()
