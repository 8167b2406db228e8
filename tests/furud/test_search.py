from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.core.errors import InputError
from evenhand.core.furud import search as search_module
from evenhand.core.furud.bitsets import Family
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.search import FUZZY, Search
from evenhand.core.furud.settings import Objective
from evenhand.core.records import UNKNOWN
from tests.furud.made_up import skewed

# Few enough for brute force at five classes. f9 and f17 leave many rows with every score 0.
NARROW = Family(tuple(FUZZY.options[number - 1] for number in (9, 17, 18, 5)))
GAP_ALONE = Objective(error=0, cobias=0, shortfall=0, si_bias=1)


def brute_force(rows, objective, family, rules=None):
    """Each rule's energy, accuracy and COBias, straight from the definitions."""
    classes = range(len(rows.classes))
    rules = np.array(rules or list(product(range(len(family)), repeat=len(classes))))
    scores = np.stack([family.scores(rows.values[:, c])[rules[:, c]] for c in classes], -1).round(9)
    top = scores == scores.max(axis=-1, keepdims=True)
    predicted = np.where(top, rows.values, -1).argmax(axis=-1)
    accuracy = (predicted == rows.labels).mean(axis=1)
    recalls = [(predicted[:, rows.labels == c] == c).mean(axis=1) for c in classes]
    cobias = np.mean([abs(one - other) for one, other in combinations(recalls, 2)], axis=0)
    shortfall = sum(np.maximum(0, objective.threshold - recall) for recall in recalls)
    energy = (
        objective.error * (1 - accuracy)
        + objective.cobias * cobias
        + objective.shortfall * shortfall
    )
    if objective.si_bias:
        gaps = []
        for stratum, label in product(set(rows.s) - {UNKNOWN}, classes):
            within = rows.s == stratum
            rates = [
                (predicted[:, within & (rows.z == group)] == label).mean(axis=1)
                for group in set(rows.z[within]) - {UNKNOWN}
            ]
            gaps += [abs(one - other) for one, other in combinations(rates, 2)]
        energy += objective.si_bias * np.max(gaps, axis=0)
    return rules, energy, accuracy, cobias


def coarse(count, classes, steps, seed):
    """Probabilities on a grid, so that ties, zeros and the triangles' corners are common."""
    random = np.random.default_rng(seed)
    values = random.multinomial(steps, random.dirichlet([0.7] * classes, count)) / steps
    labels = [*range(classes), *random.integers(classes, size=count - classes)]
    return from_arrays(
        [str(c) for c in range(classes)],
        values,
        [str(label) for label in labels],
        z=["f", "m", *random.choice(["f", "m", "x", ""], count - 2)],
        s=["old", "old", *random.choice(["old", "young", ""], count - 2)],
    )


@pytest.mark.parametrize("si_bias", [0, 1.5])
@given(
    classes=st.integers(2, 5),
    count=st.sampled_from([5, 12, 64, 65, 200]),
    steps=st.sampled_from([2, 8, 10, 16]),
    seed=st.integers(0, 10**6),
    weights=st.tuples(*[st.sampled_from([0, 0.5, 1])] * 3),
)
def test_exact_search_equals_brute_force(si_bias, classes, count, steps, seed, weights):
    family = FUZZY if classes <= 3 else NARROW
    rows = coarse(min(count, 65) if classes == 3 else count, classes, steps, seed)
    objective = Objective(
        cobias=weights[0],
        shortfall=weights[1],
        threshold=weights[2],
        si_bias=si_bias,
        may_widen_gap=bool(seed % 2),
    )
    rules, energy, _, _ = brute_force(rows, objective, family)
    if not objective.may_widen_gap:
        rows = replace(rows, pairs=np.full(len(rows), "one set"))  # so that no gap is noise
        gaps = brute_force(rows, GAP_ALONE, family)[1]
        energy[gaps > gaps[(rules == family.unchanged).all(axis=1)] + 1e-12] = np.inf
    best = rules[energy < energy.min() + 1e-12]
    fewest_changes = best[(best != family.unchanged).sum(axis=1).argmin()]

    found = Search(rows, family).best(objective, seed=0)

    assert found.exact
    assert found.energy == pytest.approx(energy.min(), abs=1e-12)
    assert found.choice == tuple(fewest_changes)


def test_a_perfect_classifier_is_left_alone():
    for classes in ("ABC", "ABCDEF"):
        rows = from_arrays(classes, 0.1 + np.eye(len(classes)), classes)
        assert Search(rows).best(Objective(), seed=0).choice == (17,) * len(classes)


def test_a_refit_equals_a_fresh_search():
    rows, changed = skewed(150), Objective(error=0, shortfall=0)
    search = Search(rows)
    first = search.exact(Objective())
    assert search.exact(changed).choice == Search(rows).exact(changed).choice != first.choice


def test_the_front_holds_every_unbeaten_point_above_chance():
    rows = skewed(90, 2)
    _, _, accuracy, cobias = brute_force(rows, Objective(), FUZZY)
    points = set(zip(accuracy, cobias.round(12), strict=True))
    unbeaten = [
        (a, c) for a, c in points if a > 0.5 and sum(a2 >= a and c2 <= c for a2, c2 in points) == 1
    ]
    front = Search(rows).exact(Objective()).front.tolist()
    _, _, accuracy, cobias = brute_force(rows, Objective(), FUZZY, front)
    assert list(zip(accuracy, cobias.round(12), strict=True)) == sorted(unbeaten)


@pytest.mark.slow
def test_annealing_comes_close_to_exact_for_nine_seeds_in_ten():
    search = Search(skewed(400, 4))
    best = search.exact(Objective()).energy
    excess = [search.annealed(Objective(), seed).energy - best for seed in range(10)]
    assert min(excess) >= -1e-12
    assert sorted(excess)[8] <= 0.005


def test_beyond_five_classes_annealing_is_seeded_and_reports_its_true_energy():
    rows, objective = coarse(150, 6, 16, seed=3), Objective(error=3, si_bias=2)
    found = Search(rows).best(objective, seed=4)
    _, energy, _, _ = brute_force(rows, objective, FUZZY, [found.choice, (17,) * 6])
    assert not found.exact
    assert found.energy == pytest.approx(energy[0])
    assert energy[0] < energy[1]
    assert Search(rows).best(objective, seed=4).choice == found.choice


@pytest.mark.parametrize(("z", "message"), [(None, "protected attribute"), ("f" * 6, "two groups")])
def test_the_si_term_needs_groups(z, message):
    with pytest.raises(InputError, match=message):
        Search(skewed(6, z=z)).exact(Objective(si_bias=1))


@pytest.mark.parametrize(
    "fields",
    [
        {"threshold": 2},
        {"error": -1},
        {"cobias": np.nan},
        {"error": 0, "cobias": 0, "shortfall": 0},
    ],
)
def test_bad_objectives(fields):
    with pytest.raises(InputError):
        Objective.parse(fields)


def test_a_search_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(search_module, "MAX_BITSET_BYTES", 30_000)
    search = Search(skewed(30, z="fm" * 15))
    with pytest.raises(InputError, match="drop the SI-bias term"):
        search.exact(Objective(si_bias=1))
    with pytest.raises(InputError, match=r"Choose fewer fitting rows\."):
        Search(skewed(300))
