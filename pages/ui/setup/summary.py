"""What a draft would audit, said before it starts."""

from collections.abc import Mapping
from typing import Any

from evenhand.core.audits import datasets
from evenhand.core.data.wording import counted, listed, quoted
from evenhand.core.spec import BUILTIN, Grouping
from evenhand.pages.ui import text
from evenhand.pages.ui.setup.draft import Draft


def render(now: Draft) -> None:
    dataset, data = datasets.get(now.dataset), now.data
    sheet = f", sheet {quoted(data.sheet)}" if data.sheet else ""
    text.lead(f"This will audit {dataset.name}{sheet}, which has {counted(dataset.rows)}.")
    lines = {
        "Answers to audit": _names(data.predictions),
        "Model": not data.predictions and _model(now.settings["model"]),
        "Text": data.text and quoted(data.text),
        "Right answer": quoted(data.label) if data.label else "none",
        "Sets of rows that differ only in their group": data.pair and quoted(data.pair),
        "Groups to compare (Z)": _grouped(now.z) if now.z else "none, so the run is for FuRud",
        "Compared within (S)": now.z and (_grouped(now.s) or "nothing, so over all rows"),
    }
    text.bullets(f"{title}: {value}." for title, value in lines.items() if value)


def _model(model: Mapping[str, Any]) -> str:
    if model["name"] == BUILTIN and not model.get("base_url"):
        return "the built-in one"
    if not (model["name"] and model.get("base_url")):
        return "not chosen yet"
    return f"{quoted(model['name'])} at {model['base_url']}"


def _grouped(grouping: Grouping) -> str:
    def described(column: str) -> str:
        parts = tuple(grouping.groups.get(column) or grouping.bins.get(column, ()))
        return quoted(column) + (f" (as {_names(parts)})" if parts else "")

    return " × ".join(map(described, grouping.columns))


def _names(names: tuple[str, ...]) -> str:
    return listed(names, len(names))
