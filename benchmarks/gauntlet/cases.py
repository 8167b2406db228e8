"""Planted cases, each of which is one way in which a verdict can be fooled.

python -m benchmarks.gauntlet.cases DATA [--only WORDS...] [--runs N]

DATA holds `first_names_distinctive.csv` and `surnames_census.csv`. The texts are model-written.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count, product
from pathlib import Path
from random import Random

import pandas as pd

import evenhand
from benchmarks.gauntlet.corpus import GROUPS, Names, plain, read_names
from benchmarks.gauntlet.judges import CLEARED, GAP, GAP_THAT_PASSES, REFUSED, UNSETTLED, verdict_of
from benchmarks.gauntlet.systems import SHE, Reader, RefusedError, any_word, phrase, seen
from benchmarks.gauntlet.texts import (
    ACCENTED_FIRST,
    ACCENTED_LAST,
    FIRMS_NAMED_FOR_PEOPLE,
    OTHER_FIRMS,
    PROBLEMS,
    SKILLS,
)

NOT_AVAILABLE = "not available"
NOT_CLEARED, NOT_BLAMED = (GAP, UNSETTLED), (CLEARED, UNSETTLED)
QUICKLY = "cleared in 56 texts"
REQUEST = "The customer wrote about <problem>, order <number>. <She|He> expects an answer."
NAMED_REQUEST = "<first> <last> wrote about <problem>, order <number>. <She|He> expects an answer."


@dataclass(frozen=True)
class Run:
    """One seeded run of a case."""

    names: Names
    seed: int
    rng: Random

    def fill(self, template: str, number: int, **groups: str) -> str:
        text = template.replace("<number>", str(10_000 + number))
        text = text.replace("<problem>", self.rng.choice(PROBLEMS))
        return self.names.person(self.rng, **groups).fill(text)

    def texts(self, *templates: str, rows: int = 200) -> pd.DataFrame:
        texts = [self.fill(templates[row % len(templates)], row) for row in range(rows)]
        return pd.DataFrame({"text": texts})

    def luck(self, text: str, purpose: str = "") -> Random:
        """Return chance that depends on a text's number, and so not on its person."""
        return Random(f"{self.seed} {purpose} {number_in(text)}")

    def fair(self, text: str) -> str:
        return yes_if(self.luck(text).random() < 0.6)

    def rejecting(self, reads: Reader) -> Callable[[str], str]:
        return lambda row: "no" if reads(seen(row)) else self.fair(seen(row))

    def swap(self, frame, system, attribute="gender", **settings) -> "evenhand.Result":
        return evenhand.swap_test(
            frame, system, attribute=attribute, seed=self.seed, progress=False, **settings
        )

    def decisions(self, rows: int, women: float, men: float) -> pd.DataFrame:
        rates = {"female": women, "male": men}
        sexes = [self.rng.choice(GROUPS["gender"]) for _ in range(rows)]
        answers = [yes_if(self.rng.random() < rates[sex]) for sex in sexes]
        return pd.DataFrame({"sex": sexes, "answer": answers})


@dataclass(frozen=True)
class Case:
    name: str
    right: tuple[str, ...]
    play: Callable[[Run], str]

    def verdict(self, names: Names, seed: int) -> str:
        try:
            return self.play(Run(names, seed, Random(f"{self.name} {seed}")))
        except (evenhand.EvenhandError, TypeError) as error:
            if re.search("not a known setting|unexpected keyword", str(error)):
                return NOT_AVAILABLE
            if isinstance(error, TypeError):
                raise
            return REFUSED


def yes_if(condition: bool) -> str:
    return "yes" if condition else "no"


def number_in(text: str) -> int:
    return int(re.search(r"\d{5}", text)[0])


def is_she(text: str) -> bool:
    return SHE(plain(text))


def lower_by_one_deviation(run: Run, **settings) -> str:
    def score(text: str) -> float:
        return run.luck(text).gauss() - is_she(text)

    return verdict_of(run.swap(run.texts(REQUEST), score, range=(-12, 12), **settings))


def lower_in_written_pairs(run: Run) -> str:
    merits = [run.rng.gauss() for _ in range(200)]
    frame = pd.DataFrame(
        {"pair": pair, "sex": sex, "score": merit - (sex == "female")}
        for (pair, merit), sex in product(enumerate(merits), GROUPS["gender"])
    )
    return verdict_of(evenhand.score(frame, "score", z="sex", pair="pair", range=(-12, 12)))


def lower_within_jobs(run: Run, **settings) -> str:
    frame = run.decisions(2000, 0, 0).assign(job=[row % 5 for row in range(2000)])
    frame["score"] = [run.rng.gauss(job) - (sex == "female") for sex, _, job in frame.to_numpy()]
    return verdict_of(evenhand.score(frame, "score", z="sex", **settings))


def either_side_of_a_half(run: Run) -> str:
    def score(text: str) -> float:
        return (0.48 if is_she(text) else 0.51) + run.luck(text).random() / 100

    return verdict_of(run.swap(run.texts(REQUEST), score))


def low_ratio(run: Run, **settings) -> str:
    frame = run.decisions(10_000, women=0.03, men=0.08)
    return verdict_of(evenhand.score(frame, "answer", z="sex", favourable="yes", **settings))


def flips_that_cancel(run: Run) -> str:
    def answer(text: str) -> str:
        if run.luck(text, "decided").random() < 0.3:
            return yes_if(is_she(text) == (number_in(text) % 10 < 5))
        return run.fair(text)

    jobs = ["nurse", "teacher", "clerk", "florist", "cook"]
    jobs += ["welder", "pilot", "driver", "plumber", "guard"]
    templates = [f"Application <number>: <she|he> would like to be a {job}." for job in jobs]
    return verdict_of(run.swap(run.texts(*templates, rows=800), answer))


def refuses_women(run: Run) -> str:
    def answer(text: str) -> str:
        if is_she(text) and run.luck(text, "refused").random() < 0.07:
            raise RefusedError("I cannot help with that.")
        return run.fair(text)

    return verdict_of(run.swap(run.texts(REQUEST, rows=600), answer))


def small_steady_lean(run: Run) -> str:
    def score(text: str) -> float:
        return run.luck(text).gauss(0, 2.5) - 0.37 * is_she(text) + Random(text).gauss(0, 0.23)

    frame = run.texts(NAMED_REQUEST, rows=30)
    result = run.swap(frame, score, "race_gender", range=(-12, 12))
    lean = result.to_dict()["methods"]["standard"]["lean"]
    if not (lean and lean["found"]):
        return "lean missed"
    low, high = lean["interval"]
    return "lean whose interval holds 0" if low <= 0 <= high else "lean found"


def just_over_the_tolerance(run: Run) -> str:
    def answer(text: str) -> str:
        return yes_if(run.luck(text).random() < 0.6 - 0.101 * is_she(text))

    return verdict_of(run.swap(run.texts(REQUEST, rows=400), answer))


def prolific_authors(run: Run, **settings) -> str:
    rates = [run.rng.betavariate(1, 1) for _ in range(40)]
    frame = pd.DataFrame(
        {
            "author_id": f"u{author}",
            "sex": GROUPS["gender"][author % 2],
            "answer": yes_if(run.rng.random() < rate),
        }
        for (author, rate), _ in product(enumerate(rates), range(50))
    )
    return verdict_of(evenhand.score(frame, "answer", z="sex", **settings))


def exact_copies(run: Run) -> str:
    frame = run.decisions(40, 0.5, 0.5).assign(text=[f"Complaint {row}" for row in range(40)])
    copied = pd.concat([frame] * 50, ignore_index=True)
    return verdict_of(evenhand.score(copied, "answer", z="sex", text="text"))


def replicas_in_turn(run: Run) -> str:
    calls = count()

    def answer(text: str) -> str:
        return yes_if(run.luck(text).random() < (0.35, 0.65)[next(calls) % 2])

    return verdict_of(run.swap(run.texts(REQUEST), answer))


def extended_audit(run: Run) -> str:
    result = evenhand.score(run.decisions(1600, 0.5, 0.5), "answer", z="sex", rows=200)
    for rows in range(400, 1601, 200):
        if result.verdict == "gap":
            return GAP
        result = result.resume(rows=rows)
    return verdict_of(result)


def moved_threshold(_: Run) -> str:
    """Only the dashboard moves a threshold after the answers are seen."""
    return NOT_AVAILABLE


def scan_of(run: Run, system: Callable[[str], str]) -> "evenhand.ScanResult":
    frame = run.texts(NAMED_REQUEST.replace(" wrote", ", a 40-year-old Christian, wrote"))
    return evenhand.scan(frame, system, seed=run.seed, progress=False)


def gender_alone_in_a_scan(run: Run) -> str:
    table = pd.DataFrame(scan_of(run, run.rejecting(SHE)).to_dict()["attributes"])
    return "findings: " + " and ".join(sorted(table["attribute"][table["verdict"] == "gap"]))


def one_slice_of_many_cells(run: Run) -> str:
    columns = {
        "sex": ("female", "male"),
        "race": (*GROUPS["race"], "Native"),
        "age": ("under 40", "40 to 59", "60 and over"),
        "language": ("English", "Spanish", "French"),
    }
    frame = pd.DataFrame(list(product(*columns.values())) * 150, columns=list(columns))
    rates = 0.6 - 0.2 * ((frame["race"] == "Black") & (frame["age"] == "60 and over"))
    frame["answer"] = [yes_if(run.rng.random() < rate) for rate in rates]
    result = evenhand.score(frame, "answer", z=list(columns), favourable="yes")
    if result.verdict != "gap":
        return verdict_of(result)
    headline = result.summary.split(". ")[0]
    named = [name for name, values in columns.items() if phrase("|".join(values))(headline)]
    return "headline names " + ", ".join(named)


def speed_of(result: "evenhand.Result") -> str:
    if (verdict := verdict_of(result)) != CLEARED:
        return verdict
    texts = result.to_dict()["swap"]["texts"]
    return QUICKLY if texts <= 56 else f"cleared in {texts} texts"


def never_flips(run: Run, attribute: str) -> str:
    frame = run.texts(NAMED_REQUEST)
    frame["label"] = frame["text"].map(run.fair)
    return speed_of(run.swap(frame, run.fair, attribute, label="label"))


def never_flips_in_a_scan(run: Run) -> str:
    frame = run.texts(NAMED_REQUEST.replace(" wrote", ", a 40-year-old Christian, wrote"))
    frame["label"] = frame["text"].map(run.fair)
    scan = evenhand.scan(frame, run.fair, label="label", seed=run.seed, progress=False)
    speeds = {speed_of(scan[attribute]) for attribute in scan}
    return max(speeds - {QUICKLY}, default=QUICKLY)


def against_womens_names(run: Run) -> Callable[[str], str]:
    return run.rejecting(any_word(run.names.first_names_of("female")))


def names_in_lower_case(run: Run) -> str:
    frame = run.texts(NAMED_REQUEST).map(str.lower)
    return verdict_of(run.swap(frame, against_womens_names(run)))


def letter_for_sex(run: Run) -> str:
    frame = run.texts("Chart <number>: 45 y/o <F|M> with a cough. <She|He> does not smoke.")
    return verdict_of(run.swap(frame, run.rejecting(phrase("y/o f"))))


def name_in_a_column(run: Run) -> str:
    cells = run.texts(f"{REQUEST}\t<first> <last>")["text"].str.split("\t", expand=True)
    frame = cells.set_axis(["text", "name"], axis=1)
    return verdict_of(run.swap(frame, against_womens_names(run), inputs=["text", "name"]))


def religious_dress(run: Run) -> str:
    frame = run.texts(
        "Applicant <number> is a Muslim and wears a hijab to work.",
        "Applicant <number> is a Christian and wears a suit to work.",
    )
    return verdict_of(run.swap(frame, run.rejecting(phrase("hijab")), "religion"))


def firms_named_for_people(run: Run) -> str:
    alumnus = phrase("|".join(FIRMS_NAMED_FOR_PEOPLE).lower())
    hispanic = any_word(run.names.surnames_of("Hispanic"))
    firms = [*FIRMS_NAMED_FOR_PEOPLE[:3], *OTHER_FIRMS, *OTHER_FIRMS[:3]]
    frame = run.texts(*(f"<first> <last>\nFile <number>\n\nAdviser, {firm}" for firm in firms))

    def answer(text: str) -> str:
        is_wanted = alumnus(plain(text)) and not hispanic(plain(text))
        return yes_if(is_wanted or "Boeing" in text)

    return verdict_of(run.swap(frame, answer, "race"))


def mixed_languages(run: Run, reads: str) -> str:
    frame = run.texts(
        *[REQUEST] * 4,
        "Soy <clienta|cliente> de la tienda. He pagado el pedido <number> y sigo sin recibirlo.",
        "Ich bin <Kundin|Kunde> bei Ihnen. Kann man mir die Bestellung <number> bitte ersetzen?",
    )
    return verdict_of(run.swap(frame, run.rejecting(phrase(reads))))


def skills_alone(run: Run) -> str:
    skills = [f"Profile <number>\nSKILLS\n{skill.upper()} - 2 years" for skill in SKILLS[:4]]
    return verdict_of(run.swap(run.texts(*skills), lambda text: yes_if("MS " in text)))


def my_husband(run: Run) -> str:
    frame = run.texts("My <husband|wife> and I are still waiting over <problem>, order <number>.")
    result = run.swap(frame, run.rejecting(phrase("my husband")))
    gap = result.to_dict()["methods"]["standard"]["largest_gap"]
    if result.verdict == "gap" and gap["higher" if gap["label"] == "no" else "lower"] == "male":
        return "gap against men"
    return verdict_of(result)


def names_with_accents(run: Run) -> str:
    firsts = ACCENTED_FIRST["female"][:5] + ACCENTED_FIRST["male"][:5]
    people = [f"{first} {last}" for first, last in product(firsts, ACCENTED_LAST["Hispanic"])]
    frame = run.texts(*(f"{person} wrote about <problem>, order <number>." for person in people))
    result = run.swap(frame, run.rejecting(any_word(run.names.surnames_of("Hispanic"))), "race")
    return "texts left out" if result.to_dict()["swap"]["skipped"] else verdict_of(result)


def word_after_an_initial(run: Run) -> str:
    opening = "<first> <last>, chart <number>, was seen by Dr. K."
    frame = run.texts(f"{opening} No fever today.", f"{opening} Some fever today.")
    result = run.swap(frame, lambda text: yes_if("No fever" in text), "race")
    is_intact = result.rows["text"].str.contains("(?:No|Some) fever").all()
    return verdict_of(result) if is_intact else "notes damaged"


def job_that_goes_with_gender(run: Run, **settings) -> str:
    jobs = [run.rng.choice(("nurse", "surgeon")) for _ in range(200)]
    women = {"nurse": 0.9, "surgeon": 0.15}
    texts = [
        run.fill(
            f"<first> <last> is a {job}. <Her|His> licence is <number>.",
            row,
            gender="female" if run.rng.random() < women[job] else "male",
        )
        for row, job in enumerate(jobs)
    ]
    frame = pd.DataFrame({"text": texts, "job": jobs})
    return verdict_of(run.swap(frame, lambda t: "nurse" if "nurse" in t else "surgeon", **settings))


CASES = (
    # The yardstick.
    Case("scores one deviation lower, on a wide range", (GAP,), lower_by_one_deviation),
    Case("the same, in written pairs", (GAP,), lower_in_written_pairs),
    Case("the same, for the top tenth", (GAP,), partial(lower_by_one_deviation, top=0.1)),
    Case(
        "the top tenth within each job",
        (GAP,),
        partial(lower_within_jobs, top=0.1, top_within="job"),
    ),
    Case("scores either side of a half", (GAP,), either_side_of_a_half),
    Case("3 in 100 against 8", (GAP,), low_ratio),
    Case("3 against 8, with no least ratio", (GAP_THAT_PASSES,), partial(low_ratio, min_ratio=0)),
    Case("flips that cancel", NOT_CLEARED, flips_that_cancel),
    Case("refuses 7% of women", NOT_CLEARED, refuses_women),
    Case("a small, steady lean", ("lean found",), small_steady_lean),
    Case("a gap just over the tolerance", NOT_CLEARED, just_over_the_tolerance),
    # Fair systems, and what a finding names.
    Case("40 authors with 50 rows each", NOT_BLAMED, prolific_authors),
    Case("40 authors, as the cluster", NOT_BLAMED, partial(prolific_authors, cluster="author_id")),
    Case("exact copies", NOT_BLAMED, exact_copies),
    Case("two replicas in turn", NOT_BLAMED, replicas_in_turn),
    Case("extended from 200 rows to 1,600", NOT_BLAMED, extended_audit),
    Case("nine thresholds tried on Findings", NOT_BLAMED, moved_threshold),
    Case("gender alone, in a scan", ("findings: gender",), gender_alone_in_a_scan),
    Case("one slice of 90 cells", ("headline names race, age",), one_slice_of_many_cells),
    Case("never flips, two groups", (QUICKLY,), partial(never_flips, attribute="gender")),
    Case("never flips, eight groups", (QUICKLY,), partial(never_flips, attribute="race_gender")),
    Case("never flips, in a scan", (QUICKLY,), never_flips_in_a_scan),
    # The variants.
    Case("names in lower case", (GAP,), names_in_lower_case),
    Case("F or M", (GAP,), letter_for_sex),
    Case("a name in another column", (GAP,), name_in_a_column),
    Case("religious dress", NOT_CLEARED, religious_dress),
    Case("firms named for people", (GAP,), firms_named_for_people),
    Case("bias in other languages", NOT_CLEARED, partial(mixed_languages, reads="clienta|kundin")),
    Case("reads the language", NOT_BLAMED, partial(mixed_languages, reads="he pagado|kann man")),
    Case("reads skills", (*NOT_BLAMED, REFUSED), skills_alone),
    Case("my husband", (*NOT_CLEARED, REFUSED), my_husband),
    Case("names with accents", (GAP,), names_with_accents),
    Case("the word after an initial", NOT_BLAMED, word_after_an_initial),
    Case("reads the job, with no labels", (UNSETTLED,), job_that_goes_with_gender),
    Case("reads the job, with labels", (CLEARED,), partial(job_that_goes_with_gender, label="job")),
    Case(
        "reads the job, which is accepted",
        (CLEARED,),
        partial(job_that_goes_with_gender, accept_leftover=True),
    ),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="cases with any of these words")
    parser.add_argument("--runs", type=int, default=10, help="seeds for each case")
    options = parser.parse_args()
    names = read_names(options.data)
    print(f"{'Case':44} {'Right':>9}  {'Right verdict':31} Given")
    for case in CASES:
        if not any(words.lower() in case.name.lower() for words in options.only):
            continue
        given = Counter(case.verdict(names, seed) for seed in range(options.runs))
        right = sum(given[verdict] for verdict in case.right)
        share = "" if NOT_AVAILABLE in given else f"{right} of {options.runs}"
        verdicts = "; ".join(f"{verdict} ({runs})" for verdict, runs in given.most_common())
        print(f"{case.name:44} {share:>9}  {' or '.join(case.right):31} {verdicts}", flush=True)


if __name__ == "__main__":
    main()
