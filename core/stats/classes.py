"""Measures how often each true class is answered rightly."""

from dataclasses import dataclass

import pandas as pd

from evenhand.core.stats.intervals import Measured, critical, wilson


@dataclass(frozen=True)
class ClassAccuracy:
    name: str
    rows: int
    right: Measured  # the intervals of all the classes hold together


def class_accuracies(rows: pd.DataFrame, answers: pd.Series) -> list[ClassAccuracy]:
    """Lists the weakest first, on the rows that have both a true label and an answer."""
    rows = rows.assign(answer=answers.reindex(rows.index, fill_value=""))
    rows = rows[(rows["label"] != "") & (rows["answer"] != "")]
    z, classes = critical(rows["label"].nunique()), []
    for name, members in rows.groupby("label"):
        weight = members["weight"]
        rate = float(weight[members["answer"] == name].sum() / weight.sum())
        # The rows of a person or a set rise and fall together, so each counts once.
        unit = members.get("person", members["pair"])
        units = pd.concat([weight[unit != ""].groupby(unit).sum(), weight[unit == ""]])
        low, high = wilson(rate, units.sum() ** 2 / (units**2).sum(), z)
        classes.append(
            ClassAccuracy(str(name), len(members), Measured(rate, (float(low), float(high))))
        )
    return sorted(classes, key=lambda accuracy: accuracy.right.value)
