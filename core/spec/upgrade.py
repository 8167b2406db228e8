"""Bring what an earlier release wrote up to date. All of it works on plain JSON, in place.

Those releases left some settings unsaid. They are written in with the values that they had then,
so that a stored audit keeps its meaning and its calls under any later default.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePath
from typing import Any

from evenhand.core.spec.unknown import means_unknown

Json = dict[str, Any]

_REWRITING = ("ooc", "ooc_balanced", "blind")
_EXPORTED_OOC = {"draws", "temperature", "redo", "share_draws", "ask_model"}
_OF_COPIES = "Copies are not independent"
_FIRST_PRECISION, _BUILTIN_WEIGHTS = "Q4_0", "HuggingFaceTB/SmolLM3-3B"


def upgrade_audit_file(fields: Json) -> Json:
    """An export keeps the rewrites of its audit. A file written by hand gets today's defaults."""
    ooc, data = fields.get("ooc"), fields.get("data")
    is_export = isinstance(ooc, dict) and isinstance(data, dict) and "sha256" in data
    if is_export and isinstance(fields.get("methods"), list):
        keys = fields["ooc"].keys()
        if keys >= _EXPORTED_OOC and not ("seed_by" in keys and "finish" in keys):
            _settle_rewriting(fields)
    return fields


def upgrade_bundle(document: Json) -> None:
    """Takes format 1 or 2."""
    for entry in document["audits"]:
        identities, keys = upgrade_spec(entry["spec"]), {}
        keep_groups(entry["spec"], {group for _, _, _, group, *_ in entry["sample"]["rows"]})
        drop_outdated_notes(entry["sample"])
        for call in entry["calls"]:
            if identity := identities.get(call["model"]):
                keys[call["key"]] = key = call_key(identity, call["request"])
                call.update(key=key, model=identity)
        for _, _, prediction in entry["predictions"]:
            rename_calls(prediction.get("steps", ()), keys)


def upgrade_spec(spec: Json, reasoning_off: Collection[str] = ()) -> dict[str, str]:
    """Returns the new identity of each model that gained a setting, by its old one.

    `reasoning_off` holds the identities of the servers on which it was turned off unasked.
    """
    _settle_rewriting(spec)
    identities = {}
    for role in ("model", "rewriter"):
        if not (model := spec.get(role)):
            continue
        source = model.get("base_url") or model.get("weights") or _BUILTIN_WEIGHTS
        parts = [model["name"], source, model.get("api_version"), model.get("revision", "")]
        identity = json.dumps(parts)
        is_file = source.endswith(".gguf") or PurePath(source).is_absolute()
        has_own_messages = role == "model" and not spec.get("task")
        if model["name"] == "builtin":
            if not is_file and model.setdefault("precision", _FIRST_PRECISION) == _FIRST_PRECISION:
                identities[identity] = json.dumps([*parts, _FIRST_PRECISION])
        elif identity in reasoning_off and not (model.get("reasoning") or has_own_messages):
            model["reasoning"] = "off"
            identities[identity] = json.dumps([*parts, "reasoning off"])
    return identities


def upgrade_rule_settings(settings: Json) -> None:
    """A FuRud rule that was saved without these settings was fitted so."""
    settings["objective"] = {"may_widen_gap": True, "form": "paper"} | settings.get("objective", {})


def keep_groups(spec: Json, groups: Iterable[str]) -> None:
    """An audit that compared a group such as "Prefer not to say" goes on comparing it."""
    chosen = (spec.get("z") or {}).get("groups", {})
    values = {part for group in groups for part in group.removeprefix("as written: ").split(" × ")}
    if any(map(means_unknown, values.difference(["unknown"], *chosen.values()))):
        spec["data"]["unknown"] = ["?"]


def drop_outdated_notes(sampling: Json) -> None:
    """Copies count once, so a warning that they narrow the intervals would be false."""
    sampling["notes"] = [note for note in sampling.get("notes", ()) if _OF_COPIES not in note]


def call_key(identity: str, request: Json) -> str:
    """Returns the key that database 0004 and bundle 3 give to a stored request."""
    turns = [[turn["role"], turn["content"]] for turn in request["messages"]]
    fields = [turns, *(request[name] for name in ("max_tokens", "temperature", "seed", "choices"))]
    if request.get("parameters") is not None:
        fields.append({"parameters": request["parameters"]})
    return hashlib.sha256(json.dumps([identity, fields]).encode()).hexdigest()


def rename_calls(steps: Iterable[Json], keys: Mapping[str, str]) -> None:
    for step in steps:
        step["call"] = keys.get(step["call"], step["call"])


def _settle_rewriting(spec: Json) -> None:
    if any(method in _REWRITING for method in spec["methods"]):
        seed_by = "row" if spec.get("task") else "text"
        spec["ooc"] = {"seed_by": seed_by, "finish": False} | spec.get("ooc", {})
