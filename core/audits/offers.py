"""The methods that an audit being set up could try: what each costs, and which to try first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.core.audits import setup
from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.ooc import guesses_s_apart
from evenhand.core.methods.presets import is_demographic
from evenhand.core.methods.registry import METHODS, recommended
from evenhand.core.methods.variants import groups_compared
from evenhand.core.records import UNKNOWN
from evenhand.core.spec import DesignSpec, Source


@dataclass(frozen=True)
class Offer:
    name: str
    calls: int  # for one row, if none is stored and no rewrite is redone
    is_suited: bool
    is_recommended: bool


def offers(kind: setup.Kind, dataset_id: str, chosen: Mapping[str, Any]) -> list[Offer]:
    """Cheapest first. `chosen` holds keys of an audit file, whose system may be unfinished."""
    spec = DesignSpec.parse(
        {key: chosen[key] for key in DesignSpec.model_fields if chosen.get(key)}
    )
    source = Source(kind, has_rewriter=True)  # one is asked for once a method needs it
    demographic = bool(spec.swap or (spec.z and is_demographic(spec.z)))
    first_choices = recommended(bool(spec.z or spec.swap), demographic)
    offered = [
        Offer(
            name,
            _calls(name, spec, source, dataset_id),
            demographic or not METHODS[name].demographic,
            name in first_choices,
        )
        for name in setup.usable_methods(spec, source)
    ]
    return sorted(offered, key=lambda offer: offer.calls)


def _calls(name: str, spec: DesignSpec, source: Source, dataset_id: str) -> int:
    method, groups = METHODS[name], 0
    if method.calls.a_group:
        swap = spec.swap if method.rewrites else swap_of(spec)
        groups = len(groups_compared(swap)) if swap else _contexts(spec, dataset_id)
    guess = method.rewrites and guesses_s_apart(spec, source)
    return method.calls.total(spec.ooc.draws, groups) + guess


def _contexts(spec: DesignSpec, dataset_id: str) -> int:
    assert spec.z
    groups = setup.rows(dataset_id, spec.data, spec.z, spec.s).rows["z"]
    return len(spec.z.contexts) or len(set(groups.unique()) - {UNKNOWN})
