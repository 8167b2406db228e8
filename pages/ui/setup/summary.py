"""What a draft would audit, said before it starts."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from evenhand.core.audits import datasets
from evenhand.core.methods.variants import groups_compared
from evenhand.core.report.text.names import method_title
from evenhand.core.report.text.units import best_scores
from evenhand.core.spec import (
    BUILTIN,
    BUILTIN_WEIGHTS,
    JOINT,
    Grouping,
    OutputSpec,
    SwapSpec,
    SystemSpec,
)
from evenhand.core.wording import counted, listed, numbered, quoted
from evenhand.pages.ui import text
from evenhand.pages.ui.setup.drafts import Draft

_NOT_YET = "not chosen yet"
_PROMPT_SHOWN = 300  # characters


def render_lead(draft: Draft) -> None:
    dataset, data = datasets.get(draft.dataset), draft.data
    sheet = f", sheet {quoted(data.sheet)}" if data.sheet else ""
    how = f", for gaps by {quoted(draft.z.title)}" if draft.z else ""
    if draft.swap:
        how = (
            f", by swapping {'every attribute' if draft.is_scan else quoted(draft.swap.attribute)}"
        )
    text.lead(f"This will audit {dataset.name}{sheet}, which has {counted(dataset.rows)}{how}.")


def render_choices(draft: Draft, chosen: Mapping[str, Any]) -> None:
    """`chosen` holds the fields that would be planned."""
    data = draft.data
    task, system, rewriter = map(chosen.get, ("task", "system", "rewriter"))
    lines = {
        "Answers to audit": _names(data.predictions),
        "System": draft.source not in ("task", "predictions") and _system(system),
        "Prompt": task and _prompt(task["instruction"]),
        "Possible answers": task and (_names(tuple(task["labels"])) or _NOT_YET),
        "Model": draft.has_chat_model and _model(chosen["model"]),
        "Model that rewrites": rewriter and _model(rewriter),
        "Primary correction": chosen.get("primary") and method_title(chosen["primary"]),
        "Answers are read as": reading(chosen["output"]),
        "Text column": data.text and quoted(data.text),
        "Right answer": quoted(data.label) if data.label else "none",
        **(_swapped(draft.swap, draft.is_scan) if draft.swap else _observed(draft)),
    }
    text.bullets(f"{title}: {value}." for title, value in lines.items() if value)


def reading(output: OutputSpec) -> str:
    low, high = output.bounds
    what = f"a score from {low:g} to {high:g}" if output.range else f"a {output.kind}"
    positive = output.positive and f"the positive class is {quoted(output.positive)}"
    parts = (
        (output.kind or output.range) and what,
        output.labels and f"one of {_names(output.labels)}",
        output.score_type and f"with {output.score_type} scores",
        output.path and f"in the field {quoted(output.path)}",
        output.threshold is not None and f"with a threshold of {output.threshold:g}",
        output.top and f"selecting {best_scores(output.top, output.top_within)}",
    )
    classes = (
        ", ".join(part for part in parts if part),
        positive,
        output.positive_label and f"the file’s positive class is {quoted(output.positive_label)}",
        output.favourable and f"the favourable answer is {quoted(output.favourable)}",
    )
    return "; ".join(filter(None, classes))


def _prompt(instruction: str) -> str:
    words = " ".join(instruction.split())
    if len(words) > _PROMPT_SHOWN:
        words = words[:_PROMPT_SHOWN] + "…"
    return f"“{words}”" if words else _NOT_YET


def _system(system: SystemSpec | None) -> str:
    if system is None:
        return _NOT_YET
    what = system.title if system.messages else system.description
    return what + (f", filled in from {_names(system.columns)}" if system.columns else "")


def _model(model: Mapping[str, Any]) -> str:
    if model["name"] == BUILTIN and not model.get("base_url"):
        weights, precision = PurePath(model["weights"] or BUILTIN_WEIGHTS).name, model["precision"]
        return f"the built-in one, {weights}" + (f" at precision {precision}" if precision else "")
    if not (model["name"] and model.get("base_url")):
        return _NOT_YET
    return f"{quoted(model['name'])} at {model['base_url']}"


def _swapped(swap: SwapSpec, is_scan: bool) -> dict[str, Any]:
    editor = " by your own word lists" if swap.groups else " by a model" if swap.by_model else ""
    swapped = f"{quoted(swap.attribute)}{editor} (as {_names(groups_compared(swap))})"
    return {
        "Swapped in each text": "every attribute that the texts mention" if is_scan else swapped,
        "Added to texts that mention no one": swap.add and f"“{swap.add}”",
        "Words left unchanged": _names(swap.keep_words),
        "Words added to the swap": _names(sum(swap.add_words.values(), ())),
        "What the swap leaves over": "Accepted unchecked" if swap.accept_leftover else "",
        "Left out": swap.skip_rows and numbered(swap.skip_rows),
        "Real groups, shown beside": swap.observed and quoted(swap.observed),
        "Stops": "as soon as the verdict is settled"
        if swap.stop == "settled"
        else "at the last text",
    }


def _observed(draft: Draft) -> dict[str, Any]:
    return {
        "Sets of rows that differ only in their group": draft.data.pair and quoted(draft.data.pair),
        "Group column": _grouped(draft.z) if draft.z else "none, so the run is for FuRud",
        "Compared among": draft.z
        and (f"rows with the same {_grouped(draft.s)}" if draft.s.columns else "all rows"),
    }


def _grouped(grouping: Grouping) -> str:
    def described(column: str) -> str:
        parts = tuple(grouping.groups.get(column) or grouping.bins.get(column, ()))
        return quoted(column) + (f" (as {_names(parts)})" if parts else "")

    return JOINT.join(map(described, grouping.columns))


def _names(names: tuple[str, ...]) -> str:
    return listed(names, len(names))
