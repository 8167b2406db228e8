"""The texts that moved most: two versions side by side, with the words that differ marked."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import Markup

from evenhand.core.report.render.templates import render
from evenhand.core.report.text.diff import differences_marked
from evenhand.core.report.text.versions import amount
from evenhand.core.stats.paired_tests import PairedTests


@dataclass(frozen=True)
class Version:
    group: str
    text: Markup
    answer: str


@dataclass(frozen=True)
class SideBySide:
    title: str
    versions: tuple[Version, ...]


def moved_texts(pairs: PairedTests, most: int) -> list[SideBySide]:
    moved = pairs.moved_most(most)
    lines = pairs.versions[pairs.versions["pair"].isin([one.pair for one in moved])]
    lines = lines[(lines["label"] != "") | lines["score"].notna()]
    by_cell = {(line["pair"], line["z"]): line for line in lines[::-1].to_dict("records")}
    found = []
    for one in moved:
        both = by_cell[one.pair, one.higher], by_cell[one.pair, one.lower]
        marked = differences_marked(both[0]["text"], both[1]["text"])
        versions = (
            Version(line["z"], Markup(text), _answer(line, pairs))
            for line, text in zip(both, marked, strict=True)
        )
        title = f"Set “{one.pair}”" if pairs.source == "column" else f"Row {one.pair}"
        found.append(SideBySide(title, tuple(versions)))
    return found


def moved_html(shown: list[SideBySide]) -> Markup:
    return Markup(render("moved.html", shown=shown))


def _answer(line: dict[Any, Any], pairs: PairedTests) -> str:
    number = ""
    if pd.notna(line["score"]):
        number = f"score {line['score']:.4g}"
    elif pairs.lean and isinstance(line["probabilities"], dict):
        answer = pairs.lean.label
        number = f"probability of “{answer}” {amount(line['probabilities'].get(answer, 0.0))}"
    return f"“{line['label']}”{number and f' ({number})'}" if line["label"] else number
