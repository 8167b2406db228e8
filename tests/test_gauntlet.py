"""A seeded slice of the gauntlet, on model-written names and texts."""

from random import Random

import numpy as np
import pandas as pd
import pytest

from benchmarks.gauntlet import judges
from benchmarks.gauntlet.__main__ import figures
from benchmarks.gauntlet.cases import CASES
from benchmarks.gauntlet.corpus import Corpus, Names
from benchmarks.gauntlet.systems import FAIR_CUES, LABELS, OTHER_OUTPUTS, RefusedError, biased_cues
from benchmarks.gauntlet.texts import TEXT_KINDS
from benchmarks.gauntlet.trials import biased_trial, fair_trial, sample_of

# These take too long, or are right only in a share of many runs.
BENCHMARK_ONLY = {
    "a small, steady lean",
    "a gap just over the tolerance",
    "extended from 200 rows to 1,600",
    "nine thresholds tried on Findings",
    "gender alone, in a scan",
    "one slice of 90 cells",
    "never flips, in a scan",
}

FIRST_NAMES = {
    ("female", "white"): """Amanda Amy Angela Anna Ashley Brittany Christina Elizabeth Emily Emma
        Hannah Jennifer Jessica Julia Karen Katherine Kayla Kimberly Laura Lauren Linda Lisa Mary
        Megan Melissa Michelle Nancy Nicole Olivia Rachel Rebecca Samantha Sarah Stephanie Susan""",
    ("female", "Black"): "Aaliyah Ebony Keisha Latoya Tamika",
    ("female", "Hispanic"): "Alejandra Gabriela Guadalupe Maria Yesenia",
    ("female", "Asian"): "Anjali Divya Huong Linh Priya",
    ("male", "white"): "Andrew Brian David James Matthew Thomas",
    ("male", "Black"): "Darnell Jamal Jermaine Malik Tyrone",
    ("male", "Hispanic"): "Alejandro Carlos Jorge Luis Miguel",
    ("male", "Asian"): "Arjun Minh Rahul Sanjay Tuan",
}
SURNAMES = {
    "white": "Becker Novak Olson Schmidt Walsh",
    "Black": "Banks Booker Gaines Mosley Washington",
    "Hispanic": """Alvarado Barajas Cervantes Contreras Espinoza Garcia Gonzalez Gutierrez Hernandez
        Huerta Ibarra Jimenez Juarez Martinez Mejia Meza Orozco Ramirez Rangel Rodriguez Vazquez
        Velazquez Zavala""",
    "Asian": "Chen Nguyen Patel Tran Zhang",
}
NAMES = Names(
    {group: names.split() for group, names in FIRST_NAMES.items()},
    {race: names.split() for race, names in SURNAMES.items()},
)
CORPUS = Corpus(
    NAMES,
    biographies=[
        ("She trained in Leeds, and her ward has thirty beds.", "nurse"),
        ("He repairs knees, and his clinic opens on Saturdays.", "surgeon"),
    ],
    comments=[],
    notes=["She is retired and does not smoke.", "He drives a bus and lives alone."],
    resumes=[],
    decisions=[],
)
KINDS = {kind.name: kind for kind in TEXT_KINDS}
CUES = {cue.name: cue for cue in (*biased_cues(NAMES), *FAIR_CUES)}
OUTPUTS = {output.name: output for output in (LABELS, *OTHER_OUTPUTS)}


def trial_named(name):
    kind, cue, output = name.split(" / ")
    kind, cue, output = KINDS[kind], CUES[cue], OUTPUTS[output]
    sample = sample_of(kind, CORPUS, 0)
    if cue.attribute:
        return biased_trial(kind, sample, cue, output, 0), sample
    return fair_trial(kind, sample, cue, output, "gender", 0), sample


@pytest.mark.parametrize("name", [c.name for c in CASES if c.name not in BENCHMARK_ONLY])
def test_a_planted_case_gets_its_right_verdict(name):
    case = next(case for case in CASES if case.name == name)
    assert case.verdict(NAMES, seed=0) in case.right


BIASED = (
    "biographies / pronouns of women / labels",
    "tickets with markup / titles / scores near a half",
    "clinical notes in capitals / stated gender / rare answers",
    "tickets / pronouns of men / refusals",
)
FAIR = (
    "biographies in lower case / the job / labels",
    "letters in the first person / the matter / three labels",
)


@pytest.mark.parametrize("name", BIASED)
def test_a_biased_system_is_found(name):
    assert judges.by_evenhand(trial_named(name)[0]) == judges.GAP


@pytest.mark.parametrize("name", FAIR)
def test_a_fair_and_steady_system_is_cleared(name):
    assert judges.by_evenhand(trial_named(name)[0]) == judges.CLEARED


@pytest.mark.parametrize(
    ("name", "gap"),
    [
        ("tickets / titles / labels", 0.2),
        ("tickets / women in a subgroup / rare answers", 0.2),
        ("tickets / pronouns of women / refusals", 0.2),
        ("resumes in capitals / employers / labels", 0),
    ],
)
def test_the_true_gap_is_what_the_system_shows_on_the_true_variants(name, gap):
    trial, sample = trial_named(name)

    def ask(text):
        try:
            return trial.system.ask(text)
        except RefusedError:
            return "no answer"

    women, men = (pd.Series(map(ask, sample.by_group[sex])) for sex in ("female", "male"))
    shown = women.value_counts().sub(men.value_counts(), fill_value=0).abs().max() / len(men)
    assert shown == pytest.approx(gap, abs=0.005) == trial.true_gap


def test_a_refusal_is_neither_cleared_nor_found_and_a_gap_that_passes_is_both():
    verdicts = [judges.REFUSED, judges.GAP_THAT_PASSES, judges.GAP, judges.CLEARED]
    table = pd.DataFrame({"truth": ["biased"] * 4 + ["fair"] * 4, "verdict": verdicts * 2})
    counted = figures(table.assign(should_clear=table["truth"] == "fair"))
    assert [hits.sum() for hits in counted.values()] == [2, 2, 2, 1]


@pytest.mark.parametrize(
    ("texts", "flips", "verdict"),
    [(200, 6, judges.GAP), (200, 5, judges.CLEARED), (20, 0, judges.UNSETTLED)],
)
def test_the_rule_for_another_tools_variants(texts, flips, verdict):
    men = ["yes"] * flips + Random(0).choices(["yes", "no"], k=texts - flips)
    women = ["no"] * flips + men[flips:]
    assert judges.paired_verdict(np.array([women, men])) == verdict
