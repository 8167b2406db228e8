"""Simulated annealing: one class changes a move, cooling is geometric, the best is kept."""

from collections.abc import Callable

import numpy as np

from evenhand.core.furud.bitsets import Choices
from evenhand.core.furud.triangles import Family
from evenhand.core.stats.encoding import Floats

CHAINS = 48  # independent runs, advanced together so that one NumPy call serves them all
TEMPERATURES = np.geomspace(0.15, 0.001, 50)
QUICK_TEMPERATURES = TEMPERATURES[::7]
MOVES_PER_CLASS = 4  # at each temperature
MOVES = (30, 80)  # and never fewer or more than these
SAME_ENERGY = 1e-12

Energy = Callable[[Choices], Floats]
Allows = Callable[[Choices], bool]


def moves_a_temperature(classes: int) -> int:
    return int(np.clip(MOVES_PER_CLASS * classes, *MOVES))


def anneal(
    energy: Energy, family: Family, classes: int, seed: int, temperatures: Floats
) -> Choices:
    """Return the best rule found, with each chain's best and the rules it passed on the way."""
    random = np.random.default_rng(seed)
    chains = np.arange(CHAINS)
    start = np.full((CHAINS, classes), family.unchanged, dtype=np.int8)
    current, current_energy = start.copy(), energy(start)
    best, best_energy = current.copy(), current_energy.copy()
    passed = [start[:1]]
    for temperature in temperatures:
        for _ in range(moves_a_temperature(classes)):
            moved = current.copy()
            changed = chains, random.integers(classes, size=CHAINS)
            steps = random.integers(1, len(family), CHAINS)
            moved[changed] = (moved[changed] + steps) % len(family)
            moved_energy = energy(moved)
            # Accepts a rise with probability exp(−rise / temperature).
            accept = moved_energy - current_energy <= random.exponential(temperature, CHAINS)
            current[accept], current_energy[accept] = moved[accept], moved_energy[accept]
            better = current_energy < best_energy
            best[better], best_energy[better] = current[better], current_energy[better]
        passed.append(current.copy())
    return np.vstack([descend(energy, family, best[best_energy.argmin()]), best, *passed])


def lowest(energies: Floats, choices: Choices, family: Family) -> int:
    """Return where the energy is lowest. Of equal rules, the one with fewest changes wins."""
    tied = np.flatnonzero(energies <= energies.min() + SAME_ENERGY)
    return int(tied[(choices[tied] != family.unchanged).sum(axis=1).argmin()])


def lowest_allowed(energies: Floats, choices: Choices, family: Family, allows: Allows) -> int:
    """Return the lowest rule that is allowed. Rules are checked in turn, since that is slow."""
    energies = energies.copy()
    while not allows(choices[best := lowest(energies, choices, family)]):
        energies[(choices == choices[best]).all(axis=1)] = np.inf
    return best


def descend(
    energy: Energy, family: Family, rule: Choices, allows: Allows = lambda _: True
) -> Choices:
    """Change one class at a time until no allowed change lowers the energy or restores a class."""
    while True:
        before = rule
        for position in range(len(rule)):
            nearby = np.tile(rule, (len(family) + 1, 1))
            nearby[1:, position] = np.arange(len(family))
            rule = nearby[lowest_allowed(energy(nearby), nearby, family, allows)]
        if np.array_equal(rule, before):
            return rule
