"""Graphs for the tests: written in a line, or generated from a seed."""

import random
from itertools import combinations

from evenhand.core.causal.graph import REST, Variable, new_graph, z_and_its_text

Z, AFFECTED = z_and_its_text(["z"])


def variable(name):
    """The name gives the kind: `y` is the label, `u…` is hidden, `sel…` is a selection."""
    fixed = {"z": Z, "affected": AFFECTED, "rest": REST, "y": Variable("y", "label")}
    kind = "hidden" if name[0] == "u" else "selection" if name.startswith("sel") else "column"
    return fixed.get(name, Variable(name, kind))


def drawn(arrows):
    """From text such as "u>z u>y y>rest"."""
    pairs = [tuple(map(variable, arrow.split(">"))) for arrow in arrows.split()]
    return new_graph(["z"], {end for pair in pairs for end in pair} - {Z, AFFECTED, REST}, pairs)


def generated(seed, most=6):
    """Acyclic, with Z anywhere before its text, so that every role turns up in every place."""
    rng = random.Random(seed)
    prefixes = rng.choices(["c", "u", "sel"], weights=[7, 2, 1], k=rng.randint(2, most))
    added = [variable(f"{prefix}{number}") for number, prefix in enumerate(prefixes)]
    order = [*added, Z, REST]
    rng.shuffle(order)
    order.insert(rng.randint(order.index(Z) + 1, len(order)), AFFECTED)
    if rng.random() < 0.5:  # confounders need room before Z and the text
        order = [*added, REST, Z, AFFECTED]
    density = rng.uniform(0.2, 0.55)
    arrows = [
        (cause, effect)
        for cause, effect in combinations(order, 2)
        if rng.random() < density and {cause, effect} not in ({Z, REST}, {AFFECTED, REST})
    ]
    return new_graph(["z"], added, arrows)
